"""The engineer and the fireman: in a cab, leaning out of it, at an end of the train, or on the ground beside it.

Inside, `CabViewer.aim` says where the eye is. Whichever cab they visit, the train is driven from the driver's.
"""

import math
from collections.abc import Callable

from common.arrays import F64
from physics.controls import Control
from simulator.snapshot import CarLook
from viewer3d.cabs.aim import Aim
from viewer3d.frame import Groups, Row
from viewer3d.moment import Stance, Where
from viewer3d.roles.bindings import Role
from viewer3d.roles.camera import Answer
from viewer3d.roles.keys import KeyNames
from viewer3d.roles.steering import TURN_RPS, Steering
from viewer3d.roles.subject import Berth, Subject
from viewer3d.roles.trainman import NOT_OFF, NOT_ON, Trainman, joint
from viewer3d.view import FIELD_OF_VIEW_R, View

_LEANS_OUT_M = 0.55
_FIRING = (
    ("One shovelful", "shovel"),
    ("Firing faster, slower", "firing.faster", "firing.slower"),
    ("Injectors on or off", "injector_1.on_or_off", "injector_2.on_or_off"),
    ("Dampers open, shut", "dampers.open", "dampers.shut"),
    ("Blower more, less", "blower.more", "blower.less"),
    ("Hand back the shovel", "firing.by_hand"),
)

Aiming = Callable[[CarLook, Stance, tuple[float, float], float, float], Aim]


