"""The line that a train runs along, as plain arrays by distance. The train's front is towards rising distance.

Height is linear between knots. Curvature, tunnel and wire hold from one knot to the next. Beyond the ends it is level.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from common.arrays import Records, frozen
from physics.records import KNOT

_FAR_BEHIND_M = -1e15


class Line(NamedTuple):
    knots: Records
    rear_buffer_m: float
    front_buffer_m: float

    @classmethod
    def make(
        cls,
        distance_m: ArrayLike,
        height_m: ArrayLike,
        curvature_per_m: ArrayLike | None = None,
        tunnel: ArrayLike | None = None,
        wired: ArrayLike | None = None,
        rear_buffer_m: float = -math.inf,
        front_buffer_m: float = math.inf,
    ) -> "Line":
        """Curvature is positive turning right. With no `wired`, there is a wire throughout."""
        knots = np.zeros(np.size(distance_m) + 1, KNOT)
        given = knots[1:]
        given["distance_m"], given["height_m"] = distance_m, height_m
        given["curvature_per_m"] = 0.0 if curvature_per_m is None else curvature_per_m
        given["tunnel"] = False if tunnel is None else tunnel
        given["wired"] = True if wired is None else wired
        run_m = np.diff(given["distance_m"])
        np.divide(np.diff(given["height_m"]), run_m, out=given["gradient"][:-1], where=run_m > 0)
        knots[0] = (_FAR_BEHIND_M, given["height_m"][0], 0.0, 0.0, given["tunnel"][0], given["wired"][0])
        return cls(frozen(knots), float(rear_buffer_m), float(front_buffer_m))

    @classmethod
    def level(cls) -> "Line":
        return cls.make([0.0], [0.0])
