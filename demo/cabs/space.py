"""Where things are in a cab: in millimetres from the driver's eye, +X right, +Y up, +Z forward.

Everything is built on a `Mount`, as if on a wall in front of one: x across it, y up it and a height out of it.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from common.arrays import F64

PICTURE_PX = (1920, 1080)
FOCAL_PX = PICTURE_PX[1] / 2 / math.tan(math.radians(45 / 2))
"""A cab's picture spans 45 degrees from top to bottom."""


@dataclass(frozen=True)
class Mount:
    origin: F64
    axes: F64
    """Its rows are across, up and out."""

    def points(self, local: ArrayLike) -> F64:
        return np.asarray(self.origin + np.asarray(local, np.float64) @ self.axes)

    def at(self, x: float = 0, y: float = 0, height: float = 0) -> "Mount":
        return Mount(self.points((x, y, height)), self.axes)

    def leant(self, degrees: float) -> "Mount":
        """With its top further away: at 90 degrees a wall has become a table."""
        return self._turned(2, 1, degrees)

    def swung(self, degrees: float) -> "Mount":
        """To face more to the right: at 90 degrees the wall ahead has become the one on the left."""
        return self._turned(2, 0, degrees)

    def spun(self, degrees: float) -> "Mount":
        """Clockwise, on the spot."""
        return self._turned(1, 0, degrees)

    def _turned(self, axis: int, towards: int, degrees: float) -> "Mount":
        cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        axes = self.axes.copy()
        axes[axis] = cosine * self.axes[axis] + sine * self.axes[towards]
        axes[towards] = cosine * self.axes[towards] - sine * self.axes[axis]
        return Mount(self.origin, axes)


def ahead(x: float = 0, y: float = 0, z: float = 0) -> Mount:
    """Upright at this point, facing the back of the cab."""
    return Mount(np.array([x, y, z], np.float64), np.diag([1.0, 1.0, -1.0]))


def level(x: float, y: float, z: float) -> Mount:
    """Lying at this point, facing up, with its y running forward."""
    return ahead(x, y, z).leant(90)


@dataclass(frozen=True)
class Gaze:
    """One of the ways that the driver looks, and so one picture. Pitch is down, and yaw to the right."""

    pitch_deg: float
    yaw_deg: float = 0.0

    @cached_property
    def _mount(self) -> Mount:
        return ahead().swung(-self.yaw_deg).leant(self.pitch_deg)

    def facing(self, column: float, row: float, depth: float) -> Mount:
        """Square to the picture at one of its pixels. A dial must be mounted so, for its flat needle to fit it."""
        mm_per_px = depth / FOCAL_PX
        return self._mount.at((column - PICTURE_PX[0] / 2) * mm_per_px, (PICTURE_PX[1] / 2 - row) * mm_per_px, -depth)

    def seen(self, points: F64) -> F64:
        """Each point's column and row in the picture, both multiplied by its depth, and that depth."""
        across, up, out = self._mount.axes
        width, height = PICTURE_PX
        lens = np.column_stack([FOCAL_PX * across - width / 2 * out, -FOCAL_PX * up - height / 2 * out, -out])
        return np.asarray((points.reshape(-1, 3) @ lens).reshape(points.shape))

    def pixels(self, points: F64) -> F64:
        seen = self.seen(points)
        return seen[..., :2] / seen[..., 2:]


def clockwise(degrees: ArrayLike, radius: ArrayLike = 1.0) -> F64:
    """The x and y of points at these angles from twelve o'clock."""
    angles_r = np.radians(degrees)
    return np.stack([np.sin(angles_r) * radius, np.cos(angles_r) * radius], axis=-1)


def rounded(width: float, height: float, radius: float, x: float = 0, y: float = 0) -> F64:
    """The outline of a rectangle with round corners."""
    corners = np.array([(1, 1), (1, -1), (-1, -1), (-1, 1)]) * (width / 2 - radius, height / 2 - radius)
    arcs = clockwise(np.linspace(0, 90, 7) + np.arange(0, 360, 90)[:, None], radius)
    return np.asarray((corners[:, None] + arcs).reshape(-1, 2) + np.array([x, y]))
