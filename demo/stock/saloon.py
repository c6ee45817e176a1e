"""The plan of a Mark 1 carriage, and its inside: plainly for looking into, and in full for riding in."""

import functools
import itertools
from typing import NamedTuple

import numpy as np

from demo.art.noise import Colour, toned
from demo.models.forms import Opening, draped, face_slope, patch, pipe, wall, window_frame
from demo.models.mesh import Mesh, Span, bar, box, face_normals, facets, joined, loft, ring, slab, symmetric, upright
from demo.models.model import Model
from demo.models.view import around
from demo.stock.coachwork import THICKNESS_M, Profile, lining
from demo.stock.finishes import (
    BLUE_MOQUETTE,
    FLOORING,
    LAMP,
    LIT_CEILING,
    LIT_SEAT,
    LIT_WALL,
    RED_MOQUETTE,
    VENEER,
)
from demo.stock.fittings import BLACK, BRASS, STEEL, WHITE, YELLOW, furnishing
from msts.stock_looks import Seat

END_M, SOLE_M, EAVES_M = 9.8, 1.2, 3.2
PROFILE = Profile(((SOLE_M, 1.3), (1.6, 1.355), (2.0, 1.37), (EAVES_M, 1.33)), 3.8)
WINDOW_UP, DOOR_UP, DROPLIGHT_UP = (2.08, 3.0), (1.26, 3.12), (2.16, 3.0)
DOOR_M = 0.7

_FLOOR_M, _BAY_M, _WINDOW_M = 1.27, 1.9, 1.36
_CREAM: Colour = (250, 242, 220)
_INSIDE_X = 1.27


class Plan(NamedTuple):
    doors_z: tuple[float, ...]
    bays_z: tuple[float, ...]
    """Each has a window, and a table between facing seats."""
    front_m: float
    """Where the passengers' part ends."""

    @property
    def windows(self) -> list[Opening]:
        return [Opening(around(z, _WINDOW_M), WINDOW_UP) for z in self.bays_z]

    @property
    def doorways(self) -> list[Opening]:
        return [Opening(around(z, DOOR_M), DOOR_UP) for z in self.doors_z]

    @property
    def partitions_z(self) -> list[float]:
        edges = [round(z + way * _BAY_M / 2, 2) for z in self.bays_z for way in (-1, 1)]
        return [z for z in edges if edges.count(z) == 1]


class Decor(NamedTuple):
    walls: Colour
    seats: Colour
    metal: Colour
    is_modern: bool


OPEN = Plan((-9.2, 0.0, 9.2), (-7.45, -5.55, -3.65, -1.75, 1.75, 3.65, 5.55, 7.45), END_M)
MOTOR = Plan((-9.2, 0.0, 7.3), OPEN.bays_z[:-1], 7.9)
TIMBER = Decor(VENEER, RED_MOQUETTE, BRASS, is_modern=False)
LAMINATE = Decor((206, 210, 204), BLUE_MOQUETTE, YELLOW, is_modern=True)


def seats(plan: Plan) -> list[Seat]:
    """By the window on each side, facing forward, and one facing back."""
    ahead, behind = plan.bays_z[4], plan.bays_z[2]
    places = ((0.68, ahead - 0.66, 24), (-0.68, ahead - 0.66, -24), (0.68, behind + 0.66, 156))
    return [Seat("", (x, 2.62, z), (7, yaw_deg, 0), (60, 180, 0)) for x, z, yaw_deg in places]


def ventilator(z: float) -> Mesh:
    """The bars of the sliding lights at the top of a window, for a flat wall."""
    uprights = box((-0.04, -0.01), (2.74, WINDOW_UP[1]), around(0, 0.022), STEEL).along((-0.33, 0, 0.33))
    return (box((-0.045, 0.004), around(2.73, 0.035), around(0, _WINDOW_M - 0.04), STEEL) + uprights).moved(z=z)


