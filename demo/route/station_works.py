"""The parts of a station. What stands by the track has its origin on the track's line and is modelled on the right."""

import numpy as np

from demo.art.noise import toned
from demo.models.mesh import Mesh, bar, box, extruded, joined, panel, slab, upright
from demo.models.model import fixed
from demo.models.sheet import Sheet
from demo.models.view import around
from demo.route.buildings import (
    BRICK,
    GREYSTONE,
    PAINT,
    PITCH,
    RAILWAY_GREEN,
    SANDSTONE,
    SLATE,
    Walls,
    chimney,
    gabled,
    masonry,
)
from demo.route.structures import RAIL_TOP_M, WIRE_HEIGHT_M
from demo.route.survey import TRACK_SPACING_M
from demo.route.works import Light, Work, lantern, plain, pool
from demo.stock.fittings import BLACK, RED

BAY_M = 17.0
BACK_M = 6.0
BUILDING_M = (6.8, 22.0)

_EDGE_M, _TOP_M = 1.55, RAIL_TOP_M + 0.915
_ISLAND_BACK_M = 2 * TRACK_SPACING_M - _EDGE_M
_CANOPY_M = 4.75


def platform(*, is_island: bool, has_canopy: bool) -> Work:
    """One bay, with a seat, and a lamp or a canopy. Unless another track runs behind it, it has a paling fence."""
    z, back, lamp_x = around(0, BAY_M), _back_m(is_island), TRACK_SPACING_M if is_island else 5.4
    shelter, lit = _canopy(back) if has_canopy else _lamp(lamp_x)
    far = [box((_EDGE_M, back), (-0.6, _TOP_M), z), shelter]
    near = [_seat().moved(lamp_x, _TOP_M, 5), _tub().moved(lamp_x, _TOP_M, -2.5)]
    if not is_island:
        x, top = back - 0.1, _TOP_M + 1.1
        far += [box((x + 0.01, x + 0.06), around(_TOP_M + y, 0.09), z, PAINT) for y in (0.3, 0.9)]
        pale = panel([(x, _TOP_M, -0.06), (x, top, -0.06), (x, top, 0.06), (x, _TOP_M, 0.06)], PAINT)
        near.append(pale.along(np.linspace(*z, 68, endpoint=False)))
    model = fixed(_platform_sheet(back), (140, joined(far + near)), (1200, joined(far)))
    return Work(model, [*lit, pool((_EDGE_M, back), _TOP_M + 0.02, z)], is_roofed=not has_canopy)


def platform_ramp(*, is_island: bool) -> Work:
    """Sloping down both ways from its origin, so that one half is hidden in the platform, just below its top."""
    outline, back = [(-7, -0.6), (-7, -0.1), (0, _TOP_M - 0.01), (7, -0.1), (7, -0.6)], _back_m(is_island)
    return Work(fixed(_platform_sheet(back), (1200, slab(outline, (_EDGE_M + 0.02, back - 0.02)))), is_roofed=True)


def name_board(name: str) -> Work:
    """Its origin is under its middle."""
    sheet = Sheet(256, (-0.1, 0.1), (2.5, 3.5), (-2, 2), RAILWAY_GREEN)
    sheet.sides.outline((-1.9, 1.9), (2.66, 3.36), PAINT, 0.04)
    sheet.sides.text(0, 3.0, name.upper(), min(0.4, 4.0 / len(name)), PAINT)
    posts = box((-0.06, 0.06), (_TOP_M, 3.55), (2, 2.12), PAINT).both_ends()
    return Work(fixed(sheet, (400, box((-0.03, 0.03), (2.6, 3.42), (-2, 2)) + posts)))


