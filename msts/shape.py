"""Reads a shape (`.s`), text or binary, into the records of `msts.shape_records`, ready for drawing.

A file keeps its points, normals, texture coordinates and drawing states in tables, and its levels of detail refer to
them by index. Here the references are followed and checked. What is broken is left out or repaired, with a warning.
"""

import math
from collections.abc import Iterable, Sequence
from operator import attrgetter
from pathlib import Path
from typing import TypeVar

import numpy as np
from msgspec.structs import replace

from common.arrays import F32, U32, Bools, frozen
from common.errors import ContentError
from common.warnings_log import warn_salvaged
from msts.binary_blocks import Grammar, Node
from msts.material import Address, Lighting, Material, blend_and_lit, is_glossy
from msts.shape_layouts import DRAWN
from msts.shape_parts import LARGEST_M, read_animation, read_matrices, repaired_parents
from msts.shape_records import Level, Primitive, Shape
from msts.typed_blocks import read_node

MAX_LEVELS = 1000
MAX_MATRICES = 10_000

_MSTS_HORIZON_M = 2000.0
_GRAMMAR = Grammar(DRAWN)
_LIGHTINGS = {lighting.value: lighting for lighting in Lighting} | {-10: Lighting.VEGETATION}
_ADDRESSES = {address.value: address for address in Address}
_UP = (0.0, 1.0, 0.0)
_NO_VERTICES = np.empty((0, 3), np.uint32)
_NOTHING = Node("")

_Item = TypeVar("_Item")


def read_shape(file: Path) -> Shape:
    root = read_node(file, _GRAMMAR, "shape")
    controls = [control["distance_levels"].children for control in root["lod_controls"].children]
    controls = [levels for levels in controls if levels]
    if not controls:
        raise ContentError(file, "the shape has no levels of detail")
    if sum(map(len, controls)) > MAX_LEVELS or len(root["matrices"].children) > MAX_MATRICES:
        raise ContentError(file, f"the shape has more than {MAX_LEVELS} levels of detail or {MAX_MATRICES} parts")
    with np.errstate(all="ignore"):
        has_root = controls[0][0]["distance_level_header"]["hierarchy"].value(0, -1) == -1
        labels, matrices = read_matrices(root["matrices"], file, drop_root_translation=has_root)
        tables = _Tables(root, len(labels), file)
        radius_m = root["volumes"]["vol_sphere"].value(0, math.nan)
        return Shape(
            radius_m if 0 <= radius_m < LARGEST_M else tables.reach_m(),
            labels,
            matrices,
            tuple(_nearest_first(map(tables.level, levels)) for levels in controls),
            read_animation(root["animations"]["animation"], len(labels), file),
        )


def _nearest_first(levels: Iterable[Level]) -> tuple[Level, ...]:
    """Real shapes whose author set no distance have 0, and were not made to be invisible."""
    *near, farthest = sorted(levels, key=attrgetter("distance_m"))
    return *near, farthest if farthest.distance_m else replace(farthest, distance_m=_MSTS_HORIZON_M)


