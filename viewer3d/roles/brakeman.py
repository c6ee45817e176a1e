"""The brakemen, who ride on the cars' steps or walk beside them, and work whatever is within their reach.

`_jobs` is the one list of what can be done at a place: the prompt shows it, and the keys do it.
"""

from typing import NamedTuple

from common.arrays import F64
from simulator import commands as to
from simulator.shunting import POINTS_REACH_M, AtHand, LookRound, NearCar, NearJoint
from viewer3d.frame import Groups, Row
from viewer3d.panels.readouts import distance_text
from viewer3d.roles.bindings import Role
from viewer3d.roles.camera import Answer
from viewer3d.roles.keys import KeyNames
from viewer3d.roles.steering import TURN_RPS, Steering
from viewer3d.roles.subject import Berth, Subject
from viewer3d.roles.trainman import NOT_OFF, NOT_ON, Trainman, joint, number_of
from viewer3d.view import View

_POINTS_IN_SIGHT_M = 120.0
_AT_THE_JOINT_M = 2.5
_OUT_OF_REACH = {
    "work.points": "There are no points within reach",
    "work.coupling": "You are not beside a coupling",
    "work.hose": "You are not beside a coupling",
    "work.cock.ahead": "There is no such cock within reach",
    "work.cock.behind": "There is no such cock within reach",
    "work.handbrake": "You are not beside a car",
    "work.handbrake.across": "You are not beside a coupling",
}


class Job(NamedTuple):
    does: str
    answer: Answer


