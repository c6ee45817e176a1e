"""A shape's parts without their triangles: which a signal hides, where its heads are, and how its arms move."""

from collections.abc import Collection, Mapping
from pathlib import Path

import msgspec
import numpy as np

from common.arrays import F32, F64
from common.cache import cached
from common.warnings_log import collecting
from msts.shape import read_shape
from msts.shape_records import Shape
from msts.signal_config import SubObject
from viewer3d.scenery.poses import keyed_poses, lineage, local_poses, shape_poses
from viewer3d.signals.workings import PHASES


class Skeleton(msgspec.Struct, frozen=True):
    shape: Shape
    """With no levels of detail."""
    parents: tuple[int, ...]
    drawn: tuple[int, ...]
    """The parts that have triangles."""

    def named(self, matrix: str) -> list[int]:
        return [part for part, label in enumerate(self.shape.labels) if matrix and label.upper() == matrix]

    def under(self, parts: Collection[int]) -> set[int]:
        """The parts, and all that hang from them."""
        return {part for part in range(len(self.parents)) if any(k in parts for k in lineage(part, self.parents))}

    def unfitted(self, sub_objects: Mapping[int, SubObject], mask: int) -> tuple[int, ...]:
        """The root is always drawn, and so is a part that any fitted sub-object names."""
        fitted = {each.matrix for bit, each in sub_objects.items() if 0 <= bit < 32 and mask >> bit & 1}
        absent = {
            part for each in sub_objects.values() if each.matrix not in fitted for part in self.named(each.matrix)
        }
        return tuple(sorted(self.under({part for part in absent if self.parents[part] >= 0})))

    def frame_of(self, matrix: str) -> F64:
        """(4, 4): a part as it is modelled, or the root if there is none of that name."""
        local = local_poses(msgspec.structs.replace(self.shape, animation=None))
        return shape_poses(local, self.parents)[next(iter(self.named(matrix)), 0)]

    def keyed(self, among: Collection[int]) -> list[int]:
        motions = self.shape.animation.motions if self.shape.animation else ()
        return [motion.matrix for motion in motions if motion.matrix in among]

    def most_keys(self, parts: Collection[int]) -> int:
        motions = self.shape.animation.motions if self.shape.animation else ()
        tracks = (keys for m in motions if m.matrix in parts for keys in (m.rotation, m.position) if keys)
        return max((len(keys.frames) for keys in tracks), default=0)

    def carriers(self, moving: Collection[int]) -> list[int]:
        """For each part that is drawn, the nearest of `moving` that it hangs from; else -1."""
        return [
            next((link for link in lineage(part, self.parents) if link in moving and part in self.drawn), -1)
            for part in range(len(self.parents))
        ]

    def cycles(self, parts: Collection[int], last_frame: float) -> dict[int, F32]:
        """For each of some keyed parts that move together, its poses from frame 0 to the last: (PHASES + 1, 3, 4)."""
        local, frames = local_poses(self.shape), np.linspace(0, last_frame, PHASES + 1)
        motions = self.shape.animation.motions if self.shape.animation else ()
        moved = {m.matrix: keyed_poses(local[m.matrix], m, frames) for m in motions if m.matrix in parts}
        rest, posed = shape_poses(local, self.parents), shape_poses(local, self.parents, moved)
        return {part: (posed[part] @ np.linalg.pinv(rest[part]))[:, :3].astype(np.float32) for part in parts}


@cached
def read_skeleton(file: Path) -> Skeleton:
    with collecting():  # Its faults are reported when its model is made.
        shape = read_shape(file)
    levels = [level for control in shape.lod_controls for level in control]
    drawn = sorted({primitive.matrix for level in levels for primitive in level.primitives})
    parents = levels[0].parents if levels else (-1,) * len(shape.labels)
    return Skeleton(msgspec.structs.replace(shape, lod_controls=()), parents, tuple(drawn))
