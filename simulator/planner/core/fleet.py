"""A company's trains during a search: which are alike, and the best plan found for them so far."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from common.arrays import F64, I64
from simulator.planner.core.company import Train
from simulator.planner.core.market import Offers
from simulator.planner.core.network import Bits, Kind, Network
from simulator.planner.core.runs import RunFinder, Runs
from simulator.planner.core.walk import MARGIN

ROUNDING = 1e-4
"""Allowed for in every comparison of a bound with a revenue."""
GLANCE_STEPS = 30_000
"""Enough to find a good run, and most often the best."""


class Fleet:
    def __init__(self, network: Network, trains: Sequence[Train]) -> None:
        alike: dict[object, Kind] = {}
        self.kinds: list[Kind] = []
        for train in trains:
            first = trains.index(train)
            kind = self.kinds[first] if first < len(self.kinds) else network.kind(train)
            self.kinds.append(alike.setdefault((kind.limit, *[each.tobytes() for each in kind[1:]]), kind))
        ceilings = {id(kind): _ceiling(kind) for kind in alike.values()}
        self._ceilings = [ceilings[id(kind)] for kind in self.kinds]
        earnings = [part for kind in alike.values() for part in (np.rint(kind.values - kind.shares), kind.bonus_values)]
        self.unit = int(np.gcd.reduce(np.concatenate(earnings).astype(np.int64))) or 1
        """Every revenue is a multiple of it."""
        self.ceiling = self.floor(sum(self._ceilings))
        """A bound that takes no notice of track."""
        self.track: Bits = np.zeros((len(trains), network.track_words), np.uint64)
        self.revenue: F64 = np.zeros(len(trains))
        self._earned = 0

    @property
    def target(self) -> int:
        """What a better plan must earn."""
        return self._earned + self.unit

    @property
    def offers(self) -> Offers:
        return Offers(np.arange(len(self.kinds)), self.track, self.revenue)

    def floor(self, revenue: float) -> int:
        return math.floor((revenue + ROUNDING) / self.unit) * self.unit

    def propose(self, track: Bits, revenue: F64) -> None:
        if (earned := int(revenue.sum())) >= self.target:
            self.track, self.revenue, self._earned = track.copy(), revenue.copy(), earned

    def take_in_turn(self, offers: Offers, finder: RunFinder | None = None) -> None:
        """Proposes each run that still fits. With a finder, each train then takes the best that the others leave."""
        track, revenue = np.zeros(self.track.shape, np.uint64), np.zeros(len(self.kinds))
        served, taken = set(), 0
        for row, train in enumerate(offers.train.tolist()):
            if train not in served and not (claims := int.from_bytes(offers.track[row].tobytes())) & taken:
                track[train], revenue[train] = offers.track[row], offers.revenue[row]
                served.add(train)
                taken |= claims
        self.propose(track, revenue)
        if finder is None:
            return
        for train in sorted(range(len(track)), key=lambda train: -self._ceilings[train]):
            others = np.bitwise_or.reduce(track) ^ track[train]
            runs = finder.best(self.kinds[train], others, finder.free, revenue[train] + MARGIN, GLANCE_STEPS)
            if len(runs.revenue):
                track[train], revenue[train] = runs.track[0], runs.revenue[0]
                self.propose(track, revenue)

    def families(self, closed: Bits) -> I64:
        """By train, the first that is like it and has the same track closed."""
        keys = [(id(kind), bytes(row)) for kind, row in zip(self.kinds, closed, strict=True)]
        return np.array([keys.index(key) for key in keys], np.int64)

    def each(self, closed: Bits, find: Callable[[int], Runs]) -> list[Runs]:
        """By train. A family shares one list."""
        families = self.families(closed).tolist()
        found = {train: find(train) for train in dict.fromkeys(families)}
        return [found[train] for train in families]


def _ceiling(kind: Kind) -> float:
    """The stops that pay most for what they count, the last of them in part."""
    stops, total, left = list(zip(kind.values.tolist(), kind.counts.tolist(), strict=True)), 0.0, kind.limit
    for rate, count in sorted([(value / count, count) for value, count in stops if count], reverse=True):
        total += rate * min(count, left)
        if (left := left - count) <= 0:
            break
    return total + float(sum([value for value, count in stops if not count]))