class Brakeman(Trainman):
    role = Role.BRAKEMAN

    def __init__(self, subject: Subject, *, front: bool) -> None:
        super().__init__("Front brakeman" if front else "Rear brakeman", joint(subject.own, 0))
        self._is_front, self._has_begun = front, False

    def enter(self, previous: View, subject: Subject) -> str:
        if not self._has_begun:
            self._has_begun = True
            self._go_home(subject)
        return self.name

    def again(self, subject: Subject) -> str:
        """Back to his own end of the player's train, on foot if he is on foot."""
        return self._go_to(self._home(subject), subject)

    def press(self, id_: str, subject: Subject) -> Answer:
        if id_ in _OUT_OF_REACH:
            job = self._jobs(self._at_hand(subject)).get(id_)
            return job.answer if job else _OUT_OF_REACH[id_]
        here = self._nearest_end(subject) if self._walker else self._berth
        rake, number = here.rake, number_of(here)
        match id_:
            case "brakeman.forward" | "brakeman.back":
                way = 1 if id_ == "brakeman.back" else -1
                is_short_of_it = self.afoot and way * self._offset_m(here)[1] > _AT_THE_JOINT_M
                return self._go_to(joint(rake, number if is_short_of_it else number + way), subject)
            case "brakeman.front" | "brakeman.rear":
                rake = subject.own if self._walker else rake
                return self._go_to(joint(rake, len(rake.cars) * (id_ == "brakeman.rear")), subject)
            case "brakeman.down" | "brakeman.aboard":
                return self._climb(here, subject, down=id_ == "brakeman.down")
        return ""

    def prompt(self, subject: Subject, keys: KeyNames, *, metric: bool) -> Groups:
        at_hand = self._at_hand(subject)
        rows = [
            Row(job.does, keys.of(id_)) for id_, job in self._jobs(at_hand).items() if not isinstance(job.answer, str)
        ]
        if (points := at_hand.points) and POINTS_REACH_M < points.distance_m < _POINTS_IN_SIGHT_M:
            rows.append(Row(f"Nearest points: {distance_text(points.distance_m, metric)}", ""))
        rows.append(Row("One car forward, back", keys.of("brakeman.forward", "brakeman.back")))
        climb = ("Climb aboard", "brakeman.aboard") if self._walker else ("Climb down", "brakeman.down")
        rows.append(Row(climb[0], keys.of(climb[1])))
        where = ("on foot" if self._walker else "riding") + _beside(at_hand.car, subject.own.id)
        return ((f"{self.name}, {where}", tuple(rows)),)

    def _home(self, subject: Subject) -> Berth:
        return joint(subject.own, 0 if self._is_front else len(subject.own.cars))

    def _go_home(self, subject: Subject) -> None:
        self._take_step(self._home(subject))

    def _go_to(self, berth: Berth, subject: Subject) -> str:
        was_afoot = self.afoot
        self._take_step(berth, self._side_of(self._nearest_end(subject) if was_afoot else self._berth))
        if was_afoot:
            self._stand_beside(subject)
        number, count = number_of(berth), len(berth.rake.cars)
        ends = {0: "at the front of the train", count: "at the rear of the train"}
        return f"{self.name}: {ends.get(number, f'coupling {number} of {count - 1}')}"

    def _climb(self, here: Berth, subject: Subject, *, down: bool) -> str:
        if down != self.afoot:
            if not here.rake.is_standing(here.car):
                return NOT_OFF if down else NOT_ON
            if down:
                self._stand_beside(subject)
            else:
                self._take_step(here, self._side_of(here))
        return f"{self.name}: {'on the ground' if down else f'riding on {here.rake.cars[here.car].name}'}"

    def _nearest_end(self, subject: Subject) -> Berth:
        feet_m = self._feet_m()
        _, rake, car = subject.nearest(feet_m)
        return Berth(rake, car, 1 if rake.local(car, feet_m)[2] > 0 else -1)

    def _offset_m(self, berth: Berth) -> tuple[float, float]:
        """How far he is from that end of a car: to the right of the train, and towards its front."""
        rake, car, end = berth
        x_m, _, z_m = rake.local(car, self._feet_m()).tolist()
        return rake.forward(car) * x_m, rake.forward(car) * (z_m - end * rake.cars[car].size_m[2] / 2)

    def _side_of(self, berth: Berth) -> int:
        return 1 if self._offset_m(berth)[0] > 0 else -1

    def _feet_m(self) -> F64:
        x_m, _, z_m = self._step_m
        return self._walker.feet_m if self._walker else self._berth.rake.point(self._berth.car, (x_m, 0, z_m))

    def _at_hand(self, subject: Subject) -> AtHand:
        x_m, y_m, z_m = self._feet_m().tolist()
        return subject.ask(LookRound((x_m, y_m, z_m)))

    def _jobs(self, at_hand: AtHand) -> dict[str, Job]:
        jobs, points, car = {}, at_hand.points, at_hand.car
        if points and points.distance_m <= POINTS_REACH_M:
            does = f"Throw the points, now set {'right' if points.set_right else 'left'}"
            jobs["work.points"] = Job(does, to.ThrowJunction(points.junction))
            if not self._walker:
                jobs["work.points"] = Job(does, "Climb down to throw the points")
        if car and car.joint:
            jobs |= _between_cars(car.train, car.joint)
        if car:
            jobs["work.handbrake"] = _handbrake(car.train, car.car, car.handbrake)
        if car and (at := car.joint) and at.is_coupled:
            across = (
                (at.car_ahead, at.handbrake_ahead) if car.car > at.car_ahead else (car.car + 1, at.handbrake_behind)
            )
            jobs["work.handbrake.across"] = _handbrake(car.train, *across)
        return jobs

    def _place(self, steering: Steering, subject: Subject) -> View:
        if berth := self._berth.found_again(subject, anywhere=True):
            self._berth = berth
        elif self._walker:
            self._berth = self._home(subject)
        else:
            self._go_home(subject)
        turn_s = steering.axis("brakeman.turn.left", "brakeman.turn.right", steering.sticks.move[0] * (not self.afoot))
        self.yaw_r += TURN_RPS * turn_s
        return self._outside(steering, subject)


def _between_cars(train: int, at: NearJoint) -> dict[str, Job]:
    jobs, ahead = {}, at.car_ahead
    if at.is_coupled:
        jobs["work.coupling"] = Job("Uncouple", to.Uncouple(ahead, train))
        jobs["work.hose"] = Job(f"{'Part' if at.hose else 'Join'} the hose", to.SetHose(ahead, not at.hose, train))
    for id_, car, is_open in (
        ("work.cock.ahead", ahead, at.cock_ahead),
        ("work.cock.behind", ahead + 1, at.cock_behind),
    ):
        if is_open is not None:
            does = f"{'Shut' if is_open else 'Open'} the angle cock of car {car + 1}"
            jobs[id_] = Job(does, to.SetAngleCock(car, car > ahead, not is_open, train))
    return jobs


def _handbrake(train: int, car: int, is_on: bool) -> Job:
    return Job(
        f"{'Release' if is_on else 'Put on'} the handbrake of car {car + 1}", to.SetHandbrake(car, not is_on, train)
    )


def _beside(near: NearCar | None, own: int) -> str:
    if near and near.train != own:
        return ", at loose stock"
    if near and near.joint and near.joint.is_coupled:
        return f", at cars {near.joint.car_ahead + 1} and {near.joint.car_ahead + 2}"
    return f", at car {near.car + 1}" if near else ""
