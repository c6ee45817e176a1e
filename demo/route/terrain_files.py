"""Writes `TILES` and `TERRTEX`. A tile wears one painting of the ground, or near the line several finer ones."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from common.arrays import F32, F64
from common.coordinates import TILE_M, Tile
from demo.art import surfaces
from demo.folder import prepared, save_texture
from demo.route.grid import SPACING_M
from demo.route.ground import MARGIN_M, GroundPainter, Square, save_ground
from demo.route.land import SEEN_WITHIN_M, Land
from msts.terrain import PATCH_WATER, Terrain, TerrainShader
from msts.terrain_writer import write_terrain
from msts.tile_names import tile_name

_PATCHES = 16
_PATCH_M = TILE_M / _PATCHES
_DETAIL_M, _MOST_DETAIL_REPEATS = 4.2, 250
_SQUARES = {TILE_M: (260.0, 600.0), TILE_M / 2: (24.0, 130.0), TILE_M / 4: (-np.inf, 24.0)}
"""By a square's side: how near the line it is divided in four, and how near it is painted finely."""
_FINE_PX, _COARSE_PX = 512, 256


def write_land(route: Path, land: Land, painter: GroundPainter, line: F64) -> None:
    save_texture(route / "TERRTEX" / TerrainShader().detail, surfaces.detail())
    for tile in land.grid.tiles():
        if land.grid.cut(land.from_line_m, tile).min() < SEEN_WITHIN_M:
            name, whole = tile_name(tile), Square((tile[0] - 0.5) * TILE_M, (tile[1] + 0.5) * TILE_M, TILE_M, 0)
            squares = {f"{name[1:]}_{number}.ace": square for number, square in enumerate(_divided(whole, line))}
            for texture, square in squares.items():
                save_ground(route, texture, painter.paint(square))
            write_terrain(prepared(route / "TILES" / f"{name}.t"), _terrain(land, tile, whole, squares))


def _divided(square: Square, line: F64) -> Iterator[Square]:
    nearest_m, half_m = square.distances_m(line[:, 0], line[:, 2]).min(), square.side_m / 2
    divided_m, fine_m = _SQUARES[square.side_m]
    if nearest_m < divided_m:
        for south, east in np.ndindex(2, 2):
            yield from _divided(Square(square.west_m + east * half_m, square.north_m - south * half_m, half_m, 0), line)
    else:
        yield Square(square.west_m, square.north_m, square.side_m, _FINE_PX if nearest_m < fine_m else _COARSE_PX)


def _terrain(land: Land, tile: Tile, whole: Square, squares: dict[str, Square]) -> Terrain:
    uvs, numbers = np.zeros((_PATCHES, _PATCHES, 6), np.float32), np.zeros((_PATCHES, _PATCHES), np.uint32)
    shaders = []
    for number, (texture, square) in enumerate(squares.items()):
        lengths_m = (whole.north_m - square.north_m, square.west_m - whole.west_m, square.side_m)
        row, column, side = (round(length_m / _PATCH_M) for length_m in lengths_m)
        part, painted_m = np.s_[row : row + side, column : column + side], square.side_m + 2 * MARGIN_M
        uvs[part][..., 1], uvs[part][..., 0] = (np.indices((side, side)) * _PATCH_M + MARGIN_M) / painted_m
        uvs[part][..., 2] = uvs[part][..., 5] = SPACING_M / painted_m
        numbers[part] = number
        shaders.append(TerrainShader(texture, detail_scale=min(round(painted_m / _DETAIL_M), _MOST_DETAIL_REPEATS)))
    level_m, holes = land.water_level_m, land.grid.cut(land.holes, tile)
    wet = _least_by_patch(land.grid.cut(land.from_shore_m, tile)) < 48
    return Terrain(
        SPACING_M,
        land.grid.cut(land.heights_m, tile),
        tuple(shaders),
        patch_flags=(wet * PATCH_WATER).astype(np.uint32),
        patch_shaders=numbers,
        patch_uvs=uvs,
        hidden=holes if holes.any() else None,
        water_m=(level_m, level_m, level_m, level_m) if wet.any() else None,
    )


def _least_by_patch(values: F32) -> F32:
    cells = len(values) // _PATCHES
    return np.asarray(values.reshape(_PATCHES, cells, _PATCHES, cells).min(axis=(1, 3)))


def under_one_painting(spacing_m: float, heights_m: F32, shader: TerrainShader) -> Terrain:
    uvs = np.zeros((_PATCHES, _PATCHES, 6), np.float32)
    uvs[..., 1], uvs[..., 0] = np.indices((_PATCHES, _PATCHES)) / _PATCHES
    uvs[..., 2] = uvs[..., 5] = 1 / len(heights_m)
    zeros = np.zeros((_PATCHES, _PATCHES), np.uint32)
    return Terrain(spacing_m, heights_m, (shader,), zeros, zeros, uvs)
