"""A network as the graph of stations and lines that a general Dijkstra search needs, with its edges turned round."""

import numpy as np
from scipy.sparse import csr_array

from simulator.passengers.core.costs import Costs
from simulator.passengers.core.network import Network


def station_line_graph(network: Network, costs: Costs) -> csr_array:
    """The stations come first. Then there is a vertex for each call, which is arriving there on that line."""
    count = len(network.stations.names)
    calls = np.delete(np.arange(len(network.station)), network.first_call[:-1])
    ride, change = costs.ride[calls].astype(np.float64), costs.change[network.line[calls]]
    edges = (
        (network.station[calls], count + calls, 0 * ride),  # Getting off,
        (count + calls, count + calls - 1, ride),  # staying on,
        (count + calls, network.station[calls - 1], change + ride),  # and getting on.
    )
    start, end, cost = map(np.concatenate, zip(*edges, strict=True))
    return csr_array((cost, (start.astype(np.int32), end.astype(np.int32))), (count + len(network.station),) * 2)
