"""A map as a picture file, with no OpenGL: lines, dots and labels that keep clear of each other, beside a legend.

Positions are east and north, in any unit. It is drawn at twice the size and reduced, for smooth edges.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw

from common.arrays import F64
from common.fonts import font
from run.outputs import write_picture

Colour = tuple[int, int, int]

BACKGROUND, FAINT, DIM, TEXT = (16, 20, 27), (58, 66, 80), (150, 160, 175), (235, 238, 242)
COLOURS = ((255, 184, 48), (76, 190, 255), (255, 99, 110), (104, 220, 130), (200, 140, 255), (255, 140, 210))

FINE = 2
_MAP_PX, _MARGIN_PX, _LEGEND_PX, _LINE_PX = 1100, 70, 470, 24


class Chart:
    def __init__(self, title: str, points: F64, map_px: int = _MAP_PX) -> None:
        """It takes in all the points."""
        self._low, extent = points.min(axis=0), np.ptp(points, axis=0)
        self.scale = map_px / max(float(extent.max()), 1e-9)
        """Pixels to a unit."""
        width, height = (max(int(side * self.scale), _MAP_PX // 2) + 2 * _MARGIN_PX for side in extent)
        self._origin = np.array([width - extent[0] * self.scale, height + extent[1] * self.scale]) / 2
        self._image = Image.new("RGB", ((width + _LEGEND_PX) * FINE, height * FINE), BACKGROUND)
        self._draw = ImageDraw.Draw(self._image)
        self._taken: list[tuple[float, float, float, float]] = []
        self._legend_at = [width + 10, 36]
        self.legend(title, size_px=22)
        self._legend_at[1] += _LINE_PX // 2

    def line(self, points: ArrayLike, colour: Colour, width_px: float) -> None:
        pixels = self._pixels(points)
        self._draw.line(pixels, colour, max(round(width_px * FINE), 1), "curve")
        for end in (pixels[0], pixels[-1]):
            self._draw.circle(end, max(width_px * FINE / 2 - 0.5, 0), colour)

    def area(self, points: ArrayLike, colour: Colour) -> None:
        self._draw.polygon(self._pixels(points), colour, BACKGROUND, FINE)

    def dot(self, point: ArrayLike, colour: Colour, radius_px: float, text: str = "") -> None:
        (at,) = self._pixels(point)
        self._draw.circle(at, radius_px * FINE, colour, BACKGROUND, FINE)
        if text:
            self._draw.text(at, text, BACKGROUND, font(max(round(radius_px * FINE), 8), bold=True), "mm")

    def disc(self, point: ArrayLike, colour: Colour, radius_px: float) -> None:
        """A dot with no outline."""
        self._draw.circle(self._pixels(point)[0], radius_px * FINE, colour)

    def text(self, point: ArrayLike, text: str, colour: Colour, size_px: float) -> None:
        """Centred on the point, whatever else is there."""
        face = font(max(round(size_px * FINE), 4), bold=True)
        self._draw.text(self._pixels(point)[0], " ".join(text.split()), colour, face, "mm")

    def label(self, point: ArrayLike, text: str, colour: Colour = TEXT, size_px: int = 14) -> None:
        """Left out if there is no room on either side, so give the most important first."""
        ((x, y),), face = self._pixels(point), font(size_px * FINE)
        for anchor, at in (("lm", (x + 9 * FINE, y)), ("rm", (x - 9 * FINE, y))):
            left, top, right, bottom = box = self._draw.textbbox(at, text, face, anchor, stroke_width=2 * FINE)
            is_inside = left > 0 and right < self._legend_at[0] * FINE
            if is_inside and not any(left < c and a < right and top < d and b < bottom for a, b, c, d in self._taken):
                self._taken.append(box)
                self._draw.text(at, text, colour, face, anchor, stroke_width=2 * FINE, stroke_fill=BACKGROUND)
                return

    def legend(self, text: str, colour: Colour = TEXT, size_px: int = 15) -> None:
        """The next line of it, wrapped to fit."""
        face, lines = font(size_px * FINE, bold=size_px > 15), [""]
        for word in text.split():
            if lines[-1] and face.getlength(f"{lines[-1]} {word}") > (_LEGEND_PX - 30) * FINE:
                lines.append("")
            lines[-1] = f"{lines[-1]} {word}".strip()
        for line in lines:
            self._draw.text((self._legend_at[0] * FINE, self._legend_at[1] * FINE), line, colour, face)
            self._legend_at[1] += _LINE_PX * size_px // 15

    def picture(self) -> Image.Image:
        return self._image.reduce(FINE)

    def save(self, file: Path) -> None:
        write_picture(file, self.picture())

    def _pixels(self, points: ArrayLike) -> Sequence[tuple[float, float]]:
        pixels = ((np.reshape(points, (-1, 2)) - self._low) * (self.scale, -self.scale) + self._origin) * FINE
        return [(x, y) for x, y in pixels.tolist()]
