"""Runs all the workings that nobody drives from a cab: each sleeps until its next event, in order of time.

A train appears as soon after its time as the dispatcher finds safe, is moved as a lump, and at its end vanishes or
stands. The cost of a day is therefore in proportion to its trains, whatever the size of the route.
"""

import contextlib
import heapq
import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import filterfalse, islice
from pathlib import Path

import msgspec

from common.errors import ContentError
from simulator.dispatch.ai_train import AiTrain
from simulator.dispatch.corridor import ways_for
from simulator.dispatch.dispatcher import Dispatcher, DispatcherState, Why
from simulator.dispatch.holding import Holding
from simulator.dispatch.network import Network
from simulator.dispatch.obstacles import Obstacle
from simulator.dispatch.passage import occupy
from simulator.dispatch.running import POLL_S, Phase, Run, Running
from simulator.dispatch.signaller import SIGNALLER
from simulator.dispatch.stages import Stage, fit
from simulator.dispatch.steering import REACTION_S, Steering
from simulator.dispatch.working import Await, Ending, Happening, Release, Report, Working
from simulator.scenario import Placed, place
from simulator.signals.system import Signals
from simulator.track.graph import NONE
from simulator.track.stretch import Stretch
from simulator.track.track import Track
from simulator.trains.formation import Formation
from simulator.trains.lump import Lump, Performance

_REVERSING_S = 20.0
_STUCK_AFTER_S = 900.0
_LAY_AHEAD_S = 90.0
"""Not a whole number of minutes, as that is when timetables have the most to do."""
_CUTS_AT_ONCE = 16


class TrafficState(msgspec.Struct):
    clock_s: float
    driven: int
    """By crew 0."""
    trains: list[AiTrain]
    runs: list[Run]
    reports: list[Report]
    roused: list[int]
    dispatcher: DispatcherState
    also_driven: dict[int, int] = {}


def standing_key(working: int) -> int:
    """The obstacle that a finished train is."""
    return -2 - 2 * working


def _standing_working(key: int) -> int | None:
    """None for any other obstacle, and for a train."""
    return -1 - key // 2 if key < 0 and not key % 2 else None


