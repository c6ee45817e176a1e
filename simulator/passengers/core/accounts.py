"""What is counted as people travel: journeys, fares, loads, the log of refusals, and the custom that service wins."""

from typing import NamedTuple

import msgspec
import numpy as np

from common.arrays import F64, Records
from simulator.passengers.core.network import Cargo

MOST_REFUSALS = 200

_LEAST_CUSTOM = 0.4
_FICKLENESS = 0.35
"""How much of the way a station's custom moves in a day, towards what that day's service deserves."""


class Refusal(NamedTuple):
    """Some let a train go, because another is a better way to their next change. Costs are in points."""

    clock_s: float
    trip: int
    station: int
    next_station: int
    people: int
    cost: float
    best: float
    margin: int


class Accounts(msgspec.Struct):
    """The first three are by cargo. Each leg of a round trip is a journey of its own."""

    drawn: list[int]
    arrived: list[int]
    gave_up: list[int]
    fares: list[int]
    """By trip."""
    boarded: list[int]
    leaving: list[int]
    left_behind: list[int]
    """These three count passengers, by visit."""
    tonnes: list[int]
    """Of goods that left, by visit."""
    custom: list[float]
    """By station: the share of its possible travellers that still come."""
    pleased: list[int]
    upset: list[int]
    """Today's journeys, by the station where they began."""
    refusals: list[Refusal] = []

    @classmethod
    def opened(cls, stations: int, trips: int, visits: int) -> "Accounts":
        zeros = (*[len(Cargo)] * 3, trips, *[visits] * 4)
        drawn, arrived, gave_up, fares, boarded, leaving, left, tonnes = ([0] * count for count in zeros)
        custom, pleased, upset = [1.0] * stations, [0] * stations, [0] * stations
        return cls(drawn, arrived, gave_up, fares, boarded, leaving, left, tonnes, custom, pleased, upset)

    def judge(self, people: Records, *, gave_up: bool) -> None:
        is_upset = people["upset"].astype(bool) | gave_up
        add_up(self.upset, people["origin"][is_upset])
        add_up(self.pleased, people["origin"][~is_upset])

    def tomorrows_custom(self) -> F64:
        pleased, custom = np.array(self.pleased), np.array(self.custom)
        judged = pleased + self.upset
        deserved = _LEAST_CUSTOM + (1 - _LEAST_CUSTOM) * pleased / np.maximum(judged, 1)
        return np.where(judged > 0, custom + _FICKLENESS * (deserved - custom), custom)

    def close_day(self) -> None:
        self.custom = self.tomorrows_custom().tolist()
        self.pleased, self.upset = [0] * len(self.custom), [0] * len(self.custom)


def add_up(totals: list[int], indices: Records) -> None:
    counts = np.bincount(indices)
    for index in counts.nonzero()[0].tolist():
        totals[index] += int(counts[index])
