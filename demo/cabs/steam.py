"""The steam engine's footplate: a Britannia's, with the boiler running on ahead beyond the driver's spectacle."""

import numpy as np

from demo.art.noise import seeded
from demo.cabs import body, gauges
from demo.cabs.backhead import HALF_WIDTH_MM, TOP_MM, backhead
from demo.cabs.body import Opening, Room
from demo.cabs.finishes import (
    AMBER,
    BAKELITE,
    BLACK,
    BRASS,
    COPPER,
    GREEN,
    IRON,
    IVORY,
    RED,
    RED_ENAMEL,
    STEEL,
    WOOD,
    Finish,
)
from demo.cabs.gauges import Make, Needle, Scale, gauge, let_in
from demo.cabs.interior import Instrument, Interior, turning
from demo.cabs.levers import brake_legend, brake_valve, handwheel, lever_control
from demo.cabs.plates import Plate, corners, rectangle
from demo.cabs.solids import bead, block, moulding, nut, pipe, puck, turned
from demo.cabs.space import Gaze, Mount, ahead, level, rounded
from demo.cabs.switches import button, lamp, repeater, selector, toggle
from demo.stock.figures import STEAM

_GAZE = Gaze(11, 13)
_PAINT = Finish((206, 182, 130), 0.35, grime=0.3)
_ROOM = Room((-560, 2160), (-750, 1600), -1500, 330, 760, _PAINT, (66, 74, 68), -440, BRASS)
_BACKHEAD_Z = 1380.0
_MAKE = Make(BRASS, *gauges.WHITE_FACE, glow=(0.86, 0.7, 0.44))
_BOILER = Scale((0, 300), "PSI", 50, 5, "psi", [Needle("STEAM_PR")], bands=[(200, 250, GREEN), (250, 300, RED)])
_CHEST = Scale((0, 300), "PSI", 50, 5, "psi", [Needle("STEAMCHEST_PR")])
_CUT_OFF = Scale(
    (-0.75, 0.75), "", 0.25, 5, "%", [Needle("REVERSER_PLATE")], bands=[(-0.75, 0, RED), (0, 0.75, GREEN)], figured=100
)


def steam_cab() -> Interior:
    cab = Interior(STEAM, _GAZE, lamp=(_ROOM.middle - 150, 660, 500))
    _room(cab)
    backhead(cab, ahead(_ROOM.middle, 0, _BACKHEAD_Z), _ROOM.floor, _ROOM.z[1] - _BACKHEAD_Z)
    _on_bracket(cab, _GAZE.facing(1338, 336, 1390), 86, _BOILER, "BOILER")
    _on_bracket(cab, _GAZE.facing(1520, 300, 1440), 44, gauges.CLOCK, "")
    _pedestal(cab)
    _reverser(cab)
    _boiler(cab)
    _bunker(cab)
    return cab


def _room(cab: Interior) -> None:
    left, right = _ROOM.x
    spectacles = [
        Opening((left + 55, 170), (-420, 250), 110),
        Opening((2 * _ROOM.middle - 170, right - 55), (-420, 250), 110),
    ]
    wall = body.end_wall(cab, _ROOM, spectacles, front=True)
    wall.patch(_ROOM.middle, 420, (1500, 500), (40, 34, 28), 200, 240, 0.7)
    body.rivets(cab, wall.mount, np.column_stack([np.arange(-480, 2100, 130), np.full(20, 335)]), 9, _PAINT)
    body.end_wall(
        cab, _ROOM._replace(frames=IRON), [Opening((left + 330, right - 330), (-1460, 380), 120)], front=False
    )
    for wall in body.side_walls(
        cab, _ROOM._replace(frames=WOOD), [Opening((690, 1440), (-380, 230)), Opening((-220, 570), (-380, 230))]
    ):
        cab.add(block(wall.mount.at(175, -440), (760, 44, 70), 16, Finish((96, 40, 30), 0.45), 18))
        cab.add(pipe(wall.mount, [(-480, 150, 0), (-480, 150, 60), (-480, -900, 60), (-480, -900, 0)], 15, STEEL))
        body.rivets(cab, wall.mount, np.column_stack([np.full(7, 1540), np.linspace(-400, 260, 7)]), 9, _PAINT)
    floor = body.roof_and_floor(cab, _ROOM, _PAINT, Finish((132, 100, 68), grime=0.4))
    floor.lines([[(x, _ROOM.z[0]), (x, _ROOM.z[1])] for x in np.arange(left, right, 150)], 10, BLACK, 0.7)
    floor.wear(_ROOM.middle, 500, (1500, 2000), (20, 18, 18), 0.7)
    for x in (-150, right - 330):
        cab.shell.append(block(level(x, _ROOM.floor, 0), (380, 380, 660), 8, IRON, 20))
        cab.shell.append(block(level(x, _ROOM.floor + 660, 0), (440, 440, 50), 18, WOOD, 60))
    shovel = level(right - 130, _ROOM.floor, 400).leant(-6)
    cab.shell += [block(shovel, (14, 230, 380), 5, STEEL), pipe(shovel, [(0, 0, 360), (60, 0, 1020)], 17, WOOD)]
    cab.shell.append(pipe(shovel, [(60, -60, 1020), (60, 60, 1020)], 15, WOOD))


