"""Exploring: a free drive from the start of a path."""

from menu.kinds.kind import Kind, Shelf, Start, ends_of
from menu.rows import Row
from msts.catalog import Entry
from msts.names import plain
from msts.path import TrainPath


def _rows(shelf: Shelf) -> list[Row[Start]]:
    """The paths made for players come before those for other traffic."""
    return sorted(map(_row, shelf.paths), key=lambda row: (row.tag, plain(row.title)))


def _row(entry: Entry[TrainPath]) -> Row[Start]:
    ends = ends_of(entry.record)
    title, subtitle = (ends, entry.name) if ends else (entry.name, entry.file.name)
    start = Start({"path": entry.file.name}, "A free drive from here, with no timetable.", path=entry.record)
    tag = "" if entry.record.for_player else "Traffic's path"
    return Row(entry.file.name, title, subtitle, start, KIND.title, f"{entry.file.stem} {KIND.title}", tag)


KIND = Kind("Explore", 40, "This route has no paths.", _rows)
