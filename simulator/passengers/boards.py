"""What the station window is told of one station: its lines, the routes from it, and who waits there and why."""

import itertools
from collections.abc import Iterator

import numpy as np

from common.arrays import Records
from common.clock import hour_and_minute
from simulator.passengers.core import views
from simulator.passengers.core.atlas import Atlas
from simulator.passengers.core.costs import NEVER, Kind
from simulator.passengers.core.loading import Why
from simulator.passengers.core.network import Cargo
from simulator.passengers.core.people import CARGO_OF, NOBODY, PERSON, load_in
from simulator.passengers.core.rules import Measure
from simulator.passengers.ledger import CARGO_NAMES, amount_text
from simulator.passengers.living import LivingWorld
from simulator.passengers.queries import Board, Departure, Group, Way

_WAYS_OF_A_KIND, _TRAINS_TRIED = 3, 30
_PREFERENCES = {Kind.TIME: "Time", Kind.FARE: "Fare", Kind.BALANCE: "Balance"}
_REASONS = {
    Why.NO_TRAIN_YET: "No train has called since they came.",
    Why.WRONG_WAY: "They let the last train go, because it called neither there nor at a good place to change.",
    Why.BETTER_DUE: "They let the last train go, because a better one is due.",
    Why.FULL: "They wanted the last train, but it was full.",
    Why.RAN_THROUGH: "They wanted the last train, but it did not stop for them.",
}


def board(world: LivingWorld, station: int) -> Board:
    network, travellers, atlas = world.network, world.travellers, world.travellers.atlas
    present = travellers.present(station, world.clock_s)
    costs = np.min([np.full(len(network.stations.names), NEVER)] + [
        atlas.table(kind).routes.starting[station] for kind in atlas.cargoes().values()
    ], axis=0)  # fmt: skip
    reachable = [each for each in np.argsort(costs, kind="stable").tolist() if 0 < costs[each] < NEVER]
    calls = np.unique(network.call[network.visits_at[station]]).tolist()
    departures = (_departure(world, call, present, reachable) for call in calls)
    return Board(
        tuple(sorted(departures, key=lambda each: (each.next_station, each.line))),
        tuple(reachable),
        tuple(sorted(_groups(present, world.clock_s), key=lambda group: group[1::-1])),
        travellers.accounts.custom[station],
    )


def ways(atlas: Atlas, station: int, destination: int) -> tuple[Way, ...]:
    """For each kind of traveller, the best route and the additional ones."""
    return tuple(
        Way(
            _PREFERENCES.get(kind) or CARGO_NAMES[kind.cargo].capitalize(),
            _way_text(atlas, journey.legs),
            sum(leg.drive_s for leg in journey.legs),
            sum(leg.wait_s for leg in journey.legs),
            sum(leg.fare for leg in journey.legs),
        )
        for kind in atlas.kinds()
        for journey in itertools.islice(views.journeys(atlas, kind, station, destination), _WAYS_OF_A_KIND)
    )


def explanation(world: LivingWorld, station: int, number: int) -> str:
    present, names = world.travellers.present(station, world.clock_s), world.network.stations.names
    group = next((each for each in _groups(present, world.clock_s) if number in each.numbers), None)
    if not group:
        return ""
    person = present.compress(present["number"] == number)
    plan, next_station = _plan_text(world, station, person)
    reason = _refusal_text(world, station, next_station) if group.why == Why.BETTER_DUE else ""
    going = f"{amount_text(group.cargo, group.size)} for {names[group.destination]}."
    return f"{going} {plan} {reason or _REASONS.get(Why(group.why), '')}"


