"""Temporary speed limits: the zones of an activity, placed on the track and laid over a train's other limits."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from common.units import KMH
from common.warnings_log import warn
from simulator.track.graph import Graph, Place
from simulator.track.layout import Layout
from simulator.track.limits import Limits

DEFAULT_LIMIT_MPS = 20 * KMH
"""For a route that gives no `TempRestrictedSpeed`."""

_TRACK_WITHIN_M = 25.0


class Zone(NamedTuple):
    """Along a way, or along a train's line."""

    from_m: float
    to_m: float
    limit_mps: float


def restricted_zones(
    layout: Layout, ends_m: Iterable[tuple[ArrayLike, ArrayLike]], limit_mps: float, file: Path | str
) -> dict[int, list[Zone]]:
    """By way. A zone covers the shortest track between its two world positions, in both directions."""
    graph, zones = layout.graph, dict[int, list[Zone]]()
    limit_mps = limit_mps if limit_mps > 0 else DEFAULT_LIMIT_MPS
    for number, pair in enumerate(ends_m, 1):
        start, end = (layout.locate(np.asarray(point_m, np.float64), _TRACK_WITHIN_M) for point_m in pair)
        joins = _joins(graph, start, end) if start and end else ()
        pieces = min(joins, key=lambda join: sum(to_m - from_m for _, from_m, to_m in join), default=[])
        if not pieces:
            warn(file, f"no track joins the two ends of restricted zone {number}; leaving it out")
        for way, from_m, to_m in pieces:
            length_m = float(graph.length_m[way])
            zones.setdefault(way, []).append(Zone(from_m, to_m, limit_mps))
            zones.setdefault(way ^ 1, []).append(Zone(length_m - to_m, length_m - from_m, limit_mps))
    return zones


def _joins(graph: Graph, start: Place, end: Place) -> Iterator[list[tuple[int, float, float]]]:
    """Each run from one place to the other, as a way and two offsets for each piece."""
    for (first, from_m), (last, to_m) in product((start, graph.turned(start)), (end, graph.turned(end))):
        if first == last and from_m <= to_m:
            yield [(first, from_m, to_m)]
        elif route := graph.shortest_route(first, {last}):
            between = [(way, 0.0, float(graph.length_m[way])) for way in route[:-1]]
            yield [(first, from_m, float(graph.length_m[first])), *between, (last, 0.0, to_m)]


def spans_along(zones: Mapping[int, list[Zone]], ways: Sequence[int], bounds_m: Sequence[float]) -> list[Zone]:
    """The zones on a line whose `ways` start at `bounds_m`."""
    return [
        Zone(start_m + zone.from_m, start_m + zone.to_m, zone.limit_mps)
        for way, start_m in zip(ways, bounds_m, strict=False)
        for zone in zones.get(way, ())
    ]


def lowered(limits: Limits, spans: Iterable[tuple[float, float, float]]) -> Limits:
    """No limit within a span, which is two distances and a speed, is above that speed."""
    from_m, limit_mps = list(limits.from_m), list(limits.limit_mps)
    for start_m, end_m, top_mps in spans:
        for at_m in (start_m, end_m):
            index = bisect_right(from_m, at_m)
            if from_m[index - 1] != at_m:
                from_m.insert(index, at_m)
                limit_mps.insert(index, limit_mps[index - 1])
        for index in range(bisect_left(from_m, start_m), bisect_left(from_m, end_m)):
            limit_mps[index] = min(limit_mps[index], top_mps)
    return Limits(from_m, limit_mps)
