"""The kernel that picks one listed run for each train, so that none share track and they earn the most.

It is branch and bound. At any prices, the trains still to be served earn at most the worth of the best run left to
each, and the price of all the track that those runs could take.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numba
import numpy as np

from common.arrays import F64, I64
from common.kernels import array_type, entry_kernel, kernel
from simulator.planner.core.network import Bits
from simulator.planner.core.prices import MOST_TRIPLES, Prices, triple_bits
from simulator.planner.core.runs import Runs
from simulator.planner.core.walk import HOPELESS, MARGIN, clash, price_of

_CHOICE = np.dtype([("train", "i8"), ("next", "i8"), ("top", "i8"), ("revenue", "f8"), ("bound", "f8")])
"""The train served at a depth, its next run to try, and where free room starts in the stack of lists."""


class Combined(NamedTuple):
    """By train, and empty if no set of runs reaches the target."""

    track: Bits
    revenue: F64
    steps: int
    """Fewer than were allowed, if it came to the end."""


def combine(lists: Sequence[Runs], prices: Prices, target: float, unit: float, steps: int) -> Combined:
    """Like trains are given the very same list. Every list holds the empty run, unless that is worth too little."""
    distinct = list({id(runs): runs for runs in lists}.values())
    family = np.array([[runs is each for each in distinct].index(True) for runs in lists], np.int64)
    track, revenue, worth = (np.concatenate([getattr(runs, name) for runs in distinct]) for name in Runs._fields[:3])
    starts = np.cumsum([0, *(len(runs.worth) for runs in distinct)])
    trains, sizes = len(lists), np.diff(starts)[family]
    stack = np.empty(sizes.sum() * trains + 1, np.int64)
    stack[: sizes.sum()] = np.concatenate([np.arange(starts[index], starts[index + 1]) for index in family])
    spans = np.zeros((trains + 1, trains, 2), np.int64)
    spans[0, :, 1] = np.cumsum(sizes)
    spans[0, :, 0] = spans[0, :, 1] - sizes
    choices, picks = np.zeros(trains + 1, _CHOICE), np.full((2, trains), -1, np.int64)
    choices[0]["top"] = sizes.sum()
    bits = np.hstack([triple_bits(track, prices.triples, 2), track])
    by_bit = np.concatenate([prices.of_triples, np.zeros(MOST_TRIPLES - len(prices.triples)), prices.track])
    spent = _combine(bits, revenue, worth, by_bit, family, stack, spans, choices, picks, target, unit, steps)
    best = picks[1][picks[1] >= 0]
    return Combined(track[best], revenue[best], spent)


@kernel
def _bound(track: Bits, worth: F64, prices: F64, stack: I64, spans: I64, picks: I64, need: float) -> float:
    """The most that the unserved trains can earn. Cuts from their lists the runs that cannot help to meet the need."""
    best = 0.0
    for train in range(len(picks)):
        if picks[train] < 0:
            if spans[train, 0] == spans[train, 1]:
                return HOPELESS
            best += worth[stack[spans[train, 0]]]
    while True:
        bound = best
        for word in range(track.shape[1]):
            bits = np.uint64(0)
            for train in range(len(picks)):
                if picks[train] < 0:
                    for place in range(spans[train, 0], spans[train, 1]):
                        bits |= track[stack[place], word]
            bound += price_of(bits, prices, 64 * word)
        cut = False
        for train in range(len(picks)):
            if picks[train] < 0 and bound >= need:
                least = worth[stack[spans[train, 0]]] - (bound - need)
                while worth[stack[spans[train, 1] - 1]] < least:
                    spans[train, 1] -= 1
                    cut = True
        if not cut:
            return bound


_I, _F = array_type(np.int64), array_type(np.float64)
_LISTS = array_type(np.uint64, 2), _F, _F, _F, _I
_ROOM = _I, array_type(np.int64, 3), array_type(_CHOICE), array_type(np.int64, 2)


@entry_kernel((*_LISTS, *_ROOM, numba.float64, numba.float64, numba.int64))
def _combine(
    track: Bits,
    revenue: F64,
    worth: F64,
    prices: F64,
    family: I64,
    stack: I64,
    spans: I64,
    choices: np.ndarray,
    picks: I64,
    target: float,
    unit: float,
    most_steps: int,
) -> int:
    """Leaves the best runs in the second row of `picks`, and returns the steps taken."""
    trains, now = len(family), picks[0]
    depth, steps, fresh = 0, 0, True
    target -= 10 * MARGIN
    while depth >= 0 and steps < most_steps:
        choice, here = choices[depth], spans[depth]
        if fresh:
            fresh = False
            if depth == trains:
                if choice["revenue"] >= target:
                    target = choice["revenue"] + unit - 10 * MARGIN
                    for train in range(trains):
                        picks[1, train] = now[train]
                depth -= 1
                continue
            choice["bound"] = choice["revenue"] + _bound(
                track, worth, prices, stack, here, now, target - choice["revenue"]
            )
            fewest = len(stack) + 1
            for train in range(trains):
                if now[train] < 0 and here[train, 1] - here[train, 0] < fewest:
                    fewest, choice["train"], choice["next"] = here[train, 1] - here[train, 0], train, here[train, 0]
        served, place = choice["train"], choice["next"]
        now[served] = -1
        if place == here[served, 1]:
            depth -= 1
            continue
        run = stack[place]
        slack = choice["bound"] - target - (worth[stack[here[served, 0]]] - worth[run])
        if slack < 0:
            depth -= 1
            continue
        choice["next"] += 1
        now[served], top = run, choice["top"]
        steps += 20
        for train in range(trains):
            if now[train] < 0 and slack >= 0:
                best, first = worth[stack[here[train, 0]]], top
                earliest = run if family[train] == family[served] else 0
                for other_place in range(here[train, 0], here[train, 1]):
                    other = stack[other_place]
                    steps += 1
                    if worth[other] < best - slack:
                        break
                    if other >= earliest and not clash(track, run, track, other):
                        stack[top] = other
                        top += 1
                spans[depth + 1, train, 0], spans[depth + 1, train, 1] = first, top
                slack = slack - (best - worth[stack[first]]) if top > first else -1.0
        if slack >= 0:
            depth, fresh = depth + 1, True
            steps += 2 * (top - choice["top"])
            choices[depth]["top"], choices[depth]["revenue"] = top, choice["revenue"] + revenue[run]
    return steps
