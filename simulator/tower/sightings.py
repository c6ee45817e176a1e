"""Where everything on the track is at this moment, in one form whoever drives it.

The computer's trains give up the track behind them only when they next wake, so the dispatcher's masks lag. These do
not. Looking changes nothing.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile
from typing import Any, NamedTuple

from physics.driving import service_brake_force_n
from simulator.dispatch.corridor import mask_of
from simulator.dispatch.duty import Duty
from simulator.dispatch.holding import Holding
from simulator.dispatch.network import Step
from simulator.dispatch.presence import train_key
from simulator.dispatch.traffic import Traffic
from simulator.railway import Railway
from simulator.tower.district import key
from simulator.tower.views import Span
from simulator.track.graph import NONE
from simulator.track.stretch import SIGHT_M, Stretch
from simulator.trains.train import Train

Placed = list[tuple[float, Step]]
"""Steps in order, each after the distance at which it starts."""

_INSIDE_M = 0.1
_STANDING_MPS = 0.1
_LUMP_REACTS_S, _DRIVER_REACTS_S = 4.0, 10.0
_BRAKE_SHARE, _GENTLEST_MPS2 = 0.3, 0.05


class Sighting(NamedTuple):
    train: int
    """Its working, or else the obstacle that it is."""
    name: str
    under: Placed
    ahead: Placed
    """Those that it holds beyond the one that its front is on."""
    rear_m: float
    front_m: float
    speed_mps: float = 0.0
    stopping_m: float = 0.0
    """How far it would run if it were shown danger now."""
    holding: Holding | None = None
    """The distances are this one's, if it has one."""
    duty: Duty | None = None

    @property
    def is_standing(self) -> bool:
        return self.speed_mps < _STANDING_MPS

    @property
    def under_mask(self) -> int:
        return mask_of([step for _, step in self.under])

    @property
    def ahead_mask(self) -> int:
        return mask_of([step for _, step in self.ahead])

    @property
    def mask(self) -> int:
        return mask_of([step for _, step in self.under + self.ahead])

    def spans(self) -> tuple[tuple[Span, ...], tuple[Span, ...]]:
        """From its rear to its front, and from there to the end of what it holds."""
        placed = self.under + self.ahead
        reserved = _spans(placed, self.front_m, math.inf) if self.holding or self.ahead else ()
        return _spans(placed, self.rear_m, self.front_m), reserved


class Lookout:
    def __init__(self, railway: Railway, traffic: Traffic, duties: Callable[[], Iterable[Duty]]) -> None:
        self._railway, self._traffic, self.duties = railway, traffic, duties
        self._dispatcher = traffic.dispatcher

    def sightings(self, is_wanted: Callable[[int], bool] = lambda _: True) -> list[Sighting]:
        duties = {duty.train.id: duty for duty in self.duties()}
        cars = (
            self.driven(duties[train.id]) if train.id in duties else self._loose(train)
            for train in self._railway.on_track
            if is_wanted(_number_of(duties[train.id]) if train.id in duties else train_key(train.id))
        )
        return [*cars, *map(self._lumped, filter(is_wanted, self._traffic.on_track()))]

    def driven(self, duty: Duty) -> Sighting:
        train, holding, (_, heading, offset_m) = duty.train, duty.holding, duty.signalling()
        heading, speed_mps, working = heading or 1, abs(train.speed_mps), duty.working
        under = [(at_m + offset_m, step) for at_m, step in self._under(train, heading)]
        rear_m, front_m = (end_m + offset_m for end_m in train.span(heading))
        if holding:
            ahead = _beyond(holding, front_m)
        else:
            obstacles = self._dispatcher.obstacles.by_key
            held = {key(step) for own in duty.itself if own in obstacles for step in obstacles[own].steps}
            steps = self._dispatcher.network.along(train.stretch.facing(heading), front_m, front_m + SIGHT_M)
            later = (placed for placed in steps if placed[0] >= front_m - _INSIDE_M)
            ahead = list(takewhile(lambda placed: key(placed[1]) in held, later))
        braking_mps2 = _BRAKE_SHARE * service_brake_force_n(train.dynamics, speed_mps) / train.dynamics.mass_kg
        stopping_m = _stopping_m(speed_mps, max(braking_mps2, _GENTLEST_MPS2), _DRIVER_REACTS_S + train.brake_delay_s)
        name = "The player's train" if working == NONE else self._traffic.workings[working].name
        return Sighting(_number_of(duty), name, under, ahead, rear_m, front_m, speed_mps, stopping_m, holding, duty)

    def _loose(self, train: Train) -> Sighting:
        number = train_key(train.id)
        under = list(self._under(train, 1))
        return Sighting(number, self._traffic.name_of(number), under, [], *train.span(1), abs(train.speed_mps))

    def _lumped(self, number: int) -> Sighting:
        traffic, name = self._traffic, self._traffic.workings[number].name
        front_m, speed_mps = traffic.trains[number].lump.at(traffic.clock_s)
        if not (holding := self._dispatcher.holdings.get(number)):
            stretch, rear_m = (
                Stretch(self._dispatcher.network.layout, *traffic.ways_of(number)),
                front_m - traffic.formation(number).length_m,
            )
            under = self._dispatcher.network.along(stretch, rear_m + _INSIDE_M, front_m - _INSIDE_M)
            return Sighting(number, name, list(under), [], rear_m, front_m)
        rear_m = front_m - holding.corridor.length_m
        first, last = holding.index_at(rear_m + _INSIDE_M), holding.index_at(front_m - _INSIDE_M) + 1
        placed = list(zip(holding.bounds_m[first:last], holding.steps[first:last], strict=True))
        stopping_m = _stopping_m(speed_mps, traffic.performance(number).braking_mps2, _LUMP_REACTS_S)
        return Sighting(
            number, name, placed, _beyond(holding, front_m), rear_m, front_m, speed_mps, stopping_m, holding
        )

    def _under(self, train: Train, heading: int) -> Iterator[tuple[float, Step]]:
        rear_m, front_m = train.span(heading)
        return self._dispatcher.network.along(train.stretch.facing(heading), rear_m + _INSIDE_M, front_m - _INSIDE_M)


def _number_of(duty: Duty) -> int:
    return train_key(duty.train.id) if duty.working == NONE else duty.working


def _spans(placed: Placed, from_m: float, to_m: float) -> tuple[Span, ...]:
    """A map asks for every train's several times a second, so they are joined first and only then rounded."""
    parts: list[list[Any]] = []
    for at_m, step in placed:
        if at_m >= to_m:
            break
        way, offset_m, length_m = step.way, step.offset_m, step.length_m
        start_m = from_m - at_m if from_m > at_m else 0.0
        end_m = to_m - at_m if to_m - at_m < length_m else length_m
        if start_m >= end_m:
            continue
        if parts and offset_m and parts[-1][0] == way:
            parts[-1][2] = offset_m + end_m
        else:
            parts.append([way, offset_m + start_m, offset_m + end_m])
    return tuple([Span(way, round(start_m * 10) / 10, round(end_m * 10) / 10) for way, start_m, end_m in parts])


def _beyond(holding: Holding, front_m: float) -> Placed:
    first = holding.index_at(front_m - _INSIDE_M) + 1
    return list(zip(holding.bounds_m[first:], holding.steps[first:], strict=False))


def _stopping_m(speed_mps: float, braking_mps2: float, reacts_s: float) -> float:
    return speed_mps * (reacts_s + speed_mps / (2 * braking_mps2))
