"""The curved things in a cab: turned, moulded and bent. Each is one grid of points, so it unwraps into a rectangle."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from common.arrays import F64
from demo.cabs.finishes import Finish
from demo.cabs.space import Mount, clockwise
from demo.models.mesh import unit

Profile = Sequence[tuple[float, float]]
"""Pairs of radius and height, from the foot, up the outside and in over the top."""

_CREASE_COSINE = math.cos(math.radians(55))
_LONGEST_EDGE_MM = 130.0
"""Light is found at the points, so long edges are divided."""


@dataclass(frozen=True, eq=False)
class Solid:
    """`points` and `normals` are (rows, columns, 3)."""

    points: F64
    normals: F64
    finish: Finish


def turned(mount: Mount, profile: Profile, finish: Finish) -> Solid:
    """As on a lathe, about the mount's height."""
    sides = _sides(max(radius for radius, _ in profile))
    return _swept(mount, np.zeros((sides + 1, 2)), _circle(sides), profile, finish)


def moulding(mount: Mount, size: tuple[float, float], corner: float, profile: Profile, finish: Finish) -> Solid:
    """Runs round a rectangle with round corners. The profile's radii are measured outwards from that outline."""
    centres, directions = _round_rectangle(size[0] / 2 - corner, size[1] / 2 - corner, 6 if corner > 20 else 2)
    return _swept(mount, centres, directions, [(corner + out, height) for out, height in profile], finish)


def block(mount: Mount, size: tuple[float, float, float], edge: float, finish: Finish, corner: float = 0) -> Solid:
    """Stands on the mount, with the edges of its top rounded by `edge` and the upright ones by `corner`."""
    width, depth, height = size
    inner = max(corner - edge, 0.0)
    profile = [(inner + edge, 0.0), *shoulder(inner + edge, height, edge), *[(0.0, height)] * 3]
    centres, directions = _round_rectangle(width / 2 - inner - edge, depth / 2 - inner - edge, 6 if corner > 20 else 2)
    solid = _swept(mount, centres, directions, profile, finish)
    middle = mount.points((0, 0, height))
    for row, share in ((-2, 0.3), (-1, 1.0)):  # Closes the top.
        solid.points[row] += (middle - solid.points[row]) * share
    solid.normals[-3:] = mount.axes[2]
    return solid


def shoulder(radius: float, height: float, edge: float) -> Profile:
    """The part of a profile that rounds from an upright side over to a flat top."""
    return [(radius - edge + edge * x, height - edge + edge * y) for x, y in ((1, 0), (0.87, 0.5), (0.5, 0.87), (0, 1))]


def puck(mount: Mount, radius: float, height: float, edge: float, finish: Finish) -> Solid:
    return turned(mount, [(radius, 0), *shoulder(radius, height, edge), (0, height)], finish)


def ball(mount: Mount, radius: float, finish: Finish, stretch: float = 1.0) -> Solid:
    return turned(mount, [(x, y * stretch) for x, y in clockwise(np.linspace(180, 0, 9), radius).tolist()], finish)


def bead(middle: float, radius: float, height: float = 0.0) -> Profile:
    """A round section, for a rim or a ring."""
    return [(middle + x, height + y) for x, y in clockwise(np.linspace(180, -180, 9), radius).tolist()]


def nut(mount: Mount, radius: float, height: float, finish: Finish) -> Solid:
    corners = clockwise(np.repeat(np.arange(0, 361, 60), 2)[1:-1] + 15)
    flats = clockwise(np.repeat(np.arange(45, 400, 60), 2))
    profile = [(radius, 0), (radius, height * 0.85), (radius * 0.8, height), (0, height)]
    normals = _swept(mount, np.zeros((12, 2)), flats, profile, finish).normals
    return Solid(_swept(mount, np.zeros((12, 2)), corners, profile, finish).points, normals, finish)


def pipe(mount: Mount, path: ArrayLike, radius: float, finish: Finish, bend: float = 40.0) -> Solid:
    """Follows a path of (x, y, height), bending within `bend` of each corner. Its ends are open."""
    line = mount.points(_divided(_bent(np.asarray(path, np.float64), bend)))
    tangents = unit(np.gradient(line, axis=0))
    side, sides = np.array([0.31, 0.83, 0.47]), []
    for tangent in tangents:
        side = side - tangent * (side @ tangent)
        side /= math.sqrt(side @ side)
        sides.append(side)
    normals = _circle(_sides(radius * 0.6)) @ np.stack([np.array(sides), np.cross(tangents, sides)], axis=1)
    return Solid(line[:, None] + normals * radius, normals, finish)


def _sides(radius: float) -> int:
    return min(max(4 * round(1.25 * math.sqrt(radius)), 8), 40)


@cache
def _circle(sides: int) -> F64:
    return clockwise(np.linspace(0, 360, sides + 1))


@cache
def _round_rectangle(x: float, y: float, steps: int) -> tuple[F64, F64]:
    """The points of a rectangle, with each corner repeated for each of the directions that fan out from it."""
    corners = [(x, y), (x, -y), (-x, -y), (-x, y), (x, y)]
    rows: list[tuple[float, ...]] = []
    for quarter, (here, following) in enumerate(pairwise(corners)):
        rows += [(*here, 90 * (quarter + step / steps)) for step in range(steps)]
        rows += [(*point, 90 * (quarter + 1)) for point in _divided(np.array([here, following]))[:-1]]
    table = np.array([*rows, rows[0]])
    return table[:, :2], clockwise(table[:, 2])


def _divided(line: F64) -> F64:
    points = [line[0]]
    for start, end in pairwise(line):
        pieces = max(math.ceil(min(math.dist(start, end) / _LONGEST_EDGE_MM, 12)), 1)
        points += [start + (end - start) * (piece / pieces) for piece in range(1, pieces + 1)]
    return np.array(points)


def _bent(path: F64, bend: float) -> F64:
    share = np.linspace(0, 1, 5)[:, None]
    pieces = [path[:1]]
    for before, corner, after in zip(path, path[1:], path[2:], strict=False):
        back, on = ((end - corner) * min(bend / math.dist(end, corner), 0.48) for end in (before, after))
        pieces.append(corner + back * (1 - share) ** 2 + on * share**2)
    return np.concatenate([*pieces, path[-1:]])


def _swept(mount: Mount, centres: F64, directions: F64, profile: Profile, finish: Finish) -> Solid:
    section = _section(tuple(profile))[:, None]
    points, normals = np.empty((2, len(section), len(centres), 3))
    points[..., :2], points[..., 2] = centres + directions * section[..., :1], section[..., 1]
    normals[..., :2], normals[..., 2] = directions * section[..., 2:3], section[..., 3]
    return Solid(mount.points(points), normals @ mount.axes, finish)


@cache
def _section(profile: tuple[tuple[float, float], ...]) -> F64:
    """Rows of radius, height and normal. A crease has two, and elsewhere the longer face has more say in the normal."""
    faces = [np.array([high - low, inner - outer]) for (inner, low), (outer, high) in pairwise(profile)]
    rows = []
    for point, before, after in zip(profile, [faces[0], *faces], [*faces, faces[-1]], strict=True):
        creased = before @ after < _CREASE_COSINE * math.hypot(*before) * math.hypot(*after)
        rows += [(*point, *normal) for normal in ((before, after) if creased else (before + after,))]
    table = np.array(rows)
    return np.hstack([table[:, :2], unit(table[:, 2:])])
