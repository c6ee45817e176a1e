"""The panel's line to the simulator, which may be remote: an answer may be a moment old, or not there yet."""

import math
from typing import Any, TypeVar

from simulator.commands import Command
from simulator.queries import NotYet, Query
from simulator.tower.views import TimeDistance
from viewer3d.flat.seam import Doors

_ANSWER_WITHIN_S = 3.0

_Answer = TypeVar("_Answer")


class Link:
    def __init__(self, simulator: Doors, *, is_hurried: bool) -> None:
        self._simulator, self.is_hurried = simulator, is_hurried
        """Frames are under way, so a part of an answer is better than a wait for all of it."""
        self._answers: dict[type, tuple[Query[Any], Any, float]] = {}
        self.now_s, self.sent_s = 0.0, -math.inf
        """In real time."""
        self.is_busy = self.has_put_off = False
        """In this frame: a question has been asked; and a further one has been left for the next."""

    def begin_frame(self, real_s: float) -> None:
        self.now_s += real_s
        self.is_busy = self.has_put_off = False

    @property
    def is_answered(self) -> bool:
        """The last command went so long ago that its answer must have come."""
        return self.now_s - self.sent_s > _ANSWER_WITHIN_S

    def send(self, command: Command) -> None:
        self._simulator.apply(command)
        self.sent_s = self.now_s
        self._answers = {kind: (request, answer, -math.inf) for kind, (request, answer, _) in self._answers.items()}

    def ask(self, request: Query[_Answer], fresh_s: float = 0.0) -> _Answer | None:
        """The last answer is kept for `fresh_s`, or until a command is sent. None until there is one.

        Questions that fall due together take a frame each.
        """
        asked, answer, asked_s = self._answers.get(type(request), (None, None, 0.0))
        kept: _Answer | None = answer if asked == request else None
        if kept is not None and (age_s := self.now_s - asked_s) < fresh_s * (1 + self.is_busy):
            self.has_put_off |= age_s >= fresh_s
            return kept
        try:
            kept = self._simulator.query(request)
        except NotYet:
            return kept
        is_partial = isinstance(kept, TimeDistance) and not kept.is_whole
        self._answers[type(request)] = request, kept, self.now_s - (fresh_s if is_partial else 0.0)
        self.is_busy, self.has_put_off = True, self.has_put_off or is_partial
        return kept
