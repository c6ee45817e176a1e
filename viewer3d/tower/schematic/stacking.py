"""Which road lies above which, read from the ground.

Every joint gets a *chainage*: metres along the area, so that places side by side have about the same. Two roads that
share some chainage must be drawn one above the other, and their real positions say which. Where two really cross, at a
diamond or a flyover, the one whose points are nearer does so on its diagonal, before its level *body* begins.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from common.arrays import F64
from viewer3d.tower.schematic.program import Program
from viewer3d.tower.schematic.roads import Joint, JointKind, Road, Tie

SLIVER_M = 0.01
_SHORTEST_M = 1.0
_SAMPLES = np.linspace(0.1, 0.9, 7)
_NEXT_TRACK_M = 4.0
_FORK_M = 30.0
_CROSSING_CLEAR_M = 2.0
_SIDE_ROAD_SHARE = 0.1
"""The side road of some points seems this much nearer to them, in choosing which of two roads crosses the other."""


class Stack(NamedTuple):
    chainage_m: dict[Joint, float]
    bodies_m: F64
    """(roads, 2): the chainages between which each is level."""
    pairs: list[tuple[int, int]]
    """The upper and the lower. They never go round in a circle, and those that follow from others may be left out."""
    under: list[int]
    """For each road, a bit for every road that is below it."""
    crossings: dict[tuple[int, int], float]
    """By a road and the one that it crosses, the chainage."""


def stack_roads(roads: list[Road], ties: list[Tie], is_link: list[bool]) -> Stack:
    """Links are drawn as bare diagonals, so two that cross need no order."""
    chainage_m = _chainages_m(roads, ties)
    ends_m = np.array([(chainage_m[road.left], chainage_m[road.right]) for road in roads])
    bodies_m, crossings = ends_m + np.array([SLIVER_M, -SLIVER_M]), {}
    for road, other, share, end in _crossings(roads):
        crossings[road, other] = at_m = float(np.interp(share, (0, 1), ends_m[road]))
        if is_link[road] and is_link[other]:
            continue
        start_m, end_m = bodies_m[road]
        clear_m = at_m + (-_CROSSING_CLEAR_M if end else _CROSSING_CLEAR_M)
        bodies_m[road, end] = np.clip(clear_m, start_m + SLIVER_M * end, end_m - SLIVER_M * (not end))
    stack = Stack(chainage_m, bodies_m, [], [0] * len(roads), crossings)
    forks = [pair for pair in _forks(roads) if not {pair, pair[::-1]} & crossings.keys()]
    for upper, lower in (*forks, *_side_by_side(roads, ends_m, bodies_m)):
        if not (is_link[upper] and is_link[lower] and {(upper, lower), (lower, upper)} & crossings.keys()):
            _put_above(stack, upper, lower)
    return stack


def _put_above(stack: Stack, upper: int, lower: int) -> None:
    """Unless surer pairs have settled it."""
    under = stack.under
    if not (under[upper] >> lower & 1 or under[lower] >> upper & 1):
        stack.pairs.append((upper, lower))
        gained = under[lower] | 1 << lower
        for road, below in enumerate(under):
            if road == upper or below >> upper & 1:
                under[road] |= gained


def _chainages_m(roads: list[Road], ties: list[Tie]) -> dict[Joint, float]:
    program = Program()
    joints = dict.fromkeys(joint for road in roads for joint in (road.left, road.right))
    at = {joint: program.unknown() for joint in joints}
    for road in roads:
        length_m = max(road.length_m, _SHORTEST_M)
        program.apart(at[road.left], at[road.right], max(length_m / 4, _SHORTEST_M))
        turns = JointKind.TURN in (road.left.kind, road.right.kind)
        program.near(at[road.left], at[road.right], (0.01 if turns else 1) / length_m**0.5, length_m)
    for (first, second), gap_m in ties:
        program.near(at[first], at[second], 1.0, gap_m)
    values = program.solve()
    return {joint: float(values[unknown]) for joint, unknown in at.items()}


def _cross(first: F64, second: F64) -> F64:
    """Positive if the second points to the left of the first."""
    return np.asarray(first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0])


def _at(road: Road, shares: F64) -> F64:
    steps = shares * (len(road.line_m) - 1)
    before = np.clip(steps.astype(int), 0, len(road.line_m) - 2)
    return np.asarray(road.line_m[before] + (steps - before)[..., None] * np.diff(road.line_m, axis=0)[before])


def _forks(roads: list[Road]) -> Iterator[tuple[int, int]]:
    """The upper and lower road on the same side of each set of points."""
    for end in range(2):
        at: dict[Joint, list[int]] = {}
        for number, road in enumerate(roads):
            at.setdefault((road.left, road.right)[end], []).append(number)
        for joint, numbers in at.items():
            for first, second in combinations(numbers if joint.kind is JointKind.POINTS else (), 2):
                reach_m = min(roads[first].length_m, roads[second].length_m, _FORK_M)
                legs_m = [
                    np.diff(_at(road, np.abs(end - np.array([0, reach_m / max(road.length_m, SLIVER_M)]))), axis=0)[0]
                    for road in (roads[first], roads[second])
                ]
                yield (second, first) if (_cross(*legs_m) > 0) != end else (first, second)


def _side_by_side(roads: list[Road], ends_m: F64, bodies_m: F64) -> list[tuple[int, int]]:
    """The upper and lower of every two whose bodies share some chainage, the nearest together first."""
    from_m, to_m = np.maximum.outer(bodies_m[:, 0], bodies_m[:, 0]), np.minimum.outer(bodies_m[:, 1], bodies_m[:, 1])
    pairs = np.argwhere(np.triu(from_m < to_m, 1))
    shared_m = from_m[*pairs.T][:, None] + (to_m - from_m)[*pairs.T][:, None] * _SAMPLES
    points_m, ahead = np.zeros((2, 2, len(pairs), len(_SAMPLES), 2))
    for number, road in enumerate(roads):
        rows, sides = np.nonzero(pairs == number)
        shares = np.interp(shared_m[rows], ends_m[number], (0, 1))
        points_m[sides, rows] = _at(road, shares)
        steps_m = _at(road, shares + 1e-4) - points_m[sides, rows]
        ahead[sides, rows] = steps_m / np.maximum(np.linalg.norm(steps_m, axis=-1, keepdims=True), 1e-12)
    between_m = points_m[1] - points_m[0]
    away_m = np.linalg.norm(between_m, axis=-1)
    votes = (_cross(ahead.sum(axis=0), between_m) / np.maximum(away_m, _NEXT_TRACK_M) ** 2).sum(axis=1)
    ordered = np.where(votes[:, None] > 0, pairs[:, ::-1], pairs)
    return [(upper, lower) for upper, lower in ordered[np.argsort(away_m.mean(axis=1), kind="stable")].tolist()]


def _crossings(roads: list[Road]) -> Iterator[tuple[int, int, float, int]]:
    """The road that crosses, the other, the share of the way along the first, and the end with its nearer points."""
    low_m, high_m = (np.array([pick(road.line_m, axis=0) for road in roads]) for pick in (np.min, np.max))
    touching = (low_m[:, None] < high_m).all(axis=2)
    for pair in np.argwhere(np.triu(touching & touching.T, 1)).tolist():
        first, second = (roads[number] for number in pair)
        if {first.left, first.right} & {second.left, second.right} or not (shares := _meeting(first, second)):
            continue
        choices = [
            (
                (road.left, road.right)[end].kind is not JointKind.POINTS,
                abs(end - share) * road.length_m * (_SIDE_ROAD_SHARE if road.diverges[end] else 1),
                side,
                end,
            )
            for side, (road, share) in enumerate(zip((first, second), shares, strict=True))
            for end in range(2)
        ]
        *_, side, end = min(choices)
        yield pair[side], pair[1 - side], shares[side], end


def _meeting(first: Road, second: Road) -> tuple[float, float] | None:
    """The share of the way along each at which they cross."""
    steps_m, others_m = np.diff(first.line_m, axis=0)[:, None], np.diff(second.line_m, axis=0)
    between_m = second.line_m[:-1] - first.line_m[:-1, None]
    with np.errstate(divide="ignore", invalid="ignore"):
        own, other = (_cross(between_m, each) / _cross(steps_m, others_m) for each in (others_m, steps_m))
    found = np.argwhere((own >= 0) & (own < 1) & (other >= 0) & (other < 1))
    if len(found) % 2 == 0:
        return None
    step, other_step = found[0]
    return (step + own[step, other_step]) / len(steps_m), (other_step + other[step, other_step]) / len(others_m)
