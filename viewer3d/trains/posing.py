"""Stands every car of a train on its bogies and poses its moving parts, in one kernel.

The simulator gives the track under two points of each car. The arc between them gives the track under wherever the
shape's own bogies are, so each swivels to the rails and stays on them.
"""

import numpy as np
from numba import types

from common.arrays import F32, F64, Records
from common.kernels import array_type, entry_kernel, kernel
from physics.doings import DOING
from physics.records import Row
from viewer3d.model import PART_POSE, PLACEMENT
from viewer3d.trains.rig import NODE, ORIGIN_ABOVE_LINE_M, PHASES, Drive

FITTING = np.dtype(
    [
        ("car", "i4"),
        ("model", "i4"),
        ("first_node", "i4"),
        ("nodes", "i4"),
        ("offset_m", "f8", 3),
        ("scale", "f8", 3),
        ("sinks_m", "f8"),  # As the coal is burnt.
        ("wheel_radius_m", "f8"),
        ("driver_radius_m", "f8"),
    ]
)
"""One shape carried by a car: its body, a load, or its interior."""
CAR_POSE = np.dtype([("origin", "f8", 3), ("rotation", "f8", (3, 3)), ("curvature_pm", "f8"), ("half_span_m", "f8")])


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
def eased(now: float, target: float, step: float) -> float:
    """`step` nearer to the target. What has no value yet, NaN, is there at once."""
    return target if np.isnan(now) else min(max(target, now - step), now + step)


@kernel
def _is_on(drive: int, doing: Records, wipes: bool) -> bool:
    switches = (
        doing["pantograph"],
        doing["doors_left"],
        doing["doors_right"],
        doing["mirrors"],
        doing["is_lead"] if wipes else doing["wipers"],
        doing["bell"],
        doing["running"],
    )
    return bool(switches[drive - Drive.PANTOGRAPH.value] > 0)


@kernel
def _worked(share: float, node: Row, is_on: bool, elapsed_s: float) -> float:
    """How far through its cycle a part is that a switch works."""
    step: float = elapsed_s / node["period"]
    if node["drive"] < Drive.WIPERS.value:
        return eased(share, node["most"] if is_on else 0.0, step)
    share = share if share > 0 else 0.0
    return (share + step) % 1.0 if is_on or (share > 0 and share + step < 1) else 0.0


@kernel
def _step_cycle(local: F64, node: Records, share: float) -> None:
    phase = share * PHASES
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
def _place(row: Records, pose: Records, local: F64, fitting: Records, sunk_m: float, model: int) -> None:
    turn, scale = pose["rotation"], fitting["scale"]
    for i in range(3):
        x, y, z = turn[i, 0] * scale[0], turn[i, 1] * scale[1], turn[i, 2] * scale[2]
        row["position"][i] = pose["origin"][i] + x * local[0, 3] + y * (local[1, 3] - sunk_m) + z * local[2, 3]
        for j in range(3):
            row["position"][i] += turn[i, j] * fitting["offset_m"][j]
            row["rotation"][i, j] = x * local[0, j] + y * local[1, j] + z * local[2, j]
    row["model"] = model


@kernel
def in_world(pose: Records, x: float, y: float, z: float, w: float) -> tuple[float, float, float]:
    """A point of the car if `w` is 1, or a direction if it is 0."""
    turn, origin = pose["rotation"], pose["origin"]
    return (
        turn[0, 0] * x + turn[0, 1] * y + turn[0, 2] * z + origin[0] * w,
        turn[1, 0] * x + turn[1, 1] * y + turn[1, 2] * z + origin[1] * w,
        turn[2, 0] * x + turn[2, 1] * y + turn[2, 2] * z + origin[2] * w,
    )


_F64 = np.dtype("f8")


@entry_kernel((*(array_type(_F64, rank, readonly=True) for rank in (3, 3, 1, 1)), types.float64))
def stand_cars(bogies: F64, tangents: F64, speed_mps: F64, roll_r: F64, pending_s: float) -> Records:
    """A `CAR_POSE` for each car, `pending_s` on from the snapshot."""
    poses = np.empty(len(bogies), CAR_POSE)
    for car in range(len(bogies)):
        _stand_car(poses[car], bogies[car], tangents[car], roll_r[car], speed_mps[car] * pending_s)
    return poses


_TABLES = tuple(array_type(kind, readonly=True) for kind in (CAR_POSE, DOING, _F64, FITTING, NODE))


@entry_kernel((*_TABLES, array_type(_F64), types.float64, types.int64, types.boolean))
def place_shapes(
    poses: Records,
    doings: Records,
    rolled_m: F64,
    fittings: Records,
    nodes: Records,
    shares: F64,
    elapsed_s: float,
    hidden_car: int,
    wipes: bool,
) -> Records:
    """A placement for each fitting, followed by the poses of its nodes.

    `shares` has an entry for each of those, in which a part remembers how far it has moved. With `wipes`, the driver
    has the wipers on whatever the switch says.
    """
    rows, local = np.empty(len(shares), PLACEMENT), np.empty((3, 4))
    count = slot = 0
    for fitting in fittings:
        car = fitting["car"]
        sunk_m = fitting["sinks_m"] * (1 - doings[car]["coal"])
        for index in range(-1, fitting["nodes"]):
            for i in range(3):
                for j in range(4):
                    local[i, j] = i == j
            if index >= 0:
                node = nodes[fitting["first_node"] + index]
                if node["drive"] <= Drive.DRIVERS.value:
                    radius_m = fitting["driver_radius_m"] if node["drive"] else fitting["wheel_radius_m"]
                    shares[slot] = rolled_m[car] / (2 * np.pi * radius_m * node["period"]) % 1.0
                else:
                    shares[slot] = _worked(shares[slot], node, _is_on(node["drive"], doings[car], wipes), elapsed_s)
                _step_cycle(local, node, shares[slot])
                if node["swivels"]:
                    _swivel(local, node["pivot"], poses[car])
            _place(rows[count], poses[car], local, fitting, sunk_m, fitting["model"] if index < 0 else PART_POSE)
            count += car != hidden_car
            slot += 1
    return rows[:count]
