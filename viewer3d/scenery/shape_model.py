"""A shape as a model: parts posed and merged by material, and its levels of detail filled in with coarser ones.

A vehicle or a semaphore gives `node_of`, the moving node that carries each part. Those parts keep meshes of their
own while they are near enough to be seen moving. Every vertex is in the shape's space, at rest.
"""

import itertools
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import msgspec
import numpy as np

from common.arrays import F32, F64, I32, I64, Records
from demo import standins
from msts import material as msts_material
from msts.shape_records import Level, Primitive, Shape
from viewer3d.model import (
    NIGHT_ONLY,
    Lighting,
    Material,
    Model,
    ModelBuilder,
    Surface,
    Wrap,
    bounding_sphere,
    grouped,
    pack_vertices,
)
from viewer3d.scenery.poses import local_poses, shape_poses
from viewer3d.scenery.simplify import clustered, without_slivers
from viewer3d.scenery.wires import WIRES_WITHIN_M, wire_triangles, wire_vertices
from viewer3d.view import PIXEL_R

_UNLIMITED_M = 2000.0
"""The furthest that MSTS could draw, so an author who wrote it meant "always"."""
_COARSER_FROM_M = (30.0, 70.0, 150.0, 290.0, 550.0, 1100.0)
_RIGID_FROM_M = 150.0
_FAR_PIXELS = 1.6
"""From that far off, detail of this size may go: most of a stage is seen from well beyond where it starts."""
_WORTH_SIMPLIFYING = 200
"""Triangles."""
_NIGHT_SUB_OBJECT = 1
_UV_SLACK = 0.02

_LIGHTING = {
    msts_material.Lighting.SHINY: Lighting.SHINY,
    msts_material.Lighting.GLOSSY: Lighting.GLOSSY,
    msts_material.Lighting.FULL_BRIGHT: Lighting.FULL_BRIGHT,
    msts_material.Lighting.VEGETATION: Lighting.VEGETATION,
    msts_material.Lighting.HALF_BRIGHT: Lighting.HALF_BRIGHT,
    msts_material.Lighting.DARK_SHADE: Lighting.DARK_SHADE,
}
_BLENDS = {msts_material.Blend.ALPHA: Surface.BLEND, msts_material.Blend.ADD: Surface.ADD}


class _Geometry(NamedTuple):
    """`material` indexes the level's list of materials, per triangle, and `node` is per vertex."""

    vertices: Records
    node: I32
    triangles: I64
    material: I32


def material_of(source: msts_material.Material) -> Material:
    surface = _BLENDS.get(source.blend, Surface.CUTOUT if source.alpha_test else Surface.SOLID)
    is_foliage = source.lighting == msts_material.Lighting.VEGETATION and surface != Surface.SOLID
    stand_in = standins.TREE_TEXTURES[0] if is_foliage else standins.PLAIN_TEXTURE
    return Material(surface, source.texture or "", stand_in, Wrap(source.address - 1))


def lighting_of(source: msts_material.Material) -> Lighting:
    lighting = _LIGHTING.get(source.lighting, Lighting.NORMAL)
    is_shaded = lighting in (Lighting.NORMAL, Lighting.SHINY, Lighting.GLOSSY)
    return Lighting.FULL_BRIGHT if is_shaded and not source.lit else lighting


def shape_model(
    shape: Shape,
    *,
    is_track: bool = False,
    hide_night_parts: bool = False,
    hidden: Collection[int] = (),
    node_of: Sequence[int] | None = None,
    rigid_from_m: float = _RIGID_FROM_M,
) -> Model:
    """With `hide_night_parts`, the shaders leave the second sub-object out by day."""
    builder, local = ModelBuilder(), local_poses(shape)
    for levels in shape.lod_controls:
        near_m, sphere = 0.0, None
        for level in levels:
            far_m = np.inf if level.distance_m >= _UNLIMITED_M and level is levels[-1] else level.distance_m
            if (shown := [p for p in level.primitives if len(p.indices) and p.matrix not in hidden]) and far_m > near_m:
                geometry, materials = _posed(level, shown, shape_poses(local, level.parents), node_of, hide_night_parts)
                sphere = sphere or bounding_sphere(geometry.vertices["position"])  # Shared, so levels meet exactly.
                if not node_of and not is_track and near_m < WIRES_WITHIN_M:
                    geometry = _without_wires(builder, geometry, materials, sphere, near_m, far_m)
                stages = list(_stages(geometry, near_m, far_m, is_track, rigid_from_m))
                for (start_m, stage), (end_m, _) in itertools.pairwise([*stages, (far_m, geometry)]):
                    _add_meshes(builder, stage, materials, sphere, start_m, end_m)
            near_m = max(near_m, far_m)
    return builder.build()


