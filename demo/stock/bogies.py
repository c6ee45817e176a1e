"""Wheels, and the two kinds of bogie: one with equalising beams for engines and carriages, and one for wagons."""

import functools
import itertools
from collections.abc import Callable, Sequence

import numpy as np

from demo.models.forms import coil, girder, hoop
from demo.models.mesh import Mesh, bar, box, crosswise, joined, lathe, panel, slab
from demo.models.model import Part
from demo.models.view import around
from demo.stock.finishes import GRIME
from demo.stock.fittings import BLACK, DUST, FRAME, RED, STEEL, YELLOW

TYRE_FACE_M = 0.81
"""From the centre line to the outside of a wheel."""

_Side = Callable[[float, tuple[float, ...]], tuple[Mesh, Mesh]]


def tyre(radius: float, sides: int) -> Mesh:
    """The right-hand one: a flange, a bright tread and a dull face."""
    section = [(0.68, radius - 0.07), (0.69, radius + 0.028), (0.715, radius), (TYRE_FACE_M, radius)]
    rim = hoop([*section, (TYRE_FACE_M, radius - 0.07)], STEEL, sides)
    return rim.recoloured(np.abs(rim.normals[..., 0]).min(axis=1) > 0.9, (112, 106, 100))


@functools.cache
def wheelset(radius: float) -> tuple[Mesh, Mesh]:
    """Disc wheels, with holes by which their turning shows."""
    disc = crosswise([(0.74, radius - 0.05), (0.76, radius - 0.05)], (74, 60, 50), 10)
    hole = panel([(0.763, radius * 0.62 + y, z) for y, z in ((-0.045, 0), (0, 0.045), (0.045, 0), (0, -0.045))], BLACK)
    wheel = joined([tyre(radius, 18), disc, hole, hole.turned(180)])
    plain = crosswise([(0.7, radius), (TYRE_FACE_M, radius)], FRAME, 10)
    return wheel.both_sides() + crosswise([(-0.9, 0.08), (0.9, 0.08)], FRAME, 5), plain.both_sides()


def axles(bogie: int, radius: float, places_z: Sequence[float], parent: str) -> list[Part]:
    return [
        Part(f"WHEELS{bogie}{number}", wheelset(radius), (0, radius, z), parent) for number, z in enumerate(places_z, 1)
    ]


@functools.cache
def axlebox(radius: float) -> Mesh:
    """The right-hand one, with the yellow cover and red stripe of a roller bearing."""
    housing = box((0.88, 1.08), (-0.14, 0.16), (-0.14, 0.14), GRIME)
    stripe = box((1.13, 1.143), around(0, 0.03), around(0, 0.16), RED)
    return joined([housing, crosswise([(1.08, 0.11), (1.14, 0.09)], YELLOW, 8), stripe]).moved(y=radius)


def sprung_axlebox(radius: float) -> Mesh:
    """Under a leaf spring and its hangers."""
    leaves = [
        girder(
            [(-half, y + half**2 * 0.3, y + half**2 * 0.3 + 0.025), (0, y, y + 0.025)], (0.99, 1.1), DUST
        ).both_ends()
        for half, y in ((0.22, 0.17), (0.34, 0.2), (0.46, 0.23), (0.56, 0.26))
    ]
    hangers = box((1.0, 1.09), (0.05, 0.4), around(0.56, 0.05), GRIME).both_ends()
    buckle = box((0.98, 1.115), (0.16, 0.31), around(0, 0.09), GRIME)
    return joined([*leaves, hangers, buckle]).moved(y=radius) + axlebox(radius)


def _brake_blocks(radius: float) -> Mesh:
    block = slab(
        [(radius - 0.03, -0.16), (radius + 0.07, -0.1), (radius + 0.07, 0.1), (radius - 0.03, 0.16)],
        (0.72, 0.82),
        GRIME,
    )
    hanger = box((0.83, 0.86), (-0.28, 0.3), around(radius + 0.06, 0.05), GRIME)
    return (block + hanger).both_ends().moved(y=radius)


