"""Steps 1 to 15: which towns may have an airport, the best site in each, and where to build.

Every town and every site that is turned down has a `Reason`, for the map to show. A station is adjacent
within two squares. The railway's stations are open to all, so they earn their bonus; rivals are other airlines.

    1 to 4    The town is big enough, and has fewer than two airports, none of them this airline's or the town's own.
    5         Rings go out from the town's built edge, up to 20, and end with the first that accepts no mail. Bulldozed
              squares accept nothing, and those shared with its own adjacent stations count once.
    6 to 10   No site beside a rival, on too many buildings, on its own stations, track or roads, or on water or ground
              too dear to level. Nobody else's property is ever pulled down.
    11, 12    The weighting adds up the loads and the bonuses. That for a railway station grows with the root of its
              size. Ties go to the cheaper site.
    14        The best site that has a partner far enough away, with its best partner, or neither. It is used again when
              every airport is full.
    15        Each weighting is multiplied by log(1 + own airports far enough away). That distance grows when jets
              arrive.

Its own bus and lorry stations beside a new airport are merged into it, and it never builds beside its own airport. On a
real route it has no such stations. A city off the map has room for any airport.
"""

import itertools
import math
from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from common.arrays import F64, I64, Bools
from simulator.airline.core.catalogue import PLENTY, SIZES
from simulator.airline.core.land import Box, Land, Load, Mode, Station, Town
from simulator.airline.core.records import Company, Industry, Site
from simulator.airline.core.survey import Sites, Survey
from simulator.airline.core.weights import Weights

MOST_AIRPORTS_IN_TOWN = 2
ADJACENT = 2
"""Squares apart, counting touching as 1."""
STATION_REACH = 4
_AWAY_MONTHS = 60
_OFF_MAP_SHARE = 0.25
"""Of a far city's people, those who live round its airport."""


class Reason(IntEnum):
    """Those up to 12 are the numbers of the steps."""

    FIT = 0
    SMALL_TOWN = 1
    ALREADY_THERE = 2
    TOO_MANY_AIRPORTS = 3
    TOWNS_OWN_AIRPORT = 4
    NO_SITE = 5
    BESIDE_RIVAL = 6
    DEMOLITION = 7
    OWN_STATION_OR_TRACK = 8
    OWN_ROAD = 9
    NOT_LEVEL = 10
    LOW_WEIGHTING = 12
    OTHERS_PROPERTY = 20
    GAVE_UP = 21


WORDS = {
    Reason.FIT: "fit for an airport",
    Reason.SMALL_TOWN: "the town is too small",
    Reason.ALREADY_THERE: "the airline is there already",
    Reason.TOO_MANY_AIRPORTS: "the town has enough airports",
    Reason.TOWNS_OWN_AIRPORT: "the town has an airport of its own",
    Reason.NO_SITE: "there is no fit site",
    Reason.BESIDE_RIVAL: "beside a rival's station",
    Reason.DEMOLITION: "too many buildings would go",
    Reason.OWN_STATION_OR_TRACK: "the airline's own station or track would go",
    Reason.OWN_ROAD: "a road that the airline uses would go",
    Reason.NOT_LEVEL: "the ground cannot be made level",
    Reason.LOW_WEIGHTING: "too little traffic is near",
    Reason.OTHERS_PROPERTY: "another's property would go",
    Reason.GAVE_UP: "the airline lost money there lately",
}


class Rated(NamedTuple):
    """One town's sites of one size."""

    town: int
    size: int
    sites: Sites
    reasons: I64
    accepts: F64
    weighting: F64


class Verdict(NamedTuple):
    reason: Reason
    site: Site | None = None


def standing(industry: Industry) -> list[Station]:
    """Every station on the map, airports included."""
    airports = (
        Station(airport.name, Mode.AIR, airport.site.squares, owner)
        for owner, company in enumerate(industry.companies)
        for airport in company.airports.values()
        if airport.site.squares
    )
    return [*industry.stations, *airports]


def stations_near(town: Town, stations: Sequence[Station]) -> tuple[Station, ...]:
    """Those that could touch one of its sites."""
    if not (town.built and stations):
        return ()
    is_near = Box(*np.array([each.squares for each in stations]).T).gap(town.built) <= 22 + SIZES[-1].long + ADJACENT
    return tuple(itertools.compress(stations, is_near))


