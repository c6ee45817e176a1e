"""Where the listener is and how they move, and so how a sound at a place reaches them.

The world is left-handed and OpenAL is not, so OpenAL is given only a direction in its own frame. Distance and the
Doppler shift are worked out here, where they are needed anyway to choose the voices and to keep each wave's place.
"""

import math
from bisect import bisect
from typing import NamedTuple

from msts.sound import Camera
from viewer3d.almanac import Vector
from viewer3d.moment import Moment, Where
from viewer3d.sound.voices import AROUND, Direction

SOUND_MPS = 343.0
STILL: Vector = (0.0, 0.0, 0.0)
MUFFLED = 4
"""The dullness of what is heard through a vehicle's walls."""

_THROUGH_WALLS = 0.5
_FULL_WITHIN_M = 8.0
_AT_THE_LIMIT = 0.025
"""The gain that the law of distance gives where a sound stops, as in Open Rails, for which content is balanced."""
_FADING_SHARE = 0.2
_DULLER_FROM_M = (80.0, 250.0, 600.0)
_FASTEST_MPS = 150.0
_CAMERAS = {Where.CAB: Camera.CAB, Where.COACH: Camera.PASSENGER}


class Reception(NamedTuple):
    distance_m: float
    gain: float
    doppler: float = 1.0
    direction: Direction = AROUND
    dullness: int = 0


AT_HAND = Reception(0.0, 1.0)
THROUGH_THE_FLOOR = Reception(0.0, 0.65, dullness=MUFFLED - 1)
ON_THE_FOOTPLATE = Reception(0.0, 0.8, dullness=1)
"""A steam engine's cab is open."""


class Ears:
    def __init__(self) -> None:
        self.position_m, self.velocity_mps, self.camera = STILL, STILL, Camera.OUTSIDE
        self._axes, self._clock_s, self._riding = (STILL, STILL, STILL), math.inf, 0

    @property
    def is_inside(self) -> bool:
        return self.camera is not Camera.OUTSIDE

    def follow(self, moment: Moment, train_mps: Vector) -> None:
        """The listener is taken either to stand or to ride, so that swinging the camera does not bend the pitch."""
        x_m, y_m, z_m = moment.view.eye.tolist()
        elapsed_s, self._clock_s = moment.clock_s - self._clock_s, moment.clock_s
        if moment.stance.where is not Where.OUTSIDE:
            self._riding = 2
        elif elapsed_s > 0:
            moved_mps = [(now - then) / elapsed_s for now, then in zip((x_m, y_m, z_m), self.position_m, strict=True)]
            keeps_up = math.dist(moved_mps, train_mps) < math.hypot(*moved_mps)
            self._riding = min(max(self._riding + (1 if keeps_up else -1), -1), 2)
        self.position_m = x_m, y_m, z_m
        self._axes, self.camera = moment.view.axes(), _CAMERAS.get(moment.stance.where, Camera.OUTSIDE)

    def ride(self, train_mps: Vector) -> None:
        """With the train's latest velocity, if the listener is keeping up with it."""
        self.velocity_mps = train_mps if self._riding > 0 else STILL

    def receive(self, position_m: Vector, velocity_mps: Vector, reach_m: float) -> Reception:
        here_m, own_mps = self.position_m, self.velocity_mps
        x, y, z = position_m[0] - here_m[0], position_m[1] - here_m[1], position_m[2] - here_m[2]
        distance_m = max(math.hypot(x, y, z), 1e-3)
        x, y, z = x / distance_m, y / distance_m, z / distance_m
        closing_mps = min(max(own_mps[0] * x + own_mps[1] * y + own_mps[2] * z, -_FASTEST_MPS), _FASTEST_MPS)
        leaving_mps = max(velocity_mps[0] * x + velocity_mps[1] * y + velocity_mps[2] * z, -_FASTEST_MPS)
        right, up, ahead = self._axes
        direction = (
            x * right[0] + z * right[2],
            x * up[0] + y * up[1] + z * up[2],
            -(x * ahead[0] + y * ahead[1] + z * ahead[2]),
        )
        gain, doppler = _carried(distance_m, reach_m), (SOUND_MPS + closing_mps) / (SOUND_MPS + leaving_mps)
        if self.camera is Camera.OUTSIDE:
            return Reception(distance_m, gain, doppler, direction, bisect(_DULLER_FROM_M, distance_m))
        return Reception(distance_m, gain * _THROUGH_WALLS, doppler, direction, MUFFLED)


def _carried(distance_m: float, reach_m: float) -> float:
    beyond = max(distance_m - _FULL_WITHIN_M, 0.0) / max(reach_m - _FULL_WITHIN_M, 1.0)
    return min(max((1 - beyond) / _FADING_SHARE, 0.0), 1.0) / (1 + (1 / _AT_THE_LIMIT - 1) * beyond)
