"""All the roles, and which of them the player has. Each keeps its place while the player is somebody else.

`Cast.press` takes the ids that `keys.EFFECTS` has nothing for, and `Cast.view` is called once a frame.
"""

from common.arrays import F64
from physics.controls import Control
from simulator import commands as to
from simulator.dispatch.lumps import FIRST_ID
from viewer3d.frame import Groups
from viewer3d.roles.bindings import Role, Situation
from viewer3d.roles.brakeman import Brakeman
from viewer3d.roles.camera import Answer, Camera
from viewer3d.roles.crew import Aiming, Crewman
from viewer3d.roles.flying import FreeCamera
from viewer3d.roles.keys import KeyNames
from viewer3d.roles.passenger import Passenger
from viewer3d.roles.railfan import Clearest, LinesideFan, Railfan
from viewer3d.roles.steering import Steering
from viewer3d.roles.subject import Subject
from viewer3d.view import View, looking_at

FRONT_RAILFAN, FREE_ROLE = 2, 8
_NUMBERS = {
    "role.engineer": 1,
    "role.front": FRONT_RAILFAN,
    "role.rear": 3,
    "role.lineside": 4,
    "role.passenger": 5,
    "role.brakeman.front": 6,
    "role.brakeman.rear": 7,
    "role.free": FREE_ROLE,
    "role.fireman": 9,
}
_VISITOR_M = (-45.0, 28.0, -60.0)
"""From a place that is visited to the eye."""
_SEEKING_S, _SOUGHT_WITHIN_M = 3.0, 300.0
_SETS_IT_GOING = (
    to.MoveControl(Control.THROTTLE, 1),
    to.MoveControl(Control.TRAIN_BRAKE, -1),
    to.SetControl(Control.TRAIN_BRAKE, 0),
    to.MoveControl(Control.ENGINE_BRAKE, -1),
    to.SetAutopilot(True),
)


class Cast:
    def __init__(self, subject: Subject, aim: Aiming, number: int, start: View | None = None) -> None:
        """`number` is the role's usual key. With `start`, it is the free camera, from there."""
        self._subject, self._aim = subject, aim
        self._cameras = self._hired()
        self._number = FRONT_RAILFAN
        self._sought: tuple[F64, int, float] | None = None
        """The place and working of a train that is to be watched once it is in a snapshot, and for how much longer."""
        self.camera = self._cameras[self._number]
        self.seen = start or self.camera.view(Steering(), subject)
        self._choose(FREE_ROLE if start else number)
        self.seen = self.camera.view(Steering(), subject)

    @property
    def number(self) -> int:
        return self._number

    @property
    def situation(self) -> Situation:
        return Situation(self.camera.role, self._subject.driven.car_class, self.camera.afoot)

    @property
    def is_ready(self) -> bool:
        return not isinstance(self.camera, Railfan) or self.camera.is_ready

    def press(self, id_: str) -> Answer:
        if id_ == "role.next":
            return self._choose(self._number % len(_NUMBERS) + 1)
        if id_ in ("watch.next", "watch.your_own"):
            return self._watch(own=id_ == "watch.your_own")
        if id_ not in _NUMBERS:
            return self.camera.press(id_, self._subject)
        is_same = self.camera is self._cameras[_NUMBERS[id_]]
        return self.camera.again(self._subject) if is_same else self._choose(_NUMBERS[id_])

    def visit(self, point_m: F64, working: int | None) -> None:
        """Takes the free camera to a place. If a train's front is there, a railfan rides with it."""
        self.seen = looking_at(point_m + _VISITOR_M, point_m)
        self._choose(FREE_ROLE)
        self._sought = None if working is None else (point_m, working, _SEEKING_S)

    def refusal(self, command: to.Command) -> str:
        """Why the player cannot do that from where they are, if they cannot."""
        is_away = isinstance(self.camera, Crewman) and self.camera.afoot
        return "The train stays where it is until you climb aboard" if is_away and command in _SETS_IT_GOING else ""

    def prompt(self, keys: KeyNames, *, metric: bool) -> Groups:
        return self.camera.prompt(self._subject, keys, metric=metric)

    def view(self, steering: Steering, subject: Subject, clearest: Clearest | None = None) -> View:
        is_another_train, self._subject = subject.own.id != self._subject.own.id, subject
        if is_another_train:
            self._cameras = self._hired()
            self._choose(self._number)
        if self._sought:
            self._seek(*self._sought, steering.real_s)
        if clearest and isinstance(self.camera, Railfan):
            self.camera.keep_in_sight(subject, clearest)
        self.seen = self.camera.view(steering, subject)
        return self.seen

    def _hired(self) -> dict[int, Camera]:
        subject = self._subject
        return {
            1: Crewman(Role.ENGINEER, self._aim, subject),
            FRONT_RAILFAN: Railfan("Front railfan"),
            3: Railfan("Rear railfan", from_rear=True),
            4: LinesideFan(),
            5: Passenger(subject),
            6: Brakeman(subject, front=True),
            7: Brakeman(subject, front=False),
            FREE_ROLE: FreeCamera(),
            9: Crewman(Role.FIREMAN, self._aim, subject),
        }

    def _choose(self, number: int) -> str:
        self.camera.leave()
        self._sought = None
        self._number, self.camera = number, self._cameras[number]
        if self.camera.role not in (Role.RAILFAN, Role.FREE):
            self._turn_railfans_to(None)
        said = self.camera.enter(self.seen, self._subject)
        self.camera.view(Steering(), self._subject)  # So that a key in the same frame finds it in its place.
        return said

    def _seek(self, point_m: F64, working: int, left_s: float, real_s: float) -> None:
        self._sought = (point_m, working, left_s - real_s) if left_s > 0 else None
        rake = self._subject.rake(FIRST_ID + working) or self._subject.nearest(point_m)[1]
        if rake.nearest(point_m)[0] < _SOUGHT_WITHIN_M:
            self._choose(FRONT_RAILFAN)
            self._turn_railfans_to(None if rake is self._subject.own else rake.id)
            self.camera.leave()
            self.camera.again(self._subject)
            if isinstance(self.camera, Railfan):
                self.camera.stand_off()

    def _watch(self, *, own: bool) -> str:
        ids = self._subject.ids
        if not isinstance(self.camera, Railfan):
            self._choose(FRONT_RAILFAN)
        watched = self.camera.watched if isinstance(self.camera, Railfan) else None
        number = 0 if own else ((ids.index(watched) if watched in ids else 0) + 1) % len(ids)
        self._turn_railfans_to(ids[number] if number else None)
        self.camera.leave()
        self.camera.again(self._subject)
        if number and (rake := self._subject.rake(ids[number])):
            return f"Watching: {rake.cars[0].name}, {number} of {len(ids) - 1} nearby"
        return "Watching: your own train" + ", as no other is near" * (len(ids) == 1 and not own)

    def _turn_railfans_to(self, train: int | None) -> None:
        for camera in self._cameras.values():
            if isinstance(camera, Railfan):
                camera.watched = train
