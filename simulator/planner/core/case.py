"""One case of the search, in which some track is closed to some trains: its bound is lowered until it is settled.

The track is priced, so that few runs are worth enough to belong to a better plan. Those are listed and combined. While
they are too many, triples are added and the track is priced again. If that stalls, the case is split in two.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from common.arrays import Bools
from simulator.planner.core.combine import combine
from simulator.planner.core.fleet import GLANCE_STEPS, ROUNDING, Fleet
from simulator.planner.core.market import Market, Offers, joined
from simulator.planner.core.network import Bits
from simulator.planner.core.prices import NO_TRIPLES, Prices
from simulator.planner.core.runs import RunFinder, Runs
from simulator.planner.core.walk import MARGIN

_QUICK_STEPS, _THOROUGH_STEPS = 1_000_000, 50_000_000
_STEPS_PER_SOLVE, _STEPS_PER_RUN = 200_000, 200
_MOST_LISTED_WORDS = 4_000_000
_MOST_ROUNDS = 12
_SMOOTHING = 0.6
"""Runs are sought at prices this much of the way back to the best so far, which stops the prices from swinging."""


class _Priced(NamedTuple):
    prices: Prices
    worths: list[float]
    """By train, that of its best run."""
    exact: bool
    """If not, better runs may have been missed, and the bound is only a guess."""

    @property
    def bound(self) -> float:
        return self.prices.total + sum(self.worths)


class Case:
    def __init__(self, fleet: Fleet, finder: RunFinder, closed: Bits, bound: int) -> None:
        self._fleet, self._finder, self._closed = fleet, finder, closed
        self.bound = bound
        """No plan of this case earns more, unless the fleet already has one as good."""
        self._offers, self._triples = fleet.offers, NO_TRIPLES

    @property
    def open(self) -> bool:
        return self.bound >= self._fleet.target

    def try_without_prices(self) -> None:
        priced, offers = self._best_runs(self._finder.free, _QUICK_STEPS)
        if self.open:
            self._fleet.take_in_turn(offers)
            self._offers = joined([self._offers, offers])
        if priced.exact and self.open:
            self._settle(priced, self._fleet.target, _QUICK_STEPS)

    def solve(self) -> list["Case"]:
        """Returns its two halves if it is still open and can be split."""
        barred = np.bitwise_or.reduce(self._offers.track & self._closed[self._offers.train], axis=1)
        offers = self._offers.only(barred == 0)
        market = Market(self._finder.network.track_count, len(self._closed), self._triples, offers)
        for rounds_left in reversed(range(_MOST_ROUNDS)):
            before = self._finder.budget.steps
            priced = self._price(market)
            pricing_steps = self._finder.budget.steps - before
            self._improve_plan(market, priced.prices)
            self._descend(priced, max(pricing_steps // 2, _QUICK_STEPS))
            if not (self.open and rounds_left and (tighter := market.tightened())):
                break
            market = tighter
        self._descend(priced, _THOROUGH_STEPS)
        return self._halves(market) if self.open else []

    def _halves(self, market: Market) -> list["Case"]:
        """Either some trains go without a contested piece of track, or the others do. A whole family, if possible."""
        for sides in (self._fleet.families(self._closed), np.arange(len(self._closed))):
            if contested := market.most_contested(sides):
                side, claim = contested
                return [self._without(claim, trains, market) for trains in (sides == side, sides != side)]
        return []

    def _without(self, claim: int, trains: Bools, market: Market) -> "Case":
        closed = self._closed.copy()
        closed[trains, claim // 64] |= np.uint64(1 << claim % 64)
        half = Case(self._fleet, self._finder, closed, self.bound)
        half._offers, half._triples = market.promising(), market.priced_triples()
        return half

    def _best_runs(self, prices: Prices, steps: int) -> tuple[_Priced, Offers]:
        fleet, closed = self._fleet, self._closed
        lists = fleet.each(closed, lambda t: self._finder.best(fleet.kinds[t], closed[t], prices, MARGIN, steps))
        worths = [runs.worth.max(initial=0) + MARGIN for runs in lists]
        priced = _Priced(prices, worths, all(runs.complete for runs in lists))
        if priced.exact:
            self.bound = min(self.bound, fleet.floor(priced.bound))
        return priced, joined([Offers(np.full(len(r.worth), t), r.track, r.revenue) for t, r in enumerate(lists)])

    def _price(self, market: Market) -> _Priced:
        """Adds runs to the market until none would raise its revenue. Returns the exact prices of lowest bound."""
        exact: _Priced | None = None
        centre: _Priced | None = None
        smoothing, steps = 0.0, GLANCE_STEPS
        while True:
            prices = _between(centre.prices, market.prices, smoothing) if centre else market.prices
            priced, offers = self._best_runs(prices, steps)
            centre = priced if centre is None or priced.bound < centre.bound else centre
            exact = priced if priced.exact and (exact is None or priced.bound < exact.bound) else exact
            if exact and (not self.open or exact.bound < market.revenue + self._fleet.unit / 100):
                return exact
            if market.add(offers.only(market.gain(offers) > ROUNDING)):
                self._fleet.take_in_turn(market.taken()[0])
                self._finder.budget.spend(_STEPS_PER_SOLVE)
                smoothing, steps = _SMOOTHING, max(steps // 2, GLANCE_STEPS)
            elif smoothing:
                smoothing = 0
            elif exact and priced.exact:
                return exact
            else:
                centre, steps = exact, steps * 8

    def _improve_plan(self, market: Market, prices: Prices) -> None:
        """From the runs in the market."""
        if self.open:
            self._fleet.take_in_turn(market.taken()[0], self._finder)
            offers = (market.offers.only(market.offers.train == train) for train in range(len(self._closed)))
            lists = [_with_idle(Runs(o.track, o.revenue, o.revenue - prices.charge(o.track), True)) for o in offers]
            self._combine(lists, prices, self._fleet.target, _QUICK_STEPS)

    def _descend(self, priced: _Priced, steps: int) -> None:
        """Rules out ever lower revenues. The nearer a target is to the bound, the fewer runs can reach it."""
        drop, until = 0, self._finder.budget.steps + steps
        while self.open and (left := until - self._finder.budget.steps) > 0:
            if not self._settle(priced, max(self.bound - drop, self._fleet.target), left):
                return
            drop = max(2 * drop, self._fleet.floor(self.bound / 300), self._fleet.unit)

    def _settle(self, priced: _Priced, target: int, steps: int) -> bool:
        """Finds the best plan that reaches the target, if there is one. Returns False if that takes more steps."""
        trains, words = self._closed.shape
        most = min(steps // _STEPS_PER_RUN + 1, _MOST_LISTED_WORDS // (trains * (trains + words)))
        slack, complete = priced.bound - target + ROUNDING, True

        def worthy(train: int) -> Runs:
            nonlocal complete
            kind, least = self._fleet.kinds[train], priced.worths[train] - slack
            runs = self._finder.all(kind, self._closed[train], priced.prices, least, most, steps * complete)
            complete &= runs.complete
            return _with_idle(runs) if least <= 0 else runs

        lists = self._fleet.each(self._closed, worthy)
        done = complete and self._combine(lists, priced.prices, target, steps)
        if done:
            self.bound = target - self._fleet.unit
        return done

    def _combine(self, lists: Sequence[Runs], prices: Prices, target: int, steps: int) -> bool:
        combined = combine(lists, prices, target, self._fleet.unit, steps)
        self._fleet.propose(combined.track, combined.revenue)
        self._finder.budget.spend(combined.steps)
        return combined.steps < steps


def _between(these: Prices, those: Prices, share: float) -> Prices:
    track = share * these.track + (1 - share) * those.track
    return Prices(track, those.triples, share * these.of_triples + (1 - share) * those.of_triples)


def _with_idle(runs: Runs) -> Runs:
    """With the empty run of a train that stays at home."""
    track = np.vstack([runs.track, np.zeros((1, runs.track.shape[1]), np.uint64)])
    revenue, worth = np.append(runs.revenue, 0), np.append(runs.worth, 0)
    order = np.argsort(-worth, kind="stable")
    return Runs(track[order], revenue[order], worth[order], runs.complete)
