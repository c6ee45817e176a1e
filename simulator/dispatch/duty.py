"""A driver's train under the dispatcher: on its working while it keeps to its path, and roaming when it does not.

Whenever it strays, or its make-up changes, it gives up its track and is admitted afresh from where it is, at once, so
that no other train can slip into its way. While it sets back it keeps its route, and roams as well. Distances are
on `stretch.facing(heading)`, unless they are the holding's.
"""

import math
from collections.abc import Callable, Iterable

import msgspec

from physics.driving import service_brake_force_n
from simulator.dispatch.holding import Holding
from simulator.dispatch.passage import Passage, Span
from simulator.dispatch.presence import train_key
from simulator.dispatch.roaming import Roaming, roaming_key
from simulator.dispatch.running import Driver, Phase, Run
from simulator.dispatch.traffic import Traffic, standing_key
from simulator.dispatch.working import Happening, Report
from simulator.messages import Voice
from simulator.railway import Railway
from simulator.signals.system import Signals
from simulator.track.graph import NONE
from simulator.trains.train import Train

_SIGHT_M, _SIGHT_S = 3000.0, 30.0
"""Enough for distant signals to show clear."""
_RETRY_S = 5.0
_BACKWARDS_MPS, _BEYOND_MPS = 1.0, 0.3
_REVERSES_WITHIN_M = 500.0


class DutyState(msgspec.Struct):
    heading: int = 1
    """The way along its own axis that the train is to go."""
    offset_m: float = 0.0
    """The holding's distances, less the train's."""
    cars: int = 0
    """How many it had when it was admitted."""
    manual: bool = False
    is_lost: bool = False
    """No track leads from it to its path."""
    is_tripped: bool = False
    """It has passed a signal at danger, and has not stopped since."""
    retry_s: float = 0.0
    stop_m: float = -math.inf
    roaming: Roaming = msgspec.field(default_factory=Roaming)


