"""What it costs each kind of traveller to board, ride, change and walk. One cost serves both routing and loading.

Costs are whole numbers, so that ties are exact. `POINT` of them make a point, and in time each is a second.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from common.arrays import F64, I32
from simulator.passengers.core.network import Cargo, Network
from simulator.passengers.core.rules import Measure, Rules

POINT = 60
NEVER = 1 << 29
"""The cost of no route. Three of them still fit in 32 bits."""
WALKING_MPS = 1.2

S_PER_COIN = 3.0
"""The value of time: twelve whole units of money an hour."""


class Kind(IntEnum):
    """A cargo, and for passengers what they prefer."""

    TIME = 0
    FARE = 1
    BALANCE = 2
    MAIL = 3
    BULK = 4
    GOODS = 5
    LIQUID = 6

    @property
    def cargo(self) -> Cargo:
        return _CARGOES[self]


_CARGOES = (Cargo.PASSENGERS, Cargo.PASSENGERS, *Cargo)
WEIGHTS = {Kind.FARE: (0.05, 1.0), Kind.BALANCE: (1.0, 1.0)}
"""Of time or stops, and of the fare. Those who want the cheapest way still take the quicker of two that are equal."""


class Costs(NamedTuple):
    ride: I32
    """By call, from the one before."""
    standing: I32
    """By line: of boarding a train that is already there."""
    board: I32
    """By line, with the usual wait."""
    change: I32
    """Likewise, for someone who has come by another train."""
    walks: I32
    """(walks, 3): from, to and cost."""
    per_wait_s: float


def costs_of(network: Network, kind: Kind, rules: Rules, drive_s: F64, wait_s: F64) -> Costs:
    """A driving time that is not known yet is infinite."""
    effort, money = WEIGHTS.get(kind, (1.0, 0.0))
    by_time = rules.measure == Measure.TIME
    ride = drive_s if by_time else np.where(np.isfinite(drive_s), rules.stops * POINT, np.inf)
    ride = ride * np.where(network.is_aircraft[network.line], rules.aircraft_percent / 100, 1.0)
    names = network.line_names if rules.lines else [""] * len(network.lines)
    initial = np.array([0 if by_time else rules.on_line(name).initial * POINT for name in names], np.float64)
    standing = np.where(network.carries[kind.cargo], effort * initial, np.inf)
    waiting = effort * wait_s * by_time
    return Costs(
        _whole(np.maximum(effort * ride + money * S_PER_COIN * network.fare, 1)),
        _whole(standing),
        _whole(standing + waiting),
        _whole(standing + waiting * rules.transfer_percent / 100 + effort * rules.transfer * POINT),
        _walks(network, rules.walking_m if kind.cargo == Cargo.PASSENGERS else 0, effort),
        effort * by_time,
    )


def _walks(network: Network, within_m: float, effort: float) -> I32:
    if not within_m:
        return np.empty((0, 3), np.int32)
    apart_m = network.apart_m
    start, end = np.divmod(np.flatnonzero(apart_m <= within_m), len(apart_m))
    start, end = start[start != end], end[start != end]
    return _whole(np.column_stack([start, end, np.maximum(effort * apart_m[start, end] / WALKING_MPS, 1)]))


def _whole(costs: F64) -> I32:
    return np.ascontiguousarray(np.rint(np.minimum(costs, NEVER)), np.int32)
