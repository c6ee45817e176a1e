"""The moving parts of a vehicle's shape, found by the names that MSTS and Open Rails give them.

They all move by one rule: a table of poses over a cycle, and a `Drive` that says what steps through it, such as the
distance rolled or a door's switch. A part that rides on a bogie then swivels with it. Node 0 is the body, and every
other part moves with its nearest moving ancestor.
"""

import math
import re
from collections.abc import Iterator, Sequence
from enum import IntEnum

import msgspec
import numpy as np

from common.arrays import F64, Records
from common.coordinates import rotation_from_angles
from msts.shape_records import Motion, Shape
from viewer3d.scenery.poses import keyed_poses, lineage, local_poses, shape_poses
from viewer3d.trains.landmarks import Landmarks, landmarks_of


class Drive(IntEnum):
    WHEELS = 0
    DRIVERS = 1
    """The driving wheels, which have their own radius."""
    PANTOGRAPH = 2
    LEFT_DOORS = 3
    RIGHT_DOORS = 4
    MIRRORS = 5
    WIPERS = 6
    """From here on they loop, and finish their cycle when switched off."""
    BELL = 7
    FAN = 8


ORIGIN_ABOVE_LINE_M = 0.275
PHASES = 32
NODE = np.dtype(
    [
        ("cycle", "f4", (PHASES + 1, 3, 4)),  # From rest, in the car's space. The last ends the cycle.
        ("drive", "i4"),
        ("period", "f4"),  # Turns of a wheel to one cycle, or else seconds.
        ("most", "f4"),  # The share of its travel at which it stops.
        ("swivels", "?"),
        ("pivot", "f4", 3),
    ]
)

_BOGIE = re.compile(r"BOGIE(\d?|\d_.*)", re.IGNORECASE)
_WHEELS = re.compile(r"WHEELS(\d{1,3})", re.IGNORECASE)
_NAMES = [
    (re.compile(pattern, re.IGNORECASE), drive)
    for pattern, drive in (
        ("PANTO", Drive.PANTOGRAPH),
        ("DOOR_[A-C]", Drive.RIGHT_DOORS),
        ("DOOR_[D-F]", Drive.LEFT_DOORS),
        ("MIRROR", Drive.MIRRORS),
        ("WIPER", Drive.WIPERS),
        ("ORTSBELL", Drive.BELL),
        (r"FAN|ORTSITEM\dCONTINUOUS", Drive.FAN),
        ("DOOR|UNLOADINGPARTS|ORTS", None),
    )
]
"""How labels start. A part with keys and none of these above it is running gear; those of the last row keep still."""
_FRAMES_PER_TURN_PER_RATE = 8 / 30
_WIPER_FRAMES_PER_S_PER_RATE = 1.5 / 30
_FAN_FRAMES_PER_S = 8.0
_LONGEST_S = 8.0
"""Doors and pantographs run at a frame a second, but some were made with scores of frames."""
_FANS_ABOVE_M = 3.0
_PHASE = np.linspace(0, 1, PHASES + 1)


class Rig(msgspec.Struct, frozen=True):
    nodes: Records
    """Of `NODE`, from node 1 on."""
    landmarks: Landmarks
    pantograph_tops_m: tuple[float, ...] = ()
    """At each phase of rising."""
    lights_up: bool = False
    """It has windows that are lit at night."""

    def under_wire(self, height_m: float) -> "Rig":
        """With its pantograph stopping at a wire so far above the shape's origin."""
        if not self.pantograph_tops_m or height_m <= self.pantograph_tops_m[0]:
            return self
        nodes = self.nodes.copy()
        tops_m = np.maximum.accumulate(self.pantograph_tops_m)
        if height_m < tops_m[-1]:
            nodes["most"][nodes["drive"] == Drive.PANTOGRAPH] = np.interp(height_m, tops_m, _PHASE)
        return msgspec.structs.replace(self, nodes=nodes)


