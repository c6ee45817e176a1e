"""How near trains are to level crossings. It follows from where trains are, so there is nothing to save.

Each barrier has its own warning time and distance in the world file, and is closed while a train is within either.
"""

import math
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from simulator.signals.plan import Plan

_LONGEST_WARNING_S = 120.0
_NEAR_M = 500.0
_CLEAR_BY_M = 10.0
"""A crossing stays closed until a train is this far past it."""
_MOVING_MPS = 0.1

Running = tuple[Sequence[int], Sequence[float], float, float, float]
"""A train: the ways of its line, their bounds, and its rear, front and speed along that line."""


class CrossingApproach(NamedTuple):
    """The least of each over the trains that are on a crossing or moving towards it."""

    distance_m: float
    time_s: float


def crossing_approaches(plan: Plan, trains: Iterable[Running]) -> dict[int, CrossingApproach]:
    """By the crossing's item id, for those with a train near."""
    approaches: dict[int, CrossingApproach] = {}
    for ways, bounds_m, rear_m, front_m, speed_mps in trains if plan.crossings_on else ():
        reach_m = _NEAR_M + abs(speed_mps) * _LONGEST_WARNING_S
        low_m = rear_m - (reach_m if speed_mps < -_MOVING_MPS else _CLEAR_BY_M)
        high_m = front_m + (reach_m if speed_mps > _MOVING_MPS else _CLEAR_BY_M)
        for index in range(max(bisect_right(bounds_m, low_m) - 1, 0), min(bisect_right(bounds_m, high_m), len(ways))):
            for offset_m, item in plan.crossings_on.get(ways[index] & ~1, ()):
                at_m = bounds_m[index + 1] - offset_m if ways[index] & 1 else bounds_m[index] + offset_m
                if low_m <= at_m <= high_m:
                    distance_m = max(at_m - front_m - _CLEAR_BY_M, rear_m - _CLEAR_BY_M - at_m, 0.0)
                    time_s = distance_m / max(abs(speed_mps), _MOVING_MPS)
                    other = approaches.get(item, (math.inf, math.inf))
                    approaches[item] = CrossingApproach(min(distance_m, other[0]), min(time_s, other[1]))
    return approaches
