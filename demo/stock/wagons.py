"""Bogie goods wagons on one underframe: a stone hopper, a van, a tank, an open coal wagon and a timber carrier."""

import functools

import numpy as np

from demo.art.noise import Colour, seeded, toned
from demo.models.forms import girder, hoop, pipe
from demo.models.mesh import (
    EMPTY,
    Mesh,
    bar,
    box,
    extruded,
    joined,
    lathe,
    loft,
    ring,
    slab,
    symmetric,
    upright,
)
from demo.models.model import Model
from demo.models.sheet import Sheet
from demo.models.view import around
from demo.stock.bogies import bogies, goods
from demo.stock.coachwork import Profile
from demo.stock.finishes import BARK, COAL, GRIME, STONE
from demo.stock.fittings import (
    BLACK,
    FRAME,
    RED,
    ROOF,
    STEEL,
    WHITE,
    YELLOW,
    buffer_beam,
    footsteps,
    handrail,
    heap,
    ladder,
    vehicle,
)

LENGTH_M = 14.6
BOGIE_CENTRES_M = 9.6
WHEEL_RADIUS_M = 0.46

_END_M, _DECK_M = 6.75, 1.25
_RUST: Colour = (104, 66, 42)


def hopper() -> Model:
    grey, blue = (156, 160, 162), (30, 80, 140)
    sheet = _sheet(grey, "FS 17 204", (3.75, 2.5))
    sheet.walls.band((2.92, 3.18), blue)
    sheet.sides.shadow((-7, 7), (1.0, 2.1), 0.4)
    for z, word in ((-0.75, "FELL"), (0.75, "STONE")):
        sheet.right.text(z, 2.52, word, 0.28, blue)
        sheet.left.text(-z, 2.52, word, 0.28, blue)
    sheet.soil((150, 132, 110), 0.6)
    plans = ((_DECK_M, 0.95, 4.0), (2.1, 1.3, 5.4), (2.6, 1.3, 6.05), (3.3, 1.3, 6.05))
    body = loft([_rectangle(*plan) for plan in plans])
    chutes = loft([_rectangle(0.36, 0.5, 0.35), _rectangle(1.0, 0.95, 1.05)], GRIME).along((-2.1, 0, 2.1))
    ribs = box((1.24, 1.38), (_DECK_M, 3.3), around(0, 0.09)).along(np.linspace(-6, 6, 9))
    struts = bar((0.9, _DECK_M, 6.5), (0.9, 2.55, 5.9), 0.05, toned(grey, 0.8)).both_ends()
    levers = pipe([(1.0, 0.5, 0), (1.3, 0.6, 0), (1.32, 0.95, 0.3)], 0.02, YELLOW).along((-2.1, 0, 1.7))
    ends = (ladder((_DECK_M, 3.35), WHITE).moved(0.3, 0, 6.15) + _platform_rail()).both_ends()
    details = joined([(ribs + struts + levers).both_sides(), _coping(1.3, 6.05, 3.3, toned(grey, 0.9)), ends])
    near, middle = (heap(1.26, (-6.0, 6.0), 3.31, 0.55, STONE, 3, rows) for rows in (36, 8))
    return _wagon(sheet, body + chutes, near + details, middle)


