"""The steam engine: a British Railways Standard Class 7 "Britannia" Pacific and its tender, in lined green."""

import numpy as np

from common.arrays import F64
from demo.art.noise import Colour
from demo.models.mesh import Mesh, bar, box, crosswise, extruded, joined, lathe, panel, slab, symmetric, upright
from demo.models.model import FRAMES_PER_TURN, Model, Part, pitch_keys
from demo.models.sheet import Sheet
from demo.models.view import View, around
from demo.stock import fittings
from demo.stock.fittings import (
    BLACK,
    FRAME,
    RED,
    STEEL,
    TYRE_FACE_M,
    WHITE,
    YELLOW,
    axlebox,
    axles,
    buffer_beam,
    heap,
    vehicle,
)
from msts.shape_records import Keys

LENGTH_M = 13.6
DRIVER_RADIUS_M = 0.94
CARRYING_RADIUS_M = 0.457
TENDER_LENGTH_M = 7.35
TENDER_WHEEL_RADIUS_M = 0.502
CHIMNEY_TOP = (0.0, 3.97, 4.7)

_GREEN: Colour = (30, 88, 52)
_SOOT: Colour = (44, 44, 46)
_ORANGE: Colour = (226, 132, 48)
_BRASS: Colour = (212, 170, 78)
_DRIVERS_Z = (1.9, -0.23, -2.36)
_BOILER_Y, _FOOTPLATE_Y = 2.85, 2.2
_CRANK_M, _CONNECTING_ROD_M = 0.356, 3.3
_FRAMES = np.arange(FRAMES_PER_TURN + 1, dtype=np.float32)
_TURN_R = np.linspace(0, 2 * np.pi, FRAMES_PER_TURN + 1)


def engine() -> Model:
    near = joined([_hull(20), _fittings(), buffer_beam(LENGTH_M, RED)])
    stand_in_wheels = box((-0.8, 0.8), (0.1, 1.8), (-3.2, 2.8), BLACK)
    parts = [*_carrying_wheels(), *_drivers(), *_rods(1, 0.0), *_rods(-1, np.pi / 2)]
    return vehicle(_livery(), (near, _hull(10), _hull(6) + stand_in_wheels), parts)


def _hull(sides: int) -> Mesh:
    barrel = [(-1.5, 0.98), (0.6, 0.98), (3.4, 0.9), (3.4, 0.93), (5.55, 0.93), (5.58, 0.74), (5.72, 0.5), (5.8, 0.0)]
    firebox = symmetric([(1.15, 1.3), (1.12, 2.3), (0.92, 3.5), (0.8, 3.72), (0.4, 3.82)])
    cab = symmetric([(1.33, 1.55), (1.33, 2.85), (1.2, 3.5), (0.85, 3.82), (0.3, 3.96)])
    chimney = upright([(3.7, 0.36), (3.8, 0.27), (3.9, 0.27), (CHIMNEY_TOP[1], 0.32)], _SOOT, sides)
    right_side = [
        box((0.6, 1.33), (_FOOTPLATE_Y - 0.26, _FOOTPLATE_Y), (-4.3, 5.3)),
        slab([(3.75, 2.2), (5.95, 2.2), (5.95, 3.3), (5.75, 3.5), (3.75, 3.5)], (1.24, 1.27)),
        slab([(5.3, 2.2), (5.3, 1.2), (6.2, 1.2), (6.2, 1.3)], (0, 1.25), _SOOT),
        extruded([(0.6, 0.6), (1.2, 0.6), (1.36, 0.85), (1.33, 1.94), (0.6, 1.94)], (3.95, 4.95)),
    ]
    pieces = [
        lathe(barrel, sides=sides).moved(y=_BOILER_Y),
        extruded(firebox, (-4.3, -1.5)),
        extruded(cab, (-6.55, -4.3)),
        chimney.moved(z=CHIMNEY_TOP[2]),
        box((-0.6, 0.6), (0.6, 1.75), (-6.8, 6.2), BLACK),
        box((-0.6, 0.6), (1.75, 2.2), (3.6, 5.3), _SOOT),
        joined(right_side).both_sides(),
    ]
    return joined(pieces)


