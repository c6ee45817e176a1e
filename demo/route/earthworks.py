"""Cuts and banks up the land, in place, so that it carries the railway and the roads, and heaps it over tunnels."""

import math
from typing import NamedTuple

import numpy as np

from common.arrays import F32, F64, Bools
from demo.art.noise import ramp
from demo.route.grid import Grid, clearances_m
from demo.route.survey import ARCH_M, Survey
from demo.route.track import Pose

OVERBRIDGE_M = 8.2
"""From the line up to a road that crosses it."""
PORTAL_HALF_M, PORTAL_HEIGHT_M, PORTAL_DEPTH_M = 27.0, 10.0, 38.0
"""A tunnel's mouth is a block of this size, which hides the hole in the ground."""

_SLOPE = 0.55
_STEP_DEPTH_M, _CELL_DIAGONAL_M, _HOLE_HALF_M = 12.0, 11.4, 13.0


class Section(NamedTuple):
    """A cutting's floor is wide enough that no triangle of the terrain reaches from its slopes to the ballast."""

    below_m: float
    cutting_floor_m: float
    bank_top_m: float
    reach_m: float


RAILWAY = Section(0.12, 11.0, 9.2, 72.0)
ROAD = Section(0.16, 10.0, 9.0, 32.0)
ROAD_BRIDGE = ROAD._replace(bank_top_m=-1000)
"""It is never banked up, but its ends may need a cutting."""


def level_off(grid: Grid, heights_m: F32, centre: Pose, level_m: float, radii_m: tuple[float, float]) -> None:
    """Wholly within the first radius, and not at all beyond the second."""
    window, distances_m = grid.window(centre.x, centre.z, radii_m[1])
    heights_m[window] += (level_m - heights_m[window]) * ramp(distances_m, radii_m[1], radii_m[0])


def carry(
    grid: Grid, heights_m: F32, points: F64, section: Section, from_way_m: F32, spared: F32 | None = None
) -> None:
    """Notes the distance to the points in `from_way_m`. Ground that is near by the map `spared` is left as it is."""
    samples, distances_m, which = grid.nearest(points, section.reach_m)
    from_way_m.flat[samples] = np.minimum(from_way_m.flat[samples], distances_m)
    level_m, before_m = points[which, 1] - section.below_m, heights_m.flat[samples]
    lowest_m = level_m - _SLOPE * np.maximum(distances_m - section.bank_top_m, 0)
    highest_m = level_m + _SLOPE * np.maximum(distances_m - section.cutting_floor_m, 0)
    is_spared = spared is not None and spared.flat[samples] < RAILWAY.cutting_floor_m
    heights_m.flat[samples] = np.where(is_spared, before_m, np.clip(before_m, lowest_m, highest_m))


def carry_railway(grid: Grid, heights_m: F32, survey: Survey) -> tuple[F32, Bools]:
    """Returns maps of the distance to the track, and of the samples that must be hidden."""
    for bridge in survey.overbridges.values():
        level_off(grid, heights_m, bridge.pose, bridge.pose.y + OVERBRIDGE_M - 0.5, (40, 300))
    for crossing in survey.crossings.values():
        level_off(grid, heights_m, crossing.pose, crossing.pose.y - RAILWAY.below_m, (40, 200))
    for berths in survey.stations.values():
        level_off(grid, heights_m, berths[0].middle, berths[0].middle.y - RAILWAY.below_m, (90, 240))
    for first, last in survey.tunnels:
        _heap_over(grid, heights_m, first, math.dist(first.position, last.position))
    natural_m = heights_m.copy() if survey.tunnels else heights_m
    from_track_m, holes = np.full_like(heights_m, RAILWAY.reach_m), np.zeros(heights_m.shape, np.bool_)
    carry(grid, heights_m, _formation(survey), RAILWAY, from_track_m)
    for portal in (portal for tunnel in survey.tunnels for portal in tunnel):
        _open_portal(grid, heights_m, natural_m, holes, portal)
    for arch in survey.arches:  # They need no earthworks, but nothing may grow through them.
        window, distances_m = grid.window(arch.pose.x, arch.pose.z, RAILWAY.reach_m)
        np.minimum(from_track_m[window], distances_m, out=from_track_m[window])
    return from_track_m, holes


def is_in_tunnel(survey: Survey, points: F64, margin_m: float = 0.0) -> Bools:
    inside = np.zeros(len(points), np.bool_)
    for portals in survey.tunnels:
        (right_m, first_m), (_, last_m) = (each.offsets_of(points[:, 0], points[:, 2]) for each in portals)
        inside |= (np.abs(right_m) < PORTAL_HALF_M) & (np.minimum(first_m, last_m) > -margin_m)
    return inside


def _formation(survey: Survey) -> F64:
    """Points close together on all that the ground must carry: the track in the open, and the stations."""
    platforms = [
        berth.edge.pose_at(distance_m).moved(right_m=9 * berth.side).position
        for berth in survey.berths
        for distance_m in np.arange(berth.from_m, berth.to_m, 8)
    ]
    points = np.concatenate([*(run.points(run.every(5)) for run in survey.runs), platforms])
    arches = np.array([arch.pose.position for arch in survey.arches]).reshape(-1, 3)
    return np.asarray(points[(clearances_m(points, arches, ARCH_M) > ARCH_M / 2 + 1) & ~is_in_tunnel(survey, points)])


def _heap_over(grid: Grid, heights_m: F32, portal: Pose, length_m: float) -> None:
    window, right_m, ahead_m = grid.around_pose(portal.moved(ahead_m=length_m / 2), length_m / 2 + 700)
    inside_m = length_m / 2 - np.abs(ahead_m)
    least_m = portal.y + PORTAL_HEIGHT_M + 2 + 44 * ramp(inside_m, -20, 260)
    share = ramp(inside_m, -220, -20) * ramp(np.abs(right_m), 620, 60)
    heights_m[window] += np.maximum(least_m - heights_m[window], 0) * share


def _open_portal(grid: Grid, heights_m: F32, natural_m: F32, holes: Bools, portal: Pose) -> None:
    """The ground steps up to the top of the portal's block inside it, and the step is left out across the bore."""
    window, right_m, depth_m = grid.around_pose(portal, 130)
    aside_m, top_m = np.abs(right_m), portal.y + PORTAL_HEIGHT_M - 0.1
    from_block_m = np.maximum(np.maximum(aside_m - PORTAL_HALF_M, depth_m - PORTAL_DEPTH_M) - 8, 0)
    behind_m = np.minimum(natural_m[window], top_m + _SLOPE * from_block_m)
    walls_m = np.minimum(portal.y + aside_m - RAILWAY.cutting_floor_m - 3, behind_m)
    before_m = heights_m[window] + np.maximum(walls_m - heights_m[window], 0) * ramp(depth_m, -80, -12)
    before_m[(depth_m > 0) & (aside_m < _HOLE_HALF_M)] = portal.y - RAILWAY.below_m
    is_behind = depth_m >= _STEP_DEPTH_M
    heights_m[window] = np.where(is_behind, behind_m, before_m)
    holes[window] |= is_behind & (depth_m < _STEP_DEPTH_M + _CELL_DIAGONAL_M) & (aside_m < _HOLE_HALF_M)
