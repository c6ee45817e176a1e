"""The coarse graph: the stops of a primary graph, and every segment between two of them. It knows no company.

    graph = CoarseGraph(stops={"A", "B"}, edges={"line": Edge("A", "B")})
    graph.update(remove=["line"], add={"west": Edge("A", "p"), "east": Edge("p", "B")})

An update traces again only the regions that it touches, and leaves the graph equal to one built afresh.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

import msgspec

from common.atomic import write_whole
from common.errors import ContentError, FatalError
from simulator.planner.core.budget import Budget, SpentError
from simulator.planner.core.primary import Edge
from simulator.planner.core.segments import Region, Segment, trace_region

_MOST_TRACING = 12_000_000
"""Steps in one update: a few seconds, and 200 times what the densest real board takes."""
_FORMAT = 1


class _Saved(msgspec.Struct, frozen=True):
    format: int
    stops: list[str]
    edges: dict[str, Edge]
    regions: list[Region]


class CoarseGraph:
    def __init__(self, stops: Iterable[str] = (), edges: Mapping[str, Edge] | None = None) -> None:
        """`stops` are vertices. `edges` is the primary graph, by name."""
        self.stops: set[str] = set()
        self.edges: dict[str, Edge] = {}
        self._edges_at: defaultdict[str, list[str]] = defaultdict(list)
        self._regions: dict[str, Region] = {}
        """By their first edge."""
        self._region_of: dict[str, Region] = {}
        self.update(add=edges, add_stops=stops)

    def update(
        self,
        *,
        remove: Iterable[str] = (),
        add: Mapping[str, Edge] | None = None,
        remove_stops: Iterable[str] = (),
        add_stops: Iterable[str] = (),
    ) -> None:
        """Removes, then adds. An edge replaces any of its name.

        Raises `FatalError` if there are too many ways to trace, after which the graph is of no use.
        """
        add, add_stops = add or {}, set(add_stops)
        turned = (self.stops & set(remove_stops) - add_stops) | (add_stops - self.stops)
        self.stops ^= turned
        loose = {name for vertex in turned for name in self._edges_at.get(vertex, ())}
        for name in (self.edges.keys() & remove) | (self.edges.keys() & add.keys()):
            if add.get(name) != self.edges[name]:
                loose.update(self._forget_region(name))
                self._remove_edge(name)
        new = {name: edge for name, edge in add.items() if name not in self.edges}
        self._add_edges(new)
        loose = {name for name in loose if name in self.edges}.union(new)
        try:
            self._trace(loose)
        except SpentError:
            raise FatalError("The track has too many ways from stop to stop to plan on.") from None

    @property
    def segments(self) -> list[Segment]:
        """In an order that does not depend on how the graph came about."""
        return [segment for first in sorted(self._regions) for segment in self._regions[first].segments]

    @property
    def complete(self) -> bool:
        """Whether every way is listed. If not, plans are legal but seldom proven."""
        return all(region.complete for region in self._regions.values())

    def save(self, file: Path) -> None:
        regions = [self._regions[first] for first in sorted(self._regions)]
        write_whole(file, msgspec.json.encode(_Saved(_FORMAT, sorted(self.stops), self.edges, regions), order="sorted"))

    @classmethod
    def load(cls, file: Path) -> "CoarseGraph":
        """Raises `ContentError`."""
        try:
            saved = msgspec.json.decode(file.read_bytes(), type=_Saved)
        except (OSError, msgspec.DecodeError, RecursionError, UnicodeDecodeError) as error:
            raise ContentError(file, f"not a saved coarse graph: {error}") from None
        traced = sorted(name for region in saved.regions for name in region.edges)
        if saved.format != _FORMAT or traced != sorted(saved.edges) or not all(r.edges for r in saved.regions):
            raise ContentError(file, "this coarse graph is damaged, or from another version")
        graph = cls(saved.stops)
        graph._add_edges(saved.edges)
        for region in saved.regions:
            graph._keep_region(region)
        return graph

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, CoarseGraph):
            return NotImplemented
        return (self.stops, self.edges, self._regions) == (other.stops, other.edges, other._regions)

    def _trace(self, loose: set[str]) -> None:
        budget = Budget(None, _MOST_TRACING)
        while loose:
            names, ends = self._joined_to(loose.pop())
            for name in names:
                if name in self._region_of:
                    loose.update(self._forget_region(name))
            loose -= names
            if len(ends) < 2:
                self._keep_region(Region(tuple(sorted(names)), (), True))
            else:
                self._keep_region(trace_region(names, self.edges, self.stops, budget))

    def _add_edges(self, edges: Mapping[str, Edge]) -> None:
        self.edges.update(edges)
        for name, edge in edges.items():
            self._edges_at[edge.a].append(name)
            self._edges_at[edge.b].append(name)

    def _remove_edge(self, name: str) -> None:
        edge = self.edges.pop(name)
        self._edges_at[edge.a].remove(name)
        self._edges_at[edge.b].remove(name)

    def _joined_to(self, name: str) -> tuple[set[str], set[str]]:
        """The edges of its region, and the stops at which that ends."""
        found, ends, edge = {name}, set(), self.edges[name]
        waiting = [edge.a, edge.b]
        for vertex in waiting:
            if vertex in self.stops:
                ends.add(vertex)
                continue
            for each in self._edges_at[vertex]:
                if each not in found:
                    found.add(each)
                    edge = self.edges[each]
                    waiting.append(edge.b if edge.a == vertex else edge.a)
        return found, ends

    def _keep_region(self, region: Region) -> None:
        self._regions[region.edges[0]] = region
        for name in region.edges:
            self._region_of[name] = region

    def _forget_region(self, name: str) -> list[str]:
        """That of an edge, if it has one. Returns the region's edges that are still in the graph."""
        region = self._region_of.get(name)
        if region is None:
            return []
        del self._regions[region.edges[0]]
        for each in region.edges:
            del self._region_of[each]
        return [each for each in region.edges if each in self.edges]
