"""A route's land as a worker process sees it: the ground of any tile, real or made up, and where the lines run.

One `Land` lasts as long as the process, so that neighbouring tiles share the reading of heights and of the track.
"""

import functools
import itertools
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from common.arrays import F32, F64, I64, Bools, Records, counted_out
from common.conditions import Season, Weather
from common.coordinates import TILE_M, Tile
from common.errors import ContentError
from common.sources import remembered
from common.warnings_log import collecting, warn_unusable
from msts.content import Content
from msts.lookup import forget_listings
from msts.route import Route
from msts.terrain import Terrain, read_terrain
from msts.texture_variants import variant_folders
from msts.tile_names import square_covering, terrain_files
from msts.world import read_world, world_files
from msts.world_records import OBJECT, World
from simulator.track.country import sparse_line
from simulator.track.layout import load_layout
from simulator.track.sections import Sections, points_along
from viewer3d.model import grouped
from viewer3d.scenery.ground import Ground
from viewer3d.scenery.made_up_land import EARTHWORK_M, Lines, made_up_ground

if TYPE_CHECKING:
    from simulator.airline.airways import Airways

_CLOSE_STEP_M = 5.0


class Dress(NamedTuple):
    """What chooses the scenery's textures, and can change in play."""

    season: Season
    snowing: bool
    night: bool
    edition: int = 0
    """How often the player has asked for the files to be read again."""


@dataclass(frozen=True)
class Setting:
    """What all of a run's scenery depends on. It goes with every job."""

    content: Content
    route: Route = field(compare=False)
    season: Season
    weather: Weather
    night: bool = field(default=False, compare=False)
    """Only shapes heed it, so that the land need not be read again at dusk."""
    airways: "Airways | None" = None
    edition: int = 0

    @property
    def dress(self) -> Dress:
        return Dress(self.season, self.weather == Weather.SNOW, self.night, self.edition)

    def dressed(self, dress: Dress) -> "Setting":
        weather = Weather.SNOW if dress.snowing else Weather.CLEAR
        return replace(self, season=dress.season, weather=weather, night=dress.night, edition=dress.edition)

    def variants(self, bits: int) -> tuple[str, ...]:
        return variant_folders(bits, self.season, self.weather, night=self.night)


class Land:
    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.worlds = world_files(setting.content.route)
        with collecting():  # The simulator has reported on the track already.
            self.rails = load_layout(setting.content, setting.route)
        self.roads = load_layout(setting.content, setting.route, roads=True)
        self._files = terrain_files(setting.content.route)
        self.ground = remembered(self._ground, 25)
        self._read = remembered(usable_terrain, 36)
        self._earthworks = None
        if setting.airways:
            from viewer3d.airline.earthworks import Earthworks

            self._earthworks = Earthworks(setting.airways.fields)

    def world(self, tile: Tile, instead: str = "") -> World:
        """An empty one if the tile has none, or a broken one, which is reported if `instead` says what follows."""
        try:
            if file := self.worlds.get(tile):
                return read_world(file)
        except ContentError as error:
            if instead:
                warn_unusable(error, instead)
        return World(tile, np.empty(0, OBJECT), [])

    def terrain(self, tile: Tile) -> tuple[Terrain, Path, tuple[F64, F64]] | None:
        """The file that covers a tile, and the tile's extent in it, as fractions southward and eastward."""
        square = square_covering(tile, self._files)
        terrain = self._read(self._files[square], square.size) if square else None
        if not square or not terrain:
            return None
        row, column = square.south_west[1] + square.size - 1 - tile[1], tile[0] - square.south_west[0]
        return (
            terrain,
            self._files[square],
            (np.array([row, row + 1]) / square.size, np.array([column, column + 1]) / square.size),
        )

    def height_m(self, x_m: F64, z_m: F64) -> F64:
        tiles = np.floor(np.stack([x_m, z_m], axis=1) / TILE_M + 0.5).astype(np.int64)
        heights_m = np.empty(len(tiles))
        for _, rows in grouped(np.arange(len(tiles)), (tiles[:, 0] << 32) + tiles[:, 1]):
            heights_m[rows] = self.ground(tuple(tiles[rows[0]].tolist())).height_m(x_m[rows], z_m[rows])
        return heights_m

    def near_line(self, x_m: F64, z_m: F64, within_m: float, *, roads: bool = True) -> Bools:
        """Which points are within about that distance of a line in the open."""
        if not len(x_m):
            return np.zeros(0, bool)
        low, high = np.array([x_m.min(), z_m.min()]) - within_m, np.array([x_m.max(), z_m.max()]) + within_m
        layouts = (self.rails, self.roads) if roads else (self.rails,)
        step_m = min(within_m, _CLOSE_STEP_M)
        line = np.concatenate([_points_in(each.sections, low, high, step_m, ~each.sections.tunnel) for each in layouts])

        def cell(x: F64, z: F64) -> I64:
            column, row = (
                np.floor((m - least) * 2 / within_m).astype(np.int64) for m, least in zip((x, z), low, strict=True)
            )
            return np.asarray((column << 24) + row)

        disc = [(a << 24) + b for a, b in itertools.product(range(-2, 3), repeat=2) if a * a + b * b <= 5]
        return np.isin(cell(x_m, z_m), np.unique(cell(line[:, 0], line[:, 2]))[:, None] + disc)

    def is_airport(self, tile: Tile, x_m: F64, z_m: F64, within_m: float = 0.0) -> Bools:
        """Which points in or near a tile are at least that far inside one."""
        if not self._earthworks:
            return np.zeros(np.broadcast_shapes(x_m.shape, z_m.shape), bool)
        return self._earthworks.covers(tile, x_m, z_m, within_m)

    def _ground(self, tile: Tile) -> Ground:
        ground = self._natural_ground(tile)
        return self._earthworks.levelled(ground) if self._earthworks else ground

    def _natural_ground(self, tile: Tile) -> Ground:
        if real := self._real_ground(tile):
            return real
        around = (self._real_ground((tile[0] + x, tile[1] + z)) for x, z in itertools.product((-1, 0, 1), repeat=2))
        low, high = ((np.array(tile) + side / 2) * TILE_M + side * EARTHWORK_M for side in (-1, 1))
        close = [_points_in(each.sections, low, high, _CLOSE_STEP_M) for each in (self.rails, self.roads)]
        return made_up_ground(tile, Lines(np.concatenate(close), self._sparse_line), list(filter(None, around)))

    def _real_ground(self, tile: Tile) -> Ground | None:
        own = self._samples(tile)
        neighbours = (self._samples((tile[0] + x, tile[1] - z)) for x, z in ((1, 0), (0, 1), (1, 1)))
        return None if own is None else Ground(tile, stitched(own, *neighbours))

    def _samples(self, tile: Tile) -> F32 | None:
        found = self.terrain(tile)
        return cropped(found[0].heights_m, found[2]) if found else None

    @functools.cached_property
    def _sparse_line(self) -> F64:
        return sparse_line(self.rails.sections)


