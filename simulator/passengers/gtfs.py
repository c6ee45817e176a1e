"""Reads one day of a GTFS feed as a `Network`. Platforms are merged into their stations.

A feed has no populations and no seats, so a station is given travellers in proportion to its trains, and stations
close together share a town. A feed that cannot be used raises `ContentError`, with the file and row.
"""

import contextlib
import math
from collections import Counter
from datetime import date
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from common.arrays import F64
from common.errors import ContentError, UsageError
from simulator.passengers.core.network import Cargo, Network, Stations, Trip
from simulator.passengers.gtfs_tables import Feed

MOST_STATIONS, MOST_CALLS = 4000, 2_000_000

_RAIL, _AIRCRAFT = frozenset((2, *range(100, 118))), range(1100, 1200)
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_SEARCHED_DAYS = 400
_EARTH_M = 6_371_000.0
_TOWN_M = 4000.0
_PEOPLE_PER_CALL, _TRAVELLERS_PER_CALL = 500.0, 40.0


class _Listed(NamedTuple):
    service_id: str
    name: str
    service: str
    is_aircraft: bool


class _Call(NamedTuple):
    sequence: float
    row: int
    stop: str
    arrival: str
    departure: str


class _Stop(NamedTuple):
    row: int
    name: str
    latitude: str
    longitude: str
    parent: str


class _Calendar:
    def __init__(self, feed: Feed) -> None:
        self._weekly: dict[str, tuple[int, int, list[bool]]] = {}
        self._changes: dict[int, dict[str, bool]] = {}
        if feed.has(table := "calendar.txt") or not feed.has("calendar_dates.txt"):
            for row, (service, *cells) in feed.rows(table, ("service_id", "start_date", "end_date", *_WEEKDAYS)):
                flags = [feed.number(table, row, *each, 1) == 1 for each in zip(_WEEKDAYS, cells[2:], strict=True)]
                self._weekly[service] = feed.date(table, row, cells[0]), feed.date(table, row, cells[1]), flags
        if feed.has(table := "calendar_dates.txt"):
            for row, (service, day, kind) in feed.rows(table, ("service_id", "date", "exception_type")):
                runs = kind == "1" or feed.number(table, row, "exception_type", kind, 2) == 1
                self._changes.setdefault(feed.date(table, row, day), {})[service] = runs
        days = [*self._changes, *(day for first, last, _ in self._weekly.values() for day in (first, last))]
        self.first, self.last = min(days, default=1), max(days, default=1)

    def services(self, day: int) -> set[str]:
        usual = {name: first <= day <= last and on[(day - 1) % 7] for name, (first, last, on) in self._weekly.items()}
        return {name for name, runs in (usual | self._changes.get(day, {})).items() if runs}

    def busiest(self, trips: Counter[str]) -> int:
        days = range(self.first, min(self.last, self.first + _SEARCHED_DAYS) + 1)
        return max(days, key=lambda day: sum(trips[service] for service in self.services(day)))


def read_feed(path: Path, day: date | None, seats: int, per_day: float | None = None) -> tuple[Network, date]:
    """With no day, the first of those with the most trains. `per_day` travellers set out, if that is given."""
    with contextlib.closing(Feed(path)) as feed:
        listed, calendar = _listed(feed), _Calendar(feed)
        day = day or date.fromordinal(calendar.busiest(Counter(each.service_id for each in listed.values())))
        services = calendar.services(day.toordinal())
        running = {trip: each for trip, each in listed.items() if each.service_id in services}
        stops, served = _stops(feed), dict[str, int]()
        trips = _trips(feed, running, stops, served, seats)
        if not trips:
            first, last = map(date.fromordinal, (calendar.first, calendar.last))
            raise UsageError(f"No train in {path.name} runs on {day}. Its calendar runs from {first} to {last}.")
        if len(served) > MOST_STATIONS:
            raise ContentError(path, f"it serves more than the limit of {MOST_STATIONS:,} stations")
        return Network(_stations(feed, [stops[each] for each in served], trips, per_day), trips), day


def _listed(feed: Feed) -> dict[str, _Listed]:
    """The trains and aircraft; or everything, if it has no trains."""
    rows = feed.rows("routes.txt", ("route_id", "route_type"), ("route_short_name", "route_long_name"))
    routes = {
        route: (short or long, int(feed.number("routes.txt", row, "route_type", kind)))
        for row, (route, kind, short, long) in rows
    }
    has_rail, listed = any(kind in _RAIL for _, kind in routes.values()), {}
    rows = feed.rows("trips.txt", ("trip_id", "route_id", "service_id"), ("trip_short_name",))
    for row, (trip, route, service_id, number) in rows:
        if route not in routes:
            raise feed.error("trips.txt", f'route "{route[:40]}" is not in routes.txt', row)
        service, kind = routes[route]
        if kind in _RAIL or kind in _AIRCRAFT or not has_rail:
            listed[trip] = _Listed(service_id, f"{service} {number}".strip() or trip, service, kind in _AIRCRAFT)
    return listed


