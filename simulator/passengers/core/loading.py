"""Selective loading: whether those who wait at a station take the train that has come, and where they will leave it.

Their route says which stops of the train are fit places for their next change. They then take it only if it is as
good a way of getting *there* as any train still to come, within a margin. So a margin never opens another route.
"""

from collections.abc import Iterable
from enum import IntEnum
from typing import Any, NamedTuple

import msgspec
import numba
import numpy as np

from common.arrays import F64, I32, I64, Bools, Records
from common.kernels import array_type, entry_kernel
from simulator.passengers.core.atlas import Table
from simulator.passengers.core.costs import NEVER, POINT
from simulator.passengers.core.network import Cargo, Network
from simulator.passengers.core.rules import Rules

_OVERDUE_S = 1800.0
"""Nobody counts on a train that is this late."""
_WORSE = 1 << 48


class Why(IntEnum):
    """What someone made of the last train."""

    NO_TRAIN_YET = 0
    WRONG_WAY = 1
    BETTER_DUE = 2
    FULL = 3
    TAKES_IT = 4
    RAN_THROUGH = 5


_VERDICTS = Why.TAKES_IT.value, Why.BETTER_DUE.value, Why.WRONG_WAY.value


class Prospect(NamedTuple):
    """A train at a station, beside the others that leave from there."""

    call: int
    calls: I64
    stations: I32
    """These two are the stops that it goes on to."""
    rivals: I64
    """The calls of the trains, itself included, that leave from there."""
    reaches: I64
    """(rivals, stops): the call at which each gets there, or -1."""
    due_s: F64
    """Until each leaves; infinite for itself, and for those that have gone."""


class Offer(NamedTuple):
    """A prospect as one kind of traveller sees it. Arrays have an entry for each of its stops."""

    calls: I64
    stations: I32
    cost: I64
    usual: I64
    """The least by any line, with the usual wait."""
    best: I64
    """The least by a train that is still to come, with the real wait."""


def prospect_of(network: Network, visit: int, to_come: Bools, clock_s: float) -> Prospect:
    """`to_come` is by visit."""
    call = int(network.call[visit])
    calls, visits = network.onward_calls(call), network.visits_at[network.station[call]]
    stations, rivals = network.station[calls], network.call[visits]
    column = np.full(len(network.stations.names), -1)
    column[stations] = np.arange(len(stations))
    counts = network.first_call[network.line[rivals] + 1] - rivals - 1
    row = np.arange(len(rivals)).repeat(counts)
    later = (np.arange(len(row)) - (counts.cumsum() - counts - rivals - 1).repeat(counts))[::-1]
    reaches = np.full((len(rivals), len(stations) + 1), -1)
    reaches[row[::-1], column[network.station[later]]] = later  # Backward, so that the first visit is the one kept.
    due_s = network.departure_s[visits] - clock_s
    due_s = np.where(to_come[visits] & (due_s > -_OVERDUE_S) & (visits != visit), np.maximum(due_s, 0), np.inf)
    return Prospect(call, calls, stations, rivals, reaches[:, :-1], due_s)


def offer_of(network: Network, table: Table, prospect: Prospect) -> Offer:
    call, calls, stations, rivals, reaches, due_s = prospect
    costs, ridden, lines = table.costs, table.ridden, network.line[rivals]
    rides = np.where(reaches < 0, NEVER, ridden[reaches] - ridden[rivals][:, None])
    waits = np.where(due_s < np.inf, costs.standing[lines] + costs.per_wait_s * np.minimum(due_s, NEVER), NEVER)
    cost = costs.standing[network.line[call]] + ridden[calls] - ridden[call]
    usual, best = ((rides + extra[:, None]).min(axis=0) for extra in (costs.board[lines], waits.astype(np.int64)))
    return Offer(calls, stations, cost, np.minimum(usual, cost), best)


class Hurry(msgspec.Struct):
    """What widens the margin on each link, which is a cargo, a station and a next station."""

    loaded_s: dict[int, float] = {}
    let_go: dict[int, int] = {}

    def margins(self, rules: Rules, cargo: Cargo, here: int, stations: I32, clock_s: float) -> I64:
        """In points. Waiting counts for nothing until the link's first load."""
        links = _link(cargo, here, stations.astype(np.int64)).tolist()
        margins = np.array([rules.load_margin + self.let_go.get(link, 0) for link in links])
        if rules.time_to_wait_s:
            margins += [int((clock_s - self.loaded_s.get(link, clock_s)) // rules.time_to_wait_s) for link in links]
        return margins

    def note_loads(self, cargoes: Records, here: int, stations: I32, clock_s: float) -> None:
        """A link is calmed only when someone boards, so that a full express does not do it."""
        for link in np.unique(_link(cargoes.astype(np.int64), here, stations)).tolist():
            self.loaded_s[link] = clock_s
            self.let_go.pop(link, None)

    def note_refusals(self, rules: Rules, links: Iterable[tuple[Cargo, int, int]]) -> None:
        """Once for each train that is let go."""
        for link in (_link(*each) for each in links if rules.hurry_by_wait):
            self.let_go[link] = self.let_go.get(link, 0) + rules.hurry_by_wait


def _link(cargo: Any, here: int, station: Any) -> Any:
    return (cargo << 32) + (here << 16) + station


def choose(table: Table, offer: Offer, here: int, margin: I64, wanted: I64, why: I64, alights: I64) -> None:
    """For each traveller, fills in a `Why`, and the call that is or would be his place to get off.

    `wanted` holds their destinations, and -1 for those of another kind, who are left as they are.
    """
    routes, ranks = table.routes, offer.cost + _WORSE * (offer.cost > offer.best + POINT * margin)
    stops = np.array([offer.calls, offer.stations, offer.usual, ranks])
    percent = table.basis.rules.additional_percent
    _choose(routes.boarding[here], routes.starting, routes.alighting, stops, percent, wanted, why, alights)


_TABLE, _ROW = array_type(np.dtype(np.int32), 2), array_type(np.dtype(np.int64))


@entry_kernel(
    (array_type(np.dtype(np.int32)), _TABLE, _TABLE, array_type(np.dtype(np.int64), 2), numba.int64, _ROW, _ROW, _ROW)
)
def _choose(
    waiting: I32, starting: I32, alighting: I32, stops: I64, percent: int, wanted: I64, why: I64, alights: I64
) -> None:
    first_for = np.zeros(len(waiting), np.int64)  # Counting from 1, whose answer the others copy.
    for person in range(len(wanted)):
        destination = wanted[person]
        if destination < 0:
            continue
        earlier = first_for[destination] - 1
        if earlier >= 0:
            why[person] = why[earlier]
            alights[person] = alights[earlier]
            continue
        first_for[destination], least = person + 1, 2 * _WORSE
        most = min(waiting[destination] * percent // 100, NEVER - 1)
        for stop in range(stops.shape[1]):
            onward = alighting[stops[1, stop], destination]
            is_on_route = (
                onward + stops[2, stop] <= most and starting[stops[1, stop], destination] < waiting[destination]
            )
            if is_on_route and onward + stops[3, stop] <= least:  # Of equals, the furthest stop.
                least, alights[person] = onward + stops[3, stop], stops[0, stop]
        why[person] = _VERDICTS[least // _WORSE]


def loading_s(count: int, capacity: int, rules: Rules) -> float:
    """Trains load in steps of 20 s, each moving a third of what they hold. Faster loading cuts the last one short."""
    steps = 3 * count / max(capacity, 1)
    return 20.0 * (max(steps, 0.4) if rules.faster_loading else max(float(np.ceil(steps)), 1.0))