class Duty:
    def __init__(
        self,
        crew: int,
        railway: Railway,
        traffic: Traffic,
        signals: Signals,
        messages: Voice,
        duties: Callable[[], Iterable["Duty"]],
    ) -> None:
        self.crew, self.state, self._duties = crew, DutyState(), duties
        self.traffic, self.signals = traffic, signals
        self._railway, self._messages, self._dispatcher = railway, messages, traffic.dispatcher

    @property
    def train(self) -> Train:
        return self._railway.crewed[self.crew]

    @property
    def working(self) -> int:
        """`NONE` when exploring."""
        return self.traffic.driven.get(self.crew, NONE)

    @property
    def run(self) -> Run | None:
        """None when exploring."""
        return None if self.working == NONE else self.traffic.running.runs[self.working]

    @property
    def holding(self) -> Holding | None:
        return self._dispatcher.holdings.get(self.working)

    @property
    def is_running(self) -> bool:
        return bool(self.run and self.run.phase == Phase.RUNNING)

    @property
    def itself(self) -> tuple[int, int]:
        return roaming_key(self.crew), train_key(self.train.id)

    def signalling(self) -> tuple[Passage, int, float]:
        """The signals ahead, the heading that they are ahead on, and their distances less the train's."""
        if self.run and self.holding:
            return self.run.passage, self.state.heading, self.state.offset_m
        return self.state.roaming.passage, self.state.roaming.heading, 0.0

    def sign_on(self) -> bool:
        """Puts its working on the track. False if other trains have got in its way."""
        traffic, running = self.traffic, self.traffic.running
        if (parent := traffic.workings[self.working].formed_from) is not None:
            self._dispatcher.remove_obstacle(standing_key(parent))
            if running.runs[parent].phase == Phase.STANDING:
                traffic.vanish(parent)
        running.runs[self.working].phase = Phase.RUNNING
        running.reports.append(Report(Happening.APPEARED, self.working, traffic.clock_s))
        return self._rejoin() or self.state.is_lost

    def lead(self, *, by_hand: bool) -> None:
        """Called twice a second. Leaves in `stop_m` how far the train may go."""
        state, traffic, holding = self.state, self.traffic, self.holding
        state.is_tripped &= not self.train.is_standing
        if holding and self._has_strayed(holding):
            self.give_up_track()
        wants_route = self.is_running and not (self.holding or state.manual or state.is_tripped)
        if wants_route and traffic.clock_s >= state.retry_s and not self._rejoin():
            state.retry_s = traffic.clock_s + _RETRY_S
        wait = self._dispatcher.waits.get(self.working)
        blocker = wait.blocker if wait else None
        if holding := self.holding:
            self._follow(holding, by_hand)
        if not self.holding or state.heading * self.train.speed_mps < -_BEYOND_MPS:
            self._roam()
        elif state.roaming.heading:
            self.stop_roaming()
        traffic.note_wait(self.working, blocker)
        traffic.running.settle(traffic.clock_s)

    def signal_limits(self) -> tuple[int, list[Span]]:
        """The heading that they hold for, and the limits that the signals set."""
        passage, heading, offset_m = self.signalling()
        spans = [(from_m - offset_m, to_m - offset_m, mps) for from_m, to_m, mps in passage.limits(self.signals)]
        ahead = self.train.stretch.facing(heading)
        ways = list(zip(ahead.ways, ahead.bounds_m, strict=False))
        if posts := [(start_m + at_m, mps) for way, start_m in ways for at_m, mps in self.signals.speed_posts_on(way)]:
            fixed_m = [start_m + post.offset_m for way, start_m in ways for post in ahead.layout.posts.get(way, ())]
            ends_m = [*fixed_m, *(at_m for at_m, _ in posts), math.inf]
            spans += [(at_m, min(end_m for end_m in ends_m if end_m > at_m), mps) for at_m, mps in posts]
        return heading, spans

    def set_manual(self, on: bool) -> str:
        if not self.is_running:
            return "The points and signals are already yours"
        self.state.manual, self.state.retry_s = on, 0.0
        if on:
            self.give_up_track()
            return "Manual mode: you throw the points, and nothing guards against deadlock"
        return "The dispatcher sets your route again"

    def locker_of(self, junction: int) -> str:
        """Who the points are locked for, in words; empty if they are free."""
        if self.is_signallers(junction):
            return "the signaller, who has control here"
        mask = self._dispatcher.network.junction_mask(junction)
        holder = self._dispatcher.holder_of(mask)
        if holder is not None and holder >= 0:
            return "your route: use manual mode" if holder == self.working else self.traffic.name_of(holder)
        obstacles = self._dispatcher.obstacles
        others = (key for duty in self._duties() if duty is not self for key in duty.itself)
        return next((self.traffic.name_of(key) for key in others if obstacles.mask_of(key) & mask), "")

    def is_signallers(self, junction: int) -> bool:
        return bool(self._dispatcher.signaller and self._dispatcher.signaller.keeps(junction))

    def barred_m(self, heading: int) -> float:
        """Where the first track that the signaller withholds starts, as the points lie."""
        if not (signaller := self._dispatcher.signaller):
            return math.inf
        front_m = self.train.span(heading)[1]
        ahead = self._dispatcher.network.along(self.train.stretch.facing(heading), front_m, front_m + _SIGHT_M)
        placed = [(at_m, step) for at_m, step in ahead if at_m >= front_m]
        allowed = signaller.allowed([step for _, step in placed])
        return placed[allowed][0] if allowed < len(placed) else math.inf

    def fellow(self, holder: int) -> "Duty | None":
        """The driver whose working or obstacle that is."""
        return next((duty for duty in self._duties() if holder in (*duty.itself, duty.working)), None)

    def speed_of_mps(self, holder: int) -> float:
        """Of a working or an obstacle, whoever drives it."""
        if duty := self.fellow(holder):
            return 0.0 if duty.train.is_standing else abs(duty.train.speed_mps)
        return self.traffic.trains[holder].lump.at(self.traffic.clock_s)[1] if holder >= 0 else 0.0

    def stop_roaming(self) -> None:
        self.state.roaming.end(self._dispatcher, self.signals, roaming_key(self.crew))

    def give_up_track(self) -> None:
        self.traffic.running.leave(self.working)
        self.state.stop_m = -math.inf

    def driver(self, by_hand: bool) -> Driver:
        train = self.train
        rate_mps2 = max(0.3 * service_brake_force_n(train.dynamics, train.speed_mps) / train.dynamics.mass_kg, 0.05)
        sight_m = max(train.speed_mps**2 / (2 * rate_mps2) + _SIGHT_S * abs(train.speed_mps), _SIGHT_M)
        return Driver(train.length_m, sight_m, self.itself, by_hand)

    def _rejoin(self) -> bool:
        state, train, traffic, run = self.state, self.train, self.traffic, self.run
        assert run
        legs = traffic.workings[self.working].legs
        way = train.end_place(state.heading).way
        if run.leg + 1 < len(legs) and way not in legs[run.leg].ways and way ^ 1 in legs[run.leg + 1].ways:
            self._turn(run)
        span_m = train.span(state.heading)
        holding = traffic.holding_for(self.working, train.stretch.facing(state.heading), span_m, driven=True)
        state.is_lost = holding is None
        if not (holding and self._dispatcher.admit(holding, traffic.clock_s, self.itself)):
            return False
        self.stop_roaming()
        state.offset_m, state.cars = holding.halt.stage.rear_m - span_m[0], len(train.dynamics.cars)
        traffic.running.begin_stage(holding, span_m[1] + state.offset_m)
        return True

    def _turn(self, run: Run) -> None:
        """The driver has gone on to the next leg without stopping where the path says."""
        self.state.heading, run.leg, run.leg_m = -self.state.heading, run.leg + 1, -math.inf
        self.traffic.running.reports.append(Report(Happening.REVERSED, self.working, self.traffic.clock_s))

    def _has_strayed(self, holding: Holding) -> bool:
        state, train, halt = self.state, self.train, holding.halt
        front_m, speed_mps = train.span(state.heading)[1] + state.offset_m, state.heading * train.speed_mps
        has_changed = len(train.dynamics.cars) != state.cars
        if speed_mps < -_BACKWARDS_MPS:
            is_clear = front_m - holding.stop_m + halt.stage.end_m > halt.stage.clear_m
            is_near = halt.ends_stage and holding.stop_m - front_m < _REVERSES_WITHIN_M
            if self.run and halt.blocks and is_near and is_clear:
                self._turn(self.run)
                return True
        if front_m > holding.bounds_m[-1]:
            return (speed_mps > _BEYOND_MPS and self._overruns(holding, front_m)) or has_changed
        if front_m < holding.bounds_m[0]:
            return True
        place = train.stretch.facing(state.heading).place_at(front_m - state.offset_m - 1.0)
        ways = {holding.steps[holding.index_at(front_m - back_m)].way for back_m in (0.0, 1.0, 2.0)}
        return place.way not in ways or has_changed

    def _overruns(self, holding: Holding, front_m: float) -> bool:
        """Where no signal forbids it, a driver may set off early onto free track, or shunt beyond the path's end."""
        state = self.state
        from_m, to_m = holding.bounds_m[-1] - state.offset_m - 0.01, front_m - state.offset_m
        steps = self._dispatcher.network.along(self.train.stretch.facing(state.heading), from_m, to_m)
        passed = (signal for at_m, step in steps if at_m >= from_m for signal in step.signals)
        signal = next(filter(self.signals.at_danger, passed), None)
        if signal is None and holding.halt.ends_stage:
            return True
        if signal is None and self.traffic.running.extend(holding, self.driver(True), self.traffic.clock_s):
            return False
        self._trip(signal)
        return True

    def _trip(self, signal: int | None) -> None:
        if not self.state.is_tripped:
            self.state.is_tripped = True
            self.traffic.running.passed_at_danger(self.working, signal, self.traffic.clock_s)

    def _follow(self, holding: Holding, by_hand: bool) -> None:
        state, train, running, clock_s = self.state, self.train, self.traffic.running, self.traffic.clock_s
        front_m, speed_mps = train.span(state.heading)[1] + state.offset_m, abs(train.speed_mps)
        guidance = running.guide(holding, self.driver(by_hand), front_m, speed_mps, clock_s)
        state.stop_m = guidance.stop_m - state.offset_m if guidance.stop_m != front_m else -math.inf
        self._railway.set_points(running.points_ahead(holding, front_m))
        if not guidance.has_arrived:
            return
        state.stop_m = -math.inf
        if holding.halt.blocks:
            state.offset_m = holding.halt.blocks[0].end.stage.rear_m + holding.stop_m - state.offset_m
            state.heading = -state.heading
            running.reverse(holding, train.span(state.heading)[1] + state.offset_m, clock_s)
            self._messages.say("The path reverses here")
        else:
            running.finish(holding.train, clock_s)
            self.traffic.note_end(holding.train)
            self._messages.say("The end of the path")

    def _roam(self) -> None:
        state, train, traffic, run = self.state, self.train, self.traffic, self.run
        heading, clears = train.heading(by_reverser=True), state.manual or not self.is_running
        passed = state.roaming.run(
            train, heading, self._dispatcher, self.signals, (*self.itself, self.working), clears=clears
        )
        if not (run and self.is_running):
            return
        if passed is not None:
            self._trip(passed)
        ways = traffic.workings[self.working].legs[run.leg].ways
        way, offset_m = train.end_place(state.heading)
        if way in ways and not self.holding:
            leg_m = sum(self._dispatcher.network.length_m[each] for each in ways[: ways.index(way)]) + offset_m
            traffic.running.serve(self.working, self.driver(True), leg_m, abs(train.speed_mps), traffic.clock_s)
