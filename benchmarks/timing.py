"""CPU time, which other programs on the machine disturb far less than they do the clock's."""

import statistics
import time
from collections.abc import Callable
from typing import Any


def cpu_s(work: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    began_s = clock()
    work()
    return clock() - began_s


def median_cpu_s(work: Callable[[], object], tries: int = 5) -> float:
    return statistics.median(cpu_s(work) for _ in range(tries))


class Stopwatch:
    """Adds up the calling thread's time in the functions that it has wrapped."""

    def __init__(self) -> None:
        self._spent_s = 0.0

    def timed(self, work: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            began_s = time.thread_time()
            result = work(*arguments)
            self._spent_s += time.thread_time() - began_s
            return result

        return call

    def time_methods(self, owner: object, *names: str) -> None:
        for name in names:
            setattr(owner, name, self.timed(getattr(owner, name)))

    def take_ms(self) -> float:
        """Since the last time."""
        spent_s, self._spent_s = self._spent_s, 0.0
        return 1000 * spent_s
