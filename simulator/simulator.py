"""The simulator and its four doors: `apply`, `update`, `snapshot` and `query`.

Time is a whole number of ticks. Trains move at every tick; the railway is checked, and drivers think, at fixed ticks
in between. So the same commands at the same ticks give the same state, however the time was cut into frames.
"""

import hashlib
from collections.abc import Callable
from typing import Any, cast

import msgspec

from common.arrays import F64, frozen
from physics.train import TICK_S
from simulator import queries, shunting
from simulator.actions import act
from simulator.activity.progress import ActivityRun
from simulator.cab import cab_speed_mps
from simulator.cab_readings import cab_readings
from simulator.commands import Board, Command, Leave, StepAway, TakeOver
from simulator.dispatch.duty import Duty
from simulator.dispatch.lumps import Lumps
from simulator.dispatch.presence import Presence
from simulator.dispatch.traffic import Traffic
from simulator.keeping import Kept, pack_canonical
from simulator.messages import Messages
from simulator.monitor import list_trains, look_ahead
from simulator.overview import place_of_cars, place_of_loose, place_of_lump
from simulator.passengers.answers import answers_of
from simulator.passengers.commands import SetCustom, SetRules
from simulator.passengers.living import LivingWorld
from simulator.player import DRIVE_TICKS, Player
from simulator.queries import Answer, Query
from simulator.railway import CHECK_TICKS, Railway
from simulator.scenario import Scenario
from simulator.signalling import start_signalling, zones_of
from simulator.signals.crossings import crossing_approaches
from simulator.signals.system import Signals
from simulator.snapshot import Cab, Snapshot, TrainSnapshot
from simulator.takeover import meet_strays, take_over
from simulator.track.track import Track
from simulator.trains.storing import TrainStore

_ROUNDING_S = 1e-7
"""Frames that add up to a whole tick on paper must reach it in floating point too."""
_SECOND_TICKS = round(1 / TICK_S)


