"""The diesel-electric: a British Railways Class 37, in blue with yellow noses."""

import numpy as np

from demo.models.mesh import Mesh, bar, box, extruded, joined, lathe, loft, ring, symmetric, upright
from demo.models.model import Model
from demo.models.sheet import Sheet
from demo.models.view import around, darker
from demo.stock.fittings import (
    BLACK,
    DUST,
    FRAME,
    RED,
    ROOF,
    STEEL,
    WHITE,
    YELLOW,
    bogies,
    buffer_beam,
    section,
    vehicle,
)

LENGTH_M = 18.75
BOGIE_CENTRES_M = 11.33
WHEEL_RADIUS_M = 0.546

_BLUE = (24, 84, 138)
_SOLE_M, _EAVES_M, _ROOF_M = 1.22, 3.16, 3.86
_CAB_M, _NOSE_M = 7.2, 8.9


def diesel() -> Model:
    tanks = extruded(symmetric([(1.0, 0.3), (1.2, 0.45), (1.2, 1.1)]), (0.08, 1.45), DUST).both_ends()
    under = box((-1.15, 1.15), (0.98, _SOLE_M), (-8.75, 8.75), BLACK) + tanks
    near = joined([_body(6), under, buffer_beam(LENGTH_M, RED).both_ends(), _details()])
    parts = bogies(BOGIE_CENTRES_M, WHEEL_RADIUS_M, (2.06, 0, -2.06))
    return vehicle(_livery(), (near, _body(4) + under, _body(2) + under), parts)


def _body(steps: int) -> Mesh:
    """The engine room and cabs, whose windscreens lean back and wrap round, and a rounded nose at each end."""
    cab = []
    for z, half_width, top in ((6.3, 1.35, _ROOF_M), (6.95, 1.33, 3.8), (_CAB_M, 1.24, 3.66)):
        outline = section(half_width, _SOLE_M, _EAVES_M, top, steps)
        cab.append(ring(outline, z - (z - 6.3) * 0.1 * (outline[:, 1] - 2.7)))
    nose = [(6.9, 1.3, 2.9), (8.35, 1.24, 2.82), (8.68, 1.18, 2.75), (8.84, 1.07, 2.64), (_NOSE_M, 0.88, 2.5)]
    rings = [ring(section(half_width, _SOLE_M, top - 0.42, top, steps), z) for z, half_width, top in nose]
    return loft([*(end * (1, 1, -1) for end in cab[::-1]), *cab]) + loft(rings).both_ends()


def _details() -> Mesh:
    handrails = bar((1.39, 1.5, 0), (1.38, 2.75, 0), 0.02, WHITE, 3).along((5.42, 6.22))
    steps = joined([box((1.1, 1.33), around(y, 0.04), (5.55, 6.1), STEEL) for y in (0.55, 0.95)])
    horn = lathe([(0, 0.025), (0.28, 0.04), (0.38, 0.085)], STEEL, 6).moved(0.3, 3.87, 6.5)
    plough = box((0.02, 1.1), (0.18, 0.8), (0, 0.05), YELLOW).turned(heading_deg=16).moved(z=8.95)
    lamp = lathe([(0, 0.11), (0.08, 0.1)], WHITE, 8).moved(0, 1.62, _NOSE_M)
    corner = joined([handrails, steps, horn, plough]).both_sides()
    fan = upright([(3.72, 0.82), (3.92, 0.78)], sides=16).moved(z=3.7)
    exhausts = box((-0.3, 0.3), (3.8, 3.93), (-0.16, 0.16), BLACK).along((-2.3, 0.4))
    return joined([(corner + lamp).both_ends(), fan, exhausts])


def _livery() -> Sheet:
    sheet = Sheet(1024, (-1.4, 1.4), (1.0, 3.95), (-_NOSE_M, _NOSE_M), _BLUE)
    _paint_sides(sheet)
    _paint_ends(sheet)
    _paint_top(sheet)
    return sheet


