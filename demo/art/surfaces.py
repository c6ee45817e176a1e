"""Textures that tile: grass, fields, the ground's fine grain, asphalt, water, ballast and rail."""

import functools

import numpy as np
from PIL import Image, ImageDraw

from common.arrays import F32
from demo.art.noise import Colour, clouds, mix, picture, ramp, seeded, shade

GRASS: Colour = (96, 118, 56)
PASTURE: Colour = (98, 130, 56)
MEADOW: Colour = (124, 136, 66)
BARLEY: Colour = (168, 156, 88)
CROP: Colour = (80, 112, 54)
ASPHALT: Colour = (92, 92, 94)
STREET: Colour = (112, 110, 108)
PAVEMENT: Colour = (140, 134, 124)
CINDERS: Colour = (112, 102, 90)

BED_WIDTH_M = 6.4
BED_LENGTH_M = 5.2
"""What one repeat of the ballast texture covers."""

_GROUND_PX = 256
_SLEEPERS = 8
_SNOW_LEVELS = [
    round(level) for tint in (0.96, 0.98, 1) for level in tint * np.interp(range(256), (40, 100), (120, 236))
]


@functools.cache
def _rough_grass() -> F32:
    colours = mix(GRASS, (120, 126, 66), 0.6 * ramp(clouds("dry", _GROUND_PX, 70, 3), -0.3, 2.0))
    colours = mix(colours, (72, 100, 48), 0.6 * ramp(clouds("lush", _GROUND_PX, 40, 2), 0.2, 2.2))
    return shade(colours, 1 + 0.04 * clouds("tussocks", _GROUND_PX, 8, 1))


def grass() -> Image.Image:
    return picture(_rough_grass())


def field(colour: Colour, rows: float) -> Image.Image:
    """A field inside a ragged margin of rough grass. `rows` is how strongly the tractor's lines show."""
    pixels = np.arange(_GROUND_PX)
    to_edge = np.minimum(pixels, pixels[::-1])
    inside = ramp(np.minimum.outer(to_edge, to_edge) + clouds("margin", _GROUND_PX, 40, 3), 3, 12)
    stripes = np.sin(pixels * 2 * np.pi / 8) * 0.5 - (pixels % 32 == 16)
    gain = 1 + 0.035 * clouds(f"field {colour}", _GROUND_PX, 90, 1) + rows * stripes
    return picture(mix(_rough_grass(), shade(colour, gain), inside))


def detail() -> Image.Image:
    """Thousands of short blades over soft clumps."""
    size, count = 512, 30_000
    random = seeded("blades")
    grain = 0.35 * clouds("clumps", size, 90, 6) + 0.45 * clouds("thatch", size, 8, 1)
    roots, angles, tones = random.uniform(0, size, (2, count)), random.uniform(0, 7, count), random.normal(0, 1, count)
    for step in range(7):
        rows, columns = (roots + step * np.stack([np.sin(angles), np.cos(angles)])).astype(int) % size
        grain[rows, columns] += 0.5 * tones
    return picture(128 + 17 * (grain - grain.mean()) / grain.std()).convert("RGB")


def under_snow(image: Image.Image) -> Image.Image:
    """Only what is dark shows through."""
    return image.convert("L").convert("RGB").point(_SNOW_LEVELS)


def plain() -> Image.Image:
    return picture(shade((146, 142, 134), 1 + 0.015 * clouds("plain", 64, 32, 1)))


def road() -> Image.Image:
    across = (np.arange(128) + 0.5) / 128
    wheel_tracks = np.exp(-(((np.abs(across - 0.5) - 0.22) / 0.09) ** 2))
    return picture(shade(ASPHALT, 1 + 0.04 * clouds("asphalt", 128, 64, 1, 1.6) - 0.07 * wheel_tracks))


