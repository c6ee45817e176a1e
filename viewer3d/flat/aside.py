"""Work that would hold up a frame, such as an import or drafting a large station, is done aside, on its own thread.

    coming = desk.aside(partial(Board, layout, area))    # each later frame: `if coming.done(): coming.result()`

The work must touch only what never changes, and never the simulator.
"""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Protocol, TypeVar

_Made = TypeVar("_Made")

_THREAD = ThreadPoolExecutor(1, "aside")
"""It starts with its first job."""


class Aside(Protocol):
    def __call__(self, work: Callable[[], _Made], /) -> Future[_Made]: ...


def on_a_thread(work: Callable[[], _Made]) -> Future[_Made]:
    return _THREAD.submit(work)


def at_once(work: Callable[[], _Made]) -> Future[_Made]:
    """For when no frame is waiting."""
    done: Future[_Made] = Future()
    done.set_result(work())
    return done
