"""Where the sun is, and the colours of light, sky and haze that follow from it and from the weather.

The clock is taken as local solar time. `sky_at` is cheap but not free: the viewer asks once per clock second.
"""

import math
from typing import NamedTuple

import numpy as np

from common.arrays import F64, U8
from common.clock import DAY_S
from common.conditions import Season, Weather

_DECLINATION_DEG = {Season.SPRING: 8.0, Season.SUMMER: 21.0, Season.AUTUMN: -6.0, Season.WINTER: -20.0}

_SUN_HEIGHTS = np.array([-0.20, -0.06, 0.03, 0.18, 0.50])
"""The sine of the sun's altitude at each row of `_PALETTE`: night, twilight, sunrise, morning and full day."""
_PALETTE = np.array(
    [  # Sunlight, skylight, zenith, horizon.
        [(0.00, 0.00, 0.00), (0.20, 0.23, 0.32), (0.02, 0.03, 0.08), (0.06, 0.08, 0.15)],
        [(0.10, 0.04, 0.02), (0.33, 0.34, 0.44), (0.09, 0.13, 0.29), (0.46, 0.35, 0.37)],
        [(0.70, 0.40, 0.18), (0.48, 0.46, 0.52), (0.22, 0.34, 0.58), (0.88, 0.67, 0.52)],
        [(0.70, 0.58, 0.41), (0.56, 0.59, 0.66), (0.25, 0.45, 0.78), (0.80, 0.81, 0.82)],
        [(0.62, 0.58, 0.49), (0.60, 0.64, 0.71), (0.24, 0.47, 0.85), (0.74, 0.83, 0.92)],
    ]
)


class _Air(NamedTuple):
    cloud: float
    overcast: float
    haze_pm: float


_FADES_BY = 2.0
"""How many times the haze has cut the light by e, at the limit of visibility."""
_THICKEST_FOG_M = 20.0
_AIR = {
    Weather.CLEAR: _Air(cloud=0.47, overcast=0.0, haze_pm=1 / 7000),
    Weather.RAIN: _Air(cloud=0.95, overcast=0.9, haze_pm=1 / 1600),
    Weather.SNOW: _Air(cloud=0.9, overcast=0.8, haze_pm=1 / 1000),
}


class Sky(NamedTuple):
    to_sun: F64
    sunlight: F64
    skylight: F64
    zenith: F64
    horizon: F64
    cloud: float
    haze_pm: float


def sun_direction(clock_s: float, latitude_r: float, season: Season) -> F64:
    hour_angle_r = (clock_s / DAY_S - 0.5) * math.tau
    declination_r = math.radians(_DECLINATION_DEG[season])
    polar, meridian = math.sin(declination_r), math.cos(declination_r) * math.cos(hour_angle_r)
    east = -math.cos(declination_r) * math.sin(hour_angle_r)
    up = polar * math.sin(latitude_r) + meridian * math.cos(latitude_r)
    north = polar * math.cos(latitude_r) - meridian * math.sin(latitude_r)
    return np.array([east, up, north])


def sky_at(
    clock_s: float,
    latitude_r: float,
    season: Season,
    weather: Weather,
    overcast: float | None = None,
    visibility_m: float | None = None,
) -> Sky:
    """`overcast` and `visibility_m` are the weather's own, unless an activity has set them."""
    to_sun, air = sun_direction(clock_s, latitude_r, season), _AIR[weather]
    if overcast is not None:
        air = air._replace(cloud=0.45 + 0.5 * min(max(overcast, 0), 1), overcast=0.9 * min(max(overcast, 0), 1) ** 2)
    if visibility_m is not None:
        air = air._replace(haze_pm=max(_FADES_BY / max(visibility_m, _THICKEST_FOG_M), _AIR[Weather.CLEAR].haze_pm))
    row = float(np.interp(to_sun[1], _SUN_HEIGHTS, np.arange(len(_SUN_HEIGHTS))))
    below = min(int(row), len(_PALETTE) - 2)
    clear = _PALETTE[below] + (_PALETTE[below + 1] - _PALETTE[below]) * (row - below)
    greys = clear[[0, 1, 3, 3]].mean(axis=1, keepdims=True) * [[0.0], [1.2], [0.68], [0.82]]
    sunlight, skylight, zenith, horizon = clear + (greys - clear) * air.overcast
    return Sky(to_sun, sunlight, skylight, zenith, horizon, air.cloud, air.haze_pm)


def cloud_texture(size: int = 256) -> U8:
    """RGBA that tiles: red is thickness, evenly spread over 0..255, and green is how much light a spot catches."""
    frequency = np.hypot(np.fft.fftfreq(size)[:, None], np.fft.rfftfreq(size)) * size
    white = np.fft.rfft2(np.random.default_rng(7).random((size, size)))
    noise = np.fft.irfft2(white * (frequency > 0) / (frequency + 5) ** 1.9)
    noise /= noise.std()
    thickness = 0.5 + 0.5 * np.tanh(0.75 * noise)
    lit = np.clip(1.25 - 0.55 * noise + 0.5 * (noise - np.roll(noise, (2, 2), (0, 1))), 0, 1)
    return np.asarray(np.stack([thickness, lit, lit, lit], axis=-1) * 255).astype(np.uint8)
