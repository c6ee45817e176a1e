"""The steam engine: a British Railways Standard Class 7 "Britannia" Pacific and its tender, in lined green."""

import numpy as np

from demo.art.noise import Colour
from demo.models.forms import Opening, draped, girder, hoop, pipe, wall
from demo.models.mesh import (
    Mesh,
    Span,
    bar,
    box,
    crosswise,
    extruded,
    joined,
    lathe,
    loft,
    ring,
    slab,
    symmetric,
    upright,
)
from demo.models.model import Model, Part
from demo.models.sheet import Sheet
from demo.models.view import View, around
from demo.stock import motion
from demo.stock.bogies import axles, sprung_axlebox
from demo.stock.coachwork import Profile, glazing, lining
from demo.stock.finishes import COAL, FIRE, GRIME
from demo.stock.fittings import (
    BLACK,
    BRASS,
    CLEAR_LENS,
    RED,
    STEEL,
    WHITE,
    buffer_beam,
    footsteps,
    furnishing,
    handrail,
    heap,
    ladder,
    lamp_housing,
    vehicle,
)

LENGTH_M = 13.6
CARRYING_RADIUS_M = 0.457
TENDER_LENGTH_M = 7.35
TENDER_WHEEL_RADIUS_M = 0.502
CHIMNEY_TOP = (0.0, 3.99, 4.7)
SAFETY_VALVE_M, WHISTLE_M, COCKS_M, INJECTOR_M = (
    (0.16, 3.98, -1.0),
    (0.5, 3.92, 4.1),
    (1.05, 0.4, 5.3),
    (1.2, 0.55, -5.9),
)
HEADLAMP_M = (0.87, 1.46, 6.24)
COAL_SINKS_M = 0.75

_GREEN: Colour = (24, 68, 42)
_SOOT: Colour = (42, 42, 44)
_ORANGE: Colour = (226, 132, 48)
_COPPER: Colour = (178, 104, 62)
_STRAW: Colour = (236, 220, 160)
_BOILER_Y, _FOOTPLATE_Y = 2.85, 2.2
_CAB = Profile(((1.55, 1.33), (2.8, 1.33), (3.48, 1.2)), 3.97)
_CAB_Z = (-6.3, -4.3)
_CAB_WINDOWS = [Opening((-5.22, -4.62), (2.86, 3.4)), Opening((-5.9, -5.28), (2.86, 3.4))]


def engine() -> Model:
    near = joined([_hull(24), _cab(), _smokebox_fittings(), _boiler_fittings(), _chassis(), buffer_beam(LENGTH_M, RED)])
    plain_cab = extruded(_CAB.section(3), _CAB_Z)
    stand_in_wheels = box((-0.8, 0.8), (0.1, 1.8), (-3.2, 2.8), BLACK)
    parts = [*_carrying_wheels(), *motion.drivers(), *motion.rods(1, 0.0), *motion.rods(-1, np.pi / 2)]
    return vehicle(_livery(), (near, _hull(10) + plain_cab, _hull(6) + plain_cab + stand_in_wheels), parts)


