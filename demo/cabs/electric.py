"""The electric unit's cab: a Class 309's as refitted, with wide screens, a moulded desk and a lit display."""

from demo.cabs import body, gauges
from demo.cabs.body import Opening, Room
from demo.cabs.desk import GAZE, desk, driving_cab, switchboard, warning_lamps
from demo.cabs.finishes import (
    ALLOY,
    AMBER,
    BLUE,
    GREEN,
    INK,
    IVORY,
    RED,
    RED_ENAMEL,
    SATIN_BLACK,
    STEEL,
    WHITE,
    WHITE_ENAMEL,
    YELLOW,
    Finish,
)
from demo.cabs.gauges import Make, let_in
from demo.cabs.interior import Interior
from demo.cabs.levers import knob, quadrant, tee
from demo.cabs.plates import Plate, corners
from demo.cabs.solids import block, pipe, turned
from demo.cabs.space import ahead, rounded
from demo.cabs.switches import button, figures, repeater, screen, selector, toggle
from demo.stock.figures import UNIT_MOTOR

_PAINT = Finish((222, 222, 216), 0.4, grime=0.07)
_CASING = Finish((44, 48, 54), 0.5, grime=0.1)
_FRAMES = Finish((56, 58, 62), 0.5, grime=0.1)
_ROOM = Room((-610, 2050), (-700, 1090), -1500, 400, 760, _PAINT, (30, 96, 104), -380, _FRAMES)
_WINDSCREENS = (Opening((-545, 665), (-235, 290), 80), Opening((775, 1985), (-235, 290), 80))
_MAKE = Make(ALLOY._replace(colour=(112, 116, 122), gloss=0.7), INK, WHITE, (120, 206, 255), (0.86, 0.96, 1.0))
_CAPTION = (120, 170, 196)
_NOTICE = ("DRIVER'S CAB", "No passengers", "Keep this door locked")


def electric_cab() -> Interior:
    cab = Interior(UNIT_MOTOR, GAZE, lamp=(_ROOM.middle - 200, 680, 150))
    driving_cab(cab, _ROOM, _WINDSCREENS, Finish((34, 56, 110), 0.1, grime=0.25), _NOTICE)
    panel_paint, top_paint = Finish((44, 104, 120), grime=0.12), Finish((168, 174, 178), grime=0.13)
    panel, top = desk(cab, _ROOM, _CASING, panel_paint, top_paint, 40)
    _instruments(cab, panel)
    _display(cab, panel, 128)
    _handles(cab, top)
    _round_the_windscreen(cab)
    return cab


def _instruments(cab: Interior, panel: Plate) -> None:
    for x in (-176, 232):
        panel.seam(x, (-102, 102))
    panel.screws([(x, y) for x in (-518, -187, -165, 221, 243, 518) for y in (-84, 84)], 2.8)
    repeater(cab, panel.mount.at(-490, 10))
    panel.label(-486, -72, "SIGNAL", 46)
    let_in(cab, panel, -390, 12, 57, gauges.RESERVOIR_AND_CYLINDER, _MAKE, "MAIN RES / CYLINDER")
    let_in(cab, panel, -251, 12, 57, gauges.BRAKE_PIPE, _MAKE, "PIPE / EQUALISING")
    let_in(cab, panel, -72, -1, 83, gauges.speed(160, 20), _MAKE, "")
    let_in(cab, panel, 302, 12, 52, gauges.AMMETER, _MAKE, "TRACTION")
    own = [("PANTO_DISPLAY", "PAN UP", BLUE), ("ORTS_CIRCUIT_BREAKER_CLOSED", "BREAKER CLOSED", GREEN)]
    warning_lamps(cab, panel, 440, own)


