"""Carriages on the British Railways Mark 1 body: a coach, and the motor and trailer cars of a Class 309 unit."""

import numpy as np

from demo.art.noise import Colour
from demo.models.mesh import Mesh, bar, box, extruded, joined, lathe, loft, ring, symmetric, upright
from demo.models.model import Model, Part, pitch_keys
from demo.models.sheet import Sheet
from demo.models.view import View, around, darker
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

LENGTH_M = 20.2
BOGIE_CENTRES_M = 14.17
WHEEL_RADIUS_M = 0.533
WIRE_ABOVE_RAIL_M = 5.3

_CRIMSON: Colour = (158, 30, 38)
_CREAM: Colour = (236, 220, 172)
_TEAL: Colour = (18, 98, 104)
_PEARL: Colour = (214, 216, 212)
_GOLD: Colour = (222, 176, 70)
_END_M, _SOLE_M, _EAVES_M, _ROOF_M = 9.8, 1.2, 3.2, 3.8
_WAIST_M, _SILL_M, _LINTEL_M = 1.98, 2.1, 2.98


def coach() -> Model:
    sheet = _livery(_CRIMSON, _CREAM, _GOLD)
    _paint_saloon(sheet.sides, doors_z=(-9.2, 0, 9.2), windows_z=_both_ways(1.75, 3.65, 5.55, 7.45), door=None)
    sheet.sides.text(-7.6, 1.66, "M 4927", 0.15, _GOLD)
    return _carriage(sheet, has_cab=False)


def unit_trailer() -> Model:
    sheet = _livery(_TEAL, _PEARL, YELLOW)
    _paint_saloon(sheet.sides, (-9.2, 0, 9.2), _both_ways(1.75, 3.65, 5.55, 7.45), YELLOW)
    sheet.sides.text(-4.6, 1.62, "LAKES LINE", 0.24, WHITE)
    return _carriage(sheet, has_cab=False)


def unit_motor() -> Model:
    sheet = _livery(_TEAL, _PEARL, YELLOW)
    _paint_saloon(sheet.sides, (-9.2, 0, 7.3), (-7.45, -5.55, -3.65, -1.75, 1.75, 3.65, 5.55), YELLOW)
    sheet.sides.text(-4.6, 1.62, "LAKES LINE", 0.24, WHITE)
    _paint_cab(sheet)
    return _carriage(sheet, has_cab=True)


def _both_ways(*places_z: float) -> tuple[float, ...]:
    return (*places_z, *(-z for z in places_z))


def _carriage(sheet: Sheet, *, has_cab: bool) -> Model:
    gangway = extruded(symmetric([(0.5, 1.2), (0.5, 3.1), (0.3, 3.3)]), (-LENGTH_M / 2, -9.6), BLACK)
    under = joined(
        [
            box((-1.22, 1.22), (0.98, _SOLE_M), (-9.65, 9.65), BLACK),
            box((-1.1, 1.1), (0.42, 0.98), (0.4, 2.6), FRAME),
            box((-0.9, 1.1), (0.5, 0.98), (-2.4, -1.0), DUST),
            gangway if has_cab else gangway.both_ends(),
        ]
    )
    truss = bar((1.14, 0.45, 0), (1.14, 0.45, 2.8), 0.045, FRAME) + bar((1.14, 0.45, 2.8), (1.14, 1, 5), 0.045, FRAME)
    footboard = box((1.2, 1.42), (1.06, 1.1), (-0.4, 0.4), DUST).along((-9.2, 0, 7.3 if has_cab else 9.2))
    vents = upright([(3.74, 0.13), (3.86, 0.1)], ROOF, 5).moved(x=0.3).along(np.arange(-5.6, 8, 1.9))
    details = [(truss.both_ends() + footboard).both_sides(), vents, buffer_beam(LENGTH_M, FRAME).both_ends()]
    parts = bogies(BOGIE_CENTRES_M, WHEEL_RADIUS_M, (1.3, -1.3))
    if has_cab:
        details.append(_pantograph_base())
        parts += _pantograph()
    near = joined([_body(6, has_cab), under, *details])
    return vehicle(sheet, (near, _body(4, has_cab) + under, _body(2, has_cab) + under), parts)


def _body(steps: int, has_cab: bool) -> Mesh:
    plain = [(9.55, 1.37, _ROOF_M), (_END_M, 1.3, 3.74)]
    domed = [(8.6, 1.37, _ROOF_M), (9.3, 1.35, 3.72), (9.65, 1.27, 3.58), (_END_M, 1.1, 3.42)]
    stations = [*((-z, width, top) for z, width, top in plain[::-1]), *(domed if has_cab else plain)]
    rings = [ring(section(width, _SOLE_M, top - 0.6, top, steps), z) for z, width, top in stations]
    for front in rings[3:] if has_cab else ():
        front[:, 2] -= 0.2 * np.maximum(front[:, 1] - 1.75, 0) * (front[0, 2] - 8.6) / 1.2
    return loft(rings)


_PANTOGRAPH_Z, _PANTOGRAPH_FOOT_M, _ARM_M = -7.4, 4.0, 1.45


