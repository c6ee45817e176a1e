"""From a scene and an eye to the list of draw calls, in one kernel.

`cull` finds the meshes in view at their level of detail, gathers the placements of each into one run of instances, and
orders the draws: solid ones by texture, trees and terrain near to far so that depth rejects the most, blended ones far
to near. Instances are relative to the eye, which is where float64 positions narrow to float32.
"""

import numpy as np

from common.arrays import F32, F64, I32, Records
from common.kernels import array_type, entry_kernel, kernel
from viewer3d.gpu.layouts import INSTANCE_FLOATS
from viewer3d.model import MESH, PART_POSE, PLACEMENT, Surface
from viewer3d.scene import DRAW, MODEL
from viewer3d.view import SIGHT

_SORTED_WITHIN_M = 150.0
"""Nearer than this, each blended object is its own draw, in order of depth. Further off they stay instanced."""
_FADING_SHARE = 0.15
"""A thing fades over this last part of the distance to which it is drawn."""
_SURFACE_STRIDE = 1 << 48


@kernel
def _gap_m(sight: Records, x: float, y: float, z: float, radius_m: float) -> float:
    """From the eye to a sphere given relative to it, or -1 if the sphere is out of sight."""
    planes = sight["planes"]
    for side in range(5):
        if planes[side, 0] * x + planes[side, 1] * y + planes[side, 2] * z + planes[side, 3] < -radius_m:
            return -1.0
    gap_m = max(np.sqrt(x * x + y * y + z * z) - radius_m, 0.0)
    is_big = radius_m > max(gap_m * sight["smallest_r"], sight["smallest_m"])
    return float(gap_m) if is_big and gap_m < sight["distance_m"] else -1.0


@kernel
def _scale(rotation: F32) -> float:
    longest = 0.0
    for axis in range(3):
        longest = max(longest, rotation[0, axis] ** 2 + rotation[1, axis] ** 2 + rotation[2, axis] ** 2)
    return float(np.sqrt(longest))


@kernel
def _find_visible(
    sight: Records,
    models: Records,
    meshes: Records,
    placed: Records,
    sign: int,
    seen: list[tuple[int, int, int, float, float]],
) -> None:
    """Appends (mesh, its model's first part, its pose's row, distance, presence). `sign` -1 complements the rows."""
    eye = sight["eye"]
    for row in range(len(placed)):
        placement = placed[row]
        if placement["model"] == PART_POSE:
            continue
        model, at, turn = models[placement["model"]], placement["position"], placement["rotation"]
        x, y, z, scale = at[0] - eye[0], at[1] - eye[1], at[2] - eye[2], _scale(turn)
        if _gap_m(sight, x, y, z, model["radius_m"] * scale) < 0:
            continue
        last_m = 0.0
        for index in range(model["first_mesh"], model["first_mesh"] + model["meshes"]):
            last_m = max(last_m, meshes[index]["far_m"] * sight["detail"])
        for index in range(model["first_mesh"], model["first_mesh"] + model["meshes"]):
            mesh = meshes[index]
            c = mesh["centre"]
            gap_m = _gap_m(
                sight,
                x + turn[0, 0] * c[0] + turn[0, 1] * c[1] + turn[0, 2] * c[2],
                y + turn[1, 0] * c[0] + turn[1, 1] * c[1] + turn[1, 2] * c[2],
                z + turn[2, 0] * c[0] + turn[2, 1] * c[1] + turn[2, 2] * c[2],
                mesh["radius_m"] * scale,
            )
            if mesh["near_m"] <= gap_m / sight["detail"] < mesh["far_m"]:
                pose = row + mesh["node"]
                gone_m = min(last_m, float(sight["distance_m"]), float(mesh["radius_m"] * scale / sight["smallest_r"]))
                presence = min((1 - gap_m / gone_m) / _FADING_SHARE, 1.0)
                seen.append((index, model["first_part"] + 0, pose if sign > 0 else ~pose, gap_m, presence))


@kernel
def _group_by_mesh(seen: list[tuple[int, int, int, float, float]], mesh_count: int) -> I32:
    """A counting sort: indices into `seen`, mesh by mesh, and within each the near ones before the far ones."""
    starts = np.zeros(2 * mesh_count + 1, np.int32)
    for mesh, _, _, gap_m, _ in seen:
        starts[2 * mesh + (gap_m > _SORTED_WITHIN_M) + 1] += 1
    for bucket in range(2 * mesh_count):
        starts[bucket + 1] += starts[bucket]
    order = np.empty(len(seen), np.int32)
    for index, (mesh, _, _, gap_m, _) in enumerate(seen):
        bucket = 2 * mesh + (gap_m > _SORTED_WITHIN_M)
        order[starts[bucket]] = index
        starts[bucket] += 1
    return order


