"""The height of every road and joint: in their order, as close as they may be, with the through lines straight.

Heights count downwards in half rows, so that a crossover has a place of its own between two tracks.
"""

from graphlib import TopologicalSorter
from typing import NamedTuple

from viewer3d.tower.schematic.program import Program
from viewer3d.tower.schematic.roads import Joint, JointKind, Road
from viewer3d.tower.schematic.stacking import Stack

ROW = 2
_BEND_THROUGH, _BEND_STRAIGHT, _BEND_SIDE, _BEND_PLAIN = 24.0, 3.0, 1.0, 60.0
"""What a bend costs: in a through line, in the straight road of some points, in their side road, and on plain track."""
_PULL = 0.02


class Rows(NamedTuple):
    of_road: list[int]
    of_joint: dict[Joint, int]


def choose_rows(roads: list[Road], stack: Stack, is_link: list[bool]) -> Rows:
    program, through = Program(), _through_lines(roads)
    bodies = [program.unknown() for _ in roads]
    joints = {joint: program.unknown() for joint in stack.chainage_m}
    for upper, lower in stack.pairs:
        program.apart(bodies[upper], bodies[lower], 1 if is_link[upper] or is_link[lower] else ROW, _PULL)
    for end in range(2):
        at: dict[Joint, list[int]] = {}
        for number, road in enumerate(roads):
            joint = (road.left, road.right)[end]
            at.setdefault(joint, []).append(number)
            program.near(bodies[number], joints[joint], _bend_cost(road, end, number in through, is_link[number]))
        for joint, (first, *others) in at.items():
            for second in others:
                upper, lower = (first, second) if stack.under[first] >> second & 1 else (second, first)
                turns = joint.kind is JointKind.TURN
                program.prefer({joints[joint]: 1, bodies[upper]: -1}, turns, _BEND_PLAIN)
                program.prefer({bodies[lower]: 1, joints[joint]: -1}, turns, _BEND_PLAIN)
    heights = [round(value) for value in program.solve().tolist()]
    top = min(heights[body] for body in bodies)
    return Rows([heights[body] - top for body in bodies], {joint: heights[at] - top for joint, at in joints.items()})


def _bend_cost(road: Road, end: int, is_through: bool, is_link: bool) -> float:
    kind = (road.left, road.right)[end].kind
    if is_link or kind is JointKind.TURN:
        return _BEND_SIDE / 2
    if kind is not JointKind.POINTS:
        return _BEND_PLAIN
    return _BEND_SIDE if road.diverges[end] else _BEND_THROUGH if is_through else _BEND_STRAIGHT


def _through_lines(roads: list[Road]) -> set[int]:
    """The roads of the straightest way from each exit across to another, or else to the furthest buffers."""
    through = set[int]()
    for ends in ([(road.left, road.right) for road in roads], [(road.right, road.left) for road in roads]):
        leaving, sorter = dict[Joint, list[int]](), TopologicalSorter[Joint]()
        for number, (start, end) in enumerate(ends):
            leaving.setdefault(start, []).append(number)
            sorter.add(start, end)
        best: dict[Joint, tuple[bool, int, float, tuple[int, ...]]] = {}
        for joint in sorter.static_order():
            choices = [
                (is_short, turns + sum(roads[number].diverges), less_m - roads[number].length_m, (number, *rest))
                for number in leaving.get(joint, ())
                for is_short, turns, less_m, rest in [best[ends[number][1]]]
            ]
            best[joint] = min(choices, default=(joint.kind is not JointKind.EXIT, 0, 0.0, ()))
            through.update(best[joint][3] if joint.kind is JointKind.EXIT else ())
    return through
