"""The world's frame of reference, which is that of MSTS files.

Metres, left-handed: +X east, +Y up, +Z north; in a shape or vehicle +X is right and +Z forward. Headings run clockwise
from north. A world position is float64 `(2048 tile_x + x, y, 2048 tile_z + z)`, with x and z measured from the tile's
centre. Rotation matrices act on column vectors. Every function takes one item or an array of them.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from common.arrays import F64

TILE_M = 2048.0

Tile = tuple[int, int]


def tile_of(x_m: float, z_m: float) -> Tile:
    return math.floor(x_m / TILE_M + 0.5), math.floor(z_m / TILE_M + 0.5)


def tile_centre(tile: Tile) -> F64:
    return np.array([tile[0] * TILE_M, 0.0, tile[1] * TILE_M])


def rotation_from_quaternion(stored: ArrayLike) -> F64:
    """(..., 4) as files store it (x, y, z, w of the rotation's conjugate) to (..., 3, 3). Zero gives no rotation."""
    q = np.asarray(stored, dtype=np.float64)
    q = q / np.maximum(np.linalg.norm(q, axis=-1, keepdims=True), 1e-30)
    x, y, z, w = -q[..., 0], -q[..., 1], -q[..., 2], q[..., 3]
    return _matrices(
        [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
        [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
        [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)],
    )


def rotation_from_angles(angles_r: ArrayLike) -> F64:
    """(..., 3) of the track database's pitch (positive down), heading and roll to (..., 3, 3): Ry Rx Rz."""
    angles = np.moveaxis(np.asarray(angles_r, dtype=np.float64), -1, 0)
    (sx, sy, sz), (cx, cy, cz) = np.sin(angles), np.cos(angles)
    return _matrices(
        [cy * cz + sy * sx * sz, sy * sx * cz - cy * sz, sy * cx],
        [cx * sz, cx * cz, -sx],
        [cy * sx * sz - sy * cz, sy * sz + cy * sx * cz, cy * cx],
    )


def _matrices(*rows: list[F64]) -> F64:
    return np.stack([np.stack(row, axis=-1) for row in rows], axis=-2)


def latitude_r(z_m: float) -> float:
    """The grid is Goode's homolosine projection. A route placed off the map gets a middling northern latitude."""
    y = (z_m - 16384 * TILE_M + 8_673_000) / 6_370_997
    if abs(y) < 0.710987989993:  # Nearer the equator than this the projection is sinusoidal, and beyond it Mollweide's.
        return y
    sine = (y + math.copysign(0.0528035274542, y)) / math.sqrt(2)
    if abs(sine) > 1:
        return math.radians(45)
    angle_r = 2 * math.asin(sine)
    return math.asin((angle_r + math.sin(angle_r)) / math.pi)
