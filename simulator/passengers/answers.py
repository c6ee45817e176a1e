"""Answers the queries about the whole living world, and about a driver's train. `boards` has those of stations."""

import functools
import itertools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from common.arrays import F64, I64, Records
from simulator.commands import MOST_SEATS
from simulator.dispatch.lumps import FIRST_ID
from simulator.passengers import boards, queries
from simulator.passengers.commands import Shares
from simulator.passengers.conductor import Conductor
from simulator.passengers.core import views
from simulator.passengers.core.costs import Kind
from simulator.passengers.core.loading import Why
from simulator.passengers.core.network import Cargo
from simulator.passengers.core.people import CARGO_OF, NOBODY, load_in
from simulator.passengers.living import MOST_FIGURES, LivingWorld
from simulator.passengers.queries import Aboard, Calling, Change, Crowd, LetGo, Load, Survey
from simulator.passengers.takings import TakeTakings, takings
from simulator.player import Player
from simulator.track.sections import points_along

_LOOKS_AHEAD = 6
_RECOUNT_S = 30.0


def answers_of(world: LivingWorld | None) -> dict[type, Callable[[Any], object]]:
    table: dict[type, Callable[[LivingWorld, Any], object]] = {
        queries.ReadCrowds: _crowds,
        queries.ReadBoard: lambda world, asked: boards.board(world, asked.station),
        queries.ReadWays: lambda world, asked: boards.ways(world.travellers.atlas, asked.station, asked.destination),
        queries.ExplainTraveller: lambda world, asked: boards.explanation(world, asked.station, asked.number),
        queries.TakeSurvey: lambda world, _: _survey(world),
        queries.TraceTrack: lambda world, _: _track(world),
        queries.TakeCensus: lambda world, _: views.census(world.travellers, world.clock_s)._asdict(),
        queries.ReadOutlook: lambda world, _: world.plan.outlook,
        queries.TakePerformance: lambda world, _: _performance(world),
        queries.TakeCustom: lambda world, _: _custom(world),
        TakeTakings: lambda world, _: takings(world),
    }
    return dict.fromkeys(table, lambda asked: world and table[type(asked)](world, asked))


