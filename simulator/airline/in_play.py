"""Puts a career's flights into a drive's passenger network, with the far cities and the trains that leave the map.

An airport is a station at the edge of its ground that is nearest the railway. People walk there, or take its bus if it
is too far. The new trips follow the railway's own, and run exactly as booked.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import msgspec
import numpy as np

from common.arrays import F64
from common.clock import DAY_S, hour_and_minute
from simulator.airline.airways import Airways, Field
from simulator.airline.core.catalogue import AIRCRAFT, FLYING_DAY_S
from simulator.airline.region import SEATS, Region
from simulator.passengers.core.network import Cargo, Network, Stations, Trip
from simulator.passengers.core.rules import Rules
from simulator.passengers.plan import NO_WORKING, UNBOOKED, Diagram, WorldPlan

_BEFORE_S, _AFTER_S, _LONGEST_S = 2 * 3600.0, 4 * 3600.0, 30 * 3600.0
"""Trips are known from before the drive starts until after its last train."""
_TRAINS_EVERY_S, _BUSES_EVERY_S = 3600.0, 900.0
_BUS_MPS, _BUS_START_S = 9.0, 120.0
_CITY_SHARE = 0.12
"""Of the journeys that begin on the map, as many begin in the far cities together."""


class _Added(NamedTuple):
    trip: Trip
    wait_s: float


class _JoinedNetwork(Network):
    """Each line keeps the wait that it had alone, whatever hours the others run."""

    def __init__(self, railway: Network, stations: Stations, added: list[_Added]) -> None:
        super().__init__(stations, [*railway.trips, *(each.trip for each in added)])
        self._wait_s = np.zeros(len(self.lines))
        self._wait_s[self.line_of[len(railway.trips) :]] = [each.wait_s for each in added]
        self._wait_s[: len(railway.lines)] = railway.booked_wait_s()

    def booked_wait_s(self) -> F64:
        return self._wait_s.copy()


def with_flights(world: WorldPlan, region: Region, airways: Airways, clock_s: float) -> WorldPlan:
    railway, cities = world.network, [number for number, place in enumerate(region.places) if not place.halts]
    fields, first = [field for field in airways.fields if not field.is_far], len(railway.stations.names)
    halts = [_halt_for(railway, field.position_m) for field in fields]
    stations = _stations(railway, region, cities, airways, dict(zip(fields, halts, strict=True)))
    of_city = {place: first + number for number, place in enumerate(cities)}
    of_field = {field: first + len(cities) + number for number, field in enumerate(fields)}
    span_s = max(clock_s - _BEFORE_S, 0.0), min(max(railway.arrival_s.max(), clock_s) + _AFTER_S, clock_s + _LONGEST_S)
    added = list(
        _flights(airways, [of_field.get(f, of_city.get(f.place, 0)) for f in airways.fields], stations, span_s)
    )
    for place, station in of_city.items():
        ends = _halt_for(railway, region.places[region.places[place].towards].position_m), station
        run_s = math.dist(*stations.position_m[list(ends)]) / region.train_mps
        added += _shuttle("Main line", ends, run_s, _TRAINS_EVERY_S, (max(span_s[0] - run_s, 0.0), span_s[1]))
    for halt, station in zip(halts, of_field.values(), strict=True):
        if (apart_m := math.dist(*stations.position_m[[halt, station]])) > Rules().walking_m:
            added += _shuttle("Bus", (halt, station), _BUS_START_S + apart_m / _BUS_MPS, _BUSES_EVERY_S, span_s)
    diagrams = (*world.diagrams, *[Diagram(NO_WORKING, (UNBOOKED, UNBOOKED), (-1, -1))] * len(added))
    return msgspec.structs.replace(world, network=_JoinedNetwork(railway, stations, added), diagrams=diagrams)


def _halt_for(railway: Network, position_m: tuple[float, float]) -> int:
    """The nearest at which people live."""
    stations = railway.stations
    away_m = np.hypot(*(stations.position_m - position_m).T)
    return int((away_m + 1e9 * (stations.acceptance[Cargo.PASSENGERS] <= 0)).argmin())


def _stations(
    railway: Network, region: Region, cities: list[int], airways: Airways, halts: dict[Field, int]
) -> Stations:
    """The halts, then the cities, each a town of its own, and then the airports, where nobody lives."""
    own, places = railway.stations, [region.places[place] for place in cities]
    city_m, people = np.reshape([place.position_m for place in places], (-1, 2)), [place.modelled for place in places]
    gates_m = [
        np.clip(
            own.position_m[halt], np.subtract(field.position_m, field.half_m), np.add(field.position_m, field.half_m)
        )
        for field, halt in halts.items()
    ]
    shares = np.zeros((len(Cargo), len(places) + len(halts)))
    shares[Cargo.PASSENGERS, : len(places)] = np.divide(people, sum(people))
    served = own.supply_per_day[Cargo.PASSENGERS, np.unique(railway.station)].sum()
    names = [
        f"{field.name} Airport"
        + f" ({airways.airlines[field.owner]})" * (sum(f.place == field.place for f in halts) > 1)
        for field in halts
    ]
    towns = [*own.town, *range(len(own.population), len(own.population) + len(places)), *own.town[list(halts.values())]]
    return Stations(
        (*own.names, *(place.name for place in places), *names),
        np.vstack([own.position_m, city_m, *gates_m]),
        np.array(towns, np.int32),
        np.append(own.population, people),
        np.vstack([own.town_m, city_m]),
        np.hstack([own.supply_per_day, shares * served * _CITY_SHARE]),
        np.hstack([own.acceptance, shares]),
    )


def _flights(
    airways: Airways, station_of: list[int], stations: Stations, span_s: tuple[float, float]
) -> Iterator[_Added]:
    hops = [(rota, hop) for rota in airways.rotas for hop in rota.hops]
    daily = np.zeros((len(airways.fields),) * 2)
    for _, hop in hops:
        daily[hop.start, hop.end] += 1
    for day in range(int(span_s[0] // DAY_S) - 1, int(span_s[1] // DAY_S) + 1):
        for rota, hop in hops:
            times_s = day * DAY_S + hop.departure_s, day * DAY_S + hop.arrival_s
            if span_s[0] <= times_s[0] <= span_s[1]:
                ends, airline = (station_of[hop.start], station_of[hop.end]), airways.airlines[rota.owner]
                coins_per_km = 1e5 * hop.fare / max(math.dist(*stations.position_m[list(ends)]), 1.0)
                name, seats = f"{hour_and_minute(times_s[0])} {airline}", (AIRCRAFT[rota.aircraft].seats, 0, 0, 0, 0)
                trip = Trip(name, ends, times_s, times_s, seats, airline, coins_per_km, is_aircraft=True)
                yield _Added(trip, FLYING_DAY_S / 2 / daily[hop.start, hop.end])


def _shuttle(
    service: str,
    ends: tuple[int, int],
    run_s: float,
    every_s: float,
    span_s: tuple[float, float],
) -> Iterator[_Added]:
    for turn in range(math.ceil(span_s[0] / every_s), int(span_s[1] / every_s) + 1):
        times_s = turn * every_s, turn * every_s + round(run_s)
        for way in (ends, ends[::-1]):
            trip = Trip(f"{hour_and_minute(times_s[0])} {service}", way, times_s, times_s, SEATS, service)
            yield _Added(trip, every_s / 2)
