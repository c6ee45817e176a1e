"""The back of a steam engine's boiler, and what is mounted on it. Places are from its middle, at the eye's height."""

import numpy as np
from PIL import Image

from demo.art.noise import clouds, picture
from demo.cabs import body
from demo.cabs.finishes import (
    BLACK,
    BRASS,
    COPPER,
    INK,
    IRON,
    IVORY,
    RED_ENAMEL,
    SHINING,
    STEEL,
    WHITE,
    WHITE_ENAMEL,
    WOOD,
    Finish,
)
from demo.cabs.interior import UNPLACED, Instrument, Interior, sliding, turning
from demo.cabs.levers import handwheel, lever_control
from demo.cabs.plates import Plate, rectangle
from demo.cabs.solids import ball, bead, block, moulding, nut, pipe, puck, turned
from demo.cabs.space import Mount, clockwise, rounded
from demo.cabs.switches import switch_control
from msts.cab import Action, Frames

HALF_WIDTH_MM, TOP_MM = 580.0, 270.0

_FIREHOLE_Y, _FIREHOLE_RADIUS_MM = -800.0, 132.0
_GLASS_HEIGHT_MM, _GLASS_LEVELS = 190.0, 21
_FLAMES = ((0.0, 70, 8, 2), (0.3, 196, 44, 6), (0.55, 255, 132, 18), (0.8, 255, 214, 96), (1.0, 255, 250, 214))


def backhead(cab: Interior, mount: Mount, floor: float, depth: float) -> None:
    size, middle_y = (2 * HALF_WIDTH_MM - 120, TOP_MM - floor + 180), (TOP_MM + floor - 300) / 2
    sheet = cab.plate(mount, rounded(*size, 190, 0, middle_y), Finish((62, 60, 60), grime=0.36), 0.62)
    flange = [(60, -depth), (60, -60), (52, -30), (30, -8), (0, 0)]
    cab.add(moulding(mount.at(0, middle_y), size, 190, flange, IRON._replace(gloss=0.6)))
    cab.add(moulding(mount.at(0, middle_y), size, 190, [(6, -2), (4, 4), (-14, 4), (-16, 0)], BRASS))
    _paint(sheet)
    _manifold(cab, mount)
    for x in (-175, 175):
        _water_glass(cab, sheet, x, -300)
    _regulator(cab, sheet)
    _whistle(cab, sheet)
    _valve(cab, sheet, -5, -400, "BLOWER", "BLOWER", BRASS)
    _valve(cab, sheet, 385, -490, "STEAM_INJ1", "INJECTOR 1", RED_ENAMEL)
    _valve(cab, sheet, 385, -700, "STEAM_INJ2", "INJECTOR 2", RED_ENAMEL)
    _valve(cab, sheet, 385, -905, "DAMPERS_FRONT", "DAMPERS", STEEL)
    body.notice(
        cab, mount.at(388, -190), (150, 150), ("NOTICE", "Open the blower", "before shutting", "off steam"), IVORY
    )
    _firehole(cab, sheet)
    _shelf(cab, mount.at(-10, -590))


def _paint(sheet: Plate) -> None:
    sheet.patch(-200, -40, (520, 520), (190, 200, 214), 260, 240, 0.13)
    sheet.spot(0, _FIREHOLE_Y, 330, (150, 70, 30), 200, 0.22)
    sheet.wear(0, _FIREHOLE_Y + 40, (900, 620), (126, 84, 56), 0.6, 0.55)
    for x in (-175, 175, 380):
        sheet.wear(x, -540, (70, 360), (196, 190, 176), 0.5, 0.4)
    for row, y in enumerate(range(150, -1300, -92)):
        for x in range(-460 + 46 * (row % 2), 470, 92):
            sheet.spot(x + 2, y - 5, 12, BLACK, 5, 0.7)
            sheet.spot(x, y, 10.5, (66, 63, 62))
            sheet.spot(x - 3, y + 4, 3.5, (190, 192, 196), 4, 0.6)


