"""The linear program that prices the track: each train takes fractions of runs, and no track is taken more than once.

Runs are added as they are found. The prices are its dual values. The search never trusts them: any prices that are
not negative give a true bound, and these give the lowest.
"""

from typing import NamedTuple

import highspy
import numpy as np

from common.arrays import F64, I64
from simulator.planner.core.network import Bits, unpacked


class Relaxed(NamedTuple):
    revenue: float
    prices: F64
    """By claim of track."""
    train_prices: F64
    """By train: the worth that a new run must beat."""
    shares: F64
    """By run."""


class Market:
    def __init__(self, track_count: int, track_words: int, trains: int) -> None:
        self._track_count, self._trains = track_count, trains
        self.track: Bits = np.zeros((0, track_words), np.uint64)
        self.revenue: F64 = np.zeros(0)
        self.train: I64 = np.zeros(0, np.int64)
        self._known: set[tuple[int, bytes, float]] = set()
        self._highs = highspy.Highs()  # type: ignore[no-untyped-call]
        for name, value in (("output_flag", False), ("presolve", "off"), ("simplex_strategy", 4), ("threads", 1)):
            self._highs.setOptionValue(name, value)
        rows, nothing = track_count + trains, np.zeros(0, np.int32)
        self._highs.addRows(rows, np.full(rows, -np.inf), np.ones(rows), 0, nothing, nothing, np.zeros(0))

    def add(self, train: I64, track: Bits, revenue: F64) -> int:
        """Returns how many of the runs are new."""
        keys = {
            key: row for row, key in enumerate(zip(train.tolist(), map(bytes, track), revenue.tolist(), strict=True))
        }
        new = [row for key, row in keys.items() if key not in self._known]
        self._known.update(keys)
        train, track, revenue, count = train[new], track[new], revenue[new], len(new)
        columns, rows = np.nonzero(np.hstack([unpacked(track, self._track_count), np.eye(self._trains)[train]]))
        starts = np.searchsorted(columns, np.arange(count)).astype(np.int32)
        bounds = np.zeros(count), np.full(count, np.inf)
        self._highs.addCols(count, -revenue, *bounds, len(rows), starts, rows.astype(np.int32), np.ones(len(rows)))
        self.train, self.revenue = np.append(self.train, train), np.append(self.revenue, revenue)
        self.track = np.vstack([self.track, track])
        return count

    def solve(self) -> Relaxed:
        self._highs.run()
        solution = self._highs.getSolution()
        duals, shares = np.zeros(self._track_count + self._trains), np.zeros(len(self.train))
        if solution.dual_valid and solution.value_valid:
            duals, shares = np.maximum(-np.array(solution.row_dual), 0), np.array(solution.col_value)
        return Relaxed(float(duals.sum()), duals[: self._track_count], duals[self._track_count :], shares)
