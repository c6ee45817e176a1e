"""Ground for tiles that a route has no terrain for: gentle country that follows the track.

The height depends on position alone, so tiles meet. It is the level of the line in the district, plus low hills that
grow with distance from it; it is drawn to any real terrain nearby; and close to the track it is cut or banked to fit.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image

from common.arrays import F64
from common.coordinates import TILE_M, Tile
from simulator.track.country import country_m, district, ease, wave
from viewer3d.scenery.ground import Ground, grid_m

CELLS = 256
EARTHWORK_M = 48.0
"""How far from the track its cuttings and banks reach."""

_DISTRICT_CELLS = 32
_MEETS_REAL_WITHIN_M = 900.0


class Lines(NamedTuple):
    """Points (n, 3) on the track and roads."""

    close: F64
    """Every few metres, for the tile and `EARTHWORK_M` around it."""
    sparse: F64
    """Every few hundred metres, over the whole route."""


def made_up_ground(tile: Tile, lines: Lines, real: Sequence[Ground]) -> Ground:
    """`real` holds those of the eight neighbours that have terrain."""
    heights_m = _enlarged(_district_m(*grid_m(tile, _DISTRICT_CELLS), lines.sparse))
    x_m, z_m = grid_m(tile, CELLS)
    from_real_m = np.full_like(heights_m, np.inf)
    if real:
        total, weight = np.zeros_like(heights_m), np.zeros_like(heights_m)
        for ground in real:
            outside = (
                np.maximum(np.abs(m - c * TILE_M) - TILE_M / 2, 0) for m, c in zip((x_m, z_m), ground.tile, strict=True)
            )
            gap_m = np.hypot(*outside)
            nearness = ease(1 - gap_m / _MEETS_REAL_WITHIN_M)
            pull = nearness / (1 + 1e-7 - nearness)
            total, weight = total + pull * ground.height_m(x_m, z_m), weight + pull
            from_real_m = np.minimum(from_real_m, gap_m)
        heights_m = (heights_m + total) / (1 + weight)
    fitted_m = _fitted(tile, heights_m, lines.close)
    return Ground(tile, (heights_m + (fitted_m - heights_m) * ease(from_real_m / 16)).astype(np.float32))


def openness(x_m: F64, z_m: F64) -> F64:
    """From -2 to 2. Woods stand where it is low, and fields lie where it is high."""
    return np.asarray(wave(x_m, z_m, 1500.0, 1.1) + wave(x_m, z_m, 830.0, 2.6))


def _district_m(x_m: F64, z_m: F64, line: F64) -> F64:
    if not len(line):
        return np.zeros(np.broadcast_shapes(x_m.shape, z_m.shape))
    return country_m(x_m, z_m, *district(x_m, z_m, line))


def _enlarged(coarse: F64) -> F64:
    """Bilinear, with corner samples on corner samples."""
    half = 0.5 * _DISTRICT_CELLS / CELLS
    box = (0.5 - half, 0.5 - half, _DISTRICT_CELLS + 0.5 + half, _DISTRICT_CELLS + 0.5 + half)
    image = Image.fromarray(coarse.astype(np.float32)).resize((CELLS + 1, CELLS + 1), Image.Resampling.BILINEAR, box)
    return np.asarray(image, dtype=np.float64)


def _fitted(tile: Tile, heights_m: F64, line: F64) -> F64:
    """Each point of the line pulls the samples round it to its level. Where lines cross, the lower has its way."""
    spacing_m = TILE_M / CELLS
    place = np.stack([tile[1] + 0.5 - line[:, 2] / TILE_M, line[:, 0] / TILE_M - tile[0] + 0.5]) * CELLS
    reach = np.arange(-int(EARTHWORK_M / spacing_m), int(EARTHWORK_M / spacing_m) + 1)
    row, column = np.rint(place[0])[:, None, None] + reach[:, None], np.rint(place[1])[:, None, None] + reach
    gap_m = np.hypot(row - place[0][:, None, None], column - place[1][:, None, None]) * spacing_m
    inside = (row >= 0) & (row <= CELLS) & (column >= 0) & (column <= CELLS) & (gap_m < EARTHWORK_M)
    sample = (row * (CELLS + 1) + column)[inside].astype(np.intp)
    gap_m, level_m = gap_m[inside], np.broadcast_to(line[:, 1, None, None], inside.shape)[inside]

    weight = np.square((EARTHWORK_M - gap_m) / (gap_m**2 + 4))
    mean_m = np.bincount(sample, weight * level_m, heights_m.size) / (
        np.bincount(sample, weight, heights_m.size) + 1e-30
    )
    nearest_m, ceiling_m = np.full(heights_m.size, EARTHWORK_M), np.full(heights_m.size, np.inf)
    np.minimum.at(nearest_m, sample, gap_m)
    np.minimum.at(ceiling_m, sample, level_m + 0.02 * gap_m + np.maximum(gap_m - 13, 0))
    free = ease((nearest_m - 10) / (EARTHWORK_M - 10))
    formation_m = np.minimum(mean_m, ceiling_m) - 0.08
    return np.asarray(formation_m * (1 - free) + heights_m.ravel() * free).reshape(heights_m.shape)