def _name(sheet: Plate, cab: Interior, x: float, y: float, words: str) -> None:
    width = 11.5 * len(words) + 20
    sheet.shadow(x, y, (width, 28), 5)
    tag = cab.plate(
        sheet.mount.at(x, y, 3), rounded(width, 28, 5), Finish((232, 196, 112), grime=0.2, glow=(0.4, 0.3, 0.2)), 1.1
    )
    tag.patch(0, 13, (width, 2), WHITE, cover=0.5)
    tag.text(0, 0, words, 18, INK, width - 12)


def _manifold(cab: Interior, mount: Mount) -> None:
    """The steam stand across the top, and the copper pipes that come down from it."""
    stand = mount.at(0, 175, 60)
    cab.add(
        turned(
            stand.swung(90),
            [(0, -330), (42, -330), (42, -310), (30, -305), (32, 305), (42, 310), (42, 330), (0, 330)],
            BRASS,
        )
    )
    for x in (-250, -110, 110, 250):
        cab.add(nut(stand.at(x, 0, 24), 24, 26, BRASS), *handwheel(stand.at(x, 0, 40), 44, RED_ENAMEL))
        cab.add(nut(stand.at(x, -28).leant(-90), 22, 30, BRASS))
    runs = (
        (13, [(250, 150, 60), (250, 40, 60), (275, -20, 30), (275, -490, 30), (385, -490, 30)]),
        (13, [(330, 175, 60), (480, 150, 40), (480, -700, 36), (385, -700, 36)]),
        (15, [(385, -490, 30), (515, -510, 50), (515, -1500, 40)]),
        (8, [(110, 150, 60), (110, 50, 40), (100, -20, 20), (100, -400, 20), (0, -400, 30)]),
        (6, [(-110, 150, 60), (-110, 60, 50), (-110, -200, 40), (-20, -210, 70), (-20, -120, 90)]),
        (12, [(-250, 150, 60), (-250, 95, 50), (-490, 70, 34), (-490, -1500, 34)]),
    )
    cab.add(*(pipe(mount, path, radius, COPPER, 70) for radius, path in runs))


def _water_glass(cab: Interior, sheet: Plate, x: float, y: float) -> None:
    """The water is a strip that leans back at its top. As it comes forward, more of it shows through the backplate."""
    mount, half = sheet.mount.at(x, y, 60), _GLASS_HEIGHT_MM / 2
    sheet.shadow(x + 12, y - 10, (80, _GLASS_HEIGHT_MM + 130), 30, 20)
    back = cab.plate(mount, rectangle((-30, 30), (-half, half)), Finish(IVORY, glow=(0.8, 0.66, 0.42)), 1.1)
    back.lines([[(-34, up - 22), (34, up + 22)] for up in range(-120, 121, 22)], 7, INK)
    back.patch(0, 0, (26, _GLASS_HEIGHT_MM), (236, 240, 238), cover=0.8)
    for across, colour in ((-13, INK), (13, INK), (-6, WHITE)):
        back.patch(across, 0, (2, _GLASS_HEIGHT_MM), colour, cover=0.8)
    lean = 12.0
    strip = mount.leant(np.degrees(np.arctan2(lean, _GLASS_HEIGHT_MM)))
    water = Plate(
        strip, rectangle((-12, 12), (-half, half)), Finish((36, 128, 176), grime=0, glow=(0.8, 0.8, 0.8)), 1.1
    )
    water.patch(-5, 0, (3, _GLASS_HEIGHT_MM), WHITE, 0, 2, 0.7)
    water.patch(11, 0, (6, _GLASS_HEIGHT_MM), BLACK, 0, 4, 0.5)
    levels = tuple(np.linspace(0, 1, _GLASS_LEVELS).round(3).tolist())
    control = Frames(
        shows="BOILER_WATER", box=UNPLACED, action=Action.DISPLAY, grid=(_GLASS_LEVELS, 0, 0), values=levels
    )
    cab.instruments.append(Instrument(control, [sliding([water], mount, (0, 0, lean), np.subtract(levels, 0.5))]))
    cab.add(block(mount.at(height=-30), (66, _GLASS_HEIGHT_MM, 29), 3, BRASS))
    cab.add(moulding(mount, (62, _GLASS_HEIGHT_MM), 4, [(7, -20), (7, 9), (4, 12), (0, 10), (-1, 0)], BRASS))
    for end in (-1, 1):
        cock = mount.at(0, end * (half + 40), -60)
        cab.add(puck(cock, 38, 10, 3, BRASS), puck(cock, 22, 84, 9, BRASS), nut(cock.at(height=84), 12, 10, BRASS))
        cab.add(nut(mount.at(0, end * (half + 4), -6).leant(90 * end), 24, 20, BRASS))
        cab.add(
            pipe(cock, [(0, 0, 66), (52, 0, 66), (56, -56, 70)], 6, STEEL, 14),
            ball(cock.at(56, -58, 70), 10, RED_ENAMEL),
        )
    cab.add(
        pipe(
            mount,
            [(0, -half - 50, -20), (0, -half - 120, -40), (x * 0.75, -half - 160, -46), (x * 0.75, -1200, -46)],
            5,
            COPPER,
        )
    )


