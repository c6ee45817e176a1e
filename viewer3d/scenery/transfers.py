"""Transfers: textures laid on the ground, drawn on copies of the terrain's own triangles."""

import numpy as np

from common.coordinates import TILE_M, tile_centre
from common.warnings_log import warn
from demo import standins
from msts.world_records import World
from viewer3d.model import Material, Model, ModelBuilder, Surface, Wrap, bounding_sphere, pack_vertices
from viewer3d.scenery.land import Land

MOST_VERTICES = 1_000_000
"""On a tile, which they would cover 15 times over."""

_LIFT_M = 0.02
_SMALLEST_M = 0.001


def transfers_model(land: Land, world: World) -> Model:
    """Its origin is the tile's centre at sea level."""
    builder, spacing_m = ModelBuilder(), land.ground(world.tile).spacing_m
    allowance = MOST_VERTICES
    for row, transfer in world.transfers.items():
        placed, size_m = world.objects[row], np.array([transfer.width_m, transfer.length_m])
        name = world.names[placed["name"]]
        if not name or not ((size_m >= _SMALLEST_M) & (size_m <= TILE_M)).all():
            continue
        heading_r = np.arctan2(placed["rotation"][0, 2], placed["rotation"][2, 2])
        turn = np.array([[np.cos(heading_r), np.sin(heading_r)], [-np.sin(heading_r), np.cos(heading_r)]])
        centre_m, reach_m = placed["position_m"][::2], np.abs(turn) @ size_m / 2
        first, last = np.floor((centre_m - reach_m) / spacing_m), np.ceil((centre_m + reach_m) / spacing_m)
        east, north = np.meshgrid(np.arange(first[0], last[0] + 1), np.arange(last[1], first[1] - 1, -1))
        if (allowance := allowance - east.size) < 0:
            message = f"its transfers need over {MOST_VERTICES:,} vertices; leaving out the rest"
            warn(land.worlds[world.tile], message, int(placed["line"]))
            break
        x_m, z_m = east * spacing_m, north * spacing_m
        y_m = land.height_m(x_m.ravel(), z_m.ravel()).reshape(x_m.shape)
        southward, eastward = np.gradient(y_m, spacing_m)
        normals = np.stack([-eastward, np.ones_like(y_m), southward], axis=-1)
        positions = (np.stack([x_m, y_m + _LIFT_M, z_m], axis=-1) - tile_centre(world.tile)).astype(np.float32)
        uvs = 0.5 + (np.stack([x_m, z_m], axis=-1) - centre_m) @ turn / size_m * (1, -1)
        unit_normals = normals / np.linalg.norm(normals, axis=-1, keepdims=True)
        index = builder.add_vertices(pack_vertices(positions, uvs, unit_normals)) + np.arange(y_m.size).reshape(
            y_m.shape
        )
        nw, ne, sw, se = index[:-1, :-1], index[:-1, 1:], index[1:, :-1], index[1:, 1:]
        triangles = np.where((east + north)[:-1, :-1] % 2 == 0, [nw, ne, se, nw, se, sw], [nw, ne, sw, ne, se, sw])
        material = Material(Surface.DECAL, name, standins.GROUND_TEXTURE, Wrap.BORDER)
        builder.add_mesh(bounding_sphere(positions), [(material, np.moveaxis(triangles, 0, -1))])
    return builder.build()
