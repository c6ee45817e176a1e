"""Shaders are compiled ahead. It has a module to itself, so that its studio has drawn nothing before."""

import numpy as np

from common.conditions import Weather
from tests.viewer3d.studio import EYE, LEVEL, TILE
from viewer3d.scenery.ground import Ground


def test_it_never_shows_and_afterwards_neither_night_nor_rain_nor_a_tunnel_compiles_a_shader(studio, monkeypatch):
    studio.put("neutral.ace", (0, -2, 0), turn=LEVEL, size_m=60, lit=True)
    noon = studio.picture()
    studio.settled = True
    frames = 4 if studio.graphics.shadow_radii_m else 50  # Lit at each pixel, only the rain has a shader of its own.
    assert all((studio.picture() == noon).all() for _ in range(frames))
    monkeypatch.setattr(studio.screen.ctx, "program", None)
    studio.picture(hour=23.9, weather=Weather.RAIN)
    studio.grounds = {TILE: Ground(TILE, np.full((257, 257), EYE[1] + 20, np.float32))}
    assert studio.picture()[38, 32].max() < 30