def _hull(sides: int) -> Mesh:
    barrel = [(-1.5, 0.98), (0.6, 0.98), (3.4, 0.9), (3.4, 0.93), (5.55, 0.93), (5.57, 0.76)]
    door = [(5.62, 0.74), (5.7, 0.58), (5.76, 0.32), (5.78, 0.0)]
    firebox = symmetric([(1.15, 1.45), (1.12, 2.3), (0.95, 3.45), (0.9, 3.62), (0.78, 3.75), (0.4, 3.83)])
    throat = firebox * (0.8, 0.95) + (0, 0.14)
    chimney = [(3.66, 0.42), (3.79, 0.31), (3.84, 0.28), (3.92, 0.28), (3.95, 0.33), (CHIMNEY_TOP[1], 0.29)]
    cylinder = [(0.6, 0.58), (1.15, 0.56), (1.32, 0.68), (1.38, 0.92), (1.35, 1.94), (0.6, 1.94)]
    outline = [(3.75, 2.2), (5.95, 2.2), (5.95, 3.3), (5.89, 3.44), (5.75, 3.5), (3.85, 3.5), (3.75, 3.4)]
    deflector = slab(outline, (1.24, 1.265))
    right_side = [
        deflector.recoloured(deflector.normals[:, 0, 0] < 0.5, _SOOT),
        box((0.6, 1.33), (_FOOTPLATE_Y - 0.04, _FOOTPLATE_Y), (-4.3, 5.3), _SOOT),
        box((1.3, 1.335), (_FOOTPLATE_Y - 0.26, _FOOTPLATE_Y - 0.002), (-4.3, 5.3)),
        girder([(5.3, 1.94, 2.2), (5.85, 1.16, 1.27), (6.25, 1.2, 1.27)], (0, 1.28), _SOOT),
        extruded(cylinder, (3.95, 4.95)),
    ]
    pieces = [
        lathe(barrel + door, sides=sides).moved(y=_BOILER_Y),
        loft([ring(firebox, -4.6), ring(firebox, -1.65), ring(throat, -1.45)]),
        upright(chimney, _SOOT, min(sides, 16)).moved(z=CHIMNEY_TOP[2]),
        box((-0.6, 0.6), (0.62, 1.5), (-6.8, 6.2), BLACK),
        box((-0.62, 0.62), (1.5, 2.2), (3.6, 5.3), _SOOT),
        joined(right_side).both_sides(),
    ]
    return joined(pieces)


def _cab() -> Mesh:
    side = wall(_CAB_Z, _CAB.heights, _CAB_WINDOWS)
    rail = handrail((0, 1.7, -6.27), (0, 2.8, -6.27), (0.05, 0, 0))
    spectacle = [Opening((-1.2, -0.93), (2.95, 3.42))]
    front = wall((-1.22, 0), (1.55, 3.48), spectacle) + wall((-1.33, -1.22), (1.55, 2.85), [])
    right = [
        draped(joined([side, lining(side, _STRAW), glazing(_CAB_WINDOWS, BRASS), rail]), _CAB.surface),
        joined([front, lining(front, _SOOT), glazing(spectacle, BRASS)]).turned(heading_deg=-90).moved(z=_CAB_Z[1]),
        footsteps(1.33, (-6.72, -6.36), (0.5, 0.9, 1.3), 1.55),
        box((1.24, 1.26), (1.6, 2.6), (-6.75, -6.3), _SOOT),
        bar((0.35, 2.75, -4.64), (0.35, 3.15, -4.64), 0.025, BRASS),
        lathe([(-4.66, 0.09), (-4.6, 0.09)], WHITE, 10).moved(0.6, 3.35),
    ]
    pieces = [
        _CAB.roof([(-6.78, 0, 0), (_CAB_Z[1] + 0.04, 0, 0)], 6),
        box((-0.35, 0.35), (3.9, 4.0), (-5.9, -5.0), _SOOT),
        box((-1.3, 1.3), (1.5, 1.6), (-6.8, _CAB_Z[1]), GRIME),
        lathe([(-4.62, 0.21), (-4.6, 0.21)], FIRE, 10).moved(y=2.05),
    ]
    return joined([joined(right).both_sides(), *pieces])


