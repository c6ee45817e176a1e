"""The halts that a path passes, whether it runs through their platforms and sidings or only beside them."""

import math
from collections.abc import Iterator

import numpy as np

from simulator.activity.course import Course, order_of
from simulator.dispatch.working import Stop
from simulator.passengers.gazetteer import Gazetteer

_STEP_M, _BESIDE_M, _HALF_LENGTH_M = 80.0, 100.0, 100.0
_MOST_CALLS = 4
_DWELL_S = 30.0
_STEEPEST = 0.005
"""A heavy train is not asked to start again on more of a climb."""
_CLEAR_M = 1000.0


def passings(gazetteer: Gazetteer, course: Course) -> list[Stop]:
    """A stop beside each, the first time that each leg passes it, in order."""
    return sorted(_passings(gazetteer, course), key=order_of)


def wayside_calls(gazetteer: Gazetteer, course: Course, length_m: float, *, is_freight: bool) -> list[Stop]:
    """A few places along the way at which a train would find work, other than at platforms."""
    if not (is_freight or gazetteer.has_few_stations):
        return []
    names = {halt.name for halt in gazetteer.halts if halt.sidings and (is_freight or not halt.is_station)}
    fit = {}
    for stop in passings(gazetteer, course):
        leg, profile = course.legs[stop.leg], course.stretches[stop.leg].profile
        span_m = stop.from_m - length_m / 2, stop.to_m + length_m / 2
        rear_m, front_m = np.interp(span_m, profile.distance_m, profile.height_m)
        is_clear = leg.start_m + length_m + _CLEAR_M < span_m[0] and span_m[1] < leg.end_m - _CLEAR_M
        if stop.station in names and is_clear and front_m - rear_m < _STEEPEST * (span_m[1] - span_m[0]):
            fit[stop.station] = stop
    stops, count = sorted(fit.values(), key=order_of), min(len(fit), _MOST_CALLS)
    return [stops[(2 * number + 1) * len(stops) // (2 * count)] for number in range(count)]


def _passings(gazetteer: Gazetteer, course: Course) -> Iterator[Stop]:
    for number, (leg, stretch) in enumerate(zip(course.legs, course.stretches, strict=True)):
        along_m = np.linspace(leg.start_m, leg.end_m, 2 + math.ceil(abs(leg.end_m - leg.start_m) / _STEP_M))
        east_m, _, north_m = stretch.points_at(along_m)[0].T
        for halt in gazetteer.halts:
            for x_m, _, z_m in halt.points_m[:: 1 + len(halt.points_m) // 4].tolist():
                squares = (east_m - x_m) ** 2 + (north_m - z_m) ** 2
                if squares[nearest := squares.argmin()] < _BESIDE_M**2:
                    from_m, to_m = (float(along_m[nearest]) + way * _HALF_LENGTH_M for way in (-1, 1))
                    yield Stop(leg=number, from_m=from_m, to_m=to_m, station=halt.name, dwell_s=_DWELL_S)
                    break
