"""The signaller's post: which area is in front of them, what the simulator last said of it, and going to another."""

import math
from concurrent.futures import Future
from functools import partial

from common.arrays import F64
from simulator.tower.commands import HandBack, TakeControl
from simulator.tower.views import AreaRow, ListAreas, ReadArea, ReadTower, TowerState, TrainState
from simulator.track.layout import Layout
from viewer3d.flat.aside import Aside
from viewer3d.tower.board import Board, Target
from viewer3d.tower.link import Link
from viewer3d.tower.signaller import Signaller
from viewer3d.ui.box import Box

_FRESH_S = 0.2
_REFUSAL_S, _PRESSING_S = 8.0, 180.0
_BOARDS_KEPT = 24


class Post:
    def __init__(self, link: Link, layout: Layout, start_m: F64, aside: Aside) -> None:
        """It starts at the busiest area, or of several, at the nearest to `start_m`."""
        self._link, self._layout, self._start_m, self._aside = link, layout, start_m, aside
        self.areas: tuple[AreaRow, ...] | None = None
        self.signaller: Signaller | None = None
        """Of the area on show, which stays until the answers about the next have come."""
        self.near_m: F64 | None = None
        """A world point whose area is to be shown next."""
        self._area: int | None = None
        self._boards: dict[int, Future[Board]] = {}
        self._attends, self._attended = False, set[int]()
        """Whether to choose an entrance on arriving; and those that have had their turn here."""
        self._remarked: int | None = None
        self._refusal, self._refused_s = "", 0.0

    @property
    def refusal(self) -> str:
        """Of the last command, for a few seconds."""
        return self._refusal if self._link.now_s - self._refused_s < _REFUSAL_S else ""

    @property
    def is_on_the_way(self) -> bool:
        """The area that was asked for is not on show yet."""
        return not self.signaller or self.signaller.board.area.number != self._area or self.near_m is not None

    def forget_refusal(self) -> None:
        self._refusal = ""

    def follow(self, box: Box) -> None:
        """Brings what is known up to date. `box` is where the diagram goes."""
        self.areas = self._link.ask(ListAreas(), math.inf)
        if not self.areas:
            return
        if (near_m := self.near_m) is not None:
            nearest = min(self.areas, key=lambda row: _away_m(row, near_m))
            self._area, self.near_m = nearest.number, None
        if self._area is None:
            self._area = min(
                self.areas, key=lambda row: (-row.calls, not row.is_station, _away_m(row, self._start_m))
            ).number
        board, state = self._board(self._area), self._link.ask(ReadTower(self._area), _FRESH_S)
        if board and state:
            if not self.signaller or self.signaller.board is not board:
                self.signaller = Signaller(board, self._link, state)
            self.signaller.hear(state)
            self._hear_remarks(state)
        if self.signaller and self.signaller.board.box != box:
            self.signaller.board.place_in(box)
        if board and state and self.signaller and self._attends:
            self._attends = False
            for train in self.signaller.wanting()[:1]:
                self.attend(train)

    def show(self, area: int, *, attends: bool = False) -> None:
        """With `attends`, the entrance that a train needs there is chosen."""
        self._area, self._attends, self._attended = area, attends, set()

    def step_area(self, by: int) -> None:
        """To the nearest area further east, or north if the route runs more that way; or back."""
        if self.areas:
            east_m, _, north_m = (
                max(axis) - min(axis) for axis in zip(*(row.middle_m for row in self.areas), strict=True)
            )
            order = [row.number for row in sorted(self.areas, key=lambda row: row.middle_m[2 * (north_m > east_m)])]
            self.show(order[(order.index(self._area or 0) + by) % len(order)])

    def change_control(self) -> None:
        if self.signaller:
            area = self.signaller.board.area.number
            self._send(HandBack(area) if self.signaller.is_in_control else TakeControl(area))

    @property
    def has_all(self) -> bool:
        return bool(self.signaller and len(self.signaller.state.manual) == len(self.areas or ()))

    def change_all(self) -> None:
        self._send(HandBack() if self.has_all else TakeControl())

    def calling(self) -> list[AreaRow]:
        """The other areas at which a train needs a route."""
        calling = self.signaller.state.calling if self.signaller else ()
        return [row for row in self.areas or () if row.number in calling and row.number != self._area]

    def attend(self, train: TrainState) -> None:
        """Chooses the entrance that it needs, with the cursor on its booked exit."""
        if (signaller := self.signaller) and train.want and train.want.entrance in signaller.board.gates:
            self._attended.add(train.want.entrance)
            signaller.cursor = Target(True, train.want.entrance)
            signaller.board.close_in(signaller.cursor)
            signaller.choose(train.want.entrance)

    def attend_next(self) -> None:
        """Each train in turn: those that are nearly due here, then those at other areas, and then the rest here."""
        if not (signaller := self.signaller):
            return
        others = sorted(self.calling(), key=lambda row: row.number < (self._area or 0))
        by_s = signaller.state.clock_s + _PRESSING_S if others else math.inf
        wants = {train.want.entrance for train in signaller.wanting() if train.want and train.want.due_s < by_s}
        if not others and wants <= self._attended:
            self._attended.clear()
        fresh = [train for train in signaller.wanting() if train.want and train.want.entrance in wants - self._attended]
        signaller.entrance = signaller.cursor = None
        if fresh:
            self.attend(fresh[0])
        elif others:
            self.show(others[0].number, attends=True)

    def _send(self, command: HandBack | TakeControl) -> None:
        if self.signaller:
            self.signaller.entrance = self.signaller.worked = None
        self._link.send(command)

    def _board(self, number: int) -> Board | None:
        if number not in self._boards and (area := self._link.ask(ReadArea(number), math.inf)):
            self._boards = dict(list(self._boards.items())[-_BOARDS_KEPT:])
            self._boards[number] = self._aside(partial(Board, self._layout, area))
        return coming.result() if (coming := self._boards.get(number)) and coming.done() else None

    def _hear_remarks(self, state: TowerState) -> None:
        """Only those that come soon after a command of ours, since the rest answer other signallers."""
        latest = state.remarks[-1] if state.remarks else None
        if latest and not self._link.is_answered and self._remarked not in (None, latest.number):
            self._refusal, self._refused_s = latest.text * latest.is_refusal, self._link.now_s
        self._remarked = latest.number if latest else 0


def _away_m(area: AreaRow, point_m: F64) -> float:
    return math.dist(area.middle_m[::2], point_m[::2]) - area.radius_m
