"""Runs a network's trips exactly as booked, with no railway under them: a day of a timetable in a moment."""

import bisect
import math

import numpy as np

from simulator.passengers.core.network import Network
from simulator.passengers.core.travellers import Travellers

FIRST_COMERS_S = 3600.0
"""People begin to come this long before the first train."""


class AsBooked:
    """The arrivals and departures of the trips from `first_trip` on, in order. It has no state of its own."""

    def __init__(self, network: Network, first_trip: int = 0) -> None:
        self._count, first = len(network.trip), network.first_visit[first_trip]
        times_s, visits = np.concatenate([network.arrival_s, network.departure_s]), np.tile(np.arange(self._count), 2)
        events = np.lexsort((visits, times_s))
        events = events[visits[events] >= first]
        self._events: list[int] = events.tolist()
        self.times_s: list[float] = times_s[events].tolist()

    def run(self, travellers: Travellers, after_s: float = -math.inf, until_s: float = math.inf) -> None:
        network = travellers.network
        due = slice(bisect.bisect(self.times_s, after_s), bisect.bisect(self.times_s, until_s))
        for event, clock_s in zip(self._events[due], self.times_s[due], strict=True):
            visit = event % self._count
            trip = int(network.trip[visit])
            travellers.advance(clock_s)
            if event < self._count:
                travellers.arrive(visit, clock_s, loads=False)
            elif visit + 1 < network.first_visit[trip + 1]:
                travellers.depart(visit, clock_s)
            else:
                travellers.finish(trip)


def run_as_booked(travellers: Travellers) -> float:
    """Returns the clock at the end."""
    booked = AsBooked(travellers.network)
    booked.run(travellers)
    return max(booked.times_s, default=0.0)
