"""The flat things in a cab: walls, panels and dial faces, each with a picture of its own to paint on.

Places on a plate are in millimetres from its mount, with y up.
"""

import math
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageChops, ImageDraw

from common.arrays import F32, F64
from common.fonts import font
from demo.art.noise import Colour, clouds, picture, ramp, seeded, toned
from demo.cabs.finishes import BLACK, INK, IVORY, WHITE, Finish
from demo.cabs.space import Mount

Size = tuple[float, float]

_NOISE_PX = 512
_OVERSAMPLING = 3


class Plate:
    def __init__(self, mount: Mount, outline: F64, finish: Finish, px_per_mm: float, holes: Sequence[F64] = ()) -> None:
        self.mount, self.finish, self.px_per_mm = mount, finish, px_per_mm
        self._loops = [outline, *holes]
        margin = 1.5 / px_per_mm
        self._left, self._top = float(outline[:, 0].min()) - margin, float(outline[:, 1].max()) + margin
        width, height = np.ceil((np.ptp(outline, axis=0) + 2 * margin) * px_per_mm).astype(int).tolist()
        self.image = Image.new("RGB", (width, height), finish.colour)

    def triangles(self) -> F64:
        """(triangles, 3, 2): the plate cut into upright strips, each filled between alternate edges."""
        edges = np.concatenate([np.hstack([loop, np.roll(loop, 1, axis=0)]) for loop in self._loops]).round(3).tolist()
        corners = []
        for left, right in pairwise(sorted({edge[0] for edge in edges})):
            crossings = sorted(
                (
                    [y + (y2 - y) * (at - x) / (x2 - x) for at in (left, right)]
                    for x, y, x2, y2 in edges
                    if _spans(x, x2, left)
                ),
                key=sum,
            )
            for low, high in zip(crossings[::2], crossings[1::2], strict=True):
                a, b, c, d = (left, low[0]), (right, low[1]), (right, high[1]), (left, high[0])
                corners += [(a, b, c), (a, c, d)]
        return np.array(corners)

    def pixels(self, places: ArrayLike) -> F64:
        return np.asarray((np.asarray(places) - (self._left, self._top)) * (self.px_per_mm, -self.px_per_mm))

    def grid(self, columns: int, rows: int) -> F64:
        """The middles, in the cab, of the cells into which this cuts the picture."""
        local = np.zeros((rows, columns, 3))
        local[..., 0] = self._left + (np.arange(columns) + 0.5) * self.image.width / columns / self.px_per_mm
        local[..., 1] = self._top - (np.arange(rows)[:, None] + 0.5) * self.image.height / rows / self.px_per_mm
        return self.mount.points(local)

    def patch(
        self, x: float, y: float, size: Size, colour: Colour, corner: float = 0, blur: float = 0, cover: float = 1
    ) -> None:
        width, height, corner_px, blur_px = (round(each * self.px_per_mm, 1) for each in (*size, corner, blur))
        self._stamp(x, y, _patch(width, height, corner_px, blur_px, cover), colour)

    def spot(self, x: float, y: float, radius: float, colour: Colour, blur: float = 0, cover: float = 1) -> None:
        self.patch(x, y, (2 * radius, 2 * radius), colour, radius, blur, cover)

    def shadow(self, x: float, y: float, size: Size, corner: float, blur: float = 5) -> None:
        """Where something of this size stands on the plate."""
        self.patch(x + blur * 0.15, y - blur * 0.4, size, BLACK, corner, blur, 0.75)

    def text(self, x: float, y: float, words: str, size: float, colour: Colour, widest: float = math.inf) -> None:
        """Centred, and squeezed if it is too wide."""
        self._stamp(x, y, _lettering(words, round(size * self.px_per_mm * 2), widest * self.px_per_mm), colour)

    def lines(self, lines: Iterable[ArrayLike], width: float, colour: Colour, cover: float = 1) -> None:
        paths = [self.pixels(line) for line in lines]
        every, reach = np.concatenate(paths), width * self.px_per_mm + 1
        corner = np.floor(every.min(axis=0) - reach).astype(int)
        columns, rows = ((every.max(axis=0) + reach - corner).astype(int) * _OVERSAMPLING).tolist()
        mask = Image.new("L", (columns, rows))
        pen, thickness = ImageDraw.Draw(mask), max(round(width * self.px_per_mm * _OVERSAMPLING), 1)
        for path in paths:
            pen.line(((path - corner) * _OVERSAMPLING).ravel().tolist(), round(255 * cover), thickness)
        self.image.paste(colour, tuple(corner.tolist()), mask.reduce(_OVERSAMPLING))

    def screws(
        self, places: Iterable[tuple[float, float]], radius: float = 3.2, colour: Colour = (176, 176, 172)
    ) -> None:
        for x, y in places:
            self.spot(x, y - radius * 0.25, radius * 1.2, BLACK, radius * 0.5, 0.7)
            self.spot(x, y, radius, toned(colour, 0.62))
            self.spot(x - radius * 0.2, y + radius * 0.25, radius * 0.6, toned(colour, 1.25), radius * 0.5)
            slot = np.array([math.cos(x + 3 * y), math.sin(x + 3 * y)]) * radius * 0.9
            self.lines([np.add((x, y), [-slot, slot])], radius * 0.28, INK, 0.85)

    def inset(self, x: float, y: float, size: Size, colour: Colour, corner: float = 3) -> None:
        """A thinner plate laid on this one, whose top edge catches the light."""
        self.patch(x, y - 1, (size[0] + 1, size[1] + 1), BLACK, corner, 1.5, 0.7)
        self.patch(x, y + 0.7, size, WHITE, corner, cover=0.4)
        self.patch(x, y, size, colour, corner)

    def seam(self, x: float, y: Size) -> None:
        """The upright joint between two panels."""
        self.patch(x, sum(y) / 2, (1.4, y[1] - y[0]), BLACK, cover=0.8)
        self.patch(x + 1.3, sum(y) / 2, (0.8, y[1] - y[0]), WHITE, cover=0.25)

    def label(self, x: float, y: float, words: str, width: float, ground: Colour = INK, ink: Colour = IVORY) -> None:
        self.inset(x, y, (width, 13), ground, 1.5)
        self.text(x, y, words, 9, ink, width - 5)

    def wear(self, x: float, y: float, size: Size, colour: Colour, amount: float = 0.5, cover: float = 0.8) -> None:
        """Flecks, thickest in the middle of an oval, where paint has rubbed through or dirt has gathered."""
        columns, rows = (max(round(each * self.px_per_mm), 2) for each in size)
        across, down = (np.linspace(-1, 1, count, dtype=np.float32) ** 2 for count in (columns, rows))
        specks = (
            flecks().take(np.arange(rows) + int(y), 0, mode="wrap").take(np.arange(columns) + int(x), 1, mode="wrap")
        )
        middle = np.maximum(1 - across - down[:, None], 0)
        self._stamp(x, y, picture(ramp(specks + middle * (1.5 + 3 * amount), 3, 3.9) * middle * 255 * cover), colour)

    def scratches(self, x: float, y: float, size: Size, count: int, colour: Colour = WHITE) -> None:
        random = seeded(f"scratches {x} {y}")
        for start in (x, y) + random.uniform(-0.5, 0.5, (count, 2)) * size:
            self.lines([[start, start + random.normal(0, (13, 5))]], 0.4, colour, random.uniform(0.08, 0.3))

    def weathered(self) -> Image.Image:
        """The picture under the finish's grain and grime."""
        if not self.finish.grime:
            return self.image
        tile, dirt = _dirt(self.finish.grime), Image.new("RGB", self.image.size)
        for left in range(0, dirt.width, _NOISE_PX):
            for top in range(0, dirt.height, _NOISE_PX):
                dirt.paste(tile, (left, top))
        return ImageChops.multiply(self.image, dirt)

    def _stamp(self, x: float, y: float, mask: Image.Image, colour: Colour) -> None:
        column, row = (x - self._left) * self.px_per_mm, (self._top - y) * self.px_per_mm
        self.image.paste(colour, (round(column - mask.width / 2), round(row - mask.height / 2)), mask)


