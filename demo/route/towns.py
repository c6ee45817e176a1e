"""Lays out streets and fills them with buildings: shops in the middle, then terraces, then houses with gardens.

Farms and landmarks are placed here too.
"""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from common.arrays import F64
from demo.art import surfaces
from demo.art.noise import seeded
from demo.models.mesh import Span
from demo.route import buildings
from demo.route.buildings import (
    BRICK,
    GREYSTONE,
    HALF_DEPTH_M,
    HONEYSTONE,
    RAILWAY_GREEN,
    SANDSTONE,
    SLATE,
    THATCH,
    TILE,
    WHITEWASH,
)
from demo.route.country import BIRCH, BUSH, OAK, Country, single_trees
from demo.route.land import Land
from demo.route.landmarks import LANDMARKS
from demo.route.plan import Plan, Town
from demo.route.roads import Highway
from demo.route.survey import Survey
from demo.route.track import Pose
from demo.route.works import Maker, Scenery
from msts.world_records import ANIMATED


class _Kind(NamedTuple):
    name: str
    maker: Maker
    size_m: Span
    """Its depth and length."""


def _kind(name: str, bays: int, maker: Maker) -> _Kind:
    return _Kind(name, maker, (2 * HALF_DEPTH_M, buildings.length_m(bays)))


_RED, _BLUE, _BROWN = (150, 40, 36), (40, 70, 120), (84, 56, 40)
_PASTELS = ((226, 196, 190), (232, 216, 160), (176, 200, 212))
_HOUSES = (
    _kind("white_house", 3, partial(buildings.house, WHITEWASH, SLATE, _RED, 3, 2)),
    _kind("stone_house", 3, partial(buildings.house, GREYSTONE, SLATE, _BLUE, 3, 2)),
    _kind("brick_house", 4, partial(buildings.house, BRICK, TILE, _BLUE, 4, 2, has_gable=True)),
    _kind("thatched_cottage", 4, partial(buildings.house, WHITEWASH, THATCH, RAILWAY_GREEN, 4, 1)),
    _kind("stone_cottage", 3, partial(buildings.house, HONEYSTONE, TILE, _BROWN, 3, 1)),
)
_TERRACES = (
    _kind("brick_terrace", 6, partial(buildings.terrace, [BRICK], SLATE, (RAILWAY_GREEN, _RED, _BLUE))),
    _kind("stone_terrace", 6, partial(buildings.terrace, [HONEYSTONE], TILE, (_BLUE, _BROWN, RAILWAY_GREEN))),
    _kind("painted_terrace", 6, partial(buildings.terrace, _PASTELS, SLATE, (_BLUE, RAILWAY_GREEN, _RED))),
)
_SHOPS = (
    _kind("brick_shops", 4, partial(buildings.shops, BRICK, SLATE, {"BAKER": RAILWAY_GREEN, "POST OFFICE": _RED})),
    _kind("stone_shops", 4, partial(buildings.shops, SANDSTONE, TILE, {"BOOKS": _BLUE, "GROCER": _BROWN})),
    _kind("white_shops", 4, partial(buildings.shops, WHITEWASH, SLATE, {"RAILWAY ARMS": _RED, "TEA ROOM": _BLUE})),
    _kind(
        "yellow_shops", 4, partial(buildings.shops, (232, 212, 184), TILE, {"BANK": _BROWN, "CYCLES": RAILWAY_GREEN})
    ),
)
_MILL = _Kind("mill", partial(buildings.mill, BRICK, "WOOLLEN MILLS", 4, 34), (15, 30))
_CHURCH = _Kind("church", *LANDMARKS["church"][:2])
_BARN = _Kind("barn", partial(buildings.barn, GREYSTONE, TILE), (10, 20))


class _Quarter(NamedTuple):
    kinds: Sequence[_Kind]
    from_street_m: float
    """From the middle of the street to a building's front."""
    gap_m: float


