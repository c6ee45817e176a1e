"""The light of the moment: the sky's colours, sunlight or moonlight, the light from all round, and the clouds' colours.

Hues come from `atmosphere`, in linear light. Brightness comes from `_LEVELS`, which does what the eye does: a night is
a hundred thousand times darker than a day, and looks twenty times darker.
"""

import math
from typing import NamedTuple

import numpy as np

from common.arrays import F32, frozen
from viewer3d.almanac import Heavens, Vector
from viewer3d.atmosphere import RISE, SUNWARD, clear_sky, mean_over_sky, sun_colour
from viewer3d.weather import CLEAREST_M, Air

_LEVELS = np.array(
    [  # The sun's altitude in degrees, then the brightness of the sky, its light, sunlight, and sunlight on clouds.
        (-15.0, 0.000, 0.000, 0.00, 0.00),
        (-10.0, 0.012, 0.020, 0.00, 0.00),
        (-6.0, 0.050, 0.090, 0.00, 0.00),
        (-3.0, 0.130, 0.230, 0.00, 0.14),
        (-0.7, 0.220, 0.370, 0.00, 0.50),
        (1.5, 0.270, 0.440, 1.30, 0.80),
        (5.0, 0.310, 0.480, 2.00, 1.05),
        (12.0, 0.330, 0.480, 1.95, 1.35),
        (30.0, 0.330, 0.470, 1.55, 1.70),
        (60.0, 0.330, 0.470, 1.25, 1.80),
    ]
).T
_DEEPEST_TWILIGHT_DEG = -8.0
"""Below this the sky keeps its hues and only fades, as light that is scattered once or twice is all but gone."""
_LUMINANCE = np.array([0.2126, 0.7152, 0.0722], np.float32)
_NIGHT_SKY = (
    np.array([0.0030, 0.0058, 0.0150], np.float32)
    + np.array([0.010, 0.014, 0.022], np.float32) * (1 - RISE[..., None]) ** 5
)
_PALE_HORIZON = np.array([0.0, 0.04, 0.3], np.float32) * (1 - RISE[..., None]) ** 12
"""The blue of light scattered many times, without which the horizon is greenish by day."""
_NIGHT_LIGHT = np.array([0.055, 0.080, 0.145], np.float32)
_MOONLIGHT = np.array([0.125, 0.175, 0.280], np.float32)
_OVERCAST_HUE = np.array([0.92, 1.01, 1.11], np.float32)
_FAR_BLUE = np.array([0.55, 0.78, 1.15], np.float32)
_GROUND_ALBEDO, _SNOW_ALBEDO = np.array([0.17, 0.17, 0.12], np.float32), 0.6
_CLOUDS_SEE_DEG = 2.5
"""How much higher the sun stands for a cloud."""
_FOG_DEPTH_M = 350.0
_FADES_BY = 2.4
"""How many times the haze has cut the light by e, at the limit of visibility."""


class Sky(NamedTuple):
    heavens: Heavens
    table: F32
    """Laid out as `atmosphere.clear_sky`."""
    to_light: Vector
    key_light: F32
    """Of the sun, or after dusk the moon."""
    from_above: F32
    from_below: F32
    from_sunward: F32
    """How much more of the sky's light falls on a wall that faces the sun than on the average wall."""
    cloud_lit: F32
    cloud_shade: F32
    sun_disc: F32
    haze_tint: F32
    """The colour of a little haze, as a share of that of a great deal."""
    haze_pm: float
    darkness: float
    """0 by day and 1 at night."""

    @property
    def to_sun(self) -> Vector:
        return self.heavens.to_sun


def ramp(value: float, start: float, end: float) -> float:
    """From 0 to 1, easing in and out."""
    share = min(max((value - start) / (end - start), 0.0), 1.0)
    return share * share * (3 - 2 * share)


