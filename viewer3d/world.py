"""The world of one frame, as the renderer takes it: fresh, read-only arrays."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from common.arrays import F32, Records


class Shading(IntEnum):
    """How surfaces are lit, from the cheapest way up."""

    PER_VERTEX = 0
    SPOTLIT = 1
    """The same, with headlights, moonlight and snow at each pixel."""
    TUNNELS = 2
    """And with tunnels."""
    PER_PIXEL = 3
    SHADOW = 4
    """Not at all: only their depth is drawn."""


class Pass(NamedTuple):
    """What is drawn with one set of uniforms."""

    uniforms: Records
    instances: F32
    opaque: Records
    blended: Records
    """Draw calls, in order."""
    triangles: int


class World(NamedTuple):
    scenery: Pass
    sky_table: F32
    ground_map: F32
    """Each is the same array until it changes."""
    interior: Pass | None = None
    distant: Pass | None = None
    shadows: tuple[Pass, ...] = ()
    """By cascade. Each is the same pass until it changes, since not every frame that is made is drawn."""
    sprites: F32 | None = None
    drops: int = 0
    stars: bool = False
    least_shading: Shading = Shading.PER_VERTEX
    roofs: Pass | None = None
    """What keeps the drops off. It is the same pass until it changes."""
    new_shadows: tuple[Pass, ...] = ()
    """Those of `shadows` that were made for this frame."""

    @property
    def passes(self) -> Iterator[Pass]:
        return filter(None, (self.scenery, self.interior, self.distant, *self.new_shadows))

    @property
    def draw_calls(self) -> int:
        return sum(len(each.opaque) + len(each.blended) for each in self.passes)

    @property
    def triangles(self) -> int:
        return sum(each.triangles for each in self.passes)
