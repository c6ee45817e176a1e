"""Coarser copies of a mesh, for the many shapes that come with only one level of detail.

Each function takes the size of a pixel at the distance in question, and returns new positions for the vertices and
which triangles are left.
"""

import numpy as np

from common.arrays import F32, I32, I64, Bools

THINNEST_PX = 0.9
THINNEST_RAIL_HEAD_PX = 0.12
"""Rail heads are bright, and are what makes distant track look like track."""
_RAIL_M = 0.16
_CUBE_PX = 2.0
_POLE_PX = (8.0, 0.3)
"""Upright triangles of this height and width are left alone, so that masts and chimneys stay on the skyline."""


def clustered(positions: F32, triangles: I64, body: I32, pixel_m: float) -> tuple[F32, Bools]:
    """Vertices of one `body` that share a small cube are drawn together, and the triangles that collapse are dropped.

    They meet at a corner of the largest triangle among them, so that walls and roofs stay put and only trim moves.
    """
    cube = np.floor(positions / (_CUBE_PX * pixel_m)).astype(np.int64) & 0xFFFF
    keys = cube[:, 0] | cube[:, 1] << 16 | cube[:, 2] << 32 | body.astype(np.int64) << 48
    longest_m, width_m, _ = _proportions(positions[triangles])
    upright = np.ptp(positions[triangles, 1], axis=1) > 0.9 * longest_m
    pole = triangles[upright & (longest_m > _POLE_PX[0] * pixel_m) & (width_m > _POLE_PX[1] * pixel_m)]
    keys[pole] = -1 - pole
    cluster = np.unique(keys, return_inverse=True)[1]
    a, b, c = cluster[triangles.T]
    kept = (a != b) & (b != c) & (c != a)
    smallest_first = triangles[kept][np.argsort((longest_m * width_m)[kept])].ravel()
    anchor = np.zeros(len(positions), np.intp)
    anchor[cluster[smallest_first]] = smallest_first  # Of repeated indices, the last is the one assigned.
    return positions[anchor[cluster]], kept


def without_slivers(positions: F32, triangles: I64, body: I32, pixel_m: float) -> tuple[F32, Bools]:
    """For track, whose rails would collapse long before they cease to be seen. Only the thinnest triangles go."""
    _, width_m, level = _proportions(positions[triangles])
    thinnest_m = np.where(level, THINNEST_RAIL_HEAD_PX, THINNEST_PX) * pixel_m
    return positions, width_m > np.minimum(thinnest_m, _RAIL_M)


def _proportions(corners: F32) -> tuple[F32, F32, Bools]:
    """Each triangle's longest side, its width across that side, and whether it faces straight up."""
    sides = corners - np.roll(corners, 1, axis=1)
    normals = np.cross(sides[:, 1], sides[:, 2])
    twice_area = np.sqrt(np.einsum("ij,ij->i", normals, normals))
    longest_m = np.sqrt(np.einsum("ijk,ijk->ji", sides, sides, order="C").max(axis=0))
    return longest_m, twice_area / (longest_m + 1e-12), normals[:, 1] > 0.99 * twice_area
