"""What there is to drive: the routes in content folders, a route's paths, activities and places, and the trains.

The lists are sorted, mostly by shown name, and leave out unusable files with a warning. The `find_` functions take a
name as a player types it: a file name with or without its extension, or the shown name, in any letter case. A file name
is matched without reading any file, so it is as quick in a large install as in a small one.
"""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, Protocol, TypeVar

from common.cache import cached
from common.errors import ContentError, UsageError
from common.folders import plans_folder, typed_path
from common.warnings_log import collecting, warn_unusable
from msts.activity import Activity, read_activity
from msts.consist import Consist, Skimmed, read_consist
from msts.content import Content
from msts.lookup import files_in, with_override
from msts.names import natural_order, not_found, plain, quoted
from msts.path import TrainPath, read_path
from msts.route import Route, database_file, load_route, route_file
from msts.timetable import LIST_SUFFIXES, SUFFIXES, Timetable, read_timetable
from msts.track_database import read_track_database
from msts.track_items import Platform, Siding, TrackItems

LEFT_OUT = "leaving it out of the list"
"""How the warning about an unusable file ends."""

track_database = cached(read_track_database)


class _Named(Protocol):
    @property
    def name(self) -> str: ...


_Record = TypeVar("_Record", bound=_Named)


@dataclass(frozen=True)
class Entry(Generic[_Record]):
    file: Path
    """For a route, its folder."""
    name: str
    record: _Record


def routes(roots: Iterable[Path]) -> list[Entry[Route]]:
    return _entries(_all_route_folders(roots), load_route)


def paths(route: Path) -> list[Entry[TrainPath]]:
    return _entries(_path_files(route), _read_path)


def activities(route: Path) -> list[Entry[Activity]]:
    """By file name, which is how authors put a series in order."""
    entries = _entries(_activity_files(route), read_activity)
    return sorted(entries, key=lambda entry: natural_order(entry.file.name))


def timetables(route: Path) -> list[Entry[Timetable]]:
    return _entries(timetable_files(route), read_timetable)


def places(folder: Path, route: Route) -> list[str]:
    """Where a quick drive can start and end: the stations, and the sidings too if there are not two of those."""
    file = database_file(folder, route)
    try:
        return sorted(place_items(track_database(file).items), key=natural_order) if file else []
    except ContentError as error:
        warn_unusable(error, "offering no quick drive")
        return []


def place_items(items: TrackItems) -> dict[str, list[int]]:
    """The track items at each of the `places`."""
    ends: dict[int, Platform | Siding] = {**items.platforms}
    if len({plain(each.place_name) for each in ends.values()}) < 2:
        ends = {**items.sidings, **ends}
    names = {plain(each.place_name): each.place_name for each in ends.values()}
    found: dict[str, list[int]] = {name: [] for name in names.values()}
    for item, each in ends.items():
        found[names[plain(each.place_name)]].append(item)
    return found


def consists(content: Content) -> list[Entry[Consist]]:
    return _entries(consist_files(content), read_consist)


def skimmed_consists(content: Content, skim: Callable[[Path], Skimmed]) -> list[Entry[Skimmed]]:
    """`skim` is `skim_consist`, which a caller that lists the same installs for many routes makes remember."""
    return _entries(consist_files(content), skim)


def route_folders(root: Path) -> list[Path]:
    """The routes of an install or of any folder of routes, or else the folder itself if it is a route."""
    if route_file(root):
        return [root]
    inside = files_in(root, "ROUTES", "") or files_in(root, ".", "")
    return [folder for folder in inside if route_file(folder)]


def find_route(name: str, roots: Sequence[Path]) -> Path:
    """`name` may also be the path of a route's folder, or of its `.trk`."""
    given = typed_path(name)
    if os.path.isfile(given) and given.suffix.lower() == ".trk":  # noqa: PTH113 (never raises)
        return given.parent
    if name and (file := route_file(given)):
        return file.parent
    try:
        return _find(name, "route", _all_route_folders(roots), load_route)
    except UsageError:
        if name and (inside := route_folders(given)):
            raise UsageError(f"{given} holds routes. Name one of them, such as {inside[0]}") from None
        raise


