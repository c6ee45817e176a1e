"""Puts the bogies of a train's cars on the exact line of the track, for the snapshot."""

import numba
import numpy as np

from common.arrays import F64, I32, Bools, frozen
from common.kernels import array_type, entry_kernel, kernel
from simulator.track.sections import arc
from simulator.track.stretch import Stretch

_arc = kernel(arc)


def _input(dtype: type, dimensions: int = 1) -> object:
    return array_type(np.dtype(dtype), dimensions, readonly=True)


@entry_kernel(
    (
        numba.types.Array(numba.float64, 1, "A", readonly=True),
        _input(np.float64),
        _input(np.float64),
        _input(np.int32),
        _input(np.bool_),
        _input(np.float64, 2),
        _input(np.float64, 3),
        _input(np.float64),
        _input(np.float64),
        array_type(np.dtype(np.float64), 4),
    )
)
def _pose(
    centre_m: F64,
    to_front_bogie_m: F64,
    piece_start_m: F64,
    piece_section: I32,
    piece_backward: Bools,
    start_m: F64,
    rotation: F64,
    length_m: F64,
    curvature_pm: F64,
    poses: F64,
) -> None:
    piece = len(piece_start_m) // 2
    for car in range(len(centre_m)):
        for bogie in range(2):
            distance_m = centre_m[car] + (1 - 2 * bogie) * to_front_bogie_m[car]
            while piece > 0 and distance_m < piece_start_m[piece]:
                piece -= 1
            while piece + 1 < len(piece_start_m) and distance_m >= piece_start_m[piece + 1]:
                piece += 1
            section, along_m = piece_section[piece], distance_m - piece_start_m[piece]
            sense = 1.0 if to_front_bogie_m[car] > 0 else -1.0
            if piece_backward[piece]:
                along_m, sense = length_m[section] - along_m, -sense
            on_track_m = min(max(along_m, 0.0), length_m[section])
            right_m, ahead_m, sine, cosine = _arc(curvature_pm[section], on_track_m)
            for axis in range(3):
                right, ahead = rotation[section, axis, 0], rotation[section, axis, 2]
                tangent = right * sine + ahead * cosine
                point_m = start_m[section, axis] + right * right_m + ahead * ahead_m
                poses[0, car, bogie, axis] = point_m + tangent * (along_m - on_track_m)
                poses[1, car, bogie, axis] = sense * tangent


def bogie_poses(stretch: Stretch, centre_m: F64, to_front_bogie_m: F64) -> tuple[F64, F64]:
    """Positions and forward tangents, each (cars, 2, 3). A bogie that has run off the track's end goes straight on.

    `to_front_bogie_m` is along the stretch, so it is negative for a flipped car.
    """
    sections, poses = stretch.layout.sections, np.empty((2, len(centre_m), 2, 3))
    geometry = sections.start_m, sections.rotation, sections.length_m, sections.curvature_pm
    _pose(centre_m, to_front_bogie_m, *stretch.pieces, *geometry, poses)
    frozen(poses)
    return poses[0], poses[1]
