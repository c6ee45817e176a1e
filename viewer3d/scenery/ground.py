"""The height of one tile's ground, read off the same triangles that are drawn."""

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from common.arrays import F32, F64
from common.coordinates import TILE_M, Tile


class Ground(msgspec.Struct, frozen=True):
    """`heights_m` is square and covers the tile from edge to edge. Row 0 is the north edge, column 0 the west."""

    tile: Tile
    heights_m: F32

    @property
    def cells(self) -> int:
        return len(self.heights_m) - 1

    @property
    def spacing_m(self) -> float:
        return TILE_M / self.cells

    def height_m(self, x_m: ArrayLike, z_m: ArrayLike) -> F64:
        """At world positions, which broadcast. Outside the tile it is that of the nearest point on its edge."""
        column = np.minimum(np.maximum(np.divide(x_m, TILE_M) - self.tile[0] + 0.5, 0.0), 1 - 1e-9) * self.cells
        row = np.minimum(np.maximum(self.tile[1] + 0.5 - np.divide(z_m, TILE_M), 0.0), 1 - 1e-9) * self.cells
        c, r = column.astype(np.intp), row.astype(np.intp)
        # Diagonals alternate. Mirroring the odd cells makes each run from `first` to `last`.
        odd = (r + c) & 1
        across, down = np.abs(odd - (column - c)), row - r
        near, far = c + odd, c + 1 - odd
        above = across > down
        h = self.heights_m
        first, corner, last = h[r, near], h[r + ~above, near + above * (far - near)], h[r + 1, far]
        return np.asarray(
            first + (corner - first) * np.maximum(across, down) + (last - corner) * np.minimum(across, down)
        )


def grid_m(tile: Tile, cells: int) -> tuple[F64, F64]:
    """World X as a row and world Z as a column, of the samples of a tile of `cells` cells each way."""
    steps = np.linspace(-0.5, 0.5, cells + 1)
    return ((tile[0] + steps) * TILE_M)[None, :], ((tile[1] - steps) * TILE_M)[:, None]
