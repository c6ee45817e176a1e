"""Repeatable random patterns, and the few operations that turn them into pictures.

Every pattern is seeded by a name, so adding one never changes another.
"""

import zlib

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from common.arrays import F32

Colour = tuple[int, int, int]


def seeded(name: str) -> np.random.Generator:
    return np.random.default_rng(zlib.crc32(name.encode()))


def clouds(name: str, size: int, coarsest: float, finest: float, roughness: float = 1.0) -> F32:
    """A square that tiles, of mean 0 and deviation 1, with features between two wavelengths in pixels.

    At a `roughness` of 1 every octave is as strong as the next; at 0 each is half as strong as the one above.
    """
    frequency = np.hypot(np.fft.fftfreq(size)[:, None], np.fft.rfftfreq(size)).astype(np.float32)
    strength = np.maximum(frequency, 1 / coarsest) ** (roughness - 2) * np.exp(-((frequency * finest / 2) ** 2))
    strength *= np.minimum(frequency * coarsest, 1) ** 2
    white = seeded(name).standard_normal((*strength.shape, 2), dtype=np.float32).view(np.complex64)[..., 0]
    pattern = np.fft.irfft2(white * strength, (size, size))
    return np.asarray(pattern / pattern.std(), np.float32)


def ramp(value: ArrayLike, start: float, end: float) -> F32:
    """Eases from 0 at `start` to 1 at `end`, which may be the lower."""
    t = np.clip((np.asarray(value, np.float32) - start) / (end - start), 0, 1)
    return np.asarray(t * t * (3 - 2 * t), np.float32)


def mix(under: ArrayLike, over: ArrayLike, share: ArrayLike) -> F32:
    """Blends colours, or arrays of them, by an array of shares."""
    base = np.asarray(under, np.float32)
    return base + (np.asarray(over, np.float32) - base) * np.asarray(share, np.float32)[..., None]


def shade(colours: ArrayLike, gain: ArrayLike) -> F32:
    return np.asarray(colours, np.float32) * np.asarray(gain, np.float32)[..., None]


def toned(colour: Colour, gain: float) -> Colour:
    """Darker or lighter."""
    red, green, blue = (min(round(channel * gain), 255) for channel in colour)
    return red, green, blue


def picture(values: ArrayLike) -> Image.Image:
    """Grey, RGB or RGBA by the array's shape, from values of 0 to 255."""
    return Image.fromarray(np.clip(np.asarray(values) + 0.5, 0, 255).astype(np.uint8))


def resized(values: ArrayLike, width: int, height: int) -> F32:
    image = Image.fromarray(np.asarray(values, np.float32))
    return np.asarray(image.resize((width, height), Image.Resampling.BICUBIC), np.float32)
