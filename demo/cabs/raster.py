"""Draws triangles into arrays, all at once.

Corners are given as `Gaze.seen` gives them: column and row multiplied by depth, and depth. In that form each corner's
weight is linear across the picture even for a triangle that passes behind the eye, so nothing needs clipping.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np

from common.arrays import F32, F64, I32, I64, U32, Bools, counted_out, ranges

_BATCH = 16384
_EVEN_BYTES = np.uint32(0x00FF00FF)


@dataclass(frozen=True)
class Triangles:
    """Those that face the eye and may be in the picture."""

    chosen: I64
    """Which of the given ones they are."""
    weights: F64
    """(corner, factor, triangle): factors of column, row and 1 give the corner's weight divided by the depth."""
    rows: I64
    """(2, triangle): the first row, and one past the last."""

    def plane(self, values: F64) -> F64:
        """The factors for a value that is given at each corner of all the triangles."""
        return np.asarray(np.einsum("cft,tc->ft", self.weights, values[self.chosen]))


def set_up(corners: F64, size: tuple[int, int], bands: I64 | None = None) -> Triangles:
    """`bands` confines each triangle to rows of its own, as in `Triangles.rows`."""
    x, y, depth = np.ascontiguousarray(corners.transpose(2, 1, 0))
    volume = sum(depth[k] * (x[k - 2] * y[k - 1] - y[k - 2] * x[k - 1]) for k in range(3))
    beyond = [x < 0, y < 0, x > size[0] * depth, y > size[1] * depth]
    chosen = np.flatnonzero((volume > 1e-6) & ~np.any(np.all(beyond, axis=1), axis=0))
    x, y, depth = (each.take(chosen, axis=1) for each in (x, y, depth))
    pairs = ((y, depth), (depth, x), (x, y))
    weights = np.array([[a[k - 2] * b[k - 1] - b[k - 2] * a[k - 1] for a, b in pairs] for k in range(3)])
    rows = y / np.maximum(depth, 1e-9)
    extent = np.where(depth.min(axis=0) > 0, [rows.min(axis=0), rows.max(axis=0)], [[0], [size[1]]])
    extent = extent.clip(*((0, size[1]) if bands is None else bands[:, chosen]))
    return Triangles(chosen, weights / np.asarray(volume)[chosen], np.ceil(extent - 0.5).astype(int))


def fragments(triangles: Triangles, nearness: F64, width: int) -> tuple[I64, F32, I32]:
    """Each pixel of each triangle: its place in the flattened picture, the value of `nearness`, and the triangle."""
    heights = triangles.rows[1] - triangles.rows[0]
    owner, row = np.repeat(np.arange(len(heights)), heights), ranges(triangles.rows[0], heights)
    middle = row + 0.5
    start, end = np.zeros(len(row)), np.full(len(row), float(width))
    for across, down, constant in triangles.weights:
        slope = np.where(across == 0, 1e-30, across)
        crossing = (-down / slope)[owner] * middle - (constant / slope)[owner]
        opens = (slope > 0)[owner]
        start = np.maximum(start, np.where(opens, crossing, 0))
        end = np.minimum(end, np.where(opens, width, crossing))
    first = np.ceil(np.minimum(start, width) - 0.5001).astype(int)
    counts = np.ceil(np.maximum(end, 0) - 0.4999).astype(int) - first
    filled = np.flatnonzero(counts > 0)
    owner, row, first, counts = owner[filled], row[filled], first[filled], counts[filled]
    step = counted_out(counts)
    across, down, constant = nearness.take(owner, axis=1)
    values = np.repeat(across.astype(np.float32), counts) * step.astype(np.float32)
    values += np.repeat((across * (first + 0.5) + down * (row + 0.5) + constant).astype(np.float32), counts)
    step += np.repeat(row * width + first, counts)
    return step, values, np.repeat(owner.astype(np.int32), counts)