def _stops(feed: Feed) -> dict[str, _Stop]:
    rows = feed.rows("stops.txt", ("stop_id", "stop_name", "stop_lat", "stop_lon"), ("parent_station",))
    return {stop: _Stop(row, name or stop, north, east, parent) for row, (stop, name, north, east, parent) in rows}


def _trips(
    feed: Feed, running: dict[str, _Listed], stops: dict[str, _Stop], served: dict[str, int], seats: int
) -> list[Trip]:
    """Numbers the stations in `served`."""
    table, calls = "stop_times.txt", {trip: list[_Call]() for trip in running}
    columns = "trip_id", "stop_sequence", "stop_id", "arrival_time", "departure_time"
    for row, (trip, sequence, stop, arrival, departure) in feed.rows(table, columns):
        if trip in calls:
            if stop not in stops:
                raise feed.error(table, f'stop "{stop[:40]}" is not in stops.txt', row)
            station = stops[stop].parent if stops[stop].parent in stops else stop
            calls[trip].append(
                _Call(feed.number(table, row, "stop_sequence", sequence), row, station, arrival, departure)
            )
    trips, starts_s, count = [], _repeats_s(feed), 0
    for trip, made in ((trip, sorted(made)) for trip, made in calls.items() if len(made) > 1):
        stations, listed = tuple(served.setdefault(call.stop, len(served)) for call in made), running[trip]
        times_s, own = _times_s(feed, made), Trip(listed.name, stations, (), (), (seats, 0, 0, 0, 0), listed.service)
        for start_s in (each for run in starts_s[trip] for each in run) if trip in starts_s else [times_s[1, 0]]:
            if (count := count + len(made)) > MOST_CALLS:
                raise feed.error(table, f"the day has more than the limit of {MOST_CALLS:,} calls")
            arrival_s, departure_s = map(tuple, (times_s + start_s - times_s[1, 0]).tolist())
            changes = {"arrival_s": arrival_s, "departure_s": departure_s, "is_aircraft": listed.is_aircraft}
            trips.append(msgspec.structs.replace(own, **changes))
    return trips


def _times_s(feed: Feed, calls: list[_Call]) -> F64:
    """Arrivals and departures, (2, calls). Blank ones are spread evenly between their neighbours."""
    table = "stop_times.txt"
    texts = (
        (call.row, text) for call in calls for text in (call.arrival or call.departure, call.departure or call.arrival)
    )
    times_s = np.array([feed.time_s(table, row, text) for row, text in texts])
    for end in (0, -1):
        if math.isnan(times_s[end]):
            raise feed.error(table, "a trip's first and last stops need times", calls[end].row)
    known = np.flatnonzero(~np.isnan(times_s))
    if len(falls := np.flatnonzero(np.diff(times_s[known]) < 0)):
        reason = "this time is before the one before it; write times after midnight as 24:10:00"
        raise feed.error(table, reason, calls[known[falls[0] + 1] // 2].row)
    return np.reshape(np.interp(np.arange(len(times_s)), known, times_s[known]), (-1, 2)).T


def _repeats_s(feed: Feed) -> dict[str, list[range]]:
    table, starts_s = "frequencies.txt", dict[str, list[range]]()
    rows = feed.rows(table, ("trip_id", "start_time", "end_time", "headway_secs")) if feed.has(table) else ()
    for row, (trip, first, last, headway) in rows:
        first_s, last_s = (int(feed.time_s(table, row, text or "blank")) for text in (first, last))
        if (headway_s := int(feed.number(table, row, "headway_secs", headway))) < 1:
            raise feed.error(table, "headway_secs must be at least 1", row)
        starts_s.setdefault(trip, []).append(range(first_s, last_s, headway_s))
    return starts_s


def _stations(feed: Feed, stops: list[_Stop], trips: list[Trip], per_day: float | None) -> Stations:
    north_r = np.radians([feed.number("stops.txt", stop.row, "stop_lat", stop.latitude, 90) for stop in stops])
    east_r = np.radians([feed.number("stops.txt", stop.row, "stop_lon", stop.longitude, 180) for stop in stops])
    east_r = (east_r - east_r[0] + math.pi) % math.tau - math.pi
    position_m = _EARTH_M * np.column_stack([east_r * np.cos(np.median(north_r)), north_r - north_r[0]])
    calls = np.bincount([station for trip in trips for station in trip.stations]).astype(np.float64)
    town, centres = np.full(len(stops), -1, np.int32), list[int]()
    for station in np.argsort(-calls, kind="stable").tolist():
        if town[station] < 0:
            town[(town < 0) & (np.linalg.norm(position_m - position_m[station], axis=1) < _TOWN_M)] = len(centres)
            centres.append(station)
    acceptance = np.outer(np.arange(len(Cargo)) == Cargo.PASSENGERS, calls)
    supply = acceptance * (_TRAVELLERS_PER_CALL if per_day is None else per_day / calls.sum())
    population = np.bincount(town, calls).astype(np.float64) * _PEOPLE_PER_CALL
    return Stations(
        tuple(stop.name for stop in stops), position_m, town, population, position_m[centres], supply, acceptance
    )
