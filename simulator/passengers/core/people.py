"""A traveller as a row of an array, and how new ones are drawn. Bags of mail and tonnes of goods are travellers too.

They are drawn ahead, so a row whose `since_s` is still to come is someone who is not at the station yet.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from common.arrays import F64, I64, U8, Bools, Records
from simulator.passengers.core.atlas import Atlas, Table
from simulator.passengers.core.costs import NEVER, WALKING_MPS, Kind
from simulator.passengers.core.demand import EARLIEST_S, share_of_day
from simulator.passengers.core.network import Cargo, Network

PERSON = np.dtype(
    [
        ("began_s", "<f8"),  # This journey.
        ("since_s", "<f8"),  # At this station.
        ("number", "<i4"),
        ("owed", "<i4"),  # For the rides so far, and not yet paid.
        ("alights", "<i4"),  # Aboard, the call at which to get off.
        ("origin", "<i2"),
        ("destination", "<i2"),
        ("home", "<i2"),
        ("rides", "<i2"),
        ("kind", "u1"),
        ("visits", "u1"),  # Places to go to before going home, this one included.
        ("why", "u1"),
        ("upset", "u1"),  # Has been made late, or left behind.
    ]
)
NOBODY = np.empty(0, PERSON)
CARGO_OF = np.array([kind.cargo for kind in Kind], np.uint8)

TASTES = (0.5, 0.2, 0.3)
"""The shares that prefer time, fare and a balance."""
_STAYS_S = (1800.0, 3 * 3600.0)


def together(groups: Iterable[Records]) -> Records:
    """numpy's own concatenation compares record types in Python, which is far slower."""
    return np.frombuffer(bytearray().join(group.data for group in groups if len(group)), PERSON)


def load_in(people: Records) -> I64:
    """How many there are of each cargo."""
    return np.bincount(CARGO_OF[people["kind"]], minlength=len(Cargo))


def drawn(atlas: Atlas, random: np.random.Generator, from_s: float, length_s: float, custom: F64) -> Records:
    """Those who set out in a time within one hour, in order of time."""
    groups = []
    for cargo, kind in atlas.cargoes().items():
        added = atlas.trips_per_day(kind)
        counts = random.poisson(added[:, -1] * custom * share_of_day(cargo, from_s, length_s))
        people = np.zeros(counts.sum(), PERSON)
        people["origin"] = people["home"] = np.repeat(np.arange(len(counts)), counts)
        people["destination"], people["kind"] = _destinations(added, people["origin"], random), kind
        if cargo == Cargo.PASSENGERS and atlas.rules.preferences:
            people["kind"] = random.choice(len(TASTES), len(people), p=TASTES)
        if cargo == Cargo.PASSENGERS and atlas.rules.round_trips:
            people["visits"] = 1 + random.binomial(3, 0.5, len(people))
        groups.append(people)
    people = together(groups)
    people = people.take(random.permutation(len(people)))
    people["began_s"] = people["since_s"] = from_s + length_s * np.sort(random.random(len(people)))
    return people


