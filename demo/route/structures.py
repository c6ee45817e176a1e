"""The railway's own works, and small things in the landscape.

What stands by the track has its origin on the track's line and is modelled on the right of it.
"""

import itertools

import numpy as np

from demo.art.noise import Colour
from demo.models.mesh import bar, box, extruded, joined, lathe, loft, panel, ring, slab, upright
from demo.models.model import Model, fixed
from demo.models.sheet import Sheet
from demo.models.view import around, darker
from demo.route.buildings import GREYSTONE, PAINT, RAILWAY_GREEN, SANDSTONE, masonry
from demo.route.survey import ARCH_M
from demo.stock.carriages import WIRE_ABOVE_RAIL_M
from demo.stock.fittings import BLACK, BUFFER_HEIGHT_M, RED, WHITE

RAIL_TOP_M = 0.325
WIRE_HEIGHT_M = RAIL_TOP_M + WIRE_ABOVE_RAIL_M
PLATFORM_BAY_M = 17.0
PLATFORM_BACK_M = 6.0
FENCE_M = 18.0
SPAN_M = 48.0

_PLATFORM_EDGE_M, _PLATFORM_TOP_M = 1.55, RAIL_TOP_M + 0.915
_GALVANISED: Colour = (138, 144, 146)
_CATENARY_M = 0.95
_COPPER: Colour = (74, 84, 82)
_RUST: Colour = (92, 66, 52)
_WEATHERED_WOOD: Colour = (128, 114, 94)


def _plain_sheet(height_m: float) -> Sheet:
    """For a model that is all in plain colours."""
    return Sheet(64, (-1, 1), (-0.5, height_m), (-1, 1), BLACK)


def arch() -> Model:
    """One span of a viaduct, from the middle of one pier to the middle of the next, under the track's line."""
    half_m, radius_m, springing_m, foot_m = ARCH_M / 2, 6.8, -8.0, -26.0
    sheet = Sheet(1024, (-4, 4), (-20, 1.2), (-half_m, half_m), SANDSTONE)
    sheet.walls.cover(masonry(SANDSTONE), 7.0)
    sheet.top.cover(masonry(darker(SANDSTONE, 0.9), 0.8), 9.0)
    for number, angle in enumerate(np.linspace(0, np.pi, 31, endpoint=False)):
        corners = [(r, angle + turn) for r, turn in ((0, 0.004), (0.85, 0.004), (0.85, 0.097), (0, 0.097))]
        stone = [((radius_m + r) * np.cos(a), springing_m + (radius_m + r) * np.sin(a)) for r, a in corners]
        sheet.sides.polygon(stone, darker(SANDSTONE, 1.06 + 0.04 * (number * 7 % 3)))
    sheet.sides.shadow((-9, 9), (-1.4, -0.37), 0.4)
    sheet.sides.shadow((-9, 9), (0.4, 0.8), 0.4)
    sheet.ends.shadow((-5, 5), (-16, 0), 0.5)
    angles = np.linspace(0, np.pi, 15)
    stations = [
        (half_m, springing_m),
        *zip(radius_m * np.cos(angles), springing_m + radius_m * np.sin(angles), strict=True),
        (-half_m, springing_m),
    ]
    span = loft([ring([(3.25, y), (3.25, -0.3), (-3.25, -0.3), (-3.25, y)], z) for z, y in stations])
    plans = ((foot_m, 4.0, radius_m - 0.6), (springing_m, 3.25, radius_m))
    pier = loft([[(x, y, half_m), (x, y, z), (-x, y, z), (-x, y, half_m)] for y, x, z in plans])
    impost = box((-3.45, 3.45), around(springing_m, 0.45), (radius_m - 0.2, half_m), SANDSTONE)
    parapet = [box((2.85, 3.25), (-0.3, 0.85), (-half_m, half_m))]
    parapet += [box((2.78, 3.42), around(y, 0.22), (-half_m, half_m)) for y in (-0.25, 0.92)]
    return fixed(sheet, (2000, joined([span, (pier + impost).both_ends(), joined(parapet).both_sides()])))


def _platform_sheet() -> Sheet:
    sheet = Sheet(512, (1.5, 6.1), (-0.4, 4.6), around(0, PLATFORM_BAY_M), GREYSTONE)
    sheet.walls.cover(masonry(darker(GREYSTONE, 0.85)), 4.25)
    sheet.sides.shadow((-9, 9), (0.4, _PLATFORM_TOP_M - 0.1), 0.6)
    sheet.top.cover(masonry((150, 146, 138), 0.45), 8.5)
    sheet.top.band((1.4, 2.3), (184, 178, 164))
    sheet.top.band((1.4, 1.72), PAINT)
    return sheet


