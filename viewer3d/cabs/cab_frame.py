"""What the render thread is given of a cab for one frame: an atlas, and the quadrilaterals to draw from it."""

import struct
from typing import NamedTuple

from common.arrays import U8

Point = tuple[float, float]
Edges = tuple[float, float, float, float]
"""Left, top, right and bottom."""
Tint = tuple[float, float, float, float]
"""It multiplies colours that are already multiplied by their alpha, so one with no alpha adds light."""
PLAIN: Tint = (1.0, 1.0, 1.0, 1.0)

QUAD = struct.Struct("17f")
"""Corners (top left, top right, bottom left, bottom right), edges in the atlas, tint, and glow: how far it shines by
itself, whatever the light in the cab."""


class CabFrame(NamedTuple):
    atlas: U8
    """The same array from frame to frame, for as long as it is the same picture."""
    quads: bytes
    window: Edges
    """Where the window's edges are among the corners' coordinates."""
    light: tuple[float, float, float]
    cover: bytes = b""
    """Quads behind which the world need not be drawn."""
    subject: object = None
    """What the atlas is a picture of. Another of the same, as in another light, can be waited for."""


def upright(place: Edges, cell: Edges, tint: Tint = PLAIN, glow: float = 0.0) -> bytes:
    left, top, right, bottom = place
    return QUAD.pack(left, top, right, top, left, bottom, right, bottom, *cell, *tint, glow)


def turned(pivot: Point, across: Point, place: Edges, cell: Edges, tint: Tint = PLAIN, glow: float = 0.0) -> bytes:
    """`place` is measured from the pivot. `across` is the cosine and sine of the turn, clockwise."""
    (x, y), (cosine, sine), (left, top, right, bottom) = pivot, across, place
    corners = [
        each
        for v in (top, bottom)
        for u in (left, right)
        for each in (x + u * cosine - v * sine, y + u * sine + v * cosine)
    ]
    return QUAD.pack(*corners, *cell, *tint, glow)
