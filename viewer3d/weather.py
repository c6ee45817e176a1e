"""The weather as quantities that can change by degrees, and what each named weather means in them."""

import math
from typing import NamedTuple

from common.conditions import Season, Weather
from msts.texture_variants import snow_is_lying

CLEAREST_M, THICKEST_FOG_M = 50_000.0, 40.0


class Air(NamedTuple):
    """All but the visibility run from 0 to 1."""

    cloud: float
    visibility_m: float
    rain: float = 0.0
    snow: float = 0.0
    wet: float = 0.0
    lying: float = 0.0
    """Snow on the ground."""


_USUAL = {
    Weather.CLEAR: Air(cloud=0.3, visibility_m=CLEAREST_M),
    Weather.RAIN: Air(cloud=1.0, visibility_m=7000.0, rain=0.7, wet=1.0),
    Weather.SNOW: Air(cloud=0.97, visibility_m=2800.0, snow=0.7),
}
_CHANGE_S = Air(cloud=6.0, visibility_m=1.5, rain=6.0, snow=6.0, wet=15.0, lying=25.0)
"""From 0 to 1, or for the visibility to change by a factor of e."""


def usual_air(season: Season, weather: Weather) -> Air:
    air, lies = _USUAL[weather], snow_is_lying(season, weather)
    return air._replace(lying=float(lies), wet=0.0 if lies else float(weather != Weather.CLEAR))


def drifted(air: Air, wanted: Air, elapsed_s: float) -> Air:
    """On its way to what is wanted, which it reaches exactly."""
    moved = Air(
        *(
            min(max(to, now - elapsed_s / s), now + elapsed_s / s)
            for now, to, s in zip(air, wanted, _CHANGE_S, strict=True)
        )
    )
    most = math.exp(min(elapsed_s / _CHANGE_S.visibility_m, 10))
    return moved._replace(visibility_m=min(max(wanted.visibility_m, air.visibility_m / most), air.visibility_m * most))