def coal() -> Model:
    oxide = (112, 54, 40)
    sheet = _sheet(oxide, "B 920 417", (-5.65, 1.75))
    for z in (-3.0, 3.0):
        sheet.sides.outline(around(z, 1.0), (1.35, 2.7), toned(oxide, 0.5), 0.025)
    sheet.sides.polygon([(5.2, 1.3), (5.36, 1.3), (6.3, 2.9), (6.14, 2.9)], WHITE)
    sheet.soil((36, 32, 32), 0.75)
    body = box((-1.27, 1.27), (_DECK_M, 2.95), (-6.65, 6.65))
    ribs = extruded([(1.27, _DECK_M - 0.1), (1.39, _DECK_M - 0.1), (1.34, 2.95), (1.27, 2.95)], around(0, 0.11))
    across = joined([box((-1.27, 1.27), around(y, 0.12), (6.65, 6.74)) for y in (1.85, 2.4)])
    ends = (across + ladder((_DECK_M, 3.0), FRAME).moved(0.95, 0, 6.78)).both_ends()
    details = [ribs.along(np.linspace(-6.3, 6.3, 11)).both_sides(), ends, _coping(1.27, 6.65, 2.95, toned(oxide, 0.7))]
    near, middle = (heap(1.24, (-6.6, 6.6), 2.96, 0.6, COAL, 4, rows) for rows in (40, 8))
    return _wagon(sheet, body, joined([near, *details]), middle)


def timber() -> Model:
    green = (52, 96, 70)
    sheet = _sheet(green, "", (0, 0))
    sheet.soil(_RUST, 0.6)
    random, logs = seeded("logs"), []
    for z in (-4.3, 0.0, 4.3):
        for row in range(5):
            for x in np.linspace(-0.95, 0.95, 5)[: 5 - row % 2] + 0.24 * (row % 2):
                radius, half, shift = random.uniform(0.2, 0.255), random.uniform(1.85, 2.02), random.uniform(-0.1, 0.1)
                log = Mesh(_log().corners * (radius, radius, half), _log().normals, _log().colours)
                logs.append(log.moved(x, 1.6 + 0.4 * row, z + shift))
    stakes_z = [z + offset for z in (-4.3, 0, 4.3) for offset in (-1.2, 1.2)]
    stake = extruded([(1.2, _DECK_M), (1.34, _DECK_M), (1.3, 3.55), (1.23, 3.55)], around(0, 0.12), green)
    bolster = box((0, 1.3), (_DECK_M, 1.38), around(0, 0.18), green)
    strap = pipe([(1.3, 1.2, 0), (1.22, 3.25, 0), (0.95, 3.47, 0), (0, 3.48, 0)], 0.02, (226, 130, 30)).along(
        (-4.3, 0, 4.3)
    )
    bulkheads = box((-1.28, 1.28), (_DECK_M, 3.4), (6.55, 6.65)).both_ends()
    posts = slab([(6.65, _DECK_M), (6.78, _DECK_M), (6.7, 3.4), (6.65, 3.4)], around(0.7, 0.1)).both_ends()
    details = joined([*logs, joined([(stake + bolster).along(stakes_z), strap, posts]).both_sides()])
    return _wagon(
        sheet, bulkheads, details, box((-1.15, 1.15), (1.36, 3.42), (-1.95, 1.95), BARK).along((-4.3, 0, 4.3))
    )


@functools.cache
def _log() -> Mesh:
    log = lathe([(-1, 1), (1, 1)], BARK, 8)
    return log.recoloured(np.abs(log.normals[:, 0, 2]) > 0.9, (206, 170, 118))


