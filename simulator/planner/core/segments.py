"""The segments of one region of the primary graph, and what each of them excludes.

A region is track that hangs together without passing a stop. Exclusions are kept as named claims, not as lists of
pairs: two segments exclude each other when they have a claim in common. Claims that others imply are left out, and so
is a segment that claims all that another between the same stops does.
"""

import heapq
import itertools
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence

import msgspec

from simulator.planner.core.budget import Budget
from simulator.planner.core.primary import Edge, Link, links

_MOST_STEPS = 40_000
"""To trace a region in full. The densest real board takes 1,200."""
_SHORTEST_FEW = 4
_STEP_COST = 20

_Way = tuple[Link, ...]


class Segment(msgspec.Struct, frozen=True, order=True):
    """A way from stop `a` to stop `b` that passes no other."""

    a: str
    b: str
    edges: tuple[str, ...]
    ends_run: tuple[bool, bool]
    """Whether a run that takes it must start or end at `a`, and at `b`."""
    length: float
    track: tuple[str, ...]
    """Claims against every run."""
    crossings: tuple[str, ...]
    """Claims against its own run only."""


class Region(msgspec.Struct, frozen=True):
    edges: tuple[str, ...]
    segments: tuple[Segment, ...]
    complete: bool
    """False in a maze with too many ways to list, of which only the shortest few between any two places are kept."""


def trace_region(names: Iterable[str], edges: Mapping[str, Edge], stops: Container[str], budget: Budget) -> Region:
    ordered = tuple(sorted(names))
    if len({vertex for name in ordered for vertex in (edges[name].a, edges[name].b) if vertex in stops}) < 2:
        return Region(ordered, (), True)
    leaving: defaultdict[str, list[Link]] = defaultdict(list)
    for link in links(ordered, edges, stops):
        leaving[link.start.vertex].append(link)
        leaving[link.end.vertex].append(link.reversed())
    starts = [link for vertex in leaving if vertex in stops for link in leaving[vertex]]
    most_steps = _MOST_STEPS + len(starts)
    steps = list(itertools.islice(_ways(starts, leaving, stops, most_steps, budget), most_steps))
    complete = len(steps) < most_steps
    ways = steps if complete else _ways(starts, leaving, stops, _SHORTEST_FEW, budget)
    whole = (way for way in ways if way[-1].end.vertex in stops and way[0].start.vertex < way[-1].end.vertex)
    claims = _Claims(leaving, edges)
    segments: list[Segment] = []
    for way in whole:
        segments += claims.segments(way)
        budget.spend(_STEP_COST * len(way) + len(segments[-1].edges))
    return Region(ordered, tuple(sorted(_undominated(segments))), complete)


def _ways(
    starts: Sequence[Link], leaving: Mapping[str, Sequence[Link]], stops: Container[str], most_each: int, budget: Budget
) -> Iterator[_Way]:
    """Every step on from each start, shortest first, and at most `most_each` of them that end with the same link."""
    for start in starts:
        taken: Counter[str] = Counter()
        count = itertools.count()
        waiting: list[tuple[float, int, _Way]] = [(start.length, next(count), (start,))]
        while waiting:
            length, _, way = heapq.heappop(waiting)
            here, key = way[-1].end, f"{way[-1].edges[-1]} {way[-1].end.vertex}"
            taken[key] += 1
            if taken[key] > most_each:
                continue
            budget.spend(_STEP_COST + len(way))
            yield way
            if here.vertex not in stops:
                passed = {link.start.vertex for link in way}
                for link in leaving[here.vertex]:
                    if link.end.vertex not in passed and not (here.starred and link.start.starred):
                        heapq.heappush(waiting, (length + link.length, next(count), (*way, link)))


class _Claims:
    def __init__(self, leaving: Mapping[str, Sequence[Link]], edges: Mapping[str, Edge]) -> None:
        self._edges = edges
        self._narrow = {
            vertex
            for vertex, ways in leaving.items()
            if len(ways) < 4 or sum(not link.start.starred for link in ways) < 2
        }
        """Two runs cannot both pass these without sharing an edge. Claiming the vertex itself tightens the bounds."""
        self._shared = {
            link.edges: [f"resource {name}" for edge in link.edges for name in edges[edge].resources]
            for ways in leaving.values()
            for link in ways
        }

    def segments(self, way: _Way) -> Iterator[Segment]:
        start, end = way[0].start, way[-1].end
        names = tuple(name for link in way for name in link.edges)
        passed = [link.start.vertex for link in way[1:]]
        track = {f"edge {min(link.edges[0], link.edges[-1])}" for link in way}
        track.update(name for link in way for name in self._shared[link.edges])
        track.update(f"vertex {vertex}" for vertex in passed if vertex in self._narrow)
        crossings = [f"vertex {vertex}" for vertex in passed if vertex not in self._narrow]
        crossings += [f"stars {each.vertex}" for each in (start, end) if each.starred]
        first, last = self._edges[names[0]].terminal, self._edges[names[-1]].terminal
        length = sum(link.length for link in way)
        for ends in [(True, False), (False, True)] if first and len(names) == 1 else [(first, last)]:
            yield Segment(start.vertex, end.vertex, names, ends, length, tuple(sorted(track)), tuple(sorted(crossings)))


def _undominated(segments: list[Segment]) -> list[Segment]:
    while len(segments) > 1:
        alike: defaultdict[object, list[tuple[set[str], set[str]]]] = defaultdict(list)
        kept = []
        for segment in sorted(_fewest_claims(segments), key=lambda s: (len(s.track), len(s.crossings), s.length, s)):
            others = alike[segment.a, segment.b, segment.ends_run]
            track, crossings = set(segment.track), set(segment.crossings)
            if not any(theirs <= track and crossed <= crossings for theirs, crossed in others[:200]):
                others.append((track, crossings))
                kept.append(segment)
        if len(kept) == len(segments):
            return kept
        segments = kept
    return segments


def _fewest_claims(segments: Sequence[Segment]) -> list[Segment]:
    """A claim is implied when all that make it also make one other claim of track."""
    makers: defaultdict[str, int] = defaultdict(int)
    first_maker: dict[str, Segment] = {}
    for index, segment in enumerate(segments):
        for claim in (*segment.track, *segment.crossings):
            makers[claim] |= 1 << index
            first_maker.setdefault(claim, segment)
    needed: set[str] = set()
    for claim in sorted(makers, key=lambda claim: (-makers[claim].bit_count(), claim)):
        reaches_out = claim.startswith(("resource ", "stars "))
        others = (makers[other] for other in first_maker[claim].track if other in needed)
        if reaches_out or not any(makers[claim] & ~theirs == 0 for theirs in others):
            needed.add(claim)
    return [
        msgspec.structs.replace(
            segment,
            track=tuple(claim for claim in segment.track if claim in needed),
            crossings=tuple(claim for claim in segment.crossings if claim in needed),
        )
        for segment in segments
    ]
