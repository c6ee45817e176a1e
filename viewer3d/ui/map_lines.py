"""Polylines for a map, and how they get into an imgui draw list as one anti-aliased mesh.

`Lines` is made once. It keeps a thinned copy of itself for each doubling of the scale, so that a frame handles about
as many segments as there are points of line on the screen, however long the railway.
"""

import ctypes
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from imgui_bundle import imgui
from numpy.typing import NDArray

from common.arrays import F64, I64

Packed = NDArray[np.uint32]
"""Colours as `theme.packed` gives them."""

_GRAIN_PT = 3.0
"""Points of a line that are nearer together than about this are drawn as one."""
_FINER = 6
"""Two lines that are within this part of a grain are drawn as one."""
_FINEST_GRAIN_M, _NEARLY_ALL = 0.125, 0.75
_NO_ALPHA = np.uint32(0x00FFFFFF)
_FRINGES = np.array([0, 3, 4, 7])
_TRIANGLES = np.array([corner + strip for strip in range(3) for corner in (0, 1, 5, 0, 5, 4)], np.uint32)
"""A segment has four vertices across each end: a clear fringe, the two edges of the line, and a clear fringe."""
_QUARTER_TURN = np.array([[-1], [1]], np.float32)
_MOST_RUN_ON_PT = 0.6
_CORNERS = 12
_ROUND = np.exp(2j * np.pi * np.arange(_CORNERS) / _CORNERS).astype(np.complex64)
_DISC_TRIANGLES = np.array(
    [corner for n in range(1, _CORNERS - 1) for corner in (0, n, n + 1)]
    + [
        ring * _CORNERS + (n + on) % _CORNERS
        for n in range(_CORNERS)
        for ring, on in ((0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1))
    ],
    np.uint32,
)
"""A disc has a ring of vertices at its edge, and a clear one just outside."""
_MEMORY = ctypes.c_char * 2**31
"""One type for any buffer: ctypes keeps a new one for each length that it is asked for."""
_HASHING = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F], np.uint64)

Window = tuple[float, float, float, float]
"""West, south, east and north, in metres."""


class Dashes(NamedTuple):
    """Loose segments, ready to draw. Each array has a column for each."""

    ends_m: F64
    """(4, n): east and north at one end, and at the other."""
    colour: Packed
    width_pt: F64
    nudge_pt: F64
    """(4, n): right and down from those ends, which gives a sign the same size at any scale."""

    @classmethod
    def of(cls, ends_m: F64, colour: int | Packed, width_pt: float | F64, nudge_pt: F64 | None = None) -> "Dashes":
        colours, widths_pt = np.empty(ends_m.shape[1], np.uint32), np.empty(ends_m.shape[1])
        colours[:], widths_pt[:] = colour, width_pt
        return cls(ends_m, colours, widths_pt, np.zeros(ends_m.shape) if nudge_pt is None else nudge_pt)

    @classmethod
    def joined(cls, parts: Sequence["Dashes"]) -> "Dashes":
        """Later ones lie on top."""
        parts = parts or [cls.of(np.empty((4, 0)), 0, 0)]
        return (
            parts[0]
            if len(parts) == 1
            else cls._make(np.concatenate(each, axis=-1) for each in zip(*parts, strict=True))
        )


def crossing(segments: F64, window: Window) -> I64:
    """Which of some (4, n) segments may show in the window."""
    (x0, y0, x1, y1), (west, south, east, north) = segments, window
    is_across = (np.maximum(x0, x1) > west) & (np.minimum(x0, x1) < east)
    return np.flatnonzero(is_across & (np.maximum(y0, y1) > south) & (np.minimum(y0, y1) < north))


class Lines:
    """Each polyline is an (n, 2) array of metres east and north. Its place in the sequence is its index."""

    def __init__(self, polylines: Sequence[F64]) -> None:
        self.points_m: F64 = np.concatenate([np.empty((0, 2)), *polylines])
        self._owners = np.arange(len(polylines)).repeat([len(line) for line in polylines]).astype(np.int64)
        self._levels: dict[int, tuple[F64, I64]] = {}
        self._finest: float = -math.inf
        """This level has nearly every point, so it serves for all the finer ones."""

    def segments(self, pt_per_m: float) -> tuple[F64, I64]:
        """Rows of east and north at one end and at the other, (4, n), and the polyline that each segment is of."""
        level = int(max(round(math.log2(_GRAIN_PT / pt_per_m)), self._finest))
        if level not in self._levels:
            self._levels[level] = self._thinned(2.0**level)
        return self._levels[level]

    def thin_ahead(self, pt_per_m: float) -> None:
        """For that scale and all closer ones, so that no frame has to."""
        whole, level = self._thinned(_FINEST_GRAIN_M), round(math.log2(_GRAIN_PT / pt_per_m))
        while level > 0 and len(self.segments(_GRAIN_PT / 2**level)[1]) < _NEARLY_ALL * len(whole[1]):
            level -= 1
        self._finest, self._levels[level] = level, whole

    def _thinned(self, grain_m: float) -> tuple[F64, I64]:
        cells, owners = np.floor(self.points_m / grain_m), self._owners
        is_end = (np.diff(owners, prepend=-1) != 0) | (np.diff(owners, append=-1) != 0)
        kept = np.flatnonzero(is_end | np.diff(cells, axis=0, prepend=cells[:1]).any(axis=1))
        joined = owners[kept[:-1]] == owners[kept[1:]]
        starts, ends = kept[:-1][joined], kept[1:][joined]
        # Of the tracks of a yard that lie between the same two places, one is enough.
        keys = np.floor(self.points_m * (_FINER / grain_m)).astype(np.int64).view(np.uint64) @ _HASHING
        _, distinct = np.unique(keys[starts] + (keys[ends] ^ keys[ends] >> 29) * _HASHING[0], return_index=True)
        starts, ends = starts[np.sort(distinct)], ends[np.sort(distinct)]
        return np.hstack([self.points_m[starts], self.points_m[ends]]).T.copy(), owners[starts]