@kernel
def _write_instance(instance: F32, pose: Records, eye: F64, presence: float) -> None:
    for i in range(3):
        for j in range(3):
            instance[4 * i + j] = pose["rotation"][i, j]
        instance[4 * i + 3] = pose["position"][i] - eye[i]
    instance[12] = presence


@kernel
def _sort_key(surface: int, part: Records, part_index: int, gap_m: float) -> int:
    decimetres = int(gap_m * 10)
    if surface >= Surface.BLEND.value:
        far_to_near = ((1 << 22) - decimetres) << 24
        return Surface.BLEND.value * _SURFACE_STRIDE + far_to_near + part_index
    if surface == Surface.TREES.value or surface == Surface.TERRAIN.value:
        return surface * _SURFACE_STRIDE + decimetres
    if surface == Surface.DECAL.value:
        return surface * _SURFACE_STRIDE + part_index
    return surface * _SURFACE_STRIDE + (int(part["texture"]) << 24) + part_index


@kernel
def _list_draws(
    seen: list[tuple[int, int, int, float, float]], order: I32, meshes: Records, parts: Records
) -> list[tuple[int, int, int, int, int]]:
    """(sort key, part, surface, first instance, instances) for each run of instances of one mesh."""
    calls = []
    first = 0
    while first < len(order):
        index, first_part, _, nearest_m, _ = seen[order[first]]
        end = far = first
        while end < len(order) and seen[order[end]][0] == index:
            gap_m = seen[order[end]][3]
            nearest_m = min(nearest_m, gap_m)
            end += 1
            far += gap_m <= _SORTED_WITHIN_M
        first_part += meshes[index]["first_part"]
        for p in range(first_part, first_part + meshes[index]["parts"]):
            surface = parts[p]["surface"] + 0
            if surface <= Surface.BLEND.value:
                whole = Surface.BLEND_CORE.value if surface == Surface.BLEND.value else surface
                calls.append((_sort_key(whole, parts[p], p, nearest_m), p, whole, first, end - first))
            if surface >= Surface.BLEND.value:
                for one in range(first, min(far + 1, end)):
                    key = _sort_key(surface, parts[p], p, seen[order[one]][3])
                    calls.append((key, p, surface, one, 1 if one < far else end - far))
        first = end
    return calls


@kernel
def _ascending(keys: F64) -> I32:
    """A shell sort of indices: as quick as numba's `argsort` on a frame's draws, and seconds quicker to compile."""
    order = np.arange(len(keys)).astype(np.int32)
    for step in (701, 301, 132, 57, 23, 10, 4, 1):
        for i in range(step, len(keys)):
            moved, j = order[i], i
            while j >= step and keys[order[j - step]] > keys[moved]:
                order[j] = order[j - step]
                j -= step
            order[j] = moved
    return order


@entry_kernel(tuple(array_type(kind, readonly=True) for kind in (SIGHT, MODEL, MESH, DRAW, PLACEMENT, PLACEMENT)))
def cull(
    sights: Records, models: Records, meshes: Records, parts: Records, standing: Records, moving: Records
) -> tuple[Records, int, F32, int]:
    """Returns the draws, how many of them are opaque, the instances and the number of triangles."""
    sight = sights[0]
    seen = [(0, 0, 0, 0.0, 0.0) for _ in range(0)]
    for sign in (1, -1):
        _find_visible(sight, models, meshes, standing if sign > 0 else moving, sign, seen)
    order = _group_by_mesh(seen, len(meshes))
    instances = np.empty((len(seen), INSTANCE_FLOATS), np.float32)
    for slot in range(len(seen)):
        _, _, pose, _, presence = seen[order[slot]]
        _write_instance(instances[slot], standing[pose] if pose >= 0 else moving[~pose], sight["eye"], presence)

    calls = _list_draws(seen, order, meshes, parts)
    keys = np.empty(len(calls), np.float64)
    for index in range(len(calls)):
        keys[index] = calls[index][0]
    draws = np.empty(len(calls), DRAW)
    opaque = triangles = 0
    for slot, index in enumerate(_ascending(keys)):
        _, part, surface, first, count = calls[index]
        draws[slot] = parts[part]
        draw = draws[slot]
        draw["surface"], draw["first_instance"], draw["instances"] = surface, first, count
        triangles += draw["indices"] // 3 * count
        opaque += surface < Surface.DECAL.value
    return draws, opaque, instances, triangles
