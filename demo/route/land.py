"""The shape of the land: a valley that follows the line, hills on both sides, the water, and the earthworks."""

import itertools
import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from common.arrays import F32, F64, Bools
from demo.art.noise import ramp
from demo.route import earthworks
from demo.route.grid import SPACING_M, Grid
from demo.route.plan import Plan, Spot, Water
from demo.route.survey import Survey
from demo.route.track import Pose

COARSE_M = 32.0
SEEN_WITHIN_M = 2200.0
"""Tiles that come no nearer to the line are left to the distant hills."""

_MARGIN_M = 1900.0
_FAR_FROM_SHORE_M = 1500.0


@dataclass(frozen=True)
class Land:
    """Maps over `grid`. The first four are at the terrain's spacing, and the rest `COARSE_M` apart."""

    grid: Grid
    heights_m: F32
    holes: Bools
    """Where the ground would close the mouth of a tunnel."""
    from_track_m: F32
    """To the nearest track or platform in the open, where that is within the reach of earthworks."""
    from_road_m: F32
    """Likewise. `roads.build_roads` fills it in."""
    from_shore_m: F32
    """Negative in the water."""
    from_line_m: F32
    """Rough, but it reaches everywhere."""
    from_town_m: F32
    """Negative in a town."""
    above_valley_m: F32
    water_level_m: float

    def height_at(self, x: ArrayLike, z: ArrayLike) -> F64:
        return self.grid.sample(self.heights_m, x, z)

    def grounded(self, pose: Pose) -> Pose:
        return Pose(pose.x, float(self.height_at(pose.x, pose.z)), pose.z, pose.heading_r)

    def on_ground(self, points: F64) -> F64:
        x, _, z = points.T
        return np.column_stack([x, self.height_at(x, z), z])

    def at(self, values: F32 | Bools, points: F64) -> F64:
        return self.grid.sample(values, points[..., 0], points[..., 2])

    def is_clear(self, points: F64, from_track_m: float = 16, from_road_m: float = 9) -> Bools:
        """Dry land, off the railway and the roads."""
        clearances = ((self.from_track_m, from_track_m), (self.from_road_m, from_road_m), (self.from_shore_m, 9))
        return np.asarray(np.all([self.at(values, points) > least for values, least in clearances], axis=0))

    def is_open(self, points: F64, from_track_m: float = 16, from_road_m: float = 9) -> Bools:
        """Clear, and out of town."""
        return self.is_clear(points, from_track_m, from_road_m) & (self.at(self.from_town_m, points) > 0)


def shape_land(plan: Plan, survey: Survey) -> Land:
    line = survey.centre_line(140)
    grid = Grid.around(line, _MARGIN_M)
    floor_m, from_line_m = (grid.refined(each, COARSE_M) for each in valley(grid, line, 2 * COARSE_M))
    from_shore_m, from_town_m = _from_shore(grid, plan.water, survey), _from_towns(grid, plan, survey)
    from_valley_m = np.minimum(np.minimum(from_line_m, from_shore_m + 330), np.maximum(from_town_m, 0) + 150)
    relief_m = _relief(grid, plan, from_valley_m, from_town_m)
    relief_m += _hills(grid, plan, survey) * ramp(from_line_m, 40, 330) * ramp(from_shore_m, 0, 350)
    heights_m = grid.refined(_with_water(floor_m + relief_m, plan.water, from_shore_m))
    heights_m += grid.noise("crags", SPACING_M, 260, 24) * grid.refined(4 * ramp(relief_m, 50, 220))
    for landmark in (each for each in plan.landmarks if each.spot.radius_m):
        site = survey.locate(landmark.spot)
        level_m = float(grid.sample(heights_m, site.x, site.z))
        earthworks.level_off(grid, heights_m, site, level_m, (landmark.spot.radius_m, 2.5 * landmark.spot.radius_m))
    from_track_m, holes = earthworks.carry_railway(grid, heights_m, survey)
    from_road_m = np.full_like(heights_m, earthworks.ROAD.reach_m)
    coarse = (from_shore_m, from_line_m, from_town_m, relief_m)
    return Land(grid, heights_m, holes, from_track_m, from_road_m, *coarse, plan.water.level_m)