class Render:
    """Which point of a texture each pixel shows. It can then be painted from any number of textures of one layout."""

    def __init__(
        self,
        corners: F64,
        texels: F64,
        surfaces: I64,
        size: tuple[int, int],
        hidden: F32 | None = None,
        bands: I64 | None = None,
    ) -> None:
        """Edges between different `surfaces` are smoothed. `hidden` is the `nearness` of what is already there."""
        self.size = width, height = size
        triangles = set_up(corners, size, bands)
        nearness = triangles.weights.sum(axis=0)
        places, values, owners = fragments(triangles, nearness, width)
        self.nearness: F32 = np.zeros(width * height, np.float32) if hidden is None else hidden.ravel().copy()
        np.maximum.at(self.nearness, places, values)
        shown = values == self.nearness.take(places)
        owner_at = np.full(width * height, -1, np.int32)
        owner_at[places[shown]] = owners[shown]
        self._places = np.flatnonzero(owner_at >= 0)
        self._texels = self._find_texels(triangles, texels, owner_at.take(self._places))
        surface_at = np.append(surfaces[triangles.chosen], -1).astype(np.int32).take(owner_at)
        self._blends = [self._find_edges(triangles, owner_at, surface_at, stride) for stride in (1, width)]

    def painted(self, textures: list[U32]) -> list[U32]:
        """Pixels are four bytes in one number. Alpha comes out multiplied into the colours."""
        stride = textures[0].shape[1]
        pictures = [np.zeros(len(self.nearness), np.uint32) for _ in textures]
        for batch in batches(len(self._places)):
            (column, across), (row, down) = (
                (each[batch] >> 8, (each[batch] & 255).astype(np.uint32)) for each in self._texels
            )
            places = row.astype(np.intp) * stride + column
            for texture, picture in zip(textures, pictures, strict=True):
                a, b, c, d = (texture.ravel()[step:].take(places, mode="clip") for step in (0, 1, stride, stride + 1))
                picture[self._places[batch]] = _mixed(_mixed(a, b, across), _mixed(c, d, across), down)
        for picture, (pixel, neighbour, share) in product(pictures, self._blends):
            picture[pixel] = _mixed(picture[pixel], picture[neighbour], share)
        return [picture.reshape(self.size[::-1]) for picture in pictures]

    def _find_texels(self, triangles: Triangles, texels: F64, owners: I32) -> list[I32]:
        """Columns and rows, in 256ths."""
        row, column = (each.astype(np.float32) + 0.5 for each in np.divmod(self._places.astype(np.int32), self.size[0]))
        depth, indices, found = 256 / self.nearness.take(self._places), owners.astype(np.intp), []
        for axis in range(2):
            across, down, constant = triangles.plane(texels[..., axis] - 0.5).astype(np.float32)
            over_depth = across.take(indices) * column + down.take(indices) * row + constant.take(indices)
            found.append((over_depth * depth).astype(np.int32))
        return found

    def _find_edges(self, triangles: Triangles, owner_at: I32, surface_at: I32, stride: int) -> tuple[I64, I64, U32]:
        """Where the nearer of two neighbours' triangles ends between them, one takes a share of the other's colour."""
        first = np.flatnonzero(surface_at[:-stride] != surface_at[stride:])
        first = first[(first + stride) % self.size[0] >= first % self.size[0]]
        second = first + stride
        nearer: Bools = self.nearness[first] > self.nearness[second]
        leads = (owner_at[second] < 0) | (nearer & (owner_at[first] >= 0))
        near, far = np.where(leads, first, second), np.where(leads, second, first)
        across, down, constant = triangles.weights.take(owner_at[near], axis=2).transpose(1, 0, 2)
        row, column = np.divmod(near, self.size[0])
        inside = across * (column + 0.5) + down * (row + 0.5) + constant
        fall = (across if stride == 1 else down) * np.where(leads, -1, 1)
        reach = (inside / np.maximum(fall, 1e-30)).min(axis=0)
        # One surface may also end by sinking into the other.
        other = triangles.weights.sum(axis=0).take(owner_at[far], axis=1)
        lead = inside.sum(axis=0) - other[0] * (column + 0.5) - other[1] * (row + 0.5) - other[2]
        lag = self.nearness[far] - (inside - fall).sum(axis=0)
        reach = np.minimum(reach, np.where((lead > 0) & (lag > 0), lead / np.maximum(lead + lag, 1e-30), np.inf))
        reach = np.where(reach > 1, 0.5, reach.clip(0, 1))
        spills = reach > 0.5
        return (
            np.where(spills, far, near),
            np.where(spills, near, far),
            (np.abs(reach - 0.5) * 150 + 40).astype(np.uint32),
        )


def batches(count: int) -> list[slice]:
    """Long sums are quicker on arrays that stay in the processor's cache."""
    return [slice(start, start + _BATCH) for start in range(0, count, _BATCH)]


def _mixed(first: U32, second: U32, share: U32) -> U32:
    """Blends packed pixels by 256ths, two bytes at a time."""
    rest = 256 - share
    even = ((first & _EVEN_BYTES) * rest + (second & _EVEN_BYTES) * share) >> 8
    odd = ((first >> 8) & _EVEN_BYTES) * rest + ((second >> 8) & _EVEN_BYTES) * share
    return np.asarray((even & _EVEN_BYTES) | (odd & ~_EVEN_BYTES), np.uint32)
