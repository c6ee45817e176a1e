"""The one texture from which clouds, ripples and the mottling of the ground are made. It tiles.

Red is billowy, and evenly spread so that a threshold gives that share of cloud. Green and blue are its slopes along
u and v, about a half. Alpha is a separate, smoother noise.
"""

import numpy as np

from common.arrays import F32, U8
from common.cache import cached

_SIDE = 512
_BILLOWS = ((16.0, 0.36), (36.0, 0.24), (80.0, 0.17))
"""Waves across the texture, and strength."""


@cached
def noise_texture() -> U8:
    waves = (np.hypot(np.fft.fftfreq(_SIDE)[:, None], np.fft.rfftfreq(_SIDE)) * _SIDE).astype(np.float32)
    random = np.random.default_rng(7)
    white = random.standard_normal((*waves.shape, 2), np.float32).view(np.complex64)[..., 0] * (waves > 0)

    def noise(spectrum: F32) -> F32:
        field = np.fft.irfft2(white * spectrum)
        return np.asarray(field / field.std())

    heaps = noise(np.minimum(waves / 5, 1) / (waves + 3) ** 2.0)
    for count, strength in _BILLOWS:
        heaps += strength * np.abs(noise(np.exp(-(((waves - count) / (0.4 * count)) ** 2))))
    heaps = (heaps - heaps.mean()) / heaps.std()
    slopes = [np.roll(heaps, -2, axis) - np.roll(heaps, 2, axis) for axis in (1, 0)]
    channels = np.tanh(0.85 * heaps), *(0.36 / each.std() * each for each in slopes), 0.4 * noise((waves + 2) ** -1.5).T
    return np.asarray(np.clip(np.stack(channels, axis=-1) * 127.5 + 128, 0, 255).astype(np.uint8))
