"""How long some work may go on: by the clock, or by a count of steps, which gives the same plan on any computer."""

import math
import time


class SpentError(Exception):
    """The work must end now."""


class Budget:
    def __init__(self, seconds: float | None, steps: int | None) -> None:
        self._ends_s = math.inf if seconds is None else time.monotonic() + seconds
        self._most = math.inf if steps is None else steps
        self.steps = 0

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > self._most or time.monotonic() > self._ends_s:
            raise SpentError