@functools.cache
def glimpse(plan: Plan, decor: Decor) -> Mesh:
    """What shows through the windows, and the same again as it is lit at night."""
    walls, cloth = toned(decor.walls, 0.85), toned(decor.seats, 1.1)
    side = lining(wall((-END_M, plan.front_m), (_FLOOR_M, 2.0, EAVES_M), plan.windows + plan.doorways), walls)
    seat = slab([(0.95, 1.3), (0.95, 2.4), (0.85, 2.4), (0.72, 1.3)], (0.3, 1.28), cloth)
    seat += box((0.3, 1.28), (1.4, 1.72), (0.32, 0.8), cloth)
    bay = seat.both_ends() + box((0.4, 1.28), (1.96, 2.0), (-0.28, 0.28), _CREAM)
    ends = box((-1.27, 1.27), (_FLOOR_M, EAVES_M), around(0, 0.04), walls)
    room = [
        (draped(side, PROFILE.surface) + bay.along(plan.bays_z)).both_sides(),
        ends.along((*plan.partitions_z, 0.06 - END_M, plan.front_m - 0.06)),
        _level(EAVES_M - 0.03, (-END_M, plan.front_m), -1, _CREAM),
    ]
    lit = joined(room).repainted({walls: LIT_WALL, cloth: LIT_SEAT, _CREAM: LIT_CEILING})
    lit = lit.only((face_slope(lit) > -0.9) | (lit.corners[:, 0, 1] > 3))
    least, most = (-_INSIDE_X - 0.03, 0, 0.25 - END_M), (_INSIDE_X + 0.03, 9, plan.front_m - 0.25)
    # What lies against the sides could show through them.
    lit = lit.only(lit.normals[:, 0, 0] * lit.corners[:, 0, 0] < 1)
    lit = Mesh(np.clip(lit.corners + 0.012 * lit.normals, least, most), lit.normals, lit.colours)
    lit = lit.only(np.abs(face_normals(lit.corners)).sum(axis=1) > 1e-6)
    return joined([*room, lit, _level(_FLOOR_M, (-END_M, plan.front_m), 1, BLACK)])


def interior(plan: Plan, decor: Decor) -> Model:
    droplights = [Opening(around(z, 0.48), DROPLIGHT_UP) for z in plan.doors_z]
    openings, length = plan.windows + droplights, (-END_M, plan.front_m)
    frames = [window_frame(each, STEEL, depth_m=THICKNESS_M) for each in openings]
    flat = joined([wall(length, (_FLOOR_M, 1.6, 2.0, EAVES_M), openings), *frames])
    trim = [_door_trim(decor).along(plan.doors_z), _window_trim(decor).along(plan.bays_z)]
    side = joined([lining(joined([flat, *trim]), decor.walls), *(ventilator(z) for z in plan.bays_z)])
    right = draped(side, PROFILE.surface) + _bay(decor).along(plan.bays_z)
    pieces = [
        right.both_sides(),
        _belongings(plan),
        _ceiling(length),
        _ceiling_lamp(decor).along((*plan.bays_z, *plan.doors_z)),
        _partition(decor, is_open=True).along(plan.partitions_z),
        _partition(decor, is_open=False).along((0.05 - END_M, plan.front_m - 0.05)),
        _level(_FLOOR_M, length, 1, FLOORING),
        facets(
            [[(x, _FLOOR_M + 0.004, length[end]) for x, end in ((-0.24, 0), (0.24, 0), (0.24, 1), (-0.24, 1))]],
            (0, 1, 0),
            toned(decor.seats, 0.55),
        ),
    ]
    return furnishing([joined(pieces)], [2000])


def _level(y: float, z: Span, facing: int, colour: Colour) -> Mesh:
    return facets(
        [[(x, y, z[end]) for x, end in ((-1.28, 0), (1.28, 0), (1.28, 1), (-1.28, 1))]], (0, facing, 0), colour
    )


def _ceiling(length: Span) -> Mesh:
    """A roof turned inside out, without the floor that would close it."""
    arch = symmetric(PROFILE.arch(7, _INSIDE_X + 0.01, 3.7)) - (0, 0.01)
    vault = loft([ring(arch, z) for z in length], _CREAM, capped=False)
    vault = Mesh(vault.corners[:, ::-1], -vault.normals[:, ::-1], vault.colours)
    ribs = pipe(ring(arch, 0), 0.016, toned(_CREAM, 0.8)).along(np.arange(-8.4, length[1], _BAY_M / 2))
    return vault.only(face_slope(vault) < 0.9) + ribs


