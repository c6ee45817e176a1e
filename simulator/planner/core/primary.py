"""The primary graph: every piece of track is an edge between two named vertices. Some vertices are stops.

A run passes no vertex twice, and no two runs share an edge. The asterisk rule keeps trains from reversing: a run may
not arrive at a vertex by a starred end and leave by another. So star the two branches of a set of points, and not the
trunk. `links` shrinks a part of the graph before its segments are traced.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping

import msgspec


class Edge(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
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


class Link(msgspec.Struct, frozen=True, gc=False):
    """Edges in a row, with no choice of way between them."""

    start: str
    start_starred: bool
    end: str
    end_starred: bool
    edges: tuple[str, ...]
    length: float


Leaving = dict[str, dict[str, Link]]
"""By the vertex that they start at, then by first edge. Each link is there in both directions."""


def links(names: Iterable[str], edges: Mapping[str, Edge], stops: Container[str]) -> Leaving:
    """The named edges without dead ends, transient vertices, and loops that could never pass a second train."""
    graph = _Shrinking(edges, stops)
    for link in _plain_lines(names, edges, stops):
        graph.add(link)
    while graph.changed:
        graph.shrink(graph.changed.popitem()[0])
    return graph.leaving


def _plain_lines(names: Iterable[str], edges: Mapping[str, Edge], stops: Container[str]) -> list[Link]:
    """Most transient vertices go in this one pass, which is much quicker than joining their edges two at a time."""
    leaving: defaultdict[str, list[tuple[str, bool, str, bool]]] = defaultdict(list)
    for name in names:
        edge = edges[name]
        if not edge.terminal or edge.a in stops or edge.b in stops:
            at_a, at_b = edge.starred
            leaving[edge.a].append((name, at_a, edge.b, at_b))
            leaving[edge.b].append((name, at_b, edge.a, at_a))
    forks = {
        vertex: ways
        for vertex, ways in leaving.items()
        if len(ways) != 2 or vertex in stops or (ways[0][1] and ways[1][1])
    }
    walked, found = set(), []
    for start, ways in forks.items():
        for name, start_starred, end, end_starred in ways:
            if name not in walked:
                row, length = [name], edges[name].length
                while end not in forks:
                    one, other = leaving[end]
                    name, _, end, end_starred = other if one[0] == name else one
                    row.append(name)
                    length += edges[name].length
                walked.add(name)
                found.append(Link(start, start_starred, end, end_starred, tuple(row), length))
    return found


class _Shrinking:
    def __init__(self, edges: Mapping[str, Edge], stops: Container[str]) -> None:
        self._edges, self._stops = edges, stops
        self.leaving: Leaving = defaultdict(dict)
        self.changed: dict[str, None] = {}
        """Vertices that are not stops."""

    def add(self, link: Link) -> None:
        self._touch(link)
        if link.start != link.end:
            back = Link(link.end, link.end_starred, link.start, link.start_starred, link.edges[::-1], link.length)
            self.leaving[link.start][link.edges[0]], self.leaving[link.end][link.edges[-1]] = link, back

    def remove(self, link: Link) -> None:
        self._touch(link)
        del self.leaving[link.start][link.edges[0]], self.leaving[link.end][link.edges[-1]]

    def shrink(self, vertex: str) -> None:
        leaving = list(self.leaving[vertex].values())
        unstarred = [link.start_starred for link in leaving].count(False)
        if len(leaving) < 2 or not unstarred:
            for link in leaving:
                self.remove(link)
        elif len(leaving) == 2:
            first, second = leaving
            self.remove(first)
            self.remove(second)
            row, length = first.edges[::-1] + second.edges, first.length + second.length
            self.add(Link(first.end, first.end_starred, second.end, second.end_starred, row, length))
        elif unstarred == 1 and len({link.end for link in leaving}) < len(leaving):
            self._drop_loops(leaving)

    def _touch(self, link: Link) -> None:
        if link.start not in self._stops:
            self.changed[link.start] = None
        if link.end not in self._stops:
            self.changed[link.end] = None

    def _drop_loops(self, leaving: list[Link]) -> None:
        """All trains here use the one trunk, so one of several roads to the same place is enough."""
        reached = set()
        for link in sorted(leaving, key=lambda link: (link.length, link.edges)):
            if link.start_starred and (link.end, link.end_starred) in reached:
                self.remove(link)
            elif link.start_starred and not any(
                self._edges[e].terminal or self._edges[e].resources for e in link.edges
            ):
                reached.add((link.end, link.end_starred))
