"""The shape of the land: a valley that follows the line, fells on both sides, the lake, and the earthworks."""

import itertools
import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from common.arrays import F32, F64
from demo.art.noise import ramp
from demo.route.grid import SPACING_M, Grid
from demo.route.plan import Lake, Plan
from demo.route.survey import ARCH_M, Survey
from demo.route.track import Pose

COARSE_M = 32.0
GROUND_BELOW_LINE_M = 0.12
OVERBRIDGE_M = 8.2
"""From the line up to a lane that crosses it."""

_MARGIN_M = 1900.0
_EARTHWORKS_M = 72.0
_SLOPE = 0.55
# A cutting's floor is wide enough that no triangle of the terrain reaches from its slopes to the ballast.
_CUTTING_FLOOR_M, _BANK_TOP_M = 11.0, 8.5


@dataclass(frozen=True)
class Land:
    """Maps over `grid`. The first two are at the terrain's spacing, and the rest `COARSE_M` apart."""

    grid: Grid
    heights_m: F32
    from_track_m: F32
    """To the nearest track or platform, where that is within the reach of earthworks."""
    from_shore_m: F32
    """Negative in the lake."""
    from_line_m: F32
    """Rough, but it reaches everywhere."""
    from_village_m: F32
    """Negative in a village."""
    above_valley_m: F32
    water_level_m: float

    def height_at(self, x: ArrayLike, z: ArrayLike) -> F64:
        return self.grid.sample(self.heights_m, x, z)

    def grounded(self, pose: Pose) -> Pose:
        return Pose(pose.x, float(self.height_at(pose.x, pose.z)), pose.z, pose.heading_r)


def shape_land(plan: Plan, survey: Survey) -> Land:
    line = np.array([survey.pose_at(distance_m).position for distance_m in np.arange(0, survey.length_m, 100)])
    grid = Grid.around(line, _MARGIN_M)
    valley_m, from_line_m = _valley(grid, line)
    from_shore_m = _from_shore(grid, plan.lake, survey, from_line_m)
    from_village_m = _from_villages(grid, plan, survey)
    relief_m = _relief(grid, np.minimum(from_line_m, from_shore_m + 330), from_village_m)
    relief_m += _hills(grid, plan, survey) * ramp(from_line_m, 40, 330) * ramp(from_shore_m, 0, 350)
    natural_m = grid.refined(_with_lake(valley_m + relief_m, plan.lake.level_m, from_shore_m))
    natural_m += grid.noise("crags", SPACING_M, 260, 24) * grid.refined(4 * ramp(relief_m, 50, 220))
    for bridge in survey.overbridges:
        window, distances_m = grid.window(bridge.x, bridge.z, 300)
        natural_m[window] += (bridge.y + OVERBRIDGE_M - 0.5 - natural_m[window]) * ramp(distances_m, 300, 30)
    heights_m, from_track_m = _with_earthworks(grid, natural_m, _formation(survey))
    for arch in survey.arches:  # They need no earthworks, but nothing may grow through them.
        window, distances_m = grid.window(arch.x, arch.z, _EARTHWORKS_M)
        np.minimum(from_track_m[window], distances_m, out=from_track_m[window])
    return Land(grid, heights_m, from_track_m, from_shore_m, from_line_m, from_village_m, relief_m, plan.lake.level_m)


def _valley(grid: Grid, line: F64) -> tuple[F32, F32]:
    """A smooth floor at about the height of the nearest part of the line, and the distance to that part."""
    x, z = grid.places(2 * COARSE_M)
    weights, weighted, nearest = np.zeros((3, z.size, x.size))
    nearest += np.inf
    for east, height, north in line:
        squared = (x - east) ** 2 + (z - north) ** 2
        weight = 1 / np.square(squared + 150**2)
        weights += weight
        weighted += weight * height
        np.minimum(nearest, squared, out=nearest)
    return grid.refined(weighted / weights, COARSE_M), grid.refined(np.sqrt(nearest), COARSE_M)


def _relief(grid: Grid, from_valley_m: F32, from_village_m: F32) -> F32:
    """Low swells near the line, calmed in the villages, rising to ridged fells."""
    swells = grid.noise("swells", COARSE_M, 800, 160) * (3.6 + 9 * ramp(from_valley_m, 100, 900))
    summits = grid.noise("summits", COARSE_M, 3200, 700)
    ridges = 1 - np.hypot(grid.noise("ridges", COARSE_M, 2400, 200, 0.1), 0.2)
    fells = np.maximum(250 + 62 * summits + 44 * ridges, 60) * ramp(from_valley_m + 110 * summits, 120, 2300)
    return np.asarray(swells * (0.15 + 0.85 * ramp(from_village_m, -60, 200)) + fells * ramp(from_valley_m, 50, 400))


