"""Takes a train through its working: asks for track ahead, clears the signals, calls, reverses and finishes.

`Running.guide` is told where the train is, and answers where it must stop. It is the same for a lumped train and for
the one that the player is in, which is why either can become the other at any moment.
"""

import math
from collections.abc import Callable, Sequence
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

import msgspec

from physics.records import STANDING_MPS
from simulator.dispatch.calls import Calls, middle_m, stopping_place_m
from simulator.dispatch.corridor import STOP_SHORT_M
from simulator.dispatch.dispatcher import Dispatcher
from simulator.dispatch.holding import Holding
from simulator.dispatch.network import Step
from simulator.dispatch.passage import Passage
from simulator.dispatch.working import Await, Happening, Report, Working
from simulator.signals.system import Block, Signals
from simulator.track.graph import NONE

POLL_S = 60.0
"""A train that waits is woken by whoever it waits for, and this often besides."""
CALL_PAST_AFTER_S = 30.0
_ASK_BEFORE_S = 15.0
_CLEAR_EARLY_S = 120.0
"""The player's starting signal is cleared this long before the booked departure."""
_AWAIT_POLL_S = 10.0
_WORTH_MOVING_M = 200.0
_AT_END_M = 60.0
_MOST_BEYOND_DANGER = 6
_MOVING_MPS = 0.3


class Phase(StrEnum):
    DUE = "due"
    RUNNING = "running"
    STANDING = "standing"
    """Finished, and still on the track."""
    GONE = "gone"


class Run(msgspec.Struct):
    calls: Calls
    phase: Phase = Phase.DUE
    passage: Passage = msgspec.field(default_factory=Passage)
    leg: int = 0
    leg_m: float = -math.inf
    """Where the front was last seen."""
    has_moved: bool = False
    danger_s: float = math.inf
    """Since when it has stood at a signal that stays at danger although its route is set."""
    stuck: str = ""
    """Why it cannot go on, once that has been reported."""


class Driver(NamedTuple):
    """What the dispatcher needs to know of a train, besides its place."""

    length_m: float
    sight_m: float
    """It asks for more track when it has less than this."""
    itself: tuple[int, ...] = ()
    """The obstacle that it is, if it is the player's."""
    by_hand: bool = False


class Guidance(NamedTuple):
    stop_m: float
    again_m: float = math.inf
    again_s: float = math.inf
    """`guide` must be called again by this distance, and by this time."""
    has_arrived: bool = False
    """At the end of its stage, with nothing more to wait for."""


