"""Draws an area's diagram as it is now: track by its state, points, signals, and trains' names in their berths."""

import numpy as np

from common.arrays import F64
from msts.signal_config import Aspect
from simulator.tower.views import Gate, GateKind, TrainState
from viewer3d.tower.board import Board, Target
from viewer3d.tower.schematic.columns import BERTH
from viewer3d.tower.schematic.diagram import Spot, Strip
from viewer3d.tower.signaller import Signaller
from viewer3d.tower.sketch import Sketch, shortened, width_pt
from viewer3d.tower.wording import description, exit_label, gate_label, lateness
from viewer3d.ui import theme
from viewer3d.ui.box import Box
from viewer3d.ui.theme import Colour, icons

GROUND: Colour = (0.035, 0.047, 0.063, 1.0)
FREE: Colour = (0.36, 0.41, 0.47, 1.0)
SET: Colour = (0.97, 0.98, 1.0, 1.0)
OCCUPIED: Colour = (0.96, 0.22, 0.2, 1.0)
HELD: Colour = (0.35, 0.65, 1.0, 1.0)
_PLATFORM: Colour = (0.42, 0.31, 0.14, 1.0)
_UNDER_NAME: Colour = (0.42, 0.07, 0.07, 1.0)
_REFUSED: Colour = (0.52, 0.42, 0.25, 1.0)
_DULL_RED: Colour = (0.74, 0.33, 0.31, 1.0)
_FAINT: Colour = (0.5, 0.56, 0.63, 1.0)
_RED, _YELLOW, _GREEN = (1.0, 0.25, 0.22, 1.0), (1.0, 0.8, 0.15, 1.0), (0.2, 0.9, 0.4, 1.0)
_SMALL_PRINT_FROM_PT, _NUMBERS_FROM_PT = 13.0, 19.0
_PLATFORM_FROM, _PLATFORM_TO = 0.34, 1.0


def sketch_board(sketch: Sketch, signaller: Signaller, pointed: Target | None, is_lit: bool) -> None:
    """`is_lit` goes on and off, for what flashes."""
    board, exits = signaller.board, signaller.exits()
    _platforms(sketch, board)
    _track(sketch, signaller, pointed.number if pointed and pointed.is_gate and pointed.number in exits else None)
    for gate in board.gates.values():
        _gate(sketch, signaller, gate)
    _small_print(sketch, board)
    _descriptions(sketch, signaller, is_lit)
    _rings(sketch, signaller, exits, is_lit)
    if pointed:
        sketch.ring(board.at(*board.places[pointed]), _ring_pt(board) + 3, theme.TEXT, 1.5)


def _ring_pt(board: Board) -> float:
    return max(0.5 * board.size_pt, 7.0)


def _fitted(board: Board, name: str, room_pt: float, size_pt: float) -> str:
    """The area's own name is the first thing to go."""
    is_long = width_pt(name, size_pt) > room_pt
    return shortened(name.removeprefix(f"{board.area.name} ") if is_long else name, room_pt, size_pt)


def _platforms(sketch: Sketch, board: Board) -> None:
    for strip in board.diagram.platforms:
        near, far = sorted(strip.y + strip.side * aside for aside in (_PLATFORM_FROM, _PLATFORM_TO))
        (x, y), (right, bottom) = board.at(strip.left, near), board.at(strip.right, far)
        box = Box(x, y, right - x, bottom - y)
        sketch.fill(box, _PLATFORM, 2)
        if (size_pt := min(box.height + 2, 15)) >= 9:
            sketch.text(
                box.middle, _fitted(board, strip.name, box.width - 6, size_pt), theme.ACCENT_BRIGHT, size_pt, align=0.5
            )


def _track(sketch: Sketch, signaller: Signaller, exit_: int | None) -> None:
    board, state = signaller.board, signaller.state
    diagram, width = board.diagram, max(0.2 * board.size_pt, 2.0)
    routes = [[*route.track, *board.run_out(route.exit)] for route in state.routes]
    stops = [(x, y - 0.3, x, y + 0.3) for x, y, _ in diagram.buffers]
    sketch.lines(board.on_screen(diagram.track), FREE, 1.0)
    sketch.lines(board.on_screen(diagram.track_as_set(set(state.reversed))), FREE, width)
    sketch.lines(board.on_screen(np.array(stops).reshape(-1, 4).T), _FAINT, 0.8 * width)
    tried = [] if exit_ is None else [[*signaller.track_to(exit_), *board.run_out(exit_)]]
    for spans, colour in (
        (tried, _REFUSED if exit_ is not None and signaller.exits()[exit_] else theme.ACCENT),
        (routes + [list(train.reserved) for train in state.trains], SET),
        ([list(train.occupied) for train in state.trains], OCCUPIED),
    ):
        sketch.lines(board.on_screen(diagram.segments(span for each in spans for span in each)), colour, width + 0.6)


