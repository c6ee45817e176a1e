"""A timetable's text as a table of cells, however a spreadsheet has saved it.

The separator is whichever of semicolon, comma and tab follows the `#path` heading. Open Rails knows no quoting, but
spreadsheets add it: a cell that is quoted from end to end is unquoted, and any other quotation mark is plain text.
"""

import re
from pathlib import Path

import msgspec

from common.errors import ContentError
from common.warnings_log import warn
from msts.container import decode, read_bytes

MAX_BYTES = 32 * 2**20
MAX_CELLS = 500_000

_SEPARATOR = re.compile(r"#path\b[^;,\t\n]{0,40}([;,\t])", re.I)
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class Cell(msgspec.Struct, frozen=True):
    """Rows and columns count from 1, as a spreadsheet shows them. The text is trimmed."""

    file: str
    row: int
    column: int
    text: str = ""

    @property
    def name(self) -> str:
        """Such as `AB12`."""
        letters, left = "", self.column
        while left:
            left, letter = divmod(left - 1, 26)
            letters = chr(ord("A") + letter) + letters
        return f"{letters}{self.row}"

    def warn(self, message: str) -> None:
        warn(self.file, f"cell {self.name}: {message}", self.row)


def read_sheet(file: Path) -> list[dict[int, Cell]]:
    """The rows that hold anything, each with its filled cells by column."""
    stored = read_bytes(file, MAX_BYTES + 1)
    if len(stored) > MAX_BYTES:
        raise ContentError(file, f"the timetable is larger than the limit of {MAX_BYTES // 2**20} MiB")
    if stored.startswith(_WORKBOOKS):
        raise ContentError(file, "this is a spreadsheet's own format; save it as CSV or as Unicode text")
    text = "\n".join(re.split(r"\r\n|\r|\n", decode(stored)))
    found = _SEPARATOR.search(text)
    if not found:
        raise ContentError(file, "the timetable has no #path row with its cells parted by semicolons, commas or tabs")
    if "\ufffd" in text:
        line = text.count("\n", 0, text.index("\ufffd")) + 1
        warn(file, "some letters cannot be read, so names with them will not match; save it as UTF-8", line)
    return _rows(text, found[1], str(file))


def _rows(text: str, separator: str, file: str) -> list[dict[int, Cell]]:
    quoted = rf' *+"((?:[^"]|""){{0,20000}}+)" *+(?![^{separator}\n])'
    rows: dict[int, dict[int, Cell]] = {}
    row, column, count = 1, 1, 0
    for found in re.finditer(rf"(?:{quoted}|([^{separator}\n]*+))({separator}++|\n++|\Z)", text):
        inside, bare, ends = found.groups()
        if words := (bare if inside is None else inside.replace('""', '"')).strip():
            rows.setdefault(row, {})[column] = Cell(file, row, column, words)
        if (count := count + 1) > MAX_CELLS:
            raise ContentError(file, f"the timetable has more than the limit of {MAX_CELLS:,} cells")
        row, column = (row + len(ends), 1) if "\n" in ends else (row, column + len(ends))
    return list(rows.values())
