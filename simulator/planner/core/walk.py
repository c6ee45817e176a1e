"""The kernels that list one train's runs through one home stop, best first, when each piece of track has a price.

A run's worth is its revenue less the price of its track. It grows as two arms from home, one after the other.
`fill_outlook` works out the most that any dart could still lead to if stops could be visited twice, and `walk` leaves
every branch whose outlook is too poor. Stops that do not count would pay for ever that way, so their pay is left out
of the outlook and bounded apart, by what is still within reach.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from common.arrays import F64, I64
from common.kernels import kernel
from simulator.planner.core.network import Bits, Darts, Kind

HOPELESS = -1e18
MARGIN = 1e-6
"""More than the rounding error in a sum of prices."""

LEVEL = np.dtype(
    [
        ("stop", "i8"),
        ("dart", "i8"),
        ("arm", "i8"),
        ("left", "i8"),
        ("next", "i8"),
        ("worth", "f8"),
        ("revenue", "f8"),
        ("loose", "f8"),
        ("unearned", "f8"),
        ("once", "u8"),
        ("twice", "u8"),
    ]
)
"""Where an arm has got to and by which dart, the counted stops left, the next dart to try, the uncounted pay in reach,
the shares of bonuses in `worth` and `revenue` that are still incomplete, and the triples of which the run has one
claim and two."""
PROGRESS = np.dtype(
    [
        ("depth", "i8"),
        ("found", "i8"),
        ("length", "i8"),
        ("steps", "i8"),
        ("least", "f8"),
        ("homes", "i8"),
        ("leave_at", "i8"),
        ("missed", "i8"),
    ]
)
"""`length` is that of the last run found, and `least` the worth that a run needs to be listed. Then come the homes that
have been tried, the step at which to give up this one, and whether any runs have been missed that way."""


class Outlook(NamedTuple):
    gain: F64
    """By dart: the value of its head less its price, or HOPELESS where it is closed."""
    loose: F64
    """By stop: the most that a visit can gain, if it does not count."""
    score: F64
    """By arm, counted stops left and dart."""
    order: I64
    """Likewise: the darts of each stop, from the best score down."""
    finish: F64
    """By arm and counted stops left: what can be gained after the arm ends."""


class Triples(NamedTuple):
    once: Bits
    """By dart, as bits: those of which it makes a claim."""
    twice: Bits
    prices: F64


class Trail(NamedTuple):
    levels: np.ndarray
    claims: Bits
    """By level: all that the run has claimed so far."""
    progress: np.ndarray
    queue: I64
    seen: I64


class Found(NamedTuple):
    track: Bits
    revenue: F64
    worth: F64
    last: I64
    """The darts of the last run found, with -1 between its arms."""


@kernel
def clash(these: Bits, this: int, those: Bits, that: int) -> bool:
    common = np.uint64(0)
    for word in range(these.shape[1]):
        common |= these[this, word] & those[that, word]
    return bool(common != 0)


@kernel
def price_of(bits: np.uint64, prices: F64, first: int) -> float:
    """The lowest bit has the price at `first`."""
    total = 0.0
    while bits:
        total += prices[first + np.int64(trailing_zeros(bits))]
        bits &= bits - np.uint64(1)
    return total


@kernel
def _sort_darts(first: I64, score: F64, order: I64) -> None:
    """By insertion, since the order is nearly right already."""
    for stop in range(len(first) - 1):
        for place in range(first[stop] + 1, first[stop + 1]):
            dart = order[place]
            while place > first[stop] and score[order[place - 1]] < score[dart]:
                order[place] = order[place - 1]
                place -= 1
            order[place] = dart


@kernel
def _score_darts(darts: Darts, kind: Kind, outlook: Outlook, arm: int, left: int) -> bool:
    """Returns whether any score rose."""
    first, head, claims, goes_on, _ = darts
    gain, loose, score, order, finish = outlook
    counts, rose = kind.counts, False
    for tail in range(len(first) - 1):
        for dart in range(first[tail], first[tail + 1]):
            stop = head[dart]
            then = left - counts[stop]
            if then < 0 or gain[dart] <= HOPELESS:
                continue
            best = finish[arm, then]
            if goes_on[dart]:
                for place in range(first[stop], first[stop + 1]):
                    onward = order[arm, then, place]
                    if score[arm, then, onward] <= best:
                        break
                    if head[onward] != tail and not clash(claims, dart, claims, onward):
                        best = score[arm, then, onward]
                        break
            best += gain[dart] - loose[stop]
            if best > score[arm, left, dart] + 1e-9:
                score[arm, left, dart], rose = best, True
    return rose


@kernel
def fill_outlook(darts: Darts, kind: Kind, outlook: Outlook, home: int) -> None:
    _, _, score, order, finish = outlook
    any_free = False
    for count in kind.counts:
        any_free |= count == 0
    for arm in range(1, -1, -1):
        for left in range(kind.limit - kind.counts[home] + 1):
            finish[arm, left] = 0.0
            if arm == 0:
                finish[0, left] = max(score[1, left, order[1, left, darts.first[home]]], 0.0)
            for dart in range(score.shape[2]):
                score[arm, left, dart] = HOPELESS
                order[arm, left, dart] = order[arm, left - 1, dart] if left else dart
            again = True
            while again:
                again = _score_darts(darts, kind, outlook, arm, left) and any_free
                _sort_darts(darts.first, score[arm, left], order[arm, left])


@kernel
def _loose_in_reach(darts: Darts, outlook: Outlook, trail: Trail, depth: int, home: int) -> float:
    """The uncounted pay that the run could still come to. Each arm can end at only one stop that it cannot pass."""
    first, head, claims, goes_on, _ = darts
    levels, taken, progress, queue, seen = trail
    gain, loose = outlook.gain, outlook.loose
    level, stamp = levels[depth], progress[0]["steps"] * 2 + 2
    count, total, best_end, second_end, looked = 0, 0.0, 0.0, 0.0, 1
    if goes_on[level["dart"]]:
        queue[0], count = level["stop"], 1
    if level["arm"] == 0:
        queue[count] = home
        count += 1
    arms = count
    while count:
        count -= 1
        tail = queue[count]
        looked += first[tail + 1] - first[tail]
        for dart in range(first[tail], first[tail + 1]):
            stop = head[dart]
            if seen[stop] > stamp or gain[dart] <= HOPELESS or clash(claims, dart, taken, depth):
                continue
            if goes_on[dart]:
                seen[stop], queue[count] = stamp + 1, stop
                count += 1
                total += loose[stop]
            elif seen[stop] < stamp:
                seen[stop] = stamp
                best_end, second_end = max(best_end, loose[stop]), max(second_end, min(best_end, loose[stop]))
    progress[0]["steps"] += looked
    return total + best_end + (second_end if arms == 2 else 0.0)


@kernel
def _bonuses_completed(first: I64, needs: Bits, values: F64, stop: int, taken: Bits, depth: int) -> float:
    total = 0.0
    for bonus in range(first[stop], first[stop + 1]):
        missing = np.uint64(0)
        for word in range(needs.shape[1]):
            missing |= needs[bonus, word] & ~taken[depth, word]
        if missing == 0:
            total += values[bonus]
    return total


@kernel
def _note_run(trail: Trail, depth: int, found: Found, rising: bool) -> None:
    levels, progress = trail.levels, trail.progress[0]
    level, row = levels[depth], progress["found"] % len(found.worth)
    found.worth[row], found.revenue[row] = (
        level["worth"] - level["unearned"],
        np.rint(level["revenue"] - level["unearned"]),
    )
    for word in range(found.track.shape[1]):
        found.track[row, word] = trail.claims[depth, word]
    progress["found"] += 1
    progress["steps"] += 10
    if rising:
        progress["least"], progress["length"] = found.worth[row] + MARGIN, depth
        for index in range(depth):
            found.last[index] = levels[index + 1]["dart"]


@kernel
def walk(
    darts: Darts,
    kind: Kind,
    outlook: Outlook,
    triples: Triples,
    trail: Trail,
    found: Found,
    rising: bool,
    until_step: int,
) -> None:
    """Goes on from where the trail stands until its depth is -1, the steps are spent or the list is full.

    With `rising`, each run must beat the last, and the list keeps the newest.
    """
    first, head, claims, goes_on, leads_back = darts
    gain, _, score, order, finish = outlook
    levels, taken, progress = trail.levels, trail.claims, trail.progress[0]
    _, counts, values, shares, first_bonus, bonus_needs, bonus_values, _ = kind
    once, twice, triple_prices = triples
    depth, home, room = progress["depth"], levels[0]["stop"], len(found.worth)
    while depth >= 0 and progress["steps"] < until_step and (rising or progress["found"] < room):
        level, new = levels[depth], levels[depth + 1]
        arm, left, place, end = level["arm"], level["left"], level["next"], first[level["stop"] + 1]
        needed = progress["least"] - level["worth"] - level["loose"]
        dart = -1
        while place < end:
            option = order[arm, left, place]
            place += 1
            if score[arm, left, option] < needed:
                place = end
            elif not clash(claims, option, taken, depth) and (
                depth == 0 or (leads_back[option] and (level["dart"] >= 0 or option > levels[1]["dart"]))
            ):
                dart = option
                break
        progress["steps"] += place - level["next"] + 1
        level["next"] = place
        if dart >= 0:
            stop = head[dart]
            new["stop"], new["dart"], new["arm"], new["left"] = stop, dart, arm, left - counts[stop]
            new["once"] = level["once"] | once[dart, 0]
            new["twice"] = level["twice"] | twice[dart, 0] | (level["once"] & once[dart, 0])
            new["worth"] = level["worth"] + gain[dart] - price_of(new["twice"] ^ level["twice"], triple_prices, 0)
            new["revenue"] = level["revenue"] + values[stop]
            new["next"] = first[stop] if goes_on[dart] else first[stop + 1]
        elif arm == 0 and depth > 0 and place == end and leads_back[levels[1]["dart"]] and finish[0, left] >= needed:
            level["next"] += 1
            levels[depth + 1] = level
            new["stop"], new["dart"], new["arm"], new["next"] = home, -1, 1, first[home]
        else:
            depth -= 1
            continue
        depth += 1
        new["loose"] = level["loose"]
        for word in range(taken.shape[1]):
            taken[depth, word] = taken[depth - 1, word] | (claims[dart, word] if dart >= 0 else np.uint64(0))
        if dart >= 0:
            new["unearned"] = level["unearned"]
            if shares[stop] > 0:
                new["unearned"] += shares[stop]
                new["unearned"] -= _bonuses_completed(first_bonus, bonus_needs, bonus_values, stop, taken, depth)
                progress["steps"] += first_bonus[stop + 1] - first_bonus[stop]
            if new["worth"] - new["unearned"] >= progress["least"]:
                _note_run(trail, depth, found, rising)
            if new["loose"] > 0:
                new["loose"] = _loose_in_reach(darts, outlook, trail, depth, home)
    progress["depth"] = depth
