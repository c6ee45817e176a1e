"""The diesel's cab: a Class 37's, with three windscreens looking out over the nose, and a well-used desk."""

import numpy as np

from demo.cabs import body, gauges
from demo.cabs.body import Opening, Room
from demo.cabs.desk import GAZE, TABLE_Y, desk, driving_cab, switchboard, warning_lamps
from demo.cabs.finishes import (
    ALLOY,
    AMBER,
    BAKELITE,
    BRASS,
    CHROME,
    COPPER,
    GREEN,
    RED_ENAMEL,
    SATIN_BLACK,
    STEEL,
    WHITE_ENAMEL,
    WOOD,
    Finish,
)
from demo.cabs.gauges import Make, let_in
from demo.cabs.interior import Interior
from demo.cabs.levers import brake_legend, brake_valve, knob, quadrant, tee
from demo.cabs.plates import Plate
from demo.cabs.solids import bead, block, nut, pipe, turned
from demo.cabs.space import ahead, level
from demo.cabs.switches import button, repeater
from demo.stock.figures import DIESEL

_PAINT = Finish((206, 208, 192), 0.35, grime=0.12)
_CASING = Finish((84, 116, 124), 0.55, grime=0.22, chipped=0.5)
_ROOM = Room((-610, 2050), (-700, 1090), -1500, 290, 560, _PAINT, (84, 112, 118), -380, ALLOY)
_WINDSCREENS = (Opening((-520, 400), (-235, 185)), Opening((490, 950), (-235, 215)), Opening((1040, 1960), (-235, 185)))
_MAKE = Make(CHROME, *gauges.BLACK_FACE)


def diesel_cab() -> Interior:
    cab = Interior(DIESEL, GAZE, lamp=(_ROOM.middle - 200, 480, 150))
    driving_cab(
        cab,
        _ROOM,
        _WINDSCREENS,
        Finish((70, 44, 36), 0.4, grime=0.3),
        ("ENGINE ROOM", "Keep this door shut", "Wear ear protection"),
    )
    panel, top = desk(cab, _ROOM, _CASING, Finish((62, 66, 70), grime=0.22), Finish((88, 112, 118), grime=0.24), 26)
    _instruments(cab, panel)
    _handles(cab, top)
    _round_the_windscreen(cab)
    _nose(cab)
    return cab


def _instruments(cab: Interior, panel: Plate) -> None:
    for x in (-112, 112):
        panel.seam(x, (-102, 102))
    panel.screws([(x, y) for x in (-526, -122, -100, 100, 124, 526) for y in (-84, 84)])
    panel.scratches(0, -30, (1000, 130), 30)
    let_in(cab, panel, -458, 12, 48, gauges.MAIN_RESERVOIR, _MAKE, "MAIN RESERVOIR")
    let_in(cab, panel, -322, 12, 60, gauges.BRAKE_PIPE, _MAKE, "PIPE / EQUALISING")
    let_in(cab, panel, -184, 12, 48, gauges.BRAKE_CYLINDER, _MAKE, "BRAKE CYLINDER")
    let_in(cab, panel, 0, -1, 83, gauges.speed(100, 10), _MAKE, "")
    let_in(cab, panel, 190, 12, 56, gauges.AMMETER, _MAKE, "TRACTION")
    let_in(cab, panel, 489, 30, 35, gauges.CLOCK, Make(BRASS, *gauges.WHITE_FACE, glow=(0.7, 0.6, 0.42)), "")
    panel.label(489, -30, "TIME", 36)
    repeater(cab, panel.mount.at(292, 10))
    panel.label(292, -72, "SIGNAL", 46)
    warning_lamps(
        cab,
        panel,
        384,
        [("ORTS_PLAYER_DIESEL_ENGINE", "ENGINE RUNNING", GREEN), ("FRICTION_BRAKING", "BRAKES ON", AMBER)],
    )