_CENTRE, _INNER, _OUTER = _Quarter(_SHOPS, 5.6, 0.3), _Quarter(_TERRACES, 6.2, 1.0), _Quarter(_HOUSES, 9, 7)
_LEAST_TOWN_M = 250.0
_STREETS_APART_M, _CROSS_STREETS_APART_M = 58.0, 150.0
_STEP_M, _STREET_M, _PLOT_M = 4.0, 6.0, 22.0
_FARM_SHARE = 0.03
_VIEW_M, _OPEN_M = 600.0, 15.0
"""A landmark this near a station can be seen from it, down a green this far to each side."""


class _Plots:
    """The ground that is taken, as circles."""

    def __init__(self) -> None:
        self._circles = np.zeros((0, 3))

    def take(self, points: F64, radius_m: float) -> None:
        self._circles = np.concatenate([self._circles, np.column_stack([points[:, ::2], [radius_m] * len(points)])])

    def is_free(self, points: F64, radius_m: float) -> np.ndarray:
        x, z, radii_m = self._circles.T
        return np.asarray((np.hypot(points[:, :1] - x, points[:, 2:] - z) > radii_m + radius_m).all(axis=1))

    def near(self, points: F64, reach_m: float) -> "_Plots":
        low, high, part = points[:, ::2].min(axis=0) - reach_m, points[:, ::2].max(axis=0) + reach_m, _Plots()
        part._circles = self._circles[((self._circles[:, :2] > low) & (self._circles[:, :2] < high)).all(axis=1)]
        return part


def build_landmarks(scenery: Scenery, plan: Plan, survey: Survey, land: Land) -> None:
    for described in plan.landmarks:
        landmark = LANDMARKS[described.kind]
        pose = land.grounded(survey.locate(described.spot).turned(math.radians(described.degrees)))
        pose = _at_the_waters_edge(land, pose) if landmark.is_by_water else pose
        scenery.add_building(described.kind, landmark.maker, pose, landmark.size_m, ANIMATED * landmark.turns)
        platform = min((berth.middle.position for berth in survey.berths), key=partial(math.dist, pose.position))
        if math.dist(platform, pose.position) < _VIEW_M:
            scenery.kept_open += [Pose(*point) for point in np.linspace(platform, pose.position, 40).tolist()]


def build_town(scenery: Scenery, town: Town, centre: Pose, land: Land, roads: Sequence[Highway]) -> None:
    _TownBuilder(scenery, town, centre, land).build(roads)


