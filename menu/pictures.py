"""Reads the pictures that the menu shows: its own, a route's and a save's. One that is broken is simply not shown."""

import contextlib
import functools
import io
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageFilter

from common.arrays import U8
from common.errors import ContentError
from common.warnings_log import collecting
from msts.content import find_texture
from msts.route import Route
from msts.texture import read_texture

OWN_PICTURE = Path(__file__).with_name("backdrop.jpg")

_LARGEST_PX = 1920
_FILLS_A_WINDOW_PX = 1200
_BLURRED_PX = 96
_LARGEST_THUMBNAIL_PX = 1024


@dataclass(frozen=True, eq=False)
class Picture:
    rgba: U8

    @property
    def aspect(self) -> float:
        return float(self.rgba.shape[1] / self.rgba.shape[0])


class Backdrop(NamedTuple):
    sharp: Picture
    blurred: Picture

    @property
    def fills_a_window(self) -> bool:
        """Most routes' pictures were made for a screen of 640 by 480."""
        return bool(self.sharp.rgba.shape[1] >= _FILLS_A_WINDOW_PX)


@functools.cache
def own_backdrop() -> Backdrop:
    with Image.open(OWN_PICTURE) as image:
        return _backdrop(image.convert("RGB"))


def route_backdrop(folder: Path, route: Route) -> Backdrop | None:
    for name in filter(None, (route.wide_loading_screen, route.loading_screen, route.graphic, "load.ace")):
        if file := find_texture(name, [folder]):
            with collecting(), contextlib.suppress(ContentError):
                return _backdrop(Image.fromarray(read_texture(file).rgba()).convert("RGB"))
    return None


@functools.lru_cache(32)
def thumbnail(jpeg: bytes) -> Picture | None:
    """Of a save."""
    with contextlib.suppress(OSError, ValueError, Image.DecompressionBombError):
        image = Image.open(io.BytesIO(jpeg), formats=["JPEG"])
        return _picture(image) if max(image.size) <= _LARGEST_THUMBNAIL_PX else None
    return None


def _backdrop(image: Image.Image) -> Backdrop:
    image.thumbnail((_LARGEST_PX, _LARGEST_PX))
    small = image.resize((_BLURRED_PX, max(_BLURRED_PX * image.height // image.width, 1)), Image.Resampling.BOX)
    return Backdrop(_picture(image), _picture(small.filter(ImageFilter.GaussianBlur(2.5))))


def _picture(image: Image.Image) -> Picture:
    return Picture(np.asarray(image.convert("RGBA")))