def _smokebox_fittings() -> Mesh:
    y = _BOILER_Y
    straps = [
        pipe([(-0.74, y + up, 5.6), (-0.5, y + up, 5.725), (-0.2, y + up, 5.765), (0.2, y + up, 5.765)], 0.022, STEEL)
        for up in (-0.22, 0.22)
    ]
    lamp = box(around(0, 0.19), (-0.17, 0.12), (-0.2, -0.02), WHITE) + lamp_housing(0.06, WHITE, CLEAR_LENS)
    lamp += pipe([(-0.07, 0.12, -0.1), (-0.05, 0.21, -0.1), (0.05, 0.21, -0.1), (0.07, 0.12, -0.1)], 0.008, BLACK)
    right = [
        lamp.moved(*HEADLAMP_M),
        handrail((1.265, 2.95, 3.95), (1.265, 2.95, 5.75), (0.06, 0, 0)),
        bar((0.7, 3.4, 0), (1.24, 3.42, 0), 0.015, _SOOT).along((4.0, 5.4)),
        pipe([(0.8, 3.0, 4.45), (1.02, 2.6, 4.45), (1.05, 2.2, 4.45)], 0.12, _SOOT, 8),
        footsteps(1.28, (5.8, 6.12), (0.5, 0.85), 1.2),
    ]
    pieces = [
        *straps,
        bar((-0.76, y - 0.32, 5.61), (-0.76, y + 0.32, 5.61), 0.025, STEEL),
        lathe([(5.77, 0.055), (5.86, 0.03)], STEEL, 8).moved(y=y),
        pipe([(0.16, y - 0.16, 5.83), (0, y, 5.83), (0, y - 0.24, 5.85)], 0.014, STEEL),
        handrail((-0.42, y + 0.36, 5.7), (0.42, y + 0.36, 5.7), (0, 0, 0.09)),
        box((-0.3, 0.3), (3.28, 3.45), (5.6, 5.76)),
        box((-0.4, 0.4), (1.86, 1.89), (5.4, 5.8), _SOOT),
        upright([(3.98, 0.24), (CHIMNEY_TOP[1] + 0.003, 0.24)], (8, 8, 8), 16).moved(z=CHIMNEY_TOP[2]),
        upright([(3.6, 0.02), (3.74, 0.02), (3.74, 0.045), (WHISTLE_M[1], 0.045)], BRASS, 8).moved(
            WHISTLE_M[0], 0, WHISTLE_M[2]
        ),
    ]
    return joined([joined(right).both_sides(), *pieces])


def _boiler_fittings() -> Mesh:
    knobs = bar((0.82, 3.28, 0), (0.94, 3.3, 0), 0.018, STEEL).along((-1.2, 0.2, 1.6, 3.0))
    right = [
        pipe([(1.03, 3.3, -4.3), (1.02, 3.3, -1.6), (0.94, 3.3, -1.2), (0.87, 3.3, 3.8)], 0.018, STEEL),
        knobs,
        pipe([(1.0, 2.2, 2.3), (0.96, 2.85, 2.3), (0.82, 3.36, 2.3), (0.52, 3.66, 2.3)], 0.028, _COPPER, 5),
        upright([(3.58, 0.09), (3.76, 0.07), (3.8, 0.03)], BRASS, 8).moved(0.48, 0, 2.3),
        upright([(3.78, 0.09), (3.86, 0.06), (SAFETY_VALVE_M[1], 0.06)], BRASS, 8).moved(
            SAFETY_VALVE_M[0], 0, SAFETY_VALVE_M[2]
        ),
        crosswise([(0.9, 0.05), (0.985, 0.05)], BRASS, 6).moved(y=3.42).along(np.linspace(-3.9, -2.0, 4)),
        box((0.98, 1.24), (2.2, 2.38), around(0, 0.34), _SOOT).along((-0.9, 1.0, 3.0)),
    ]
    dome = upright([(3.66, 0.54), (3.8, 0.43), (3.9, 0.39), (3.96, 0.28), (3.985, 0.1)], _GREEN, 16).moved(z=0.9)
    regulator = pipe([(-1.12, 2.95, -4.3), (-1.04, 2.95, 0.2), (-0.98, 3.1, 0.3), (-0.95, 3.12, 3.7)], 0.02, STEEL)
    return joined([joined(right).both_sides(), dome, regulator])