def _regulator(cab: Interior, sheet: Plate) -> None:
    x, y = -365, -530
    hub = sheet.mount.at(x, y)
    sheet.shadow(x, y, (130, 130), 65, 12)
    cab.add(puck(hub, 60, 16, 5, BRASS), puck(hub, 36, 90, 6, IRON))
    cab.add(*(nut(hub.at(across, up, 16), 9, 9, STEEL) for across, up in clockwise(range(0, 360, 60), 48)))
    arc = np.column_stack([clockwise([-36, -36, -24, -12, 0, 12, 24, 24], 190), [0, *[76] * 6, 0]])
    cab.add(pipe(hub, arc, 10, BRASS, 18))
    pivot = hub.at(height=90)
    grip = [(11, 0), (15, 8), (13, 30), (19, 95), (16, 118), (0, 126)]
    lever = [
        puck(pivot, 40, 26, 6, STEEL),
        nut(pivot.at(height=26), 19, 16, STEEL),
        block(pivot.at(0, 140, 2), (32, 260, 20), 6, RED_ENAMEL, 8),
        turned(pivot.at(0, 262, 12).leant(80), grip, STEEL),
    ]
    control = lever_control("REGULATOR", 11, vertical=False)
    cab.instruments.append(Instrument(control, [turning(lever, pivot, np.linspace(-24, 14, 11))]))
    _name(sheet, cab, x + 5, y + 340, "REGULATOR")


def _whistle(cab: Interior, sheet: Plate) -> None:
    hub = sheet.mount.at(-300, -45, 40)
    cab.add(puck(hub.at(height=-40), 24, 44, 6, BRASS))
    grip = turned(hub.at(-70, 0, 14).swung(-90), [(8, 0), (14, 10), (15, 60), (10, 76), (0, 78)], WOOD)
    lever = [pipe(hub, [(10, 0, 14), (-74, 0, 14)], 7, BRASS), nut(hub, 17, 24, BRASS), grip]
    cab.instruments.append(
        Instrument(switch_control("WHISTLE", style="WHILE_PRESSED"), [turning(lever, hub, (0, -24))])
    )
    _name(sheet, cab, -345, 20, "WHISTLE")


def _valve(cab: Interior, sheet: Plate, x: float, y: float, shows: str, name: str, finish: Finish) -> None:
    """An injector's is open or shut, and the others' turn by degrees."""
    seat = sheet.mount.at(x, y)
    sheet.shadow(x + 8, y - 12, (104, 104), 52, 18)
    cab.add(
        turned(seat, [(42, 0), (42, 8), (26, 12), (31, 34), (24, 54), (0, 54)], BRASS),
        nut(seat.at(height=54), 19, 16, BRASS),
    )
    hub = seat.at(height=66)
    wheel = [*handwheel(hub, 56, finish), ball(hub.at(0, 56, 34), 13, WHITE_ENAMEL)]
    control = switch_control(shows) if shows.startswith("STEAM_INJ") else lever_control(shows, 7, vertical=False)
    cab.instruments.append(Instrument(control, [turning(wheel, hub, np.linspace(-75, 75, control.grid[0]))]))
    _name(sheet, cab, x - 10, y + 72, name)


