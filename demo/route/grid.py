"""A rectangle of whole tiles, and maps over it.

A map is an array with row 0 on the north edge and column 0 on the west, as in terrain files. Its spacing follows from
its size, and its samples lie at the north-west corners of their cells.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from common.arrays import F32, F64, I64
from common.coordinates import TILE_M, Tile, tile_of
from demo.art.noise import clouds
from demo.route.track import Pose

SPACING_M = 8.0
"""Of the terrain, and of every map that is not coarser."""

_NOISE_PX = 512
_INDEX_BITS, _STEPS_PER_M = 16, 100


@dataclass(frozen=True)
class Grid:
    north_west: Tile
    columns: int
    rows: int

    @classmethod
    def around(cls, points: F64, margin_m: float) -> "Grid":
        (west, _, south), (east, _, north) = points.min(axis=0) - margin_m, points.max(axis=0) + margin_m
        first, last = tile_of(west, north), tile_of(east, south)
        return cls(first, last[0] - first[0] + 1, first[1] - last[1] + 1)

    @property
    def west_m(self) -> float:
        return (self.north_west[0] - 0.5) * TILE_M

    @property
    def north_m(self) -> float:
        return (self.north_west[1] + 0.5) * TILE_M

    def tiles(self) -> list[Tile]:
        x, z = self.north_west
        return [(x + column, z - row) for row in range(self.rows) for column in range(self.columns)]

    def shape(self, spacing_m: float) -> tuple[int, int]:
        return round(self.rows * TILE_M / spacing_m), round(self.columns * TILE_M / spacing_m)

    def places(self, spacing_m: float) -> tuple[F64, F64]:
        """The x of each column and the z of each row, which broadcast to a map."""
        rows, columns = self.shape(spacing_m)
        return self.west_m + spacing_m * np.arange(columns)[None], self.north_m - spacing_m * np.arange(rows)[:, None]

    def noise(self, name: str, spacing_m: float, coarsest_m: float, finest_m: float, roughness: float = 0.3) -> F32:
        pattern = clouds(name, _NOISE_PX, coarsest_m / spacing_m, finest_m / spacing_m, roughness)
        rows, columns = self.shape(spacing_m)
        return np.pad(
            pattern[:rows, :columns], ((0, max(rows - _NOISE_PX, 0)), (0, max(columns - _NOISE_PX, 0))), "wrap"
        )

    def refined(self, coarse: ArrayLike, spacing_m: float = SPACING_M) -> F32:
        """The same map at a finer spacing, smoothly."""
        values, (rows, columns) = np.asarray(coarse, np.float32), self.shape(spacing_m)
        shift = 0.5 - 0.5 * len(values) / rows  # Pillow takes samples to lie at the middles of their cells.
        padded = Image.fromarray(np.pad(values, (0, 1), "edge"))
        box = (shift, shift, values.shape[1] + shift, len(values) + shift)
        return np.array(padded.resize((columns, rows), Image.Resampling.BICUBIC, box), np.float32)

    def sample(self, values: NDArray[Any], x: ArrayLike, z: ArrayLike) -> F64:
        """A map's values at any places, interpolated."""
        per_m = len(values) / (self.rows * TILE_M)
        south, row = np.modf(np.clip((self.north_m - np.asarray(z)) * per_m, 0, len(values) - 1.001))
        east, column = np.modf(np.clip((np.asarray(x) - self.west_m) * per_m, 0, values.shape[1] - 1.001))
        r, c = row.astype(int), column.astype(int)
        upper, lower = (values[each, c] * (1 - east) + values[each, c + 1] * east for each in (r, r + 1))
        return np.asarray(upper * (1 - south) + lower * south)

    def patch(self, values: NDArray[Any], x: F64, z: F64) -> F32:
        """A small map of the same values, interpolated, with a column for each `x` and a row for each `z`."""
        per_m = len(values) / (self.rows * TILE_M)
        south, row = np.modf(np.clip((self.north_m - z) * per_m, 0, len(values) - 1.001).astype(np.float32))
        east, column = np.modf(np.clip((x - self.west_m) * per_m, 0, values.shape[1] - 1.001).astype(np.float32))
        r, c = np.minimum(row.astype(int), len(values) - 2), np.minimum(column.astype(int), values.shape[1] - 2)
        part, c = values[:, c[0] : c[-1] + 2], c - c[0]
        rows = part[r] * (1 - south[:, None]) + part[r + 1] * south[:, None]
        return np.asarray(rows[:, c] * (1 - east) + rows[:, c + 1] * east, np.float32)

    def nearest(self, points: F64, reach_m: float) -> tuple[I64, F32, I64]:
        """The samples within reach of any point, in the flattened map; how far each is from the nearest; and which."""
        rows, columns = self.shape(SPACING_M)
        steps = np.arange(-math.ceil(reach_m / SPACING_M), math.ceil(reach_m / SPACING_M) + 2)
        south, east = (self.north_m - points[:, 2:]) / SPACING_M, (points[:, :1] - self.west_m) / SPACING_M
        row, column = np.clip(south.astype(int) + steps, 0, rows - 1), np.clip(east.astype(int) + steps, 0, columns - 1)
        squared = (
            np.square(row - south, dtype=np.float32)[:, :, None] + np.square(column - east, dtype=np.float32)[:, None]
        )
        # With the distance in a key's high bits and the point in its low ones, the least key names the nearest point.
        keys = (np.sqrt(squared) * (SPACING_M * _STEPS_PER_M)).astype(np.int32) << _INDEX_BITS
        keys |= np.arange(len(points), dtype=np.int32)[:, None, None]
        too_far = round(reach_m * _STEPS_PER_M) << _INDEX_BITS
        least = np.full(rows * columns, too_far, np.int32)
        np.minimum.at(least, (row[:, :, None] * columns + column[:, None]).ravel(), keys.ravel())
        samples = np.flatnonzero(least < too_far)
        distances, which = np.divmod(least[samples], 1 << _INDEX_BITS)
        return samples, (distances / _STEPS_PER_M).astype(np.float32), which.astype(np.int64)

    def around_pose(self, pose: Pose, reach_m: float) -> tuple[tuple[slice, slice], F64, F64]:
        """The part of a map within `reach_m` of a pose, and how far each of its samples is to the right and ahead."""
        (rows, columns), _ = self.window(pose.x, pose.z, reach_m)
        x, z = self.places(SPACING_M)
        return (rows, columns), *pose.offsets_of(x[:, columns], z[rows])

    def window(
        self, x: float, z: float, reach_m: float, spacing_m: float = SPACING_M
    ) -> tuple[tuple[slice, slice], F32]:
        """The part of a map within `reach_m` of a place, and the distance from there to each of its samples."""
        south_m, east_m = self.north_m - z, x - self.west_m
        rows, columns = (
            np.arange(max(0, int((centre - reach_m) / spacing_m)), min(size, int((centre + reach_m) / spacing_m) + 2))
            for centre, size in zip((south_m, east_m), self.shape(spacing_m), strict=True)
        )
        distances = np.hypot(rows[:, None] * spacing_m - south_m, columns * spacing_m - east_m, dtype=np.float32)
        return (slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)), distances

    def cut(self, values: NDArray[Any], tile: Tile) -> NDArray[Any]:
        side = len(values) // self.rows
        row, column = side * (self.north_west[1] - tile[1]), side * (tile[0] - self.north_west[0])
        return values[row : row + side, column : column + side]


def clearances_m(points: F64, obstacles: F64, most_m: float) -> F64:
    """In plan, from each point to the nearest obstacle, up to `most_m`. It is quick if the points come in a row."""
    found_m, (x, _, z) = np.empty(len(points)), np.ascontiguousarray(obstacles.T)
    for first in range(0, len(points), 32):
        some = points[first : first + 32]
        (west, _, south), (east, _, north) = some.min(axis=0) - most_m, some.max(axis=0) + most_m
        near = np.flatnonzero((z > south) & (z < north) & (x > west) & (x < east))
        squared = np.square(some[:, :1] - x[near]) + np.square(some[:, 2:] - z[near])
        found_m[first : first + 32] = np.sqrt(squared.min(axis=1, initial=most_m**2))
    return found_m