def _pantograph_base() -> Mesh:
    insulators = upright([(3.7, 0.07), (3.95, 0.07)], RED, 6).moved(x=0.4).both_sides().along((-0.2, 0.7))
    return (insulators + box((-0.45, 0.45), (3.93, _PANTOGRAPH_FOOT_M), (-0.3, 0.8), FRAME)).moved(z=_PANTOGRAPH_Z)


def _pantograph() -> list[Part]:
    """A single arm, lying folded at frame 0 and reaching the wire at frame 2."""
    raised_r = np.arcsin((WIRE_ABOVE_RAIL_M - _PANTOGRAPH_FOOT_M - 0.1) / (2 * _ARM_M))
    angles_r = np.array([0.02, raised_r])
    lower = lathe([(0, 0.05), (_ARM_M, 0.04)], RED, 4)
    upper = bar((0, 0, 0), (0.25, 0, -_ARM_M), 0.025, RED).both_sides()
    horn = bar((0.55, 0.07, 0), (0.85, -0.1, 0), 0.025, STEEL)
    head = (box((0, 0.55), (0.05, 0.1), (-0.12, 0.12), FRAME) + horn).both_sides()
    foot = (0, _PANTOGRAPH_FOOT_M, _PANTOGRAPH_Z)
    return [
        Part("PANTOGRAPHBOTTOM1", [lower] * 2, foot, rotation=pitch_keys((0, 2), -angles_r)),
        Part("PANTOGRAPHMIDDLE1", [upper] * 2, (0, 0, _ARM_M), "PANTOGRAPHBOTTOM1", pitch_keys((0, 2), 2 * angles_r)),
        Part("PANTOGRAPHTOP1", [head] * 2, (0, 0, -_ARM_M), "PANTOGRAPHMIDDLE1", pitch_keys((0, 2), -angles_r)),
    ]


def _livery(lower: Colour, upper: Colour, lining: Colour) -> Sheet:
    sheet = Sheet(1024, (-1.4, 1.4), (1.0, 3.9), (-_END_M, _END_M), lower)
    sides = sheet.sides
    sides.band((_WAIST_M, 3.1), upper)
    for y in (_WAIST_M - 0.02, 3.1):
        sides.band(around(y, 0.035), lining)
    sides.band((_EAVES_M + 0.04, 4), ROOF)
    sides.band((_EAVES_M + 0.01, _EAVES_M + 0.05), darker(ROOF, 0.5))
    sheet.ends.band((0.9, 4), darker(FRAME, 0.8))
    sheet.top.band((-1.5, 1.5), ROOF)
    for z in np.arange(-8.4, 9, 1.2):
        sheet.top.fill(around(z, 0.03), (-1.5, 1.5), darker(ROOF, 0.82))
        sides.fill(around(z, 0.03), (_EAVES_M + 0.05, 4), darker(ROOF, 0.82))
    return sheet


def _paint_saloon(sides: View, doors_z: tuple[float, ...], windows_z: tuple[float, ...], door: Colour | None) -> None:
    for z in windows_z:
        sides.window(around(z, 1.3), (_SILL_M + 0.04, _LINTEL_M), FRAME, radius_m=0.1)
        for seat in (-0.5, 0.5):
            sides.fill(around(z + seat, 0.2), (_SILL_M + 0.06, 2.44), (66, 60, 74), 0.05)
        sides.fill(around(z, 1.3), around(2.74, 0.035), STEEL)
        for bar_z in (-0.32, 0, 0.32):
            sides.fill(around(z + bar_z, 0.03), (2.74, _LINTEL_M), STEEL)
    for z in doors_z:
        if door:
            sides.fill(around(z, 0.7), (1.24, 3.12), door)
        sides.outline(around(z, 0.7), (1.24, 3.12), BLACK, 0.018)
        sides.window(around(z, 0.42), (_SILL_M + 0.1, _LINTEL_M - 0.03), FRAME)
        sides.fill(around(z + 0.25, 0.12), (1.84, 1.88), _GOLD)


def _paint_cab(sheet: Sheet) -> None:
    sides, front = sheet.sides, sheet.front
    sides.polygon([(8.9, 1), (10.2, 1), (10.2, 3.22), (8.1, 3.22), (8.1, _WAIST_M)], YELLOW)
    sides.fill((8.3, 10.2), (2.2, 3.08), BLACK, 0.08)
    sides.window((8.42, 9.1), (2.3, 2.96), FRAME, (2, 1))
    front.band((0.9, 3.3), YELLOW)
    front.band((3.3, 4), ROOF)
    front.band((2.2, 3.08), BLACK)
    front.fill((-0.5, 0.5), (3.1, 3.27), BLACK, 0.03)
    front.text(0, 3.185, "ALDERMERE", 0.1, YELLOW)
    for side in (-1, 1):
        front.window(around(0.54 * side, 0.94), (2.3, 2.98), FRAME)
        front.fill(around(0.68 * side, 0.5), (1.52, 1.78), BLACK, 0.08)
        front.disc(0.57 * side, 1.65, 0.085, WHITE)
        front.disc(0.8 * side, 1.65, 0.06, RED)
    front.text(0, 2.02, "309 601", 0.13, BLACK)
