"""Notes which files and folders a piece of work consults, so that `common.cache` knows what its result depends on.

Whatever opens a content file calls `note_source` first, as does a look-up that lists a folder or misses in it. Outside
`noting_sources` that does nothing.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

Stamp = tuple[int, int]

_noted: ContextVar[dict[str, Stamp] | None] = ContextVar("sources", default=None)


def stamp_of(source: Path | str) -> Stamp:
    """Size and time of last change. A folder's time changes when a name in it does."""
    try:
        status = os.stat(source)  # noqa: PTH116 (sources may be strings, and a Path costs more than the call)
    except (OSError, ValueError):
        return -1, -1
    return status.st_size, status.st_mtime_ns


def note_source(source: Path | str) -> None:
    noted = _noted.get()
    if noted is not None and str(source) not in noted:
        noted[str(source)] = stamp_of(source)


@contextmanager
def noting_sources() -> Iterator[dict[str, Stamp]]:
    noted: dict[str, Stamp] = {}
    token = _noted.set(noted)
    try:
        yield noted
    finally:
        _noted.reset(token)
        for source in noted:
            note_source(source)
