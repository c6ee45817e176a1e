"""Events that come round as wheels roll: a steam engine's beats, and axles crossing rail joints.

They are found a little before they are due, each with its delay, so that their timing is finer than a tick.
"""

from bisect import bisect
from collections.abc import Sequence

from viewer3d.sound.emitters import Cue
from viewer3d.sound.streams import TICK_S

_AHEAD_S = 1.5 * TICK_S


class Rhythm:
    def __init__(self, first_event: int, period_m: float, marks_m: Sequence[float]) -> None:
        """The events are numbered in the order in which their marks come when rolling forward."""
        self._first_event, self._period_m = first_event, period_m
        self._marks_m = sorted(mark_m % period_m for mark_m in marks_m)
        self._passed: int | None = None

    def due(self, rolled_m: float, speed_mps: float) -> list[Cue]:
        turns, rest_m = divmod(rolled_m + speed_mps * _AHEAD_S, self._period_m)
        count = len(self._marks_m)
        before, passed = self._passed, int(turns) * count + bisect(self._marks_m, rest_m)
        if before is None or abs(passed - before) > count:
            self._passed = passed
            return []
        if (passed - before) * speed_mps <= 0:
            return []
        self._passed = passed
        cues: list[Cue] = []
        for mark in range(min(before, passed), max(before, passed)):
            at_m = mark // count * self._period_m + self._marks_m[mark % count]
            cues.append((self._first_event + mark % count, max((at_m - rolled_m) / speed_mps, 0.0)))
        return cues