def _on_bracket(cab: Interior, mount: Mount, radius: float, scale: Scale, name: str) -> None:
    cab.add(puck(mount.at(height=-50), radius * 1.12, 50, 2, BRASS), puck(mount.at(height=-220), 18, 172, 2, IRON))
    face = gauge(cab, mount, radius, scale, _MAKE)
    if name:
        face.text(0, radius * -0.3, name, radius * 0.165, _MAKE.inner_ink)


def _pedestal(cab: Interior) -> None:
    """The driver's gauges, and below them the brake valves and the small cocks."""
    face, size = _GAZE.facing(548, 742, 1050), (530.0, 176.0)
    black = Finish((48, 48, 50), grime=0.35)
    panel = cab.plate(face, rounded(*size, 24), black, 1.25)
    cab.add(moulding(face, size, 24, [(10, -150), (10, 4), (7, 9), (1, 8), (-1, 0)], IRON._replace(gloss=0.6)))
    panel.screws(corners(0, 0, (size[0] - 26, size[1] - 26)), 3.6, BRASS.colour)
    let_in(cab, panel, -196, 12, 49, gauges.RESERVOIR_AND_CYLINDER, _MAKE, "RES / CYLINDER")
    let_in(cab, panel, -78, 12, 49, gauges.BRAKE_PIPE, _MAKE, "BRAKE PIPE")
    let_in(cab, panel, 62, 1, 69, gauges.speed(100, 10), _MAKE, "")
    let_in(cab, panel, 200, 12, 47, _CHEST, _MAKE, "STEAM CHEST")
    slope = face.at(0, -size[1] / 2 - 6, 6).leant(56)
    top = cab.plate(slope, rectangle((-265, 265), (-235, 10)), black, 1.3)
    cab.add(moulding(slope.at(0, -112), (530, 245), 12, [(12, -60), (12, 0), (8, 6), (0, 5), (-3, 0)], IRON))
    cab.add(block(level(-170, _ROOM.floor, 960).spun(13), (480, 200, 960), 10, IRON, 30))
    top.wear(0, -170, (560, 150), (150, 146, 138), 0.4, 0.4)
    for x, y, radius, shows, name, last, grip in (
        (-168, -58, 48, "TRAIN_BRAKE", "TRAIN BRAKE", "EMERG", WOOD),
        (-32, -66, 35, "ENGINE_BRAKE", "ENGINE BRAKE", "FULL", RED_ENAMEL),
    ):
        brake_legend(top, x, y, radius, name, last)
        brake_valve(cab, top.mount.at(x, y), radius, shows, IRON, BRASS, grip)
    selector(cab, top, 82, -48, "CYL_COCKS", "CYL COCKS")
    selector(cab, top, 142, -48, "FRONT_HLIGHT", "HEADLAMP", "012")
    toggle(cab, top, 202, -48, "ORTS_CABLIGHT", "CAB LIGHT")
    button(cab, top, 82, -120, "SANDERS", "SAND", BAKELITE.colour)
    button(cab, top, 142, -120, "RESET", "ALERTER", AMBER)
    lamp(cab, top, 212, -124, "WHEELSLIP", "WHEEL SLIP", AMBER)


