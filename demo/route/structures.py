"""The railway's own works: bridges, tunnel mouths, signs, wires, fences and barriers.

What stands by the track has its origin on the track's line and is modelled on the right of it.
"""

import itertools
import math

import numpy as np

from demo.art import surfaces
from demo.art.noise import Colour, toned
from demo.models.mesh import Span, bar, box, extruded, joined, lathe, loft, panel, ring, upright
from demo.models.model import Model, Part, fixed, pitch_keys
from demo.models.sheet import Sheet
from demo.models.view import View, around
from demo.route.buildings import SANDSTONE, masonry
from demo.route.earthworks import PORTAL_DEPTH_M, PORTAL_HALF_M, PORTAL_HEIGHT_M
from demo.route.survey import ARCH_M, TRACK_SPACING_M
from demo.route.works import Work, plain, plain_sheet
from demo.stock.carriages import WIRE_ABOVE_RAIL_M
from demo.stock.fittings import BLACK, BUFFER_HEIGHT_M, RED, WHITE

RAIL_TOP_M = 0.325
WIRE_HEIGHT_M = RAIL_TOP_M + WIRE_ABOVE_RAIL_M
FENCE_M, FENCE_OFFSET_M = 24.0, 7.5
SPAN_M = 52.0
BORE_HALF_M, BORE_SPRINGING_M = 4.7, 3.2
"""A tunnel's roof is a half circle."""

_GALVANISED: Colour = (138, 144, 146)
_CATENARY_M = 0.95
_COPPER: Colour = (74, 84, 82)
_RUST: Colour = (92, 66, 52)
_WEATHERED_WOOD: Colour = (128, 114, 94)


def arch(half_width_m: float = 3.25, size_px: int = 1024) -> Work:
    """One span of a viaduct, from the middle of one pier to the middle of the next, under what it carries.

    It is a little long, to close the gaps on a curve.
    """
    half_m, radius_m, springing_m, foot_m, x = ARCH_M / 2 + 0.07, 6.8, -8.0, -30.0, half_width_m
    sheet = Sheet(size_px, (-x - 0.8, x + 0.8), (-24, 1.2), (-half_m, half_m), SANDSTONE)
    sheet.walls.cover(masonry(SANDSTONE), 7.0)
    sheet.top.cover(masonry(toned(SANDSTONE, 0.9), 0.8), 9.0)
    _voussoirs(sheet.sides, springing_m, radius_m)
    sheet.sides.shadow((-9, 9), (-1.4, -0.37), 0.4)
    sheet.sides.shadow((-9, 9), (0.4, 0.8), 0.4)
    sheet.ends.shadow((-9, 9), (-16, 0), 0.5)
    stations = [(half_m, springing_m), *_half_circle(springing_m, radius_m), (-half_m, springing_m)]
    span = loft([ring([(x, y), (x, -0.3), (-x, -0.3), (-x, y)], z) for z, y in stations])
    plans = ((foot_m, x + 0.8, radius_m - 0.6), (springing_m, x, radius_m))
    pier = loft([[(a, y, half_m), (a, y, z), (-a, y, z), (-a, y, half_m)] for y, a, z in plans])
    impost = box((-x - 0.2, x + 0.2), around(springing_m, 0.45), (radius_m - 0.2, half_m), SANDSTONE)
    parapet = [box((x - 0.4, x), (-0.3, 0.85), (-half_m, half_m))]
    parapet += [box((x - 0.47, x + 0.17), around(y, 0.22), (-half_m, half_m)) for y in (-0.25, 0.92)]
    whole = joined([span, (pier + impost).both_ends(), joined(parapet).both_sides()])
    return Work(fixed(sheet, (3000, whole)), is_roofed=True)


