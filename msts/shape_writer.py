"""Writes a `Shape` as a binary `.s` file, for the demo's models.

Reading the file gives the same triangles, with vertices renumbered and primitives in order of sub-object.
"""

from collections.abc import Hashable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np

from common.arrays import I64
from msts.binary_blocks import Grammar, Node
from msts.container import write_binary
from msts.material import Material, shader_name
from msts.shape_layouts import DRAWN, UNDRAWN
from msts.shape_records import Animation, Keys, Level, Primitive, Shape

GRAMMAR = Grammar(DRAWN | UNDRAWN)

_Key = TypeVar("_Key", bound=Hashable)


def write_shape(file: Path, shape: Shape, *, compressed: bool = True) -> None:
    write_binary(file, "s1", GRAMMAR.write(shape_node(shape)), compressed=compressed)


def shape_node(shape: Shape) -> Node:
    levels = [level for levels in shape.lod_controls for level in levels]
    tables = _Tables([primitive for level in levels for primitive in level.primitives], len(shape.labels))
    controls = [
        _group("lod_control", Node("distance_levels_header", (0,)), _list("distance_levels", map(tables.level, levels)))
        for levels in shape.lod_controls
    ]
    matrices = (
        Node("matrix", matrix.T.ravel().tolist(), label=label)
        for label, matrix in zip(shape.labels, shape.matrices, strict=True)
    )
    return _group(
        "shape",
        Node("shape_header", (0, 0)),
        _group("volumes", Node("vol_sphere", (shape.radius_m,), [Node("vector", (0.0, 0.0, 0.0))])),
        _list("shader_names", (Node("named_shader", (name,)) for name in tables.shaders)),
        _group("texture_filter_names", Node("named_filter_mode", ("MipLinear",))),
        Node("points", rows=np.concatenate([level.positions for level in levels])),
        Node("uv_points", rows=np.concatenate([level.uvs for level in levels])),
        Node("normals", rows=np.concatenate([level.normals for level in levels])),
        Node("sort_vectors"),
        Node("colours"),
        _list("matrices", matrices),
        *tables.nodes(),
        _list("lod_controls", controls),
        *([_group("animations", _animation(shape.animation, shape.labels))] if shape.animation else []),
    )


