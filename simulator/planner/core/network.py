"""One company's view of the coarse graph, as arrays for the kernels.

Stops are numbered, and each segment becomes two darts, one each way. Claims become bits in rows of 64-bit words: the
first `track_words` hold against every run, and the rest (stops, groups and crossings) within one run only.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from common.arrays import F64, I64
from simulator.planner.core.coarse import CoarseGraph
from simulator.planner.core.company import Company, Train
from simulator.planner.core.segments import Segment

Bits = NDArray[np.uint64]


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
    """With a share of each bonus that the stop is a part of, so that their sum is never less than a run earns."""
    bonus_shares: F64


class Network:
    def __init__(self, graph: CoarseGraph, company: Company) -> None:
        self._company = company
        segments = _within_reach(graph.segments, company)
        self.stops = sorted({stop for segment in segments for stop in (segment.a, segment.b)})
        number = {name: index for index, name in enumerate(self.stops)}
        self.homes = [number[name] for name in self.stops if company.stops[name].home]
        self._places = [{name, *company.stops[name].groups} for name in self.stops]

        track = dict.fromkeys(claim for segment in segments for claim in segment.track)
        self.track_count, self.track_words = len(track), len(track) // 64 + 1
        marks = [[f"stop {name}", *(f"group {g}" for g in company.stops[name].groups)] for name in self.stops]
        within = dict.fromkeys(claim for claims in (*marks, *(s.crossings for s in segments)) for claim in claims)
        self._bit = {claim: 1 << index for index, claim in enumerate(track)}
        self._bit |= {claim: 1 << index for index, claim in enumerate(within, 64 * self.track_words)}
        self._words = self.track_words + len(within) // 64 + 1
        self.stop_claims = self._rows(marks)

        ways = [(number[s.a], number[s.b], i, False) for i, s in enumerate(segments)]
        ways = sorted(ways + [(head, tail, i, True) for tail, head, i, _ in ways])
        self.ways = [(segments[i], backwards) for _, _, i, backwards in ways]
        tail, head, segment, backwards = np.array(ways, np.int64).reshape(-1, 4).T.copy()
        passable = np.array([not company.stops[name].blocked for name in self.stops], bool)
        ends_run = np.array([s.ends_run for s in segments], bool).reshape(-1, 2)
        self.darts = Darts(
            np.searchsorted(tail, np.arange(len(self.stops) + 1)).astype(np.int64),
            head,
            self._rows((*s.track, *s.crossings) for s in segments)[segment] | self.stop_claims[head],
            (passable[head] & ~ends_run[segment, 1 - backwards]).astype(np.int64),
            (passable[tail] & ~ends_run[segment, backwards]).astype(np.int64),
        )
        known = set().union(*self._places)
        self.bonuses = [bonus for bonus in company.bonuses if bonus.places and known.issuperset(bonus.places)]
        self.bonus_values = np.array([bonus.value for bonus in self.bonuses], np.float64)
        self.bonus_needs = self._rows(
            [f"stop {place}" if place in number else f"group {place}" for place in bonus.places]
            for bonus in self.bonuses
        )

    def kind(self, train: Train) -> Kind:
        free = set(train.free)
        counts = np.array([name not in free for name in self.stops], np.int64)
        shares: defaultdict[str, float] = defaultdict(float)
        for bonus in self.bonuses:
            for place in set(bonus.places):
                shares[place] += bonus.value / len(set(bonus.places))
        bonus_shares = np.array([sum(shares[place] for place in sorted(places)) for places in self._places], np.float64)
        values = np.array([train.values.get(name, self._company.stops[name].value) for name in self.stops], np.float64)
        if train.stops is None or train.stops >= counts.sum():
            return Kind(0, np.zeros_like(counts), values + bonus_shares, bonus_shares)
        return Kind(train.stops, counts, values + bonus_shares, bonus_shares)

    def _rows(self, claims: Iterable[Iterable[str]]) -> Bits:
        rows = (sum({self._bit[claim] for claim in row}).to_bytes(8 * self._words, "little") for row in claims)
        return np.frombuffer(b"".join(rows), "<u8").astype(np.uint64).reshape(-1, self._words)


def unpacked(rows: Bits, count: int) -> NDArray[np.uint8]:
    """The first `count` bits of each row, one to a byte."""
    return np.unpackbits(np.ascontiguousarray(rows, "<u8").view(np.uint8), axis=-1, count=count, bitorder="little")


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