def platform() -> Model:
    """One bay, with a paling fence, a lamp and a seat."""
    z, top, back = around(0, PLATFORM_BAY_M), _PLATFORM_TOP_M, PLATFORM_BACK_M - 0.1
    deck = box((_PLATFORM_EDGE_M, PLATFORM_BACK_M), (-0.6, top), z)
    pale = panel([(back, top, -0.06), (back, top + 1.1, -0.06), (back, top + 1.1, 0.06), (back, top, 0.06)], PAINT)
    rails = joined([box((back + 0.01, back + 0.06), around(top + y, 0.09), z, PAINT) for y in (0.3, 0.9)])
    post = upright([(top, 0.11), (top + 0.9, 0.06), (top + 2.9, 0.04)], RAILWAY_GREEN, 6)
    lantern = upright([(top + 2.9, 0.12), (top + 3.3, 0.26)], PAINT, 4)
    lamp = joined([post, lantern, upright([(top + 3.3, 0.3), (top + 3.55, 0.03)], RAILWAY_GREEN, 4)]).moved(x=5.4)
    seat = [
        box((5.2, 5.65), around(top + 0.45, 0.06), (4, 5.9), RAILWAY_GREEN),
        box((5.6, 5.66), (top + 0.55, top + 0.9), (4, 5.9), RAILWAY_GREEN),
        box((5.25, 5.65), (top, top + 0.45), (0, 0.06), BLACK).along((4.1, 5.75)),
    ]
    far = joined([deck, rails, lamp])
    near = joined([far, pale.along(np.linspace(*z, 68, endpoint=False)), *seat])
    return fixed(_platform_sheet(), (180, near), (1200, far))


def platform_ramp() -> Model:
    """Sloping down both ways from its origin, so that one half is hidden in the platform, just below its top."""
    outline = [(-7, -0.6), (-7, -0.1), (0, _PLATFORM_TOP_M - 0.01), (7, -0.1), (7, -0.6)]
    return fixed(_platform_sheet(), (1200, slab(outline, (_PLATFORM_EDGE_M + 0.02, PLATFORM_BACK_M - 0.02))))


def name_board(name: str) -> Model:
    sheet = Sheet(256, (5.5, 5.7), (2.5, 3.5), (-2, 2), RAILWAY_GREEN)
    sheet.sides.outline((-1.9, 1.9), (2.66, 3.36), PAINT, 0.04)
    sheet.sides.text(0, 3.0, name.upper(), min(0.4, 4.0 / len(name)), PAINT)
    posts = box((5.55, 5.68), (_PLATFORM_TOP_M, 3.55), (2, 2.12), PAINT).both_ends()
    return fixed(sheet, (400, box((5.58, 5.64), (2.6, 3.42), (-2, 2)) + posts))


def speed_sign(mph: int) -> Model:
    """Read by a train going along +Z, and on its left."""
    sheet = Sheet(128, (-0.45, 0.45), (1.95, 2.85), (-0.1, 0.1), _GALVANISED)
    sheet.back.band((1, 3), RED)
    sheet.back.disc(0, 2.4, 0.32, WHITE)
    sheet.back.text(0, 2.4, str(mph), 0.3, BLACK)
    disc = lathe([(-0.08, 0.42), (-0.05, 0.42)], sides=16).moved(y=2.4)
    return fixed(sheet, (600, disc + upright([(-0.5, 0.045), (2.6, 0.045)], _GALVANISED, 6)))


def buffer_stop() -> Model:
    """Built of old rails, which stand on the last 3 m of the track."""
    y = RAIL_TOP_M + BUFFER_HEIGHT_M
    sheet = Sheet(128, (-1.3, 1.3), (0, 2), (-1, 1), RED)
    sheet.ends.band(around(y, 0.1), WHITE)
    frame = [
        bar((0.75, 0.1, 0.2), (0.75, y + 0.2, 0.2), 0.085, _RUST),
        bar((0.75, y + 0.1, 0.2), (0.75, 0, 2.2), 0.085, _RUST),
        bar((0.83, y - 0.3, 0.2), (0.83, 0.2, -1.6), 0.06, _RUST),
    ]
    lamp = lathe([(0, 0.1), (0.2, 0.1)], RED, 6).moved(y=y + 0.3)
    ballast = extruded([(-2.4, -0.35), (2.4, -0.35), (1.4, 0.19), (-1.4, 0.19)], (0, 2.6), (112, 102, 92))
    return fixed(
        sheet,
        (700, joined([box((-1.25, 1.25), around(y, 0.36), (0, 0.14)), joined(frame).both_sides(), lamp, ballast])),
    )


