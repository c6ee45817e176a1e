"""Stations and the trips that serve them, grouped into lines: what a route or a timetable feed is turned into.

A *line* is the trips that make the same calls in the same order, with the same cargoes and fares. A *call* is one
station on one line, and a *visit* is one trip's call. Both are numbered through all lines and trips in turn.
"""

import functools
from collections import Counter
from collections.abc import Sequence
from enum import IntEnum

import msgspec
import numpy as np

from common.arrays import F64, I32, I64, frozen
from common.wording import counted

FARE_PER_KM = 10.0
"""By rail, in the smallest coin."""
_SHORTEST_DAY_S = 3600.0


class Cargo(IntEnum):
    PASSENGERS = 0
    MAIL = 1
    BULK = 2
    GOODS = 3
    LIQUID = 4


class Stations(msgspec.Struct, frozen=True):
    """Positions are metres east and north."""

    names: tuple[str, ...]
    position_m: F64
    town: I32
    population: F64
    town_m: F64
    """These two have a row for each town."""
    supply_per_day: F64
    acceptance: F64
    """These two are (cargoes, stations). Acceptance shares a town's visitors among its stations."""

    @classmethod
    def one_per_town(cls, names: Sequence[str], position_m: F64, population: F64) -> "Stations":
        """Each sends and takes as much as any other."""
        ones, town = np.ones((len(Cargo), len(names))), np.arange(len(names), dtype=np.int32)
        return cls(tuple(names), position_m, town, population, position_m, ones, ones)

    def apart_m(self) -> F64:
        east_m, north_m = (axis[:, None] - axis for axis in self.position_m.T)
        return np.asarray(np.hypot(east_m, north_m))


class Trip(msgspec.Struct, frozen=True):
    """One train or flight. It has at least two calls, and times that never fall."""

    name: str
    stations: tuple[int, ...]
    arrival_s: tuple[float, ...]
    departure_s: tuple[float, ...]
    capacity: tuple[int, ...]
    """For each `Cargo`: seats, bags or tonnes."""
    service: str = ""
    """Such as "Express"."""
    fare_per_km: float = FARE_PER_KM
    is_aircraft: bool = False
    is_timed: bool = True
    """False if its times are only estimates, so that it cannot be late."""


class Network:
    def __init__(self, stations: Stations, trips: Sequence[Trip]) -> None:
        self.stations, self.trips = stations, tuple(trips)
        numbers: dict[object, int] = {}
        keys = ((t.stations, tuple(map(bool, t.capacity)), t.fare_per_km, t.is_aircraft) for t in trips)
        self.line_of = np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int32)
        """By trip."""
        self.lines = [trips[first] for first in np.unique(self.line_of, return_index=True)[1]]
        """The first trip of each."""
        self.first_call = _starts([len(line.stations) for line in self.lines])
        self.first_visit = _starts([len(trip.stations) for trip in trips])
        self.station = np.array([station for line in self.lines for station in line.stations], np.int32)
        self.line = np.repeat(np.arange(len(self.lines)), np.diff(self.first_call))
        """These two are by call."""
        self.trip = np.repeat(np.arange(len(trips)), np.diff(self.first_visit))
        self.call = np.arange(len(self.trip)) + (self.first_call[self.line_of] - self.first_visit[:-1])[self.trip]
        self.arrival_s = np.array([time_s for trip in trips for time_s in trip.arrival_s], np.float64)
        self.departure_s = np.array([time_s for trip in trips for time_s in trip.departure_s], np.float64)
        """These four are by visit."""
        self.carries = np.array([line.capacity for line in self.lines], bool).reshape(-1, len(Cargo)).T
        self.is_aircraft = np.array([line.is_aircraft for line in self.lines], bool)
        apart_m = np.linalg.norm(np.diff(stations.position_m[self.station], axis=0, prepend=np.zeros((1, 2))), axis=1)
        self.length_km = apart_m / 1000
        self.length_km[self.first_call[:-1]] = 0
        self.fare = np.rint(self.length_km * np.array([line.fare_per_km for line in self.lines])[self.line])
        """These two are from the call before."""

    @functools.cached_property
    def apart_m(self) -> F64:
        return frozen(self.stations.apart_m())

    @functools.cached_property
    def line_names(self) -> list[str]:
        names, seen, made = self.stations.names, Counter[str](), []
        ends = [
            f"{line.service} {names[line.stations[0]]} to {names[line.stations[-1]]}".strip() for line in self.lines
        ]
        sharing = Counter(ends)
        for line, name in zip(self.lines, ends, strict=True):
            name += f", {counted(len(line.stations) - 1, 'stop')}" * (sharing[name] > 1)
            seen[name] += 1
            made.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
        return made

    @functools.cached_property
    def visits_at(self) -> list[I64]:
        """For each station, the visits that leave it, in order of booked departure."""
        leaving = np.delete(np.arange(len(self.trip)), self.first_visit[1:] - 1)
        station = self.station[self.call[leaving]]
        ordered = leaving[np.lexsort((self.departure_s[leaving], station))]
        return np.split(ordered, np.cumsum(np.bincount(station, minlength=len(self.stations.names)))[:-1])

    def onward_calls(self, call: int) -> I64:
        """Those after `call` on its line: the first at each station, and none after it comes back."""
        first: dict[int, int] = {}
        here, *stations = self.station[call : self.first_call[self.line[call] + 1]].tolist()
        for later, station in enumerate(stations, call + 1):
            if station == here:
                break
            first.setdefault(station, later)
        return np.array(list(first.values()), np.int64)

    def booked_drive_s(self) -> F64:
        """For each call, the mean time from arriving at the one before; from leaving it, if that is the first."""
        from_s = self.arrival_s.copy()
        from_s[self.first_visit[:-1]] = self.departure_s[self.first_visit[:-1]]
        drive_s = self.arrival_s - np.roll(from_s, 1)
        drive_s[self.first_visit[:-1]] = 0
        return np.asarray(np.bincount(self.call, drive_s, len(self.station)) / np.bincount(self.call))

    def booked_wait_s(self) -> F64:
        """For each line, half its mean headway over the day's service: a round trip over twice its vehicles."""
        starts_s = self.departure_s[self.first_visit[:-1]]
        day_s = max(float(np.ptp(starts_s)) if len(starts_s) else 0.0, _SHORTEST_DAY_S)
        return np.asarray(day_s / (2 * np.bincount(self.line_of)))


def _starts(counts: Sequence[int]) -> I64:
    return np.concatenate([[0], np.cumsum(counts)]).astype(np.int64)
