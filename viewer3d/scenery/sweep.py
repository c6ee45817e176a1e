"""Generated track and roads: a profile swept along sections, as one model in chunks that can be culled.

Each chunk has a mesh for each band of distance. Further bands take longer steps along the line, and leave out the
strips of the profile that have become much thinner than a pixel, which would only shimmer.
"""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import msgspec
import numpy as np

from common.arrays import F32, F64, I64, counted_out
from msts.track_profile import TrackProfile
from simulator.track.sections import Sections, points_along
from viewer3d.model import (
    Material,
    Model,
    ModelBuilder,
    Surface,
    bounding_sphere,
    grouped,
    pack_vertices,
    squares_of,
)
from viewer3d.scenery.shape_model import lighting_of, material_of
from viewer3d.scenery.simplify import THINNEST_PX, THINNEST_RAIL_HEAD_PX
from viewer3d.scenery.wires import WIRES_WITHIN_M, wire_outline
from viewer3d.view import PIXEL_R

MOST_VERTICES = 2_000_000

_CHUNK_M = 128.0
_LONGEST_STEP_M = 64.0
_SAG_M = 0.012
"""How far a chord may stray from its curve, close up."""
_BANDS = ((0.0, 1), (15.0, 1), (60.0, 2), (170.0, 4), (450.0, 8))
"""The distance at which each starts, and how many of the finest steps it takes at a time."""
_FLUSH_M = 0.005
_STACKING_M = 0.0015
"""Beds overlap at points and in yards. Each line is lifted by a multiple of this, so that they do not flicker."""


class _Strips(NamedTuple):
    """The swept vertices of one polyline, ring after ring, and the distances between which each of its edges shows."""

    material: Material
    first_vertex: int
    near_m: float
    far_m: F64
    outline_m: F32


def affordable(sections: Sections, chosen: I64, profile: TrackProfile) -> I64:
    """As many as can be swept with `MOST_VERTICES`, the cheapest first. A few lines of a file can ask for billions."""
    lines = (line for level in profile.levels for item in level.items for line in item.polylines)
    vertices = _rings(sections, chosen) * sum(len(line.positions) for line in lines)
    order = vertices.argsort(kind="stable")
    return chosen[np.sort(order[vertices[order].cumsum() <= MOST_VERTICES])]


def swept_model(sections: Sections, chosen: I64, profile: TrackProfile, origin_m: F64) -> Model:
    builder = ModelBuilder()
    if not len(chosen):
        return builder.build()
    rings = _rings(sections, chosen)
    section, last = np.repeat(chosen, rings), np.repeat(rings - 1, rings)
    number = counted_out(rings)
    along_m = number / last * sections.length_m[section]
    centres_m, forward = points_along(sections, section, along_m)
    centres_m -= origin_m
    centres_m[:, 1] += sections.node[section] % 7 * _STACKING_M
    strips = list(_add_strips(builder, profile, centres_m.astype(np.float32), forward, along_m))
    strips = [_beside_the_bed(each, strips) for each in strips]
    bands = [_edges_at(strips, near_m and near_m + _CHUNK_M / 2) for near_m, _ in _BANDS]

    segments = np.flatnonzero(number < last)
    owner = segments - number[segments] % _BANDS[-1][1]  # The longest step lies in one chunk with all its parts.
    for _, chunk in grouped(segments, squares_of(centres_m[owner], _CHUNK_M)):
        centre, radius_m = bounding_sphere(centres_m[np.concatenate([chunk, chunk + 1])].astype(np.float32))
        for ((near_m, stride), (far_m, _)), edges in zip(
            itertools.pairwise((*_BANDS, (np.inf, 0))), bands, strict=True
        ):
            start = chunk[number[chunk] % stride == 0]
            end = start + np.minimum(stride, last[start] - number[start])
            parts = [(material, _quads(start, end, first, width)) for material, (first, width) in edges.items()]
            builder.add_mesh((centre, radius_m + 4), parts, near_m=near_m, far_m=far_m)
    return builder.build()


