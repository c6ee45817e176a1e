"""The places of a route that people and goods travel between, found from its own files with no preparation.

A *halt* is a station with the sidings near it, a group of sidings far from any station, or, on a route with few
stations, an end of the line. `load_gazetteer` is cached, so only a route's first drive reads its world files.
"""

import functools
import itertools
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import msgspec
import numpy as np

from common.arrays import F64
from common.cache import cached
from common.coordinates import Tile, tile_of
from common.errors import ContentError
from common.warnings_log import collecting
from msts.content import Content
from msts.names import plain
from msts.route import Route, database_file
from msts.track_sections import track_section_files
from msts.world import read_world, world_files
from msts.world_records import Kind, World
from simulator.activity.places import Berth, read_places
from simulator.track.layout import Layout, read_layout

FEW_STATIONS = 2
"""With fewer than this, passengers use sidings and line ends too."""

_JOINS_WITHIN_M = 900.0
_LINE_END_BEYOND_M = 2000.0
_MOST_LINE_ENDS = 6
_TOWN_RADIUS_M = 1000.0
_STEP_M, _SHORTEST_PLATFORM_M, _LONGEST_PLATFORM_M = 10.0, 30.0, 600.0
_NEXT_TRACK_M = 4.6
_SIDES = {2: 1, 4: -1}
"""By `PlatformData`, going from the object's first item to its second."""
_COMPASS = ("North", "North-east", "East", "South-east", "South", "South-west", "West", "North-west")
NOT_A_BUILDING = re.compile(
    r"tree|bush|shrub|grass|weed|birch|oak|pine|spruce|poplar|willow|hedge|fence|wall|pole|mast|lamp|wire|sign|road|"
    r"platform|baum|busch|zaun|drzew|krzak|slup|plot",
    re.IGNORECASE,
)
REPEATS = 0.7
"""A shape that stands n times counts as n to this power, since what is repeated most is seldom a house."""


class Platform(msgspec.Struct, frozen=True):
    halt: int
    line_m: F64
    """(points, 3): the track beside it, at even steps."""
    side: int
    """+1 if it is on the right going along `line_m`, -1 if on the left, and 0 if on both or if that is not known."""


class Halt(msgspec.Struct, frozen=True):
    name: str
    is_station: bool
    points_m: F64
    """(points, 3): the middle of each of its platforms, and then of its sidings. The first is where it is."""
    waiting: int = 0
    """As its platforms say."""
    sidings: tuple[str, ...] = ()
    siding_m: float = 0.0
    buildings: float = 0.0


class Gazetteer(msgspec.Struct, frozen=True, dict=True):
    halts: tuple[Halt, ...] = ()
    platforms: tuple[Platform, ...] = ()

    @property
    def has_few_stations(self) -> bool:
        return sum(halt.is_station for halt in self.halts) < FEW_STATIONS

    @functools.cached_property
    def position_m(self) -> F64:
        """(halts, 2), east and north."""
        return np.array([halt.points_m[0, ::2] for halt in self.halts]).reshape(-1, 2)

    def away_m(self, point_m: F64) -> F64:
        """From a world position to each halt's nearest platform or siding."""
        points_m, firsts = self._points
        return np.minimum.reduceat(np.hypot(*(points_m - point_m)[:, ::2].T), firsts)

    def platform_beside(self, halt: int, point_m: F64) -> int:
        """The nearest of the halt's, or -1 if it has none."""
        own = (number for number, platform in enumerate(self.platforms) if platform.halt == halt)
        return min(own, key=lambda number: beside(self.platforms[number].line_m, point_m)[0], default=-1)

    @functools.cached_property
    def _points(self) -> tuple[F64, list[int]]:
        counts = [len(halt.points_m) for halt in self.halts]
        return np.concatenate([halt.points_m for halt in self.halts]), np.cumsum([0, *counts[:-1]]).tolist()


