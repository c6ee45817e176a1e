"""What every role has: a gaze, a way to glide from place to place, and the rule that keeps it above the ground.

A role says where it is in `_place`, and what its keys do in `press`. All move in real time, so they work while the
game is paused.
"""

import math

import numpy as np

from common.arrays import F64
from simulator.commands import Command
from viewer3d.frame import Groups
from viewer3d.moment import Stance
from viewer3d.roles.bindings import Role
from viewer3d.roles.keys import KeyNames
from viewer3d.roles.steering import ZOOM_PER_CLICK, Steering
from viewer3d.roles.subject import Rake, Subject
from viewer3d.view import FIELD_OF_VIEW_R, View

_STEEPEST_R = math.radians(88)
_SHORTEST_GLIDE_S, _LONGEST_GLIDE_S, _GLIDE_MPS = 0.45, 2.0, 70.0

Answer = str | Command
"""To a key: words for the player, which may be none, or a command, which the simulator will confirm or refuse."""


class Glide:
    """The difference between where the eye was and where it now belongs, eased away. So it keeps up with a train."""

    def __init__(self) -> None:
        self._from: View | None = None
        self._offset, self._left_s, self._whole_s = View(np.zeros(3), 0.0, 0.0, 0.0), 0.0, 1.0

    @property
    def is_over(self) -> bool:
        return not self._left_s and not self._from

    def start(self, seen: View | None) -> None:
        self._from, self._left_s = seen, 0.0

    def towards(self, view: View, real_s: float) -> View:
        if was := self._from:
            turn_r = math.remainder(was.heading_r - view.heading_r, math.tau)
            self._from = None
            self._offset = View(was.eye - view.eye, turn_r, was.pitch_r - view.pitch_r, was.field_of_view_r)
            whole_s = _SHORTEST_GLIDE_S + math.dist(was.eye, view.eye) / _GLIDE_MPS + abs(turn_r) / 8
            self._left_s = self._whole_s = min(whole_s, _LONGEST_GLIDE_S)
        self._left_s = max(self._left_s - real_s, 0.0)
        if not self._left_s:
            return view
        left = self._left_s / self._whole_s
        share, (eye, turn_r, pitch_r, first_field_r) = left * left * (3 - 2 * left), self._offset
        return View(
            view.eye + share * eye,
            view.heading_r + share * turn_r,
            view.pitch_r + share * pitch_r,
            view.field_of_view_r + share * (first_field_r - view.field_of_view_r),  # He may zoom on the way.
        )


class Camera:
    role = Role.FREE

    def __init__(self, name: str) -> None:
        self.name = name
        self.stance = Stance()
        self.yaw_r = self.pitch_r = 0.0
        self.field_of_view_r = FIELD_OF_VIEW_R
        self.seen: View | None = None
        """The last view; None when the player has only just come to this role."""
        self._glide = Glide()

    @property
    def afoot(self) -> bool:
        return False

    def enter(self, previous: View, subject: Subject) -> str:
        """The player has changed to this role. Returns what to tell them."""
        return self.name

    def again(self, subject: Subject) -> str:
        """The role's own key was pressed once more."""
        return self.name

    def press(self, id_: str, subject: Subject) -> Answer:
        return ""

    def prompt(self, subject: Subject, keys: KeyNames, *, metric: bool) -> Groups:
        """What can be done here, with its keys."""
        return ()

    def leave(self) -> None:
        self.seen = None
        self._glide.start(None)

    def view(self, steering: Steering, subject: Subject) -> View:
        view = self._glide.towards(self._place(steering, subject), steering.real_s)
        above = subject.above_ground(view.eye)
        self.seen = view if above is view.eye or self._is_covered(view.eye, subject) else view._replace(eye=above)
        return self.seen

    def _place(self, steering: Steering, subject: Subject) -> View:
        raise NotImplementedError

    def _is_covered(self, eye: F64, subject: Subject) -> bool:
        """Whether the eye has a right to be below the ground, as it has in a tunnel."""
        return False

    def _move(self) -> None:
        """To be called when the role's place jumps."""
        self._glide.start(self.seen)

    def _look_round(self, steering: Steering) -> bool:
        """True if the player did."""
        right_r, up_r = steering.turn_r(self.field_of_view_r)
        self.yaw_r += right_r
        self.pitch_r = min(max(self.pitch_r + up_r, -_STEEPEST_R), _STEEPEST_R)
        return bool(right_r or up_r)

    def _zoom(self, steering: Steering) -> None:
        self.field_of_view_r = min(max(self.field_of_view_r / ZOOM_PER_CLICK**steering.scroll, 0.1), 1.5)

    def _from_car(self, rake: Rake, car: int, local_m: tuple[float, float, float]) -> View:
        """The gaze is taken from the car's own front."""
        pitch_r = self.pitch_r + rake.rise(car, self.yaw_r)
        return View(rake.point(car, local_m), rake.heading_r(car) + self.yaw_r, pitch_r, self.field_of_view_r)


def in_tunnel_with(rake: Rake, eye: F64, subject: Subject) -> bool:
    """Whether the eye is beside a part of the train that is in a tunnel."""
    away_m, car = rake.nearest(eye)
    return away_m < 6 and subject.is_in_tunnel(rake.point(car, (0, 0, rake.local(car, eye)[2])))
