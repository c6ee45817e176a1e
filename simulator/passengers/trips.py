"""Turns workings into the trips that passengers know, and `enlivened` gives a scenario its living world.

A trip calls at its working's stops, and also where it starts and ends. Times that are not booked are estimated.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec
import numpy as np

from common.arrays import F64, I64
from common.clock import hour_and_minute
from msts.content import Content
from msts.route import Route
from simulator.activity.course import Course
from simulator.dispatch.calls import middle_m
from simulator.dispatch.working import Stop, Working
from simulator.passengers.capacity import capacities
from simulator.passengers.core.network import Cargo, Network, Stations, Trip
from simulator.passengers.gazetteer import Gazetteer, load_gazetteer
from simulator.passengers.overrides import read_overrides
from simulator.passengers.plan import UNBOOKED, Diagram, WorldPlan
from simulator.passengers.towns import fitting_scales, stations_of
from simulator.passengers.wayside import passings
from simulator.scenario import Scenario
from simulator.track.itinerary import Leg
from simulator.track.layout import Layout
from simulator.trains.formation import Formation

LEAST_DWELL_S = 15.0

_MEAN_OF_TOP, _FASTEST_MEAN_MPS, _SLOWEST_MEAN_MPS, _STOPPING_S = 0.65, 25.0, 2.0, 60.0
_AT_PLATFORM_M = 400.0
_UNIT_CALLS = 2


class _Call(NamedTuple):
    halt: int
    stop: int
    run_m: float
    point_m: F64
    arrival_s: float | None = None
    departure_s: float | None = None


def enlivened(
    scenario: Scenario, content: Content, route: Route, seed: int, demand: Sequence[float] | None = None
) -> Scenario:
    """It is left as it is if no train could carry anything anywhere. `demand` is as for `network_of`."""
    gazetteer, player = load_gazetteer(content, route), scenario.trains[0].formation
    exploring = Working(name="Your train", formation=player, legs=scenario.legs, start_s=scenario.clock_s)
    planner, spare = TripPlanner(gazetteer, scenario.layout, route), [each.formation for each in scenario.trains[1:]]
    planned = [
        found
        for number, working in enumerate(scenario.workings or (exploring,))
        if (found := planner.trip(number, working, spare * (not number), is_optional=not scenario.workings))
    ]
    if not planned:
        return scenario
    trips, diagrams = zip(*planned, strict=True)
    workings = list(scenario.workings)
    for diagram in diagrams if workings and not scenario.task.whole_day else ():
        workings[diagram.working] = _without_dwells(workings[diagram.working], diagram)
    world = WorldPlan(gazetteer, network_of(gazetteer, content, trips, demand), diagrams, seed)
    return msgspec.structs.replace(scenario, world=world, workings=tuple(workings))


def network_of(
    gazetteer: Gazetteer, content: Content, trips: Sequence[Trip], demand: Sequence[float] | None = None
) -> Network:
    """`demand` is each cargo's supply a day, over the whole route. With none, it is fitted to the trips."""
    overrides = read_overrides(content.route, [halt.name for halt in gazetteer.halts])
    stations = stations_of(gazetteer, overrides)
    if demand is not None:
        return Network(with_demand(stations, demand), trips)
    fitting = fitting_scales(stations, trips) * overrides.busy_percent / 100
    return Network(msgspec.structs.replace(stations, supply_per_day=stations.supply_per_day * fitting[:, None]), trips)


def with_demand(stations: Stations, demand: Sequence[float]) -> Stations:
    scales = np.array(demand) / np.maximum(stations.supply_per_day.sum(axis=1), 1e-9)
    return msgspec.structs.replace(stations, supply_per_day=stations.supply_per_day * scales[:, None])


def _without_dwells(working: Working, diagram: Diagram) -> Working:
    """An activity's dwells stand for its passengers, who are now counted. A timetable's are its author's own."""
    stops = (
        msgspec.structs.replace(stop, dwell_s=min(stop.dwell_s, LEAST_DWELL_S)) if number in diagram.stops else stop
        for number, stop in enumerate(working.stops)
    )
    return msgspec.structs.replace(working, stops=tuple(stops))


