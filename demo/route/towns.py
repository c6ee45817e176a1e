"""Lays out streets and fills them with buildings: shops in the middle, then terraces, then houses with gardens."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from common.arrays import F64
from demo.art import surfaces
from demo.art.noise import seeded
from demo.models.mesh import Span
from demo.route.building_kinds import CHURCH, HOUSES, MILL, SHOPS, TERRACES, BuildingKind, standing
from demo.route.buildings import (
    HALF_DEPTH_M,
)
from demo.route.country import BIRCH, BUSH, OAK, single_trees
from demo.route.land import Land
from demo.route.placings import Scenery
from demo.route.plan import Town
from demo.route.roads import Highway
from demo.route.track import Pose


class _Quarter(NamedTuple):
    kinds: Sequence[BuildingKind]
    from_street_m: float
    """From the middle of the street to a building's front."""
    gap_m: float


_CENTRE, _INNER, _OUTER = _Quarter(SHOPS, 5.6, 0.3), _Quarter(TERRACES, 6.2, 1.0), _Quarter(HOUSES, 9, 7)
_LEAST_TOWN_M = 250.0
_STREETS_APART_M, _CROSS_STREETS_APART_M = 58.0, 150.0
_STEP_M, _STREET_M, _PLOT_M = 4.0, 6.0, 22.0
_OPEN_M = 15.0
"""To each side of what is kept open."""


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


def build_town(scenery: Scenery, town: Town, centre: Pose, land: Land, roads: Sequence[Highway]) -> None:
    _TownBuilder(scenery, town, centre, land).build(roads)


def build_street(scenery: Scenery, name: str, middle: Pose, houses: int) -> None:
    """A village of one straight street, on ground that is known to be level and free."""
    random = seeded(f"street {name}")
    for number in range(houses):
        kind, side = HOUSES[random.integers(len(HOUSES))], 1 if number % 2 else -1
        plot = middle.moved(ahead_m=_PLOT_M * (number // 2 - houses / 4)).with_right_to(side)
        scenery.add_building(
            kind.name, kind.maker, plot.moved(right_m=_OUTER.from_street_m + HALF_DEPTH_M), kind.size_m
        )


class _TownBuilder:
    def __init__(self, scenery: Scenery, town: Town, centre: Pose, land: Land) -> None:
        self._scenery, self._town, self._centre, self._land = scenery, town, centre, land
        self._random, self._radius_m = seeded(f"town {town.spot}"), town.spot.radius_m
        self._plots, self._last = _Plots(), CHURCH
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
            pose = standing(self._land, CHURCH, self._centre.moved(right_m, 0, ahead_m), from_road_m=16)
            if pose and self._plots.is_free(spine := _spine(pose, CHURCH.size_m), 8).all():
                self._scenery.add_building(CHURCH.name, CHURCH.maker, pose, CHURCH.size_m)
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
            wanted = frontage.moved(right_m=quarter.from_street_m + depth_m / 2)
            spine = _spine(wanted, kind.size_m)
            if plots.is_free(spine, depth_m / 2).all() and (pose := standing(self._land, kind, wanted)):
                self._scenery.add_building(kind.name, kind.maker, pose, kind.size_m)
                self._plots.take(spine, depth_m / 2 + 0.5)
                self._mills, self._last = self._mills - (kind is MILL), kind
                if quarter is not _OUTER:
                    paved_m = (2, quarter.from_street_m + depth_m + 4)
                    self._scenery.pave(frontage, paved_m, (-length_m / 2 - 1, length_m / 2 + 1), surfaces.PAVEMENT)
                at_m += length_m + quarter.gap_m * self._random.uniform(0.8, 1.8)
            else:
                at_m += 1.5 * _STEP_M

    def _choice(self, place: F64) -> tuple[BuildingKind, _Quarter]:
        from_centre_m = math.dist(place[::2], self._centre.position[::2]) * self._random.uniform(0.85, 1.15)
        share = from_centre_m / self._radius_m + 0.45 * (self._radius_m < _LEAST_TOWN_M)
        quarter = _CENTRE if share < 0.3 else _INNER if share < 0.68 else _OUTER
        if quarter is _INNER and self._mills and self._random.random() < 0.02:
            return MILL, quarter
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
    return np.array([pose.moved(ahead_m=share * reach_m).position for share in (-1, -0.33, 0.33, 1)])
