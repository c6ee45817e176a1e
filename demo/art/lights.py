"""What shines at night: window panes and lamps, side by side in one texture, and the pool of light under a lamp."""

import numpy as np
from PIL import Image

from demo.art.noise import picture, ramp, shade

PANES_TEXTURE, POOL_TEXTURE = "footplate_panes.ace", "footplate_pool.ace"

_TINTS = ((255, 196, 108), (255, 170, 84), (250, 222, 160), (255, 238, 196))
CELLS = len(_TINTS)
LAMP = CELLS - 1
"""The others are windows."""
_CELL_PX = 32


def panes() -> Image.Image:
    down, across = np.mgrid[0 : 1 : _CELL_PX * 1j, -1 : 1 : _CELL_PX * 1j]
    bars, curtains = (np.abs(across) < 0.06) | (np.abs(down - 0.5) < 0.03), ramp(np.abs(across), 0.45, 0.8)
    window = (0.95 - 0.25 * down) * (1 - 0.35 * curtains) * np.where(bars, 0.2, 1)
    cells = [shade(tint, np.ones_like(window) if cell == LAMP else window) for cell, tint in enumerate(_TINTS)]
    return picture(np.hstack(cells))


def pool() -> Image.Image:
    """To be added to what lies under it."""
    from_middle = np.hypot(*np.mgrid[-1:1:64j, -1:1:64j])
    return picture(shade((150, 118, 70), ramp(from_middle, 1.0, 0.05)))
