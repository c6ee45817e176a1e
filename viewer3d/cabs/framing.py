"""Fits a flat cab's picture to a window of any shape, and aims the camera so that the world matches its windows.

The picture is never stretched. It fills the window and is cropped, as far as that leaves every control and the line
ahead in view. Beyond that it shrinks, and its edges are drawn out to fill the rest.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

from viewer3d.cabs.cab_frame import Edges
from viewer3d.cabs.panel import WIDTH

_HALF_FIELD_R = math.radians(45 / 2)
"""MSTS cabs are painted for this, from the middle to the top."""
_HEADROOM, _LEAST_BELOW_HORIZON, _LEAST_WIDTH = 0.14, 0.45, 0.6
"""Shares of the picture that always show."""
_FOOTROOM = 0.07
"""Share of the picture that is kept below the middle of every control, for the HUD along the foot of the window."""
_SPARE_ABOVE = 0.7
"""Of what a tall window has to spare."""


class Framing(NamedTuple):
    window: Edges
    """In panel units."""
    yaw_r: float
    """From the view's own direction."""
    pitch_r: float
    field_of_view_r: float
    pan: float
    """As far as it could be granted."""


def framing(height: float, pitch_down_r: float, controls: Iterable[Edges], aspect: float, pan: float = 0.0) -> Framing:
    """`pan` is how far the player has looked up, in panel units."""
    focus = height / 2 / math.tan(_HALF_FIELD_R)
    horizon = height / 2 - focus * math.tan(min(max(pitch_down_r, -1.2), 1.2))
    aside = WIDTH * (1 - _LEAST_WIDTH) / 2
    ahead = (aside, horizon - _HEADROOM * height, WIDTH - aside, horizon + _LEAST_BELOW_HORIZON * height)
    lefts, tops, rights, bottoms = zip(ahead, *controls, strict=True)
    lowest_middle = max(top + bottom for top, bottom in zip(tops, bottoms, strict=True)) / 2
    bottoms += (lowest_middle + _FOOTROOM * height,)
    left, top, right, bottom = max(min(lefts), 0), max(min(tops), 0), min(max(rights), WIDTH), min(max(bottoms), height)
    high = max(min(height, WIDTH / aspect), bottom - top, (right - left) / aspect)
    wide = high * aspect
    x = _start(min(max((WIDTH - wide) / 2, right - wide), left), wide, WIDTH)
    resting = _start(max(bottom - high, min((height - high) / 2, top)), high, height, _SPARE_ABOVE)
    y = _start(resting - pan, high, height, _SPARE_ABOVE)
    return Framing(
        (x, y, x + wide, y + high),
        math.atan((x + wide / 2 - WIDTH / 2) / focus),
        math.atan((horizon - y - high / 2) / focus),
        2 * math.atan(high / 2 / focus),
        resting - y,
    )


def _start(wanted: float, shown: float, whole: float, spare_before: float = 0.5) -> float:
    return (whole - shown) * spare_before if shown >= whole else min(max(wanted, 0.0), whole - shown)
