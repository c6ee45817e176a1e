"""What a route's own files put on each square of the airline's grid: heights, water, buildings, track and roads.

`load_squares` is cached, so only the first look at a route reads all its tiles. Row 0 is the south edge.
"""

import contextlib
from pathlib import Path

import msgspec
import numpy as np
from PIL import Image

from common.arrays import F32, F64, I64, Bools, counted_out
from common.cache import cached
from common.coordinates import TILE_M
from common.errors import ContentError
from common.warnings_log import collecting
from msts.content import Content
from msts.route import Route, database_file
from msts.terrain import PATCH_WATER, Terrain, read_terrain
from msts.tile_names import Square, terrain_files
from msts.track_sections import track_section_files
from msts.world import read_world, world_files
from msts.world_records import Kind
from simulator.airline.core.land import SQUARE_M
from simulator.airline.region import Region
from simulator.passengers.gazetteer import NOT_A_BUILDING, REPEATS
from simulator.track.country import country_m, district, sparse_line
from simulator.track.layout import read_layout
from simulator.track.sections import Sections, points_along

_STEP_M, _CLEAR_M = 20.0, 25.0
"""A square that comes nearer than the second to a track or a road counts as holding it."""
_DISTRICT_SQUARES, _DISTRICT_POINTS = 4, 800
_SAMPLE_M = 64.0


class Squares(msgspec.Struct, frozen=True):
    height_m: F32
    water: Bools
    buildings: F32
    track: Bools
    road: Bools


class _Grid(msgspec.Struct, frozen=True):
    origin_m: tuple[float, float]
    shape: tuple[int, int]

    def total(self, x_m: F64, z_m: F64, values: F64 | float = 1.0) -> tuple[I64, F64]:
        """The flat indices of the squares that hold any of the points, and the sum of the values in each."""
        column, row = (np.floor((m - low_m) / SQUARE_M) for m, low_m in zip((x_m, z_m), self.origin_m, strict=True))
        column, row, weights = np.broadcast_arrays(column, row, values)
        inside = (row >= 0) & (row < self.shape[0]) & (column >= 0) & (column < self.shape[1])
        squares, index = np.unique((row * self.shape[1] + column)[inside].astype(np.int64), return_inverse=True)
        return squares, np.bincount(index, weights[inside], len(squares)).astype(np.float64)


def load_squares(content: Content, route: Route, region: Region) -> Squares:
    rails, roads = (database_file(content.route, route, suffix) for suffix in (".tdb", ".rdb"))
    if not rails:
        raise ContentError(content.route, "the route's track database is missing")
    return _survey(content.route, rails, roads, track_section_files(content), _Grid(region.origin_m, region.shape))


@cached
def _survey(route: Path, rails: Path, roads: Path | None, section_files: tuple[Path, ...], grid: _Grid) -> Squares:
    with collecting():  # Whoever runs on the track or draws the scenery reports their faults.
        sections = read_layout(rails, section_files).sections
        heights_m, road = _made_up_m(grid, sections), np.zeros(grid.shape, bool)
        squares = Squares(heights_m, road.copy(), np.zeros_like(heights_m), _covered(grid, sections), road)
        with contextlib.suppress(ContentError):
            road |= _covered(grid, read_layout(roads, section_files).sections) if roads else False
        for square, file in sorted(terrain_files(route).items(), key=lambda each: -each[0].size):
            with contextlib.suppress(ContentError):
                _add_terrain(grid, squares, square, read_terrain(file))
        for file in world_files(route).values():
            with contextlib.suppress(ContentError):
                _add_buildings(grid, squares, file)
    return squares


def _covered(grid: _Grid, sections: Sections) -> Bools:
    counts = np.ceil(sections.length_m / _STEP_M).astype(np.intp) + 1
    index = np.repeat(np.arange(len(counts)), counts)
    steps = counted_out(counts)
    x_m, _, z_m = points_along(sections, index, np.minimum(steps * _STEP_M, sections.length_m[index]))[0].T
    covered, corners_m = np.zeros(grid.shape, bool), _CLEAR_M * np.array([[-1], [1]])
    covered.flat[grid.total(x_m + corners_m, z_m + corners_m[:, None])[0]] = True
    return covered


def _made_up_m(grid: _Grid, sections: Sections) -> F32:
    """The district changes slowly, so it is worked out on a coarser grid."""
    line, (rows, columns) = sparse_line(sections), grid.shape
    line = line[:: 1 + len(line) // _DISTRICT_POINTS]

    def middles_m(axis: int, count: int) -> F64:
        return np.asarray(grid.origin_m[axis] + (np.arange(count) + 0.5) * SQUARE_M * grid.shape[1 - axis] / count)

    east_m, north_m = (middles_m(axis, 1 + count // _DISTRICT_SQUARES) for axis, count in enumerate((columns, rows)))
    coarse = np.array([district(east_m, np.array(z_m), line) for z_m in north_m], np.float32)
    level_m, from_line_m = (
        np.asarray(Image.fromarray(coarse[:, part].copy()).resize((columns, rows), Image.Resampling.BILINEAR))
        for part in (0, 1)
    )
    return country_m(middles_m(0, columns), middles_m(1, rows)[:, None], level_m, from_line_m).astype(np.float32)


def _add_terrain(grid: _Grid, squares: Squares, square: Square, terrain: Terrain) -> None:
    """A square takes the mean of the tile that has most of it, and is water if any of it lies under the surface."""
    side_m, count = square.size * TILE_M, min(round(square.size * TILE_M / _SAMPLE_M), 1024)
    shares = (np.arange(count) + 0.5) / count
    samples, patches = ((shares * len(each)).astype(int) for each in (terrain.heights_m, terrain.patch_flags))
    x_m = (square.south_west[0] - 0.5) * TILE_M + shares * side_m
    z_m = (square.south_west[1] - 0.5) * TILE_M + shares[::-1, None] * side_m
    heights_m = terrain.heights_m[samples[:, None], samples].astype(np.float64)
    (found, sums_m), counts = grid.total(x_m, z_m, heights_m), grid.total(x_m, z_m)[1]
    is_own = counts >= (SQUARE_M * count / side_m) ** 2 / 5
    squares.height_m.flat[found[is_own]] = (sums_m / counts)[is_own]
    if terrain.water_m:
        is_wet = (terrain.patch_flags[patches[:, None], patches] & PATCH_WATER != 0) & (
            heights_m < max(terrain.water_m)
        )
        squares.water.flat[found[grid.total(x_m, z_m, is_wet * 1.0)[1] > 0]] = True


def _add_buildings(grid: _Grid, squares: Squares, file: Path) -> None:
    world = read_world(file)
    standing = world.objects[world.objects["kind"] <= Kind.COLLIDE]
    for name in np.unique(standing["name"]).tolist():
        if world.names[name] and not NOT_A_BUILDING.search(world.names[name]):
            x_m, _, z_m = standing["position_m"][standing["name"] == name].T
            found, counts = grid.total(x_m, z_m)
            squares.buildings.flat[found] += counts**REPEATS