def _firehole(cab: Interior, sheet: Plate) -> None:
    """The doors never quite meet, so the fire always shows."""
    mount, radius = sheet.mount.at(0, _FIREHOLE_Y), _FIREHOLE_RADIUS_MM
    cab.fire = mount.points((0, 0, 150))
    fire = cab.plate(
        mount.at(height=2), clockwise(np.arange(0, 360, 15), radius), Finish(WHITE, grime=0, glow=SHINING), 0.9
    )
    fire.image.paste(_flames(fire.image.width))
    cab.add(turned(mount, bead(radius + 10, 18, 2), IRON))
    for y in (-radius - 24, radius + 24):
        cab.add(block(mount.at(0, y), (580, 26, 46), 5, IRON))
        body.rivets(cab, mount.at(0, y, 46), np.column_stack([np.linspace(-260, 260, 6), np.zeros(6)]), 8, STEEL)
    movers, door = [], Finish((84, 74, 70), 0.4, grime=0.45)
    for side in (-1, 1):
        leaf = mount.at(side * 104, 0, 22)
        pull = [(side * 20, 60, 14), (side * 20, 60, 60), (side * 20, -60, 60), (side * 20, -60, 14)]
        ribs = [block(leaf.at(0, y, 14), (120, 14, 10), 5, door) for y in (-100, 100)]
        movers.append(
            sliding(
                [block(leaf, (140, 290, 16), 6, door, 12), pipe(leaf, pull, 8, STEEL, 24), *ribs],
                leaf,
                (side, 0, 0),
                np.linspace(0, 104, 5),
            )
        )
    cab.instruments.append(Instrument(lever_control("FIREHOLE", 5, vertical=False), movers))


def _flames(size: int) -> Image.Image:
    """Tongues of flame over a bed of coals."""
    down = np.linspace(0, 1, size)[:, None]
    tongues = np.repeat(clouds("cab flames", size, 70, 8, 0.5), 3, axis=0)[:size]
    coals = np.abs(clouds("cab coals", size, 34, 12, 0.6))
    bed = np.clip((down + 0.03 * tongues - 0.66) * 14, 0, 1)
    heat = (0.36 + 0.8 * down + 0.11 * tongues) * (1 - bed) + (0.95 - 0.6 * coals) * bed
    steps, *channels = np.transpose(_FLAMES)
    return picture(np.dstack([np.interp(heat, steps, channel) for channel in channels]))


def _shelf(cab: Interior, mount: Mount) -> None:
    """The warming plate, with the tea can and the oil feeder."""
    top = mount.at(height=60).leant(90)
    cab.add(block(top, (420, 130, 12), 3, IRON, 16), moulding(top, (414, 124), 16, bead(0, 5, 16), STEEL))
    can, oil = top.at(-125, 0, 12), top.at(120, 0, 12)
    cab.add(
        turned(can, [(36, 0), (36, 64), (30, 76), (24, 80)], WHITE_ENAMEL),
        turned(can, [(27, 78), (28, 96), (0, 98)], Finish((30, 56, 130), 0.8)),
        pipe(can, [(-36, 0, 60), (-50, -30, 40), (0, -62, 24), (50, -30, 40), (36, 0, 60)], 2, STEEL),
        turned(oil, [(38, 0), (38, 22), (12, 60), (12, 70), (0, 72)], COPPER),
        pipe(oil, [(0, 0, 30), (-60, 0, 62), (-96, 0, 70)], 4, BRASS),
    )
