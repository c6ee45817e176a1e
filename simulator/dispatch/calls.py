"""How far a train has come through its stops. The rules are the same whoever drives it.

Distances are along the leg, so a train that is sent through a loop stops alongside its platform.
"""

import math
from collections.abc import Callable

import msgspec

from simulator.dispatch.working import Await, Happening, Report, Stop, Working

_MISSED_BY_M = 200.0
_NEAR_ENOUGH_M = 5.0
_DRAWING_UP_M = 30.0
_MOVED_M = 0.5
_WAITING_WITHIN_M = 100.0


def middle_m(stop: Stop) -> float:
    return (stop.from_m + stop.to_m) / 2


def stopping_place_m(stop: Stop, length_m: float) -> float:
    """For the front of a train that is centred on the platform."""
    return middle_m(stop) + length_m / 2 if stop.to_m > stop.from_m else stop.from_m


class Calls(msgspec.Struct):
    leave_s: float
    """The train is to stand until then."""
    stop: int = 0
    """The one that it stands at, or else the next."""
    is_calling: bool = False
    place_m: float | None = None
    """Where its front is to stop, once it has been granted the track there."""
    furthest_m: float = 0.0
    """Of that place and where it arrived."""
    stood_m: tuple[float, float] | None = None
    """While it calls: where its front last stood, and where it should have."""
    awaited: int = 0
    """How many of the stop's waits for other trains are over."""
    releases: dict[int, float] = {}

    def on_leg(self, working: Working, leg: int, later: int = 0) -> Stop | None:
        stops, index = working.stops, self.stop + later
        return stops[index] if index < len(stops) and stops[index].leg == leg else None

    def approach(
        self,
        number: int,
        working: Working,
        leg: int,
        span_m: tuple[float, float],
        is_standing: bool,
        is_loose: bool,
        clock_s: float,
    ) -> list[Report]:
        """Notes an arrival, and any stops that were missed. `is_loose` accepts a train anywhere at the platform."""
        (rear_m, front_m), reports = span_m, []
        if self.stood_m and is_standing and is_loose and abs(front_m - self.stood_m[0]) > _MOVED_M:
            self.stood_m = front_m, self.stood_m[1]
            reports.append(Report(Happening.DREW_UP, number, clock_s, self.stop, front_m - self.stood_m[1]))
        while self.stop < len(working.stops) and not self.is_calling:
            stop = working.stops[self.stop]
            if stop.leg < leg or (stop.leg == leg and rear_m > stop.to_m + _MISSED_BY_M):
                reports.append(Report(Happening.MISSED, number, clock_s, self.stop))
                self._go_on()
                continue
            if stop.leg == leg and is_standing:
                place_m = stopping_place_m(stop, front_m - rear_m) if self.place_m is None else self.place_m
                alongside_m = stop.from_m + min(front_m - rear_m, stop.to_m - stop.from_m) / 2
                earliest_m = alongside_m if stop.station else stop.from_m - _WAITING_WITHIN_M
                if front_m >= place_m - _NEAR_ENOUGH_M or (is_loose and front_m >= earliest_m):
                    reports.append(Report(Happening.ARRIVED, number, clock_s, self.stop, front_m - place_m))
                    self.is_calling, self.furthest_m = True, max(front_m, place_m)
                    self.stood_m = front_m, place_m
                    self.leave_s = max(self.leave_s, clock_s + stop.dwell_s, stop.departure_s or 0.0)
            break
        return reports

    def ready_s(self, working: Working, clock_s: float, has_passed: Callable[[Await], bool]) -> float:
        """When the train may go on; infinite while it waits for another."""
        if not self.is_calling:
            return self.leave_s
        if self.stop in self.releases:
            return self.releases[self.stop]
        for wait in working.stops[self.stop].awaits[self.awaited :]:
            if has_passed(wait):
                self.leave_s = max(self.leave_s, clock_s + wait.extra_s)
            elif clock_s < wait.until_s:
                return math.inf
            self.awaited += 1
        return self.leave_s

    def has_left(self, working: Working, leg: int, front_m: float, clock_s: float) -> bool:
        """For a driver who may only be drawing up to the mark, or setting back to it."""
        beyond_m = _DRAWING_UP_M if clock_s < self.leave_s else 0.0
        return working.stops[self.stop].leg != leg or front_m > self.furthest_m + beyond_m

    def is_awaiting(self, working: Working) -> bool:
        return self.is_calling and self.awaited < len(working.stops[self.stop].awaits)

    def depart(self, number: int, clock_s: float) -> Report:
        report = Report(Happening.DEPARTED, number, clock_s, self.stop)
        self._go_on()
        self.leave_s = clock_s
        return report

    def _go_on(self) -> None:
        self.stop, self.is_calling, self.place_m, self.awaited = self.stop + 1, False, None, 0
        self.stood_m = None
