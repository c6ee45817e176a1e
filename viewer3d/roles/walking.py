"""Somebody on foot: on the ground, or beside the rails where those are on a bridge, in a tunnel or over no ground."""

import math

import numpy as np

from common.arrays import F64
from simulator.shunting import FindRails
from viewer3d.roles.steering import Steering
from viewer3d.roles.subject import Subject

_EYE_HEIGHT_M = 2.2
"""Above the ground or the foot of the ballast. He is tall, so as to see over a platform that nothing marks."""
_WALK_MPS = 3.0
_HIGHEST_STEP_M = 2.5
_STRIDE_M = 0.7
"""How far he goes before he looks for the rails again."""
_SETTLING_PS = 8.0


class Walker:
    def __init__(self, feet_m: F64, subject: Subject, lowest_m: float = -math.inf) -> None:
        """`feet_m` need only be near the right height. He stands no lower than `lowest_m` until he walks away."""
        self._lowest_m = lowest_m
        self.feet_m: F64 = np.array(feet_m, float)
        self._rails_m: float | None = None
        self._looked_at_m = (math.inf, math.inf)
        self.is_in_tunnel = False
        self.feet_m[1] = max(self._floor_m(self.feet_m, subject), lowest_m)

    @property
    def eye(self) -> F64:
        return np.asarray(self.feet_m + np.array([0, _EYE_HEIGHT_M, 0]))

    def walk(self, steering: Steering, heading_r: float, subject: Subject) -> None:
        right = steering.axis("walk.left", "walk.right", 2 * steering.sticks.move[0])
        ahead = steering.axis("walk.back", "walk.forward", 2 * steering.sticks.move[1])
        was_in_tunnel, to_m = self.is_in_tunnel, self.feet_m + _WALK_MPS * level_step(heading_r, right, ahead)
        self._lowest_m = -math.inf if right or ahead else self._lowest_m
        floor_m = max(self._floor_m(to_m, subject), self._lowest_m)
        if was_in_tunnel and floor_m > to_m[1] + _HIGHEST_STEP_M:  # The tunnel's wall.
            self.is_in_tunnel = True
            return
        to_m[1] += (floor_m - to_m[1]) * -math.expm1(-_SETTLING_PS * steering.real_s)
        self.feet_m = to_m

    def _floor_m(self, at_m: F64, subject: Subject) -> float:
        x_m, y_m, z_m = at_m.tolist()
        if math.dist((x_m, z_m), self._looked_at_m) > _STRIDE_M:
            self._rails_m, self._looked_at_m = subject.ask(FindRails((x_m, y_m, z_m))), (x_m, z_m)
        ground_m, rails_m = subject.ground_height_m(x_m, z_m), self._rails_m
        if rails_m is None or abs(rails_m - y_m) > _HIGHEST_STEP_M:
            self.is_in_tunnel = False
            return ground_m if math.isfinite(ground_m) else float(y_m)
        self.is_in_tunnel = subject.is_in_tunnel(np.array([x_m, rails_m, z_m]))
        return rails_m if self.is_in_tunnel else max(rails_m, ground_m)


def level_step(heading_r: float, right: float, ahead: float) -> F64:
    sine, cosine = math.sin(heading_r), math.cos(heading_r)
    return np.array([right * cosine + ahead * sine, 0.0, ahead * cosine - right * sine])
