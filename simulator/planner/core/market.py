"""The linear program that sets the prices: each train takes fractions of runs, and no track is taken more than once.

Runs are added as they are found, and the prices are the dual values. Proofs do not rest on the solver's accuracy,
since any prices give a true bound.
"""

from collections.abc import Sequence
from typing import NamedTuple

import highspy
import numpy as np

from common.arrays import F64, I64, Bools
from simulator.planner.core.network import Bits, unpacked
from simulator.planner.core.prices import MOST_TRIPLES, Prices, overused_triples, touches

_NEW_TRIPLES = 16
_RUNS_KEPT = 300
_SOME = 1e-6
_PRIMAL_SIMPLEX = 4


class Offers(NamedTuple):
    """Runs, each for one train."""

    train: I64
    track: Bits
    revenue: F64

    def only(self, rows: I64 | Bools) -> "Offers":
        return Offers(self.train[rows], self.track[rows], self.revenue[rows])


def joined(parts: Sequence[Offers]) -> Offers:
    return Offers(*map(np.concatenate, zip(*parts, strict=True)))


class Market:
    def __init__(self, track_count: int, trains: int, triples: I64, offers: Offers) -> None:
        self._track_count, self._trains, self._triples = track_count, trains, triples
        self.offers = offers.only(np.zeros(0, np.int64))
        self._known: set[tuple[int, bytes, float]] = set()
        self._highs = highspy.Highs()  # type: ignore[no-untyped-call]
        for name, value in (("output_flag", False), ("presolve", "off"), ("simplex_strategy", _PRIMAL_SIMPLEX)):
            self._highs.setOptionValue(name, value)
        rows, nothing = track_count + len(triples) + trains, np.zeros(0, np.int32)
        self._highs.addRows(rows, np.full(rows, -np.inf), np.ones(rows), 0, nothing, nothing, np.zeros(0))
        self._take(np.zeros(rows), np.zeros(0))
        self.add(offers)

    def add(self, offers: Offers) -> bool:
        """Returns whether any is new, and if so solves again."""
        keys = zip(offers.train.tolist(), map(bytes, offers.track), offers.revenue.tolist(), strict=True)
        new = {key: row for row, key in enumerate(keys) if key not in self._known}
        if not new:
            return False
        self._known.update(new)
        train, track, revenue = offers = offers.only(np.array(list(new.values())))
        uses = unpacked(track, self._track_count), touches(track, self._triples) > 1, np.eye(self._trains)[train] > 0
        columns, rows = np.nonzero(np.hstack(uses))
        starts = np.searchsorted(columns, np.arange(len(new))).astype(np.int32)
        bounds = np.zeros(len(new)), np.full(len(new), np.inf)
        self._highs.addCols(len(new), -revenue, *bounds, len(rows), starts, rows.astype(np.int32), np.ones(len(rows)))
        self.offers = joined([self.offers, offers])
        self._highs.run()
        solution = self._highs.getSolution()
        self._take(np.maximum(-np.nan_to_num(solution.row_dual), 0), np.nan_to_num(solution.col_value))
        return True

    def gain(self, offers: Offers) -> F64:
        """Positive for the runs that would raise the revenue."""
        return offers.revenue - self.prices.charge(offers.track) - self._train_prices[offers.train]

    def taken(self) -> tuple[Offers, F64]:
        """The runs with a share, and their shares, from the largest down."""
        rows = np.argsort(-self._shares, kind="stable")[: np.count_nonzero(self._shares > _SOME)]
        return self.offers.only(rows), self._shares[rows]

    def promising(self) -> Offers:
        return self.offers.only(np.argsort(-self.gain(self.offers) - self._shares, kind="stable")[:_RUNS_KEPT])

    def priced_triples(self) -> I64:
        return self._triples[self.prices.of_triples > _SOME]

    def tightened(self) -> "Market | None":
        """With new triples that forbid these fractions, if there are any and there is room."""
        offers, shares = self.taken()
        dearest = np.argsort(-self.prices.of_triples, kind="stable")
        room = min(_NEW_TRIPLES, MOST_TRIPLES - len(self.priced_triples()))
        new = overused_triples(unpacked(offers.track, self._track_count), shares, room)
        if not len(new):
            return None
        triples = np.vstack([new, self._triples[dearest]])[:MOST_TRIPLES]
        return Market(self._track_count, self._trains, triples, self.promising())

    def most_contested(self, sides: I64) -> tuple[int, int] | None:
        """A side, and a claim of track of which its trains and others each have a fraction. `sides` is by train."""
        offers, shares = self.taken()
        used = np.zeros((self._trains, self._track_count))
        np.add.at(used, sides[offers.train], unpacked(offers.track, self._track_count) * shares[:, None])
        contest = np.minimum(used, used.sum(axis=0) - used)
        contest = (contest > _SOME / 2) * contest * (self.prices.track + self.revenue / 1000)
        return divmod(int(contest.argmax()), self._track_count) if contest.any() else None

    def _take(self, duals: F64, shares: F64) -> None:
        track, of_triples, self._train_prices = np.split(duals, [self._track_count, len(duals) - self._trains])
        self.prices, self.revenue, self._shares = Prices(track, self._triples, of_triples), float(duals.sum()), shares
