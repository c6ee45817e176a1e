"""The one log that takes every warning about content.

Call `warn`, `warn_missing` or `warn_unusable` from any thread, say what was done instead, and carry on. Repeats are
grouped into one line with a count. Worker processes and tests gather their own with `collecting()`, and a worker's
list is handed to `report` in the main process.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

import msgspec

from common.errors import ContentError, place

IS_MISSING = " is missing; "
CUT_SHORT = "a block is cut short; using what there is of it"
"""Withdrawn if too little of the file is there to use."""


class Problem(msgspec.Struct, frozen=True):
    """`line` is 0 where there is none. Problems with one `subject` are one problem, whichever file met it."""

    file: str
    line: int
    message: str
    subject: str = ""
    count: int = 1
    lacks: str = ""
    """A missing file that the message tells of in words of its own. Unlike `subject`, it groups nothing."""

    def __str__(self) -> str:
        times = f" ({self.count} times)" if self.count > 1 else ""
        return " ".join(f"{place(self.file, self.line)}: {self.message}{times}".splitlines())


class WarningsLog:
    """Problems in order of first appearance, grouped."""

    def __init__(self) -> None:
        self._groups: dict[tuple[str, str], Problem] = {}

    def add(self, problem: Problem) -> None:
        key = (problem.subject, "") if problem.subject else (problem.file, problem.message)
        first = self._groups.get(key)
        self._groups[key] = msgspec.structs.replace(first, count=first.count + problem.count) if first else problem

    def withdraw(self, file: Path | str, message: str) -> None:
        self._groups.pop((str(file), message), None)

    def problems(self) -> list[Problem]:
        return list(self._groups.values())

    def lines(self) -> list[str]:
        return [str(problem) for problem in self.problems()]


_PROCESS_LOG = WarningsLog()
_current: ContextVar[WarningsLog] = ContextVar("warnings_log", default=_PROCESS_LOG)


def current_log() -> WarningsLog:
    return _current.get()


@contextmanager
def collecting() -> Iterator[WarningsLog]:
    """Diverts this thread's warnings into a fresh log."""
    log = WarningsLog()
    token = _current.set(log)
    try:
        yield log
    finally:
        _current.reset(token)


def report(problems: Iterable[Problem]) -> None:
    for problem in problems:
        current_log().add(problem)


def warn(file: Path | str, message: str, line: int = 0, lacks: str = "") -> None:
    """`message` says what is wrong and what was done instead: "Mass is 0; using 20 t"."""
    current_log().add(Problem(str(file), line, message, lacks=lacks))


def warn_missing(name: str, instead: str, *, used_by: Path | str, line: int = 0, count: int = 1) -> None:
    """A file that `used_by` names is not there. All uses of one name make one line, which cites the first."""
    current_log().add(Problem(str(used_by), line, f"{name}{IS_MISSING}{instead}", name.casefold(), count))


def warn_unusable(error: ContentError, instead: str) -> None:
    current_log().withdraw(error.file, CUT_SHORT)
    warn(error.file, f"{error.reason}; {instead}", error.line, error.lacks)
