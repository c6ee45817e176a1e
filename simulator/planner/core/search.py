"""The second phase: the best runs for a company's trains on a coarse graph.

    plan = best_runs(graph, Company(stops, trains), seconds=2)

A greedy plan comes first, and most real positions are settled by combining the few runs that could improve on it.
Otherwise the track is priced, so that few runs are worth enough to belong to a better plan, and those are combined.
Where they are still too many, the case is split in two by who may use a contested piece of track, and priced again.
"""

import contextlib
import heapq
import itertools
import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from common.arrays import F64
from simulator.planner.core.budget import Budget, SpentError
from simulator.planner.core.coarse import CoarseGraph
from simulator.planner.core.combine import combine
from simulator.planner.core.company import Company, Plan
from simulator.planner.core.network import Bits, Kind, Network, unpacked
from simulator.planner.core.prices import Market, Relaxed
from simulator.planner.core.runs import RunFinder, Runs
from simulator.planner.core.walk import MARGIN

import os

_V = os.environ.get("V")
_P = lambda k, d: float(os.environ.get(k, d))
_ROUNDING = 1e-4
_GLANCE_STEPS = _P("GL", 30_000)
_SMOOTHING = _P("SM", 0.6)


class _Effort(NamedTuple):
    runs: int
    steps: int


_QUICK, _THOROUGH = _Effort(5_000, int(_P("QS", 400_000))), _Effort(int(_P("TR", 60_000)), int(_P("TS", 20_000_000)))


class _Priced(NamedTuple):
    prices: F64
    worths: list[float]
    """By train, that of its best run."""

    @property
    def bound(self) -> float:
        return float(self.prices.sum() + sum(self.worths))


def best_runs(graph: CoarseGraph, company: Company, *, seconds: float | None = None, steps: int | None = None) -> Plan:
    """Exact unless a limit ends it, when it gives the best legal plan so far and a true bound.

    A limit in `steps`, of which some 100 million take a second, gives the same plan every time.
    """
    search = _Search(Network(graph, company), company)
    search.first_plan()
    search.finder.budget = Budget(seconds, steps)
    with contextlib.suppress(SpentError):
        search.improve()
    return search.plan(graph.complete)


