"""Shapes that take more than one solid: pipes, girders, hoops, springs, and walls with windows set into them.

A wall is built flat, in the plane x = 0 and facing +X, and then `draped` over the curved surface where it belongs.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from common.arrays import F64
from demo.art.noise import Colour
from demo.models.mesh import PAINTED, Mesh, Point, Span, cross, facets, joined, loft, ring, unit, upright

Surface = Callable[[F64, F64], F64]
"""From heights and distances along a wall to points, with one more axis."""

OUT: Point = (1, 0, 0)

_CORNER_STEPS = np.radians([0, 45, 90])
_SLOPE_OVER_M = 0.06


class Opening(NamedTuple):
    along: Span
    up: Span


def pipe(points: ArrayLike, radius: float, colour: Colour, sides: int = 4) -> Mesh:
    """Through the points, which should lie more or less in one plane."""
    path = np.asarray(points, np.float64)
    legs = unit(np.diff(path, axis=0))
    tangents = unit(np.concatenate([legs[:1], legs[:-1] + legs[1:], legs[-1:]]))
    right = unit(cross(tangents, np.linalg.svd(legs)[2][2]))
    angles = (np.arange(sides)[:, None] + 0.5) * 2 * np.pi / sides
    offsets = right[:, None] * np.cos(angles) + cross(tangents, right)[:, None] * np.sin(angles)
    return loft(path[:, None] + radius * offsets, colour)


def girder(stations: Sequence[Point], x: Span, colour: Colour = PAINTED) -> Mesh:
    """A lengthwise plate of any outline, from triples of z and the heights of its lower and upper edges."""
    return loft([ring([(x[0], low), (x[1], low), (x[1], high), (x[0], high)], z) for z, low, high in stations], colour)


def hoop(section: Sequence[Span], colour: Colour, sides: int) -> Mesh:
    """Turned about the X axis from a closed outline of x and radius, so that it has a hole."""
    angles = np.arange(sides) * 2 * np.pi / sides
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    rings = [ring(circle * radius, x) for x, radius in (*section, section[0])]
    return loft(rings, colour, capped=False).turned(heading_deg=90)


def coil(y: Span, radius: float, colour: Colour, core: Colour) -> Mesh:
    """A spring of four turns round a dark core."""
    heights = np.linspace(*y, 9)
    turns = upright([(height, radius * (0.6 + 0.4 * (step % 2))) for step, height in enumerate(heights)], colour, 6)
    return turns.recoloured(face_slope(turns) < 0, core)


def face_slope(mesh: Mesh) -> F64:
    """For each triangle, from -1 if it faces down to 1 if it faces up."""
    return np.asarray(mesh.normals[:, :, 1].mean(axis=1))


def patch(along: Span, up: Span, out: float, colour: Colour) -> Mesh:
    """A rectangle on a wall."""
    return facets([[(out, up[i], along[j]) for i, j in ((0, 0), (0, 1), (1, 1), (1, 0))]], OUT, colour)


def wall(along: ArrayLike, up: ArrayLike, openings: Sequence[Opening], colour: Colour = PAINTED) -> Mesh:
    """`along` and `up` are its edges, and the lines between at which it is to bend."""
    zs = np.unique(np.concatenate([along, *(each.along for each in openings)]).round(4))
    ys = np.unique(np.concatenate([up, *(each.up for each in openings)]).round(4))
    (z0, y0), (z1, y1) = np.meshgrid(zs[:-1], ys[:-1]), np.meshgrid(zs[1:], ys[1:])
    z, y, solid = (z0 + z1) / 2, (y0 + y1) / 2, np.ones(z0.shape, bool)
    for each in openings:
        solid &= ~((min(each.along) < z) & (z < max(each.along)) & (each.up[0] < y) & (y < each.up[1]))
    cells = np.stack([0 * np.stack([z] * 4), np.stack([y0, y0, y1, y1]), np.stack([z0, z1, z1, z0])], axis=-1)
    return facets(cells[:, solid].swapaxes(0, 1), OUT, colour)


def window_frame(opening: Opening, frame: Colour, corners: Colour = PAINTED, depth_m: float = 0.05) -> Mesh:
    """Rounds an opening's corners, and lines it with a frame that stands a little proud and goes `depth_m` in."""
    square, outer, inner = (_rounded(opening, *each) for each in ((0.0, 0.0), (0.0, 0.11), (0.03, 0.08)))
    lip, foot = np.array([0.012, 0, 0]), np.array([-depth_m, 0, 0])
    fills = np.concatenate([square[::3, None], outer.reshape(4, 3, 3)], axis=1)
    inwards = inner.mean(axis=0) - inner
    return joined(
        [
            facets(fills, OUT, corners),
            facets(_between(outer, inner + lip), OUT, frame),
            facets(_between(inner + lip, inner + foot), inwards + np.roll(inwards, -1, axis=0), frame),
        ]
    )


def draped(mesh: Mesh, surface: Surface) -> Mesh:
    """Its y and z go over the surface, and its x straight out of it."""
    out, y, z = np.moveaxis(mesh.corners, -1, 0)
    up = unit(surface(y + _SLOPE_OVER_M, z) - surface(y - _SLOPE_OVER_M, z))
    along = unit(surface(y, z + _SLOPE_OVER_M) - surface(y, z - _SLOPE_OVER_M))
    normal = unit(cross(up, along))
    normals = sum(axis * mesh.normals[..., index, None] for index, axis in enumerate((normal, up, along)))
    return Mesh(surface(y, z) + normal * out[..., None], unit(np.asarray(normals)), mesh.colours)


def _rounded(opening: Opening, inset_m: float, radius_m: float) -> F64:
    """Twelve points round it, three to a corner."""
    centre, half = np.mean([opening.up, opening.along], axis=1), np.abs(np.diff([opening.up, opening.along])[:, 0]) / 2
    angles = (np.radians([0, 90, 180, 270])[:, None] + _CORNER_STEPS).ravel()
    signs = np.repeat([(1, 1), (-1, 1), (-1, -1), (1, -1)], 3, axis=0)
    points = centre + signs * (half - inset_m - radius_m) + radius_m * np.column_stack([np.cos(angles), np.sin(angles)])
    return np.column_stack([np.zeros(12), points])


def _between(a: F64, b: F64) -> F64:
    return np.stack([a, np.roll(a, -1, axis=0), np.roll(b, -1, axis=0), b], axis=1)
