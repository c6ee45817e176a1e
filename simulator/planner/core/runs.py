"""Lists a train's runs at given prices of track, by driving the kernels of `walk` from each home stop in turn.

A listed run is only its track and its revenue. `trace` finds its stops and edges again once it has been chosen.
"""

import math
from typing import NamedTuple

import numpy as np

from common.arrays import F64
from simulator.planner.core.budget import Budget
from simulator.planner.core.company import Run
from simulator.planner.core.network import Bits, Kind, Network, unpacked
from simulator.planner.core.prices import Prices, free_track, triple_bits
from simulator.planner.core.walk import HOPELESS, LEVEL, PROGRESS, Found, Outlook, Trail, Triples, fill_outlook, walk

_STEPS_AT_ONCE, _STEPS_FOR_OUTLOOKS = 1_000_000, 3_000_000
_STEPS_PER_CALL = 5_000
"""What the work in Python costs."""
_RUNNERS_UP = 8


class Runs(NamedTuple):
    """From the highest worth down."""

    track: Bits
    revenue: F64
    worth: F64
    complete: bool
    """Whether the walk came to its end."""


class RunFinder:
    def __init__(self, network: Network, budget: Budget) -> None:
        self.network, self.budget = network, budget
        self.free = free_track(network.track_count)
        claims, depth = network.darts.claims, len(network.stops) + 3
        self._track = claims[:, : network.track_words].copy()
        self._claimant, self._claimed = np.nonzero(unpacked(claims, network.track_count))
        self._trail = Trail(
            np.zeros(depth, LEVEL),
            np.zeros((depth, claims.shape[1]), np.uint64),
            np.zeros(1, PROGRESS),
            np.zeros(depth, np.int64),
            np.zeros(depth, np.int64),
        )
        self._last = np.zeros(depth, np.int64)
        self._set_prices(self.free)

    def best(self, kind: Kind, closed: Bits, prices: Prices, least: float, steps: float = math.inf) -> Runs:
        """The run of most worth, if any has `least`, and a few that were found on the way. None takes closed track."""
        return self._list(kind, self._gain(kind, closed, prices), least, _RUNNERS_UP, steps, rising=True)

    def all(self, kind: Kind, closed: Bits, prices: Prices, least: float, most: int, steps: float) -> Runs:
        return self._list(kind, self._gain(kind, closed, prices), least, most, steps, rising=False)

    def trace(self, train: int, kind: Kind, track: Bits, revenue: float) -> Run:
        """A run on this track that earns at least so much."""
        steps = _STEPS_AT_ONCE
        while not (runs := self.best(kind, ~track, self.free, revenue - 0.5, steps)).complete and not runs.revenue.size:
            steps *= 8
        darts = self._last[: self._trail.progress["length"][0]].tolist()
        turn = darts.index(-1) if -1 in darts else len(darts)
        ways = self.network.ways
        legs = [(segment, not back) for segment, back in (ways[dart] for dart in reversed(darts[:turn]))]
        legs += [ways[dart] for dart in darts[turn + 1 :]]
        ends = [(segment.b, segment.a) if back else (segment.a, segment.b) for segment, back in legs]
        edges = (edge for segment, back in legs for edge in segment.edges[:: -1 if back else 1])
        return Run(train, int(runs.revenue[0]), (ends[0][0], *(end for _, end in ends)), tuple(edges))

    def _set_prices(self, prices: Prices) -> None:
        self._prices = prices
        self._tolls = np.bincount(self._claimant, prices.track[self._claimed], len(self._track))
        once, twice = (triple_bits(self._track, prices.triples, least) for least in (1, 2))
        self._triples = Triples(once, twice, prices.of_triples)

    def _gain(self, kind: Kind, closed: Bits, prices: Prices) -> F64:
        if prices is not self._prices:
            self._set_prices(prices)
        self.budget.spend(self._track.size + _STEPS_PER_CALL)
        is_closed = np.asarray((self._track & closed).any(axis=1))
        is_closed[kind.barred] = True
        return np.where(is_closed, HOPELESS, kind.values[self.network.darts.head] - self._tolls)

    def _list(self, kind: Kind, gain: F64, least: float, most: int, steps: float, *, rising: bool) -> Runs:
        network, darts, progress = self.network, self.network.darts, self._trail.progress[0]
        found = Found(np.empty((most, network.track_words), np.uint64), np.empty(most), np.empty(most), self._last)
        progress["found"], progress["least"] = 0, least
        complete, until = True, self.budget.steps + steps + _STEPS_FOR_OUTLOOKS
        steps_each = max(steps / len(network.homes), 10 * len(gain)) if rising else steps
        for home in network.homes:
            left = kind.limit - int(kind.counts[home])
            if left >= 0 and gain[darts.first[home] : darts.first[home + 1]].max() > HOPELESS:
                if self.budget.steps > until or not (complete or rising):
                    complete = False
                    break
                complete &= self._walk(kind, self._outlook(kind, gain, home, left), home, found, steps_each, rising)
                gain[darts.head == home] = HOPELESS  # Every run through it has been seen.
        order = np.argsort(-found.worth[: progress["found"]], kind="stable")
        return Runs(found.track[order], found.revenue[order], found.worth[order], complete)

    def _outlook(self, kind: Kind, gain: F64, home: int, left: int) -> Outlook:
        darts, marks = self.network.darts, self.network.stop_claims
        gain = np.where((marks & marks[home]).any(axis=1)[darts.head], HOPELESS, gain)
        loose, shape = np.zeros(len(kind.counts)), (2, left + 1, len(gain))
        np.maximum.at(loose, darts.head, gain)
        tables = np.empty(shape), np.empty(shape, np.int64), np.empty(shape[:2])
        outlook = Outlook(gain, loose * (kind.counts == 0), *tables)
        fill_outlook(darts, kind, outlook, home)
        self.budget.spend(4 * outlook.score.size + _STEPS_PER_CALL)
        return outlook

    def _walk(self, kind: Kind, outlook: Outlook, home: int, found: Found, steps: float, rising: bool) -> bool:
        """Returns whether it came to the end."""
        network, trail, progress = self.network, self._trail, self._trail.progress[0]
        value, left, loose = kind.values[home], outlook.score.shape[1] - 1, outlook.loose.sum()
        trail.levels[0] = home, -1, 0, left, network.darts.first[home], value, value, loose, kind.shares[home], 0, 0
        trail.claims[0], progress["depth"] = network.stop_claims[home], 0
        rules = network.darts, kind, outlook, self._triples
        while progress["depth"] >= 0 and steps > 0 and (rising or progress["found"] < len(found.worth)):
            before = int(progress["steps"])
            walk(*rules, trail, found, rising, before + math.ceil(min(steps, _STEPS_AT_ONCE)))
            steps -= progress["steps"] - before
            self.budget.spend(int(progress["steps"]) - before)
        return bool(progress["depth"] < 0)
