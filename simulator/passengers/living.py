"""`LivingWorld`: the part of the simulator that carries people and goods on the trains that really run.

It is stepped once a clock second with the dispatcher's reports, so frames cannot matter to it. A call that is not
booked has no report: a lumped train makes it as it appears or finishes, and a driver's by standing there.
"""

from collections.abc import Sequence

import numpy as np

from common.arrays import F64, I64, Records
from common.results import Mark
from physics.doings import BOTH_SIDES
from simulator.crews import Crews
from simulator.dispatch.working import Happening, Report
from simulator.keeping import Kept, Parts
from simulator.passengers import doors
from simulator.passengers.capacity import capacities, loads_kg
from simulator.passengers.commands import SetCustom, SetRules
from simulator.passengers.conductor import Conductor
from simulator.passengers.core.costs import Kind
from simulator.passengers.core.day import AsBooked
from simulator.passengers.core.demand import EARLIEST_S
from simulator.passengers.core.network import Cargo
from simulator.passengers.core.people import CARGO_OF, load_in
from simulator.passengers.core.rules import Rules
from simulator.passengers.core.travellers import Travellers
from simulator.passengers.doors import Stand
from simulator.passengers.plan import NO_WORKING, UNBOOKED, WorldPlan
from simulator.passengers.takings import plan_marks
from simulator.player import Player

MOST_FIGURES = 240
"""No more are drawn at one station."""

_LONGEST_PAST_S = 5400.0
"""Of the trains that ran before play starts, only this much is lived through."""
_NEAR_HALT_M, _LOOKS_AHEAD = 250.0, 40
_LEAVING_MPS = 1.0
_HORN_S = 1.0
_LINGER_S, _REACHING_S = 3, 9.0

_MakeUp = tuple[int, list[int]]
"""A working, and the ids of its cars."""
_UNWEIGHED: _MakeUp = -1, []


