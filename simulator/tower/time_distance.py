"""Answers `ReadTimeDistance`: every train's booked and actual times, along one train's path.

Another train's path is laid on that axis by where it runs on the ground, so the other line of a double track and the
loops beside it count as the same line.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby, islice, pairwise

import numpy as np

from common.arrays import F64, I64
from simulator.dispatch.calls import stopping_place_m
from simulator.dispatch.traffic import Traffic
from simulator.dispatch.working import Working
from simulator.tower.district import District
from simulator.tower.register import Fix
from simulator.tower.views import ReadTimeDistance, Thread, TimeDistance
from simulator.track.graph import NONE
from simulator.track.itinerary import Leg
from simulator.track.stretch import Stretch

_SAMPLE_M = 100.0
_BESIDE_M = 120.0
_SAME_PLACE_M, _SHUNT_M = 1000.0, 3000.0
_MOST_THREADS = 150
_ROWS_AT_ONCE, _LAID_IN_A_HURRY = 256, 6

Line = tuple[tuple[int, int], ...]
Places = tuple[tuple[float, str, int], ...]


class Chart:
    def __init__(self, district: District, traffic: Traffic, late_s: Callable[[int], float | None]) -> None:
        self._district, self._traffic, self._late_s = district, traffic, late_s
        self._workings = traffic.workings
        self._ground: dict[Leg, tuple[F64, F64]] = {}
        self._laid: dict[tuple[Leg, Leg], F64] = {}
        self._places: dict[Leg, Places] = {}
        self._booked: dict[tuple[Leg, int], tuple[Line, ...]] = {}

    def read(self, asked: ReadTimeDistance, traces: dict[int, list[Fix]]) -> TimeDistance:
        if (along := self._along(asked)) == NONE:
            return TimeDistance(NONE, 0.0, (), (), ())
        axis = self._axes[along]
        drawn: list[Thread] = []
        most_laid, is_whole = len(self._laid) + _LAID_IN_A_HURRY if asked.is_hurried else math.inf, True
        for train, working in enumerate(self._workings):
            if len(drawn) == _MOST_THREADS:
                break
            if not _runs_between(working, traces.get(train, []), asked.from_s, asked.to_s):
                continue
            if len(self._laid) >= most_laid and (axis, train) not in self._booked:
                is_whole = False
            elif (thread := self._thread(axis, train, traces.get(train, []))).booked or thread.actual:
                drawn.append(thread)
        length_m = round(float(self._on_ground(axis)[0][-1] - axis.start_m))
        return TimeDistance(along, length_m, self._places_on(axis), tuple(drawn), self._lines, is_whole)

    def survey_on(self) -> bool:
        """Finds the places on a few of the axes, ahead of the first `read`. True once it has them all."""
        axes = list(islice((axis for axis in self._axes if axis not in self._places), _LAID_IN_A_HURRY))
        for axis in axes:
            self._places_on(axis)
        return not axes

    def _along(self, asked: ReadTimeDistance) -> int:
        if asked.along is not None and 0 <= asked.along < len(self._axes):
            return asked.along
        for line, _ in self._lines:
            if any(asked.area == area for _, _, area in self._places_on(self._axes[line])):
                return line
        return self._lines[0][0] if self._lines else NONE

    def _thread(self, axis: Leg, train: int, trace: list[Fix]) -> Thread:
        working, is_running = self._workings[train], train in self._traffic.dispatcher.holdings
        if (axis, train) not in self._booked:
            self._booked[axis, train] = tuple(self._drawn(axis, working, _booked(working)))
        actual = tuple(self._drawn(axis, working, trace))
        return Thread(train, working.name, self._booked[axis, train], actual, self._late_s(train), is_running)

    @cached_property
    def _axes(self) -> list[Leg]:
        """Each train's longest leg, and its others if they are more than a shunt, such as after a reversal."""
        legs = (sorted(working.legs, key=_length_m, reverse=True) for working in self._workings)
        return list(dict.fromkeys(leg for own in legs for leg in own if leg is own[0] or _length_m(leg) > _SHUNT_M))

    @cached_property
    def _lines(self) -> tuple[tuple[int, str], ...]:
        """Longest first, and only one for each pair of ends."""
        trains = {leg: working.name for working in reversed(self._workings) for leg in working.legs}
        lines: dict[frozenset[str], tuple[int, str]] = {}
        for line, axis in sorted(enumerate(self._axes), key=lambda each: -round(_length_m(each[1]) / _SAME_PLACE_M)):
            names = [name for _, name, _ in self._places_on(axis)]
            ends = (names[0], names[-1]) if len(names) > 1 else (trains[axis],)
            lines.setdefault(frozenset(ends), (line, " - ".join(ends)))
        return tuple(lines.values())

    @cached_property
    def _platforms_m(self) -> F64:
        return np.array([at_m for at_m, _ in self._district.platforms]).reshape(-1, 3)

    def _on_ground(self, leg: Leg) -> tuple[F64, F64]:
        """Distances along a leg, and the points there on the map."""
        if leg not in self._ground:
            stretch = Stretch(self._district.network.layout, leg.ways, 0.0)
            end_m = max(leg.end_m, leg.start_m + 1.0)
            along_m = np.linspace(leg.start_m, end_m, 2 + int((end_m - leg.start_m) / _SAMPLE_M))
            self._ground[leg] = along_m, stretch.points_at(along_m)[0][:, ::2]
        return self._ground[leg]

    def _lay(self, axis: Leg, points_m: F64, within_m: float | F64) -> F64:
        """Distances along the axis; NaN for points that are not beside it."""
        along_m, own_m = self._on_ground(axis)
        points_m, own_m = points_m - own_m[0], own_m - own_m[0]
        nearest, forward = (
            _nearest(own_m, points_m, float(np.max(within_m, initial=0))),
            np.gradient(own_m, along_m, axis=0),
        )
        away_m = points_m - own_m[nearest]
        laid_m = np.clip(along_m[nearest] + (away_m * forward[nearest]).sum(axis=1), along_m[0], along_m[-1])
        return np.where(np.linalg.norm(away_m, axis=1) < within_m, laid_m - axis.start_m, np.nan)

    def _places_on(self, axis: Leg) -> Places:
        if axis not in self._places:
            self._places[axis] = self._with_ends(axis, sorted(self._passed(axis)))
        return self._places[axis]

    def _passed(self, axis: Leg) -> Iterator[tuple[float, str, int]]:
        """A station is marked at its platform, and any other area at its middle."""
        district = self._district
        junctions = district.network.graph.junction[[*axis.ways, axis.ways[0] ^ 1]].tolist()
        areas = sorted({district.area_of_junction[each] for each in junctions if each != NONE})
        sites = [district.sites[area] for area in areas]
        named = [*district.platforms, *((site.middle_m, site.name) for site in sites)]
        points_m = np.vstack([self._platforms_m, *(site.middle_m for site in sites)])[:, ::2]
        within_m = _BESIDE_M + np.array([0.0] * len(district.platforms) + [site.radius_m for site in sites])
        area_named = {site.name: area for site, area in zip(sites, areas, strict=True)}
        seen = set()
        for at_m, (_, name) in zip(self._lay(axis, points_m, within_m).tolist(), named, strict=True):
            if not math.isnan(at_m) and name not in seen:
                seen.add(name)
                yield float(round(at_m)), name, area_named.get(name, NONE)

    def _with_ends(self, axis: Leg, places: list[tuple[float, str, int]]) -> Places:
        """An end that is out on the line is named after the nearest station, unless that is marked already."""
        stretch, names = Stretch(self._district.network.layout, axis.ways, 0.0), {name for _, name, _ in places}
        for end_m in (axis.start_m, axis.end_m):
            name, at_m = self._district.name_near(stretch.points_at(end_m)[0]), float(round(end_m - axis.start_m))
            if name and name not in names and all(abs(at_m - other[0]) > _SAME_PLACE_M for other in places):
                places.append((at_m, f"Near {name}", NONE))
                names.add(name)
        return tuple(sorted(places))

    def _drawn(self, axis: Leg, working: Working, fixes: Iterable[Fix]) -> Iterator[Line]:
        for number, on_leg in groupby(fixes, lambda fix: fix[1]):
            leg, (times_s, _, leg_m) = working.legs[number], np.array(list(on_leg), float).T
            along_m, points_m = self._on_ground(leg)
            if (axis, leg) not in self._laid:
                self._laid[axis, leg] = self._lay(axis, points_m, _BESIDE_M)
            laid_m = self._laid[axis, leg]
            edges = np.flatnonzero(np.diff(np.isfinite(laid_m), prepend=False, append=False)).reshape(-1, 2)
            leg_m = np.clip(leg_m, along_m[0], along_m[-1])
            for first, end in edges.tolist():
                cut = list(_between(times_s.tolist(), leg_m.tolist(), along_m[first], along_m[end - 1]))
                if len(cut) > 1 and end - first > 1:
                    axis_m = np.interp([at_m for _, at_m in cut], along_m[first:end], laid_m[first:end]).tolist()
                    yield tuple((round(time_s), round(at_m)) for (time_s, _), at_m in zip(cut, axis_m, strict=True))


