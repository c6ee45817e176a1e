"""The tables of what lights up and what moves beside the line. Each tile has its own, and a scene joins them."""

from typing import NamedTuple

import numpy as np

from common.arrays import F32, Records
from viewer3d.model import PLACEMENT

PHASES = 40
SHOWINGS = 32
"""The draw states of one head that can have an arm position of their own."""
CROSSING_ITEMS = 8
NOBODY = -1
"""In place of a head or a crossing's item."""

LAMP = np.dtype(
    [
        # The columns of its rotation are the lamp's colour, (radius, 0, 0) and the way it shines. See `lamp.vert`.
        ("placement", PLACEMENT),
        ("head", "i4"),
        ("draw_state", "i4"),
        ("on_s", "f4"),
        ("period_s", "f4"),
        ("dark_while_moving", "?"),
        ("dark_by_day", "?"),
    ]
)
"""A row for each lamp in each draw state that lights it."""

MOVER = np.dtype(
    [
        ("placement", PLACEMENT),  # Of the whole object.
        ("key", "i8"),  # The same from one scene to the next.
        ("cycle", "i4"),
        ("head", "i4"),
        ("items", "i4", CROSSING_ITEMS),
        ("warning_s", "f4"),
        ("minimum_m", "f4"),
        ("phases", "f4", SHOWINGS + 1),  # By draw state, then for any other. A crossing's are open and closed.
        ("phases_per_s", "f4"),
        ("loops", "?"),
    ]
)
"""An object with moving parts has a row for its body and then one for each part, as its placements will."""


class Workings(NamedTuple):
    lamps: Records = np.empty(0, LAMP)
    movers: Records = np.empty(0, MOVER)
    cycles: F32 = np.empty((0, PHASES + 1, 3, 4), np.float32)
    """The poses that a part passes through, from rest, in its shape's space."""
