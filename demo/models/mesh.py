"""Triangle meshes, and the solids that models are made of.

Space is that of a shape: metres, +X right, +Y up, +Z forward. A solid has one plain colour, or is `PAINTED` and shows
the model's sheet (see `sheet`). Meshes add together, and every method returns a new one.
"""

import functools
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from common.arrays import F64, I64, Bools
from common.coordinates import rotation_from_angles
from demo.art.noise import Colour

Span = tuple[float, float]
Point = tuple[float, float, float]

PAINTED: Colour = (-1, -1, -1)
COLOUR_CODE = np.array([1 << 16, 1 << 8, 1])
"""Multiplies a colour into one number, by which colours are quick to compare."""

_NEXT, _LAST = np.array([1, 2, 0]), np.array([2, 0, 1])
_CREASE_COSINE = math.cos(math.radians(47))


@dataclass(frozen=True)
class Mesh:
    """`corners` and `normals` are (triangles, 3, 3), and `colours` is (triangles, 3)."""

    corners: F64
    normals: F64
    colours: I64

    def __add__(self, other: "Mesh") -> "Mesh":
        return joined((self, other))

    def moved(self, x: float = 0, y: float = 0, z: float = 0) -> "Mesh":
        return Mesh(self.corners + np.array([x, y, z]), self.normals, self.colours)

    def turned(self, pitch_deg: float = 0, heading_deg: float = 0, roll_deg: float = 0) -> "Mesh":
        rotation = _rotation(pitch_deg, heading_deg, roll_deg)
        return Mesh(self.corners @ rotation, self.normals @ rotation, self.colours)

    def mirrored(self, axis: int = 0) -> "Mesh":
        flip = np.where(np.arange(3) == axis, -1, 1)
        return Mesh(self.corners[:, ::-1] * flip, self.normals[:, ::-1] * flip, self.colours)

    def recoloured(self, chosen: Bools, colour: Colour) -> "Mesh":
        return Mesh(self.corners, self.normals, np.where(chosen[:, None], colour, self.colours))

    def repainted(self, colours: Mapping[Colour, Colour]) -> "Mesh":
        mesh = self
        for old, new in colours.items():
            mesh = mesh.recoloured((self.colours == old).all(axis=1), new)
        return mesh

    def only(self, chosen: Bools) -> "Mesh":
        return Mesh(self.corners[chosen], self.normals[chosen], self.colours[chosen])

    def both_sides(self) -> "Mesh":
        return self + self.mirrored(0)

    def both_ends(self) -> "Mesh":
        return self + self.mirrored(2)

    def along(self, places_z: Iterable[float]) -> "Mesh":
        return joined([self.moved(z=z) for z in places_z])


EMPTY = Mesh(np.zeros((0, 3, 3)), np.zeros((0, 3, 3)), np.zeros((0, 3), np.int64))


def joined(meshes: Sequence[Mesh]) -> Mesh:
    return Mesh(
        np.concatenate([mesh.corners for mesh in meshes]),
        np.concatenate([mesh.normals for mesh in meshes]),
        np.concatenate([mesh.colours for mesh in meshes]),
    )


def face_normals(corners: F64) -> F64:
    """Each is twice as long as its triangle's area."""
    return cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])


def cross(a: F64, b: F64) -> F64:
    """As numpy's, which takes five times as long over a few vectors."""
    return a.take(_NEXT, -1) * b.take(_LAST, -1) - a.take(_LAST, -1) * b.take(_NEXT, -1)


def loft(rings: ArrayLike, colour: Colour = PAINTED, *, capped: bool = True) -> Mesh:
    """A closed solid through (rings, points, 3), smooth except at sharp edges. Capped end rings must be convex."""
    grid = np.asarray(rings, np.float64)
    following = np.roll(grid, -1, axis=1)
    quads = np.stack([grid[:-1], following[:-1], following[1:], grid[1:]], axis=2)
    halves = [0, 1, 2, 0, 2, 3]
    caps = np.concatenate([_fan(grid[0, ::-1]), _fan(grid[-1])])
    corners = np.concatenate([quads[:, :, halves].reshape(-1, 3, 3), caps])
    normals = np.concatenate([_smoothed(quads)[:, :, halves].reshape(-1, 3, 3), _flat_normals(caps)])
    faces = face_normals(corners)
    if np.sum(faces * corners[:, 0]) < 0:  # The volume is negative, so it is inside out.
        corners, normals = corners[:, ::-1], -normals[:, ::-1]
    has_area = np.abs(faces).sum(axis=1) > 1e-9
    has_area[len(corners) - len(caps) :] &= capped
    return _coloured(corners[has_area], normals[has_area], colour)


def panel(outline: ArrayLike, colour: Colour = PAINTED) -> Mesh:
    """A flat convex polygon, seen from both sides."""
    front = _fan(np.asarray(outline, np.float64))
    corners = np.concatenate([front, front[:, ::-1]])
    return _coloured(corners, _flat_normals(corners), colour)


