"""A route as an airline sees it: the edges of its grid, its towns with their districts, and the cities beyond its ends.

The towns are the passengers'. A route models only a strip beside its line, so the chief ones are given the people of
whole districts, by the rule of rank and size. A career keeps the `Region` with which it began.
"""

import itertools
import math
from collections.abc import Sequence
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta

from common.arrays import F64
from common.careers import Point
from common.errors import ContentError
from msts.content import Content
from msts.route import Route
from simulator.airline.core.land import SQUARE_M
from simulator.passengers.core.network import Network, Stations, Trip
from simulator.passengers.gazetteer import load_gazetteer
from simulator.passengers.overrides import read_overrides
from simulator.passengers.towns import stations_of

MOST_TOWNS = 80
MOST_SQUARES = 1600
"""Each way. Towns that lie beyond are left out."""
SEATS = (400, 0, 0, 0, 0)
"""Of a train that the player never sees."""

_MARGIN_M = 9000.0
_DISTRICT_PER_HEAD, _LARGEST_DISTRICT, _RANK_POWER = 25.0, (160_000.0, 260_000.0), 0.9
_DISTRICT_M = 10_000.0
"""A town that is nearer than this to the head of a district lies in it, and has only its own people."""
_MEAN_OF_TOP, _MEAN_MPS = 0.65, (12.0, 30.0)
_CITIES = ((0.0, 330e3, 1_200_000.0), (math.pi, 280e3, 700_000.0), (math.pi / 2, 400e3, 900_000.0))
"""The bearing from the line's own, the distance and the people."""
_CITY_NAMES = "Northaven", "Highcastle", "Eastmere", "Solmouth", "Southbury", "Sundale", "Westport", "Coldharbour"
"""By the points of the compass."""
_HOURS = range(6, 21)

_People = Annotated[float, Meta(ge=1, le=1e10)]


class Halt(msgspec.Struct, frozen=True, array_like=True):
    name: str
    position_m: Point
    platforms: Annotated[int, Meta(ge=1, le=10_000)]


class Place(msgspec.Struct, frozen=True):
    """A town, or a city off the map."""

    name: str
    position_m: Point
    population: _People
    """With its district."""
    modelled: _People
    """As a drive counts it. A city draws no more than the largest town, or the few planes would be swamped."""
    halts: tuple[Halt, ...] = ()
    """A city has none."""
    towards: int = 0
    """The next place along the railway to the largest town, which is the first. It always comes earlier."""


class Region(msgspec.Struct, frozen=True):
    origin_m: Point
    shape: tuple[Annotated[int, Meta(ge=1, le=MOST_SQUARES)], Annotated[int, Meta(ge=1, le=MOST_SQUARES)]]
    places: Annotated[tuple[Place, ...], Meta(min_length=1, max_length=MOST_TOWNS + len(_CITIES))]
    train_mps: Annotated[float, Meta(ge=1, le=200)]

    def __post_init__(self) -> None:
        if not all(0 <= place.towards < max(number, 1) for number, place in enumerate(self.places)):
            raise ValueError("its railway is impossible")


