"""Who wants to go where: the four ways of choosing a town, then a station in it, and how many set out each day.

With p a town's people, d its distance and D the span of the network that the traveller can reach, its weight is p for
10% of travellers, and for the rest at least 1:

    mixed   30%   (100 + p/64) (1 - 0.9 d²/D²)
    middle  40%   (100 + p/256) (1 - 3.6 d²/D²)
    short   20%   100 (1 - 14.4 d²/D²)

They are those of OpenTTD's passenger destinations patch. That has 1 for the last 100, which would make far towns beat
near ones. The four ways are mixed once for each source, which gives the same chances as drawing a way for each
traveller.
"""

import numpy as np

from common.arrays import F64, Bools
from simulator.passengers.core.network import Cargo, Stations
from simulator.passengers.core.rules import Rules

EARLIEST_S = 3600.0
"""Nobody comes longer than this before a train."""

_BY_POPULATION = 0.1
_BY_DISTANCE = ((0.3, 64, 1), (0.4, 256, 4), (0.2, np.inf, 16))
"""Mixed, middle and short: each way's share, the people that add one to a town's 100, and how fast distance tells."""
_BY_HOUR = np.array([1, 1, 1, 1, 2, 8, 20, 34, 32, 22, 18, 18, 19, 19, 20, 24, 31, 34, 25, 17, 12, 9, 6, 3], float)


def share_of_day(cargo: Cargo, from_s: float, length_s: float) -> float:
    """For a time within one hour. People travel in two peaks, and the rest evenly."""
    by_hour = _BY_HOUR[int(from_s // 3600) % 24] / _BY_HOUR.sum() if cargo == Cargo.PASSENGERS else 1 / 24
    return float(by_hour * length_s / 3600)


def destination_chances(stations: Stations, cargo: Cargo, reachable: Bools, population_percent: int = 100) -> F64:
    """(source, destination). A row adds up to 1, or to 0 if nowhere else accepts the cargo."""
    accepted, town = stations.acceptance[cargo], stations.town
    elsewhere = np.tile(np.bincount(town, accepted, len(stations.population)), (len(town), 1))
    elsewhere[np.arange(len(town)), town] -= accepted
    is_open = elsewhere > 1e-9
    people = stations.population * population_percent / 100
    by_people = _shares(np.where(is_open, np.maximum(people, 1e-9), 0.0))
    span_m = _spans_m(stations, reachable)[:, None]
    apart_m = np.linalg.norm(stations.town_m[town][:, None] - stations.town_m, axis=2)
    far = 0.9 * np.square(apart_m / np.maximum(span_m, 1e-9))
    mixed = _BY_POPULATION * by_people
    for share, per_point, steepness in _BY_DISTANCE:
        mixed += share * _shares(is_open * np.maximum(1, (100 + people / per_point) * (1 - steepness * far)))
    chances = (np.where(span_m > 0, mixed, by_people) / np.maximum(elsewhere, 1e-9))[:, town] * accepted
    np.fill_diagonal(chances, 0)
    return np.asarray(chances)


def trips_per_day(stations: Stations, cargo: Cargo, reachable: Bools, rules: Rules) -> F64:
    """(source, destination)."""
    kept = np.where(reachable, 1.0, rules.unreachable * 0.5**rules.unreachable_thinning) * 0.5**rules.thinning
    chances = destination_chances(stations, cargo, reachable, rules.population_percent)
    return np.asarray(stations.supply_per_day[cargo][:, None] * chances * kept)


def _spans_m(stations: Stations, reachable: Bools) -> F64:
    """For each source, the greatest distance between two stations that it reaches."""
    apart_m, known = stations.apart_m(), dict[bytes, float]()
    for row in reachable:
        if row.tobytes() not in known:
            known[row.tobytes()] = apart_m[row].max(axis=0, initial=0)[row].max(initial=0)
    return np.array([known[row.tobytes()] for row in reachable])


def _shares(weights: F64) -> F64:
    return np.asarray(weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-300))
