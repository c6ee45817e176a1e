"""The track cut into the pieces that the dispatcher hands out, each to one train at a time.

A node is cut at its stop signals, at the fouling points of its junctions and diamonds, and every few hundred metres.
Any set of pieces is a *mask*, an integer with a bit for each. The pieces round one junction or diamond share a further
bit, so two trains that would foul each other there have masks that overlap. Nodes are cut, and bits given out, only
when first wanted; masks are therefore never saved.
"""

import math
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import msgspec
import numpy as np

from common.arrays import F64, I32, Bools
from simulator.signals.plan import Plan
from simulator.track.graph import NONE, Place
from simulator.track.layout import Layout
from simulator.track.sections import points_along
from simulator.track.stretch import KINK_M, Stretch

_LONGEST_PIECE_M = 800.0
_SHORTEST_PIECE_M = 0.05
_TOE_M = 5.0
_DIAMOND_M = 30.0
_CLEARANCE_M = 3.4
"""Between the middles of two tracks, for trains to pass."""
_FOULING_TRIED_M = np.arange(15.0, 81.0, 5.0)
_SHARP_PM = 1 / 600


class Step(msgspec.Struct, frozen=True, gc=False):
    """A piece, taken in one direction."""

    way: int
    offset_m: float
    length_m: float
    mask: int
    fouls: bool
    """A train on it would block a junction or a diamond."""
    signals: tuple[int, ...]
    """The stop signals that face a train entering it."""
    section: int
    """The track circuit that it lies in."""
    gradient: float


class _Zone(NamedTuple):
    from_m: float
    to_m: float
    bit: int


class Network:
    def __init__(self, layout: Layout, plan: Plan, cuts: Iterable[Place] = (), wired: Bools | None = None) -> None:
        """`cuts` are further places at which to cut, such as the ends of standing wagons. `wired` is by section."""
        self.layout, self.graph, self._plan = layout, layout.graph, plan
        self.length_m: list[float] = layout.graph.length_m.tolist()
        self.onward: list[list[int]] = layout.graph.onward.tolist()
        self.fouling = 0
        """The mask of all junctions and diamonds."""
        self._bits = 0
        self._unwired_nodes = set() if wired is None else set(layout.sections.node[~wired].tolist())
        self._shared_bits: dict[int, int] = {}
        self._steps: dict[int, tuple[Step, ...]] = {}
        self._curves: dict[int, list[tuple[float, float, float]]] = {}
        self._fouling_m = _fouling_distances_m(layout)
        self._cuts: dict[int, list[float]] = {}
        for place in cuts:
            self._cuts.setdefault(place.way >> 1, []).append(self._along_node_m(*place))
        self._diamonds: dict[int, list[tuple[float, int]]] = {}
        for number, pair in enumerate(layout.diamonds):
            for place in pair:
                self._diamonds.setdefault(place.way >> 1, []).append((self._along_node_m(*place), -1 - number))

    def is_cut(self, way: int) -> bool:
        return way in self._steps

    def steps(self, way: int) -> tuple[Step, ...]:
        if way not in self._steps:
            self._cut(way & ~1)
        return self._steps[way]

    def along(self, stretch: Stretch, from_m: float, to_m: float) -> Iterator[tuple[float, Step]]:
        """The pieces that lie between two distances on a stretch, each after the distance at which it starts."""
        for index in range(stretch.index_at(from_m), stretch.index_at(to_m) + 1):
            start_m, steps = stretch.bounds_m[index], self.steps(stretch.ways[index])
            first = max(bisect_right(steps, from_m - start_m, key=lambda step: step.offset_m) - 1, 0)
            for step in steps[first:]:
                if start_m + step.offset_m >= to_m:
                    break
                yield start_m + step.offset_m, step

    def is_wired(self, ways: Iterable[int]) -> bool:
        return self._unwired_nodes.isdisjoint(way >> 1 for way in ways)

    def junction_mask(self, junction: int) -> int:
        return self._shared_bit(junction)

    def curves(self, way: int) -> list[tuple[float, float, float]]:
        """Where each sharp curve starts and ends along a way, and its curvature."""
        if way not in self._curves:
            sections, rows = self.layout.sections, slice(*self.layout.first_section[way >> 1 : (way >> 1) + 2])
            length_m = sections.length_m[rows]
            curvature_pm = np.abs(sections.curvature_pm[rows]) * np.minimum(length_m / KINK_M, 1.0)
            from_m = self.length_m[way] - sections.offset_m[rows] - length_m if way & 1 else sections.offset_m[rows]
            table = np.column_stack((from_m, from_m + length_m, curvature_pm))[curvature_pm > _SHARP_PM]
            self._curves[way] = sorted((row[0], row[1], row[2]) for row in table.tolist())
        return self._curves[way]

    def _along_node_m(self, way: int, offset_m: float) -> float:
        return self.length_m[way] - offset_m if way & 1 else offset_m

    def _new_bit(self) -> int:
        self._bits += 1
        return 1 << (self._bits - 1)

    def _shared_bit(self, key: int) -> int:
        if key not in self._shared_bits:
            self._shared_bits[key] = self._new_bit()
            self.fouling |= self._shared_bits[key]
        return self._shared_bits[key]

    def _cut(self, way: int) -> None:
        """Makes the steps of a forward way and of its reverse."""
        length_m = self.length_m[way]
        inside_m = min(_SHORTEST_PIECE_M, length_m / 2)
        signals = [
            [
                (min(max(self._along_node_m(facing, offset_m), inside_m), length_m - inside_m), signal)
                for offset_m, signal in self._plan.stops_on.get(facing, ())
            ]
            for facing in (way, way + 1)
        ]
        forward_m, backward_m = ([at_m for at_m, _ in facing] for facing in signals)
        zones = list(self._zones(way, forward_m, backward_m))
        wanted_m = [*self._cuts.get(way >> 1, ()), *(end_m for zone in zones for end_m in zone[:2])]
        bounds_m = _bounds_m(length_m, forward_m + backward_m, wanted_m)
        heights_m = _positions_m(self.layout, np.full(len(bounds_m), way, np.int32), np.array(bounds_m))[:, 1].tolist()
        forward, backward = [], []
        for (from_m, to_m), (low_m, high_m) in zip(pairwise(bounds_m), pairwise(heights_m), strict=True):
            middle_m, shared = (from_m + to_m) / 2, 0
            for zone in zones:
                shared |= zone.bit * (zone.from_m <= middle_m <= zone.to_m)
            piece = to_m - from_m, self._new_bit() | shared, bool(shared)
            section, gradient = self._plan.section_at(Place(way, middle_m)), (high_m - low_m) / max(to_m - from_m, 10.0)
            entering = tuple(signal for at_m, signal in signals[0] if at_m == from_m)
            leaving = tuple(signal for at_m, signal in signals[1] if at_m == to_m)
            forward.append(Step(way, from_m, *piece, entering, section, gradient))
            backward.append(Step(way + 1, length_m - to_m, *piece, leaving, section, -gradient))
        self._steps[way], self._steps[way + 1] = tuple(forward), tuple(reversed(backward))

    def _zones(self, way: int, forward_m: list[float], backward_m: list[float]) -> Iterator[_Zone]:
        """A zone ends early at a signal that guards it: its author says that a train stands clear there."""
        graph, length_m = self.graph, self.length_m[way]
        centres = [(at_m, _DIAMOND_M, key) for at_m, key in self._diamonds.get(way >> 1, ())]
        for arriving, at_m in ((way, length_m), (way + 1, 0.0)):
            if (junction := int(graph.junction[arriving])) != NONE:
                by_trunk = graph.trailing_exit[arriving] == NONE
                centres.append((at_m, _TOE_M if by_trunk else self._fouling_m[junction], junction))
        for at_m, reach_m, key in centres:
            from_m = max([at_m - reach_m, *(signal_m for signal_m in forward_m if signal_m < at_m)])
            to_m = min([at_m + reach_m, *(signal_m for signal_m in backward_m if signal_m > at_m)])
            yield _Zone(from_m, to_m, self._shared_bit(key))