def mast(reach_m: float) -> Model:
    """It stands `reach_m` to the right, and carries the wire over the track's line."""
    wire, top, hanger = WIRE_HEIGHT_M, WIRE_HEIGHT_M + _CATENARY_M, min(reach_m, 2.65)
    post = box(around(reach_m, 0.17), (-2.5, top + 0.5), (-0.08, 0.08), _GALVANISED)
    arms = [
        bar((reach_m, top + 0.35, 0), (0, top, 0), 0.025, _GALVANISED),
        bar((hanger, wire - 0.1, 0), (0, top, 0), 0.03, _GALVANISED),
        bar((reach_m + 0.01, wire - 0.1, 0), (hanger, wire - 0.1, 0), 0.03, _GALVANISED),
        bar((1.7, wire + 0.28, 0), (0, wire + 0.03, 0), 0.02, _GALVANISED),
        bar((hanger - 0.15, wire - 0.04, 0), (hanger - 0.55, wire + 0.12, 0), 0.07, _RUST, 5),
    ]
    return fixed(_plain_sheet(wire), (300, joined([post, *arms])), (600, post))


def wire_span() -> Model:
    """The contact wire between two masts, hung by droppers from a sagging catenary."""
    wire, places_z = WIRE_HEIGHT_M + 0.012, np.linspace(-SPAN_M / 2, SPAN_M / 2, 7)
    catenary = [(0.0, wire + _CATENARY_M * (0.35 + 2.6 * (z / SPAN_M) ** 2), z) for z in places_z]
    lengths = [((0.0, wire, places_z[0]), (0.0, wire, places_z[-1])), *itertools.pairwise(catenary)]
    droppers = [bar(top, (0, wire, top[2]), 0.005, _COPPER, 3) for top in catenary[1:-1]]
    return fixed(_plain_sheet(1), (110, joined([*(bar(*ends, 0.011, _COPPER, 3) for ends in lengths), *droppers])))


def fence() -> Model:
    """Posts and rails, along its own origin."""
    z = around(0, FENCE_M)
    posts = upright([(-0.6, 0.075), (1.2, 0.075)], _WEATHERED_WOOD, 4).along(np.linspace(*z, 6, endpoint=False))
    rails = [
        panel([(0, y, z[0]), (0, y + 0.07, z[0]), (0, y + 0.07, z[1]), (0, y, z[1])], _WEATHERED_WOOD)
        for y in (0.55, 1.0)
    ]
    return fixed(_plain_sheet(1.2), (260, joined([posts, *rails])))


def sheep() -> Model:
    fleece = lathe([(-0.55, 0.14), (-0.4, 0.3), (0.3, 0.31), (0.52, 0.17)], (226, 220, 200), 6).moved(y=0.58)
    legs = bar((0.14, -0.1, 0.3), (0.14, 0.4, 0.3), 0.05, BLACK, 3).both_sides().both_ends()
    return fixed(_plain_sheet(0.7), (450, joined([fleece, legs, bar((0, 0.6, 0.48), (0, 0.28, 0.74), 0.11, BLACK)])))


def yacht() -> Model:
    stations = ((-3, 0.8, 0.55), (-0.5, 1.15, 0.55), (1.8, 0.8, 0.65), (3.4, 0.02, 0.8))
    hull = loft([ring([(x * 0.6, -0.3), (x, y), (-x, y), (-x * 0.6, -0.3)], z) for z, x, y in stations], WHITE)
    sails = [
        panel([(0, 1.4, 0.6), (0, 9, 0.6), (0.9, 1.5, -3)], PAINT),
        panel([(0, 0.9, 3.3), (0, 7.6, 0.7), (0.8, 1.1, 0.4)], darker(RED, 1.1)),
    ]
    rigged = joined([hull, *sails, bar((0, 0.5, 0.65), (0, 9.2, 0.65), 0.06, _WEATHERED_WOOD)])
    return fixed(_plain_sheet(3), (1800, rigged.turned(roll_deg=-7)))