def portal() -> Work:
    """The mouth of a tunnel that runs along +Z, with the block behind it that holds up the hill."""
    half_m, top_m, stone = PORTAL_HALF_M, PORTAL_HEIGHT_M, toned(SANDSTONE, 0.92)
    sheet = Sheet(1024, (-half_m, half_m), (-1, top_m + 5), (-2, PORTAL_DEPTH_M), stone)
    sheet.walls.cover(masonry(stone), 8.0)
    sheet.top.cover(surfaces.grass(), 60)
    _voussoirs(sheet.ends, BORE_SPRINGING_M, BORE_HALF_M + 0.05)
    sheet.ends.shadow((-3, 3), (7, top_m), 0.4)
    z, radius_m = (0, PORTAL_DEPTH_M), BORE_HALF_M + 0.05
    block = [box((radius_m, half_m), (-1, top_m), z).both_sides()]
    for (x0, y0), (x1, y1) in itertools.pairwise(_half_circle(BORE_SPRINGING_M, radius_m)):
        block.append(extruded([(x0, y0), (x0, top_m), (x1, top_m), (x1, y1)], z))
    tower = box((6.2, 9.2), (-1, top_m + 2.6), (-1.4, 1.6)) + box(
        (6, 9.4), (top_m + 2, top_m + 2.5), (-1.6, 1.8), stone
    )
    merlons = [box(around(x, 0.9), (top_m, top_m + 1.8), (-0.1, 0.5), stone) for x in (0.9, 2.7, 4.5)]
    parapet = [
        box((0, half_m), (top_m - 0.1, top_m + 1), (-0.12, 0.52)),
        box((0, half_m), around(top_m - 0.3, 0.4), (-0.35, 0), stone),
    ]
    return Work(
        fixed(sheet, (2000, joined([*block, joined([tower, *merlons, *parapet]).both_sides()]))), is_roofed=True
    )


def _half_circle(springing_m: float, radius_m: float) -> list[Span]:
    return [(radius_m * math.cos(a), springing_m + radius_m * math.sin(a)) for a in np.linspace(0, np.pi, 15)]


def _voussoirs(view: View, springing_m: float, radius_m: float) -> None:
    for number, angle in enumerate(np.linspace(0, np.pi, 31, endpoint=False)):
        corners = [(r, angle + turn) for r, turn in ((0, 0.004), (0.85, 0.004), (0.85, 0.097), (0, 0.097))]
        stone = [((radius_m + r) * np.cos(a), springing_m + (radius_m + r) * np.sin(a)) for r, a in corners]
        view.polygon(stone, toned(SANDSTONE, 1.06 + 0.04 * (number * 7 % 3)))


def speed_sign(mph: int) -> Work:
    """Read by a train going along +Z. Its origin is at its foot."""
    sheet = Sheet(128, (-0.45, 0.45), (1.95, 2.85), (-0.1, 0.1), _GALVANISED)
    sheet.back.band((1, 3), RED)
    sheet.back.disc(0, 2.4, 0.32, WHITE)
    sheet.back.text(0, 2.4, str(mph), 0.3, BLACK)
    disc = lathe([(-0.08, 0.42), (-0.05, 0.42)], sides=16).moved(y=2.4)
    return Work(fixed(sheet, (600, disc + upright([(-0.5, 0.045), (2.6, 0.045)], _GALVANISED, 6))))


def buffer_stop() -> Work:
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
    beam = box((-1.25, 1.25), around(y, 0.36), (0, 0.14))
    return Work(fixed(sheet, (700, joined([beam, joined(frame).both_sides(), lamp, ballast]))))


def mast(reach_m: float) -> Work:
    """It stands `reach_m` to the right, and carries the wire over the track's line."""
    wire, top, hanger = WIRE_HEIGHT_M, WIRE_HEIGHT_M + _CATENARY_M, min(reach_m, 2.65)
    post = box(around(reach_m, 0.17), (-2.5, top + 0.5), (-0.08, 0.08), _GALVANISED)
    arms = [
        bar((reach_m, top + 0.35, 0), (0, top, 0), 0.025, _GALVANISED, 3),
        bar((hanger, wire - 0.1, 0), (0, top, 0), 0.03, _GALVANISED, 3),
        bar((reach_m + 0.01, wire - 0.1, 0), (hanger, wire - 0.1, 0), 0.03, _GALVANISED, 3),
        bar((1.7, wire + 0.28, 0), (0, wire + 0.03, 0), 0.02, _GALVANISED, 3),
        bar((hanger - 0.15, wire - 0.04, 0), (hanger - 0.55, wire + 0.12, 0), 0.07, _RUST),
    ]
    return plain(wire, (300, joined([post, *arms])), (600, post))


