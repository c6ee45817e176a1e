"""What a line's gradients do to a train: the time that they cost it, or that it cannot get up them at all."""

import math

import numpy as np

from common.units import GRAVITY_MPS2
from physics.kernels.motion import CURVE_RESISTANCE_NMPKG
from simulator.track.limits import limits_along
from simulator.track.stretch import Stretch
from simulator.trains.lump import Performance

_STEP_M = 100.0
_BRISKEST_MPS2 = 0.4
"""A schedule counts on no more, so a train with more to spare loses nothing."""
_CRAWL_MPS, _SAFE_SHARE = 1.0, 0.9


def climbing_s(can: Performance, length_m: float, stretch: Stretch, from_m: float, to_m: float) -> float:
    """How much longer it takes than on the level, as its middle goes from a stand to there.

    Infinite if there is a place where it could not start again, since a signal or its own brakes may stop it anywhere.
    """
    knots_m, step_m = np.linspace(from_m, to_m, 2 + math.ceil((to_m - from_m) / _STEP_M), retstep=True)
    profile = stretch.profile
    turned_r = np.append(0, np.cumsum(np.abs(profile.curvature_pm[:-1]) * np.diff(profile.distance_m)))
    work_m2ps2 = GRAVITY_MPS2 * profile.height_m + CURVE_RESISTANCE_NMPKG * turned_r
    rears_m, fronts_m = (
        np.clip(knots_m[1:] + (side * length_m - step_m) / 2, *profile.distance_m[[0, -1]]) for side in (-1, 1)
    )
    rears, fronts = (np.interp(at_m, profile.distance_m, work_m2ps2) for at_m in (rears_m, fronts_m))
    drags_mps2 = ((fronts - rears) / np.maximum(fronts_m - rears_m, 1)).tolist()
    if max(drags_mps2) >= _SAFE_SHARE * can.level_mps2(_CRAWL_MPS):
        return math.inf
    limits = limits_along(stretch, stretch.layout.junctions.default_exit, top_mps=can.top_mps, freight=can.is_freight)
    limits_mps = list(map(limits.over, rears_m.tolist(), fronts_m.tolist()))
    hilly_s, level_s = (_full_power_s(can, step_m, limits_mps, drags) for drags in (drags_mps2, [0.0] * len(rears)))
    return max(hilly_s - level_s, 0.0)


def _full_power_s(can: Performance, step_m: float, limits_mps: list[float], drags_mps2: list[float]) -> float:
    speed_mps = total_s = 0.0
    for limit_mps, drag_mps2 in zip(limits_mps, drags_mps2, strict=True):
        pull_mps2 = min(can.level_mps2(speed_mps) - drag_mps2, _BRISKEST_MPS2)
        then_m2ps2 = min(speed_mps**2 + 2 * pull_mps2 * step_m, limit_mps**2)
        before_mps, speed_mps = speed_mps, math.sqrt(max(then_m2ps2, _CRAWL_MPS**2))
        total_s += 2 * step_m / (before_mps + speed_mps)
    return total_s
