"""A hollow body: curved sides and a cab front over which flat walls are draped, the roof above them, and glazing."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from common.arrays import F64
from demo.art.noise import Colour
from demo.models.forms import Opening, draped, patch, wall, window_frame
from demo.models.mesh import PAINTED, Mesh, Point, Span, joined, loft, ring, symmetric
from demo.stock.finishes import GLASS

THICKNESS_M = 0.06


@dataclass(frozen=True)
class Profile:
    """`side` is pairs of height and half-width, from the sole to the eaves."""

    side: tuple[Span, ...]
    roof_m: float

    @property
    def heights(self) -> list[float]:
        return [y for y, _ in self.side]

    def half_width(self, y: F64 | float) -> F64:
        return np.asarray(np.interp(y, self.heights, [x for _, x in self.side]))

    def surface(self, y: F64, z: F64) -> F64:
        return np.stack([self.half_width(y), y, z], axis=-1)

    def arch(self, steps: int, half_width: float = 0, top: float = 0) -> F64:
        """The right half of an elliptical roof, from the eaves up."""
        eaves, widest = self.side[-1]
        angles = np.linspace(0, np.pi / 2, steps + 1)[:-1] * (1 + 0.5 / steps)
        rise = (top or self.roof_m) - eaves
        return np.column_stack([(half_width or widest) * np.cos(angles) ** 0.85, eaves + rise * np.sin(angles) ** 0.9])

    def section(self, steps: int) -> F64:
        return symmetric([*((x, y) for y, x in self.side[:-1]), *self.arch(steps)])

    def roof(self, stations: Sequence[Point], steps: int) -> Mesh:
        """Through triples of z, half-width and top. A half-width or top of 0 is the body's own."""
        return loft([ring(symmetric(self.arch(steps, width, top)), z) for z, width, top in stations])


@dataclass(frozen=True)
class Front:
    """The end of a cab, which starts at `z`. `plan` is pairs of x and how far it stands out, from the middle to the
    side, and `rake` is pairs of height and the share of that which is left there. Along its wall is towards -X."""

    profile: Profile
    z: float
    plan: tuple[Span, ...]
    rake: tuple[Span, ...]

    def surface(self, y: F64, along: F64) -> F64:
        bulge = np.interp(np.abs(along), *np.transpose(self.plan)) * np.interp(y, *np.transpose(self.rake))
        return np.stack([-along / self.plan[-1][0] * self.profile.half_width(y), y, self.z + bulge], axis=-1)

    def at(self, y: float, along: float, out_m: float = 0.0) -> tuple[Point, Point]:
        """A point off the surface, and the way that the surface faces there."""
        spot = draped(patch((along, along + 1), (y, y + 1), out_m, PAINTED), self.surface)
        first = np.argmin(np.linalg.norm(spot.corners - self.surface(np.array(y), np.array(along)), axis=2)[0])
        (x, y, z), (i, j, k) = spot.corners[0, first].tolist(), spot.normals[0, first].tolist()
        return (x, y, z), (i, j, k)

    def wall(self, windows: Sequence[Opening], bottom: float = 0) -> Mesh:
        """Flat, and to be draped."""
        heights = [
            y
            for y in (bottom, *self.profile.heights, *(y for y, _ in self.rake))
            if y >= max(bottom, self.profile.side[0][0])
        ]
        return wall([side * x for x, _ in self.plan for side in (-1, 1)], heights, windows)

    def dome(self) -> list[Point]:
        """The stations of the roof over it."""
        eaves = self.profile.side[-1][0]
        edge = self.surface(np.full(len(self.plan), eaves), -np.array([x for x, _ in self.plan[::-1]]))
        start, rise = self.z - 0.9, self.profile.roof_m - eaves
        plan = [(start, 0.0), (self.z - 0.4, 0.0), *((z, max(x, 0.01)) for x, _, z in edge.tolist())]
        reach = edge[-1, 2] + 0.002 - start
        return [(z, x, eaves + rise * (1 - ((z - start) / reach) ** 2.6) ** 0.55) for z, x in plan]


def glazing(windows: Sequence[Opening], frame: Colour) -> Mesh:
    """For a flat wall."""
    return joined([window_frame(each, frame, depth_m=THICKNESS_M) + patch(*each, -0.03, GLASS) for each in windows])


def lining(flat: Mesh, colour: Colour) -> Mesh:
    """The inner face of a flat wall."""
    return flat.mirrored().moved(x=-THICKNESS_M).repainted({PAINTED: colour})