def _ceiling_lamp(decor: Decor) -> Mesh:
    if decor.is_modern:
        return box((-0.12, 0.12), (3.66, 3.7), (-0.62, 0.62), STEEL) + box(
            (-0.08, 0.08), (3.63, 3.66), (-0.58, 0.58), LAMP
        )
    bowl = upright([(3.56, 0.03), (3.58, 0.09), (3.64, 0.135)], LAMP, 12)
    return bowl + upright([(3.64, 0.15), (3.7, 0.16)], decor.metal, 12)


def _window_trim(decor: Decor) -> Mesh:
    """A sill, a heater and curtains, for a flat wall whose +X is into the saloon."""
    sill = box((0, 0.05), (2.03, 2.06), around(0, _WINDOW_M + 0.06), toned(decor.walls, 0.7))
    pieces = [sill, box((0, 0.08), (1.3, 1.5), around(0, _BAY_M), (120, 120, 118))]
    if not decor.is_modern:
        folds = np.array([(0.02 + 0.035 * (step % 2), step / 7) for step in range(8)])
        drapes = [
            [(x, y, 0.86 - width * share) for x, share in folds] for y, width in ((2.1, 0.17), (2.4, 0.1), (3.03, 0.24))
        ]
        cells = [[a[i], a[i + 1], b[i + 1], b[i]] for a, b in itertools.pairwise(drapes) for i in range(7)]
        pieces += [
            facets(cells, (1, 0, 0), (190, 150, 74)).both_ends(),
            bar((0.04, 3.04, -0.9), (0.04, 3.04, 0.9), 0.008, BRASS),
        ]
    return joined(pieces)


def _door_trim(decor: Decor) -> Mesh:
    jambs = box((0, 0.02), DOOR_UP, around(DOOR_M / 2, 0.04), toned(decor.walls, 0.55)).both_ends()
    return jambs + box((0, 0.04), (1.95, 2.0), (0.14, 0.28), decor.metal)


@functools.cache
def _bay(decor: Decor) -> Mesh:
    """The right-hand half: two pairs of seats, a table, and the rack above."""
    back = [(0.945, 1.5), (0.945, 2.4), (0.92, 2.44), (0.85, 2.44), (0.8, 2.38), (0.79, 2.2), (0.7, 1.8), (0.7, 1.5)]
    cushion = [(0.75, 1.55), (0.75, 1.7), (0.42, 1.745), (0.34, 1.72), (0.31, 1.66), (0.33, 1.55)]
    arm = slab(
        [(0.9, 1.88), (0.9, 1.95), (0.44, 1.95), (0.4, 1.92), (0.42, 1.88)], (0.26, 0.32), toned(decor.walls, 0.6)
    )
    side = slab([(0.95, _FLOOR_M), (0.95, 2.3), (0.86, 2.3), (0.5, 1.88), (0.42, _FLOOR_M)], (0.27, 0.31), decor.walls)
    cloth = slab([(0.845, 2.447), (0.793, 2.385), (0.783, 2.24), (0.8, 2.24), (0.9, 2.447)], around(0, 0.26), WHITE)
    place = joined(
        [_padded(back), _padded(cushion), cloth.repainted({WHITE: (176, 196, 204)}) if decor.is_modern else cloth]
    )
    place = place.repainted({BLACK: decor.seats})
    place += slab([(0.94, 1.5), (0.94, 2.39), (0.83, 2.36), (0.73, 1.8), (0.73, 1.5)], (-0.24, 0.24), BLACK)
    grip = pipe([(0.29, 2.28, 0.93), (0.29, 2.48, 0.93), (0.33, 2.52, 0.93), (0.42, 2.44, 0.93)], 0.012, decor.metal, 6)
    pair = joined(
        [
            place.moved(x=0.56),
            place.moved(x=1.04),
            arm,
            side,
            grip,
            box((0.31, 1.28), (_FLOOR_M, 1.55), (0.45, 0.95), BLACK),
        ]
    )
    table = [
        box((0.42, 1.3), (1.965, 1.995), (-0.27, 0.27), toned(decor.walls, 0.6)),
        box((0.435, 1.3), (1.99, 2.0), (-0.255, 0.255), _CREAM),
        upright([(_FLOOR_M, 0.08), (1.3, 0.025), (1.965, 0.025)], STEEL, 8).moved(x=0.55),
    ]
    if not decor.is_modern:
        stem = upright([(2.0, 0.05), (2.015, 0.045), (2.03, 0.01), (2.16, 0.01)], BRASS, 10)
        table.append((stem + upright([(2.15, 0.075), (2.26, 0.04)], LAMP, 12)).moved(x=1.18))
    rails = [bar((x, y, -0.95), (x, y, 0.95), 0.009, STEEL, 5) for x, y in np.linspace((0.9, 3.16), (1.24, 3.09), 5)]
    bracket = pipe([(0.88, 3.19, 0.9), (0.9, 3.145, 0.9), (1.28, 3.07, 0.9)], 0.014, decor.metal)
    return joined([pair.both_ends(), *table, *rails, bracket])


