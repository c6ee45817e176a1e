"""The colour of a clear sky and of sunlight, from scattering by air and dust and absorption by ozone.

`clear_sky` is a small table of radiance for a sun of unit strength. Its rows go up from the horizon by the square root
of the sine of altitude, and its columns round from the sun by the sine of half the angle, so both are closest where
the sky changes most. A table takes milliseconds, so they are made a degree of the sun's altitude apart, and mixed.
"""

import functools
import math

import numpy as np

from common.arrays import F32

ROWS, COLUMNS = 32, 16
RISE = np.linspace(0, 1, ROWS, dtype=np.float32)[:, None] ** 2
"""The sine of each row's altitude."""
SUNWARD = 1 - 2 * np.linspace(0, 1, COLUMNS, dtype=np.float32) ** 2
"""The cosine of each column's bearing from the sun."""

_EARTH_KM, _TOP_KM, _EYE_KM = 6360.0, 60.0, 0.3
_AIR_PKM = np.array([6.2e-3, 13.8e-3, 33e-3], np.float32)
_OZONE_PKM = np.array([2.3e-3, 2.7e-3, 0.12e-3], np.float32)
_DUST_PKM = 12e-3
_AIR_HEIGHT_KM, _DUST_HEIGHT_KM, _OZONE_HEIGHT_KM, _OZONE_SPREAD_KM = 8.0, 1.2, 25.0, 15.0
_DUST_FORWARD = 0.72
_SCATTERED_AGAIN = 1.0
"""The share of the sky's mean radiance that lights the air a second time."""
_STEPS = np.linspace(0, 1, 17, dtype=np.float32) ** 2
_LOWEST_SUN = -0.25
_HEIGHTS, _SLOPES = 24, 96


def clear_sky(sun_altitude_deg: float) -> F32:
    """(ROWS, COLUMNS, 3)."""
    below = math.floor(sun_altitude_deg)
    lower, upper = _table(below), _table(below + 1)
    return np.asarray(lower * (upper / lower) ** np.float32(sun_altitude_deg - below))


def sun_colour(sun_altitude_deg: float) -> F32:
    """The share of each colour that gets through."""
    height_km, slope = np.array([[_EYE_KM], [math.sin(math.radians(sun_altitude_deg))]], np.float32)
    return np.asarray(_sunlight_at(height_km, slope)[0])


@functools.lru_cache(4)
def _table(sun_altitude_deg: int) -> F32:
    sun_up, sun_out = math.sin(math.radians(sun_altitude_deg)), math.cos(math.radians(sun_altitude_deg))
    cosine = (RISE * sun_up + np.sqrt(1 - RISE**2) * SUNWARD * sun_out)[..., None]
    along_km, height_km, step_km = _rays(np.array([[_EYE_KM]], np.float32), RISE)
    air, dust, thickness = _matter(height_km, step_km)
    seen = np.exp(thickness - np.cumsum(thickness, axis=-2)) * -np.expm1(-thickness) / thickness
    # The sun stands higher over places that lie towards it.
    slope = ((_EARTH_KM + _EYE_KM) * sun_up + along_km[:, None] * cosine) / (_EARTH_KM + height_km[:, None])
    lit = _sunlight_at(height_km[:, None], slope)
    by_air, by_dust = (np.einsum("rcsk,rsk->rck", lit, seen * each) for each in (air, dust))
    forward = (1 - _DUST_FORWARD**2) / (1 + _DUST_FORWARD**2 - 2 * _DUST_FORWARD * cosine) ** 1.5
    once = (by_air * 0.75 * (1 + cosine**2) + by_dust * forward) / (4 * math.pi)
    again = _SCATTERED_AGAIN * mean_over_sky(once) * (seen * (air + dust)).sum(axis=1, keepdims=True)
    return np.asarray(once + again + 1e-12, np.float32)


def mean_over_sky(table: F32, weights: F32 | float = 1.0) -> F32:
    """Of a table times `weights`, by solid angle."""
    return np.asarray((_solid_angles() * weights).ravel() @ table.reshape(-1, 3))


@functools.cache
def _solid_angles() -> F32:
    shares = np.gradient(RISE, axis=0) * np.gradient(np.arccos(SUNWARD))
    return np.asarray(shares / shares.sum(), np.float32)


def _rays(height_km: F32, slope: F32) -> tuple[F32, F32, F32]:
    """The distance, height and length of each step out to space. The arguments' last axis has length 1."""
    radius_km = _EARTH_KM + height_km
    length_km = np.sqrt((_EARTH_KM + _TOP_KM) ** 2 - radius_km**2 * (1 - slope**2) + 1) - radius_km * slope
    along_km = length_km * (_STEPS[1:] + _STEPS[:-1]) / 2
    heights_km = np.sqrt(radius_km**2 + along_km * (along_km + 2 * radius_km * slope)) - _EARTH_KM
    return along_km, heights_km, length_km * np.diff(_STEPS)


def _matter(height_km: F32, step_km: F32) -> tuple[F32, F32, F32]:
    """The optical thickness of each step's air, of its dust, and of all that is in it, by colour."""
    height_km, step_km = np.maximum(height_km, -5)[..., None], step_km[..., None]
    air = np.exp(-height_km / _AIR_HEIGHT_KM) * step_km * _AIR_PKM
    dust = np.exp(-height_km / _DUST_HEIGHT_KM) * step_km * _DUST_PKM
    ozone = np.maximum(1 - np.abs(height_km - _OZONE_HEIGHT_KM) / _OZONE_SPREAD_KM, 0) * step_km * _OZONE_PKM
    return air, dust, air + dust + ozone


@functools.cache
def _thickness_to_sun() -> F32:
    """By height and by the sine of the sun's altitude, each as the square root of its share of the range."""
    height_km = _TOP_KM * np.linspace(0, 1, _HEIGHTS, dtype=np.float32)[:, None, None] ** 2
    slope = _LOWEST_SUN + (1 - _LOWEST_SUN) * np.linspace(0, 1, _SLOPES, dtype=np.float32)[:, None] ** 2
    return np.asarray(np.minimum(_matter(*_rays(height_km, slope)[1:])[2].sum(axis=-2), 40).reshape(-1, 3))


def _sunlight_at(height_km: F32, slope: F32) -> F32:
    row = np.rint(np.sqrt(np.clip(height_km / _TOP_KM, 0, 1)) * (_HEIGHTS - 1)).astype(np.intp)
    column = np.sqrt(np.clip((slope - _LOWEST_SUN) / (1 - _LOWEST_SUN), 0, 0.9999)) * (_SLOPES - 1)
    index, thickness = row * _SLOPES + column.astype(np.intp), _thickness_to_sun()
    before, after = thickness.take(index, axis=0), thickness.take(index + 1, axis=0)
    return np.asarray(np.exp((before - after) * (column % 1)[..., None] - before))