def _chassis() -> Mesh:
    link_z, valve_y = motion.LINK_PIVOT.real, motion.VALVE_HEIGHT_M
    shoes = slab([(0.96, 0.62), (1.06, 0.66), (1.08, 1.5), (1.02, 1.5)], (0.72, 0.82), GRIME).along(motion.DRIVERS_Z)
    right = [
        box((1.0, 1.12), (1.14, 1.21), (2.5, 3.95), motion.ROD_STEEL),
        box((0.85, 1.1), (1.2, 1.95), (2.72, 2.8), _SOOT),
        slab(
            [(link_z - 0.35, 1.95), (link_z + 0.35, 1.95), (link_z + 0.08, 1.58), (link_z - 0.08, 1.58)],
            (1.22, 1.25),
            _SOOT,
        ),
        lathe([(3.88, 0.2), (3.95, 0.27), (4.95, 0.27), (5.0, 0.26), (5.03, 0.1)], motion.ROD_STEEL, 12).moved(
            1.05, 0.94
        ),
        lathe([(3.4, 0.035), (3.78, 0.035), (3.8, 0.15), (5.12, 0.15), (5.14, 0.05), (5.3, 0.05)], _SOOT, 10).moved(
            1.1, valve_y
        ),
        pipe([(1.05, 0.58, 4.1), (1.05, 0.44, 4.2), COCKS_M], 0.018, _COPPER),
        sprung_axlebox(CARRYING_RADIUS_M).moved(z=-5.0),
        girder([(-6.2, 0.7, 0.9), (-5.6, 0.4, 0.9), (-4.4, 0.4, 0.9), (-3.4, 0.62, 0.8)], (0.86, 0.93), GRIME),
        slab([(-3.4, 1.45), (-3.6, 0.95), (-4.4, 0.95), (-4.6, 1.45)], (0.6, 1.1), GRIME),
        pipe(
            [(1.2, 1.9, -3.0), (1.22, 1.42, -3.6), (1.22, 1.3, -5.7), (1.2, 0.9, -5.9), INJECTOR_M], 0.028, _COPPER, 5
        ),
        lathe([(-6.1, 0.07), (-5.7, 0.07)], BRASS, 8).moved(1.2, 0.95),
        shoes,
    ]
    return joined(right).both_sides()


def _carrying_wheels() -> list[Part]:
    frame = box((-0.62, 0.62), (0.3, 0.62), (-1.3, 1.3), BLACK)
    frame += bar((0.62, 0.55, 1.3), (0.74, 0.1, 1.62), 0.025, BLACK).both_sides()
    wheels = [
        motion.spoked_wheel(CARRYING_RADIUS_M, 9, 16).both_sides(),
        hoop([(0.7, 0), (0.7, 0.457), (0.8, 0.457), (0.8, 0)], _SOOT, 10).both_sides(),
    ]
    leading = [
        Part(f"WHEELS1{number}", wheels, (0, CARRYING_RADIUS_M, z), "BOGIE1") for number, z in ((1, 1.0), (2, -1.0))
    ]
    return [Part("BOGIE1", [frame] * 3, (0, 0, 4.45)), *leading, *axles(2, CARRYING_RADIUS_M, (-5.0,), "MAIN")]


def _livery() -> Sheet:
    sheet = Sheet(1024, (-1.4, 1.4), (0.5, 4.0), (-6.8, 6.0), _GREEN)
    sides, front = sheet.sides, sheet.front
    sides.fill((-4.3, 3.4), (1.2, 1.94), _SOOT)
    for view, across in ((sides, (_FOOTPLATE_Y, 4.1)), (sheet.top, (-1.5, 1.5))):
        for z in (-4.2, -2.9, -1.6, -0.4, 0.6, 2.0, 3.3):
            view.fill(around(z, 0.075), across, _ORANGE)
            view.fill(around(z, 0.05), across, BLACK)
        view.fill((3.4, 6.3), across, _SOOT)
    sides.fill((3.9, 5.0), (0.4, 1.94), _SOOT)
    sides.outline((4.05, 4.85), (0.8, 1.8), _ORANGE, 0.012)
    for y in (0.04, 0.22):
        sides.fill((-4.3, 5.3), around(_FOOTPLATE_Y - y, 0.014), _ORANGE)
    sides.fill((-7, -4.26), (3.48, 4.1), _SOOT)
    sheet.top.fill((-7, -4.26), (-1.5, 1.5), _SOOT)
    _lined_panel(sides, (-6.15, -4.45), (1.7, 2.65))
    sides.text(-5.3, 2.15, "70000", 0.27, _STRAW)
    sides.text(-5.3, 2.44, "7P", 0.09, _STRAW)
    sides.fill((4.1, 5.6), (3.08, 3.33), RED, 0.03)
    sides.outline((4.1, 5.6), (3.08, 3.33), BRASS, 0.015, 0.03)
    sides.text(4.85, 3.205, "BRITANNIA", 0.15, BRASS)
    sheet.ends.band((0.4, 4.1), _SOOT)
    for side in (-1, 1):
        front.fill((0.95 * side, 1.5 * side), (2.2, 3.48), _GREEN)
    front.disc(0, _BOILER_Y, 0.77, BLACK)
    front.disc(0, _BOILER_Y, 0.74, (52, 52, 56))
    front.fill((-0.32, 0.32), (3.26, 3.47), BLACK)
    front.text(0, 3.365, "70000", 0.12, WHITE)
    front.disc(0, 2.4, 0.07, WHITE)
    front.disc(0, 2.4, 0.055, BLACK)
    sheet.soil((44, 40, 38), 0.4)
    return sheet


