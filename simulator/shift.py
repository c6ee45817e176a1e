"""A driver's train when it has a working: it goes where the dispatcher lets it, and shunts as its path implies.

`Exploration` is the same face for a train with none.
"""

import math

from simulator.dispatch.duty import Duty
from simulator.dispatch.reasons import held_up_by
from simulator.dispatch.running import Phase
from simulator.dispatch.working import Ending, Happening
from simulator.keeping import Kept
from simulator.messages import Voice
from simulator.railway import Railway

_SHORT_OF_WAGONS_M = 15.0
_COUPLES_BEYOND_M = 30.0
"""Wagons this near beyond a reversal point are what the train has come for."""
_ENDS_WITHIN_M = 40.0
"""Wagons this near the end of the path are not."""
_COUPLING_MPS, _COUPLING_M = 1.3, 20.0
_REVERSES_WITHIN_M = 60.0


class Shift:
    finished: Kept[bool]

    def __init__(self, railway: Railway, duty: Duty, messages: Voice) -> None:
        self._railway, self._duty, self._messages = railway, duty, messages
        self.finished = False

    @property
    def heading(self) -> int:
        return self._duty.state.heading

    def lead(self, *, autopilot: bool) -> float:
        """Returns where the autopilot is to stop."""
        duty, train, reports = self._duty, self._duty.train, self._duty.traffic.running.reports
        known = len(reports)
        if autopilot and self._is_to_leave_load():
            self._railway.part(train, train.last_before_load() + 1, close_cocks=True)
            self._messages.say("Uncoupled: only the engine has room for the moves ahead, and they lead back here")
        duty.lead(by_hand=not autopilot)
        for report in reports[known:]:
            if report.happening == Happening.PASSED_AT_DANGER and report.working == duty.working:
                train.dynamics.emergency()
                self._messages.say(f"Emergency stop: {report.text}")
        heading, limits = duty.signal_limits()
        stop_m, wagons_m = (
            duty.state.stop_m,
            self._railway.train_ahead_m(train, self.heading) if autopilot else math.inf,
        )
        is_loose = wagons_m < math.inf and wagons_m < self._railway.train_ahead_m(train, self.heading, crewed=True)
        if is_loose and self._is_to_couple(stop_m, wagons_m):
            limits.append((_COUPLING_M * (wagons_m // _COUPLING_M - 1), math.inf, _COUPLING_MPS))
            stop_m = wagons_m + _COUPLING_M
        else:
            stop_m = min(stop_m, wagons_m - _SHORT_OF_WAGONS_M)
        train.impose(heading, limits)
        self.finished = autopilot and not duty.is_running
        if not duty.is_running and train.is_standing and self._is_to_leave(autopilot):
            self.withdraw()
            self._messages.say("Your train has finished, and is off the line. You can take over another")
        return stop_m

    def withdraw(self) -> None:
        duty = self._duty
        duty.stop_roaming()
        duty.traffic.vanish(duty.working)
        self._railway.withdraw(duty.train)
        self.finished = True

    def note_autopilot(self, on: bool) -> None:
        self.finished = False
        if on and self._duty.state.manual:
            self._messages.say(self._duty.set_manual(False))

    def note_thrown(self, junction: int) -> None:
        """The dispatcher sets them again when it needs to."""

    def note_turned(self, facing: int) -> None:
        """The path goes on the same way, whichever way the driver looks."""

    def stuck(self) -> str:
        """Why the autopilot, at a stand, is not allowed on."""
        duty = self._duty
        if duty.state.is_lost:
            return held_up_by(duty)
        return f"The train cannot go on: {duty.run.stuck}" if duty.run and duty.run.stuck else ""

    def held_up_by(self) -> str:
        return held_up_by(self._duty)

    def is_at_reversal(self) -> bool:
        holding, state = self._duty.holding, self._duty.state
        if not (holding and holding.halt.ends_stage and holding.halt.blocks):
            return False
        return holding.stop_m - state.offset_m - self._duty.train.span(state.heading)[1] < _REVERSES_WITHIN_M

    def _is_to_leave_load(self) -> bool:
        """A path cannot say where to uncouple, but this is the place if the train could not otherwise follow it."""
        duty, train, holding, run = self._duty, self._duty.train, self._duty.holding, self._duty.run
        if not (holding and run and run.calls.is_calling and train.is_standing):
            return False
        legs, last = duty.traffic.workings[holding.train].legs, holding.corridor.stages[-1].leg
        node = train.stretch.place_at((train.rear_m + train.front_m) / 2).way >> 1
        returns = any(leg.ways[-1] >> 1 == node for leg in legs[last + 1 :])
        car, lead = train.last_before_load(), train.dynamics.lead
        return returns and car >= 0 and (lead <= car) == (self.heading > 0)

    def _is_to_couple(self, stop_m: float, wagons_m: float) -> bool:
        holding = self._duty.holding
        if not (holding and holding.halt.ends_stage and stop_m >= holding.stop_m - self._duty.state.offset_m - 0.1):
            return wagons_m < stop_m
        return wagons_m < stop_m + (_COUPLES_BEYOND_M if holding.halt.blocks else -_ENDS_WITHIN_M)

    def _is_to_leave(self, autopilot: bool) -> bool:
        """A finished train makes way for the rest, unless the player may still want it for shunting."""
        duty, traffic = self._duty, self._duty.traffic
        if traffic.workings[duty.working].ending == Ending.VANISH or duty.working in traffic.forms:
            return any(run.phase in (Phase.DUE, Phase.RUNNING) for run in traffic.running.runs)
        return autopilot and any(wait.blocker in duty.itself for wait in traffic.dispatcher.waits.values())