def equalised(radius: float, axles_z: tuple[float, ...]) -> tuple[Mesh, Mesh]:
    """A cast frame on coil springs, which stand on swan-necked beams between the axleboxes. Its frame, and the rest."""
    end, top = axles_z[0] + radius + 0.12, radius + 0.42
    stations = [(0, top - 0.16, top), (end - 0.45, top - 0.16, top), (end, top - 0.2, top - 0.1)]
    horns = box((0.89, 1.0), (radius - 0.2, top - 0.1), around(0.18, 0.07), GRIME).both_ends()
    pieces = [(axlebox(radius) + horns + _brake_blocks(radius)).along(axles_z)]
    for front, rear in itertools.pairwise(axles_z):
        half, low, high = (front - rear) / 2, radius - 0.27, radius + 0.16
        beam = girder(
            [
                (0, low, low + 0.13),
                (half - 0.55, low, low + 0.13),
                (half - 0.24, high - 0.04, high + 0.09),
                (half + 0.1, high, high + 0.07),
            ],
            (1.01, 1.07),
            GRIME,
        )
        spring = coil((low + 0.13, top - 0.14), 0.13, DUST, BLACK).moved(1.02, 0, half - 0.68)
        damper = bar((1.1, low + 0.1, 0.08), (1.12, top + 0.08, -0.08), 0.04, FRAME, 6)
        pieces.append(((beam + spring).both_ends() + damper).moved(z=rear + half))
    return girder(stations, (0.86, 1.03), GRIME).both_ends(), joined(pieces)


def powered(radius: float, axles_z: tuple[float, ...]) -> tuple[Mesh, Mesh]:
    """The same, with brake cylinders and sandboxes."""
    frame, rest = equalised(radius, axles_z)
    cylinder = lathe([(0, 0.1), (0.28, 0.1), (0.3, 0.03), (0.6, 0.03)], GRIME, 8).moved(
        1.13, radius + 0.42, axles_z[0] - 0.45
    )
    sandbox = slab([(0, 0.9), (0.3, 0.9), (0.3, 0.6), (0.15, 0.42), (0, 0.6)], (0.9, 1.14), GRIME)
    sander = bar((1.0, 0.45, 0.15), (0.76, 0.08, -0.1), 0.018, BLACK)
    return frame, rest + (cylinder + (sandbox + sander).moved(z=axles_z[0] + radius)).both_ends()


def goods(radius: float, axles_z: tuple[float, ...]) -> tuple[Mesh, Mesh]:
    """A welded frame that dips between the axles, with a coil on each side of each axlebox."""
    z, top = axles_z[0], radius + 0.42
    stations = [
        (0, radius - 0.1, top - 0.1),
        (0.3, radius - 0.08, top - 0.1),
        (z - 0.4, top - 0.15, top),
        (z + 0.45, top - 0.11, top),
    ]
    springs = coil((radius - 0.1, top - 0.12), 0.1, DUST, BLACK).moved(1.0, 0, 0.25).both_ends()
    seat = box((0.89, 1.11), (radius - 0.16, radius - 0.1), (-0.37, 0.37), GRIME)
    rest = (axlebox(radius) + springs + seat + _brake_blocks(radius)).along(axles_z)
    return girder(stations, (0.9, 1.08), GRIME).both_ends(), rest


def bogies(side: _Side, centres_m: float, radius: float, axles_z: tuple[float, ...]) -> list[Part]:
    """Both bogies, with their wheels. `axles_z` run from front to back, about the pivot."""
    parts = []
    for number, z in ((1, centres_m / 2), (2, -centres_m / 2)):
        parts.append(Part(f"BOGIE{number}", _levels(side, radius, axles_z), (0, 0, z)))
        parts += axles(number, radius, axles_z, f"BOGIE{number}")
    return parts


@functools.cache
def _levels(side: _Side, radius: float, axles_z: tuple[float, ...]) -> tuple[Mesh, Mesh, Mesh]:
    frame, rest = side(radius, axles_z)
    between, top = [(a + b) / 2 for a, b in itertools.pairwise(axles_z)], radius + 0.36
    transom = box((-0.88, 0.88), (radius - 0.2, top + 0.14), (-0.32, 0.32), BLACK).along(between)
    covers = box((0.9, 1.1), around(radius, 0.2), around(0, 0.2), DUST).along(axles_z)
    block = box((-1, 1), (0.1, top), around(0, 2 * (axles_z[0] + radius)), BLACK)
    return (frame + rest).both_sides() + transom, (frame + covers).both_sides() + transom, block
