"""A text file with its includes spliced in and its quoted strings lifted out, ready to be read as blocks.

    string = "..." (+ "...")*      with \\n, \\t, and backslash + any other character for that character

Each string leaves the word `"n` behind, n being its place in `Document.strings`, and its line ends, so that the file
and line of any offset can be worked out when a warning needs them. Readers use `msts.blocks` instead.
"""

import bisect
import functools
import re
from pathlib import Path

import numpy as np

from common.arrays import I64
from common.errors import ContentError
from common.warnings_log import warn, warn_missing, warn_unusable
from msts.container import decode, is_binary, read_body
from msts.lookup import find_file
from msts.outline import Outline, name_key

MAX_INCLUDE_DEPTH = 16
MAX_INCLUDES = 1000
MAX_INCLUDED_BYTES = 64 * 2**20
MAX_STRINGS = 1_000_000

_QUOTED = r'"(?:[^"\\]++|\\.)*+"'
# A quote that ends a bare word opens nothing: its partner was lost, or it stands for inches.
_STRING = re.compile(rf'("(?:(?<![^\s()"+,]")(?:[^"\\]++|\\.)*+"(?:\s*+\+\s*+{_QUOTED})*+(?:\s*+\+(?=[\s)]))?)?)', re.S)
_WORD = re.compile(r"\S+", re.ASCII)
_PART = re.compile(_QUOTED, re.S)
_ESCAPE = re.compile(r"\\(.)", re.S)
_ESCAPED = {"n": "\n", "t": "\t"}
_BRACKETED_UNIT = re.compile(r'(?<![^\s()])[\d.+-][^\s()"]*+(?<=\*)\([^\s()"]++\)[^\s()"]*+')


