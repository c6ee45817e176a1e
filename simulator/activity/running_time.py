"""Works out a schedule that a train can keep, from the speed limits and from its power and weight."""

import math
from collections.abc import Sequence

import msgspec
import numpy as np

from physics.cars import Locomotive, is_freight
from physics.records import Motive
from simulator.activity.course import Course
from simulator.dispatch.working import Stop
from simulator.track.layout import Layout
from simulator.track.limits import Limits, limits_along
from simulator.trains.formation import Formation

_STEP_M = 50.0
_PULLING_MPS2 = 0.4
_BRAKING_MPS2 = {False: 0.3, True: 0.15}
"""By whether the train is a freight."""
_USEFUL_POWER = 0.6
"""Of the engines' rating. The rest is lost on the way to the rails, and to resistance."""
_LEAST_POWER_WPKG = 0.3
_USUAL_POWER_WPKG = 10.0
"""For an engine that states no power, as steam engines do not."""
_RECOVERY = 1.1
_SETTLING_S = 20.0
_REVERSAL_S = 120.0


def timed(
    layout: Layout, line_speed_mps: float, formation: Formation, course: Course, stops: Sequence[Stop], start_s: float
) -> tuple[Stop, ...]:
    """The stops with times, in whole minutes. Each leaves its `dwell_s` after it has arrived."""
    top_mps = min(line_speed_mps, formation.max_speed_mps, *(car.max_speed_mps for car in formation.cars))
    points, length_m = layout.junctions.default_exit, formation.length_m
    result, clock_s = [], start_s
    for number, (leg, stretch) in enumerate(zip(course.legs, course.stretches, strict=True)):
        limits = limits_along(stretch, points, top_mps=top_mps, freight=is_freight(formation.cars))
        front_m = leg.start_m + length_m
        for stop in (stop for stop in stops if stop.leg == number):
            stop_m = max((stop.from_m + stop.to_m + length_m) / 2, front_m)
            arrival_s = _next_minute(clock_s + _running_s(limits, formation, front_m, stop_m))
            clock_s, front_m = _next_minute(arrival_s + stop.dwell_s), stop_m
            result.append(msgspec.structs.replace(stop, arrival_s=arrival_s, departure_s=clock_s))
        clock_s += _running_s(limits, formation, front_m, leg.end_m) + _REVERSAL_S
    return tuple(result)


def _next_minute(time_s: float) -> float:
    return 60.0 * math.ceil(time_s / 60)


def _running_s(limits: Limits, formation: Formation, from_m: float, to_m: float) -> float:
    """From a stand to a stand."""
    if to_m - from_m < _STEP_M:
        return 0.0
    knots_m, step_m = np.linspace(from_m, to_m, 2 + math.ceil((to_m - from_m) / _STEP_M), retstep=True)
    length_m, braking_mps2 = formation.length_m, _BRAKING_MPS2[is_freight(formation.cars)]
    engines = (car for car in formation.cars if isinstance(car, Locomotive) and car.motive != Motive.NONE)
    power_w = sum(car.engine.max_power_w or _USUAL_POWER_WPKG * car.mass_kg for car in engines)
    power_wpkg = max(_USEFUL_POWER * power_w / sum(car.mass_kg for car in formation.cars), _LEAST_POWER_WPKG)
    speeds_mps = [0.0, *(limits.over(at_m - length_m, at_m) for at_m in knots_m[1:-1].tolist()), 0.0]
    for index in range(1, len(speeds_mps)):
        before_mps = speeds_mps[index - 1]
        pulling_mps2 = min(_PULLING_MPS2, power_wpkg / max(before_mps, 3.0))
        speeds_mps[index] = min(speeds_mps[index], math.sqrt(before_mps**2 + 2 * pulling_mps2 * step_m))
    for index in reversed(range(len(speeds_mps) - 1)):
        speeds_mps[index] = min(speeds_mps[index], math.sqrt(speeds_mps[index + 1] ** 2 + 2 * braking_mps2 * step_m))
    speeds = np.array(speeds_mps)
    return _RECOVERY * float((2 * step_m / (speeds[:-1] + speeds[1:])).sum()) + _SETTLING_S