class _Tables:
    """The tables of one shape, from which its levels are built."""

    def __init__(self, root: Node, parts: int, file: Path) -> None:
        self._file, self._parts = file, parts
        self._points = self._bounded(root["points"].rows.reshape(-1, 3), "point")
        self._uvs = self._bounded(root["uv_points"].rows.reshape(-1, 2), "texture coordinate")
        self._normals = _unit(root["normals"].rows.reshape(-1, 3))
        self._shaders = [shader.value(0, "") for shader in root["shader_names"].all("named_shader")]
        self._images = [image.value(0, "").strip() or None for image in root["images"].all("image")]
        self._textures = root["textures"].all("texture")
        self._addresses = [_address(config["uv_ops"]) for config in root["light_model_cfgs"].children]
        self._vertex_states = root["vtx_states"].all("vtx_state")
        self._states = [self._state(state) for state in root["prim_states"].all("prim_state")]

    def reach_m(self) -> float:
        return float(np.linalg.norm(self._points, axis=1).max(initial=0.0))

    def level(self, node: Node) -> Level:
        sub_objects = node["sub_objects"].children
        lists = [sub_object["vertices"].rows.reshape(-1, 3) for sub_object in sub_objects]
        vertices = (
            lists[0] if len(lists) == 1 else np.concatenate([_NO_VERTICES, *lists], dtype=np.uint32, casting="unsafe")
        )
        positions, complete = _look_up(self._points, vertices[:, 0], (0.0, 0.0, 0.0))
        primitives, first = [], 0
        for number, (sub_object, own) in enumerate(zip(sub_objects, lists, strict=True)):
            usable = None if complete else own[:, 0] < len(self._points)
            for (material, matrix), indices in self._triangle_lists(sub_object["primitives"]):
                if len(indices := self._sound_triangles(indices, len(own), usable)):
                    primitives.append(Primitive(material, frozen(indices + first), matrix, number))
            first += len(own)
        header = node["distance_level_header"]
        distance_m = header["dlevel_selection"].value(0, math.nan)
        return Level(
            max(distance_m, 0.0) if distance_m < LARGEST_M else _MSTS_HORIZON_M,
            positions,
            _look_up(self._normals, vertices[:, 1], _UP)[0],
            _look_up(self._uvs, vertices[:, 2], (0.0, 0.0))[0],
            tuple(primitives),
            repaired_parents(header["hierarchy"].values, self._parts, self._file),
        )

    def _triangle_lists(self, primitives: Node) -> list[tuple[tuple[Material, int], U32]]:
        lists, state = [], 0
        for child in primitives.children:
            if child.name == "prim_state_idx":
                state = child.value(0, 0)
            elif len(indices := child["vertex_idxs"].rows) >= 3:
                lists.append((self._pick(self._states, state, (Material(), 0), "prim_state"), indices))
        return lists

    def _sound_triangles(self, indices: U32, vertices: int, usable: Bools | None) -> U32:
        """Those whose corners all exist. `usable` marks the vertices that have a point, if not all do."""
        if usable is None and not len(indices) % 3 and indices.max() < vertices:
            return indices
        triangles = indices[: len(indices) // 3 * 3].reshape(-1, 3)
        triangles = triangles[(triangles < vertices).all(axis=1)]
        if usable is not None:
            triangles = triangles[usable[triangles].all(axis=1)]
        if triangles.size < len(indices):
            warn_salvaged(self._file, "some triangles have corners that are not there; leaving them out")
        return triangles.ravel()

    def _state(self, state: Node) -> tuple[Material, int]:
        """The material and matrix of a `prim_state`."""
        shader = self._pick(self._shaders, state.value(1, 0), "", "shader")
        vertex_state = self._pick(self._vertex_states, state.value(3, 0), _NOTHING, "vtx_state")
        config = vertex_state.value(3, 0)
        image, mip_bias = None, 0.0
        if (slots := state["tex_idxs"].values) and (
            texture := self._pick(self._textures, slots[0], _NOTHING, "texture")
        ).name:
            image, mip_bias = self._pick(self._images, texture.value(0, 0), None, "image"), texture.value(2, 0.0)
        material = Material(
            image,
            *blend_and_lit(shader),
            state.value(4, 0) == 1,
            Lighting.GLOSSY if is_glossy(shader) else _LIGHTINGS.get(vertex_state.value(2, 0), Lighting.NORMAL),
            self._addresses[config] if 0 <= config < len(self._addresses) else Address.WRAP,
            mip_bias if math.isfinite(mip_bias) else 0.0,
        )
        return material, self._pick(range(self._parts), vertex_state.value(1, 0), 0, "matrix")

    def _pick(self, table: Sequence[_Item], index: int, default: _Item, what: str) -> _Item:
        if 0 <= index < len(table):
            return table[index]
        warn_salvaged(self._file, f"the shape refers to a {what} entry that is not there; using a plain one")
        return default

    def _bounded(self, table: F32, what: str) -> F32:
        if not len(table) or np.abs(table).max() < LARGEST_M:
            return table
        warn_salvaged(self._file, f"a {what} is not a usable number; using 0")
        return np.where(np.abs(table) < LARGEST_M, table, np.float32(0))


def _address(uv_ops: Node) -> Address:
    return _ADDRESSES.get(uv_ops.children[0].value(0, 0), Address.WRAP) if uv_ops.children else Address.WRAP


def _unit(normals: F32) -> F32:
    """Normals with no direction, which exporters write for slivers, point up."""
    x, y, z = np.square(normals).T
    squares = x + y + z
    if not len(squares) or np.abs(squares - 1).max() < 2e-3:
        return normals
    aimless = ~((squares > 1e-30) & (squares < 1e30))
    normals[aimless], squares[aimless] = _UP, 1
    normals /= np.sqrt(squares)[:, None]
    return normals


def _look_up(table: F32, indices: U32, default: tuple[float, ...]) -> tuple[F32, bool]:
    """The rows of a table, with `default` for any that it lacks, and whether it had them all."""
    if not len(indices):
        return frozen(np.empty((0, len(default)), np.float32)), True
    try:
        return frozen(table.take(indices, axis=0)), True
    except IndexError:
        rows, present = np.full((len(indices), len(default)), default, np.float32), indices < len(table)
        rows[present] = table[indices[present]]
        return frozen(rows), False
