"""Finds a path from one place to another, as a planner would: by main lines and platforms, reversing only if need be.

Costs are in metres of track. A train reverses only on a way that is long enough to hold it.
"""

import heapq
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from simulator.activity.places import Berth, Places
from simulator.track.graph import NONE
from simulator.track.itinerary import Leg
from simulator.track.layout import Layout

DIVERGING_M = 60.0
_REVERSAL_M = 8000.0
_UNFIT_M = 4000.0
"""For starting or ending on a track that is shorter than the train."""
_PLATFORM_FACTOR = 0.7
WRONG_WAY_FACTOR = 1.5
_AVOIDED_FACTOR = 2.5
_CLEARANCE_M = 40.0
_FROM_END_M = 5.0


class _Step(NamedTuple):
    cost_m: float
    way: int
    previous: int
    """The way before, which is this one turned round after a reversal."""


def find_legs(
    layout: Layout,
    places: Places,
    origins: Sequence[Berth],
    destinations: Sequence[Berth],
    length_m: float,
    avoided_nodes: Collection[int] = (),
) -> tuple[Leg, ...] | None:
    """For a train of that length. It keeps off `avoided_nodes` wherever there is another track beside them."""
    graph = layout.graph
    lengths_m: list[float] = graph.length_m.tolist()
    platforms = {end.way >> 1 for berth in places.berths.values() if berth.is_platform for end in berth.ends}
    starts, goals = (dict(_far_ends(layout, berths)) for berths in (origins, destinations))

    def cost_m(way: int) -> float:
        factor = (_PLATFORM_FACTOR if way >> 1 in platforms else 1) * (
            _AVOIDED_FACTOR if way >> 1 in avoided_nodes else 1
        )
        return lengths_m[way] * factor * (WRONG_WAY_FACTOR if way in places.wrong_ways else 1)

    def berthing_m(way: int) -> float:
        return _UNFIT_M * ((lengths_m[way] < length_m + 2 * _FROM_END_M) + (way >> 1 in avoided_nodes) / 4)

    queue = sorted(_Step(berthing_m(way) + lengths_m[way] - at_m, way, NONE) for way, at_m in starts.items())
    reached: dict[int, _Step] = {}
    while queue:
        step = heapq.heappop(queue)
        if step.way in reached:
            continue
        reached[step.way] = step
        for following in set(graph.onward[step.way].tolist()) - {NONE}:
            diverges = following != graph.next_way(step.way, layout.junctions.default_exit)
            heapq.heappush(queue, _Step(step.cost_m + cost_m(following) + DIVERGING_M * diverges, following, step.way))
        if step.previous != NONE and lengths_m[step.way] > length_m + 2 * _CLEARANCE_M:
            heapq.heappush(queue, _Step(step.cost_m + _REVERSAL_M, step.way ^ 1, step.way))
    ends = [way for way in goals if way in reached and (reached[way].previous != NONE or goals[way] > starts[way])]
    if not ends:
        return None
    ways = [min(ends, key=lambda way: (reached[way].cost_m + berthing_m(way), way))]
    while reached[ways[-1]].previous != NONE:
        ways.append(reached[ways[-1]].previous)
    start_m = max(starts[ways[-1]] - _FROM_END_M - length_m, _FROM_END_M)
    return _legs(ways[::-1], lengths_m, start_m, goals[ways[0]], length_m)


def _far_ends(layout: Layout, berths: Sequence[Berth]) -> Iterator[tuple[int, float]]:
    """Each way through the berths, and how far along it they reach."""
    ends = [place for berth in berths for end in berth.ends for place in (end, layout.graph.turned(end))]
    for way, offset_m in sorted(ends):
        yield way, min(max(offset_m, 0.0), float(layout.graph.length_m[way]))


def _legs(ways: list[int], lengths_m: list[float], start_m: float, last_m: float, length_m: float) -> tuple[Leg, ...]:
    legs, run = [], ways[:1]
    for way in ways[1:]:
        if way == run[-1] ^ 1:
            turn_m = length_m + _CLEARANCE_M
            legs.append(Leg(tuple(run), start_m, sum(lengths_m[each] for each in run[:-1]) + turn_m))
            run, start_m = [], lengths_m[way] - turn_m
        run.append(way)
    return (*legs, Leg(tuple(run), start_m, sum(lengths_m[each] for each in run[:-1]) + last_m))