class Simulator:
    tick: Kept[int]
    _start_s: Kept[float]
    _checked_tick: Kept[int]
    _next_check_tick: Kept[int]
    _trains_stored: Kept[TrainStore]
    _railway: Kept[Railway]
    _signals: Kept[Signals]
    _traffic: Kept[Traffic]
    _presence: Kept[Presence]
    _duty: Kept[Duty]
    _player: Kept[Player]
    _activity: Kept[ActivityRun]
    _world: Kept[LivingWorld | None]

    def __init__(self, scenario: Scenario) -> None:
        self.layout = scenario.layout
        self.tick = 0
        self._start_s = scenario.clock_s
        self._pending_s = 0.0
        self._checked_tick, self._next_check_tick = 0, CHECK_TICKS
        self._messages = Messages()
        track = Track(
            scenario.layout, scenario.points.copy(), scenario.wired, scenario.line_speed_mps, zones_of(scenario)
        )
        self._railway = Railway(track, scenario.weather, self._messages, scenario.trains)
        self._trains_stored = TrainStore(self._railway, scenario.formations)
        self._signals, self._traffic, self._presence, self._duty = start_signalling(
            scenario, self._railway, self._messages
        )
        self._lumps = Lumps(self._traffic, scenario.layout)
        self._player = Player(scenario, self._railway, self._duty, self._messages)
        self._activity = ActivityRun(scenario.task, scenario.workings, scenario.clock_s)
        plan = scenario.world
        self._world = LivingWorld(plan, self._player, self._messages, scenario.clock_s) if plan else None
        self._activity.more_marks = self._world.marks if self._world else None
        self._world_answers = answers_of(self._world)
        self._player.drive()
        self._cab: Cab | None = None
        self._asleep: dict[int, TrainSnapshot] = {}

    @property
    def clock_s(self) -> float:
        return self._start_s + self.tick * TICK_S

    @property
    def state_hash(self) -> str:
        """Of everything that decides what happens next. It holds for one build on one platform."""
        return hashlib.sha256(pack_canonical(self)).hexdigest()[:32]

    def resumed(self) -> None:
        if not 0 < self._next_check_tick - self.tick <= _SECOND_TICKS:
            raise ValueError("its clock is impossible")
        self._lumps, self._cab, self._asleep = Lumps(self._traffic, self.layout), None, {}

    def apply(self, command: Command, seat: int = 0) -> None:
        if seat:
            return
        if isinstance(command, Board | StepAway | Leave):
            self._messages.say(self._player.set_autopilot(True))
        elif isinstance(command, TakeOver):
            self._messages.say(take_over(self._player, self._lumps, command.working))
            self._presence.update(self._railway.awake)
            self._next_check_tick = min(self._next_check_tick, self.tick + CHECK_TICKS - self.tick % CHECK_TICKS)
            self._checked_tick = max(self._checked_tick, self._next_check_tick - CHECK_TICKS)
        elif isinstance(command, SetRules | SetCustom):
            if self._world:
                self._world.apply(command)
        else:
            for text in act(self._player, command):
                self._messages.say(text)
        self._cab, self._asleep = None, {}

    def update(self, elapsed_clock_s: float) -> None:
        self._pending_s += max(elapsed_clock_s, 0.0)
        ticks = int((self._pending_s + _ROUNDING_S) / TICK_S)
        self._pending_s -= ticks * TICK_S
        last_tick = self.tick + ticks
        while self.tick < last_tick:
            until_tick = min(last_tick, self._next_check_tick)
            self._railway.advance(until_tick - self.tick)
            self.tick = until_tick
            self._traffic.advance(self.clock_s)
            if until_tick == self._next_check_tick:
                self._check()

    def snapshot(self, seat: int = 0, eye_m: F64 | None = None) -> Snapshot:
        """The cab's texts and gauges are as of the last check, at most a tenth of a second ago; its speed is fresh."""
        player = self._player
        if self._cab is None:
            self._cab = player.view.cab(
                distance_m=player.distance_m,
                autopilot=bool(player.autopilot),
                manual=self._duty.state.manual,
                advice=player.advice(),
            )
        trains, lumps = self._trains(), self._lumps
        near = lumps.near(trains[0].bogie_position_m[0, 0])
        lines = [
            (each.stretch.ways, each.stretch.bounds_m, each.rear_m, each.front_m, each.speed_mps)
            for each in self._railway.awake
        ]
        return Snapshot(
            clock_s=self.clock_s,
            pending_s=max(self._pending_s, 0.0),
            trains=trains + tuple(map(lumps.snapshot, near)),
            cab=msgspec.structs.replace(self._cab, speed_mps=cab_speed_mps(player.train)),
            points=frozen(self._railway.track.points.copy()),
            messages=self._messages.latest,
            finished=player.finished,
            signals=self._signals.snapshot(),
            crossings=crossing_approaches(self._signals.plan, [*lines, *map(lumps.running, near)]),
            activity=self._activity.view(),
        )

    def query(self, request: Query[Answer], seat: int = 0) -> Answer:
        player = self._player
        answers: dict[type, Callable[[Any], object]] = {
            queries.AlongTrain: lambda _: player.view.along_train(),
            queries.LineAhead: player.view.line_ahead,
            queries.TakeReadings: lambda _: player.view.readings(self.clock_s, player.distance_m),
            queries.TakeStock: lambda _: self._standing(),
            queries.LookAhead: lambda asked: look_ahead(self._railway, self._duty, asked.length_m),
            queries.ListTrains: lambda _: list_trains(self._duty),
            queries.ListSeats: lambda _: (),
            queries.TakeOverview: lambda _: self._overview(),
            queries.ExplainSignal: lambda asked: self._signals.explain(asked.signal),
            queries.ReadInstruments: lambda asked: cab_readings(player, asked.car, self.clock_s),
            shunting.LookRound: lambda asked: shunting.look_round(player, asked),
            shunting.FindRails: lambda asked: shunting.find_rails(player, asked),
            **self._activity.answers(),
            **self._world_answers,
        }
        return cast(Answer, answers[type(request)](request))

    def _check(self) -> None:
        railway = self._railway
        close = railway.check(self.tick - self._checked_tick)
        if not railway.is_withdrawn:
            self._player.count_distance()
        if self.tick % DRIVE_TICKS == 0 and (awake := railway.awake):
            self._presence.update(awake)
            meet_strays(self._player, self._lumps, awake)
            if not railway.is_withdrawn:
                self._player.drive()
            if railway.is_withdrawn:
                self._presence.update(())
            self._traffic.rouse()
        if self.tick % _SECOND_TICKS == 0:
            self._follow_activity()
        every = 1 if close else CHECK_TICKS if railway.awake else _SECOND_TICKS
        self._checked_tick, self._next_check_tick = self.tick, self.tick + every - self.tick % every
        self._cab = None

    def _follow_activity(self) -> None:
        traffic = self._traffic
        reports, driven = traffic.take_reports(), max(traffic.driven, 0)
        if self._world:
            reports = self._world.step(self.clock_s, reports)
        for order in self._activity.step(
            self.clock_s, reports, self._railway, driven, self._whereabouts, self._messages
        ):
            traffic.release(order)

    def _whereabouts(self, working: int) -> tuple[F64, float] | None:
        if working == self._traffic.driven:
            train, heading = self._railway.player, self._duty.state.heading
            return train.stretch.facing(heading).points_at(train.span(heading)[1])[0], abs(train.speed_mps)
        return self._lumps.whereabouts(working) if working in self._traffic.on_track() else None

    def _trains(self) -> tuple[TrainSnapshot, ...]:
        railway, known = self._railway, self._asleep
        snapshots = tuple(
            known[train.id] if train.id in known and railway.is_asleep(train) else train.snapshot()
            for train in railway.trains
        )
        pairs = zip(railway.trains, snapshots, strict=True)
        self._asleep = {train.id: snapshot for train, snapshot in pairs if railway.is_asleep(train)}
        return snapshots

    def _overview(self) -> queries.Overview:
        traffic, railway, own = self._traffic, self._railway, self._player
        name = traffic.workings[traffic.driven].name if traffic.workings else ""
        places = [
            place_of_cars(each, own.pilot.heading, traffic.driven, name, 0)
            if each is own.train
            else place_of_loose(each)
            for each in railway.on_track
        ] + [place_of_lump(traffic, self._lumps, number) for number in traffic.on_track()]
        points = frozen(railway.track.points.copy())
        return queries.Overview(self.clock_s, points, self._signals.snapshot(), self._messages.latest, tuple(places))

    def _standing(self) -> queries.Standing:
        player = self._player
        derailed = bool(player.train.dynamics.derailed.any())
        speed_mps = cab_speed_mps(player.train)
        return queries.Standing(
            player.distance_m, speed_mps, player.finished, player.stuck(), self._railway.collisions, derailed
        )
