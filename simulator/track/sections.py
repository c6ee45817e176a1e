"""The exact geometry of track: straights, and flat arcs in tilted planes.

Nothing here needs numba, but `arc` is also compiled, through `common.kernels`, into the kernel that poses cars.
"""

from typing import Any

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from common.arrays import F64, I32, Bools

_HEIGHT_WEIGHT = 0.2
"""Heights in paths are often stale, so they count only enough to tell a bridge from the track below it."""


class Sections(msgspec.Struct, frozen=True):
    """A row per section. Those of one node are consecutive, in order along it."""

    start_m: F64
    """(sections, 3), in world coordinates."""
    rotation: F64
    """(sections, 3, 3), from the section's own frame, in which it sets off along +Z."""
    length_m: F64
    curvature_pm: F64
    """Positive to the right."""
    node: I32
    """The id of its vector node in the track database."""
    offset_m: F64
    """From the start of its node."""
    world_object: I32
    """(sections, 3): the tile x, tile z and UiD of the object that draws it."""
    tunnel: Bools


def arc(curvature_pm: Any, along_m: Any) -> tuple[Any, Any, Any, Any]:
    """A point's metres to the right of and ahead of its section's start, then the same parts of its tangent."""
    turn_r = curvature_pm * along_m
    chord_m = along_m * np.sinc(turn_r / (2 * np.pi))  # Needs no division by a curvature that may be 0.
    return chord_m * np.sin(turn_r / 2), chord_m * np.cos(turn_r / 2), np.sin(turn_r), np.cos(turn_r)


def points_along(sections: Sections, indices: ArrayLike, distance_m: ArrayLike) -> tuple[F64, F64]:
    """World points and unit tangents, (..., 3), at distances from the starts of sections. The arguments broadcast."""
    chosen, along_m = np.broadcast_arrays(np.asarray(indices, dtype=np.intp), np.asarray(distance_m, dtype=np.float64))
    right_m, ahead_m, sine, cosine = arc(sections.curvature_pm[chosen][..., None], along_m[..., None])
    right, ahead = sections.rotation[chosen, :, 0], sections.rotation[chosen, :, 2]
    return sections.start_m[chosen] + right * right_m + ahead * ahead_m, right * sine + ahead * cosine


def _nearest_along(sections: Sections, indices: I32, point_m: F64) -> F64:
    """The distance along each of the sections at which it comes nearest to a point."""
    local_m = np.einsum("nij,ni->nj", sections.rotation[indices], point_m - sections.start_m[indices])
    curvature_pm, length_m = sections.curvature_pm[indices], sections.length_m[indices]
    turn_r = np.arctan2(curvature_pm * local_m[:, 2], 1 - curvature_pm * local_m[:, 0])
    middle_r = curvature_pm * length_m / 2
    turn_r = middle_r + (turn_r - middle_r + np.pi) % (2 * np.pi) - np.pi
    along_m = np.divide(turn_r, curvature_pm, out=local_m[:, 2].copy(), where=curvature_pm != 0)
    return np.asarray(np.clip(along_m, 0.0, length_m))


def nearest(sections: Sections, among: I32, point_m: F64) -> tuple[int, float, float]:
    """Which of some sections passes nearest a point, how far along it, and by how much it misses in plan."""
    along_m = _nearest_along(sections, among, point_m)
    miss_m = points_along(sections, among, along_m)[0] - point_m
    aside_m = np.hypot(miss_m[:, 0], miss_m[:, 2])
    best = int(np.argmin(aside_m + _HEIGHT_WEIGHT * np.abs(miss_m[:, 1])))
    return int(among[best]), float(along_m[best]), float(aside_m[best])
