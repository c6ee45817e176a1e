"""Land and scenery for a level line that is too long for its ground to be shaped and painted whole.

The cost of all this is in proportion to the line's length. Only tiles with a station have terrain.
"""

from pathlib import Path

import numpy as np

from common.coordinates import TILE_M
from demo.art import surfaces
from demo.art.noise import clouds, picture, seeded, shade
from demo.folder import prepared, save_texture
from demo.route import structures
from demo.route.country import BIRCH, OAK, PINE, SPRUCE, Planting
from demo.route.earthworks import RAILWAY
from demo.route.grid import SPACING_M, Grid
from demo.route.ground import save_ground
from demo.route.land import Land
from demo.route.lineside import place_fittings
from demo.route.placings import Scenery
from demo.route.plan import Plan
from demo.route.stations import build_stations
from demo.route.structures import FENCE_OFFSET_M
from demo.route.survey import Line, Survey
from demo.route.terrain_files import under_one_painting
from demo.route.towns import build_street
from msts.terrain import TerrainShader
from msts.terrain_writer import write_terrain
from msts.tile_names import tile_name

_CLEAR_OF_STATIONS_M = 900.0
_SPECIES, _BARE_M = (OAK, SPRUCE, BIRCH, PINE), 1800.0
_PLANTINGS = ((150.0, (190.0, 900.0), 90.0, 40), (8.5, (44.0, 84.0), 1.0, 1))
"""How far apart along the line and how far from it, the side of each one's square, and its trees."""
_STREET_RIGHT_M, _HOUSES_A_PASSENGER = 110.0, 2


def furnish_plain(plan: Plan, survey: Survey) -> Scenery:
    scenery, land = Scenery(), _level_land(plan)
    build_stations(scenery, survey, land)
    place_fittings(scenery, survey, own_signals=plan.has_own_signals)
    for station, berths in survey.stations.items():
        middle = land.grounded(berths[0].middle.moved(right_m=station.side * _STREET_RIGHT_M))
        build_street(scenery, station.name, middle, _HOUSES_A_PASSENGER * station.passengers)
    for number, line in enumerate(survey.lines):
        _fences(scenery, survey, line)
        _trees(scenery, f"trees {number}", line)
    return scenery


def write_plain(route: Path, plan: Plan, survey: Survey) -> None:
    shader = TerrainShader("plain.ace", detail_scale=250)
    save_texture(route / "TERRTEX" / shader.detail, surfaces.detail())
    save_ground(route, shader.ground, picture(shade(surfaces.GRASS, 1 + 0.07 * clouds("plain", 512, 90, 2))))
    terrain = under_one_painting(SPACING_M, _level_land(plan).heights_m, shader)
    for tile in {berths[0].middle.tile for berths in survey.stations.values()}:
        write_terrain(prepared(route / "TILES" / f"{tile_name(tile)}.t"), terrain)


def _level_land(plan: Plan) -> Land:
    """One tile serves, as a map's edges stand for all that lies beyond them."""
    grid = Grid(plan.first_tile, 1, 1)
    zeros = np.zeros(grid.shape(SPACING_M), np.float32)
    level_m, far_m = zeros + (plan.height_m - RAILWAY.below_m), zeros + TILE_M
    return Land(grid, level_m, zeros > 0, far_m, far_m, far_m, far_m, far_m, zeros, plan.water.level_m)


def _fences(scenery: Scenery, survey: Survey, line: Line) -> None:
    """On both sides, between one station's yard and the next's."""
    along_m = np.arange(0, line.run.length_m, structures.FENCE_M)
    points, is_open = line.run.points(along_m), along_m > _CLEAR_OF_STATIONS_M
    edges = set(line.edges)
    for berth in (berth for berth in survey.berths if berth.station and berth.edge in edges):
        is_open &= np.hypot(*berth.middle.offsets_of(points[:, 0], points[:, 2])) > _CLEAR_OF_STATIONS_M
    for right_m in (-FENCE_OFFSET_M, 1.6 * FENCE_OFFSET_M if line.double_m else FENCE_OFFSET_M):
        scenery.add("fence", structures.fence, *line.run.poses(along_m[is_open], right_m))


def _trees(scenery: Scenery, name: str, line: Line) -> None:
    """Woods and single trees. A branch's begin well away from the main line, whose own are on its other side."""
    random = seeded(name)
    for apart_m, right_m, side_m, count in _PLANTINGS:
        along_m = np.arange(_BARE_M, line.run.length_m, apart_m)
        sides = 1 if line.double_m else random.choice((-1, 1), len(along_m))
        poses = line.run.poses(along_m, sides * random.uniform(*right_m, len(along_m)))
        for pose, pick in zip(poses, random.integers(len(_SPECIES), size=len(poses)).tolist(), strict=True):
            scenery.trees.append(Planting(_SPECIES[pick], pose, (side_m, side_m), count))
