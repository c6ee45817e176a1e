"""The player alone on the line, with a path only as a guide: only a signaller can hold the autopilot back.

`Shift` is the same face for a train with a working.
"""

import math

from physics.records import STANDING_MPS
from simulator.dispatch.duty import Duty
from simulator.keeping import Kept
from simulator.messages import Voice
from simulator.railway import Railway
from simulator.scenario import Scenario
from simulator.trains.journey import Journey
from simulator.trains.train import Train

_SHORT_OF_OBSTACLE_M = 15.0
_AT_OBSTACLE_M = 60.0
_TIGHT_FIT_M = 2.0
"""How near a train goes to the buffers when it needs every metre to clear the points behind it."""


class Exploration:
    journey: Kept[Journey]
    finished: Kept[bool]

    def __init__(self, scenario: Scenario, railway: Railway, duty: Duty, messages: Voice) -> None:
        self._railway, self._duty, self._messages = railway, duty, messages
        self.journey = Journey(scenario.layout.graph, scenario.legs, runs_on=scenario.runs_on)
        self.journey.begin(self._train.stretch, self._train.front_m)
        self.finished = False

    @property
    def _train(self) -> Train:
        return self._duty.train

    @property
    def heading(self) -> int:
        return self.journey.heading

    def lead(self, *, autopilot: bool) -> float:
        """Returns where the autopilot is to stop."""
        train, journey = self._train, self.journey
        journey.follow(train.stretch.facing(journey.heading), self._front_m)
        if journey.heading * train.speed_mps < STANDING_MPS and not train.dynamics.derailed.any():
            self._arrive(autopilot)
        if journey.on_path or autopilot:
            wanted = journey.points_wanted().items()
            self._railway.set_points({at: exit_ for at, exit_ in wanted if not self._duty.is_signallers(at)})
        self._duty.lead(by_hand=not autopilot)
        train.impose(*self._duty.signal_limits())
        if not autopilot or self.finished or (train.is_standing and self._is_at_obstacle()):
            return -math.inf
        barred_m = self._duty.barred_m(journey.heading) - _SHORT_OF_OBSTACLE_M
        return min(journey.stop_m(train.length_m), self._furthest_m(), barred_m)

    def note_autopilot(self, on: bool) -> None:
        self.finished = False
        if on:
            self.journey.thrown_by_hand.clear()

    def note_thrown(self, junction: int) -> None:
        self.journey.thrown_by_hand.add(junction)

    def note_turned(self, facing: int) -> None:
        if not self.journey.reverses_next and facing != self.journey.heading:
            self.journey.abandon(facing)

    def stuck(self) -> str:
        """Why the autopilot, at a stand, is not allowed on."""
        if self._is_at_obstacle():
            if self._railway.train_ahead_m(self._train, self.heading) < self._buffers_m():
                return "Another train is in the way"
            if not self.journey.is_clear(self._front_m, self._train.length_m):
                return "The train is too long to clear the points where its path reverses"
        return ""

    def held_up_by(self) -> str:
        return ""

    def is_at_reversal(self) -> bool:
        journey = self.journey
        is_due = journey.reverses_next and journey.on_path and self._is_at_leg_end()
        return is_due and journey.is_clear(self._front_m, self._train.length_m)

    @property
    def _front_m(self) -> float:
        """The end that leads on the journey."""
        return self._train.span(self.journey.heading)[1]

    def _arrive(self, autopilot: bool) -> None:
        journey = self.journey
        if self.is_at_reversal():
            journey.reverse()
            self._messages.say("The path reverses here")
        elif autopilot and not self.finished and self._train.is_standing and self._is_at_leg_end():
            self.finished = not (journey.reverses_next and journey.on_path)
            if self.finished:
                self._messages.say("The end of the line" if self._is_at_buffers() else "The end of the path")

    def _is_at_leg_end(self) -> bool:
        return self._is_at_buffers() or self.journey.has_arrived(self._front_m, self._train.length_m)

    def _is_at_buffers(self) -> bool:
        return self._buffers_m() - self._front_m < _AT_OBSTACLE_M

    def _buffers_m(self) -> float:
        return self._train.stretch.facing(self.journey.heading).front_buffer_m

    def _furthest_m(self) -> float:
        """How far the leading end may go, for the buffer stop or the other train that is next in its way."""
        obstacle_m = min(self._buffers_m(), self._railway.train_ahead_m(self._train, self.heading))
        fits = self.journey.is_clear(obstacle_m - 2 * _SHORT_OF_OBSTACLE_M, self._train.length_m)
        return obstacle_m - (_SHORT_OF_OBSTACLE_M if fits else _TIGHT_FIT_M)

    def _is_at_obstacle(self) -> bool:
        is_clear = self.journey.is_clear(self._front_m, self._train.length_m)
        near_m = _AT_OBSTACLE_M - _SHORT_OF_OBSTACLE_M if is_clear else 2 * _TIGHT_FIT_M
        return self._furthest_m() - self._front_m < near_m
