"""A tile's terrain as a model, with levels of detail that follow the ground's own roughness.

The alternating diagonals of MSTS terrain are the finest level of a right-triangulated irregular network: a patch is
halved again and again, and a triangle is split only while doing so would move the ground by more than a tolerance.
Within a chunk of 512 m that leaves no crack, because a vertex's error includes that of all which depend on it. Between
chunks, which may be at different levels, a shallow skirt hangs from each edge. Round holes every vertex is kept, since
shapes are modelled to fit there.
"""

import functools
import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from common.arrays import F32, I32, Bools, Records
from common.coordinates import TILE_M
from viewer3d.model import Material, Model, ModelBuilder, grouped, pack_vertices
from viewer3d.scenery.ground import Ground, grid_m

_CHUNKS = 4
_LEVELS = ((0.0, 0.06), (40.0, 0.35), (250.0, 1.1), (700.0, 2.6), (1700.0, 5.0))
"""The distance at which each starts, and its tolerance in metres: under two pixels at the chunk's middle."""


class Patches(NamedTuple):
    """How a tile's ground is covered. Arrays start with the patch's row and column."""

    materials: tuple[Material, ...]
    material: I32
    uv: F32
    """(rows, columns, 2, 3): u and v, each at the north-west corner, per cell east and per cell south."""
    detail_repeats: F32
    drawn: Bools
    hidden: Bools | None = None
    """Per sample of the ground: no triangle touches these."""


