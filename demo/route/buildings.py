"""Houses, the church and the station building. Each has its origin on the ground at its middle, and its front to -X."""

import functools

import numpy as np
from PIL import Image

from demo.art.noise import Colour, clouds, picture, seeded, shade
from demo.models.mesh import Mesh, Span, box, extruded, face_normals, joined, symmetric, upright
from demo.models.model import Model, fixed
from demo.models.sheet import Sheet
from demo.models.view import View, around, darker

SANDSTONE: Colour = (182, 166, 142)
GREYSTONE: Colour = (146, 142, 132)
BRICK: Colour = (164, 98, 74)
WHITEWASH: Colour = (234, 230, 218)
SLATE: Colour = (88, 94, 104)
TILE: Colour = (146, 84, 62)
PAINT: Colour = (238, 234, 220)
RAILWAY_GREEN: Colour = (32, 92, 70)

_TIMBER: Colour = (54, 48, 44)
_FOOTING_M = -2.0
_PITCH = 0.78
_FAR_M = 2000.0


@functools.cache
def masonry(colour: Colour, contrast: float = 1.0) -> Image.Image:
    """Sixteen courses of blocks, for stone, brick or slate."""
    size, course, block = 256, 16, 32
    random = seeded("masonry")
    rows, columns = np.indices((size, size))
    columns = (columns + random.integers(block, size=size // course)[rows // course]) % size
    tones = random.normal(0, 0.075, (size // course, size // block))[rows // course, columns // block]
    joints = (rows % course < 2) | (columns % block < 2)
    return picture(shade(colour, 1 + contrast * (tones - 0.2 * joints + 0.035 * clouds("stains", size, 128, 2))))


def house(walls: Colour, roof: Colour, door: Colour, bays: int, storeys: int) -> Model:
    half_m, eaves_m = 1.6 * bays + 0.4, 2.5 * storeys + 0.4
    sheet = _sheet(3.6, half_m, eaves_m + 4.2, walls, roof)
    for bay, z in enumerate(3.2 * (np.arange(bays) - (bays - 1) / 2)):
        for storey in range(storeys):
            if storey == 0 and bay % 3 == 1:
                _door(sheet.sides, z, 0.15, door)
            else:
                _sash(sheet.sides, z, 1.05 + 2.5 * storey, 1.3)
    _sash(sheet.ends, 1.2, eaves_m - 1.85, 1.3)
    sheet.sides.shadow((-30, 30), (eaves_m - 0.7, eaves_m), 0.45)
    body = _gabled(3.6, around(0, 2 * half_m), eaves_m)
    chimneys = _chimney(eaves_m + 3.6 * _PITCH).moved(z=half_m - 0.5).both_ends()
    return fixed(sheet, (700, body + chimneys), (_FAR_M, body))


def church() -> Model:
    sheet = _sheet(4.6, 15, 18, GREYSTONE, SLATE)
    for z in (-11, -7, -3, 1, 5):
        _lancet(sheet.sides, z, (2.2, 5.0), 1.3)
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
    buttresses = box((4.5, 5.2), (_FOOTING_M, 4.4), (-0.35, 0.35)).along((-13, -9, -5, -1, 3, 7)).both_sides()
    pinnacle = upright([(17, 0.55), (18, 0.55), (19.6, 0)], SANDSTONE, 4).moved(2.6, 0, 2.6)
    spire = upright([(17, 2.75), (31, 0)], darker(SLATE, 1.15), 8) + pinnacle.both_sides().both_ends()
    tower = box((-3, 3), (_FOOTING_M, 17), (-3, 3)) + spire
    return fixed(sheet, (_FAR_M, joined([_gabled(4.6, (-14, 8.5), 6.4), buttresses, tower.moved(z=11.5)])))


def station_building() -> Model:
    """Its doors are at the platform's height, under a canopy that reaches 3.9 m from the wall."""
    floor_m, eaves_m, half_m = 1.35, 5.9, 11.0
    sheet = _sheet(3.4, half_m, eaves_m + 4, SANDSTONE, SLATE)
    for bay, z in enumerate(np.linspace(-9, 9, 7)):
        if bay % 2:
            _door(sheet.sides, z, floor_m, RAILWAY_GREEN)
        else:
            _sash(sheet.sides, z, floor_m + 0.9, 1.7)
    for x in (-1.4, 1.4):
        _sash(sheet.ends, x, floor_m + 0.9, 1.7)
    sheet.sides.shadow((-30, 30), (floor_m, eaves_m), 0.35)
    awning = extruded([(-7.3, 4.95), (-3.4, 4.95), (-3.4, 5.45), (-7.3, 5.05)], (-half_m, half_m), darker(SLATE, 1.3))
    valance = box((-7.36, -7.3), (4.55, 5.1), (-half_m, half_m), PAINT)
    returns = box((-7.3, -3.4), (4.55, 5.1), (half_m, half_m + 0.06), PAINT).both_ends()
    column = upright([(floor_m - 0.2, 0.13), (2.3, 0.11), (2.4, 0.07), (4.5, 0.07), (4.95, 0.2)], RAILWAY_GREEN, 6)
    canopy = joined([awning, valance, returns, column.moved(x=-5.9).along(np.linspace(-10, 10, 5))])
    chimneys = _chimney(eaves_m + 3.4 * _PITCH).along((-7.5, 0, 7.5))
    return fixed(sheet, (_FAR_M, joined([_gabled(3.4, (-half_m, half_m), eaves_m), chimneys, canopy])))


def _sheet(half_width: float, half_length: float, height: float, walls: Colour, roof: Colour) -> Sheet:
    x, z = half_width + 0.7, half_length + 0.4
    sheet = Sheet(512, (-x, x), (-0.5, height), (-z, z), walls)
    sheet.walls.cover(masonry(walls, 0.2 if walls == WHITEWASH else 1), 2.6 if walls == BRICK else 4.4)
    sheet.top.cover(masonry(roof), 3.6)
    sheet.top.band((-0.14, 0.14), darker(roof, 0.7))
    return sheet


def _gabled(half_width: float, z: Span, eaves: float) -> Mesh:
    ridge, drip = eaves + half_width * _PITCH, (half_width + 0.4, eaves - 0.4 * _PITCH)
    walls = extruded(symmetric([(half_width, _FOOTING_M), (half_width, eaves), (0.01, ridge)]), z)
    slope = extruded([(0, ridge), drip, (drip[0], drip[1] + 0.22), (0, ridge + 0.22)], (z[0] - 0.3, z[1] + 0.3))
    return walls + slope.recoloured(face_normals(slope.corners)[:, 1] < 0.1, _TIMBER).both_sides()


def _chimney(ridge: float) -> Mesh:
    pots = upright([(ridge + 1, 0.14), (ridge + 1.55, 0.11)], TILE, 5).moved(x=0.25).both_sides()
    return box((-0.55, 0.55), (ridge - 0.6, ridge + 1.05), (-0.35, 0.35)) + pots


def _sash(view: View, middle: float, sill: float, height: float) -> None:
    view.fill(around(middle, 1.4), (sill - 0.16, sill + height + 0.22), darker(GREYSTONE, 1.15))
    view.window(around(middle, 1.05), (sill, sill + height), PAINT, (2, 2), 0.02)


def _door(view: View, middle: float, step: float, colour: Colour) -> None:
    view.fill(around(middle, 1.4), (step, step + 2.35), PAINT)
    view.fill(around(middle, 1.05), (step, step + 2.15), colour)
    view.window(around(middle, 0.6), (step + 1.35, step + 1.95), darker(colour, 0.7), (2, 1))


def _lancet(view: View, middle: float, up: Span, width: float) -> None:
    for half, colour in ((width / 2 + 0.2, SANDSTONE), (width / 2, (38, 44, 58))):
        right = [(half, up[0]), (half, up[1]), (half * 0.65, up[1] + half), (0, up[1] + 1.7 * half)]
        view.polygon([(middle + a, b) for a, b in symmetric(right)], colour)