def rule_out(industry: Industry, owner: int, number: int, town: Town) -> Reason:
    """Steps 1 to 4."""
    company = industry.companies[owner]
    tests = {
        Reason.SMALL_TOWN: town.population <= company.weights.least_population,
        Reason.ALREADY_THERE: number in company.airports,
        Reason.TOO_MANY_AIRPORTS: sum(number in each.airports for each in industry.companies) >= MOST_AIRPORTS_IN_TOWN,
        Reason.TOWNS_OWN_AIRPORT: town.has_own_airport,
        Reason.GAVE_UP: industry.month < company.left.get(number, -_AWAY_MONTHS) + _AWAY_MONTHS,
    }
    return next((reason for reason, holds in tests.items() if holds), Reason.FIT)


def rate(survey: Survey, town: int, size: int, owner: int, weights: Weights, stations: Sequence[Station]) -> Rated:
    """Steps 5 to 11."""
    sites = survey.sites(town, size)
    nowhere, gaps = np.zeros(len(sites.cost), bool), [sites.box.gap(Box(*each.squares)) for each in stations]

    def within(squares: int, counts: Callable[[Station], bool]) -> Bools:
        chosen = (gap <= squares for gap, each in zip(gaps, stations, strict=True) if counts(each))
        return np.asarray(np.any([nowhere, *chosen], axis=0))

    others = (covers for ways in (sites.track, sites.road) for whose, covers in ways.items() if whose != owner)
    discards = {
        Reason.BESIDE_RIVAL: within(ADJACENT, lambda each: 0 <= each.owner != owner),
        Reason.DEMOLITION: sites.demolished > weights.most_demolished,
        Reason.OWN_STATION_OR_TRACK: within(0, lambda each: each.owner == owner) | sites.track.get(owner, nowhere),
        Reason.OWN_ROAD: sites.road.get(owner, nowhere),
        Reason.NOT_LEVEL: sites.is_unfit | (sites.earthworks > weights.most_earthworks),
        Reason.OTHERS_PROPERTY: np.any([within(0, lambda each: each.owner != owner), *others], axis=0),
        Reason.ALREADY_THERE: within(ADJACENT, lambda each: each.mode == Mode.AIR),
    }
    reasons = np.select(list(discards.values()), list(discards), Reason.FIT)
    accepts = _with_own_stations(survey.land, sites, size, reasons, [each for each in stations if each.owner == owner])
    beside = np.zeros((len(Mode), len(reasons)))
    for gap, each in zip(gaps, stations, strict=True):
        beside[each.mode] = np.maximum(beside[each.mode], (gap <= ADJACENT) * each.size)
    return Rated(town, size, sites, reasons, accepts, _weighting(weights, accepts, beside))


def _weighting(weights: Weights, accepts: F64, beside: F64) -> F64:
    """`beside` is, by mode, the size of the largest station that is adjacent."""
    loads = accepts[Load.PASSENGERS] + weights.mail * accepts[Load.MAIL] + weights.goods * accepts[Load.GOODS]
    stations = weights.train_bonus * np.sqrt(beside[Mode.TRAIN]) + weights.bus_bonus * (beside[Mode.BUS] > 0)
    stations += weights.lorry_bonus * (beside[Mode.LORRY] > 0) + weights.dock_bonus * (beside[Mode.DOCK] > 0)
    return np.asarray((loads + stations + weights.bank_bonus * (accepts[Load.VALUABLES] > 0)).round(3))


def _with_own_stations(land: Land, sites: Sites, size: int, reasons: I64, own: Sequence[Station]) -> F64:
    """A site takes in what its owner's adjacent stations accept, with each square counted once."""
    beside = np.array([sites.box.gap(Box(*each.squares)) <= ADJACENT for each in own]).reshape(len(own), len(reasons))
    accepts = sites.accepts.copy() if beside.any() else sites.accepts
    for site in np.flatnonzero(beside.any(axis=0) & (reasons == Reason.FIT)).tolist():
        counted = [Box(*(int(field[site]) for field in sites.box)).grown(SIZES[size].reach)]
        for area in (Box(*each.squares).grown(STATION_REACH) for each in itertools.compress(own, beside[:, site])):
            grid = land.accepts[(..., *area.slices)]
            rows, columns = (
                part.start + np.arange(count) for part, count in zip(area.slices, grid.shape[1:], strict=True)
            )
            is_new = np.all([Box(rows[:, None], columns).gap(each) > 0 for each in counted], axis=0)
            accepts[:, site] += grid[:, is_new].sum(axis=1, dtype=np.float64)
            counted.append(area)
    return accepts


