"""What grows on the land: a patchwork of hedged fields in the valley, woods, single trees, and open fell above."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from common.arrays import F32, F64, Bools
from common.coordinates import TILE_M
from demo.art import surfaces
from demo.art.noise import Colour, ramp, seeded
from demo.route.land import COARSE_M, Land
from demo.route.roads import Highway
from demo.route.survey import Line, Survey
from demo.route.track import Pose
from demo.standins import TREE_TEXTURES

FELL_FOOT_M = 85.0
"""How far above the valley the fields give way to open fell."""

_FIELD_M = 155.0
_VERGE_M = 44.0
_HEDGED_WITHIN_M, _SHADED_WITHIN_M, _PLANTED_WITHIN_M = 480.0, 330.0, 1700.0
_ROADSIDE_M, _ROADSIDE_HEDGE_M = 8.0, 48.0
_CROPS: dict[Colour, float] = {
    surfaces.PASTURE: 0.42,
    surfaces.MEADOW: 0.21,
    surfaces.CROP: 0.13,
    surfaces.BARLEY: 0.12,
    (150, 152, 82): 0.07,
    (190, 180, 62): 0.02,
    (126, 104, 76): 0.03,
}


@dataclass(frozen=True)
class Species:
    texture: str
    width_m: float
    height_m: float


OAK, SPRUCE, BIRCH, PINE = map(Species, TREE_TEXTURES, (17, 12, 11, 14), (15.5, 20, 14, 18))
BUSH = Species("GLOBAL/TEXTURES/footplate_bush.ace", 5.2, 3.0)
PARSLEY = Species("GLOBAL/TEXTURES/footplate_parsley.ace", 1.7, 0.95)
WILLOWHERB = Species("GLOBAL/TEXTURES/footplate_willowherb.ace", 1.7, 1.2)


@dataclass(frozen=True)
class Planting:
    """Trees scattered over a rectangle about `pose`, `area_m` across and ahead."""

    species: Species
    pose: Pose
    area_m: tuple[float, float] = (1.0, 1.0)
    count: int = 1


@dataclass(frozen=True)
class Country:
    fields: F64
    """(n, 4, 2): the x and z of each field's corners, in order round it."""
    crops: F64
    """(n, 3): its colour."""
    woodland: Bools
    """A map, `COARSE_M` apart."""
    plantings: list[Planting]
    """Woods, hedges and weeds."""
    lone_trees: list[Planting]


def plant(land: Land, survey: Survey, roads: Sequence[Highway]) -> Country:
    corners = _lattice(land)
    fields = np.stack([corners[:-1, :-1], corners[:-1, 1:], corners[1:, 1:], corners[1:, :-1]], axis=2)
    fields = fields.reshape(-1, 4, 2)
    random = seeded("crops")
    crops = random.choice(list(_CROPS), len(fields), p=list(_CROPS.values())) * random.normal(1, 0.05, (len(fields), 1))
    woodland = _woodland(land)
    hedges, lone_trees = _hedges(land, woodland, np.concatenate([fields[:, :2], fields[:, 1:3]]))
    plantings = _woods(land, woodland) + hedges + _roadsides(land, roads)
    for line in survey.lines:
        lone_trees += _lineside_trees(land, line)
        plantings += _verges(land, line) + _boundary_hedges(land, line)
    lone_trees += _shore_trees(land) + _valley_trees(land, survey)
    return Country(fields, crops, woodland, plantings, lone_trees)


def single_trees(name: str, points: F64, kinds: tuple[Species, ...]) -> list[Planting]:
    picks = seeded(name).integers(len(kinds), size=len(points))
    return [Planting(kinds[pick], Pose(*point)) for pick, point in zip(picks, points.tolist(), strict=True)]


def _lattice(land: Land) -> F64:
    """The corners of the fields: a square mesh, bent and shaken."""
    grid = land.grid
    south, east = np.mgrid[-400 : grid.rows * TILE_M + 500 : _FIELD_M, -400 : grid.columns * TILE_M + 500 : _FIELD_M]
    x = grid.west_m + east + 170 * np.sin(south / 520 + east / 1900)
    z = grid.north_m - south + 190 * np.sin(east / 610 - south / 2300)
    return np.asarray(np.stack([x, z], axis=-1) + seeded("corners").uniform(-0.27, 0.27, (*x.shape, 2)) * _FIELD_M)


