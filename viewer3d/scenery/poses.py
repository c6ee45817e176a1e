"""Where a shape's parts are, from its hierarchy of matrices and its animation keys."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from common.arrays import F64
from common.coordinates import rotation_from_quaternion
from msts.shape_records import Keys, Motion, Shape


def local_poses(shape: Shape) -> F64:
    """(parts, 4, 4), each in its parent's space, at frame 0: a part with keys need not be modelled where they start."""
    poses = np.zeros((len(shape.matrices), 4, 4))
    poses[:, :3], poses[:, 3, 3] = shape.matrices, 1
    for motion in shape.animation.motions if shape.animation else ():
        poses[motion.matrix] = keyed_poses(poses[motion.matrix], motion, np.zeros(1))[0]
    return poses


def keyed_poses(rest: F64, motion: Motion, frames: F64) -> F64:
    """(frames, 4, 4)."""
    poses = np.tile(rest, (len(frames), 1, 1))
    if motion.rotation:
        poses[:, :3, :3] = rotation_from_quaternion(_slerp(motion.rotation, frames))
    if keys := motion.position:
        poses[:, :3, 3] = np.stack([np.interp(frames, keys.frames, axis) for axis in keys.values.T], axis=1)
    return poses


def shape_poses(local: F64, parents: Sequence[int], moved: Mapping[int, F64] | None = None) -> list[F64]:
    """Each part in the shape's own space. `moved` replaces local poses with stacks, which pass to their children."""
    poses: dict[int, F64] = {}
    for part in range(len(parents)):
        for link in reversed([link for link in lineage(part, parents) if link not in poses]):
            own = (moved or {}).get(link, local[link])
            poses[link] = own if parents[link] < 0 else poses[parents[link]] @ own
    return [poses[part] for part in range(len(parents))]


def lineage(part: int, parents: Sequence[int]) -> Iterator[int]:
    """The part, its parent, and so on to the root."""
    while part >= 0:
        yield part
        part = parents[part]


def _slerp(keys: Keys, frames: F64) -> F64:
    """Not normalised."""
    place = np.interp(frames, keys.frames, np.arange(len(keys.frames)))
    index = place.astype(np.intp)
    start, end = keys.values[index], keys.values[np.minimum(index + 1, len(keys.frames) - 1)]
    cosine = (start * end).sum(axis=1, keepdims=True, dtype=np.float64)
    angle_r, fraction = np.arccos(np.minimum(np.abs(cosine), 1 - 1e-9)), (place - index)[:, None]
    return np.asarray(start * np.sin((1 - fraction) * angle_r) + end * np.copysign(np.sin(fraction * angle_r), cosine))
