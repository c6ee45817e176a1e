"""A linear program made of the two things that a drawing asks for: "at least so far apart" and "as near as may be".

    program = Program()
    left, right = program.unknown(), program.unknown()
    program.apart(left, right, 2.0)
    program.near(left, right, weight=1.0)
    values = program.solve()

No request can make it unsolvable, unless `apart` goes round in a circle. Whole numbers in give whole numbers out.
"""

import highspy
import numpy as np

from common.arrays import F64

Sum = dict[int, float]
"""Unknowns, each with its factor."""


def less(first: Sum, second: Sum) -> Sum:
    return {unknown: first.get(unknown, 0.0) - second.get(unknown, 0.0) for unknown in first | second}


class Program:
    def __init__(self) -> None:
        self._costs: list[float] = []
        self._rows: list[tuple[Sum, float, float]] = []

    def unknown(self, cost: float = 0.0) -> int:
        """Never below 0."""
        self._costs.append(cost)
        return len(self._costs) - 1

    def apart(self, low: int, high: int, least: float, pull: float = 0.0) -> None:
        """Each unit of the gap costs `pull`."""
        self._rows.append(({high: 1.0, low: -1.0}, least, np.inf))
        self._costs[high] += pull
        self._costs[low] -= pull

    def prefer(self, total: Sum, least: float, weight: float) -> None:
        """Each unit by which the total falls short costs `weight`."""
        self._rows.append(({**total, self.unknown(weight): 1.0}, least, np.inf))

    def near(self, low: int, high: int, weight: float, gap: float = 0.0) -> None:
        """Each unit by which they are not `gap` apart costs `weight`."""
        if low != high:
            self._rows.append(({high: 1.0, low: -1.0, self.unknown(weight): 1.0, self.unknown(weight): -1.0}, gap, gap))

    def solve(self) -> F64:
        solver, count = highspy.Highs(), len(self._costs)  # type: ignore[no-untyped-call]
        solver.setOptionValue("output_flag", False)
        nothing = np.zeros(0, np.int32)
        bounds = np.zeros(count), np.full(count, np.inf)
        solver.addCols(count, np.array(self._costs), *bounds, 0, nothing, nothing, np.zeros(0))
        totals = [row[0] for row in self._rows]
        starts = np.cumsum([0, *map(len, totals)], dtype=np.int32)
        unknowns = np.array([unknown for total in totals for unknown in total], np.int32)
        factors = np.array([factor for total in totals for factor in total.values()])
        least, most = np.array([row[1:] for row in self._rows]).reshape(-1, 2).T.copy()
        solver.addRows(len(totals), least, most, len(unknowns), starts[:-1], unknowns, factors)
        solver.run()
        return np.array(solver.getSolution().col_value)
