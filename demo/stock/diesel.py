"""The diesel-electric: a British Railways Class 37, in blue with yellow noses or in green with small warning panels."""

import functools
from typing import NamedTuple

import numpy as np

from demo.art.noise import Colour, toned
from demo.models.forms import Opening, draped, hoop, patch, pipe, wall
from demo.models.mesh import Mesh, bar, box, crosswise, extruded, joined, lathe, loft, ring, slab, symmetric, upright
from demo.models.model import Model, Part, turn_keys
from demo.models.sheet import Sheet
from demo.models.view import around
from demo.stock.bogies import bogies, powered
from demo.stock.coachwork import Front, Profile, glazing, lining
from demo.stock.finishes import GRIME
from demo.stock.fittings import (
    BLACK,
    CLEAR_LENS,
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

LENGTH_M = 18.75
BOGIE_CENTRES_M = 11.33
WHEEL_RADIUS_M = 0.546
HEADLAMP_M, MARKER_M, TAIL_LAMP_M = (0.0, 1.66, 9.02), (0.27, 2.14, 8.98), (0.62, 1.56, 8.95)
EXHAUSTS_M = ((0.0, 3.93, 0.4), (0.0, 3.93, -2.3))

_SOLE_M, _EAVES_M, _CAB_M, _NOSE_M, _FAN_Z = 1.22, 3.44, 6.95, 8.9, 3.75
_PROFILE = Profile(((_SOLE_M, 1.29), (1.6, 1.35), (2.65, 1.35), (3.25, 1.29), (_EAVES_M, 1.21)), 3.87)
_FRONT = Front(_PROFILE, _CAB_M, ((0, 0.46), (0.36, 0.46), (1.2, 0.18), (1.35, 0)), ((2.65, 1), (_EAVES_M, 0.62)))
_SCREENS = [
    Opening((-1.16, -0.42), (2.9, 3.36)),
    Opening((-0.32, 0.32), (2.97, 3.39)),
    Opening((0.42, 1.16), (2.9, 3.36)),
]
_CAB_WINDOWS = [Opening((6.28, 6.88), (2.68, 3.24)), Opening((5.6, 6.04), (2.68, 3.24))]
_ENGINE_ROOM_WINDOWS = [Opening(around(z, 0.8), (2.68, 3.1)) for z in (-4.5, -2.2, 1.8)]
_RADIATOR = Opening((2.75, 4.75), (1.85, 3.1))
_CAB_GREY: Colour = (96, 110, 108)


class Livery(NamedTuple):
    body: Colour
    number: str
    name: str
    has_yellow_cabs: bool


BLUE = Livery((22, 78, 132), "37 401", "FOOTPLATE", has_yellow_cabs=True)
GREEN = Livery((34, 78, 48), "D6732", "ALDERMERE", has_yellow_cabs=False)


def diesel(livery: Livery = BLUE) -> Model:
    sheet = Sheet(1024, (-1.4, 1.4), (1.1, 3.95), (-_NOSE_M, _NOSE_M), livery.body)
    _paint_sides(sheet, livery)
    _paint_ends(sheet, livery)
    _paint_top(sheet, livery)
    sheet.soil((58, 50, 44), 0.4)
    return vehicle(sheet, _bodies(), [*bogies(powered, BOGIE_CENTRES_M, WHEEL_RADIUS_M, (2.06, 0, -2.06)), *_moving()])


@functools.cache
def _bodies() -> tuple[Mesh, Mesh, Mesh]:
    tank = extruded(symmetric([(0.95, 0.26), (1.14, 0.32), (1.22, 0.48), (1.22, 1.1)]), (0.06, 1.5), GRIME).both_ends()
    under = box((-1.15, 1.15), (1.02, _SOLE_M), (-8.75, 8.75), BLACK) + tank
    plain = draped(wall((-_CAB_M, _CAB_M), _PROFILE.heights, []), _PROFILE.surface).both_sides()
    plain += under + draped(_FRONT.wall([], 2.5), _FRONT.surface).both_ends()
    near = [
        _side().both_sides(),
        _roof(7),
        (_nose(7) + _cab() + _front_fittings()).both_ends(),
        under,
        _roof_fittings(),
    ]
    middle, far = (joined([plain, _roof(steps), _nose(steps).both_ends()]) for steps in (4, 2))
    return joined(near), middle, far


def _roof(steps: int) -> Mesh:
    dome = _FRONT.dome()
    return _PROFILE.roof([*((-z, x, top) for z, x, top in dome[::-1]), *dome], steps)


def _nose(steps: int) -> Mesh:
    stations = (
        (6.93, 1.33, 2.92),
        (8.3, 1.26, 2.84),
        (8.6, 1.22, 2.79),
        (8.78, 1.13, 2.7),
        (8.87, 1.0, 2.58),
        (_NOSE_M, 0.82, 2.44),
    )
    sections = [Profile(((_SOLE_M, x - 0.05), (1.6, x), (top - 0.45, x)), top).section(steps) for _, x, top in stations]
    return loft([ring(section, z) for section, (z, _, _) in zip(sections, stations, strict=True)])


def _side() -> Mesh:
    cab = [*_CAB_WINDOWS, *(Opening((-b, -a), up) for (a, b), up in _CAB_WINDOWS)]
    shell = wall((-_CAB_M, _CAB_M), _PROFILE.heights, [*cab, *_ENGINE_ROOM_WINDOWS, _RADIATOR])
    inside = lining(wall((5.3, _CAB_M), _PROFILE.heights, _CAB_WINDOWS), _CAB_GREY).both_ends()
    slat = box((-0.035, 0.035), around(0, 0.012), _RADIATOR.along, FRAME).turned(roll_deg=-40)
    radiator = [
        *(slat.moved(-0.03, y) for y in np.arange(1.9, 3.1, 0.085)),
        *(
            box((-0.06, 0.012), up, around(0, 0.05)).along(np.linspace(*_RADIATOR.along, 4))
            for up in ((1.85, 2.65), (2.65, 3.1))
        ),
        *(
            patch(along, (up[0] - 0.1, up[1] + 0.1), -0.12, BLACK)
            for along, up in (((2.6, 4.9), _RADIATOR.up), ((-5.1, 2.4), (2.68, 3.1)))
        ),
    ]
    rails = handrail((0, 1.5, 0), (0, 2.62, 0), (0.05, 0, 0), WHITE).along((5.42, 6.2))
    door = joined(
        [
            rails,
            box((0, 0.03), around(1.75, 0.03), (5.56, 5.7), STEEL),
            box((0, 0.012), (1.26, 1.4), (5.55, 6.1), STEEL),
        ]
    )
    gutter = box((0, 0.025), around(3.3, 0.025), (5.4, _CAB_M), FRAME)
    flat = [
        shell,
        inside,
        glazing(cab, STEEL),
        glazing(_ENGINE_ROOM_WINDOWS, BLACK),
        *radiator,
        (door + gutter).both_ends(),
    ]
    tank = [
        crosswise([(1.22, 0.09), (1.25, 0.09)], WHITE, 10).moved(0, 0.85, 0.5),
        crosswise([(1.22, 0.05), (1.3, 0.05)], RED, 8).moved(0, 0.6, -1.1),
        box((1.22, 1.235), (0.46, 1.1), around(0, 0.06), FRAME).along((-1.3, -0.3, 0.3, 1.3)),
        pipe([(1.2, 1.16, -8.5), (1.2, 1.16, 8.5)], 0.022, (190, 110, 40)),
        footsteps(1.36, (6.0, 6.4), (0.42, 0.76), 1.05).both_ends(),
    ]
    return draped(joined(flat), _PROFILE.surface) + joined(tank)


def _cab() -> Mesh:
    front = _FRONT.wall(_SCREENS, 2.5)
    pieces = [
        draped(joined([front, lining(front, _CAB_GREY), glazing(_SCREENS, BLACK)]), _FRONT.surface),
        box((-1.24, 1.24), (1.9, 3.36), (5.26, 5.3), _CAB_GREY),
        box((-1.28, 1.28), (1.8, 1.9), (5.3, _CAB_M), BLACK),
        box((0.5, 0.95), (1.9, 2.95), (6.05, 6.15), BLACK).both_sides(),
    ]
    return joined(pieces)


def _front_fittings() -> Mesh:
    plough = slab([(0, 0.16), (0.16, 0.16), (0.03, 0.45), (0.06, 0.74), (0, 0.74)], (0.42, 1.2), YELLOW)
    right = [
        plough.turned(heading_deg=18).moved(z=9.08),
        slab([(0, 0.16), (0.14, 0.16), (0.03, 0.48), (0, 0.48)], (0, 0.41), YELLOW)
        .turned(heading_deg=18)
        .moved(z=9.08),
        box((0.6, 0.68), (0.3, 0.9), (8.65, 8.82), GRIME),
        lathe([(0, 0.03), (0.26, 0.035), (0.36, 0.06), (0.4, 0.095)], STEEL, 8).moved(0.3, 3.88, 6.45),
        box(around(0.3, 0.06), (3.75, 3.87), (6.45, 6.55), FRAME),
        lamp_housing(0.06, BLACK, CLEAR_LENS).moved(*MARKER_M),
        lamp_housing(0.06, FRAME, RED_LENS).moved(*TAIL_LAMP_M),
        handrail((0.76, 1.85, 8.89), (0.74, 2.36, 8.88), (0, 0, 0.07), WHITE),
        handrail((0.85, 2.76, 7.45), (0.8, 2.7, 8.4), (0.03, 0.07, 0), WHITE),
        box(around(0.9, 0.03), (1.27, 1.5), (8.89, 8.92), FRAME),
        box((0.72, 1.02), (1.2, 1.22), (8.86, 9.15), GRIME),
    ]
    pieces = [
        box((-0.54, 0.54), (1.92, 2.36), (8.8, 8.96)),
        box(around(0, 0.26), around(1.66, 0.24), (8.85, 8.99), BLACK),
        lamp_housing(0.085, STEEL, CLEAR_LENS).moved(*HEADLAMP_M),
        pipe([(0.6, 1.0, 8.9), (0.62, 0.7, 9.02), (0.5, 0.55, 9.04), (0.45, 0.95, 8.92)], 0.022, (190, 110, 40)),
        buffer_beam(LENGTH_M, RED),
    ]
    return joined([joined(right).both_sides(), *pieces])


def _roof_fittings() -> Mesh:
    cowl = hoop([(3.68, 0.8), (3.96, 0.78), (3.96, 0.72), (3.68, 0.72)], ROOF, 20).turned(roll_deg=90)
    spoke = bar((-0.74, 3.96, 0), (0.74, 3.96, 0), 0.012, ROOF)
    guard = [spoke.turned(heading_deg=angle) for angle in range(0, 180, 30)]
    fan = joined([cowl, upright([(3.7, 0.73), (3.875, 0.73)], BLACK, 12), *guard]).moved(z=_FAN_Z)
    port = box((-0.34, 0.34), (3.8, 3.92), (-0.18, 0.18), GRIME) + box(
        (-0.29, 0.29), (3.8, 3.925), (-0.13, 0.13), BLACK
    )
    arch = symmetric(_PROFILE.arch(7))[2:-2]
    straps = pipe(ring(arch, 0), 0.018, toned(ROOF, 0.8)).along((-5.2, -3.6, -1.0, 1.2, 2.6, 5.2))
    return joined([fan, port.along([z for _, _, z in EXHAUSTS_M]), straps])


def _moving() -> list[Part]:
    blade = box((0.08, 0.68), around(0, 0.01), (-0.1, 0.1), RED).turned(12)
    fan = joined([blade.turned(heading_deg=angle) for angle in range(0, 360, 60)])
    parts = [
        Part("FAN1", [fan], (0, 3.91, _FAN_Z), rotation=turn_keys(range(5), np.radians(range(0, 361, 90)), (0, 1, 0)))
    ]
    for number, end in ((1, 1), (2, -1)):
        for name, along in (("LEFT", 0.79), ("RIGHT", -0.79)):
            (x, y, z), (i, j, k) = _FRONT.at(3.39, along, 0.03)[0], _FRONT.at(3.1, along)[1]
            parts.append(wiper(f"WIPERARM{name}{number}", (x * end, y, z * end), (i * end, j, k * end), 0.42, 84))
    return parts


def _paint_sides(sheet: Sheet, livery: Livery) -> None:
    sides, seam = sheet.sides, toned(livery.body, 0.5)
    nose = YELLOW if livery.has_yellow_cabs else livery.body
    for end in (-1, 1):
        sides.fill((6.22 * end, 9.2 * end), (1, 4), nose)
        if livery.has_yellow_cabs:
            sides.fill((6.22 * end, 9.2 * end), (2.6, 3.44), BLACK)
        sides.window(around(6.58 * end, 0.5), (2.73, 3.19), STEEL)
        sides.outline(around(5.82 * end, 0.62), (1.3, 3.29), seam, 0.014)
        sides.window(around(5.82 * end, 0.34), (2.73, 3.19), STEEL)
        for z in (7.45, 8.1):
            sides.grille(around(z * end, 0.52), (1.72, 2.36), toned(nose, 0.85), 0.055)
        sides.fill(around(6.95 * end, 0.015), (1.2, 2.6), toned(nose, 0.6))
    sides.band((3.4, 4.1), ROOF)
    sides.band((3.36, 3.385), (226, 104, 40))
    sides.band((0.9, 1.3), toned(livery.body, 0.45))
    for z in np.arange(-4.6, 2.3, 0.95):
        sides.grille(around(z, 0.8), (3.46, 3.66), ROOF, 0.05)
    for along, up in _ENGINE_ROOM_WINDOWS:
        sides.window((along[0] + 0.05, along[1] - 0.05), (up[0] + 0.05, up[1] - 0.05), BLACK)
    sides.grille(*_RADIATOR, toned(livery.body, 0.9), 0.09)
    for z in (-0.9, 0.5):
        sides.grille(around(z, 0.9), (2.72, 3.08), livery.body, 0.05)
    for z in (-5.2, -2.9, 2.5, 5.15):
        sides.fill(around(z, 0.012), (1.3, 3.36), seam)
    sides.text(-4.05, 2.1, livery.number, 0.44 if livery.has_yellow_cabs else 0.24, WHITE)
    sides.fill((-1.2, 0.8), (2.16, 2.5), RED, 0.04)
    sides.outline((-1.2, 0.8), (2.16, 2.5), STEEL, 0.02)
    sides.text(-0.2, 2.33, livery.name, 0.19, WHITE)
    sides.fill((-5.2, 5.15), (1.5, 1.55), WHITE if livery.has_yellow_cabs else (176, 190, 170))


def _paint_ends(sheet: Sheet, livery: Livery) -> None:
    ends = sheet.ends
    if livery.has_yellow_cabs:
        ends.band((0.9, 2.6), YELLOW)
        ends.band((2.6, _EAVES_M), BLACK)
    else:
        ends.fill((-0.85, 0.85), (0.9, 1.9), YELLOW, 0.1)
    ends.band((_EAVES_M, 4.1), ROOF)
    for along, up in _SCREENS:
        ends.window(around(sum(along) / 2 * 0.96, along[1] - along[0] - 0.14), (up[0] + 0.05, up[1] - 0.05), BLACK)
    ends.fill((-0.48, 0.48), (1.97, 2.31), BLACK, 0.05)
    ends.text(0, 1.4, livery.number, 0.1, BLACK)


def _paint_top(sheet: Sheet, livery: Livery) -> None:
    top = sheet.top
    top.band((-1.5, 1.5), ROOF)
    for end in (-1, 1):
        top.fill((7.25 * end, 9.2 * end), (-1.5, 1.5), BLACK if livery.has_yellow_cabs else livery.body)
        top.outline((7.5 * end, 8.45 * end), (-0.55, 0.55), FRAME, 0.03)
    for z in np.arange(-5.0, 2.5, 1.5):
        top.outline((z, z + 1.4), (-0.7, 0.7), toned(ROOF, 0.7), 0.03)
    for _, _, z in EXHAUSTS_M:
        for step in range(8):
            top.fill(around(z, 2.4 - 0.25 * step), around(0, 1.7 - 0.14 * step), toned(ROOF, 0.92 - 0.075 * step), 0.4)
    top.disc(_FAN_Z, 0, 0.72, BLACK)
