"""An area's track as a graph in which everything runs from left to right.

A *road* is a length of plain track between two *joints*: points, buffer stops, or the area's edge. Every set of points
has its toe on one side and both its exits on the other. Where that cannot hold, round a wye or a balloon loop, one road
is cut in two at a `TURN`. A circle of track is cut at a pair of `JUMP`s.
"""

import heapq
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from common.arrays import F64
from simulator.tower.views import Span
from simulator.track.graph import NONE, Place
from simulator.track.layout import Layout
from simulator.track.sections import points_along

_STEP_M, _MOST_STEPS = 6.0, 150
_AT_END_M = 0.1


class JointKind(Enum):
    POINTS = auto()
    PLAIN = auto()
    BUFFERS = auto()
    EXIT = auto()
    TURN = auto()
    JUMP = auto()


class Joint(NamedTuple):
    kind: JointKind
    number: Hashable
    """The junction; for an exit, the `Place` that faces out of the area. Joints that are equal are one."""


@dataclass(frozen=True, eq=False)
class Road:
    """It runs to the right along `way`."""

    layout: Layout = field(repr=False)
    way: int
    from_m: float
    to_m: float
    left: Joint
    right: Joint

    @property
    def length_m(self) -> float:
        return self.to_m - self.from_m

    @cached_property
    def line_m(self) -> F64:
        """(points, 2), east and north, at even steps."""
        steps = min(int(self.length_m / _STEP_M) + 2, _MOST_STEPS)
        return plan_points_m(self.layout, self.way, np.linspace(self.from_m, self.to_m, steps + 1))

    @cached_property
    def exits(self) -> tuple[int, int]:
        """The exit by which it leaves the points at its left and at its right; NONE at a toe or another joint."""
        left, right = (
            int(self.layout.graph.trailing_exit[way]) if joint.kind is JointKind.POINTS else NONE
            for way, joint in ((self.way ^ 1, self.left), (self.way, self.right))
        )
        return left, right

    @cached_property
    def diverges(self) -> tuple[bool, bool]:
        """At each end, whether it is the side road of its points."""
        left, right = (
            leg != NONE and leg != self.layout.junctions.default_exit[self.layout.graph.junction[way]]
            for leg, way in zip(self.exits, (self.way ^ 1, self.way), strict=True)
        )
        return bool(left), bool(right)

    def turned(self) -> "Road":
        whole_m = float(self.layout.graph.length_m[self.way])
        return Road(self.layout, self.way ^ 1, whole_m - self.to_m, whole_m - self.from_m, self.right, self.left)

    def cut(self, first_end: Joint, second_start: Joint) -> tuple["Road", "Road"]:
        middle_m = (self.from_m + self.to_m) / 2
        return replace(self, to_m=middle_m, right=first_end), replace(self, from_m=middle_m, left=second_start)


class Tie(NamedTuple):
    """Two roads that no track joins lie side by side, at these shares of their lengths."""

    joints: tuple[Joint, Joint]
    gap_m: float
    """How far the second joint is to the right of the first."""


def plan_points_m(layout: Layout, way: int, offsets_m: F64) -> F64:
    sections = layout.sections
    first, end = layout.first_section[way >> 1 : (way >> 1) + 2]
    if first == end:
        junction = layout.graph.junction[[way, way ^ 1]].max()
        at_m = layout.junctions.position_m[junction, ::2] if junction != NONE else np.zeros(2)
        return np.tile(at_m, (len(offsets_m), 1))
    along_m = layout.graph.length_m[way] - offsets_m if way & 1 else offsets_m
    section = first + np.searchsorted(sections.offset_m[first + 1 : end], along_m, "right")
    return points_along(sections, section, along_m - sections.offset_m[section])[0][:, ::2]


def lay_roads(layout: Layout, spans: Iterable[Span], attempt: int = 0) -> tuple[list[Road], list[Tie]]:
    """West is to the left, or south if the line runs more that way. Each further attempt puts the turns elsewhere."""
    waiting = [_road(layout, span) for span in spans]
    laid, ties = list[Road](), list[Tie]()
    while waiting:
        first, beside = _nearest(waiting, laid) if laid else (max(waiting, key=lambda road: road.length_m), None)
        start = first
        if beside:
            start, tie = _alongside(first, beside)
            ties.append(tie)
        grown, waiting = _grow(start, [road for road in waiting if road is not first], attempt)
        laid += grown
    east_m, north_m = run_m(laid)
    if (east_m if 2 * abs(east_m) > abs(north_m) else north_m) < 0:
        laid, ties = [road.turned() for road in laid], [tie._replace(gap_m=-tie.gap_m) for tie in ties]
    return _without_circles(laid), ties


def run_m(roads: list[Road]) -> F64:
    """How far they go in all, east and north."""
    return np.asarray(np.sum([road.line_m[-1] - road.line_m[0] for road in roads], axis=0))


