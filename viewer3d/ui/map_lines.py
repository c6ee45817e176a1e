"""Polylines for a map, and how they get into an imgui draw list as one anti-aliased mesh.

`Lines` is made once. It keeps a thinned copy of itself for each doubling of the scale, so that a frame handles about
as many segments as there are points of line on the screen, however long the railway.
"""

import ctypes
import math
from collections.abc import Sequence

import numpy as np
from imgui_bundle import imgui
from numpy.typing import NDArray

from common.arrays import F64, I64

Packed = NDArray[np.uint32]
"""Colours as `theme.packed` gives them."""

_GRAIN_PT = 3.0
"""Points of a line that are nearer together than about this are drawn as one."""
_NO_ALPHA = np.uint32(0x00FFFFFF)
_FRINGES = np.array([0, 3, 4, 7])
_TRIANGLES = np.array([corner + strip for strip in range(3) for corner in (0, 1, 5, 0, 5, 4)], np.uint32)
"""A segment has four vertices across each end: a clear fringe, the two edges of the line, and a clear fringe."""


class Lines:
    """Each polyline is an (n, 2) array of metres east and north. Its place in the sequence is its index."""

    def __init__(self, polylines: Sequence[F64]) -> None:
        self.points_m: F64 = np.concatenate([np.empty((0, 2)), *polylines])
        self._owners = np.arange(len(polylines)).repeat([len(line) for line in polylines]).astype(np.int64)
        self._levels: dict[int, tuple[F64, I64]] = {}

    def segments(self, pt_per_m: float) -> tuple[F64, I64]:
        """Rows of east and north at one end and at the other, (4, n), and the polyline that each segment is of."""
        level = round(math.log2(_GRAIN_PT / pt_per_m))
        if level not in self._levels:
            self._levels[level] = self._thinned(2.0**level)
        return self._levels[level]

    def _thinned(self, grain_m: float) -> tuple[F64, I64]:
        cells, owners = np.floor(self.points_m / grain_m), self._owners
        is_end = (np.diff(owners, prepend=-1) != 0) | (np.diff(owners, append=-1) != 0)
        kept = np.flatnonzero(is_end | np.diff(cells, axis=0, prepend=cells[:1]).any(axis=1))
        joined = owners[kept[:-1]] == owners[kept[1:]]
        starts, ends = kept[:-1][joined], kept[1:][joined]
        # Of the tracks of a yard that lie between the same two cells, one is enough.
        _, distinct = np.unique(np.hstack([cells[starts], cells[ends]]), axis=0, return_index=True)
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
    count, base = segments_pt.shape[1], pen.vtx_buffer.size()
    if not count:
        return
    pen.prim_reserve(count * len(_TRIANGLES), count * 8)
    vertices = _view(pen.vtx_buffer.data_address() + base * imgui.VERTEX_SIZE, count, 8 * 5).reshape(count, 8, 5)
    first_index = pen.idx_buffer.size() - count * len(_TRIANGLES)
    indices = _view(pen.idx_buffer.data_address() + first_index * imgui.INDEX_SIZE, count, len(_TRIANGLES))
    np.add(np.arange(base, base + 8 * count, 8, dtype=np.uint32)[:, None], _TRIANGLES, out=indices)

    fields = np.empty((8, 5, count), np.float32)
    _place(fields, segments_pt.astype(np.float32), (widths_pt / 2).astype(np.float32))
    white = imgui.get_font_tex_uv_white_pixel()
    fields[:, 2], fields[:, 3] = white.x, white.y
    words = fields.view(np.uint32)
    words[:, 4], words[_FRINGES, 4] = colours, colours & _NO_ALPHA
    vertices[:] = words.transpose(2, 0, 1)

    pen._vtx_current_idx += 8 * count
    pen.prim_reserve(0, 0)  # Moves imgui's own write pointers to the end.


def _place(fields: NDArray[np.float32], segments: NDArray[np.float32], half_pt: NDArray[np.float32]) -> None:
    """Each end runs on a little, which closes the joints."""
    start, end = segments[:2], segments[2:]
    along = end - start
    along /= np.maximum(np.hypot(*along), 1e-6)
    across, fringe = np.stack([-along[1], along[0]]), 0.5 / imgui.get_io().display_framebuffer_scale.x
    outer, inner = across * (half_pt + fringe), across * np.maximum(half_pt - fringe, 0)
    offsets, run_on = np.stack([-outer, -inner, inner, outer]), along * (half_pt / 2)
    fields[:4, :2], fields[4:, :2] = start - run_on + offsets, end + run_on + offsets


def _view(address: int, rows: int, words: int) -> Packed:
    return np.ctypeslib.as_array(ctypes.cast(address, ctypes.POINTER(ctypes.c_uint32)), (rows, words))
