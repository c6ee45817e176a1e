"""Answers `ReadTower`: the trains, routes, points and signals of one area or of the whole route, as they are now."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice

import msgspec
import numpy as np

from common.clock import DAY_S
from simulator.activity.views import ScheduleRow
from simulator.dispatch.calls import middle_m
from simulator.dispatch.corridor import mask_of
from simulator.dispatch.dispatcher import Why
from simulator.dispatch.reasons import status
from simulator.dispatch.running import Phase
from simulator.dispatch.traffic import Traffic
from simulator.railway import Railway
from simulator.signals.system import Signals
from simulator.tower.district import key, spans_of
from simulator.tower.needs import Need, courses, need_of, roamers_need
from simulator.tower.permits import Permits
from simulator.tower.register import lateness_s
from simulator.tower.sightings import Sighting
from simulator.tower.views import Expected, ReadTower, Remark, RouteState, TowerState, TrainState, Want
from simulator.track.graph import NONE
from simulator.track.stretch import Stretch

Rows = Callable[[int], Sequence[ScheduleRow]]
"""A working's schedule so far."""

_CALLS_WITHIN_S = 150.0
_USUAL_MPS = 15.0
_EXPECTED = 5
_AT_THE_SIGNAL_M = 200.0


class Showing:
    def __init__(self, permits: Permits, railway: Railway, traffic: Traffic, signals: Signals, rows: Rows) -> None:
        self._permits, self._railway, self._traffic, self._signals, self._rows = (
            permits,
            railway,
            traffic,
            signals,
            rows,
        )
        self._areas: dict[int, frozenset[int]] = {}
        self._ends: dict[int, str] = {}

    def state(self, asked: ReadTower, sightings: list[Sighting], remarks: Sequence[Remark]) -> TowerState:
        permits, district = self._permits, self._permits.district
        area = asked.area if asked.area is not None and 0 <= asked.area < len(district.sites) else None
        mask = -1 if area is None else district.masks[area]
        junctions = self._junctions if area is None else district.sites[area].junctions
        manual = {each.train: self._want(each, permits.manual) for each in sightings if permits.manual}
        trains = []
        for each in sightings:
            want = first = manual.get(each.train)
            if not (want and area in (None, want.area)):
                want = self._want(each, None if area is None else (area,))
            if want or each.mask & mask or self._is_routed_in(each, mask):
                trains.append(self.train(each, want, first))
        soon_s = self._traffic.clock_s + _CALLS_WITHIN_S
        reversed_ = set(np.flatnonzero(self._railway.track.points).tolist())
        return TowerState(
            clock_s=self._traffic.clock_s,
            manual=tuple(sorted(permits.manual)),
            calling=tuple(sorted({want.area for want in manual.values() if want and want.due_s < soon_s})),
            trains=tuple(trains),
            routes=tuple(self._routes(area, sightings)),
            reversed=tuple(filter(reversed_.__contains__, junctions)),
            locked=() if asked.brief else self.locked(junctions, sightings),
            aspects=self._aspects(area),
            held=tuple(sorted(permits.held)),
            expected=() if asked.brief else tuple(self._expected(area)),
            remarks=tuple(remarks),
        )

    def train(self, each: Sighting, want: Want | None = None, first: Want | None = None) -> TrainState:
        """`first` is what it wants at the first area under control, which may lie before the one on show."""
        traffic, number = self._traffic, each.train
        wait = traffic.dispatcher.waits.get(number) if each.holding else None
        return msgspec.structs.replace(
            located(each),
            late_s=self.late_s(number),
            bound_for=self._bound_for(number) if number >= 0 else "",
            status=self._status(each, want, first),
            is_held=bool(wait and wait.why == Why.SIGNALLER) or _waits_roaming(each, first),
            want=want,
        )

    def locked(self, junctions: Iterable[int], sightings: list[Sighting]) -> tuple[int, ...]:
        taken = mask_of([step for route in self._permits.routes.values() for step in route.steps])
        for each in sightings:
            taken |= each.mask
        return tuple(junction for junction in junctions if taken & self._junctions.get(junction, 0))

    def areas_passed(self, working: int) -> frozenset[int]:
        if working not in self._areas:
            junction, district = self._permits.district.network.graph.junction, self._permits.district
            ways = [way for leg in self._traffic.workings[working].legs for way in leg.ways[:-1]]
            found = (district.area_of_junction.get(each) for each in junction[ways].tolist())
            self._areas[working] = frozenset(each for each in found if each is not None)
        return self._areas[working]

    def late_s(self, train: int) -> float | None:
        if train < 0:
            return None
        is_over = self._traffic.running.runs[train].phase in (Phase.STANDING, Phase.GONE)
        late_s = lateness_s(self._rows(train), None if is_over else self._traffic.clock_s)
        return None if late_s is None else float(round(late_s))

    def _is_routed_in(self, each: Sighting, mask: int) -> bool:
        """Its way through is set, so it wants nothing, but it is still to come."""
        return bool(each.holding and self._permits.is_routed(each.holding.halt.ahead & mask))

    def _status(self, each: Sighting, want: Want | None, first: Want | None) -> str:
        if each.train < 0 or (each.duty and each.duty.is_running and not each.holding):
            return "" if not each.duty else "Exploring" if each.train < 0 else "Shunting"
        wait, gates = self._traffic.dispatcher.waits.get(each.train), self._permits.district.gates
        if not (wait and wait.why == Why.SIGNALLER and each.holding):
            return status(self._traffic, each.train, 0.0 if each.is_standing else each.speed_mps)
        verb = "Waiting" if each.is_standing else "Will wait"
        ahead = (signal for block in each.holding.halt.blocks for step in block.steps for signal in step.signals)
        if (held := next(filter(self._permits.held.__contains__, ahead), None)) is not None:
            return f"{verb}: {self._signals.plan.signals[held].name} is held at danger"
        if not first:
            return f"{verb} for the signaller"
        if first is not want:
            return f"{verb} for a route at {self._permits.district.sites[first.area].name}"
        if first.entrance in self._permits.routes:
            return f"{verb}: the route set from {gates[first.entrance].name} is not its way"
        return f"{verb} for a route from {gates[first.entrance].name}"

    def _want(self, each: Sighting, areas: Collection[int] | None) -> Want | None:
        if _roams(each):
            return self._roamers_want(each, areas)
        if not each.holding or not (need := need_of(self._permits, each.holding, areas)):
            return None
        exits = tuple(dict.fromkeys(course.exit for course in courses(self._permits, need)))
        distance_m = max(each.holding.bounds_m[-1] - each.front_m + need.lead_m, 0.0)
        return Want(need.area, need.entrance, exits, float(round(distance_m)), float(round(self._due_s(each, need))))

    def _roamers_want(self, each: Sighting, areas: Collection[int] | None) -> Want | None:
        district = self._permits.district
        entrance, away_m = roamers_need(self._permits, each, self._railway.track.points, areas)
        if entrance == NONE:
            return None
        due_s = self._traffic.clock_s + max(away_m - each.stopping_m, 0.0) / max(each.speed_mps, _USUAL_MPS)
        exits = district.gates[entrance].exits
        return Want(district.area_of_gate[entrance], entrance, exits, float(round(away_m)), float(round(due_s)))

    def _due_s(self, each: Sighting, need: Need) -> float:
        """When it would have to brake for want of the route, allowing for the stops that it makes first."""
        holding, run, clock_s = need.holding, self._traffic.running.runs[each.train], self._traffic.clock_s
        working, speed_mps = self._traffic.workings[each.train], max(each.speed_mps, _USUAL_MPS)
        wait = self._traffic.dispatcher.waits.get(each.train)
        front_m, due_s = holding.to_leg_m(each.front_m), max(clock_s, min(run.calls.leave_s, clock_s + DAY_S))
        halt_m = holding.halt.leg_m + (0.0 if wait and wait.why == Why.SIGNALLER else need.waits_m)
        for stop in working.stops[run.calls.stop + run.calls.is_calling :]:
            if stop.leg != run.leg or middle_m(stop) > halt_m:
                break
            due_s = max(due_s + max(stop.to_m - front_m, 0.0) / speed_mps + stop.dwell_s, stop.departure_s or 0.0)
            front_m = max(front_m, stop.to_m)
        return due_s + max(halt_m - front_m - each.stopping_m, 0.0) / speed_mps

    def _routes(self, area: int | None, sightings: list[Sighting]) -> Iterator[RouteState]:
        permits, district = self._permits, self._permits.district
        for route in permits.routes.values():
            if area in (None, district.area_of_gate[route.entrance]):
                yield RouteState(route.entrance, route.exit, spans_of(route.steps))
        for each in sightings if area is not None else ():
            steps = [step for _, step in each.ahead if district.area_of.get(key(step)) == area]
            for route in permits.routes_along(steps, []):
                if key(route.steps[0]) in district.entrance_at:
                    yield RouteState(route.entrance, route.exit, spans_of(route.steps), each.train)

    def _aspects(self, area: int | None) -> dict[int, int]:
        district, numbers = self._permits.district, self._signals.cleared()
        if area is not None:
            own = {gate.signal for gate, its in zip(district.gates, district.area_of_gate, strict=True) if its == area}
            numbers = [number for number in numbers if number in own]
        return {number: max(int(self._signals.aspect(number)), 1) for number in numbers}

    def _expected(self, area: int | None) -> Iterator[Expected]:
        workings, runs = self._traffic.workings, self._traffic.running.runs
        due = (train for train in self._by_start if runs[train].phase is Phase.DUE)
        for train in islice((each for each in due if area is None or area in self.areas_passed(each)), _EXPECTED):
            yield Expected(train, workings[train].name, workings[train].start_s, self._bound_for(train))

    @cached_property
    def _junctions(self) -> dict[int, int]:
        """Those of all the areas, in order, each with its mask."""
        district = self._permits.district
        return {junction: district.network.junction_mask(junction) for junction in sorted(district.area_of_junction)}

    @cached_property
    def _by_start(self) -> list[int]:
        starts = sorted((working.start_s, train) for train, working in enumerate(self._traffic.workings))
        return [train for start_s, train in starts if start_s < math.inf]

    def _bound_for(self, train: int) -> str:
        """Its last call, or else the station nearest to where it ends."""
        if train not in self._ends:
            working, district = self._traffic.workings[train], self._permits.district
            end_m = Stretch(district.network.layout, working.legs[-1].ways, 0.0).points_at(working.legs[-1].end_m)[0]
            calls = (stop.station for stop in reversed(working.stops) if stop.station)
            self._ends[train] = next(calls, "") or district.name_near(end_m)
        return self._ends[train]


def located(each: Sighting) -> TrainState:
    occupied, reserved = each.spans()
    length_m = round(each.front_m - each.rear_m, 1)
    return TrainState(each.train, each.name, occupied, reserved, round(each.speed_mps, 1), length_m, bool(each.duty))


def _roams(each: Sighting) -> bool:
    """A person's train that follows no path."""
    return bool(each.duty and each.under and not each.holding and (each.train < 0 or each.duty.is_running))


def _waits_roaming(each: Sighting, first: Want | None) -> bool:
    return bool(first and _roams(each) and each.is_standing and first.distance_m < _AT_THE_SIGNAL_M)
