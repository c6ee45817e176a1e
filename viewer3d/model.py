"""The one form that everything drawn takes: a shape, a tile's terrain, its track, its forests, a car.

A `Model` is a vertex array, an index array and a list of meshes. A mesh is culled and moved as one and is shown over a
range of distances, so levels of detail are simply meshes whose ranges follow on. Each of its parts has one material.
Worker processes make models with `ModelBuilder`, and a `PLACEMENT` row stands one in the world.
"""

import itertools
from collections.abc import Iterable
from enum import IntEnum

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from common.arrays import F32, F64, I64, U32, Records, counted_out

VERTEX = np.dtype([("position", "f4", 3), ("uv", "f4", 2), ("normal", "u1", 3), ("extra", "u1")])
"""`extra` is a `Lighting` on objects, the detail texture's repeats on terrain, and the width of a tree or a wire."""
MESH = np.dtype(
    [
        ("centre", "f4", 3),
        ("radius_m", "f4"),
        ("near_m", "f4"),
        ("far_m", "f4"),
        ("node", "i4"),
        ("first_part", "i4"),
        ("parts", "i4"),
    ]
)
"""Shown while the eye is from `near_m` up to `far_m` away from its sphere. `node` is 0 unless it is a moving part."""
PART = np.dtype([("first_index", "i4"), ("indices", "i4"), ("material", "i4")])
PLACEMENT = np.dtype([("position", "f8", 3), ("rotation", "f4", (3, 3)), ("model", "i4")])
"""A model with moving parts is followed by a row per part, whose `model` is `PART_POSE`."""
PART_POSE = -1


class Surface(IntEnum):
    """How a material treats alpha, and which shader draws it. Opaque ones are drawn in this order."""

    TRACK = 0
    """Solid, and first because it lies on top of whatever else makes up the ground."""
    SOLID = 1
    CUTOUT = 2
    TREES = 3
    BLEND_CORE = 4
    """The opaque texels of a blended material, drawn first so that they hide what is behind them."""
    TERRAIN = 5
    WATER = 6
    DECAL = 7
    """Blended, and lying on the ground, so that it hides nothing and goes under all else that is blended."""
    WIRE = 8
    """A smooth line, however thin."""
    BLEND = 9
    ADD = 10
    LAMP = 11
    """A signal's lens and its glow."""


class Lighting(IntEnum):
    """As in `materials.glsl`."""

    NORMAL = 0
    FULL_BRIGHT = 1
    VEGETATION = 2
    HALF_BRIGHT = 3
    DARK_SHADE = 4
    SHINY = 5
    GLOSSY = 6


NIGHT_ONLY = 128
"""Added to the `Lighting` of a vertex that is not drawn by day."""


class Variant(IntEnum):
    """What a texture has painted in already, which the shaders must not do again. As in `materials.glsl`."""

    PLAIN = 0
    SNOW = 1
    NIGHT = 2


class Wrap(IntEnum):
    REPEAT = 0
    MIRROR = 1
    CLAMP = 2
    BORDER = 3


class Material(msgspec.Struct, frozen=True):
    """Textures are names as content gives them, until `textures.located` turns them into paths."""

    surface: Surface
    texture: str
    stand_in: str
    """The demo's texture that takes the place of a missing or broken one, or of none."""
    wrap: Wrap = Wrap.REPEAT
    detail: str = ""


class Model(msgspec.Struct, frozen=True):
    vertices: Records
    indices: U32
    meshes: Records
    parts: Records
    materials: tuple[Material, ...]

    @property
    def radius_m(self) -> float:
        """Of a sphere about the origin that holds every mesh."""
        return float((np.linalg.norm(self.meshes["centre"], axis=1) + self.meshes["radius_m"]).max(initial=0.0))

    def nearest_triangles(self) -> F64:
        """(triangles, 3, 3): the corners of its finest level."""
        meshes = self.meshes[self.meshes["near_m"] == 0]
        parts = self.parts[np.repeat(meshes["first_part"], meshes["parts"]) + counted_out(meshes["parts"])]
        indices = self.indices[np.repeat(parts["first_index"], parts["indices"]) + counted_out(parts["indices"])]
        return np.asarray(self.vertices["position"][indices].reshape(-1, 3, 3), np.float64)


