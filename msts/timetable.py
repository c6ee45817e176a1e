"""Open Rails timetables, `.timetable-or`, and lists of them, `.timetablelist-or`.

A timetable is a table with a train in each column. The first column names the rows: `#path`, `#consist`, `#start`,
`#note`, `#dispose`, `#speed`, `#briefing`, and the stations. A blank heading continues the column or row before it,
and `#comment` rows and columns are skipped. Times are seconds since midnight, as the file has them.
"""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from common.errors import ContentError
from common.units import KMH, MPH
from common.warnings_log import warn_missing, warn_unusable
from msts.container import decode, read_bytes
from msts.lookup import find_file
from msts.sheet import MAX_BYTES, Cell, read_sheet
from msts.timetable_cells import Command, Row, commands_of, consists_of, lead_of, time_of, times_of
from msts.traffic import MAX_TRAINS

SUFFIXES = (".timetable-or", ".timetable_or")
LIST_SUFFIXES = (".timetablelist-or", ".timetablelist_or")

_MAX_LISTED = 200
_SPEED_UNITS = {"#speed": 1.0, "#speedkph": KMH, "#speedmph": MPH}
_COMMAND_ROWS = (Row.START, Row.NOTE, Row.DISPOSE, Row.DELAY)
_KEYWORDS = {"#path", "#consist", "#briefing", "#direction", "#comment", *_COMMAND_ROWS, *_SPEED_UNITS}


class Call(msgspec.Struct, frozen=True):
    station: str
    arrival_s: int | None
    departure_s: int | None
    stops: bool
    """False where the train only passes."""
    commands: tuple[Command, ...]
    """The station's, then the cell's own."""
    cell: Cell


class TimetableTrain(msgspec.Struct, frozen=True, kw_only=True):
    name: str
    path: Cell
    consists: tuple[tuple[str, bool], ...]
    """Each name, and whether that part is turned round."""
    start_s: int | None
    """None for a train that only stands."""
    calls: tuple[Call, ...]
    commands: dict[Row, list[Command]]
    max_speed_mps: float
    briefing: str
    cell: Cell
    """Its heading."""

    def command(self, row: Row, *names: str) -> Command | None:
        return next((command for command in reversed(self.commands[row]) if command.name in names), None)


class Timetable(msgspec.Struct, frozen=True):
    name: str
    trains: tuple[TimetableTrain, ...]

    @property
    def drivable(self) -> list[TimetableTrain]:
        """The trains that move, in order of starting."""
        running = (train for train in self.trains if train.start_s is not None)
        return sorted(running, key=lambda train: (bool(train.command(Row.START, "next")), train.start_s))


class _Heading(msgspec.Struct, frozen=True):
    """Of a row. `key` is its keyword, or its station's name."""

    key: str
    commands: tuple[Command, ...] = ()


def read_timetable(file: Path) -> Timetable:
    timetable = _read_list(file) if file.suffix.lower() in LIST_SUFFIXES else _read_table(file)
    if not timetable.drivable:
        raise ContentError(file, "the timetable has no train with a path and a start time")
    if len(timetable.trains) > MAX_TRAINS:
        raise ContentError(file, f"the timetable has more than the limit of {MAX_TRAINS:,} trains")
    return timetable


def _read_list(file: Path) -> Timetable:
    lines = [line.strip(' \t";,') for line in decode(read_bytes(file, MAX_BYTES)).splitlines()]
    names = {name: number for number, name in enumerate(lines, 1) if name and not name.startswith("#")}
    if len(names) > _MAX_LISTED:
        raise ContentError(file, f"the list names more than the limit of {_MAX_LISTED} timetables")
    trains: list[TimetableTrain] = []
    for name, number in names.items():
        try:
            if found := find_file(file.parent, name):
                trains += _read_table(found).trains
            else:
                warn_missing(name, "running without its trains", used_by=file, line=number)
        except ContentError as error:
            warn_unusable(error, "running without its trains")
    title = next((line[1:].strip() for line in lines if line.startswith("#")), "")
    return Timetable(title or file.stem, tuple(trains))


