"""The least cost from every station to every other, found backward from the destinations over stations and lines.

Each line is swept from its last call to its first, carrying what it still costs someone aboard: he stays on if that is
less than getting off. All destinations are carried at once, side by side in a row, so the inner loops are vectorised.
Sweeps repeat until nothing improves, which gives the same costs as a Dijkstra search from each destination.
"""

from typing import NamedTuple

import numpy as np

from common.arrays import I32, I64
from common.kernels import array_type, entry_kernel, kernel
from simulator.passengers.core.costs import NEVER, Costs
from simulator.passengers.core.network import Network


class Routes(NamedTuple):
    """Each table is (from, destination), and holds `NEVER` where there is no route."""

    boarding: I32
    """For someone who waits here for a train."""
    starting: I32
    """For someone who may first walk to another station. He walks where this is less than `boarding`."""
    alighting: I32
    """For someone who has just got off, and must pay for a change unless he can walk the rest of the way."""


def route(network: Network, costs: Costs) -> Routes:
    count = len(network.stations.names)
    tables = np.full((4, count, count), NEVER, np.int32)
    tables[:, np.arange(count), np.arange(count)] = 0
    _search(network.first_call, network.station, costs.ride, costs.board, costs.change, costs.walks, tables)
    return Routes(*tables[:3].copy())


@kernel
def _lower(target: I32, source: I32, extra: int | np.int32) -> bool:
    gained = np.int32(0)
    for destination in range(len(target)):
        cost = min(target[destination], np.int32(source[destination] + np.int32(extra)))
        gained = np.int32(gained | (cost ^ target[destination]))
        target[destination] = cost
    return bool(gained != 0)


@kernel
def _ride_back(aboard: I32, alighting: I32, ride: int) -> None:
    for destination in range(len(aboard)):
        cost = np.int32(min(aboard[destination], alighting[destination]) + np.int32(ride))
        aboard[destination] = min(cost, np.int32(NEVER))


_ROW = array_type(np.dtype(np.int32), readonly=True)


@entry_kernel(
    (
        array_type(np.dtype(np.int64), readonly=True),
        *[_ROW] * 4,
        array_type(np.dtype(np.int32), 2, readonly=True),
        array_type(np.dtype(np.int32), 3),
    )
)
def _search(first_call: I64, station: I32, ride: I32, board: I32, change: I32, walks: I32, tables: I32) -> None:
    boarding, starting, alighting, changing = tables[0], tables[1], tables[2], tables[3]
    aboard = np.empty(len(boarding), np.int32)
    improved, swept = np.ones(len(boarding), np.int32), np.zeros(len(board), np.int32)
    now = latest = 1
    while latest >= now:  # Until a whole round passes in which no station is improved.
        now += 1
        for line in range(len(board)):
            first, last, is_stale = first_call[line], first_call[line + 1] - 1, False
            for call in range(first + 1, last + 1):
                is_stale |= improved[station[call]] >= swept[line]
            if board[line] == NEVER or not is_stale:
                continue
            swept[line] = now
            for destination in range(len(aboard)):
                aboard[destination] = NEVER
            for call in range(last, first, -1):
                _ride_back(aboard, alighting[station[call]], ride[call])
                here = station[call - 1]
                _lower(boarding[here], aboard, board[line])
                if _lower(changing[here], aboard, change[line]) and _lower(alighting[here], aboard, change[line]):
                    improved[here] = latest = now
        for walk in range(len(walks)):
            if _lower(alighting[walks[walk, 0]], changing[walks[walk, 1]], walks[walk, 2]):
                improved[walks[walk, 0]] = latest = now
    for here in range(len(boarding)):
        _lower(starting[here], boarding[here], np.int32(0))
    for walk in range(len(walks)):
        _lower(starting[walks[walk, 0]], boarding[walks[walk, 1]], walks[walk, 2])
