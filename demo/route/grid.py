"""A rectangle of whole tiles, and maps over it.

A map is an array with row 0 on the north edge and column 0 on the west, as in terrain files. Its spacing follows from
its size, and its samples lie at the north-west corners of their cells.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from common.arrays import F32, F64
from common.coordinates import TILE_M, Tile, tile_of
from demo.art.noise import clouds

SPACING_M = 8.0
"""Of the terrain, and of every map that is not coarser."""

_NOISE_PX = 512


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
        return pattern.take(range(rows), axis=0, mode="wrap").take(range(columns), axis=1, mode="wrap")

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
