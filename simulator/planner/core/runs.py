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
from simulator.planner.core.walk import HOPELESS, LEVEL, PROGRESS, Found, Outlook, Trail, fill_outlook, walk

_STEPS_AT_ONCE = 1_000_000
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
        claims = network.darts.claims
        self._track = claims[:, : network.track_words]
        self._claimant, self._claimed = np.nonzero(unpacked(claims, network.track_count))
        self._enters = {home: (claims & network.stop_claims[home]).any(axis=1) for home in network.homes}
        depth = len(network.stops) + 3
        self._trail = Trail(
            np.zeros(depth, LEVEL),
            np.zeros((depth, claims.shape[1]), np.uint64),
            np.zeros(1, PROGRESS),
            np.zeros(depth, np.int64),
            np.zeros(depth, np.int64),
        )
        self._last = np.zeros(depth, np.int64)
        self.set_prices(np.zeros(network.track_count))

    def set_prices(self, prices: F64) -> None:
        self.prices = prices
        self._tolls = np.bincount(self._claimant, prices[self._claimed], len(self._track))

    def best(self, kind: Kind, closed: Bits, least: float, steps: float = math.inf) -> Runs:
        """The run of most worth, if any has `least`, and a few that were found on the way. None takes closed track."""
        return self._list(kind, closed, least, _RUNNERS_UP, steps, rising=True)

    def all(self, kind: Kind, closed: Bits, least: float, most: int, steps: float) -> Runs:
        return self._list(kind, closed, least, most, steps, rising=False)

    def trace(self, train: int, kind: Kind, track: Bits, revenue: float) -> Run:
        """A run on this track that earns at least so much."""
        self.set_prices(np.zeros_like(self.prices))
        earned = int(self.best(kind, ~track, revenue - 0.5).revenue[0])
        darts = self._last[: self._trail.progress["length"][0]].tolist()
        turn = darts.index(-1) if -1 in darts else len(darts)
        ways = self.network.ways
        legs = [(s, not back) for s, back in (ways[d] for d in reversed(darts[:turn]))]
        legs += [ways[dart] for dart in darts[turn + 1 :]]
        stops = [legs[0][0].b if legs[0][1] else legs[0][0].a, *(s.a if back else s.b for s, back in legs)]
        return Run(train, earned, tuple(stops), tuple(e for s, back in legs for e in s.edges[:: -1 if back else 1]))

    def _list(self, kind: Kind, closed: Bits, least: float, most: int, steps: float, *, rising: bool) -> Runs:
        network, darts, progress = self.network, self.network.darts, self._trail.progress[0]
        found = Found(np.empty((most, network.track_words), np.uint64), np.empty(most), np.empty(most), self._last)
        progress["found"], progress["least"] = 0, least
        gain = np.where((self._track & closed).any(axis=1), HOPELESS, kind.values[darts.head] - self._tolls)
        complete = True
        for home in network.homes:
            left = kind.limit - int(kind.counts[home])
            if left >= 0:
                outlook = self._outlook(kind, np.where(self._enters[home], HOPELESS, gain), home, left)
                complete &= self._walk(kind, outlook, home, found, steps / len(network.homes), rising)
                gain[darts.head == home] = HOPELESS  # Every run through it has been seen.
            if not (complete or rising):
                break
        order = np.argsort(-found.worth[: progress["found"]], kind="stable")
        return Runs(found.track[order], found.revenue[order], found.worth[order], complete)

    def _outlook(self, kind: Kind, gain: F64, home: int, left: int) -> Outlook:
        loose = np.zeros(len(kind.counts))
        np.maximum.at(loose, self.network.darts.head, gain)
        shape = 2, left + 1, len(gain)
        outlook = Outlook(
            gain, loose * (1 - kind.counts), np.empty(shape), np.empty(shape, np.int64), np.empty(shape[:2])
        )
        fill_outlook(self.network.darts, kind, outlook, home)
        self.budget.spend(4 * outlook.score.size + 2000)
        return outlook

    def _walk(self, kind: Kind, outlook: Outlook, home: int, found: Found, steps: float, rising: bool) -> bool:
        """Returns whether it came to the end."""
        network, trail, progress = self.network, self._trail, self._trail.progress[0]
        value, left = kind.values[home], outlook.score.shape[1] - 1
        trail.levels[0] = home, -1, 0, left, network.darts.first[home], value, value, outlook.loose.sum()
        trail.claims[0], progress["depth"] = network.stop_claims[home], 0
        while progress["depth"] >= 0 and steps > 0 and (rising or progress["found"] < len(found.worth)):
            before = int(progress["steps"])
            until = before + math.ceil(min(steps, _STEPS_AT_ONCE))
            walk(network.darts, kind, outlook, network.bonus_needs, network.bonus_values, trail, found, rising, until)
            steps -= progress["steps"] - before
            self.budget.spend(int(progress["steps"]) - before)
        return bool(progress["depth"] < 0)
