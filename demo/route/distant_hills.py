"""Writes `LO_TILES`: the far hills that close the horizon. Under the terrain they sink out of sight."""

from pathlib import Path

import numpy as np

from common.arrays import F32
from common.coordinates import TILE_M
from demo.art import surfaces
from demo.art.noise import mix, picture, ramp, resized
from demo.folder import prepared
from demo.route.grid import Grid
from demo.route.ground import save_ground
from demo.route.land import SEEN_WITHIN_M, Land, valley
from demo.route.survey import Survey
from demo.route.terrain_files import under_one_painting
from msts.terrain import TerrainShader
from msts.terrain_writer import write_terrain
from msts.tile_names import TILE_ZOOM, tile_name

_ZOOM, _SAMPLES = 12, 128
_TILES = 1 << (TILE_ZOOM - _ZOOM)
_SPACING_M = _TILES * TILE_M / _SAMPLES
_REACH_M = 11_000.0
_SUNK_M = 45.0
_TEXTURE_PX = 256


def write_distant_hills(route: Path, survey: Survey, land: Land, valley_side_m: float) -> None:
    line = survey.centre_line(900)
    reached = Grid.around(line, _REACH_M)
    (west, north), south = reached.north_west, reached.north_west[1] - reached.rows + 1
    first, last = (west // _TILES, north // _TILES), ((west + reached.columns - 1) // _TILES, south // _TILES)
    across, down = last[0] - first[0] + 1, first[1] - last[1] + 1
    grid = Grid((first[0] * _TILES, (first[1] + 1) * _TILES - 1), across * _TILES, down * _TILES)
    floor_m, from_line_m = valley(grid, line, _SPACING_M)
    heights_m = _heights(grid, land, floor_m, from_line_m, valley_side_m)
    colours = _colours(grid, heights_m - floor_m)
    for row, column in np.ndindex(down, across):
        part = np.s_[row * _SAMPLES : (row + 1) * _SAMPLES, column * _SAMPLES : (column + 1) * _SAMPLES]
        shader = TerrainShader(f"distant_{row}_{column}.ace")
        channels = [resized(colours[part][..., channel], _TEXTURE_PX, _TEXTURE_PX) for channel in range(3)]
        save_ground(route, shader.ground, picture(np.dstack(channels)))
        name = tile_name(((first[0] + column) * _TILES, (first[1] - row) * _TILES), _ZOOM)
        terrain = under_one_painting(_SPACING_M, heights_m[part], shader)
        write_terrain(prepared(route / "LO_TILES" / f"{name}.t"), terrain)


def _heights(grid: Grid, land: Land, floor_m: F32, from_line_m: F32, valley_side_m: float) -> F32:
    ridges = 1 - np.hypot(grid.noise("far ridges", _SPACING_M, 7000, 500, 0.15), 0.15)
    ranges = np.maximum(1.5 + 0.55 * grid.noise("far ranges", _SPACING_M, 12_000, 2500) + 0.5 * ridges, 0.3)
    far_m = floor_m + valley_side_m * (1 + ranges * ramp(from_line_m, 3000, 9000))
    x, z = grid.places(_SPACING_M)
    near_m = land.grid.patch(land.heights_m, x[0], z[:, 0]) - _SUNK_M * ramp(from_line_m, SEEN_WITHIN_M + 300, 1200)
    return np.asarray(near_m + (far_m - near_m) * ramp(from_line_m, SEEN_WITHIN_M + 1200, SEEN_WITHIN_M + 4500))


def _colours(grid: Grid, above_valley_m: F32) -> F32:
    patches = grid.noise("far patches", _SPACING_M, 2500, 140, 0.9)
    colours = mix(surfaces.GRASS, (122, 122, 72), ramp(above_valley_m + 50 * patches, 120, 380))
    colours = mix(colours, (52, 74, 44), ramp(patches, 0.7, 1.2) * ramp(above_valley_m, 420, 250))
    return mix(colours, (112, 96, 84), ramp(above_valley_m - 70 * patches, 380, 700) * 0.8)
