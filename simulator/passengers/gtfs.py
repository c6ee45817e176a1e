"""Reads one day of a GTFS feed as a `Network`. Platforms are merged into their stations.

A feed has no populations and no seats, so a station is given travellers in proportion to its trains, and stations
close together share a town. A feed that cannot be used raises `ContentError`, with the file and row.
"""

import contextlib
import itertools
import math
from collections import Counter
from datetime import date
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from common.arrays import F64
from common.errors import ContentError, UsageError
from msts.names import plain
from simulator.passengers.core.network import Cargo, Network, Stations, Trip
from simulator.passengers.gtfs_calendar import Calendar
from simulator.passengers.gtfs_tables import Feed

MOST_STATIONS, MOST_CALLS = 4000, 2_000_000

_RAIL, _AIRCRAFT = frozenset((2, *range(100, 118))), range(1100, 1200)
_EARTH_M = 6_371_000.0
_TOWN_M = 4000.0
_PEOPLE_PER_CALL, _TRAVELLERS_PER_CALL = 500.0, 40.0


class _Listed(NamedTuple):
    row: int
    service_id: str
    name: str
    service: str
    is_aircraft: bool
    is_used: bool
    """A bus is not, in a feed that has trains."""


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
    station: str
    """Its parent, or else itself."""


def read_feed(path: Path, day: date | None, seats: int, per_day: float | None = None) -> tuple[Network, date]:
    """With no day, the first of those with the most trains. `per_day` travellers set out, if that is given."""
    with contextlib.closing(Feed(path)) as feed:
        listed, calendar = _listed(feed), Calendar(feed)
        used = {trip: each for trip, each in listed.items() if each.is_used}
        for each in (each for each in used.values() if each.service_id not in calendar.known):
            feed.warn("trips.txt", f'service "{each.service_id[:40]}" is in no calendar', each.row, "it never runs")
        day = day or date.fromordinal(calendar.busiest(Counter(each.service_id for each in used.values())))
        services = calendar.services(day.toordinal())
        running = {trip: each for trip, each in used.items() if each.service_id in services}
        if not running:
            first, last = map(date.fromordinal, (calendar.first, calendar.last))
            raise UsageError(f"No train in {path.name} runs on {day}. Its calendar runs from {first} to {last}.")
        stops, served = _stops(feed), dict[str, int]()
        if not (trips := _trips(feed, running, _calls(feed, running, listed, stops), served, seats)):
            raise feed.error("stop_times.txt", f"no trip that runs on {day} has two stops")
        if len(served) > MOST_STATIONS:
            raise ContentError(path, f"it serves more than the limit of {MOST_STATIONS:,} stations")
        return Network(_stations(feed, {each: stops[each] for each in served}, trips, per_day), trips), day


def _listed(feed: Feed) -> dict[str, _Listed]:
    rows = feed.by_id("routes.txt", ("route_id", "route_type"), ("route_short_name", "route_long_name"))
    routes = {
        route: (short or long, int(feed.number("routes.txt", row, "route_type", kind)))
        for route, (row, (kind, short, long)) in rows.items()
    }
    has_rail, listed = any(kind in _RAIL for _, kind in routes.values()), {}
    rows = feed.by_id("trips.txt", ("trip_id", "route_id", "service_id"), ("trip_short_name",))
    for trip, (row, (route, service_id, number)) in rows.items():
        if route not in routes:
            raise feed.error("trips.txt", f'route "{route[:40]}" is not in routes.txt', row)
        service, kind = routes[route]
        is_used = kind in _RAIL or kind in _AIRCRAFT or not has_rail
        name = f"{service} {number}".strip() or trip
        listed[trip] = _Listed(row, service_id, name, service, kind in _AIRCRAFT, is_used)
    return listed


def _stops(feed: Feed) -> dict[str, _Stop]:
    rows = feed.by_id("stops.txt", ("stop_id", "stop_name", "stop_lat", "stop_lon"), ("parent_station",))
    stops = {}
    for stop, (row, (name, north, east, parent)) in rows.items():
        if parent and parent not in rows:
            feed.warn("stops.txt", f'parent_station "{parent[:40]}" is not in it', row, "the stop stands alone")
        stops[stop] = _Stop(row, name or stop, north, east, parent if parent in rows else stop)
    return stops


def _calls(
    feed: Feed, running: dict[str, _Listed], listed: dict[str, _Listed], stops: dict[str, _Stop]
) -> dict[str, list[_Call]]:
    """In order, of the running trips that have at least two."""
    table, calls = "stop_times.txt", {trip: list[_Call]() for trip in running}
    columns = "trip_id", "stop_sequence", "stop_id", "arrival_time", "departure_time"
    for row, (trip, sequence, stop, arrival, departure) in feed.rows(table, columns):
        if trip in calls:
            if stop not in stops:
                raise feed.error(table, f'stop "{stop[:40]}" is not in stops.txt', row)
            place = feed.number(table, row, "stop_sequence", sequence)
            calls[trip].append(_Call(place, row, stops[stop].station, arrival, departure))
        elif trip not in listed:
            feed.warn(table, f'trip "{trip[:40]}" is not in trips.txt', row, "leaving out its stops")
    for trip, made in calls.items():
        made.sort()
        for before, call in itertools.pairwise(made):
            if call.sequence == before.sequence:
                raise feed.error(table, f"the trip already has this stop_sequence in row {before.row}", call.row)
        if len(made) < 2:
            feed.warn("trips.txt", f'trip "{trip[:40]}" has under two stops', running[trip].row, "leaving it out")
    return {trip: made for trip, made in calls.items() if len(made) > 1}


def _trips(
    feed: Feed, running: dict[str, _Listed], calls: dict[str, list[_Call]], served: dict[str, int], seats: int
) -> list[Trip]:
    """Numbers the stations in `served`."""
    table, trips, starts_s, count = "stop_times.txt", [], _repeats_s(feed), 0
    for trip, made in calls.items():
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


def _stations(feed: Feed, served: dict[str, _Stop], trips: list[Trip], per_day: float | None) -> Stations:
    """Those that share a name are told apart by their ids."""
    stops, uses = list(served.values()), Counter(plain(stop.name) for stop in served.values())
    names = tuple(stop.name + f" ({key})" * (uses[plain(stop.name)] > 1) for key, stop in served.items())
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
    return Stations(names, position_m, town, population, position_m[centres], supply, acceptance)