def station_building(storeys: int, *, has_awning: bool) -> Work:
    """Its origin is under its middle, and its doors are at the platform's height."""
    floor_m, half_m = 1.35, (BUILDING_M[0] / 2, BUILDING_M[1] / 2)
    eaves_m = 2.9 + 3 * storeys
    front = Walls(half_m, eaves_m + 4, SANDSTONE if storeys == 1 else BRICK, SLATE)
    for bay, z in enumerate(np.linspace(-9, 9, 7)):
        if bay % 2:
            front.door(z, floor_m, RAILWAY_GREEN)
        else:
            front.sash(z, floor_m + 0.9, (1.05, 1.7), 1.0)
        for storey in range(1, storeys):
            front.sash(z, floor_m + 1.7 + 3 * storey)
    for x in (-1.4, 1.4):
        front.end_sash(x, floor_m + 0.9, (1.05, 1.7))
    front.eaves(eaves_m)
    z = (-half_m[1], half_m[1])
    steps = [
        box((half_m[0], half_m[0] + 0.5 * step), (-1, floor_m - 0.3 * step + 0.3), (-7, 7), GREYSTONE)
        for step in range(1, 5)
    ]
    details = [chimney(eaves_m + half_m[0] * PITCH).along((-7.5, 0, 7.5)), *steps]
    if has_awning:
        column = upright([(floor_m - 0.2, 0.13), (2.3, 0.11), (2.4, 0.07), (4.5, 0.07), (4.95, 0.2)], RAILWAY_GREEN, 6)
        details += [
            extruded([(-7.3, 4.95), (-3.4, 4.95), (-3.4, 5.45), (-7.3, 5.05)], z, toned(SLATE, 1.3)),
            box((-7.36, -7.3), (4.55, 5.1), z, PAINT),
            box((-7.3, -3.4), (4.55, 5.1), (z[1], z[1] + 0.06), PAINT).both_ends(),
            column.moved(x=-5.9).along(np.linspace(-10, 10, 5)),
        ]
    return front.work(gabled(half_m[0], z, eaves_m), joined(details))


def footbridge() -> Work:
    """Its origin is midway between two tracks. Lattice girders, and stairs that go down towards +Z."""
    deck_m, x, rail_m = WIRE_HEIGHT_M + 1.35, TRACK_SPACING_M / 2 + 4.0, 1.15
    reach_m, foot_z = x + 0.8, 10.0
    chords = [box((0, reach_m), around(deck_m + y, 0.16), (-0.86, -0.74), RAILWAY_GREEN) for y in (0, rail_m)]
    chords += [box((0, x - 0.8), around(deck_m + y, 0.16), (0.74, 0.86), RAILWAY_GREEN) for y in (0, rail_m)]
    lattice = [
        bar((start, deck_m + y, z), (start + 0.9, deck_m + rail_m - y, z), 0.035, PAINT, 3)
        for z, count in ((-0.8, 8), (0.8, 6))
        for start in 0.89 * np.arange(count)
        for y in (0, rail_m)
    ]
    flight = [(0.8, deck_m - 0.3), (0.8, deck_m), (foot_z, _TOP_M), (foot_z - 0.5, _TOP_M)]
    sides = [(0.8, deck_m - 0.3), (0.8, deck_m + rail_m), (foot_z, _TOP_M + rail_m), (foot_z, _TOP_M - 0.3)]
    stairs = [
        slab(flight, around(x, 1.5), GREYSTONE),
        *(slab(sides, around(x + a, 0.08), RAILWAY_GREEN) for a in (-0.8, 0.8)),
    ]
    stairs.append(box(around(reach_m, 0.08), (deck_m, deck_m + rail_m), (-0.8, 0.8), RAILWAY_GREEN))
    legs = [
        upright([(_TOP_M, 0.1), (deck_m, 0.08)], PAINT, 5).moved(x + a, 0, b) for a in (-0.7, 0.7) for b in (-0.7, 0.7)
    ]
    far = joined([box((0, reach_m), (deck_m - 0.15, deck_m), (-0.8, 0.8), GREYSTONE), *chords, *stairs, *legs])
    return plain(deck_m, (300, (far + joined(lattice)).both_sides()), (1200, far.both_sides()))


def signal_box() -> Work:
    """Its origin is under its middle."""
    floor_m, eaves_m = 2.7, 5.4
    front = Walls((2, 4), 7.5, BRICK, SLATE)
    front.sheet.walls.band((floor_m, 8), PAINT)
    front.sheet.walls.band((5.0, 5.2), RAILWAY_GREEN)
    front.sheet.walls.band(around(floor_m, 0.2), RAILWAY_GREEN)
    for view, count in ((front.sheet.sides, 8), (front.sheet.ends, 4)):
        for middle in 0.92 * (np.arange(count) - (count - 1) / 2):
            view.window(around(middle, 0.66), (3.6, 4.8), RAILWAY_GREEN, (1, 2), 0.02)
    for z in (-2.75, -0.92, 0.92, 2.75):
        front.light((-2.02, 3.5, z), (1.8, 1.4), -90)
    for end in (-1, 1):
        front.light((0, 3.5, 4.02 * end), (3.4, 1.4), 90 - 90 * end)
    stairs = slab([(4, floor_m), (5, floor_m), (8, -0.4), (7.4, -0.4), (4, floor_m - 0.3)], (0.6, 1.7), RAILWAY_GREEN)
    return front.work(gabled(2, (-4, 4), eaves_m), stairs + chimney(eaves_m + 0.6).moved(1.2, 0, -3))


