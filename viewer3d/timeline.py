"""The keys that work on time itself, in any view: faster, slower, save, and going back."""

from typing import Protocol

from viewer3d.pace import Pace
from viewer3d.panels.notes import Notes
from viewer3d.roles.keys import Action

REWIND_S = 30.0
_FACTORS = {Action.FASTER: 2.0, Action.SLOWER: 0.5}


class Saves(Protocol):
    @property
    def is_replaying(self) -> bool: ...
    def save(self) -> None: ...
    def rewind(self, seconds: float) -> float | None:
        """None if it cannot, and then `news` says why."""

    def news(self) -> list[str]: ...


class Timeline:
    ACTIONS = (Action.SAVE, Action.REWIND, Action.FASTER, Action.SLOWER, Action.NORMAL_SPEED)

    def __init__(self, pace: Pace, saves: Saves | None, notes: Notes) -> None:
        self._pace, self._saves, self._notes = pace, saves, notes
        self.is_replaying = bool(saves and saves.is_replaying)

    def act(self, action: Action) -> None:
        if action not in (Action.SAVE, Action.REWIND):
            speed = self._pace.speed * _FACTORS[action] if action in _FACTORS else 1.0
            self._notes.say(self._pace.set_speed(speed))
        elif self._saves:
            self._saves.save() if action == Action.SAVE else self._rewind(self._saves)

    def listen(self) -> None:
        """Each frame: tells how saves have gone, and when a replay ends."""
        if self._saves:
            for text in self._saves.news():
                self._notes.say(text)
            if self.is_replaying and not self._saves.is_replaying:
                self.is_replaying = False
                self._notes.say("The replay is over: the train is yours")

    def _rewind(self, saves: Saves) -> None:
        if (back_s := saves.rewind(REWIND_S)) is None:
            return
        self._notes.went_back()
        self._notes.say(f"Back {back_s:.0f} seconds" if back_s >= REWIND_S - 0.5 else "Back at the start")