def van() -> Model:
    bauxite = (134, 68, 46)
    sheet = _sheet(bauxite, "B 784 112", (-5.65, 1.75))
    for y in np.arange(1.4, 3.9, 0.17):
        sheet.walls.band(around(y, 0.014), toned(bauxite, 0.62))
    sheet.sides.band((3.25, 4), ROOF)
    sheet.sides.shadow((-7, 7), (3.0, 3.25), 0.4)
    sheet.top.band((-1.5, 1.5), ROOF)
    sheet.sides.text(5.6, 2.7, "GOODS", 0.3, WHITE)
    sheet.soil((66, 54, 46), 0.6)
    profile, iron = Profile(((_DECK_M, 1.3), (3.25, 1.3)), 3.75), toned(bauxite, 0.72)
    posts = box((1.3, 1.37), (_DECK_M - 0.1, 3.25), around(0, 0.09), iron).along((-6.68, -4.55, 0, 4.55, 6.68))
    braces = bar((1.31, _DECK_M, 0.05), (1.31, 3.2, 1.3), 0.045, iron).both_ends()
    door = [
        box((1.3, 1.36), (1.3, 3.1), (-1.1, 1.1)),
        box((1.36, 1.385), (1.3, 3.1), around(0, 0.08), iron).along((-1.06, 0, 1.06)),
        *(box((1.3, 1.4), around(y, 0.05), (-1.3, 1.9), FRAME) for y in (1.28, 3.13)),
        handrail((1.385, 1.7, 0), (1.385, 2.2, 0), (0.04, 0, 0), WHITE).along((-0.15, 0.15)),
    ]
    hoops = pipe(ring(symmetric(profile.arch(5)), 0), 0.02, toned(ROOF, 0.8)).along(np.linspace(-6.7, 6.7, 9))
    end = box(around(0.5, 0.1), (_DECK_M, 3.6), (_END_M - 0.05, _END_M + 0.03), iron).both_sides()
    end += slab([(_END_M - 0.05, 3.5), (_END_M - 0.05, 3.0), (_END_M + 0.12, 3.0)], (-0.35, 0.35), iron)
    details = joined(
        [joined([posts, braces, joined(door).moved(z=2.6).both_ends()]).both_sides(), hoops, end.both_ends()]
    )
    near, far = (extruded(profile.section(steps), (0.05 - _END_M, _END_M - 0.05)) for steps in (5, 2))
    return _wagon(sheet, EMPTY, near + details, far)


def tank() -> Model:
    silver, axis_y, radius = (186, 190, 190), 2.52, 1.25
    sheet = _sheet(silver, "LL 85 310", (4.4, 2.15))
    for z in np.linspace(-5.4, 5.4, 7):
        sheet.sides.fill(around(z, 0.025), (1, 4), toned(silver, 0.78))
        sheet.top.fill(around(z, 0.025), (-1.5, 1.5), toned(silver, 0.78))
    sheet.walls.band((2.42, 2.54), RED)
    sheet.sides.text(-3.0, 2.86, "FUEL OIL", 0.38, toned(RED, 0.9))
    sheet.sides.fill((4.0, 4.8), (2.66, 3.0), (232, 128, 30))
    sheet.sides.text(4.4, 2.83, "1202", 0.18, BLACK)
    for z in (-2, 2):
        sheet.sides.shadow(around(z, 0.5), (2.5, 3.9), 0.6)
        sheet.top.fill(around(z, 0.5), (-1.5, 1.5), toned(silver, 0.45))
    sheet.soil((62, 52, 44), 0.65)
    head = [(6.0, radius), (6.2, 1.2), (6.38, 1.02), (6.54, 0.62), (6.62, 0.0)]
    profile = [*((-z, r) for z, r in head[::-1]), *head]
    near, far = (lathe(profile, sides=sides).moved(y=axis_y) for sides in (24, 8))
    saddles = slab([(-0.9, _DECK_M), (0.9, _DECK_M), (0.6, 1.8), (-0.6, 1.8)], (-1.05, 1.05), GRIME).along((-4.8, 4.8))
    hatches = upright([(3.7, 0.3), (3.9, 0.3), (3.9, 0.34), (3.95, 0.2)], FRAME, 12).along((-2, 2))
    stile = pipe([(1.33, 1.1, 0), (1.31, 2.9, 0), (1.1, 3.45, 0), (0.8, 3.82, 0)], 0.02, BLACK)
    rungs = [
        bar((x, y, -0.2), (x, y, 0.2), 0.014, BLACK)
        for x, y in (*((1.32, y) for y in np.arange(1.3, 3, 0.3)), (1.23, 3.1), (1.12, 3.4))
    ]
    right = [
        stile.along((-0.2, 0.2)),
        *rungs,
        box((0.42, 0.82), (3.79, 3.82), (-2.7, 2.7), GRIME),
        box((0.72, 0.76), (3.5, 3.8), around(0, 0.04), GRIME).along((-2.5, -1, 1, 2.5)),
        pipe([(0, 1.2, 0.9), (0.2, 0.7, 0.9), (1.2, 0.68, 0.9)], 0.07, RED, 8),
    ]
    return _wagon(
        sheet, saddles, joined([near, hatches, joined(right).both_sides(), _platform_rail().both_ends()]), far
    )


