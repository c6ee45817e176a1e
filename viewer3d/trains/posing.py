"""Stands every car of a train on its bogies and poses its moving parts, in one kernel.

The simulator gives the track under two points of each car. The arc between them gives the track under wherever the
shape's own bogies are, so each swivels to the rails and stays on them.
"""

import numpy as np
from numba import types

from common.arrays import F32, F64, Records
from common.kernels import array_type, entry_kernel, kernel
from viewer3d.model import PART_POSE, PLACEMENT
from viewer3d.trains.rig import NODE, PHASES

FITTING = np.dtype(
    [
        ("car", "i4"),
        ("model", "i4"),
        ("first_node", "i4"),
        ("nodes", "i4"),
        ("offset_m", "f8", 3),
        ("wheel_radius_m", "f8"),
        ("driver_radius_m", "f8"),
    ]
)
"""One shape carried by a car: its body, or a load."""
CAR_POSE = np.dtype([("origin", "f8", 3), ("rotation", "f8", (3, 3)), ("curvature_pm", "f8"), ("half_span_m", "f8")])

ORIGIN_ABOVE_LINE_M = 0.275


@kernel
def _stand_car(pose: Records, bogies: F64, tangents: F64, roll_r: float, ahead_m: float) -> None:
    x, y, z = bogies[0, 0] - bogies[1, 0], bogies[0, 1] - bogies[1, 1], bogies[0, 2] - bogies[1, 2]
    span_m = np.sqrt(x * x + y * y + z * z)
    if span_m < 1e-3:
        x, y, z = tangents[0, 0], tangents[0, 1], tangents[0, 2]
    else:
        x, y, z = x / span_m, y / span_m, z / span_m
    level = max(np.sqrt(x * x + z * z), 1e-9)
    right, up, forward = (z / level, 0.0, -x / level), (-x * y / level, level, -z * y / level), (x, y, z)
    turned = 0.0
    for i in range(3):
        pose["rotation"][i, 0] = right[i] * np.cos(roll_r) + up[i] * np.sin(roll_r)
        pose["rotation"][i, 1] = up[i] * np.cos(roll_r) - right[i] * np.sin(roll_r)
        pose["rotation"][i, 2] = forward[i]
        pose["origin"][i] = (bogies[0, i] + bogies[1, i]) / 2 + forward[i] * ahead_m
        turned += (tangents[0, i] - tangents[1, i]) * right[i]
    pose["origin"][1] += ORIGIN_ABOVE_LINE_M + 1.4 * abs(np.sin(roll_r))  # On its side, it lies on the ballast.
    pose["curvature_pm"], pose["half_span_m"] = turned / max(span_m, 1e-3), span_m / 2


@kernel
def _step_cycle(local: F64, node: Records, turns: float) -> None:
    phase = turns / node["turns"] % 1.0 * PHASES
    before = min(int(phase), PHASES - 1)
    cycle: F32 = node["cycle"]
    for i in range(3):
        for j in range(4):
            local[i, j] = cycle[before, i, j] + (cycle[before + 1, i, j] - cycle[before, i, j]) * (phase - before)


@kernel
def _swivel(local: F64, pivot: F32, pose: Records) -> None:
    angle_r = pose["curvature_pm"] * pivot[2]
    cosine, sine = np.cos(angle_r), np.sin(angle_r)
    local[0, 3] -= pivot[0]
    local[2, 3] -= pivot[2]
    for j in range(4):
        local[0, j], local[2, j] = cosine * local[0, j] + sine * local[2, j], cosine * local[2, j] - sine * local[0, j]
    local[0, 3] += pivot[0] + pose["curvature_pm"] * (pivot[2] ** 2 - pose["half_span_m"] ** 2) / 2
    local[2, 3] += pivot[2]


@kernel
def _place(row: Records, pose: Records, local: F64, offset_m: F64, model: int) -> None:
    turn = pose["rotation"]
    for i in range(3):
        row["position"][i] = pose["origin"][i]
        for j in range(3):
            row["position"][i] += turn[i, j] * (local[j, 3] + offset_m[j])
            row["rotation"][i, j] = turn[i, 0] * local[0, j] + turn[i, 1] * local[1, j] + turn[i, 2] * local[2, j]
    row["model"] = model


_F64 = np.dtype("f8")


@entry_kernel((*(array_type(_F64, rank, readonly=True) for rank in (3, 3, 1, 1)), types.float64))
def stand_cars(bogies: F64, tangents: F64, speed_mps: F64, roll_r: F64, pending_s: float) -> Records:
    """A `CAR_POSE` for each car, `pending_s` on from the snapshot."""
    poses = np.empty(len(bogies), CAR_POSE)
    for car in range(len(bogies)):
        _stand_car(poses[car], bogies[car], tangents[car], roll_r[car], speed_mps[car] * pending_s)
    return poses


@entry_kernel((*(array_type(kind, readonly=True) for kind in (CAR_POSE, FITTING, NODE, _F64)), types.int64))
def place_shapes(poses: Records, fittings: Records, nodes: Records, rolled_m: F64, hidden_car: int) -> Records:
    """A placement for each fitting, followed by the poses of its nodes."""
    count = 0
    for fitting in fittings:
        count += 1 + fitting["nodes"]
    rows, local = np.empty(count, PLACEMENT), np.empty((3, 4))
    count = 0
    for fitting in fittings:
        car = fitting["car"]
        if car == hidden_car:
            continue
        for i in range(3):
            for j in range(4):
                local[i, j] = i == j
        _place(rows[count], poses[car], local, fitting["offset_m"], fitting["model"])
        for index in range(fitting["nodes"]):
            node = nodes[fitting["first_node"] + index]
            radius_m = fitting["driver_radius_m"] if node["driven"] else fitting["wheel_radius_m"]
            _step_cycle(local, node, rolled_m[car] / (2 * np.pi * radius_m))
            if node["swivels"]:
                _swivel(local, node["pivot"], poses[car])
            _place(rows[count + 1 + index], poses[car], local, fitting["offset_m"], PART_POSE)
        count += 1 + fitting["nodes"]
    return rows[:count]
