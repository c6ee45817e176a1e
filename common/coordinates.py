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

_EARTH_M = 6_370_997
_NORTHERN_LOBES = ((-40, -100), (math.inf, 30))
_SOUTHERN_LOBES = ((-100, -160), (-20, -60), (80, 20), (math.inf, 140))
"""The eastern edge and the central meridian of each lobe of the map, in degrees."""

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
    cells = np.array(rows)
    return np.ascontiguousarray(cells.transpose(*range(2, cells.ndim), 0, 1))


def latitude_r(z_m: float) -> float:
    """The grid is Goode's homolosine projection. A route placed off the map gets a middling northern latitude."""
    return _parallel(z_m)[0]


def longitude_r(x_m: float, z_m: float) -> float:
    """East of Greenwich. In a gap of the map, that of the nearest lobe carried on."""
    x = (x_m + 16384 * TILE_M - 20_015_000) / _EARTH_M
    latitude, scale = _parallel(z_m)
    lobes = _NORTHERN_LOBES if latitude >= 0 else _SOUTHERN_LOBES
    middle_r = math.radians(next(middle for edge, middle in lobes if math.degrees(x) <= edge))
    return math.remainder(middle_r + (x - middle_r) / max(scale, 1e-6), math.tau)


def _parallel(z_m: float) -> tuple[float, float]:
    """Its latitude, and the length of a radian of longitude along it in radii of the earth."""
    y = (z_m - 16384 * TILE_M + 8_673_000) / _EARTH_M
    if abs(y) < 0.710987989993:  # Nearer the equator than this the projection is sinusoidal, and beyond it Mollweide's.
        return y, math.cos(y)
    sine = (y + math.copysign(0.0528035274542, y)) / math.sqrt(2)
    if abs(sine) > 1:
        return math.radians(45), 1.0
    angle_r = 2 * math.asin(sine)
    return math.asin((angle_r + math.sin(angle_r)) / math.pi), 0.900316316158 * math.cos(angle_r / 2)
