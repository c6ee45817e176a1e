"""Positions as files store them, a tile and metres from its centre, to world positions and back."""

import numpy as np
from numpy.typing import ArrayLike

from common.arrays import F64, Bools
from common.coordinates import TILE_M, Tile, tile_centre, tile_of

_REACH_M = np.array([16_400 * TILE_M, 1e5, 16_400 * TILE_M])
_DECIMALS = 6
"""Adding a tile's centre leaves noise in about the ninth place, which is not worth writing."""


def world_positions(tiles: ArrayLike, local_m: ArrayLike) -> F64:
    """(..., 2) and (..., 3) to (..., 3)."""
    positions_m = np.array(local_m, np.float64)
    positions_m[..., ::2] += TILE_M * np.asarray(tiles)
    return positions_m


def in_world(positions_m: F64) -> Bools:
    """Which of (n, 3) positions are believable. NaN is not."""
    return np.asarray((np.abs(positions_m) < _REACH_M).all(axis=1))


def local_position(position_m: ArrayLike, tile: Tile) -> F64:
    return (np.asarray(position_m, np.float64) - tile_centre(tile)).round(_DECIMALS)


def tile_and_local(position_m: ArrayLike) -> tuple[Tile, F64]:
    x_m, _, z_m = np.asarray(position_m)
    tile = tile_of(x_m, z_m)
    return tile, local_position(position_m, tile)
