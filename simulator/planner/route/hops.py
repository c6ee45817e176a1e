"""The ways from each halt to the next, in each direction, and which of them are running lines.

A *mark* is a spot and a direction: twice the spot's number, and one more for backward. A *hop* is the best way from one
mark to another that passes no spot. Costs are in metres, and favour platforms, straight roads and the signalled side.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from simulator.activity.routing import DIVERGING_M, WRONG_WAY_FACTOR
from simulator.planner.route.spots import Spot
from simulator.track.graph import NONE, Place
from simulator.track.layout import Layout

_NO_PLATFORM_M = 1500.0
_CALL_M = 500.0
"""A train goes this far out of its way to call somewhere."""
_AVOIDED_M, _MOVED_M = 300.0, 300.0
"""For calling where another train is to, and for turning at another spot than the search gave."""
_CRAMPED_M = 2000.0
"""For turning in a siding that is too short for the train."""
_FURTHEST_M = 150_000.0


class Hop(NamedTuple):
    cost_m: float
    start: int
    end: int
    ways: tuple[int, ...]
    length_m: float


_Trip = tuple[float, list[Hop]]
"""With its cost."""


class Hops:
    def __init__(self, layout: Layout, wrong_ways: Collection[int], spots: Sequence[Spot]) -> None:
        self.spots, self._layout, self._wrong_ways = spots, layout, wrong_ways
        self._length_m: list[float] = layout.graph.length_m.tolist()
        self.places: list[Place] = [spot.place(layout.graph, backward) for spot in spots for backward in (0, 1)]
        """By mark."""
        self._on_way: defaultdict[int, list[tuple[float, int]]] = defaultdict(list)
        for mark, place in enumerate(self.places):
            self._on_way[place.way].append((place.offset_m, -mark if mark & 1 else mark))
        stations = {spot.halt for spot in spots if spot.is_platform}
        self._calling_m = [_NO_PLATFORM_M * (spot.halt in stations and not spot.is_platform) for spot in spots]
        self._leaving = [list(self._hops_from(mark)) for mark in range(len(self.places))]

    def halt(self, mark: int) -> int:
        return self.spots[mark >> 1].halt

    def marks_on(self, way: int) -> list[int]:
        """In order along it."""
        return [abs(mark) for _, mark in sorted(self._on_way.get(way, ()))]

    def running(self) -> list[Hop]:
        """Those on the best way from some halt to another. Yards, and loops that no train needs, are left out."""
        used: set[Hop] = set()
        for halt in dict.fromkeys(spot.halt for spot in self.spots):
            came, arrivals = self._tree(halt)
            for mark in arrivals:
                while hop := came.pop(mark, None):
                    used.add(hop)
                    mark = hop.start
        return sorted(used, key=lambda hop: hop[1:])

    def round_trip(self, spots: Sequence[int], avoided: Collection[int], train_m: float) -> tuple[list[Hop], list[Hop]]:
        """Out and back by the halts of those spots. It turns where it has arrived, at their ends if it well can."""
        halts = [self.spots[spot].halt for spot in spots]
        out, back = self._through(halts, avoided), self._through(halts[::-1], avoided)

        def cost_m(ends: tuple[int, int]) -> float:
            cramped = sum(self._room_m(2 * spot + backward) < train_m / 2 for spot in ends for backward in (0, 1))
            return out[ends][0] + back[ends[::-1]][0] + _MOVED_M * len({*ends} - {*spots}) + _CRAMPED_M * cramped

        first, last = min((ends for ends in out if ends[::-1] in back), key=cost_m)
        return out[first, last][1], back[last, first][1]

    def _room_m(self, mark: int) -> float:
        """Before a buffer stop at the end of its way."""
        way, at_m = self.places[mark]
        return self._length_m[way] - at_m if self._layout.graph.onward[way, 0] == NONE else math.inf

    def _through(self, halts: Sequence[int], avoided: Collection[int]) -> dict[tuple[int, int], _Trip]:
        """The best way between each spot of the first halt and each of the last."""
        starts = (mark for mark in range(len(self.places)) if self.halt(mark) == halts[0])
        best: dict[tuple[int, int], _Trip] = {(mark >> 1, mark): (0.0, []) for mark in starts}
        for halt in halts[1:]:
            best = _cheapest(
                ((first, hop.end), (cost_m + hop.cost_m + _AVOIDED_M * (hop.end >> 1 in avoided), [*hops, hop]))
                for (first, mark), (cost_m, hops) in best.items()
                for hop in self._leaving[mark]
                if self.halt(hop.end) == halt
            )
        return _cheapest(((first, mark >> 1), trip) for (first, mark), trip in best.items())

    def _tree(self, halt: int) -> tuple[dict[int, Hop], list[int]]:
        """The last hop to each mark, and the mark at which each other halt is first reached."""
        own = [mark for mark in range(len(self.places)) if self.halt(mark) == halt]
        queue = sorted((self._calling_m[mark >> 1] + hop.cost_m, hop) for mark in own for hop in self._leaving[mark])
        came: dict[int, Hop] = {}
        arrivals: dict[int, int] = {}
        while queue:
            cost_m, hop = heapq.heappop(queue)
            if hop.end not in came and self.halt(hop.end) != halt:
                came[hop.end] = hop
                arrivals.setdefault(self.halt(hop.end), hop.end)
                for following in self._leaving[hop.end] if cost_m < _FURTHEST_M else ():
                    heapq.heappush(queue, (cost_m + following.cost_m, following))
        return came, list(arrivals.values())

    def _hops_from(self, mark: int) -> Iterator[Hop]:
        graph, points, (first, from_m) = self._layout.graph, self._layout.junctions.default_exit, self.places[mark]
        queue: list[tuple[float, float, tuple[int, ...]]] = [(-from_m * self._factor(first), -from_m, (first,))]
        seen = set[int]()
        while queue:
            cost_m, length_m, ways = heapq.heappop(queue)
            way, marks = ways[-1], self.marks_on(ways[-1])
            if way in seen:
                continue
            seen.add(way)
            if ahead := marks[marks.index(mark) + 1 :] if way == first else marks:
                at_m = self.places[ahead[0]].offset_m
                cost_m, length_m = cost_m + at_m * self._factor(way), length_m + at_m
                cost_m += self._calling_m[ahead[0] >> 1] - min(_CALL_M, length_m / 2)
                if self.halt(ahead[0]) != self.halt(mark):
                    yield Hop(cost_m, mark, ahead[0], ways, length_m)
                continue
            cost_m, length_m = cost_m + self._length_m[way] * self._factor(way), length_m + self._length_m[way]
            for following in set(graph.onward[way].tolist()) - {NONE}:
                diverges = following != graph.next_way(way, points)
                heapq.heappush(queue, (cost_m + DIVERGING_M * diverges, length_m, (*ways, following)))

    def _factor(self, way: int) -> float:
        return WRONG_WAY_FACTOR if way in self._wrong_ways else 1.0


def _cheapest(trips: Iterable[tuple[tuple[int, int], _Trip]]) -> dict[tuple[int, int], _Trip]:
    return dict(sorted(trips, key=lambda pair: -pair[1][0]))
