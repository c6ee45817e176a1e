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
_FOOTROOM = 0.105
"""Share of the window that is kept below the middle of every control, for the HUD along its foot."""
_MARGIN = 6.0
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
    left, top, right = max(min(lefts) - _MARGIN, 0), max(min(tops), 0), min(max(rights) + _MARGIN, WIDTH)
    lowest_middle = min(max(map(sum, zip(tops, bottoms, strict=True))) / 2, height)
    bottom = max(min(max(bottoms), height), lowest_middle + _FOOTROOM * min(height, WIDTH / aspect))
    high = max(min(height, WIDTH / aspect), bottom - top, (right - left) / aspect)
    wide = high * aspect
    x = (WIDTH - wide) / 2 if wide >= WIDTH else min(max((WIDTH - wide) / 2, right - wide), left)
    resting = max(bottom - high, min((height - high) * (_SPARE_ABOVE if high > height else 0.5), top))
    y = min(max(resting - pan, min(resting, 0)), max(resting, height - high))
    return Framing(
        (x, y, x + wide, y + high),
        math.atan((x + wide / 2 - WIDTH / 2) / focus),
        math.atan((horizon - y - high / 2) / focus),
        2 * math.atan(high / 2 / focus),
        resting - y,
    )
