"""The world of one frame, as the renderer takes it: fresh, read-only arrays."""

from typing import NamedTuple

from common.arrays import F32, Records


class World(NamedTuple):
    uniforms: F32
    instances: F32
    opaque: Records
    blended: Records
    """Draw calls, in order."""
    triangles: int
    sprites: F32 | None = None
