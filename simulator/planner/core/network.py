"""One company's view of the coarse graph, as arrays for the kernels.

Stops are numbered, and each segment becomes two darts, one each way. Claims become bits in rows of 64-bit words: the
first `track_words` hold against every run, and the rest (stops, groups and crossings) within one run only.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from common.arrays import F64, I64, U8
from common.errors import FatalError
from simulator.planner.core.coarse import CoarseGraph
from simulator.planner.core.company import Bonus, Company, Train
from simulator.planner.core.segments import Segment

Bits = NDArray[np.uint64]

_MOST_CELLS = 6_000_000
"""In any one table, which keeps the memory under some 300 MB. Real boards need 10,000."""


class Darts(NamedTuple):
    """Sorted by the stop that they leave."""

    first: I64
    """By stop, and one more."""
    head: I64
    claims: Bits
    """Those of the segment, and of the stop that it reaches."""
    goes_on: I64
    """Whether a run may go on from its head."""
    leads_back: I64
    """Whether a run may have come from anywhere to its tail."""


class Kind(NamedTuple):
    """What like trains have in common."""

    limit: int
    """0 for a train with no limit, for which no stop counts."""
    counts: I64
    values: F64
    """With the `shares`, so that their sum is never less than a run earns."""
    shares: F64
    """Of the bonuses that the stop is a part of."""
    first_bonus: I64
    """By stop, and one more: the bonuses that a visit may complete."""
    bonus_needs: Bits
    bonus_values: F64
    barred: I64
    """The darts that it may not take."""


class Network:
    def __init__(self, graph: CoarseGraph, company: Company) -> None:
        self._company = company
        segments = _within_reach(graph.segments, company)
        self.stops = sorted({stop for segment in segments for stop in (segment.a, segment.b)})
        self.homes = [index for index, name in enumerate(self.stops) if company.stops[name].home]
        self._marks = [{f"stop {name}", *(f"group {g}" for g in company.stops[name].groups)} for name in self.stops]
        track = dict.fromkeys(claim for segment in segments for claim in segment.track)
        within = sorted(set().union(*self._marks, *(segment.crossings for segment in segments)))
        self.track_count, self.track_words = len(track), len(track) // 64 + 1
        self._words = self.track_words + len(within) // 64 + 1
        _refuse_if_too_large(len(segments) * self._words * 8)
        self._bit = {claim: index for index, claim in (*enumerate(track), *enumerate(within, 64 * self.track_words))}
        self.stop_claims = self._rows(self._marks)
        self.ways, self.darts = self._darts(segments)
        """By dart: its segment, and whether it runs from `b` to `a`."""

    def kind(self, train: Train) -> Kind:
        free = set(train.free)
        counts = np.array([0 if name in free else train.counts.get(name, 1) for name in self.stops], np.int64)
        values = np.array([train.values.get(name, self._company.stops[name].value) for name in self.stops], np.float64)
        bonuses = (*self._company.bonuses, *train.bonuses)
        if min(counts.min(), values.min(), train.stops or 0, *(bonus.value for bonus in bonuses)) < 0:
            raise ValueError("Values, bonuses, counts and limits cannot be negative.")
        if train.stops is None or train.stops >= counts.sum():
            counts[:] = 0
        limit = (train.stops or 0) if counts.any() else 0
        _refuse_if_too_large(limit * len(self.ways))
        shares, needs, paid = np.zeros(len(values)), [], []
        by_stop = self._bonuses_by_stop(bonuses)
        for stop, marks in enumerate(self._marks):
            values[stop] += sum(value for places, value in by_stop[stop] if places <= marks)
            by_stop[stop] = [(places, value) for places, value in by_stop[stop] if not places <= marks]
            shares[stop] = sum(value * len(places & marks) / len(places) for places, value in by_stop[stop])
            needs += [places for places, _ in by_stop[stop]]
            paid += [value for _, value in by_stop[stop]]
        first = np.cumsum([0, *map(len, by_stop)], dtype=np.int64)
        bonus_values, barred = np.array(paid, np.float64), self._barred(train)
        return Kind(limit, counts, values + shares, shares, first, self._rows(needs), bonus_values, barred)

    def _barred(self, train: Train) -> I64:
        pairs = {ends for pair in train.barred for ends in (pair, pair[::-1])}
        ways = enumerate(self.ways if pairs else ())
        return np.array([dart for dart, (segment, _) in ways if (segment.a, segment.b) in pairs], np.int64)

    def _bonuses_by_stop(self, bonuses: Iterable[Bonus]) -> list[list[tuple[set[str], int]]]:
        """Each with the marks that it needs. Those with a place out of reach are left out."""
        marked = defaultdict(set)
        for stop, marks in enumerate(self._marks):
            for mark in marks:
                marked[mark].add(stop)
        by_stop: list[list[tuple[set[str], int]]] = [[] for _ in self.stops]
        for bonus in bonuses:
            places = {f"stop {place}" if place in self._company.stops else f"group {place}" for place in bonus.places}
            if places <= marked.keys():
                for stop in set().union(*(marked[place] for place in places)):
                    by_stop[stop].append((places, bonus.value))
        return by_stop

    def _darts(self, segments: Sequence[Segment]) -> tuple[list[tuple[Segment, bool]], Darts]:
        number = {name: index for index, name in enumerate(self.stops)}
        ways = [(number[segment.a], number[segment.b], index, False) for index, segment in enumerate(segments)]
        ways = sorted(ways + [(head, tail, index, True) for tail, head, index, _ in ways])
        tail, head, segment, backwards = np.array(ways, np.int64).reshape(-1, 4).T.copy()
        passable = np.array([not self._company.stops[name].blocked for name in self.stops], bool)
        ends_run = np.array([each.ends_run for each in segments], bool).reshape(-1, 2)
        return [(segments[index], back) for _, _, index, back in ways], Darts(
            np.searchsorted(tail, np.arange(len(self.stops) + 1)).astype(np.int64),
            head,
            self._rows((*each.track, *each.crossings) for each in segments)[segment] | self.stop_claims[head],
            (passable[head] & ~ends_run[segment, 1 - backwards]).astype(np.int64),
            (passable[tail] & ~ends_run[segment, backwards]).astype(np.int64),
        )

    def _rows(self, claims: Iterable[Iterable[str]]) -> Bits:
        rows = (sum(1 << self._bit[claim] for claim in row).to_bytes(8 * self._words, "little") for row in claims)
        return np.frombuffer(b"".join(rows), "<u8").astype(np.uint64).reshape(-1, self._words)


def unpacked(rows: Bits, count: int) -> U8:
    """The first `count` bits of each row, one to a byte."""
    return np.unpackbits(np.ascontiguousarray(rows, "<u8").view(np.uint8), axis=-1, count=count, bitorder="little")


def _refuse_if_too_large(cells: int) -> None:
    if cells > _MOST_CELLS:
        raise FatalError("The track has too many ways from stop to stop to plan on, for trains of this length.")


def _within_reach(segments: Sequence[Segment], company: Company) -> list[Segment]:
    leaving = defaultdict(list)
    for index, segment in enumerate(segments):
        if segment.a in company.stops and segment.b in company.stops:
            leaving[segment.a].append((index, segment.b))
            leaving[segment.b].append((index, segment.a))
    waiting = [name for name, stop in company.stops.items() if stop.home]
    reached, used = set(waiting), set()
    while waiting:
        for index, name in leaving[waiting.pop()]:
            used.add(index)
            if name not in reached and not company.stops[name].blocked:
                reached.add(name)
                waiting.append(name)
    return [segments[index] for index in sorted(used)]