def _fittings() -> Mesh:
    right_side = [
        bar((0.93, 3.3, -1.5), (0.86, 3.3, 3.8), 0.022, STEEL),
        bar((1.31, 2.95, 3.95), (1.31, 2.95, 5.75), 0.02, STEEL),
        bar((0.99, 2.25, 2.3), (0.8, 3.4, 2.3), 0.03, _BRASS),
        bar((1.2, 1.75, -4.2), (1.2, 1.45, -2.9), 0.035, _BRASS),
        box((1.04, 1.14), (1.1, 1.18), (2.55, 3.95), STEEL),
        box((0.6, 1.2), (1.1, 1.95), (2.5, 2.62), FRAME),
        upright([(3.78, 0.07), (3.97, 0.05)], _BRASS, 6).moved(0.16, 0, -1.0),
        box((-0.08, 0.08), (1.3, 1.52), (6.02, 6.18), WHITE).moved(x=0.87),
        box((1.0, 1.3), (0.6, 0.64), (5.75, 6.1), FRAME),
        axlebox(CARRYING_RADIUS_M, YELLOW).moved(z=-5.0),
        slab([(-3.4, 1.3), (-3.9, 0.7), (-6.0, 0.7), (-6.4, 1.55), (-4.3, 1.55)], (0.86, 0.95), FRAME),
    ]
    dome = upright([(3.72, 0.44), (3.88, 0.38), (3.96, 0.24)], _GREEN, 12).moved(z=0.9)
    return joined(right_side).both_sides() + dome


def _carrying_wheels() -> list[Part]:
    frame = box((-0.62, 0.62), (0.3, 0.7), (-1.3, 1.3), BLACK)
    return [
        Part("BOGIE1", [frame] * 3, (0, 0, 4.45)),
        *axles(1, CARRYING_RADIUS_M, (1.0, -1.0), "BOGIE1"),
        *axles(2, CARRYING_RADIUS_M, (-5.0,), "MAIN"),
    ]


def _drivers() -> list[Part]:
    x, rim = TYRE_FACE_M + 0.014, DRIVER_RADIUS_M - 0.05
    spoke = panel([(x, 0.1, -0.032), (x, rim, -0.02), (x, rim, 0.02), (x, 0.1, 0.032)], _GREEN)
    arc_r = np.radians(np.linspace(135, 225, 6))
    weight = panel(np.column_stack([np.full(6, x + 0.01), rim * np.cos(arc_r), rim * np.sin(arc_r)]), _GREEN)
    boss = crosswise([(x, 0.2), (x + 0.04, 0.18)], _GREEN, 8)
    pin = crosswise([(x, 0.09), (1.12, 0.07)], STEEL, 6).moved(y=_CRANK_M)
    spokes = [spoke.turned(degrees) for degrees in range(0, 360, 20)]
    near = joined([fittings.tyre(DRIVER_RADIUS_M, (14, 14, 16), 22), *spokes, weight, boss, pin])
    middle = fittings.tyre(DRIVER_RADIUS_M, (22, 44, 32), 12)
    levels = [wheel + wheel.mirrored().turned(90) for wheel in (near, middle)]
    return [
        Part(f"WHEELS{number}", levels, (0, DRIVER_RADIUS_M, z), rotation=pitch_keys(_FRAMES, _TURN_R))
        for number, z in enumerate(_DRIVERS_Z, 1)
    ]


def _rods(side: int, lead_r: float) -> list[Part]:
    """One side's coupling rod, connecting rod and crosshead, for a crank `lead_r` past the top at frame 0."""
    rise, throw = _CRANK_M * np.cos(_TURN_R + lead_r), _CRANK_M * np.sin(_TURN_R + lead_r)
    slope_r = np.arcsin(rise / _CONNECTING_ROD_M)
    pin_y, pin_z = DRIVER_RADIUS_M + rise, _DRIVERS_Z[1] + throw
    coupling = box(around(0.93 * side, 0.05), (-0.06, 0.06), (-2.28, 2.28), STEEL)
    taper = [(-0.14, -0.1), (-0.14, 0.1), (_CONNECTING_ROD_M, 0.05), (_CONNECTING_ROD_M, -0.05)]
    connecting = slab(taper, around(1.04 * side, 0.05), STEEL)
    crosshead = box(around(1.09 * side, 0.12), (-0.1, 0.17), (-0.16, 0.16), STEEL)
    piston_rod = bar((1.09 * side, 0, 0), (1.09 * side, 0, 1.35), 0.045, STEEL)
    name = "RODRIGHT" if side > 0 else "RODLEFT"
    slide_z = pin_z + _CONNECTING_ROD_M * np.cos(slope_r)
    return [
        _moving(f"{name}COUPLING", coupling, pin_y, pin_z),
        _moving(f"{name}CONNECTING", connecting, pin_y, pin_z, pitch_keys(_FRAMES, slope_r)),
        _moving(f"{name}CROSSHEAD", crosshead + piston_rod, np.full_like(pin_y, DRIVER_RADIUS_M), slide_z),
    ]


def _moving(label: str, mesh: Mesh, y: F64, z: F64, rotation: Keys | None = None) -> Part:
    position = Keys(_FRAMES, np.column_stack([np.zeros_like(y), y, z]).astype(np.float32))
    return Part(label, [mesh] * 2, (0, y[0], z[0]), rotation=rotation, position=position)