class Crewman(Trainman):
    def __init__(self, role: Role, aim: Aiming, subject: Subject) -> None:
        super().__init__(role.value, _driving_cab(subject))
        self.role, self._aim = role, aim
        self._where = Where.CAB
        self._is_at_controls = True
        """He goes with the driver, when that changes cab."""

    def enter(self, previous: View, subject: Subject) -> str:
        if self._is_left_behind(subject):
            return f"{self.name}: on the ground, until the train stops"
        self._board(_driving_cab(subject), subject)
        return self.name

    def again(self, subject: Subject) -> str:
        own = subject.own
        if self._walker or self._where == Where.OUTSIDE:
            return self._climb_aboard(subject)
        cabs = _cabs(subject)
        number = (cabs.index(self._berth.car) + 1) % len(cabs) if self._berth.car in cabs else 0
        self._board(Berth(own, cabs[number]), subject)
        if len(cabs) == 1:
            return f"{self.name}: this train has no other cab"
        self.leave()  # He is somebody else now, so the view cuts.
        return f"{self.name}: {number + 1} of {len(cabs)}, {own.cars[cabs[number]].name}"

    def press(self, id_: str, subject: Subject) -> Answer:
        match id_:
            case "head.out" | "head.back_in":
                return self._lean(out=id_ == "head.out")
            case "crew.front" | "crew.rear":
                return self._go_to_end(subject, front=id_ == "crew.front")
            case "crew.down":
                return self._climb_down(subject)
            case "crew.aboard":
                return self._climb_aboard(subject)
        return ""

    def prompt(self, subject: Subject, keys: KeyNames, *, metric: bool) -> Groups:
        if self._walker:
            return ((f"{self.name}, on the ground", (Row("Climb aboard", keys.of("crew.aboard")),)),)
        if self.role != Role.FIREMAN or subject.driven.car_class != "steam" or not self._is_at_controls:
            return ()
        if any(handle.control == Control.FIRING_RATE for handle in subject.cab.handles):
            return (("You are firing", tuple(Row(does, keys.of(*ids)) for does, *ids in _FIRING)),)
        return (("The engine is being fired for you", (Row("Take the shovel", keys.of("firing.by_hand")),)),)

    def _board(self, berth: Berth, subject: Subject) -> None:
        self._is_at_controls = berth.car == subject.cab.car
        rake, car, _ = berth
        # The last car's cab looks out of the train, even where its file has the shape turned and not the car.
        faces_out = rake.rank(car) == rake.last and rake.cars[car].car_class != "steam"
        visited = berth._replace(end=-rake.forward(car) if faces_out else 1)
        self._berth = _driving_cab(subject) if self._is_at_controls else visited
        self._where, self._walker = Where.CAB, None
        self._move()

    def _lean(self, *, out: bool) -> str:
        if self._where == Where.OUTSIDE or (self._where == Where.CAB and not out):
            return "" if self._where == Where.CAB else f"{self.name}: you are not in a cab"
        looks_back = self._where == Where.HEAD_OUT and math.cos(self.yaw_r) * self._berth.end > 0
        self.yaw_r = math.pi * ((self._berth.end < 0) != looks_back)
        self.pitch_r, self.field_of_view_r = -0.04, FIELD_OF_VIEW_R
        self._where = Where.HEAD_OUT if out else Where.CAB
        self._move()
        return f"{self.name}: " + ("head in" if not out else "head out, looking back" if looks_back else "head out")

    def _go_to_end(self, subject: Subject, *, front: bool) -> str:
        own, was_afoot = subject.own, self.afoot
        berth = joint(own, 0 if front else len(own.cars))
        if not was_afoot and berth.car in _cabs(subject):
            self._board(berth, subject)
        else:
            self._take_step(berth, -1 if self.role == Role.FIREMAN else 1)
            self._where, self._is_at_controls = Where.OUTSIDE, False
        if was_afoot:
            self._stand_beside(subject)
        return f"{self.name}: at the {'front' if front else 'rear'} of the train"

    def _climb_down(self, subject: Subject) -> str:
        if not self._walker:
            if not self._berth.rake.is_standing(self._berth.car):
                return NOT_OFF
            x_m, _, z_m = self._window_m()
            in_cab, self._where = self._where != Where.OUTSIDE, Where.OUTSIDE
            self._side = int(math.copysign(1, x_m)) if in_cab else self._side
            self._stand_beside(subject, z_m if in_cab else None)
        return f"{self.name}: on the ground"

    def _climb_aboard(self, subject: Subject) -> str:
        if self._is_left_behind(subject):
            return NOT_ON
        self._board(_driving_cab(subject), subject)
        return f"{self.name}: in the cab"

    def _is_left_behind(self, subject: Subject) -> bool:
        return self.afoot and not subject.own.is_standing(subject.cab.car)

    def _window_m(self) -> tuple[float, float, float]:
        """Where his head is when he leans out: as the engine's file says, if that is outside the body."""
        rake, car, end = self._berth
        look = rake.cars[car]
        width_m, height_m, length_m = look.size_m
        engine = look.vehicle and look.vehicle.engine
        given_m = engine.head_out_m if engine and len(engine.head_out_m) == 3 and any(engine.head_out_m) else None
        x_m, y_m, z_m = given_m or look.eye_m or (1.0, 0.7 * height_m, length_m / 2 - 1.5)
        seat_m = look.vehicle.wagon.cab_eye_m if look.vehicle else ()  # Files give the right side, wherever he sits.
        x_m = math.copysign(max(abs(x_m), width_m / 2 + _LEANS_OUT_M), seat_m[0] if seat_m else x_m)
        along = 1 if look.car_class == "steam" else end  # A footplate has no second end to walk to.
        return along * x_m * (-1 if self.role == Role.FIREMAN else 1), y_m, along * z_m

    def _place(self, steering: Steering, subject: Subject) -> View:
        berth = _driving_cab(subject) if self._is_at_controls else self._berth.found_again(subject)
        if berth and berth.end != self._berth.end:
            self.yaw_r += math.pi * (self._where == Where.HEAD_OUT)
        if berth or self._walker:
            self._berth = berth or _driving_cab(subject)
        else:
            self._board(_driving_cab(subject), subject)
        if self._where == Where.OUTSIDE:
            return self._outside(steering, subject)
        rake, car, end = self._berth
        stance = Stance(self._where, car, end < 0, self.role == Role.FIREMAN)
        up_r = TURN_RPS / 2 * steering.axis("pan.lower", "pan.higher", steering.sticks.move[1])
        # On his way in, the cab is not drawn round him until he is there.
        self.stance = stance if self._glide.is_over else stance._replace(where=Where.HEAD_OUT)
        if self._where == Where.HEAD_OUT:
            self.pitch_r += up_r
            self._look_round(steering)
            self._zoom(steering)
            return self._from_car(rake, car, self._window_m())
        right_r, more_up_r = steering.turn_r(self.field_of_view_r)
        aim = self._aim(rake.cars[car], stance, (right_r, up_r + more_up_r), steering.scroll, subject.aspect)
        eye_m, self.yaw_r, self.pitch_r, self.field_of_view_r = aim
        return self._from_car(rake, car, eye_m)

    def _move(self) -> None:
        """Nothing glides if he is only put where he already is."""
        berth, stance = self._berth, self.stance
        if (self._where, berth.car, berth.end < 0) != stance[:3] or self._where != Where.CAB:
            super()._move()

    def _is_covered(self, eye: F64, subject: Subject) -> bool:
        return self.stance.where == Where.CAB or super()._is_covered(eye, subject)


def _cabs(subject: Subject) -> list[int]:
    """From the front. A booster or a motor coach is an engine with no cab."""
    own = subject.own
    return [car for car in map(own.rank, range(len(own.cars))) if car == subject.cab.car or _has_cab(own.cars[car])]


def _has_cab(look: CarLook) -> bool:
    vehicle = look.vehicle
    return bool(vehicle and vehicle.engine and (vehicle.engine.cab_view or vehicle.wagon.cab_eye_m))


def _driving_cab(subject: Subject) -> Berth:
    return Berth(subject.own, subject.cab.car, -1 if subject.cab.turned else 1)
