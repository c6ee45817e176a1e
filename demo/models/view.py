"""Painting an elevation or a plan of a model, in metres.

A `View` paints on one or more canvases at once, such as both sides of a coach. Each canvas shows the model as seen from
outside, so lettering reads the right way on all of them.
"""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from demo.art.noise import Colour, picture, shade, toned
from demo.models.mesh import Span

_GLASS: Colour = (30, 40, 50)
_SKY_IN_GLASS: Colour = (104, 128, 150)

_Box = tuple[int, int, int, int]


@dataclass(frozen=True)
class Canvas:
    """`across` runs from the image's left edge to its right, and `up` from its bottom to its top."""

    image: Image.Image
    across: Span
    up: Span

    def pixel(self, a: float, b: float) -> tuple[int, int]:
        (left, right), (bottom, top) = self.across, self.up
        return round((a - left) / (right - left) * self.image.width), round(
            (top - b) / (top - bottom) * self.image.height
        )

    def box(self, a: Span, b: Span) -> _Box:
        (x0, y0), (x1, y1) = self.pixel(a[0], b[0]), self.pixel(a[1], b[1])
        return min(x0, x1), min(y0, y1), max(x0, x1, min(x0, x1) + 1), max(y0, y1, min(y0, y1) + 1)

    def pixels(self, metres: float) -> int:
        return max(1, round(metres * self.image.height / abs(self.up[1] - self.up[0])))


def around(centre: float, size: float) -> Span:
    return centre - size / 2, centre + size / 2


class View:
    """Coordinates are (z, y) on the sides, (x, y) on the ends and (z, x) on top."""

    def __init__(self, *canvases: Canvas) -> None:
        self._canvases = canvases

    def fill(self, a: Span, b: Span, colour: Colour, radius_m: float = 0) -> None:
        for canvas, draw in self._draws():
            left, top, right, bottom = canvas.box(a, b)
            draw.rounded_rectangle(
                (left, top, right - 1, bottom - 1), canvas.pixels(radius_m) if radius_m else 0, colour
            )

    def band(self, b: Span, colour: Colour) -> None:
        """From end to end."""
        self.fill(self._canvases[0].across, b, colour)

    def outline(self, a: Span, b: Span, colour: Colour, width_m: float = 0.02, radius_m: float = 0.05) -> None:
        for canvas, draw in self._draws():
            draw.rounded_rectangle(canvas.box(a, b), canvas.pixels(radius_m), None, colour, canvas.pixels(width_m))

    def polygon(self, points: Sequence[Span], colour: Colour) -> None:
        for canvas, draw in self._draws():
            draw.polygon([canvas.pixel(*point) for point in points], colour)

    def disc(self, a: float, b: float, radius_m: float, colour: Colour) -> None:
        for canvas, draw in self._draws():
            draw.ellipse(canvas.box(around(a, 2 * radius_m), around(b, 2 * radius_m)), colour)

    def window(self, a: Span, b: Span, frame: Colour, panes: tuple[int, int] = (1, 1), radius_m: float = 0.07) -> None:
        for canvas in self._canvases:
            _paste(canvas, canvas.box(a, b), _glass())
        for upright in np.linspace(*a, panes[0] + 1)[1:-1]:
            self.fill(around(upright, 0.045), b, frame)
        for transom in np.linspace(*b, panes[1] + 1)[1:-1]:
            self.fill(a, around(transom, 0.045), frame)
        self.outline((min(a) - 0.03, max(a) + 0.03), (b[0] - 0.03, b[1] + 0.03), frame, 0.05, radius_m)

    def grille(self, a: Span, b: Span, colour: Colour, pitch_m: float = 0.07) -> None:
        self.fill(a, b, toned(colour, 0.3))
        for slat in np.arange(b[0], b[1] - pitch_m / 2, pitch_m):
            self.fill(a, (slat, slat + pitch_m / 2), colour)
        self.outline(a, b, toned(colour, 1.15), 0.025, 0.03)

    def text(self, a: float, b: float, words: str, height_m: float, colour: Colour) -> None:
        """Centred on (a, b)."""
        letters = _lettering(words)
        for canvas in self._canvases:
            box = canvas.box(around(a, height_m * letters.width / letters.height), around(b, height_m))
            canvas.image.paste(colour, box, letters.resize((box[2] - box[0], box[3] - box[1])))

    def cover(self, pattern: Image.Image, repeat_m: float) -> None:
        """Tiles a square pattern over everything."""
        for canvas in self._canvases:
            left, top, right, bottom = canvas.box((0, repeat_m), (0, repeat_m))
            tile = pattern.resize((right - left, bottom - top), Image.Resampling.BILINEAR)
            for x in range(0, canvas.image.width, tile.width):
                for y in range(0, canvas.image.height, tile.height):
                    canvas.image.paste(tile, (x, y))

    def shadow(self, a: Span, b: Span, depth: float) -> None:
        """Darkens by `depth` at the top of the rectangle, fading to nothing at its foot."""
        for canvas in self._canvases:
            box = canvas.box(a, b)
            fade = picture(np.linspace(255 * depth, 0, 16)[:, None])
            canvas.image.paste((8, 10, 16), box, fade.resize((box[2] - box[0], box[3] - box[1])))

    def _draws(self) -> Iterator[tuple[Canvas, ImageDraw.ImageDraw]]:
        return ((canvas, ImageDraw.Draw(canvas.image)) for canvas in self._canvases)


def _paste(canvas: Canvas, box: _Box, image: Image.Image) -> None:
    canvas.image.paste(image.resize((box[2] - box[0], box[3] - box[1]), Image.Resampling.BILINEAR), box)


@functools.cache
def _glass() -> Image.Image:
    down, across = np.mgrid[0:1:16j, 0:1:16j]
    reflection = np.clip(0.8 - 1.3 * down + 0.2 * across, 0, 1)
    return picture(shade(_GLASS, 1 - reflection) + shade(_SKY_IN_GLASS, reflection))


@functools.cache
def _lettering(words: str) -> Image.Image:
    font = ImageFont.load_default(64)
    image = Image.new("L", (int(font.getlength(words)) + 16, 96))
    ImageDraw.Draw(image).text((8, 4), words, 255, font, stroke_width=1.5)
    return image.crop(image.getbbox())