def aboard_of(world: LivingWorld, player: Player) -> Aboard | None:
    if (trip := world.trip_of(player)) is None or not (conductor := world.conductors.get(player.crew)):
        return None
    network, names, stand = world.network, world.network.stations.names, world.stands.get(trip)
    first, end = network.first_visit[trip : trip + 2].tolist()
    here = first + world.reached.get(trip, 0) - 1
    coming = min(here + (not stand or stand.opened_s is not None), end - 1)
    station, load, off, on = _next_call(world, coming, end, (world.changes, world.clock_s // _RECOUNT_S))
    late_s = _late_s(world, conductor, trip, here, coming)
    changes = tuple(
        Change(
            each.people,
            names[network.station[network.call[each.arrival]]],
            names[network.trips[network.trip[each.departure]].stations[-1]],
            float(network.departure_s[each.departure]),
            float(network.departure_s[each.departure] - network.arrival_s[each.arrival]) - late_s,
        )
        for each in conductor.connections
    )
    capacity = world.travellers.capacity_of(trip)
    load, off = (tuple(map(min, each, capacity)) for each in (load, off))  # Others are in cars that are uncoupled.
    return Aboard(load, capacity, changes, station, names[station], off, on)


@functools.lru_cache(MOST_SEATS)
def _next_call(world: LivingWorld, coming: int, end: int, _as_of: object) -> tuple[int, Load, Load, Load]:
    """The first station at which there is work, and what is aboard, gets off there and waits there."""
    network, travellers = world.network, world.travellers
    aboard = travellers.aboard.get(int(network.trip[coming]), NOBODY)
    for visit in range(coming, min(coming + _LOOKS_AHEAD, end)):
        present = travellers.present(world.station_of(visit), world.clock_s)
        waiting = present.compress(travellers.weigh(present, visit, world.clock_s)[0] == Why.TAKES_IT)
        leaving = aboard.compress(aboard["alights"] <= network.call[visit])
        if len(waiting) or len(leaving):
            break
    load, off, on = (tuple(load_in(people).tolist()) for people in (aboard, leaving, waiting))
    return world.station_of(visit), load, off, on


def _late_s(world: LivingWorld, conductor: Conductor, trip: int, here: int, coming: int) -> float:
    """How late it left its last call or is leaving this one, or how overdue it is at the next if that is more."""
    network, stand = world.network, world.stands.get(trip)
    left_s = max(world.clock_s, stand.ready_s) if stand and coming > here else conductor.left_s
    return float(
        max(left_s - network.departure_s[here - (coming == here)], world.clock_s - network.arrival_s[coming], 0)
    )


def _crowds(world: LivingWorld, asked: queries.ReadCrowds) -> tuple[Crowd, ...]:
    away_m = world.plan.gazetteer.away_m(np.array([asked.east_m, 0.0, asked.north_m]))
    near, crowds = np.flatnonzero(away_m < asked.within_m).tolist(), []
    for station in near:
        have_come = int(np.count_nonzero(world.travellers.waiting[station]["since_s"] <= world.clock_s))
        crowds.append(_crowd(world, station, (world.changes, have_come)))
    return tuple(filter(None, crowds))


@functools.lru_cache(2 * MOST_SEATS)
def _crowd(world: LivingWorld, station: int, _as_of: object) -> Crowd | None:
    platforms = [number for number, each in enumerate(world.plan.gazetteer.platforms) if each.halt == station]
    if not platforms:
        return None
    people = world.travellers.present(station, world.clock_s)
    people = people.compress(CARGO_OF[people["kind"]] == Cargo.PASSENGERS)[:MOST_FIGURES]
    callings = tuple(_callings(world, station))
    return Crowd(
        station,
        tuple(platforms),
        world.booked_platforms.intersection(platforms).union(calling.platform for calling in callings),
        people["number"].astype(np.int64),
        _platforms_of(world, station, people, platforms[0]),
        people["since_s"].copy(),
        people["rides"] > 0,
        callings,
    )


def _platforms_of(world: LivingWorld, station: int, people: Records, usual: int) -> I64:
    """Each waits on that of the first train that is of any use to him."""
    network, travellers, platforms = world.network, world.travellers, np.full(len(people), -1)
    visits = network.visits_at[station]
    for visit in visits[travellers.to_come[visits]][: 2 * _LOOKS_AHEAD * bool(len(people))].tolist():
        trip = int(network.trip[visit])
        is_useful = travellers.atlas.table(Kind.TIME).brings_nearer[network.call[visit], people["destination"]]
        platforms[is_useful & (platforms < 0)] = world.plan.diagrams[trip].platforms[visit - network.first_visit[trip]]
    return np.where(platforms < 0, usual, platforms)


def _callings(world: LivingWorld, station: int) -> Iterator[Calling]:
    for trip, stand in world.stands.items():
        if stand.opened_s is not None and stand.platform >= 0 and world.station_of(stand.visit) == station:
            player = world.driver_of(trip)
            train = player.train.id if player else FIRST_ID + world.plan.diagrams[trip].working
            boarded = tuple(stand.boarded), stand.boarded_s
            yield Calling(train, stand.platform, stand.opened_s, stand.ready_s, stand.alighted, *boarded)


def _survey(world: LivingWorld) -> Survey:
    network, travellers = world.network, world.travellers
    stations = range(len(network.stations.names))
    refusals = (
        LetGo(each.clock_s, network.trips[each.trip].name, *each[2:]) for each in reversed(travellers.accounts.refusals)
    )
    return Survey(
        network.stations.names,
        network.stations.position_m,
        np.isin(stations, network.station),
        np.array([load_in(travellers.present(station, world.clock_s)) for station in stations]),
        *views.flows(travellers),
        tuple(refusals),
        travellers.rules,
        tuple(network.line_names),
    )


def _track(world: LivingWorld) -> list[F64]:
    layout = world.crews.railway.track.layout
    sections = layout.sections
    ends_m = points_along(sections, np.arange(len(sections.node), dtype=np.int32), sections.length_m)[0]
    return [
        np.concatenate([sections.start_m[first:end], ends_m[end - 1 : end]])[:, ::2]
        for first, end in itertools.pairwise(layout.first_section.tolist())
        if end > first
    ]


def _performance(world: LivingWorld) -> tuple[float, float] | None:
    network, ledger, accounts = world.network, world.conductor.ledger, world.travellers.accounts
    carried, left = ledger.delivered[Cargo.PASSENGERS], ledger.no_room + ledger.let_down + ledger.abandoned
    if not carried + left:
        return None
    trip = world.trip_of(world.crews.players[0]) or 0
    visits = np.flatnonzero(network.trip[:-1] == trip)
    booked_s = np.take(accounts.leaving, visits) @ (network.arrival_s[visits + 1] - network.departure_s[visits])
    aboard = int(world.travellers.load_of(trip)[Cargo.PASSENGERS])
    return 1 + min(ledger.late_s / max(float(booked_s), 1.0), 1.0), left / (carried + aboard + left)


def _custom(world: LivingWorld) -> Shares:
    travellers = world.travellers
    shares = zip(travellers.tomorrows_custom().tolist(), travellers.accounts.custom, strict=True)
    named = zip(world.network.stations.names, shares, strict=True)
    return {name: round(share, 4) for name, (share, today) in named if share != today or today < 1}