def beside(line_m: F64, point_m: F64) -> tuple[float, F64]:
    """How far a point is from a line of world positions on the map, and the line's direction there."""
    starts_m, steps_m = line_m[:-1, ::2], np.diff(line_m[:, ::2], axis=0)
    off_m = point_m[::2] - starts_m
    shares = np.clip((off_m * steps_m).sum(axis=1) / np.maximum((steps_m * steps_m).sum(axis=1), 1e-9), 0, 1)
    away_m = np.hypot(*(off_m - shares[:, None] * steps_m).T)
    return float(away_m.min()), steps_m[away_m.argmin()]


def load_gazetteer(content: Content, route: Route) -> Gazetteer:
    file = database_file(content.route, route, ".tdb")
    return _survey(content.route, file, track_section_files(content)) if file else Gazetteer()


@cached
def _survey(route: Path, database: Path, section_files: tuple[Path, ...]) -> Gazetteer:
    with collecting():  # Whoever runs on the track or draws the scenery reports their faults.
        layout, by_item = read_layout(database, section_files), read_places(database).berths
        by_item = {item: berth for item, berth in by_item.items() if _is_on_track(layout, berth)}
        berths = list(dict.fromkeys(by_item.values()))
        halts, stations = _stations(layout, [berth for berth in berths if berth.is_platform])
        is_sparse = len(halts) < FEW_STATIONS
        places_m = [halt.points_m[0].tolist() for halt in halts]
        for siding in (berth for berth in berths if not berth.is_platform):
            _add_siding(halts, places_m, siding, _line_m(layout, siding))
        halts += _line_ends(layout, halts) if is_sparse else ()
        settled = [halt.is_station or is_sparse for halt in halts]
        worlds = _worlds_near(route, (halt.points_m[0] for halt, has in zip(halts, settled, strict=True) if has))
    sides = dict(_sides(worlds.values(), by_item))
    platforms = (_platform(layout, number, berth, sides.get(berth)) for berth, number in stations.items())
    return Gazetteer(
        tuple(msgspec.structs.replace(halt, buildings=_buildings(worlds, halt.points_m[0])) for halt in halts),
        tuple(platforms),
    )


def _is_on_track(layout: Layout, berth: Berth) -> bool:
    return all(end.way < len(layout.graph.length_m) and layout.graph.length_m[end.way] > 0 for end in berth.ends)


def _line_m(layout: Layout, berth: Berth) -> F64:
    """From its first end to its second. One that runs over points is taken as straight."""
    first, last = berth.ends
    ends_m = np.array([layout.pose_at(end)[0] for end in berth.ends])
    if first.way != last.way and math.dist(*ends_m) > _STEP_M:
        return np.linspace(ends_m[0], ends_m[1], 2 + int(min(math.dist(*ends_m), _LONGEST_PLATFORM_M) / _STEP_M))
    span_m = last.offset_m - first.offset_m if first.way == last.way else 0.0
    half_m = math.copysign(min(max(abs(span_m), _SHORTEST_PLATFORM_M), _LONGEST_PLATFORM_M) / 2, span_m)
    offsets_m = first.offset_m + span_m / 2 + np.linspace(-half_m, half_m, 2 + int(2 * abs(half_m) / _STEP_M))
    return layout.poses_along(first.way, offsets_m)[0]


