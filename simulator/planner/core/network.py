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
        self._marks = [{f"stop {name}", *[f"group {g}" for g in company.stops[name].groups]} for name in self.stops]
        track = {claim: None for segment in segments for claim in segment.track}
        within = sorted(set().union(*self._marks, *[segment.crossings for segment in segments]))
        self.track_count, self.track_words = len(track), len(track) // 64 + 1
        self._words = self.track_words + len(within) // 64 + 1
        _refuse_if_too_large(len(segments) * self._words * 8)
        self._bit = {claim: index for index, claim in (*enumerate(track), *enumerate(within, 64 * self.track_words))}
        self.stop_claims = self._rows(self._marks)
        self.ways, self.darts = self._darts(segments)
        """By dart: its segment, and whether it runs from `b` to `a`."""

    def kind(self, train: Train) -> Kind:
        free = set(train.free)
        counts = [0 if name in free else train.counts.get(name, 1) for name in self.stops]
        values = [train.values.get(name, self._company.stops[name].value) for name in self.stops]
        bonuses = (*self._company.bonuses, *train.bonuses)
        if min(*counts, *values, train.stops or 0, *(bonus.value for bonus in bonuses)) < 0:
            raise ValueError("Values, bonuses, counts and limits cannot be negative.")
        limit = train.stops or 0
        if train.stops is None or limit >= sum(counts):
            counts, limit = [0] * len(counts), 0
        _refuse_if_too_large(limit * len(self.ways))
        shares, first, needs, paid = np.zeros(len(values)), np.zeros(len(values) + 1, np.int64), [], []
        for stop, offered in sorted(self._bonuses_by_stop(bonuses).items()):
            marks, share = self._marks[stop], 0.0
            for places, value in offered:
                if places <= marks:
                    values[stop] += value
                else:
                    share += value * len(places & marks) / len(places)
                    needs.append(places)
                    paid.append(value)
            shares[stop], first[stop + 1 :] = share, len(paid)
        bonus_parts = shares, first, self._rows(needs), np.array(paid, np.float64)
        return Kind(limit, np.array(counts, np.int64), values + shares, *bonus_parts, self._barred(train))

    def _barred(self, train: Train) -> I64:
        pairs = {ends for pair in train.barred for ends in (pair, pair[::-1])}
        ways = enumerate(self.ways if pairs else ())
        return np.array([dart for dart, (segment, _) in ways if (segment.a, segment.b) in pairs], np.int64)

    def _bonuses_by_stop(self, bonuses: Sequence[Bonus]) -> dict[int, list[tuple[set[str], int]]]:
        """Each with the marks that it needs. Those with a place out of reach are left out."""
        marked = defaultdict(set)
        for stop, marks in enumerate(self._marks if bonuses else ()):
            for mark in marks:
                marked[mark].add(stop)
        by_stop = defaultdict(list)
        for bonus in bonuses:
            places = {f"stop {place}" if place in self._company.stops else f"group {place}" for place in bonus.places}
            if places <= marked.keys():
                for stop in set().union(*(marked[place] for place in places)):
                    by_stop[stop].append((places, bonus.value))
        return by_stop

    def _darts(self, segments: Sequence[Segment]) -> tuple[list[tuple[Segment, bool]], Darts]:
        number = {name: index for index, name in enumerate(self.stops)}
        ways = [(number[each.a], number[each.b], index, 0, *each.ends_run) for index, each in enumerate(segments)]
        ways = sorted(ways + [(b, a, index, 1, at_b, at_a) for a, b, index, _, at_a, at_b in ways])
        tail, head, segment, _, starts_run, ends_run = np.array(ways, np.int64).reshape(-1, 6).T.copy()
        passable = np.array([not self._company.stops[name].blocked for name in self.stops], np.int64)
        return [(segments[way[2]], way[3] == 1) for way in ways], Darts(
            tail.searchsorted(np.arange(len(self.stops) + 1)).astype(np.int64),
            head,
            self._rows([each.track + each.crossings for each in segments])[segment] | self.stop_claims[head],
            passable[head] & ~ends_run,
            passable[tail] & ~starts_run,
        )

    def _rows(self, claims: Iterable[Iterable[str]]) -> Bits:
        rows, bit, size = [], self._bit, 8 * self._words
        for row in claims:
            bits = 0
            for claim in row:
                bits |= 1 << bit[claim]
            rows.append(bits.to_bytes(size, "little"))
        return np.frombuffer(b"".join(rows), "<u8").astype(np.uint64).reshape(-1, self._words)


def unpacked(rows: Bits, count: int) -> U8:
    """The first `count` bits of each row, one to a byte."""
    return np.unpackbits(np.ascontiguousarray(rows, "<u8").view(np.uint8), axis=-1, count=count, bitorder="little")


def _refuse_if_too_large(cells: int) -> None:
    if cells > _MOST_CELLS:
        raise FatalError("The track has too many ways from stop to stop to plan on, for trains of this length.")


def _within_reach(segments: Sequence[Segment], company: Company) -> list[Segment]:
    leaving, stops = defaultdict(list), company.stops
    for index, segment in enumerate(segments):
        if segment.a in stops and segment.b in stops:
            leaving[segment.a].append((index, segment.b))
            leaving[segment.b].append((index, segment.a))
    waiting = [name for name, stop in stops.items() if stop.home]
    reached, used = set(waiting), set()
    while waiting:
        for index, name in leaving[waiting.pop()]:
            used.add(index)
            if name not in reached and not stops[name].blocked:
                reached.add(name)
                waiting.append(name)
    return [segments[index] for index in sorted(used)]
