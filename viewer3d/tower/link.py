"""The panel's line to the simulator, which may be remote: an answer may be a moment old, or not there yet."""

import math
from typing import Any, TypeVar

from simulator.commands import Command
from simulator.queries import NotYet, Query
from viewer3d.flat.seam import Doors

_ANSWER_WITHIN_S = 3.0

_Answer = TypeVar("_Answer")


class Link:
    def __init__(self, simulator: Doors) -> None:
        self._simulator = simulator
        self._answers: dict[type, tuple[Query[Any], Any, float]] = {}
        self.now_s, self._sent_s = 0.0, -math.inf
        """In real time."""

    @property
    def is_answered(self) -> bool:
        """The last command went so long ago that its answer must have come."""
        return self.now_s - self._sent_s > _ANSWER_WITHIN_S

    def send(self, command: Command) -> None:
        self._simulator.apply(command)
        self._sent_s = self.now_s
        self._answers = {kind: (request, answer, -math.inf) for kind, (request, answer, _) in self._answers.items()}

    def ask(self, request: Query[_Answer], fresh_s: float = 0.0) -> _Answer | None:
        """The last answer is kept for `fresh_s`, or until a command is sent. None until there is one."""
        asked, answer, asked_s = self._answers.get(type(request), (None, None, 0.0))
        kept: _Answer | None = answer if asked == request else None
        if kept is None or self.now_s - asked_s >= fresh_s:
            try:
                kept = self._simulator.query(request)
            except NotYet:
                return kept
            self._answers[type(request)] = request, kept, self.now_s
        return kept