def _sheet(colour: Colour, number: str, place: tuple[float, float]) -> Sheet:
    """With a black plate for its number, if it has one."""
    sheet, (z, y) = Sheet(1024 if number else 256, (-1.4, 1.4), (1.0, 3.9), (-_END_M, _END_M), colour), place
    if number:
        sheet.sides.fill(around(z, 1.05), around(y, 0.42), BLACK)
        sheet.sides.text(z, y - 0.09, number, 0.13, WHITE)
        sheet.sides.text(z, y + 0.1, "80 t  GLW", 0.09, WHITE)
    return sheet


def _rectangle(y: float, x: float, z: float) -> list[tuple[float, float, float]]:
    return [(x, y, z), (x, y, -z), (-x, y, -z), (-x, y, z)]


def _coping(x: float, z: float, y: float, colour: Colour) -> Mesh:
    sides = box((x - 0.05, x + 0.1), (y - 0.02, y + 0.1), (-z - 0.1, z + 0.1), colour).both_sides()
    return sides + box((0.05 - x, x - 0.05), (y - 0.02, y + 0.1), (z - 0.05, z + 0.1), colour).both_ends()


def _platform_rail() -> Mesh:
    half = pipe([(1.15, _DECK_M, 6.72), (1.15, 2.15, 6.72), (1.05, 2.25, 6.72), (0, 2.25, 6.72)], 0.018, WHITE)
    return half.both_sides()


@functools.cache
def _underframe() -> Mesh:
    wheel = hoop([(1.3, 0.2), (1.33, 0.2), (1.33, 0.17), (1.3, 0.17)], WHITE, 10)
    wheel += joined([bar((1.31, -0.18, 0), (1.31, 0.18, 0), 0.012, WHITE).turned(angle) for angle in (0, 60, 120)])
    right = [
        girder([(0, 0.72, 1.0), (2.0, 0.72, 1.0), (3.2, 0.96, 1.0)], (1.12, 1.18), GRIME).both_ends(),
        *(box((1.18, 1.28), around(y, 0.025), (-_END_M, _END_M), GRIME) for y in (0.99, _DECK_M - 0.01)),
        box((1.18, 1.27), (1.0, 1.24), around(0, 0.02), GRIME).along(np.linspace(-6, 6, 11)),
        (wheel + bar((0, 0, 0), (1.3, 0, 0), 0.02, FRAME)).moved(0, 0.78, 2.75),
        footsteps(1.32, (6.35, 6.7), (0.55,), 1.0, YELLOW).both_ends(),
        box((1.18, 1.2), (1.04, 1.2), (-3.9, -3.6), YELLOW),
    ]
    reservoir = lathe([(-3.0, 0.08), (-2.93, 0.19), (-2.0, 0.19), (-1.93, 0.08)], STEEL, 10).moved(0.88, 0.66)
    return joined([joined(right).both_sides(), reservoir, buffer_beam(LENGTH_M, GRIME).both_ends()])


def _wagon(sheet: Sheet, always: Mesh, near: Mesh, far: Mesh) -> Model:
    always += box((-1.18, 1.18), (0.98, _DECK_M), (-_END_M, _END_M), GRIME)
    parts = bogies(goods, BOGIE_CENTRES_M, WHEEL_RADIUS_M, (0.95, -0.95))
    return vehicle(sheet, (joined([always, near, _underframe()]), always + far, always + far), parts)
