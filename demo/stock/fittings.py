"""What vehicles have in common: paints, buffers and couplings, handrails, steps, lamps, wipers and loads.

Heights are from the top of the rail. Fittings of one side are made for the right, and those of one end for the front.
"""

import functools
from collections.abc import Sequence

import numpy as np

from demo.art.noise import Colour, seeded
from demo.models.forms import pipe
from demo.models.mesh import Mesh, Point, Span, bar, box, facets, joined, lathe, panel, unit
from demo.models.model import Model, Part, turn_keys
from demo.models.sheet import Sheet
from demo.models.view import around
from demo.stock.finishes import FINISHES, GRIME
from msts.material import Lighting

BLACK: Colour = (30, 30, 32)
FRAME: Colour = (62, 58, 56)
DUST: Colour = (104, 90, 76)
STEEL: Colour = (176, 178, 182)
WHITE: Colour = (236, 234, 226)
YELLOW: Colour = (240, 184, 30)
RED: Colour = (186, 38, 30)
ROOF: Colour = (118, 120, 124)
BRASS: Colour = (212, 170, 78)
RED_LENS: Colour = (96, 14, 14)
CLEAR_LENS: Colour = (196, 204, 204)

BUFFER_HEIGHT_M = 1.05

_BUFFER_LENGTH_M = 0.52
_DISTANCES_M = (55, 300, 2000)


def vehicle(sheet: Sheet, body: Sequence[Mesh], parts: Sequence[Part]) -> Model:
    """Its shade lies between the ballast and the top of the rail."""
    end_m = body[0].corners[..., 2].max()
    shade = panel([(x * 1.85, -0.09, z * end_m) for x, z in ((-1, -1), (-1, 1), (1, 1), (1, -1))])
    return Model(sheet, [Part("MAIN", body), *parts], _DISTANCES_M, Lighting.SHINY, shade, FINISHES)


def furnishing(levels: Sequence[Mesh], distances_m: Sequence[float], parts: Sequence[Part] = ()) -> Model:
    """A load or an interior, which has only plain colours and finishes."""
    sheet = Sheet(256, (-1.0, 1.0), (-9.0, 4.0), (-1.0, 1.0), FRAME)
    return Model(sheet, [Part("MAIN", levels), *parts], distances_m, finishes=FINISHES)


@functools.cache
def buffer_beam(length_m: float, colour: Colour) -> Mesh:
    """The front one of a vehicle that is `length_m` over its buffers, with its screw coupling and air hoses."""
    buffer = [
        box(around(0, 0.34), around(0, 0.3), (0, 0.05), colour),
        lathe([(0.05, 0.125), (0.28, 0.105), (0.3, 0.12)], colour, 8),
        lathe([(0.3, 0.075), (0.47, 0.075)], STEEL, 8),
        lathe([(0.46, 0.1), (0.47, 0.23), (0.5, 0.23), (_BUFFER_LENGTH_M, 0.1)], GRIME, 14),
    ]
    hose = pipe([(0, 0, 0.08), (0, -0.12, 0.2), (-0.04, -0.45, 0.3), (-0.1, -0.6, 0.42)], 0.025, BLACK, 5)
    cock = box(around(0, 0.07), around(0.02, 0.1), (0, 0.12), RED)
    link = pipe([(0.05, 0, 0.2), (0.05, -0.25, 0.26), (0.0, -0.5, 0.28)], 0.022, GRIME).both_sides()
    pieces = [
        box((-1.25, 1.25), (-0.2, 0.2), (-0.12, 0.02), colour),
        joined(buffer).moved(x=0.87).both_sides(),
        box((-0.13, 0.13), (-0.12, 0.12), (0, 0.05), GRIME),
        box((-0.03, 0.03), (-0.07, 0.03), (0, _BUFFER_LENGTH_M), GRIME),
        box((-0.03, 0.03), (0.03, 0.11), (0.26, 0.33), GRIME),
        link,
        (hose + cock).moved(x=0.38, y=-0.08),
        (hose + cock.repainted({RED: YELLOW})).mirrored().moved(x=-0.38, y=-0.08),
    ]
    return joined(pieces).moved(y=BUFFER_HEIGHT_M, z=length_m / 2 - _BUFFER_LENGTH_M)


def handrail(start: Point, end: Point, out: Point, colour: Colour = STEEL) -> Mesh:
    """Between two points of a surface, standing `out` from it."""
    a, b = np.array(start), np.array(end)
    return pipe([a, a + out + (b - a) * 0.03, b + out - (b - a) * 0.03, b], 0.016, colour)


def footsteps(x: float, z: Span, heights: Sequence[float], top: float, colour: Colour = GRIME) -> Mesh:
    stringers = box(around(x - 0.1, 0.12), (heights[0], top), around(0, 0.02), colour).along(z)
    return joined([stringers, *(box((x - 0.2, x), around(y, 0.03), z, DUST) for y in heights)])


def ladder(y: Span, colour: Colour) -> Mesh:
    """Upright, across X."""
    rung = bar((-0.18, 0, 0), (0.18, 0, 0), 0.014, colour)
    stiles = box(around(0.18, 0.02), y, around(0, 0.05), colour).both_sides()
    return joined([stiles, *(rung.moved(y=height) for height in np.arange(y[0] + 0.1, y[1], 0.3))])


@functools.cache
def lamp_housing(radius: float, case: Colour, lens: Colour) -> Mesh:
    """Facing forward, with its lens at z = 0."""
    housing = lathe([(-0.2, radius + 0.025), (-0.01, radius + 0.025)], case, 10)
    return housing + lathe([(-0.01, radius), (0, radius * 0.6)], lens, 10)


def wiper(label: str, pivot: Point, facing: Point, length_m: float, sweep_deg: float) -> Part:
    """It hangs from its pivot before a screen that is `facing` that way, and is parked at one end of its sweep."""
    x, y, z = unit(np.array(facing, float)).tolist()
    arm = bar((0, 0, 0), (0, -0.75 * length_m, 0), 0.008, STEEL)
    blade = box(around(0.012, 0.018), (-length_m, -0.35 * length_m), (-0.015, 0), BLACK)
    mesh = (arm + blade).turned(roll_deg=-sweep_deg / 2).turned(-np.degrees(np.arcsin(y)), np.degrees(np.arctan2(x, z)))
    return Part(label, [mesh], pivot, rotation=turn_keys((0, 2, 4), np.radians([0, sweep_deg, 0]), (x, y, z)))


def heap(
    half_width: float, z: Span, base: float, height: float, colour: Colour, humps: int = 1, rows: int = 24
) -> Mesh:
    """The rough top of a load of coal or stone, tipped in so many humps."""
    along, across = np.meshgrid(np.linspace(0, 1, rows + 1), np.linspace(-1, 1, rows // 4 + 1), indexing="ij")
    profile = np.sqrt(np.abs(np.sin(np.pi * along))) * (0.65 + 0.35 * np.abs(np.sin(np.pi * humps * along)))
    mound = profile * (1 - across**2) * seeded("heap").uniform(0.8, 1.1, along.shape)
    grid = np.stack([across * half_width, base + height * mound, z[0] + along * (z[1] - z[0])], axis=-1)
    cells = np.stack([grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]], axis=2)
    return facets(cells.reshape(-1, 4, 3), (0, 1, 0), colour)
