"""Where each figure on a platform is, as a function of the clock: it stands, or walks two straight legs.

So a frame needs no stepping, and pausing, speeding time up and going back all come free.
"""

import numpy as np

from common.arrays import F64, I64, Records
from demo.standins import LIMBS
from viewer3d.model import PART_POSE, PLACEMENT
from viewer3d.passengers.standing_room import StandingRoom

WALK = np.dtype(
    [
        ("number", "i8"),  # The passenger's, or below 0 for one who has got off and is leaving.
        ("places_m", "f8", (3, 2)),  # Along and across, at the start, the turn and the end.
        ("times_s", "f8", 3),
        ("appears", "?"),  # It is not seen before it starts,
        ("vanishes", "?"),  # or after it ends.
    ]
)
ROWS_EACH = 1 + len(LIMBS)
WALKING_MPS = 1.35

_HURRYING_MPS = 3.0
_STRIDE_M, _FADE_S, _TURN_S = 0.75, 0.35, 0.6
_PIVOTS_M = np.array(list(LIMBS.values()))
_SWINGS_R = np.array([0.42, -0.42, -0.26, 0.2])


def chance(numbers: I64, salt: int) -> F64:
    """From 0 to 1, and always the same for one figure."""
    mixed = (numbers + 7919 * salt) * 2_654_435_761 % 2**31
    return np.asarray((mixed ^ mixed >> 13) * 1_274_126_177 % 2**31 / 2**31)


def walks(numbers: I64, places_m: F64, start_s: F64, end_by_s: float = np.inf) -> Records:
    """`places_m` is (figures, 3, 2). Those who would not be there in time hurry."""
    made = np.zeros(len(numbers), WALK)
    lengths_m = np.linalg.norm(np.diff(places_m, axis=1), axis=2).cumsum(axis=1) + np.array([1e-6, 2e-6])
    needed_mps = np.minimum(lengths_m[:, 1] / np.maximum(end_by_s - start_s, 0.1), _HURRYING_MPS)
    speed_mps = np.maximum(WALKING_MPS * (0.85 + 0.3 * chance(numbers, 1)), needed_mps)
    made["number"], made["places_m"] = numbers, places_m
    made["times_s"] = np.column_stack([start_s, start_s[:, None] + lengths_m / speed_mps[:, None]])
    return made


def are_settled(figures: Records, clock_s: float) -> Records:
    return np.asarray(figures["times_s"][:, 2] + _TURN_S < clock_s)


def places_at(figures: Records, clock_s: float) -> F64:
    times_s, places_m = figures["times_s"], figures["places_m"]
    shares = np.clip((clock_s - times_s[:, :2]) / np.maximum(np.diff(times_s, axis=1), 1e-9), 0, 1)[..., None]
    return np.asarray(places_m[:, 0] + (np.diff(places_m, axis=1) * shares).sum(axis=1))


def posed(figures: Records, room: StandingRoom, models: I64, clock_s: float) -> Records:
    """(figures, `ROWS_EACH`) of `PLACEMENT`, of those that are to be seen."""
    times_s = figures["times_s"]
    size = np.where(figures["appears"], (clock_s - times_s[:, 0]) / _FADE_S, 1.0)
    size = np.minimum(np.where(figures["vanishes"], (times_s[:, 2] - clock_s) / _FADE_S, 1.0), size)
    figures, size = figures[size > 0], np.minimum(size[size > 0], 1.0)
    numbers, times_s, legs_m = figures["number"], figures["times_s"], np.diff(figures["places_m"], axis=1)
    places_m = places_at(figures, clock_s)
    points_m, track_r = room.in_world(places_m)
    walking = np.clip(np.minimum(clock_s - times_s[:, 0], times_s[:, 2] - clock_s + _TURN_S) / _TURN_S, 0, 1)
    turned = np.clip((clock_s - times_s[:, 1]) / _TURN_S + 0.5, 0, 1)
    ways = np.exp(1j * np.arctan2(legs_m[..., 1], legs_m[..., 0]))
    at_rest = np.exp(1j * (-np.sign(places_m[:, 1]) * np.pi / 2 + 2.6 * (chance(numbers, 2) - 0.5)))
    facing = (ways[:, 0] * (1 - turned) + ways[:, 1] * turned) * walking + at_rest * (1 - walking)
    share = np.clip((clock_s - times_s[:, 0]) / (times_s[:, 2] - times_s[:, 0]), 0, 1)
    walked_m = np.linalg.norm(legs_m, axis=2).sum(axis=1) * share
    swing = walking * np.sin(np.pi * (walked_m / _STRIDE_M + numbers)) + (1 - walking) * 0.3 * (
        chance(numbers, 3) - 0.5
    )
    size *= 0.92 + 0.14 * chance(numbers, 4)
    rows = _limbed(points_m, track_r + np.angle(facing), size, swing)
    rows["model"][:, 0] = models[(chance(numbers, 5) * len(models)).astype(np.intp)]
    return rows


def _limbed(points_m: F64, heading_r: F64, size: F64, swing: F64) -> Records:
    turn = np.zeros((len(size), 3, 3))
    turn[:, 0, 0] = turn[:, 2, 2] = size * np.cos(heading_r)
    turn[:, 0, 2], turn[:, 1, 1] = size * np.sin(heading_r), size
    turn[:, 2, 0] = -turn[:, 0, 2]
    angles_r, swung = swing[:, None] * _SWINGS_R, np.zeros((len(size), len(LIMBS), 3, 3))
    swung[..., 1, 1] = swung[..., 2, 2] = np.cos(angles_r)
    swung[..., 0, 0], swung[..., 2, 1] = 1, np.sin(angles_r)
    swung[..., 1, 2] = -swung[..., 2, 1]
    limbs = turn[:, None] @ swung
    rows = np.empty((len(size), ROWS_EACH), PLACEMENT)
    rows["model"], rows["position"][:, 0], rows["rotation"][:, 0] = PART_POSE, points_m, turn
    rows["rotation"][:, 1:] = limbs
    rows["position"][:, 1:] = points_m[:, None] + ((turn[:, None] - limbs) @ _PIVOTS_M[..., None])[..., 0]
    return rows
