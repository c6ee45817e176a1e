"""The moving parts of a vehicle's shape, found by the names that MSTS gives them.

Wheels and rods all move by one rule: a table of poses over a cycle, which the distance rolled steps through. A part
that rides on a bogie then swivels with it. Node 0 is the body, and every other part moves with its nearest moving
ancestor.
"""

import math
import re

import msgspec
import numpy as np

from common.arrays import F64, Records
from common.coordinates import rotation_from_angles
from msts.shape_records import Motion, Shape
from viewer3d.scenery.poses import keyed_poses, lineage, local_poses, shape_poses

PHASES = 32
NODE = np.dtype(
    [
        ("cycle", "f4", (PHASES + 1, 3, 4)),  # From rest, in the car's space. The last closes the cycle.
        ("turns", "f4"),  # Of a wheel, to one cycle.
        ("driven", "?"),  # By the driving wheels, which have their own radius.
        ("swivels", "?"),
        ("pivot", "f4", 3),
    ]
)

_BOGIE = re.compile(r"BOGIE(\d?|\d_.*)", re.IGNORECASE)
_WHEELS = re.compile(r"WHEELS(\d{1,3})", re.IGNORECASE)
_NOT_RUNNING_GEAR = re.compile(r"PANTO|WIPER|DOOR|MIRROR|UNLOADINGPARTS|ORTS", re.IGNORECASE)
_FRAMES_PER_TURN_PER_RATE = 8 / 30
_FANS_ABOVE_M = 3.0


class Rig(msgspec.Struct, frozen=True):
    nodes: Records
    """Of `NODE`, from node 1 on."""


def rig_of(shape: Shape) -> tuple[Rig, list[int]]:
    """Also returns the node that carries each of the shape's parts."""
    parents, local = shape.lod_controls[0][0].parents, local_poses(shape)
    rest = shape_poses(local, parents)
    wheels = {part: named[1] for part, label in enumerate(shape.labels) if part and (named := _WHEELS.fullmatch(label))}
    bogies = {part for part, label in enumerate(shape.labels) if part and _BOGIE.fullmatch(label)}
    axles = {part for part in wheels if rest[part][1, 3] < _FANS_ABOVE_M}
    gear = [m for m in _running_gear(shape, parents) if m.matrix not in bogies and len(wheels.get(m.matrix, "")) < 2]

    last_frame = max((float(keys.frames[-1]) for m in gear for keys in (m.rotation, m.position) if keys), default=0.0)
    frames_per_turn = _FRAMES_PER_TURN_PER_RATE * (shape.animation.frames_per_s if shape.animation else 0) or 8.0
    phase = np.linspace(0, 1, PHASES + 1)
    keyed = {m.matrix: keyed_poses(local[m.matrix], m, phase * last_frame) for m in gear if last_frame > 0}
    posed = shape_poses(local, parents, keyed)

    moving = sorted({*bogies, *axles, *keyed})
    nodes = np.zeros(len(moving), NODE)
    for node, part in zip(nodes, moving, strict=True):
        spins = part in axles and part not in keyed
        cycle = _spun(rest[part][:3, 3], phase) if spins else posed[part] @ np.linalg.pinv(rest[part])
        node["cycle"] = cycle[..., :3, :]
        node["turns"] = last_frame / frames_per_turn if part in keyed else 1.0
        bogie = next((link for link in lineage(part, parents) if link in bogies), None)
        node["driven"] = part in keyed or (bogie is None and len(wheels.get(part, "")) == 1)
        if bogie is not None:
            node["swivels"], node["pivot"] = True, rest[bogie][:3, 3]
    numbers = {part: index + 1 for index, part in enumerate(moving)}
    node_of = [next((numbers[k] for k in lineage(part, parents) if k in numbers), 0) for part in range(len(parents))]
    return Rig(nodes), node_of


def _running_gear(shape: Shape, parents: tuple[int, ...]) -> list[Motion]:
    return [
        motion
        for motion in (shape.animation.motions if shape.animation else ())
        if motion.matrix and not any(_NOT_RUNNING_GEAR.match(shape.labels[k]) for k in lineage(motion.matrix, parents))
    ]


def _spun(centre: F64, phase: F64) -> F64:
    """About the car's own X, not the part's: wheelsets are often modelled turned round with their bogie."""
    turn = rotation_from_angles(np.outer(phase * math.tau, (1, 0, 0)))
    return np.concatenate([turn, (centre - turn @ centre)[..., None]], axis=-1)