def sky_at(heavens: Heavens, air: Air) -> Sky:
    altitude_deg = math.degrees(math.asin(heavens.to_sun[1]))
    sky_level, light_level, sun_level, cloud_level = (
        float(np.interp(altitude_deg, _LEVELS[0], y)) for y in _LEVELS[1:]
    )
    moon = ramp(heavens.to_moon[1], -0.01, 0.1) * heavens.moon_lit * ramp(altitude_deg, -2, -9)
    night = ramp(altitude_deg, 0, -9) * (0.8 + 0.3 * moon)
    haze_pm = _FADES_BY / air.visibility_m
    fog = 1 - math.exp(-(haze_pm - _FADES_BY / CLEAREST_M) * _FOG_DEPTH_M)
    grey = 1 - (1 - ramp(air.cloud, 0.55, 0.97)) * (1 - 0.9 * fog)

    table = _exposed(clear_sky(max(altitude_deg, _DEEPEST_TWILIGHT_DEG)))
    above = _paler(mean_over_sky(table, 2 * RISE), 0.5) * light_level + _NIGHT_LIGHT * night
    sunward = mean_over_sky(table, SUNWARD * np.sqrt(1 - RISE**2)) * light_level * (1 - grey)
    sun_hue = _paler(sun_colour(max(altitude_deg, 1.0)), 0.12)
    above += sun_hue * (0.05 * sun_level * ramp(altitude_deg, 20, 4))  # The golden air round a low sun.
    key, to_light = (sun_hue * sun_level, heavens.to_sun) if sun_level else (_MOONLIGHT * moon, heavens.to_moon)
    table = table * (sky_level * (1 + _PALE_HORIZON * ramp(altitude_deg, 3, 20))) + _NIGHT_SKY * night

    # Cloud turns the sun's light into light from all round.
    gloom = (above + 0.42 * key * max(to_light[1], 0)) * (1 - 0.15 * air.rain + 0.3 * air.lying)
    gloom += (float(gloom @ _LUMINANCE) * _OVERCAST_HUE - gloom) * (0.92 - 0.6 * min(night, 1))
    murk = gloom * (0.55 + 0.3 * fog) * (1 - 0.7 * min(night, 1))
    veil = 1 - (1 - grey) * np.exp(-(haze_pm - _FADES_BY / CLEAREST_M) * _FOG_DEPTH_M / (RISE[..., None] + 0.03))
    table += (murk - table) * veil
    above += (gloom - above) * grey
    key = key * (1 - grey)
    albedo = _GROUND_ALBEDO + (_SNOW_ALBEDO - _GROUND_ALBEDO) * air.lying
    lit = _paler(sun_colour(max(altitude_deg + _CLOUDS_SEE_DEG, 0.5)), 0.1) * cloud_level
    shade = 0.72 * mean_over_sky(table) + 0.13 * lit
    lit += shade * 0.5 + 0.25 * _MOONLIGHT * moon
    darkness = ramp(float((above + 0.2 * key) @ _LUMINANCE), 0.44, 0.17)
    return Sky(
        heavens,
        frozen(table.astype(np.float32)),
        to_light,
        key,
        above,
        albedo * (above + key * max(to_light[1], 0)),
        sunward,
        lit + (1.45 * murk - lit) * grey,
        shade + (0.38 * murk - shade) * grey,
        sun_hue * ramp(altitude_deg, -2, 0) * (1 - grey) ** 2,
        1 + (_FAR_BLUE - 1) * (1 - max(grey, ramp(air.visibility_m, 20_000, 3000))),
        haze_pm,
        darkness,
    )


def _exposed(table: F32) -> F32:
    """With a mean brightness of 1, and its highlights held back so that the sunset keeps its colours."""
    table = table / (mean_over_sky(table) @ _LUMINANCE)
    table /= (1 + (table @ _LUMINANCE)[..., None] / 1.5) ** 0.55
    return np.asarray(table / (mean_over_sky(table) @ _LUMINANCE))


def _paler(colour: F32, share: float) -> F32:
    """With a brightness of 1, and that share of the way to white."""
    return np.asarray(colour / (colour @ _LUMINANCE) * (1 - share) + share)
