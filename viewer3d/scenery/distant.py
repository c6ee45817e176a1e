"""Distant mountains: the coarse terrain of a route's `LO_TILES`, a model for each file.

A square is meshed as if it were one tile, and then enlarged.
"""

import functools
from pathlib import Path

import numpy as np

from common.arrays import F64
from common.cache import cached
from common.coordinates import TILE_M
from common.sources import remembered
from demo import standins
from msts.lookup import find
from msts.texture_variants import SNOW
from msts.tile_names import Square, terrain_files
from viewer3d.model import Model
from viewer3d.scenery.ground import Ground
from viewer3d.scenery.ground_cover import own_patches
from viewer3d.scenery.land import Setting, stitched, usable_terrain
from viewer3d.scenery.terrain import terrain_model
from viewer3d.scenery.textures import located

_LEVELS = ((0.0, 10.0), (2500.0, 22.0), (8000.0, 50.0))
"""The distance at which each starts, and its tolerance in metres."""
_WHOLE = np.array([0.0, 1.0])


def distant_files(setting: Setting) -> dict[Square, Path]:
    return terrain_files(setting.content.route, "LO_TILES")


def centre_m(square: Square) -> F64:
    x_m, z_m = ((corner + (square.size - 1) / 2) * TILE_M for corner in square.south_west)
    return np.array([x_m, 0.0, z_m])


@cached
def load_distant(setting: Setting, square: Square) -> Model | None:
    """About the square's centre at sea level."""
    files, size, (x, z) = distant_files(setting), square.size, square.south_west
    around = (Square((x + east * size, z - south * size), size) for east, south in ((0, 0), (1, 0), (0, 1), (1, 1)))
    terrain, *neighbours = (_read(files[each]) if each in files else None for each in around)
    if not terrain:
        return None
    heights_m = stitched(terrain.heights_m, *(each.heights_m if each else None for each in neighbours))
    levels = [(near_m, tolerance_m / size) for near_m, tolerance_m in _LEVELS]
    model = terrain_model(Ground((0, 0), heights_m / np.float32(size)), own_patches(terrain, (_WHOLE, _WHOLE)), levels)
    vertices = model.vertices.copy()
    vertices["position"] *= size
    model.meshes["centre"] *= size
    model.meshes["radius_m"] *= size
    model = Model(vertices, model.indices, model.meshes, model.parts, model.materials)
    content = setting.content
    folders = list(filter(None, [find(content.route, "TERRTEX")]))
    return located(model, content.demo, folders, setting.variants(SNOW), files[square], standins.DETAIL_TEXTURE)


_read = remembered(functools.partial(usable_terrain, tiles=1, instead="leaving out these distant hills"), 9)