def _display(cab: Interior, panel: Plate, x: float) -> None:
    glass = screen(cab, panel, x, 2, (164, 156))
    for y in (12, -33):
        glass.patch(0, y, (150, 0.8), _CAPTION, cover=0.5)
    glass.patch(0, -33, (0.8, 80), _CAPTION, cover=0.5)
    for across, up, size, caption, shows, units, colour in (
        (0, 41, (110, 36), "mph", "SPEEDOMETER", "MILES_PER_HOUR", WHITE),
        (-39, -17, (66, 18), "km/h", "SPEEDOMETER", "KM_PER_HOUR", WHITE),
        (39, -17, (66, 18), "LIMIT mph", "SPEEDLIMIT", "MILES_PER_HOUR", AMBER),
        (-39, -61, (66, 16), "LINE kV", "LINE_VOLTAGE", "KILOVOLTS", GREEN),
        (39, -61, (66, 16), "TIME", "CLOCK", "", WHITE),
    ):
        glass.text(across, up + size[1] / 2 + 9, caption, 9.5, _CAPTION)
        figures(cab, glass.mount.at(across, up), size, shows, units, colour)


def _handles(cab: Interior, top: Plate) -> None:
    top.wear(0, -215, (1150, 110), (96, 98, 98), 0.3, 0.4)
    top.scratches(0, -110, (1100, 200), 30, INK)
    spare = switchboard(cab, top, -2, (44, 92, 106))
    toggle(cab, top, *spare[0], "ORTS_MIRRORS", "MIRRORS")
    button(cab, top, *spare[1], "EMERGENCY_BRAKE", "STOP", RED_ENAMEL.colour, latches=True)
    quadrant(cab, top, -404, "TRAIN_BRAKE", "TRAIN BRAKE", ["OFF", "", "", "", "EMG"], tee(RED_ENAMEL, 54), 13)
    quadrant(cab, top, -316, "ENGINE_BRAKE", "UNIT BRAKE", ["OFF", "", "", "", "FULL"], knob(WHITE_ENAMEL, 13))
    quadrant(cab, top, -228, "DYNAMIC_BRAKE", "DYNAMIC", ["OFF", "", "", "", "MAX"], knob(Finish(AMBER, 0.8), 13))
    quadrant(cab, top, 224, "DIRECTION", "REVERSER", ["REV", "N", "FOR"], knob(STEEL, 12))
    quadrant(cab, top, 312, "THROTTLE", "POWER", ["OFF", "1", "2", "3", "4"], tee(Finish((40, 104, 200), 0.8), 58))
    top.inset(402, -84, (78, 150), (150, 36, 30), 6)
    top.screws(corners(402, -84, (67, 139)), 2.6)
    selector(cab, top, 402, -50, "PANTOGRAPH", "PAN")
    selector(cab, top, 402, -116, "ORTS_CIRCUIT_BREAKER_DRIVER_CLOSING_ORDER", "BREAKER")


def _round_the_windscreen(cab: Interior) -> None:
    wall = ahead(z=_ROOM.z[1])
    body.wiper(cab, wall.at(20, 300, -60), 500, (90, -50))
    cloth = Finish((40, 42, 46), grime=0.2)
    for x in (60, 1380):
        cab.plate(wall.at(x, 262, 34), rounded(1130, 150, 2), cloth, 0.3)
        cab.add(pipe(wall.at(x, 187, 34), [(-570, 0, 0), (570, 0, 0)], 6, ALLOY))
        cab.add(turned(wall.at(x, 345, 34).swung(90), [(0, -580), (24, -580), (24, 580), (0, 580)], SATIN_BLACK))
        cab.add(block(wall.at(x, 178, 36), (70, 22, 8), 3, SATIN_BLACK, 8))
    radio = GAZE.facing(1838, 740, 960).swung(-16)
    cab.add(block(radio.at(height=-120), (132, 200, 120), 8, _CASING, 14))
    face = cab.plate(radio.at(height=1), rounded(112, 180, 8), Finish((30, 32, 36)), 1.3)
    face.text(0, 76, "CAB RADIO", 10, IVORY)
    face.inset(0, 50, (92, 28), (128, 150, 104))
    face.text(0, 50, "309 616", 17, INK)
    for key, name in enumerate("123456789*0#"):
        x, y = 30 * (key % 3 - 1), 18 - 21 * (key // 3)
        face.inset(x, y, (24, 15), (92, 96, 102))
        face.text(x, y, name, 10, WHITE)
    for x, colour in ((-30, GREEN), (0, YELLOW), (30, RED)):
        face.inset(x, -70, (24, 15), colour)
