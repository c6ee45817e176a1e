"""How the track joins up.

A vector node is a length of plain track between points or buffer stops. A *way* is one of them taken in one direction:
`2 * node` as the track database stores it and `2 * node + 1` backwards, so `way ^ 1` is the same track turned round.
`points` is always an array of the exit, 0 or 1, to which each junction is set.
"""

import heapq
import math
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate, count, pairwise, takewhile
from typing import NamedTuple

import msgspec
import numpy as np

from common.arrays import F64, I32, U8

NONE = -1
"""In place of a way or a junction."""

LONGEST_WALK = 2000
"""Ways. It ends a walk round a loop."""

_THROW_M = 1000.0
"""Points are thrown against their default only for a line that is this much longer."""


class Place(NamedTuple):
    """A point on the track and a direction from it. `offset_m` counts from the start of the way."""

    way: int
    offset_m: float


class Graph(msgspec.Struct, frozen=True):
    """Arrays have a row per way, and describe its far end."""

    length_m: F64
    onward: I32
    """(ways, 2): the way that follows with the points at exit 0 and 1. The same twice unless they are facing."""
    junction: I32
    trailing_exit: I32
    """The exit by which the way reaches its junction; NONE if it reaches the trunk, or no junction."""

    def turned(self, place: Place) -> Place:
        return Place(place.way ^ 1, float(self.length_m[place.way]) - place.offset_m)

    def bounds_m(self, ways: Sequence[int], start_m: float = 0.0) -> list[float]:
        """Where each of some ways in a row starts, and the last ends."""
        return list(accumulate(self.length_m[list(ways)].tolist(), initial=start_m))

    def next_way(self, way: int, points: U8) -> int:
        """NONE at a buffer stop. Trailing points are run through however they lie."""
        junction = self.junction[way]
        return int(self.onward[way, 0 if junction == NONE else points[junction]])

    def walk(self, way: int, points: U8) -> Iterator[int]:
        """The ways after `way`, as the points lie."""
        for _ in range(LONGEST_WALK):
            way = self.next_way(way, points)
            if way == NONE:
                return
            yield way

    def exit_between(self, way: int, following: int) -> int:
        """How the junction at the end of `way` lies under a train that passes on to `following`."""
        trailing = int(self.trailing_exit[way])
        return trailing if trailing != NONE else int(self.onward[way, 0] != following)

    def settings(self, ways: Sequence[int]) -> Iterator[tuple[int, int]]:
        """Each junction between consecutive `ways`, with the exit that they need."""
        for way, following in pairwise(ways):
            if self.junction[way] != NONE:
                yield int(self.junction[way]), self.exit_between(way, following)

    def shortest_route(self, way: int, goals: Collection[int], most_m: float = math.inf) -> list[int] | None:
        """The ways after `way`, up to and including the nearest of `goals`, without reversing, and no longer in all."""
        steps = takewhile(lambda step: step.cost_m <= most_m, self._search(way))
        return next((step.route() for step in steps if step.way in goals), None)

    def through_line(self, way: int, points: U8) -> list[int]:
        """The ways after `way` to the furthest buffer stop, with the points as they lie unless that cuts it short."""
        ends = (step for step in self._search(way, points) if self.onward[step.way, 0] == NONE)
        best = max(ends, key=lambda step: step.cost_m - 2 * step.throws * _THROW_M, default=None)
        return best.route() if best else []

    def _search(self, way: int, points: U8 | None = None) -> Iterator["_Step"]:
        """Every way that can be reached, nearest first. With `points`, going against them counts as a detour."""
        seen: set[int] = set()
        queue = [_Step(0.0, way, 0, 0, None)]
        order = count(1)
        while queue:
            step = heapq.heappop(queue)
            if step.way in seen:
                continue
            if step.previous:
                seen.add(step.way)
                yield step
            for following in sorted(set(self.onward[step.way].tolist()) - {NONE}):
                throw = points is not None and following != self.next_way(step.way, points)
                cost_m = step.cost_m + float(self.length_m[following]) + throw * _THROW_M
                heapq.heappush(queue, _Step(cost_m, following, next(order), step.throws + throw, step))


class _Step(NamedTuple):
    cost_m: float
    way: int
    order: int
    throws: int
    previous: "_Step | None"

    def route(self) -> list[int]:
        ways, step = [], self
        while step.previous:
            ways.append(step.way)
            step = step.previous
        return ways[::-1]


def link(node_length_m: F64, junction_ways: I32, joins: Sequence[tuple[int, int]] = ()) -> Graph:
    """`junction_ways` is (junctions, 3): the way that leaves each by its trunk, exit 0 and exit 1, or NONE.

    `joins` are pairs of ways of which the first runs straight on to the second. All other ends are buffer stops.
    """
    ways = 2 * len(node_length_m)
    onward = np.full((ways, 2), NONE, np.int32)
    junction = np.full(ways, NONE, np.int32)
    trailing_exit = np.full(ways, NONE, np.int32)
    for way, following in joins:
        onward[way], onward[following ^ 1] = following, way ^ 1
    for index, (trunk, *exits) in enumerate(junction_ways.tolist()):
        present = [way for way in exits if way != NONE]
        if trunk == NONE or not present:
            continue
        junction[trunk ^ 1] = index
        onward[trunk ^ 1] = present[0], present[-1]
        for number, way in enumerate(exits):
            if way != NONE:
                junction[way ^ 1], trailing_exit[way ^ 1], onward[way ^ 1] = index, number, trunk
    return Graph(np.repeat(node_length_m, 2), onward, junction, trailing_exit)