def facets(outlines: ArrayLike, towards: ArrayLike, colour: Colour = PAINTED) -> Mesh:
    """Flat convex polygons, (count, points, 3), seen only from the side that is `towards`: one vector, or one each."""
    polygons = np.asarray(outlines, np.float64)
    corners = _fan(polygons.swapaxes(0, 1)).transpose(2, 0, 1, 3)
    faces = face_normals(corners.reshape(-1, 3, 3)).reshape(len(polygons), -1, 3)
    backwards = (faces * np.reshape(towards, (-1, 1, 3))).sum(axis=2) < 0
    corners = np.where(backwards[..., None, None], corners[:, :, ::-1], corners)[np.abs(faces).sum(axis=2) > 1e-9]
    return _coloured(corners, _flat_normals(corners), colour)


def box(x: Span, y: Span, z: Span, colour: Colour = PAINTED) -> Mesh:
    low, high = np.sort([x, y, z]).T
    return _coloured(low + _CUBE.corners * (high - low), _CUBE.normals, colour)


def extruded(outline_xy: ArrayLike, z: Span, colour: Colour = PAINTED) -> Mesh:
    """A convex cross-section, drawn out lengthwise."""
    return loft([ring(outline_xy, end) for end in z], colour)


def slab(outline_zy: ArrayLike, x: Span, colour: Colour = PAINTED) -> Mesh:
    """A convex outline in side view, drawn out crosswise."""
    return loft([ring(outline_zy, side)[:, ::-1] for side in x], colour)


def lathe(profile: Sequence[Span], colour: Colour = PAINTED, sides: int = 12) -> Mesh:
    """Turned about the Z axis from pairs of z and radius."""
    angles = (np.arange(sides) + 0.5) * 2 * np.pi / sides
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    return loft([ring(circle * radius, z) for z, radius in profile], colour)


def upright(profile: Sequence[Span], colour: Colour = PAINTED, sides: int = 12) -> Mesh:
    """Turned about the Y axis from pairs of y and radius."""
    return lathe(profile, colour, sides).turned(pitch_deg=-90)


def crosswise(profile: Sequence[Span], colour: Colour = PAINTED, sides: int = 12) -> Mesh:
    """Turned about the X axis from pairs of x and radius."""
    return lathe(profile, colour, sides).turned(heading_deg=90)


def bar(start: Point, end: Point, radius: float, colour: Colour, sides: int = 4) -> Mesh:
    x, y, z = np.subtract(end, start)
    rod = lathe([(0, radius), (math.hypot(x, y, z), radius)], colour, sides)
    return rod.turned(-math.degrees(math.atan2(y, math.hypot(x, z))), math.degrees(math.atan2(x, z))).moved(*start)


def ring(outline_xy: ArrayLike, z: ArrayLike) -> F64:
    points = np.asarray(outline_xy, np.float64)
    return np.column_stack([points, np.broadcast_to(z, len(points))])


def symmetric(right_half: ArrayLike) -> F64:
    """A cross-section from the points of its right half, listed upwards."""
    half = np.asarray(right_half, np.float64)
    return np.concatenate([half, half[::-1] * (-1, 1)])


@functools.lru_cache(256)
def _rotation(*angles_deg: float) -> F64:
    return rotation_from_angles(np.radians(angles_deg)).T


def _fan(outline: F64) -> F64:
    return np.stack([np.broadcast_to(outline[0], outline[2:].shape), outline[1:-1], outline[2:]], axis=1)


def unit(vectors: F64) -> F64:
    return np.asarray(vectors / np.maximum(np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True)), 1e-12))


def _flat_normals(corners: F64) -> F64:
    return np.repeat(unit(face_normals(corners))[:, None], 3, axis=1)


def _smoothed(quads: F64) -> F64:
    """For each corner of each quad, the mean normal of the quads that meet there without a crease, by their area."""
    areas = cross(quads[:, :, 2] - quads[:, :, 0], quads[:, :, 3] - quads[:, :, 1])
    padded = np.zeros((len(areas) + 2, *areas.shape[1:]))
    padded[1:-1] = areas
    before = np.roll(padded, 1, axis=1)
    at_point = np.stack([padded[:-1], padded[1:], before[:-1], before[1:]], axis=2)
    at_next = np.roll(at_point, -1, axis=1)
    meeting = np.stack([at_point[:-1], at_next[:-1], at_next[1:], at_point[1:]], axis=2)
    alike = np.sum(unit(meeting) * unit(areas)[:, :, None, None], axis=-1, keepdims=True) > _CREASE_COSINE
    return unit(np.sum(meeting * alike, axis=3))


def _coloured(corners: F64, normals: F64, colour: Colour) -> Mesh:
    return Mesh(corners, normals, np.full((len(corners), 3), colour, np.int64))


_CUBE = extruded([(0, 0), (1, 0), (1, 1), (0, 1)], (0, 1))