class _Tables:
    """Numbers the states that primitives use. Levels must be asked for in the order that their vertices are listed."""

    def __init__(self, primitives: Sequence[Primitive], parts: int) -> None:
        materials = [primitive.material for primitive in primitives]
        self.shaders = _numbered(map(shader_name, materials))
        self._images = _numbered(material.texture for material in materials if material.texture)
        self._textures = _numbered((each.texture, each.mip_bias) for each in materials if each.texture)
        self._addresses = _numbered(material.address for material in materials)
        self._vertex_states = _numbered(self._vertex_state(each.material, each.matrix) for each in primitives)
        self._states = _numbered((primitive.material, primitive.matrix) for primitive in primitives)
        self._parts = parts
        self._first_point = 0

    def nodes(self) -> list[Node]:
        textures = (Node("texture", (self._images[name], 0, bias, 0xFF000000)) for name, bias in self._textures)
        uv_ops = (_group("uv_ops", Node("uv_op_copy", (address.value, 0))) for address in self._addresses)
        return [
            _list("images", (Node("image", (name,)) for name in self._images)),
            _list("textures", textures),
            Node("light_materials"),
            _list("light_model_cfgs", (Node("light_model_cfg", (0,), [each]) for each in uv_ops)),
            _list("vtx_states", (Node("vtx_state", (0, *state, 2)) for state in self._vertex_states)),
            _list("prim_states", (self._state(*state) for state in self._states)),
        ]

    def level(self, level: Level) -> Node:
        count = 1 + max((primitive.sub_object for primitive in level.primitives), default=0)
        sub_objects = [
            self._sub_object([each for each in level.primitives if each.sub_object == n]) for n in range(count)
        ]
        self._first_point += len(level.positions)
        header = (Node("dlevel_selection", (level.distance_m,)), Node("hierarchy", level.parents))
        return _group("distance_level", _group("distance_level_header", *header), _list("sub_objects", sub_objects))

    def _vertex_state(self, material: Material, matrix: int) -> tuple[int, int, int]:
        return matrix, material.lighting.value, self._addresses[material.address]

    def _state(self, material: Material, matrix: int) -> Node:
        slots = (self._textures[material.texture, material.mip_bias],) if material.texture else ()
        vertex_state = self._vertex_states[self._vertex_state(material, matrix)]
        values = (0, self.shaders[shader_name(material)], 0.0, vertex_state, int(material.alpha_test), 0, 1)
        return Node("prim_state", values, [Node("tex_idxs", slots)])

    def _sub_object(self, primitives: Sequence[Primitive]) -> Node:
        points, sets, lists, first = [np.empty(0, np.int64)], [], [], 0
        for primitive in primitives:
            used, indices = np.unique(np.ravel(primitive.indices), return_inverse=True)
            points.append(used.astype(np.int64) + self._first_point)
            vertex_state = self._vertex_states[self._vertex_state(primitive.material, primitive.matrix)]
            sets.append(Node("vertex_set", (vertex_state, first, len(used))))
            state = Node("prim_state_idx", (self._states[primitive.material, primitive.matrix],))
            lists += [state, _triangle_list(indices + first)]
            first += len(used)
        return _group(
            "sub_object",
            self._header(primitives),
            Node("vertices", rows=np.concatenate(points)[:, None].repeat(3, axis=1)),
            _list("vertex_sets", sets),
            _list("primitives", lists),
        )

    def _header(self, primitives: Sequence[Primitive]) -> Node:
        """The counts by which MSTS sizes its buffers, and the flags that its exporters write."""
        sizes: dict[int, list[int]] = {}
        for primitive in primitives:
            sizes.setdefault(primitive.matrix, []).append(np.size(primitive.indices))
        counts = [(len(each), sum(each) // 3, sum(each)) for each in sizes.values()]
        nodes = (Node("geometry_node", (1, 0, 0, 0, 0), [Node("cullable_prims", each)]) for each in counts)
        numbers = _numbered(sizes)
        node_map = Node("geometry_node_map", [numbers.get(matrix, -1) for matrix in range(self._parts)])
        corners = sum(map(sum, sizes.values()))
        totals = (corners // 3, len(sizes), 0, corners, 0, 0, len(primitives), 0, 0, 0)
        children = [
            Node("geometry_info", totals, [_list("geometry_nodes", nodes), node_map]),
            Node("subobject_shaders", sorted({self.shaders[shader_name(each.material)] for each in primitives})),
            Node("subobject_light_cfgs", sorted({self._addresses[each.material.address] for each in primitives})),
        ]
        return Node("sub_object_header", (0x400, -1, -1, 0x1D2, 0x1C4, 0), children)


def _triangle_list(indices: I64) -> Node:
    triangles = len(indices) // 3
    return _group(
        "indexed_trilist",
        Node("vertex_idxs", rows=indices),
        Node("normal_idxs", (triangles,), rows=np.tile((0, 3), triangles)),
        Node("flags", rows=np.zeros(triangles)),
    )


def _animation(animation: Animation, labels: Sequence[str]) -> Node:
    controllers = {
        motion.matrix: _keys("tcb_rot", "slerp_rot", motion.rotation)
        + _keys("linear_pos", "linear_key", motion.position)
        for motion in animation.motions
    }
    nodes = (
        Node("anim_node", (), [_list("controllers", controllers.get(matrix, ()))], label)
        for matrix, label in enumerate(labels)
    )
    return Node("animation", (animation.frames, animation.frames_per_s), [_list("anim_nodes", nodes)])


def _keys(controller: str, key: str, keys: Keys | None) -> list[Node]:
    if keys is None:
        return []
    rows = zip(keys.frames.tolist(), keys.values.tolist(), strict=True)
    return [_list(controller, (Node(key, (round(frame), *values)) for frame, values in rows))]


def _numbered(keys: Iterable[_Key]) -> dict[_Key, int]:
    return {key: number for number, key in enumerate(dict.fromkeys(keys))}


def _list(name: str, children: Iterable[Node]) -> Node:
    return Node(name, (), list(children))


def _group(name: str, *children: Node) -> Node:
    return Node(name, (), children)
