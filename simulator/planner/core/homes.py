"""The kernel that walks from each home stop in turn, and so lists all of one train's runs.

Once the runs through a home have been seen it is closed, so that none is found twice.
"""

from typing import NamedTuple

import numba
import numpy as np

from common.arrays import F64, I64
from common.kernels import array_type, entry_kernel, kernel
from simulator.planner.core.network import Bits, Darts, Kind
from simulator.planner.core.walk import (
    HOPELESS,
    LEVEL,
    PROGRESS,
    Found,
    Outlook,
    Trail,
    Triples,
    clash,
    fill_outlook,
    walk,
)

_STEPS_PER_HOME = 5_000


class Homes(NamedTuple):
    stops: I64
    marks: Bits
    """By any stop: the claims that a visit makes."""
    gain: F64
    """By dart, as in `Outlook`, for the homes that are left."""


class Allowance(NamedTuple):
    each: int
    """Steps for each home."""
    last: int
    """No home is begun after this step."""
    pause: int
    """The step at which Python has a look at the clock."""


_I, _F, _BITS = array_type(np.int64), array_type(np.float64), array_type(np.uint64, 2)
_DARTS = numba.types.NamedTuple((_I, _I, _BITS, _I, _I), Darts)
_KIND = numba.types.NamedTuple((numba.int64, _I, _F, _F, _I, _BITS, _F, _I), Kind)
_OUTLOOK = numba.types.NamedTuple(
    (_F, _F, array_type(np.float64, 3), array_type(np.int64, 3), array_type(np.float64, 2)), Outlook
)
_TRIPLES = numba.types.NamedTuple((_BITS, _BITS, _F), Triples)
_TRAIL = numba.types.NamedTuple((array_type(LEVEL), _BITS, array_type(PROGRESS), _I, _I), Trail)
_FOUND = numba.types.NamedTuple((_BITS, _F, _F, _I), Found)
_HOMES, _ALLOWANCE = (
    numba.types.NamedTuple((_I, _BITS, _F), Homes),
    numba.types.NamedUniTuple(numba.int64, 3, Allowance),
)


@entry_kernel((_DARTS, _KIND, _F, array_type(np.uint64), _F))
def fill_gain(darts: Darts, kind: Kind, tolls: F64, closed: Bits, gain: F64) -> None:
    """Each array is by dart, except the one row of track that is `closed`."""
    for dart in range(len(gain)):
        gain[dart] = kind.values[darts.head[dart]] - tolls[dart]
        for word in range(len(closed)):
            if darts.claims[dart, word] & closed[word]:
                gain[dart] = HOPELESS
    for dart in kind.barred:
        gain[dart] = HOPELESS


@kernel
def _next_home(darts: Darts, kind: Kind, homes: Homes, progress: np.ndarray) -> int:
    """Of those that the train can leave, or -1."""
    while progress["homes"] < len(homes.stops):
        home: int = homes.stops[progress["homes"]]
        progress["homes"] += 1
        for dart in range(darts.first[home], darts.first[home + 1]):
            if homes.gain[dart] > HOPELESS and kind.counts[home] <= kind.limit:
                return home
    return -1


@kernel
def _set_out(darts: Darts, kind: Kind, homes: Homes, outlook: Outlook, trail: Trail, home: int) -> None:
    (_, marks, gain), loose = homes, outlook.loose
    for stop in range(len(loose)):
        loose[stop] = 0.0
    for dart in range(len(gain)):
        stop = darts.head[dart]
        outlook.gain[dart] = HOPELESS if clash(marks, stop, marks, home) else gain[dart]
        if kind.counts[stop] == 0:
            loose[stop] = max(loose[stop], outlook.gain[dart])
        if stop == home:
            gain[dart] = HOPELESS
    fill_outlook(darts, kind, outlook, home)
    level, progress, left = trail.levels[0], trail.progress[0], kind.limit - kind.counts[home]
    level["stop"], level["dart"], level["left"], level["next"] = home, -1, left, darts.first[home]
    level["worth"] = level["revenue"] = kind.values[home]
    level["loose"], level["unearned"] = 0.0, kind.shares[home]
    for pay in loose:
        level["loose"] += pay
    for word in range(marks.shape[1]):
        trail.claims[0, word] = marks[home, word]
    progress["depth"] = 0
    progress["steps"] += 8 * (left + 1) * len(gain) + _STEPS_PER_HOME


@entry_kernel((_DARTS, _KIND, _HOMES, _OUTLOOK, _TRIPLES, _TRAIL, _FOUND, numba.boolean, _ALLOWANCE))
def walk_from_homes(
    darts: Darts,
    kind: Kind,
    homes: Homes,
    outlook: Outlook,
    triples: Triples,
    trail: Trail,
    found: Found,
    rising: bool,
    allowance: Allowance,
) -> bool:
    """Goes on from where the trail stands, which is between homes at a depth of -1. Returns whether it has finished."""
    progress = trail.progress[0]
    while progress["steps"] < allowance.pause:
        if progress["depth"] < 0:
            home = _next_home(darts, kind, homes, progress)
            if home < 0:
                return True
            if progress["steps"] > allowance.last or (progress["missed"] and not rising):
                progress["missed"] = 1
                return True
            _set_out(darts, kind, homes, outlook, trail, home)
            progress["leave_at"] = progress["steps"] + allowance.each
        walk(darts, kind, outlook, triples, trail, found, rising, min(allowance.pause, progress["leave_at"]))
        is_full = not rising and progress["found"] >= len(found.worth)
        if progress["depth"] >= 0 and (is_full or progress["steps"] >= progress["leave_at"]):
            progress["depth"], progress["missed"] = -1, 1
    return False
