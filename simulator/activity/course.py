"""Finds where along a train's legs it passes a platform or a waiting point, and keeps its times on one rising clock."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from common.clock import DAY_S
from common.warnings_log import warn
from msts.path import TrainPath
from simulator.activity.places import Berth
from simulator.dispatch.working import Stop
from simulator.track.itinerary import Leg
from simulator.track.layout import Layout
from simulator.track.stretch import Stretch

LEAST_DWELL_S = 20.0

_LONGEST_BERTH_M = 3000.0
_SHORTEST_BERTH_M = 10.0
_WAITING_POINT_WITHIN_M = 50.0
_UNTIL, _KEEP_CARS, _JOIN, _ASK_TO_PASS = 30_000, 40_000, 60_001, 60_002
"""Open Rails's codes for waiting points. Those above the last sound the horn, and are no stop."""


class Visit(NamedTuple):
    """One passing of a berth. Visits sort in the order in which they are reached."""

    leg: int
    from_m: float
    to_m: float
    run_m: float
    """From the start of the journey."""
    berth: Berth

    def is_after(self, other: "Visit | None") -> bool:
        return other is None or self[:2] > other[:2]

    def stop(self, arrival_s: float | None, departure_s: float | None, dwell_s: float) -> Stop:
        return Stop(
            leg=self.leg,
            from_m=self.from_m,
            to_m=self.to_m,
            station=self.berth.name,
            arrival_s=arrival_s,
            departure_s=departure_s,
            dwell_s=dwell_s,
        )


class Course:
    def __init__(self, layout: Layout, legs: Sequence[Leg]) -> None:
        self.legs = tuple(legs)
        self.stretches = [Stretch(layout, leg.ways, 0.0) for leg in legs]
        self._layout = layout

    def visits(self, berths: Iterable[Berth]) -> list[Visit]:
        """A path may end short of its last platform, so the whole of its last way counts."""
        visits, before_m = [], 0.0
        berths = list(berths)
        for number, (leg, stretch) in enumerate(zip(self.legs, self.stretches, strict=True)):
            end_m = stretch.bounds_m[-1] if number == len(self.legs) - 1 else leg.end_m
            for berth in berths:
                for from_m, to_m in spans_of(berth, stretch):
                    if to_m > leg.start_m and from_m < end_m:
                        visits.append(Visit(number, from_m, to_m, before_m + to_m - leg.start_m, berth))
            before_m += leg.end_m - leg.start_m
        return sorted(visits, key=lambda visit: visit[:3])

    def legs_reaching(self, stops: Iterable[Stop]) -> tuple[Leg, ...]:
        """The legs, with the last one lengthened if it ends short of a stop."""
        *earlier, last = self.legs
        ends_m = [stop.to_m for stop in stops if stop.leg == len(earlier)]
        end_m = min(max([last.end_m, *ends_m]), self.stretches[-1].bounds_m[-1])
        return (*earlier, msgspec.structs.replace(last, end_m=end_m))

    def waiting_points(self, path: TrainPath, file: Path, start_s: float) -> Iterator[tuple[Stop, int]]:
        """Each with its value in the file."""
        leg, passed_m = 0, self.legs[0].start_m - 1
        for node in path.main_line():
            if node.is_reversal and leg < len(self.legs) - 1:
                leg += 1
                passed_m = self.legs[leg].start_m - 1
            if node.wait is None or node.wait > _ASK_TO_PASS:
                continue
            place = self._layout.locate(np.array(node.position_m), _WAITING_POINT_WITHIN_M)
            ahead_m = [at_m for at_m, _ in self.stretches[leg].find(place) if at_m >= passed_m] if place else []
            if ahead_m:
                passed_m = min(ahead_m)
                yield _waiting(Stop(leg=leg, from_m=passed_m, to_m=passed_m), node.wait, file, start_s), node.wait
            else:
                warn(file, "a waiting point is not on the train's way; leaving it out")


def spans_of(berth: Berth, stretch: Stretch) -> Iterator[tuple[float, float]]:
    """Each time that the stretch passes it. A berth that runs over points may have only one end on the stretch."""
    found_m = sorted(at_m for end in dict.fromkeys(berth.ends) for at_m, _ in stretch.find(end))
    while found_m:
        first_m = last_m = found_m.pop(0)
        if found_m and found_m[0] - first_m < _LONGEST_BERTH_M:
            last_m = found_m.pop(0)
        yield min(first_m, last_m - _SHORTEST_BERTH_M), last_m


def on_rising_clock(time_s: float, previous_s: float) -> float:
    """A time that is over half a day before the previous one is on a later day."""
    return time_s + DAY_S * max(-((time_s + DAY_S / 2 - previous_s) // DAY_S), 0)


def rising(stops: Iterable[Stop], start_s: float) -> tuple[Stop, ...]:
    """Stops in the order that they are reached, with their times carried over midnight."""
    result, previous_s = [], start_s
    for stop in stops:
        times = {"arrival_s": stop.arrival_s, "departure_s": stop.departure_s}
        for name, time_s in times.items():
            if time_s is not None:
                times[name] = previous_s = on_rising_clock(time_s, previous_s)
        result.append(msgspec.structs.replace(stop, **times))
    return tuple(result)


def order_of(stop: Stop) -> tuple[int, float]:
    return stop.leg, stop.from_m + stop.to_m


def _waiting(stop: Stop, value: int, file: Path, start_s: float) -> Stop:
    if value < _UNTIL:
        return msgspec.structs.replace(stop, dwell_s=float(value))
    if value < _KEEP_CARS:
        hours, minutes = divmod(value - _UNTIL, 100)
        return msgspec.structs.replace(stop, departure_s=on_rising_clock(3600 * hours + 60 * minutes, start_s))
    if value == _ASK_TO_PASS:
        return msgspec.structs.replace(stop, asks_to_pass=True)
    action = "join another" if value == _JOIN else "divide"
    warn(file, f"waiting point {value} asks a train to {action}, which is not supported; it only stops")
    return msgspec.structs.replace(stop, dwell_s=float(value % 100))
