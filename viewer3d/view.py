"""Where the eye is and what it takes in, turned into what culling and the shaders need."""

import math
from typing import NamedTuple

import numpy as np

from common.arrays import F64, Records
from viewer3d.almanac import Vector
from viewer3d.graphics import Graphics

SIGHT = np.dtype(
    [
        ("eye", "f8", 3),
        ("planes", "f8", (5, 4)),  # A unit inward normal, and how far inside the plane the eye is.
        ("distance_m", "f8"),
        ("detail", "f8"),  # Levels of detail last this many times as far as their models say.
        ("smallest_r", "f8"),  # A mesh whose radius subtends less is left out,
        ("smallest_m", "f8"),  # and so is one whose radius is less than this.
    ]
)
FIELD_OF_VIEW_R = math.radians(55)
PIXEL_R = 1 / 690
"""One pixel of a 720-line picture at that field of view. Levels of detail are made for it."""


class View(NamedTuple):
    """Pitch is positive upward. The field of view is vertical."""

    eye: F64
    heading_r: float
    pitch_r: float
    field_of_view_r: float = FIELD_OF_VIEW_R

    def axes(self) -> tuple[Vector, Vector, Vector]:
        """Right, up and forward."""
        sin_h, cos_h = math.sin(self.heading_r), math.cos(self.heading_r)
        sin_p, cos_p = math.sin(self.pitch_r), math.cos(self.pitch_r)
        return (cos_h, 0.0, -sin_h), (-sin_h * sin_p, cos_p, -cos_h * sin_p), (sin_h * cos_p, sin_p, cos_h * cos_p)

    def ray(self, at: tuple[float, float], aspect: float) -> F64:
        """The unit vector through a point of the window, given as a `Pointer` has it."""
        right, up, forward = np.array(self.axes())
        ray = forward + math.tan(self.field_of_view_r / 2) * ((2 * at[0] - 1) * aspect * right + (1 - 2 * at[1]) * up)
        return np.asarray(ray / np.linalg.norm(ray))

    def sight(self, aspect: float, graphics: Graphics) -> Records:
        right, up, forward = self.axes()
        half_height = math.tan(self.field_of_view_r / 2)
        planes = [
            [*((sign * a + half * f) / math.hypot(1, half) for a, f in zip(axis, forward, strict=True)), 0.0]
            for axis, half in ((right, half_height * aspect), (up, half_height))
            for sign in (1, -1)
        ]
        detail = graphics.detail * max(1.0, FIELD_OF_VIEW_R / self.field_of_view_r)
        row = self.eye, [*planes, [*forward, 0.0]], graphics.view_distance_m, detail, PIXEL_R / detail, 0.0
        return np.array([row], SIGHT)

    def projection(self, aspect: float, near_m: float) -> list[tuple[float, ...]]:
        """The columns of a matrix for positions relative to the eye. It has no far plane."""
        half_height = math.tan(self.field_of_view_r / 2)
        columns = [(r / (half_height * aspect), u / half_height, f, f) for r, u, f in zip(*self.axes(), strict=True)]
        return [*columns, (0.0, 0.0, -2 * near_m, 0.0)]


def looking_at(eye: F64, target: F64, field_of_view_r: float = FIELD_OF_VIEW_R) -> View:
    x, y, z = (target - eye).tolist()
    return View(eye, math.atan2(x, z), math.atan2(y, math.hypot(x, z)), field_of_view_r)
