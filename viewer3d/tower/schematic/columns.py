"""How far to the right everything is: as narrow as may be, with room for what stands on each road.

Each road is a chain of *knots*: its left joint, the bend where its body begins, its marks, the bend where it ends, and
its right joint. What shares a row keeps the order that it has on the ground, so no line runs into another.
"""

import math
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from common.arrays import F64
from viewer3d.tower.schematic.program import Program, Sum, less
from viewer3d.tower.schematic.roads import Joint, JointKind, Road
from viewer3d.tower.schematic.rows import ROW, Rows
from viewer3d.tower.schematic.stacking import SLIVER_M, Stack

SLOPE = 0.7
"""Across, for each half row up or down."""
BERTH = 4.6
"""The room for a train's name."""
_STANDING_M = 90.0
"""Track that is this long between two marks has that room."""

_BETWEEN_POINTS, _BETWEEN_MARKS, _BY_POINTS, _STUB, _CLEAR = 0.9, 1.3, 1.8, 1.6, 1.2
_BETWEEN_SIGNALS = 2.9
_LABEL_ROOM = {JointKind.EXIT: 7.0, JointKind.JUMP: 2.0}
_STEEP, _TOUCHING, _LINED_UP = 30.0, 200.0, 0.3
_ABREAST_M = 40.0


class Mark(NamedTuple):
    offset_m: float
    kind: Hashable
    """Marks of one kind that are abreast on the ground are lined up."""


class _Visit(NamedTuple):
    """A line's stay in one row."""

    from_m: float
    to_m: float
    left: Sum
    right: Sum
    ends: tuple[Joint | None, Joint | None]
    road: int


def choose_columns(
    roads: list[Road], marks: list[list[Mark]], stack: Stack, rows: Rows, is_link: list[bool]
) -> list[F64]:
    """For each road, (knots, 3): the offset along its way, x and y."""
    program = Program()
    joints = {joint: program.unknown() for joint in stack.chainage_m}
    chains = [
        _chain(program, road, marks[number], rows.of_road[number], rows, joints, is_link[number])
        for number, road in enumerate(roads)
    ]
    _keep_clear(program, roads, chains, stack, rows)
    _line_up(program, roads, marks, chains, stack)
    scissors = [pair for pair in stack.crossings if is_link[pair[0]] and is_link[pair[1]]]
    for first, second in scissors:
        for end in (0, -1):
            program.near(chains[first][end], chains[second][end], _STEEP)
    values = program.solve()
    values -= min(values[unknown] for unknown in joints.values())
    knots = [
        _knots(road, marks[number], values[chains[number]], rows.of_road[number], rows)
        for number, road in enumerate(roads)
    ]
    for number, own in enumerate(knots):
        if is_link[number] and (abs(own[-1, 2] - own[0, 2]) == ROW or any(number in pair for pair in scissors)):
            own[1:-1] = own[0]
    _run_exits_out(roads, knots)
    return knots


def _run_exits_out(roads: list[Road], knots: list[F64]) -> None:
    """To the edge of the drawing, where nothing is in the way."""
    boxes = np.array([(*own[:, 1:].min(axis=0), *own[:, 1:].max(axis=0)) for own in knots])
    left, top, right, bottom = boxes.T
    for road, own in zip(roads, knots, strict=True):
        for joint, end, far_ends, edge in (
            (road.left, own[:2], left, 0.0),
            (road.right, own[:-3:-1], right, right.max()),
        ):
            _, x, y = end[0]
            is_in_the_way = (top < y + ROW) & (bottom > y - ROW) & ((far_ends - x) * (edge - x) > 1e-6)
            if joint.kind is JointKind.EXIT and not is_in_the_way.any():
                end[:, 1] = edge


def _chain(
    program: Program, road: Road, marks: list[Mark], row: int, rows: Rows, joints: dict[Joint, int], is_link: bool
) -> list[int]:
    inner = [program.unknown() for _ in range(len(marks) + 2)]
    rises = [abs(row - rows.of_joint[joint]) for joint in (road.left, road.right)]
    for low, high, rise in ((joints[road.left], inner[0], rises[0]), (inner[-1], joints[road.right], rises[1])):
        program.apart(low, high, SLOPE * rise, _STEEP if rise else 2 * _TOUCHING)
    offsets_m = [road.from_m, *(mark.offset_m for mark in marks), road.to_m]
    for step, (gap_m, (low, high)) in enumerate(zip(np.diff(offsets_m).tolist(), pairwise(inner), strict=True)):
        ends = [joint.kind for joint, is_at in ((road.left, step == 0), (road.right, step == len(marks))) if is_at]
        is_bare = is_link or (not marks and gap_m < _STANDING_M and any(rises) and set(ends) == {JointKind.POINTS})
        is_repeat = not ends and marks[step - 1].kind == marks[step].kind
        least = 0.0 if is_bare else max(_room(gap_m, ends), _BETWEEN_SIGNALS * is_repeat)
        program.apart(low, high, least, _STEEP / 4 if is_link else 1 + 40 / (gap_m + 20))
    return [joints[road.left], *inner, joints[road.right]]


