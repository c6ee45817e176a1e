"""Where on the track a train can call at each halt.

A *spot* is one such place: a platform, a siding, or a running line beside them. No two spots of a halt lie one behind
the other, so a train that runs through the halt passes just one.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from common.arrays import F64
from simulator.activity.places import Berth
from simulator.activity.supplies import Supplies
from simulator.passengers.gazetteer import Gazetteer, Halt
from simulator.track.graph import NONE, Graph, Place
from simulator.track.layout import Layout
from simulator.track.sections import nearest

_BESIDE_M = {True: 60.0, False: 120.0}
"""By whether the halt is a station."""
_HALF_LENGTH_M = 50.0
_SAME_HALT_M = 1500.0


class Spot(NamedTuple):
    halt: int
    way: int
    """Always a forward one."""
    from_m: float
    to_m: float
    is_platform: bool

    @property
    def middle_m(self) -> float:
        return (self.from_m + self.to_m) / 2

    def place(self, graph: Graph, backward: int) -> Place:
        place = Place(self.way, self.middle_m)
        return graph.turned(place) if backward else place


def find_spots(supplies: Supplies, gazetteer: Gazetteer) -> list[Spot]:
    """Of the stations, or of all the halts where stations are few."""
    layout, spots = supplies.layout, []
    for number, halt in enumerate(gazetteer.halts):
        if halt.is_station or gazetteer.has_few_stations:
            berths = supplies.berths(halt.name) if halt.is_station else []
            platforms = sorted(_platforms(layout.graph, number, berths), key=lambda spot: spot.from_m - spot.to_m)
            spots += _side_by_side(layout.graph, [*platforms, *_beside(layout, number, halt, len(berths))])
    return spots


def _platforms(graph: Graph, halt: int, berths: Sequence[Berth]) -> Iterator[Spot]:
    """One that runs over points counts as its two ends."""
    for first, last in (berth.ends for berth in berths):
        for way in dict.fromkeys((first.way, last.way)):
            if way < len(graph.length_m) and (length_m := float(graph.length_m[way])) > 0:
                offsets_m = [min(end.offset_m, length_m) for end in (first, last) if end.way == way]
                yield Spot(halt, way, min(offsets_m), max(offsets_m), True)


def _beside(layout: Layout, number: int, halt: Halt, platforms: int) -> list[Spot]:
    """The nearest first."""
    found = sorted(each for point_m in halt.points_m[: platforms or None] for each in _near(layout, point_m))
    spots = []
    for _, aside_m, way, at_m in found:
        length_m = float(layout.graph.length_m[way])
        half_m = min(_HALF_LENGTH_M, length_m / 2)
        at_m = min(max(at_m, half_m), length_m - half_m)
        if aside_m < _BESIDE_M[halt.is_station]:
            spots.append(Spot(number, way, at_m - half_m, at_m + half_m, False))
    return spots


def _near(layout: Layout, point_m: F64) -> Iterator[tuple[bool, float, int, float]]:
    """For each track: whether it ends short of the point, how far aside it is, its way and the distance along it."""
    sections, among = layout.sections, layout.sections_near(point_m, max(_BESIDE_M.values()))
    for node in np.unique(sections.node[among]).tolist():
        section, along_m, aside_m = nearest(sections, among[sections.node[among] == node], point_m)
        at_m = float(sections.offset_m[section]) + along_m
        yield not 1 < at_m < layout.graph.length_m[2 * node] - 1, aside_m, 2 * node, at_m


def _side_by_side(graph: Graph, candidates: Sequence[Spot]) -> list[Spot]:
    spots, in_line = [], set[int]()
    for spot in candidates:
        if spot.way >> 1 not in in_line:
            spots.append(spot)
            in_line.update(way >> 1 for backward in (0, 1) for way in _ahead(graph, spot.place(graph, backward)))
    return spots


def _ahead(graph: Graph, place: Place) -> set[int]:
    seen, waiting = {place.way}, [(place.way, -place.offset_m)]
    for way, start_m in waiting:
        if (end_m := start_m + float(graph.length_m[way])) < _SAME_HALT_M:
            following = set(graph.onward[way].tolist()) - seen - {NONE}
            seen |= following
            waiting += [(each, end_m) for each in sorted(following)]
    return seen
