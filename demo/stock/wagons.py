"""Bogie goods wagons on one underframe: a stone hopper, a van and a tank."""

import numpy as np

from demo.models.mesh import Mesh, bar, box, extruded, joined, lathe, loft, slab, upright
from demo.models.model import Model
from demo.models.sheet import Sheet
from demo.models.view import around, darker
from demo.stock.fittings import (
    BLACK,
    FRAME,
    RED,
    ROOF,
    STEEL,
    WHITE,
    YELLOW,
    bogies,
    buffer_beam,
    heap,
    section,
    vehicle,
)

LENGTH_M = 14.6
BOGIE_CENTRES_M = 9.6
WHEEL_RADIUS_M = 0.46

_END_M, _DECK_M = 6.75, 1.25


def hopper() -> Model:
    grey = (150, 156, 160)
    sheet = _sheet(grey)
    sheet.walls.band((2.95, 3.2), (36, 92, 150))
    sheet.sides.shadow((-7, 7), (1.3, 2.1), 0.35)
    for z, word in ((-0.75, "FELL"), (0.75, "STONE")):
        sheet.right.text(z, 2.55, word, 0.27, (24, 60, 110))
        sheet.left.text(-z, 2.55, word, 0.27, (24, 60, 110))
    sheet.top.band((-1.5, 1.5), (112, 108, 102))
    plans = ((0.5, 0.6, 3.0), (_DECK_M, 1.0, 4.4), (2.1, 1.32, 6.2), (3.3, 1.32, 6.2))
    body = loft([[(x, y, z), (x, y, -z), (-x, y, -z), (-x, y, z)] for y, x, z in plans])
    ribs = box((1.26, 1.38), (_DECK_M, 3.3), (-0.05, 0.05), darker(grey, 0.85)).along(np.linspace(-6, 6, 9))
    coping = box((1.24, 1.4), (3.28, 3.4), (-6.25, 6.25), grey)
    load = heap(1.25, (-6.1, 6.1), 3.3, 0.5, (168, 160, 148))
    return _wagon(sheet, body + load, body, (ribs + coping).both_sides())


def van() -> Model:
    bauxite = (140, 72, 48)
    sheet = _sheet(bauxite)
    for y in np.arange(1.4, 3.9, 0.2):
        sheet.walls.band(around(y, 0.025), darker(bauxite, 0.72))
    sheet.sides.band((3.25, 4), ROOF)
    sheet.sides.shadow((-7, 7), (3.0, 3.25), 0.4)
    sheet.top.band((-1.5, 1.5), ROOF)
    sheet.sides.fill((-6.3, -4.9), (1.45, 2.0), BLACK)
    sheet.sides.text(-5.6, 1.72, "B 784 112", 0.2, WHITE)
    sheet.sides.text(3.4, 2.6, "GOODS", 0.4, WHITE)
    posts = box((1.25, 1.39), (_DECK_M, 3.25), (-0.05, 0.05), darker(bauxite, 0.8)).along(
        (-6.7, -4.6, -2.3, 0, 2.2, 4.6, 6.7)
    )
    braces = bar((1.35, _DECK_M, 0.05), (1.35, 3.2, 2.2), 0.05, darker(bauxite, 0.8)).both_ends()
    near, far = (extruded(section(1.34, _DECK_M, 3.25, 3.75, steps), (-_END_M, _END_M)) for steps in (5, 2))
    return _wagon(sheet, near, far, (posts + braces).both_sides())


def tank() -> Model:
    silver, axis_y = (198, 200, 198), 2.5
    sheet = _sheet(silver)
    for z in np.linspace(-5.4, 5.4, 5):
        sheet.sides.fill(around(z, 0.04), (1, 4), darker(silver, 0.8))
        sheet.top.fill(around(z, 0.04), (-1.5, 1.5), darker(silver, 0.8))
    sheet.sides.band((2.1, 2.22), RED)
    sheet.sides.text(-2.7, 2.62, "FUEL OIL", 0.42, darker(RED, 0.9))
    sheet.sides.fill((4.0, 4.8), (2.4, 2.85), (232, 128, 30))
    head = [(6.0, 1.27), (6.3, 1.12), (6.52, 0.75), (6.62, 0.0)]
    profile = [*((-z, radius) for z, radius in head[::-1]), *head]
    near, far = (lathe(profile, sides=sides).moved(y=axis_y) for sides in (18, 8))
    saddles = slab([(-0.6, _DECK_M), (0.6, _DECK_M), (0.4, 1.8), (-0.4, 1.8)], (-1.05, 1.05), FRAME).along((-4.8, 4.8))
    hatches = upright([(3.7, 0.32), (3.92, 0.32)], FRAME, 8).along((-2, 2))
    walkway = box((0.4, 0.8), (3.76, 3.8), (-2.6, 2.6), FRAME)
    stiles = bar((1.33, 1.1, 0), (1.3, 2.9, 0), 0.025, BLACK) + bar((1.3, 2.9, 0), (0.8, 3.8, 0), 0.025, BLACK)
    rungs = [box((1.3, 1.34), around(y, 0.04), (-0.2, 0.2), BLACK) for y in np.arange(1.3, 3, 0.3)]
    ladder = joined([stiles.along((-0.2, 0.2)), *rungs, walkway])
    return _wagon(sheet, near, far, joined([saddles, hatches, ladder.both_sides()]))


def _sheet(colour: tuple[int, int, int]) -> Sheet:
    return Sheet(512, (-1.4, 1.4), (0.5, 3.9), (-_END_M, _END_M), colour)


def _wagon(sheet: Sheet, near: Mesh, far: Mesh, details: Mesh) -> Model:
    underframe = box((-1.28, 1.28), (0.98, _DECK_M), (-_END_M, _END_M), FRAME)
    handbrake = lathe([(0, 0.2), (0.03, 0.2)], WHITE, 8).turned(heading_deg=90).moved(1.29, 0.85, 2.6).both_sides()
    reservoir = lathe([(-2.4, 0.2), (-1.2, 0.2)], STEEL, 8).moved(0.95, 0.75)
    fitted = joined([near, details, underframe, handbrake, reservoir, buffer_beam(LENGTH_M, FRAME).both_ends()])
    parts = bogies(BOGIE_CENTRES_M, WHEEL_RADIUS_M, (0.95, -0.95), YELLOW)
    return vehicle(sheet, (fitted, near + underframe, far + underframe), parts)
