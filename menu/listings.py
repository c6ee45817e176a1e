"""The rows of the menu's three lists: routes, starts and trains.

The functions here read content, so they run in the background. Each gives a `Listing`, which also holds the warnings
about files that were left out.
"""

import functools
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from common.clock import clock_text
from common.errors import ContentError
from common.warnings_log import WarningsLog, collecting, warn_unusable
from msts import catalog
from msts.activity import Activity, Service, read_service, service_file
from msts.catalog import Entry, plain
from msts.consist import Consist, read_consist
from msts.content import Content
from msts.lookup import content_root, forget_listings
from msts.path import TrainPath
from msts.route import Route
from msts.timetable import Timetable, TimetableTrain

QUICK_DRIVE = "Quick drive"

_Item = TypeVar("_Item")

_remembered_consist = functools.cache(read_consist)


@dataclass(frozen=True)
class Row(Generic[_Item]):
    key: str
    """What the settings remember and the command line takes: a route's folder, or a file name."""
    title: str
    subtitle: str
    tag: str
    item: _Item
    keywords: str = ""
    """What else a search finds it by."""

    @functools.cached_property
    def searchable(self) -> str:
        return plain(f"{self.title} {self.subtitle} {self.tag} {self.keywords}")


@dataclass(frozen=True)
class Listing(Generic[_Item]):
    rows: Sequence[Row[_Item]]
    left_out: Sequence[str]


@dataclass(frozen=True)
class Start:
    """An activity, a timetable's train, a quick drive, or only a path. An activity may lack its path and service."""

    path: TrainPath | None
    activity: Activity | None = None
    service: Service | None = None
    timetable: str = ""
    """The name of its file."""
    train: TimetableTrain | None = None
    places: tuple[str, ...] = ()
    """Those between which a quick drive can go."""

    @property
    def own_time_s(self) -> int | None:
        return self.activity.start_time_s if self.activity else self.train.start_s if self.train else None

    @property
    def own_consist(self) -> str:
        """The name of its file. Empty if it has none, or several joined."""
        if self.train and len(self.train.consists) == 1 and not self.train.consists[0][1]:
            return f"{self.train.consists[0][0]}.con"
        return f"{self.service.consist}.con" if self.service else ""


def forget_content() -> None:
    forget_listings()
    _remembered_consist.cache_clear()


def list_routes(roots: tuple[Path, ...], demo: Path) -> Listing[Route]:
    with collecting() as log:
        rows = [_route_row(entry, "Built in") for entry in catalog.routes([demo])]
        entries = catalog.routes(root for root in roots if root != demo)
        several = len({content_root(entry.file) for entry in entries}) > 1
        rows += [_route_row(entry, content_root(entry.file).name if several else "") for entry in entries]
    return _listing(rows, log)


def list_starts(route: Path, record: Route) -> Listing[Start]:
    """Activities, the quick drive, timetables' trains, the paths made for players, then those for other traffic."""
    with collecting() as log:
        paths = catalog.paths(route)
        by_stem = {entry.file.stem.casefold(): entry.record for entry in paths}
        rows = [_activity_row(route, entry, by_stem) for entry in catalog.activities(route)]
        if len(places := tuple(catalog.places(route, record))) > 1:
            subtitle = f"Between any two of {len(places):,} places, with a schedule and traffic"
            rows.append(Row(QUICK_DRIVE, QUICK_DRIVE, subtitle, "", Start(None, places=places)))
        rows += [
            _timetable_row(each, train, by_stem) for each in catalog.timetables(route) for train in each.record.drivable
        ]
    return _listing(rows + sorted(map(_path_row, paths), key=lambda row: (row.tag, plain(row.title))), log)


def list_trains(content: Content) -> Listing[Consist]:
    """Trains that are all there come first."""
    with collecting() as log:
        entries = catalog.consists(content)
    references = {car.reference for entry in entries for car in entry.record.cars}
    missing = {reference for reference in references if not content.in_roots(reference)}
    names = Counter(entry.name for entry in entries)
    rows = (_train_row(entry, missing, has_namesake=names[entry.name] > 1) for entry in entries)
    return _listing(sorted(rows, key=lambda row: row.tag), log)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def one_line(text: str) -> str:
    return " ".join(text[:300].split())


def _listing(rows: Iterable[Row[_Item]], log: WarningsLog) -> Listing[_Item]:
    left_out = (str(problem) for problem in log.problems() if problem.message.endswith(catalog.LEFT_OUT))
    return Listing(tuple(rows), tuple(left_out))


def _route_row(entry: Entry[Route], tag: str) -> Row[Route]:
    description = entry.record.description
    subtitle = one_line(description) or entry.file.name
    return Row(str(entry.file), entry.name, subtitle, tag, entry.record, f"{entry.file.name} {description}")


def _activity_row(route: Path, entry: Entry[Activity], paths: dict[str, TrainPath]) -> Row[Start]:
    activity, service = entry.record, None
    try:
        if file := service_file(route, activity):
            service = read_service(file)
    except ContentError as error:
        warn_unusable(error, "the game will choose a path and a train")
    path = paths.get(service.path.casefold()) if service else None
    subtitle = "  ·  ".join(filter(None, [clock_text(activity.start_time_s)[:5], _ends(path) if path else ""]))
    return Row(entry.file.name, entry.name, subtitle, "Activity", Start(path, activity, service), entry.file.stem)


def _timetable_row(entry: Entry[Timetable], train: TimetableTrain, paths: dict[str, TrainPath]) -> Row[Start]:
    start = Start(paths.get(train.path.text.casefold()), timetable=entry.file.name, train=train)
    subtitle = f"{clock_text(train.start_s or 0)[:5]}  ·  {entry.name}"
    stations = " ".join(call.station for call in train.calls)
    return Row(f"{entry.file.name}/{train.cell.name}/{train.name}", train.name, subtitle, "Timetable", start, stations)


def _path_row(entry: Entry[TrainPath]) -> Row[Start]:
    ends = _ends(entry.record)
    title, subtitle = (ends, entry.name) if ends else (entry.name, entry.file.name)
    tag = "" if entry.record.for_player else "Traffic's path"
    return Row(entry.file.name, title, subtitle, tag, Start(entry.record), entry.file.stem)


def _ends(path: TrainPath) -> str:
    return " \N{EN DASH} ".join(filter(None, map(one_line, (path.start_name, path.end_name))))


def _train_row(entry: Entry[Consist], missing: set[str], *, has_namesake: bool) -> Row[Consist]:
    cars = entry.record.cars
    engines = sum(car.is_engine for car in cars)
    parts = [counted(engines, "engine") if engines else "No engine"]
    parts += [counted(len(cars) - engines, "car")] if len(cars) > engines else []
    file_name = f"  ·  {entry.file.name}" if has_namesake else ""
    tag = "Stand-ins" if not engines or any(car.reference in missing for car in cars) else ""
    return Row(entry.file.name, entry.name, ", ".join(parts) + file_name, tag, entry.record, entry.file.stem)