def _rings(sections: Sections, chosen: I64) -> I64:
    curvature_pm = np.maximum(np.abs(sections.curvature_pm[chosen]), 1e-9)
    finest_m = np.minimum(np.sqrt(8 * _SAG_M / curvature_pm), _LONGEST_STEP_M)
    return np.asarray(np.ceil(sections.length_m[chosen] / finest_m).astype(np.int64) + 1)


def _add_strips(
    builder: ModelBuilder, profile: TrackProfile, centres_m: F32, forward: F64, along_m: F64
) -> Iterator[_Strips]:
    right = np.cross((0, 1, 0), forward)
    right /= np.linalg.norm(right, axis=1, keepdims=True) + 1e-12
    axes = np.stack([right, np.cross(forward, right), forward], axis=1).astype(np.float32)
    for index, level in enumerate(profile.levels):
        near_m = profile.levels[index - 1].distance_m if index and not profile.additive else 0.0
        cutoff_m = np.inf if level.distance_m == profile.levels[-1].distance_m else level.distance_m
        for item, line in [(each, line) for each in level.items for line in each.polylines]:
            positions = centres_m[:, None] + line.positions @ axes[:, :2]
            uvs = line.uvs + along_m[:, None, None] * line.uv_per_m
            wire = wire_outline(line.positions)
            normals, extra = wire or (line.normals, lighting_of(item.material))
            normals = normals / (np.linalg.norm(normals, axis=1, keepdims=True) + 1e-12) @ axes
            first = builder.add_vertices(pack_vertices(positions, uvs, normals, extra))
            across_m, rise_m = np.diff(line.positions, axis=0).T
            thinnest_px = np.interp(
                np.arctan2(np.abs(rise_m), across_m), (0.05, 1.0), (THINNEST_RAIL_HEAD_PX, THINNEST_PX)
            )
            far_m = np.minimum(np.hypot(across_m, rise_m) / (thinnest_px * PIXEL_R), cutoff_m)
            material = material_of(item.material)
            if wire:
                material = msgspec.structs.replace(material, surface=Surface.WIRE)
                far_m = np.full_like(far_m, min(cutoff_m, WIRES_WITHIN_M))
            elif material.surface == Surface.BLEND and np.ptp(line.positions[:, 1]) < 0.2 * np.ptp(
                line.positions[:, 0]
            ):
                material = msgspec.structs.replace(material, surface=Surface.DECAL)
            elif material.surface == Surface.SOLID:
                material = msgspec.structs.replace(material, surface=Surface.TRACK)
            yield _Strips(material, first, near_m, far_m, line.positions)


def _beside_the_bed(decal: _Strips, strips: list[_Strips]) -> _Strips:
    """Where a blended strip lies flush with an opaque one, it would only fight with it for depth."""
    if decal.material.surface != Surface.DECAL:
        return decal
    (x_m, y_m), far_m = decal.outline_m.T, decal.far_m
    for bed in strips:
        bed_x_m, bed_y_m = bed.outline_m.T
        if bed.material.surface == Surface.TRACK and not bed.near_m and (np.diff(bed_x_m) > 0).all():
            on_bed = np.abs(y_m - np.interp(x_m, bed_x_m, bed_y_m, left=np.inf, right=np.inf)) < _FLUSH_M
            far_m = np.where(on_bed[:-1] & on_bed[1:], 0.0, far_m)
    return decal._replace(far_m=far_m)


def _edges_at(strips: list[_Strips], distance_m: float) -> dict[Material, I64]:
    """By material, two rows: each edge's first vertex in ring 0, and the number of vertices in its rings."""
    edges: dict[Material, list[tuple[int, int]]] = {}
    for material, first, near_m, far_m, _ in strips:
        for edge in np.flatnonzero((near_m <= distance_m) & (distance_m < far_m)).tolist():
            edges.setdefault(material, []).append((first + edge, len(far_m) + 1))
    return {material: np.array(rows).T for material, rows in edges.items()}


def _quads(start: I64, end: I64, first: I64, width: I64) -> I64:
    """Edge by edge, since the profile lists what lies underneath first."""
    behind, ahead = (first[:, None] + width[:, None] * ring for ring in (start, end))
    return np.stack([behind, ahead, ahead + 1, behind, ahead + 1, behind + 1], axis=-1)
