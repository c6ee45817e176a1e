"""Where lamps and chimneys go on a vehicle whose file places none, found by casting rays at its shape."""

from collections.abc import Sequence

import msgspec
import numpy as np

from common.arrays import F64

Point = tuple[float, float, float]

_LAMP_X_M = 0.6
_LAMP_HEIGHTS_M = (1.55, 1.35, 1.15, 0.95)
"""Tried in turn, until the ray meets something near the end: a flat wagon has nothing at the first."""
_NEAR_THE_END_M = 1.5
_PROUD_M = 0.04


class Landmarks(msgspec.Struct, frozen=True):
    front_lamp_m: Point
    """The right-hand one of a pair."""
    rear_lamp_m: Point
    chimney_m: Point
    """The highest point of the centre line in the front quarter."""
    roof_m: Point
    """The top of the middle."""


def landmarks_of(pieces: Sequence[F64]) -> Landmarks:
    """Each of `pieces` is (triangles, 3, 3)."""
    corners = np.concatenate([*pieces, np.zeros((1, 3, 3))])
    points = corners.reshape(-1, 3)
    ahead = points[(points[:, 2] >= points[:, 2].max() / 2) & (np.abs(points[:, 0]) < 0.4)]
    roof = (0.0, max(_furthest_m(corners[..., [0, 2, 1]], 0.01, 0.01), 0.0), 0.0)
    crown = ahead[ahead[:, 1] > ahead[:, 1].max() - 0.03] if len(ahead) else np.array([roof])
    chimney = (0.0, float(crown[:, 1].max()), float(crown[:, 2].min() + crown[:, 2].max()) / 2)
    return Landmarks(_lamp_m(corners, 1), _lamp_m(corners, -1), chimney, roof)


def _lamp_m(corners: F64, end: int) -> Point:
    outward = corners * (1, 1, end)
    tip_m = float(outward[..., 2].max())
    for height_m in _LAMP_HEIGHTS_M:
        if (z_m := _furthest_m(outward, _LAMP_X_M, height_m)) > tip_m - _NEAR_THE_END_M:
            return _LAMP_X_M, height_m, end * (z_m + _PROUD_M)
    return _LAMP_X_M, _LAMP_HEIGHTS_M[0], end * tip_m


def _furthest_m(corners: F64, a_m: float, b_m: float) -> float:
    """The greatest third coordinate of any triangle where the first two are these, or minus infinity."""
    a, b = corners[..., 0] - a_m, corners[..., 1] - b_m
    weights = np.roll(a, -1, axis=1) * np.roll(b, -2, axis=1) - np.roll(a, -2, axis=1) * np.roll(b, -1, axis=1)
    areas = weights.sum(axis=1)
    hit = (np.abs(areas) > 1e-9) & (weights * areas[:, None] >= 0).all(axis=1)
    return float(((weights[hit] * corners[hit, :, 2]).sum(axis=1) / areas[hit]).max(initial=-np.inf))
