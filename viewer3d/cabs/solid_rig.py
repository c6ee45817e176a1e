"""Turns a 3D cab's shape into a model and a rig, in a worker.

A matrix named `TYPE:i:j` is part j of the i-th control of that type. Its keys, and those of its children, run through
that control's travel. On a digital display or a bar, the numbers after `i` are instead its size in millimetres.
"""

import re
from pathlib import Path

import msgspec
import numpy as np

from common.arrays import F32, F64, U8
from common.cache import cached
from common.errors import ContentError
from common.warnings_log import warn_unusable
from msts import texture_variants
from msts.shape import read_shape
from msts.shape_descriptor import descriptor_of
from msts.shape_records import Shape
from viewer3d.cabs.atlas import Atlas, Font
from viewer3d.cabs.cab_frame import Edges
from viewer3d.cabs.sources import Light
from viewer3d.model import Model
from viewer3d.scenery.land import Setting
from viewer3d.scenery.poses import keyed_poses, lineage, local_poses, shape_poses
from viewer3d.scenery.shape_model import shape_model
from viewer3d.scenery.textures import located
from viewer3d.wanted import Rigged, Wanted

PHASES = 64

_NAMED = re.compile(r"([A-Z][A-Z0-9_]*):(\d{1,4})((?::[^:]*)*)")
_NUMBER = re.compile(r":(\d{1,6}(?:\.\d+)?)(?=:|$)")
_FONT_PX = 28


class Mount(msgspec.Struct, frozen=True):
    """A named matrix."""

    shows: str
    ordinal: int
    sizes_m: tuple[float, ...]
    rest: F64
    """(3, 4), in the shape's space."""
    corners: F64
    """(8, 3), of a box round all that it carries, at rest."""
    node: int
    """That carries the most of it. 0 is the cab itself."""


class Node(msgspec.Struct, frozen=True):
    mount: int
    parent: int
    poses: F32
    """(PHASES + 1, 4, 4): its movement from rest, in the shape's space, before its parent's."""


class SolidRig(msgspec.Struct, frozen=True):
    mounts: tuple[Mount, ...]
    nodes: tuple[Node, ...]
    """From node 1 on. A parent comes before its children."""
    atlas: U8
    font: Font
    white: Edges
    halo: Edges


class _Solid(msgspec.Struct, frozen=True):
    model: Model
    rig: SolidRig


def wanted_solid(shape: Path, light: Light) -> Wanted:
    """Each light has its own textures, so it is a model of its own."""
    return Wanted(f"{shape}#{light}", "", load_solid)


def load_solid(setting: Setting, named: str, _: str) -> Rigged | None:
    path, _, light = named.rpartition("#")
    file = Path(path)
    try:
        solid = _solid(file)
    except ContentError as error:
        warn_unusable(error, "leaving the 3D cab out")
        return None
    by_day = setting.variants(descriptor_of(file).texture_variants & ~texture_variants.NIGHT)
    variants = by_day if light == Light.DAY else (light, *by_day)
    return Rigged(
        located(solid.model, setting.content.demo, [file.parent, file.parent.parent], variants, file), solid.rig
    )


@cached
def _solid(file: Path) -> _Solid:
    shape = read_shape(file)
    rig, node_of = rig_of(shape)
    return _Solid(shape_model(shape, node_of=node_of), rig)


def rig_of(shape: Shape) -> tuple[SolidRig, list[int]]:
    """Also returns the node that carries each of the shape's parts."""
    parents, local = shape.lod_controls[0][0].parents, local_poses(shape)
    rest, parts = shape_poses(local, parents), range(len(parents))
    named = {part: found for part in parts if (found := _NAMED.fullmatch(shape.labels[part].upper()))}
    places = {part: place for place, part in enumerate(named)}
    mount_of = [next((places[k] for k in lineage(part, parents) if k in places), -1) for part in parts]
    motions = [each for each in (shape.animation.motions if shape.animation else ()) if mount_of[each.matrix] >= 0]
    motions.sort(key=lambda motion: len(list(lineage(motion.matrix, parents))))
    numbers = {motion.matrix: number for number, motion in enumerate(motions, 1)}
    node_of = [next((numbers[k] for k in lineage(part, parents) if k in numbers), 0) for part in parts]

    last_frames = [0.0] * len(named)
    for motion in motions:
        ends = [float(keys.frames[-1]) for keys in (motion.rotation, motion.position) if keys]
        last_frames[mount_of[motion.matrix]] = max(last_frames[mount_of[motion.matrix]], *ends)
    nodes = []
    for motion in motions:
        part, parent = motion.matrix, parents[motion.matrix]
        keyed = keyed_poses(local[part], motion, np.linspace(0, last_frames[mount_of[part]], PHASES + 1))
        poses = (rest[parent] @ keyed if parent >= 0 else keyed) @ np.linalg.pinv(rest[part])
        nodes.append(Node(mount_of[part], node_of[parent] if parent >= 0 else 0, poses.astype(np.float32)))

    points = _points_by_part(shape, rest)
    mounts = []
    for part, found in named.items():
        own = [each for each in points if mount_of[each] == places[part]]
        carrier = max(own, key=lambda each: (node_of[each] > 0, len(points[each])), default=part)
        corners = box_round(points.get(carrier, rest[part][None, :3, 3]))
        sizes_m = tuple(float(size) / 1000 for size in _NUMBER.findall(found[3]))
        mounts.append(Mount(found[1], int(found[2]), sizes_m, rest[part][:3], corners, node_of[carrier]))
    atlas = Atlas(0)
    font, white, halo = atlas.add_font(_FONT_PX), atlas.add_white(), atlas.add_halo()
    return SolidRig(tuple(mounts), tuple(nodes), atlas.pixels(), font, white, halo), node_of


def _points_by_part(shape: Shape, rest: list[F64]) -> dict[int, F64]:
    points: dict[int, list[F64]] = {}
    for level in (levels[0] for levels in shape.lod_controls):
        for primitive in level.primitives:
            if len(primitive.indices):
                pose = rest[primitive.matrix]
                own = level.positions[primitive.indices] @ pose[:3, :3].T + pose[:3, 3]
                points.setdefault(primitive.matrix, []).append(own)
    return {part: np.concatenate(pieces) for part, pieces in points.items()}


def box_round(points: F64) -> F64:
    ends = np.stack([points.min(axis=0), points.max(axis=0)], axis=1)
    return np.stack(np.meshgrid(*ends), axis=-1).reshape(8, 3)
