"""Mipmaps for cut-outs, in which as much shows as in the full picture.

Plain averaging takes the alpha of leaves, railings and wires below the cut, so they would thin out and vanish with
distance. Here each level's alpha is scaled until the same share of its texels passes.
"""

import numpy as np
from PIL import Image

from common.arrays import U8, frozen

_CUT = 102
"""0.4, as in `texel.glsl`."""
_MOST_GAIN = 4.0
"""A sparse mesh is better gone than solid."""
_VALUES = np.arange(256)


def cut_out_levels(pixels: U8) -> tuple[U8, ...]:
    """From (height, width, 4) whose clear texels have fitting colours, down to 1 by 1."""
    height, width, _ = pixels.shape
    shown = np.count_nonzero(pixels[..., 3] >= _CUT) / (width * height)
    levels = [frozen(pixels)]
    image = Image.frombuffer("CMYK", (width, height), pixels)  # As RGBA, Pillow would blacken the clear texels.
    while width > 1 or height > 1:
        factors = min(width, 2), min(height, 2)
        width, height = max(width // 2, 1), max(height // 2, 1)
        image = image.reduce(factors, (0, 0, width * factors[0], height * factors[1]))
        level = np.array(image)
        level[..., 3] = _gain_table(image.histogram()[768:], shown * width * height).take(level[..., 3])
        levels.append(frozen(level))
    return tuple(levels)


def _gain_table(counts: list[int], wanted: float) -> U8:
    """Alpha is never lowered, so what is solid stays so."""
    faintest = 255 - int(np.abs(np.cumsum(counts[::-1]) - wanted).argmin())
    gain = min(max((_CUT + 1) / max(faintest, 1), 1.0), _MOST_GAIN)
    return np.asarray(np.minimum(_VALUES * gain, 255), np.uint8)
