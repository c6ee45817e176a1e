"""All of a route's track laid end to end on one axis, so that any number of places on it are found in one call.

A *chainage* is a distance along that axis. Points on the map are complex here: east plus i times north.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from common.arrays import F64, I64
from simulator.track.layout import Layout
from simulator.track.sections import points_along
from viewer3d.ui.map_lines import Dashes, Lines, Packed, Window, crossing

Points = NDArray[np.complex128]

_SAG_M = 0.06
"""How far a chord may lie from its curve."""
_MOST_CHORDS = 64
_GAP_M = 1.0
"""On the axis, between one node and the next."""


def columns(points: Points) -> F64:
    """As (n, 2), east and north."""
    return np.ascontiguousarray(points).view(np.float64).reshape(-1, 2)


def ends(starts: Points, stops: Points) -> F64:
    """As (4, n) segments."""
    return np.array([starts.real, starts.imag, stops.real, stops.imag])


def signs(at: Points, starts_pt: Points, stops_pt: Points, colour: int | Packed, width_pt: float) -> Dashes:
    """Strokes of a fixed size, given in points east and north of their places."""
    return Dashes.of(ends(at, at), colour, width_pt, ends(starts_pt.conj(), stops_pt.conj()))


def _counting(counts: I64) -> tuple[I64, I64]:
    """For so many of each owner: the owner, and which of its own each is."""
    owners = np.arange(len(counts)).repeat(counts)
    return owners, np.arange(len(owners)) - (counts.cumsum() - counts)[owners]


class Rails:
    def __init__(self, layout: Layout) -> None:
        sections, self._length_m = layout.sections, layout.graph.length_m
        room_m = self._length_m[::2] + _GAP_M
        self._node_start_m = room_m.cumsum() - room_m
        bend = sections.length_m * np.sqrt(np.abs(sections.curvature_pm) / (8 * _SAG_M))
        chords = np.clip(np.ceil(bend), 1, _MOST_CHORDS).astype(np.int64)
        section, step = _counting(chords + (np.diff(sections.node, append=-1) != 0))
        along_m = sections.length_m[section] * step / chords[section]
        world_m, self._node = points_along(sections, section, along_m)[0], sections.node[section]
        self._chainage_m = self._node_start_m[self._node] + sections.offset_m[section] + along_m
        self._points, self._height_m = world_m[:, 0] + 1j * world_m[:, 2], world_m[:, 1].copy()
        firsts = np.flatnonzero(np.diff(self._node, prepend=-1))
        self.lines = Lines(np.split(columns(self._points), firsts[1:]))
        self._bounds_m = np.zeros((4, len(room_m)))
        """West, south, east and north, by node."""
        extremes = [each.reduceat(columns(self._points), firsts) for each in (np.minimum, np.maximum)]
        self._bounds_m[:, self._node[firsts]] = np.hstack(extremes).T

    def chainage_m(self, ways: ArrayLike, offsets_m: ArrayLike) -> F64:
        way = np.asarray(ways, np.intp)
        along_m = np.clip(np.asarray(offsets_m, float), 0, self._length_m[way])
        return np.asarray(self._node_start_m[way >> 1] + np.where(way & 1, self._length_m[way] - along_m, along_m))

    def runs(self, spans: Iterable[tuple[int, float, float]]) -> F64:
        """The chainages, (2, n), at each end of parts of ways."""
        table = np.array([each for span in spans for each in span], float).reshape(-1, 3).T
        return self.chainage_m(table[0], table[1:])

    def at(self, chainage_m: F64) -> Points:
        return np.asarray(np.interp(chainage_m, self._chainage_m, self._points), complex)

    def facing(self, ways: ArrayLike, offsets_m: ArrayLike) -> tuple[Points, Points]:
        """Places, and the unit vectors along their ways."""
        behind, here, ahead = self.at(self.chainage_m(ways, np.add(offsets_m, [[-1.0], [0.0], [1.0]])))
        return here, np.exp(1j * np.angle(ahead - behind))

    def along(self, runs_m: F64) -> Points:
        """The unit vector at the middle of each run, from its first end towards its second."""
        behind, ahead = self.at(runs_m.mean(axis=0) + np.sign(runs_m[1] - runs_m[0]) * np.array([[-1.0], [1.0]]))
        return np.asarray(np.exp(1j * np.angle(ahead - behind)))

    def segments(self) -> F64:
        """All of it, as (4, n)."""
        return ends(self._points[:-1], self._points[1:])[:, np.diff(self._node) == 0]

    def in_view(self, runs_m: F64, window: Window) -> I64:
        """Those of the runs whose nodes reach into a window."""
        nodes = np.searchsorted(self._node_start_m, runs_m[0] + _GAP_M / 2) - 1
        return crossing(self._bounds_m.take(nodes, axis=1), window)

    def trace(self, runs_m: F64, step_m: float) -> tuple[F64, I64]:
        """The (4, n) segments, about that long, that follow the runs, and the run that each is of."""
        counts = np.ceil(np.abs(runs_m[1] - runs_m[0]) / step_m).astype(np.int64)
        run, step = _counting(counts)
        steps_m = ((runs_m[1] - runs_m[0]) / np.maximum(counts, 1))[run]
        from_m = runs_m[0, run] + step * steps_m
        return ends(self.at(from_m), self.at(from_m + steps_m)), run

    def trace_beside(self, runs_m: F64, step_m: float, aside_m: F64) -> tuple[F64, I64]:
        """As `trace`, but each run is moved that far to its right."""
        segments, run = self.trace(runs_m, step_m)
        starts, stops = segments[::2] + 1j * segments[1::2]
        shift = -1j * aside_m[run] * np.exp(1j * np.angle(stops - starts))
        return ends(starts + shift, stops + shift), run

    def world_point(self, point: complex) -> F64:
        """The place on any track that is nearest a point of the map, with its height."""
        along = np.diff(self._points, append=0) * (np.diff(self._node, append=-1) == 0)
        shares = np.clip(((point - self._points) * along.conj()).real / np.maximum(np.abs(along) ** 2, 1e-9), 0, 1)
        nearest = self._points + shares * along
        index = int(np.abs(nearest - point).argmin())
        height_m = np.interp(shares[index], (0, 1), self._height_m.take([index, index + 1], mode="clip"))
        return np.array([nearest[index].real, height_m, nearest[index].imag])