def _livery() -> Sheet:
    sheet = Sheet(1024, (-1.4, 1.4), (0.5, 4.0), (-6.6, 6.0), _GREEN)
    sides, front = sheet.sides, sheet.front
    sides.shadow((-4.3, 3.4), (1.2, 1.94), 0.8)
    for view, across in ((sides, (_FOOTPLATE_Y, 4.1)), (sheet.top, (-1.5, 1.5))):
        for z in (-4.2, -2.9, -1.5, -0.3, 0.6, 2.0, 3.3):
            view.fill(around(z, 0.085), across, _ORANGE)
            view.fill(around(z, 0.05), across, BLACK)
        view.fill((3.4, 6.3), across, _SOOT)
    sides.fill((3.9, 5.0), (0.4, 1.94), _SOOT)
    sides.outline((4.05, 4.85), (0.8, 1.8), _ORANGE, 0.018)
    sides.fill((-4.3, 5.3), around(_FOOTPLATE_Y - 0.21, 0.025), _ORANGE)
    sides.fill((-6.9, -4.3), (3.52, 4.1), _SOOT)
    sheet.top.fill((-6.9, -4.3), (-1.5, 1.5), _SOOT)
    for side in (-1, 1):
        sheet.top.fill((-4.3, 6.3), (1.0 * side, 1.5 * side), _SOOT)
    _lined_panel(sides, (-6.4, -4.45), (1.7, 2.65))
    sides.text(-5.42, 2.18, "70000", 0.3, (236, 220, 160))
    sides.window((-5.95, -4.6), (2.88, 3.38), _BRASS, (2, 1))
    sides.fill((4.05, 5.65), (3.08, 3.33), RED, 0.03)
    sides.text(4.85, 3.205, "BRITANNIA", 0.17, _BRASS)
    sheet.ends.band((0.4, 4.1), _SOOT)
    front.disc(0, _BOILER_Y, 0.76, BLACK)
    front.disc(0, _BOILER_Y, 0.72, (54, 54, 58))
    for y in (-0.24, 0.2):
        front.fill((-0.7, 0.25), around(_BOILER_Y + y, 0.04), STEEL)
    front.fill(around(0, 0.035), (_BOILER_Y - 0.3, _BOILER_Y), STEEL)
    front.disc(0, _BOILER_Y, 0.06, STEEL)
    front.fill((-0.32, 0.32), (3.16, 3.36), BLACK)
    front.text(0, 3.26, "70000", 0.14, WHITE)
    sheet.back.fill((-0.8, 0.8), (1.7, 3.5), (14, 12, 12), 0.2)
    sheet.back.disc(0, 2.1, 0.2, (255, 140, 40))
    return sheet


def _lined_panel(view: View, a: tuple[float, float], b: tuple[float, float]) -> None:
    view.outline(a, b, _ORANGE, 0.07, 0.14)
    view.outline((a[0] + 0.02, a[1] - 0.02), (b[0] + 0.02, b[1] - 0.02), BLACK, 0.035, 0.12)


def tender() -> Model:
    sheet = Sheet(512, (-1.4, 1.4), (1.0, 3.7), (-3.3, 3.6), _GREEN)
    _lined_panel(sheet.sides, (-2.95, 3.2), (1.45, 2.7))
    sheet.sides.text(0.1, 2.08, "LAKES LINE", 0.32, (236, 220, 160))
    sheet.top.band((-1.5, 1.5), _SOOT)
    tank = extruded(symmetric([(1.33, 1.25), (1.33, 2.8), (1.27, 2.92)]), (-3.15, 3.4))
    bunker = extruded(symmetric([(1.0, 2.9), (1.0, 3.3), (0.88, 3.5)]), (-1.2, 3.4))
    frames = box((-0.98, 0.98), (0.5, 1.25), (-3.15, 3.0), BLACK) + box((-0.6, 0.6), (0.9, 1.5), (3.0, 3.68), BLACK)
    hull = joined([tank, bunker, frames])
    places_z = (2.1, 0.0, -2.1)
    details = [
        axlebox(TENDER_WHEEL_RADIUS_M, YELLOW).moved(x=0.03).along(places_z).both_sides(),
        buffer_beam(TENDER_LENGTH_M, RED).mirrored(2),
        upright([(2.9, 0.3), (3.1, 0.3)], _SOOT, 10).moved(z=-2.2),
        heap(0.85, (-1.15, 3.2), 3.48, 0.4, (26, 26, 30)),
    ]
    return vehicle(sheet, (joined([hull, *details]), hull, hull), axles(1, TENDER_WHEEL_RADIUS_M, places_z, "MAIN"))
