"""The passenger, in a seat of one of the train's coaches. On a train with none, he rides on a wagon's step."""

import math

from common.arrays import F64
from msts.stock_looks import Seat
from simulator.snapshot import CarLook
from viewer3d.moment import Stance, Where
from viewer3d.roles.bindings import Role
from viewer3d.roles.camera import Answer
from viewer3d.roles.steering import TURN_RPS, Steering
from viewer3d.roles.subject import Berth, Rake, Subject
from viewer3d.roles.trainman import Trainman, joint
from viewer3d.view import View

_TRAIN_HAS_NO_COACH = "this train has no coach, so you ride outside"


class Passenger(Trainman):
    role = Role.PASSENGER

    def __init__(self, subject: Subject) -> None:
        super().__init__("Passenger", joint(subject.own, 0))
        self._seat, self._has_begun = 0, False

    def enter(self, previous: View, subject: Subject) -> str:
        if not self._has_begun or not self._berth.found_again(subject):
            self._has_begun = True
            return self._settle(subject.own)
        return self.name

    def again(self, subject: Subject) -> str:
        return self._next_seat()

    def press(self, id_: str, subject: Subject) -> Answer:
        if id_ == "passenger.seat":
            return self._next_seat()
        cars = _open_to_him(subject.own)
        number = cars.index(self._berth.car) if self._berth.car in cars else 0
        moves = {"forward": number - 1, "back": number + 1, "front": 0, "rear": len(cars)}
        move = moves.get(id_.removeprefix("passenger."))
        return "" if move is None else self._sit(subject.own, cars[min(max(move, 0), len(cars) - 1)], 0)

    def _settle(self, rake: Rake) -> str:
        cars = _open_to_him(rake)
        return self._sit(rake, cars[0 if _seats(rake.cars[cars[0]]) else len(cars) // 2], 0)

    def _next_seat(self) -> str:
        return self._sit(self._berth.rake, self._berth.car, self._seat + 1)

    def _sit(self, rake: Rake, car: int, seat: int) -> str:
        if not _seats(rake.cars[car]):
            self._take_step(Berth(rake, car, rake.forward(car)), 1 if seat % 2 else -1)
            self._seat, self.yaw_r, self.pitch_r = seat, math.pi * (rake.forward(car) < 0), -0.05
            return f"{self.name}: {_TRAIN_HAS_NO_COACH}"
        seats, cars = _seats(rake.cars[car]), _open_to_him(rake)
        self._berth, self._seat = Berth(rake, car), seat % len(seats)
        down_deg, right_deg, *_ = (*seats[self._seat].start_deg, 0.0, 0.0)
        self.yaw_r, self.pitch_r = math.radians(right_deg), -math.radians(down_deg)
        self._move()
        return f"{self.name}: coach {cars.index(car) + 1} of {len(cars)}, seat {self._seat + 1} of {len(seats)}"

    def _place(self, steering: Steering, subject: Subject) -> View:
        if berth := self._berth.found_again(subject):
            self._berth = berth
        else:
            self._settle(subject.own)
        self.yaw_r += TURN_RPS * steering.axis("passenger.turn.left", "passenger.turn.right", steering.sticks.move[0])
        rake, car, _ = self._berth
        if not _seats(rake.cars[car]):
            return self._outside(steering, subject)
        self._look_round(steering)
        self._zoom(steering)
        # On his way along the train, the coach that is drawn round him is the one that he is passing through.
        passing = rake.nearest(self.seen.eye)[1] if self.seen and not self._glide.is_over else car
        self.stance = Stance(Where.COACH, passing if _seats(rake.cars[passing]) else car)
        x_m, y_m, z_m, *_ = (*_seats(rake.cars[car])[self._seat].head_m, 0.0, 0.0, 0.0)
        return self._from_car(rake, car, (x_m, y_m, z_m))

    def _is_covered(self, eye: F64, subject: Subject) -> bool:
        return self.stance.where == Where.COACH or super()._is_covered(eye, subject)


def _seats(look: CarLook) -> tuple[Seat, ...]:
    return look.interior.seats if look.interior else ()


def _open_to_him(rake: Rake) -> list[int]:
    """The cars that he may ride in, from the front: the coaches, or failing them any."""
    cars = [rake.rank(rank) for rank in range(len(rake.cars))]
    return [car for car in cars if _seats(rake.cars[car])] or cars
