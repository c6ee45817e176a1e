"""On which side of its track a platform lies. Routes do not say, so the map and the panel take the roomier."""

import numpy as np

from common.arrays import F64
from viewer3d.ui.map_lines import crossing

_OWN_TRACK_M, _OPEN_M, _ALIKE_M = 2.0, 14.0, 0.5


def room_beside_m(track_m: F64, here: complex, facing: complex) -> float:
    """How far off the next of some (4, n) segments is on the roomier side: above 0 on the right, below on the left.

    Points are east plus i times north. With as much room on each side it is the western one, whichever way is faced.
    """
    x, y = here.real, here.imag
    near = track_m[:, crossing(track_m, (x - _OPEN_M, y - _OPEN_M, x + _OPEN_M, y + _OPEN_M))]
    starts, stops = (near[::2] + 1j * near[1::2] - here) * abs(facing) / facing
    starts, stops = (each[(starts.real > 0) != (stops.real > 0)] for each in (starts, stops))
    left_m = starts.imag + (stops - starts).imag * starts.real / (starts - stops).real
    left_room_m, right_room_m = (float(np.min(m[m > _OWN_TRACK_M], initial=_OPEN_M)) for m in (left_m, -left_m))
    is_right = facing.imag < 0 if abs(left_room_m - right_room_m) < _ALIKE_M else right_room_m > left_room_m
    return right_room_m if is_right else -left_room_m