def _bounds_m(length_m: float, exact_m: list[float], wanted_m: list[float]) -> list[float]:
    """Both ends and all of `exact_m`; those of `wanted_m` that leave no sliver; and enough to keep pieces short."""
    bounds_m = sorted({0.0, length_m, *exact_m}) if length_m else [0.0, 0.0]
    for at_m in sorted(wanted_m):
        if 0 < at_m < length_m and all(abs(at_m - other_m) > _SHORTEST_PIECE_M for other_m in bounds_m):
            bounds_m.append(at_m)
    bounds_m.sort()
    for from_m, to_m in list(pairwise(bounds_m)):
        count = math.ceil((to_m - from_m) / _LONGEST_PIECE_M)
        bounds_m += [from_m + (to_m - from_m) * index / count for index in range(1, count)]
    return sorted(bounds_m)


def _positions_m(layout: Layout, ways: I32, offset_m: F64) -> F64:
    """World points along ways. An offset beyond the end of its way carries on as the last section does."""
    sections = layout.sections
    first, end = layout.first_section[ways >> 1], layout.first_section[(ways >> 1) + 1]
    along_m = np.where(ways & 1, layout.graph.length_m[ways] - offset_m, offset_m)
    first = np.minimum(first, len(sections.node) - 1)
    section = first.copy()
    while (further := (section + 1 < end) & (along_m > sections.offset_m[section] + sections.length_m[section])).any():
        section += further
    return points_along(sections, section, along_m - sections.offset_m[section])[0]


def _fouling_distances_m(layout: Layout) -> list[float]:
    """For each junction, how far from its toe its two roads are far enough apart."""
    graph = layout.graph
    distances_m = np.full(len(layout.junctions.default_exit), _FOULING_TRIED_M[-1])
    trunks = np.flatnonzero((graph.junction != NONE) & (graph.trailing_exit == NONE))
    if len(trunks):
        ways, tried_m = np.broadcast_arrays(graph.onward[trunks][..., None], _FOULING_TRIED_M)
        roads_m = _positions_m(layout, ways, tried_m)
        apart = np.linalg.norm(roads_m[:, 0] - roads_m[:, 1], axis=-1) >= _CLEARANCE_M
        apart[:, -1] = True
        distances_m[graph.junction[trunks]] = _FOULING_TRIED_M[apart.argmax(axis=1)]
    return [float(distance_m) for distance_m in distances_m]