def valley(grid: Grid, line: F64, spacing_m: float) -> tuple[F32, F32]:
    """A smooth floor at about the height of the nearest part of the line, and the distance to that part."""
    x, z = grid.places(spacing_m)
    weights, weighted, nearest = np.zeros((3, z.size, x.size), np.float32)
    nearest += np.inf
    for east, height, north in line.tolist():
        squared = np.square(x - east).astype(np.float32) + np.square(z - north).astype(np.float32)
        np.minimum(nearest, squared, out=nearest)
        squared += 150**2
        weight = np.square(1e6 / squared, out=squared)
        weights += weight
        weight *= height
        weighted += weight
    return weighted / weights, np.sqrt(nearest)


def _relief(grid: Grid, plan: Plan, from_valley_m: F32, from_town_m: F32) -> F32:
    """Low swells near the line, calmed in the towns, rising to ridged fells."""
    swells = grid.noise("swells", COARSE_M, 800, 160) * (3.6 + 9 * ramp(from_valley_m, 100, 900))
    summits = grid.noise("summits", COARSE_M, 3200, 700)
    ridges = 1 - np.hypot(grid.noise("ridges", COARSE_M, 2400, 200, 0.1), 0.2)
    fells = plan.valley_side_m * np.maximum(1 + 0.25 * summits + 0.18 * ridges, 0.24)
    fells *= ramp(from_valley_m + 110 * summits, 120, 2300) * ramp(from_valley_m, 50, 400)
    return np.asarray(swells * (0.25 + 0.75 * ramp(from_town_m, -60, 200)) + fells)


def _hills(grid: Grid, plan: Plan, survey: Survey) -> F32:
    heights_m = np.zeros(grid.shape(COARSE_M), np.float32)
    for hill in plan.hills:
        summit = survey.locate(hill.spot)
        window, distances_m = grid.window(summit.x, summit.z, hill.spot.radius_m, COARSE_M)
        heights_m[window] += hill.height_m * ramp(distances_m, hill.spot.radius_m, -0.15 * hill.spot.radius_m)
    heights_m *= 1.15 - 0.2 * np.abs(grid.noise("gills", COARSE_M, 900, 140))
    return heights_m


def water_circles(survey: Survey, arm: tuple[Spot, ...]) -> F64:
    """(n, 3) of x, z and radius, which overlap well. The arm's corners are cut, so that a river winds smoothly."""
    circles = np.array([(place.x, place.z, spot.radius_m) for spot in arm for place in [survey.locate(spot)]])
    for _ in range(2):
        cuts = np.stack([0.75 * circles[:-1] + 0.25 * circles[1:], 0.25 * circles[:-1] + 0.75 * circles[1:]], axis=1)
        circles = np.concatenate([circles[:1], cuts.reshape(-1, 3), circles[-1:]])
    return np.concatenate(
        [
            np.linspace(first, second, math.ceil(1.5 * math.dist(first[:2], second[:2]) / first[2]), endpoint=False)
            for first, second in itertools.pairwise(circles)
        ]
    )


def _from_shore(grid: Grid, water: Water, survey: Survey) -> F32:
    distances_m = np.full(grid.shape(COARSE_M), _FAR_FROM_SHORE_M, np.float32)
    bays = grid.noise("bays", COARSE_M, 600, 60)
    for arm in water.arms:
        for x, z, radius_m in water_circles(survey, arm).tolist():
            window, from_centre_m = grid.window(x, z, radius_m + _FAR_FROM_SHORE_M, COARSE_M)
            from_centre_m += min(0.06 * radius_m, 24) * bays[window] - radius_m
            np.minimum(distances_m[window], from_centre_m, out=distances_m[window])
    return distances_m


def _from_towns(grid: Grid, plan: Plan, survey: Survey) -> F32:
    distances_m = np.full(grid.shape(COARSE_M), 2400, np.float32)
    outskirts = grid.noise("outskirts", COARSE_M, 500, 120)
    for town in plan.towns:
        centre, radius_m = survey.locate(town.spot), town.spot.radius_m
        window, from_centre_m = grid.window(centre.x, centre.z, radius_m + 2400, COARSE_M)
        from_centre_m += radius_m * (0.09 * outskirts[window] - 1)
        np.minimum(distances_m[window], from_centre_m, out=distances_m[window])
    return distances_m


def _with_water(dry_m: F32, water: Water, from_shore_m: F32) -> F32:
    shore_m = water.level_m + np.clip(from_shore_m * 0.07, -6, 6)
    return np.asarray(shore_m + (np.maximum(dry_m, water.level_m + 2) - shore_m) * ramp(from_shore_m, 0, water.bank_m))
