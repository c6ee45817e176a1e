"""Writes a `Terrain` as a `.t` file and its raw files, for the demo's route.

Heights are stored in 65,535 steps between the tile's lowest and highest. `msts.tile_names` gives the file its name.
"""

from pathlib import Path

import numpy as np

from common.arrays import U32
from msts.binary_blocks import Node
from msts.container import write_binary
from msts.terrain import FLAGS_COLUMN, GRAMMAR, HIDDEN_VERTEX, SHADER_COLUMN, UV_COLUMNS, Terrain, TerrainShader


def write_terrain(file: Path, terrain: Terrain) -> None:
    heights_m = terrain.heights_m.astype(np.float64)
    floor_m = float(np.float32(heights_m.min()))
    scale_m = max((float(heights_m.max()) - floor_m) / 0xFFFF, 1e-6)
    raws = {"y": np.rint((heights_m - floor_m) / scale_m).clip(0, 0xFFFF).astype("<u2").tobytes()}
    if terrain.hidden is not None:
        raws["f"] = (terrain.hidden * HIDDEN_VERTEX).astype(np.uint8).tobytes()
    samples = [
        Node("terrain_nsamples", (len(heights_m),)),
        Node("terrain_sample_rotation", (0.0,)),
        Node("terrain_sample_floor", (floor_m,)),
        Node("terrain_sample_scale", (scale_m,)),
        Node("terrain_sample_size", (terrain.spacing_m,)),
        *(Node(f"terrain_sample_{kind}buffer", (f"{file.stem}_{kind}.raw",)) for kind in sorted(raws)),
    ]
    patch_set = [
        Node("terrain_patchset_distance", (0,)),
        Node("terrain_patchset_npatches", (len(terrain.patch_flags),)),
        Node("terrain_patchset_patches", rows=_patch_rows(terrain)),
    ]
    children = [
        *([Node("terrain_water_height_offset", terrain.water_m)] if terrain.water_m else []),
        Node("terrain_samples", (), samples),
        Node("terrain_shaders", (), [_shader(shader) for shader in terrain.shaders]),
        Node("terrain_patches", (), [Node("terrain_patchsets", (), [Node("terrain_patchset", (), patch_set)])]),
    ]
    write_binary(file, "t6", GRAMMAR.write(Node("terrain", (), children)))
    for kind, stored in raws.items():
        file.with_name(f"{file.stem}_{kind}.raw").write_bytes(stored)


def _shader(shader: TerrainShader) -> Node:
    slots = [Node("terrain_texslot", (name, 1, slot)) for slot, name in enumerate((shader.ground, shader.detail))]
    mappings = [Node("terrain_uvcalc", (1, 0, 0, 0.0)), Node("terrain_uvcalc", (2, 0, 1, shader.detail_scale))]
    children = [Node("terrain_texslots", (), slots), Node("terrain_uvcalcs", (), mappings)]
    return Node("terrain_shader", ("DetailTerrain",), children)


def _patch_rows(terrain: Terrain) -> U32:
    """With the bounds that other programs cull by, measured from the north-west corner."""
    side = len(terrain.patch_flags)
    cells = len(terrain.heights_m) // side
    by_patch = terrain.heights_m.reshape(side, cells, side, cells)
    low_m, high_m = by_patch.min(axis=(1, 3)), by_patch.max(axis=(1, 3))
    half_m, half_range_m = cells * terrain.spacing_m / 2, (high_m - low_m) / 2
    south_m, east_m = (2 * np.indices((side, side)) + 1) * half_m
    radius_m = np.hypot(half_m * 2**0.5, half_range_m)
    bounds = np.broadcast_arrays(east_m, low_m + half_range_m, -south_m, radius_m, half_range_m, half_m)
    numbers = np.ones((side, side, 15), np.float32)
    numbers[..., 1:SHADER_COLUMN], numbers[..., UV_COLUMNS] = np.stack(bounds, axis=-1), terrain.patch_uvs
    rows = numbers.view(np.uint32)
    rows[..., FLAGS_COLUMN], rows[..., SHADER_COLUMN] = terrain.patch_flags, terrain.patch_shaders
    return rows.reshape(side * side, -1)
