"""The one log that takes every warning about content.

Call `warn` or one of its three variants from any thread, say what was done instead, and carry on. Repeats are grouped
into one line with a count. Worker processes and tests gather their own with `collecting()`, and a worker's list is
handed to `report` in the main process.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import Enum, auto
from pathlib import Path

import msgspec

from common.errors import ContentError, place

IS_MISSING = " is missing; "


class Kind(Enum):
    FAULT = auto()
    MISSING = auto()
    """Says only that a file is not there, so it is one problem whichever file met it."""
    SALVAGED = auto()
    """Moot, and withdrawn, if the file then proves unusable."""


class Problem(msgspec.Struct, frozen=True):
    """`line` is 0 where there is none. `lacks` is the missing file that the message tells of, case-folded."""

    file: str
    line: int
    message: str
    lacks: str = ""
    count: int = 1
    kind: Kind = Kind.FAULT

    def __str__(self) -> str:
        times = f" ({self.count} times)" if self.count > 1 else ""
        return " ".join(f"{place(self.file, self.line)}: {self.message}{times}".splitlines())


class WarningsLog:
    """Problems in order of first appearance, grouped."""

    def __init__(self) -> None:
        self._groups: dict[tuple[str, str], Problem] = {}
        self._salvaged: dict[str, set[str]] = {}

    def add(self, problem: Problem) -> None:
        key = (problem.lacks, "") if problem.kind is Kind.MISSING else (problem.file, problem.message)
        first = self._groups.get(key)
        self._groups[key] = msgspec.structs.replace(first, count=first.count + problem.count) if first else problem
        if problem.kind is Kind.SALVAGED:
            self._salvaged.setdefault(problem.file, set()).add(problem.message)

    def withdraw_salvage(self, file: str) -> None:
        for message in self._salvaged.pop(file, ()):
            self._groups.pop((file, message), None)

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
    current_log().add(Problem(str(file), line, message, lacks.casefold()))


def warn_salvaged(file: Path | str, message: str) -> None:
    """Of damage that a reader works round, in a file that may yet be given up as a whole."""
    current_log().add(Problem(str(file), 0, message, kind=Kind.SALVAGED))


def warn_missing(name: str, instead: str, *, used_by: Path | str, line: int = 0, count: int = 1) -> None:
    """A file that `used_by` names is not there. All uses of one name make one line, which cites the first."""
    current_log().add(Problem(str(used_by), line, f"{name}{IS_MISSING}{instead}", name.casefold(), count, Kind.MISSING))


def warn_unusable(error: ContentError, instead: str) -> None:
    current_log().withdraw_salvage(error.file)
    warn(error.file, f"{error.reason}; {instead}", error.line, error.lacks)
