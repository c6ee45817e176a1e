"""A tile of terrain: its `.t` file, with the heights in `_y.raw` and the hidden vertices in `_f.raw` beside it.

Arrays are indexed [row, column], with row 0 on the north edge and column 0 on the west. There are N samples each way,
`spacing_m` apart; the south and east edges are the first row and column of the neighbours. `msts.tile_names` says
which ground a file covers.
"""

import math
from pathlib import Path

import msgspec
import numpy as np

from common.arrays import F32, U32, Bools, frozen
from common.errors import ContentError
from common.warnings_log import warn_salvaged, warn_unusable
from msts.binary_blocks import Grammar, Layout, Node, Run
from msts.container import SUB_HEADER_BYTES, is_binary, read_body, read_bytes
from msts.lookup import find_file

MAX_SAMPLES = 4096
HIDDEN_VERTEX = 0x04
PATCH_HIDDEN = 0x01
PATCH_WATER = 0xC0
"""Either bit."""

_LARGEST_M = 1e6
_DEFAULT_PATCHES = 16

_LAYOUTS: dict[str, Layout] = {
    "terrain": ".*",
    "terrain_samples": ".*",
    "terrain_nsamples": "u",
    "terrain_sample_rotation": "f",
    "terrain_sample_floor": "f",
    "terrain_sample_scale": "f",
    "terrain_sample_size": "f",
    "terrain_sample_fbuffer": "s",
    "terrain_sample_ybuffer": "s",
    "terrain_water_height_offset": "ffff",
    "terrain_shaders": "n.*",
    "terrain_shader": "s.*",
    "terrain_texslots": "n.*",
    "terrain_texslot": "sii",
    "terrain_uvcalcs": "n.*",
    "terrain_uvcalc": "iiif",
    "terrain_patches": ".*",
    "terrain_patchsets": "n.*",
    "terrain_patchset": ".*",
    "terrain_patchset_distance": "u",
    "terrain_patchset_npatches": "u",
    # Flags, centre x y z, radius, vertical range, half width, shader, six texture numbers, error bias.
    "terrain_patchset_patches": Run("terrain_patchset_patch", "<u4", range(0, 60, 4), counted=False),
}
GRAMMAR = Grammar(_LAYOUTS)
FLAGS_COLUMN, SHADER_COLUMN, UV_COLUMNS = 0, 7, slice(8, 14)


class TerrainShader(msgspec.Struct, frozen=True):
    """Textures in `TERRTEX`. The grey `detail` repeats `detail_scale` times for each repeat of the `ground`."""

    ground: str = "terrain.ace"
    detail: str = "microtex.ace"
    detail_scale: float = 32.0


class Terrain(msgspec.Struct, frozen=True):
    """`heights_m` is (N, N). The patch arrays are (P, P), P divides N, and each of `patch_shaders` is in `shaders`.

    `patch_uvs` is (P, P, 6) of U0 V0 Ux Uz Vx Vz: at column i and row j of a patch, u = U0 + i Ux + j Uz, and v alike.
    """

    spacing_m: float
    heights_m: F32
    shaders: tuple[TerrainShader, ...]
    patch_flags: U32
    patch_shaders: U32
    patch_uvs: F32
    hidden: Bools | None = None
    """(N, N), or None if nothing is hidden. Triangles that touch a hidden vertex are not drawn."""
    water_m: tuple[float, float, float, float] | None = None
    """The water's height at the south-west, south-east, north-east and north-west corners, on `PATCH_WATER` patches."""


