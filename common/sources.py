"""Notes which files and folders a piece of work consults, so that `common.cache` knows what its result depends on.

Whatever opens a content file calls `note_source` first, as does a look-up that lists a folder or misses in it. Outside
`noting_sources` that does nothing. What is read once and kept in memory must be `remembered`, so that each later user
depends on its sources too.
"""

import functools
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

Stamp = tuple[int, int]

_LAPSED = (-2, -2)
_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")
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


def note_stamps(stamps: Mapping[str, Stamp]) -> None:
    """Sources as they were when they were read. One that has been read in two states matches no stamp again."""
    noted = _noted.get()
    if noted is not None:
        for source, stamp in stamps.items():
            if noted.setdefault(source, stamp) != stamp:
                noted[source] = _LAPSED


def remembered(function: Callable[_Arguments, _Result], most: int | None = 1) -> Callable[_Arguments, _Result]:
    """Keeps the last `most` results in memory, as `functools.lru_cache` does, with the sources of each."""

    @functools.lru_cache(most)
    def made(*args: Any, **kwargs: Any) -> tuple[_Result, dict[str, Stamp]]:
        with noting_sources() as sources:
            return function(*args, **kwargs), sources

    def recall(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        result, sources = made(*args, **kwargs)  # type: ignore[arg-type]
        note_stamps(sources)
        return result

    return recall


@contextmanager
def noting_sources() -> Iterator[dict[str, Stamp]]:
    noted: dict[str, Stamp] = {}
    token = _noted.set(noted)
    try:
        yield noted
    finally:
        _noted.reset(token)
        note_stamps(noted)
