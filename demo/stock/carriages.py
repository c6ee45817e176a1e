"""Carriages on the British Railways Mark 1 body: a coach, and the motor and trailer cars of a Class 309 unit."""

import functools
from typing import NamedTuple

import numpy as np

from demo.art.noise import Colour, toned
from demo.models.forms import Opening, draped, patch, pipe, wall
from demo.models.mesh import EMPTY, Mesh, Span, box, extruded, joined, lathe, panel, ring, symmetric, upright
from demo.models.model import Model, Part, turn_keys
from demo.models.sheet import Sheet
from demo.models.view import around
from demo.stock import saloon
from demo.stock.bogies import bogies, equalised
from demo.stock.coachwork import THICKNESS_M, Front, glazing, lining
from demo.stock.finishes import GRIME, LIT_GLASS, LIT_PANE
from demo.stock.fittings import (
    BLACK,
    BRASS,
    CLEAR_LENS,
    DUST,
    FRAME,
    RED,
    RED_LENS,
    ROOF,
    STEEL,
    WHITE,
    YELLOW,
    buffer_beam,
    footsteps,
    handrail,
    lamp_housing,
    vehicle,
    wiper,
)
from demo.stock.pantograph import pantograph, roof_gear
from demo.stock.saloon import DOOR_M, DOOR_UP, DROPLIGHT_UP, EAVES_M, END_M, PROFILE, SOLE_M, WINDOW_UP, Decor, Plan

LENGTH_M = 20.2
BOGIE_CENTRES_M = 14.17
WHEEL_RADIUS_M = 0.533
WIRE_ABOVE_RAIL_M = 5.3

_FRONT = Front(
    PROFILE,
    9.3,
    ((0, 0.5), (0.12, 0.5), (1.08, 0.4), (1.24, 0.26), (1.35, 0)),
    ((SOLE_M, 0.95), (2.0, 1), (EAVES_M, 0.5)),
)
HEADLAMP_M, TAIL_LAMP_M = _FRONT.at(1.66, -0.6, 0.05)[0], _FRONT.at(1.66, -0.88, 0.05)[0]
COACH_TAIL_LAMP_M = (0.82, 1.62, END_M + 0.17)

_WAIST_M = 1.98
_SCREENS = [Opening((0.12 * side, 1.08 * side), (2.22, 3.0)) for side in (-1, 1)]
_CAB_WINDOW = Opening((8.35, 9.15), (2.22, 3.0))
_PANTOGRAPH_Z = -7.6


class Livery(NamedTuple):
    body: Colour
    window_band: Colour
    lining: Colour
    lettering: Colour
    number: str


CRIMSON_AND_CREAM = Livery((150, 26, 36), (232, 214, 164), (222, 176, 70), (232, 190, 90), "M 4927")
BLUE_AND_GREY = Livery((22, 72, 122), (190, 194, 194), WHITE, WHITE, "M 4816")
_LAKES_LINE = Livery((14, 96, 102), (214, 216, 212), YELLOW, WHITE, "71 107")


def coach(livery: Livery = CRIMSON_AND_CREAM) -> Model:
    return _carriage(_painted(livery, saloon.OPEN), saloon.OPEN, saloon.TIMBER)


def unit_trailer() -> Model:
    return _carriage(_painted(_LAKES_LINE, saloon.OPEN), saloon.OPEN, saloon.LAMINATE)


def unit_motor() -> Model:
    sheet = _painted(_LAKES_LINE._replace(number="61 925"), saloon.MOTOR)
    _paint_cab(sheet)
    return _carriage(sheet, saloon.MOTOR, saloon.LAMINATE)


def _carriage(sheet: Sheet, plan: Plan, decor: Decor) -> Model:
    parts = [*bogies(equalised, BOGIE_CENTRES_M, WHEEL_RADIUS_M, (1.3, -1.3)), *_doors(plan)]
    if plan is saloon.MOTOR:
        parts += pantograph(_PANTOGRAPH_Z)
        for name, along in (("LEFT", 0.6), ("RIGHT", -0.6)):
            parts.append(wiper(f"WIPERARM{name}1", _FRONT.at(3.03, along, 0.03)[0], _FRONT.at(2.6, along)[1], 0.6, 80))
    return vehicle(sheet, _bodies(plan, decor), parts)


