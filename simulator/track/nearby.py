"""Finds which of many fixed points may be near a place, without looking at them all."""

import numpy as np

from common.arrays import F64, I32


class Nearby:
    """The points are sorted along the longer side of their map. Their heights are ignored."""

    def __init__(self, points_m: F64) -> None:
        known_m = points_m[np.isfinite(points_m).all(axis=1)]
        self._axis = 2 if len(known_m) and np.ptp(known_m[:, 2]) > np.ptp(known_m[:, 0]) else 0
        self._order = np.argsort(points_m[:, self._axis]).astype(np.int32)
        self._along_m = points_m[self._order, self._axis]

    def candidates(self, point_m: F64, reach_m: float) -> I32:
        """In rising order: all that are within reach, and some that are not."""
        at_m = point_m[self._axis]
        first, end = self._along_m.searchsorted(at_m - reach_m), self._along_m.searchsorted(at_m + reach_m, "right")
        return np.sort(self._order[first:end])