def build_street(scenery: Scenery, name: str, middle: Pose, houses: int) -> None:
    """A village of one straight street, on ground that is known to be level and free."""
    random = seeded(f"street {name}")
    for number in range(houses):
        kind, side = _HOUSES[random.integers(len(_HOUSES))], 1 if number % 2 else -1
        plot = middle.moved(ahead=_PLOT_M * (number // 2 - houses / 4)).with_right_to(side)
        scenery.add_building(kind.name, kind.maker, plot.moved(right=_OUTER.from_street_m + HALF_DEPTH_M), kind.size_m)


def build_farms(scenery: Scenery, land: Land, country: Country) -> None:
    """In the corners of a few fields."""
    random, (x, z) = seeded("farms"), (0.72 * country.fields[:, 0] + 0.28 * country.fields[:, 2]).T
    points = np.column_stack([x, land.height_at(x, z), z])
    chosen = (
        land.is_open(points, 60, 30)
        & (land.at(land.from_line_m, points) < 1100)
        & (random.random(len(x)) < _FARM_SHARE)
    )
    chosen &= (land.at(country.woodland, points) == 0) & (land.at(land.above_valley_m, points) < 60)
    for point in points[chosen].tolist():
        yard = Pose(*point).turned(random.uniform(0, 2 * np.pi))
        parts = ((_HOUSES[random.integers(3)], yard.moved(right=12)), (_BARN, yard.moved(ahead=15).turned(-np.pi / 2)))
        if all(standing := [_standing(land, kind, pose) for kind, pose in parts]):
            scenery.pave(yard, (-12, 9), (-10, 11), surfaces.CINDERS)
            for (kind, _), pose in zip(parts, filter(None, standing), strict=True):
                scenery.add_building(kind.name, kind.maker, pose, kind.size_m)


class _TownBuilder:
    def __init__(self, scenery: Scenery, town: Town, centre: Pose, land: Land) -> None:
        self._scenery, self._town, self._centre, self._land = scenery, town, centre, land
        self._random, self._radius_m = seeded(f"town {town.spot}"), town.spot.radius_m
        self._plots, self._last = _Plots(), _CHURCH
        self._mills = int(self._radius_m // _LEAST_TOWN_M)

    def build(self, roads: Sequence[Highway]) -> None:
        for pose, depth_m, length_m in self._scenery.footprints:
            if math.dist(pose.position, self._centre.position) < 2 * self._radius_m:
                self._plots.take(_spine(pose, (depth_m, length_m)), depth_m / 2 + 5)
        self._plots.take(np.array([pose.position for pose in self._scenery.kept_open]), _OPEN_M)
        if self._town.has_church:
            self._church()
        highways = [part for road in roads for part in self._parts(road.middle.points(road.middle.every(_STEP_M)), 0)]
        streets = [part for course in self._lattice() for part in self._parts(course, 14)]
        for street in streets:
            self._scenery.pave_way(street[::3], _STREET_M, surfaces.STREET)
        for street in (*highways, *streets):
            self._plots.take(street, _STREET_M / 2 + 1)
        for street in (*highways, *streets):
            self._line_with_buildings(street)
            self._line_with_buildings(street[::-1])
        self._gardens()

    def _church(self) -> None:
        for right_m, ahead_m in self._random.normal(0, 0.25 * self._radius_m, (40, 2)):
            pose = _standing(self._land, _CHURCH, self._centre.moved(right_m, 0, ahead_m), from_road_m=16)
            if pose and self._plots.is_free(spine := _spine(pose, _CHURCH.size_m), 8).all():
                self._scenery.add_building(_CHURCH.name, _CHURCH.maker, pose, _CHURCH.size_m)
                self._plots.take(spine, 15)
                return

    def _lattice(self) -> Iterator[F64]:
        """Streets along the line and across it, all bent a little."""
        reach_m, centre = 1.25 * self._radius_m, self._centre
        along_m = np.arange(-reach_m, reach_m, _STEP_M)
        rightward, forward = (centre.moved(*step).position - centre.position for step in ((1, 0, 0), (0, 0, 1)))
        for apart_m, is_across in ((_STREETS_APART_M, False), (_CROSS_STREETS_APART_M, True)):
            for offset_m in apart_m * np.arange(-(reach_m // apart_m), reach_m // apart_m + 1):
                right_m, ahead_m = (along_m, offset_m) if is_across else (offset_m, along_m)
                right_m, ahead_m = (
                    right_m + 16 * np.sin(ahead_m / 110 + right_m / 300),
                    ahead_m + 22 * np.sin(right_m / 130),
                )
                yield centre.position + np.outer(right_m, rightward) + np.outer(ahead_m, forward)

    def _parts(self, course: F64, from_road_m: float) -> list[F64]:
        """Those that are in this town, and on clear ground."""
        land = self._land
        usable = land.is_clear(course, 19, from_road_m - 8) & (land.at(land.from_town_m, course) < 0)
        usable &= np.linalg.norm((course - self._centre.position)[:, ::2], axis=1) < 1.3 * self._radius_m
        usable[usable] = self._plots.is_free(course[usable], 3)
        ends = np.flatnonzero(np.diff(usable, prepend=False, append=False)).reshape(-1, 2)
        return [course[first:last] for first, last in ends if last - first > 9]

    def _line_with_buildings(self, street: F64) -> None:
        """On its right."""
        plots, at_m, steps_m = self._plots.near(street, 45), 0.0, _STEP_M * np.arange(len(street))
        while True:
            kind, quarter = self._choice(street[min(int(at_m / _STEP_M), len(street) - 1)])
            depth_m, length_m = kind.size_m
            if at_m + length_m > steps_m[-1]:
                return
            ends = np.column_stack([np.interp((at_m, at_m + length_m), steps_m, axis) for axis in street.T])
            frontage = Pose.between(*ends).pitched()
            wanted = frontage.moved(right=quarter.from_street_m + depth_m / 2)
            spine = _spine(wanted, kind.size_m)
            if plots.is_free(spine, depth_m / 2).all() and (pose := _standing(self._land, kind, wanted)):
                self._scenery.add_building(kind.name, kind.maker, pose, kind.size_m)
                self._plots.take(spine, depth_m / 2 + 0.5)
                self._mills, self._last = self._mills - (kind is _MILL), kind
                if quarter is not _OUTER:
                    paved_m = (2, quarter.from_street_m + depth_m + 4)
                    self._scenery.pave(frontage, paved_m, (-length_m / 2 - 1, length_m / 2 + 1), surfaces.PAVEMENT)
                at_m += length_m + quarter.gap_m * self._random.uniform(0.8, 1.8)
            else:
                at_m += 1.5 * _STEP_M

    def _choice(self, place: F64) -> tuple[_Kind, _Quarter]:
        from_centre_m = math.dist(place[::2], self._centre.position[::2]) * self._random.uniform(0.85, 1.15)
        share = from_centre_m / self._radius_m + 0.45 * (self._radius_m < _LEAST_TOWN_M)
        quarter = _CENTRE if share < 0.3 else _INNER if share < 0.68 else _OUTER
        if quarter is _INNER and self._mills and self._random.random() < 0.02:
            return _MILL, quarter
        kinds = [kind for kind in quarter.kinds if kind is not self._last]
        return kinds[self._random.integers(len(kinds))], quarter

    def _gardens(self) -> None:
        count = round(self._radius_m**2 / 110)
        points = self._centre.position + self._random.uniform(-1.1, 1.1, (count, 3)) * self._radius_m
        land = self._land
        points = points[land.is_clear(points, 13) & (land.at(land.from_town_m, points) < 15)]
        points = land.on_ground(points[self._plots.is_free(points, 3.5)])
        self._scenery.trees += single_trees(f"gardens {self._town.spot}", points, (OAK, BIRCH, BIRCH, BUSH, BUSH))


def _spine(pose: Pose, size_m: Span) -> F64:
    """The centres of circles as wide as a building, which cover it."""
    reach_m = max(size_m[1] - size_m[0], 0) / 2
    return np.array([pose.moved(ahead=share * reach_m).position for share in (-1, -0.33, 0.33, 1)])


def _standing(land: Land, kind: _Kind, pose: Pose, from_road_m: float = 4.5) -> Pose | None:
    """On the ground, unless that is too steep or is needed for something else."""
    depth_m, length_m = kind.size_m
    corners = np.array([pose.moved(x * depth_m, 0, z * length_m).position for x in (-0.5, 0.5) for z in (-0.5, 0.5)])
    heights_m = land.at(land.heights_m, corners)
    if np.ptp(heights_m) > 2.2 or not land.is_clear(corners, 15, from_road_m).all():
        return None
    return Pose(pose.x, float(heights_m.mean() + heights_m.max()) / 2, pose.z, pose.heading_r)


def _at_the_waters_edge(land: Land, pose: Pose) -> Pose:
    headings_r, reaches_m = np.meshgrid(np.radians(np.arange(0, 360, 5)), np.arange(0, 400, 1.0))
    x, z = pose.x + reaches_m * np.sin(headings_r), pose.z + reaches_m * np.cos(headings_r)
    nearest = int(np.argmax(land.height_at(x, z) < land.water_level_m - 0.15))
    shore = Pose(x.flat[nearest], land.water_level_m + 0.5, z.flat[nearest], headings_r.flat[nearest])
    return shore.moved(ahead=-5).turned(math.pi / 2)
