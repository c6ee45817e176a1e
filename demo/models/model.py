"""A finished model, of parts at several levels of detail and one sheet, and its conversion to a shape."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike

from common.arrays import F64
from demo.art.noise import Colour
from demo.models.mesh import COLOUR_CODE, Mesh, Point, face_normals
from demo.models.sheet import Sheet
from msts.material import Address, Blend, Lighting, Material
from msts.shape_records import Animation, Keys, Level, Motion, Primitive, Shape

SHADE_TEXTURE = "shade.ace"

FRAMES_PER_TURN = 16
"""Of running gear, which MSTS moves by 8 frames per turn of the wheels for every 30 of the shape's rate."""


class Finish(NamedTuple):
    """A material for the triangles of one plain colour. A texture of its own tiles, on the plane that each faces."""

    material: Material
    repeat_m: float = 1.0
    night_only: bool = False


@dataclass(frozen=True)
class Part:
    """`levels` are meshes about the part's pivot, nearest first. Beyond its last, the part is left out."""

    label: str
    levels: Sequence[Mesh]
    pivot: Point = (0, 0, 0)
    """In the parent's space."""
    parent: str = "MAIN"
    rotation: Keys | None = None
    position: Keys | None = None
    painted_in_place: bool = False
    """It shows the sheet as at its pivot, like a door that carries on the livery."""


@dataclass(frozen=True)
class Model:
    """The first part is the root, `MAIN`. `distances_m` are how far each level of detail is drawn."""

    sheet: Sheet
    parts: Sequence[Part]
    distances_m: Sequence[float]
    lighting: Lighting = Lighting.NORMAL
    shade: Mesh | None = None
    """A rectangle on the ground, over which `SHADE_TEXTURE` is stretched and blended at the nearest level."""
    finishes: Mapping[Colour, Finish] = field(default_factory=dict)
    """One whose material names no texture keeps its colour, from the sheet."""


def fixed(sheet: Sheet, *levels: tuple[float, Mesh]) -> Model:
    """A model with no moving parts, from pairs of distance and mesh."""
    return Model(sheet, [Part("MAIN", [mesh for _, mesh in levels])], [distance_m for distance_m, _ in levels])


def pitch_keys(frames: ArrayLike, angles_r: F64) -> Keys:
    """Turns about X, positive as a wheel rolls forward."""
    return turn_keys(frames, angles_r, (1, 0, 0))


def turn_keys(frames: ArrayLike, angles_r: F64, axis: Point) -> Keys:
    """About a unit vector, clockwise seen from its tip."""
    stored = np.outer(-np.sin(angles_r / 2), (*axis, 0)) + np.outer(np.cos(angles_r / 2), (0, 0, 0, 1))
    return Keys(np.asarray(frames, np.float32), stored.astype(np.float32))


def shape_of(model: Model, texture: str, lift_m: float = 0) -> Shape:
    """`lift_m` raises the whole model above the shape's origin."""
    labels = tuple(part.label for part in model.parts)
    parents = (-1, *(labels.index(part.parent) for part in model.parts[1:]))
    lifts = np.outer(np.equal(parents, 0), (0, lift_m, 0))
    matrices = np.tile(np.eye(3, 4, dtype=np.float32), (len(labels), 1, 1))
    matrices[:, :, 3] = [part.pivot for part in model.parts] + lifts
    motions = tuple(
        Motion(index, part.rotation, part.position and Keys(part.position.frames, part.position.values + lift))
        for index, (part, lift) in enumerate(zip(model.parts, lifts.astype(np.float32), strict=True))
        if part.rotation or part.position
    )
    material = Material(texture, lighting=model.lighting)
    levels = tuple(_level(model, index, parents, material, lift_m) for index in range(len(model.distances_m)))
    radius_m = float(np.linalg.norm(levels[0].positions, axis=1).max())
    animation = Animation(FRAMES_PER_TURN, 30 * FRAMES_PER_TURN // 8, motions) if motions else None
    return Shape(radius_m, labels, matrices, (levels,), animation)


def _level(model: Model, level: int, parents: tuple[int, ...], material: Material, lift_m: float) -> Level:
    vertices, primitives, count = [], [], 0
    for index, part in enumerate(model.parts):
        for mesh, finish in _by_finish(part.levels[level], model, material) if level < len(part.levels) else ():
            if finish.material.texture in (None, material.texture):
                uvs = _sheet_uvs(model, index, mesh)
            else:
                uvs = _tiled_uvs(mesh) / finish.repeat_m
            positions = mesh.corners + np.array([0, 0 if index else lift_m, 0])
            rows = np.concatenate([positions, mesh.normals, uvs], axis=2).reshape(-1, 8)
            rows = rows.round(4).astype(np.float32) + np.float32(0)  # Adding zero turns -0 into 0, so that they merge.
            _, firsts, indices = np.unique(rows.view("V32").ravel(), return_index=True, return_inverse=True)
            vertices.append(rows[firsts])
            drawn = replace(finish.material, texture=finish.material.texture or material.texture)
            primitives.append(Primitive(drawn, (indices + count).astype(np.uint32), index, int(finish.night_only)))
            count += len(firsts)
    if model.shade and not level:
        corners = model.shade.corners.reshape(-1, 3) + np.array([0, lift_m, 0])
        rows = np.hstack([corners, model.shade.normals.reshape(-1, 3), corners[:, ::2] > 0])
        vertices.append(rows.astype(np.float32))
        blended = Material(SHADE_TEXTURE, Blend.ALPHA, address=Address.CLAMP)
        primitives.append(Primitive(blended, np.arange(count, count + len(rows), dtype=np.uint32)))
    positions, normals, uvs = np.split(np.concatenate(vertices), (3, 6), axis=1)
    return Level(model.distances_m[level], positions, normals, uvs, tuple(primitives), parents)


def _by_finish(mesh: Mesh, model: Model, plain: Material) -> Iterator[tuple[Mesh, Finish]]:
    finishes = list(dict.fromkeys([Finish(plain), *model.finishes.values()]))
    codes, numbers = mesh.colours @ COLOUR_CODE, np.zeros(len(mesh.colours), int)
    for colour, finish in model.finishes.items():
        numbers[codes == np.dot(colour, COLOUR_CODE)] = finishes.index(finish)
    return ((mesh.only(numbers == number), finishes[number]) for number in np.flatnonzero(np.bincount(numbers)))


def _sheet_uvs(model: Model, index: int, mesh: Mesh) -> F64:
    """A moving part is weathered evenly, as it may turn."""
    if not index:
        return model.sheet.uvs(mesh, mesh.corners[..., 1])
    heights_m = np.full(mesh.corners.shape[:2], model.parts[index].pivot[1] + 0.5)
    if model.parts[index].painted_in_place:
        mesh = mesh.moved(*model.parts[index].pivot)
    return model.sheet.uvs(mesh, heights_m)


def _tiled_uvs(mesh: Mesh) -> F64:
    axes = np.array([(2, 1), (0, 2), (0, 1)])[np.abs(face_normals(mesh.corners)).argmax(axis=1)]
    return np.take_along_axis(mesh.corners, axes[:, None], axis=2)
