"""Writes a cab's solid form: a shape with a part for everything that moves, its textures, and its controls."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from common.arrays import F64
from demo.cabs.baking import Baked, Skin, as_bytes
from demo.cabs.interior import Instrument, Interior, Mover, Readout
from demo.cabs.light import Lit
from demo.folder import prepared, save_texture
from msts.cab import Cab
from msts.cab_file import write_cab
from msts.material import Address, Lighting, Material
from msts.shape_descriptor import ShapeDescriptor, write_shape_descriptor
from msts.shape_records import Animation, Keys, Level, Motion, Primitive, Shape
from msts.shape_writer import write_shape
from msts.texture_variants import NIGHT

WIPERS = "ORTS_2DEXTERNALWIPERS"

_MATERIAL = Material("cab.ace", lit=False, lighting=Lighting.FULL_BRIGHT, address=Address.CLAMP)
_M_PER_MM = 0.001
_SEEN_FROM_M = 100.0


class _Part(NamedTuple):
    label: str
    pivot: F64
    skin: Skin | None = None
    mover: Mover | None = None
    axes: F64 = np.eye(3)


def write_solid_cab(folder: Path, cab: Interior, baked: Baked) -> None:
    write_shape(prepared(folder / "cab.s"), _shape(cab, baked))
    write_shape_descriptor(folder / "cab.sd", ShapeDescriptor(NIGHT))
    for lit, texture in baked.textures.items():
        save_texture(folder / lit.value / "cab.ace", Image.fromarray(as_bytes(texture)))
    controls = [each.control for each in cab.instruments if each.control.shows != WIPERS]
    write_cab(folder / "cab.cvf", Cab((), (*controls, *(readout.control for readout in cab.readouts))))


def _parts(cab: Interior, baked: Baked) -> list[_Part]:
    """Each is named after its control's type, that control's place among those of the type, and a number."""
    parts = [_Part("MAIN", -np.array(cab.eye_m) / _M_PER_MM, baked.skin([*cab.shell, *cab.fittings]))]
    before: Counter[str] = Counter()
    shown: list[Instrument | Readout] = [*cab.instruments, *cab.readouts]
    for each in shown:
        shows = each.control.shows
        name = f"{'EXTERNALWIPERS' if shows == WIPERS else shows}:{before[shows]}"
        before[shows] += 1
        if isinstance(each, Readout):
            corner = each.mount.points((-each.size[0] / 2, -each.size[1] / 2, 1))
            parts.append(_Part(f"{name}:{each.size[1]:.0f}", corner, axes=each.mount.axes * [[1], [1], [-1]]))
        else:
            parts += [
                _Part(f"{name}:{k}", mover.pivot, baked.skin(mover.surfaces), mover)
                for k, mover in enumerate(each.movers)
            ]
    return parts


def _shape(cab: Interior, baked: Baked) -> Shape:
    parts = _parts(cab, baked)
    pivots_m = np.array([part.pivot - parts[0].pivot for part in parts]) * _M_PER_MM
    matrices = np.array([np.column_stack([part.axes.T, pivot]) for part, pivot in zip(parts, pivots_m, strict=True)])
    motions = tuple(_motion(index, part.mover, pivots_m[index]) for index, part in enumerate(parts) if part.mover)
    animation = Animation(max(len(mover.turns) for mover in cab.movers) - 1, 30, motions)
    level = _level(parts, baked.textures[Lit.DAY].shape[::-1])
    radius_m = float(np.linalg.norm(level.positions, axis=1).max())
    return Shape(radius_m, tuple(part.label for part in parts), matrices.astype(np.float32), ((level,),), animation)


def _motion(matrix: int, mover: Mover, pivot_m: F64) -> Motion:
    frames = np.arange(len(mover.turns), dtype=np.float32)
    if mover.shifts.any():
        return Motion(matrix, position=Keys(frames, (pivot_m + mover.shifts * _M_PER_MM).astype(np.float32)))
    return Motion(matrix, rotation=Keys(frames, mover.turns.astype(np.float32)))


def _level(parts: list[_Part], texture_size: tuple[int, ...]) -> Level:
    vertices, primitives, count = [], [], 0
    for index, (_, pivot, skin, _, _) in enumerate(parts):
        if skin:
            vertices.append(np.hstack([(skin.points - pivot) * _M_PER_MM, skin.normals, skin.texels / texture_size]))
            primitives.append(Primitive(_MATERIAL, (skin.triangles.ravel() + count).astype(np.uint32), index))
            count += len(skin.points)
    positions, normals, uvs = np.split(np.concatenate(vertices).astype(np.float32), (3, 6), axis=1)
    return Level(_SEEN_FROM_M, positions, normals, uvs, tuple(primitives), (-1, *[0] * (len(parts) - 1)))
