"""The lie of the land where a route has no terrain: the level of the line in the district, plus low hills.

It depends on position alone, so the scenery's tiles meet, and the airline surveys the ground that is drawn.
"""

import numpy as np

from common.arrays import F64
from simulator.track.sections import Sections, points_along

_SPARSE_STEP_M = 150.0
_MOST_SPARSE_POINTS = 6000
_HILLS = ((2900.0, 0.4, 11.0), (1730.0, 1.9, 8.0), (1110.0, 2.9, 5.0), (610.0, 0.9, 2.2), (370.0, 2.3, 1.0))
"""Wavelength in metres, bearing in radians and height in metres."""


def sparse_line(sections: Sections) -> F64:
    """Points (n, 3) every few hundred metres, over the whole route."""
    ends_m = np.cumsum(sections.length_m)
    at_m = np.arange(0, ends_m[-1], max(_SPARSE_STEP_M, ends_m[-1] / _MOST_SPARSE_POINTS))
    index = np.searchsorted(ends_m, at_m)
    return points_along(sections, index, at_m - ends_m[index] + sections.length_m[index])[0]


def district(x_m: F64, z_m: F64, line: F64) -> tuple[F64, F64]:
    """The level of a sparse line thereabouts, and the distance to it."""
    squared_m2 = np.square(x_m[..., None] - line[:, 0]) + np.square(z_m[..., None] - line[:, 2])
    weight = np.square(1 / (squared_m2 + 150.0**2))
    return weight @ line[:, 1] / weight.sum(axis=-1), np.sqrt(squared_m2.min(axis=-1))


def country_m(x_m: F64, z_m: F64, level_m: F64, from_line_m: F64) -> F64:
    """The hills grow with distance from the line."""
    hills_m = sum(height_m * wave(x_m, z_m, length_m, bearing_r) for length_m, bearing_r, height_m in _HILLS)
    return np.asarray(level_m - 0.8 + (hills_m + 9) * (0.06 + ease(from_line_m / 1300)))


def wave(x_m: F64, z_m: F64, wavelength_m: float, bearing_r: float) -> F64:
    """-1 to 1, with crests that wander."""
    along = (x_m * np.sin(bearing_r) + z_m * np.cos(bearing_r)) * (2 * np.pi / wavelength_m)
    across = (x_m * np.cos(bearing_r) - z_m * np.sin(bearing_r)) * (2 * np.pi / wavelength_m)
    return np.asarray(np.sin(along + 1.3 * np.sin(0.61 * across)))


def ease(fraction: F64) -> F64:
    t = np.clip(fraction, 0, 1)
    return t * t * (3 - 2 * t)
