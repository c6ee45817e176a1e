"""The colours that stand for a material other than paint, and the small tiling textures of those materials."""

import functools
from collections.abc import Callable, Mapping

import numpy as np
from PIL import Image

from demo.art.noise import Colour, clouds, mix, picture, ramp, seeded, shade
from demo.models.model import Finish
from msts.material import Blend, Lighting, Material

GLASS: Colour = (40, 52, 62)
GRIME: Colour = (60, 54, 49)
COAL: Colour = (27, 27, 31)
STONE: Colour = (168, 160, 148)
BARK: Colour = (104, 80, 58)
VENEER: Colour = (150, 94, 48)
RED_MOQUETTE: Colour = (132, 38, 46)
BLUE_MOQUETTE: Colour = (36, 84, 116)
FLOORING: Colour = (84, 78, 74)
LAMP: Colour = (255, 244, 214)
FIRE: Colour = (255, 150, 48)
LIT_WALL: Colour = (250, 206, 134)
LIT_CEILING: Colour = (255, 238, 196)
LIT_SEAT: Colour = (176, 88, 66)
LIT_PANE: Colour = (226, 180, 112)
LIT_GLASS: Colour = (255, 208, 132)

_SIZE = 128


def _glass() -> Image.Image:
    return Image.new("RGBA", (8, 8), (*GLASS, 96))


def _lamplight() -> Image.Image:
    return Image.new("RGBA", (8, 8), (*LIT_GLASS, 120))


def _grime() -> Image.Image:
    dust = ramp(clouds("brake dust", _SIZE, 110, 2, 0.5), -1.2, 2.2)
    return picture(shade(mix((54, 51, 49), (78, 68, 59), dust), 1 + 0.035 * clouds("grit", _SIZE, 4, 1)))


def _lumps(colour: Colour, contrast: float) -> Image.Image:
    """Each texel belongs to the nearest of some scattered points, and is darker towards the next."""
    random = seeded("lumps")
    centres, places = random.uniform(0, _SIZE, (2, 110)).astype(np.float32), np.arange(_SIZE, dtype=np.float32)[:, None]
    across, down = ((places - each + _SIZE / 2) % _SIZE - _SIZE / 2 for each in centres)
    distances = across**2 + down[:, None] ** 2
    two = np.sqrt(np.partition(distances, 1, axis=2)[..., :2])
    faces = 1 + contrast * random.uniform(-1, 1, 110)[distances.argmin(axis=2)]
    return picture(shade(colour, faces * (0.45 + 0.6 * ramp(two[..., 1] - two[..., 0], 0, 3))))


def _grain(colour: Colour, contrast: float, *, upright: bool) -> Image.Image:
    rows = np.repeat(clouds("grain", _SIZE, 14, 1)[:8], _SIZE // 8, axis=0)
    grain = np.sum([np.roll(rows, step, axis=0) for step in range(0, 32, 2)], axis=0) / 12
    return picture(shade(colour, 1 + contrast * (grain if upright else np.transpose(grain))))


def _moquette(colour: Colour) -> Image.Image:
    stripes = np.array([1.0, 1.0, 0.8, 1.0, 1.0, 1.25, 0.8, 1.25]).repeat(4)[np.arange(_SIZE) % 32]
    return picture(shade(colour, np.sqrt(np.outer(stripes, stripes)) + 0.04 * clouds("pile", _SIZE, 3, 1)))


def _flooring() -> Image.Image:
    return picture(shade(FLOORING, 1 + 0.07 * clouds("lino", _SIZE, 20, 1)))


# By colour: the texture's name and painter, and the size of a repeat in metres.
_TILED: Mapping[Colour, tuple[str, Callable[[], Image.Image], float]] = {
    GRIME: ("grime.ace", _grime, 1.7),
    COAL: ("coal_lumps.ace", lambda: _lumps((40, 40, 46), 0.5), 1.3),
    STONE: ("stone_lumps.ace", lambda: _lumps(STONE, 0.2), 1.1),
    BARK: ("bark.ace", lambda: _grain(BARK, 0.16, upright=False), 1.1),
    VENEER: ("veneer.ace", lambda: _grain(VENEER, 0.05, upright=True), 0.9),
    RED_MOQUETTE: ("red_moquette.ace", lambda: _moquette(RED_MOQUETTE), 0.3),
    BLUE_MOQUETTE: ("blue_moquette.ace", lambda: _moquette(BLUE_MOQUETTE), 0.3),
    FLOORING: ("flooring.ace", _flooring, 0.8),
}
_GLOWING = Material(lighting=Lighting.FULL_BRIGHT)

FINISHES: Mapping[Colour, Finish] = {
    **{colour: Finish(Material(name), repeat_m) for colour, (name, _, repeat_m) in _TILED.items()},
    **dict.fromkeys((LAMP, FIRE), Finish(_GLOWING)),
    **dict.fromkeys((LIT_WALL, LIT_CEILING, LIT_SEAT, LIT_PANE), Finish(_GLOWING, night_only=True)),
    GLASS: Finish(Material("glass.ace", Blend.ALPHA, lighting=Lighting.GLOSSY)),
    LIT_GLASS: Finish(Material("lamplight.ace", Blend.ALPHA, lighting=Lighting.FULL_BRIGHT), night_only=True),
}
TEXTURES: Mapping[str, Callable[[], Image.Image]] = {
    "glass.ace": _glass,
    "lamplight.ace": _lamplight,
    **{name: functools.cache(paint) for name, paint, _ in _TILED.values()},
}
