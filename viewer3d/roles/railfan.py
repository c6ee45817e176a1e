"""The railfans. Each circles a car and rides with it, or stands on the ground and watches it go by.

One that has been put somewhere stays there until it is moved. The lineside one, until then, keeps going on ahead, and
the others step out from behind canopies and buildings when the train stops.
"""

import math
from collections.abc import Callable
from concurrent.futures import Future

import numpy as np

from common.arrays import F64
from simulator.queries import LineAhead
from viewer3d.frame import Groups, Row
from viewer3d.roles.bindings import Role
from viewer3d.roles.camera import Answer, Camera, in_tunnel_with
from viewer3d.roles.keys import KeyNames
from viewer3d.roles.steering import TURN_RPS, ZOOM_PER_CLICK, Steering
from viewer3d.roles.subject import Rake, Subject
from viewer3d.roles.walking import Walker
from viewer3d.view import View, looking_at

_MIDDLE_M = (0.0, 2.2, 0.0)
AHEAD = LineAhead(110.0, 10.0)
_LEFT_BEHIND_M, _ASIDE_M = 170.0, 7.5
_OUT_OF_SIGHT_M = 800.0
_UNDER_ROOFS_R = -0.03
_SIGHTS = ((0.0, 2.2), (-0.4, 2.2), (0.4, 2.2), (-0.2, 3.4), (0.2, 3.4))
"""What he wants to see of a car: along it as a share of its length, and the height."""
_SAME_STOP_M, _OUT_OF_STATION_M = 10.0, 200.0

Clearest = Callable[[F64, F64], Future[int | None]]
"""Asks a worker from which of some eyes the scenery hides the fewest of some points."""


class Railfan(Camera):
    role = Role.RAILFAN

    def __init__(self, name: str, *, from_rear: bool = False) -> None:
        super().__init__(name)
        self.watched: int | None = None
        """The id of a train other than the player's."""
        self._from_rear, self._cars_in = from_rear, 0
        self.yaw_r, self.pitch_r = self._circling_r = (-0.5, -0.17) if from_rear else (math.pi + 0.6, -0.1)
        self._distance_m = 24.0
        self._walker: Walker | None = None
        self._closer = 1.0
        self._follows = True
        """On foot, his eyes stay on the train until the player looks elsewhere."""
        self._usual_r, self._is_steered = self._circling_r, False
        self._stopped_at_m = np.full(3, np.inf)
        self._coming: tuple[Future[int | None], list[tuple[float, float]]] | None = None

    @property
    def is_ready(self) -> bool:
        return not self._coming

    @property
    def afoot(self) -> bool:
        return self._walker is not None

    def again(self, subject: Subject) -> str:
        return self._ride()

    def stand_off(self) -> None:
        """High enough to see the train over a station's roofs."""
        self.pitch_r, self._distance_m, self._is_steered = -0.5, 60.0, True

    def keep_in_sight(self, subject: Subject, clearest: Clearest) -> None:
        """Once at each stop, he tries the other side, then under the roofs, then close to the track.

        Beyond the station he is back at his usual height, which clears fences and other trains.
        """
        if self._is_steered or self.afoot:
            self._coming = None
        elif not self._coming:
            self._ask_round(subject, clearest)
        if self._coming and self._coming[0].done():
            (answer, angles_r), self._coming = self._coming, None
            self.yaw_r, self.pitch_r = self._circling_r = angles_r[answer.result() or 0]

    def press(self, id_: str, subject: Subject) -> Answer:
        if id_ == "railfan.ride":
            return self._ride()
        if id_ == "railfan.down":
            self._stand((self.seen or self._place(Steering(), subject)).eye, subject)
            return f"{self.name}: on the ground"
        rake = self._rake(subject)
        rank = rake.rank(self._car(rake))
        moves = {"railfan.forward": rank - 1, "railfan.back": rank + 1, "railfan.front": 0, "railfan.rear": rake.last}
        if id_ not in moves:
            return ""
        rank = min(max(moves[id_], 0), rake.last)
        self._cars_in = rake.last - rank if self._from_rear else rank
        self._move()
        if self._walker:
            car = self._car(rake)
            ahead_m = rake.forward(car) * (1 if id_ == "railfan.front" else -1) * (rake.cars[car].size_m[2] / 2 + 14)
            self._stand(rake.point(car, (_ASIDE_M, 0, ahead_m)), subject)
        return f"{self.name}: car {rank + 1} of {rake.last + 1}"

    def prompt(self, subject: Subject, keys: KeyNames, *, metric: bool) -> Groups:
        if self._walker and self._rake(subject).nearest(self._walker.feet_m)[0] > _OUT_OF_SIGHT_M:
            return (("The train is far away", (Row("Ride with it", keys.of("railfan.ride")),)),)
        return ()

    def _rake(self, subject: Subject) -> Rake:
        return subject.rake(self.watched) or subject.own

    def _car(self, rake: Rake) -> int:
        return rake.rank(rake.last - self._cars_in if self._from_rear else self._cars_in)

    def _ask_round(self, subject: Subject, clearest: Clearest) -> None:
        rake = self._rake(subject)
        car = self._car(rake)
        gone_m = math.dist(rake.origins[car], self._stopped_at_m)
        if gone_m > _OUT_OF_STATION_M:
            self.yaw_r, self.pitch_r = self._circling_r = self._usual_r
        if not rake.is_standing(car) or gone_m < _SAME_STOP_M:
            return
        self._stopped_at_m, (yaw_r, pitch_r) = rake.origins[car].copy(), self._usual_r
        aside_r = math.remainder(yaw_r, math.pi)
        tried = ((1, pitch_r), (1, _UNDER_ROOFS_R), (0.15, _UNDER_ROOFS_R))
        angles_r = [(yaw_r + (side * share - 1) * aside_r, pitch_r) for share, pitch_r in tried for side in (1, -1)]
        angles_r = list(dict.fromkeys([self._circling_r, *angles_r]))
        eyes = [subject.above_ground(self._eye(rake, car, *each)) for each in angles_r]
        sights = [rake.point(car, (0, up_m, along * rake.cars[car].size_m[2])) for along, up_m in _SIGHTS]
        self._coming = clearest(np.array(eyes), np.array(sights)), angles_r

    def _eye(self, rake: Rake, car: int, yaw_r: float, pitch_r: float) -> F64:
        aim = View(rake.point(car, _MIDDLE_M), rake.heading_r(car, rake.forward(car)) + yaw_r, pitch_r)
        return np.asarray(aim.eye - np.multiply(aim.axes()[2], self._distance_m))

    def _ride(self) -> str:
        if self._walker:
            self._walker, (self.yaw_r, self.pitch_r) = None, self._circling_r
            self._move()
        return f"{self.name}: riding with the train"

    def _stand(self, above_m: F64, subject: Subject) -> None:
        """Below that point, but clear of the track that the train is on."""
        rake = self._rake(subject)
        _, car = rake.nearest(above_m)
        x_m, _, z_m = rake.local(car, above_m).tolist()
        self._walker = Walker(rake.point(car, (math.copysign(max(abs(x_m), 3.5), x_m), 0, z_m)), subject)
        self._follows = True
        self._move()

    def _place(self, steering: Steering, subject: Subject) -> View:
        rake = self._rake(subject)
        car = self._car(rake)
        target = rake.point(car, _MIDDLE_M)
        if self._walker:
            return self._watch(self._walker, target, steering, subject)
        circled = steering.axis("circle.left", "circle.right", steering.sticks.move[0])
        nearer = steering.scroll + 8 * steering.sticks.move[1] * steering.real_s
        self._is_steered |= bool(self._look_round(steering) or circled or nearer)
        self.yaw_r -= TURN_RPS * circled
        self._circling_r = self.yaw_r, self.pitch_r
        self._distance_m = min(max(self._distance_m / ZOOM_PER_CLICK**nearer, 5.0), 600.0)
        eye = self._eye(rake, car, self.yaw_r, self.pitch_r)
        return (
            looking_at(subject.above_ground(eye), target)
            if not self._is_in_tunnel(subject)
            else _in_bore(rake, car, eye)
        )

    def _watch(self, walker: Walker, target: F64, steering: Steering, subject: Subject) -> View:
        self._zoom(steering)
        walker.walk(steering, self.yaw_r, subject)
        if self._follows:
            _, self.yaw_r, self.pitch_r, _ = looking_at(walker.eye, target)
            self._closer = min(max(45 / max(math.dist(target, walker.eye), 1), 0.45), 1.0)
        self._follows &= not self._look_round(steering)
        return View(walker.eye, self.yaw_r, self.pitch_r, self.field_of_view_r * self._closer)

    def _is_in_tunnel(self, subject: Subject) -> bool:
        rake = self._rake(subject)
        return subject.is_in_tunnel(rake.origins[self._car(rake)])

    def _is_covered(self, eye: F64, subject: Subject) -> bool:
        if self._walker:
            return self._walker.is_in_tunnel
        return self._is_in_tunnel(subject) or in_tunnel_with(self._rake(subject), eye, subject)