@functools.cache
def _bodies(plan: Plan, decor: Decor) -> tuple[Mesh, Mesh, Mesh]:
    has_cab = plan is saloon.MOTOR
    length = (-END_M, _FRONT.z if has_cab else END_M)
    windows = [*plan.windows, *[_CAB_WINDOW] * has_cab]
    side = [
        wall(length, PROFILE.heights, windows + plan.doorways),
        glazing(windows, STEEL),
        _side_fittings(plan, length),
    ]
    side += [patch(*each, -0.02, LIT_GLASS) for each in plan.windows]
    near = [draped(joined(side), PROFILE.surface).both_sides(), _roof(7, has_cab), saloon.glimpse(plan, decor)]
    near += [
        _underframe(),
        _underframe_gear(plan),
        _roof_fittings(has_cab),
        _end().mirrored(2),
        _cab() if has_cab else _end(),
    ]
    panes = joined([patch(*each, 0.03, LIT_PANE) for each in plan.windows])
    plain = draped(wall(length, (SOLE_M, 2.0, EAVES_M), []) + panes, PROFILE.surface).both_sides()
    end = panel(ring(PROFILE.section(2), END_M)) + _bellows((0.5,))
    plain = joined([plain, end.mirrored(2), draped(_FRONT.wall([]), _FRONT.surface) if has_cab else end, _underframe()])
    return joined(near), plain + _roof(4, has_cab), plain + _roof(2, has_cab)


def _roof(steps: int, has_cab: bool) -> Mesh:
    return PROFILE.roof([(-END_M, 0, 0), *(_FRONT.dome() if has_cab else [(END_M, 0, 0)])], steps)


def _side_fittings(plan: Plan, length: Span) -> Mesh:
    """For the flat wall: the gutter, the ventilators, and each doorway's jambs and commode handle."""
    jambs = box((-THICKNESS_M, -0.002), DOOR_UP, around(DOOR_M / 2, 0.02), BLACK).both_ends()
    doorway = jambs + handrail((0, 1.7, -0.43), (0, 2.15, -0.43), (0.05, 0, 0), BRASS)
    gutter = box((-0.01, 0.03), around(EAVES_M, 0.035), length, FRAME)
    return joined([gutter, doorway.along(plan.doors_z), *map(saloon.ventilator, plan.bays_z)])


def _doors(plan: Plan) -> list[Part]:
    """Slam doors, hinged at their front edges."""
    parts = []
    for side, letters in ((1, "ABC"), (-1, "DEF")):
        for letter, z in zip(letters, plan.doors_z, strict=True):
            keys = turn_keys((0, 2), np.radians([0, -85 * side]), (0, 1, 0))
            leaf, hinge = _door() if side > 0 else _door().mirrored(), (1.37 * side, 1.5, z + DOOR_M / 2)
            parts.append(Part(f"DOOR_{letter}", [leaf], hinge, rotation=keys, painted_in_place=True))
    return parts


@functools.cache
def _door() -> Mesh:
    droplight = [Opening(around(0, 0.48), DROPLIGHT_UP)]
    leaf = wall(around(0, DOOR_M + 0.02), (DOOR_UP[0] - 0.01, 1.6, 2.0, DOOR_UP[1] + 0.01), droplight)
    edges = box((-THICKNESS_M, -0.002), DOOR_UP, around(DOOR_M / 2 - 0.025, 0.02), FRAME).both_ends()
    hinges = joined([box((0, 0.025), around(y, 0.07), (0.29, 0.37), FRAME) for y in (1.45, 2.05, 2.95)])
    handle = box((0.02, 0.04), around(1.86, 0.025), (-0.31, -0.18), BRASS)
    flat = joined([leaf, lining(leaf, (150, 110, 70)), glazing(droplight, STEEL), edges, hinges, handle])
    return draped(flat, PROFILE.surface).moved(-1.364, -1.5, -DOOR_M / 2)


def _bellows(half_widths: tuple[float, ...]) -> Mesh:
    edges = np.linspace(END_M - 0.02, LENGTH_M / 2, len(half_widths) + 1)
    folds = [symmetric([(x, 1.22), (x, 2.7 + x), (x - 0.18, 2.86 + x)]) for x in half_widths]
    return joined([extruded(fold, (edges[i], edges[i + 1]), BLACK) for i, fold in enumerate(folds)])


