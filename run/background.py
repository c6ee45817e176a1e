"""Runs a function on a thread of its own that cannot keep the program alive, and hands its outcome over."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

_Result = TypeVar("_Result")


def in_background(name: str, function: Callable[[], _Result]) -> Future[_Result]:
    """An executor's threads are joined at exit, which would hold up a player who quits during a long load."""
    future: Future[_Result] = Future()

    def run() -> None:
        try:
            future.set_result(function())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, name=name, daemon=True).start()
    return future
