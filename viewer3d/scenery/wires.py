"""Finds the wires in a mesh, so that they can be drawn as smooth lines.

A wire is thinner than a pixel from a few metres off, and as plain triangles it breaks up into dashes. `wire.vert`
keeps it a pixel wide and makes it fainter instead, for which each vertex needs the way out from the wire's middle.
"""

import numpy as np

from common.arrays import F32, I64, Bools, Records
from viewer3d.model import pack_vertices

WIRES_WITHIN_M = 300.0

_THICKEST_M = 0.05
_SLENDER = 35.0
"""Its length, in thicknesses."""
_WELD_M = 0.001


def wire_triangles(vertices: Records, triangles: I64) -> Bools:
    """Those that are long, have one very short side, and share no corner with anything broad."""
    corners = vertices["position"][triangles]
    sides = corners - np.roll(corners, 1, axis=1)
    squares = np.einsum("ijk,ijk->ji", sides, sides, order="C")
    is_narrow = squares.min(axis=0) < _THICKEST_M**2
    found = is_narrow & (squares.max(axis=0) > _SLENDER**2 * squares.min(axis=0))
    if found.any():
        places = _places(corners)
        found[found] = ~np.isin(places[found], places[~is_narrow]).any(axis=1)
    return np.asarray(found)


def wire_vertices(vertices: Records, triangles: I64) -> tuple[Records, I64]:
    """Copies for those triangles alone. A normal points out of the wire, and `extra` is its radius in millimetres."""
    used, triangles = np.unique(triangles, return_inverse=True)
    vertices, triangles = vertices.take(used), triangles.reshape(-1, 3)
    positions = vertices["position"]
    place = np.unique(_places(positions), return_inverse=True)[1]
    before = np.roll(triangles, 1, axis=1)
    sides = positions[triangles] - positions[before]
    lengths_m = np.linalg.norm(sides, axis=2)
    short = lengths_m < _THICKEST_M
    outward, radii_m = np.zeros_like(positions), np.zeros(len(positions))
    for ends, sign in ((triangles, 1), (before, -1)):
        np.add.at(outward, place[ends[short]], sign * sides[short])
        np.maximum.at(radii_m, place[ends[short]], lengths_m[short] / 2)
    outward /= np.linalg.norm(outward, axis=1, keepdims=True) + 1e-9
    return pack_vertices(positions, vertices["uv"], outward[place], np.ceil(1000 * radii_m[place])), triangles


def wire_outline(outline_m: F32) -> tuple[F32, int] | None:
    """The normals and the `extra` of a cross-section, if it is a wire's: closed, and no thicker than one."""
    if len(outline_m) < 3 or (outline_m[0] != outline_m[-1]).any() or np.ptp(outline_m, axis=0).max() > _THICKEST_M:
        return None
    outward_m = outline_m - outline_m[1:].mean(axis=0)
    return np.pad(outward_m, ((0, 0), (0, 1))), int(np.ceil(1000 * np.abs(outward_m).max()))


def _places(positions: Records) -> I64:
    """A number that the corners at one place share."""
    cells = np.rint(positions / _WELD_M).astype(np.int64) & 0x1FFFFF
    return np.asarray(cells[..., 0] | cells[..., 1] << 21 | cells[..., 2] << 42)