def pack_vertices(positions: ArrayLike, uvs: ArrayLike, normals: ArrayLike, extra: ArrayLike = 0) -> Records:
    """Arrays of any leading shape, broadcast against `positions`, to a flat array of `VERTEX`. Normals are unit."""
    vertices = np.empty(np.shape(positions)[:-1], VERTEX)
    vertices["position"], vertices["uv"], vertices["extra"] = positions, uvs, extra
    vertices["normal"] = np.asarray(normals, dtype=np.float32) * 127 + 128.5
    return vertices.ravel()


def bounding_sphere(positions: F32) -> tuple[F32, float]:
    columns = np.ascontiguousarray(positions.reshape(-1, 3).T)
    centre = (columns.min(axis=1) + columns.max(axis=1)) / 2
    return centre, float(np.sqrt(np.square(columns - centre[:, None]).sum(axis=0).max()))


def placements(positions: ArrayLike, rotations: ArrayLike, models: ArrayLike) -> Records:
    rows = np.empty(len(np.asarray(positions)), PLACEMENT)
    rows["position"], rows["rotation"], rows["model"] = positions, rotations, models
    return rows


def grouped(rows: Records, keys: Records) -> list[tuple[int, Records]]:
    """The rows that have each whole-number key, in order."""
    order = np.argsort(keys, kind="stable")
    rows, keys = rows.take(order, axis=0), keys[order]
    starts = np.flatnonzero(np.diff(keys, prepend=keys[:1] - 1)).tolist()
    return [(int(keys[start]), rows[start:end]) for start, end in itertools.pairwise([*starts, len(rows)])]


def squares_of(positions_m: Records, side_m: float) -> I64:
    """For each of (n, 3) positions, a key that those in the same square of the map share."""
    column, row = np.floor(positions_m[:, ::2] / side_m).astype(np.int64).T
    return np.asarray((column << 32) + row)


class ModelBuilder:
    """Add vertices, then meshes whose triangles index them, clockwise seen from the front."""

    def __init__(self) -> None:
        self._vertices: list[bytes] = []
        self._vertex_count = 0
        self._indices: list[bytes] = []
        self._index_count = 0
        self._meshes: list[tuple[object, ...]] = []
        self._parts: list[tuple[int, int, int]] = []
        self._materials: dict[Material, int] = {}

    def add_vertices(self, vertices: Records) -> int:
        """Returns the index that the first of them gets."""
        self._vertices.append(vertices.tobytes())
        self._vertex_count += len(vertices)
        return self._vertex_count - len(vertices)

    def add_mesh(
        self,
        sphere: tuple[F32, float],
        parts: Iterable[tuple[Material, ArrayLike]],
        *,
        near_m: float = 0.0,
        far_m: float = np.inf,
        node: int = 0,
    ) -> None:
        """Parts with one material become one part, where the first of them stood."""
        merged: dict[Material, list[bytes]] = {}
        for material, triangles in parts:
            if data := np.asarray(triangles, dtype=np.uint32).tobytes():
                merged.setdefault(material, []).append(data)
        if merged:
            self._meshes.append((*sphere, near_m, far_m, node, len(self._parts), len(merged)))
        for material, pieces in merged.items():
            count = sum(map(len, pieces)) // 4
            self._parts.append((self._index_count, count, self._materials.setdefault(material, len(self._materials))))
            self._indices += pieces
            self._index_count += count

    def build(self) -> Model:
        return Model(
            np.frombuffer(b"".join(self._vertices), VERTEX),
            np.frombuffer(b"".join(self._indices), np.uint32),
            np.array(self._meshes, MESH),
            np.array(self._parts, PART),
            tuple(self._materials),
        )