def _lined_panel(view: View, a: Span, b: Span) -> None:
    view.outline(a, b, _ORANGE, 0.06, 0.14)
    view.outline((a[0] + 0.015, a[1] - 0.015), (b[0] + 0.015, b[1] - 0.015), BLACK, 0.032, 0.125)


def tender() -> Model:
    sheet = Sheet(1024, (-1.4, 1.4), (1.0, 3.7), (-3.3, 3.6), _GREEN)
    _lined_panel(sheet.sides, (-2.95, 3.15), (1.45, 2.62))
    sheet.sides.text(0.1, 2.04, "LAKES LINE", 0.3, _STRAW)
    sheet.top.band((-1.5, 1.5), _SOOT)
    sheet.front.band((0.9, 3.8), _SOOT)
    sheet.soil((58, 50, 44), 0.4)
    tank = extruded(symmetric([(1.33, 1.25), (1.33, 2.72), (1.31, 2.8), (1.25, 2.86), (1.15, 2.88)]), (-3.15, 3.35))
    bunker = [
        extruded([(1.0, 2.87), (1.0, 3.3), (0.9, 3.52), (0.88, 2.87)], (-1.2, 3.35)).both_sides(),
        extruded(symmetric([(0.98, 2.87), (0.98, 3.3), (0.88, 3.52), (0.4, 3.72)]), around(0, 0.05)).along(
            (-1.2, 3.33)
        ),
        box((-0.97, 0.97), (2.8, 2.92), (-1.2, 3.3), COAL),
    ]
    frames = box((-0.66, 0.66), (0.55, 1.25), (-3.15, 3.0), BLACK) + box((-1.2, 1.2), (1.1, 1.58), (3.0, 3.675), _SOOT)
    hull = joined([tank, *bunker, frames, box((0.88, 0.93), (0.85, 1.25), (-3.15, 3.1), GRIME).both_sides()])
    places_z = (2.1, 0.0, -2.1)
    horn_plate = slab([(-0.75, 0.86), (0.75, 0.86), (0.3, 0.3), (-0.3, 0.3)], (0.88, 0.93), GRIME)
    right = [
        (sprung_axlebox(TENDER_WHEEL_RADIUS_M) + horn_plate).along(places_z),
        box((0.88, 0.93), (0.3, 0.36), (-2.1, 2.1), GRIME),
        footsteps(1.33, (-3.1, -2.78), (0.5, 0.88), 1.25),
        handrail((1.33, 1.5, 0), (1.33, 2.6, 0), (0.05, 0, 0)).along((-3.06, 3.27)),
        box((1.05, 1.28), (0.85, 1.25), (0.85, 1.25), GRIME),
    ]
    details = [
        joined(right).both_sides(),
        buffer_beam(TENDER_LENGTH_M, RED).mirrored(2),
        ladder((1.25, 3.1), _SOOT).moved(-0.3, 0, -3.22),
        upright([(2.88, 0.3), (3.1, 0.3), (3.14, 0.24)], _SOOT, 12).moved(z=-2.6),
        upright([(2.88, 0.42), (3.05, 0.38), (3.16, 0.18)], _SOOT, 12).moved(z=-1.75),
    ]
    return vehicle(sheet, (joined([hull, *details]), hull, hull), axles(1, TENDER_WHEEL_RADIUS_M, places_z, "MAIN"))


def tender_coal() -> Model:
    """As it is when the bunker is full."""
    return furnishing([heap(0.9, (-1.17, 3.3), 3.42, 0.5, COAL, 2, rows) for rows in (28, 8)], (150, 2000))