def _posed(
    level: Level, primitives: list[Primitive], poses: list[F64], node_of: Sequence[int] | None, has_night_parts: bool
) -> tuple[_Geometry, list[Material]]:
    """A vertex that two parts or two kinds of lighting share becomes two."""
    uses: dict[tuple[int, int, tuple[float, float]], int] = {}
    materials: dict[Material, int] = {}
    use, material = [], []
    for p in primitives:
        repeat, drawn = _single_repeat(level, p), material_of(p.material)
        kind = lighting_of(p.material) + NIGHT_ONLY * (has_night_parts and p.sub_object == _NIGHT_SUB_OBJECT)
        use.append(uses.setdefault((p.matrix, kind, repeat or (0, 0)), len(uses)))
        drawn = msgspec.structs.replace(drawn, wrap=Wrap.CLAMP) if repeat else drawn
        material.append(materials.setdefault(drawn, len(materials)))
    counts = [len(p.indices) // 3 for p in primitives]
    triangles = np.concatenate([p.indices for p in primitives]).astype(np.int64).reshape(-1, 3)
    source, vertex_use = np.arange(len(level.positions)), np.zeros(len(level.positions), np.intp)
    if len(uses) > 1:
        keys, inverse = np.unique(triangles + np.repeat(use, counts)[:, None] * len(source), return_inverse=True)
        (vertex_use, source), triangles = np.divmod(keys, len(source)), inverse.reshape(-1, 3)

    positions, normals, uvs = level.positions[source], level.normals[source], level.uvs[source]
    starts = np.searchsorted(vertex_use, np.arange(len(uses) + 1)).tolist()
    for (part, _, shift), (start, end) in zip(uses, itertools.pairwise(starts), strict=True):
        pose = poses[part].astype(np.float32)
        positions[start:end] = positions[start:end] @ pose[:3, :3].T + pose[:3, 3]
        uvs[start:end] -= shift
        normals[start:end] = normals[start:end] @ pose[:3, :3].T
    normals /= np.sqrt(np.einsum("ij,ij->i", normals, normals))[:, None] + 1e-12
    lighting, node = np.array([(kind, node_of[part] if node_of else 0) for part, kind, _ in uses], np.int32).T
    vertices = pack_vertices(positions, uvs, normals, lighting[vertex_use])
    return _Geometry(vertices, node[vertex_use], triangles, np.repeat(material, counts)), list(materials)


def _single_repeat(level: Level, primitive: Primitive) -> tuple[float, float] | None:
    """Which repeat of its texture a cut-out shows, if only one. It is then clamped, or the foot of a tree would wrap
    round and speckle the sky above it."""
    material = material_of(primitive.material)
    if material.surface == Surface.SOLID or material.wrap != Wrap.REPEAT:
        return None
    uvs = np.ascontiguousarray(level.uvs[primitive.indices].T)
    first = np.floor(uvs.min(axis=1) + _UV_SLACK)
    return (float(first[0]), float(first[1])) if (uvs.max(axis=1) < first + 1 + _UV_SLACK).all() else None


def _without_wires(
    builder: ModelBuilder,
    geometry: _Geometry,
    materials: list[Material],
    sphere: tuple[F32, float],
    near_m: float,
    far_m: float,
) -> _Geometry:
    """Its wires become a mesh of their own."""
    is_solid = np.array([material.surface == Surface.SOLID for material in materials])[geometry.material]
    is_lit = geometry.vertices["extra"][geometry.triangles[:, 0]] % NIGHT_ONLY != Lighting.FULL_BRIGHT
    is_wire = wire_triangles(geometry.vertices, geometry.triangles) & is_solid & is_lit
    if not is_wire.any():
        return geometry
    vertices, triangles = wire_vertices(geometry.vertices, geometry.triangles[is_wire])
    wires = _Geometry(vertices, np.zeros(len(vertices), np.int32), triangles, geometry.material[is_wire])
    as_wires = [msgspec.structs.replace(material, surface=Surface.WIRE) for material in materials]
    _add_meshes(builder, wires, as_wires, sphere, near_m, min(far_m, WIRES_WITHIN_M))
    return geometry._replace(triangles=geometry.triangles[~is_wire], material=geometry.material[~is_wire])


def _stages(
    full: _Geometry, near_m: float, far_m: float, is_track: bool, rigid_from_m: float
) -> Iterator[tuple[float, _Geometry]]:
    """The geometry to show from each distance on."""
    stage = full._replace(node=np.zeros_like(full.node)) if near_m >= rigid_from_m else full
    yield near_m, stage
    for distance_m in (each for each in _COARSER_FROM_M if near_m < each < far_m):
        before = stage
        if distance_m >= rigid_from_m and stage.node.any():
            stage = stage._replace(node=np.zeros_like(stage.node))
        if len(stage.triangles) > _WORTH_SIMPLIFYING:
            stage = _coarser(stage, distance_m * PIXEL_R * (1 if distance_m < _RIGID_FROM_M else _FAR_PIXELS), is_track)
        if stage is not before:
            yield distance_m, stage


def _coarser(geometry: _Geometry, pixel_m: float, is_track: bool) -> _Geometry:
    """The same geometry, if too little would be saved."""
    simplify = without_slivers if is_track else clustered
    positions, kept = simplify(geometry.vertices["position"], geometry.triangles, geometry.node, pixel_m)
    if kept.mean() > 0.75:
        return geometry
    triangles = geometry.triangles[kept]
    used = np.zeros(len(positions), bool)
    used[triangles] = True
    source = np.flatnonzero(used)
    vertices = geometry.vertices.take(source)
    vertices["position"] = positions[source]
    return _Geometry(vertices, geometry.node[source], (np.cumsum(used) - 1)[triangles], geometry.material[kept])


def _add_meshes(
    builder: ModelBuilder,
    geometry: _Geometry,
    materials: list[Material],
    sphere: tuple[F32, float],
    near_m: float,
    far_m: float,
) -> None:
    triangles = geometry.triangles + builder.add_vertices(geometry.vertices)
    key = geometry.node[geometry.triangles[:, 0]] * len(materials) + geometry.material
    parts: dict[int, list[tuple[Material, I64]]] = {}
    for each, piece in grouped(triangles, key):
        parts.setdefault(each // len(materials), []).append((materials[each % len(materials)], piece))
    for node, node_parts in parts.items():
        builder.add_mesh(sphere, node_parts, near_m=near_m, far_m=far_m, node=node)
