"""Writes `TILES` and `TERRTEX`. Each tile wears four paintings of the ground, one to a quarter."""

import itertools
from pathlib import Path

import numpy as np

from common.arrays import F32
from common.coordinates import TILE_M, Tile
from demo.art import surfaces
from demo.folder import prepared, save_texture
from demo.route.grid import SPACING_M
from demo.route.ground import MARGIN_M, SQUARE_M, GroundPainter
from demo.route.land import Land
from msts.terrain import PATCH_WATER, Terrain, TerrainShader
from msts.terrain_writer import write_terrain
from msts.tile_names import tile_name

_PATCHES = 16
_PATCH_M = TILE_M / _PATCHES
_SQUARES = round(TILE_M / SQUARE_M)
_DETAIL_REPEATS = 250
_SEEN_WITHIN_M = 2800.0


def write_land(route: Path, land: Land, painter: GroundPainter, _detail: Path | None = None) -> None:
    save_texture(route / "TERRTEX" / TerrainShader().detail, surfaces.detail())
    for tile in land.grid.tiles():
        if land.grid.cut(land.from_line_m, tile).min() > _SEEN_WITHIN_M:
            continue
        row, column = land.grid.north_west[1] - tile[1], tile[0] - land.grid.north_west[0]
        shaders = []
        for down, across in itertools.product(range(_SQUARES), repeat=2):
            place = (row * _SQUARES + down, column * _SQUARES + across)
            shaders.append(TerrainShader("ground_{}_{}.ace".format(*place), detail_scale=_DETAIL_REPEATS))
            save_texture(route / "TERRTEX" / shaders[-1].ground, painter.paint(*place))
        terrain = _terrain(land, tile, tuple(shaders))
        write_terrain(prepared(route / "TILES" / f"{tile_name(tile)}.t"), terrain)


def _terrain(land: Land, tile: Tile, shaders: tuple[TerrainShader, ...]) -> Terrain:
    squares, within = np.divmod(np.indices((_PATCHES, _PATCHES)), _PATCHES // _SQUARES)
    painted_m = SQUARE_M + 2 * MARGIN_M
    uvs = np.zeros((_PATCHES, _PATCHES, 6), np.float32)
    uvs[..., 1], uvs[..., 0] = (within * _PATCH_M + MARGIN_M) / painted_m
    uvs[..., 2] = uvs[..., 5] = SPACING_M / painted_m
    level_m = land.water_level_m
    wet = _least_by_patch(land.grid.cut(land.from_shore_m, tile)) < 48
    return Terrain(
        SPACING_M,
        land.grid.cut(land.heights_m, tile),
        shaders,
        patch_flags=(wet * PATCH_WATER).astype(np.uint32),
        patch_shaders=(squares[0] * _SQUARES + squares[1]).astype(np.uint32),
        patch_uvs=uvs,
        water_m=(level_m, level_m, level_m, level_m) if wet.any() else None,
    )


def _least_by_patch(values: F32) -> F32:
    cells = len(values) // _PATCHES
    return np.asarray(values.reshape(_PATCHES, cells, _PATCHES, cells).min(axis=(1, 3)))