def _middle_m(line_m: F64) -> F64:
    return line_m[[len(line_m) // 2]]


def _stations(layout: Layout, platforms: Sequence[Berth]) -> tuple[list[Halt], dict[Berth, int]]:
    """Also the halt that each platform is of."""
    named: dict[str, list[Berth]] = {}
    for berth in platforms:
        named.setdefault(plain(berth.name), []).append(berth)
    halts = [
        Halt(
            own[0].name,
            True,
            np.concatenate([_middle_m(_line_m(layout, berth)) for berth in own]),
            sum(berth.passengers for berth in own),
        )
        for own in named.values()
    ]
    return halts, {berth: number for number, own in enumerate(named.values()) for berth in own}


def _add_siding(halts: list[Halt], places_m: list[list[float]], siding: Berth, line_m: F64) -> None:
    """`places_m` says where each halt is, in plain numbers, which are far quicker to measure between."""
    middle_m = _middle_m(line_m)
    place_m = middle_m[0].tolist()
    away_m = list(map(math.dist, places_m, itertools.repeat(place_m)))
    if min(away_m, default=math.inf) > _JOINS_WITHIN_M:
        away_m.append(0.0)
        places_m.append(place_m)
        halts.append(Halt(_unused(siding.name, halts), False, np.empty((0, 3))))
    halt = halts[number := away_m.index(min(away_m))]
    halts[number] = msgspec.structs.replace(
        halt,
        points_m=np.concatenate([halt.points_m, middle_m]),
        sidings=(*halt.sidings, siding.name),
        siding_m=halt.siding_m + math.dist(line_m[0], line_m[-1]),
    )


def _unused(name: str, halts: Sequence[Halt]) -> str:
    used = {plain(halt.name) for halt in halts}
    names = (f"{name} ({number})" if number > 1 else name for number in range(1, len(halts) + 2))
    return next(each for each in names if plain(each) not in used)


def _line_ends(layout: Layout, halts: Sequence[Halt]) -> list[Halt]:
    """The buffer stops that are furthest from all else, each named by where it lies."""
    ends_m, found = layout.ends.position_m, list[Halt]()
    while len(ends_m) and len(found) < _MOST_LINE_ENDS:
        known_m = [halt.points_m[0] for halt in (*halts, *found)]
        away_m = np.linalg.norm(ends_m[:, None] - np.array(known_m or [ends_m.mean(axis=0)]), axis=2).min(axis=1)
        if len(known_m) >= FEW_STATIONS and away_m.max() < _LINE_END_BEYOND_M:
            break
        east_m, _, north_m = ends_m[away_m.argmax()] - ends_m.mean(axis=0)
        name = f"{_COMPASS[round(math.atan2(east_m, north_m) * 4 / math.pi) % 8]} end"
        found.append(Halt(_unused(name, (*halts, *found)), False, ends_m[[away_m.argmax()]]))
    return found


def _tiles_near(point_m: F64) -> set[Tile]:
    reach_m = (-_TOWN_RADIUS_M, _TOWN_RADIUS_M)
    return {tile_of(point_m[0] + east_m, point_m[2] + north_m) for east_m in reach_m for north_m in reach_m}


def _worlds_near(route: Path, points_m: Iterable[F64]) -> dict[Tile, World]:
    files, worlds = world_files(route), {}
    for tile in sorted(files.keys() & {tile for point_m in points_m for tile in _tiles_near(point_m)}):
        try:
            worlds[tile] = read_world(files[tile])
        except ContentError:
            continue
    return worlds


def _buildings(worlds: Mapping[Tile, World], point_m: F64) -> float:
    counts: dict[str, int] = {}
    for world in (worlds[tile] for tile in sorted(_tiles_near(point_m) & worlds.keys())):
        objects = world.objects
        is_near = np.hypot(*(objects["position_m"] - point_m)[:, ::2].T) < _TOWN_RADIUS_M
        standing = np.bincount(objects["name"][is_near & (objects["kind"] <= Kind.COLLIDE)]).tolist()
        for name, count in zip(world.names, standing, strict=False):
            counts[name] = counts.get(name, 0) + count
    return float(sum(count**REPEATS for name, count in counts.items() if count and not NOT_A_BUILDING.search(name)))


def _sides(worlds: Iterable[World], berths: Mapping[int, Berth]) -> Iterator[tuple[Berth, int]]:
    """Going from each berth's first end, which is the item with the lower id."""
    for world in worlds:
        for row, flags in world.platform_sides.items():
            items = world.track_items.get(row, ())
            if len(items) == 2 and items[0] in berths and flags & 6 in _SIDES:
                yield berths[items[0]], _SIDES[flags & 6] * (1 if items[0] < items[1] else -1)


def _platform(layout: Layout, halt: int, berth: Berth, side: int | None) -> Platform:
    """Where the route does not say, it is on the side that has no other track."""
    line_m = _line_m(layout, berth)
    if side is None:
        middle = len(line_m) // 2
        east, _, north = line_m[middle] - line_m[middle - 1]
        right_m = np.array([north, 0.0, -east]) * _NEXT_TRACK_M / max(math.hypot(east, north), 1e-9)
        side = sum(way for way in (1, -1) if layout.locate(line_m[middle] + way * right_m, 1.3) is None)
    return Platform(halt, line_m, side)