@functools.lru_cache(1)
def heed_edition(edition: int) -> None:
    """Each worker lists folders afresh at its first job of a new edition."""
    if edition:
        forget_listings()


@remembered
def land_of(setting: Setting) -> Land:
    heed_edition(setting.edition)
    return Land(setting)


def cropped(array: Records, fractions: tuple[F64, F64]) -> Records:
    rows, columns = (slice(*np.rint(each * len(array)).astype(int)) for each in fractions)
    return array[rows, columns]


def stitched(own: F32, east: F32 | None, south: F32 | None, corner: F32 | None) -> F32:
    """With a last row and column, which belong to the neighbours, whose spacing may differ."""
    heights_m = np.pad(own, (0, 1), mode="edge")
    along = np.linspace(0, 1, len(heights_m))
    if east is not None:
        heights_m[:, -1] = np.interp(along, np.arange(len(east)) / len(east), east[:, 0])
    if south is not None:
        heights_m[-1] = np.interp(along, np.arange(len(south)) / len(south), south[0])
    if corner is not None:
        heights_m[-1, -1] = corner[0, 0]
    return heights_m


def usable_terrain(file: Path, tiles: int, instead: str = "making up ground that follows the track") -> Terrain | None:
    try:
        terrain = read_terrain(file)
        patches = len(terrain.patch_flags)
        if patches < tiles or any(count.bit_count() != 1 for count in (patches, len(terrain.heights_m))):
            raise ContentError(file, "its numbers of samples and patches are not powers of two")
    except ContentError as error:
        warn_unusable(error, instead)
        return None
    return terrain


def _points_in(sections: Sections, low_m: F64, high_m: F64, step_m: float, among: Bools | bool = True) -> F64:
    """Points along the sections that can reach into a rectangle of X and Z. They do not depend on the rectangle."""
    start_m, reach_m = sections.start_m[:, ::2], sections.length_m[:, None]
    chosen = np.flatnonzero(((start_m > low_m - reach_m) & (start_m < high_m + reach_m)).all(axis=1) & among)
    counts = np.ceil(sections.length_m[chosen] / step_m).astype(np.intp)
    index = np.repeat(chosen, counts)
    fraction = (counted_out(counts) + 0.5) / np.repeat(counts, counts)
    points = points_along(sections, index, fraction * sections.length_m[index])[0]
    return np.asarray(points[((points[:, ::2] > low_m) & (points[:, ::2] < high_m)).all(axis=1)])
