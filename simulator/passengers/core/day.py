"""Runs a network's trips exactly as booked, with no railway under them: a day of a timetable in a moment."""

import numpy as np

from simulator.passengers.core.travellers import Travellers

FIRST_COMERS_S = 3600.0
"""People begin to come this long before the first train."""


def run_as_booked(travellers: Travellers) -> float:
    """Returns the clock at the end."""
    network = travellers.network
    count, clock_s = len(network.trip), 0.0
    times_s = np.concatenate([network.arrival_s, network.departure_s])
    visits = np.tile(np.arange(count), 2)
    for event in np.lexsort((visits, times_s)).tolist():
        visit, clock_s = event % count, float(times_s[event])
        trip = int(network.trip[visit])
        travellers.advance(clock_s)
        if event < count:
            travellers.arrive(visit, clock_s, loads=False)
        elif visit + 1 < network.first_visit[trip + 1]:
            travellers.depart(visit, clock_s)
        else:
            travellers.finish(trip)
    return clock_s