def _hills(grid: Grid, plan: Plan, survey: Survey) -> F32:
    heights_m = np.zeros(grid.shape(COARSE_M), np.float32)
    for hill in plan.hills:
        summit = survey.locate(hill.spot)
        window, distances_m = grid.window(summit.x, summit.z, hill.spot.radius_m, COARSE_M)
        heights_m[window] += hill.height_m * ramp(distances_m, hill.spot.radius_m, -0.15 * hill.spot.radius_m)
    heights_m *= 1.15 - 0.2 * np.abs(grid.noise("gills", COARSE_M, 900, 140))
    return heights_m


def _from_shore(grid: Grid, lake: Lake, survey: Survey, from_line_m: F32) -> F32:
    distances_m = np.full(grid.shape(COARSE_M), 2000, np.float32)
    for arm in lake.arms:
        circles = [np.append(survey.locate(spot).position, spot.radius_m) for spot in arm]
        for first, second in itertools.pairwise(circles):
            for x, _, z, radius_m in np.linspace(first, second, 12):
                window, from_centre_m = grid.window(x, z, radius_m + 2000, COARSE_M)
                np.minimum(distances_m[window], from_centre_m - radius_m, out=distances_m[window])
    return distances_m + grid.noise("bays", COARSE_M, 600, 60) * (9 + 28 * ramp(from_line_m, 120, 500))


def _from_villages(grid: Grid, plan: Plan, survey: Survey) -> F32:
    """A village is a strip of gardens along its street."""
    distances_m = np.full(grid.shape(COARSE_M), 400, np.float32)
    for village in plan.villages:
        for ahead_m in np.linspace(-1, 1, 9) * village.spot.radius_m:
            place = survey.locate(village.spot).moved(ahead=ahead_m)
            window, from_centre_m = grid.window(place.x, place.z, 460, COARSE_M)
            np.minimum(distances_m[window], from_centre_m - 60, out=distances_m[window])
    return distances_m


def _with_lake(dry_m: F32, level_m: float, from_shore_m: F32) -> F32:
    shore_m = level_m + np.clip(from_shore_m * 0.07, -6, 6)
    return np.asarray(shore_m + (np.maximum(dry_m, level_m + 2) - shore_m) * ramp(from_shore_m, 0, 130))


def _formation(survey: Survey) -> F64:
    """Points close together on all that the ground must carry: the track, but not on viaducts, and the stations."""
    poses = [
        piece.pose_at(distance_m)
        for edge in survey.edges
        for piece in edge.pieces
        for distance_m in np.linspace(0, piece.length_m, math.ceil(piece.length_m / 5) + 1)
    ]
    poses += [
        berth.edge.pose_at(distance_m).moved(right=9 * berth.side)
        for berth in survey.berths
        for distance_m in np.arange(berth.from_m, berth.to_m, 8)
    ]
    points = np.array([pose.position for pose in poses])
    for arch in survey.arches:
        points = points[np.linalg.norm(points - arch.position, axis=1) > ARCH_M / 2 + 1]
    return points


def _with_earthworks(grid: Grid, natural_m: F32, formation: F64) -> tuple[F32, F32]:
    from_track_m, level_m = np.full_like(natural_m, _EARTHWORKS_M), np.zeros_like(natural_m)
    for x, y, z in formation.tolist():
        window, distances_m = grid.window(x, z, _EARTHWORKS_M)
        level_m[window][distances_m < from_track_m[window]] = y - GROUND_BELOW_LINE_M
        np.minimum(from_track_m[window], distances_m, out=from_track_m[window])
    near = from_track_m < _EARTHWORKS_M
    lowest_m = level_m[near] - _SLOPE * np.maximum(from_track_m[near] - _BANK_TOP_M, 0)
    highest_m = level_m[near] + _SLOPE * np.maximum(from_track_m[near] - _CUTTING_FLOOR_M, 0)
    heights_m = natural_m.copy()
    heights_m[near] = np.clip(natural_m[near], lowest_m, highest_m)
    return heights_m, from_track_m
