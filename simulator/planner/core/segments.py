"""The segments of one region of the primary graph, and what each of them excludes.

A region is track that hangs together without passing a stop. Exclusions are kept as named claims, not as lists of
pairs: two segments exclude each other when they have a claim in common. Claims that others imply are left out, and so
is a segment that claims all that another between the same stops does.
"""

import heapq
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence

import msgspec

from simulator.planner.core.budget import Budget
from simulator.planner.core.primary import Edge, Leaving, Link, links

_MOST_STEPS = 40_000
"""To trace a region in full. The densest real board takes under 1,200."""
_SHORTEST_FEW = 4
_STEP_COST = 20

_Way = tuple[Link, ...]


class Segment(msgspec.Struct, frozen=True, order=True, gc=False):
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


class Region(msgspec.Struct, frozen=True, gc=False):
    edges: tuple[str, ...]
    segments: tuple[Segment, ...]
    complete: bool
    """False in a maze with too many ways to list, of which only the shortest few between any two places are kept."""


class _Draft(msgspec.Struct, order=True, gc=False):
    """A segment whose claims are still being thinned."""

    a: str
    b: str
    edges: tuple[str, ...]
    ends_run: tuple[bool, bool]
    length: float
    track: set[str]
    crossings: set[str]


def trace_region(names: Iterable[str], edges: Mapping[str, Edge], stops: set[str], budget: Budget) -> Region:
    ordered = tuple(sorted(names))
    leaving = links(ordered, edges, stops)
    starts = [link for stop in sorted(stops.intersection(leaving))[:-1] for link in leaving[stop].values()]
    ways = _ways(starts, leaving, stops, None, budget)
    complete = ways is not None
    ways = ways if complete else _ways(starts, leaving, stops, _SHORTEST_FEW, budget)
    segments = [
        Segment(d.a, d.b, d.edges, d.ends_run, d.length, tuple(sorted(d.track)), tuple(sorted(d.crossings)))
        for d in _undominated(_drafts(ways or (), leaving, edges, budget))
    ]
    segments.sort()
    return Region(ordered, tuple(segments), complete)


def _ways(
    starts: Sequence[Link], leaving: Leaving, stops: Container[str], most_each: int | None, budget: Budget
) -> list[_Way] | None:
    """From each start to every stop of a later name, shortest first, passing each link at most `most_each` times.

    With no such limit it gives None if they are too many.
    """
    found: list[_Way] = []
    steps = 0
    for start in starts:
        if start.end in stops:
            if start.start < start.end:
                found.append((start,))
            continue
        taken: dict[int, int] = {}
        waiting: list[tuple[float, int, _Way, set[str]]] = [(start.length, 0, (start,), {start.start})]
        while waiting:
            length, _, way, passed = heapq.heappop(waiting)
            last = way[-1]
            if most_each:
                taken[id(last)] = taken.get(id(last), 0) + 1
                if taken[id(last)] > most_each:
                    continue
            elif steps > _MOST_STEPS:
                return None
            budget.spend(_STEP_COST + len(way))
            if last.end not in stops:
                passed = passed | {last.end}
                for link in leaving[last.end].values():
                    if not (last.end_starred and link.start_starred) and link.end not in passed:
                        steps += 1
                        heapq.heappush(waiting, (length + link.length, steps, (*way, link), passed))
            elif start.start < last.end:
                found.append(way)
    return found


def _drafts(ways: Iterable[_Way], leaving: Leaving, edges: Mapping[str, Edge], budget: Budget) -> list[_Draft]:
    drafts = []
    claims: dict[int, tuple[list[str], list[str]]] = {}
    for way in ways:
        first, last = way[0], way[-1]
        names: list[str] = []
        track: set[str] = set()
        crossings: set[str] = set()
        length = 0.0
        for link in way:
            if id(link) not in claims:
                claims[id(link)] = _claims(link, leaving[link.end] if link is not last else {}, edges)
            of_track, of_crossings = claims[id(link)]
            names += link.edges
            length += link.length
            track.update(of_track)
            crossings.update(of_crossings)
        if first.start_starred:
            crossings.add(f"stars {first.start}")
        if last.end_starred:
            crossings.add(f"stars {last.end}")
        ends_run = edges[names[0]].terminal, edges[names[-1]].terminal
        for each in ((True, False), (False, True)) if ends_run[0] and len(names) == 1 else (ends_run,):
            drafts.append(_Draft(first.start, last.end, tuple(names), each, length, track, crossings))
        budget.spend(_STEP_COST * len(way) + len(names))
    return drafts


def _claims(link: Link, onward: Mapping[str, Link], edges: Mapping[str, Edge]) -> tuple[list[str], list[str]]:
    """Of track and of crossings: the link's own, and those of its end if there are ways `onward` from there."""
    track = [f"edge {min(link.edges[0], link.edges[-1])}"]
    crossings: list[str] = []
    for name in link.edges:
        for resource in edges[name].resources:
            track.append(f"resource {resource}")
    if onward:
        # Two runs cannot both pass a narrow vertex without sharing an edge. Claiming it too tightens the bounds.
        is_narrow = len(onward) < 4 or sum(not each.start_starred for each in onward.values()) < 2
        (track if is_narrow else crossings).append(f"vertex {link.end}")
    return track, crossings


def _undominated(drafts: list[_Draft]) -> list[_Draft]:
    while len(drafts) > 1:
        _drop_implied_claims(drafts)
        alike: defaultdict[object, list[_Draft]] = defaultdict(list)
        kept = []
        for draft in sorted(drafts, key=lambda draft: (len(draft.track), len(draft.crossings), draft.length, draft)):
            others = alike[draft.a, draft.b, draft.ends_run]
            for other in others[:200]:
                if other.track <= draft.track and other.crossings <= draft.crossings:
                    break
            else:
                others.append(draft)
                kept.append(draft)
        if len(kept) == len(drafts):
            break
        drafts = kept
    return drafts


def _drop_implied_claims(drafts: Sequence[_Draft]) -> None:
    """A claim is implied when all that make it also make one other claim of track."""
    makers: defaultdict[str, int] = defaultdict(int)
    for index, draft in enumerate(drafts):
        bit = 1 << index
        for claim in (*draft.track, *draft.crossings):
            makers[claim] |= bit
    needed: set[str] = set()
    for _, claim, these in sorted([(-these.bit_count(), claim, these) for claim, these in makers.items()]):
        reaches_out = claim.startswith(("resource ", "stars "))
        for other in () if reaches_out else drafts[these.bit_length() - 1].track & needed:
            if makers[other] & these == these:
                break
        else:
            needed.add(claim)
    for draft in drafts:
        draft.track &= needed
        draft.crossings &= needed
