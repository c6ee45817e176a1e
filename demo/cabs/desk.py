"""The driving desk that the diesel and the electric unit share, and their cabs' common furniture.

The instrument panel stands square to the picture, under a hood, and the desk slopes down from its foot.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from demo.art.noise import Colour, toned
from demo.cabs import body
from demo.cabs.body import Opening, Room
from demo.cabs.finishes import AMBER, BLACK, INK, IVORY, RED, RED_ENAMEL, RUBBER, STEEL, WHITE, YELLOW, Finish
from demo.cabs.interior import Interior
from demo.cabs.plates import Plate, corners, rectangle
from demo.cabs.solids import block, moulding, nut, pipe, puck, turned
from demo.cabs.space import Gaze, ahead, level, rounded
from demo.cabs.switches import button, lamp, selector, toggle

GAZE = Gaze(11)

_PANEL_MM = (1090.0, 204.0)
_HALF_WIDTH_MM, _DEPTH_MM, _SLOPE_DEG = 575.0, 250.0, 22.0
TABLE_Y = -420.0
_SWITCH_PITCH_MM, _SWITCH_ROWS = 56.0, (-50.0, -114.0)


class Desk(NamedTuple):
    panel: Plate
    """Measured from its middle."""
    top: Plate
    """Measured from the middle of its far edge, so that y is negative."""


def desk(cab: Interior, room: Room, casing: Finish, panel_paint: Finish, top_paint: Finish, corner: float) -> Desk:
    face = GAZE.facing(960, 722, 950)
    panel = cab.plate(face, rounded(*_PANEL_MM, corner), panel_paint, 1.4)
    hood = [(24, -130), (24, 14), (21, 26), (13, 32), (5, 28), (1, 18), (-1, 0)]
    cab.add(moulding(face, _PANEL_MM, corner, hood, casing))
    panel.patch(-260, 30, (700, 170), WHITE, 80, 80, 0.06)
    panel.patch(0, _PANEL_MM[1] / 2, (_PANEL_MM[0], 30), BLACK, 0, 22, 0.5)
    slope = ahead(*face.points((0, -_PANEL_MM[1] / 2 - 10, 20))).leant(90 - _SLOPE_DEG)
    top = cab.plate(slope, rectangle((-_HALF_WIDTH_MM, _HALF_WIDTH_MM), (-_DEPTH_MM, 30)), top_paint, 1.4)
    middle = slope.at(0, 15 - _DEPTH_MM / 2)
    edging = [(26, -110), (26, -12), (22, 1), (12, 7), (2, 5), (-4, 0)]
    cab.add(moulding(middle, (2 * _HALF_WIDTH_MM, _DEPTH_MM + 30), 14, edging, casing))
    top.patch(0, 0, (2 * _HALF_WIDTH_MM, 16), BLACK, 0, 14, 0.45)
    _cupboards(cab, room, casing, top_paint)
    return Desk(panel, top)


def switchboard(cab: Interior, top: Plate, x: float, colour: Colour) -> list[tuple[float, float]]:
    """Fits the switches that every engine has, and returns the two places that are left."""
    size = (6 * _SWITCH_PITCH_MM + 12, 150)
    top.inset(x, -84, size, colour, 6)
    top.screws(corners(x, -84, (size[0] - 11, size[1] - 11)), 2.6)
    far, near = ([(x + (k - 2.5) * _SWITCH_PITCH_MM, y) for k in range(6)] for y in _SWITCH_ROWS)
    selector(cab, top, *far[0], "FRONT_HLIGHT", "HEADLAMP", "012")
    toggle(cab, top, *far[1], "ORTS_CABLIGHT", "CAB LIGHT")
    toggle(cab, top, *far[2], "WIPERS", "WIPERS")
    toggle(cab, top, *far[3], "ORTS_LEFTDOOR", "DOORS L")
    toggle(cab, top, *far[4], "ORTS_RIGHTDOOR", "DOORS R")
    button(cab, top, *near[0], "HORN", "HORN", (36, 96, 200))
    button(cab, top, *near[1], "BELL", "BELL", IVORY)
    button(cab, top, *near[2], "SANDERS", "SAND", toned(INK, 1.8))
    button(cab, top, *near[3], "ORTS_BAILOFF", "BAIL OFF", (150, 152, 156))
    button(cab, top, *near[4], "RESET", "ALERTER", YELLOW)
    return [far[5], near[5]]


def warning_lamps(cab: Interior, panel: Plate, x: float, last: Sequence[tuple[str, str, Colour]]) -> None:
    """Two columns, of the lamps that every engine has and then its own."""
    common = [
        ("WHEELSLIP", "WHEEL SLIP", AMBER),
        ("OVERSPEED", "OVER SPEED", RED),
        ("ALERTER_DISPLAY", "ALERTER", YELLOW),
        ("PENALTY_APP", "PENALTY BRAKE", RED),
        ("SANDING", "SANDING", WHITE),
        ("DOORS_DISPLAY", "DOORS OPEN", AMBER),
    ]
    for number, (shows, legend, colour) in enumerate([*common, *last]):
        row, column = divmod(number, 2)
        lamp(
            cab,
            panel,
            x + 61 * (column - 0.5),
            58 - 36 * row,
            shows,
            legend,
            colour,
            flashes=shows == "ALERTER_DISPLAY",
        )


def driving_cab(
    cab: Interior, room: Room, windscreens: Sequence[Opening], seats: Finish, notice: Sequence[str]
) -> None:
    """Everything but the desk."""
    body.end_wall(cab, room, windscreens, front=True)
    back = body.end_wall(cab, room, [], front=False)
    top = room.eaves - 110
    for wall in body.side_walls(cab, room, [Opening((290, 960), (-290, top)), Opening((-470, -10), (-290, top))]):
        body.door(cab, wall, Opening((-560, 80), (room.floor + 30, room.eaves - 40), 40), 20)
        cab.add(block(wall.mount.at(620, -345), (700, 36, 60), 14, RUBBER, 16))
        cab.add(pipe(wall.mount, [(180, 60, 0), (180, 60, 55), (180, -620, 55), (180, -620, 0)], 13, STEEL))
        cab.add(block(wall.mount.at(560, top / 2 - 145, -24), (26, top + 290, 22), 5, room.frames))
        cab.add(block(wall.mount.at(560, -90, -2), (18, 70, 18), 6, STEEL))
    floor = body.roof_and_floor(cab, room, room.paint, Finish((86, 78, 70), grime=0.3))
    floor.wear(room.middle, -100, (2200, 1100), (150, 142, 130), 0.6)
    body.door(
        cab, back, Opening((room.middle - 290, room.middle + 290), (room.floor + 30, room.eaves), 40), room.middle + 220
    )
    behind = ahead(0, 0, room.z[0]).swung(180)
    body.notice(cab, behind.at(-room.middle, -60), (300, 130), notice, (232, 196, 44))
    for x in (0, 2 * room.middle):
        body.seat(cab, x, 0, room.floor, seats)
        back.shadow(x, -120, (540, 580), 20, 30)
        cab.shell += [
            pipe(behind.at(-x + side, 160), [(0, 0, 24), (0, room.eaves - 100, 24)], 11, STEEL) for side in (-150, -110)
        ]
        cab.shell.append(block(behind.at(-x, -120), (520, 560, 70), 12, room.paint._replace(colour=room.dado), 16))
        cab.shell += [block(behind.at(-x, -280 + 36 * k, 70), (380, 12, 8), 4, RUBBER) for k in range(6)]
    body.extinguisher(cab, level(room.middle + 420, room.floor + 250, room.z[0] + 90))


def _cupboards(cab: Interior, room: Room, casing: Finish, top_paint: Finish) -> None:
    """A table across the whole cab, with lockers under it and the handbrake on the second man's side."""
    front, table = room.z[1], level(0, TABLE_Y, 0)
    cab.plate(table, rectangle((room.x[0], 600), (900, front)), top_paint, 0.3)
    shelf = cab.plate(table, rectangle((600, room.x[1]), (640, front)), top_paint, 0.4)
    shelf.wear(1400, 720, (900, 240), (170, 170, 164), 0.5, 0.5)
    cab.add(pipe(table, [(590, 640, -14), (room.x[1], 640, -14)], 16, casing))
    lockers = Plate(ahead(z=670), rectangle(room.x, (room.floor, -520)), casing, 0.2)
    apron = Plate(ahead(z=650), rectangle((590, room.x[1]), (-540, TABLE_Y)), casing, 0.2)
    cab.add(lockers, apron)
    lockers.patch(0, -1150, (620, 900), BLACK, 40, 30, 0.85)
    for x in np.linspace(820, room.x[1] - 260, 3):
        cab.shell.append(block(ahead(x, -980, 670), (400, 760, 12), 6, casing, 14))
        cab.shell.append(puck(ahead(x + 150, -760, 658), 16, 22, 6, STEEL))
    wheel = level(2 * room.middle - 150, TABLE_Y + 70, 850)
    cab.add(turned(wheel, [(40, -70), (26, -50), (22, 0)], casing), nut(wheel, 24, 18, STEEL))
    cab.add(
        moulding(wheel, (280, 280), 139, [(0, -12), (12, 0), (8, 9), (0, 12), (-8, 9), (-12, 0), (0, -12)], RED_ENAMEL)
    )
    cab.add(*(pipe(wheel.spun(turn), [(-140, 0, 0), (140, 0, 0)], 8, RED_ENAMEL) for turn in (20, 80, 140)))
