"""The player's train, its journey, whoever is driving it, and what the driver is advised."""

import math

from physics import instruments
from physics.cars import Locomotive
from physics.controls import Control
from physics.train import TICK_S, TrainDynamics
from simulator.cab import CabView, heading_of
from simulator.messages import Messages
from simulator.railway import Railway
from simulator.scenario import Scenario
from simulator.trains.autopilot import Autopilot
from simulator.trains.contacts import meetings
from simulator.trains.journey import Journey
from simulator.trains.refuelling import fill
from simulator.trains.train import STANDING_MPS

DRIVE_TICKS = 25

_SHORT_OF_OBSTACLE_M = 15.0
_AT_OBSTACLE_M = 60.0
_TIGHT_FIT_M = 2.0
"""How near a train goes to the buffers when it needs every metre to clear the points behind it."""
_OVER_LIMIT_MPS = 1.0
_TOUCHING_M = 0.5


class Player:
    def __init__(self, scenario: Scenario, railway: Railway, messages: Messages) -> None:
        self.railway, self.train, self.fuel_points = railway, railway.player, scenario.fuel_points
        self.view = CabView(self.train, railway.track)
        self.journey = Journey(scenario.layout.graph, scenario.legs, runs_on=scenario.runs_on)
        self.autopilot: Autopilot | None = None
        self.finished = False
        self.refuelling = False
        self.distance_m = 0.0
        self._messages = messages
        self._cab_m = self._cab_position_m()
        self.journey.begin(self.train.stretch, self.train.front_m)
        if self.dynamics.facing < 0:
            self.face(1)

    @property
    def dynamics(self) -> TrainDynamics:
        return self.train.dynamics

    def state(self) -> tuple[object, ...]:
        return self.journey.state(), self.autopilot, self.finished, self.refuelling, self.distance_m

    def count_distance(self) -> None:
        cab_m = self._cab_position_m()
        self.distance_m, self._cab_m = self.distance_m + abs(cab_m - self._cab_m), cab_m

    def set_autopilot(self, on: bool) -> str:
        if on == bool(self.autopilot):
            return ""
        self.autopilot = Autopilot.taking_over(self.train, self.journey.heading) if on else None
        self.finished = False
        if on:
            self.journey.thrown_by_hand.clear()
        return "Autopilot on" if on else "Autopilot off: you are driving"

    def face(self, facing: int) -> None:
        """Moves the driver to the cab nearest that end of the train, looking out of it."""
        engines = {index: car for index, car in enumerate(self.dynamics.cars) if isinstance(car, Locomotive)}
        cabs = [index for index, engine in engines.items() if engine.has_cab] or list(engines)
        self.count_distance()
        self.dynamics.take_cab(cabs[0 if facing > 0 else -1], facing)
        self.train.note_make_up()
        self._cab_m = self._cab_position_m()

    def drive(self) -> None:
        """Called every `DRIVE_TICKS`, whoever is driving."""
        train, journey = self.train, self.journey
        journey.follow(train.stretch.facing(journey.heading), self._front_m)
        self.dynamics.speed_limit_mps = train.limit_mps(heading_of(train))
        if self.refuelling and (stopped_because := fill(train, self.fuel_points, DRIVE_TICKS * TICK_S)):
            self.refuelling = False
            self._messages.say(stopped_because)
        if journey.heading * train.speed_mps < STANDING_MPS and not self.dynamics.derailed.any():
            self._arrive()
        if journey.on_path or self.autopilot:
            self.railway.set_points(journey.points_wanted())
        if self.autopilot:
            held = self.finished or (train.is_standing and self._is_at_obstacle())
            stop_m = -math.inf if held else min(journey.stop_m(train.length_m), self._furthest_m())
            self.autopilot.drive(train, journey.heading, stop_m, DRIVE_TICKS * TICK_S)

    def stuck(self) -> str:
        """Why the autopilot cannot go on, if it cannot."""
        if not self.autopilot or self.finished or not self.train.is_standing:
            return ""
        if self.dynamics.derailed.any():
            return instruments.advice(self.dynamics)
        if self._is_at_obstacle():
            if self._train_ahead_m() < self._buffers_m():
                return "Another train is in the way"
            if not self.journey.is_clear(self._front_m, self.train.length_m):
                return "The train is too long to clear the points where its path reverses"
        if self.autopilot.has_given_up:
            return self._hold_up() or "The train will not move"
        return ""

    def advice(self) -> str:
        if self.autopilot:
            return self.stuck() or (self._hold_up() if self.autopilot.is_held_up else "")
        train, heading = self.train, heading_of(self.train)
        speed_mps = abs(train.speed_mps)
        if self.dynamics.derailed.any():
            return instruments.advice(self.dynamics)
        return (
            train.outlook(heading).warning(*train.span(heading), speed_mps)
            or self._against_buffers()
            or instruments.advice(self.dynamics)
            or ("Over the speed limit" if speed_mps > train.limit_mps(heading) + _OVER_LIMIT_MPS else "")
            or ("Stop here and reverse, to follow the path" if self._is_at_reversal() else "")
        )

    def _hold_up(self) -> str:
        if not (self.autopilot and self.autopilot.is_overloaded):
            return instruments.advice(self.dynamics)
        gradient = self.train.outlook(self.journey.heading).gradient(*self.train.span(self.journey.heading))
        return f"The train is too heavy for this {gradient:.1%} gradient"

    @property
    def _front_m(self) -> float:
        """The end that leads on the journey."""
        return self.train.span(self.journey.heading)[1]

    def _cab_position_m(self) -> float:
        return float(self.dynamics.position_m[self.dynamics.lead])

    def _arrive(self) -> None:
        journey = self.journey
        if self._is_at_reversal():
            journey.reverse()
            self._messages.say("The path reverses here")
            is_steam = self.dynamics.cars[self.dynamics.lead].car_class == "steam"
            if self.autopilot and not is_steam:  # A footplate has no other end.
                self.face(journey.heading)
        elif self.autopilot and not self.finished and self.train.is_standing and self._is_at_leg_end():
            self.finished = not (journey.reverses_next and journey.on_path)
            if self.finished:
                self._messages.say("The end of the line" if self._is_at_buffers() else "The end of the path")

    def _is_at_reversal(self) -> bool:
        journey = self.journey
        is_due = journey.reverses_next and journey.on_path and self._is_at_leg_end()
        return is_due and journey.is_clear(self._front_m, self.train.length_m)

    def _is_at_leg_end(self) -> bool:
        return self._is_at_buffers() or self.journey.has_arrived(self._front_m, self.train.length_m)

    def _is_at_buffers(self) -> bool:
        return self._buffers_m() - self._front_m < _AT_OBSTACLE_M

    def _buffers_m(self) -> float:
        return self.train.stretch.facing(self.journey.heading).front_buffer_m

    def _train_ahead_m(self) -> float:
        ahead = (met for met in meetings(self.train, self.railway.trains) if met.own_end == self.journey.heading)
        return self._front_m + min((met.gap_m for met in ahead), default=math.inf)

    def _furthest_m(self) -> float:
        """How far the leading end may go, for the buffer stop or the other train that is next in its way."""
        obstacle_m = min(self._buffers_m(), self._train_ahead_m())
        fits = self.journey.is_clear(obstacle_m - 2 * _SHORT_OF_OBSTACLE_M, self.train.length_m)
        return obstacle_m - (_SHORT_OF_OBSTACLE_M if fits else _TIGHT_FIT_M)

    def _is_at_obstacle(self) -> bool:
        is_clear = self.journey.is_clear(self._front_m, self.train.length_m)
        near_m = _AT_OBSTACLE_M - _SHORT_OF_OBSTACLE_M if is_clear else 2 * _TIGHT_FIT_M
        return self._furthest_m() - self._front_m < near_m

    def _against_buffers(self) -> str:
        train, dynamics = self.train, self.dynamics
        reverser = dynamics.value(Control.REVERSER)
        heading = dynamics.facing if reverser > 0 else -dynamics.facing
        touching = train.stretch.facing(heading).front_buffer_m - train.span(heading)[1] < _TOUCHING_M
        pushing = reverser and dynamics.value(Control.THROTTLE)
        return "The train is against the buffer stop" if touching and pushing else ""
