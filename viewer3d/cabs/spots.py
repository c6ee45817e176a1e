"""Where a cab's controls are in the window, for the mouse and for the halo that picks one out."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from physics.controls import Control
from viewer3d.cabs.cab_frame import Edges, Point, Tint, upright
from viewer3d.cabs.indicator import Indicator
from viewer3d.cabs.meanings import Manner

_HINT: Tint = (1.0, 0.72, 0.15, 0.3)
_PULSE_S = 1.2


class Spot(NamedTuple):
    """In heights of the window, from its top left."""

    indicator: Indicator
    area: Edges
    travel: Point
    """The drag that takes it from one end to the other."""


def is_hinted(indicator: Indicator, hint: Control | None, shared_brake: Control) -> bool:
    if hint is None or indicator.manner == Manner.NONE:
        return False
    return hint == indicator.meaning.control or (indicator.manner == Manner.COMBINED and hint == shared_brake)


def halos(areas: Iterable[Edges], cell: Edges, least: float, real_s: float) -> bytes:
    """A pulsing ring of light round each area, of at least that radius."""
    pulse, quads = math.sin(math.tau * real_s / _PULSE_S), []
    red, green, blue, alpha = (each * (0.85 + 0.15 * pulse) for each in _HINT)
    for left, top, right, bottom in areas:
        x, y = (left + right) / 2, (top + bottom) / 2
        wide, high = (max(0.62 * side, least) * (1.12 + 0.06 * pulse) for side in (right - left, bottom - top))
        quads.append(upright((x - wide, y - high, x + wide, y + high), cell, (red, green, blue, alpha), 1.0))
    return b"".join(quads)
