"""Answers about travellers, for windows, maps and reports. Asking changes nothing."""

import heapq
import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from common.arrays import I64
from simulator.passengers.core.atlas import Atlas
from simulator.passengers.core.costs import NEVER, POINT, WALKING_MPS, Kind
from simulator.passengers.core.loading import Why
from simulator.passengers.core.network import Cargo, Network
from simulator.passengers.core.people import CARGO_OF, NOBODY, together
from simulator.passengers.core.travellers import Travellers

WALK = -1
"""In place of a line."""
_MOST_TRIED = 20_000
_CONNECTS_WITHIN_S = 3600.0


class Leg(NamedTuple):
    line: int
    start: int
    end: int
    stops: int
    wait_s: float
    drive_s: float
    fare: int


class Journey(NamedTuple):
    cost: float
    """In points."""
    legs: tuple[Leg, ...]


class Census(NamedTuple):
    born: int
    arrived: int
    travelling: int
    gave_up: int


class Connection(NamedTuple):
    """Some aboard a train mean to change to another, which they would catch if both were on time."""

    arrival: int
    departure: int
    """These two are visits."""
    people: int
    destinations: tuple[int, ...]


def census(travellers: Travellers, clock_s: float, cargo: Cargo = Cargo.PASSENGERS) -> Census:
    people, accounts = together([*travellers.waiting, *travellers.aboard.values()]), travellers.accounts
    is_counted = CARGO_OF[people["kind"]] == cargo
    unborn = int((is_counted & (people["began_s"] > clock_s)).sum())
    travelling = int(is_counted.sum()) - unborn
    return Census(accounts.drawn[cargo] - unborn, accounts.arrived[cargo], travelling, accounts.gave_up[cargo])


def journeys(atlas: Atlas, kind: Kind, origin: int, destination: int) -> Iterator[Journey]:
    """The best, and then the additional routes, dearest last. Of equals, those with fewer changes come first."""
    table, order = atlas.table(kind), itertools.count()
    routes, least = table.routes, int(table.routes.starting[origin, destination])
    most = min(least * table.basis.rules.additional_percent // 100, NEVER - 1)
    queue: list[tuple[int, int, int, int, int, tuple[Leg, ...]]] = [(least, 0, 0, WALK, 0, ())] * (least < NEVER)
    while queue and next(order) < _MOST_TRIED:
        *_, alighted, spent, legs = heapq.heappop(queue)
        here = legs[-1].end if legs else origin
        if here == destination:
            yield Journey(spent / POINT, legs)
            continue
        has_ridden = any(leg.line != WALK for leg in legs)
        for cost, call, leg in _legs_from(atlas, kind, here, has_ridden, may_walk=not legs or legs[-1].line != WALK):
            onward = routes.alighting if has_ridden or leg.line != WALK else routes.starting
            total = spent + cost + int(onward[leg.end, destination])
            is_nearer = routes.starting[leg.end, destination] < routes.boarding[here, destination]
            if total <= most and is_nearer and (leg.line == WALK or call != alighted):  # Or he would stay on.
                heapq.heappush(queue, (total, len(legs), next(order), call + leg.stops, spent + cost, (*legs, leg)))


def _legs_from(atlas: Atlas, kind: Kind, here: int, has_ridden: bool, may_walk: bool) -> Iterator[tuple[int, int, Leg]]:
    """Each after its cost and the call at which it is boarded."""
    network, table = atlas.network, atlas.table(kind)
    for call in np.unique(network.call[network.visits_at[here]]).tolist():
        line = int(network.line[call])
        boarding = int((table.costs.change if has_ridden else table.costs.board)[line])
        for later in network.onward_calls(call).tolist():
            ride = slice(call + 1, later + 1)
            figures = float(atlas.wait_s[line]), float(atlas.drive_s[ride].sum()), int(network.fare[ride].sum())
            cost = boarding + int(table.ridden[later] - table.ridden[call])
            yield cost, call, Leg(line, here, int(network.station[later]), later - call, *figures)
    position_m, walks = network.stations.position_m, table.costs.walks
    for _, end, cost in walks[walks[:, 0] == here].tolist() if may_walk else ():
        walk_s = float(np.linalg.norm(position_m[end] - position_m[here])) / WALKING_MPS
        yield cost, WALK, Leg(WALK, here, end, 0, 0.0, walk_s, 0)


def first_ride(network: Network, start: int, end: int, clock_s: float) -> tuple[int, int] | None:
    """The visits at both ends of the train that gets from one station to the other soonest."""
    rides = [
        (network.arrival_s[visit + later - network.call[visit]], visit, visit + later - int(network.call[visit]))
        for visit in network.visits_at[start].tolist()
        if network.departure_s[visit] >= clock_s
        for later in network.onward_calls(network.call[visit]).tolist()
        if network.station[later] == end
    ]
    return min(rides)[1:] if rides else None


def connections(travellers: Travellers, trip: int) -> Iterator[Connection]:
    """Of the passengers aboard, in order along the trip."""
    network, aboard = travellers.network, travellers.aboard.get(trip, NOBODY)
    changing = (network.station[aboard["alights"]] != aboard["destination"]) & (CARGO_OF[aboard["kind"]] == 0)
    for call in np.unique(aboard["alights"][changing]).tolist():
        people = aboard.compress(changing & (aboard["alights"] == call))
        arrival = int(network.first_visit[trip] + call - network.first_call[network.line[call]])
        for departure in network.visits_at[network.station[call]].tolist():
            gap_s = network.departure_s[departure] - network.arrival_s[arrival]
            is_other = network.trip[departure] != trip and travellers.to_come[departure]
            if len(people) and 0 <= gap_s <= _CONNECTS_WITHIN_S and is_other:
                takes = travellers.weigh(people, departure, network.departure_s[departure])[0] == Why.TAKES_IT
                bound_for, people = people["destination"][takes], people.compress(~takes)
                if len(bound_for):
                    yield Connection(arrival, departure, len(bound_for), tuple(np.unique(bound_for).tolist()))


def flows(travellers: Travellers) -> tuple[I64, I64]:
    """The pairs of stations that trains run between, (pairs, 2), and the passengers and tonnes carried between each."""
    network = travellers.network
    leaving = np.concatenate([np.empty(0, np.int64), *network.visits_at])
    ends = np.sort([network.station[network.call[leaving]], network.station[network.call[leaving] + 1]], axis=0).T
    pairs, pair = np.unique(ends, axis=0, return_inverse=True)
    carried = np.bincount(
        pair.ravel(), np.add(travellers.accounts.leaving, travellers.accounts.tonnes)[leaving], len(pairs)
    )
    return pairs.astype(np.int64), carried.astype(np.int64)
