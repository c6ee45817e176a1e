"""Makes an area's `Diagram`: lays and stacks its roads, chooses rows and columns, and puts everything in place."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from common.arrays import F64
from simulator.tower.views import Area, Gate, GateKind, Span
from simulator.track.graph import NONE
from simulator.track.layout import Layout
from viewer3d.flat.platform_side import room_beside_m
from viewer3d.tower.schematic.columns import BERTH, Mark, choose_columns
from viewer3d.tower.schematic.diagram import APPROACH_M, Diagram, Points, Spot, Strip
from viewer3d.tower.schematic.roads import JointKind, Road, Tie, lay_roads, plan_points_m, run_m
from viewer3d.tower.schematic.rows import choose_rows
from viewer3d.tower.schematic.stacking import stack_roads

_LONGEST_LINK_M = 400.0
_SAME_PLACE_M = 0.5
_MOST_TRIES, _ROADS_TRIED = 16, 400
_ENTRANCES = GateKind.SIGNAL, GateKind.MARKER


def draw_area(layout: Layout, area: Area) -> Diagram:
    """A wye can be cut open at any of its sides, so if the first choice makes lines cross, others are tried."""
    drawn = []
    for attempt in range(min(_MOST_TRIES, 1 + _ROADS_TRIED // len(area.track))):
        roads, ties = lay_roads(layout, area.track, attempt)
        diagram, crossings = _draw(layout, area, roads, ties)
        drawn.append((needless := _crossings(diagram.track) - crossings, diagram))
        if needless <= 0 or not any(JointKind.TURN in (road.left.kind, road.right.kind) for road in roads):
            break
    return min(drawn, key=lambda each: (each[0], each[1].track.shape[1]))[1]


def _crossings(track: F64) -> int:
    """Of two segments, each of which has its ends on either side of the other."""
    x, y, next_x, next_y = track
    first, last = (
        (next_x - x) * (down[:, None] - y) - (next_y - y) * (across[:, None] - x)
        for across, down in ((x, y), (next_x, next_y))
    )
    straddles = first * last < -1e-9
    return int((straddles & straddles.T).sum()) // 2


def _draw(layout: Layout, area: Area, roads: list[Road], ties: list[Tie]) -> tuple[Diagram, int]:
    """Also how many times the roads cross on the ground."""
    marks = [_marks(road, area) for road in roads]
    is_link = [
        not own and NONE not in road.exits and any(road.diverges) and road.length_m < _LONGEST_LINK_M
        for road, own in zip(roads, marks, strict=True)
    ]
    stack = stack_roads(roads, ties, is_link)
    rows = choose_rows(roads, stack, is_link)
    is_diagonal = [
        link and _slopes(row, rows.of_joint[road.left], rows.of_joint[road.right])
        for road, row, link in zip(roads, rows.of_road, is_link, strict=True)
    ]
    if is_diagonal != is_link:  # Those that have to run level need a row of their own.
        rows = choose_rows(roads, stack, is_diagonal)
    chains = choose_columns(roads, marks, stack, rows, is_diagonal)
    lines = _lines(roads, chains)
    corners = [_corners(knots) for knots in chains]
    track = _segments(corners)
    diagram = Diagram(
        lines, track, {}, _points(roads, corners), [], [], [], [], list(_berths(chains)), -1, run_m(roads)
    )
    for gate in area.gates:
        if spot := _spot(lines.get(gate.way, []), gate):
            diagram.gates[gate.number] = spot
    _add_ends(diagram, roads, corners)
    _add_names(diagram, layout, area, _segments([road.line_m for road in roads]))
    return diagram._replace(signal_side=_signal_side(diagram, area)), len(stack.crossings)


def _segments(lines: list[F64]) -> F64:
    return np.vstack([np.hstack((line[:-1], line[1:])) for line in lines]).T


def _marks(road: Road, area: Area) -> list[Mark]:
    """Its signals and the ends of its platforms, from left to right."""
    places = [(gate.way, gate.offset_m, "gate") for gate in area.gates if gate.kind in _ENTRANCES]
    for way, from_m, to_m in (each.span for each in area.roads if each.is_platform):
        places += [(way, from_m, "platform"), (way ^ 1, road.layout.graph.length_m[way] - to_m, "platform")]
    marks = []
    for way, offset_m, kind in places:
        along_m = offset_m if way == road.way else road.layout.graph.length_m[way] - offset_m
        if way >> 1 == road.way >> 1 and road.from_m - _SAME_PLACE_M <= along_m <= road.to_m + _SAME_PLACE_M:
            inside_m = min(_SAME_PLACE_M, road.length_m) / 4
            at_m = min(max(float(along_m), road.from_m + inside_m), road.to_m - inside_m)
            marks.append(Mark(at_m, (kind, way == road.way)))
    return sorted(marks, key=lambda mark: mark.offset_m)


def _slopes(row: int, left_row: int, right_row: int) -> bool:
    return left_row != right_row and min(left_row, right_row) <= row <= max(left_row, right_row)


def _lines(roads: list[Road], chains: list[F64]) -> dict[int, list[F64]]:
    lines: dict[int, list[F64]] = {}
    for road, knots in zip(roads, chains, strict=True):
        knots[:2, 0] -= APPROACH_M * (road.left.kind is JointKind.EXIT)
        knots[-2:, 0] += APPROACH_M * (road.right.kind is JointKind.EXIT)
        backward = knots[::-1].copy()
        backward[:, 0] = road.layout.graph.length_m[road.way] - backward[:, 0]
        lines.setdefault(road.way, []).append(knots)
        lines.setdefault(road.way ^ 1, []).append(backward)
    return lines


def _spot(parts: list[F64], gate: Gate) -> Spot | None:
    """At its own mark, or at the end of its road."""
    spots = [
        (
            min(abs(at_m - gate.offset_m), abs(at_m - gate.offset_m - APPROACH_M * (gate.kind is GateKind.LINE))),
            Spot(x, y, 1 if knots[-1, 1] >= knots[0, 1] else -1),
        )
        for knots in parts
        for at_m, x, y in (knots[2:-2] if gate.kind in _ENTRANCES else knots[-1:]).tolist()
    ]
    return min(spots)[1] if spots else None


def _corners(knots: F64) -> F64:
    """(points, 2), without the marks."""
    line = knots[[0, 1, -2, -1], 1:]
    return np.asarray(line[np.abs(np.diff(line, axis=0, prepend=np.inf)).sum(axis=1) > 1e-6])


def _points(roads: list[Road], corners: list[F64]) -> dict[int, Points]:
    found: dict[tuple[int, float, float], dict[int, tuple[int, int]]] = {}
    first = 0
    for road, line in zip(roads, corners, strict=True):
        ends = (road.way ^ 1, line[0], (first, 0)), (road.way, line[-1], (first + len(line) - 2, 2))
        for leg, (way, (x, y), blade) in zip(road.exits, ends, strict=True):
            if leg != NONE and len(line) > 1:
                found.setdefault((int(road.layout.graph.junction[way]), float(x), float(y)), {})[leg] = blade
        first += len(line) - 1
    return {junction: Points(x, y, (own[0], own[1])) for (junction, x, y), own in found.items() if len(own) == 2}


def _berths(chains: list[F64]) -> Iterator[Strip]:
    for knots in chains:
        for (left, y), (right, _) in pairwise(knots[1:-1, 1:].tolist()):
            if right - left >= BERTH:
                yield Strip(left, right, y)


def _add_ends(diagram: Diagram, roads: list[Road], corners: list[F64]) -> None:
    for road, line in zip(roads, corners, strict=True):
        for joint, (x, y), facing in ((road.left, line[0].tolist(), -1), (road.right, line[-1].tolist(), 1)):
            if joint.kind is JointKind.BUFFERS:
                diagram.buffers.append(Spot(x, y, facing))
            elif joint.kind is JointKind.JUMP:
                diagram.jumps.append((Spot(x, y, facing), chr(ord("A") + road.way // 2 % 26)))


def _add_names(diagram: Diagram, layout: Layout, area: Area, ground_m: F64) -> None:
    for named in area.roads:
        x, y, next_x, next_y = diagram.segments([named.span])
        if (level := (y == next_y) & (x != next_x)).any():
            across = np.concatenate((x[level], next_x[level]))
            strip = Strip(float(across.min()), float(across.max()), float(y[level][0]), named.name)
            if named.is_platform:
                facing = 1 if next_x[level][0] > x[level][0] else -1
                diagram.platforms.append(strip._replace(side=facing * _open_side(layout, named.span, ground_m)))
            else:
                diagram.sidings.append(strip)


def _open_side(layout: Layout, span: Span, ground_m: F64) -> int:
    """-1 on the left of its way, or +1 on the right."""
    here_m, next_m = plan_points_m(layout, span.way, (span.from_m + span.to_m) / 2 + np.array([0.0, 1.0]))
    return 1 if room_beside_m(ground_m, complex(*here_m), complex(*(next_m - here_m)) or 1) > 0 else -1


def _signal_side(diagram: Diagram, area: Area) -> int:
    """On the right where trains keep to the right, so that signals stand outside a double line."""
    spots = [diagram.gates.get(gate.number) for gate in area.gates if gate.kind is GateKind.SIGNAL]
    rightwards, leftwards = ([spot.y for spot in spots if spot and spot.facing == facing] for facing in (1, -1))
    return 1 if rightwards and leftwards and np.mean(rightwards) - np.mean(leftwards) > 1 else -1