def _belongings(plan: Plan) -> Mesh:
    """Cases on the racks, and tea and a newspaper on some tables."""
    case = box((0.95, 1.22), (3.16, 3.3), (-0.28, 0.28), BLACK) + box((0.93, 0.95), (3.21, 3.25), (-0.07, 0.07), BRASS)
    cup = upright([(2.0, 0.04), (2.008, 0.07), (2.01, 0.025), (2.07, 0.042)], WHITE, 14)
    cup += upright([(2.06, 0.036), (2.071, 0.036)], (120, 70, 36), 14)
    paper = box((-0.1, 0.1), (2.0, 2.008), (-0.15, 0.15), (206, 204, 196))
    paper += box((-0.08, 0.08), (2.0, 2.009), around(0, 0.012), (110, 110, 110)).along(np.linspace(-0.12, 0.12, 9))
    table = cup.moved(0.98, 0, 0.12) + paper.turned(heading_deg=70).moved(0.72, 0, 0.1)
    pieces = []
    for number, z in enumerate(plan.bays_z):
        luggage = case.repainted({BLACK: ((112, 66, 36), (44, 62, 88), (150, 124, 84))[number % 3]})
        pieces.append((luggage.moved(z=0.3) + (table if number % 2 else table.mirrored())).moved(z=z))
        pieces[-1] = pieces[-1].mirrored() if number % 3 == 1 else pieces[-1]
    return joined(pieces)


def _padded(outline_zy: list[Span]) -> Mesh:
    """One seat wide, and rounded off at its sides."""
    outline, centre = np.array(outline_zy), np.mean(outline_zy, axis=0)
    stations = ((-0.236, 0.04), (-0.222, 0.016), (-0.18, 0.0), (0.18, 0.0), (0.222, 0.016), (0.236, 0.04))
    return loft([ring(outline - np.sign(outline - centre) * inset, x)[:, ::-1] for x, inset in stations], BLACK)


def _partition(decor: Decor, *, is_open: bool) -> Mesh:
    """Across the car, with a doorway, and a framed print on each side of it."""
    doorway = Opening((-0.3, 0.3), (_FLOOR_M, 3.14))
    pieces = [wall((-1.32, 1.32), (_FLOOR_M, 3.72), [doorway] if is_open else [], decor.walls).moved(x=0.005)]
    pieces.append(box((0, 0.025), doorway.up, around(0.31, 0.05), toned(decor.walls, 0.55)).both_ends())
    if is_open:
        bands = ((2.58, 2.66, (70, 110, 150)), (2.66, 2.71, (74, 112, 66)), (2.71, 2.88, (176, 204, 224)))
        fell = facets(
            [[(0.024, 2.71, 0.56), (0.024, 2.83, 0.72), (0.024, 2.76, 0.9), (0.024, 2.71, 1.04)]],
            (1, 0, 0),
            (110, 124, 140),
        )
        view = [patch((0.56, 1.04), (low, high), 0.022, colour) for low, high, colour in bands]
        pieces.append(joined([box((0, 0.02), (2.555, 2.905), (0.535, 1.065), decor.metal), fell, *view]).both_ends())
    else:
        pieces.append(patch((-0.18, 0.18), (2.3, 2.95), 0.01, BLACK))
    return joined(pieces).both_sides().turned(heading_deg=90)
