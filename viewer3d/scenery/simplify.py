"""Coarser copies of a mesh, for the many shapes that come with only one level of detail.

Vertices that share a small cube of space are drawn together and the triangles that collapse are dropped. They meet at
the corner of the largest triangle among them, so walls and roofs stay exactly where they were and only trim moves.
"""

import numpy as np

from common.arrays import F32, I32, I64, Bools


def simplified(positions: F32, triangles: I64, body: I32, cube_m: float) -> tuple[F32, Bools]:
    """New positions for the vertices, and which triangles are left. Vertices of different `body` never meet."""
    cube = np.floor(positions / cube_m).astype(np.int64) & 0xFFFF
    _, cluster = np.unique(
        cube[:, 0] | cube[:, 1] << 16 | cube[:, 2] << 32 | body.astype(np.int64) << 48, return_inverse=True
    )
    a, b, c = cluster[triangles.T]
    kept = (a != b) & (b != c) & (c != a)
    corners = positions[triangles[kept]]
    twice_area = np.square(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])).sum(axis=1)
    smallest_first = triangles[kept][np.argsort(twice_area)].ravel()
    anchor = np.zeros(len(positions), np.intp)
    anchor[cluster[smallest_first]] = smallest_first  # Of repeated indices, the last is the one assigned.
    return positions[anchor[cluster]], kept
