"""Notes which files a piece of work reads, so that `common.cache` knows what its result depends on.

Whatever opens a content file calls `note_source`; outside `noting_sources` that does nothing.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

_noted: ContextVar[list[Path | None] | None] = ContextVar("sources", default=None)


def note_source(file: Path | None) -> None:
    """None stands for a file that was looked for and not found: a result that lacks it must not be kept."""
    noted = _noted.get()
    if noted is not None:
        noted.append(file)


@contextmanager
def noting_sources() -> Iterator[list[Path | None]]:
    noted: list[Path | None] = []
    token = _noted.set(noted)
    try:
        yield noted
    finally:
        _noted.reset(token)
        for file in noted:
            note_source(file)
