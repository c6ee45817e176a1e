"""Decides what the HUD shows, on the updater: which panels are open, which messages are still fresh, and the figures.

Figures are put into words ten times a second, and at once after a key. Faster would only be harder to read.
"""

from collections.abc import Callable

from simulator.queries import TrainForces
from simulator.snapshot import Snapshot
from viewer3d.frame import Hud
from viewer3d.panels import readouts
from viewer3d.panels.loading import HOW_TO_START
from viewer3d.roles.keys import Action, help_for

_REFRESH_S = 0.1
_MESSAGE_S, _PER_LETTER_S = 1.5, 0.06
_MOST_MESSAGES = 3


class Dashboard:
    def __init__(self, *, shown: bool, metric: bool, hint: bool) -> None:
        self._metric, self._hint = metric, hint
        self._open = {Action.HUD: shown, Action.HELP: False, Action.NEXT_PAGE: False, Action.THREADS: False}
        self._messages: dict[str, float] = {}
        self._heard = 0
        self._now_s = self._stale_at_s = 0.0
        self._hud = Hud()

    def toggle(self, panel: Action) -> None:
        self._open[panel] = not self._open[panel]

    def close_help(self) -> bool:
        was_open, self._open[Action.HELP] = self._open[Action.HELP], False
        return was_open

    def say(self, text: str) -> None:
        """It replaces what was last said under the same heading, as in "Throttle: Notch 2"."""
        heading = text.partition(":")[0]
        self._messages = {
            said: until_s for said, until_s in self._messages.items() if said.partition(":")[0] != heading
        }
        self._messages[text] = self._now_s + _MESSAGE_S + _PER_LETTER_S * len(text)

    def refresh(self) -> None:
        self._stale_at_s = 0.0

    def hud(self, snapshot: Snapshot, real_s: float, time_speed: float, forces: Callable[[], TrainForces]) -> Hud:
        """`time_speed` is 0 while paused."""
        self._now_s += real_s
        if self._now_s < self._stale_at_s:
            return self._hud
        self._stale_at_s = self._now_s + _REFRESH_S
        for message in snapshot.messages:
            if message.number > self._heard:
                self._heard = message.number
                self.say(message.text)
        self._messages = {text: until_s for text, until_s in self._messages.items() if until_s > self._now_s}
        cab, shown = snapshot.cab, self._open[Action.HUD]
        self._hint = self._hint and cab.distance_m < 1 and not cab.autopilot
        badges = ("Autopilot",) * cab.autopilot + (f"{time_speed:g}x",) * (time_speed not in (0, 1))
        self._hud = Hud(
            driving=readouts.driving(cab, snapshot.clock_s, badges, metric=self._metric) if shown else None,
            graphs=readouts.graphs(forces(), metric=self._metric) if self._open[Action.NEXT_PAGE] else (),
            messages=(HOW_TO_START,) * self._hint + tuple(self._messages)[-_MOST_MESSAGES:] if shown else (),
            help=help_for(snapshot.trains[cab.train].cars[cab.car].car_class) if self._open[Action.HELP] else (),
            paused=not time_speed and shown,
            show_threads=self._open[Action.THREADS],
        )
        return self._hud
