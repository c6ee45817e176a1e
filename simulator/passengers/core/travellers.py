"""`Travellers`: everyone who waits or rides on a network, moved by what its trains are reported to do.

    travellers.advance(clock_s)                # at least once before each of these, and about once a second in play
    travellers.arrive(visit, clock_s)          # people get off, and others get on
    travellers.depart(visit, clock_s)          # latecomers get on
    travellers.finish(trip)                    # it will call nowhere else

It knows nothing of what moves the trains. The same reports and seed give the same result.
"""

import copy
from typing import NamedTuple

import msgspec
import numpy as np

from common.arrays import F64, I64, Records
from common.clock import DAY_S
from simulator.passengers.core import people as population
from simulator.passengers.core.accounts import MOST_REFUSALS, Accounts, Refusal, add_up
from simulator.passengers.core.atlas import Atlas, AtlasState
from simulator.passengers.core.costs import POINT, Kind
from simulator.passengers.core.loading import Hurry, Offer, Why, choose, loading_s, offer_of, prospect_of
from simulator.passengers.core.network import Cargo, Network
from simulator.passengers.core.people import CARGO_OF, NOBODY, PERSON, load_in, together
from simulator.passengers.core.rules import Rules

DRAWN_FOR_S = 900.0
LATE_S = 300.0


class TravellersState(msgspec.Struct):
    atlas: AtlasState
    rules: Rules
    accounts: Accounts
    waiting: list[bytes]
    aboard: dict[int, bytes]
    to_come: bytes
    seen: dict[int, tuple[int, float]]
    hurry: Hurry
    drawn_to_s: float
    draws: int
    numbered: int = 0
    capacities: dict[int, tuple[int, ...]] = {}


class Exchange(NamedTuple):
    """Passengers, the time that all the cargoes need, and how many of them all got on: the last of those aboard."""

    alighted: int
    boarded: int
    dwell_s: float
    loaded: int


