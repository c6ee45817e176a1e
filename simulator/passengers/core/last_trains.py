"""The latest that one can leave each station and still get to each other, by the trains as they are booked.

Routes know only how often lines run, so without this people would set out for a connection that has stopped running.
It is one backward scan of all the departures.
"""

import numpy as np

from common.arrays import F64, I32, Bools
from simulator.passengers.core.network import Cargo, Network


def last_trains_s(network: Network, cargo: Cargo, walks: I32) -> F64:
    """(source, destination), and minus infinity where there is no way. `walks` are from, to and seconds."""
    count = len(network.stations.names)
    leaving_s = np.full((count, count), -np.inf)
    alighting_s = np.where(np.eye(count, dtype=bool), np.inf, -np.inf)
    walks_to: dict[int, list[tuple[int, int]]] = {station: [(station, 0)] for station in range(count)}
    for start, end, walk_s in walks.tolist():
        alighting_s[start, end] = np.inf
        walks_to[end].append((start, walk_s))
    visits = np.delete(np.arange(len(network.trip)), network.first_visit[1:] - 1)
    visits = visits[network.carries[cargo, network.line[network.call[visits]]]]
    stations, trips = network.station[network.call].tolist(), network.trip.tolist()
    reaches: dict[int, Bools] = {}
    for visit in visits[np.lexsort((visits, network.departure_s[visits]))][::-1].tolist():
        here, leaves_s = stations[visit], network.departure_s[visit]
        reached = alighting_s[stations[visit + 1]] >= network.arrival_s[visit + 1]
        reached = reaches[trips[visit]] = reached | reaches.get(trips[visit], False)
        if (is_new := reached & (leaving_s[here] == -np.inf)).any():
            leaving_s[here, is_new] = leaves_s
            for start, walk_s in walks_to[here]:
                alighting_s[start, is_new] = np.maximum(alighting_s[start, is_new], leaves_s - walk_s)
    return leaving_s
