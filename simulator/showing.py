"""Makes each seat's snapshot. Whatever two seats would both be shown is worked out once in a tick."""

import math
from collections.abc import Callable
from functools import cached_property

import msgspec
import numpy as np

from common.arrays import F64, U8, frozen
from simulator.activity.views import ActivityView
from simulator.boarding import waiting_advice
from simulator.cab import cab_speed_mps
from simulator.commands import NOBODY
from simulator.crews import Crews
from simulator.dispatch.lumps import SEEN_WITHIN_M
from simulator.player import Player
from simulator.signals.crossings import CrossingApproach, Running, crossing_approaches
from simulator.signals.system import Signals
from simulator.snapshot import Cab, Snapshot, TrainSnapshot
from simulator.trains.train import Train


class _Moment:
    """What holds until a train moves or a command comes."""

    def __init__(self, crews: Crews, tick: int) -> None:
        self._crews, self.tick = crews, tick
        self.trains: dict[int, TrainSnapshot] = {}
        self.lumps: dict[int, tuple[TrainSnapshot, Running]] = {}
        self.crossings: dict[tuple[int, ...], dict[int, CrossingApproach]] = {}

    @cached_property
    def points(self) -> U8:
        return frozen(self._crews.railway.track.points.copy())


class Showing:
    def __init__(self, crews: Crews, signals: Signals, door_advice: Callable[[Player], str]) -> None:
        self._crews, self._railway, self._signals, self._door_advice = crews, crews.railway, signals, door_advice
        self._cabs: dict[int, Cab] = {}
        self._asleep: dict[int, TrainSnapshot] = {}
        self._moment = _Moment(crews, -1)

    def forget(self) -> None:
        """To be called when anything but time has changed the state."""
        self._cabs, self._asleep, self._moment = {}, {}, _Moment(self._crews, -1)

    def forget_cabs(self) -> None:
        self._cabs = {}

    def snapshot(
        self, seat: int, eye_m: F64 | None, tick: int, clock_s: float, pending_s: float, activity: ActivityView
    ) -> Snapshot:
        crews, moment = self._crews, self._at(tick)
        player, is_guest = crews.watched_by(seat), crews.seats.crew_of(seat) == NOBODY
        own = self._train(player.train)
        eyes_m = [own.bogie_position_m[0, 0].tolist(), *([] if eye_m is None else [np.asarray(eye_m).tolist()])]
        others = (self._train(train) for train in self._railway.on_track if train is not player.train)
        near = crews.lumps.near(eyes_m)
        for number in near:
            if number not in moment.lumps:
                moment.lumps[number] = crews.lumps.snapshot(number), crews.lumps.running(number)
        cab = msgspec.structs.replace(self._cab(player), speed_mps=cab_speed_mps(player.train))
        driven = {train.id for train in self._railway.crewed.values()}
        return Snapshot(
            clock_s=clock_s,
            pending_s=pending_s,
            trains=(
                own,
                *(train for train in others if train.id not in driven or _is_seen(train, eyes_m)),
                *(moment.lumps[number][0] for number in near),
            ),
            cab=msgspec.structs.replace(cab, advice=waiting_advice(crews, seat)) if is_guest else cab,
            points=moment.points,
            messages=crews.seats.messages[seat].latest,
            finished=player.finished and not is_guest,
            signals=self._signals.snapshot(),
            crossings=self._crossings(near),
            activity=activity,
            is_guest=is_guest,
        )

    def _at(self, tick: int) -> _Moment:
        if self._moment.tick != tick:
            self._moment = _Moment(self._crews, tick)
            asleep = {train.id for train in self._railway.trains if self._railway.is_asleep(train)}
            self._asleep = {number: known for number, known in self._asleep.items() if number in asleep}
        return self._moment

    def _train(self, train: Train) -> TrainSnapshot:
        known = self._asleep if self._railway.is_asleep(train) else self._moment.trains
        if train.id not in known:
            known[train.id] = train.snapshot()
        return known[train.id]

    def _cab(self, player: Player) -> Cab:
        if player.crew not in self._cabs:
            self._cabs[player.crew] = player.view.cab(
                distance_m=player.distance_m,
                autopilot=bool(player.autopilot),
                manual=player.duty.state.manual,
                advice=player.advice(self._door_advice),
            )
        return self._cabs[player.crew]

    def _crossings(self, near: tuple[int, ...]) -> dict[int, CrossingApproach]:
        moment = self._moment
        if near not in moment.crossings:
            cars = (
                (each.stretch.ways, each.stretch.bounds_m, each.rear_m, each.front_m, each.speed_mps)
                for each in self._railway.awake
            )
            lumped = (moment.lumps[number][1] for number in near)
            moment.crossings[near] = crossing_approaches(self._signals.plan, [*cars, *lumped])
        return moment.crossings[near]


def _is_seen(train: TrainSnapshot, eyes_m: list[list[float]]) -> bool:
    point_m = train.bogie_position_m[0, 0].tolist()
    return any(math.dist(point_m, eye_m) < SEEN_WITHIN_M for eye_m in eyes_m)