def wire_span() -> Work:
    """The contact wire between two masts, hung by droppers from a sagging catenary."""
    wire, places_z = WIRE_HEIGHT_M + 0.012, np.linspace(-SPAN_M / 2, SPAN_M / 2, 7)
    catenary = [(0.0, wire + _CATENARY_M * (0.35 + 2.6 * (z / SPAN_M) ** 2), z) for z in places_z]
    lengths = [((0.0, wire, places_z[0]), (0.0, wire, places_z[-1])), *itertools.pairwise(catenary)]
    droppers = [bar(top, (0, wire, top[2]), 0.005, _COPPER, 3) for top in catenary[1:-1]]
    return plain(1, (110, joined([*(bar(*ends, 0.011, _COPPER, 3) for ends in lengths), *droppers])))


def telegraph_pole() -> Work:
    """Its origin is at its foot."""
    pot = box((-0.035, 0.035), (0.05, 0.2), (-0.035, 0.035), WHITE)
    arm = joined(
        [box((-0.7, 0.7), (-0.05, 0.05), (0.08, 0.16), _RUST), *(pot.moved(x, 0, 0.12) for x in (-0.6, -0.3, 0.3, 0.6))]
    )
    pole = upright([(-1.5, 0.14), (7, 0.09)], toned(_WEATHERED_WOOD, 0.7), 5)
    return plain(7, (250, joined([pole, *(arm.moved(y=y) for y in (5.7, 6.15, 6.6))])), (600, pole))


def fence() -> Work:
    """Posts and rails, along its own origin."""
    z = around(0, FENCE_M)
    posts = upright([(-0.9, 0.075), (1.2, 0.075)], _WEATHERED_WOOD, 3).along(np.linspace(*z, 8, endpoint=False))
    rails = [
        panel([(0, y, z[0]), (0, y + 0.07, z[0]), (0, y + 0.07, z[1]), (0, y, z[1])], _WEATHERED_WOOD)
        for y in (0.55, 1.0)
    ]
    return plain(1.2, (220, joined([posts, *rails])))


def barrier() -> Work:
    """Of a level crossing. It falls along +Z, across the lane of cars that come from +X."""
    bands = [
        box((-0.05, 0.05), (y, y + 0.7), (-0.07, 0.07), (RED, WHITE)[n % 2]) for n, y in enumerate(np.arange(7) * 0.7)
    ]
    boom = joined([*bands, box((-0.12, 0.12), (-0.7, 0), (-0.15, 0.15), BLACK)])
    lamps = [
        lathe([(0, 0.12), (0.06, 0.12)], toned(RED, 0.8), 8).turned(heading_deg=-90).moved(-0.95, 2.75, z)
        for z in (-0.3, 0.3)
    ]
    frame = [
        box((0.12, 0.55), (-1, 1.25), (-0.25, 0.25), _GALVANISED),
        upright([(-1, 0.06), (3.2, 0.06)], WHITE, 5).moved(x=-0.85),
        box((-0.96, -0.92), (2.2, 3.1), (-0.55, 0.55), BLACK),
    ]
    falling = pitch_keys((0, 1), np.radians([4, 90]))
    parts = [Part("MAIN", [joined(frame + lamps).mirrored()]), Part("BOOM", [boom], (0, 1.1, 0), rotation=falling)]
    return Work(Model(plain_sheet(3), parts, [700]), frames=1)


def crossing_deck(tracks: int) -> Work:
    """Planks between and beside the rails, about the middle of the crossing."""
    half_m = 2.2 + (tracks - 1) * TRACK_SPACING_M / 2
    outline = [(-half_m - 1.6, -0.2), (half_m + 1.6, -0.2), (half_m, RAIL_TOP_M - 0.02), (-half_m, RAIL_TOP_M - 0.02)]
    lines = box((-half_m, half_m), (0, RAIL_TOP_M - 0.01), (3.3, 3.45), WHITE).both_ends()
    return plain(0.3, (500, extruded(outline, (-4.2, 4.2), (84, 80, 76)) + lines))
