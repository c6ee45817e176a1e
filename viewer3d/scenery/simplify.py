"""Coarser copies of a mesh, for the many shapes that come with only one level of detail.

Each function takes the size of a pixel at the distance in question, and returns new positions for the vertices and
which triangles are left.
"""

import numpy as np

from common.arrays import F32, I32, I64, Bools

THINNEST_PX = 0.7
THINNEST_RAIL_HEAD_PX = 0.12
"""Rail heads are bright, and are what makes distant track look like track."""
_CUBE_PX = 1.25


def clustered(positions: F32, triangles: I64, body: I32, pixel_m: float) -> tuple[F32, Bools]:
    """Vertices of one `body` that share a small cube are drawn together, and the triangles that collapse are dropped.

    They meet at a corner of the largest triangle among them, so walls and roofs stay where they were and only trim moves.
    """
    cube = np.floor(positions / (_CUBE_PX * pixel_m)).astype(np.int64) & 0xFFFF
    keys = cube[:, 0] | cube[:, 1] << 16 | cube[:, 2] << 32 | body.astype(np.int64) << 48
    cluster = np.unique(keys, return_inverse=True)[1]
    a, b, c = cluster[triangles.T]
    kept = (a != b) & (b != c) & (c != a)
    areas = np.square(_area_vectors(positions[triangles[kept]])).sum(axis=1)
    smallest_first = triangles[kept][np.argsort(areas)].ravel()
    anchor = np.zeros(len(positions), np.intp)
    anchor[cluster[smallest_first]] = smallest_first  # Of repeated indices, the last is the one assigned.
    return positions[anchor[cluster]], kept


def without_slivers(positions: F32, triangles: I64, body: I32, pixel_m: float) -> tuple[F32, Bools]:
    """For track, whose rails would collapse long before they cease to be seen. Only the thinnest triangles go."""
    corners = positions[triangles]
    normals = _area_vectors(corners)
    twice_area = np.linalg.norm(normals, axis=1)
    longest_m = np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2).max(axis=1)
    thinnest_px = np.where(normals[:, 1] > 0.99 * twice_area, THINNEST_RAIL_HEAD_PX, THINNEST_PX)
    return positions, twice_area > longest_m * np.minimum(thinnest_px * pixel_m, 0.16)


def _area_vectors(corners: F32) -> F32:
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
