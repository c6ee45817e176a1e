"""Supplies the paths and the trains that services and timetables name, reading each once however often it runs."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import msgspec

from common.errors import ContentError
from common.warnings_log import warn_missing, warn_unusable
from msts.catalog import consist_files
from msts.consist import Consist, read_consist
from msts.content import Content
from msts.lookup import bare_name, find_file, with_override
from msts.names import plain
from msts.path import TrainPath, read_path
from msts.route import Route
from simulator.activity.course import Course
from simulator.activity.places import Berth, load_places
from simulator.track.itinerary import match_path
from simulator.track.layout import load_layout
from simulator.trains.formation import Depot, Formation

_STAND_IN = "using a train of the demo's"


class Road(NamedTuple):
    file: Path
    path: TrainPath
    course: Course


class Supplies:
    def __init__(self, content: Content, route: Route, timetable: Path | None = None) -> None:
        """A timetable that is kept outside the route may have its paths with it."""
        self.content, self.route = content, route
        self._path_folders: list[Path] = []
        if timetable and not timetable.is_relative_to(content.route):
            tops = (folder.parent for folder in timetable.parents[:2] if folder.name.casefold() == "activities")
            self._path_folders = [timetable.parent, *tops]
        self.layout = load_layout(content, route)
        self.places = load_places(content, route)
        self.depot = Depot(content, electrified=route.electrified)
        self._roads: dict[Path, Road] = {}
        self._formations: dict[tuple[tuple[str, bool], ...], Formation] = {}

    @cached_property
    def _by_name(self) -> dict[str, list[Berth]]:
        return self.places.by_name()

    @cached_property
    def _consist_files(self) -> dict[str, Path]:
        return {file.stem.casefold(): file for file in consist_files(self.content)}

    def berths(self, name: str) -> list[Berth]:
        return self._by_name.get(plain(name), [])

    def add_berths(self, berths: Iterable[Berth]) -> None:
        for berth in berths:
            self._by_name.setdefault(plain(berth.name), []).append(berth)

    def road(self, name: str, used_by: Path | str, line: int = 0) -> Road:
        """Raises `ContentError` if the path is missing or unusable."""
        bare = f"{bare_name(name)}.pat"
        own = (find_file(folder, each) for folder in self._path_folders for each in (bare, f"PATHS/{bare}"))
        in_route = (self.content.in_route(f"PATHS/{name}{suffix}") for suffix in (".pat", ""))
        file = next(filter(None, chain(own, in_route)), None)
        if not file:
            raise ContentError(used_by, f"the path {name}.pat is missing", line, f"{name}.pat")
        if file not in self._roads:
            path = read_path(with_override(file))
            self._roads[file] = Road(file, path, Course(self.layout, match_path(self.layout, path, file)))
        return self._roads[file]

    def formation(self, parts: Sequence[tuple[str, bool]], used_by: Path | str, line: int = 0) -> Formation:
        """From the names of consists, each perhaps turned round. It always has an engine."""
        key = tuple(parts)
        if key not in self._formations:
            consists = [found for name, turned in parts if (found := self._consist(name, turned, used_by, line))]
            self._formations[key] = self._joined(consists) if consists else self.depot.player_train(None)
        return self._formations[key]

    def _consist(self, name: str, turned: bool, used_by: Path | str, line: int) -> tuple[Consist, Path] | None:
        file = self._consist_files.get(name.casefold()) or self._consist_files.get(name.casefold().removesuffix(".con"))
        if not file:
            warn_missing(f"{name}.con", _STAND_IN, used_by=used_by, line=line)
            return None
        try:
            consist = read_consist(file)
        except ContentError as error:
            warn_unusable(error, _STAND_IN)
            return None
        back = tuple(msgspec.structs.replace(car, flipped=not car.flipped) for car in reversed(consist.cars))
        return msgspec.structs.replace(consist, cars=back) if turned else consist, file

    def _joined(self, parts: Sequence[tuple[Consist, Path]]) -> Formation:
        whole = Consist(
            " + ".join(consist.name for consist, _ in parts),
            tuple(car for consist, _ in parts for car in consist.cars),
            min((consist.max_speed_mps for consist, _ in parts if consist.max_speed_mps), default=0.0),
        )
        return self.depot.with_engine(self.depot.formation(whole, parts[0][1]), parts[0][1])
