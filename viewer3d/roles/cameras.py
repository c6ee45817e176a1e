"""The cameras. Each turns the player's steering and the pose of the train into a `View`.

They move in real time, so they work while the game is paused. `ROLES` lists them by the key that chooses each.
"""

import math
from collections.abc import Callable, Set
from typing import NamedTuple

import numpy as np

from common.arrays import F64, Records
from simulator.snapshot import CarLook
from viewer3d.view import FIELD_OF_VIEW_R, View, looking_at

_TURN_RPS = 1.3
_STEEPEST_R = math.radians(88)
_ZOOM_PER_CLICK = 1.12
_ABOVE_GROUND_M = 0.9


class Steering(NamedTuple):
    real_s: float
    held: Set[str]
    pressed: Set[str]
    drag: tuple[float, float]
    scroll: float

    def axis(self, negative: str, positive: str) -> float:
        """Seconds of movement this frame, with Shift for fast and Ctrl for slow."""
        pace = 6.0 if "Shift" in self.held else 0.15 if "Ctrl" in self.held else 1.0
        return ((positive in self.held) - (negative in self.held)) * pace * self.real_s


class Subject(NamedTuple):
    """The player's train, and the world round it."""

    cars: tuple[CarLook, ...]
    poses: Records
    cab: int
    turned: bool
    """The driver faces the back of his car."""
    ground_height_m: Callable[[float, float], float]
    line_ahead: Callable[[float], F64]
    """Points on the track every `LINE_STEP_M`, for up to so many metres."""

    def point(self, car: int, local_m: tuple[float, float, float]) -> F64:
        return np.asarray(self.poses["origin"][car] + self.poses["rotation"][car] @ local_m)

    def heading_r(self, car: int) -> float:
        forward = self.poses["rotation"][car, :, 2]
        return math.atan2(forward[0], forward[2])

    def above_ground(self, eye: F64) -> F64:
        floor_m = self.ground_height_m(eye[0], eye[2]) + _ABOVE_GROUND_M
        return eye if eye[1] >= floor_m else np.array([eye[0], floor_m, eye[2]])


LINE_STEP_M = 10.0


class Camera:
    name = ""
    hidden_car = -1
    """The car that the eye is inside, which is not drawn."""

    def __init__(self) -> None:
        self.yaw_r = self.pitch_r = 0.0
        self.field_of_view_r = FIELD_OF_VIEW_R

    def take_over(self, previous: View) -> None:
        """Called when the player changes to this camera."""

    def view(self, steering: Steering, subject: Subject) -> View:
        raise NotImplementedError

    def _look_round(self, steering: Steering) -> None:
        by_keys = _TURN_RPS if "Alt" in steering.held else 0.0
        self.yaw_r += 2 * steering.drag[0] * self.field_of_view_r + by_keys * steering.axis("Left", "Right")
        self.pitch_r += 2 * steering.drag[1] * self.field_of_view_r + by_keys * steering.axis("Down", "Up")
        self.pitch_r = min(max(self.pitch_r, -_STEEPEST_R), _STEEPEST_R)

    def _zoom(self, steering: Steering) -> None:
        self.field_of_view_r = min(max(self.field_of_view_r / _ZOOM_PER_CLICK**steering.scroll, 0.1), 1.5)


class CabCamera(Camera):
    """The driver's eye, or with `side` -1 the fireman's. Right leans out of the window, and Left comes back in."""

    def __init__(self, name: str, side: int) -> None:
        super().__init__()
        self.name, self._side = name, side
        self._head_out, self._leaning = False, 0.0

    def take_over(self, previous: View) -> None:
        Camera.__init__(self)

    def view(self, steering: Steering, subject: Subject) -> View:
        self._look_round(steering)
        self._zoom(steering)
        self._head_out = "Right" in steering.pressed or (self._head_out and "Left" not in steering.pressed)
        self._leaning = min(max(self._leaning + (3 if self._head_out else -3) * steering.real_s, 0.0), 1.0)
        self.hidden_car = subject.cab if self._leaning < 0.9 else -1
        width_m, height_m, length_m = subject.cars[subject.cab].size_m
        x_m, y_m, z_m = subject.cars[subject.cab].eye_m or (0.6, 0.7 * height_m, length_m / 2 - 1.5)
        x_m += (math.copysign(width_m / 2 + 0.55, x_m) - x_m) * self._leaning
        facing, yaw_r = -1 if subject.turned else 1, self.yaw_r + math.pi * subject.turned
        rise = subject.poses["rotation"][subject.cab, 1, 2] * math.cos(yaw_r)
        eye = subject.point(subject.cab, (facing * self._side * x_m, y_m, facing * z_m))
        return View(eye, subject.heading_r(subject.cab) + yaw_r, self.pitch_r + rise - 0.04, self.field_of_view_r)


