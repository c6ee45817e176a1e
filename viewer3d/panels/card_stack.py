"""Decides which card is open, on the updater, and works it: one at a time, by its key or because something happened.

A card that opens by itself holds the game until it has been read, unless nobody is there to read it.
"""

from common.results import Outcome
from simulator.activity import views
from simulator.commands import Command, TakeOver
from simulator.queries import Ask, ListTrains
from simulator.snapshot import Snapshot
from viewer3d.frame import Card
from viewer3d.panels import cards
from viewer3d.roles.keys import Action

LINES_SHOWN = 17
KEYS = {"Up": -1, "Down": 1, "Page Up": -LINES_SHOWN, "Page Down": LINES_SHOWN, "Enter": 0}
"""An open card takes these from the camera."""

_LIVE_S = 0.5
"""How often a card that changes is made again."""
_LONGEST_BANNER = 300


class CardStack:
    def __init__(self, ask: Ask, snapshot: Snapshot, *, metric: bool, attended: bool, shared: bool) -> None:
        self._ask, self._metric, self._attended, self._shared = ask, metric, attended, shared
        self._open: Action | None = None
        self._fixed: list[Card] = []
        """Those that opened by themselves, and have yet to be read."""
        self._first, self._chosen = 0, -1
        self._made: tuple[float, Card | None] = (0.0, None)
        self.catch_up(snapshot)

    @property
    def is_open(self) -> bool:
        return bool(self._open or self._fixed)

    @property
    def holds_the_game(self) -> bool:
        return bool(self._fixed)

    def catch_up(self, snapshot: Snapshot) -> None:
        """Takes what has happened so far as read, as it is after resuming or going back in time."""
        activity = snapshot.activity
        self._heard, self._outcome = activity.notice.number if activity.notice else 0, activity.outcome
        self._fixed, self._made = [], (0.0, None)

    def brief(self) -> None:
        briefing = self._ask(views.ReadBriefing())
        if self._attended and briefing.text.strip() not in ("", briefing.title):
            self._fixed.append(cards.briefing_card(briefing, ()))

    def listen(self, snapshot: Snapshot, *, shown: bool, may_hold: bool) -> list[tuple[str, float]]:
        """Returns the new messages that are not to hold the game, each with the seconds for which to show it."""
        activity, passing, may_hold = snapshot.activity, [], may_hold and shown and self._attended
        if activity.notice and activity.notice.number > self._heard:
            for notice in (each for each in self._ask(views.ReadNotices()) if each.number > self._heard):
                if notice.show_s is None and may_hold:
                    self._push(cards.notice_card(notice))
                else:
                    text = " ".join((notice.text or notice.title).split())
                    more = "...  (F11 has it all)" * (len(text) > _LONGEST_BANNER)
                    passing.append((text[:_LONGEST_BANNER] + more, notice.show_s or 0.0))
        if activity.outcome != self._outcome and activity.outcome != Outcome.RUNNING and not snapshot.is_guest:
            if may_hold:
                self._push(cards.result_card(self._ask(views.TakeResult()), shared=self._shared))
            elif shown and self._open != Action.RESULT:
                self.toggle(Action.RESULT)
        self._heard, self._outcome = activity.notice.number if activity.notice else 0, activity.outcome
        return passing

    def toggle(self, card: Action) -> None:
        self._open, self._fixed = None if self._open == card else card, []
        self._first, self._chosen, self._made = 0, -1, (0.0, None)
        if self._open == Action.SCHEDULE and (made := self._make()):
            self._first = max(next((index for index, line in enumerate(made.lines) if line.is_chosen), 0) - 3, 0)

    def close(self) -> bool:
        was_open, self._first = self.is_open, 0
        if self._fixed:
            del self._fixed[0]
        else:
            self._open = None
        return was_open

    def press(self, key: str) -> Command | None:
        """One of `KEYS`."""
        self._made = (0.0, None)
        workings = self._workings() if self._open == Action.TRAINS and not self._fixed else []
        if not KEYS[key]:
            self.close()
            return TakeOver(self._chosen) if self._chosen in workings else None
        if workings:
            index = workings.index(self._chosen) if self._chosen in workings else 0
            self._chosen = workings[index := min(max(index + KEYS[key], 0), len(workings) - 1)]
            self._first = min(max(self._first, index + 1 - LINES_SHOWN), index)
        else:
            self._first = max(self._first + KEYS[key], 0)
        return None

    def card(self, now_s: float) -> Card | None:
        """The lines of it that are in view."""
        if self._open and now_s >= self._made[0]:
            self._made = now_s + _LIVE_S, self._make()
        card = self._fixed[0] if self._fixed else self._made[1] if self._open else None
        if not card:
            return None
        count = len(card.lines)
        first = self._first = max(min(self._first, count - LINES_SHOWN), 0)
        keys = [card.keys or "Up Down  scroll" * (count > LINES_SHOWN), "Enter  go on" if self._fixed else "Esc  close"]
        return card._replace(
            lines=card.lines[first : first + LINES_SHOWN],
            keys="      ".join(filter(None, keys)),
            in_view=(first / count, (first + LINES_SHOWN) / count) if count > LINES_SHOWN else None,
        )

    def _push(self, card: Card) -> None:
        self._first *= bool(self._fixed)
        self._fixed.append(card)

    def _workings(self) -> list[int]:
        return [train.working for train in self._ask(ListTrains())]

    def _make(self) -> Card | None:
        ask = self._ask
        if self._open == Action.TRAINS:
            trains = ask(ListTrains())
            self._chosen = trains[0].working if trains and self._chosen < 0 else self._chosen
            return cards.trains_card(trains, self._chosen, metric=self._metric)
        if self._open == Action.SCHEDULE:
            briefing = ask(views.ReadBriefing())
            return cards.schedule_card(briefing.taken_over or briefing.title, ask(views.ReadSchedule()))
        if self._open == Action.RESULT:
            return cards.result_card(ask(views.TakeResult()), shared=self._shared)
        return cards.briefing_card(ask(views.ReadBriefing()), ask(views.ReadNotices()))
