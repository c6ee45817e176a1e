"""Generated track and roads: a profile swept along sections, as one model in chunks that can be culled."""

from collections.abc import Iterator

import numpy as np

from common.arrays import F64, I64
from msts.track_profile import Polyline, TrackProfile
from simulator.track.sections import Sections, points_along
from viewer3d.model import Lighting, Material, Model, ModelBuilder, bounding_sphere, grouped, pack_vertices
from viewer3d.scenery.shape_model import lighting_of, material_of
from viewer3d.view import PIXEL_R

_CHUNK_M = 256.0
_LONGEST_STEP_M = 64.0
_SAG_M = 0.012
"""How far a chord may stray from its curve."""
_THINNEST_PX = 0.2
"""A strip is not drawn beyond where it is this thin, whatever the profile says. It would only shimmer."""
_STACKING_M = 0.0015
"""Beds overlap at points and in yards. Each line is lifted by a multiple of this, so that they do not flicker."""


def swept_model(sections: Sections, chosen: I64, profile: TrackProfile, origin_m: F64) -> Model:
    builder = ModelBuilder()
    if not len(chosen):
        return builder.build()
    curvature_pm = np.maximum(np.abs(sections.curvature_pm[chosen]), 1e-9)
    steps = np.ceil(sections.length_m[chosen] / np.minimum(np.sqrt(8 * _SAG_M / curvature_pm), _LONGEST_STEP_M))
    rings = steps.astype(np.intp) + 1
    section, number = np.repeat(chosen, rings), np.arange(rings.sum()) - np.repeat(np.cumsum(rings) - rings, rings)
    along_m = number / np.repeat(steps, rings) * sections.length_m[section]
    centres_m, forward = points_along(sections, section, along_m)
    centres_m -= origin_m
    centres_m[:, 1] += sections.node[section] % 7 * _STACKING_M
    right = np.cross((0, 1, 0), forward)
    right /= np.linalg.norm(right, axis=1, keepdims=True) + 1e-12
    axes = np.stack([right, np.cross(forward, right), forward], axis=1).astype(np.float32)

    strips: dict[tuple[float, float], list[tuple[Material, int, int]]] = {}
    for reach, material, lighting, line in _strips(profile):
        positions = centres_m[:, None] + line.positions @ axes[:, :2]
        uvs = line.uvs + along_m[:, None, None] * line.uv_per_m
        normals = line.normals / (np.linalg.norm(line.normals, axis=1, keepdims=True) + 1e-12) @ axes
        first = builder.add_vertices(pack_vertices(positions, uvs, normals, lighting))
        strips.setdefault(reach, []).append((material, first, len(line.positions)))

    segments = np.flatnonzero(number[1:] > 0)
    column, row = np.floor(centres_m[segments, ::2] / _CHUNK_M).astype(np.int64).T
    for _, chunk in grouped(segments, (column << 20) + row):
        centre, radius_m = bounding_sphere(centres_m[np.concatenate([chunk, chunk + 1])].astype(np.float32))
        for (near_m, far_m), lines in strips.items():
            parts = [(material, first + _quads(chunk, width)) for material, first, width in lines]
            builder.add_mesh((centre, radius_m + 4), parts, near_m=near_m, far_m=far_m)
    return builder.build()


def _strips(profile: TrackProfile) -> Iterator[tuple[tuple[float, float], Material, Lighting, Polyline]]:
    """Each polyline, with the distances between which it is drawn."""
    furthest_m = profile.levels[-1].distance_m
    for index, level in enumerate(profile.levels):
        near_m = profile.levels[index - 1].distance_m if index and not profile.additive else 0.0
        far_m = np.inf if level.distance_m == furthest_m else level.distance_m
        for item in level.items:
            thickest_m = max(float(np.ptp(line.positions, axis=0).max()) for line in item.polylines)
            reach = near_m, min(far_m, thickest_m / (_THINNEST_PX * PIXEL_R))
            for line in item.polylines:
                yield reach, material_of(item.material), lighting_of(item.material), line


def _quads(rings: I64, width: int) -> I64:
    corners = (rings[:, None] * width + np.arange(width - 1))[..., None]
    return np.asarray(corners + np.array([0, width, width + 1, 0, width + 1, 1]))
