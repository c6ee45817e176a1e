"""Who is in which train, and what each person has been told.

A *seat* is a person's number, and a *crew* is that of a train that is simulated car by car with a driver. People come
and go and change trains, so a train speaks through a `voice`, which reaches whoever is in it at the time.
"""

from collections import defaultdict

import msgspec

from simulator.commands import MOST_SEATS, NOBODY
from simulator.messages import Messages, Voice
from simulator.track.graph import NONE


class Sitter(msgspec.Struct):
    crew: int = NOBODY
    awaits: int = NONE
    """A working that is not yet on the line."""
    is_away: bool = False


class SeatsState(msgspec.Struct):
    sitters: dict[int, Sitter] = msgspec.field(default_factory=lambda: {0: Sitter(0)})
    """By seat, those that have a train or wait for one."""


class Seats:
    def __init__(self) -> None:
        self.state = SeatsState()
        self.messages: dict[int, Messages] = defaultdict(Messages)

    @property
    def sitters(self) -> dict[int, Sitter]:
        return self.state.sitters

    def restore(self, state: SeatsState) -> None:
        crews = [each.crew for each in state.sitters.values() if each.crew != NOBODY]
        is_idle = any(each.crew == NOBODY and each.awaits == NONE for each in state.sitters.values())
        if is_idle or len(set(crews)) < len(crews) or not all(0 <= seat < MOST_SEATS for seat in state.sitters):
            raise ValueError("its drivers are impossible")
        self.state = state

    def start_afresh(self) -> None:
        self.state = SeatsState()

    def crew_of(self, seat: int) -> int:
        return self.sitters[seat].crew if seat in self.sitters else NOBODY

    def seat_of(self, crew: int) -> int:
        return next((seat for seat, each in self.sitters.items() if each.crew == crew != NOBODY), NOBODY)

    def waiting_for(self, working: int) -> int:
        return next((seat for seat, each in self.sitters.items() if each.awaits == working), NOBODY)

    def voice(self, crew: int) -> Voice:
        """`NOBODY`'s reaches every driver."""
        return Voice(
            lambda: [self.messages[seat] for seat, each in self.sitters.items() if crew in (each.crew, NOBODY)]
        )