class Travellers:
    def __init__(self, network: Network, rules: Rules, clock_s: float, seed: int = 0) -> None:
        """People set out from `clock_s` on."""
        self.network, self.atlas, self._seed = network, Atlas(network, rules, clock_s), seed % 2**63
        self.accounts = Accounts.opened(len(network.stations.names), len(network.trips), len(network.trip))
        self.waiting: list[Records] = [NOBODY] * len(network.stations.names)
        """By station, with those who are yet to get there."""
        self.aboard: dict[int, Records] = {}
        self.to_come = np.ones(len(network.trip), bool)
        """By visit: the train has yet to leave."""
        self.seen: dict[int, tuple[int, float]] = {}
        """By trip: its latest visit, and when it arrived there; for the first, when it left."""
        self.capacities: dict[int, tuple[int, ...]] = {}
        """By trip, of those that are not made up as booked."""
        self.hurry, self._numbered = Hurry(), 0
        self._drawn_to_s, self._draws = clock_s // DRAWN_FOR_S * DRAWN_FOR_S, 0
        self._fares = np.cumsum(network.fare).astype(np.int64)

    @property
    def rules(self) -> Rules:
        return self.atlas.rules

    @property
    def state(self) -> TravellersState:
        return TravellersState(
            self.atlas.state,
            self.rules,
            self.accounts,
            [people.tobytes() for people in self.waiting],
            {trip: people.tobytes() for trip, people in self.aboard.items()},
            self.to_come.tobytes(),
            self.seen,
            self.hurry,
            self._drawn_to_s,
            self._draws,
            self._numbered,
            self.capacities,
        )

    def restore(self, state: TravellersState) -> None:
        """Raises `ValueError` if it is not of this network."""
        count = len(self.waiting)
        self.waiting = [np.frombuffer(bytearray(data), PERSON) for data in state.waiting]
        self.aboard = {trip: np.frombuffer(bytearray(data), PERSON) for trip, data in state.aboard.items()}
        everyone = together([*self.waiting, *self.aboard.values()])
        places = np.concatenate([everyone[name] for name in ("origin", "destination", "home")])
        if len(self.waiting) != count or ((places < 0) | (places >= count)).any() or any(everyone["kind"] > max(Kind)):
            raise ValueError("its passengers are impossible")
        if any(len(room) != len(Cargo) for room in state.capacities.values()):
            raise ValueError("its trains have room for cargoes that there are not")
        self.atlas.restore(state.atlas)
        self.to_come[:] = np.frombuffer(state.to_come, bool)
        self.atlas.rules, self.accounts, self.seen = state.rules, state.accounts, state.seen
        self.hurry, self._drawn_to_s, self._draws = state.hurry, state.drawn_to_s, state.draws
        self._numbered, self.capacities = state.numbered, state.capacities

    def advance(self, clock_s: float) -> None:
        self.atlas.advance(clock_s)
        while self._drawn_to_s <= clock_s:
            from_s, self._drawn_to_s = self._drawn_to_s, self._drawn_to_s + DRAWN_FOR_S
            if from_s % DAY_S == 0:
                self.accounts.close_day()
            self._lose_patience(from_s)
            custom = np.array(self.accounts.custom)
            people = population.drawn(self.atlas, self._random(), from_s, DRAWN_FOR_S, custom)
            stations = population.walked(self.atlas, people, people["origin"].astype(np.int64))
            comes = population.has_train(self.atlas, people, stations, self.to_come, from_s)
            self._set_out(people.compress(comes), stations[comes])

    def arrive(self, visit: int, clock_s: float, *, loads: bool = True) -> Exchange:
        """Those who wanted a call that it missed get off here. Unless it `loads`, nobody gets on until it leaves."""
        network, trip = self.network, int(self.network.trip[visit])
        last, last_s = self.seen.get(trip, (-2, 0.0))
        if last == visit - 1:
            self.atlas.learn_drive(int(network.call[visit]), clock_s - last_s)
        self.seen[trip] = visit, clock_s
        self.to_come[network.first_visit[trip] : visit] = False
        people = self._within_capacity(trip)
        if loads:
            self._stay_on(people, visit, clock_s)
        leaves = people["alights"] <= network.call[visit]
        self.aboard[trip] = people.compress(~leaves)
        moved = np.bincount(CARGO_OF[people["kind"][leaves]], minlength=len(Cargo))
        self._alight(people.compress(leaves), visit, clock_s)
        boarded = self._load(visit, clock_s, leaving=False) if loads else 0 * moved
        counts = zip((moved + boarded).tolist(), self.capacity_of(trip), strict=True)
        dwell_s = max(loading_s(count, capacity, self.rules) for count, capacity in counts)
        return Exchange(int(moved[Cargo.PASSENGERS]), int(boarded[Cargo.PASSENGERS]), dwell_s, int(boarded.sum()))

    def top_up(self, visit: int, came_by_s: float) -> int:
        """While it stands, it takes on those who have come since it arrived. Returns how many, of all cargoes."""
        people = self.waiting[self.network.station[self.network.call[visit]]]
        has_newcomers = ((people["why"] == Why.NO_TRAIN_YET) & (people["since_s"] <= came_by_s)).any()
        return int(self._load(visit, came_by_s, leaving=False).sum()) if has_newcomers else 0

    def depart(self, visit: int, clock_s: float) -> None:
        trip = int(self.network.trip[visit])
        self._load(visit, clock_s, leaving=True)
        self.to_come[visit] = False
        load = self.load_of(trip)
        self.accounts.leaving[visit] = int(load[Cargo.PASSENGERS])
        self.accounts.tonnes[visit] = int(load[Cargo.BULK :].sum())
        if visit == self.network.first_visit[trip]:
            self.seen[trip] = visit, clock_s
            self.atlas.learn_start(int(self.network.line_of[trip]), clock_s)

    def skip(self, visit: int, clock_s: float) -> int:
        """The train does not call there after all. Returns the passengers who wanted to get on or off."""
        people = self.waiting[self.network.station[self.network.call[visit]]]
        wanted = (self.weigh(people, visit, clock_s)[0] == Why.TAKES_IT) & (people["since_s"] <= clock_s)
        self.to_come[visit] = False
        people["upset"][wanted], people["why"][wanted] = 1, Why.RAN_THROUGH
        aboard = self.aboard.get(int(self.network.trip[visit]), NOBODY)
        kinds = np.concatenate([people["kind"][wanted], aboard["kind"][aboard["alights"] == self.network.call[visit]]])
        return int((CARGO_OF[kinds] == Cargo.PASSENGERS).sum())

    def set_custom(self, shares: list[float]) -> None:
        """By station. Those who have set out, but would not have, are taken off the books."""
        random, before = self._random(), np.array(self.accounts.custom)
        self.accounts.custom, kept = shares, np.array(shares) / np.maximum(before, 1e-9)

        def thinned(people: Records) -> Records:
            stays = random.random(len(people)) < kept[people["origin"]]
            for cargo in CARGO_OF[people["kind"][~stays]].tolist():
                self.accounts.drawn[cargo] -= 1
            return people.compress(stays)

        self.waiting = list(map(thinned, self.waiting))
        self.aboard = {trip: thinned(people) for trip, people in sorted(self.aboard.items())}

    def tomorrows_custom(self) -> F64:
        """If the day ended now, so that those who are already upset count, though they have yet to arrive."""
        people, accounts = together([*self.waiting, *self.aboard.values()]), copy.deepcopy(self.accounts)
        accounts.judge(people.compress(people["upset"]), gave_up=False)
        return accounts.tomorrows_custom()

    def capacity_of(self, trip: int) -> tuple[int, ...]:
        return self.capacities.get(trip) or self.network.trips[trip].capacity

    def finish(self, trip: int) -> None:
        """Anyone still aboard has been carried past his stop, and gives up."""
        self.to_come[slice(*self.network.first_visit[trip : trip + 2])] = False
        self.seen.pop(trip, None)
        self._give_up(self.aboard.pop(trip, NOBODY))

    def load_of(self, trip: int) -> I64:
        """By cargo."""
        return load_in(self.aboard.get(trip, NOBODY))

    def present(self, station: int, clock_s: float) -> Records:
        return self.waiting[station].compress(self.waiting[station]["since_s"] <= clock_s)

    def weigh(self, people: Records, visit: int, clock_s: float) -> tuple[I64, I64, list[tuple[Kind, Offer, I64]]]:
        """For people at its station, a `Why` and the call at which each would get off. Also each kind's margins."""
        network, call = self.network, int(self.network.call[visit])
        here, line = int(network.station[call]), int(network.line[call])
        why, alights, offers = np.full(len(people), Why.WRONG_WAY.value), np.full(len(people), call + 1), []
        prospect = prospect_of(network, visit, self.to_come, clock_s)
        if not len(prospect.calls):
            return why, alights, []
        rules = self.rules.on_line(network.line_names[line])
        is_aimless = {Cargo.PASSENGERS: not rules.destinations, Cargo.MAIL: not rules.mail_destinations}
        kinds, destinations = people["kind"].copy(), people["destination"].astype(np.int64)
        for kind in map(Kind, np.bincount(kinds).nonzero()[0].tolist()):
            if not network.carries[kind.cargo, line]:
                continue
            if is_aimless.get(kind.cargo):
                why[kinds == kind] = Why.TAKES_IT
                continue
            table = self.atlas.table(kind)
            offer = offer_of(network, table, prospect)
            margin = self.hurry.margins(rules, kind.cargo, here, offer.stations, clock_s)
            choose(table, offer, here, margin, np.where(kinds == kind.value, destinations, -1), why, alights)
            offers.append((kind, offer, margin))
        return why, alights, offers

    def _stay_on(self, people: Records, visit: int, clock_s: float) -> None:
        """Those who meant to change here, but would only get back into the same train, keep their seats."""
        call = self.network.call[visit]
        rows = np.flatnonzero((people["alights"] <= call) & (people["destination"] != self.network.station[call]))
        if len(rows):
            why, alights, _ = self.weigh(people.take(rows), visit, clock_s)
            rows, alights = rows[why == Why.TAKES_IT], alights[why == Why.TAKES_IT]
            people["owed"][rows] += self._fares[alights] - self._fares[people["alights"][rows]]
            people["alights"][rows] = alights

    def _within_capacity(self, trip: int) -> Records:
        """Those aboard. Any others were in cars that have been left behind, and give up."""
        people = self.aboard.get(trip, NOBODY)
        if trip not in self.capacities:
            return people
        cargoes, fits = CARGO_OF[people["kind"]], np.ones(len(people), bool)
        for cargo, capacity in zip(Cargo, self.capacities[trip], strict=True):
            fits[np.flatnonzero(cargoes == cargo)[capacity:]] = False
        self._give_up(people.compress(~fits))
        return people.compress(fits)

    def _load(self, visit: int, clock_s: float, *, leaving: bool) -> I64:
        """Returns how many of each cargo got on."""
        network, trip, call = self.network, int(self.network.trip[visit]), int(self.network.call[visit])
        here = int(network.station[call])
        people = self.waiting[here]
        rows = np.flatnonzero(people["since_s"] <= clock_s)
        if not len(rows) or visit + 1 == network.first_visit[trip + 1]:
            return np.zeros(len(Cargo), np.int64)
        present = people.take(rows)
        why, alights, offers = self.weigh(present, visit, clock_s)
        cargoes, room = CARGO_OF[present["kind"]], np.maximum(self.capacity_of(trip) - self.load_of(trip), 0)
        for cargo in np.flatnonzero(np.bincount(cargoes[why == Why.TAKES_IT], minlength=len(Cargo)) > room).tolist():
            keen = np.flatnonzero((why == Why.TAKES_IT) & (cargoes == cargo))
            why[keen[np.argsort(alights[keen], kind="stable")[room[cargo] :]]] = Why.FULL  # Nearer stops load first.
        boards = why == Why.TAKES_IT
        self.hurry.note_loads(cargoes[boards], here, network.station[alights[boards]], clock_s)
        if leaving and (why == Why.BETTER_DUE).any():
            self._note_refusals(visit, clock_s, present["kind"], np.where(why == Why.BETTER_DUE, alights, -1), offers)
        carried = network.carries[cargoes, network.line[call]]
        people["why"][rows[carried]] = why[carried]
        if leaving:
            people["upset"][rows[why == Why.FULL]] |= not network.trips[trip].is_aircraft
            self.accounts.left_behind[visit] = int(((why == Why.FULL) & (cargoes == Cargo.PASSENGERS)).sum())
        if boards.any():
            self._board(present.compress(boards), alights[boards], visit)
            stays = np.ones(len(people), bool)
            stays[rows[boards]] = False
            self.waiting[here] = people.compress(stays)
        return np.bincount(cargoes[boards], minlength=len(Cargo))

    def _board(self, people: Records, alights: I64, visit: int) -> None:
        trip, cargoes = int(self.network.trip[visit]), CARGO_OF[people["kind"]]
        people["alights"], people["rides"] = alights, people["rides"] + 1
        people["owed"] += self._fares[alights] - self._fares[self.network.call[visit]]
        is_aimless = np.array([not self.rules.destinations, not self.rules.mail_destinations, False, False, False])
        people["destination"] = np.where(is_aimless[cargoes], self.network.station[alights], people["destination"])
        self.aboard[trip] = together([self.aboard.get(trip, NOBODY), people])
        self.accounts.boarded[visit] += int((cargoes == Cargo.PASSENGERS).sum())

    def _note_refusals(
        self, visit: int, clock_s: float, kinds: Records, wanted: I64, offers: list[tuple[Kind, Offer, I64]]
    ) -> None:
        """`wanted` is the call that each who let the train go was bound for, and -1 for the others."""
        network, trip = self.network, int(self.network.trip[visit])
        here, log = int(network.station[network.call[visit]]), self.accounts.refusals
        let_go = set()
        for kind, offer, margin in offers:
            counts = np.bincount(np.searchsorted(offer.calls, wanted[(wanted >= 0) & (kinds == kind)]))
            for stop in counts.nonzero()[0].tolist():
                station, cost, best = (int(each[stop]) for each in (offer.stations, offer.cost, offer.best))
                points = cost / POINT, best / POINT, int(margin[stop])
                log.append(Refusal(clock_s, trip, here, station, int(counts[stop]), *points))
                let_go.add((kind.cargo, here, station))
        del log[:-MOST_REFUSALS]
        self.hurry.note_refusals(self.rules.on_line(network.line_names[network.line_of[trip]]), sorted(let_go))

    def _alight(self, people: Records, visit: int, clock_s: float) -> None:
        if not len(people):
            return
        network, call = self.network, int(self.network.call[visit])
        trip = network.trips[network.trip[visit]]
        people["upset"] |= trip.is_timed & ((clock_s > network.arrival_s[visit] + LATE_S) | (people["alights"] != call))
        people["since_s"], people["why"] = clock_s, Why.NO_TRAIN_YET
        stations = population.walked(self.atlas, people, np.full(len(people), network.station[call], np.int64))
        pays = (stations == people["destination"]) | self.rules.partial_fares
        self.accounts.fares[network.trip[visit]] += int(people["owed"][pays].sum())
        people["owed"][pays] = 0
        self._settle(people, stations)

    def _set_out(self, people: Records, stations: I64) -> None:
        people["number"] = np.arange(self._numbered, self._numbered + len(people))
        self._numbered += len(people)
        add_up(self.accounts.drawn, CARGO_OF[people["kind"]])
        self._settle(people, stations)

    def _settle(self, people: Records, stations: I64) -> None:
        """Each at his station: to wait there, or because it is where he was going."""
        is_there = stations == people["destination"]
        if is_there.any():
            arrived = people.compress(is_there)
            add_up(self.accounts.arrived, CARGO_OF[arrived["kind"]])
            self.accounts.judge(arrived, gave_up=False)
            if arrived["visits"].any():
                again = population.going_on(self.atlas, self._random(), arrived)
                self._set_out(again, population.walked(self.atlas, again, again["origin"].astype(np.int64)))
        order = (~is_there).nonzero()[0]
        order = order[np.argsort(stations[order], kind="stable")]
        people, counts = people.take(order), np.bincount(stations[order])
        ends = np.cumsum(counts).tolist()
        for station in counts.nonzero()[0].tolist():
            newcomers = people[ends[station] - counts[station] : ends[station]]
            self.waiting[station] = together([self.waiting[station], newcomers])

    def _lose_patience(self, clock_s: float) -> None:
        """Someone half way waits for a train that gets him there. A flight given up is not the railway's fault."""
        airports = set(self.network.station[self.network.is_aircraft[self.network.line]].tolist())
        gone, latest_s = [], clock_s - 60 * self.rules.patience_min
        for station, people in enumerate(self.waiting):
            if len(people) and (is_done := people["since_s"] < latest_s).any():
                has_train = self.atlas.last_trains_s(Kind.TIME)[station].take(people["destination"]) >= clock_s
                is_done &= ~(has_train & (people["rides"] > 0) & (people["upset"] == 0) & (people["kind"] < Kind.MAIL))
                if station in airports:
                    add_up(self.accounts.gave_up, CARGO_OF[people["kind"][is_done]])
                else:
                    gone.append(people.compress(is_done))
                self.waiting[station] = people.compress(~is_done)
        self._give_up(together(gone))

    def _give_up(self, people: Records) -> None:
        add_up(self.accounts.gave_up, CARGO_OF[people["kind"]])
        self.accounts.judge(people, gave_up=True)

    def _random(self) -> np.random.Generator:
        self._draws += 1
        return np.random.default_rng([self._seed, self._draws])