def water() -> Image.Image:
    ripples = clouds("ripples", 256, 20, 3)
    slopes = ripples - np.roll(ripples, 1, axis=0) + 0.4 * clouds("swell", 256, 100, 14)
    return picture(mix((30, 58, 66), (78, 112, 120), ramp(slopes, -1.8, 2.8)))


@functools.cache
def ballast() -> Image.Image:
    """The track bed from above, with u across and v along: stones, sleepers and chairs, fading to a weedy cess."""
    size = 512
    across_m = np.abs((np.arange(size) + 0.5) / size - 0.5) * BED_WIDTH_M
    image = _stones(size)
    _lay_sleepers(image)
    colours = shade(np.asarray(image), 1 + 0.05 * clouds("ballast", size, 200, 1, 1.5))
    colours = mix(colours, (92, 66, 48), 0.45 * np.exp(-(((across_m - 0.75) / 0.24) ** 2)))
    colours = shade(colours, 1 - 0.45 * np.exp(-(((across_m - 0.75) / 0.1) ** 2)) - 0.14 * ramp(across_m, 0.5, 0))
    weeds = ramp(across_m + 0.14 * clouds("weeds", size, 70, 2, 1.3), 2.35, 2.85)
    return picture(mix(colours, shade((94, 96, 62), 1 + 0.13 * clouds("cess", size, 8, 1)), weeds))


def _stones(size: int) -> Image.Image:
    count = 26_000
    random = seeded("stones")
    centres = random.integers(0, size, (2, count, 1))
    offsets = np.mgrid[-2:3, -2:3].reshape(2, 1, -1)
    within = np.hypot(*(offsets * random.uniform(0.8, 1.5, (2, count, 1)))) < 2.4
    tints = shade(mix((138, 134, 130), (140, 122, 104), random.random(count)), random.normal(1, 0.17, count))
    lit = shade(tints[:, None], 1 - 0.06 * offsets.sum(axis=0))
    colours = np.full((size, size, 3), (62, 56, 50), np.float32)
    rows, columns = (centres + offsets) % size
    colours[rows[within], columns[within]] = lit[within]
    return picture(colours)


def _lay_sleepers(image: Image.Image) -> None:
    draw, random = ImageDraw.Draw(image), seeded("sleepers")
    across, along, middle = image.width / BED_WIDTH_M, image.height / BED_LENGTH_M, image.width / 2
    for index in range(_SLEEPERS):
        v = (index + 0.5) * image.height / _SLEEPERS
        left, right = middle + (np.array([-1.3, 1.3]) + random.normal(0, 0.02)) * across
        half, tone = round(0.125 * along), random.normal(1, 0.09)
        draw.rectangle((left - 2, v - half - 2, right + 2, v + half + 2), (46, 40, 36))
        for row in range(-half, half + 1):
            grain = tone * random.normal(1, 0.07)
            draw.line((left, v + row, right, v + row), (int(98 * grain), int(84 * grain), int(70 * grain)))
        for chair in (middle - 0.75 * across, middle + 0.75 * across):
            draw.rectangle((chair - 14, v - 8, chair + 14, v + 8), (74, 50, 36), (48, 34, 28))


def soft_shadow() -> Image.Image:
    """Translucent black that fades out at its sides, and more quickly at its ends."""
    from_middle = np.abs(np.linspace(-1, 1, 64))
    alpha = 165 * np.outer(ramp(from_middle, 1, 0.9), ramp(from_middle, 1, 0.6))
    return picture(np.dstack([np.full((64, 64, 3), (6, 8, 14)), alpha]))


def rail() -> Image.Image:
    """Bright steel in the left half. The right half is the rusty side, from the head down to the foot."""
    side = np.interp(np.arange(32), [0, 9, 13, 23, 31], [1.1, 1.0, 0.5, 0.7, 1.05])
    row = np.concatenate([shade((184, 186, 192), np.ones(32)), shade((104, 74, 56), side)])
    return picture(np.broadcast_to(row, (64, 64, 3)))
