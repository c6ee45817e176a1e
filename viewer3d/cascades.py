"""Where each shadow map lies, and when it is drawn again.

A cascade is a square, seen from the light, round a point a little ahead of the eye. Its size never changes and it moves
only by whole texels, so the edges of shadows hold still. Each pixel uses the finest one that covers it, so one that was
drawn some frames ago is still right.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from common.arrays import F64, Records
from viewer3d.almanac import Vector
from viewer3d.view import View

SIDE = 2048
"""Texels."""

_AHEAD = 0.6
"""Of its radius."""
_DEEP = 3.0
"""Radii either way, along the light. What is nearer still to the light is flattened on to that end."""
_EVERY_FRAME_M = 300.0
"""A cascade as small as this shows trains closely enough for a lag to be seen."""
_FRAMES_KEPT = 4
_INDOOR_RADIUS_M = 9.0
_SMALLEST_TEXELS = 1.5


class Cascade(NamedTuple):
    centre_m: F64
    radius_m: float
    axes: F64
    """Rows: across, up, and the way that the light goes."""

    def rows(self, eye: F64) -> F64:
        """(3, 4): from a position relative to the eye to one in the cascade, which runs from -1 to 1."""
        rows = np.empty((3, 4))
        rows[:, :3], rows[:, 3] = self.axes, self.axes @ (eye - self.centre_m)
        return np.asarray(rows / [[self.radius_m], [self.radius_m], [_DEEP * self.radius_m]])

    def sight(self, eye_sight: Records) -> Records:
        """Levels of detail stay those that the eye sees, or things would be speckled with their own shadows."""
        sight = eye_sight.copy()
        planes = sight["planes"][0]
        planes[:, :3] = self.axes[[0, 0, 1, 1, 2]] * [[1], [-1], [1], [-1], [-1]]
        planes[:, 3] = planes[:, :3] @ (sight["eye"][0] - self.centre_m) + self.radius_m
        planes[4, 3] += (_DEEP - 1) * self.radius_m
        sight["smallest_m"] = _SMALLEST_TEXELS * 2 * self.radius_m / SIDE
        return sight


class Cascades:
    def __init__(self, radii_m: Sequence[float]) -> None:
        self.placed: list[Cascade] = []
        self._radii_m, self._frame = radii_m, 0

    def forget(self) -> None:
        self.placed = []

    def move(self, view: View, to_light: Vector, *, indoors: bool) -> list[Cascade | None]:
        """Returns each that is to be drawn now, and None for the others. Indoors, the finest goes with the eye."""
        axes, forward, before = _axes(to_light), np.array(view.axes()[2]), self.placed
        self._frame, self.placed = self._frame + 1, []
        for index, radius_m in enumerate(self._radii_m):
            cascade = Cascade(view.eye + forward * (_AHEAD * radius_m), radius_m, axes)
            old = before[index] if before else None
            if indoors and index == 0:
                cascade = Cascade(view.eye, _INDOOR_RADIUS_M, axes)
            elif old and math.dist(old.centre_m, cascade.centre_m) < radius_m:
                is_due = radius_m <= _EVERY_FRAME_M or self._frame % _FRAMES_KEPT == 0
                cascade = _snapped(cascade, old.centre_m) if is_due else old
            self.placed.append(cascade)
        return [None if before and each is before[index] else each for index, each in enumerate(self.placed)]


def _snapped(cascade: Cascade, last_m: F64) -> Cascade:
    """Texels are counted from where it last was. From the world's origin, the sun's turning would sweep them past."""
    texel_m = 2 * cascade.radius_m / SIDE
    steps = np.rint(cascade.axes @ (cascade.centre_m - last_m) / texel_m)
    return cascade._replace(centre_m=last_m + steps * texel_m @ cascade.axes)


def _axes(to_light: Vector) -> F64:
    x, y, z = to_light
    bearing_r = math.atan2(-x, -z)
    return np.array(View(np.zeros(3), bearing_r, math.atan2(-y, math.hypot(x, z))).axes())
