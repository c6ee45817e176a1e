"""Lays the roads that carry traffic: a lane each way, over the land as it lies, and levels the ground under them."""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from common.arrays import F64, Bools
from demo.art.noise import ramp
from demo.route import earthworks
from demo.route.land import Land
from demo.route.plan import Plan, Road
from demo.route.survey import ARCH_M, Marker, Survey
from demo.route.track import OUTWARD, TRUNK, Edge, Node, Pose, Run

LANE_M = 3.4
OVERBRIDGE_SPANS = 5
ABOVE_LINE_AT_CROSSING_M = 0.19

_PIECE_M = 32.0
_SQUARE_TO_LINE_M = 110.0
"""How far a road heads straight away from the line where it crosses, before its corners are rounded."""
_ABOVE_WATER_M = 8.5
_END_M = 5.0
_STEEPEST = 1 / 9


@dataclass(frozen=True)
class Highway:
    described: Road
    middle: Run
    lanes: tuple[Edge, Edge]
    """Each is laid the way that its cars go, on the left."""
    crossings: dict[str, tuple[Marker, Marker]]
    """Where the lanes cross the line, by the level crossing's name."""
    spans: list[Pose]
    """The middle of each arch of its bridges."""

    @property
    def lane_ends(self) -> list[tuple[Marker, Marker]]:
        return [(Marker(lane, _END_M, OUTWARD), Marker(lane, lane.length_m - _END_M, OUTWARD)) for lane in self.lanes]


def build_roads(plan: Plan, survey: Survey, land: Land) -> list[Highway]:
    laid = [_highway(road, survey, land) for road in plan.roads]
    if laid:
        points, is_borne = np.concatenate([each[1] for each in laid]), np.concatenate([each[2] for each in laid])
        for chosen, section in ((~is_borne, earthworks.ROAD_BRIDGE), (is_borne, earthworks.ROAD)):
            earthworks.carry(land.grid, land.heights_m, points[chosen], section, land.from_road_m, land.from_track_m)
    return [highway for highway, _, _ in laid]


