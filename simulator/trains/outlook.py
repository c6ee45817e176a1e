"""How fast a train may go: for the limits, the sharp curves and the stop ahead of it, and the gradient on the way.

Distances are those of `Stretch.facing(heading)`, so they rise in the direction of travel.
"""

from typing import NamedTuple, TypeVar

import numpy as np

from common.arrays import F64
from common.units import GRAVITY_MPS2
from simulator.track.limits import Limits
from simulator.track.stretch import Profile

_CURVE_SHARE = 0.55
"""Of the sideways acceleration that would overturn the train. Routes often post more than their curves can take."""
_WARNING_SHARE = 0.8
_WARNING_S = 10.0
_GENTLEST_MPS2, _HARDEST_MPS2 = 0.03, 0.5
"""Bounds on the planned rate of slowing. The upper is what standing passengers bear easily."""

_Curvature = TypeVar("_Curvature", float, F64)


class Braking(NamedTuple):
    """What a driver counts on: a rate of slowing on the level, and the distance run before it takes hold."""

    rate_mps2: float
    lag_m: float
    settling_s: float
    """How long before a lower limit the train should be down to it, as the last of the excess goes slowly."""


def curve_speed_mps(overturning_mps2: float, curvature_pm: _Curvature) -> _Curvature:
    speed_mps: _Curvature = (_CURVE_SHARE * overturning_mps2 / curvature_pm) ** 0.5
    return speed_mps


class Outlook:
    """Lengths of line, in no order, each with the most that any part of a train may do on it."""

    def __init__(self, limits: Limits, profile: Profile, overturning_mps2: float) -> None:
        curve_mps = curve_speed_mps(overturning_mps2, np.maximum(np.abs(profile.curvature_pm[:-1]), 1e-9))
        sharp = np.flatnonzero(curve_mps < max(limits.limit_mps))
        self._profile, self._first_curve = profile, len(limits.from_m)
        self._from_m = np.concatenate((limits.from_m, profile.distance_m[sharp]))
        self._to_m = np.concatenate((limits.from_m[1:], [np.inf], profile.distance_m[sharp + 1]))
        self._speed_mps = np.concatenate((limits.limit_mps, curve_mps[sharp]))

    def gradient(self, rear_m: float, front_m: float) -> float:
        """The mean rise per metre between two distances."""
        rear_height_m, front_height_m = self._height_m(np.array((rear_m, front_m))).tolist()
        return float((front_height_m - rear_height_m) / (front_m - rear_m))

    def speed_mps(self, rear_m: float, front_m: float, braking: Braking, stop_m: float = np.inf) -> float:
        """The highest speed from which the train can keep to everything ahead, and stop by `stop_m`."""
        holds = self._to_m > rear_m
        at_m, speed_mps = self._from_m[holds], self._speed_mps[holds]
        if stop_m < np.inf:
            at_m, speed_mps = np.append(at_m, stop_m), np.append(speed_mps, 0.0)
        run_m = np.maximum(at_m - front_m - braking.lag_m - braking.settling_s * speed_mps, 1e-6)
        middle_m = (rear_m + front_m) / 2 + braking.lag_m
        climb = (self._height_m(middle_m + run_m) - self._height_m(middle_m)) / run_m
        rate_mps2 = np.clip(braking.rate_mps2 + GRAVITY_MPS2 * climb, _GENTLEST_MPS2, _HARDEST_MPS2)
        return float(np.sqrt((speed_mps**2 + 2 * rate_mps2 * run_m).min()))

    def warning(self, rear_m: float, front_m: float, speed_mps: float) -> str:
        """For a driver who is near overturning, on a curve that the train is on or must brake for now."""
        curves = slice(self._first_curve, None)
        run_m = np.maximum(self._from_m[curves] - front_m - _WARNING_S * speed_mps, 0.0)
        danger_m2ps2 = self._speed_mps[curves] ** 2 * _WARNING_SHARE / _CURVE_SHARE + 2 * _HARDEST_MPS2 * run_m
        too_fast = ((self._to_m[curves] > rear_m) & (speed_mps**2 > danger_m2ps2)).any()
        return "Too fast for the curve ahead: brake, or the train will overturn" if too_fast else ""

    def _height_m(self, distance_m: F64 | float) -> F64:
        return np.asarray(np.interp(distance_m, self._profile.distance_m, self._profile.height_m))
