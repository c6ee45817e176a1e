"""A tile's trees as one model of billboards: the route's own forests, and woods on made-up land.

Files give only a rectangle and a count, so trees are scattered from a seed made of the tile and the object's UiD. All
four corners of a tree stand on its trunk, and the vertex shader spreads them to face the eye.
"""

from typing import NamedTuple

import numpy as np

from common.arrays import F64
from common.coordinates import TILE_M, Tile, tile_centre
from common.warnings_log import warn
from demo import standins
from msts.world_records import World
from simulator.track.country import wave
from viewer3d.model import (
    Material,
    Model,
    ModelBuilder,
    Surface,
    Wrap,
    bounding_sphere,
    grouped,
    pack_vertices,
    squares_of,
)
from viewer3d.scenery.land import Land
from viewer3d.scenery.made_up_land import openness

MOST_TREES_ON_A_TILE = 500_000
_WIDEST_FOREST_M = 3 * TILE_M
_TALLEST_TREE_M = 500.0
_OFF_THE_TRACK_M = 3.5
_WIDTH_STEP_M, _THINNED_FROM_M = 0.25, 500.0
"""As in `placing.glsl`."""
_COPSE_M = 64.0
_SHADE = (0.06, 0.06, -0.14, -0.14)
"""At each corner: less light reaches the foot of a tree."""
_CHUNK_M = 512.0
_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)


class Stand(NamedTuple):
    """Trees of one kind. `spots_m` is world X and Z, and `sizes_m` width and height."""

    material: Material
    spots_m: F64
    sizes_m: F64


def route_forests(land: Land, world: World) -> list[Stand]:
    stands, allowance = [], MOST_TREES_ON_A_TILE
    for row, forest in world.forests.items():
        placed, count = world.objects[row], min(max(forest.population, 0), allowance)
        if count < forest.population:
            message = f"its forests have over {MOST_TREES_ON_A_TILE:,} trees; leaving out the rest"
            warn(land.worlds[world.tile], message, int(placed["line"]))
        if forest.texture and count:
            allowance -= count
            random = _random(world.tile, int(placed["uid"]))
            local_m = (random.random((count, 2)) - 0.5) * np.clip(forest.area_m, 0, _WIDEST_FOREST_M)
            spots_m = placed["position_m"][::2] + local_m @ np.clip(placed["rotation"][::2, ::2], -1, 1).T
            least, most = forest.scale_range
            sizes_m = np.outer(least + (most - least) * random.random(count), forest.tree_size_m)
            sizes_m = sizes_m.clip(0, _TALLEST_TREE_M)
            stands.append(
                Stand(
                    _material(forest.texture, int(forest.tree_size_m[1] > 1.6 * forest.tree_size_m[0])),
                    spots_m,
                    sizes_m,
                )
            )
    return stands


def made_up_woods(land: Land, tile: Tile) -> list[Stand]:
    """Woods in patches, single trees between them, and more beside the line, where a driver sees them."""
    random = _random(tile, 0)
    spots_m = (random.random((26_000, 2)) - 0.5 + tile) * TILE_M
    x_m, z_m = spots_m.T
    wooded = openness(x_m, z_m) + 0.3 * wave(x_m, z_m, 190.0, 0.3) < -1.0
    chance = np.where(wooded, 0.9, np.where(land.near_line(x_m, z_m, 45.0), 0.3, 0.006))
    spots_m = spots_m[(random.random(len(spots_m)) < chance) & ~land.near_line(x_m, z_m, 14.0)]
    conifer = wave(spots_m[:, 0], spots_m[:, 1], 700.0, 0.2) + random.normal(0, 0.5, len(spots_m)) > 0.3
    kinds = conifer + 2 * random.integers(0, len(standins.TREE_TEXTURES) // 2, len(spots_m))
    sizes_m = np.where(conifer[:, None], (10.0, 20.0), (15.0, 16.0)) * random.uniform(0.7, 1.2, (len(spots_m), 1))
    return [
        Stand(_material("", kind), spots_m[rows], sizes_m[rows]) for kind, rows in grouped(np.arange(len(kinds)), kinds)
    ]


def forest_model(land: Land, tile: Tile, stands: list[Stand]) -> Model:
    """Its origin is the tile's centre at sea level."""
    builder, route = ModelBuilder(), land.setting.route
    if not stands:
        return builder.build()
    materials = list(dict.fromkeys(stand.material for stand in stands))
    kind = np.repeat([materials.index(stand.material) for stand in stands], [len(stand.spots_m) for stand in stands])
    x_m, z_m = np.concatenate([stand.spots_m for stand in stands]).T
    clearance_m = max(route.forest_clearance_m, _OFF_THE_TRACK_M)
    is_felled = land.near_line(x_m, z_m, clearance_m, roads=route.clears_roads_of_trees)
    kept = np.flatnonzero(~(is_felled | land.is_airport(tile, x_m, z_m)))
    kind, x_m, z_m, sizes_m = kind[kept], x_m[kept], z_m[kept], np.concatenate([s.sizes_m for s in stands])[kept]

    feet = np.stack([x_m, land.height_m(x_m, z_m) - 0.02 * sizes_m[:, 1], z_m], axis=1) - tile_centre(tile)
    positions = np.repeat(feet[:, None].astype(np.float32), 4, axis=1)
    positions[:, :2, 1] += sizes_m[:, 1:]
    random, growth = _random(tile, 1), _thinning(feet, sizes_m[:, 0])
    looks = np.empty((len(kept), 4, 3), np.float32)
    looks[..., 0] = random.uniform(-0.12, 0.12, (len(kept), 1)) + _SHADE
    looks[..., 1], looks[..., 2] = random.uniform(-0.06, 0.06, (len(kept), 1)), growth[:, None]
    widths = np.clip(np.rint(sizes_m[:, :1] / _WIDTH_STEP_M), 1, 255)
    builder.add_vertices(pack_vertices(positions, _CORNERS, looks, widths))

    for _, trees in grouped(np.arange(len(kept)), squares_of(feet, _CHUNK_M)):
        centre, radius_m = bounding_sphere(positions[trees, 1:3])
        sphere = centre, radius_m + float(sizes_m[trees, 0].max())
        for shown, near_m, far_m in ((trees, 0, _THINNED_FROM_M), (trees[growth[trees] >= 0], _THINNED_FROM_M, np.inf)):
            parts = [(materials[k], 4 * each[:, None] + [0, 1, 2, 0, 2, 3]) for k, each in grouped(shown, kind[shown])]
            builder.add_mesh(sphere, parts, near_m=near_m, far_m=far_m)
    return builder.build()


def _thinning(feet_m: F64, widths_m: F64) -> F64:
    """Far off, most trees of a close wood wane to nothing (-1) and the rest grow wider. Lone trees stay (0)."""
    _, square = np.unique(squares_of(feet_m, _COPSE_M), return_inverse=True)
    deep = np.bincount(square, widths_m)[square] / _COPSE_M  # How many stand one behind another, seen from the side.
    one_in = np.digitize(deep, (1.5, 2.5)) + 1
    return np.where(np.arange(len(feet_m)) % one_in, -1.0, 0.2 * (one_in - 1))


def _material(texture: str, stand_in: int) -> Material:
    return Material(Surface.TREES, texture, standins.TREE_TEXTURES[stand_in], Wrap.CLAMP)


def _random(tile: Tile, salt: int) -> np.random.Generator:
    return np.random.default_rng([tile[0] % 2**16, tile[1] % 2**16, salt])
