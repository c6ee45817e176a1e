"""Who lives by each halt and what it sends and takes, and how much of that the trains of one run are given.

`stations_of` depends on the route alone, so it can value a station that no train serves. `fitting_scales` fit it to the
trains that run, since a route's author drew neither its towns nor its trains to any one scale.
"""

import re
import zlib
from collections.abc import Sequence

import numpy as np

from common.arrays import F64
from msts.names import plain
from simulator.passengers.core.demand import EARLIEST_S, destination_chances, share_of_day
from simulator.passengers.core.network import Cargo, Stations, Trip
from simulator.passengers.gazetteer import Gazetteer, Halt
from simulator.passengers.overrides import HaltOverride, Overrides

_PER_BUILDING, _PER_WAITING, _LEAST_PEOPLE = 40.0, 200.0, 300.0
_SAME_TOWN_M = 2500.0
_JOURNEYS_PER_HEAD, _BAGS_PER_HEAD = 0.05, 0.003
_TONNES_PER_ROOT_M, _STATION_SIDING_M = 10.0, 100.0
_TRADES = {
    Cargo.BULK: re.compile(r"quarr|mine|coal|grain|granite|sand|gravel|cement|\bore\b|\bpit\b"),
    Cargo.GOODS: re.compile(r"goods|yard|quay|dock|mill|works|fabr|factory|freight|team"),
    Cargo.LIQUID: re.compile(r"\boil|fuel|tank|refin|petrol|dairy|milk|chem"),
}
_TRADE_FACTOR = 3.0
LOAD_FACTORS = (0.45, 0.2, 0.7, 0.7, 0.7)
"""By cargo: how full the trains are, taken together, each where it is fullest, at midday."""
_FULLEST_OF_MEAN = 1.7
"""No one train is given more than this times that."""
_LEAST_DIRECT = 0.5
"""Those who change need room too. Where they are more than the rest, as on a large network, fewer set out."""
_MIDDAY_S = 12 * 3600.0


def stations_of(gazetteer: Gazetteer, overrides: Overrides) -> Stations:
    halts, position_m, is_sparse = gazetteer.halts, gazetteer.position_m, gazetteer.has_few_stations
    own = [overrides.halts.get(number, HaltOverride()) for number in range(len(halts))]
    people = np.array([_people(halt, each, is_sparse) for halt, each in zip(halts, own, strict=True)])
    tonnes = np.array([_tonnes(halt, each) for halt, each in zip(halts, own, strict=True)]).T
    firsts, town = np.unique(_towns(gazetteer, own, people), return_inverse=True)
    supply = np.vstack([_JOURNEYS_PER_HEAD * people, _BAGS_PER_HEAD * people, tonnes])
    names = tuple(halt.name for halt in halts)
    population = np.bincount(town, people).astype(np.float64)
    return Stations(names, position_m, town.astype(np.int32), population, position_m[firsts], supply, supply.copy())


def fitting_scales(stations: Stations, trips: Sequence[Trip]) -> F64:
    """For each cargo's supply. One that no train can take anywhere gets 0."""
    return np.array([_scale(stations, trips, cargo) for cargo in Cargo])


def _people(halt: Halt, override: HaltOverride, is_sparse: bool) -> float:
    if override.population is not None:
        return override.population
    return (halt.is_station or is_sparse) * (
        _LEAST_PEOPLE + _PER_BUILDING * halt.buildings + _PER_WAITING * min(halt.waiting, 1000)
    )


def _tonnes(halt: Halt, override: HaltOverride) -> list[float]:
    """Each place has a leaning of its own, from its name, so that no two send the same mix."""
    size, words = _TONNES_PER_ROOT_M * (halt.siding_m + _STATION_SIDING_M) ** 0.5, plain(" ".join(halt.sidings))
    percents = override.bulk_percent, override.goods_percent, override.liquid_percent
    leanings = zlib.crc32(plain(halt.name).encode(errors="replace")).to_bytes(4)
    return [
        size * (0.5 + leaning / 255) * (_TRADE_FACTOR if trade.search(words) else 1) * percent / 100
        for trade, percent, leaning in zip(_TRADES.values(), percents, leanings, strict=False)
    ]


def _towns(gazetteer: Gazetteer, overrides: Sequence[HaltOverride], people: F64) -> list[int]:
    """For each halt, the largest of its town's."""
    heads, named = list[int](), dict[str, int]()
    towns = list(range(len(people)))
    for halt in np.argsort(-people, kind="stable").tolist():
        away_m = np.hypot(*(gazetteer.position_m[heads] - gazetteer.position_m[halt]).T)
        if (name := overrides[halt].town) is not None:
            towns[halt] = named.setdefault(plain(name), halt)
        elif heads and away_m.min() < _SAME_TOWN_M:
            towns[halt] = heads[away_m.argmin()]
        else:
            heads.append(halt)
            named.setdefault(plain(gazetteer.halts[halt].name), halt)
    return towns


def _scale(stations: Stations, trips: Sequence[Trip], cargo: Cargo) -> float:
    """From those who need no change. Each trip gets all who have come since the last that went their way."""
    trips = sorted((trip for trip in trips if trip.capacity[cargo]), key=lambda trip: trip.departure_s[0])
    if not trips:
        return 0.0
    count = len(stations.names)
    is_served = np.isin(np.arange(count), [station for trip in trips for station in trip.stations])
    chances = destination_chances(stations, cargo, is_served[:, None] & is_served)
    per_s = stations.supply_per_day[cargo][:, None] * chances * share_of_day(cargo, _MIDDAY_S, 1.0)
    left_s, fullest = np.full((count, count), -np.inf), []
    for trip in trips:
        start, end = np.triu_indices(len(trip.stations), 1)
        calls, leaves_s = np.array(trip.stations), np.array(trip.departure_s)[start]
        pairs = calls[start], calls[end]
        riding = per_s[pairs] * np.clip(leaves_s - left_s[pairs], 0, EARLIEST_S)
        left_s[pairs] = np.maximum(left_s[pairs], leaves_s)
        fullest.append(np.cumsum(np.bincount(start, riding, len(calls)) - np.bincount(end, riding)).max())
    room = np.array([trip.capacity[cargo] for trip in trips])
    factor = float(max(sum(fullest) / room.sum(), (fullest / room).max() / _FULLEST_OF_MEAN))
    if factor <= 1e-12:
        return 0.0
    return LOAD_FACTORS[cargo] / factor * min(_direct_share(per_s, trips) / _LEAST_DIRECT, 1.0)


def _direct_share(per_s: F64, trips: Sequence[Trip]) -> float:
    """Of those whose two stations are joined by trains at all, the share for whom one train calls at both."""
    is_direct, group = np.zeros(per_s.shape, bool), np.arange(len(per_s))
    for calls in map(list, {trip.stations for trip in trips}):
        is_direct[np.ix_(calls, calls)] = True
        group[np.isin(group, group[calls])] = group[calls[0]]
    return float(per_s[is_direct].sum() / per_s[group[:, None] == group].sum())