def terrain_model(ground: Ground, patches: Patches, levels: Sequence[tuple[float, float]] = _LEVELS) -> Model:
    """Its origin is the tile's centre at sea level."""
    side = len(patches.drawn)
    cells = ground.cells // side
    chunks = min(_CHUNKS, side)
    row, column = np.nonzero(patches.drawn)
    group = (row * chunks // side * chunks + column * chunks // side) * len(patches.materials)
    group += patches.material[row, column]
    down, across = np.divmod(np.arange((cells + 1) ** 2), cells + 1)
    sample_row, sample_column = row[:, None] * cells + down, column[:, None] * cells + across

    builder = ModelBuilder()
    vertices = _vertices(ground, patches, (row, column), (down, across), (sample_row, sample_column))
    builder.add_vertices(vertices)
    errors_m = _errors_m(ground.heights_m, _kept(patches, cells), cells)[sample_row, sample_column]
    errors_m = np.pad(errors_m, ((0, 0), (0, 1)))  # The last column stands for "cannot be split".
    corners, middles = _triangle_tree(cells)
    own_error_m, parent_error_m = errors_m[:, middles], errors_m[:, corners[:, 0]]
    hidden = None if patches.hidden is None else patches.hidden[sample_row, sample_column].ravel()
    chunk_cells = ground.cells // chunks
    on_border = (sample_row % chunk_cells == 0).ravel() * 1 + (sample_column % chunk_cells == 0).ravel() * 2
    spheres = _chunk_spheres(ground, chunks)

    for (near_m, tolerance_m), (far_m, coarser_m) in itertools.pairwise((*levels, (np.inf, levels[-1][1]))):
        patch, triangle = np.nonzero((parent_error_m > tolerance_m) & (own_error_m <= tolerance_m))
        triangles = corners[triangle] + (patch * len(down))[:, None]
        if hidden is not None:
            triangles = triangles[~hidden[triangles].any(axis=1)]
        skirts, skirt_tops = _add_skirts(builder, vertices, triangles, on_border, 2.5 * coarser_m)
        pieces = itertools.chain(
            grouped(triangles, group[triangles[:, 0] // len(down)]), grouped(skirts, group[skirt_tops // len(down)])
        )
        parts: dict[int, list[tuple[Material, I32]]] = {}
        for key, piece in pieces:
            chunk, material = divmod(key, len(patches.materials))
            parts.setdefault(chunk, []).append((patches.materials[material], piece))
        for chunk, chunk_parts in parts.items():
            builder.add_mesh(spheres[chunk], chunk_parts, near_m=near_m, far_m=far_m)
    return builder.build()


def ground_normals(ground: Ground) -> F32:
    southward, eastward = np.gradient(ground.heights_m, ground.spacing_m)
    length = np.sqrt(1 + southward**2 + eastward**2)
    return np.stack([-eastward / length, 1 / length, southward / length], axis=-1)


_Pair = tuple[np.ndarray, np.ndarray]


def _vertices(ground: Ground, patches: Patches, patch: _Pair, within: _Pair, sample: _Pair) -> Records:
    """Patch by patch, since neighbours share positions but not texture coordinates."""
    x_m, z_m = (axis.ravel().astype(np.float32) for axis in grid_m((0, 0), ground.cells))
    flat = sample[0] * (ground.cells + 1) + sample[1]
    positions = np.stack([x_m[sample[1]], ground.heights_m.take(flat), z_m[sample[0]]], axis=-1)
    steps = np.stack([np.ones(len(within[0])), within[1], within[0]]).astype(np.float32)
    uvs = (patches.uv[patch] @ steps).swapaxes(1, 2)
    repeats = np.clip(np.rint(patches.detail_repeats[patch]), 1, 255)[:, None]
    return pack_vertices(positions, uvs, ground_normals(ground).reshape(-1, 3).take(flat, axis=0), repeats)


def _kept(patches: Patches, cells: int) -> Bools:
    """The samples that no level may leave out: the corners of every cell that is not drawn whole."""
    missing = np.kron(~patches.drawn, np.ones((cells, cells), bool))
    if (hidden := patches.hidden) is not None:
        missing |= hidden[:-1, :-1] | hidden[1:, :-1] | hidden[:-1, 1:] | hidden[1:, 1:]
    padded = np.pad(missing, 1)
    return np.asarray(padded[:-1, :-1] | padded[1:, :-1] | padded[:-1, 1:] | padded[1:, 1:])


def _errors_m(heights_m: F32, kept: Bools, cells: int) -> F32:
    """For each sample, the most that leaving it out moves the ground, with all that must then go too."""
    errors_m = np.where(kept, np.float32(np.inf), np.float32(0))
    step = 1
    while step < cells:
        h, e = heights_m[::step, ::step], errors_m[::step, ::step]
        # The middles of the squares' sides depend on the centres of the four smaller squares around them.
        around = np.zeros_like(e)
        if step > 1:
            centres = np.pad(errors_m[step // 2 :: step, step // 2 :: step], 1)
            around = np.maximum.reduce([centres[:-1, :-1], centres[1:, :-1], centres[:-1, 1:], centres[1:, 1:]])
        for hh, ee, aa in ((h, e, around), (h.T, e.T, around.T)):
            own = np.abs(hh[::2, 1::2] - (hh[::2, :-1:2] + hh[::2, 2::2]) / 2)
            ee[::2, 1::2] = np.maximum.reduce([ee[::2, 1::2], own, aa[::2, 1::2]])
        # A square's centre depends on the middles of its four sides.
        diagonals = (h[:-1:2, :-1:2] + h[2::2, 2::2], h[:-1:2, 2::2] + h[2::2, :-1:2])
        sides = [e[:-1:2, 1::2], e[2::2, 1::2], e[1::2, :-1:2], e[1::2, 2::2]]
        e[1::2, 1::2] = np.maximum.reduce([e[1::2, 1::2], *sides, *(np.abs(h[1::2, 1::2] - d / 2) for d in diagonals)])
        step *= 2
    errors_m[::cells, ::cells] = np.inf
    return errors_m


@functools.cache
def _triangle_tree(cells: int) -> tuple[I32, I32]:
    """Every triangle that a patch can be cut into, right angle first, and the vertex that splits each (-1 if none).

    The right angle is the vertex that split its parent.
    """
    width = cells + 1
    level = np.array([[cells, width * width - 1, 0], [cells * width, 0, width * width - 1]])
    corners, middles = [level], []
    for _ in range(2 * (cells.bit_length() - 1)):
        apex, left, right = level.T
        middles.append((left + right) // 2)
        level = np.concatenate([np.stack([middles[-1], apex, left], 1), np.stack([middles[-1], right, apex], 1)])
        corners.append(level)
    return np.concatenate(corners).astype(np.int32), np.concatenate([*middles, np.full(len(level), -1)]).astype(
        np.int32
    )


def _add_skirts(
    builder: ModelBuilder, vertices: Records, triangles: I32, on_border: I32, depth_m: float
) -> tuple[I32, I32]:
    """Returns the two triangles that hang from each edge on a chunk's border, and the vertex each hangs from."""
    start, end = triangles.ravel(), np.roll(triangles, -1, axis=1).ravel()
    edges = np.flatnonzero(on_border[start] & on_border[end])
    start, end = start[edges], end[edges]
    lowered = vertices.take(np.concatenate([start, end]))
    lowered["position"][:, 1] -= depth_m
    under_start = builder.add_vertices(lowered) + np.arange(len(start))
    under_end = under_start + len(start)
    return np.stack([end, start, under_start, end, under_start, under_end], axis=1), start


def _chunk_spheres(ground: Ground, chunks: int) -> list[tuple[F32, float]]:
    cells, side_m = ground.cells // chunks, TILE_M / chunks
    spheres = []
    for row, column in itertools.product(range(chunks), repeat=2):
        heights_m = ground.heights_m[row * cells : (row + 1) * cells + 1, column * cells : (column + 1) * cells + 1]
        low_m, high_m = heights_m.min(), heights_m.max()
        centre = [(column + 0.5) * side_m - TILE_M / 2, (low_m + high_m) / 2, TILE_M / 2 - (row + 0.5) * side_m]
        spheres.append((np.array(centre, np.float32), float(np.linalg.norm([side_m, side_m, high_m - low_m]) / 2)))
    return spheres