def _reverser(cab: Interior) -> None:
    """Its wheel and its scale, and above them the signal repeater."""
    hub = _GAZE.facing(985, 968, 1080)
    cab.add(turned(hub, [(50, -330), (50, -60), (58, -56), (58, -40), (30, -30), (20, 0)], IRON))
    crank = turned(hub.at(0, 74, 28), [(7, 0), (8, 14), (13, 50), (10, 62), (0, 65)], WOOD)
    control = lever_control("CUTOFF", 17, vertical=False)
    wheel = [*handwheel(hub, 74, STEEL), crank]
    cab.instruments.append(Instrument(control, [turning(wheel, hub, np.linspace(-200, 200, control.grid[0]))]))
    dial = _GAZE.facing(972, 790, 1120)
    _on_bracket(cab, dial, 52, _CUT_OFF, "")
    cab.plate(dial.at(0, 66, 2), rounded(64, 15, 2), IRON, 1.3).label(0, 0, "CUT-OFF", 62)
    post = _GAZE.facing(848, 520, 1150)
    cab.add(
        block(post.at(height=-40), (54, 146, 41), 4, BRASS, 26), pipe(post, [(0, -60, -20), (0, -150, -20)], 9, COPPER)
    )
    repeater(cab, post)
    body.notice(
        cab, ahead(_ROOM.middle, 92, _BACKHEAD_Z - 4), (170, 52), ("70000", "BUILT 1951 CREWE"), (120, 26, 22), IVORY
    )


def _bunker(cab: Interior) -> None:
    """Behind the crew: the fall plate, the lockers and the doors that hold back the coal."""
    back, width = _ROOM.z[0] - 380, 2400
    paint, coal = Finish((128, 130, 130), 0.45, grime=0.2), Finish((58, 58, 64), 0.8, grime=0.4)
    front = ahead(_ROOM.middle, 0, back).swung(180)
    sheet = Plate(front, rounded(width, 2000, 300, 0, -750), paint, 0.18)
    sheet.patch(0, -1290, (620, 440), BLACK, 30, 20)
    cab.shell += [sheet, block(level(_ROOM.middle, _ROOM.floor - 20, back + 200), (width, 440, 20), 6, paint)]
    cab.shell.append(moulding(front.at(0, -750), (width, 2000), 300, bead(0, 16), IRON))
    for x, y, size in (
        (-800, -260, (520, 560)),
        (800, -260, (520, 560)),
        (-205, -560, (400, 980)),
        (205, -560, (400, 980)),
    ):
        cab.shell.append(block(front.at(x, y), (*size, 22), 8, paint, 16))
        cab.shell.append(
            pipe(front.at(x * 0.7, y), [(0, 70, 20), (0, 70, 64), (0, -70, 64), (0, -70, 20)], 9, BRASS, 24)
        )
    floor = level(_ROOM.middle, _ROOM.floor, back)
    for x, y, turn, size in seeded("coal").uniform((-270, 0, 0, 50), (270, 300, 90, 130), (26, 4)):
        lump = floor.at(x, y, 130 - 0.5 * y).spun(turn).leant(turn / 2)
        cab.shell.append(nut(lump, size * 0.6, size * 0.7, coal))


def _boiler(cab: Interior) -> None:
    green, soot = Finish((30, 100, 58), 0.9, grime=0.06, outside=True), IRON._replace(grime=0.08, outside=True)
    brass, steel = BRASS._replace(outside=True), STEEL._replace(outside=True)
    front, radius = _ROOM.z[1], HALF_WIDTH_MM + 10
    axis = ahead(_ROOM.middle, TOP_MM - radius, front).swung(180)
    side = ahead(_ROOM.middle - HALF_WIDTH_MM)
    barrel = [(radius, z) for z in np.linspace(0, 7400, 12).tolist()]
    cab.shell += [
        turned(axis, barrel, green),
        turned(axis, [(radius + 12, 7400), (radius + 12, 9600), (0, 9800)], soot),
        *(turned(axis, [(radius + 5, z), (radius + 5, z + 60)], brass) for z in (700, 1600, 2600, 3800, 5000, 6200)),
        block(level(_ROOM.middle, -1030, front + 4700), (1380, 9400, 30), 8, soot),
        pipe(side, [(-34, -90, -front), (-34, -90, -front - 7200)], 15, steel),
        pipe(
            side,
            [(-14, -420, -front), (-14, -420, -front - 5200), (-14, -1000, -front - 5500)],
            14,
            COPPER._replace(outside=True),
            200,
        ),
        *(pipe(side, [(-34, -90, -z), (70, -110, -z)], 13, steel) for z in range(2500, 8800, 1200)),
    ]
