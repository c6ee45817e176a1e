"""The moving structure of a shape, for `msts.shape`: its matrices, their hierarchy and their animation keys."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from common.arrays import F32, frozen
from common.warnings_log import warn_salvaged
from msts.binary_blocks import Node
from msts.shape_records import Animation, Keys, Motion

LARGEST_M = 1e7
"""A number beyond this is damage, and would overflow when it is transformed."""

_MOST_FRAMES = 10_000_000
_USUAL_FRAMES_PER_S = 30
_AT_REST = (1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0)


def read_matrices(node: Node, file: Path, *, drop_root_translation: bool) -> tuple[tuple[str, ...], F32]:
    """Labels and (n, 3, 4) matrices. MSTS ignores the translation of the root, and content relies on that."""
    parts = node.all("matrix") or [Node("matrix", _AT_REST, label="MAIN")]
    stored = np.array([(*part.values, *_AT_REST[len(part.values) :]) for part in parts], np.float32)
    if not np.abs(stored).max() < LARGEST_M:
        warn_salvaged(file, "a matrix holds an unusable number; leaving that part where its parent is")
        stored[~(np.abs(stored) < LARGEST_M).all(axis=1)] = _AT_REST
    if drop_root_translation:
        stored[0, 9:] = 0
    return tuple(part.label for part in parts), frozen(stored.reshape(-1, 4, 3).transpose(0, 2, 1).copy())


def repaired_parents(hierarchy: Sequence[int], parts: int, file: Path) -> tuple[int, ...]:
    """A parent for each part. One whose parent is not there, or would close a cycle, becomes a root."""
    # Exporters give the parts that a distant level leaves out a parent of -2.
    listed = [max(parent, -1) for parent in hierarchy[:parts]] + [-1] * (parts - len(hierarchy))
    parents = [parent if parent < parts else -1 for parent in listed]
    reached_from = [-1] * parts
    for start in range(parts):
        child, part = start, start
        while part >= 0 and reached_from[part] < 0:
            reached_from[part] = start
            child, part = part, parents[part]
        if part >= 0 and reached_from[part] == start:
            parents[child] = -1
    if parents != listed:
        warn_salvaged(file, "a part's parent is not there or is its own descendant; treating the part as a root")
    return tuple(parents)


def read_animation(node: Node, parts: int, file: Path) -> Animation | None:
    """Animation nodes belong to matrices by position, not by name."""
    if not node.name:
        return None
    motions = []
    for matrix, part in enumerate(node["anim_nodes"].children[:parts]):
        controllers = part["controllers"]
        rotation = _keys(controllers["tcb_rot"].children, 4, file)
        position = _keys(controllers["linear_pos"].children or controllers["tcb_pos"].children, 3, file)
        if rotation or position:
            motions.append(Motion(matrix, _with_unit_quaternions(rotation) if rotation else None, position))
    frames, frames_per_s = (min(max(node.value(index, 0), 0), _MOST_FRAMES) for index in (0, 1))
    return Animation(frames, frames_per_s or _USUAL_FRAMES_PER_S, tuple(motions))


def _keys(keys: Sequence[Node], width: int, file: Path) -> Keys | None:
    if not keys:
        return None
    names = ("tcb_key", "slerp_rot", "linear_key")
    rows = [key.values[: width + 1] for key in keys if key.name in names and len(key.values) > width]
    table = np.array(rows, np.float32).reshape(-1, width + 1)
    table = table[(np.abs(table) < LARGEST_M).all(axis=1)]
    if len(table) < len(keys):
        warn_salvaged(file, "an animation key is unusable; leaving it out")
    table = table[np.argsort(table[:, 0], kind="stable")]
    return Keys(frozen(table[:, 0].copy()), frozen(table[:, 1:].copy())) if len(table) else None


def _with_unit_quaternions(keys: Keys) -> Keys:
    lengths = np.linalg.norm(keys.values, axis=1, keepdims=True)
    no_turn = np.array((0, 0, 0, 1), np.float32)
    return Keys(keys.frames, frozen(np.where(lengths > 1e-12, keys.values / lengths, no_turn)))