def _in_bore(rake: Rake, car: int, eye: F64) -> View:
    """In a tunnel he keeps close in, between the train and the wall."""
    x_m, _, z_m = rake.local(car, eye).tolist()
    beside_m = math.copysign(rake.cars[car].size_m[0] / 2 + 0.6, x_m)
    return looking_at(rake.point(car, (beside_m, 3.2, min(max(z_m, -25), 25))), rake.point(car, _MIDDLE_M))


class LinesideFan(Railfan):
    def __init__(self) -> None:
        super().__init__("Lineside railfan")
        self._goes_ahead, self._side = True, 1

    @property
    def afoot(self) -> bool:
        return self._goes_ahead or super().afoot

    def again(self, subject: Subject) -> str:
        self._goes_ahead, self._walker = True, None
        self.leave()
        return f"{self.name}: waiting ahead of the train"

    def press(self, id_: str, subject: Subject) -> Answer:
        self._keep_ahead(subject)
        self._goes_ahead &= not id_.startswith(("railfan.", "walk."))
        return super().press(id_, subject)

    def _place(self, steering: Steering, subject: Subject) -> View:
        self._goes_ahead &= not (self._walker and any(steering.sticks.move))
        self._keep_ahead(subject)
        return super()._place(steering, subject)

    def _keep_ahead(self, subject: Subject) -> None:
        """On the side where the ground is lower, so that no bank hides the train; on level ground, sides alternate."""
        rake = self._rake(subject)
        car = subject.cab.car if rake is subject.own else 0
        if not self._goes_ahead or (self._walker and math.dist(rake.origins[car], self._walker.eye) < _LEFT_BEHIND_M):
            return
        line = subject.ask(AHEAD) if rake is subject.own else np.empty((0, 3))
        if len(line) < 2:
            line = np.array([rake.point(car, (0, 0, rake.forward(car) * ahead_m)) for ahead_m in (0, 40)])
        x, _, z = line[-1] - line[-2]
        right = np.array([z, 0, -x]) / max(math.hypot(x, z), 1e-6)
        self._side, self._cars_in, self._follows = -self._side, rake.rank(car), True
        spots: list[F64] = [line[-1] + right * (_ASIDE_M * side) for side in (self._side, -self._side)]
        spot = min(spots, key=lambda spot: subject.above_ground(spot + _MIDDLE_M)[1])
        self._walker = Walker(spot, subject, lowest_m=spot[1])
