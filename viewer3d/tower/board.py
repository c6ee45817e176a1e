"""One area as the panel shows it: its diagram, the things on it that can be worked, and the part that is in view."""

import math
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from common.arrays import F64
from simulator.tower.views import Area, Gate, GateKind, Span
from simulator.track.layout import Layout
from viewer3d.tower.schematic.diagram import APPROACH_M
from viewer3d.tower.schematic.drafting import draw_area
from viewer3d.ui.box import Box, Point

SIGNAL_ASIDE = 0.62
"""From the track to a signal's lamp, in half rows."""

_LARGEST_PT = (40.0, 32.0)
"""Across and down for a half row, when it is all in view."""
_MOST_STRETCH, _MOST_SQUEEZE = 1.7, 0.45
_CLOSEST_PT, _ZOOM_STEP = 52.0, 1.25
_LABEL_PT, _EDGE_PT, _ABOVE_AND_BELOW = 118.0, 30.0, 3.0
_REACH_PT, _WORKABLE_PT, _LARGEST_SYMBOL_PT = 18.0, 13.0, 28.0


class Target(NamedTuple):
    """A gate, or a set of points."""

    is_gate: bool
    number: int


class Board:
    def __init__(self, layout: Layout, area: Area) -> None:
        self.area, self.diagram, self._normal_exits = area, draw_area(layout, area), layout.junctions.default_exit
        self.gates = {gate.number: gate for gate in area.gates if gate.number in self.diagram.gates}
        self.places = {Target(True, number): self._lamp(gate) for number, gate in self.gates.items()}
        self.places |= {Target(False, junction): points[:2] for junction, points in self.diagram.points.items()}
        self._targets, self._spots = list(self.places), np.array([*self.places.values()]).reshape(-1, 2)
        self.box, self.scale, self._origin = Box(0, 0, 1, 1), (1.0, 1.0), (0.0, 0.0)
        self._zoom, self._shift = 1.0, (0.0, 0.0)

    def beyond(self, entrance: int) -> list[int]:
        """Every gate that routes from an entrance lead to, nearest first."""
        found = [entrance]
        for gate in found:
            found += [exit_ for exit_ in self.gates[gate].exits if exit_ in self.gates and exit_ not in found]
        return found[1:]

    def is_normal(self, junction: int, at_exit_1: Collection[int]) -> bool:
        return bool((junction in at_exit_1) == self._normal_exits[junction])

    def run_out(self, exit_: int) -> list[Span]:
        """What is shown of the line beyond an exit, if the area ends there."""
        gate = self.gates.get(exit_)
        return (
            [Span(gate.way, gate.offset_m, gate.offset_m + APPROACH_M)] if gate and gate.kind is GateKind.LINE else []
        )

    @property
    def size_pt(self) -> float:
        """What symbols are drawn in proportion to."""
        return min(self.scale[1], 1.4 * self.scale[0], _LARGEST_SYMBOL_PT)

    def at(self, x: float, y: float) -> Point:
        return self._origin[0] + x * self.scale[0], self._origin[1] + y * self.scale[1]

    def on_screen(self, segments: F64) -> F64:
        return np.asarray(segments * np.array(self.scale * 2)[:, None] + np.array(self._origin * 2)[:, None])

    def target_at(self, point: Point | None) -> Target | None:
        if not (point and self.box.holds(point) and self._targets):
            return None
        away_pt = np.hypot(*(self._spots * self.scale + self._origin - point).T)
        return self._targets[away_pt.argmin()] if away_pt.min() < _REACH_PT else None

    def neighbour(self, start: Target | None, among: list[Target], towards: tuple[int, int]) -> Target | None:
        """The nearest of them in a direction; with no start, the nearest to the middle of the view."""
        x, y = self.at(*self.places[start]) if start else self.box.middle
        costs = {}
        for target in among:
            right, down = np.subtract(self.at(*self.places[target]), (x, y)).tolist()
            along, aside = right * towards[0] + down * towards[1], abs(right * towards[1] + down * towards[0])
            if along > 1 or not start:
                costs[target] = abs(along) + 2.5 * aside
        return min(costs, key=costs.__getitem__, default=start)

    def place_in(self, box: Box) -> None:
        width, height = self.diagram.size
        exits = {self.diagram.gates[number].facing for number, gate in self.gates.items() if gate.kind is GateKind.LINE}
        left_pt, right_pt = (min(_LABEL_PT, box.width / 8) if side in exits else _EDGE_PT for side in (-1, 1))
        across = min(max(box.width - left_pt - right_pt, 1) / max(width, 1), _LARGEST_PT[0])
        down = min(max(box.height, 1) / (height + _ABOVE_AND_BELOW), _LARGEST_PT[1], across / _MOST_SQUEEZE)
        across = min(across, down * _MOST_STRETCH)
        self._zoom = min(max(self._zoom, 1.0), max(_CLOSEST_PT / across, 1.0))
        across *= self._zoom
        self.box, self.scale = box, (across, max(down, min(down * self._zoom, across)))
        spare = (
            max(width * across + left_pt + right_pt - box.width, 0) / 2,
            max((height + _ABOVE_AND_BELOW) * self.scale[1] - box.height, 0) / 2,
        )
        x, y = (min(max(shift, -most), most) for shift, most in zip(self._shift, spare, strict=True))
        self._shift = x, y
        self._origin = (
            round(box.middle[0] + x + (left_pt - right_pt - width * across) / 2),
            round(box.middle[1] + y - height * self.scale[1] / 2),
        )

    def pan(self, right_pt: float, down_pt: float) -> None:
        self._shift = self._shift[0] + right_pt, self._shift[1] + down_pt
        self.place_in(self.box)

    def zoom(self, about: Point, steps: float) -> None:
        """What is at that point stays there."""
        fixed = (np.subtract(about, self._origin) / self.scale).tolist()
        self._zoom *= _ZOOM_STEP ** min(max(steps, -20), 20)
        self.place_in(self.box)
        self.pan(*np.subtract(about, self.at(*fixed)).tolist())

    def fit(self) -> None:
        self._zoom = 1.0
        self.place_in(self.box)

    def close_in(self, target: Target) -> None:
        """Zooms in on it, if a large area is too small to be worked."""
        if self.size_pt < _WORKABLE_PT:
            self.zoom(self.at(*self.places[target]), math.log(_WORKABLE_PT / self.size_pt, _ZOOM_STEP))
        self.reveal(target)

    def reveal(self, target: Target) -> None:
        (x, y), inner = self.at(*self.places[target]), self.box.inset(self.box.width / 6, self.box.height / 6)
        self.pan(min(max(x, inner.x), inner.right) - x, min(max(y, inner.y), inner.bottom) - y)

    def _lamp(self, gate: Gate) -> tuple[float, float]:
        x, y, facing = self.diagram.gates[gate.number]
        if gate.kind in (GateKind.LINE, GateKind.BUFFERS):
            return x, y
        return x, y + SIGNAL_ASIDE * facing * self.diagram.signal_side
