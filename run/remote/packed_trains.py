"""A train's arrays as few bytes, and back.

Every quantity becomes a whole number of small steps, so none can arrive as NaN. Each car is then given as its
difference from the car ahead, and the bytes are sorted by weight, which leaves mostly zeros to deflate.
"""

import numpy as np
from zlib_ng import zlib_ng

from common.arrays import Records, frozen
from physics.doings import DOING
from run.remote.greeting import Rubbish
from simulator.snapshot import CarLook, TrainSnapshot

Packed = tuple[tuple[float, float, float], bytes]
"""The place from which the train's own are measured, and its cells."""

_STEPS_PER_UNIT = np.array([2048.0] * 6 + [16384.0] * 6 + [1024.0, 256.0, 4096.0])
"""Bogies' places in m and their directions, the speed in m/s, the distance rolled in m, and the lean in radians."""
_MOTIONS, _NAMES = len(_STEPS_PER_UNIT), DOING.names or ()
_COLUMNS = _MOTIONS + len(_NAMES)
_UNHEARD_BITS = 13
"""Of a doing's 23. It keeps three figures."""
_FASTEST_MPS = 1000.0
_WIDE = {"facing": 1, "end": 2, "reverser": 1, "curvature_pm": 1, "pipe_pa": 1e8, "coupler_n": 1e9}
"""These may have either sign. The other doings are shares, switches and handles, which may go somewhat over 1."""
_LEAST, _MOST = np.array([(-_WIDE.get(name, 0), _WIDE.get(name, 8)) for name in _NAMES], np.float32).T
_GRID_M = 64.0


def pack_train(train: TrainSnapshot, pending_s: float) -> Packed:
    """As it is once it has been carried on by `pending_s`."""
    cars, ahead_m = len(train.cars), train.speed_mps * pending_s
    origin_m = (train.bogie_position_m[0, 0] / _GRID_M).round() * _GRID_M
    places_m = train.bogie_position_m + train.bogie_forward * ahead_m[:, None, None] - origin_m
    bogies = places_m.reshape(cars, 6), train.bogie_forward.reshape(cars, 6)
    motions = np.column_stack([*bogies, train.speed_mps, train.rolled_m + ahead_m, train.roll_r])
    cells = np.empty((cars, _COLUMNS), "<i4")
    cells[:, :_MOTIONS] = np.rint(motions * _STEPS_PER_UNIT).astype(np.int64)
    bits = np.ascontiguousarray(train.doings).view(np.int32).reshape(cars, -1)
    cells[:, _MOTIONS:] = (bits + (1 << _UNHEARD_BITS - 1)) >> _UNHEARD_BITS
    cells[1:] -= cells[:-1]
    folded = (cells << 1) ^ (cells >> 31)  # Small differences of either sign have high bytes of 0.
    x_m, y_m, z_m = origin_m.tolist()
    return (x_m, y_m, z_m), zlib_ng.compress(folded.view(np.uint8).reshape(cars, _COLUMNS, 4).T.tobytes(), 2)


def unpack_train(number: int, looks: tuple[CarLook, ...], packed: Packed) -> TrainSnapshot:
    cars, (origin_m, deflated) = len(looks), packed
    try:
        planes = np.frombuffer(zlib_ng.decompressobj().decompress(deflated, 4 * _COLUMNS * cars + 1), np.uint8)
        folded = planes.reshape(4, _COLUMNS, cars).T.copy().view("<u4")[..., 0]
    except (zlib_ng.error, ValueError) as error:  # type: ignore[misc]  # Its stubs are wrong.
        raise Rubbish("a train's figures do not match its cars") from error
    cells = np.cumsum(((folded >> 1) ^ -(folded & 1)).view(np.int32), axis=0, dtype=np.int32)
    motions, doings = cells[:, :_MOTIONS] / _STEPS_PER_UNIT, (cells[:, _MOTIONS:] << _UNHEARD_BITS).view(np.float32)
    places_m, forward = motions[:, :6].reshape(cars, 2, 3) + origin_m, motions[:, 6:12].reshape(cars, 2, 3).copy()
    speed_mps, rolled_m, roll_r = (motions[:, column].copy() for column in range(12, _MOTIONS))
    if np.isnan(doings).any() or np.abs(speed_mps).max() > _FASTEST_MPS:
        raise Rubbish("a train is doing the impossible")
    arrays: list[Records] = [
        places_m,
        forward,
        speed_mps,
        rolled_m,
        roll_r,
        doings.clip(_LEAST, _MOST).view(DOING).reshape(cars),
    ]
    return TrainSnapshot(number, looks, *map(frozen, arrays))