def read_terrain(file: Path) -> Terrain:
    root = _root(file)
    spacing_m, heights_m = _heights(root["terrain_samples"], file)
    samples = len(heights_m)
    shaders = tuple(map(_shader, root["terrain_shaders"].all("terrain_shader"))) or (TerrainShader(),)
    patches = _patches(root["terrain_patches"]["terrain_patchsets"]["terrain_patchset"], samples, file)
    indices, uvs = patches[..., SHADER_COLUMN].copy(), patches[..., UV_COLUMNS].copy().view(np.float32)
    with np.errstate(invalid="ignore"):
        broken = (indices >= len(shaders)) | ~(np.abs(uvs) < _LARGEST_M).all(axis=-1)
    if broken.any():
        warn_salvaged(file, "some patches have an unusable texture or mapping; giving them the first texture")
        indices[broken], uvs[broken] = 0, upright_uvs(samples // len(patches))
    return Terrain(
        spacing_m,
        heights_m,
        shaders,
        frozen(patches[..., FLAGS_COLUMN].copy()),
        frozen(indices),
        frozen(uvs),
        _hidden(file, samples),
        _water(root["terrain_water_height_offset"]),
    )


def upright_uvs(cells: int) -> F32:
    """The six numbers that show a texture once, north up, on a patch of that many cells each way."""
    return np.array((0, 0, 1 / cells, 0, 0, 1 / cells), np.float32)


def _root(file: Path) -> Node:
    body = read_body(file)
    if not is_binary(body):
        raise ContentError(file, "the file is not a binary terrain tile")
    return GRAMMAR.read(body, file, SUB_HEADER_BYTES)["terrain"]


def _heights(node: Node, file: Path) -> tuple[float, F32]:
    """After their spacing."""
    samples = node["terrain_nsamples"].value(0, 0)
    if not 0 < samples <= MAX_SAMPLES:
        raise ContentError(file, f"the tile has {samples} samples each way, outside the limits of 1 to {MAX_SAMPLES}")
    floor_m, scale_m, spacing_m = (
        node[f"terrain_sample_{name}"].value(0, math.nan) for name in ("floor", "scale", "size")
    )
    if not (abs(floor_m) + abs(scale_m) * 0xFFFF < _LARGEST_M and 0 < spacing_m < _LARGEST_M):
        raise ContentError(file, "the floor, scale or spacing of the tile's heights is missing or unusable")
    stored = _raw(file, "_y.raw", 2 * samples**2)
    if stored is None:
        raise ContentError(file, f"its heights, {file.stem}_y.raw, are missing")
    steps = np.frombuffer(stored, "<u2").reshape(samples, samples)
    return spacing_m, frozen(steps * np.float32(scale_m) + np.float32(floor_m))


def _hidden(file: Path, samples: int) -> Bools | None:
    try:
        stored = _raw(file, "_f.raw", samples**2)
    except ContentError as error:
        warn_unusable(error, "leaving the ground without holes")
        return None
    hidden = np.frombuffer(stored or b"", np.uint8) & HIDDEN_VERTEX != 0
    return frozen(hidden.reshape(samples, samples)) if hidden.any() else None


def _raw(file: Path, ending: str, size: int) -> bytes | None:
    """Named after the `.t` file, whatever name is written inside it."""
    raw = find_file(file.absolute().parent, file.stem + ending)
    if raw is None:
        return None
    stored = read_bytes(raw)
    if len(stored) != size:
        raise ContentError(raw, f"the file holds {len(stored)} bytes where the tile needs {size}")
    return stored


def _shader(node: Node) -> TerrainShader:
    usual = TerrainShader()
    names = [slot.value(0, "").strip() for slot in node["terrain_texslots"].all("terrain_texslot")]
    scales = [each.value(3, 0.0) for each in node["terrain_uvcalcs"].all("terrain_uvcalc")]
    ground, detail = [*names, "", ""][:2]
    scale = [*scales, 0.0, 0.0][1]
    return TerrainShader(
        ground or usual.ground, detail or usual.detail, scale if 1e-6 < abs(scale) < _LARGEST_M else usual.detail_scale
    )


def _patches(node: Node, samples: int, file: Path) -> U32:
    """(P, P, 15), the floats among them as their bits."""
    side, rows = node["terrain_patchset_npatches"].value(0, 0), node["terrain_patchset_patches"].rows
    if side > 0 and samples % side == 0 and len(rows) >= side**2:
        return rows[: side**2].reshape(side, side, -1)
    warn_salvaged(file, "the tile's patches are missing or do not fit it; covering it with its first texture")
    side = math.gcd(samples, _DEFAULT_PATCHES)
    patches = np.zeros((side, side, 15), np.uint32)
    patches[..., UV_COLUMNS] = upright_uvs(samples // side).view(np.uint32)
    return patches


def _water(node: Node) -> tuple[float, float, float, float] | None:
    """A corner that is absent or exactly 0 is level with the south-west one."""
    if not node.values or not all(abs(height_m) < _LARGEST_M for height_m in node.values):
        return None
    south_west = node.values[0]
    south_east, north_east, north_west = (node.value(corner, 0.0) or south_west for corner in (1, 2, 3))
    return south_west, south_east, north_east, north_west