def _woodland(land: Land) -> Bools:
    grid, height_m = land.grid, land.above_valley_m
    liking: F32 = 0.55 * ramp(height_m, 15, 60) - 1.6 * ramp(height_m, 90, 190) + 0.3 * ramp(land.from_shore_m, 160, 30)
    wooded = (grid.noise("woods", COARSE_M, 800, 90, 0.7) + liking > 1.35) & (land.from_line_m < _PLANTED_WITHIN_M)
    is_open = (land.from_track_m[::4, ::4] > 36) & (land.from_road_m[::4, ::4] > 28) & (land.from_town_m > 20)
    return np.asarray(wooded & is_open & (land.from_shore_m > 26))


def _woods(land: Land, woodland: Bools) -> list[Planting]:
    """Each rectangle of up to four by three wooded cells is one planting. Those far from the line are thinner."""
    x, z = land.grid.places(COARSE_M)
    coniferous = land.grid.noise("conifers", COARSE_M, 1200, 300) + land.above_valley_m / 70 > 1.1
    random, plantings, free = seeded("woods"), [], np.pad(woodland, (0, 4))
    for row, column in np.argwhere(woodland).tolist():
        if not free[row, column]:
            continue
        across = [*free[row, column : column + 4].tolist(), False].index(False)
        down = int(np.argmin(np.append(free[row : row + 3, column : column + across].all(axis=1), False)))
        free[row : row + down, column : column + across] = False
        kinds = (SPRUCE, SPRUCE, PINE) if coniferous[row, column] else (OAK, OAK, BIRCH)
        count = across * down * (8 if land.from_line_m[row, column] < 600 else 5)
        centre = Pose(x[0, column], float(land.heights_m[4 * row, 4 * column]), z[row, 0])
        centre = centre.moved(right_m=(across - 1) * COARSE_M / 2, ahead_m=(1 - down) * COARSE_M / 2)
        plantings.append(Planting(kinds[random.integers(3)], centre, (across * COARSE_M, down * COARSE_M), count))
    return plantings


def _hedges(land: Land, woodland: Bools, boundaries: F64) -> tuple[list[Planting], list[Planting]]:
    """Bushes along the longest clear part of each boundary near the line, and a few trees in all of them.

    Those near enough to need shade under them are planted singly, and returned apart.
    """
    grid, random = land.grid, seeded("hedges")
    boundaries = boundaries[grid.sample(land.from_line_m, *boundaries[:, 0].T) < _PLANTED_WITHIN_M]
    x, z = np.moveaxis(np.linspace(boundaries[:, 0], boundaries[:, 1], 20, axis=1), -1, 0)
    points = np.stack([x, land.height_at(x, z), z], axis=-1)
    clear = land.is_open(points, from_road_m=11) & (land.at(woodland, points) < 0.5)
    clear &= land.at(land.above_valley_m, points) < FELL_FOOT_M
    from_line_m, rows = land.at(land.from_line_m, points).min(axis=1), []
    has_trees = random.random(len(points)) < np.interp(from_line_m, (400, 1500), (0.6, 0.15))
    for index in np.flatnonzero((clear.sum(axis=1) > 3) & (has_trees | (from_line_m < _HEDGED_WITHIN_M))):
        gaps = np.flatnonzero(~np.concatenate([[False], clear[index], [False]]))
        widest = np.diff(gaps).argmax()
        ends = points[index, gaps[widest]], points[index, gaps[widest + 1] - 2]
        if from_line_m[index] < _HEDGED_WITHIN_M:
            rows.append(_row(BUSH, *ends, 2.4))
        if has_trees[index] and from_line_m[index] > _SHADED_WITHIN_M:
            rows.append(_row(OAK, *ends, 42))
    is_single = clear & (from_line_m[:, None] <= _SHADED_WITHIN_M) & (random.random(x.shape) < 0.065)
    return rows, single_trees("hedge species", points[is_single], (OAK, OAK, OAK, BIRCH))


def _row(species: Species, start: F64, end: F64, spacing_m: float) -> Planting:
    length_m = max(math.dist(start, end), 1.0)
    return Planting(species, Pose.between(start, end).pitched(), (1.0, length_m), math.ceil(length_m / spacing_m))


def _roadsides(land: Land, roads: Sequence[Highway]) -> list[Planting]:
    hedges = []
    for road, side in itertools.product(roads, (-1, 1)):
        ends = road.middle.points(road.middle.every(_ROADSIDE_HEDGE_M), side * _ROADSIDE_M)
        middles = (ends[1:] + ends[:-1]) / 2
        clear = land.is_open(ends, 40, 6) & (land.at(land.from_shore_m, ends) > 50)
        wanted = clear[1:] & clear[:-1] & land.is_open(middles, 30, 6) & (seeded("roadside").random(len(middles)) < 0.6)
        hedges += [_row(BUSH, ends[index], ends[index + 1], 2.6) for index in np.flatnonzero(wanted)]
    return hedges


