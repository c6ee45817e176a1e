"""The tables of what lights up and what moves beside the line. Each tile has its own, and a scene joins them."""

from typing import NamedTuple

import numpy as np

from common.arrays import F32, F64, I32, Records
from viewer3d.model import PLACEMENT

PHASES = 40
SHOWINGS = 32
"""The draw states of one head that can have an arm position of their own."""
CROSSING_ITEMS = 8
NOBODY = -1
"""In place of a head, a junction or a crossing's item."""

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
        ("junction", "i4"),
        ("warning_s", "f4"),
        ("minimum_m", "f4"),
        ("phases", "f4", SHOWINGS + 1),  # By draw state, then for any other. For points, by exit.
        ("phases_per_s", "f4"),
        ("loops", "?"),  # With no head, items or junction, for ever.
    ]
)
"""An object with moving parts has a row for its body and then one for each part, as its placements will."""


LANE_STEP_M = 4.0


class Gate(NamedTuple):
    """A level crossing on a lane, and the railway's items that close it."""

    at_m: float
    items: tuple[int, ...]
    warning_s: float
    minimum_m: float


class Lane(NamedTuple):
    key: tuple[int, ...]
    """The same from one scene to the next."""
    points_m: F64
    """Every `LANE_STEP_M`."""
    speed_mps: float
    interval_s: float
    models: I32
    lengths_m: F64
    """Of each kind of car."""
    gates: tuple[Gate, ...]


class Workings(NamedTuple):
    lamps: Records = np.empty(0, LAMP)
    movers: Records = np.empty(0, MOVER)
    cycles: F32 = np.empty((0, PHASES + 1, 3, 4), np.float32)
    """The poses that a part passes through, from rest, in its shape's space."""
    lanes: tuple[Lane, ...] = ()
