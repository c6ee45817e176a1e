"""The track that a service's train covers, as a leg, as a line on the map, and as a path that Open Rails can follow."""

from collections.abc import Iterator, Sequence

import numpy as np

from common.arrays import F64
from msts.path import PathNode
from simulator.planner.route.hops import Hop, Hops
from simulator.track.graph import NONE
from simulator.track.layout import Layout
from simulator.track.stretch import Stretch, turned_ways

_SHORT_OF_BUFFERS_M = 10.0
_CLEAR_OF_POINTS_M = 1.0
_MAP_STEP_M = 100.0


def stretch_of(layout: Layout, hops: Hops, way: Sequence[Hop]) -> Stretch:
    """Distance 0 is the middle of the first spot."""
    ways = (way[0].ways[0], *(each for hop in way for each in hop.ways[1:]))
    return Stretch(layout, ways, -hops.places[way[0].start].offset_m)


def map_line_m(layout: Layout, hops: Hops, way: Sequence[Hop]) -> F64:
    length_m = sum(hop.length_m for hop in way)
    along_m = np.linspace(0, length_m, 2 + int(length_m / _MAP_STEP_M))
    return stretch_of(layout, hops, way).points_at(along_m)[0][:, ::2]


def path_nodes(layout: Layout, hops: Hops, way: Sequence[Hop], train_m: float) -> tuple[PathNode, ...]:
    """It takes in both platforms whole, and the train centred on each, so the way back starts where this ends."""
    first, last = hops.spots[way[0].start >> 1], hops.spots[way[-1].end >> 1]
    length_m, points = sum(hop.length_m for hop in way), layout.junctions.default_exit
    before_m, beyond_m = (max(train_m, spot.to_m - spot.from_m) / 2 for spot in (first, last))
    run, graph = stretch_of(layout, hops, way), layout.graph
    behind, ahead = (graph.through_line(end, points) for end in (run.ways[0] ^ 1, run.ways[-1]))
    from_m = run.bounds_m[0] - float(graph.length_m[behind].sum())
    stretch = Stretch(layout, [*turned_ways(behind), *run.ways, *ahead], from_m)
    start_m = _clear_of_points(stretch, max(-before_m, stretch.rear_buffer_m + _SHORT_OF_BUFFERS_M))
    end_m = _clear_of_points(stretch, min(length_m + beyond_m, stretch.front_buffer_m - _SHORT_OF_BUFFERS_M))
    places = list(_places(layout, stretch, start_m, end_m))
    return tuple(
        PathNode((x, y, z), is_junction, next_main=number if number < len(places) else None)
        for number, (point_m, is_junction) in enumerate(places, 1)
        for x, y, z in [point_m.round(3).tolist()]
    )


def _clear_of_points(stretch: Stretch, at_m: float) -> float:
    index = stretch.index_at(at_m)
    low_m, high_m = stretch.bounds_m[index : index + 2]
    margin_m = min(_CLEAR_OF_POINTS_M, (high_m - low_m) / 2)
    return min(max(at_m, low_m + margin_m), high_m - margin_m)


def _places(layout: Layout, stretch: Stretch, start_m: float, end_m: float) -> Iterator[tuple[F64, bool]]:
    """Every junction, and a point on any track that has a twin between the same two junctions."""
    graph, last = layout.graph, stretch.index_at(end_m)
    yield stretch.points_at(start_m)[0], False
    for index in range(stretch.index_at(start_m), last):
        way, following = stretch.ways[index : index + 2]
        if graph.junction[way] != NONE:
            yield layout.junctions.position_m[graph.junction[way]], True
        others = set(graph.onward[way].tolist()) - {following}
        if index + 1 < last and any(graph.junction[other] == graph.junction[following] for other in others):
            yield stretch.points_at(sum(stretch.bounds_m[index + 1 : index + 3]) / 2)[0], False
    yield stretch.points_at(end_m)[0], False