def _paint_sides(sheet: Sheet) -> None:
    sides, seam = sheet.sides, darker(_BLUE, 0.55)
    for end in (-1, 1):
        sides.fill((6.28 * end, 9.2 * end), (1, 4), YELLOW)
        sides.fill((6.28 * end, 7.3 * end), (2.62, 3.4), BLACK)
        sides.fill((7.3 * end, 9.2 * end), (2.6, 3.4), BLACK)
        sides.window(around(6.66 * end, 0.56), (2.72, 3.24), STEEL, (2, 1))
        sides.outline(around(5.82 * end, 0.64), (1.36, 3.3), seam)
        sides.window(around(5.82 * end, 0.36), (2.7, 3.18), BLACK)
        for z in (7.55, 8.15):
            sides.grille(around(z * end, 0.5), (1.75, 2.35), darker(YELLOW, 0.85))
    sides.band((3.34, 4.1), ROOF)
    sides.band((3.31, 3.345), (226, 104, 40))
    sides.band((0.9, 1.34), BLACK)
    sides.grille((2.75, 4.7), (1.85, 3.1), darker(_BLUE, 1.1), 0.09)
    for z in (3.4, 4.05):
        sides.fill(around(z, 0.04), (1.85, 3.1), _BLUE)
    for z in np.arange(-4.6, 2.3, 0.95):
        sides.grille(around(z, 0.8), (3.38, 3.6), ROOF, 0.055)
    for z in (-4.6, -2.2, 1.9):
        sides.window(around(z, 0.7), (2.72, 3.08), BLACK)
    for z in (-5.2, -2.75, 2.5, 5.1):
        sides.fill(around(z, 0.015), (1.34, 3.3), seam)
    sides.text(-3.95, 2.05, "37 401", 0.52, WHITE)
    sides.fill((-1.3, 1.3), (2.22, 2.62), RED, 0.05)
    sides.outline((-1.3, 1.3), (2.22, 2.62), STEEL, 0.03)
    sides.text(0, 2.42, "FOOTPLATE", 0.22, WHITE)
    sides.fill((-5.2, 5.1), (1.5, 1.56), WHITE)


def _paint_ends(sheet: Sheet) -> None:
    ends = sheet.ends
    ends.band((0.9, 2.62), YELLOW)
    ends.band((2.62, 3.55), BLACK)
    ends.band((3.55, 4.1), ROOF)
    ends.band((0.9, 1.28), BLACK)
    for x, width, top in ((-0.74, 0.66, 3.38), (0, 0.56, 3.46), (0.74, 0.66, 3.38)):
        ends.window(around(x, width), (2.96, top), FRAME)
    ends.fill((-0.52, 0.52), (1.92, 2.32), BLACK, 0.06)
    ends.outline((-0.55, 0.55), (1.89, 2.35), darker(YELLOW, 0.7))
    for side in (-1, 1):
        ends.disc(0.28 * side, 2.12, 0.075, WHITE)
        ends.disc(0.66 * side, 1.56, 0.1, darker(YELLOW, 0.55))
        ends.disc(0.66 * side, 1.56, 0.07, darker(RED, 0.7))
        ends.fill(around(0.78 * side, 0.025), (1.85, 2.35), WHITE)
    ends.text(0, 1.39, "37 401", 0.1, BLACK)


def _paint_top(sheet: Sheet) -> None:
    top, seam = sheet.top, darker(ROOF, 0.7)
    top.band((-1.5, 1.5), ROOF)
    for end in (-1, 1):
        top.fill((7.15 * end, 9.2 * end), (-1.5, 1.5), BLACK)
    for z in np.arange(-5.0, 2.5, 1.5):
        top.outline((z, z + 1.4), (-0.8, 0.8), seam, 0.04)
    top.disc(3.7, 0, 0.72, BLACK)
    for z in np.arange(3.1, 4.4, 0.15):
        top.fill(around(z, 0.03), around(0, 2 * np.sqrt(0.52 - (z - 3.7) ** 2)), seam)
