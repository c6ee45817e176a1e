"""Fits the legs of a path to one train, from wherever it stands, and finds the loops that lie beside them.

A path knows nothing of its train's length. So each *stage* starts with the ways under the train, and runs on past its
leg's end if the train must do that to clear the points at which the next leg takes another track.
"""

import heapq
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import msgspec

from simulator.track.graph import NONE
from simulator.track.itinerary import Leg
from simulator.track.layout import Layout
from simulator.track.stretch import Stretch, turned_ways

_SHORT_OF_BUFFERS_M = 10.0
_CLEAR_OF_POINTS_M = 20.0
_TIGHT_FIT_M = 3.0
"""How near a train goes to the buffers, or stays to the points behind it, when it needs every metre."""
_LONGEST_LOOP_M = 6000.0
_SHORTEST_LOOP_M = 50.0
_POINTS_COUNT_M = 40.0
"""Of two ways round, the one over fewer points is taken unless it is this much longer for each."""
_LOOP_EXCESS, _LOOP_EXCESS_M = 0.25, 200.0
"""A loop is about as long as the track that it passes. Anything else is another line, which misses the stops."""


class Stage(msgspec.Struct, frozen=True):
    """Distances count from the start of the first way."""

    leg: int
    ways: tuple[int, ...]
    rear_m: float
    """Where the train stands at first."""
    end_m: float
    clear_m: float
    """Where its front is once it may reverse."""
    shift_m: float
    """Distance here, less distance along the leg."""


class Loop(NamedTuple):
    """Ways that can be taken in place of a stage's own, from index `leaves` up to but not including `rejoins`."""

    leaves: int
    rejoins: int
    ways: tuple[int, ...]


def fit(
    ahead: Stretch, rear_m: float, front_m: float, legs: Sequence[Leg], leg: int, near_m: float
) -> tuple[Stage, ...]:
    """Ends early at a leg that cannot be reached. `near_m` along the leg settles which pass of a way is meant."""
    stages: list[Stage] = []
    length_m = front_m - rear_m
    for number in range(leg, len(legs)):
        first = ahead.index_at(rear_m)
        under = ahead.ways[first : ahead.index_at(front_m) + 1]
        stage = _stage(ahead.layout, under, rear_m - ahead.bounds_m[first], length_m, legs, number, near_m)
        if not stage:
            break
        stages.append(stage)
        ahead = Stretch(ahead.layout, stage.ways, 0.0).facing(-1)
        rear_m, front_m = -stage.end_m, length_m - stage.end_m
        near_m = legs[min(number + 1, len(legs) - 1)].start_m
    return tuple(stages)


def _stage(
    layout: Layout,
    under: Sequence[int],
    rear_m: float,
    length_m: float,
    legs: Sequence[Leg],
    number: int,
    near_m: float,
) -> Stage | None:
    graph, leg = layout.graph, legs[number]
    ways = list(under)
    if under[-1] not in leg.ways and leg.ways[-1] not in under:
        if (link := graph.shortest_route(under[-1], set(leg.ways))) is None:
            return None
        ways += link
    own_m = graph.bounds_m(leg.ways)
    joint = max(index for index, way in enumerate(ways) if way in leg.ways)
    passes = (index for index, way in enumerate(leg.ways) if way == ways[joint])
    index = min(passes, key=lambda index: max(own_m[index] - near_m, near_m - own_m[index + 1]))
    if joint == len(ways) - 1:
        ways += leg.ways[index + 1 :]
    starts_m = graph.bounds_m(ways)
    shift_m, clear_m = starts_m[joint] - own_m[index], 0.0
    if number + 1 < len(legs):
        last = min(joint + len(leg.ways) - index, len(ways))
        back = zip(turned_ways(ways[:last]), legs[number + 1].ways, strict=False)
        shared = next((count for count, (own, other) in enumerate(back) if own != other), None)
        clear_m = 0.0 if shared is None else starts_m[last - shared] + length_m
    end_m, total_m = max(leg.end_m + shift_m, clear_m + _CLEAR_OF_POINTS_M), starts_m[-1]
    for way in graph.walk(ways[-1], layout.junctions.default_exit):
        if total_m >= end_m + _SHORT_OF_BUFFERS_M:
            break
        ways.append(way)
        total_m += float(graph.length_m[way])
    tight_m = min(clear_m + _TIGHT_FIT_M, total_m - _TIGHT_FIT_M)
    end_m = min(max(min(end_m, total_m - _SHORT_OF_BUFFERS_M), tight_m, rear_m + length_m), total_m)
    return Stage(number, tuple(ways), rear_m, end_m, min(clear_m, end_m - _TIGHT_FIT_M), shift_m)


def find_loops(onward: list[list[int]], length_m: list[float], ways: Sequence[int]) -> list[Loop]:
    """For each track beside `ways` that could hold a train, the shortest way into it and out again. Simplest first."""
    entries = _branches(onward, length_m, ways)
    exits = _branches(onward, length_m, turned_ways(ways))
    starts_m = list(accumulate((length_m[way] for way in ways), initial=0.0))
    loops = set()
    for way, (leaves, way_in) in entries.items():
        if length_m[way] >= _SHORTEST_LOOP_M and way ^ 1 in exits:
            from_end, way_out = exits[way ^ 1]
            loop = Loop(leaves, len(ways) - from_end, (*way_in, *turned_ways(way_out)[1:]))
            passed_m, own_m = starts_m[loop.rejoins] - starts_m[leaves], sum(length_m[each] for each in loop.ways)
            is_simple = len({each >> 1 for each in loop.ways}) == len(loop.ways)
            if is_simple and passed_m > 0 and abs(own_m - passed_m) < _LOOP_EXCESS * passed_m + _LOOP_EXCESS_M:
                loops.add(loop)
    return sorted(loops, key=lambda loop: (len(loop.ways), loop))


def _branches(
    onward: list[list[int]], length_m: list[float], ways: Sequence[int]
) -> dict[int, tuple[int, tuple[int, ...]]]:
    """Each way near `ways` that can be reached from them: the index of the first way not taken, and the route."""
    own_nodes = {way >> 1 for way in ways}
    found: dict[int, tuple[int, tuple[int, ...]]] = {}
    queue: list[tuple[float, int, tuple[int, ...]]] = [
        (0.0, index + 1, (other,))
        for index, way in enumerate(ways[:-1])
        for other in onward[way]
        if other >> 1 not in own_nodes
    ]
    heapq.heapify(queue)
    while queue:
        cost_m, leaves, route = heapq.heappop(queue)
        way = route[-1]
        cost_m += length_m[way] + _POINTS_COUNT_M
        if way not in found and cost_m < _LONGEST_LOOP_M:
            found[way] = leaves, route
            for following in onward[way]:
                if following != NONE and following >> 1 not in own_nodes:
                    heapq.heappush(queue, (cost_m, leaves, (*route, following)))
    return found
