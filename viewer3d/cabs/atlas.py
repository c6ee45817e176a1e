"""Packs a cab's pictures into one, and draws the few that are Footplate's own: figures, a halo and plain white.

Colours are multiplied by their alpha here, so that filtering leaves no fringe round windows and levers.
"""

from dataclasses import dataclass

import msgspec
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from common.arrays import F64, U8
from viewer3d.cabs.cab_frame import Edges

LONGEST_SIDE = 8192
FIGURES = "0123456789-.:"

_GAP, _SHELF_STEP = 2, 8
_NARROWEST = 1024
_HALO_PX = 96


class Font(msgspec.Struct, frozen=True):
    """Sizes are in heights of a figure."""

    cells: dict[str, Edges]
    advances: dict[str, float]
    margin: float
    """Round each character in its cell."""

    def width(self, text: str) -> float:
        return sum(self.advances[each] for each in text)

    def set(self, text: str, left: float, top: float, height: float) -> list[tuple[Edges, Edges]]:
        """The place of each character, and its cell."""
        margin, placed = self.margin * height, []
        for each in text:
            right = left + self.advances[each] * height
            placed.append(((left - margin, top - margin, right + margin, top + height + margin), self.cells[each]))
            left = right
        return placed


class AtlasFullError(Exception):
    pass


@dataclass
class _Shelf:
    top: int
    height: int
    filled: int = _GAP

    def suits(self, height: int) -> bool:
        return height <= self.height <= 2 * height + 4 * _SHELF_STEP


class Atlas:
    """Fills shelves from the top. Cells are given in pixels, and leave out half a pixel all round."""

    def __init__(self, widest_px: int) -> None:
        self._width = min(max(widest_px, _NARROWEST) + 2 * _GAP, LONGEST_SIDE)
        self._pictures: list[tuple[int, int, U8]] = []
        self._shelves: list[_Shelf] = []
        self._bottom = _GAP

    def add(self, pixels: U8) -> Edges:
        height, width, _ = pixels.shape
        roomy = (each for each in self._shelves if each.filled + width + _GAP <= self._width and each.suits(height))
        shelf = min(roomy, key=lambda each: each.height, default=None) or self._new_shelf(width, height)
        left, shelf.filled = shelf.filled, shelf.filled + width + _GAP
        self._pictures.append((left, shelf.top, pixels))
        return left + 0.5, shelf.top + 0.5, left + width - 0.5, shelf.top + height - 0.5

    def _new_shelf(self, width: int, height: int) -> _Shelf:
        self._shelves.append(_Shelf(self._bottom, -(-height // _SHELF_STEP) * _SHELF_STEP))
        self._width = max(self._width, width + 2 * _GAP)
        self._bottom += self._shelves[-1].height + _GAP
        if max(self._width, self._bottom) > LONGEST_SIDE:
            raise AtlasFullError
        return self._shelves[-1]

    def add_white(self) -> Edges:
        return self.add(np.full((2, 2, 4), 255, np.uint8))

    def add_halo(self) -> Edges:
        """A ring, faintly filled."""
        radius = distances_from_middle(_HALO_PX, _HALO_PX)
        light = np.exp(-(((radius - 0.86) / 0.055) ** 2)) + 0.2 * np.clip((0.95 - radius) / 0.1, 0, 1)
        return self.add(np.repeat((255 * np.minimum(light, 1)).astype(np.uint8)[..., None], 4, axis=2))

    def add_font(self, height_px: float) -> Font:
        face = ImageFont.load_default(1.4 * height_px)
        _, top, _, bottom = face.getbbox("1")
        height, margin = int(bottom - top), 2 + round(height_px / 10)
        cells, advances = {}, {}
        for each in FIGURES:
            width = round(face.getlength("0" if each.isdigit() else each) + height_px / 16)
            picture = Image.new("L", (width + 2 * margin + 1, height + 2 * margin + 1))
            at = (margin + (width - face.getlength(each)) / 2, margin - top)
            ImageDraw.Draw(picture).text(at, each, 255, face, stroke_width=height_px / 45)
            cells[each], advances[each] = self.add(np.repeat(np.asarray(picture)[..., None], 4, axis=2)), width / height
        return Font(cells, advances, margin / height)

    def pixels(self) -> U8:
        whole = np.zeros((self._bottom, self._width, 4), np.uint8)
        for left, top, pixels in self._pictures:
            whole[top : top + pixels.shape[0], left : left + pixels.shape[1]] = pixels
        return whole


def distances_from_middle(width: int, height: int) -> F64:
    """Of each pixel: 1 at the middle of each edge."""
    return np.asarray(np.hypot(np.linspace(-1, 1, width), np.linspace(-1, 1, height)[:, None]))


def part_of(whole: Edges, shares: Edges) -> Edges:
    left, top, right, bottom = whole
    width, height = right - left, bottom - top
    return left + shares[0] * width, top + shares[1] * height, left + shares[2] * width, top + shares[3] * height
