"""The buildings that are seen from afar: churches, a cathedral, a castle, mills and a lighthouse. Fronts are to -X."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from demo.art.noise import Colour, toned
from demo.models.mesh import Mesh, Point, Span, box, crosswise, joined, symmetric, upright
from demo.models.model import Model, Part, fixed, pitch_keys
from demo.models.view import View, around
from demo.route.buildings import (
    FAR_M,
    FOOTING_M,
    GREYSTONE,
    HONEYSTONE,
    PAINT,
    SANDSTONE,
    SLATE,
    TILE,
    TIMBER,
    WHITEWASH,
    Walls,
    chimney,
    gabled,
)
from demo.route.works import Maker, Work, lantern, plain_sheet
from demo.stock.fittings import RED

_GLASS: Colour = (38, 44, 58)
_SEEN_M = 5000.0


def church() -> Work:
    front = Walls((4.6, 15), 18, GREYSTONE, SLATE)
    sheet = front.sheet
    _lancets(front, (-11, -7, -3, 1, 5), (2.2, 5.0), 1.3, 4.6)
    for x in (-1.5, 0, 1.5):
        _lancet(sheet.back, x, (2.6, 6.2 - abs(x) / 2), 1.0)
    for view, middle in ((sheet.sides, 11.5), (sheet.ends, 0)):
        for light in (-0.7, 0.7):
            _lancet(view, middle + light, (13.2, 15.2), 0.9)
        view.disc(middle, 11, 0.95, (214, 180, 90))
        view.disc(middle, 11, 0.78, (30, 46, 84))
        view.fill(around(middle, 0.12), (11, 11.65), PAINT)
        view.band((12.4, 12.65), SANDSTONE)
    _lancet(sheet.front, 0, (0, 2.6), 2.0)
    buttresses = box((4.5, 5.2), (FOOTING_M, 4.4), (-0.35, 0.35)).along((-13, -9, -5, -1, 3, 7)).both_sides()
    tower = _tower(3, 17, SANDSTONE) + upright([(17, 2.75), (31, 0)], toned(SLATE, 1.15), 8)
    return front.work(gabled(4.6, (-14, 8.5), 6.4) + tower.moved(z=11.5), buttresses)


def cathedral() -> Work:
    """Twin towers at the front, +Z, and a spire over the crossing."""
    front = Walls((19, 44), 46, HONEYSTONE, (104, 116, 116), 1024)
    sheet, bays_z = front.sheet, (-39, -33, -27, -21, 4, 10, 16, 22, 28)
    _lancets(front, bays_z, (3.5, 7), 2.4, 11.5)
    _lancets(front, bays_z, (14.5, 18), 2.6, 6.5)
    _lancets(front, (-11.2, -8, -4.8), (7, 18), 2.0, 19)
    for view, towers, middles in ((sheet.sides, (38.5,), (-8,)), (sheet.ends, (-8.5, 8.5), (0,))):
        for middle, light in ((middle, light) for middle in (*towers, *middles) for light in (-1.8, 1.8)):
            _lancet(view, middle + light, (34.5, 40.5) if middle in middles else (24.5, 31), 1.8)
        for height_m in (11.5, 22.5, 33.2):
            view.band(around(height_m, 0.45), toned(HONEYSTONE, 0.8))
    _lancet(sheet.ends, 0, (9, 17.5), 6)
    for x in (-8.5, 0, 8.5):
        _lancet(sheet.front, x, (0, 4), 3.4)
    nave, aisles = gabled(6.5, (-44, 42), 22), gabled(11.5, (-42, 35), 10.5)
    transepts = gabled(6.5, (-19, 19), 22).turned(heading_deg=90).moved(z=-8)
    spire = _tower(6, 45, HONEYSTONE) + upright([(45, 5.6), (88, 0)], toned(HONEYSTONE, 0.92), 8)
    body = joined(
        [nave, aisles, transepts, spire.moved(z=-8), _tower(4.5, 36, HONEYSTONE).moved(8.5, 0, 38.5).both_sides()]
    )
    buttress = box((11.4, 13), (FOOTING_M, 11), (-0.5, 0.5)) + upright([(11, 0.9), (15.5, 0)], HONEYSTONE, 4).moved(
        12.2
    )
    whole = body + buttress.along(np.add(bays_z, 3)).both_sides()
    return Work(fixed(sheet, (_SEEN_M, whole)), front.lights, is_roofed=True)


def castle() -> Work:
    front = Walls((26, 26), 30, toned(SANDSTONE, 0.95), GREYSTONE)
    for middle, height_m in ((middle, height_m) for middle in (-4, 0, 4) for height_m in (15, 21)):
        _lancet(front.sheet.walls, middle, (height_m, height_m + 1.8), 0.9)
    wall = box((20, 22), (-9, 9), (-21, 21)) + _merlons(22, 9, 18)
    turret = upright([(-9, 5.2), (13, 4.4), (13.2, 5), (15, 5)], sides=10).moved(21, 0, 21)
    side = joined([wall, turret, _merlons(8, 26, 6), box((6.5, 9), (0, 29.5), (6.5, 9))])
    flag = upright([(26, 0.15), (38, 0.1)], PAINT, 4) + box((0, 0.05), (35, 37.6), (0, 4.2), RED)
    whole = joined(
        [box((-8, 8), (-4, 26), (-8, 8)), flag, *(side.turned(heading_deg=turn) for turn in range(0, 360, 90))]
    )
    return Work(fixed(front.sheet, (_SEEN_M, whole)), is_roofed=True)


def windmill() -> Work:
    front = Walls((4, 4), 14, WHITEWASH, SLATE, 256)
    for height_m in (4.5, 9):
        front.sheet.walls.window((-0.4, 0.4), (height_m, height_m + 1.1), TIMBER, (2, 2))
    front.sheet.left.fill((-0.6, 0.6), (0, 2.3), TIMBER)
    cap = upright([(13, 2.9), (14.2, 2.8), (15.6, 1.7), (16.3, 0.2), (17.2, 0)], toned(SLATE, 0.8), 10)
    tower = upright([(FOOTING_M, 4.2), (13, 2.5)], sides=12) + cap
    sail = box((-0.12, 0.12), (0, 10.5), (-0.13, 0.13), TIMBER) + box((0, 0.06), (2, 10.4), (0.13, 2.1), PAINT)
    sails = joined([crosswise([(-0.3, 0.4), (2, 0.4)], TIMBER, 6), *(sail.turned(turn) for turn in range(20, 380, 90))])
    return _turning(front, tower, sails, (-4.4, 14, 0), turn_s=10)


def watermill() -> Work:
    front = Walls((4.5, 8), 13.5, HONEYSTONE, TILE)
    for z, storey in ((z, storey) for z in (-5.5, -2, 2, 5.5) for storey in range(3)):
        front.sash(z, 1.2 + 2.7 * storey)
    for storey in range(3):
        front.end_sash(0, 1.2 + 2.7 * storey)
    front.eaves(9)
    paddle = box((-0.8, 0.8), (2.7, 3.6), (-0.06, 0.06), toned(TIMBER, 1.6))
    rim = box((0.72, 0.82), (2.8, 3.2), (-0.62, 0.62), TIMBER) + box((0.7, 0.8), (0, 3), (-0.07, 0.07), TIMBER)
    wheel = joined([(paddle + rim.both_sides()).turned(22.5 * turn) for turn in range(16)])
    return _turning(front, gabled(4.5, (-8, 8), 9) + chimney(12.5).moved(z=7), wheel, (-5.5, 2.3, 0), turn_s=12)


def lighthouse() -> Work:
    bands = [
        upright([(y, 3.4 - y / 16), (y + 4, 3.15 - y / 16)], RED if y % 8 else WHITEWASH) for y in range(-4, 20, 4)
    ]
    top = [
        upright([(20, 3), (20.4, 3)], TIMBER),
        upright([(20.4, 1.5), (23, 1.5)], _GLASS, 8),
        upright([(23, 1.9), (24.6, 0)], RED, 8),
    ]
    return Work(fixed(plain_sheet(24), (_SEEN_M, joined(bands + top))), lantern((0, 21.7, 0), (3, 2.2)))


class Landmark(NamedTuple):
    maker: Maker
    size_m: Span
    """Its depth and length."""
    turns: bool = False
    is_by_water: bool = False
    """It is moved to the nearest shore, and faces it."""


LANDMARKS = {
    "church": Landmark(church, (10, 30)),
    "cathedral": Landmark(cathedral, (34, 90)),
    "castle": Landmark(castle, (46, 46)),
    "windmill": Landmark(windmill, (8, 8), turns=True),
    "watermill": Landmark(watermill, (9, 16), turns=True, is_by_water=True),
    "lighthouse": Landmark(lighthouse, (7, 7), is_by_water=True),
}


def _turning(front: Walls, body: Mesh, wheel: Mesh, pivot: Point, turn_s: int) -> Work:
    """A frame is a second."""
    keys = pitch_keys(range(turn_s + 1), np.linspace(0, 2 * np.pi, turn_s + 1))
    model = Model(front.sheet, [Part("MAIN", [body]), Part("WHEEL", [wheel], pivot, rotation=keys)], [FAR_M])
    return Work(model, front.lights, is_roofed=True, frames=turn_s, frames_per_s=1)


def _tower(half_m: float, height_m: float, colour: Colour) -> Mesh:
    """Square, with a pinnacle at each corner."""
    steps = [(height_m, 0.18 * half_m), (height_m + half_m / 3, 0.18 * half_m), (height_m + 1.1 * half_m, 0)]
    pinnacles = upright(steps, colour, 4).moved(0.87 * half_m, 0, 0.87 * half_m).both_sides().both_ends()
    return box((-half_m, half_m), (FOOTING_M, height_m), (-half_m, half_m)) + pinnacles


def _merlons(x: float, y: float, half_m: float) -> Mesh:
    return box((x - 0.7, x), (y, y + 1.3), (-0.8, 0.8)).along(np.arange(-half_m, half_m + 1, 3))


def _lancets(front: Walls, places_z: Iterable[float], up: Span, width: float, wall_x: float) -> None:
    for z in places_z:
        _lancet(front.sheet.sides, z, up, width)
        for side in (-1, 1):
            front.light((side * (wall_x + 0.03), up[0], z), (width, up[1] - up[0] + width / 3), 90 * side)


def _lancet(view: View, middle: float, up: Span, width: float) -> None:
    for half, colour in ((width / 2 + 0.2, toned(SANDSTONE, 1.1)), (width / 2, _GLASS)):
        right = [(half, up[0]), (half, up[1]), (half * 0.65, up[1] + half), (0, up[1] + 1.7 * half)]
        view.polygon([(middle + a, b) for a, b in symmetric(right)], colour)
