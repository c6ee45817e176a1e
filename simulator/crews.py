"""The trains that have a driver in the cab, each a `Player` with a `Duty`, and their passing to and from the computer.

Crew 0 is the scenario's own. It is always there, on autopilot if nobody has it. Any other lasts while somebody is in
it, and after that until the computer can take its train back. `boarding` decides who may have which.
"""

from simulator.commands import NOBODY
from simulator.dispatch.duty import Duty
from simulator.dispatch.lumps import Lumps
from simulator.keeping import Kept, Parts
from simulator.player import Player
from simulator.railway import Railway
from simulator.scenario import Scenario
from simulator.seats import Seats
from simulator.takeover import hand_back, take_from_computer, why_not_leave
from simulator.track.graph import NONE


class Crews:
    seats: Kept[Seats]
    duties: Kept[Parts[Duty]]
    players: Kept[Parts[Player]]

    def __init__(self, scenario: Scenario, railway: Railway, duties: Parts[Duty], seats: Seats) -> None:
        self.railway, self.traffic, self.duties, self.seats = railway, duties[0].traffic, duties, seats
        self.lumps = Lumps(self.traffic, scenario.layout)
        self.players = Parts(lambda crew: Player(scenario, railway, duties[crew], seats.voice(crew)))
        if self.players[0].dynamics.facing < 0:
            self.players[0].face(1)

    def start_afresh(self) -> None:
        for part in self.seats, self.duties, self.players:
            part.start_afresh()

    def resumed(self) -> None:
        crews, workings = set(self.players), range(len(self.traffic.workings))
        driven = list(self.traffic.driven.values())
        if not (
            crews == set(self.duties) == set(self.railway.crewed)
            and set(self.traffic.driven) == (crews if workings else set())
            and all(working in workings for working in driven)
            and all(each.crew in {*crews, NOBODY} for each in self.seats.sitters.values())
            and all(each.awaits in workings or each.awaits == NONE for each in self.seats.sitters.values())
        ):
            raise ValueError("its drivers are impossible")

    @property
    def are_done(self) -> bool:
        """There is only the first, its train has left the line, and nobody waits for another."""
        is_awaited = any(each.awaits != NONE for each in self.seats.sitters.values())
        return len(self.players) == 1 and not (self.on_track() or is_awaited)

    def player_of(self, seat: int) -> Player | None:
        return self.players.get(self.seats.crew_of(seat))

    def watched_by(self, seat: int) -> Player:
        """Its own. A seat with no train rides in the first that is on the line."""
        return self.player_of(seat) or next(iter(self.on_track()), self.players[0])

    def on_track(self) -> list[Player]:
        return [player for player in self.players.values() if not player.train.is_withdrawn]

    def driving(self, working: int) -> Player | None:
        return next((player for player in self.on_track() if player.duty.working == working), None)

    def take(self, number: int, instead: Player | None) -> Player:
        """Makes cars of a lumped train: for a crew that hands its own back, or else for a new one."""
        if instead:
            hand_back(instead)
        crew = instead.crew if instead else self.railway.trains_made
        state, autopilot = take_from_computer(self.railway, self.traffic, self.lumps, number, crew)
        if not instead:
            self.duties.add(crew)
        self.duties[crew].state = state
        player = instead or self.players.add(crew)
        player.board(autopilot)
        return player

    def stand_down(self) -> bool:
        """Gives the computer those that nobody is in, as soon as it can drive them. True if there were any."""
        idle = [
            player
            for crew, player in self.players.items()
            if crew and self.seats.seat_of(crew) == NOBODY and not why_not_leave(player.duty)
        ]
        for player in idle:
            hand_back(player)
            self.railway.remove(player.train)
            del self.players[player.crew], self.duties[player.crew]
        return bool(idle)