def rectangle(x: Size, y: Size) -> F64:
    return np.array([(x[0], y[0]), (x[1], y[0]), (x[1], y[1]), (x[0], y[1])], np.float64)


def corners(x: float, y: float, size: Size) -> list[tuple[float, float]]:
    return [(x + across * size[0] / 2, y + up * size[1] / 2) for across in (-1, 1) for up in (-1, 1)]


@cache
def mottle() -> F32:
    return clouds("cab mottle", _NOISE_PX, 220, 6, 0.35)


def _spans(start: float, end: float, strip_left: float) -> bool:
    return (start <= strip_left) != (end <= strip_left)


@cache
def flecks() -> F32:
    return clouds("cab flecks", _NOISE_PX, 40, 2, 0.9)


@cache
def _dirt(grime: float) -> Image.Image:
    grain = seeded("cab grain").standard_normal((_NOISE_PX, _NOISE_PX), np.float32)
    return picture(255 * (1 - grime * (0.4 + 0.15 * mottle() + 0.05 * flecks() + 0.09 * grain))).convert("RGB")


@cache
def _patch(width: float, height: float, corner: float, blur: float, cover: float) -> Image.Image:
    def beyond(length: float) -> F32:
        count = math.ceil(length + 2 * blur + 1)
        from_middle = np.abs(np.arange(count, dtype=np.float32) - (count - 1) / 2)
        return np.asarray(np.maximum(from_middle - length / 2 + reach, 0))

    reach = max(corner, blur + 0.7)
    distance = np.sqrt(beyond(width) ** 2 + beyond(height)[:, None] ** 2) - reach
    return picture(ramp(distance, blur + 0.7, -blur - 0.7) * (255 * cover))


@cache
def _glyph(character: str, size_px: int) -> tuple[Image.Image, float]:
    """With its advance. Setting words from kept glyphs is many times quicker than having the font do it."""
    mask = Image.new("L", (size_px + 2, round(size_px * 1.4)))
    ImageDraw.Draw(mask).text((1, size_px * 1.05), character, 255, font(size_px, bold=True), "ls")
    return mask, font(size_px, bold=True).getlength(character) + size_px * 0.02


def _lettering(words: str, double_size_px: int, widest_px: float) -> Image.Image:
    glyphs = [_glyph(character, double_size_px) for character in words]
    line, pen = Image.new("L", (round(sum(advance for _, advance in glyphs)) + 2, glyphs[0][0].height)), 0.0
    for mask, advance in glyphs:
        line.paste(255, (round(pen), 0), mask)
        pen += advance
    return line.resize((round(min(line.width / 2, widest_px)), line.height // 2), Image.Resampling.HAMMING)
