"""The tables of a GTFS feed, from a zip file or a folder, as rows of text. Every fault names its file and row."""

import csv
import datetime
import io
import math
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from common.errors import ContentError
from common.warnings_log import warn_unusable
from msts.container import decode, read_bytes
from msts.folder_bounds import leads_to_content

MOST_BYTES = 512 * 2**20
"""Of one table, unzipped."""

_TIME = re.compile(r"(\d{1,3}):([0-5]\d)(?::([0-5]\d))?")
_BOUNDED_METHODS = zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED
"""`zipfile` inflates the others whole, whatever size they claim and however little is asked for."""
_DAMAGED = OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error


class Feed:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._zip = None if path.is_dir() else zipfile.ZipFile(path)
            members = self._zip.namelist() if self._zip else _own_files(path)
        except _DAMAGED as error:
            raise ContentError(path, f"this is not a GTFS feed, as a zip file or a folder ({error})") from error
        self._members = {name.rpartition("/")[2].lower(): name for name in sorted(members, key=len, reverse=True)}

    def close(self) -> None:
        if self._zip:
            self._zip.close()

    def has(self, table: str) -> bool:
        return table in self._members

    def error(self, table: str, reason: str, row: int = 0) -> ContentError:
        return ContentError(self.path / self._members.get(table, table), reason, row)

    def warn(self, table: str, reason: str, row: int, instead: str) -> None:
        warn_unusable(self.error(table, reason, row), instead)

    def by_id(
        self, table: str, needed: Sequence[str], optional: Sequence[str] = ()
    ) -> dict[str, tuple[int, list[str]]]:
        """The rows by their first cell, without it. A row may be repeated, but not contradicted."""
        found: dict[str, tuple[int, list[str]]] = {}
        for row, (key, *cells) in self.rows(table, needed, optional):
            first, before = found.setdefault(key, (row, cells))
            if before != cells:
                raise self.error(table, f'{needed[0]} "{key[:40]}" is already used in row {first}', row)
        return found

    def rows(self, table: str, needed: Sequence[str], optional: Sequence[str] = ()) -> Iterator[tuple[int, list[str]]]:
        """Each row's number, and its trimmed cells in the order of the columns asked for."""
        text = self._text(table)
        heading = text.lstrip()[:1000].partition("\n")[0]
        reader = csv.reader(
            io.StringIO(text, newline=None), delimiter=max(",;\t", key=heading.count), skipinitialspace=True
        )
        try:
            names = [cell.strip().lower() for cell in next((row for row in reader if "".join(row).strip()), [])]
            if missing := [name for name in needed if name not in names]:
                reason = f'it has no column {missing[0]} in its first row, "{",".join(names)[:60]}"'
                raise self.error(table, reason, reader.line_num or 1)
            columns = [names.index(name) if name in names else -1 for name in (*needed, *optional)]
            padding, last = [""] * (len(names) + 1), reader.line_num
            for row in reader:
                if len(row) > len(names) and "".join(row[len(names) :]).strip():
                    raise self.error(table, "the row has more cells than the heading", reader.line_num)
                row += padding[len(row) :] or [""]
                cells = [row[column].strip() for column in columns]
                if reader.line_num > last + 1 and "\n" in "".join(cells):
                    raise self.error(table, "a quotation mark is not closed", last + 1)
                if any(cells):
                    yield reader.line_num, cells
                last = reader.line_num
        except csv.Error as error:
            raise self.error(table, f"it cannot be read as CSV ({error})", reader.line_num) from error

    def number(self, table: str, row: int, column: str, text: str, most: float = 1e12) -> float:
        try:
            if abs(value := float(text.replace(",", "."))) <= most:
                return value
        except ValueError:
            pass
        raise self.error(table, f'{column} is "{text[:40]}", which is not a number that it can have', row)

    def date(self, table: str, row: int, text: str) -> int:
        try:
            return datetime.date.fromisoformat(text).toordinal()
        except ValueError:
            raise self.error(table, f'"{text[:40]}" is not a date written as YYYYMMDD', row) from None

    def time_s(self, table: str, row: int, text: str) -> float:
        """NaN if it is blank."""
        if found := _TIME.fullmatch(text):
            return 3600.0 * int(found[1]) + 60 * int(found[2]) + int(found[3] or 0)
        if text:
            raise self.error(table, f'"{text[:40]}" is not a time written as HH:MM:SS', row)
        return math.nan

    def _text(self, table: str) -> str:
        if not self.has(table):
            raise self.error(table, "the feed lacks this file")
        if not self._zip:
            return decode(read_bytes(self.path / self._members[table]))
        member = self._zip.getinfo(self._members[table])
        if member.file_size > MOST_BYTES:
            raise self.error(table, f"it is larger than the limit of {MOST_BYTES // 2**20} MiB")
        if member.compress_type not in _BOUNDED_METHODS:
            raise self.error(table, "it cannot be read, as it is not zipped with deflate; name the unzipped folder")
        try:
            with self._zip.open(member) as stream:
                return decode(stream.read(member.file_size + 1))
        except _DAMAGED as error:
            raise self.error(table, f"it cannot be read ({error})") from error


def _own_files(folder: Path) -> list[str]:
    return [file.name for file in folder.absolute().iterdir() if not file.is_symlink() or leads_to_content(file)]
