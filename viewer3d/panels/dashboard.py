"""Decides what the HUD shows, on the updater: which panels are open, which messages are still fresh, and the figures.

Figures are put into words ten times a second, and at once after a key. Faster would only be harder to read.
"""

from collections.abc import Callable
from typing import Any

from physics.controls import Control
from simulator.queries import AlongTrain, LookAhead, Query
from simulator.snapshot import Snapshot
from viewer3d.frame import Hud
from viewer3d.panels import cards, readouts
from viewer3d.panels.card_stack import CardStack
from viewer3d.panels.loading import HOW_TO_START
from viewer3d.panels.monitor import REACH_M, monitor_of
from viewer3d.roles.keys import Action, help_for

_REFRESH_S = 0.1
_MESSAGE_S, _PER_LETTER_S = 1.5, 0.06
_MOST_MESSAGES = 3


class Dashboard:
    def __init__(
        self,
        ask: Callable[[Query[Any]], Any],
        snapshot: Snapshot,
        *,
        shown: bool,
        metric: bool,
        hint: bool,
        attended: bool,
    ) -> None:
        self.cards = CardStack(ask, snapshot, metric=metric, attended=attended)
        self._ask, self._metric, self._hint = ask, metric, hint
        self._open = dict.fromkeys((Action.HELP, Action.NEXT_PAGE, Action.THREADS), False)
        self._open |= {Action.HUD: shown, Action.MONITOR: True}
        self._messages: dict[str, float] = {}
        self._heard = 0
        self._now_s = self._stale_at_s = 0.0
        self._is_behind = False
        self._hud = Hud()
        self.hint: Control | None = None
        """The handle that the player is being told to use."""

    def toggle(self, panel: Action) -> None:
        if panel in self._open:
            self._open[panel] = not self._open[panel]
        else:
            self._open[Action.HELP] = False
            self.cards.toggle(panel)

    def close_top(self) -> bool:
        """The help, or else a card. False if neither was open."""
        was_open, self._open[Action.HELP] = self._open[Action.HELP], False
        return was_open or self.cards.close()

    def went_back(self) -> None:
        """What the next snapshot has to tell is old news."""
        self._messages, self._is_behind = {}, True

    def say(self, text: str, least_s: float = 0.0) -> None:
        """It replaces what was last said under the same heading, as in "Throttle: Notch 2"."""
        heading = text.partition(":")[0]
        self._messages = {
            said: until_s for said, until_s in self._messages.items() if said.partition(":")[0] != heading
        }
        self._messages[text] = self._now_s + max(_MESSAGE_S + _PER_LETTER_S * len(text), least_s)

    def refresh(self) -> None:
        self._stale_at_s = 0.0

    def hud(self, snapshot: Snapshot, real_s: float, time_speed: float, *, replaying: bool) -> Hud:
        """`time_speed` is 0 while paused."""
        self._now_s += real_s
        if self._now_s < self._stale_at_s:
            return self._hud
        self._stale_at_s = self._now_s + _REFRESH_S
        self._listen(snapshot, replaying)
        cab, shown, metric = snapshot.cab, self._open[Action.HUD], self._metric
        self._hint = self._hint and cab.distance_m < 1 and not cab.autopilot and not replaying
        self._hud = Hud(
            graphs=readouts.graphs(self._ask(AlongTrain()), metric=metric) if self._open[Action.NEXT_PAGE] else (),
            card=self.cards.card(self._now_s),
            help=help_for(snapshot.trains[cab.train].cars[cab.car].car_class) if self._open[Action.HELP] else (),
            show_threads=self._open[Action.THREADS],
        )
        if shown:
            ahead, stop = self._ask(LookAhead(REACH_M)), snapshot.activity.next_stop
            badges = {"Replay": replaying, "Autopilot": cab.autopilot, "Manual": cab.manual}
            badges[f"{time_speed:g}x"] = time_speed not in (0, 1)
            driving = readouts.driving(cab, snapshot.clock_s, tuple(filter(badges.get, badges)), metric=metric)
            waiting = (ahead.waiting,) * bool(ahead.waiting and ahead.waiting not in cab.advice)
            self._hud = self._hud._replace(
                driving=driving,
                monitor=monitor_of(ahead, cab.speed_mps, cab.limit_mps, metric=metric)
                if self._open[Action.MONITOR]
                else None,
                next_stop=cards.next_stop(stop, snapshot.clock_s) if stop else None,
                messages=waiting + (HOW_TO_START,) * self._hint + tuple(self._messages)[-_MOST_MESSAGES:],
                paused=not time_speed,
            )
        return self._hud

    def _listen(self, snapshot: Snapshot, replaying: bool) -> None:
        if self._is_behind:
            self.cards.catch_up(snapshot)
        for message in snapshot.messages:
            if message.number > self._heard and not self._is_behind:
                self.say(message.text)
            self._heard = max(self._heard, message.number)
        self._is_behind = False
        for text, show_s in self.cards.listen(snapshot, shown=self._open[Action.HUD], may_hold=not replaying):
            self.say(text, show_s)
        self._messages = {text: until_s for text, until_s in self._messages.items() if until_s > self._now_s}
