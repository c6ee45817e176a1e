"""Decides what the HUD shows, on the updater: which panels are open, which messages are still fresh, and the figures.

Figures are put into words ten times a second, and at once after a key. Faster would only be harder to read.
"""

from typing import Protocol

from physics.controls import Control
from simulator.queries import AlongTrain, Ask, LookAhead
from simulator.snapshot import Snapshot
from viewer3d.frame import Driving, Groups, Hud, Row
from viewer3d.panels import cards, coach, readouts
from viewer3d.panels.card_stack import CardStack
from viewer3d.panels.monitor import REACH_M, monitor_of
from viewer3d.panels.notes import MOST_MESSAGES, Notes
from viewer3d.roles.bindings import Role, Situation
from viewer3d.roles.keys import Action, KeyNames

_REFRESH_S = 0.1
_PAUSED = {"pause": "Go on", "help": "Keys", "save": "Save", "quit": "Quit"}


class Player(Protocol):
    @property
    def situation(self) -> Situation: ...
    def prompt(self, keys: KeyNames, *, metric: bool) -> Groups: ...


class Dashboard:
    def __init__(
        self,
        ask: Ask,
        snapshot: Snapshot,
        player: Player,
        keys: KeyNames,
        *,
        shown: bool,
        metric: bool,
        hint: bool,
        attended: bool,
        shared: bool,
    ) -> None:
        self.cards = CardStack(ask, snapshot, metric=metric, attended=attended, shared=shared)
        self._ask, self._metric, self._is_coaching = ask, metric, hint
        self._player, self._keys = player, keys
        self._open = dict.fromkeys((Action.HELP, Action.FORCES, Action.THREADS, Action.GAUGES), False)
        self._open |= {Action.HUD: shown, Action.MONITOR: True}
        self.notes = Notes()
        self._now_s = self._stale_at_s = 0.0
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

    def say(self, text: str, least_s: float = 0.0) -> None:
        self.notes.say(text, least_s)

    def refresh(self) -> None:
        self._stale_at_s = 0.0

    def hud(self, snapshot: Snapshot, real_s: float, time_speed: float, *, replaying: bool, at_desk: bool) -> Hud:
        """`time_speed` is 0 while paused. `at_desk` is while a cab is drawn round the player."""
        self._now_s += real_s
        self.notes.pass_time(real_s)
        if self._now_s < self._stale_at_s:
            return self._hud
        self._stale_at_s = self._now_s + _REFRESH_S
        self._listen(snapshot, replaying)
        cab, shown, metric = snapshot.cab, self._open[Action.HUD], self._metric
        self._is_coaching &= cab.distance_m < 1 and not cab.autopilot and not replaying
        self.hint = None
        self._hud = Hud(
            graphs=readouts.graphs(self._ask(AlongTrain()), metric=metric) if self._open[Action.FORCES] else (),
            card=self.cards.card(self._now_s),
            help=self._keys.help(self._player.situation) if self._open[Action.HELP] else (),
            show_threads=self._open[Action.THREADS],
        )
        if shown:
            ahead, stop = self._ask(LookAhead(REACH_M)), snapshot.activity.next_stop
            badges = {"Replay": replaying, "Autopilot": cab.autopilot, "Manual": cab.manual}
            badges[f"{time_speed:g}x"] = time_speed not in (0, 1)
            driving = readouts.driving(cab, snapshot.clock_s, tuple(filter(badges.get, badges)), metric=metric)
            waiting = (readouts.in_units(ahead.waiting, metric),) * bool(
                ahead.waiting and ahead.waiting not in cab.advice
            )
            self._hud = self._hud._replace(
                driving=self._fitted(driving, at_desk, by_hand=not (cab.autopilot or replaying)),
                monitor=monitor_of(ahead, cab.speed_mps, cab.limit_mps, metric=metric, short=at_desk)
                if self._open[Action.MONITOR]
                else None,
                next_stop=cards.next_stop(stop, snapshot.clock_s) if stop else None,
                messages=waiting + self.notes.latest(MOST_MESSAGES - at_desk),
                at_desk=at_desk,
                paused=not time_speed,
                paused_keys=() if time_speed else tuple(Row(does, self._keys.of(id_)) for id_, does in _PAUSED.items()),
                prompt=self._player.prompt(self._keys, metric=metric),
            )
        return self._hud

    def _fitted(self, driving: Driving, at_desk: bool, *, by_hand: bool) -> Driving:
        """To the player: with the key that answers its advice, and out of the way of what is close by."""
        if by_hand and (step := coach.step_for(driving.advice)):
            advice = step.lesson if self._is_coaching and step.lesson else driving.advice
            driving = driving._replace(advice=advice, advice_keys=self._keys.with_pad(*step.ids))
            self.hint = step.control if self._is_coaching else None
        role = self._player.situation.role
        if (at_desk or role in (Role.PASSENGER, Role.BRAKEMAN)) and not self._open[Action.GAUGES]:
            return driving._replace(strip=readouts.strip(driving, firing=role == Role.FIREMAN))
        return driving

    def _listen(self, snapshot: Snapshot, replaying: bool) -> None:
        if self.notes.is_behind:
            self.cards.catch_up(snapshot)
        self.notes.listen(snapshot, self._metric)
        for text, show_s in self.cards.listen(snapshot, shown=self._open[Action.HUD], may_hold=not replaying):
            self.say(text, show_s)