def site_at(land: Land, rated: Rated, index: int, stations: Sequence[Station]) -> Site:
    row, column, rows, columns = box = Box(*(int(field[index]) for field in rated.sites.box))
    beside = sorted((each for each in stations if box.gap(Box(*each.squares)) <= ADJACENT), key=lambda each: -each.size)
    east_m, north_m = land.centre_m(box).tolist()
    return Site(
        rated.town,
        rated.size,
        (row, column, rows, columns),
        (east_m, north_m),
        tuple(rated.accepts[:, index].tolist()),
        float(rated.weighting[index]),
        float(rated.sites.cost[index]),
        next((each.station for each in beside if each.mode == Mode.TRAIN), -1),
        any(each.mode == Mode.BUS for each in beside),
    )


def size_for(town: Town, weights: Weights) -> int:
    return (
        2 if town.population >= weights.city_airport_population else int(town.population >= weights.airport_population)
    )


def best_site(
    survey: Survey,
    number: int,
    owner: int,
    weights: Weights,
    stations: Sequence[Station],
    random: np.random.Generator | None = None,
) -> Site | None:
    """Of the largest size that suits the town and has room. Ties go to the cheaper, then the more south-westerly.

    With `random`, any fit site.
    """
    town = survey.land.towns[number]
    if not town.built:
        return _off_map_site(number, town, weights)
    for size in range(size_for(town, weights), -1, -1):
        rated = rate(survey, number, size, owner, weights, stations)
        if len(fit := np.flatnonzero(rated.reasons == Reason.FIT)):
            best = fit[rated.weighting[fit] == rated.weighting[fit].max()]
            box, cost = rated.sites.box, rated.sites.cost
            first = best[np.lexsort((box.rows[best], box.column[best], box.row[best], cost[best]))[0]]
            return site_at(survey.land, rated, int(random.choice(fit) if random else first), stations)
    return None


def _off_map_site(number: int, town: Town, weights: Weights) -> Site:
    """A far city has room for any airport, beside its station."""
    size, accepts = size_for(town, weights), np.array([_OFF_MAP_SHARE * town.population, *PLENTY[1:]])
    weighting = float(_weighting(weights, accepts, np.array([mode <= Mode.TRAIN for mode in Mode], np.float64)))
    loads = tuple(accepts.tolist())
    return Site(number, size, None, town.position_m, loads, weighting, SIZES[size].price, town.station, has_bus=True)


def judged(site: Site | None, weights: Weights) -> Verdict:
    """Step 12."""
    if not site:
        return Verdict(Reason.NO_SITE)
    return Verdict(Reason.FIT if site.weighting >= weights.least_weighting else Reason.LOW_WEIGHTING, site)


def may_fly(first: Site, second: Site, least_m: float) -> bool:
    """Between two far cities, other airlines fly."""
    return bool(first.squares or second.squares) and math.dist(first.position_m, second.position_m) >= least_m


def first_pair(ranked: Sequence[Site], least_m: float) -> list[Site]:
    """Step 14: the best site that has a partner far enough away, with its best partner; or neither."""
    return next((list(pair) for pair in itertools.combinations(ranked, 2) if may_fly(*pair, least_m)), [])


def next_site(sites: Sequence[Site], company: Company, least_m: float) -> list[Site]:
    """Step 15: the best, with each weighted by the logarithm of the airports that it could fly to; or none."""

    def score(site: Site) -> float:
        return site.weighting * math.log(
            1 + sum(may_fly(site, each.site, least_m) for each in company.airports.values())
        )

    return [site for site in sorted(sites, key=score, reverse=True)[:1] if score(site) > 0]