@functools.cache
def _end() -> Mesh:
    """With its gangway, the pipes that fill the lavatory tank, and a tail lamp."""
    filler = pipe([(1.1, 1.3, 0), (1.1, 2.5, 0), (0.9, 3.2, 0), (0.45, 3.62, 0)], 0.016, FRAME).moved(z=END_M + 0.04)
    door = box((-0.3, 0.3), (1.3, 3.05), (END_M, LENGTH_M / 2 + 0.004), toned(ROOF, 0.6))
    lamp = box(around(0, 0.17), (-0.13, 0.15), (-0.17, -0.02), WHITE) + lamp_housing(0.05, WHITE, RED_LENS)
    pieces = [panel(ring(PROFILE.section(7), END_M + 0.002)), _bellows((0.52, 0.47, 0.52, 0.47, 0.54)), door]
    return joined([*pieces, filler.both_sides(), lamp.moved(*COACH_TAIL_LAMP_M), buffer_beam(LENGTH_M, GRIME)])


def _cab() -> Mesh:
    front, dark = _FRONT.wall(_SCREENS), (70, 84, 84)
    rails = handrail((0, 2.08, 0.25), (0, 2.08, 0.95), (0.06, 0, 0), BLACK).both_ends()
    blind = box((0, 0.03), (3.03, 3.19), around(0, 0.9))
    side = lining(wall((saloon.MOTOR.front_m, _FRONT.z), PROFILE.heights, [_CAB_WINDOW]), dark)
    right = [
        draped(side, PROFILE.surface),
        lamp_housing(0.085, BLACK, CLEAR_LENS).moved(*HEADLAMP_M),
        lamp_housing(0.055, BLACK, RED_LENS).moved(*TAIL_LAMP_M),
        box((0.3, 0.8), (1.3, 2.4), (8.25, 8.35), BLACK),
        lathe([(0, 0.02), (0.2, 0.03), (0.3, 0.07)], STEEL, 8).moved(0.55, 0.72, 9.35),
        box((0, 1.0), (0.2, 0.62), (0, 0.04), GRIME).turned(heading_deg=14).moved(z=9.45),
    ]
    pieces = [
        draped(joined([front, lining(front, dark), glazing(_SCREENS, BLACK), rails, blind]), _FRONT.surface),
        joined(right).both_sides(),
        box((-1.2, 1.2), (SOLE_M, 2.2), (9.05, 9.45), dark),
        box((-1.27, 1.27), (SOLE_M, EAVES_M), (7.9, 7.94), dark),
        box((-1.27, 1.27), (SOLE_M, 1.27), (7.9, 9.3), BLACK),
        buffer_beam(LENGTH_M, GRIME),
    ]
    return joined(pieces)


def _underframe() -> Mesh:
    boxes = box((-1.12, 1.12), (0.45, 1.0), (0.5, 2.4), GRIME) + box((-0.7, 1.1), (0.52, 1.0), (-2.4, -1.2), GRIME)
    return box((-1.2, 1.2), (0.98, SOLE_M), (-9.6, 9.6), GRIME) + boxes


def _underframe_gear(plan: Plan) -> Mesh:
    truss = pipe([(1.16, 1.0, -5.2), (1.16, 0.42, -2.7), (1.16, 0.42, 2.7), (1.16, 1.0, 5.2)], 0.045, GRIME)
    posts = box((1.12, 1.2), (0.42, 1.0), around(0, 0.07), GRIME).along((-2.7, -0.9, 0.4, 2.7))
    boards = box((1.2, 1.46), (1.08, 1.12), (-0.42, 0.42), DUST).along(plan.doors_z)
    lids = box((1.12, 1.14), (0.52, 0.92), around(0, 0.54), FRAME).along((0.85, 1.45, 2.05))
    flange = box((1.2, 1.26), (0.97, 0.99), (-9.6, 9.6), GRIME)
    tank = lathe([(-0.75, 0.08), (-0.68, 0.19), (0.68, 0.19), (0.75, 0.08)], GRIME, 10)
    cylinder = upright([(0.45, 0.22), (0.5, 0.28), (1.0, 0.28)], GRIME, 10)
    gear = [
        tank.moved(-0.85, 0.72, -3.5),
        tank.moved(0.85, 0.72, 3.5),
        cylinder.moved(0.7, 0, -3.6),
        cylinder.moved(-0.7, 0, 3.6),
    ]
    cab_steps = footsteps(1.36, (8.95, 9.3), (0.5, 0.82), 1.0) if plan is saloon.MOTOR else EMPTY
    return joined([joined([truss, posts, boards, lids, flange, cab_steps]).both_sides(), *gear])