def _handles(cab: Interior, top: Plate) -> None:
    top.wear(0, -215, (1150, 110), (176, 176, 168), 0.45, 0.55)
    top.wear(-320, -130, (380, 190), (168, 168, 160), 0.5, 0.55)
    top.wear(-490, -90, (200, 240), (30, 30, 28), 0.5, 0.2)
    top.wear(490, -90, (200, 240), (30, 30, 28), 0.5, 0.2)
    top.screws([(x, y) for x in (-545, -470, 470, 545) for y in (-22, -226)], 3.6)
    top.scratches(0, -110, (1100, 200), 50)
    spare = switchboard(cab, top, -2, (58, 62, 66))
    button(cab, top, *spare[0], "ORTS_PLAYER_DIESEL_ENGINE", "ENGINE", (40, 160, 76), latches=True)
    button(cab, top, *spare[1], "EMERGENCY_BRAKE", "STOP", RED_ENAMEL.colour, latches=True)
    for x, y, radius, shows, name, last, grip in (
        (-385, -56, 50, "TRAIN_BRAKE", "TRAIN BRAKE", "EMERG", RED_ENAMEL),
        (-245, -66, 36, "ENGINE_BRAKE", "ENGINE BRAKE", "FULL", BAKELITE),
    ):
        brake_legend(top, x, y, radius, name, last)
        brake_valve(cab, top.mount.at(x, y), radius, shows, SATIN_BLACK, BRASS, grip)
    quadrant(
        cab,
        top,
        224,
        "DYNAMIC_BRAKE",
        "DYNAMIC",
        ["OFF", "", "", "", "MAX"],
        knob(Finish((226, 170, 40), 0.8), 13),
    )
    quadrant(
        cab,
        top,
        312,
        "THROTTLE",
        "POWER",
        ["OFF", "", "2", "", "4", "", "6", "", "8"],
        tee(WOOD._replace(gloss=0.8), 58),
    )
    quadrant(cab, top, 400, "DIRECTION", "REVERSER", ["REV", "N", "FOR"], knob(STEEL, 12))


def _round_the_windscreen(cab: Interior) -> None:
    wall = ahead(z=_ROOM.z[1])
    body.wiper(cab, wall.at(-60, 215, -60), 400, (94, -52))
    cab.add(block(wall.at(-60, 232), (120, 50, 44), 10, SATIN_BLACK, 14), nut(wall.at(-60, 228, 44), 11, 8, BRASS))
    cab.add(pipe(wall, [(-120, 232, 20), (-572, 232, 20), (-580, -420, 20)], 5, COPPER))
    body.rivets(cab, wall, np.column_stack([np.full(4, 445), (-190, -100, 110, 190)]), 5, _PAINT)
    mug = level(675, TABLE_Y, 1000)
    cab.add(
        turned(mug, [(38, 0), (42, 6), (43, 92), (41, 96), (38, 92), (37, 70)], WHITE_ENAMEL),
        turned(mug, [(38, 76), (0, 76)], Finish((132, 84, 44), 0.8)),
        turned(mug, bead(41, 3, 95), Finish((30, 56, 130), 0.8)),
        pipe(mug.spun(50), [(40, 0, 78), (72, 0, 78), (68, 0, 24), (40, 0, 22)], 6, WHITE_ENAMEL, 22),
    )

    body.notice(cab, wall.at(445, 20, 12), (62, 70), ("KEEP", "A GOOD", "LOOKOUT"), (232, 196, 44))


def _nose(cab: Interior) -> None:
    paint = Finish((52, 58, 68), 0.7, grime=0.08, outside=True)
    bonnet = level(_ROOM.middle - 120, -905, 1860)
    cab.shell += [
        block(bonnet, (2600, 1440, 480), 240, paint, 420),
        *(block(bonnet.at(x, 40, 478), (620, 800, 12), 8, paint, 40) for x in (-480, 480)),
    ]
