"""What engineers, firemen and brakemen share: riding on a car's step, climbing down, and walking beside the train."""

import math

from common.arrays import F64
from viewer3d.moment import Stance
from viewer3d.roles.camera import Camera, in_tunnel_with
from viewer3d.roles.steering import Steering
from viewer3d.roles.subject import Berth, Rake, Subject
from viewer3d.roles.walking import Walker
from viewer3d.view import View

NOT_OFF = "The train must be stopped before you can get off"
NOT_ON = "The train must be stopped before you can get on"
_STEP_EYE_M = 2.45
_AT_AN_END_M, _AT_A_COUPLING_M = (0.7, 2.2), (1.25, 0.2)
"""How far he leans out from the car's side, and how far he is from its end."""
_STANDS_OFF_M = 2.4
_WIDE_VIEW_R = math.radians(68)


class Trainman(Camera):
    def __init__(self, name: str, berth: Berth) -> None:
        super().__init__(name)
        self._berth = berth
        self._side = -1
        """Of his car: 1 for its own right."""
        self._hold_m = _AT_AN_END_M
        self._walker: Walker | None = None

    @property
    def afoot(self) -> bool:
        return self._walker is not None

    @property
    def _step_m(self) -> tuple[float, float, float]:
        rake, car, end = self._berth
        width_m, _, length_m = rake.cars[car].size_m
        out_m, in_m = self._hold_m
        return self._side * (width_m / 2 + out_m), _STEP_EYE_M, end * (length_m / 2 - min(in_m, length_m / 4))

    def _take_step(self, berth: Berth, side: int = -1) -> None:
        """`side` is of the train, 1 for its right. He looks at the coupling, or at an end along the line."""
        rake, car, end = self._berth = berth
        self._side, self._walker, self.field_of_view_r = side * rake.forward(car), None, _WIDE_VIEW_R
        self._hold_m = _AT_AN_END_M if _is_train_end(berth) else _AT_A_COUPLING_M
        if _is_train_end(berth):
            self.yaw_r, self.pitch_r = (0 if end > 0 else math.pi) - 0.12 * self._side * end, -0.12
        else:
            self.yaw_r, self.pitch_r = -self._side * (math.pi / 2 - 0.1 * end), -0.4
        self._move()

    def _stand_beside(self, subject: Subject, along_m: float | None = None) -> None:
        """Puts him on the ground by his step, facing the coupling, or so far along his car, facing along the train."""
        rake, car, end = self._berth
        x_m = self._side * (rake.cars[car].size_m[0] / 2 + _STANDS_OFF_M)
        self._walker = Walker(rake.point(car, (x_m, 0, self._step_m[2] if along_m is None else along_m)), subject)
        if along_m is None:
            turn_r = -self._side * (math.pi / 2 - (0.8 if _is_train_end(self._berth) else 0.05) * end)
        else:
            turn_r = (0 if end < 0 else math.pi) + 0.35 * self._side * end
        self.yaw_r, self.pitch_r = rake.heading_r(car) + turn_r, -0.16 if along_m is None else 0.0
        self.field_of_view_r = _WIDE_VIEW_R
        self._move()

    def _outside(self, steering: Steering, subject: Subject) -> View:
        """On foot, or else on his step."""
        self._look_round(steering)
        self._zoom(steering)
        rake, car, _ = self._berth
        self.stance = Stance(car=car if rake is subject.own and not self._walker else -1)
        if not self._walker:
            return self._from_car(rake, car, self._step_m)
        self._walker.walk(steering, self.yaw_r, subject)
        return View(self._walker.eye, self.yaw_r, self.pitch_r, self.field_of_view_r)

    def _is_covered(self, eye: F64, subject: Subject) -> bool:
        return bool(self._walker and self._walker.is_in_tunnel) or in_tunnel_with(self._berth.rake, eye, subject)


def joint(rake: Rake, number: int) -> Berth:
    """Joint 0 is the front of the train, and joint n is the rear end of its nth car."""
    car = rake.rank(number - 1)
    return Berth(rake, car, rake.forward(car) * (1 if number <= 0 else -1))


def number_of(berth: Berth) -> int:
    rake, car, end = berth
    return rake.rank(car) + (end != rake.forward(car))


def _is_train_end(berth: Berth) -> bool:
    return number_of(berth) in (0, len(berth.rake.cars))