class Document:
    def __init__(self, text: str, file: Path) -> None:
        self.file = file
        self.strings: list[str] = []
        self._includes = self._included_bytes = 0
        self._text = self._lift_strings(text)
        self._offsets, self._origins = [0], [(file, 1)]
        """Where each stretch of `_text` begins, and the file and line that it begins with."""
        self.outline = Outline(self._text, file)
        if len(_includes_of(self.outline)):
            self._splice_includes()
        outline = self.outline
        self.starts, self.first, self.opens, self.closes, self.after = (
            array.data for array in (outline.starts, outline.first, outline.opens, outline.closes, outline.after)
        )
        """The outline's arrays as memory views, which are much faster to index one item at a time."""
        if len(outline.stray_closes):
            self.warn("a closing bracket has no partner; ignoring it", int(outline.stray_closes[0]))
        if outline.unclosed:
            self.warn("the file ends inside a block; closing it", len(self._text))

    def words(self, text: bytes | bytearray) -> list[str]:
        """The words of a piece of the outline's data, with their strings put back."""
        words = text.decode().split() if text.isascii() else _WORD.findall(text.decode())
        if b'"' in text:
            return [self.strings[int(word[1:])] if word[0] == '"' else word for word in words]
        return words

    def place(self, offset: int) -> tuple[Path, int]:
        """The file and line of an offset in the outline's data."""
        stretch = bisect.bisect_right(self._offsets, max(offset - 1, 0)) - 1
        file, line = self._origins[stretch]
        before, here = np.searchsorted(self._line_ends, (self._offsets[stretch], offset - 1))
        return file, line + int(here - before)

    def lines(self, offsets: I64) -> I64:
        if len(self._origins) > 1:
            return np.array([self.place(offset)[1] for offset in offsets.tolist()], np.int64)
        return np.searchsorted(self._line_ends, offsets - 1) + 1

    def warn(self, message: str, offset: int) -> None:
        file, line = self.place(offset)
        warn(file, message, line)

    @functools.cached_property
    def _line_ends(self) -> I64:
        return np.flatnonzero(np.frombuffer(self._text, np.uint8) == ord("\n"))

    def _lift_strings(self, text: str) -> bytes:
        pieces = _STRING.split(text, MAX_STRINGS + 1)
        if len(pieces) // 2 + len(self.strings) > MAX_STRINGS:
            raise ContentError(self.file, f"the file holds more than the limit of {MAX_STRINGS:,} strings")
        pieces[1::2] = [self._lift(quoted) for quoted in pieces[1::2]]
        text = "".join(pieces).replace("\xa0", " ").replace("\ufeff", " ")
        if "*" in text and "*(" in text:  # One character is found ten times as fast as two.
            text = _BRACKETED_UNIT.sub(lambda unit: self._keep(unit[0]), text)
        return text.encode(errors="replace")

    def _lift(self, quoted: str) -> str:
        if len(quoted) == 1:
            return " "
        string = "".join(part[1:-1] for part in _PART.findall(quoted)) if "+" in quoted else quoted[1:-1]
        string = string.replace("\r\n", "\n")
        if "\\" in string:
            string = _ESCAPE.sub(lambda escape: _ESCAPED.get(escape[1], escape[1]), string)
        return self._keep(string) + "\n" * quoted.count("\n")

    def _keep(self, string: str) -> str:
        self.strings.append(string)
        return f' "{len(self.strings) - 1} '

    def _splice_includes(self) -> None:
        stretches = self._stretches(self._text, self.outline, (self.file,))
        self._text = b"".join(text for text, _, _ in stretches)
        self._offsets = np.cumsum([0] + [len(text) for text, _, _ in stretches[:-1]]).tolist()
        self._origins = [(file, line) for _, file, line in stretches]
        self.outline = Outline(self._text, self.file)

    def _stretches(self, text: bytes, outline: Outline, lineage: tuple[Path, ...]) -> list[tuple[bytes, Path, int]]:
        """The text of the last file of `lineage` with its includes replaced, each stretch with its file and line."""
        stretches, done, line = [], 0, 1
        for block in _includes_of(outline):
            start, opens, closes = outline.starts[[outline.first[block], outline.opens[block], outline.closes[block]]]
            if start <= done:
                continue
            stretches.append((text[done : start - 1] + b" ", lineage[-1], line))
            line += text.count(b"\n", done, start - 1)
            reference = " ".join(self.words(outline.data[opens + 1 : closes].replace(b"(", b" ").replace(b")", b" ")))
            stretches += self._included(reference, line, lineage)
            line += text.count(b"\n", start - 1, closes)
            done = closes
        return [*stretches, (text[done:] + b" ", lineage[-1], line)]

    def _included(self, reference: str, line: int, lineage: tuple[Path, ...]) -> list[tuple[bytes, Path, int]]:
        self._includes += 1
        if self._includes > MAX_INCLUDES or len(lineage) > MAX_INCLUDE_DEPTH:
            limits = f"{MAX_INCLUDES} files and {MAX_INCLUDE_DEPTH} deep"
            raise ContentError(lineage[-1], f"its includes pass the limits of {limits}", line)
        folder = lineage[-1].absolute().parent
        file = find_file(folder, reference)
        if not file:
            warn_missing(reference, "reading on without it", used_by=lineage[-1], line=line)
            return []
        if file in (each.absolute() for each in lineage):
            warn(lineage[-1], f"{reference} includes itself; reading it once", line)
            return []
        try:
            text = self._lift_strings(read_text(file))
        except ContentError as error:
            warn_unusable(error, "reading on without it")
            return []
        self._included_bytes += len(text)
        if self._included_bytes > MAX_INCLUDED_BYTES:
            limit = f"{MAX_INCLUDED_BYTES // 2**20} MiB in all"
            raise ContentError(lineage[-1], f"its includes pass the limit of {limit}", line)
        return self._stretches(text, Outline(text, file), (*lineage, file))


def read_text(file: Path) -> str:
    body = read_body(file)
    if is_binary(body):
        raise ContentError(file, "the file is binary, and this kind is read only as text")
    return decode(body)


def _includes_of(outline: Outline) -> I64:
    return np.flatnonzero(outline.names == name_key("include"))