class Running:
    def __init__(
        self,
        workings: Sequence[Working],
        dispatcher: Dispatcher,
        signals: Signals,
        set_points: Callable[[int, int], None],
        has_passed: Callable[[Await], bool],
    ) -> None:
        self.runs = [Run(Calls(working.start_s)) for working in workings]
        self.reports: list[Report] = []
        self.roused: list[int] = []
        """Trains whose signals have changed, for the caller to take."""
        self._workings, self._dispatcher, self._signals = workings, dispatcher, signals
        self._set_points, self._has_passed = set_points, has_passed
        self._settings: dict[tuple[int, int], tuple[int, int] | None] = {}

    def begin_stage(self, holding: Holding, front_m: float) -> None:
        run = self.runs[holding.train]
        run.passage.cancel(self._signals)
        run.leg, run.calls.place_m, run.danger_s = holding.halt.stage.leg, None, math.inf
        run.passage.front_m = front_m
        self._open(holding, 0)

    def guide(self, holding: Holding, driver: Driver, front_m: float, speed_mps: float, clock_s: float) -> Guidance:
        number, run = holding.train, self.runs[holding.train]
        run.passage.accept(front_m, speed_mps)
        if (signal := run.passage.run_to(front_m - driver.length_m, front_m, self._signals)) is not None:
            self.passed_at_danger(number, signal, clock_s)
        if left := holding.index_at(front_m - driver.length_m):
            self._dispatcher.release(holding, left)
        self._place_stop(holding, driver, run)
        ready_s = self.serve(number, driver, holding.to_leg_m(front_m), speed_mps, clock_s)
        again_s, signaller = math.inf, self._dispatcher.signaller
        while signaller and signaller.offers(holding) and self.extend(holding, driver, clock_s):
            pass  # A route that has been set is taken at once, so that its signal clears.
        if clock_s >= ready_s - _ASK_BEFORE_S or speed_mps > _MOVING_MPS or self._clears_early(number, driver, clock_s):
            again_m = self._ask(holding, driver, front_m, clock_s)
        else:
            again_m, again_s = math.inf, ready_s - _ASK_BEFORE_S if ready_s < math.inf else clock_s + _AWAIT_POLL_S
            self._dispatcher.waits.pop(number, None)
        self.settle(clock_s, number)
        if clock_s < ready_s:
            return Guidance(front_m, again_s=min(ready_s, again_s))
        return self._lead(holding, driver, front_m, speed_mps, clock_s, again_m)

    def serve(self, number: int, driver: Driver, leg_m: float, speed_mps: float, clock_s: float) -> float:
        """Notes arrivals and departures. Returns when the train may move."""
        run, working = self.runs[number], self._workings[number]
        calls, run.leg_m = run.calls, leg_m
        if speed_mps > _MOVING_MPS:
            run.has_moved = True
            if calls.is_calling and (not driver.by_hand or calls.has_left(working, run.leg, leg_m, clock_s)):
                self._depart(number, clock_s)
        is_loose, span_m = driver.by_hand or not run.has_moved, (leg_m - driver.length_m, leg_m)
        self.reports += calls.approach(number, working, run.leg, span_m, speed_mps < STANDING_MPS, is_loose, clock_s)
        return calls.ready_s(working, clock_s, self._has_passed)

    def reverse(self, holding: Holding, front_m: float, clock_s: float) -> None:
        """`front_m` is where the end that now leads is, on the next stage."""
        self._dispatcher.reverse(holding)
        self.begin_stage(holding, front_m)
        self.runs[holding.train].leg_m = holding.to_leg_m(front_m)
        self.reports.append(Report(Happening.REVERSED, holding.train, clock_s))

    def leave(self, number: int) -> None:
        """Gives up all its track and signals."""
        self.runs[number].passage.cancel(self._signals)
        self._dispatcher.remove(number)

    def finish(self, number: int, clock_s: float) -> None:
        run, working = self.runs[number], self._workings[number]
        self.leave(number)
        run.phase = Phase.STANDING
        if run.leg + 1 < len(working.legs):
            self.report_stuck(number, "it is too long to clear the points where its path reverses", clock_s)
        else:
            self.reports.append(Report(Happening.FINISHED, number, clock_s))

    def report_stuck(self, number: int, reason: str, clock_s: float) -> None:
        run = self.runs[number]
        if not run.stuck:
            run.stuck = reason
            self.reports.append(Report(Happening.STUCK, number, clock_s, text=reason))

    def passed_at_danger(self, number: int, signal: int | None, clock_s: float) -> None:
        what = "the end of its authority" if signal is None else f"{self._signals.plan.signals[signal].name} at danger"
        text = f"{self._workings[number].name} passed {what}"
        self.reports.append(Report(Happening.PASSED_AT_DANGER, number, clock_s, text=text))

    def settle(self, clock_s: float, besides: int = NONE) -> None:
        for signal in self._signals.settle(clock_s):
            request = self._signals.state.requests.get(signal)
            if request and request.train != besides and request.train >= 0:
                self.roused.append(request.train)

    def extend(self, holding: Holding, driver: Driver, clock_s: float, stop_m: float = math.inf) -> bool:
        first = len(holding.steps)
        if not self._dispatcher.extend(holding, clock_s, stop_m, driver.itself):
            return False
        self._open(holding, first)
        run = self.runs[holding.train]
        run.stuck = ""
        self._place_stop(holding, driver, run)
        return True

    def retract(self, holding: Holding, count: int) -> list[Step]:
        """Takes back the last blocks of its authority, and puts their signals to danger. Returns their steps."""
        blocks, run = self._dispatcher.retract(holding, count), self.runs[holding.train]
        run.passage.cut_back(holding.bounds_m[-1], self._signals)
        stop = run.calls.on_leg(self._workings[holding.train], run.leg)
        if stop and not run.calls.is_calling and holding.halt.leg_m < middle_m(stop):
            run.calls.place_m = None
        return [step for block in blocks for step in block.steps]

    def points_ahead(self, holding: Holding, front_m: float) -> dict[int, int]:
        """As each junction must lie when the train next comes to it: round a loop it may hold one twice."""
        pairs = pairwise(holding.steps[holding.index_at(front_m) :])
        settings = [self._setting(before.way, step.way) for before, step in pairs if not step.offset_m]
        return dict(filter(None, reversed(settings)))

    def _open(self, holding: Holding, first: int) -> None:
        """Sets the points and clears the signals from that step on."""
        steps, passage = holding.steps, self.runs[holding.train].passage
        ahead, front_m = passage.ahead, passage.front_m
        loose, cleared = self._dispatcher.obstacles.loose if holding.couples else 0, len(ahead)
        for index in range(first, len(steps)):
            step = steps[index]
            if index and not step.offset_m and (setting := self._setting(steps[index - 1].way, step.way)):
                self._set_points(*setting)
            if step.signals and holding.bounds_m[index] >= front_m:
                for signal in step.signals:
                    ahead.append((holding.bounds_m[index], signal))
                    self._signals.clear(signal, holding.train)
            if step.mask & loose and len(ahead) > cleared:
                self._signals.clear(ahead[-1][1], holding.train, Block.OCCUPIED)
        if ahead and holding.halt.ends_stage:
            block = Block(self._signals.state.requests[ahead[-1][1]].block)
            self._signals.clear(ahead[-1][1], holding.train, block, ends_short=True)

    def _setting(self, way: int, following: int) -> tuple[int, int] | None:
        if (way, following) not in self._settings:
            self._settings[way, following] = next(self._dispatcher.network.graph.settings((way, following)), None)
        return self._settings[way, following]

    def _place_stop(self, holding: Holding, driver: Driver, run: Run) -> None:
        """A train stops short of a signal that stands beyond the platform's middle, even if it is then not centred."""
        calls, halt = run.calls, holding.halt
        stop = calls.on_leg(self._workings[holding.train], run.leg) if calls.place_m is None else None
        if stop and (halt.leg_m >= middle_m(stop) or halt.ends_stage):
            from_m = holding.from_leg_m(middle_m(stop))
            limits_m = (at_m - STOP_SHORT_M for at_m, _ in run.passage.ahead if at_m >= from_m)
            place_m = holding.from_leg_m(stopping_place_m(stop, driver.length_m))
            calls.place_m = holding.to_leg_m(min(place_m, holding.stop_m, *limits_m))

    def _clears_early(self, number: int, driver: Driver, clock_s: float) -> bool:
        run = self.runs[number]
        stop = run.calls.on_leg(self._workings[number], run.leg) if driver.itself else None
        if not (stop and stop.station) or stop.awaits or clock_s < self._workings[number].start_s - _CLEAR_EARLY_S:
            return False
        return clock_s >= (stop.departure_s or 0.0) - _CLEAR_EARLY_S

    def _ask(self, holding: Holding, driver: Driver, front_m: float, clock_s: float) -> float:
        """Asks for track until it has enough or is refused. Returns where the train will need more."""
        number, run, signals = holding.train, self.runs[holding.train], self._signals
        later = run.calls.is_calling or self._clears_early(number, driver, clock_s)
        stop = run.calls.on_leg(self._workings[number], run.leg, later)
        stop_m, ahead = middle_m(stop) if stop else math.inf, run.passage.ahead
        while not holding.halt.ends_stage:
            is_short = holding.halt.leg_m < stop_m
            ends_m = holding.stop_m if is_short else math.inf
            if ends_m - front_m > driver.sight_m and (is_short or run.danger_s < math.inf):
                self.settle(clock_s, number)  # Some signals clear only when those beyond them have.
                danger = run.passage.first_danger(signals)
                if 0 < len(ahead) - danger < _MOST_BEYOND_DANGER and not signals.is_failed(ahead[danger][1]):
                    ends_m = ahead[danger][0]
            if is_short and driver.itself and ahead and len(ahead) < signals.clear_ahead(ahead[0][1]):
                ends_m -= driver.sight_m  # The player is spared a caution that the route's author did not mean.
            if ends_m - front_m > driver.sight_m:
                self._dispatcher.waits.pop(number, None)
                return ends_m - driver.sight_m + 1.0
            if not self.extend(holding, driver, clock_s, stop_m if is_short else math.inf):
                break
        return math.inf

    def _lead(
        self, holding: Holding, driver: Driver, front_m: float, speed_mps: float, clock_s: float, again_m: float
    ) -> Guidance:
        """For a train that is free to move."""
        number, run = holding.train, self.runs[holding.train]
        calls, halt, is_standing = run.calls, holding.halt, speed_mps < STANDING_MPS
        stop_m, again_s = self._limit_m(holding, driver, front_m, is_standing, clock_s)
        at_end = halt.ends_stage and is_standing and self._is_at_end(holding, driver, front_m)
        if calls.is_calling:
            following = calls.on_leg(self._workings[number], run.leg, 1)
            is_let_go = stop_m - front_m > _WORTH_MOVING_M or (halt.ends_stage and stop_m == holding.stop_m)
            is_let_go |= bool(following and middle_m(following) <= holding.to_leg_m(stop_m))
            if not (is_let_go or (stop_m - front_m > 1.0 and self._dispatcher.is_in_the_way(holding))):
                return Guidance(front_m, again_s=again_s)
            if at_end or not driver.itself:
                self._depart(number, clock_s)
                return self.guide(holding, driver, front_m, speed_mps, clock_s)
        elif calls.place_m is not None:
            return Guidance(min(stop_m, holding.from_leg_m(calls.place_m)), again_m, again_s)
        return Guidance(stop_m, again_m, again_s, at_end)

    def _is_at_end(self, holding: Holding, driver: Driver, front_m: float) -> bool:
        """By hand, anywhere at a platform where the stage ends will do."""
        run, halt, short_m = self.runs[holding.train], holding.halt, holding.stop_m - front_m
        is_there = short_m < (_AT_END_M if driver.itself else 1.0)
        if driver.by_hand and not is_there:
            stops = (stop for stop in self._workings[holding.train].stops if stop.leg == run.leg and stop.station)
            is_there = any(stop.from_m < run.leg_m and halt.leg_m < stop.to_m + _AT_END_M for stop in stops)
        return is_there and halt.stage.end_m - short_m > halt.stage.clear_m

    def _limit_m(
        self, holding: Holding, driver: Driver, front_m: float, is_standing: bool, clock_s: float
    ) -> tuple[float, float]:
        """How far the authority and the signals let it go, and when to look again."""
        run, again_s = self.runs[holding.train], clock_s + POLL_S
        ahead, danger = run.passage.ahead, run.passage.first_danger(self._signals)
        run.passage.seen_clear_m = ahead[danger - 1][0] if danger else -math.inf
        if danger == len(ahead):
            run.danger_s = math.inf
            return holding.stop_m, again_s
        at_m, signal = ahead[danger]
        if holding.halt.ends_stage and danger == len(ahead) - 1 and not self._signals.is_failed(signal):
            # Many scripts will not clear for a move that ends short of the next signal.
            self._signals.call_past(signal)
            return holding.stop_m, again_s
        if is_standing and at_m - front_m < _WORTH_MOVING_M + 2 * STOP_SHORT_M and not driver.by_hand:
            run.danger_s = min(run.danger_s, clock_s)
            if clock_s >= run.danger_s + CALL_PAST_AFTER_S:
                self._signals.call_past(signal)
                run.danger_s = math.inf
                return self._limit_m(holding, driver, front_m, is_standing, clock_s)
            again_s = min(clock_s + 1.0 if run.danger_s == clock_s else math.inf, run.danger_s + CALL_PAST_AFTER_S)
        return min(at_m - STOP_SHORT_M, holding.stop_m), again_s

    def _depart(self, number: int, clock_s: float) -> None:
        run = self.runs[number]
        asks = self._workings[number].stops[run.calls.stop].asks_to_pass
        self.reports.append(run.calls.depart(number, clock_s))
        if asks and run.passage.ahead:
            self._signals.call_past(run.passage.ahead[0][1])