def _roof_fittings(has_cab: bool) -> Mesh:
    vent = lathe([(-0.16, 0.02), (-0.06, 0.085), (0.06, 0.085), (0.16, 0.02)], ROOF, 6).turned(heading_deg=90)
    vents = vent.moved(0.42, 3.8).both_sides().along(saloon.OPEN.bays_z[has_cab:])
    return vents + roof_gear(_PANTOGRAPH_Z) if has_cab else vents


def _painted(livery: Livery, plan: Plan) -> Sheet:
    sheet = Sheet(1024, (-1.4, 1.4), (1.1, 3.85), (-END_M, END_M), livery.body)
    sides, is_unit = sheet.sides, livery.body == _LAKES_LINE.body
    sides.band((_WAIST_M, 3.1), livery.window_band)
    for y in (_WAIST_M - 0.02, 3.1):
        sides.band(around(y, 0.04), livery.lining)
        sides.band(around(y, 0.012), toned(livery.body, 0.5))
    sides.band((EAVES_M, 4), ROOF)
    sheet.ends.band((0.9, 4), toned(livery.body, 0.85))
    sheet.top.band((-1.5, 1.5), ROOF)
    for z in np.arange(-8.4, 9, 1.2):
        sheet.top.fill(around(z, 0.03), (-1.5, 1.5), toned(ROOF, 0.82))
        sides.fill(around(z, 0.03), (EAVES_M + 0.02, 4), toned(ROOF, 0.82))
    for z in plan.bays_z:
        sides.window(around(z, 1.26), (WINDOW_UP[0] + 0.05, WINDOW_UP[1] - 0.05), FRAME, radius_m=0.1)
        sides.fill(around(z, 1.26), around(2.73, 0.035), STEEL)
    for z in plan.doors_z:
        if is_unit:
            sides.fill(around(z, DOOR_M), DOOR_UP, YELLOW)
        sides.outline(around(z, DOOR_M + 0.02), DOOR_UP, toned(livery.body, 0.4), 0.014, 0.01)
        sides.window(around(z, 0.38), (DROPLIGHT_UP[0] + 0.05, DROPLIGHT_UP[1] - 0.05), FRAME)
    sides.text(-7.7, 1.7, livery.number, 0.15, livery.lettering)
    if is_unit:
        sides.text(-3.65, 1.62, "LAKES LINE", 0.26, WHITE)
    else:
        for radius_m, colour in ((0.2, livery.lettering), (0.16, livery.body), (0.09, livery.lettering)):
            sides.disc(4.6, 1.62, radius_m, colour)
    sheet.soil((74, 62, 52), 0.32)
    return sheet


def _paint_cab(sheet: Sheet) -> None:
    sides, front = sheet.sides, sheet.front
    sides.polygon([(8.9, 1), (10.2, 1), (10.2, EAVES_M), (8.1, EAVES_M), (8.1, _WAIST_M)], YELLOW)
    sides.fill((8.24, 10.2), (2.14, 3.08), BLACK, 0.08)
    sides.window((8.4, 9.1), (2.27, 2.95), FRAME)
    front.band((0.9, EAVES_M), YELLOW)
    front.band((EAVES_M, 4), ROOF)
    front.band((2.14, 3.08), BLACK)
    front.fill((-0.5, 0.5), (3.0, EAVES_M), BLACK)
    front.text(0, 3.11, "ALDERMERE", 0.085, WHITE)
    for side in (-1, 1):
        front.window(around(0.6 * side, 0.84), (2.27, 2.95), BLACK)
        front.fill(around(0.74 * side, 0.58), (1.52, 1.8), BLACK, 0.1)
    front.text(0, 1.9, "309 601", 0.12, BLACK)
    front.fill((-0.16, 0.16), (1.42, 1.64), WHITE, 0.02)
    front.polygon([(0.03, 1.62), (-0.06, 1.52), (0.0, 1.52), (-0.03, 1.44), (0.06, 1.55), (0.0, 1.55)], RED)
