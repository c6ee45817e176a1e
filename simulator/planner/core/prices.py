"""Prices on track, which turn the trains' rivalry for it into a bound that each train can work out alone.

No claim of track is made twice, so a plan earns at most the sum of all the prices and of each train's best worth,
which is a run's revenue less the price of its track. That holds at any prices that are not negative.

A triple is three claims. Only one run of a plan can make two or more of them, so a triple has a price too, which such
runs pay. Triples close most of the gap that fractions of runs leave at three-way cities and junctions.
"""

from typing import NamedTuple

import numpy as np

from common.arrays import F64, I64, U8
from simulator.planner.core.network import Bits, unpacked

MOST_TRIPLES = 64
"""They are the bits of one word."""
NO_TRIPLES: I64 = np.zeros((0, 3), np.int64)
_MOST_CONTESTED = 100


class Prices(NamedTuple):
    track: F64
    triples: I64
    of_triples: F64

    @property
    def total(self) -> float:
        return float(self.track.sum() + self.of_triples.sum())

    def charge(self, track: Bits) -> F64:
        """What each run pays."""
        rows, claims = np.nonzero(unpacked(track, len(self.track)))
        for_triples: F64 = ((touches(track, self.triples) > 1) * self.of_triples).sum(axis=1)
        return np.bincount(rows, self.track[claims], len(track)) + for_triples


def free_track(count: int) -> Prices:
    return Prices(np.zeros(count), NO_TRIPLES, np.zeros(0))


def touches(track: Bits, triples: I64) -> U8:
    """By row of track and by triple, how many of the three it claims."""
    octets, shifts = np.ascontiguousarray(track, "<u8").view(np.uint8), (triples % 8).astype(np.uint8)
    first, second, third = (octets[:, triples[:, index] // 8] >> shifts[:, index] & 1 for index in range(3))
    counts: U8 = first + second + third
    return counts


def triple_bits(track: Bits, triples: I64, least: int) -> Bits:
    """For each row, a word with a bit for each triple of which it claims so many."""
    if not len(triples):
        return np.zeros((len(track), 1), np.uint64)
    flags = np.zeros((len(track), MOST_TRIPLES), bool)
    flags[:, : len(triples)] = touches(track, triples) >= least
    return np.packbits(flags, axis=1, bitorder="little").view("<u8").astype(np.uint64)


def overused_triples(claims: U8, shares: F64, most: int) -> I64:
    """Those that fractions of runs use more than once, the worst first. `claims` has a row for each run."""
    columns, names = np.unique(claims, axis=1, return_index=True)
    use = np.einsum("r,rc->c", shares, columns) * (columns.sum(axis=0) > 1)
    busiest = np.argsort(-use, kind="stable")[:_MOST_CONTESTED]
    names, made = names[busiest], columns[:, busiest].astype(np.float64)
    pairs = np.einsum("r,ri,rj->ij", shares, made, made)
    found = []
    for first in range(len(names) - 2):
        both = np.flatnonzero(made[:, first])
        later, rest = made[both, first + 1 :], slice(first + 1, None)
        all_three = np.einsum("ri,rj->ij", later * shares[both, None], later)
        used = np.triu(pairs[first, rest, None] + pairs[first, None, rest] + pairs[rest, rest] - 2 * all_three, 1)
        second, third = divmod(int(used.argmax()), len(used))
        if used[second, third] > 1.05:
            found.append((-round(used[second, third], 6), first, first + 1 + second, first + 1 + third))
    return names[np.array([each[1:] for each in sorted(found)[:most]], np.int64).reshape(-1, 3)].astype(np.int64)
