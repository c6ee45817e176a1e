"""An airport's runway, taxiway and apron, with their markings.

Long surfaces are cut into short pieces, because the low preset works out haze at vertices.
"""

import itertools
import math

import numpy as np

from demo.airline.plans import PAVED_M, RUNWAY_X_M, STAND_X_M, TAXIWAY_M, TERMINAL_X_M, AirportPlan
from demo.art.noise import Colour
from demo.models.mesh import Mesh, Span, facets, joined
from demo.models.view import around

ASPHALT, CONCRETE = (1, 1, 1), (2, 2, 2)
"""They stand for textures."""
PAINT: Colour = (255, 255, 250)
_YELLOW, _RED = (255, 204, 40), (200, 60, 50)
_PIECE_M, _PAINTED_M, _TURN_M = 70.0, PAVED_M + 0.04, 24.0
_UP = 0, 1, 0


def laid(rectangles: list[tuple[Span, Span]], colour: Colour, height_m: float = _PAINTED_M) -> Mesh:
    """Each is its spans across and along."""
    pieces = [
        [(x[0], height_m, near), (x[1], height_m, near), (x[1], height_m, far), (x[0], height_m, far)]
        for x, z in rectangles
        for near, far in itertools.pairwise(np.linspace(*z, 1 + math.ceil(abs(z[1] - z[0]) / _PIECE_M)).tolist())
    ]
    return facets(pieces, _UP, colour)


def paving(plan: AirportPlan, hangars_to_m: float) -> Mesh:
    half_m, edge_m, side_m = plan.half_m, RUNWAY_X_M + plan.runway_width_m / 2, TAXIWAY_M / 2
    links_m = sorted({plan.entry_z_m, plan.exit_z_m, -plan.entry_z_m})
    asphalt = [(around(RUNWAY_X_M, plan.runway_width_m), (-half_m, half_m)), ((-side_m, side_m), (-half_m, half_m))]
    asphalt += [((edge_m, -side_m), around(z_m, TAXIWAY_M)) for z_m in links_m]
    corners = [
        [
            (x_m, PAVED_M, z_m + way * side_m),
            (x_m + out * 16, PAVED_M, z_m + way * side_m),
            (x_m, PAVED_M, z_m + way * 25),
        ]
        for z_m, way, (x_m, out) in itertools.product(links_m, (-1, 1), ((edge_m, 1), (-side_m, -1)))
        if abs(z_m + way * 25) < half_m
    ]
    apron = laid([((side_m, TERMINAL_X_M), (plan.apron_z_m[0], hangars_to_m))], CONCRETE, PAVED_M)
    surfaces = [laid(asphalt, ASPHALT, PAVED_M), facets(corners, _UP, ASPHALT), apron]
    return joined([*surfaces, _runway_marks(plan), _taxiway_marks(plan, links_m)])


def _runway_marks(plan: AirportPlan) -> Mesh:
    """Edges, centre line, thresholds, aiming points and touchdown zones."""
    half_m, side_m = plan.half_m, plan.runway_width_m / 2
    aim_m = min(0.36 * half_m, 300.0)
    end = [((x_m, x_m + 1.7), (half_m - 36, half_m - 6)) for x_m in np.arange(1.7, side_m - 3, 3.4).tolist()]
    end += [
        ((0.3 * side_m, 0.62 * side_m), (half_m - aim_m - 40, half_m - aim_m)),
        ((0, side_m - 1.4), (half_m - 2, half_m)),
    ]
    for z_m, x_m in itertools.product((half_m - aim_m / 2, half_m - 1.6 * aim_m), (0.36 * side_m, 0.52 * side_m)):
        end.append(((x_m, x_m + 1.4), (z_m - 22, z_m)))
    edge = laid([((side_m - 1.4, side_m - 0.5), (-half_m, half_m))], PAINT)
    dashes = [((-0.5, 0.5), (z_m, z_m + 30)) for z_m in np.arange(60 - half_m, half_m - 80, 50).tolist()]
    return ((laid(end, PAINT).both_ends() + edge).both_sides() + laid(dashes, PAINT)).moved(RUNWAY_X_M)


def _taxiway_marks(plan: AirportPlan, links_m: list[float]) -> Mesh:
    stands_m, hold_m = (
        [plan.stand_z_m(stand) for stand in range(plan.stands)],
        RUNWAY_X_M + plan.runway_width_m / 2 + 28,
    )
    lines = [(around(0, 0.5), (plan.entry_z_m + _TURN_M, -plan.entry_z_m - _TURN_M))]
    lines += [((RUNWAY_X_M + plan.runway_width_m / 2, -_TURN_M), around(z_m, 0.5)) for z_m in links_m]
    lines += [(around(hold_m + off_m, 0.5), around(z_m, TAXIWAY_M)) for z_m in links_m for off_m in (0, 1.2)]
    lines += [((_TURN_M, STAND_X_M + 18), around(z_m, 0.5)) for z_m in stands_m]
    lines += [(around(STAND_X_M + 18, 0.5), around(z_m, 5)) for z_m in stands_m]
    bays = [((44.0, TERMINAL_X_M - 4), around(z_m + way * 22, 0.35)) for z_m in stands_m for way in (-1, 1)]
    turns = [(1, 1, z_m) for z_m in stands_m] + [(-1, 1 if z_m < 0 else -1, z_m) for z_m in links_m]
    angles = np.linspace(0, np.pi / 2, 7)
    arcs = [
        [
            (out * (_TURN_M - radius_m * np.cos(angle)), _PAINTED_M, z_m + way * (_TURN_M - radius_m * np.sin(angle)))
            for radius_m, angle in zip(_TURN_M + np.array([-0.25, 0.25, 0.25, -0.25]), (a, a, b, b), strict=True)
        ]
        for out, way, z_m in turns
        for a, b in itertools.pairwise(angles)
    ]
    return laid(lines, _YELLOW) + laid(bays, _RED) + facets(arcs, _UP, _YELLOW)