def nearest_segment(segments: F64, x: float, y: float) -> tuple[int, float, float]:
    """Which of some (4, n) segments is nearest a point, the share of the way along it, and how far off it is."""
    x0, y0, x1, y1 = segments
    dx, dy = x1 - x0, y1 - y0
    shares = np.clip(((x - x0) * dx + (y - y0) * dy) / np.maximum(dx * dx + dy * dy, 1e-12), 0, 1)
    squares = (x0 + shares * dx - x) ** 2 + (y0 + shares * dy - y) ** 2
    best = int(squares.argmin())
    return best, float(shares[best]), math.sqrt(squares[best])


def add_segments(pen: imgui.ImDrawList, segments_pt: F64, colours: Packed, widths_pt: F64) -> None:
    """`colours` and `widths_pt` have one value for each segment, or one for all.

    The vertices are written straight into the draw list, since a call for each line would take ten times as long.
    """
    if count := segments_pt.shape[1]:
        fields = np.empty((8, 5, count), np.float32)
        _place(fields, segments_pt.astype(np.float32), (widths_pt / 2).astype(np.float32))
        words = fields.view(np.uint32)
        words[:, 4], words[_FRINGES, 4] = colours, colours & _NO_ALPHA
        _add_shapes(pen, fields, _TRIANGLES)


def add_discs(pen: imgui.ImDrawList, centres_pt: F64, colours: Packed, radii_pt: F64) -> None:
    """Small ones, at (n, 2) places. Later ones lie on top."""
    if count := len(centres_pt):
        fields = np.empty((2, _CORNERS, 5, count), np.float32)
        radii = (radii_pt + np.array([[[-1.0]], [[1.0]]]) * _fringe_pt()).astype(np.float32)
        xs, ys = centres_pt.T.astype(np.float32)
        fields[:, :, 0], fields[:, :, 1] = xs + radii * _ROUND.real[:, None], ys + radii * _ROUND.imag[:, None]
        words = fields.view(np.uint32)
        words[0, :, 4], words[1, :, 4] = colours, colours & _NO_ALPHA
        _add_shapes(pen, fields.reshape(-1, 5, count), _DISC_TRIANGLES)


def _add_shapes(pen: imgui.ImDrawList, fields: NDArray[np.float32], triangles: Packed) -> None:
    """`fields` is (vertices of a shape, 5, shapes), with the positions and colours filled in."""
    (corners, _, count), base = fields.shape, pen.vtx_buffer.size()
    pen.prim_reserve(count * len(triangles), count * corners)
    vertices = _view(pen.vtx_buffer.data_address() + base * imgui.VERTEX_SIZE, count, corners * 5)
    first_index = pen.idx_buffer.size() - count * len(triangles)
    indices = _view(pen.idx_buffer.data_address() + first_index * imgui.INDEX_SIZE, count, len(triangles))
    np.add(np.arange(base, base + corners * count, corners, dtype=np.uint32)[:, None], triangles, out=indices)
    white = imgui.get_font_tex_uv_white_pixel()
    fields[:, 2], fields[:, 3] = white.x, white.y
    vertices[:] = fields.view(np.uint32).reshape(-1, count).T
    pen._vtx_current_idx += corners * count
    pen.prim_reserve(0, 0)  # Moves imgui's own write pointers to the end.


def _fringe_pt() -> float:
    return 0.5 / imgui.get_io().display_framebuffer_scale.x


def _place(fields: NDArray[np.float32], segments: NDArray[np.float32], half_pt: NDArray[np.float32]) -> None:
    """Each end runs on a little, which closes the joints."""
    start, end = segments[:2], segments[2:]
    along = end - start
    along /= np.maximum(np.sqrt(along[0] ** 2 + along[1] ** 2), 1e-6)
    across, fringe = along[::-1] * _QUARTER_TURN, _fringe_pt()
    outer, inner = across * (half_pt + fringe), across * np.maximum(half_pt - fringe, 0)
    offsets, run_on = np.array([-outer, -inner, inner, outer]), along * np.minimum(half_pt / 2, _MOST_RUN_ON_PT)
    fields[:4, :2], fields[4:, :2] = start - run_on + offsets, end + run_on + offsets


def _view(address: int, rows: int, words: int) -> Packed:
    return np.frombuffer(memoryview(_MEMORY.from_address(address)), np.uint32, rows * words).reshape(rows, words)