class Traffic:
    def __init__(
        self,
        workings: Sequence[Working],
        track: Track,
        network: Network,
        signals: Signals,
        set_points: Callable[[int, int], None],
        clock_s: float,
        driven: int = NONE,
    ) -> None:
        """`driven` is crew 0's working. The clock starts at `clock_s`, or earlier if another train does."""
        self.workings, self._track, self._signals = workings, track, signals
        self.driven = {} if driven == NONE else {0: driven}
        """By crew, its working."""
        self.dispatcher = Dispatcher(network)
        self.name_obstacle: Callable[[int], str] = str
        self.working_of: Callable[[int], int] = int
        """Both are set by whoever puts other obstacles on the track. A driven train's obstacles are its working."""
        self.running = Running(workings, self.dispatcher, signals, set_points, self._has_passed)
        self._steering = Steering(track, signals, self.dispatcher, self.running)
        due_s = [min(each.start_s, math.inf if each.appear_s is None else each.appear_s) for each in workings]
        self.clock_s = min([clock_s, *(time_s for number, time_s in enumerate(due_s) if number != driven)])
        self._due_s = [self.clock_s if time_s == math.inf else max(time_s, self.clock_s) for time_s in due_s]
        self.trains = [AiTrain(math.inf if number == driven else time_s) for number, time_s in enumerate(self._due_s)]
        self._performances: dict[int, tuple[float, Performance]] = {}
        self._by_formation: dict[tuple[object, ...], Performance] = {}
        self._starts: dict[int, Holding] = {}
        self._placed: dict[int, Placed] = {}
        self._sharing_start: dict[tuple[int, float], list[int]] = {}
        self.forms: dict[int, list[int]] = {}
        self._unlaid = deque(sorted(range(len(workings)), key=self._due_s.__getitem__))
        self._laying: Iterator[bool] | None = None
        self._laid: set[tuple[Stage, ...]] = set()
        for number in self._unlaid:
            self._sharing_start.setdefault(self._origin(number), []).append(number)
            if (parent := workings[number].formed_from) is not None:
                self.forms.setdefault(parent, []).append(number)
        self._requeue()

    @property
    def state(self) -> TrafficState:
        running = self.running
        lists = running.runs, running.reports, running.roused
        others = {crew: number for crew, number in sorted(self.driven.items()) if crew}
        return TrafficState(self.clock_s, self.driven.get(0, NONE), self.trains, *lists, self.dispatcher.state, others)

    def restore(self, state: TrafficState) -> None:
        self.clock_s, self.trains = state.clock_s, state.trains
        self.driven = ({} if state.driven == NONE else {0: state.driven}) | state.also_driven
        self.running.runs, self.running.reports, self.running.roused = state.runs, state.reports, state.roused
        self.dispatcher.restore(state.dispatcher)
        self._starts.clear()
        self._requeue()

    def advance(self, clock_s: float) -> None:
        queue, signals, is_new_second = self._queue, self._signals, int(clock_s) != int(self.clock_s)
        while (next_s := min(queue[0][0] if queue else math.inf, signals.wake_s)) <= clock_s:
            self.clock_s = max(self.clock_s, next_s)
            if next_s == signals.wake_s:
                self.running.settle(self.clock_s)
            elif self.trains[number := heapq.heappop(queue)[1]].wake_s == next_s:
                self.trains[number].wake_s = math.inf
                self._attend(number)
            self.rouse()
        self.clock_s = clock_s
        if is_new_second:
            self._lay_ahead()

    def is_driven(self, number: int) -> bool:
        """Car by car, from a cab, and so not as a lump."""
        return number in self.driven.values()

    def rouse(self) -> None:
        """Wakes the trains that something has changed for."""
        for woken in (self.dispatcher.woken, self.running.roused):
            for number in woken:
                self.wake(number, self.clock_s + REACTION_S)
            woken.clear()

    def wake(self, number: int, clock_s: float) -> None:
        if clock_s < self.trains[number].wake_s and not self.is_driven(number):
            self.trains[number].wake_s = clock_s
            heapq.heappush(self._queue, (clock_s, number))

    def take_reports(self) -> list[Report]:
        reports, self.running.reports = self.running.reports, []
        return reports

    def release(self, order: Release) -> None:
        self.running.runs[order.working].calls.releases[order.stop] = order.clock_s
        self.wake(order.working, self.clock_s)

    def on_track(self) -> list[int]:
        """The lumped trains."""
        standing = map(_standing_working, self.dispatcher.obstacles.by_key)
        return [
            number
            for number in (*self.dispatcher.holdings, *standing)
            if number is not None and not self.is_driven(number)
        ]

    def ways_of(self, number: int) -> tuple[list[int], float]:
        return self.trains[number].stands_on or self.dispatcher.holdings[number].ways()

    def mask_of(self, number: int) -> int:
        """Of all that a lumped train holds."""
        holding = self.dispatcher.holdings.get(number)
        return holding.mask if holding else self.dispatcher.obstacles.mask_of(standing_key(number))

    def formation(self, number: int) -> Formation:
        """The working's, less any cars that there is no room for where it starts."""
        return self._place(number).formation

    def holding_for(self, number: int, ahead: Stretch, span_m: tuple[float, float], *, driven: bool) -> Holding | None:
        """For a train that stands there. None if it cannot reach its path."""
        working = self.workings[number]
        if stages := self._stages(number, ahead, span_m, driven=driven):
            corridor = self.dispatcher.corridor(stages, round(span_m[1] - span_m[0], 2))
            stays = working.ending == Ending.STAY and number not in self.forms and not driven
            return Holding(number, corridor, couples=driven, stays=stays)
        return None

    def performance(self, number: int) -> Performance:
        load_kg = self.trains[number].load_kg
        if number not in self._performances or self._performances[number][0] != load_kg:
            working, formation = self.workings[number], self.formation(number)
            kind = (*map(id, formation.cars), formation.max_speed_mps)
            if kind not in self._by_formation:
                self._by_formation[kind] = Performance.of(formation, self._track.line_speed_mps)
            laden = 1 + load_kg / sum(car.mass_kg for car in formation.cars)
            factors = working.acceleration_factor / laden, working.braking_factor
            self._performances[number] = load_kg, self._by_formation[kind].scaled(working.max_speed_mps, *factors)
        return self._performances[number][1]

    def hand_over(self, number: int) -> None:
        """The train is no longer lumped."""
        train = self.trains[number]
        train.sections, train.wake_s = occupy(train.sections, [], self._signals), math.inf

    def take_back(self, number: int, lump: Lump, heading: int, rolled_m: float) -> None:
        train = self.trains[number] = AiTrain(math.inf, lump, heading, rolled_m - heading * lump.front_m)
        train.begin_stage(self.dispatcher.holdings[number], self._track, self.performance(number))
        self.wake(number, self.clock_s)

    def vanish(self, number: int) -> None:
        self.running.leave(number)
        self.running.runs[number].phase = Phase.GONE
        self.dispatcher.remove_obstacle(standing_key(number))
        self.hand_over(number)
        self.running.settle(self.clock_s)

    def note_end(self, number: int) -> None:
        """It has finished or is stuck, so those that it forms or that queue behind it need wait no longer."""
        for other in self.forms.get(number, ()):
            self.wake(other, max(self.clock_s, self._due_s[other]))
        self._call_next(number)

    def note_wait(self, number: int, blocker_before: int | None) -> None:
        """Tells a train's blocker, which may have track to give up, and finds out whether the wait can ever end."""
        wait, runs = self.dispatcher.waits.get(number), self.running.runs
        if not wait:
            return
        if wait.blocker >= 0 and wait.why == Why.HELD and wait.blocker != blocker_before:
            self.wake(wait.blocker, self.clock_s)
        elif (standing := _standing_working(wait.blocker)) is not None and standing in self.forms:
            self.vanish(standing)  # The train that it forms appears by itself, when it can.
        if self.clock_s - wait.since_s > _STUCK_AFTER_S and not runs[number].stuck:
            waits, chain = self.dispatcher.waits, [number]
            while chain[-1] in waits and chain[-1] not in chain[:-1]:
                chain.append(self.working_of(waits[chain[-1]].blocker))
            is_jammed = chain[-1] in waits and all(
                train in waits and self.clock_s - waits[train].since_s > _STUCK_AFTER_S
                for train in self.dispatcher.holdings
            )
            if (is_jammed and not self.dispatcher.signaller) or self.dispatcher.obstacles.is_lasting(chain[-1]):
                self.give_up(number, "it waits for " + ", which waits for ".join(map(self.name_of, chain[1:])))

    def name_of(self, blocker: int) -> str:
        if blocker >= 0:
            return self.workings[blocker].name
        if blocker == SIGNALLER:
            return "the signaller"
        if (standing := _standing_working(blocker)) is None:
            return self.name_obstacle(blocker)
        return f"{self.workings[standing].name}, which has finished and stands there"

    def _requeue(self) -> None:
        self._queue = sorted((train.wake_s, number) for number, train in enumerate(self.trains))

    def _origin(self, number: int) -> tuple[int, float]:
        leg = self.workings[number].legs[0]
        return leg.ways[0], leg.start_m

    def _has_passed(self, wait: Await) -> bool:
        run, holding = self.running.runs[wait.working], self.dispatcher.holdings.get(wait.working)
        is_lumped = holding and not self.is_driven(wait.working)
        leg_m = (
            holding.to_leg_m(self.trains[wait.working].lump.at(self.clock_s)[0]) if holding and is_lumped else run.leg_m
        )
        return run.phase in (Phase.STANDING, Phase.GONE) or (run.leg, leg_m) >= (wait.leg, wait.past_m)

    def give_up(self, number: int, reason: str) -> None:
        self.running.report_stuck(number, reason, self.clock_s)
        self.note_end(number)

    def _attend(self, number: int) -> None:
        wait, phase = self.dispatcher.waits.get(number), self.running.runs[number].phase
        blocker = wait.blocker if wait else None
        if phase == Phase.RUNNING:
            self._drive(number)
        elif phase == Phase.DUE:
            self._appear(number)
        self.note_wait(number, blocker)

    def _place(self, number: int) -> Placed:
        """Raises `ContentError` if there is no room for the train."""
        if number not in self._placed:
            working, layout = self.workings[number], self._track.layout
            points, file = layout.junctions.default_exit, Path(working.source or working.name)
            self._placed[number] = place(layout, points, working.legs[0], working.formation, file)
        return self._placed[number]

    def _stages(self, number: int, ahead: Stretch, span_m: tuple[float, float], *, driven: bool) -> tuple[Stage, ...]:
        working, run = self.workings[number], self.running.runs[number]
        legs = working.legs
        if working.start_s == math.inf and not driven:
            legs = (msgspec.structs.replace(legs[0], end_m=legs[0].start_m),)
        return fit(ahead, *span_m, legs, run.leg, max(run.leg_m, legs[run.leg].start_m))

    def _start(self, number: int) -> Holding:
        """What the train must be given in order to appear."""
        formation, stretch, front_m, _ = self._place(number)
        if holding := self.holding_for(number, stretch, (front_m - formation.length_m, front_m), driven=False):
            return holding
        raise ContentError(formation.name, "it cannot reach its path from where it starts")

    def _lay_ahead(self) -> None:
        """Has a part of one train's corridor made and cached, so that no frame pays for all that are due together."""
        unlaid = self._unlaid
        if self._laying and next(self._laying, False):
            return
        self._laying = None
        while unlaid and (self._due_s[unlaid[0]] <= self.clock_s or self.is_driven(unlaid[0])):
            unlaid.popleft()
        if unlaid and self._due_s[unlaid[0]] <= self.clock_s + _LAY_AHEAD_S:
            self._laying = self._lay(unlaid.popleft())
            next(self._laying, False)

    def _lay(self, number: int) -> Iterator[bool]:
        """Pauses after each part. The longest is cutting track that no train has used yet."""
        network = self.dispatcher.network
        with contextlib.suppress(ContentError):  # It is reported when the train is due.
            formation, stretch, front_m, _ = self._place(number)
            stages = self._stages(number, stretch, (front_m - formation.length_m, front_m), driven=False)
            uncut = filterfalse(network.is_cut, () if stages in self._laid else ways_for(network, stages))
            self._laid.add(stages)
            while [network.steps(way) for way in islice(uncut, _CUTS_AT_ONCE)]:
                yield True
            self._start(number)
            yield True

    def _call_next(self, number: int) -> None:
        """Trains that start from one place queue for it, and only the first asks."""
        runs, waits = self.running.runs, self.dispatcher.waits
        for other in self._sharing_start[self._origin(number)]:
            if self._due_s[other] > self.clock_s:
                break
            if runs[other].phase == Phase.DUE and other not in waits and not runs[other].stuck:
                self.wake(other, self.clock_s + REACTION_S)

    def _appear(self, number: int) -> None:
        working, runs, dispatcher, clock_s = self.workings[number], self.running.runs, self.dispatcher, self.clock_s
        parent = working.formed_from
        if clock_s < self._due_s[number]:
            return self.wake(number, self._due_s[number])
        if parent is not None and runs[parent].phase in (Phase.DUE, Phase.RUNNING):
            if runs[parent].stuck:
                self.give_up(number, f"it is formed from {self.workings[parent].name}, which is stuck")
            return None
        asking = (other for other in dispatcher.waits if runs[other].phase == Phase.DUE and not runs[other].stuck)
        if number not in dispatcher.waits and any(self._origin(other) == self._origin(number) for other in asking):
            return None
        try:
            holding = self._starts[number] = self._starts.get(number) or self._start(number)
        except ContentError as error:
            return self.give_up(number, error.reason)
        if not dispatcher.admit(holding, clock_s, () if parent is None else (standing_key(parent),)):
            return self.wake(number, clock_s + POLL_S)
        if parent is not None and not self.is_driven(parent):
            self.vanish(parent)
        del self._starts[number]
        self._call_next(number)
        return self._set_off(holding)

    def _set_off(self, holding: Holding) -> None:
        number, clock_s = holding.train, self.clock_s
        train, run, can = self.trains[number], self.running.runs[number], self.performance(number)
        front_m = holding.halt.stage.rear_m + holding.corridor.length_m
        run.phase, run.stuck, train.lump = Phase.RUNNING, "", Lump(clock_s, front_m)
        self.running.reports.append(Report(Happening.APPEARED, number, clock_s))
        self.running.begin_stage(holding, front_m)
        train.begin_stage(holding, self._track, can)
        if self.workings[number].start_s == math.inf:
            return self._end_stage(holding)
        if speed_mps := self.workings[number].speed_mps:
            self._steering.start_at(train, holding, can, speed_mps, clock_s)
        return self._drive(number)

    def _drive(self, number: int) -> None:
        holding, train, can = self.dispatcher.holdings[number], self.trains[number], self.performance(number)
        train.lump.run_until(self.clock_s)
        guidance = self._steering.guide(holding, can, train.lump.front_m, train.lump.speed_mps, self.clock_s)
        if guidance.has_arrived:
            self._end_stage(holding)
        else:
            self.wake(number, self._steering.steer(train, holding, can, guidance, self.clock_s))

    def _end_stage(self, holding: Holding) -> None:
        number, length_m, clock_s = holding.train, holding.corridor.length_m, self.clock_s
        train, working = self.trains[number], self.workings[number]
        if holding.halt.blocks:
            front_m = holding.halt.blocks[0].end.stage.rear_m + length_m
            self.running.reverse(holding, front_m, clock_s)
            train.rolled_m += train.heading * (train.lump.front_m + front_m)
            train.lump, train.heading = Lump(clock_s, front_m), -train.heading
            train.begin_stage(holding, self._track, self.performance(number))
            self.running.runs[number].calls.leave_s = clock_s + _REVERSING_S
            return self.wake(number, clock_s)
        self.running.finish(number, clock_s)
        self.note_end(number)
        if working.ending == Ending.VANISH:
            return self.vanish(number)
        train.lump, train.stands_on = Lump(clock_s, train.lump.front_m), holding.ways()
        under = self._steering.occupy_up_to(train, holding, train.lump.front_m - 0.1)
        kind = Obstacle.PASSING if number in self.forms else Obstacle.PARKED
        self.dispatcher.obstruct(standing_key(number), under, kind)
        return self.running.settle(clock_s)
