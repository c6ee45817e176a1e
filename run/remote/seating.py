"""Who is in the room, and in which of the simulator's seats. A seat outlasts its connection, so that one can rejoin.

A viewer never says which seat it is in. It is known by its connection, and after a drop by the secrets in its `Hello`.
"""

import math
import secrets
from dataclasses import dataclass, field

from run.remote.greeting import Hello, Offer, Role, as_text
from run.remote.sending import Sending
from run.remote.watches import Allowance
from simulator.commands import MOST_SEATS, Board, Leave, StepAway
from simulator.queries import ListBoardable, ListSeats, SeatRow
from simulator.recorder import Recorder
from simulator.scenario import Scenario
from simulator.tower.commands import HandBack
from simulator.tower.views import ReadTower

MOST_MEMBERS = min(24, MOST_SEATS - 1)
KEPT_S = 600.0
"""How long a train is kept for a driver who has dropped."""
SIGNALS_KEPT_S = 30.0
"""And how long trains wait for a signaller, before the dispatcher takes over."""


class Refused(Exception):
    """With the reason, for the player."""


class TooSoon(Refused):
    """The viewer may try again."""


@dataclass(eq=False)
class Member:
    seat: int
    role: Role
    player: bytes = field(repr=False)
    process: bytes = field(repr=False)
    allowance: Allowance
    sending: Sending | None = None
    """None while it is away."""
    dropped_s: float = math.inf
    has_played: bool = False
    """Nothing is kept for one who goes while still loading."""


class Seating:
    def __init__(self, recorder: Recorder, scenario: Scenario) -> None:
        """Seat 0 is the server's own, and has no train. Those whom a save remembers have gone."""
        self._recorder, self._workings = recorder, scenario.workings
        self.members: list[Member] = []
        """In the order in which they first came."""
        self._allowances = [Allowance() for _ in range(MOST_SEATS)]
        for seat in sorted({0, *self._rows()}):
            recorder.apply(Leave(), seat)
        tower = recorder.query(ReadTower())  # The first asking is slow, and is better done now than in play.
        if tower.manual or tower.held:
            recorder.apply(HandBack())

    @property
    def present(self) -> list[Member]:
        return [member for member in self.members if member.sending]

    def offers(self) -> tuple[Offer, ...]:
        rows, workings = {row.working: row for row in self._rows().values()}, self._workings
        return tuple(
            Offer(
                number,
                as_text(each.name),
                max(each.start_s, 0.0),
                number in rows,
                number in rows and rows[number].is_away,
            )
            for number in dict.fromkeys([*rows, *self._recorder.query(ListBoardable())])
            if number >= 0 and math.isfinite((each := workings[number]).start_s)
        )

    def member_for(self, hello: Hello, role: Role, now_s: float) -> Member:
        """The one that this viewer was, or that its player was before a restart, or else a new one."""
        rows = self._rows()
        own = [each for each in self.members if each.role == role and _is_same(each.player, hello.player)]
        again = [each for each in own if _is_same(each.process, hello.process)]
        away = sorted((each for each in own if not each.sending), key=lambda each: -each.dropped_s)
        had = [
            each
            for each in away
            if hello.working is None or getattr(rows.get(each.seat), "working", -1) == hello.working
        ]
        if member := next(iter(again + had), None):
            _require_rested(member.allowance, now_s)
            member.process = hello.process
            return member
        if len(self.members) >= MOST_MEMBERS and (gone := [each for each in self.members if not each.sending]):
            self.remove(min(gone, key=lambda each: each.dropped_s))
        if len(self.members) >= MOST_MEMBERS:
            raise Refused(f"The server is full: it takes {MOST_MEMBERS} players.")
        seat = min(set(range(1, MOST_SEATS)) - {each.seat for each in self.members})
        _require_rested(self._allowances[seat], now_s)
        self.members.append(Member(seat, role, hello.player, hello.process, self._allowances[seat]))
        return self.members[-1]

    def board(self, member: Member, working: int | None) -> None:
        """A driver who comes back has the train that was kept, whichever was asked for at first."""
        member.dropped_s = math.inf
        if member.role == Role.DRIVER:
            self._recorder.apply(Board(None if member.seat in self._rows() else working), member.seat)

    def drop(self, member: Member, now_s: float) -> None:
        member.sending, member.dropped_s = None, now_s
        if member.role == Role.DRIVER:
            self._recorder.apply(StepAway(), member.seat)

    def remove(self, member: Member) -> None:
        member.sending = None
        self.members.remove(member)
        if member.role == Role.DRIVER:
            self._recorder.apply(Leave(), member.seat)
        elif member.role == Role.SIGNALLER and all(each.role != Role.SIGNALLER for each in self.members):
            self._recorder.apply(HandBack(), member.seat)

    def forget_the_gone(self, now_s: float) -> None:
        for member in list(self.members):
            if now_s - member.dropped_s > (KEPT_S if member.role == Role.DRIVER else SIGNALS_KEPT_S):
                self.remove(member)

    def title_of(self, member: Member) -> str:
        if row := self._rows().get(member.seat):
            return f"The driver of {row.name}" if row.name else "The driver"
        return f"A {member.role}"

    def _rows(self) -> dict[int, SeatRow]:
        return {row.seat: row for row in self._recorder.query(ListSeats())}


def _require_rested(allowance: Allowance, now_s: float) -> None:
    if allowance.commands_cpu.wait_s(now_s):
        raise TooSoon("The server is being joined too often. Try again in a moment.")


def _is_same(secret: bytes, other: bytes) -> bool:
    return bool(secret) and secrets.compare_digest(secret, other)