def _gate(sketch: Sketch, signaller: Signaller, gate: Gate) -> None:
    board, state = signaller.board, signaller.state
    spot, size_pt = board.diagram.gates[gate.number], board.size_pt
    x, y = board.at(*board.places[Target(True, gate.number)])
    if gate.kind is GateKind.BUFFERS or not board.box.inset(-150).holds((x, y)):
        return
    radius = max(0.27 * size_pt, 3.2)
    if gate.kind is GateKind.LINE:
        sketch.arrow((x, y), radius * 1.25, spot.facing, _FAINT)
        _exit_label(sketch, board, exit_label(gate, board.area.name), spot)
        return
    if size_pt >= _NUMBERS_FROM_PT:
        at = x + spot.facing * (_ring_pt(board) + 6), y
        sketch.text(at, shortened(gate_label(gate), 44, 13), _FAINT, 13, align=spot.facing < 0)
    foot = x - spot.facing * radius * 2.2
    sketch.line((foot, board.at(*spot[:2])[1]), (foot, y), _FAINT, 1.5)
    sketch.line((foot, y), (x, y), _FAINT, 1.5)
    if gate.kind is GateKind.MARKER:
        sketch.arrow((x, y), radius * 0.95, spot.facing, _GREEN if signaller.is_set(gate) else _DULL_RED)
        return
    aspect = state.aspects.get(gate.signal, Aspect.STOP)
    sketch.disc((x, y), radius, _RED if aspect == Aspect.STOP else _YELLOW if aspect < Aspect.CLEAR_1 else _GREEN)
    if gate.signal in state.held:
        sketch.ring((x, y), radius + 2.5, HELD, 3)


def _exit_label(sketch: Sketch, board: Board, name: str, spot: Spot) -> None:
    """On two lines if it must be."""
    x, y = board.at(*spot[:2])
    x += spot.facing * (_ring_pt(board) + 5)
    size_pt = min(max(1.0 * board.scale[1], 12), 15)
    room_pt = max(min(7 * board.scale[0], 150), 100)
    if 0 < (to_edge_pt := (board.box.right - x if spot.facing > 0 else x - board.box.x) - 2) < room_pt:
        room_pt = max(to_edge_pt, 60)
    words = name.split()
    cut = min(range(1, len(words) + 1), key=lambda cut: abs(len(" ".join(words[:cut])) - len(name) / 2), default=0)
    is_split = width_pt(name, size_pt) > room_pt and board.scale[1] >= size_pt and cut < len(words)
    lines = [" ".join(words[:cut]), " ".join(words[cut:])] if is_split else [name]
    for row, line in enumerate(lines):
        at = x, y + size_pt * (row - (len(lines) - 1) / 2)
        sketch.text(at, shortened(line, room_pt, size_pt), theme.DIM, size_pt, align=spot.facing < 0)


def _small_print(sketch: Sketch, board: Board) -> None:
    for (x, y, facing), letter in board.diagram.jumps:
        sketch.text(board.at(x + 0.6 * facing, y), letter, theme.DIM, 14, align=0.5, bold=True)
    if board.size_pt < _SMALL_PRINT_FROM_PT:
        return
    for strip in board.diagram.sidings:
        room_pt = (strip.right - strip.left) * board.scale[0]
        if room_pt > 60 and board.box.inset(-100).holds(at := board.at((strip.left + strip.right) / 2, strip.y - 0.6)):
            sketch.text(at, _fitted(board, strip.name, room_pt - 30, 13), _FAINT, 13, align=0.5)