class OutsideCamera(Camera):
    """Circles a car and rides with it. Up, Down, Home and End move along the train."""

    def __init__(self, name: str, *, from_rear: bool) -> None:
        super().__init__()
        self.name, self._from_rear = name, from_rear
        self.yaw_r, self.pitch_r = (-0.5, -0.17) if from_rear else (math.pi + 0.6, -0.1)
        self._distance_m = 24.0
        self._cars_in = 0
        self._glide_m = np.zeros(3)

    def view(self, steering: Steering, subject: Subject) -> View:
        self._look_round(steering)
        if "Alt" not in steering.held:
            self.yaw_r -= _TURN_RPS * steering.axis("Left", "Right")
        self._distance_m = min(max(self._distance_m / _ZOOM_PER_CLICK**steering.scroll, 5.0), 600.0)
        car = self._choose_car(steering, subject)
        origins = subject.poses["origin"]
        along = origins[max(car - 1, 0)] - origins[min(car + 1, len(origins) - 1)]
        flipped = along @ subject.poses["rotation"][car, :, 2] < 0
        target = origins[car] + self._glide_m + (0, 2.2, 0)
        aim = View(target, subject.heading_r(car) + math.pi * flipped + self.yaw_r, self.pitch_r)
        eye = target - np.multiply(aim.axes()[2], self._distance_m)
        in_tunnel = subject.ground_height_m(target[0], target[2]) > target[1]
        return looking_at(eye if in_tunnel else subject.above_ground(eye), target)

    def _choose_car(self, steering: Steering, subject: Subject) -> int:
        last = len(subject.cars) - 1
        was = max(last - self._cars_in, 0) if self._from_rear else min(self._cars_in, last)
        moves = {"Up": max(was - 1, 0), "Down": min(was + 1, last), "Home": 0, "End": last}
        car = next((to for key, to in moves.items() if key in steering.pressed), was)
        self._cars_in = last - car if self._from_rear else car
        self._glide_m *= math.exp(-6 * steering.real_s)
        if car != was:
            self._glide_m += subject.poses["origin"][was] - subject.poses["origin"][car]
        return car


class LinesideCamera(Camera):
    """Waits beside the line ahead, watches the engine go by, and goes on ahead again."""

    name = "Lineside"
    _AHEAD_M = 110.0
    _LEFT_BEHIND_M = 170.0

    def __init__(self) -> None:
        super().__init__()
        self._eye: F64 | None = None
        self._side = 1

    def take_over(self, previous: View) -> None:
        self._eye = None

    def view(self, steering: Steering, subject: Subject) -> View:
        self._zoom(steering)
        target = subject.point(subject.cab, (0, 2.2, 0))
        if self._eye is None or np.linalg.norm(target - self._eye) > self._LEFT_BEHIND_M:
            self._eye = self._next_spot(subject)
        eye = subject.above_ground(self._eye)
        closer = min(max(45 / float(np.linalg.norm(target - eye)), 0.45), 1.0)
        return looking_at(eye, target, self.field_of_view_r * closer)

    def _next_spot(self, subject: Subject) -> F64:
        """On the side where the ground is lower, so that no bank hides the train; on level ground, sides alternate."""
        line = subject.line_ahead(self._AHEAD_M)
        x, _, z = line[-1] - line[-2] if len(line) > 1 else subject.poses["rotation"][subject.cab, :, 2]
        right = np.array([z, 0, -x]) / max(math.hypot(x, z), 1e-6)
        self._side = -self._side
        spots: list[F64] = [line[-1] + right * (7.5 * side) + (0, 2.4, 0) for side in (self._side, -self._side)]
        return min(spots, key=lambda spot: subject.above_ground(spot)[1])