def yard_lamp() -> Work:
    """Its origin is at its foot."""
    post = upright([(-1, 0.13), (9, 0.07)], GREYSTONE, 5) + upright([(9, 0.5), (9.4, 0.1)], BLACK, 4)
    return plain(9, (900, post), lit=[*lantern((0, 8.8, 0), (0.5, 0.4)), pool((-14, 14), 0.36, (-20, 20))])


def _back_m(is_island: bool) -> float:
    return _ISLAND_BACK_M if is_island else BACK_M


def _platform_sheet(back_m: float) -> Sheet:
    sheet = Sheet(512, (1.5, back_m + 0.05), (-0.4, 4.6), around(0, BAY_M), GREYSTONE)
    sheet.walls.cover(masonry(toned(GREYSTONE, 0.85)), 4.25)
    sheet.sides.shadow((-9, 9), (0.4, _TOP_M - 0.1), 0.6)
    sheet.top.cover(masonry((150, 146, 138), 0.45), 8.5)
    for edge_m, inward in ((_EDGE_M, 1), (_ISLAND_BACK_M, -1)):
        sheet.top.band((edge_m - 0.15 * inward, edge_m + 0.75 * inward), (184, 178, 164))
        sheet.top.band((edge_m - 0.15 * inward, edge_m + 0.17 * inward), PAINT)
    return sheet


def _lamp(x: float) -> tuple[Mesh, list[Light]]:
    post = upright([(0, 0.11), (0.9, 0.06), (2.9, 0.04)], RAILWAY_GREEN, 6)
    head = upright([(2.9, 0.12), (3.3, 0.26)], PAINT, 4) + upright([(3.3, 0.3), (3.55, 0.03)], RAILWAY_GREEN, 4)
    return (post + head).moved(x, _TOP_M), lantern((x, _TOP_M + 3.12, 0), (0.34, 0.34))


def _canopy(back_m: float) -> tuple[Mesh, list[Light]]:
    z, near_m, far_m = around(0, BAY_M), _EDGE_M + 0.35, min(back_m, _ISLAND_BACK_M - 0.35)
    x = (near_m + far_m) / 2
    roof = extruded([(near_m, _CANOPY_M), (far_m, _CANOPY_M), (x, _CANOPY_M + 0.8)], z, toned(SLATE, 1.35))
    ceiling = box((near_m, far_m), (_CANOPY_M - 0.04, _CANOPY_M), z, PAINT)
    boards = [(y, a) for a, y in ((-0.25, 0.1), (-0.25, -0.35), (0, -0.55), (0.25, -0.35), (0.25, 0.1))]
    board = panel([(0, _CANOPY_M + y, a) for y, a in boards], PAINT).along(np.arange(z[0] + 0.25, z[1], 0.5))
    column = upright([(_TOP_M, 0.15), (2.3, 0.11), (2.4, 0.075), (_CANOPY_M, 0.075)], RAILWAY_GREEN, 6)
    column += bar((0, _CANOPY_M - 1, 0), (1.4, _CANOPY_M, 0), 0.045, RAILWAY_GREEN, 3).both_sides()
    columns = column.moved(x=x + 0.5).along((-BAY_M / 4, BAY_M / 4))
    rafters = box((near_m, far_m), (_CANOPY_M - 0.16, _CANOPY_M), (-0.05, 0.05), RAILWAY_GREEN)
    rafters = rafters.along(np.linspace(*z, 8, endpoint=False))
    canopy = joined([roof, ceiling, rafters, board.moved(x=near_m), board.moved(x=far_m), columns])
    return canopy, lantern((x, _CANOPY_M - 0.25, 0), (0.3, 0.3))


def _seat() -> Mesh:
    legs = box((-0.15, 0.25), (0, 0.45), (0, 0.06), BLACK).along((-0.85, 0.8))
    back = box((0.2, 0.26), (0.55, 0.9), (-0.95, 0.95), RAILWAY_GREEN)
    return joined([box((-0.2, 0.25), around(0.45, 0.06), (-0.95, 0.95), RAILWAY_GREEN), back, legs])


def _tub() -> Mesh:
    leaves = upright([(0.45, 0.36), (0.65, 0.42), (0.85, 0.15)], (70, 112, 52), 6)
    bloom = upright([(0.68, 0.02), (0.76, 0.1), (0.86, 0.02)], RED, 4).moved(x=0.27)
    blooms = [bloom.turned(heading_deg=turn) for turn in range(0, 360, 72)]
    return joined([upright([(0, 0.28), (0.45, 0.36)], (104, 78, 54), 6), leaves, *blooms])
