"""The models that are generated for signals and signs: a lamp, plain signal posts, and the figures on speed posts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from common.arrays import F64, Records
from common.coordinates import Tile, rotation_from_angles, tile_centre
from demo import standins
from msts.signal_config import Lens
from msts.world_records import SpeedSign, World
from viewer3d.model import Material, Model, ModelBuilder, Surface, Wrap, bounding_sphere, pack_vertices

LAMP_PITCH_M = 0.34
LOWEST_LAMP_M = 3.7
BOARD_FRONT_M = -0.16
"""A plain signal's lamps are stacked up the middle of its board, which faces along -Z."""

_LAMP_REACH_M = 4.0
"""A lamp counts as a sphere of this size, so that it is not culled as too small for some kilometres."""
_FIGURES_WITHIN_M = 400.0
_FIGURES_PROUD_M = 0.01
_MOST_FIGURES = 8

_CORNERS = np.array([(-1.0, 1.0), (1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)])
"""Right and up, clockwise."""
_CORNER_UVS = (_CORNERS * (1, -1) + 1) / 2
_TEXTURED_LENS, _PLAIN_LENS, _GLOW = range(3)
"""A lamp vertex's `extra`, as in `lamp.vert`."""


@dataclass
class Post:
    foot_m: F64
    rotation: F64
    lamps: int = 0


def lamp_model(lens: Lens) -> Model:
    """A lens and the glow round it. With no texture, the lens is a plain disc."""
    builder, corners = ModelBuilder(), np.column_stack([_CORNERS, np.zeros(4)])
    uvs = lens.uvs[:2] + _CORNER_UVS * np.subtract(lens.uvs[2:], lens.uvs[:2])
    kinds = np.array([[_GLOW], [_TEXTURED_LENS if lens.texture else _PLAIN_LENS]])
    triangles = _add_quads(builder, pack_vertices([corners, corners], uvs, (0, 0, -1), kinds))
    material = Material(Surface.LAMP, lens.texture, standins.PLAIN_TEXTURE)
    builder.add_mesh((np.zeros(3, np.float32), _LAMP_REACH_M), [(material, triangles)])
    return builder.build()


def plain_signals_model(posts: Sequence[Post], tile: Tile) -> Model:
    """Its origin is the tile's centre at sea level."""
    builder, material = ModelBuilder(), Material(Surface.SOLID, "", standins.SIGNS_TEXTURE, Wrap.CLAMP)
    for post in posts:
        foot_m, rotation = post.foot_m - tile_centre(tile), post.rotation
        boxes = [(_box(low_m, high_m), uv) for low_m, high_m, uv in _post_boxes(post.lamps)]
        vertices = np.concatenate(
            [pack_vertices(faces @ rotation.T + foot_m, uv, normals @ rotation.T) for (faces, normals), uv in boxes]
        )
        builder.add_mesh(bounding_sphere(vertices["position"]), [(material, _add_quads(builder, vertices))])
    return builder.build()


def figures_model(world: World, texts: Mapping[int, str], rows: Sequence[int]) -> Model:
    """On the speed posts in those rows of a tile. Its origin is the tile's centre at sea level."""
    builder = ModelBuilder()
    for row in rows:
        sign, placed = world.speed_signs[row], world.objects[row]
        text = next((texts[item] for item in world.track_items.get(row, ()) if item in texts), "")
        cells = [standins.SIGN_CHARACTERS.index(each) for each in text if each in standins.SIGN_CHARACTERS]
        if not (cells and sign.faces):
            continue
        corners, uvs, normals = _figures(sign, np.array(cells[:_MOST_FIGURES]))
        rotation, at_m = placed["rotation"].T, placed["position_m"] - tile_centre(world.tile)
        vertices = pack_vertices(corners @ rotation + at_m, uvs, normals @ rotation)
        material = Material(Surface.CUTOUT, sign.digit_texture, standins.SIGNS_TEXTURE, Wrap.CLAMP)
        parts = [(material, _add_quads(builder, vertices))]
        builder.add_mesh(bounding_sphere(vertices["position"]), parts, far_m=_FIGURES_WITHIN_M)
    return builder.build()


def _figures(sign: SpeedSign, cells: Records) -> tuple[F64, F64, F64]:
    """The corners of each character on each face, in the post's space, with their places in the sheet and normals."""
    size_m, *step_m = sign.text_size_m
    flat_m = (np.arange(len(cells)) - (len(cells) - 1) / 2)[:, None, None] * step_m + _CORNERS * size_m / 2
    upright_m = np.concatenate([flat_m, np.full((len(cells), 4, 1), -_FIGURES_PROUD_M)], axis=-1)
    faces = np.array(sign.faces)
    turns = rotation_from_angles(faces[:, 3:] * (0, 1, 0))
    corners_m = np.einsum("fij,cvj->fcvi", turns, upright_m) + faces[:, None, None, :3]
    return corners_m, (np.column_stack([cells % 4, cells // 4])[:, None] + _CORNER_UVS) / 4, -turns[:, None, None, :, 2]


def _post_boxes(lamps: int) -> Iterator[tuple[tuple[float, ...], tuple[float, ...], tuple[float, float]]]:
    top_m = LOWEST_LAMP_M + (lamps - 1) * LAMP_PITCH_M
    yield (-0.25, -1.5, -0.25), (0.25, 0.25, 0.25), standins.GREY_UV
    yield (-0.07, 0.25, -0.07), (0.07, top_m, 0.07), standins.GREY_UV
    yield (-0.32, LOWEST_LAMP_M - 0.32, BOARD_FRONT_M), (0.32, top_m + 0.32, BOARD_FRONT_M + 0.02), standins.BLACK_UV
    yield (-0.17, LOWEST_LAMP_M - 0.2, BOARD_FRONT_M + 0.02), (0.17, top_m + 0.2, 0.12), standins.GREY_UV
    for lamp in range(lamps):
        hood_m = LOWEST_LAMP_M + lamp * LAMP_PITCH_M + 0.15
        yield (-0.14, hood_m, BOARD_FRONT_M - 0.2), (0.14, hood_m + 0.015, BOARD_FRONT_M), standins.BLACK_UV


def _box(low_m: Sequence[float], high_m: Sequence[float]) -> tuple[F64, F64]:
    """(6, 4, 3) corners and (6, 1, 3) normals."""
    faces, normals = [], []
    for axis, sign in product(range(3), (-1, 1)):
        normal, up = sign * np.eye(3)[axis], np.eye(3)[axis - 1]
        faces.append(normal + _CORNERS @ [np.cross(normal, up), up])
        normals.append([normal])
    return np.add(low_m, (np.array(faces) + 1) / 2 * np.subtract(high_m, low_m)), np.array(normals)


def _add_quads(builder: ModelBuilder, vertices: Records) -> Records:
    """Returns their triangles."""
    return builder.add_vertices(vertices) + np.arange(0, len(vertices), 4)[:, None] + (0, 1, 2, 0, 2, 3)
