"""What vehicles have in common: paints, the section of a body, wheels, bogies and buffers.

Heights are from the top of the rail. Functions that return parts give each its levels of detail.
"""

import functools
import itertools
from collections.abc import Sequence

import numpy as np

from common.arrays import F64
from demo.art.noise import Colour, seeded
from demo.models.mesh import Mesh, Span, bar, box, crosswise, joined, lathe, loft, panel, slab, symmetric, upright
from demo.models.model import Model, Part
from demo.models.sheet import Sheet
from msts.material import Lighting

BLACK: Colour = (30, 30, 32)
FRAME: Colour = (62, 58, 56)
DUST: Colour = (92, 80, 68)
STEEL: Colour = (176, 178, 182)
WHITE: Colour = (236, 234, 226)
YELLOW: Colour = (244, 190, 32)
RED: Colour = (186, 38, 30)
ROOF: Colour = (118, 120, 124)

BUFFER_HEIGHT_M = 1.05
BUFFER_LENGTH_M = 0.52
TYRE_FACE_M = 0.81
"""From the centre line to the outside of a wheel."""

_DISTANCES_M = (90, 350, 2000)


def vehicle(sheet: Sheet, body: Sequence[Mesh], parts: Sequence[Part]) -> Model:
    """Its shade lies between the ballast and the top of the rail."""
    end_m = body[0].corners[..., 2].max()
    shade = panel([(x * 1.85, -0.09, z * end_m) for x, z in ((-1, -1), (-1, 1), (1, 1), (1, -1))])
    return Model(sheet, [Part("MAIN", body), *parts], _DISTANCES_M, Lighting.SHINY, shade)


def section(half_width: float, bottom: float, eaves: float, top: float, steps: int) -> F64:
    """A body's cross-section: sides that tuck in at the foot, under a roof that is elliptical in `steps` each side."""
    angles = np.linspace(0, np.pi / 2, steps + 1)[:-1] * (1 + 0.5 / steps)
    roof = np.column_stack(
        [(half_width - 0.03) * np.cos(angles) ** 0.85, eaves + (top - eaves) * np.sin(angles) ** 0.85]
    )
    return symmetric([(half_width - 0.07, bottom), (half_width, bottom + 0.55), *roof])


def tyre(radius: float, face: Colour, sides: int) -> Mesh:
    """The right-hand wheel: a bright flange and tread, round a face of one colour."""
    profile = [(0.69, radius + 0.028), (0.715, radius), (TYRE_FACE_M, radius), (TYRE_FACE_M - 0.02, radius - 0.05)]
    wheel = crosswise(profile, STEEL, sides)
    return wheel.recoloured(np.ptp(wheel.corners[..., 0], axis=1) < 1e-6, face)


@functools.cache
def wheelset(radius: float) -> tuple[Mesh, Mesh]:
    """Disc wheels, with pale marks by which their turning shows."""
    x = TYRE_FACE_M
    mark = panel(
        [(x, radius * y, radius * z) for y, z in ((0.55, -0.06), (0.85, -0.09), (0.85, 0.09), (0.55, 0.06))], STEEL
    )
    wheel = joined([tyre(radius, FRAME, 14), mark, mark.turned(180)])
    plain = crosswise([(0.7, radius), (TYRE_FACE_M, radius)], FRAME, 8)
    return wheel.both_sides() + crosswise([(-0.7, 0.08), (0.7, 0.08)], FRAME, 5), plain.both_sides()


def axles(bogie: int, radius: float, places_z: Sequence[float], parent: str) -> list[Part]:
    return [
        Part(f"WHEELS{bogie}{number}", wheelset(radius), (0, radius, z), parent) for number, z in enumerate(places_z, 1)
    ]


def axlebox(radius: float, cover: Colour) -> Mesh:
    """The right-hand one, under a leaf spring."""
    spring = slab([(-0.5, 0.36), (0, 0.2), (0.5, 0.36)], (1.0, 1.1), DUST)
    housing = box((0.9, 1.08), (-0.14, 0.2), (-0.15, 0.15), FRAME)
    return joined([spring, housing, crosswise([(1.08, 0.1), (1.14, 0.085)], cover, 8)]).moved(y=radius)


def bogies(centres_m: float, radius: float, axles_z: Sequence[float], cover: Colour = YELLOW) -> list[Part]:
    """Both bogies, with their wheels. `axles_z` run from front to back, about the pivot."""
    end, top = axles_z[0] + radius + 0.1, radius + 0.36
    frame = slab(
        [(-end, top), (end, top), (end, top - 0.14), (end - 0.5, radius), (0.5 - end, radius), (-end, top - 0.14)],
        (0.88, 0.98),
        FRAME,
    )
    between = [(a + b) / 2 for a, b in itertools.pairwise(axles_z)]
    coils = upright([(radius - 0.16, 0.1), (top - 0.06, 0.1)], DUST, 6).moved(x=1.04).along((-0.13, 0.13))
    plank = box((0.9, 1.16), (radius - 0.24, radius - 0.16), (-0.3, 0.3), FRAME)
    side = joined([frame, axlebox(radius, cover).along(axles_z), (coils + plank).along(between)])
    transom = box((-0.88, 0.88), (radius - 0.2, top + 0.12), (-0.35, 0.35), BLACK).along(between)
    levels = (side.both_sides() + transom, frame.both_sides() + transom, box((-1, 1), (0.1, top), (-end, end), BLACK))
    parts = []
    for number, z in ((1, centres_m / 2), (2, -centres_m / 2)):
        parts += [Part(f"BOGIE{number}", levels, (0, 0, z)), *axles(number, radius, axles_z, f"BOGIE{number}")]
    return parts


def buffer_beam(length_m: float, colour: Colour) -> Mesh:
    """The front one of a vehicle that is `length_m` over its buffers, with hook and hoses."""
    profile = [(0, 0.12), (0.3, 0.1), (0.3, 0.07), (0.46, 0.07)]
    buffer = lathe(profile, colour, 6) + lathe([(0.46, 0.22), (BUFFER_LENGTH_M, 0.21)], FRAME, 10)
    pieces = [
        box((-1.25, 1.25), (-0.2, 0.2), (-0.12, 0.02), colour),
        buffer.moved(x=0.87).both_sides(),
        box((-0.04, 0.04), (-0.1, 0.04), (0, BUFFER_LENGTH_M), BLACK),
        bar((0.36, 0, 0.06), (0.26, -0.55, 0.25), 0.035, BLACK).both_sides(),
    ]
    return joined(pieces).moved(y=BUFFER_HEIGHT_M, z=length_m / 2 - BUFFER_LENGTH_M)


def heap(half_width: float, z: Span, base: float, height: float, colour: Colour) -> Mesh:
    """A lumpy load of coal or stone."""
    along, across = np.meshgrid(np.linspace(0, 1, 14), np.linspace(-1, 1, 7), indexing="ij")
    mound = np.sqrt(np.abs(np.sin(np.pi * along))) * (1 - across**2) * seeded("heap").uniform(0.55, 1, along.shape)
    surface = np.stack([across * half_width, base + height * mound, z[0] + along * (z[1] - z[0])], axis=-1)
    keel = surface[:, 3:4] * (1, 0, 1) + (0, base - 0.2, 0)
    return loft(np.concatenate([surface, keel], axis=1), colour)
