"""Pans and zooms the map, by the keys, a drag or the wheel. Zooming eases in, and the route cannot be lost."""

import math

import numpy as np

from common.arrays import F64
from viewer3d.flat.seam import Hands
from viewer3d.ui.box import Point
from viewer3d.ui.map import MapView

ZOOMS = {"flat.zoom.closer": 1, "flat.zoom.further": -1}
_PANS = {"flat.left": 1, "flat.right": -1, "flat.up": 1j, "flat.down": -1j}
_PAN_PTPS, _ZOOM_STEPS_PS, _EASING_S = 700.0, 6.0, 0.06
_LEAST_OF_THE_WHOLE = 0.4
"""The map zooms out no further than this share of the scale that shows it all."""


class Steering:
    def __init__(self, view: MapView, points_m: F64) -> None:
        self._view, self._extent_m = view, np.array([points_m.min(axis=0), points_m.max(axis=0)])
        self._steps, self._about = 0.0, (0.0, 0.0)
        """Of zooming, still to go."""
        self.fit()

    @property
    def is_zooming(self) -> bool:
        return bool(self._steps)

    def fit(self) -> None:
        self._steps = 0.0
        self._view.fit(self._extent_m)
        self._view.lay_in(self._view.box)

    def zoom(self, steps: float, about: Point) -> None:
        self._steps, self._about = min(max(self._steps + steps, -20), 20), about

    def hear(self, hands: Hands, real_s: float) -> bool:
        """True if the map has been panned."""
        held_s = min(max(real_s, 1 / 240), 0.1)
        if way := sum(ZOOMS.get(id_, 0) for id_ in hands.held):
            self.zoom(way * _ZOOM_STEPS_PS * held_s + sum(ZOOMS.get(id_, 0) for id_ in hands.keys), hands.box.middle)
        if hands.scroll and hands.pointer:
            self.zoom(1.5 * hands.scroll, hands.pointer)
        if self._steps:
            self._ease(real_s)
        push = sum(_PANS.get(id_, 0) for id_ in hands.held) * _PAN_PTPS * held_s
        if push := push + complex(*hands.drag) * (not hands.click):
            self._pan(push.real, push.imag)
        return bool(push)

    def _ease(self, real_s: float) -> None:
        steps = self._steps if abs(self._steps) < 0.02 else self._steps * (1 - math.exp(-real_s / _EASING_S))
        self._steps -= steps
        whole = float(np.min(np.array(self._view.box[2:]) / np.maximum(np.ptp(self._extent_m, axis=0), 400)))
        self._view.zoom(steps, *self._about, least_pt_per_m=_LEAST_OF_THE_WHOLE * whole)

    def _pan(self, right_pt: float, down_pt: float) -> None:
        view, before_m = self._view, self._view.centre_m
        view.pan(right_pt, down_pt)
        low_m, high_m = self._extent_m + np.array([[-0.4], [0.4]]) * np.array(view.box[2:]) / view.pt_per_m
        view.look_at(np.clip(view.centre_m, np.minimum(low_m, before_m), np.maximum(high_m, before_m)))
