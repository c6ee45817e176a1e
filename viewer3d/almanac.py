"""Where the sun, the moon and the stars are, from the short series of the Astronomical Almanac.

They are good to about a hundredth of a degree for the sun and a third for the moon. Time is counted in days from noon
at Greenwich on 1 January 2000. A run has a season but no date, so `day_of` gives it one, on which the moon is up for
most of the night, and takes its clock as local mean time.
"""

import math
from datetime import date
from typing import NamedTuple

from common.clock import DAY_S
from common.conditions import Season

Vector = tuple[float, float, float]

_DATES = {
    Season.SPRING: date(2024, 4, 19),
    Season.SUMMER: date(2024, 7, 21),
    Season.AUTUMN: date(2024, 10, 15),
    Season.WINTER: date(2024, 1, 21),
}
_SIX_MOONS_DAYS = 177
_OBLIQUITY_R = math.radians(23.436)
_MOON_PARALLAX_R = math.radians(0.95)
# Terms of a sum of sines, in degrees: amplitude, phase, and rate per Julian century.
_SUN_LONGITUDE = ((1.915, 357.528, 35999.05), (0.020, 355.056, 71998.1))
_MOON_LONGITUDE = (
    (6.29, 135.0, 477198.87),
    (-1.27, 259.3, -413335.36),
    (0.66, 235.7, 890534.22),
    (0.21, 269.9, 954397.74),
    (-0.19, 357.5, 35999.05),
    (-0.11, 186.5, 966404.03),
)
_MOON_LATITUDE = (
    (5.13, 93.3, 483202.02),
    (0.28, 228.2, 960400.89),
    (-0.28, 318.3, 6003.15),
    (-0.17, 217.6, -407332.21),
)


class Heavens(NamedTuple):
    """Directions are east, up and north."""

    to_sun: Vector
    to_moon: Vector
    axes: tuple[Vector, Vector, Vector]
    """To the equator at 0 and 6 hours of right ascension, and to the north pole."""

    @property
    def moon_lit(self) -> float:
        """The share of its disc."""
        return (1 - sum(s * m for s, m in zip(self.to_sun, self.to_moon, strict=True))) / 2


def day_of(season: Season, clock_s: float, latitude_r: float, longitude_r: float) -> float:
    midnight = (_DATES[season] - date(2000, 1, 1)).days - 0.5 + _SIX_MOONS_DAYS * (latitude_r < 0)
    return midnight + clock_s / DAY_S - longitude_r / math.tau


def heavens_at(day: float, latitude_r: float, longitude_r: float) -> Heavens:
    sidereal_r = math.radians(280.46062 + 360.98564737 * day) + longitude_r
    sin_l, cos_l = math.sin(latitude_r), math.cos(latitude_r)
    sin_t, cos_t = math.sin(sidereal_r), math.cos(sidereal_r)
    axes = (-sin_t, cos_t * cos_l, -cos_t * sin_l), (cos_t, sin_t * cos_l, -sin_t * sin_l), (0.0, sin_l, cos_l)
    centuries = day / 36525
    sun_deg = 280.460 + 36000.771 * centuries + _sum(_SUN_LONGITUDE, centuries)
    moon_deg = 218.32 + 481267.881 * centuries + _sum(_MOON_LONGITUDE, centuries)
    east, up, north = _direction(axes, moon_deg, _sum(_MOON_LATITUDE, centuries))
    up -= _MOON_PARALLAX_R  # It is seen from the ground, not from the middle of the earth.
    length = math.hypot(east, up, north)
    return Heavens(_direction(axes, sun_deg, 0.0), (east / length, up / length, north / length), axes)


def _sum(terms: tuple[Vector, ...], centuries: float) -> float:
    return sum(size * math.sin(math.radians(phase + rate * centuries)) for size, phase, rate in terms)


def _direction(axes: tuple[Vector, Vector, Vector], longitude_deg: float, latitude_deg: float) -> Vector:
    """From a place on the ecliptic."""
    along_r, above_r = math.radians(longitude_deg), math.radians(latitude_deg)
    x, y, z = math.cos(above_r) * math.cos(along_r), math.cos(above_r) * math.sin(along_r), math.sin(above_r)
    sin_e, cos_e = math.sin(_OBLIQUITY_R), math.cos(_OBLIQUITY_R)
    y, z = y * cos_e - z * sin_e, y * sin_e + z * cos_e
    east, up, north = (x * a + y * b + z * c for a, b, c in zip(*axes, strict=True))
    return east, up, north