class RidingCamera(Camera):
    """At a fixed place on the train: `along` is 0 on the first car and 1 on the last."""

    def __init__(self, name: str, along: float) -> None:
        super().__init__()
        self.name, self._along = name, along

    def view(self, steering: Steering, subject: Subject) -> View:
        self._look_round(steering)
        self._zoom(steering)
        car = round(self._along * (len(subject.cars) - 1))
        width_m, _, length_m = subject.cars[car].size_m
        origins = subject.poses["origin"]
        facing = 1 if (origins[0] - origins[-1]) @ subject.poses["rotation"][car, :, 2] >= 0 else -1
        eye = subject.point(car, (facing * (width_m / 2 + 0.6), 2.5, facing * (0.5 - self._along) * length_m))
        backward = (facing < 0) != (self._along == 1)
        return View(eye, subject.heading_r(car) + math.pi * backward + self.yaw_r, self.pitch_r, self.field_of_view_r)


class FreeCamera(Camera):
    """Starts where the last camera was. Arrows move it over the ground, faster the higher it is."""

    name = "Free camera"

    def __init__(self) -> None:
        super().__init__()
        self._eye = np.zeros(3)

    def take_over(self, previous: View) -> None:
        self._eye, self.yaw_r, self.pitch_r, self.field_of_view_r = previous

    def view(self, steering: Steering, subject: Subject) -> View:
        self._look_round(steering)
        self._zoom(steering)
        right, up, ahead = (
            steering.axis(*keys) for keys in (("Left", "Right"), ("Page Down", "Page Up"), ("Down", "Up"))
        )
        if (right or up or ahead) and "Alt" not in steering.held:
            height_m = self._eye[1] - subject.ground_height_m(self._eye[0], self._eye[2])
            sine, cosine = math.sin(self.yaw_r), math.cos(self.yaw_r)
            move = np.array([right * cosine + ahead * sine, 0.6 * up, ahead * cosine - right * sine])
            self._eye = subject.above_ground(self._eye + move * (18 + min(max(height_m, 0), 300) / 2))
        return View(self._eye, self.yaw_r, self.pitch_r, self.field_of_view_r)


class FlyingCamera(Camera):
    """Runs along the player's track at a steady speed, ahead of the train, to show how scenery streams in."""

    name = "Flying"

    def __init__(self, speed_mps: float) -> None:
        super().__init__()
        self._speed_mps, self._flown_m = speed_mps, 0.0
        self._line: F64 | None = None

    def view(self, steering: Steering, subject: Subject) -> View:
        if self._line is None:
            self._line = subject.line_ahead(1e6) + np.array([0, 5.0, 0])
        self._flown_m += self._speed_mps * steering.real_s
        flown_m = min(self._flown_m, (len(self._line) - 2) * LINE_STEP_M)
        return looking_at(self._at(self._line, flown_m), self._at(self._line, flown_m + 60) - (0, 2, 0))

    @staticmethod
    def _at(line: F64, distance_m: float) -> F64:
        index, fraction = divmod(max(distance_m, 0) / LINE_STEP_M, 1)
        before, after = line.take([int(index), int(index) + 1], axis=0, mode="clip")
        return np.asarray(before + (after - before) * fraction)


FREE_ROLE = 8
ROLES: dict[int, Callable[[], Camera]] = {
    1: lambda: CabCamera("Driver", 1),
    2: lambda: OutsideCamera("Outside, front", from_rear=False),
    3: lambda: OutsideCamera("Outside, rear", from_rear=True),
    4: LinesideCamera,
    5: lambda: RidingCamera("Passenger", 0.5),
    6: lambda: RidingCamera("Front brakeman", 0),
    7: lambda: RidingCamera("Rear brakeman", 1),
    FREE_ROLE: FreeCamera,
    9: lambda: CabCamera("Fireman", -1),
}
