"""What lies ahead of a driver's train, for the track monitor: limits, signals, stops, and where to brake."""

import math
from bisect import bisect_right
from collections.abc import Iterator

from physics.driving import service_brake_force_n
from simulator.dispatch.calls import stopping_place_m
from simulator.dispatch.duty import Duty
from simulator.dispatch.reasons import held_up_by
from simulator.queries import Ahead, Mark, MarkKind
from simulator.railway import Railway
from simulator.track.stretch import SIGHT_M
from simulator.trains.train import Train

_BRAKE_SHARE = 0.5
"""Of full service."""
_GENTLEST_MPS2, _HARDEST_MPS2 = 0.05, 0.6


def look_ahead(railway: Railway, duty: Duty, length_m: float) -> Ahead:
    train = duty.train
    heading = train.heading(by_reverser=True)
    front_m, length_m = train.span(heading)[1], min(length_m, SIGHT_M)
    obstacles = (
        Mark(train.stretch.facing(heading).front_buffer_m, MarkKind.BUFFERS, 0.0),
        Mark(railway.train_ahead_m(train, heading), MarkKind.TRAIN, 0.0),
    )
    found = (*_limits(train, heading), *signals_ahead(train, heading, duty), *_booked(duty, heading), *obstacles)
    marks = sorted(
        (
            mark._replace(distance_m=mark.distance_m - front_m)
            for mark in found
            if 0 <= mark.distance_m - front_m <= length_m
        ),
        key=lambda mark: mark.distance_m,
    )
    speed_mps, dynamics = abs(train.speed_mps), train.dynamics
    rate_mps2 = _BRAKE_SHARE * service_brake_force_n(dynamics, speed_mps) / dynamics.mass_kg
    rate_mps2 = min(max(rate_mps2, _GENTLEST_MPS2), _HARDEST_MPS2)
    braking_m = (
        mark.distance_m - speed_mps * train.brake_delay_s - (speed_mps**2 - mark.speed_mps**2) / (2 * rate_mps2)
        for mark in marks
        if mark.speed_mps < speed_mps and not train.is_standing
    )
    return Ahead(tuple(marks), min(braking_m, default=math.inf), held_up_by(duty))


def _limits(train: Train, heading: int) -> Iterator[Mark]:
    from_m, limit_mps = train.limits(heading)
    for index in range(bisect_right(from_m, train.span(heading)[1]), len(from_m)):
        if limit_mps[index] != limit_mps[index - 1]:
            yield Mark(from_m[index], MarkKind.LIMIT, limit_mps[index])


def signals_ahead(train: Train, heading: int, duty: Duty) -> Iterator[Mark]:
    ahead, signals, front_m = train.stretch.facing(heading), duty.signals, train.span(heading)[1]
    for index in range(ahead.index_at(front_m), ahead.index_at(front_m + SIGHT_M) + 1):
        for offset_m, signal in signals.plan.stops_on.get(ahead.ways[index], ()):
            speed_mps = 0.0 if signals.at_danger(signal) else signals.speed_mps(signal)
            name, aspect = signals.plan.signals[signal].name, int(signals.aspect(signal))
            yield Mark(ahead.bounds_m[index] + offset_m, MarkKind.SIGNAL, speed_mps, name, aspect, signal)


def _booked(duty: Duty, heading: int) -> Iterator[Mark]:
    run, holding, offset_m = duty.run, duty.holding, duty.state.offset_m
    if not (run and holding and heading == duty.state.heading):
        return
    halt, calls, working = holding.halt, run.calls, duty.traffic.workings[holding.train]
    kind = MarkKind.AUTHORITY if not halt.ends_stage else MarkKind.REVERSAL if halt.blocks else MarkKind.END
    yield Mark((holding.stop_m if halt.ends_stage else holding.bounds_m[-1]) - offset_m, kind, 0.0)
    for later in range(calls.is_calling, len(working.stops) - calls.stop):
        if stop := calls.on_leg(working, run.leg, later):
            is_placed = calls.place_m is not None and not later
            place_m = calls.place_m if is_placed and calls.place_m else stopping_place_m(stop, duty.train.length_m)
            yield Mark(holding.from_leg_m(place_m) - offset_m, MarkKind.STOP, 0.0, stop.station or "Waiting point")
