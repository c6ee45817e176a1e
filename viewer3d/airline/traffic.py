"""Which planes are near, and where each is. That follows from the timetable and the clock, so nothing need be saved."""

import bisect
import math
from collections import Counter
from typing import NamedTuple

import numpy as np

from common.arrays import F64
from common.clock import DAY_S
from demo.airline.plans import AIRCRAFT
from simulator.airline.airways import Airways, Rota
from viewer3d.airline.courses import IDLE, Column, course_of, parked

_ASIDE_M = 16_000.0
"""No course strays further from the straight line between its ends."""
_WATCHED_M = 9000.0
_JUMP_S, _JUMP_M = 5.0, 1500.0
_RUNS_DOWN_S = 25.0


class Aloft(NamedTuple):
    number: int
    rota: Rota
    state: list[float]
    """By `Column`."""
    velocity_mps: tuple[float, float, float] = (0.0, 0.0, 0.0)


class _Plane:
    def __init__(self, number: int, airways: Airways, stands: dict[int, int]) -> None:
        self._number, self._rota, self._fields, self._stands = number, airways.rotas[number], airways.fields, stands
        self._departures_s = [hop.departure_s for hop in self._rota.hops]
        self._flown: tuple[int, F64, list[float]] | None = None
        self._parked = {
            field: Aloft(number, self._rota, parked(self._fields[field], stands[field])) for field in stands
        }

    def at(self, clock_s: float, eye_m: tuple[float, float] | None = None) -> Aloft | None:
        """None if it cannot be anywhere near `eye_m`."""
        clock_s = self._departures_s[0] + (clock_s - self._departures_s[0]) % DAY_S
        hop = self._rota.hops[index := bisect.bisect(self._departures_s, clock_s) - 1]
        if clock_s >= hop.arrival_s:
            standing, thrust = self._parked[hop.end], IDLE * (1 - (clock_s - hop.arrival_s) / _RUNS_DOWN_S)
            return (
                standing
                if thrust <= 0
                else standing._replace(state=[*standing.state[: Column.THRUST], thrust, 1.0, 0.0])
            )
        start, end = self._fields[hop.start], self._fields[hop.end]
        if eye_m and _aside_m(eye_m, start.position_m, end.position_m) > _ASIDE_M + _WATCHED_M:
            return None
        if not self._flown or self._flown[0] != index:
            stands, plan = (self._stands[hop.start], self._stands[hop.end]), AIRCRAFT[self._rota.aircraft]
            course = course_of(start, end, stands, plan, hop.arrival_s - hop.departure_s)
            self._flown = index, course, course[:, 0].tolist()
        _, course, times_s = self._flown
        row = min(bisect.bisect(times_s, since_s := clock_s - hop.departure_s), len(times_s) - 1)
        rates = (course[row] - course[row - 1]) / max(times_s[row] - times_s[row - 1], 1e-6)
        state = (course[row - 1] + rates * (since_s - times_s[row - 1])).tolist()
        return Aloft(self._number, self._rota, state, tuple(rates[Column.X_M : Column.Z_M + 1].tolist()))


class AirTraffic:
    def __init__(self, airways: Airways) -> None:
        taken, self._planes = Counter[int](), list[_Plane]()
        for number, rota in enumerate(airways.rotas):
            taken.update(fields := {field for hop in rota.hops for field in (hop.start, hop.end)})
            self._planes.append(_Plane(number, airways, {field: taken[field] - 1 for field in fields}))
        self._watched: set[int] = set()
        self._turn, self._last = 0, (math.inf, (0.0, 0.0))

    def near(self, clock_s: float, eye: F64) -> list[Aloft]:
        """Those that are far off are looked at one at a time, unless the clock or the eye has jumped."""
        eye_m, count = (float(eye[0]), float(eye[2])), len(self._planes)
        has_jumped = abs(clock_s - self._last[0]) > _JUMP_S or math.dist(eye_m, self._last[1]) > _JUMP_M
        self._turn, self._last = (self._turn + 1) % max(count, 1), (clock_s, eye_m)
        looked_at = range(count) if has_jumped or not count else sorted(self._watched | {self._turn})
        found = (self._planes[number].at(clock_s, None if number in self._watched else eye_m) for number in looked_at)
        near = [each for each in found if each and math.dist(each.state[1:4:2], eye_m) < _WATCHED_M]
        self._watched = {each.number for each in near}
        return near


def _aside_m(point_m: tuple[float, float], start_m: tuple[float, float], end_m: tuple[float, float]) -> float:
    off_m, step_m = np.subtract(point_m, start_m), np.subtract(end_m, start_m)
    return float(np.hypot(*(off_m - step_m * min(max(off_m @ step_m / max(step_m @ step_m, 1.0), 0.0), 1.0))))
