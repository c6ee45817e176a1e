"""A route's running lines as the search's primary graph, and its coarse graph as lines are closed and opened.

An edge is a vector node of the track database, or the part of one between spots. A vertex is a set of points, whose two
branches are starred so that no run reverses there, or a spot, which is a stop. A *line* is all the track between two
neighbouring halts.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator

import msgspec

from simulator.planner.core.coarse import CoarseGraph
from simulator.planner.core.primary import Edge
from simulator.planner.route.hops import Hop, Hops
from simulator.track.graph import NONE, Graph

Line = tuple[int, int]
"""Its halts, the lower number first."""


class Lines:
    def __init__(self, graph: Graph, hops: Hops) -> None:
        self._graph, self.hops, self.running = graph, hops, hops.running()
        self.by_line: defaultdict[Line, list[Hop]] = defaultdict(list)
        for hop in self.running:
            start, end = sorted((hops.halt(hop.start), hops.halt(hop.end)))
            self.by_line[start, end].append(hop)
        self.spots = sorted({mark >> 1 for hop in self.running for mark in (hop.start, hop.end)})
        self.edges = {name: edge for hop in self.running for name, edge in self.edges_of(hop).items()}
        self._users = Counter(name for line in self.by_line for name in self._track_of(line))
        self.coarse = CoarseGraph(map(str, self.spots), self.edges)

    def set_up(self, closed: Collection[Line], *, shares_double_track: bool) -> None:
        """All other lines are open. Only the track that changes is traced again."""
        edges = dict(self.edges)
        for line in () if shares_double_track else self.by_line:
            for name in (name for name in self._own_track(line) if self._users[name] == 1):
                edges[name] = msgspec.structs.replace(edges[name], resources=(f"line {line}",))
        for name in (name for line in closed for name in self._own_track(line)):
            edges.pop(name, None)
        changed = {name: edge for name, edge in edges.items() if self.coarse.edges.get(name) != edge}
        self.coarse.update(remove=self.coarse.edges.keys() - edges.keys(), add=changed)

    def edges_of(self, hop: Hop) -> dict[str, Edge]:
        last = len(hop.ways) - 1
        return dict(
            self._edge(way, hop.start if index == 0 else None, hop.end if index == last else None)
            for index, way in enumerate(hop.ways)
        )

    def _track_of(self, line: Line) -> set[str]:
        return {name for hop in self.by_line[line] for name in self.edges_of(hop)}

    def _own_track(self, line: Line) -> Iterator[str]:
        """What it shares with the fewest other lines, which is nearly always none."""
        for names in map(self.edges_of, self.by_line[line]):
            fewest = min(self._users[name] for name in names)
            yield from (name for name in names if self._users[name] == fewest)

    def _edge(self, way: int, start: int | None, end: int | None) -> tuple[str, Edge]:
        """From one mark to another, or with None from or to the way's end."""
        if way & 1:
            return self._edge(way ^ 1, None if end is None else end ^ 1, None if start is None else start ^ 1)
        (a, a_starred), (b, b_starred) = self._vertex(way ^ 1, start), self._vertex(way, end)
        from_m = 0.0 if start is None else self.hops.places[start].offset_m
        to_m = float(self._graph.length_m[way]) if end is None else self.hops.places[end].offset_m
        return f"node {way >> 1} from {a}", Edge(a, b, (a_starred, b_starred), length=to_m - from_m)

    def _vertex(self, way: int, mark: int | None) -> tuple[str, bool]:
        graph = self._graph
        if mark is not None:
            return str(mark >> 1), False
        if graph.junction[way] != NONE:
            return f"points {graph.junction[way]}", bool(graph.trailing_exit[way] != NONE)
        return f"joint {min(way, graph.onward[way, 0] ^ 1)}", False
