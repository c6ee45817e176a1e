"""One crew's train, whether a person or the autopilot is driving it, and what the driver is advised."""

from collections.abc import Callable

from physics import instruments
from physics.controls import Control
from physics.records import TICK_S
from physics.train import TrainDynamics
from simulator.cab import CabView
from simulator.dispatch.duty import Duty
from simulator.exploration import Exploration
from simulator.keeping import Kept
from simulator.messages import Voice
from simulator.railway import Railway
from simulator.scenario import Scenario
from simulator.shift import Shift
from simulator.trains.autopilot import Autopilot
from simulator.trains.refuelling import fill
from simulator.trains.train import Train

DRIVE_TICKS = 25

_OVER_LIMIT_MPS = 1.0
_TOUCHING_M = 0.5


class Player:
    pilot: Kept[Shift | Exploration]
    autopilot: Kept[Autopilot | None]
    refuelling: Kept[bool]
    distance_m: Kept[float]
    _cab_m: Kept[float]
    _cars: Kept[int]

    def __init__(self, scenario: Scenario, railway: Railway, duty: Duty, messages: Voice) -> None:
        self.railway, self.duty, self.fuel_points = railway, duty, scenario.fuel_points
        self.platforms = scenario.world.gazetteer.platforms if scenario.world else ()
        self.pilot = Shift(railway, duty, messages) if duty.run else Exploration(scenario, railway, duty, messages)
        self.autopilot = None
        self.refuelling = False
        self.distance_m = 0.0
        self.crew, self.messages = duty.crew, messages
        self._cab_m = self._cab_position_m()
        self._cars = len(self.dynamics.cars)

    @property
    def train(self) -> Train:
        return self.railway.crewed[self.crew]

    @property
    def dynamics(self) -> TrainDynamics:
        return self.train.dynamics

    @property
    def view(self) -> CabView:
        return CabView(self.train, self.railway.track)

    @property
    def finished(self) -> bool:
        return self.pilot.finished

    def board(self, autopilot: Autopilot) -> None:
        """The train is a different one."""
        self.autopilot, self.refuelling, self.pilot.finished = autopilot, False, False
        self._cab_m, self._cars = self._cab_position_m(), len(self.dynamics.cars)

    def count_distance(self) -> None:
        cab_m = self._cab_position_m()
        self.distance_m, self._cab_m = self.distance_m + abs(cab_m - self._cab_m), cab_m

    def set_autopilot(self, on: bool) -> str:
        if on == bool(self.autopilot):
            return ""
        self.autopilot = Autopilot.taking_over(self.train, self.pilot.heading) if on else None
        self.pilot.note_autopilot(on)
        return "Autopilot on" if on else "Autopilot off: you are driving"

    def take_shovel(self) -> None:
        """From a person who was firing by hand."""
        if self.dynamics.value(Control.MANUAL_FIRING):
            self.dynamics.set(Control.MANUAL_FIRING, 0)

    def face(self, facing: int) -> None:
        """Moves the driver to the cab nearest that end of the train, looking out of it."""
        self.count_distance()
        self.train.face(facing)
        self._cab_m = self._cab_position_m()

    def drive(self) -> None:
        """Called every `DRIVE_TICKS`, whoever is driving."""
        train, pilot, heading = self.train, self.pilot, self.pilot.heading
        if self.refuelling and (stopped_because := fill(train, self.fuel_points, DRIVE_TICKS * TICK_S)):
            self.refuelling = False
            self.messages.say(stopped_because)
        stop_m = pilot.lead(autopilot=bool(self.autopilot))
        self.dynamics.speed_limit_mps = train.limit_mps(train.heading())
        has_coupled, self._cars = len(self.dynamics.cars) > self._cars, len(self.dynamics.cars)
        if not self.autopilot or train.is_withdrawn:
            return
        if has_coupled:
            self.autopilot = Autopilot.taking_over(train, pilot.heading)
            self.messages.say("Brake hoses connected")
        if pilot.heading != heading and train.has_second_end:
            self.face(pilot.heading)
        self.autopilot.drive(train, pilot.heading, stop_m, DRIVE_TICKS * TICK_S)
        if self.duty.is_running and (reason := self.stuck()):
            self.duty.traffic.give_up(self.duty.working, reason)

    def stuck(self) -> str:
        """Why the autopilot cannot go on, if it cannot."""
        if not self.autopilot or self.finished or not self.train.is_standing:
            return ""
        if self.dynamics.derailed.any():
            return instruments.advice(self.dynamics)
        return (
            self.pilot.stuck() or (self.autopilot.has_given_up and (self._hold_up() or "The train will not move")) or ""
        )

    def advice(self, door_advice: Callable[["Player"], str]) -> str:
        if self.autopilot:
            return self.stuck() or (self._hold_up() if self.autopilot.is_held_up else "") or self.pilot.held_up_by()
        train, heading = self.train, self.train.heading()
        speed_mps = abs(train.speed_mps)
        if self.dynamics.derailed.any():
            return instruments.advice(self.dynamics)
        return (
            train.outlook(heading).warning(*train.span(heading), speed_mps)
            or door_advice(self)
            or self._against_buffers()
            or ("The path lies behind you: put the reverser back" if self._must_set_back() else "")
            or instruments.advice(self.dynamics)
            or ("Over the speed limit" if speed_mps > train.limit_mps(heading) + _OVER_LIMIT_MPS else "")
            or ("Stop here and reverse, to follow the path" if self.pilot.is_at_reversal() else "")
            or self.pilot.held_up_by()
        )

    def _must_set_back(self) -> bool:
        is_in_neutral = self.train.is_standing and not self.dynamics.value(Control.REVERSER)
        return is_in_neutral and self.duty.is_running and self.pilot.heading != self.dynamics.facing

    def _hold_up(self) -> str:
        if not (self.autopilot and self.autopilot.is_overloaded):
            return instruments.advice(self.dynamics)
        gradient = self.train.outlook(self.pilot.heading).gradient(*self.train.span(self.pilot.heading))
        return f"The train is too heavy for this {gradient:.1%} gradient"

    def _cab_position_m(self) -> float:
        return float(self.dynamics.position_m[self.dynamics.lead])

    def _against_buffers(self) -> str:
        train, dynamics = self.train, self.dynamics
        reverser = dynamics.value(Control.REVERSER)
        heading = dynamics.facing if reverser > 0 else -dynamics.facing
        touching = train.stretch.facing(heading).front_buffer_m - train.span(heading)[1] < _TOUCHING_M
        pushing = reverser and dynamics.value(Control.THROTTLE)
        return "The train is against the buffer stop" if touching and pushing else ""