def _road(layout: Layout, span: Span) -> Road:
    back = layout.graph.turned(Place(span.way, span.from_m))
    return Road(layout, *span, _joint(layout, back), _joint(layout, Place(span.way, span.to_m)))


def _joint(layout: Layout, place: Place) -> Joint:
    graph, way = layout.graph, place.way
    if place.offset_m < graph.length_m[way] - _AT_END_M:
        return Joint(JointKind.EXIT, place)
    if graph.junction[way] != NONE:
        return Joint(JointKind.POINTS, int(graph.junction[way]))
    if graph.onward[way, 0] == NONE:
        return Joint(JointKind.BUFFERS, way)
    return Joint(JointKind.PLAIN, min(way, int(graph.onward[way, 0]) ^ 1))


def _senses(road: Road) -> tuple[bool, bool]:
    """Which way round the road needs the joint at each end to be."""
    left, right = (
        way == joint.number if joint.kind is JointKind.PLAIN else leg == NONE
        for joint, leg, way in zip((road.left, road.right), road.exits, (road.way ^ 1, road.way), strict=True)
    )
    return not left, right


def _grow(start: Road, others: list[Road], attempt: int) -> tuple[list[Road], list[Road]]:
    """All that is joined to `start`, and the rest. Long side roads come last, so it is they that have to turn."""
    at: dict[Joint, list[int]] = {}
    for number, road in enumerate(others):
        for joint in (road.left, road.right):
            at.setdefault(joint, []).append(number)
    senses, laid, seen = dict[Joint, bool](), list[Road](), set[int]()
    ranks = [(sum(road.diverges), road.length_m) for road in others]
    if attempt:
        ranks = [(0, rank) for rank in np.random.default_rng(attempt).random(len(others)).tolist()]
    queue: list[tuple[int, float, int]] = []
    parts: tuple[Road, ...] = _fitted(start, {start.left: _senses(start)[0]})
    while True:
        for road in parts:
            laid.append(road)
            for joint, sense in zip((road.left, road.right), _senses(road), strict=True):
                senses.setdefault(joint, sense)
                for number in set(at.get(joint, ())) - seen:
                    seen.add(number)
                    heapq.heappush(queue, (*ranks[number], number))
        if not queue:
            return laid, [road for number, road in enumerate(others) if number not in seen]
        parts = _fitted(others[heapq.heappop(queue)[2]], senses)


def _fitted(road: Road, senses: dict[Joint, bool]) -> tuple[Road, ...]:
    """The road turned to suit the joints that are laid, or its two halves if they disagree."""
    ends = zip((road.left, road.right), _senses(road), strict=True)
    suits = [senses[joint] == sense for joint, sense in ends if joint in senses]
    if all(suits) or not any(suits):
        return (road if all(suits) else road.turned(),)
    turn = Joint(JointKind.TURN, (road.way, road.from_m))
    halves = zip(road.cut(turn, turn), suits, strict=True)
    return tuple(half if is_suited else half.turned() for half, is_suited in halves)


def _nearest(waiting: list[Road], laid: list[Road]) -> tuple[Road, Road]:
    middles_m = np.array([road.line_m[len(road.line_m) // 2] for road in waiting])
    away_m = np.array([np.hypot(*(road.line_m[:, None] - middles_m).T).min(axis=1) for road in laid])
    beside, first = np.unravel_index(away_m.argmin(), away_m.shape)
    return waiting[first], laid[beside]


def _alongside(road: Road, beside: Road) -> tuple[Road, Tie]:
    middle = len(road.line_m) // 2
    nearest = int(np.hypot(*(beside.line_m[:-1] - road.line_m[middle]).T).argmin())
    step_m = beside.line_m[nearest + 1] - beside.line_m[nearest]
    if step_m @ (road.line_m[middle] - road.line_m[middle - 1]) < 0:
        road = road.turned()
    ahead_m = (road.line_m[middle] - beside.line_m[nearest]) @ step_m / max(float(np.hypot(*step_m)), 1e-9)
    gap_m = beside.length_m * nearest / (len(beside.line_m) - 1) + ahead_m - road.length_m / 2
    return road, Tie((beside.left, road.left), float(gap_m))


def _without_circles(roads: list[Road]) -> list[Road]:
    while True:
        sorter = TopologicalSorter[Joint]()
        for road in roads:
            sorter.add(road.right, road.left)
        try:
            sorter.prepare()
        except CycleError as circle:
            steps = set(pairwise(circle.args[1]))
            longest = max((road for road in roads if (road.left, road.right) in steps), key=lambda road: road.length_m)
            ends = (Joint(JointKind.JUMP, (len(roads), end)) for end in range(2))
            roads = [*(road for road in roads if road is not longest), *longest.cut(*ends)]
        else:
            return roads