def _departure(world: LivingWorld, call: int, present: Records, reachable: list[int]) -> Departure:
    network, travellers, atlas = world.network, world.travellers, world.travellers.atlas
    visits, line = np.flatnonzero(network.call == call), int(network.line[call])
    coming, gone = visits[travellers.to_come[visits]], visits[~travellers.to_come[visits]]
    visit = int(coming[network.departure_s[coming].argmin()] if len(coming) else visits[-1])
    cargo = Cargo(int(np.argmax(network.lines[line].capacity)))
    clock_s = max(world.clock_s, float(network.departure_s[visit]))
    samples = np.zeros(len(reachable), PERSON)
    samples["destination"], samples["kind"] = reachable, next(kind for kind in Kind if kind.cargo == cargo)
    taken, wanted = (travellers.weigh(each, visit, clock_s)[0] == Why.TAKES_IT for each in (samples, present))
    return Departure(
        int(network.station[call + 1]),
        network.line_names[line],
        cargo,
        bool(network.is_aircraft[line]),
        sum(network.call[stand.visit] == call for stand in world.stands.values()),
        int((wanted & (CARGO_OF[present["kind"]] != Cargo.MAIL)).sum()) * bool(len(coming)),
        float(atlas.wait_s[line]),
        float(atlas.drive_s[call + 1]),
        1000 * float(network.length_km[call + 1]),
        _vacancy(world, visit, gone.tolist(), cargo),
        float(network.departure_s[visit]) if len(coming) else None,
        frozenset(samples["destination"][taken].tolist()),
    )


def _vacancy(world: LivingWorld, visit: int, gone: list[int], cargo: Cargo) -> int:
    """On average when its trains left. Before any has, what the first would have with those who are in it now."""
    travellers, trip = world.travellers, int(world.network.trip[visit])
    counted = slice(Cargo.BULK, None) if cargo else slice(cargo, cargo + 1)
    if gone:
        loads = travellers.accounts.tonnes if cargo else travellers.accounts.leaving
        load = sum(loads[each] for each in gone) // len(gone)
    else:
        aboard = travellers.aboard.get(trip, NOBODY)
        load = int(load_in(aboard.compress(aboard["alights"] > world.network.call[visit]))[counted].sum())
    return max(sum(travellers.capacity_of(trip)[counted]) - load, 0)


def _groups(people: Records, clock_s: float) -> Iterator[Group]:
    keys = np.column_stack([people["destination"], CARGO_OF[people["kind"]], people["why"]])
    for key in np.unique(keys, axis=0).tolist():
        own = people.compress((keys == key).all(axis=1))
        waited_s = clock_s - float(own["since_s"].min())
        yield Group(key[0], Cargo(key[1]), key[2], len(own), waited_s, frozenset(own["number"].tolist()))


def _way_text(atlas: Atlas, legs: tuple[views.Leg, ...]) -> str:
    names, lines = atlas.network.stations.names, atlas.network.line_names
    if len(legs) == 1 and legs[0].line != views.WALK:
        return lines[legs[0].line]
    steps = (f"{'walk' if leg.line == views.WALK else 'ride'} to {names[leg.end]}" for leg in legs)
    text = ", ".join(steps)
    return text[:1].upper() + text[1:]


def _plan_text(world: LivingWorld, station: int, person: Records) -> tuple[str, int]:
    """Also where he means to get off, or -1."""
    network, travellers = world.network, world.travellers
    visits = network.visits_at[station]
    for visit in visits[travellers.to_come[visits]][:_TRAINS_TRIED].tolist():
        leaves_s = float(network.departure_s[visit])
        why, alights, _ = travellers.weigh(person, visit, max(leaves_s, world.clock_s))
        if why[0] == Why.TAKES_IT:
            off, last = int(network.station[alights[0]]), network.trips[network.trip[visit]].stations[-1]
            change = f", and change at {network.stations.names[off]}" * int(off != person["destination"][0])
            return f"They will take the {hour_and_minute(leaves_s)} to {network.stations.names[last]}{change}.", off
    return "No train that is still to come will take them there.", -1


def _refusal_text(world: LivingWorld, station: int, next_station: int) -> str:
    network, log = world.network, reversed(world.travellers.accounts.refusals)
    if not (refusal := next((each for each in log if each[2:4] == (station, next_station)), None)):
        return ""
    unit = "min" if world.travellers.rules.measure == Measure.TIME else "points"
    return (
        f"They let the {network.trips[refusal.trip].name} go, because it was {max(refusal.cost - refusal.best, 1):.0f} "
        f"{unit} worse to {network.stations.names[next_station]} than a train that was still to come."
    )
