"""Where the eye is and what it takes in, turned into what culling and the shaders need."""

import math
from typing import NamedTuple

import numpy as np

from common.arrays import F32, F64, Records, frozen
from viewer3d.graphics import Graphics
from viewer3d.sky import Sky

SIGHT = np.dtype(
    [
        ("eye", "f8", 3),
        ("planes", "f8", (4, 3)),  # The unit inward normals of the sides of the view, which meet at the eye.
        ("distance_m", "f8"),
        ("detail", "f8"),  # Levels of detail last this many times as far as their models say.
        ("smallest_r", "f8"),  # A mesh whose radius subtends less is left out.
    ]
)
FIELD_OF_VIEW_R = math.radians(55)
PIXEL_R = 1 / 690
"""One pixel of a 720-line picture at that field of view. Levels of detail are made for it."""

_NEAR_M = 0.5
_CLOUD_DRIFT_S = 2400.0

Vector = tuple[float, float, float]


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

    def sight(self, aspect: float, graphics: Graphics) -> Records:
        right, up, forward = self.axes()
        half_height = math.tan(self.field_of_view_r / 2)
        planes = [
            [(sign * a + half * f) / math.hypot(1, half) for a, f in zip(axis, forward, strict=True)]
            for axis, half in ((right, half_height * aspect), (up, half_height))
            for sign in (1, -1)
        ]
        detail = self._detail(graphics)
        return np.array([(self.eye, planes, graphics.view_distance_m, detail, PIXEL_R / detail)], SIGHT)

    def uniforms(self, aspect: float, graphics: Graphics, sky: Sky, clock_s: float) -> F32:
        """The block in `frame.glsl`."""
        right, up, forward = self.axes()
        half_height = math.tan(self.field_of_view_r / 2)
        half_width = half_height * aspect
        far_m = 2 * graphics.view_distance_m
        depth = (far_m + _NEAR_M) / (far_m - _NEAR_M)
        columns = [(r / half_width, u / half_height, f * depth, f) for r, u, f in zip(right, up, forward, strict=True)]
        rows = [
            *columns,
            (0.0, 0.0, -_NEAR_M * (1 + depth), 0.0),
            (*right, half_width),
            (*up, half_height),
            (*forward, graphics.view_distance_m),
            (*sky.to_sun.tolist(), sky.cloud),
            (*sky.sunlight.tolist(), sky.haze_pm),
            (*sky.skylight.tolist(), clock_s / _CLOUD_DRIFT_S % 1),
            (*sky.zenith.tolist(), self._detail(graphics)),
            (*sky.horizon.tolist(), 0.0),
        ]
        return frozen(np.array(rows, np.float32))

    def _detail(self, graphics: Graphics) -> float:
        return graphics.detail * max(1.0, FIELD_OF_VIEW_R / self.field_of_view_r)


def looking_at(eye: F64, target: F64, field_of_view_r: float = FIELD_OF_VIEW_R) -> View:
    x, y, z = (target - eye).tolist()
    return View(eye, math.atan2(x, z), math.atan2(y, math.hypot(x, z)), field_of_view_r)