def _lineside_trees(land: Land, line: Line) -> list[Planting]:
    """Thickets on the railway's banks, with open stretches between them."""
    random, along_m = seeded("lineside"), line.run.every(7.0)
    along_m = along_m[random.random(len(along_m)) < 0.22 + 0.5 * np.sin(along_m / 95) * np.sin(along_m / 233)]
    right_m = random.choice((-1, 1), len(along_m)) * random.uniform(13, 36, len(along_m))
    points = land.on_ground(line.beside(along_m, right_m))
    is_dry = land.at(land.from_shore_m, points) > 110  # To keep the water in view.
    kinds = (OAK, OAK, BIRCH, BIRCH, PINE, BUSH, BUSH)
    return single_trees("lineside species", points[land.is_open(points, 13, 12) & is_dry], kinds)


def _verges(land: Land, line: Line) -> list[Planting]:
    """Strips of weeds beside the ballast, and not by platforms, sidings or roads."""
    random, along_m, plantings = seeded("verges"), line.run.every(_VERGE_M), []
    for side in (-1, 1):
        ends = line.beside(along_m, side * 7.2)
        from_track_m = land.at(land.from_track_m, ends)
        clear = (from_track_m > 6.5) & (from_track_m < 12) & (land.at(land.from_road_m, ends) > _VERGE_M * 0.65)
        clear &= land.at(land.heights_m, ends) > ends[:, 1] - 3
        for index in np.flatnonzero(clear[1:] & clear[:-1]):
            species, middle = WILLOWHERB if random.random() < 0.25 else PARSLEY, Pose.between(*ends[index : index + 2])
            plantings.append(Planting(species, middle.pitched(), (6.0, _VERGE_M), int(random.integers(24, 70))))
    return plantings


def _boundary_hedges(land: Land, line: Line) -> list[Planting]:
    """Behind the railway's fence: most of the way through a town, and here and there in the country."""
    random, along_m, hedges = seeded("boundary"), line.run.every(_VERGE_M), []
    for side in (-1, 1):
        ends = line.beside(along_m, side * 12.5)
        clear = land.is_clear(ends, 11.8, _VERGE_M * 0.65) & (land.at(land.from_track_m, ends) < 14)
        clear &= land.at(land.from_shore_m, ends) > 150
        wanted = random.random(len(ends)) < np.where(land.at(land.from_town_m, ends) < 0, 0.8, 0.2)
        for index in np.flatnonzero(clear[1:] & clear[:-1] & wanted[1:]):
            hedges.append(_row(BUSH, ends[index], ends[index + 1], 2.2))
    return hedges


def _shore_trees(land: Land) -> list[Planting]:
    x, z = np.broadcast_arrays(*land.grid.places(COARSE_M))
    shore = (land.from_shore_m > 0) & (land.from_shore_m < 26) & (land.from_line_m < 900)
    x, z = np.array([x[shore], z[shore]]) + seeded("shore").uniform(-16, 16, (2, shore.sum()))
    points = np.column_stack([x, land.height_at(x, z), z])
    return single_trees("shore species", points[land.is_open(points, 70, 30)], (OAK, OAK, BIRCH, BUSH))


def _valley_trees(land: Land, survey: Survey) -> list[Planting]:
    """Clumps in the meadows under each viaduct. Only bushes grow close to it, so that its arches show."""
    random, poses = seeded("valley"), [arch.pose for arch in survey.arches for _ in range(4)]
    aside_m = random.uniform(16, 150, len(poses)) * random.choice((-1, 1), len(poses))
    clumps = np.array([pose.moved(right_m=m).position for pose, m in zip(poses, aside_m, strict=True)]).reshape(
        -1, 1, 3
    )
    points = land.on_ground((clumps + random.normal(0, 7, (len(clumps), 5, 3))).reshape(-1, 3))
    points = points[land.is_open(points, 12, 12)]
    is_far = land.at(land.from_track_m, points) > 26
    trees = single_trees("valley species", points[is_far], (OAK, OAK, BIRCH, BIRCH, BUSH))
    return trees + single_trees("valley bushes", points[~is_far], (BUSH,))
