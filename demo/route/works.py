"""Things that are built beside the line: a `Work` is a model with its lights, which `save_work` writes as a shape."""

import functools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from common.arrays import F64
from demo.art import lights
from demo.art.noise import Colour
from demo.folder import prepared, save_texture
from demo.models.mesh import Mesh, Point, Span, face_normals
from demo.models.model import Model, fixed, shape_of
from demo.models.sheet import Sheet
from msts.material import Address, Blend, Lighting, Material
from msts.shape_descriptor import ShapeDescriptor, write_shape_descriptor
from msts.shape_records import Level, Primitive
from msts.shape_writer import write_shape
from msts.texture_variants import SNOW

_PANE = Material(lights.PANES_TEXTURE, lit=False, lighting=Lighting.FULL_BRIGHT)
_POOL = Material(lights.POOL_TEXTURE, Blend.ADD, lit=False, lighting=Lighting.FULL_BRIGHT, address=Address.CLAMP)
_QUAD_UVS = np.array([(0, 1), (0, 0), (1, 0), (1, 1)])
_QUAD_TRIANGLES = [0, 1, 2, 0, 2, 3]
_AT_NIGHT = 1
"""The sub-object that is drawn only then."""
_SNOW: Colour = (232, 236, 242)


class Light(NamedTuple):
    """A quad that shines at night. `corners` go clockwise from the lower left, as seen from outside."""

    corners: F64
    pane: int | None
    """Its cell in the texture of panes, or None for a pool of light on the ground."""


@dataclass(frozen=True)
class Work:
    model: Model
    lights: Sequence[Light] = ()
    is_roofed: bool = False
    """Then snow lies on all that is painted on its top."""
    frames: int = 0
    frames_per_s: int = 30
    """Of its parts' keys."""


Maker = Callable[[], Work]


def plain(height_m: float, *levels: tuple[float, Mesh], lit: Iterable[Light] = ()) -> Work:
    """One that is all in plain colours."""
    return Work(fixed(plain_sheet(height_m), *levels), tuple(lit))


def plain_sheet(height_m: float) -> Sheet:
    return Sheet(64, (-1, 1), (-0.5, height_m), (-1, 1), (24, 24, 26))


def pane(middle: Point, size_m: Span, facing_deg: float, cell: int) -> Light:
    """Upright, and looking along the heading `facing_deg`."""
    rightward = np.array([-np.cos(np.radians(facing_deg)), 0, np.sin(np.radians(facing_deg))])
    across, up = ((_QUAD_UVS - 0.5) * (1, -1) * size_m).T
    return Light(middle + np.outer(across, rightward) + np.outer(up, (0, 1, 0)), cell)


def lantern(middle: Point, size_m: Span) -> list[Light]:
    """Lit on all four sides."""
    reach = size_m[0] / 2 + 0.02
    return [
        pane((middle[0] + reach * x, middle[1], middle[2] + reach * z), size_m, heading, lights.LAMP)
        for x, z, heading in ((0, 1, 0), (1, 0, 90), (0, -1, 180), (-1, 0, 270))
    ]


def pool(x: Span, y: float, z: Span) -> Light:
    return Light(np.array([(x[0], y, z[0]), (x[0], y, z[1]), (x[1], y, z[1]), (x[1], y, z[0])]), None)


def with_triangles(level: Level, rows: F64, material: Material, matrix: int = 0, sub_object: int = 0) -> Level:
    """`rows` are (3 n, 8): the position, normal and uv of each corner."""
    indices = np.arange(len(level.positions), len(level.positions) + len(rows), dtype=np.uint32)
    positions, normals, uvs = (
        np.concatenate([old, new], dtype=np.float32)
        for old, new in zip((level.positions, level.normals, level.uvs), np.split(rows, (3, 6), axis=1), strict=True)
    )
    primitives = (*level.primitives, Primitive(material, indices, matrix, sub_object))
    return replace(level, positions=positions, normals=normals, uvs=uvs, primitives=primitives)


def save_work(route: Path, name: str, work: Work) -> None:
    file, texture, sheet = route / "SHAPES" / f"{name}.s", f"{name}.ace", work.model.sheet
    shape = shape_of(work.model, texture)
    levels = tuple(_lit(level, work.lights) for level in shape.lod_controls[0])
    animation = shape.animation and replace(shape.animation, frames=work.frames, frames_per_s=work.frames_per_s)
    write_shape(prepared(file), replace(shape, lod_controls=(levels,), animation=animation))
    write_shape_descriptor(file.with_suffix(".sd"), ShapeDescriptor(SNOW * work.is_roofed, bool(work.lights)))
    save_texture(route / "TEXTURES" / texture, sheet.image())
    if work.is_roofed:
        sheet.top.band((-1000, 1000), _SNOW)
        save_texture(route / "TEXTURES" / "Snow" / texture, sheet.image().reduce(2))


def _lit(level: Level, shining: Sequence[Light]) -> Level:
    for material in (_PANE, _POOL):
        if quads := [_light_rows(light) for light in shining if (light.pane is None) == (material == _POOL)]:
            level = with_triangles(level, np.concatenate(quads), material, sub_object=_AT_NIGHT)
    return level


def _light_rows(light: Light) -> F64:
    normal = face_normals(light.corners[None, :3])[0]
    normals = np.tile(normal / np.linalg.norm(normal), (4, 1))
    return np.hstack([light.corners, normals, _uvs(light.pane)])[_QUAD_TRIANGLES]


@functools.cache
def _uvs(cell: int | None) -> F64:
    return np.asarray(_QUAD_UVS if cell is None else (0.04 + 0.92 * _QUAD_UVS + (cell, 0)) / (lights.CELLS, 1))
