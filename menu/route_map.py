"""A route's track and stations as the menu's map shows them, and the way along that track through some points.

It comes from the track database alone, so a curve is drawn as the chords of its sections. The way is the shortest one,
which is near enough for a map: the game finds the true one.
"""

import contextlib
import functools
import heapq
import itertools
from collections import defaultdict
from pathlib import Path

import numpy as np

from common.arrays import F64, I64
from common.errors import ContentError
from common.warnings_log import collecting
from msts import catalog
from msts.route import Route, database_file
from msts.track_database import NodeKind, TrackDatabase
from viewer3d.ui.map_lines import Lines, nearest_segment

_MOST_WAYPOINTS = 400

_Spot = tuple[int, float]
"""A line, and metres along it."""


class RouteMap:
    """Positions are metres east and north."""

    def __init__(self, database: TrackDatabase) -> None:
        vectors = np.flatnonzero(database.nodes["kind"] == NodeKind.VECTOR)
        points_m, firsts = _points(database, vectors)
        self._lines = [points_m[first:end] for first, end in itertools.pairwise(firsts.tolist())]
        owners = np.arange(len(vectors)).repeat(np.diff(firsts))
        starts = np.flatnonzero(owners[:-1] == owners[1:])
        self._segments, self._line_of = np.vstack([points_m[starts].T, points_m[starts + 1].T]), owners[starts]
        self._index_of = starts - firsts[self._line_of]
        self._lengths_m = np.bincount(self._line_of, np.hypot(*self._segments[2:] - self._segments[:2]), len(vectors))
        self._ends = database.nodes["pins"][vectors, :2]
        self.track = Lines(self._lines)
        self.length_m = float(self._lengths_m.sum())
        self.places = _places(database)
        """Each station's middle, the largest first; and sidings, where `catalog.places` offers them."""

    def way(self, points_m: F64) -> F64:
        """Where no track joins two of the points, it goes straight."""
        points_m = points_m[np.linspace(0, len(points_m) - 1, min(len(points_m), _MOST_WAYPOINTS)).astype(int)]
        spots = [self._spot(point_m) for point_m in points_m] if self._segments.size else []
        pieces = [piece for pair in itertools.pairwise(spots) for piece in self._between(*pair)]
        return np.concatenate(pieces) if pieces else points_m

    @functools.cached_property
    def _at_node(self) -> dict[int, list[tuple[int, int]]]:
        """The lines that end at each, and which of their ends that is."""
        at_node = defaultdict(list)
        for place, node in enumerate(self._ends.ravel().tolist()):
            at_node[node].append(divmod(place, 2))
        return at_node

    def _along_m(self, line: int) -> F64:
        return np.append(0, np.hypot(*np.diff(self._lines[line], axis=0).T).cumsum())

    def _spot(self, point_m: F64) -> _Spot:
        segment, share, _ = nearest_segment(self._segments, *point_m)
        line, index = int(self._line_of[segment]), self._index_of[segment]
        start_m, end_m = self._along_m(line)[index : index + 2]
        return line, start_m + share * (end_m - start_m)

    def _between(self, start: _Spot, goal: _Spot) -> list[F64]:
        if start[0] == goal[0]:
            return [self._part(start[0], start[1], goal[1])]
        # Dijkstra's search. A step is the line that led to a node, where it was entered and left, and the node before.
        came: dict[int, tuple[int, float, float, int]] = {}
        queue = [self._step(0, *start, end, 0) for end in (0, 1)]
        heapq.heapify(queue)
        while queue and -1 not in came:
            gone_m, node, step = heapq.heappop(queue)
            if node and node not in came:
                came[node] = step
                for line, end in self._at_node.get(node, ()):
                    entry_m = end * self._lengths_m[line]
                    last = gone_m + abs(goal[1] - entry_m), -1, (line, entry_m, goal[1], node)
                    heapq.heappush(queue, last if line == goal[0] else self._step(gone_m, line, entry_m, 1 - end, node))
        pieces, node = [], -1
        while node in came:
            line, from_m, to_m, node = came[node]
            pieces.append(self._part(line, from_m, to_m))
        return pieces[::-1] or [self._part(line, at_m, at_m) for line, at_m in (start, goal)]

    def _step(
        self, gone_m: float, line: int, from_m: float, end: int, before: int
    ) -> tuple[float, int, tuple[int, float, float, int]]:
        to_m = end * self._lengths_m[line]
        return gone_m + abs(to_m - from_m), int(self._ends[line, end]), (line, from_m, to_m, before)

    def _part(self, line: int, from_m: float, to_m: float) -> F64:
        along_m, (low_m, high_m) = self._along_m(line), sorted((from_m, to_m))
        marks_m = np.concatenate([[low_m], along_m[(along_m > low_m) & (along_m < high_m)], [high_m]])
        points_m = np.column_stack([np.interp(marks_m, along_m, axis) for axis in self._lines[line].T])
        return points_m if from_m <= to_m else points_m[::-1]


def route_map(folder: Path, route: Route) -> RouteMap | None:
    if file := database_file(folder, route):
        with collecting(), contextlib.suppress(ContentError):
            return RouteMap(catalog.track_database(file))
    return None


def _points(database: TrackDatabase, vectors: I64) -> tuple[F64, I64]:
    """Each vector node as its sections' starts and the node at its far end; and where each begins, and one more."""
    nodes, bounds = database.nodes, database.section_bounds()
    beyond = nodes["pins"][vectors, 1]
    is_placed = np.isin(nodes["kind"][beyond], (NodeKind.END, NodeKind.JUNCTION))
    starts_m, ends_m = database.sections["position_m"][:, ::2], nodes["position_m"][beyond[is_placed], ::2]
    points_m = np.insert(starts_m, bounds[vectors[is_placed] + 1], ends_m, axis=0)
    return points_m, np.append(0, (np.diff(bounds)[vectors] + is_placed).cumsum())


def _places(database: TrackDatabase) -> dict[str, F64]:
    positions_m, places = database.items.places["position_m"][:, ::2], {}
    for name, items in sorted(catalog.place_items(database.items).items(), key=lambda place: -len(place[1])):
        if len(known_m := positions_m[items][np.isfinite(positions_m[items]).all(axis=1)]):
            places[name] = known_m[np.hypot(*(known_m - known_m.mean(axis=0)).T).argmin()]
    return places