class TripPlanner:
    """What many workings share, such as a path or a consist, is worked out once."""

    def __init__(self, gazetteer: Gazetteer, layout: Layout, route: Route) -> None:
        self._gazetteer, self._layout, self._line_speed_mps = gazetteer, layout, route.speed_limit_mps
        self._courses: dict[tuple[Leg, ...], Course] = {}
        self._calls: dict[tuple[tuple[Leg, ...], int, float], _Call] = {}
        self._platforms: dict[bytes, int] = {}
        self._capacities: dict[tuple[int, ...], I64] = {}

    def trip(
        self, number: int, working: Working, spare: Sequence[Formation] = (), *, is_optional: bool = False
    ) -> tuple[Trip, Diagram] | None:
        """A train with no seats may pick up `spare` stock. With `is_optional`, it may call at any halt it passes."""
        cars, calls_booked = working.formation.cars, sum(bool(stop.station) for stop in working.stops)
        is_unit = calls_booked >= _UNIT_CALLS and all(car.kind == "engine" for car in cars)
        capacity = self._capacity(working.formation, is_unit)
        capacity = capacity if capacity[Cargo.PASSENGERS] else sum(map(self._capacity, spare), capacity)
        if len(self._gazetteer.halts) < 2 or working.start_s == np.inf or not capacity.any():
            return None
        if working.legs not in self._courses:
            self._courses[working.legs] = Course(self._layout, working.legs)
        calls: list[_Call] = []
        for call in self._all_calls(working, is_optional):
            if calls and calls[-1].halt == call.halt and calls[-1].stop == UNBOOKED != call.stop:
                calls[-1] = call
            elif not calls or calls[-1].halt != call.halt:
                calls.append(call)
        if len(calls) < 2:
            return None
        arrival_s, departure_s = zip(*self._times(working, calls), strict=True)
        leaves, halts = hour_and_minute(departure_s[0]), tuple(call.halt for call in calls)
        name = working.name if any(map(str.isdigit, working.name)) else f"{leaves} {working.name}"
        is_timed = any(call.arrival_s is not None for call in calls)
        trip = Trip(name, halts, arrival_s, departure_s, tuple(capacity.tolist()), is_timed=is_timed)
        stops, platforms = tuple(call.stop for call in calls), tuple(map(self._platform, calls))
        return trip, Diagram(number, stops, platforms, is_unit)

    def _all_calls(self, working: Working, is_optional: bool) -> Iterator[_Call]:
        legs, length_m = working.legs, working.formation.length_m
        yield self._call(legs, 0, legs[0].start_m + length_m / 2)._replace(departure_s=working.start_s)
        stops: Sequence[Stop] = passings(self._gazetteer, self._courses[legs]) if is_optional else working.stops
        for index, stop in enumerate(stops):
            if stop.station:
                yield self._call(legs, stop.leg, middle_m(stop))._replace(
                    stop=UNBOOKED if is_optional else index, arrival_s=stop.arrival_s, departure_s=stop.departure_s
                )
        yield self._call(legs, len(legs) - 1, max(legs[-1].end_m - length_m / 2, legs[-1].start_m))

    def _call(self, legs: tuple[Leg, ...], leg: int, at_m: float) -> _Call:
        if (legs, leg, at_m) not in self._calls:
            point_m = self._courses[legs].stretches[leg].points_at(at_m)[0]
            run_m = sum(each.end_m - each.start_m for each in legs[:leg]) + at_m - legs[leg].start_m
            self._calls[legs, leg, at_m] = _Call(
                int(self._gazetteer.away_m(point_m).argmin()), UNBOOKED, run_m, point_m
            )
        return self._calls[legs, leg, at_m]

    def _platform(self, call: _Call) -> int:
        if (key := call.point_m.tobytes()) not in self._platforms:
            is_near = self._gazetteer.away_m(call.point_m)[call.halt] < _AT_PLATFORM_M
            self._platforms[key] = self._gazetteer.platform_beside(call.halt, call.point_m) if is_near else -1
        return self._platforms[key]

    def _capacity(self, formation: Formation, is_unit: bool = False) -> I64:
        if (key := (is_unit, *map(id, formation.cars))) not in self._capacities:
            self._capacities[key] = capacities(formation.cars, formation.looks, is_unit).sum(axis=0)
        return self._capacities[key]

    def _times(self, working: Working, calls: Sequence[_Call]) -> Iterator[tuple[float, float]]:
        top_mps = min(self._line_speed_mps, working.formation.max_speed_mps, working.max_speed_mps)
        speed_mps = min(max(_MEAN_OF_TOP * top_mps, _SLOWEST_MEAN_MPS), _FASTEST_MEAN_MPS)
        left_s, left_m = float(working.start_s), calls[0].run_m
        for index, call in enumerate(calls):
            estimate_s = left_s + (max(call.run_m - left_m, 0) / speed_mps + _STOPPING_S) * bool(index)
            booked_s = call.departure_s if call.arrival_s is None else call.arrival_s
            arrival_s = max(estimate_s if booked_s is None else booked_s, left_s)
            left_s, left_m = max(arrival_s + LEAST_DWELL_S * (booked_s is None), call.departure_s or 0.0), call.run_m
            yield float(arrival_s), float(left_s)