class LivingWorld:
    travellers: Kept[Travellers]
    clock_s: Kept[float]
    stands: Kept[dict[int, Stand]]
    """By trip."""
    reached: Kept[dict[int, int]]
    """By trip, how many of its calls it has made or missed."""
    conductor: Kept[Conductor]
    conductors: Kept[Parts[Conductor]]
    """By crew. The first is `conductor`."""
    _weighed: Kept[_MakeUp]
    _others_weighed: Kept[dict[int, _MakeUp]]
    """Crew 0's, and the others', when their loads were last spread over their cars."""

    def __init__(self, plan: WorldPlan, crews: Crews, clock_s: float) -> None:
        self.plan, self.network, self.crews, self.clock_s = plan, plan.network, crews, clock_s
        self._traffic = crews.traffic
        self._trips = {diagram.working: trip for trip, diagram in enumerate(plan.diagrams)}
        self._booked = AsBooked(plan.network, sum(diagram.working != NO_WORKING for diagram in plan.diagrams))
        self.booked_platforms = frozenset(each for diagram in plan.diagrams for each in diagram.platforms)
        first_s = min(max(float(plan.network.departure_s.min()), clock_s - _LONGEST_PAST_S), clock_s)
        self.travellers = Travellers(plan.network, Rules(), max(first_s - EARLIEST_S, 0.0), plan.seed)
        self.stands, self.reached, self._weighed, self._others_weighed = {}, {}, _UNWEIGHED, {}
        self.conductors = Parts(lambda crew: Conductor(self.travellers, crews.seats.voice(crew)))
        self.conductor = self.conductors[0]
        self._loading: list[Report] = []
        self._capacities: dict[int, I64] = {}
        self.changes = 0
        """Goes up whenever anybody gets on or off, or might choose otherwise, so that answers can be reused."""
        self._is_past = True
        self._begin(clock_s)

    def trip_of(self, player: Player) -> int | None:
        """The one that its train is making."""
        return None if player.train.is_withdrawn else self._trips.get(max(player.duty.working, 0))

    def driver_of(self, trip: int) -> Player | None:
        """None if its train is lumped."""
        return next((player for player in self.crews.players.values() if self.trip_of(player) == trip), None)

    def station_of(self, visit: int) -> int:
        return int(self.network.station[self.network.call[visit]])

    def resumed(self) -> None:
        self.changes += 1
        for trip, stand in self.stands.items():
            if self.network.trip[stand.visit] != trip or not -1 <= stand.platform < len(self.plan.gazetteer.platforms):
                raise ValueError("its passengers' trains are impossible")
            if abs(stand.side) > 1:
                raise ValueError("a platform is on no side of its train")
        trips = self.network.trips
        if not all(0 <= n < len(trips) and 0 < calls <= len(trips[n].stations) for n, calls in self.reached.items()):
            raise ValueError("its passengers' trains have made impossible calls")
        self.travellers.atlas.make_ready(*Kind)

    def apply(self, command: SetRules | SetCustom) -> None:
        self.changes += 1
        if isinstance(command, SetRules):
            self.travellers.atlas.change_rules(command.rules)
            return
        self.travellers.set_custom([command.shares.get(name, 1.0) for name in self.network.stations.names])
        for trip in self.travellers.aboard:
            self._weigh(trip)
        for player in self.crews.players.values():
            self._conductor(player).look_ahead(self.trip_of(player))

    def step(self, clock_s: float, reports: Sequence[Report]) -> list[Report]:
        """Returns the reports, and after them how long each train that has begun to load must stand."""
        self._booked.run(self.travellers, self.clock_s, clock_s)
        self.clock_s, self._loading = clock_s, []
        self.travellers.advance(clock_s)
        self._follow_crews()
        for report in reports:
            self._hear(report)
        for standing in sorted(self.stands) if round(clock_s) % _LINGER_S == 0 else ():
            self._linger(standing, self.stands[standing])
        for player in self.crews.players.values():
            if (trip := self.trip_of(player)) is not None:
                self._attend(trip, player)
                self._conductor(player).watch(trip)
        return [*reports, *self._loading]

    def advice(self, player: Player) -> str:
        if (trip := self.trip_of(player)) is None or trip not in self.stands or not self._has_doors(trip):
            return ""
        return doors.door_advice(player.train, self.stands[trip], self.clock_s)

    def marks(self) -> list[Mark]:
        return self.conductor.ledger.marks() + plan_marks(self)

    def _conductor(self, player: Player) -> Conductor:
        return self.conductors.get(player.crew) or self.conductors.add(player.crew)

    def _capacity(self, trip: int, player: Player) -> I64:
        """Of its train as it is made up now, (cars, cargoes)."""
        cars, looks = player.dynamics.cars, player.railway.looks
        return capacities(cars, [looks[id(car)] for car in cars], self.plan.diagrams[trip].is_unit)

    def _begin(self, clock_s: float) -> None:
        """Lives through what the trains did before play starts. They report it again later, which changes nothing."""
        run_s = -np.inf
        for report in self._traffic.running.reports:
            if not self._traffic.is_driven(report.working):
                self._booked.run(self.travellers, run_s, run_s := max(run_s, min(report.clock_s, clock_s)))
                self.travellers.advance(report.clock_s)
                self._hear(report)
        self._booked.run(self.travellers, run_s, clock_s)
        self.travellers.advance(clock_s)
        self._follow_crews()
        if (trip := self.trip_of(self.crews.players[0])) is not None:
            self._arrive(trip, 0, clock_s)
            self.stands[trip].alighted, self.stands[trip].boarded = 0, []
        self._is_past = False

    def _hear(self, report: Report) -> None:
        if (trip := self._trips.get(report.working)) is None:
            return
        stops, happening, clock_s = self.plan.diagrams[trip].stops, report.happening, report.clock_s
        call = stops.index(report.stop) if report.stop != UNBOOKED and report.stop in stops else None
        is_lumped, stand = not self.driver_of(trip), self.stands.get(trip)
        if happening == Happening.ARRIVED and call is not None:
            self._arrive(trip, call, clock_s)
        elif happening == Happening.DEPARTED and stand and stand.visit - self.network.first_visit[trip] == call:
            self._depart(trip, clock_s)
        elif happening == Happening.MISSED and call is not None and call >= self.reached.get(trip, 0):
            self._depart(trip, clock_s)
            self.reached[trip] = call + 1
            self._run_through(trip, int(self.network.first_visit[trip]) + call, clock_s)
        elif happening == Happening.APPEARED and is_lumped and stops[0] == UNBOOKED:
            self._arrive(trip, 0, clock_s)
        elif happening == Happening.FINISHED and is_lumped:
            self._arrive(trip, len(stops) - 1, clock_s)
            self._depart(trip, clock_s)
            self.travellers.finish(trip)

    def _arrive(self, trip: int, call: int, clock_s: float) -> None:
        if call < self.reached.get(trip, 0):
            return
        self._depart(trip, clock_s)
        self.reached[trip] = call + 1
        diagram, is_lumped = self.plan.diagrams[trip], not self.driver_of(trip)
        stand = self.stands[trip] = Stand(int(self.network.first_visit[trip]) + call, clock_s, diagram.platforms[call])
        if stand.platform >= 0 and (pose := self._pose(trip)):
            stand.platform = self.plan.gazetteer.platform_beside(self.station_of(stand.visit), pose[0])
            stand.side = doors.side_of(self.plan.gazetteer.platforms[stand.platform], *pose)
        if is_lumped:
            self._traffic.trains[diagram.working].doors = (stand.side or BOTH_SIDES) * (stand.platform >= 0)
        if is_lumped or not call or not self._has_doors(trip):
            self._exchange(trip, stand, clock_s)
        if is_lumped and diagram.stops[call] == UNBOOKED and not self._is_waiting(trip):
            self._depart(trip, clock_s)

    def _is_waiting(self, trip: int) -> bool:
        """A lumped train that has come early to where it starts."""
        return self.reached[trip] == 1 and self.network.trips[trip].departure_s[0] > self.clock_s

    def _exchange(self, trip: int, stand: Stand, clock_s: float) -> None:
        travellers, diagram = self.travellers, self.plan.diagrams[trip]
        accounts = travellers.accounts
        before, gave_up, fares = travellers.load_of(trip), list(accounts.gave_up), accounts.fares[trip]
        exchange = travellers.arrive(stand.visit, clock_s)
        stand.opened_s, stand.ready_s, stand.alighted = clock_s, clock_s + exchange.dwell_s, exchange.alighted
        newcomers = self._take_on(trip, stand, exchange.loaded, clock_s)
        if player := self.driver_of(trip):
            loaded, abandoned = load_in(newcomers), np.subtract(accounts.gave_up, gave_up)
            unloaded = before - abandoned + loaded - travellers.load_of(trip)
            self._conductor(player).note_abandoned(int(abandoned[Cargo.PASSENGERS]))
            self._conductor(player).note_call(stand, unloaded.tolist(), loaded.tolist(), accounts.fares[trip] - fares)
        if self._is_past:
            stand.ready_s = clock_s
            return
        calls = self._traffic.running.runs[diagram.working].calls if self._traffic.workings else None
        if calls and calls.is_calling and calls.stop == self._booked_stop(trip):
            calls.leave_s = max(calls.leave_s, stand.ready_s)
            self._loading.append(Report(Happening.LOADING, diagram.working, stand.ready_s, calls.stop))

    def _take_on(self, trip: int, stand: Stand, count: int, clock_s: float) -> Records:
        """Returns those who have just got on."""
        newcomers = self.travellers.aboard[trip][len(self.travellers.aboard[trip]) - count :]
        stand.boarded = newcomers["number"][CARGO_OF[newcomers["kind"]] == Cargo.PASSENGERS][:MOST_FIGURES].tolist()
        stand.boarded_s = clock_s
        self._weigh(trip)
        return newcomers

    def _linger(self, trip: int, stand: Stand) -> None:
        """A train that stands with its doors open takes latecomers, once they have had time to reach it."""
        player = self.driver_of(trip)
        if not (player or self._is_waiting(trip) or self._booked_stop(trip) != UNBOOKED):
            self._depart(trip, self.clock_s)
        elif stand.opened_s is not None and self.clock_s >= stand.boarded_s + _REACHING_S:
            is_open = not (player and self._has_doors(trip)) or doors.are_open(player.train, stand)
            if is_open and (count := self.travellers.top_up(stand.visit, self.clock_s - _REACHING_S)):
                self._take_on(trip, stand, count, self.clock_s)
                if player:
                    self._conductor(player).look_ahead(trip)

    def _booked_stop(self, trip: int) -> int:
        """At which it stands."""
        return int(self.plan.diagrams[trip].stops[self.stands[trip].visit - self.network.first_visit[trip]])

    def _depart(self, trip: int, clock_s: float) -> None:
        if not (stand := self.stands.pop(trip, None)):
            return
        player = self.driver_of(trip)
        if stand.opened_s is None:
            if player:
                player.messages.say("You have left without opening the doors")
            self._run_through(trip, stand.visit, clock_s)
            return
        if stand.visit + 1 < self.network.first_visit[trip + 1]:
            self.travellers.depart(stand.visit, clock_s)
            self._weigh(trip)
        if not player:
            train = self._traffic.trains[self.plan.diagrams[trip].working]
            train.doors, train.horn_s = 0, self.clock_s + _HORN_S * (not self._is_past)
            return
        self._conductor(player).note_leaving(stand.visit, clock_s)
        if stand.by_guard or player.autopilot:
            doors.shut_doors(player.train)

    def _run_through(self, trip: int, visit: int, clock_s: float) -> None:
        let_down, self.changes = self.travellers.skip(visit, clock_s), self.changes + 1
        if player := self.driver_of(trip):
            self._conductor(player).ledger.let_down += let_down
            self._conductor(player).look_ahead(trip)

    def _attend(self, trip: int, player: Player) -> None:
        """To a driver's train: its unbooked calls and its doors."""
        train, clock_s = player.train, self.clock_s
        if train.is_standing and trip not in self.stands and (call := self._unbooked_call(trip, player)) is not None:
            self._arrive(trip, call, clock_s)
        if not (stand := self.stands.get(trip)):
            return
        if abs(train.speed_mps) > _LEAVING_MPS:
            if stand.by_guard:
                doors.shut_doors(train)
            if not self._is_calling(trip, player):
                self._depart(trip, clock_s)
        elif stand.opened_s is None and train.is_standing:
            if not doors.are_open(train, stand) and (
                player.autopilot or clock_s >= stand.since_s + doors.GUARD_AFTER_S
            ):
                doors.open_doors(train, stand)
                stand.by_guard = True
                player.messages.say("" if player.autopilot else "The guard has opened the doors for you")
            if doors.are_open(train, stand):
                self._exchange(trip, stand, clock_s)
        elif stand.opened_s is not None and (stand.by_guard or player.autopilot):
            leaves_s = (
                self._traffic.running.runs[player.duty.working].calls.leave_s if self._is_calling(trip, player) else 0
            )
            if clock_s >= max(stand.ready_s, leaves_s) - doors.SHUT_BEFORE_S:
                doors.shut_doors(train)
                stand.by_guard = False

    def _is_calling(self, trip: int, player: Player) -> bool:
        """Whether the dispatcher has the train at the stop where it stands, and so will say when it leaves."""
        run = player.duty.run
        return bool(run and run.calls.is_calling and run.calls.stop == self._booked_stop(trip))

    def _unbooked_call(self, trip: int, player: Player) -> int | None:
        """The one that the train is beside, if no booked stop comes before it."""
        first, stops = self.reached.get(trip, 0), self.plan.diagrams[trip].stops
        if first == len(stops) or stops[first] != UNBOOKED:
            return None
        train, halts = player.train, self.network.trips[trip].stations
        away_m = self.plan.gazetteer.away_m(train.stretch.points_at((train.rear_m + train.front_m) / 2)[0])
        for call in range(first, min(first + _LOOKS_AHEAD, len(stops))):
            if stops[call] != UNBOOKED:
                return None
            is_end = call + 1 == len(stops) and player.finished
            if is_end or (away_m[halts[call]] < _NEAR_HALT_M + train.length_m / 2 and halts[call] != halts[first - 1]):
                return call
        return None

    def _has_doors(self, trip: int) -> bool:
        return self.travellers.capacity_of(trip)[Cargo.PASSENGERS] > 0

    def _pose(self, trip: int) -> tuple[F64, F64] | None:
        """Of the middle of its train, if that is on the track."""
        working = self.plan.diagrams[trip].working
        if player := self.driver_of(trip):
            train = player.train
            return train.stretch.points_at((train.rear_m + train.front_m) / 2)
        if working not in self._traffic.on_track():
            return None
        formation, stretch, front_m, _ = self.crews.lumps.placed(working)
        point_m, tangent = stretch.points_at(front_m - formation.length_m / 2)
        return point_m, tangent * self._traffic.trains[working].heading

    def _follow_crews(self) -> None:
        players, before = self.crews.players, {0: self._weighed} | self._others_weighed
        now = {crew: (player.duty.working, list(player.train.car_ids)) for crew, player in players.items()}
        if now == before:
            return
        for crew in sorted(before.keys() - now.keys()):
            self._hand_back(self._trips.get(before[crew][0]))
        for crew in self.conductors.keys() - now.keys():
            del self.conductors[crew]
        for crew, player in players.items():
            if (was := before.get(crew, _UNWEIGHED)) != now[crew]:
                self._refit(player, self._trips.get(was[0]))
        self._weighed, self._others_weighed = now.pop(0), now

    def _refit(self, player: Player, before: int | None) -> None:
        """Its train has other cars, or is another train than that of the trip `before`."""
        if (trip := self.trip_of(player)) is not None:
            self.travellers.capacities[trip] = tuple(self._capacity(trip, player).sum(axis=0).tolist())
            self._weigh(trip)
        if before != trip:
            self._hand_back(before)
            self._conductor(player).look_ahead(trip)

    def _hand_back(self, trip: int | None) -> None:
        """Its driver has gone, perhaps without opening the doors."""
        if trip is not None:
            self._weigh(trip)
            if (stand := self.stands.get(trip)) and stand.opened_s is None:
                self._exchange(trip, stand, self.clock_s)

    def _weigh(self, trip: int) -> None:
        load, self.changes = self.travellers.load_of(trip), self.changes + 1
        if player := self.driver_of(trip):
            player.dynamics.set_loads(loads_kg(player.dynamics.cars, self._capacity(trip, player), load))
        elif self._traffic.workings and self.plan.diagrams[trip].working != NO_WORKING:
            formation = self._traffic.workings[working := self.plan.diagrams[trip].working].formation
            if working not in self._capacities:
                self._capacities[working] = capacities(
                    formation.cars, formation.looks, self.plan.diagrams[trip].is_unit
                )
            self._traffic.trains[working].load_kg = float(
                loads_kg(formation.cars, self._capacities[working], load).sum()
            )
