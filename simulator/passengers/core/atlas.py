"""What travellers know of the network: the times that lines have learnt, and the route tables made from them.

Tables are made again one kind at a time, at moments that only the clock decides, so no frame pays for all of them and
no result depends on the machine. A save holds the times from which each was made, and not the tables.
"""

import functools
import itertools

import msgspec
import numpy as np

from common.arrays import F64, Bools
from simulator.passengers.core.costs import NEVER, Costs, Kind, costs_of
from simulator.passengers.core.demand import trips_per_day
from simulator.passengers.core.last_trains import last_trains_s
from simulator.passengers.core.network import Cargo, Network
from simulator.passengers.core.routing import Routes, route
from simulator.passengers.core.rules import Rules

_SMOOTHING = 0.3
_PROMPT_S, _ROUTINE_S = 600.0, 4 * 3600.0
_PROMPT_PER_STATION_S = 6.0
"""A large network is planned less often, as its tables cost more and one train changes them less."""


class Basis(msgspec.Struct, frozen=True):
    """Times are float64, as bytes."""

    rules: Rules
    drive_s: bytes
    wait_s: bytes


class AtlasState(msgspec.Struct):
    drive_s: bytes
    wait_s: bytes
    measured: bytes
    started_s: bytes
    bases: dict[Kind, Basis]
    stale: list[Kind]
    made_s: float
    has_news: bool


class Table:
    def __init__(self, network: Network, kind: Kind, basis: Basis) -> None:
        self.basis, self._network = basis, network
        # Whatever a save has led to, no cost may be negative or NaN, or the search would not end.
        drive_s = np.fmin(np.frombuffer(basis.drive_s), np.inf)
        wait_s = np.fmin(np.maximum(np.frombuffer(basis.wait_s), 0), NEVER)
        self.costs: Costs = costs_of(network, kind, basis.rules, drive_s, wait_s)
        self.routes: Routes = route(network, self.costs)
        self.ridden = np.cumsum(self.costs.ride, dtype=np.int64)
        """By call. The difference between two of a line's is the cost of that ride."""

    @functools.cached_property
    def reach(self) -> bytes:
        """The same for two tables that have routes between the same stations."""
        return np.packbits(self.routes.starting < NEVER).tobytes()

    @functools.cached_property
    def brings_nearer(self) -> Bools:
        """(calls, destinations): whether a train that leaves from the call is of any use."""
        network, routes = self._network, self.routes
        useful = np.zeros((len(network.station), len(routes.starting)), bool)
        for line, (first, end) in enumerate(itertools.pairwise(network.first_call.tolist())):
            if self.costs.board[line] < NEVER:
                nearest = np.minimum.accumulate(routes.starting[network.station[first + 1 : end][::-1]])[::-1]
                useful[first : end - 1] = nearest < routes.boarding[network.station[first : end - 1]]
        return useful


