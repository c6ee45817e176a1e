"""The simulator and its four doors: `apply`, `update`, `snapshot` and `query`.

Time is a whole number of ticks. Trains move at every tick; the railway is checked, and drivers think, at fixed ticks
in between. So the same commands at the same ticks give the same state, however the time was cut into frames.

Several people may share it. Three of the doors take a seat, which says who is asking: see `seats`.
"""

import hashlib
from collections.abc import Callable
from typing import Any, cast

from common.arrays import F64
from physics.records import TICK_S
from simulator import queries, shunting
from simulator.actions import act
from simulator.activity.progress import ActivityRun
from simulator.boarding import BOARDING, list_boardable, list_seats, list_trains, seat_those_waiting
from simulator.cab import cab_speed_mps
from simulator.cab_readings import cab_readings
from simulator.commands import MOST_SEATS, Command, ReleaseControl, fault_in
from simulator.crews import Crews
from simulator.dispatch.duty import Duty
from simulator.dispatch.presence import Presence
from simulator.dispatch.traffic import Traffic
from simulator.keeping import Kept, pack_canonical
from simulator.monitor import look_ahead
from simulator.passengers.answers import aboard_of, answers_of
from simulator.passengers.commands import SetCustom, SetRules
from simulator.passengers.living import LivingWorld
from simulator.passengers.queries import ReadAboard
from simulator.player import DRIVE_TICKS, Player
from simulator.queries import Answer, Query
from simulator.railway import CHECK_TICKS, Railway
from simulator.scenario import Scenario
from simulator.seats import Seats
from simulator.showing import Showing
from simulator.signalling import start_signalling, zones_of
from simulator.signals.system import Signals
from simulator.snapshot import Snapshot
from simulator.takeover import meet_strays
from simulator.tower.commands import TowerCommand
from simulator.tower.tower import Tower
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
    """These two are crew 0's."""
    _crews: Kept[Crews]
    _activity: Kept[ActivityRun]
    _world: Kept[LivingWorld | None]
    _tower: Kept[Tower]

    def __init__(self, scenario: Scenario) -> None:
        self.layout = scenario.layout
        self.tick = 0
        self._start_s = scenario.clock_s
        self._pending_s = 0.0
        self._checked_tick, self._next_check_tick = 0, CHECK_TICKS
        self._seats = Seats()
        track = Track(
            scenario.layout, scenario.points.copy(), scenario.wired, scenario.line_speed_mps, zones_of(scenario)
        )
        self._railway = Railway(track, scenario.weather, self._seats.voice, scenario.trains)
        self._trains_stored = TrainStore(self._railway, scenario.formations)
        self._signals, self._traffic, self._presence, duties = start_signalling(scenario, self._railway, self._seats)
        self._crews = Crews(scenario, self._railway, duties, self._seats)
        self._duty, self._player = duties[0], self._crews.players[0]
        self._activity = ActivityRun(scenario.task, scenario.workings, scenario.clock_s)
        self._world = LivingWorld(scenario.world, self._crews, scenario.clock_s) if scenario.world else None
        self._activity.more_marks = self._world.marks if self._world else None
        self._world_answers = answers_of(self._world)
        self._showing = Showing(self._crews, self._signals, self._world.advice if self._world else lambda _: "")
        self._tower = Tower(scenario, self._railway, self._traffic, self._signals, duties.values, self._activity)
        self._player.drive()
        self._presence.update(())  # A train that starts at its end has left the line already.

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
        self._crews.lumps.forget()
        self._showing.forget()

    def apply(self, command: Command, seat: int = 0) -> None:
        if 0 <= seat < MOST_SEATS:
            for text in [fault] if (fault := fault_in(command)) else self._obey(command, seat):
                self._seats.messages[seat].say(text)
            self._showing.forget()

    def update(self, elapsed_clock_s: float) -> None:
        self._pending_s += max(elapsed_clock_s, 0.0)
        ticks = int((self._pending_s + _ROUNDING_S) / TICK_S)
        self._pending_s -= ticks * TICK_S
        last_tick = self.tick + ticks
        while self.tick < last_tick:
            if last_tick - self._next_check_tick >= _SECOND_TICKS and self._is_quiet():
                self._pass_quiet_seconds(last_tick)
            until_tick = min(last_tick, self._next_check_tick)
            self._railway.advance(until_tick - self.tick)
            self.tick = until_tick
            self._traffic.advance(self.clock_s)
            if until_tick == self._next_check_tick:
                self._check()

    def snapshot(self, seat: int = 0, eye_m: F64 | None = None) -> Snapshot:
        """It has the trains near the seat's own, and those near `eye_m`, a world point, if one is given.

        The cab's texts and gauges are as of the last check, at most a tenth of a second ago; its speed is fresh.
        """
        activity = self._activity.view(self._working_beside_activity(seat))
        return self._showing.snapshot(seat, eye_m, self.tick, self.clock_s, max(self._pending_s, 0.0), activity)

    def query(self, request: Query[Answer], seat: int = 0) -> Answer:
        crews, world = self._crews, self._world
        player = crews.watched_by(seat)
        answers: dict[type, Callable[[Any], object]] = {
            queries.AlongTrain: lambda _: player.view.along_train(),
            queries.LineAhead: player.view.line_ahead,
            queries.TakeReadings: lambda _: player.view.readings(self.clock_s, player.distance_m),
            queries.TakeStock: lambda _: self._standing(player),
            queries.LookAhead: lambda asked: look_ahead(self._railway, player.duty, asked.length_m),
            queries.ListTrains: lambda _: list_trains(crews, seat),
            queries.ListSeats: lambda _: list_seats(crews),
            queries.ListBoardable: lambda _: list_boardable(crews, seat),
            queries.ExplainSignal: lambda asked: self._signals.explain(asked.signal),
            queries.ReadInstruments: lambda asked: cab_readings(player, asked.car, self.clock_s),
            shunting.LookRound: lambda asked: shunting.look_round(player, asked),
            shunting.FindRails: lambda asked: shunting.find_rails(player, asked),
            ReadAboard: lambda _: world and aboard_of(world, player),
            **self._activity.answers(self._working_beside_activity(seat)),
            **self._world_answers,
            **self._tower.answers(),
        }
        return cast(Answer, answers[type(request)](request))

    def _obey(self, command: Command, seat: int) -> list[str]:
        """Returns what the seat is told."""
        if board := BOARDING.get(type(command)):
            told = board(self._crews, seat, command)
            self._presence.update(self._railway.awake)
            self._next_check_tick = min(self._next_check_tick, self.tick + CHECK_TICKS - self.tick % CHECK_TICKS)
            self._checked_tick = max(self._checked_tick, self._next_check_tick - CHECK_TICKS)
            return [told]
        if isinstance(command, TowerCommand):
            return [self._tower.apply(command)]
        if isinstance(command, SetRules | SetCustom):
            if seat:
                return ["Only the host can change how passengers behave"]
            if self._world:
                self._world.apply(command)
            return []
        if player := self._crews.player_of(seat):
            return act(player, command)
        return [] if isinstance(command, ReleaseControl) else ["You have no train. Take one over first"]

    def _is_quiet(self) -> bool:
        """Only the computer's trains are left, so a check would do nothing that the next will not."""
        return not (
            self._next_check_tick % _SECOND_TICKS
            or self._world
            or self._activity.is_under_way
            or not self._crews.are_done
            or self._railway.awake
        )

    def _pass_quiet_seconds(self, last_tick: int) -> None:
        """The last check of an update is always made, so the state at its end is the same."""
        tick, start_s = self._next_check_tick, self._start_s
        while tick + _SECOND_TICKS <= last_tick and not self._tower.has_work_at(start_s + tick * TICK_S):
            tick += _SECOND_TICKS
        self._next_check_tick = tick

    def _check(self) -> None:
        railway, crews = self._railway, self._crews
        close = railway.check(self.tick - self._checked_tick)
        for player in crews.on_track():
            player.count_distance()
        if self.tick % DRIVE_TICKS == 0 and railway.awake:
            self._drive()
        if self.tick % _SECOND_TICKS == 0:
            self._follow_activity()
            self._tower.step()
            if crews.stand_down() | seat_those_waiting(crews):
                self._presence.update(railway.awake)
        every = 1 if close else CHECK_TICKS if railway.awake else _SECOND_TICKS
        self._checked_tick, self._next_check_tick = self.tick, self.tick + every - self.tick % every
        self._showing.forget_cabs()

    def _drive(self) -> None:
        awake, players = self._railway.awake, self._crews.on_track()
        self._presence.update(awake)
        meet_strays(self._railway, self._traffic, self._crews.lumps, awake)
        for player in players:
            player.drive()
        if any(player.train.is_withdrawn for player in players):
            self._presence.update(())
        self._traffic.rouse()

    def _follow_activity(self) -> None:
        reports, driven = self._traffic.take_reports(), max(self._duty.working, 0)
        voices = {max(player.duty.working, 0): player.messages for player in self._crews.players.values()}
        if self._world:
            reports = self._world.step(self.clock_s, reports)
        for order in self._activity.step(self.clock_s, reports, self._railway, driven, self._whereabouts, voices):
            self._traffic.release(order)

    def _working_beside_activity(self, seat: int) -> int | None:
        """That of the seat's train, unless it is the one by which the activity is judged."""
        player = self._crews.watched_by(seat)
        return player.duty.working if player.crew else None

    def _whereabouts(self, working: int) -> tuple[F64, float] | None:
        if duty := self._duty.fellow(working):
            train, heading = duty.train, duty.state.heading
            return train.stretch.facing(heading).points_at(train.span(heading)[1])[0], abs(train.speed_mps)
        return self._crews.lumps.whereabouts(working) if working in self._traffic.on_track() else None

    def _standing(self, player: Player) -> queries.Standing:
        derailed = bool(player.train.dynamics.derailed.any())
        speed_mps = cab_speed_mps(player.train)
        return queries.Standing(
            player.distance_m, speed_mps, player.finished, player.stuck(), self._railway.collisions, derailed
        )