def _read_table(file: Path) -> Timetable:
    rows = read_sheet(file)
    keys = (cell for row in rows for cell in list(row.values())[:1] if _keyword(cell) == "#path")
    margin = next((cell.column for cell in keys), 0)
    top = _heading_row(rows, margin)
    if top is None:
        raise ContentError(file, "the timetable needs a row of train names with an empty first cell, then a #path row")
    owners = _owners(rows[top], max(map(max, rows)))
    columns: dict[int, list[tuple[_Heading, Cell]]] = {column: [] for column in rows[top]}
    heading, title = _Heading("#comment"), ""
    for row in rows[top + 1 :]:
        remarks = [cell for column, cell in row.items() if column > margin and column not in owners]
        if margin in row:
            heading = _heading(row[margin], remarks)
            title = title or (remarks[0].text if remarks and heading.key == "#comment" else "")
        for column in row.keys() & owners.keys() if heading.key != "#comment" else ():
            columns[owners[column]].append((heading, row[column]))
    trains = (_train(cell, columns[column]) for column, cell in rows[top].items() if column in owners)
    return Timetable(title or file.stem, tuple(filter(None, trains)))


def _heading_row(rows: Sequence[dict[int, Cell]], margin: int) -> int | None:
    """The last row before the keywords that has an empty first cell. Titles may stand above it."""
    keywords = (index for index, row in enumerate(rows) if margin in row and _keyword(row[margin]) in _KEYWORDS)
    first = next((index for index in keywords if index), 0)
    return next((index for index in reversed(range(first)) if min(rows[index]) > margin), None)


def _owners(headings: dict[int, Cell], last_column: int) -> dict[int, int]:
    """For each column that belongs to a train, the column of its heading."""
    owners, owner = {}, None
    for column in range(1, min(last_column, 4 * MAX_TRAINS) + 1):
        if column in headings:
            owner = None if _keyword(headings[column]) == "#comment" else column
        if owner:
            owners[column] = owner
    return owners


def _keyword(cell: Cell) -> str:
    return re.split(r"[\s/$]", cell.text.lower(), maxsplit=1)[0]


def _heading(cell: Cell, remarks: Sequence[Cell]) -> _Heading:
    if not cell.text.startswith("#"):
        commands = (command for each in (cell, *remarks) for command in commands_of(each, Row.STATION))
        return _Heading(" ".join(lead_of(cell).split()), tuple(commands))
    if _keyword(cell) in _KEYWORDS:
        return _Heading(_keyword(cell))
    cell.warn(f"{cell.text[:40]} rows are not supported; ignoring this one")
    return _Heading("#comment")


def _train(name: Cell, cells: list[tuple[_Heading, Cell]]) -> TimetableTrain | None:
    cells.sort(key=lambda pair: (pair[1].row, pair[1].column))
    by_key: dict[str, list[Cell]] = {key: [] for key in _KEYWORDS}
    for heading, cell in cells:
        by_key.setdefault(heading.key, []).append(cell)
    commands = {row: [each for cell in by_key[row] for each in commands_of(cell, row)] for row in _COMMAND_ROWS}
    is_static = "$static" in name.text.lower() or any(each.name == "static" for each in commands[Row.START])
    timed = [] if is_static else [cell for cell in by_key[Row.START] if lead_of(cell)]
    start_s = time_of(lead_of(timed[0]), timed[0]) if timed else None
    if not by_key["#path"] or (start_s is None and not is_static):
        name.warn(f"{name.text[:60]} has no {'start time' if by_key['#path'] else '#path'}; leaving it out")
        return None
    limits = [
        (each, unit)
        for key, unit in _SPEED_UNITS.items()
        for cell in by_key[key]
        for each in commands_of(cell, Row.SPEED)
    ]
    return TimetableTrain(
        name=" ".join(lead_of(name).split()) or f"Static {name.name}",
        path=by_key["#path"][0],
        consists=tuple(part for cell in by_key["#consist"] for part in consists_of(cell)),
        start_s=start_s,
        calls=tuple(_calls(cells)),
        commands=commands,
        max_speed_mps=min((each.number(0.0) * unit or math.inf for each, unit in limits), default=math.inf),
        briefing=re.sub("(?i)<br>", "\n", " ".join(cell.text for cell in by_key["#briefing"])),
        cell=name,
    )


def _calls(cells: Sequence[tuple[_Heading, Cell]]) -> Iterator[Call]:
    stations: dict[str, list[tuple[_Heading, Cell]]] = {}
    for heading, cell in cells:
        if heading.key not in _KEYWORDS:
            stations.setdefault(heading.key.casefold(), []).append((heading, cell))
    for entries in stations.values():
        timed = [cell for _, cell in entries if lead_of(cell)] or [entries[0][1]]
        for cell in timed[1:]:
            cell.warn(f"the train already has a time at this station, in {timed[0].name}; ignoring this one")
        heading, own = entries[0][0], (each for _, cell in entries for each in commands_of(cell, Row.STATION))
        yield Call(heading.key, *times_of(timed[0]), (*heading.commands, *own), timed[0])