class Atlas:
    def __init__(self, network: Network, rules: Rules, clock_s: float) -> None:
        self.network, self.rules = network, rules
        self.drive_s, self.wait_s = network.booked_drive_s(), network.booked_wait_s()
        self.measured = np.zeros(len(self.drive_s), bool)
        self._started_s = np.full(len(self.wait_s), -np.inf)
        self._tables: dict[Kind, Table] = {}
        self._demand: dict[Cargo, tuple[object, F64]] = {}
        self._last_trains: dict[Kind, tuple[bytes, F64]] = {}
        self._stale: list[Kind] = []
        self._unready: list[Kind] = []
        self._made_s, self._has_news = clock_s, False
        self._bases = dict.fromkeys(Kind, self._basis())

    @property
    def state(self) -> AtlasState:
        arrays = self.drive_s, self.wait_s, self.measured, self._started_s
        drive, wait, measured, started = (each.tobytes() for each in arrays)
        return AtlasState(drive, wait, measured, started, self._bases, self._stale, self._made_s, self._has_news)

    def restore(self, state: AtlasState) -> None:
        """Raises `ValueError` if it is not of this network."""
        self.drive_s[:], self.wait_s[:], self._started_s[:] = map(
            np.frombuffer, (state.drive_s, state.wait_s, state.started_s)
        )
        self.measured[:] = np.frombuffer(state.measured, bool)
        if not (np.isfinite(self.drive_s).all() and (self._started_s < np.inf).all()):
            raise ValueError("its passengers' trains have kept impossible times")
        sizes = self.drive_s.nbytes, self.wait_s.nbytes
        if any((len(basis.drive_s), len(basis.wait_s)) != sizes for basis in state.bases.values()):
            raise ValueError("its passengers' routes are impossible")
        self._bases, self._stale = self._bases | state.bases, state.stale
        self._made_s, self._has_news = state.made_s, state.has_news

    def table(self, kind: Kind) -> Table:
        if kind not in self._tables or self._tables[kind].basis != self._bases[kind]:
            self._tables[kind] = Table(self.network, kind, self._bases[kind])
        return self._tables[kind]

    def kinds(self) -> list[Kind]:
        """Those that set out."""
        has_supply = self.network.stations.supply_per_day.sum(axis=1) > 0
        tastes = (Kind.FARE, Kind.BALANCE) if not self.rules.preferences else ()
        return [kind for kind in Kind if has_supply[kind.cargo] and kind not in tastes]

    def cargoes(self) -> dict[Cargo, Kind]:
        """Those that set out, each with its first kind."""
        return {kind.cargo: kind for kind in self.kinds() if kind not in (Kind.FARE, Kind.BALANCE)}

    def trips_per_day(self, kind: Kind) -> F64:
        """Of its whole cargo, (source, destination), added up along each row."""
        table = self.table(kind)
        key = table.reach, self.rules
        if self._demand.get(kind.cargo, (None,))[0] != key:
            rates = trips_per_day(self.network.stations, kind.cargo, table.routes.starting < NEVER, self.rules)
            self._demand[kind.cargo] = key, np.cumsum(rates, axis=1)
        return self._demand[kind.cargo][1]

    def last_trains_s(self, kind: Kind) -> F64:
        """(source, destination): when the last train leaves by which one can still get there, as booked."""
        walks = self.table(kind).costs.walks
        if self._last_trains.get(kind, (None,))[0] != walks.tobytes():
            self._last_trains[kind] = walks.tobytes(), last_trains_s(self.network, kind.cargo, walks)
        return self._last_trains[kind][1]

    def change_rules(self, rules: Rules) -> None:
        self.rules, self._stale = rules, list(Kind)

    def learn_drive(self, call: int, drive_s: float) -> None:
        weight = _SMOOTHING if self.measured[call] else 1.0
        self.drive_s[call] += weight * (drive_s - self.drive_s[call])
        self.measured[call] = self._has_news = True

    def learn_start(self, line: int, clock_s: float) -> None:
        if (headway_s := clock_s - self._started_s[line]) < np.inf:
            self.wait_s[line] += _SMOOTHING * (headway_s / 2 - self.wait_s[line])
            self._has_news = True
        self._started_s[line] = clock_s

    def advance(self, clock_s: float) -> Kind | None:
        """Makes at most one table, and returns its kind."""
        prompt_s = min(max(_PROMPT_S, _PROMPT_PER_STATION_S * len(self.network.stations.names)), _ROUTINE_S)
        due_s = self._made_s + (prompt_s if self.rules.prompt_updates else _ROUTINE_S)
        if self._has_news and clock_s >= due_s and not self._stale:
            self._stale, self._made_s, self._has_news = list(Kind), clock_s, False
        if not self._stale:
            if self._unready:
                self.make_ready(self._unready.pop())
            return None
        kind, *self._stale = self._stale
        self._bases = self._bases | {kind: self._basis()}
        if kind in self.kinds():
            self.table(kind)
            self._unready.append(kind)
        return kind

    def make_ready(self, *kinds: Kind) -> None:
        """Makes now what the next draw of travellers would otherwise make, for all its kinds in one frame."""
        for kind in set(kinds).intersection(self.kinds()):
            table = self.table(kind)
            if kind in self.cargoes().values():
                _ = table.brings_nearer, self.trips_per_day(kind), self.last_trains_s(kind)

    def _basis(self) -> Basis:
        known_s = self.drive_s if self.rules.from_schedule else np.where(self.measured, self.drive_s, np.inf)
        return Basis(self.rules, known_s.tobytes(), self.wait_s.tobytes())