class _Search:
    def __init__(self, network: Network, company: Company) -> None:
        self.network, self.finder = network, RunFinder(network, Budget(None, None))
        alike: dict[object, Kind] = {}
        self.kinds = [
            alike.setdefault((kind.limit, bytes(kind.counts), bytes(kind.values)), kind)
            for kind in map(network.kind, company.trains)
        ]
        earnings = [np.rint(kind.values - kind.bonus_shares) for kind in self.kinds]
        self.unit = int(np.gcd.reduce(np.concatenate([*earnings, network.bonus_values]).astype(np.int64))) or 1
        self.track = np.zeros((len(self.kinds), network.track_words), np.uint64)
        self.revenue = np.zeros(len(self.kinds))
        self.ceiling = self.bound = self._floor(sum(map(_ceiling, self.kinds)))
        self.others = 0.0
        self.pool: list[tuple[np.ndarray, Bits, F64]] = []

    @property
    def target(self) -> float:
        return float(self.revenue.sum() + self.unit)

    def first_plan(self) -> None:
        order = sorted(range(len(self.kinds)), key=lambda train: -_ceiling(self.kinds[train]))
        for train in order:
            runs = self.finder.best(self.kinds[train], np.bitwise_or.reduce(self.track), MARGIN, _GLANCE_STEPS)
            if len(runs.worth):
                self.track[train], self.revenue[train] = runs.track[0], runs.revenue[0]

    def improve(self) -> None:
        if self.bound < self.target:
            return
        closed = np.zeros_like(self.track)
        lists = self._each(closed, lambda t: self.finder.best(self.kinds[t], closed[t], MARGIN, _QUICK.steps))
        if all(runs.complete for runs in lists):
            priced = _Priced(self.finder.prices, [runs.worth.max(initial=0) for runs in lists])
            self.bound = self._floor(priced.bound)
            if self.bound < self.target or self._settle(closed, priced, self.target, _QUICK):
                self.bound = 0
                return
        columns = _columns(lists)
        columns = tuple(np.concatenate(x) for x in zip(columns, (np.arange(len(self.kinds)), self.track, self.revenue)))
        count = itertools.count()
        cases = [(-self.bound, -next(count), closed, columns)]
        while cases and -cases[0][0] >= self.target:
            bound, _, closed, columns = heapq.heappop(cases)
            self.bound, self.others = -bound, -cases[0][0] if cases else 0
            for half, columns in self._solve_case(closed, columns):
                heapq.heappush(cases, (-self.bound, -next(count), half, columns))
        self.bound = self.others = 0

    def plan(self, complete: bool) -> Plan:
        self.finder.budget = Budget(None, None)
        runs = tuple(
            self.finder.trace(train, kind, self.track[train], self.revenue[train])
            for train, kind in enumerate(self.kinds)
            if self.revenue[train] > 0
        )
        bound = max(self.bound, self.others) if complete else self.ceiling
        return Plan(runs, max(int(bound), sum(run.revenue for run in runs)))

    def _solve_case(self, closed, columns):
        market = Market(self.network.track_count, self.network.track_words, len(self.kinds))
        train, track, revenue = columns
        allowed = ~(track & closed[train]).any(axis=1)
        market.add(train[allowed], track[allowed], revenue[allowed])
        priced, relaxed = self._price(closed, market)
        if _V:
            print(
                "priced",
                priced.bound,
                relaxed.revenue,
                self.bound,
                "best",
                self.revenue.sum(),
                "cols",
                len(market.train),
                self.finder.budget.steps,
                __import__("time").process_time(),
            )
        if self.bound < self.target:
            return
        self._combine_known(market, priced)
        drop = 0
        while self.bound >= self.target:
            target = max(self.bound - drop, self.target)
            if not self._settle(closed, priced, target, _THOROUGH):
                break
            self.bound, drop = target - self.unit, max(2 * drop, self._floor(self.bound / 300))
        if self.bound < self.target:
            return
        used = np.zeros((len(self.kinds), self.network.track_count))
        np.add.at(used, market.train, unpacked(market.track, self.network.track_count) * relaxed.shares[:, None])
        contest = np.minimum(used, used.sum(axis=0) - used) * (relaxed.prices + 1e-3 * self.unit)
        train, claim = divmod(int(contest.argmax()), self.network.track_count)
        bit = np.zeros_like(closed[0])
        bit[claim // 64] = 1 << claim % 64
        without, alone = closed.copy(), closed | bit
        without[train], alone[train] = alone[train], closed[train]
        cost = (
            market.revenue
            - unpacked(market.track, self.network.track_count) @ relaxed.prices
            - relaxed.train_prices[market.train]
        )
        keep = np.argsort(-cost)[:600]
        columns = market.train[keep], market.track[keep], market.revenue[keep]
        yield without, columns
        yield alone, columns

    def _price(self, closed: Bits, market: Market) -> tuple[_Priced, Relaxed]:
        best: _Priced | None = None
        centre = None
        smoothing, steps = _SMOOTHING, _GLANCE_STEPS
        relaxed = market.solve()
        n = 0
        while True:
            n += 1
            prices = relaxed.prices if centre is None else smoothing * centre.prices + (1 - smoothing) * relaxed.prices
            self.finder.set_prices(prices)
            lists = self._each(closed, lambda t: self.finder.best(self.kinds[t], closed[t], MARGIN, steps))
            priced = _Priced(prices, [runs.worth.max(initial=0) + MARGIN for runs in lists])
            exact = all(runs.complete for runs in lists)
            if centre is None or priced.bound < centre.bound:
                centre = priced
            if exact and (best is None or priced.bound < best.bound):
                best, self.bound = priced, min(self.bound, self._floor(priced.bound))
            if _V == "2":
                print(n, exact, smoothing, round(priced.bound, 1), round(relaxed.revenue, 1), self.finder.budget.steps)
            if best and (self.bound < self.target or best.bound < relaxed.revenue * (1 + 1e-4)):
                if _V:
                    print("iters", n)
                return best, relaxed
            train, track, revenue = _columns(lists)
            gain = revenue - unpacked(track, self.network.track_count) @ relaxed.prices - relaxed.train_prices[train]
            good = gain > _ROUNDING
            if market.add(train[good], track[good], revenue[good]):
                relaxed = market.solve()
                smoothing, steps = _SMOOTHING, _GLANCE_STEPS
            elif smoothing:
                smoothing = 0
            elif not exact:
                steps *= 8
                centre = best
            else:
                if _V:
                    print("iters", n)
                return best, relaxed

    def _combine_known(self, market: Market, priced: _Priced) -> None:
        worth = market.revenue - unpacked(market.track, self.network.track_count) @ priced.prices
        lists = []
        for train in range(len(self.kinds)):
            own = np.flatnonzero(market.train == train)
            lists.append(_with_empty(Runs(market.track[own], market.revenue[own], worth[own], True)))
        self._combine(lists, priced.prices, self.target, _QUICK.steps)

    def _settle(self, closed: Bits, priced: _Priced, target: float, effort: _Effort) -> bool:
        """Finds the best plan that reaches the target, if there is one. Returns False if that takes more effort."""
        self.finder.set_prices(priced.prices)
        slack, given_up = priced.bound - target + _ROUNDING, False

        def worthy(train: int) -> Runs:
            nonlocal given_up
            least = priced.worths[train] - slack
            runs = self.finder.all(self.kinds[train], closed[train], least, *((1, 0) if given_up else effort))
            given_up |= not runs.complete
            return _with_empty(runs) if least <= 0 else runs

        lists = self._each(closed, worthy)
        if _V:
            print(
                " settle",
                target,
                round(slack, 2),
                [len(r.worth) for r in lists],
                given_up,
                self.finder.budget.steps,
                __import__("time").process_time(),
            )
        return not given_up and self._combine(lists, priced.prices, target, effort.steps)

    def _combine(self, lists: list[Runs], prices: F64, target: float, steps: int) -> bool:
        combined = combine(lists, prices, target, self.unit, steps)
        if _V:
            print(
                " combine", combined.revenue.sum(), combined.steps, combined.complete, __import__("time").process_time()
            )
        if combined.track is not None:
            self.track, self.revenue = combined.track, combined.revenue
        self.finder.budget.spend(combined.steps)
        return combined.complete

    def _each(self, closed: Bits, find: Callable[[int], Runs]) -> list[Runs]:
        """By train. Like trains with the same track open share one list."""
        found: dict[tuple[int, bytes], Runs] = {}
        keys = [(id(kind), bytes(row)) for kind, row in zip(self.kinds, closed, strict=True)]
        for train, key in enumerate(keys):
            if key not in found:
                found[key] = find(train)
        return [found[key] for key in keys]

    def _floor(self, revenue: float) -> float:
        return math.floor((revenue + _ROUNDING) / self.unit) * self.unit


def _ceiling(kind: Kind) -> float:
    counted = np.sort(kind.values[kind.counts > 0])[::-1]
    return float(counted[: kind.limit].sum() + kind.values[kind.counts == 0].sum())


def _columns(lists):
    train = np.repeat(np.arange(len(lists)), [len(runs.worth) for runs in lists])
    return train, np.concatenate([runs.track for runs in lists]), np.concatenate([runs.revenue for runs in lists])


def _with_empty(runs: Runs) -> Runs:
    track = np.vstack([runs.track, np.zeros((1, runs.track.shape[1]), np.uint64)])
    revenue, worth = np.append(runs.revenue, 0), np.append(runs.worth, 0)
    order = np.argsort(-worth, kind="stable")
    return Runs(track[order], revenue[order], worth[order], runs.complete)
