"""The track under a train and for some kilometres either side, unrolled along one axis of distance.

A train keeps its axis for life, with its front towards rising distance. When points change, or it nears the end of its
stretch, `relaid` keeps the ways it stands on and follows the points afresh from there.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from common.arrays import F64, I32, U8, Bools
from simulator.track.graph import NONE, Graph, Place
from simulator.track.layout import Layout
from simulator.track.sections import points_along

REACH_M = 14_000.0
SIGHT_M = 10_000.0
"""A stretch is relaid when less than this is left: more than the fastest train needs to stop."""

KINK_M = 15.0
"""Curvature is averaged over about a car's length, as a car does not feel a shorter kink."""
_TURN_PER_KNOT_R = 0.05
"""The gradient of a tilted arc changes along it, so its height is taken this often."""


class Pieces(NamedTuple):
    """The sections of a stretch, in order of rising distance."""

    start_m: F64
    section: I32
    backward: Bools


class Profile(NamedTuple):
    """Knots along a stretch. Height is linear between them; the rest holds from one to the next."""

    distance_m: F64
    height_m: F64
    curvature_pm: F64
    section: I32


class Crossing(NamedTuple):
    """A junction on a stretch, and the exit that the stretch takes or arrives by."""

    distance_m: float
    junction: int
    exit: int
    facing: bool


class Stretch:
    """`ways` and `bounds_m[0]` are all its state. `bounds_m` holds where each way starts, and the last ends."""

    def __init__(self, layout: Layout, ways: Sequence[int], start_m: float) -> None:
        self.layout = layout
        self.ways = tuple(ways)
        self.bounds_m = layout.graph.bounds_m(ways, start_m)
        onward = layout.graph.onward
        self.rear_buffer_m = self.bounds_m[0] if onward[ways[0] ^ 1, 0] == NONE else -np.inf
        self.front_buffer_m = self.bounds_m[-1] if onward[ways[-1], 0] == NONE else np.inf

    def relaid(self, rear_m: float, front_m: float, points: U8, reach_m: float = REACH_M) -> "Stretch":
        """Keeps the ways between two distances, and reaches out from them as the points lie."""
        graph, first, last = self.layout.graph, self.index_at(rear_m), self.index_at(front_m)
        ahead = _reach(graph, self.ways[last], points, front_m + reach_m - self.bounds_m[last + 1])
        behind = _reach(graph, self.ways[first] ^ 1, points, self.bounds_m[first] - rear_m + reach_m)
        start_m = self.bounds_m[first] - float(graph.length_m[behind].sum())
        return Stretch(self.layout, [*turned_ways(behind), *self.ways[first : last + 1], *ahead], start_m)

    def is_running_out(self, rear_m: float, front_m: float) -> bool:
        first_m, last_m = self.bounds_m[0], self.bounds_m[-1]
        ahead = front_m + SIGHT_M > last_m and last_m != self.front_buffer_m
        return ahead or (rear_m - SIGHT_M < first_m and first_m != self.rear_buffer_m)

    def facing(self, heading: int) -> "Stretch":
        """Itself for +1. For -1, the same track seen the other way, with distances negated."""
        return self if heading > 0 else self._turned

    @cached_property
    def _turned(self) -> "Stretch":
        return Stretch(self.layout, turned_ways(self.ways), -self.bounds_m[-1])

    def index_at(self, distance_m: float) -> int:
        return bisect_right(self.bounds_m, distance_m, 1, len(self.ways)) - 1

    def place_at(self, distance_m: float) -> Place:
        index = self.index_at(distance_m)
        return Place(self.ways[index], distance_m - self.bounds_m[index])

    def find(self, place: Place) -> Iterator[tuple[float, int]]:
        """Each distance at which the stretch passes a place, with +1 if it runs the place's way and -1 if not."""
        for index in self._indices_by_node.get(place.way >> 1, ()):
            if self.ways[index] == place.way:
                yield self.bounds_m[index] + place.offset_m, 1
            else:
                yield self.bounds_m[index + 1] - place.offset_m, -1

    def points_at(self, distance_m: F64 | float) -> tuple[F64, F64]:
        """World positions, and tangents towards rising distance, each (..., 3)."""
        pieces, sections = self.pieces, self.layout.sections
        index = np.maximum(np.searchsorted(pieces.start_m, distance_m, "right") - 1, 0)
        section, backward, along_m = pieces.section[index], pieces.backward[index], distance_m - pieces.start_m[index]
        points_m, tangents = points_along(
            sections, section, np.where(backward, sections.length_m[section] - along_m, along_m)
        )
        return points_m, np.where(backward[..., None], -tangents, tangents)

    @cached_property
    def _indices_by_node(self) -> dict[int, list[int]]:
        indices: dict[int, list[int]] = {}
        for index, way in enumerate(self.ways):
            indices.setdefault(way >> 1, []).append(index)
        return indices

    @cached_property
    def crossings(self) -> list[Crossing]:
        graph = self.layout.graph
        return [
            Crossing(
                distance_m,
                int(graph.junction[way]),
                graph.exit_between(way, following),
                bool(graph.trailing_exit[way] == NONE),
            )
            for way, following, distance_m in zip(self.ways, self.ways[1:], self.bounds_m[1:], strict=False)
            if graph.junction[way] != NONE
        ]

    def crossings_before(self, distance_m: float) -> int:
        """How many there are, which is also the index of the next."""
        return bisect_right(self.crossings, (distance_m,))

    @cached_property
    def pieces(self) -> Pieces:
        first = self.layout.first_section
        runs = [np.arange(first[way >> 1], first[(way >> 1) + 1])[:: -1 if way & 1 else 1] for way in self.ways]
        section = np.concatenate(runs).astype(np.int32)
        backward = np.repeat(np.array(self.ways) % 2 == 1, [len(run) for run in runs])
        length_m = self.layout.sections.length_m[section]
        return Pieces(self.bounds_m[0] + np.cumsum(length_m) - length_m, section, backward)

    @cached_property
    def profile(self) -> Profile:
        """Heights add up each section's own rise, so a step between two sections is no cliff to a train."""
        pieces, sections = self.pieces, self.layout.sections
        turn_r = np.abs(sections.curvature_pm * sections.length_m)[pieces.section]
        counts = 1 + np.minimum(turn_r / _TURN_PER_KNOT_R, 128).astype(np.intp)
        piece = np.repeat(np.arange(len(counts)), counts)
        section, sense = pieces.section[piece], np.where(pieces.backward[piece], -1.0, 1.0)
        step_m = sections.length_m[section] / counts[piece]
        distance_m = _running_total(step_m) + self.bounds_m[0]
        _, tangents = self.points_at(distance_m[:-1] + step_m / 2)
        height_m = _running_total(tangents[:, 1] * step_m)
        curvature_pm = _smoothed(distance_m, sense * sections.curvature_pm[section])
        return Profile(distance_m, height_m, np.append(curvature_pm, 0.0), np.append(section, section[-1]))


