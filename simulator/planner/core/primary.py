"""The primary graph: every piece of track is an edge between two named vertices. Some vertices are stops.

A run passes no vertex twice, and no two runs share an edge. The asterisk rule keeps trains from reversing: a run may
not arrive at a vertex by a starred end and leave by another. So star the two branches of a set of points, and not the
trunk. `links` shrinks a part of the graph before its segments are traced.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from typing import NamedTuple

import msgspec


class Edge(msgspec.Struct, frozen=True, omit_defaults=True):
    a: str
    b: str
    starred: tuple[bool, bool] = (False, False)
    """At `a` and at `b`."""
    terminal: bool = False
    """It may only be the first or the last edge of a run."""
    resources: tuple[str, ...] = ()
    """What it takes besides itself, such as a diamond crossing. Only one segment of all the runs may take each."""
    length: float = 1.0
    """In any unit. Of ways that are otherwise alike, the shortest is run."""


class End(NamedTuple):
    vertex: str
    starred: bool


class Link(NamedTuple):
    """Edges in a row, with no choice of way between them."""

    start: End
    end: End
    edges: tuple[str, ...]
    length: float

    def reversed(self) -> "Link":
        return Link(self.end, self.start, self.edges[::-1], self.length)


def links(names: Iterable[str], edges: Mapping[str, Edge], stops: Container[str]) -> list[Link]:
    """The named edges without dead ends, transient vertices, and loops that could never pass a second train."""
    graph = _Shrinking(edges)
    usable = {name: edge for name in names if not (edge := edges[name]).terminal or edge.a in stops or edge.b in stops}
    for link in _plain_lines(usable, stops):
        graph.add(link)
    while graph.changed:
        vertex, _ = graph.changed.popitem()
        if vertex not in stops:
            graph.shrink(vertex)
    return [link for vertex, leaving in graph.leaving.items() for link in leaving.values() if vertex < link.end.vertex]


def _plain_lines(edges: Mapping[str, Edge], stops: Container[str]) -> Iterator[Link]:
    """Most transient vertices go in this one pass, which is much quicker than joining their edges two at a time."""
    leaving: defaultdict[str, list[tuple[str, bool, str, bool]]] = defaultdict(list)
    for name, edge in edges.items():
        leaving[edge.a].append((name, edge.starred[0], edge.b, edge.starred[1]))
        leaving[edge.b].append((name, edge.starred[1], edge.a, edge.starred[0]))
    transient = {
        vertex: ways
        for vertex, ways in leaving.items()
        if len(ways) == 2 and not (ways[0][1] and ways[1][1]) and vertex not in stops
    }
    walked = set()
    for start, ways in leaving.items():
        for name, start_starred, end, end_starred in () if start in transient else ways:
            if name not in walked:
                names = [name]
                while onward := transient.get(end):
                    name, _, end, end_starred = onward[onward[0][0] == name]
                    names.append(name)
                walked.add(name)
                length = sum([edges[each].length for each in names])
                yield Link(End(start, start_starred), End(end, end_starred), tuple(names), length)


class _Shrinking:
    def __init__(self, edges: Mapping[str, Edge]) -> None:
        self._edges = edges
        self.leaving: defaultdict[str, dict[str, Link]] = defaultdict(dict)
        """By vertex, then by first edge."""
        self.changed: dict[str, None] = {}

    def add(self, link: Link) -> None:
        self.changed[link.start.vertex] = self.changed[link.end.vertex] = None
        if link.start.vertex != link.end.vertex:
            self.leaving[link.start.vertex][link.edges[0]] = link
            self.leaving[link.end.vertex][link.edges[-1]] = link.reversed()

    def remove(self, link: Link) -> None:
        self.changed[link.start.vertex] = self.changed[link.end.vertex] = None
        del self.leaving[link.start.vertex][link.edges[0]], self.leaving[link.end.vertex][link.edges[-1]]

    def shrink(self, vertex: str) -> None:
        leaving = list(self.leaving[vertex].values())
        unstarred = sum(not link.start.starred for link in leaving)
        if len(leaving) < 2 or not unstarred:
            for link in leaving:
                self.remove(link)
        elif len(leaving) == 2:
            first, second = leaving
            self.remove(first)
            self.remove(second)
            self.add(Link(first.end, second.end, first.edges[::-1] + second.edges, first.length + second.length))
        elif unstarred == 1:
            self._drop_loops(leaving)

    def _drop_loops(self, leaving: list[Link]) -> None:
        """All trains here use the one trunk, so one of several roads to the same place is enough."""
        reached = set()
        for link in sorted(leaving, key=lambda link: (link.length, link.edges)):
            if link.start.starred and link.end in reached:
                self.remove(link)
            elif link.start.starred and not any(
                self._edges[e].terminal or self._edges[e].resources for e in link.edges
            ):
                reached.add(link.end)