def rig_of(shape: Shape, bell_frames_per_s: float = 8.0) -> tuple[Rig, list[int]]:
    """Also returns the node that carries each of the shape's parts."""
    parents, local = shape.lod_controls[0][0].parents, local_poses(shape)
    rest = shape_poses(local, parents)
    wheels = {part: named[1] for part, label in enumerate(shape.labels) if part and (named := _WHEELS.fullmatch(label))}
    bogies = {part for part, label in enumerate(shape.labels) if part and _BOGIE.fullmatch(label)}
    bogie_of = [next((link for link in lineage(part, parents) if link in bogies), None) for part in range(len(parents))]

    moves = {part: (np.tile(np.eye(3, 4), (PHASES + 1, 1, 1)), Drive.WHEELS, 1.0) for part in bogies}
    for part, number in wheels.items():
        if rest[part][1, 3] < _FANS_ABOVE_M:
            drives = bogie_of[part] is None and len(number) == 1
            moves[part] = _spun(rest[part][:3, 3]), Drive.DRIVERS if drives else Drive.WHEELS, 1.0
    unkeyed = bogies | {part for part, number in wheels.items() if len(number) > 1}
    for drive, motions in _keyed(shape, parents, rest, unkeyed).items():
        frames = max(float(keys.frames[-1]) for m in motions for keys in (m.rotation, m.position) if keys)
        if frames > 0:
            keyed = {m.matrix: keyed_poses(local[m.matrix], m, _PHASE * frames) for m in motions}
            posed, period = shape_poses(local, parents, keyed), _period(drive, frames, shape, bell_frames_per_s)
            moves |= {part: ((posed[part] @ np.linalg.pinv(rest[part]))[:, :3], drive, period) for part in keyed}

    numbers = {part: index + 1 for index, part in enumerate(sorted(moves))}
    nodes = np.zeros(len(moves), NODE)
    for part, number in numbers.items():
        bogie = bogie_of[part]
        nodes[number - 1] = (*moves[part], 1.0, bogie is not None, rest[bogie or 0][:3, 3])
    node_of = [next((numbers[k] for k in lineage(part, parents) if k in numbers), 0) for part in range(len(parents))]
    corners = list(_corners(shape, rest, node_of))
    return Rig(nodes, landmarks_of([each for _, each in corners]), _pantograph_tops_m(nodes, corners)), node_of


def _keyed(shape: Shape, parents: Sequence[int], rest: list[F64], unkeyed: set[int]) -> dict[Drive, list[Motion]]:
    """The motions that each drive works. Of several pantographs, only the first is raised."""
    worked: dict[Drive, list[Motion]] = {}
    for motion in shape.animation.motions if shape.animation else ():
        labels = [shape.labels[link] for link in lineage(motion.matrix, parents)]
        drive = next((drive for label in labels for name, drive in _NAMES if name.match(label)), Drive.DRIVERS)
        if drive in (Drive.LEFT_DOORS, Drive.RIGHT_DOORS) and abs(x_m := rest[motion.matrix][0, 3]) > 0.8:
            drive = Drive.RIGHT_DOORS if x_m > 0 else Drive.LEFT_DOORS  # Modellers disagree about the letters.
        if drive is not None and motion.matrix and motion.matrix not in unkeyed:
            worked.setdefault(drive, []).append(motion)
    if arms := worked.get(Drive.PANTOGRAPH):
        digits = [_pantograph_digit([shape.labels[link] for link in lineage(arm.matrix, parents)]) for arm in arms]
        worked[Drive.PANTOGRAPH] = [arm for arm, digit in zip(arms, digits, strict=True) if digit == min(digits)]
    return worked


def _pantograph_digit(labels: list[str]) -> str:
    return next((found[1] for label in labels if (found := re.match(r"(?i)PANTO.*?([1-4])", label))), "1")


def _period(drive: Drive, frames: float, shape: Shape, bell_frames_per_s: float) -> float:
    rate = (shape.animation and shape.animation.frames_per_s) or 30
    if drive == Drive.DRIVERS:
        return frames / (_FRAMES_PER_TURN_PER_RATE * rate)
    speeds = {
        Drive.WIPERS: _WIPER_FRAMES_PER_S_PER_RATE * rate,
        Drive.BELL: bell_frames_per_s,
        Drive.FAN: _FAN_FRAMES_PER_S,
    }
    return min(frames / max(speeds.get(drive, 1.0), 0.1), _LONGEST_S)


def _corners(shape: Shape, rest: list[F64], node_of: list[int]) -> Iterator[tuple[int, F64]]:
    """The node and the triangles, at rest, of each primitive of the nearest level."""
    level = shape.lod_controls[0][0]
    for primitive in level.primitives:
        pose = rest[primitive.matrix]
        corners = level.positions[primitive.indices] @ pose[:3, :3].T + pose[:3, 3]
        yield node_of[primitive.matrix], corners.reshape(-1, 3, 3)


def _pantograph_tops_m(nodes: Records, corners: list[tuple[int, F64]]) -> tuple[float, ...]:
    tops_m = [
        (each.reshape(-1, 3) @ heights[:, :3].T + heights[:, 3]).max(axis=0)
        for node, each in corners
        if node and len(each) and nodes["drive"][node - 1] == Drive.PANTOGRAPH
        for heights in [nodes["cycle"][node - 1, :, 1]]
    ]
    return tuple(np.max(tops_m, axis=0).tolist()) if tops_m else ()


def _spun(centre: F64) -> F64:
    """About the car's own X, not the part's: wheelsets are often modelled turned round with their bogie."""
    turn = rotation_from_angles(np.outer(_PHASE * math.tau, (1, 0, 0)))
    return np.concatenate([turn, (centre - turn @ centre)[..., None]], axis=-1)