def _room(gap_m: float, ends: Sequence[JointKind]) -> float:
    """For a gap between marks, or between a mark and the joints at these ends."""
    if gap_m >= _STANDING_M or JointKind.EXIT in ends:
        return BERTH + _BETWEEN_MARKS + 0.6 * math.log2(max(gap_m / 400, 1))
    if JointKind.BUFFERS in ends:
        return _STUB
    return (_BETWEEN_MARKS, _BY_POINTS, _BETWEEN_POINTS)[len(ends)]


def _visits(number: int, road: Road, chain: list[int], stack: Stack, rows: Rows) -> Iterator[tuple[int, _Visit]]:
    row, body_m = rows.of_road[number], stack.bodies_m[number].tolist()
    left, right = (joint if rows.of_joint[joint] == row else None for joint in (road.left, road.right))
    from_m, to_m = (
        stack.chainage_m[joint] if joint else at_m for joint, at_m in zip((left, right), body_m, strict=True)
    )
    yield row, _Visit(from_m, to_m, {chain[1]: 1.0}, {chain[-2]: 1.0}, (left, right), number)
    for joint, (outer, inner), bend_m in zip((road.left, road.right), (chain[:2], chain[:-3:-1]), body_m, strict=True):
        start, joint_m = rows.of_joint[joint], stack.chainage_m[joint]
        for passed in range(start, row, 1 if row > start else -1):
            share = (passed - start) / (row - start)
            at_m, at = joint_m + share * (bend_m - joint_m), {outer: 1 - share, inner: share}
            own = joint if passed == start else None
            yield passed, _Visit(at_m, at_m, at, at, (own, own), number)


def _keep_clear(program: Program, roads: list[Road], chains: list[list[int]], stack: Stack, rows: Rows) -> None:
    in_row: dict[int, list[_Visit]] = {}
    for number, road in enumerate(roads):
        for row, visit in _visits(number, road, chains[number], stack, rows):
            in_row.setdefault(row, []).append(visit)
    for row, visits in in_row.items():
        visits.sort(key=lambda visit: visit[:2])
        before = visits[0]
        for visit in visits[1:]:
            if visit.to_m < before.to_m - SLIVER_M / 2:  # It crosses the road before, and must do so within its length.
                program.prefer(less(visit.left, before.left), _CLEAR, _STEEP / 2)
                program.prefer(less(before.right, visit.right), _CLEAR, _STEEP / 2)
                continue
            _separate(program, before, visit, stack)
            before = visit
        level = sorted(
            (visit for near in (row, row + 1) for visit in in_row.get(near, ()) if visit.to_m > visit.from_m),
            key=lambda visit: visit[:2],
        )
        for before, visit in pairwise(level):
            is_joined = roads[before.road].right == roads[visit.road].left
            if before.to_m <= visit.from_m and rows.of_road[before.road] != rows.of_road[visit.road] and not is_joined:
                program.prefer(less(visit.left, before.right), _CLEAR / 2, _STEEP / 2)


def _separate(program: Program, before: _Visit, visit: _Visit, stack: Stack) -> None:
    pair = before.road, visit.road
    if (before.ends[1] and before.ends[1] == visit.ends[0]) or pair[0] == pair[1]:
        return
    if {pair, pair[::-1]} & stack.crossings.keys() and not (before.ends[1] and visit.ends[0]):
        return
    labels = sum(_LABEL_ROOM.get(joint.kind, 0.0) for joint in (before.ends[1], visit.ends[0]) if joint)
    program.prefer(less(visit.left, before.right), _CLEAR + labels, _TOUCHING)


def _line_up(
    program: Program, roads: list[Road], marks: list[list[Mark]], chains: list[list[int]], stack: Stack
) -> None:
    of_kind: dict[Hashable, list[tuple[float, int, int]]] = {}
    for number, (road, chain) in enumerate(zip(roads, chains, strict=True)):
        ends_m = stack.chainage_m[road.left], stack.chainage_m[road.right]
        for mark, unknown in zip(marks[number], chain[2:], strict=False):
            at_m = float(np.interp(mark.offset_m, (road.from_m, road.to_m), ends_m))
            of_kind.setdefault(mark.kind, []).append((at_m, number, unknown))
        for end, (joint, at_m) in enumerate(zip((road.left, road.right), ends_m, strict=True)):
            if joint.kind in (JointKind.EXIT, JointKind.BUFFERS):
                of_kind.setdefault((joint.kind, end), []).append((at_m, number, chain[-end]))
    for alike in of_kind.values():
        for (from_m, road_number, low), (to_m, other, high) in pairwise(sorted(alike)):
            if to_m - from_m < _ABREAST_M and road_number != other:
                program.near(low, high, 10 * _LINED_UP)


def _knots(road: Road, marks: list[Mark], across: F64, row: int, rows: Rows) -> F64:
    """The bends take offsets in proportion, between the joint and the nearest mark."""
    down = np.array([rows.of_joint[road.left], *[row] * (len(marks) + 2), rows.of_joint[road.right]], float)
    drawn = np.cumsum(np.hypot(np.diff(across, prepend=across[0]), np.diff(down, prepend=down[0])) + 1e-6)
    known = [0, *range(2, len(marks) + 2), len(marks) + 3]
    offsets_m = np.interp(drawn, drawn[known], [road.from_m, *(mark.offset_m for mark in marks), road.to_m])
    return np.column_stack((offsets_m, across, down))