Extent = tuple[Stretch, float, float]
"""Where a train is: its line, and its rear and front on that."""


def overlap(one: Extent, other: Extent, margin_m: float = 0.0) -> bool:
    """Whether an end of either is on the other's track, within a margin of it."""
    return any(
        rear_m - margin_m <= at_m <= front_m + margin_m
        for (stretch, rear_m, front_m), (ends_on, *ends_m) in ((one, other), (other, one))
        for end_m in ends_m
        for at_m, _ in stretch.find(ends_on.place_at(end_m))
    )


def turned_ways(ways: Sequence[int]) -> list[int]:
    return [way ^ 1 for way in reversed(ways)]


def _reach(graph: Graph, way: int, points: U8, distance_m: float) -> list[int]:
    ways = []
    for following in graph.walk(way, points):
        if distance_m <= 0:
            break
        ways.append(following)
        distance_m -= graph.length_m[following]
    return ways


def _running_total(steps: F64) -> F64:
    return np.concatenate(([0.0], np.cumsum(steps)))


def _smoothed(distance_m: F64, curvature_pm: F64) -> F64:
    step_m = np.diff(distance_m)
    heading_r = _running_total(curvature_pm * step_m)
    middle_m, half_m = distance_m[:-1] + step_m / 2, np.maximum(step_m, KINK_M) / 2
    turn_r = np.interp(middle_m + half_m, distance_m, heading_r) - np.interp(middle_m - half_m, distance_m, heading_r)
    return np.asarray(turn_r / (2 * half_m))
