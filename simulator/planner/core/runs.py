"""Lists a train's runs at given prices of track, by driving the kernels of `homes`.

A listed run is only its track and its revenue. `trace` finds its stops and edges again once it has been chosen.
"""

import functools
import math
from typing import NamedTuple

import numpy as np

from common.arrays import F64, I64
from simulator.planner.core.budget import Budget
from simulator.planner.core.company import Run
from simulator.planner.core.homes import Allowance, Homes, fill_gain, walk_from_homes
from simulator.planner.core.network import Bits, Kind, Network, unpacked
from simulator.planner.core.prices import Prices, free_track, triple_bits
from simulator.planner.core.walk import LEVEL, PROGRESS, Found, Outlook, Trail, Triples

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
        self._trail = Trail(
            np.zeros(depth, LEVEL),
            np.zeros((depth, claims.shape[1]), np.uint64),
            np.zeros(1, PROGRESS),
            np.zeros(depth, np.int64),
            np.zeros(depth, np.int64),
        )
        self._last, self._progress = np.zeros(depth, np.int64), self._trail.progress[0]
        self._homes = Homes(np.array(network.homes, np.int64), network.stop_claims, np.empty(len(claims)))
        self._set_prices(self.free)
        self._answers: dict[tuple[int, bytes, float], Runs] = {}
        """What `best` has settled with no prices, by kind, closed track and least worth."""
        self._darts: dict[tuple[int, bytes, float], list[int]] = {}
        """Of the runs that it has found so, by kind, track and revenue."""

    def best(self, kind: Kind, closed: Bits, prices: Prices, least: float, steps: int) -> Runs:
        """The run of most worth, if any has `least`, and a few that were found on the way. None takes closed track."""
        question = id(kind), closed.tobytes(), least
        if prices is self.free and question in self._answers:
            return self._answers[question]
        runs = self._list(kind, closed, prices, least, _RUNNERS_UP, steps, rising=True)
        if prices is self.free and runs.complete:
            self._answers[question] = runs
        if prices is self.free and len(runs.revenue):
            darts = self._last[: self._progress["length"]].tolist()
            self._darts[id(kind), runs.track[0].tobytes(), runs.revenue[0]] = darts
        return runs

    def all(self, kind: Kind, closed: Bits, prices: Prices, least: float, most: int, steps: int) -> Runs:
        return self._list(kind, closed, prices, least, most, steps, rising=False)

    def trace(self, train: int, kind: Kind, track: Bits, revenue: float) -> Run:
        """A run on this track that earns at least so much."""
        steps = _STEPS_AT_ONCE
        while not (darts := self._darts.get((id(kind), track.tobytes(), revenue))):
            runs = self.best(kind, ~track, self.free, revenue - 0.5, steps)
            if runs.complete or runs.revenue.size:
                track, revenue = runs.track[0], runs.revenue[0]
            steps *= 8
        turn = darts.index(-1) if -1 in darts else len(darts)
        ways = self.network.ways
        legs = [(segment, not back) for segment, back in (ways[dart] for dart in reversed(darts[:turn]))]
        legs += [ways[dart] for dart in darts[turn + 1 :]]
        ends = [(segment.b, segment.a) if back else (segment.a, segment.b) for segment, back in legs]
        edges = (edge for segment, back in legs for edge in segment.edges[:: -1 if back else 1])
        return Run(train, int(revenue), (ends[0][0], *(end for _, end in ends)), tuple(edges))

    @functools.cached_property
    def _claims(self) -> tuple[I64, ...]:
        """Pairs of a dart and a claim of track. Most searches never need prices."""
        return np.nonzero(unpacked(self._track, self.network.track_count))

    def _set_prices(self, prices: Prices) -> None:
        self._prices = prices
        self._tolls = np.zeros(len(self._track))
        if prices is not self.free:
            claimant, claimed = self._claims
            self._tolls += np.bincount(claimant, prices.track[claimed], len(self._track))
        once, twice = (triple_bits(self._track, prices.triples, least) for least in (1, 2))
        self._triples = Triples(once, twice, prices.of_triples)

    def _list(
        self, kind: Kind, closed: Bits, prices: Prices, least: float, most: int, steps: int, *, rising: bool
    ) -> Runs:
        if prices is not self._prices:
            self._set_prices(prices)
        network, homes, progress = self.network, self._homes, self._progress
        self.budget.spend(self._track.size + _STEPS_PER_CALL)
        fill_gain(network.darts, kind, self._tolls, closed, homes.gain)
        shape = 2, kind.limit + 1, len(homes.gain)
        tables = np.empty(shape), np.empty(shape, np.int64), np.empty(shape[:2])
        outlook = Outlook(np.empty(len(homes.gain)), np.empty(len(kind.counts)), *tables)
        found = Found(np.empty((most, network.track_words), np.uint64), np.empty(most), np.empty(most), self._last)
        progress["depth"], progress["least"] = -1, least
        progress["found"] = progress["homes"] = progress["missed"] = 0
        each = math.ceil(max(steps / len(homes.stops), 10 * len(homes.gain)) if rising else steps)
        work = network.darts, kind, homes, outlook, self._triples, self._trail, found, rising
        finished, step = False, int(progress["steps"])
        last = step + steps + _STEPS_FOR_OUTLOOKS
        while not finished:
            finished = walk_from_homes(*work, Allowance(each, last, step + _STEPS_AT_ONCE))
            before, step = step, int(progress["steps"])
            self.budget.spend(step - before)
        order = (-found.worth[: progress["found"]]).argsort(kind="stable")
        return Runs(found.track[order], found.revenue[order], found.worth[order], not progress["missed"])
