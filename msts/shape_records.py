"""A shape as it is drawn: the records that `msts.shape` reads and `msts.shape_writer` writes.

Space is that of the file: metres, +X right, +Y up, +Z forward. A front face has `(p1 - p0) x (p2 - p0)` along its
normal. In a shape that was read, every index is in range, every number is finite and every array is read-only.
"""

import msgspec

from common.arrays import F32, U32
from msts.material import Material


class Primitive(msgspec.Struct, frozen=True):
    """Triangles of one part and one material. `indices` is flat, three to a triangle, into its level's vertices."""

    material: Material
    indices: U32
    matrix: int = 0
    sub_object: int = 0


class Level(msgspec.Struct, frozen=True):
    """One level of detail, drawn up to `distance_m` plus the shape's radius.

    `positions` and unit `normals` are (n, 3), in the space of the part that uses them, and `uvs` is (n, 2). `parents`
    has an entry for each matrix, -1 for a root. It holds no cycle, but a parent may come after its child.
    """

    distance_m: float
    positions: F32
    normals: F32
    uvs: F32
    primitives: tuple[Primitive, ...]
    parents: tuple[int, ...] = (-1,)

    @property
    def triangles(self) -> int:
        return sum(len(primitive.indices) for primitive in self.primitives) // 3


class Keys(msgspec.Struct, frozen=True):
    """At least one key: `frames` is (n,) and ascending, and `values` has a row for each."""

    frames: F32
    values: F32


class Motion(msgspec.Struct, frozen=True):
    """The keys of one matrix. Each kind replaces its share of the rest matrix.

    Rotations are unit quaternions as files store them, ready for `common.coordinates.rotation_from_quaternion`.
    """

    matrix: int
    rotation: Keys | None = None
    position: Keys | None = None


class Animation(msgspec.Struct, frozen=True):
    """`motions` lists only the matrices that have keys, in order. `frames` may be 0, but not the rate."""

    frames: int
    frames_per_s: int
    motions: tuple[Motion, ...]


class Shape(msgspec.Struct, frozen=True):
    """`matrices` is (n, 3, 4), n >= 1: each part at rest in its parent's space, for column vectors, named by `labels`.

    Every one of `lod_controls` is drawn, each choosing among its own levels, which are listed nearest first. None is
    empty. `radius_m` is the file's own, by which levels are chosen; it need not enclose the vertices.
    """

    radius_m: float
    labels: tuple[str, ...]
    matrices: F32
    lod_controls: tuple[tuple[Level, ...], ...]
    animation: Animation | None = None

    @property
    def triangles(self) -> int:
        """Over all levels of detail."""
        return sum(level.triangles for levels in self.lod_controls for level in levels)