def region_of(content: Content, route: Route) -> Region:
    gazetteer = load_gazetteer(content, route)
    if not gazetteer.halts:
        raise ContentError(content.route, "the route has no track, so it has no towns for an airline")
    stations = stations_of(gazetteer, read_overrides(content.route, [halt.name for halt in gazetteer.halts]))
    people, town_m = np.maximum(stations.population, 1.0), stations.town_m
    fits = np.abs(town_m - town_m[people.argmax()]).max(axis=1) < MOST_SQUARES * SQUARE_M / 2 - _MARGIN_M - SQUARE_M
    ranked = [town for town in np.argsort(-people, kind="stable").tolist() if fits[town]][:MOST_TOWNS]
    ranked = ranked[:1] + [town for town in ranked[1:] if stations.population[town]]
    largest = float(np.clip(_DISTRICT_PER_HEAD * people.max(), *_LARGEST_DISTRICT))
    platforms = np.bincount([each.halt for each in gazetteer.platforms], minlength=len(gazetteer.halts)).tolist()
    places, districts = list[Place](), _districts(town_m[ranked], largest)
    for rank, towards in _joined(town_m[ranked]):
        own = np.flatnonzero(stations.town == ranked[rank]).tolist()
        own.sort(key=lambda halt: math.dist(stations.position_m[halt], town_m[ranked[rank]]))
        halts = tuple(
            Halt(stations.names[halt], _point(stations.position_m[halt]), max(platforms[halt], 1))
            for halt in own
            if halt == own[0] or platforms[halt]
        )
        modelled = float(people[ranked[rank]])
        population = max(districts[rank], modelled)
        places.append(Place(halts[0].name, halts[0].position_m, round(population), round(modelled), halts, towards))
    low_m = np.floor((town_m[ranked].min(axis=0) - _MARGIN_M) / SQUARE_M) * SQUARE_M
    columns, rows = np.ceil((town_m[ranked].max(axis=0) + _MARGIN_M - low_m) / SQUARE_M).astype(int).tolist()
    train_mps = float(np.clip(_MEAN_OF_TOP * route.speed_limit_mps, *_MEAN_MPS))
    return Region(_point(low_m), (rows, columns), (*places, *_cities(places)), train_mps)


def usual_railway(region: Region) -> Network:
    """A station for each place, and an hourly train each way between the largest town and every end of the line."""
    places, trips = region.places, []
    position_m = np.array([place.position_m for place in places])
    for end in sorted(set(range(len(places))) - {place.towards for place in places}):
        calls = [end]
        while calls[-1]:
            calls.append(places[calls[-1]].towards)
        for way in (calls, calls[::-1]):
            run_s = np.cumsum([0, *np.hypot(*np.diff(position_m[way], axis=0).T) / region.train_mps])
            times_s = (tuple((3600.0 * hour + run_s).tolist()) for hour in _HOURS)
            trips += [Trip("", tuple(way), each, each, SEATS) for each in times_s]
    names, people = tuple(place.name for place in places), np.array([place.population for place in places], float)
    return Network(Stations.one_per_town(names, position_m, people), trips)


def _districts(town_m: F64, largest: float) -> F64:
    """The people of each town's. The towns are in order of size."""
    people = np.zeros(len(town_m))
    for town, position_m in enumerate(town_m):
        if (np.hypot(*(town_m[people > 0] - position_m).T) >= _DISTRICT_M).all():
            people[town] = largest / (np.count_nonzero(people) + 1) ** _RANK_POWER
    return people


def _joined(town_m: F64) -> list[tuple[int, int]]:
    """The shortest tree, grown from the first town: each town as it joins, and the turn at which its neighbour did."""
    away_m, nearest, joined = np.hypot(*(town_m - town_m[0]).T), np.zeros(len(town_m), int), list[tuple[int, int]]()
    is_left = np.ones(len(town_m), bool)
    while is_left.any():
        town = int(np.where(is_left, away_m, np.inf).argmin())
        apart_m, is_left[town] = np.hypot(*(town_m - town_m[town]).T), False
        joined.append((town, int(nearest[town])))
        nearest, away_m = np.where(apart_m < away_m, len(joined) - 1, nearest), np.minimum(apart_m, away_m)
    return joined


def _cities(towns: Sequence[Place]) -> list[Place]:
    """One beyond each end of the line, and one to its side. Trains leave the map from the town that is furthest out."""
    town_m = np.array([town.position_m for town in towns])
    first, last = max(itertools.product(town_m.tolist(), repeat=2), key=lambda pair: math.dist(*pair))
    line_r, cities = math.atan2(last[0] - first[0], last[1] - first[1]), []
    for turn_r, away_m, people in _CITIES:
        outward = np.array([math.sin(line_r + turn_r), math.cos(line_r + turn_r)])
        name = _CITY_NAMES[round((line_r + turn_r) * 4 / math.pi) % 8]
        position_m, modelled = town_m.mean(axis=0) + away_m * outward, towns[0].modelled * people / _CITIES[0][2]
        cities.append(
            Place(name, _point(position_m), people, math.ceil(modelled), (), int((town_m @ outward).argmax()))
        )
    return cities


def _point(position_m: F64) -> tuple[float, float]:
    return round(float(position_m[0]), 1), round(float(position_m[1]), 1)
