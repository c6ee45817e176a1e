"""The train register: where each train has been, how late it is, and how long the signaller has kept it standing.

Positions are taken every few seconds and kept only where a train's line on the graph bends. Past a limit, the least
of the bends is dropped, so a day of any length takes a bounded room.
"""

import math
from collections.abc import Sequence

import msgspec

from simulator.activity.views import ScheduleRow, Served

Fix = tuple[int, int, int]
"""The clock in seconds, the leg, and the front's distance along it in metres."""

_ALL_FIXES, _FEWEST_FIXES, _MOST_FIXES = 8000, 12, 200
_STRAIGHT_M = 25.0
_FRESH_FIXES = 3
"""The latest are never dropped: a stand that has only begun may prove to be a long one."""


class Register(msgspec.Struct):
    traces: dict[int, list[Fix]] = {}
    delays_s: dict[int, float] = {}
    held_s: float = 0.0
    """For how long some train or other has been waiting for the signaller."""
    routes_set: int = 0
    refusals: int = 0
    has_signalled: bool = False

    def note(self, train: int, fix: Fix, workings: int) -> None:
        trace = self.traces.setdefault(train, [])
        if len(trace) > 1 and _bend_m(trace[-2], trace[-1], fix) < _STRAIGHT_M * _is_like(trace[-2], trace[-1], fix):
            trace.pop()
        trace.append(fix)
        if len(trace) > _FEWEST_FIXES and len(trace) > min(_ALL_FIXES // workings, _MOST_FIXES):
            areas_ms = list(map(_area_ms, trace, trace[1:-_FRESH_FIXES], trace[2:]))
            del trace[1 + areas_ms.index(min(areas_ms))]


def _is_like(before: Fix, fix: Fix, after: Fix) -> bool:
    """The start and the end of a stand are always kept."""
    return (before[2] == fix[2]) == (fix[2] == after[2])


def _bend_m(before: Fix, fix: Fix, after: Fix) -> float:
    """How far a fix is from where the two beside it would put the train."""
    if before[1] != after[1]:
        return math.inf
    share = (fix[0] - before[0]) / max(after[0] - before[0], 1)
    return abs(before[2] + share * (after[2] - before[2]) - fix[2])


def _area_ms(before: Fix, fix: Fix, after: Fix) -> float:
    """How much of the graph would change without it."""
    return _bend_m(before, fix, after) * (after[0] - before[0])


def lateness_s(rows: Sequence[ScheduleRow], clock_s: float | None) -> float | None:
    """At the last booked time that it has met; or at the next, if by `clock_s` it is already later than that."""
    late_s = None
    for row in (row for row in rows if row.served != Served.MISSED):
        for booked_s, actual_s in ((row.arrival_s, row.arrived_s), (row.departure_s, row.departed_s)):
            if booked_s is not None and actual_s is not None:
                late_s = max(actual_s - booked_s, 0.0)
            elif booked_s is not None and not (row is rows[-1] and row.arrived_s is not None):
                return late_s if clock_s is None else max(late_s or 0.0, clock_s - booked_s)
    return late_s
