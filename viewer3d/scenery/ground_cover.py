"""What covers a tile's ground: its own textured patches and water, or made-up fields where it has no terrain."""

import numpy as np

from common.arrays import F64
from common.coordinates import TILE_M, Tile
from demo import standins
from msts.lookup import find
from msts.terrain import PATCH_HIDDEN, PATCH_WATER, Terrain, upright_uvs
from msts.texture_variants import SNOW
from viewer3d.model import Material, Model, ModelBuilder, Surface, bounding_sphere, pack_vertices
from viewer3d.scenery.ground import Ground, grid_m
from viewer3d.scenery.land import Land, cropped
from viewer3d.scenery.made_up_land import CELLS, openness
from viewer3d.scenery.terrain import Patches, terrain_model
from viewer3d.scenery.textures import located

_FIELDS = 16
_WATER_REPEAT_M = 32.0
_SOWN_WITHIN_M = 20.0
_U_AND_V = np.array([[0, 2, 3], [1, 4, 5]])
"""Picks `Patches.uv` out of the six numbers of a terrain file's patch."""


def ground_models(land: Land, tile: Tile) -> list[Model]:
    content, ground, found = land.setting.content, land.ground(tile), land.terrain(tile)
    if not found:
        fields = terrain_model(ground, _sown(land, ground, _made_up_fields(tile)))
        return [located(fields, content.demo, [], (), "", standins.DETAIL_TEXTURE)]
    terrain, file, fractions = found
    folders = list(filter(None, [find(content.route, "TERRTEX")]))
    models = terrain_model(ground, _sown(land, ground, own_patches(terrain, fractions))), _water(terrain, fractions)
    variants = land.setting.variants(SNOW)
    return [located(model, content.demo, folders, variants, file, standins.DETAIL_TEXTURE) for model in models]


def own_patches(terrain: Terrain, fractions: tuple[F64, F64]) -> Patches:
    shaders = cropped(terrain.patch_shaders, fractions)
    used, material = np.unique(shaders, return_inverse=True)
    materials = tuple(
        Material(Surface.TERRAIN, shader.ground, standins.GROUND_TEXTURE, detail=shader.detail)
        for shader in (terrain.shaders[index] for index in used)
    )
    return Patches(
        materials,
        material.reshape(shaders.shape).astype(np.int32),
        cropped(terrain.patch_uvs, fractions)[..., _U_AND_V],
        np.array([shader.detail_scale for shader in terrain.shaders], np.float32)[shaders],
        cropped(terrain.patch_flags, fractions) & PATCH_HIDDEN == 0,
        None if terrain.hidden is None else np.pad(cropped(terrain.hidden, fractions), (0, 1)),
    )


def _made_up_fields(tile: Tile) -> Patches:
    x_m, z_m = (axis[:_FIELDS, :_FIELDS] for axis in grid_m(tile, _FIELDS))
    textures = (standins.GROUND_TEXTURE, *standins.FIELD_TEXTURES)
    crop = np.random.default_rng([tile[0] % 2**16, tile[1] % 2**16]).integers(1, len(textures), (_FIELDS // 2, _FIELDS))
    farmed = openness(x_m, z_m) > -0.5
    uv = upright_uvs(CELLS // _FIELDS)[_U_AND_V]
    return Patches(
        tuple(Material(Surface.TERRAIN, "", texture) for texture in textures),
        (np.repeat(crop, 2, axis=0) * farmed).astype(np.int32),
        np.broadcast_to(uv, (_FIELDS, _FIELDS, 2, 3)),
        np.full((_FIELDS, _FIELDS), 32, np.float32),
        np.ones((_FIELDS, _FIELDS), bool),
    )


def _sown(land: Land, ground: Ground, patches: Patches) -> Patches:
    """An airport is all grass."""
    side = len(patches.drawn)
    x_m, z_m = grid_m(ground.tile, 2 * side)
    if not (is_sown := land.is_airport(ground.tile, x_m[:, 1::2], z_m[1::2], _SOWN_WITHIN_M)).any():
        return patches
    uv = upright_uvs(ground.cells // side)[_U_AND_V]
    return patches._replace(
        materials=(*patches.materials, Material(Surface.TERRAIN, "", standins.GROUND_TEXTURE)),
        material=np.where(is_sown, np.int32(len(patches.materials)), patches.material),
        uv=np.where(is_sown[..., None, None], uv, patches.uv),
        detail_repeats=np.where(is_sown, np.float32(32), patches.detail_repeats),
    )


def _water(terrain: Terrain, fractions: tuple[F64, F64]) -> Model:
    builder, wet = ModelBuilder(), cropped(terrain.patch_flags, fractions) & PATCH_WATER != 0
    if terrain.water_m and wet.any():
        side = len(wet)
        east, south = np.meshgrid(*(np.linspace(first, last, side + 1) for first, last in reversed(fractions)))
        sw, se, ne, nw = terrain.water_m
        level_m = (nw + (ne - nw) * east) * (1 - south) + (sw + (se - sw) * east) * south
        x_m, z_m = grid_m((0, 0), side)
        positions = np.stack(np.broadcast_arrays(x_m, level_m, z_m), axis=-1).astype(np.float32)
        builder.add_vertices(pack_vertices(positions, (positions[..., ::2] + TILE_M) / _WATER_REPEAT_M, (0, 1, 0)))
        row, column = np.nonzero(wet)
        quads = (row * (side + 1) + column)[:, None] + [0, 1, side + 2, 0, side + 2, side + 1]
        sphere = bounding_sphere(positions.reshape(-1, 3)[quads.ravel()])
        builder.add_mesh(sphere, [(Material(Surface.WATER, "", standins.WATER_TEXTURE), quads)])
    return builder.build()
