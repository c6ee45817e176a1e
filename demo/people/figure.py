"""One figure, 1.75 m tall, from what it wears and carries. Its arms and legs are parts, so that it can walk."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from demo.art.noise import Colour, toned
from demo.models.mesh import EMPTY, Mesh, bar, box, joined, loft
from demo.models.model import Model, Part
from demo.models.sheet import Sheet
from demo.models.view import around
from demo.standins import LIMBS

_NEAR_M, _FAR_M = 55.0, 600.0
_EYES: Colour = (40, 32, 30)
_SHOES: Colour = (44, 38, 36)

_Ring = tuple[float, float, float, float]
"""A height, half the width, half the depth, and how far forward its middle is."""


class Cut(Enum):
    JACKET = auto()
    COAT = auto()
    JUMPER = auto()
    SKIRT = auto()


class Head(Enum):
    SHORT = auto()
    LONG = auto()
    BUN = auto()
    CAP = auto()
    HAT = auto()


class Luggage(Enum):
    NONE = auto()
    BRIEFCASE = auto()
    SUITCASE = auto()
    RUCKSACK = auto()
    SHOULDER_BAG = auto()


class Outfit(NamedTuple):
    cut: Cut
    top: Colour
    legs: Colour
    skin: Colour
    head: Head
    hair: Colour
    luggage: Luggage
    trim: Colour
    """Of the luggage, a hat and a scarf."""
    shirt: Colour = (228, 226, 220)


def figure(outfit: Outfit) -> Model:
    near, far = _body(outfit, 8) + _details(outfit), _body(outfit, 4)
    parts = [Part("MAIN", [near + _worn(outfit), far + _worn(outfit)])]
    for label, pivot in LIMBS.items():
        limb, side = _leg if "LEG" in label else _arm, 1 if pivot[0] > 0 else -1
        parts.append(Part(label, [limb(outfit, side, sides) for sides in (6, 3)], pivot))
    return Model(Sheet(128, (-0.4, 0.4), (-0.6, 1.8), (-0.4, 0.4), outfit.top), parts, (_NEAR_M, _FAR_M))


def _solid(rings: Sequence[_Ring], colour: Colour, sides: int) -> Mesh:
    angles = (np.arange(sides) + 0.5) * 2 * np.pi / sides
    across, forward = np.array([np.sin(angles), np.cos(angles)]) / np.cos(np.pi / sides) ** 0.7
    return loft([np.column_stack([x * across, np.full(sides, y), z * forward + at]) for y, x, z, at in rings], colour)


def _body(outfit: Outfit, sides: int) -> Mesh:
    slim = 0.92 if outfit.cut == Cut.SKIRT else 1.0
    hem = {Cut.COAT: (0.56, 0.225, 0.16), Cut.JACKET: (0.8, 0.195, 0.13)}.get(outfit.cut, (0.94, 0.178, 0.12))
    chest = [(1.08, 0.158 * slim, 0.108, 0), (1.3, 0.182 * slim, 0.125, 0.008), (1.43, 0.195, 0.095, -0.005)]
    top = _solid([(*hem, 0), *chest, (1.495, 0.07, 0.06, -0.005)], outfit.top, sides)
    waist = (0.58, 0.215, 0.16, 0) if outfit.cut == Cut.SKIRT else (0.8, 0.168, 0.105, 0)
    hips = _solid([waist, (0.98, 0.15, 0.098, 0)], outfit.legs, sides)
    skull = [
        (1.515, 0.04, 0.045, 0.03),
        (1.56, 0.068, 0.082, 0.015),
        (1.64, 0.078, 0.096, 0.005),
        (1.7, 0.07, 0.088, 0),
    ]
    crown = [(1.675, 0.085, 0.102, -0.002), (1.73, 0.072, 0.088, -0.004), (1.76, 0.032, 0.042, -0.008)]
    nape_m = 1.42 if outfit.head == Head.LONG else 1.57
    back = _solid([(nape_m, 0.078, 0.055, -0.052), (1.69, 0.087, 0.075, -0.03)], outfit.hair, sides)
    head = _solid(skull, outfit.skin, sides) + _solid(crown, outfit.hair, sides) + back
    return joined([top, hips, head])


def _details(outfit: Outfit) -> Mesh:
    neck = _solid([(1.47, 0.045, 0.045, 0), (1.56, 0.042, 0.042, 0.005)], outfit.skin, 6)
    eyes = box(around(0.03, 0.018), around(1.64, 0.012), (0.08, 0.101), _EYES).both_sides()
    nose = box(around(0, 0.02), (1.595, 1.625), (0.08, 0.112), toned(outfit.skin, 0.92))
    front = EMPTY
    if outfit.cut == Cut.JACKET:
        opening = [(1.2, 0.008, 0.01, 0.118), (1.32, 0.032, 0.01, 0.126), (1.47, 0.05, 0.01, 0.075)]
        front = _solid(opening, outfit.shirt, 4)
    elif outfit.cut == Cut.COAT:
        front = _solid([(1.45, 0.095, 0.095, 0.005), (1.52, 0.07, 0.072, 0.005)], outfit.trim, 8)
        front += box((0.01, 0.075), (1.18, 1.46), (0.1, 0.14), outfit.trim)
    return joined([neck, eyes, nose, front])


def _worn(outfit: Outfit) -> Mesh:
    trim = outfit.trim
    dome = _solid([(1.69, 0.092, 0.108, 0), (1.76, 0.08, 0.094, 0), (1.785, 0.04, 0.05, 0)], trim, 8)
    on_head = {
        Head.CAP: dome + box(around(0, 0.13), (1.69, 1.702), (0.07, 0.17), trim),
        Head.HAT: dome + _solid([(1.695, 0.145, 0.16, 0), (1.708, 0.14, 0.155, 0)], trim, 8),
        Head.BUN: _solid(
            [(1.66, 0.02, 0.02, -0.12), (1.7, 0.048, 0.048, -0.125), (1.75, 0.02, 0.02, -0.11)], outfit.hair, 6
        ),
    }
    pack = [(1.02, 0.13, 0.07, -0.18), (1.28, 0.145, 0.09, -0.195), (1.43, 0.09, 0.05, -0.15)]
    straps = bar((0.1, 1.46, 0.06), (0.125, 1.28, 0.122), 0.02, trim).both_sides()
    slung = bar((0.1, 1.47, 0.06), (0.02, 1.3, 0.135), 0.013, trim) + bar(
        (0.02, 1.3, 0.135), (-0.16, 1.02, 0.11), 0.013, trim
    )
    on_back = {
        Luggage.RUCKSACK: _solid(pack, trim, 6) + straps,
        Luggage.SHOULDER_BAG: slung + box((-0.24, -0.06), (0.86, 1.03), (0.09, 0.17), trim),
    }
    return on_head.get(outfit.head, EMPTY) + on_back.get(outfit.luggage, EMPTY)


def _leg(outfit: Outfit, side: int, sides: int) -> Mesh:
    is_bare = outfit.cut == Cut.SKIRT
    girth = 0.78 if is_bare else 1.0
    rings = [
        (-0.84, 0.048, 0.052, -0.01),
        (-0.42, 0.064, 0.068, 0.008),
        (-0.14, 0.074, 0.082, 0.0),
        (0.0, 0.06, 0.075, 0.0),
    ]
    colour = toned(outfit.skin, 0.8) if is_bare else outfit.legs
    leg = _solid([(y, x * girth, z * girth, at) for y, x, z, at in rings], colour, sides)
    shoe = _solid([(-0.9, 0.05, 0.125, 0.04), (-0.86, 0.048, 0.115, 0.035), (-0.81, 0.04, 0.05, -0.01)], _SHOES, sides)
    return leg + shoe.turned(heading_deg=8 * side)


def _arm(outfit: Outfit, side: int, sides: int) -> Mesh:
    rings = [(-0.54, 0.036, 0.038, 0.04), (-0.28, 0.046, 0.05, -0.012), (-0.03, 0.054, 0.06, 0), (0.035, 0.03, 0.04, 0)]
    hand = _solid(
        [(-0.66, 0.015, 0.025, 0.06), (-0.6, 0.024, 0.04, 0.055), (-0.53, 0.022, 0.028, 0.04)], outfit.skin, sides
    )
    arm = _solid(rings, toned(outfit.top, 0.94), sides) + hand
    arm = Mesh(arm.corners - arm.corners[..., 1:2] * np.array([0.07 * side, 0, 0]), arm.normals, arm.colours)
    held = {
        Luggage.BRIEFCASE: box((0.02, 0.1), (-0.96, -0.67), around(0.055, 0.42), outfit.trim),
        Luggage.SUITCASE: box((0.01, 0.2), (-1.16, -0.68), around(0.055, 0.6), outfit.trim),
    }
    return arm + (held.get(outfit.luggage, EMPTY) if side > 0 else EMPTY)
