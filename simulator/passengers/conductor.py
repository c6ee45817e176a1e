"""Looks after those on one driver's train: keeps its ledger, watches their connections, and tells the driver."""

import numpy as np

from common.clock import hour_and_minute
from common.wording import counted
from simulator.keeping import Kept
from simulator.messages import Voice
from simulator.passengers.core import views
from simulator.passengers.core.network import Cargo
from simulator.passengers.core.people import NOBODY
from simulator.passengers.core.travellers import LATE_S, Travellers
from simulator.passengers.core.views import Connection
from simulator.passengers.doors import Stand
from simulator.passengers.ledger import Ledger, load_text


class Conductor:
    ledger: Kept[Ledger]
    connections: Kept[list[Connection]]
    """Those that are still to be made or missed."""
    left_s: Kept[float]
    """When the train last left a call."""

    def __init__(self, travellers: Travellers, messages: Voice) -> None:
        self.ledger, self.connections, self.left_s = Ledger(), [], 0.0
        self._travellers, self._network, self._messages = travellers, travellers.network, messages

    def resumed(self) -> None:
        if not all(0 <= visit < len(self._network.trip) for each in self.connections for visit in each[:2]):
            raise ValueError("its passengers' connections are impossible")

    def look_ahead(self, trip: int | None) -> None:
        """To be called when those aboard have changed."""
        self.connections = [] if trip is None else list(views.connections(self._travellers, trip))

    def watch(self, trip: int) -> None:
        """For connecting trains that have left without them."""
        travellers = self._travellers
        if gone := [each for each in self.connections if not travellers.to_come[each.departure]]:
            aboard = travellers.aboard.get(trip, NOBODY)
            for each in gone:
                is_theirs = aboard["alights"] == self._network.call[each.arrival]
                aboard["upset"][is_theirs & np.isin(aboard["destination"], each.destinations)] = 1
                self.ledger.missed += each.people
                self._messages.say(f"{counted(each.people, 'passenger')} missed their connection: {self._name(each)}")
            self.look_ahead(trip)

    def note_abandoned(self, people: int) -> None:
        if people:
            self.ledger.abandoned += people
            self._messages.say(f"You have left {counted(people, 'passenger')} in uncoupled coaches")

    def note_call(self, stand: Stand, unloaded: list[int], loaded: list[int], fares: int) -> None:
        network, ledger, visit = self._network, self.ledger, stand.visit
        trip = int(network.trip[visit])
        ledger.delivered = [before + count for before, count in zip(ledger.delivered, unloaded, strict=True)]
        ledger.fares += fares
        if network.trips[trip].is_timed and (late_s := stand.since_s - float(network.arrival_s[visit])) > LATE_S:
            ledger.late += stand.alighted
            ledger.late_s += stand.alighted * late_s
        if stand.alighted or (loaded[Cargo.PASSENGERS] and visit > network.first_visit[trip]):
            self._messages.say(f"{counted(stand.alighted, 'passenger')} off, {loaded[Cargo.PASSENGERS]:,} on")
        for verb, load in (("Unloading", unloaded), ("Loading", loaded)):
            if goods := load_text([0, 0, *load[Cargo.BULK :]]):
                self._messages.say(f"{verb} {goods}")
        for each in self.connections:
            if each.arrival == visit and self._travellers.to_come[each.departure]:
                ledger.made += each.people
                self._messages.say(f"{counted(each.people, 'passenger')} made their connection: {self._name(each)}")
        self.look_ahead(trip)

    def note_leaving(self, visit: int, clock_s: float) -> None:
        self.left_s = clock_s
        if left := self._travellers.accounts.left_behind[visit]:
            self.ledger.no_room += left
            self._messages.say(f"The train is full: {counted(left, 'passenger')} left behind")
        self.look_ahead(int(self._network.trip[visit]))

    def _name(self, connection: Connection) -> str:
        network = self._network
        bound_for = network.stations.names[network.trips[network.trip[connection.departure]].stations[-1]]
        return f"the {hour_and_minute(network.departure_s[connection.departure])} to {bound_for}"
