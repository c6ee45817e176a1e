"""Drives the computer's trains: has each keep to its limits and its guidance, and says when it next needs attention."""

import math

from simulator.dispatch.ai_train import AiTrain
from simulator.dispatch.dispatcher import Dispatcher, Why
from simulator.dispatch.holding import Holding
from simulator.dispatch.network import Step
from simulator.dispatch.passage import occupy
from simulator.dispatch.running import Driver, Guidance, Running
from simulator.signals.system import Signals
from simulator.track.track import Track
from simulator.trains.lump import Performance

REACTION_S = 2.0
"""From track coming free to the train that waits for it asking again. Also the least time between its errands."""
_SHORTEST_PHASE_S = 0.01
_SIGHT_S, _SIGHT_M = 15.0, 300.0
"""A train asks for track this long and this far before it would have to brake."""


class Steering:
    def __init__(self, track: Track, signals: Signals, dispatcher: Dispatcher, running: Running) -> None:
        self._track, self._signals, self._dispatcher, self._running = track, signals, dispatcher, running

    def guide(self, holding: Holding, can: Performance, front_m: float, speed_mps: float, clock_s: float) -> Guidance:
        sight_m = can.top_mps**2 / (2 * can.braking_mps2) + _SIGHT_S * can.top_mps + _SIGHT_M
        return self._running.guide(holding, Driver(holding.corridor.length_m, sight_m), front_m, speed_mps, clock_s)

    def start_at(self, train: AiTrain, holding: Holding, can: Performance, speed_mps: float, clock_s: float) -> None:
        """For a train that appears under way. It is no faster than lets it keep to what lies ahead."""
        front_m, signals, passage = train.lump.front_m, self._signals, self._running.runs[holding.train].passage
        stop_m = self.guide(holding, can, front_m, speed_mps, clock_s).stop_m
        train.read_limits(holding, self._dispatcher.network, self._track, signals, can)
        spans = [*train.posted, *train.restricted, *passage.limits(signals), (stop_m, math.inf, 0.0)]
        ahead = ((max(from_m - front_m, 0.0), limit_mps) for from_m, _, limit_mps in spans)
        allowed_mps = min(math.sqrt(limit_mps**2 + 2 * can.braking_mps2 * run_m) for run_m, limit_mps in ahead)
        train.lump.speed_mps = min(speed_mps, allowed_mps)

    def steer(self, train: AiTrain, holding: Holding, can: Performance, guidance: Guidance, clock_s: float) -> float:
        """Returns when to do so again."""
        number, dispatcher, signals = holding.train, self._dispatcher, self._signals
        lump, length_m, passage = train.lump, holding.corridor.length_m, self._running.runs[number].passage
        under = self.occupy_up_to(train, holding, lump.front_m)
        self._running.settle(clock_s, number)
        train.read_limits(holding, dispatcher.network, self._track, signals, can)
        stop_m = min(guidance.stop_m, train.obstructed_m(holding, dispatcher))
        limits = train.posted + train.restricted + passage.limits(signals)
        phase_s = lump.steer(can, length_m, limits, stop_m, under[len(under) // 2].gradient)
        errand_m = min(guidance.again_m, passage.ahead[0][0] + 1.0 if passage.ahead else math.inf)
        if any(wait.blocker == number and wait.why == Why.HELD for wait in dispatcher.waits.values()):
            errand_m = min(errand_m, holding.bounds_m[1] + length_m + 1.0)
        sleep_s = min(max(phase_s, _SHORTEST_PHASE_S), max(lump.time_to_s(errand_m), REACTION_S))
        return min(clock_s + sleep_s, guidance.again_s)

    def occupy_up_to(self, train: AiTrain, holding: Holding, front_m: float) -> list[Step]:
        """Returns the steps that it is then on."""
        under = holding.steps[: holding.index_at(front_m) + 1]
        train.sections = occupy(train.sections, list(dict.fromkeys([step.section for step in under])), self._signals)
        return under