def _highway(road: Road, survey: Survey, land: Land) -> tuple[Highway, F64, Bools]:
    """With points close together along it, and which of them the ground must carry."""
    flat = _rounded(_corners(road, survey))
    run, sites = Run([flat]), survey.overbridges | survey.crossings
    joints_m = np.cumsum([0, *(piece.length_m for piece in flat.pieces)])
    meets_m = {name: _nearest_m(run, sites[name].pose) for name in road.course if isinstance(name, str)}
    heights_m = _profile(land, run.points(joints_m))
    for name, at_m in meets_m.items():
        level_m = sites[name].pose.y + (
            ABOVE_LINE_AT_CROSSING_M if name in survey.crossings else earthworks.OVERBRIDGE_M
        )
        heights_m += (level_m - heights_m) * ramp(np.abs(joints_m - at_m), 220, 70)
    middle, lanes = Run([_lane(flat, heights_m, 0)]), (_lane(flat, heights_m, -1), _lane(flat, heights_m, 1))
    crossings = {
        name: (_marker(lanes[0], sites[name].pose), _marker(lanes[1], sites[name].pose))
        for name in meets_m.keys() & survey.crossings.keys()
    }
    spans_m = [
        at_m + ARCH_M * (span - OVERBRIDGE_SPANS // 2)
        for name, at_m in meets_m.items()
        for span in range(OVERBRIDGE_SPANS * (name in survey.overbridges))
    ]
    steps_m = np.arange(0, run.length_m, ARCH_M)
    spans_m += steps_m[_is_over_water(land, run.points(steps_m))].tolist()
    along_m = middle.every(3.0)
    is_borne = np.abs(along_m[:, None] - spans_m).min(axis=1, initial=np.inf) > ARCH_M / 2 + 1
    spans = [Pose.between(*middle.points(at_m + np.array([-0.5, 0.5]) * ARCH_M)) for at_m in spans_m]
    return Highway(road, middle, lanes, dict(sorted(crossings.items())), spans), middle.points(along_m), is_borne


def _corners(road: Road, survey: Survey) -> list[complex]:
    """As north + i east, so that a corner's argument is a heading."""
    corners: list[complex] = []
    for step in road.course:
        if isinstance(step, str):
            site = (survey.overbridges | survey.crossings)[step].pose
            side = float(np.sign(site.offsets_of(corners[-1].imag, corners[-1].real)[0]))
            places = [site.moved(right_m=way * side * _SQUARE_TO_LINE_M) for way in (1, -1)]
        else:
            places = [survey.locate(step)]
        corners += [complex(place.z, place.x) for place in places]
    return corners


def _rounded(corners: list[complex]) -> Edge:
    """Level, at a height of 0. Each bend takes up to three tenths of the shorter straight beside it."""
    legs = np.diff(corners)
    turns_r, lengths_m = np.angle(legs[1:] / legs[:-1]), np.abs(legs)
    cuts_m = [0.0, *(np.minimum(0.3 * np.minimum(lengths_m[1:], lengths_m[:-1]), 160)), 0.0]
    edge = Edge([], Pose(corners[0].imag, 0, corners[0].real, float(np.angle(legs[0]))))
    for length_m, turn_r, (before_m, after_m) in zip(
        lengths_m, [*turns_r, 0.0], itertools.pairwise(cuts_m), strict=True
    ):
        bend_m = 2 * after_m * (turn_r / 2 / math.tan(turn_r / 2) if turn_r else 1)
        for whole_m, angle_r in ((length_m - before_m - after_m, 0.0), (bend_m, turn_r)):
            count = math.ceil(whole_m / _PIECE_M)
            for _ in range(count):
                edge.lay(float(whole_m / count), float(angle_r / count))
    return edge


def _is_over_water(land: Land, points: F64) -> Bools:
    return land.at(land.from_shore_m, points) < 22


def _profile(land: Land, joints: F64) -> F64:
    """The ground's heights, lifted over water, eased where they are steep, and smoothed."""
    least_m = land.water_level_m + np.interp(land.at(land.from_shore_m, joints), (30, 120), (_ABOVE_WATER_M, 2))
    wanted_m = np.maximum(land.at(land.heights_m, joints), least_m)
    climbs_m = _STEEPEST * np.linalg.norm(joints[:, None] - joints, axis=2)
    eased_m = ((wanted_m + climbs_m).min(axis=1) + (wanted_m - climbs_m).max(axis=1)) / 2
    weights = np.hanning(9) / np.hanning(9).sum()
    return np.convolve(np.pad(eased_m, 4, "edge"), weights, "valid")


def _lane(flat: Edge, heights_m: F64, side: int) -> Edge:
    """Half a lane to that side of the middle. The right one is laid from the far end."""
    pieces = []
    for piece, (first_m, last_m) in zip(flat.pieces, itertools.pairwise(heights_m.tolist()), strict=True):
        length_m = piece.length_m - piece.angle_r * side * LANE_M / 2
        if side > 0:
            start = piece.pose_at(piece.length_m).moved(LANE_M / 2, last_m).turned(math.pi)
            pieces.append((start, length_m, -piece.angle_r, first_m - last_m))
        else:
            pieces.append((piece.start.moved(side * LANE_M / 2, first_m), length_m, piece.angle_r, last_m - first_m))
    if side > 0:
        pieces.reverse()
    lane = Edge([(Node(pieces[0][0].turned(math.pi)), TRUNK)], pieces[0][0])
    for start, length_m, angle_r, rise_m in pieces:
        lane.tip = start.pitched(-math.atan2(rise_m, length_m))
        lane.lay(math.hypot(length_m, rise_m), angle_r)
    lane.pins.append((Node(lane.tip), TRUNK))
    return lane


def _nearest_m(run: Run, pose: Pose) -> float:
    along_m = run.every(10.0)
    roughly_m = float(along_m[np.linalg.norm((run.points(along_m) - pose.position)[:, ::2], axis=1).argmin()])
    return roughly_m + float(run.poses(roughly_m)[0].offsets_of(pose.x, pose.z)[1])


def _marker(lane: Edge, pose: Pose) -> Marker:
    return Marker(lane, _nearest_m(Run([lane]), pose), OUTWARD)
