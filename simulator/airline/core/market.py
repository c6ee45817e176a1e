"""The coarse run of the passengers' model: a day's journeys between towns, shared among rail, road and each flight.

Who wants to go where, the three preferences, the railway's costs and the aircraft modifier are the passengers' own. In
place of single travellers, each way gets a share that falls by e for each hour's worth of cost. People reach an airport
by road, or by train if it is beside a station.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from common.arrays import F64
from simulator.airline.core.land import Land, Load
from simulator.airline.core.records import Site
from simulator.passengers.core.atlas import Atlas
from simulator.passengers.core.costs import S_PER_COIN, WEIGHTS, Kind
from simulator.passengers.core.demand import destination_chances
from simulator.passengers.core.network import Cargo, Stations
from simulator.passengers.core.people import TASTES

_KINDS = (Kind.TIME, Kind.FARE, Kind.BALANCE)
_EFFORT, _MONEY = np.array([WEIGHTS.get(kind, (1.0, 0.0)) for kind in _KINDS]).T
_TRIPS_PER_PERSON = 0.02
"""A day, to other towns."""
_GROWTH_PER_MONTH = 1.0015
_SPREAD_S = 3600.0
_ROAD_MPS, _ROAD_PER_M, _ROAD_START_S = 15.0, 0.00014, 900.0
"""In a straight line, which no road takes."""
_CHECK_IN_S, _FAR_SIDE_S, _NO_BUS_S = 900.0, 3000.0, 400.0


class Railway(NamedTuple):
    """How it has lately performed."""

    time_factor: float = 1.0
    """Its journeys take this many times as long as its lines have learnt."""
    left_behind: float = 0.0
    """The share of its passengers that found no seat."""


class Flight(NamedTuple):
    start: Site
    end: Site
    wait_s: float
    time_s: float
    fare: float


class Shares(NamedTuple):
    """Passengers a day."""

    by_flight: F64
    by_rail: float
    by_road: float


class Market:
    def __init__(self, land: Land, atlas: Atlas, railway: Railway) -> None:
        self._towns, self._aircraft = land.towns, atlas.rules.aircraft_percent / 100
        self._town_m = np.array([town.position_m for town in land.towns])
        self._station = np.array([town.station for town in land.towns])
        self._wanted = _wanted_per_day(land, atlas) * np.array(TASTES)[:, None, None]
        routes = np.array([atlas.table(kind).routes.starting for kind in _KINDS]) * railway.time_factor
        routes = routes - _SPREAD_S * np.log(max(1 - railway.left_behind, 1e-3))
        self._routes = np.pad(routes, ((0, 0), (0, 1), (0, 1)), constant_values=np.inf)
        """The last row and column are for having no station."""
        self._rail = _appeal(self._routes[:, self._station[:, None], self._station])
        self._road = _appeal(_by_road(np.linalg.norm(self._town_m[:, None] - self._town_m, axis=2))) + 1e-300
        self._access: dict[Site, F64] = {}

    def shares(self, flights: Sequence[Flight], month: int) -> Shares:
        wanted = self._wanted * _GROWTH_PER_MONTH**month
        if not flights:
            per_appeal, by_flight = wanted / (self._rail + self._road), np.zeros(0)
        else:
            start = np.stack([self._reach(flight.start) for flight in flights], axis=2)
            end = np.stack([self._reach(flight.end) for flight in flights], axis=2)
            wait_s, time_s, fare = np.array([flight[2:] for flight in flights]).T
            start = start * _appeal(_cost(wait_s + self._aircraft * time_s, fare))[:, None]
            per_appeal = wanted / (self._rail + self._road + start @ end.swapaxes(1, 2))
            by_flight = (start * (per_appeal @ end)).sum(axis=(0, 1))
        return Shares(by_flight, float((per_appeal * self._rail).sum()), float((per_appeal * self._road).sum()))

    def _reach(self, site: Site) -> F64:
        """(kinds, towns): the appeal of the way between each town and an airport."""
        if site not in self._access:
            by_road = _by_road(np.linalg.norm(self._town_m - site.position_m, axis=1))
            cost = np.minimum(
                by_road + _EFFORT[:, None] * _FAR_SIDE_S / 2, self._routes[:, self._station, site.station]
            )
            near = min(2 * site.accepts[Load.PASSENGERS] / self._towns[site.town].population, 1.0)
            cost[:, site.town] = _EFFORT * (_FAR_SIDE_S * (1 - near) + _NO_BUS_S * (not site.has_bus))
            self._access[site] = _appeal(cost + _EFFORT[:, None] * _CHECK_IN_S)
        return self._access[site]


def _wanted_per_day(land: Land, atlas: Atlas) -> F64:
    """Everyone comes back. Journeys between two far cities are no part of this market."""
    count, population = len(land.towns), np.array([town.population for town in land.towns])
    towns = Stations.one_per_town([""] * count, np.array([town.position_m for town in land.towns]), population)
    chances = destination_chances(
        towns, Cargo.PASSENGERS, np.ones((count, count), bool), atlas.rules.population_percent
    )
    outward = chances * (_TRIPS_PER_PERSON * population * [bool(town.built) for town in land.towns])[:, None]
    return np.asarray(outward + outward.T)


def _by_road(apart_m: F64) -> F64:
    return _cost(_ROAD_START_S + apart_m / _ROAD_MPS, apart_m * _ROAD_PER_M)


def _cost(time_s: F64, money: F64) -> F64:
    """With a leading axis for the three preferences."""
    return np.asarray(np.multiply.outer(_EFFORT, time_s) + np.multiply.outer(_MONEY, money * 100 * S_PER_COIN))


def _appeal(cost: F64) -> F64:
    return np.exp(-np.minimum(cost / _SPREAD_S, 600.0))
