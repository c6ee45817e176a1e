"""Slow answers for a screen that is redrawn from scratch every frame.

Each frame asks `latest.get(...)` for what it wants to show, and gets None until a background thread has it. Only one
question is worked on at a time, so running down a list with the arrow keys does not pile up work.
"""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, ParamSpec, TypeVar

from run.background import in_background

_Question = ParamSpec("_Question")
_Answer = TypeVar("_Answer")


class Latest(Generic[_Question, _Answer]):
    def __init__(self, function: Callable[_Question, _Answer]) -> None:
        self._function = function
        self._asked: object = None
        self._future: Future[_Answer] | None = None

    @property
    def is_busy(self) -> bool:
        return self._future is not None and not self._future.done()

    def get(self, *args: _Question.args, **kwargs: _Question.kwargs) -> _Answer | None:
        """Raises whatever the function raised."""
        if self.is_busy:
            return None
        if self._future and self._asked == (args, kwargs):
            return self._future.result()
        self._asked = args, kwargs
        self._future = in_background("menu", lambda: self._function(*args, **kwargs))
        return None

    def forget(self) -> None:
        self._future = None
