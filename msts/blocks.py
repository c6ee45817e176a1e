"""Text files as a tree of blocks: `name [label] ( values and blocks )`.

    wagon = read_root(file, "Wagon")
    wagon["Size"].number(2, default=10.0)       an absent child is an empty, false block, so look-ups chain
    for light in wagon["Lights"].all("Light"): ...

Names are case-blind. Comments are gone and includes are spliced in. A value that does not parse gives the default and
a warning. A bracket that follows a number, a string or nothing opens a child whose name is empty. A bracketed unit
stays in its value: `220*(ft^3)`. Blocks are made on demand; for thousands of one kind use `msts.block_columns`.
"""

import math
import re
from pathlib import Path

import numpy as np

from common.arrays import F64
from common.errors import ContentError
from msts.document import Document, read_text
from msts.numerals import NO_NUMBER, NONE, parse_hex, parse_number, parse_numbers

_LIFTED_STRING = re.compile(r' "(\d+) ')


class Block:
    """`name` is in lower case. `index` is the block's row in the document's outline, and -1 for an absent block."""

    __slots__ = ("_by_name", "_children", "_values", "document", "index", "label", "name")

    def __init__(self, document: Document, index: int) -> None:
        self.document, self.index = document, index
        self.name = self.label = ""
        self._values: list[str] | None = None
        self._children: list[Block] | None = None
        self._by_name: dict[str, Block] | None = None
        if index < 0:
            self._values, self._children = [], []
        elif words := self._words(document.first[index], document.opens[index]):
            self.name, self.label = words[0].lower(), " ".join(words[1:])

    def __bool__(self) -> bool:
        return self.index >= 0

    def __repr__(self) -> str:
        return f"<Block {self.name} at {self.file}:{self.line}>"

    def __getitem__(self, name: str) -> "Block":
        """The last child of that name, since a repeated block replaces the earlier one; else an absent block."""
        return self.child(name) or Block(self.document, -1)

    def __contains__(self, name: str) -> bool:
        return self.child(name) is not None

    def child(self, name: str) -> "Block | None":
        if self._by_name is None:
            self._by_name = {child.name: child for child in self.children}
        return self._by_name.get(name.lower())

    def all(self, name: str) -> "list[Block]":
        name = name.lower()
        return [child for child in self.children if child.name == name]

    @property
    def children(self) -> "list[Block]":
        if self._children is None:
            self._children = [Block(self.document, index) for index in self._child_indices()]
        return self._children

    @property
    def values(self) -> list[str]:
        """Words as they are written, and strings without their quotes and escapes."""
        if self._values is None:
            document, self._values = self.document, []
            token = document.opens[self.index] + 1
            for child in self._child_indices():
                if token < document.first[child]:
                    self._values += self._words(token, document.first[child])
                token = document.closes[child] + 1
            self._values += self._words(token, document.closes[self.index])
        return self._values

    def text(self, index: int = 0, default: str = "") -> str:
        values = self.values
        return values[index] if index < len(values) else default

    def phrase(self, default: str = "") -> str:
        """A name that fills the block: its first string, or if it lacks quotes, everything, spaces and brackets too."""
        inside = self._inside().decode().strip()
        if inside[:1] in ('"', ""):
            return self.text(0, default)
        return " ".join(_LIFTED_STRING.sub(lambda lifted: self.document.strings[int(lifted[1])], f"{inside} ").split())

    def number(self, index: int = 0, default: float = 0.0) -> float:
        """Always finite. A unit after the digits is ignored."""
        values = self.values
        if index >= len(values):
            return default
        number = parse_number(values[index])
        if math.isnan(number):
            self.warn(NO_NUMBER.format(name=self.name, word=values[index][:40], instead=f"using {default}"))
            return default
        return number

    def integer(self, index: int = 0, default: int = 0) -> int:
        """Held to what 32 bits can mean, signed or not."""
        return min(max(int(self.number(index, default)), -(2**31)), NONE)

    def hex(self, index: int = 0, default: int = 0) -> int:
        """At most 32 bits."""
        number = parse_hex(self.text(index, f"{default:x}"))
        if number < 0:
            self.warn(NO_NUMBER.format(name=self.name, word=self.text(index)[:40], instead=f"using {default}"))
        return default if number < 0 else number

    def boolean(self, index: int = 0, default: bool = False) -> bool:
        """A block that is there but empty is a marker, and true."""
        word = self.text(index, str(bool(self) or default)).lower()
        return word == "true" or (word != "false" and self.number(index, default) != 0)

    def all_numbers(self) -> F64:
        """Every word inside, at any depth, that starts as a decimal number does, in the file's order."""
        words = self.document.outline.numeric_words(self.index) if self else b""
        return np.nan_to_num(parse_numbers(words), copy=False)

    @property
    def file(self) -> Path:
        """The file that the block is written in, which may be an included one."""
        return self._place()[0]

    @property
    def line(self) -> int:
        return self._place()[1]

    def warn(self, message: str) -> None:
        if self:
            self.document.warn(message, self.document.starts[self.document.first[self.index]])
        else:
            self.document.warn(message, 0)

    def error(self, reason: str) -> ContentError:
        return ContentError(self.file, reason, self.line)

    def _place(self) -> tuple[Path, int]:
        document = self.document
        return document.place(document.starts[document.first[self.index]]) if self else (document.file, 0)

    def _child_indices(self) -> list[int]:
        after, indices = self.document.after, []
        child, end = self.index + 1, after[self.index]
        while child < end:
            indices.append(child)
            child = after[child]
        return indices

    def _words(self, first_token: int, end_token: int) -> list[str]:
        document = self.document
        return document.words(document.outline.data[document.starts[first_token] : document.starts[end_token]])

    def _inside(self) -> bytearray:
        if not self:
            return bytearray()
        document = self.document
        start, end = document.starts[document.opens[self.index]], document.starts[document.closes[self.index]]
        return document.outline.data[start + 1 : end]


def parse_blocks(text: str, file: Path) -> Block:
    """A nameless block that holds everything in `text`. Warnings cite `file`, and includes start from it."""
    return Block(Document(text, file), 0)


def read_blocks(file: Path) -> Block:
    """A nameless block that holds everything in the file."""
    return parse_blocks(read_text(file), file)


def read_root(file: Path, name: str) -> Block:
    """The first top-level block of that name, which the file must have."""
    return root_of(read_blocks(file), name)


def root_of(top: Block, name: str) -> Block:
    roots = top.all(name)
    if not roots:
        raise ContentError(top.document.file, f"the file has no {name} block")
    return roots[0]
