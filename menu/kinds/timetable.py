"""Timetables: any one train of an Open Rails timetable, among all the others."""

from collections.abc import Iterator

from common.clock import hour_and_minute
from menu.kinds.kind import Kind, Shelf, Start, ends_of
from menu.readiness import lacking_in_named
from menu.rows import Row, dotted
from msts import catalog
from msts.timetable import Timetable, TimetableTrain


def _rows(shelf: Shelf) -> Iterator[Row[Start]]:
    entries = catalog.timetables(shelf.content.route)
    return (_row(shelf, entry, train) for entry in entries for train in entry.record.drivable)


def _row(shelf: Shelf, entry: catalog.Entry[Timetable], train: TimetableTrain) -> Row[Start]:
    calls = sorted((call.departure_s or 0, call.station) for call in train.calls if call.stops)
    names, path = [name for name, _ in train.consists], shelf.path_named(train.path.text)
    start = Start(
        {"timetable": entry.file.name, "train": train.name},
        train.briefing or dotted(entry.name, ends_of(path)),
        "\n".join(f"{hour_and_minute(time_s)}  {station}" for time_s, station in calls),
        path,
        train.start_s,
        consist=f"{names[0]}.con" if len(names) == 1 and not train.consists[0][1] else "",
        own_train=" + ".join(names),
    )
    return Row(
        f"{entry.file.name}/{train.cell.name}/{train.name}",
        train.name,
        dotted(hour_and_minute(train.start_s or 0), ends_of(path), entry.name),
        start,
        KIND.title,
        " ".join([KIND.title, *(call.station for call in train.calls)]),
        lacking=lambda: lacking_in_named(shelf.content, names),
    )


KIND = Kind("Timetable", 20, "This route has no timetables.", _rows)
