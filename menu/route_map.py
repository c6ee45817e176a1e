"""A route's track and stations as the menu's map shows them, and the way along that track through some points.

It comes from the track database alone, so a curve is drawn as the chords of its sections. The way is the shortest one,
which is near enough for a map: the game finds the true one.
"""

import contextlib
import heapq
import itertools
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from common.arrays import F64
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
        self._lines = list(_lines(database, vectors.tolist()))
        self._along_m = [np.append(0, np.hypot(*np.diff(line, axis=0).T).cumsum()) for line in self._lines]
        self._ends: list[list[int]] = database.nodes["pins"][vectors, :2].tolist()
        self._at_node: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for line, nodes in enumerate(self._ends):
            for end, node in enumerate(nodes):
                if node:
                    self._at_node[node].append((line, end))
        self._spots = [(line, index) for line, points in enumerate(self._lines) for index in range(len(points) - 1)]
        self._segments = np.concatenate([np.empty((0, 4)), *(np.hstack([p[:-1], p[1:]]) for p in self._lines)]).T.copy()
        self.track = Lines(self._lines)
        self.length_m = float(sum(along_m[-1] for along_m in self._along_m))
        self.places = _places(database)
        """Each station's middle, the largest first; and sidings, where `catalog.places` offers them."""

    def way(self, points_m: F64) -> F64:
        """Where no track joins two of the points, it goes straight."""
        points_m = points_m[np.linspace(0, len(points_m) - 1, min(len(points_m), _MOST_WAYPOINTS)).astype(int)]
        spots = [self._spot(point_m) for point_m in points_m] if self._spots else []
        pieces = [piece for pair in itertools.pairwise(spots) for piece in self._between(*pair)]
        return np.concatenate(pieces) if pieces else points_m

    def _spot(self, point_m: F64) -> _Spot:
        segment, share, _ = nearest_segment(self._segments, *point_m)
        line, index = self._spots[segment]
        start_m, end_m = self._along_m[line][index : index + 2]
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
                    entry_m = end * self._along_m[line][-1]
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
        to_m = end * self._along_m[line][-1]
        return gone_m + abs(to_m - from_m), self._ends[line][end], (line, from_m, to_m, before)

    def _part(self, line: int, from_m: float, to_m: float) -> F64:
        along_m, (low_m, high_m) = self._along_m[line], sorted((from_m, to_m))
        marks_m = np.concatenate([[low_m], along_m[(along_m > low_m) & (along_m < high_m)], [high_m]])
        points_m = np.column_stack([np.interp(marks_m, along_m, axis) for axis in self._lines[line].T])
        return points_m if from_m <= to_m else points_m[::-1]


def route_map(folder: Path, route: Route) -> RouteMap | None:
    if file := database_file(folder, route):
        with collecting(), contextlib.suppress(ContentError):
            return RouteMap(catalog.track_database(file))
    return None


def _lines(database: TrackDatabase, vectors: list[int]) -> Iterator[F64]:
    """Each vector node as its sections' starts and the node at its far end."""
    bounds, starts_m = database.section_bounds(), database.sections["position_m"][:, ::2]
    beyond = database.nodes[database.nodes["pins"][:, 1]]
    is_placed, ends_m = np.isin(beyond["kind"], (NodeKind.END, NodeKind.JUNCTION)), beyond["position_m"][:, ::2]
    for node in vectors:
        yield np.vstack([starts_m[bounds[node] : bounds[node + 1]], ends_m[node : node + int(is_placed[node])]])


def _places(database: TrackDatabase) -> dict[str, F64]:
    positions_m, places = database.items.places["position_m"][:, ::2], {}
    for name, items in sorted(catalog.place_items(database.items).items(), key=lambda place: -len(place[1])):
        if len(known_m := positions_m[items][np.isfinite(positions_m[items]).all(axis=1)]):
            places[name] = known_m[np.hypot(*(known_m - known_m.mean(axis=0)).T).argmin()]
    return places
