"""What there is to earn on a route, put as the search wants it: values for stops, and bonuses for joining two.

Travellers who stay on one train pay the bonus for its two halts. Those who change depend on the other trains, which a
value cannot know, so a part of their fares goes to each line that they would ride over. The route's demand is scaled
to the fleet and to nothing else, so that every plan for those trains faces the same travellers.
"""

from collections.abc import Collection, Sequence
from itertools import product

import numpy as np

from common.arrays import F64
from simulator.passengers.core.demand import EARLIEST_S, share_of_day, trips_per_day
from simulator.passengers.core.network import FARE_PER_KM, Cargo, Stations
from simulator.passengers.core.rules import Rules
from simulator.passengers.trips import with_demand
from simulator.planner.core.company import Bonus, Company, Stop, Train
from simulator.planner.route.fleet import Stock
from simulator.planner.route.lines import Line, Lines
from simulator.planner.route.slots import TURNING_MIN, Slots
from simulator.planner.route.terms import MOST_A_DAY

_LOAD_FACTOR = 0.7
"""Of the mean train, on the busiest line at midday, if every halt were served."""
_MIDDAY_S = 12 * 3600.0
_ROUNDING_M = 1e-3
_DIRECT, _THROUGH, _STATION = 0.5, 0.5, 0.25
"""The weights of the fares of those who stay on one train, of all who ride over a line, and of all who set out from a
stop as far as the next. The last makes it pay for two services to meet."""


class Market:
    def __init__(self, stations: Stations, lines: Lines, closed: Collection[Line] = ()) -> None:
        self.stations, self._lines, self._halts = stations, lines, lines.hops.spots
        self.open = [line for line in lines.by_line if line not in closed]
        apart_m = stations.apart_m()
        self.way_m = shortest(len(stations.names), {line: float(apart_m[line]) + 1 for line in self.open})
        """Between each two halts, in straight lines from call to call, as fares are reckoned."""
        self._is_joined = np.isfinite(self.way_m)
        self._fares = np.where(self._is_joined, self.way_m, 0) * FARE_PER_KM / 1000

    def demand(self, fleet: Sequence[Stock], busy_percent: float) -> list[float]:
        """By cargo, a day, over the whole route."""
        demand = []
        for cargo, capacity in zip(Cargo, _mean_capacities(fleet).tolist(), strict=True):
            trips = trips_per_day(self.stations, cargo, self._is_joined, Rules())
            flows = self._flows(trips + trips.T) / 2 * share_of_day(cargo, _MIDDAY_S, EARLIEST_S)
            scale = _LOAD_FACTOR * busy_percent / 100 * capacity / float(flows.max()) if flows.any() else 0.0
            demand.append(float(min(round(scale * self.stations.supply_per_day[cargo].sum()), MOST_A_DAY)))
        return demand

    def company(self, fleet: Sequence[Stock], homes: Collection[int], slots: Slots, demand: list[float]) -> Company:
        """Values are in coins a day, for running out and back all day."""
        stations, means = with_demand(self.stations, demand), _mean_capacities(fleet)
        trains = {stock: self._train(stock, stations, slots, means) for stock in dict.fromkeys(fleet)}
        halts = {str(spot): self._halts[spot].halt for spot in self._lines.spots}
        stops = {name: Stop(home=halt in homes, groups=(_group(halt),)) for name, halt in halts.items()}
        return Company(stops, [trains[stock] for stock in fleet])

    def minutes(self, stock: Stock) -> dict[Line, float]:
        return {line: max(map(stock.minutes, self._lines.by_line[line])) for line in self.open}

    def too_steep(self, stock: Stock) -> list[Line]:
        """Either way, since it must come back."""
        return [line for line in self.open if any(map(stock.stalls, self._lines.by_line[line]))]

    def _train(self, stock: Stock, stations: Stations, slots: Slots, means: F64) -> Train:
        steep = self.too_steep(stock)
        in_reach = shortest(len(stations.names), self.minutes(stock) | dict.fromkeys(steep, np.inf)) <= slots.minutes
        direct, through = np.zeros((2, *in_reach.shape))
        for cargo in (cargo for cargo in Cargo if stock.capacity[cargo]):
            share = slots.share_of_demand(cargo) * min(stock.capacity[cargo] / means[cargo], 1)
            direct += share * trips_per_day(stations, cargo, in_reach, Rules())
            through += share * trips_per_day(stations, cargo, self._is_joined, Rules())
        joining = _DIRECT * (direct + direct.T) * self._fares
        for line, flow in zip(self.open, self._flows(through + through.T), strict=True):
            joining[line] += _THROUGH * flow * self._fares[line]
        values = _STATION * through.sum(axis=1) * np.where(self._fares > 0, self._fares, self._fares.max()).min(axis=1)
        pairs = np.argwhere(np.triu(joining * in_reach) >= 1).tolist()
        beyond_min = int(np.quantile(list(map(stock.minutes, self._lines.running)), 0.25))
        return Train(
            stops=2 * (slots.minutes - TURNING_MIN + beyond_min),
            values={str(spot): round(values[self._halts[spot].halt]) for spot in self._lines.spots},
            counts=self._half_minutes(stock, beyond_min),
            bonuses=[Bonus(round(joining[a, b]), (_group(a), _group(b))) for a, b in pairs],
            barred=[(a, b) for line in steep for a, b in product(*map(self._stops_of, line))],
        )

    def _stops_of(self, halt: int) -> list[str]:
        return [str(spot) for spot in self._lines.spots if self._halts[spot].halt == halt]

    def _half_minutes(self, stock: Stock, beyond_min: int) -> dict[str, int]:
        """A stop takes half the time of the longest line on each side of it, or of `beyond_min` where there is none."""
        sides = [0] * len(self._lines.hops.places)
        for hop in self._lines.running:
            for mark in (hop.start, hop.end ^ 1):
                sides[mark] = max(sides[mark], stock.minutes(hop))
        return {
            str(spot): sum(side or beyond_min for side in sides[2 * spot : 2 * spot + 2]) for spot in self._lines.spots
        }

    def _flows(self, trips: F64) -> F64:
        """By open line, of those who go one way over it."""
        return np.array([self._flow(trips, *line) for line in self.open])

    def _flow(self, trips: F64, a: int, b: int) -> float:
        """Only halts that lie behind its start and beyond its end are tried in pairs."""
        way_m = self.way_m
        behind = np.flatnonzero(way_m[:, a] + way_m[a, b] < way_m[:, b] + 2 * _ROUNDING_M)[:, None]
        beyond = np.flatnonzero(way_m[a, b] + way_m[b] < way_m[a] + 2 * _ROUNDING_M)
        is_over = way_m[behind, a] + way_m[a, b] + way_m[b, beyond] < way_m[behind, beyond] + _ROUNDING_M
        return float(trips[behind, beyond][is_over].sum())


def shortest(halts: int, lines: dict[Line, float]) -> F64:
    """Between each two halts, by Floyd and Warshall's method. Infinite where no lines join them."""
    table = np.where(np.eye(halts), 0, np.inf)
    for (a, b), length in lines.items():
        table[a, b] = table[b, a] = length
    for halt in range(halts):
        np.minimum(table, table[:, [halt]] + table[halt], out=table)
    return table


def _mean_capacities(fleet: Sequence[Stock]) -> F64:
    """By cargo, of the trains that take it."""
    table = np.array([stock.capacity for stock in fleet])
    return np.asarray(table.sum(axis=0) / np.maximum(np.count_nonzero(table, axis=0), 1))


def _group(halt: int) -> str:
    return f"halt {halt}"
