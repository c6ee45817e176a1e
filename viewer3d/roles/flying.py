"""The cameras that belong to nobody: the free one, and one that flies along the line to show scenery streaming in."""

import math

import numpy as np

from common.arrays import F64
from simulator.queries import LineAhead
from viewer3d.roles.camera import Camera
from viewer3d.roles.steering import Steering
from viewer3d.roles.subject import Subject
from viewer3d.roles.walking import level_step
from viewer3d.view import View, looking_at

_LINE_STEP_M = 10.0


class FreeCamera(Camera):
    """Starts where the last camera was, and moves faster the higher it is."""

    def __init__(self) -> None:
        super().__init__("Free camera")
        self._eye = np.zeros(3)

    def enter(self, previous: View, subject: Subject) -> str:
        self._eye, self.yaw_r, self.pitch_r, self.field_of_view_r = previous
        return self.name

    def _place(self, steering: Steering, subject: Subject) -> View:
        self._look_round(steering)
        self._zoom(steering)
        right = steering.axis("fly.left", "fly.right", 2 * steering.sticks.move[0])
        ahead = steering.axis("fly.back", "fly.forward", 2 * steering.sticks.move[1])
        # A gamepad has no keys to spare for rising, so it flies the way that it looks.
        up = steering.axis("fly.lower", "fly.higher", 3 * steering.sticks.move[1] * math.sin(self.pitch_r))
        if right or ahead or up:
            height_m = self._eye[1] - subject.ground_height_m(self._eye[0], self._eye[2])
            move = level_step(self.yaw_r, right, ahead) + np.array([0, 0.6 * up, 0])
            self._eye = subject.above_ground(self._eye + move * (18 + min(max(height_m, 0), 300) / 2))
        return View(self._eye, self.yaw_r, self.pitch_r, self.field_of_view_r)


class FlyingCamera(Camera):
    """Runs along the player's track at a steady speed, ahead of the train."""

    def __init__(self, speed_mps: float) -> None:
        super().__init__("Flying")
        self._speed_mps, self._flown_m = speed_mps, 0.0
        self._line: F64 | None = None

    def _place(self, steering: Steering, subject: Subject) -> View:
        if self._line is None:
            self._line = subject.ask(LineAhead(1e6, _LINE_STEP_M)) + np.array([0, 5.0, 0])
        self._flown_m += self._speed_mps * steering.real_s
        flown_m = min(self._flown_m, (len(self._line) - 2) * _LINE_STEP_M)
        return looking_at(_at(self._line, flown_m), _at(self._line, flown_m + 60) - (0, 2, 0))


def _at(line: F64, distance_m: float) -> F64:
    index, fraction = divmod(max(distance_m, 0) / _LINE_STEP_M, 1)
    before, after = line.take([int(index), int(index) + 1], axis=0, mode="clip")
    return np.asarray(before + (after - before) * fraction)