def find_path(route: Path, name: str) -> Path:
    return _find(name, "path", _path_files(route), _read_path)


def find_activity(route: Path, name: str) -> Path:
    return _find(name, "activity", _activity_files(route), read_activity)


def find_timetable(route: Path, name: str) -> Path:
    """`name` may also be the path of a file anywhere, or the name of one that was planned for the route."""
    given = typed_path(name)
    files = [*timetable_files(route), *timetable_files(plans_folder(route))]
    is_timetable = given.suffix.lower() in (*SUFFIXES, *LIST_SUFFIXES) and name not in (file.name for file in files)
    if is_timetable and os.path.isfile(given):  # noqa: PTH113 (never raises)
        return given
    return _find(name, "timetable", files, read_timetable)


def find_consist(content: Content, name: str) -> Path:
    return _find(name, "train", consist_files(content), read_consist)


def consist_named(content: Content, stem: str) -> Path | None:
    """By its file's name alone, as a service names it."""
    return content.in_route(f"Consists/{stem}.con") or content.in_roots(f"TRAINS/CONSISTS/{stem}.con")


def _all_route_folders(roots: Iterable[Path]) -> list[Path]:
    return list(dict.fromkeys(folder for root in roots for folder in route_folders(root)))


def _path_files(route: Path) -> list[Path]:
    return files_in(route, "PATHS", ".pat")


def _read_path(file: Path) -> TrainPath:
    return read_path(with_override(file))


def _activity_files(route: Path) -> list[Path]:
    return files_in(route, "ACTIVITIES", ".act")


def timetable_files(route: Path) -> list[Path]:
    folders = ("ACTIVITIES/OpenRails", "ACTIVITIES")
    return [
        file for folder in folders for suffix in (*LIST_SUFFIXES, *SUFFIXES) for file in files_in(route, folder, suffix)
    ]


def consist_files(content: Content) -> list[Path]:
    """A file hides those of the same name later in the search order, so that a file name means one train."""
    places = [(content.route, "Consists"), *((root, "TRAINS/CONSISTS") for root in content.roots)]
    first: dict[str, Path] = {}
    for base, folder in places:
        for file in files_in(base, folder, ".con"):
            first.setdefault(file.name.casefold(), file)
    return list(first.values())


def _entries(files: Iterable[Path], read: Callable[[Path], _Record]) -> list[Entry[_Record]]:
    entries = []
    for file in files:
        try:
            record = read(file)
        except ContentError as error:
            warn_unusable(error, LEFT_OUT)
        else:
            entries.append(Entry(file, " ".join(record.name.split()) or file.stem, record))
    return sorted(entries, key=lambda entry: natural_order(entry.name))


def _find(name: str, kind: str, files: Sequence[Path], read: Callable[[Path], _Record]) -> Path:
    for spelling in (str, str.casefold, plain):
        wanted = spelling(name)
        for with_extension in (True, False):
            for file in files:
                if spelling(file.name if with_extension else file.stem) == wanted:
                    return file
    with collecting():  # Faults in files that the player did not ask for are no concern of this run.
        entries = _entries(files, read)
    matches = [entry.file for entry in entries if plain(entry.name) == wanted]
    if len(matches) > 1:
        choices = quoted(str(file) if kind == "route" else file.name for file in matches)
        raise UsageError(f'More than one {kind} is called "{name}". Name one of {choices}.')
    if not matches:
        described = [entry.name for entry in entries if wanted in plain(getattr(entry.record, "description", ""))]
        spellings = [spelling for entry in entries for spelling in (entry.file.stem, entry.name)]
        raise UsageError(not_found(name, kind, [entry.name for entry in entries], spellings, described))
    return matches[0]