def _descriptions(sketch: Sketch, signaller: Signaller, is_lit: bool) -> None:
    """A train that is still on its way is shown hollow, where it will come in. Only the nearest is shown there."""
    board, taken = signaller.board, set[tuple[float, float]]()
    coming = []
    for train in signaller.state.trains:
        if (segments := board.diagram.segments(train.occupied)).size:
            if train.train >= 0 or train.is_driven:
                taken.add(berth := _berth_of(board, segments))
                _description(sketch, board, train, Spot(*berth, _facing(segments[:, -1])), True, is_lit)
        elif way_in := _way_in(signaller, train):
            coming.append((train.want.distance_m if train.want else 0.0, way_in, train))
    for _, (x, y, facing), train in sorted(coming, key=lambda each: each[0]):
        x = _berth_behind(board, Spot(x, y, facing))
        if (x, y) not in taken:
            taken.add((x, y))
            _description(sketch, board, train, Spot(x, y, facing), False, is_lit)


def _way_in(signaller: Signaller, train: TrainState) -> Spot | None:
    """The start of the track that it has been given, or else of the routes that lead to where it needs one."""
    diagram = signaller.board.diagram
    if (segments := diagram.segments(train.reserved)).size:
        return Spot(float(segments[0, 0]), float(segments[1, 0]), _facing(segments[:, 0]))
    if not train.want:
        return None
    before, gate = {route.exit: route.entrance for route in signaller.state.routes}, train.want.entrance
    while gate in before:
        gate = before.pop(gate)
    return diagram.gates.get(gate)


def _berth_behind(board: Board, spot: Spot) -> float:
    x = spot.x - spot.facing / 2
    away = {_middle(strip): max(strip.left - x, x - strip.right) for strip in board.diagram.berths if strip.y == spot.y}
    near = (middle for middle, gap in away.items() if gap < BERTH)
    return min(near, key=away.__getitem__, default=spot.x - spot.facing * BERTH / 2)


def _facing(segment: F64) -> int:
    return 1 if segment[2] > segment[0] else -1


def _middle(strip: Strip) -> float:
    return (strip.left + strip.right) / 2


def _berth_of(board: Board, segments: F64) -> tuple[float, float]:
    """The middle of the berth under the train that is nearest its front, or else its front."""
    for x, y, next_x, next_y in segments.T[::-1].tolist():
        for strip in board.diagram.berths:
            if y == next_y == strip.y and strip.left < (x + next_x) / 2 < strip.right:
                return _middle(strip), y
    return float(segments[2, -1]), float(segments[3, -1])


def _description(sketch: Sketch, board: Board, train: TrainState, spot: Spot, is_here: bool, is_lit: bool) -> None:
    size_pt = min(max(0.7 * board.size_pt, 12), 16)
    name = shortened(description(train.name), max(5.6 * board.scale[0] - 24, 50), size_pt)
    (x, y), width = board.at(*spot[:2]), 1.05 * width_pt(name, size_pt) + 24
    box = Box(x - width / 2, y - size_pt / 2 - 3, width, size_pt + 6)
    edge = theme.ACCENT if train.is_held and is_lit else OCCUPIED if is_here else FREE
    sketch.framed(box, _UNDER_NAME if is_here else GROUND, edge, 3)
    sketch.text((x - 5 * spot.facing, y), name, theme.TEXT if is_here else theme.DIM, size_pt, align=0.5, bold=is_here)
    sketch.arrow((x + spot.facing * (width / 2 - 8), y), 4, spot.facing, lateness(train.late_s)[1])


def _rings(sketch: Sketch, signaller: Signaller, exits: dict[int, str], is_lit: bool) -> None:
    """Round the signals that trains wait at; or once an entrance is chosen, round it and its exits."""
    board, radius = signaller.board, _ring_pt(signaller.board)

    def at(gate: int) -> tuple[float, float]:
        return board.at(*board.places[Target(True, gate)])

    if signaller.entrance is None:
        for train in signaller.wanting() if signaller.is_in_control else ():
            if train.want:
                sketch.ring(at(train.want.entrance), radius + 2 * (train.is_held and is_lit), theme.ACCENT, 2.5)
        return
    sketch.ring(at(signaller.entrance), radius + 2 * is_lit, SET, 3)
    for exit_, reason in exits.items():
        is_next = exit_ in board.gates[signaller.entrance].exits
        sketch.ring(at(exit_), radius, FREE if reason else theme.GOOD, 3 if is_next else 1.2)
    if (booked := signaller.booked_exit()) is not None:
        x, y = at(booked)
        sketch.disc((x + radius, y - radius), 8, GROUND)
        sketch.text((x + radius, y - radius), icons.ICON_FA_STAR, theme.ACCENT_BRIGHT, 16, align=0.5)