def _nearest(line_m: F64, points_m: F64, reach_m: float) -> I64:
    """For each point, the nearest of the line's, if any is within reach. Only those in the same box are compared."""

    def inside(places_m: F64, others_m: F64) -> I64:
        low_m, high_m = others_m.min(axis=0) - reach_m, others_m.max(axis=0) + reach_m
        return np.flatnonzero(((places_m >= low_m) & (places_m <= high_m)).all(axis=1))

    nearest, rows = np.zeros(len(points_m), np.int64), inside(points_m, line_m)
    for part in (rows[first : first + _ROWS_AT_ONCE] for first in range(0, len(rows), _ROWS_AT_ONCE)):
        if len(among := inside(line_m, points_m[part])):
            own_m = line_m[among]
            nearest[part] = among[((own_m**2).sum(axis=1) - 2 * points_m[part] @ own_m.T).argmin(axis=1)]
    return nearest


def _length_m(leg: Leg) -> float:
    return leg.end_m - leg.start_m


def _runs_between(working: Working, trace: list[Fix], from_s: float, to_s: float) -> bool:
    booked_s = (time_s for stop in working.stops[-1:] for time_s in (stop.arrival_s, stop.departure_s) if time_s)
    times_s = [working.start_s, *booked_s, *(fix[0] for fix in trace[:1] + trace[-1:])]
    return working.start_s < math.inf and min(times_s) <= to_s and max(times_s) >= from_s


def _booked(working: Working) -> Iterator[Fix]:
    length_m = working.formation.length_m
    timed = [
        (round(time_s), stop.leg, round(stopping_place_m(stop, length_m)))
        for stop in working.stops
        for time_s in (stop.arrival_s, stop.departure_s)
        if time_s is not None
    ]
    if timed and working.start_s < timed[0][0]:
        yield round(working.start_s), 0, round(working.legs[0].start_m + length_m)
    yield from timed


def _between(
    times_s: Sequence[float], at_m: Sequence[float], from_m: float, to_m: float
) -> Iterator[tuple[float, float]]:
    """The part of a rising line that lies between two distances."""
    if from_m <= at_m[0] <= to_m:
        yield times_s[0], at_m[0]
    for (before_s, before_m), (time_s, here_m) in pairwise(zip(times_s, at_m, strict=True)):
        for edge_m in (edge_m for edge_m in (from_m, to_m) if before_m < edge_m < here_m):
            yield before_s + (time_s - before_s) * (edge_m - before_m) / (here_m - before_m), edge_m
        if from_m <= here_m <= to_m:
            yield time_s, here_m