def has_train(atlas: Atlas, people: Records, stations: I64, to_come: Bools, clock_s: float) -> Bools:
    """People know the timetable, and come only for a train that is due and gets them there, or if none ever will."""
    network, comes = atlas.network, np.ones(len(people), bool)
    ahead_s = network.departure_s - clock_s
    visits = np.flatnonzero(to_come & (ahead_s > 0) & (ahead_s < min(EARLIEST_S, 60 * atlas.rules.patience_min)))
    last_min = np.zeros(len(network.station), np.uint8)
    np.maximum.at(last_min, network.call[visits], (ahead_s[visits] // 60).astype(np.uint8))
    due = np.flatnonzero(last_min)
    due = due[np.argsort(network.station[due], kind="stable")]
    cargoes = CARGO_OF[people["kind"]]
    for cargo, kind in atlas.cargoes().items():
        table, rows = atlas.table(kind), np.flatnonzero(cargoes == cargo)
        at = stations[rows], people["destination"][rows]
        until_s = clock_s + 60.0 * _last_useful_min(network, table, due, last_min, *at)
        is_in_time = people["since_s"][rows] < np.minimum(until_s, atlas.last_trains_s(kind)[at])
        comes[rows] = is_in_time | (table.routes.boarding[at] == NEVER)
    return comes


def _last_useful_min(network: Network, table: Table, due: I64, last_min: U8, stations: I64, destinations: I64) -> U8:
    """For each person, the greatest `last_min` of the `due` calls that would bring him nearer. They are by station."""
    count = len(network.stations.names)
    due = due[np.bincount(stations, minlength=count)[network.station[due]] > 0]
    served = network.station[due]
    turns = np.arange(len(due)) - np.searchsorted(served, served)
    useful_min, latest_min = table.brings_nearer[due] * last_min[due, None], np.zeros((count, count), np.uint8)
    for turn in range(turns.max(initial=-1) + 1):  # Many times as fast as `reduceat`, which goes column by column.
        calls = np.flatnonzero(turns == turn)
        latest_min[served[calls]] = np.maximum(latest_min[served[calls]], useful_min[calls])
    return latest_min[stations, destinations]


def going_on(atlas: Atlas, random: np.random.Generator, arrived: Records) -> Records:
    """The next journeys of those on a round trip. Whoever has made his last visit, or has nowhere to go, heads home."""
    people = arrived.compress(arrived["visits"] > 0)
    people["origin"], people["visits"] = people["destination"], people["visits"] - 1
    added = atlas.trips_per_day(Kind.TIME)
    people["visits"] *= added[people["origin"], -1] > 0
    people["destination"] = np.where(people["visits"], _destinations(added, people["origin"], random), people["home"])
    people["began_s"] = people["since_s"] = people["since_s"] + random.uniform(*_STAYS_S, len(people))
    people["rides"] = people["upset"] = people["why"] = 0
    return people.compress(people["origin"] != people["destination"])


def by_kind(people: Records) -> Iterator[tuple[Kind, I64]]:
    kinds = people["kind"].copy()  # Side by side, they compare several times as fast.
    for kind in np.bincount(kinds).nonzero()[0].tolist():
        yield Kind(kind), (kinds == kind).nonzero()[0]


def walked(atlas: Atlas, people: Records, stations: I64) -> I64:
    """Where each will wait, from where they are. Those who walk get there later."""
    stations = stations.copy()
    for kind, rows in by_kind(people):
        if len((table := atlas.table(kind)).costs.walks):
            at = stations[rows], people["destination"][rows]
            if len(rows := rows[table.routes.starting[at] < table.routes.boarding[at]]):
                ends = walk_ends(table, stations[rows], people["destination"][rows])
                position_m = atlas.network.stations.position_m
                people["since_s"][rows] += (
                    np.linalg.norm(position_m[ends] - position_m[stations[rows]], axis=1) / WALKING_MPS
                )
                stations[rows] = ends
    return stations


def walk_ends(table: Table, stations: I64, destinations: I64) -> I64:
    """For stations from which it pays to walk."""
    start, end, cost = table.costs.walks.T
    first, count = np.searchsorted(start, stations), np.bincount(start)[stations]
    walks = first[:, None] + np.minimum(np.arange(count.max()), count[:, None] - 1)
    total = np.minimum(cost[walks] + table.routes.boarding[end[walks], destinations[:, None]], NEVER)
    return np.asarray(end[walks[np.arange(len(walks)), total.argmin(axis=1)]], np.int64)


def _destinations(added: F64, origins: I64, random: np.random.Generator) -> I64:
    """`added` has each source's rates added up along its row, and each is searched by halves."""
    wanted = random.random(len(origins)) * added[origins, -1]
    low, high = np.zeros(len(origins), np.int64), np.full(len(origins), len(added) - 1)
    for _ in range(len(added).bit_length()):
        middle = (low + high) // 2
        is_beyond = added[origins, middle] <= wanted
        low, high = np.where(is_beyond, np.minimum(middle + 1, high), low), np.where(is_beyond, high, middle)
    return low
