"""Tells the right-hand road of some points from the left. It needs no kernel, so the scenery's workers use it too."""

import numpy as np

from simulator.track.layout import Layout
from simulator.track.stretch import Stretch

_ROADS_APART_M = 25.0
"""How far past the toe the two roads of a junction are compared, to tell left from right."""


def right_exit(layout: Layout, junction: int) -> int:
    """As seen from the toe. A junction that a damaged database joins to no track is given exit 1."""
    graph = layout.graph
    if not len(trunks := np.flatnonzero((graph.junction == junction) & (graph.trailing_exit < 0))):
        return 1
    trunk = int(trunks[0])
    roads = [Stretch(layout, (trunk, way), -float(graph.length_m[trunk])) for way in graph.onward[trunk].tolist()]
    (first_m, ahead), (second_m, _) = (road.points_at(_ROADS_APART_M) for road in roads)
    east_m, _, north_m = second_m - first_m
    return int(east_m * ahead[2] - north_m * ahead[0] > 0)
