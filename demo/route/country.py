"""What grows on the land: a patchwork of hedged fields in the valley, woods, single trees, and open fell above."""

import itertools
import math
from dataclasses import dataclass, replace

import numpy as np

from common.arrays import F32, F64, Bools
from common.coordinates import TILE_M
from demo.art import surfaces
from demo.art.noise import Colour, ramp, seeded
from demo.route.land import COARSE_M, Land
from demo.route.survey import Survey
from demo.route.track import Pose
from demo.standins import TREE_TEXTURES

FELL_FOOT_M = 85.0
"""How far above the valley the fields give way to open fell."""

_FIELD_M = 155.0
_VERGE_M = 36.0
_HEDGED_WITHIN_M = 520.0
_CROPS: dict[Colour, float] = {
    surfaces.PASTURE: 0.46,
    surfaces.MEADOW: 0.22,
    surfaces.CROP: 0.12,
    surfaces.BARLEY: 0.11,
    (150, 152, 82): 0.07,
    (126, 104, 76): 0.02,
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


def plant(land: Land, survey: Survey) -> Country:
    corners = _lattice(land)
    fields = np.stack([corners[:-1, :-1], corners[:-1, 1:], corners[1:, 1:], corners[1:, :-1]], axis=2).reshape(
        -1, 4, 2
    )
    random = seeded("crops")
    crops = random.choice(list(_CROPS), len(fields), p=list(_CROPS.values())) * random.normal(1, 0.05, (len(fields), 1))
    woodland = _woodland(land)
    boundaries = np.concatenate([fields[:, :2], fields[:, 1:3]])
    hedges, hedge_trees = _hedges(land, woodland, boundaries)
    lone_trees = hedge_trees + _lineside_trees(land, survey) + _shore_trees(land)
    return Country(fields, crops, woodland, _woods(land, woodland) + hedges + _verges(land, survey), lone_trees)


def is_open(land: Land, x: F64, z: F64, from_track_m: float = 16) -> Bools:
    """Dry land, clear of the railway and of the villages."""
    clearances = ((land.from_track_m, from_track_m), (land.from_shore_m, 7), (land.from_village_m, 0))
    return np.asarray(np.all([land.grid.sample(values, x, z) > least for values, least in clearances], axis=0))


def _lattice(land: Land) -> F64:
    """The corners of the fields: a square mesh, bent and shaken."""
    grid = land.grid
    south, east = np.mgrid[-400 : grid.rows * TILE_M + 500 : _FIELD_M, -400 : grid.columns * TILE_M + 500 : _FIELD_M]
    x = grid.west_m + east + 170 * np.sin(south / 520 + east / 1900)
    z = grid.north_m - south + 190 * np.sin(east / 610 - south / 2300)
    return np.asarray(np.stack([x, z], axis=-1) + seeded("corners").uniform(-0.27, 0.27, (*x.shape, 2)) * _FIELD_M)


def _woodland(land: Land) -> Bools:
    grid, height_m = land.grid, land.above_valley_m
    liking: F32 = 0.55 * ramp(height_m, 15, 60) - 1.6 * ramp(height_m, 90, 190) + 0.5 * ramp(land.from_shore_m, 160, 30)
    wooded = grid.noise("woods", COARSE_M, 800, 90, 0.7) + liking > 1.3
    x, z = np.broadcast_arrays(*grid.places(COARSE_M))
    return np.asarray(
        wooded & is_open(land, x, z, from_track_m=36) & (land.from_shore_m > 26) & (land.from_line_m < 1900)
    )


def _woods(land: Land, woodland: Bools) -> list[Planting]:
    """Each run of up to four wooded cells in a row is one planting. Those far from the line are thinner."""
    x, z = land.grid.places(COARSE_M)
    coniferous = land.grid.noise("conifers", COARSE_M, 1200, 300) + land.above_valley_m / 70 > 0.9
    random, plantings, taken = seeded("woods"), [], ~woodland
    for row, column in np.argwhere(woodland).tolist():
        cells = int(np.argmax(np.append(taken[row, column : column + 4], True)))
        if not cells:
            continue
        taken[row, column : column + cells] = True
        kinds = (SPRUCE, SPRUCE, PINE) if coniferous[row, column] else (OAK, OAK, BIRCH)
        per_cell = 8 if land.from_line_m[row, column] < 600 else 5
        centre = Pose(x[0, column] + (cells - 1) * COARSE_M / 2, float(land.heights_m[4 * row, 4 * column]), z[row, 0])
        plantings.append(Planting(kinds[random.integers(3)], centre, (cells * COARSE_M, COARSE_M), cells * per_cell))
    return plantings


def _hedges(land: Land, woodland: Bools, boundaries: F64) -> tuple[list[Planting], list[Planting]]:
    """Bushes along the longest clear part of each boundary near the line, and a few trees in all of them."""
    steps = 20
    x, z = np.moveaxis(np.linspace(boundaries[:, 0], boundaries[:, 1], steps, axis=1), -1, 0)
    grid = land.grid
    clear = is_open(land, x, z) & (grid.sample(woodland, x, z) < 0.5)
    clear &= grid.sample(land.above_valley_m, x, z) < FELL_FOOT_M
    from_line_m, y = grid.sample(land.from_line_m, x, z), land.height_at(x, z)
    points, hedges = np.stack([x, y, z], axis=-1), []
    for index in np.flatnonzero((from_line_m.min(axis=1) < _HEDGED_WITHIN_M) & (clear.sum(axis=1) > 3)):
        gaps = np.flatnonzero(~np.concatenate([[False], clear[index], [False]]))
        widest = np.diff(gaps).argmax()
        hedges.append(_hedge(points[index, gaps[widest]], points[index, gaps[widest + 1] - 2]))
    has_tree = clear & (seeded("hedge trees").random(x.shape) < np.interp(from_line_m, (300, 1200), (0.075, 0.03)))
    return hedges, _trees("hedge species", points[has_tree], (OAK, OAK, OAK, BIRCH))


def _hedge(start: F64, end: F64) -> Planting:
    length_m = max(math.dist(start, end), 1.0)
    return Planting(BUSH, replace(Pose.between(start, end), pitch_r=0), (1.0, length_m), math.ceil(length_m / 2.4))


def _lineside_trees(land: Land, survey: Survey) -> list[Planting]:
    """Thickets on the railway's banks, with open stretches between them."""
    random = seeded("lineside")
    along_m = np.arange(0, survey.length_m, 5.0)
    along_m = along_m[random.random(len(along_m)) < 0.3 + 0.35 * np.sin(along_m / 95) * np.sin(along_m / 233)]
    right_m = random.choice((-1, 1), len(along_m)) * random.uniform(13, 36, len(along_m))
    x, _, z = np.transpose([survey.pose_at(a).moved(right=r).position for a, r in zip(along_m, right_m, strict=True)])
    points = np.column_stack([x, land.height_at(x, z), z])[is_open(land, x, z, from_track_m=13)]
    points = points[land.grid.sample(land.from_shore_m, points[:, 0], points[:, 2]) > 40]  # To keep the lake in view.
    return _trees("lineside species", points, (OAK, BIRCH, BIRCH, PINE, BUSH, BUSH, BUSH))


def _verges(land: Land, survey: Survey) -> list[Planting]:
    """Strips of weeds beside the ballast, further out where there is another track, and not by platforms."""
    random, plantings = seeded("verges"), []
    for distance_m, side in itertools.product(np.arange(0, survey.length_m, _VERGE_M), (-1, 1)):
        for right_m in (7.0, 11.5):
            middle = replace(survey.pose_at(distance_m), pitch_r=0).moved(right=side * right_m)
            x, _, z = np.transpose([middle.moved(ahead=end * _VERGE_M / 2).position for end in (-1, 1)])
            if land.grid.sample(land.from_track_m, x, z).min() > 6.5 and land.height_at(x, z).min() > middle.y - 3:
                species = WILLOWHERB if random.random() < 0.25 else PARSLEY
                plantings.append(Planting(species, middle, (6.0, _VERGE_M), int(random.integers(20, 60))))
                break
    return plantings


def _shore_trees(land: Land) -> list[Planting]:
    x, z = np.broadcast_arrays(*land.grid.places(COARSE_M))
    shore = (land.from_shore_m > 0) & (land.from_shore_m < 45)
    x, z = np.array([x[shore], z[shore]]) + seeded("shore").uniform(-16, 16, (2, shore.sum()))
    points = np.column_stack([x, land.height_at(x, z), z])[is_open(land, x, z, from_track_m=70)]
    return _trees("shore species", points, (OAK, BIRCH, PINE, BUSH))


def _trees(name: str, points: F64, kinds: tuple[Species, ...]) -> list[Planting]:
    picks = seeded(name).integers(len(kinds), size=len(points))
    return [Planting(kinds[pick], Pose(*point)) for pick, point in zip(picks, points.tolist(), strict=True)]
