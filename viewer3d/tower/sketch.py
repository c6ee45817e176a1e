"""A drawing that is made on the updater and painted on the render thread: a list of strokes, in points on the screen.

Sketches are kept until what they show changes, so most frames only paint.
"""

import functools
import unicodedata
from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from imgui_bundle import imgui
from PIL import ImageFont

from common.arrays import F64
from common.wording import folded
from viewer3d.panels.drawing import Canvas
from viewer3d.ui import theme
from viewer3d.ui.box import Box, Point
from viewer3d.ui.map_lines import Packed, add_segments
from viewer3d.ui.theme import Colour, packed

_MEASURED_PX, _DOTS = 200, "\N{HORIZONTAL ELLIPSIS}"
_LIST = imgui.ImDrawList
_packed = functools.cache(packed)
_widths: dict[tuple[str, float, bool], float] = {}

_Stroke = tuple[Callable[..., object], tuple[Any, ...]]


@functools.cache
def _face() -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(theme.SIGNS.with_name("Roboto") / "Roboto-Bold.ttf", _MEASURED_PX)


@functools.lru_cache(4096)
def _advance(letter: str) -> float:
    """As a share of the line's height, which is what imgui calls the size."""
    return 0.9 if unicodedata.category(letter) == "Co" else _face().getlength(letter) / sum(_face().getmetrics())


@functools.lru_cache(4096)
def width_pt(text: str, size_pt: float) -> float:
    """Enough for bold type too. Only the render thread may ask imgui."""
    return round(size_pt) * sum(map(_advance, text))


@functools.lru_cache(4096)
def shortened(text: str, room_pt: float, size_pt: float) -> str:
    if width_pt(text, size_pt) <= room_pt:
        return text
    fitting = bisect_right(list(accumulate(map(_advance, text))), room_pt / round(size_pt) - _advance(_DOTS))
    return text[: max(fitting, 1)].rstrip() + _DOTS


def wrapped(text: str, room_pt: float, size_pt: float) -> list[str]:
    def fits(words: str) -> bool:
        return width_pt(words, size_pt) <= room_pt

    return [line for paragraph in text.splitlines() for line in folded(paragraph.split(" "), fits)]


class Sheet(NamedTuple):
    """Finished sketches, each clipped to its box."""

    layers: tuple[tuple[Box, tuple[_Stroke, ...]], ...]

    def paint(self, canvas: Canvas) -> None:
        pen, fonts = imgui.get_background_draw_list(), imgui.get_io().fonts.fonts
        faces = fonts[0], fonts[1]
        for box, strokes in self.layers:
            pen.push_clip_rect(*box.corners, True)
            for draw, arguments in strokes:
                if draw is _write:
                    _write(pen, canvas, faces, *arguments)
                else:
                    draw(pen, *arguments)
            pen.pop_clip_rect()


class Sketch:
    def __init__(self, box: Box) -> None:
        self.box = box
        self._strokes: list[_Stroke] = []
        self._runs: list[tuple[F64, Packed, F64]] = []

    def finished(self) -> tuple[Box, tuple[_Stroke, ...]]:
        self._join_runs()
        return self.box, tuple(self._strokes)

    def lines(self, segments_pt: F64, colour: Colour, width: float) -> None:
        """(4, n). Those of successive calls are painted as one mesh."""
        count = segments_pt.shape[1]
        self._runs.append((segments_pt, np.full(count, _packed(colour), np.uint32), np.full(count, width)))

    def line(self, start: Point, end: Point, colour: Colour, width: float = 1.0) -> None:
        self._add(_LIST.add_line, imgui.ImVec2(*start), imgui.ImVec2(*end), _packed(colour), width)

    def fill(self, box: Box, colour: Colour, rounding: float = 0.0) -> None:
        self._add(_LIST.add_rect_filled, *(imgui.ImVec2(*corner) for corner in box.corners), _packed(colour), rounding)

    def framed(self, box: Box, colour: Colour, edge: Colour, rounding: float = 4.0) -> None:
        self.fill(box, edge, rounding)
        self.fill(box.inset(1.5), colour, max(rounding - 1, 0))

    def disc(self, middle: Point, radius: float, colour: Colour) -> None:
        self._add(_LIST.add_circle_filled, imgui.ImVec2(*middle), radius, _packed(colour))

    def ring(self, middle: Point, radius: float, colour: Colour, width: float = 2.0) -> None:
        self._add(_LIST.add_circle, imgui.ImVec2(*middle), radius, _packed(colour), 0, width)

    def arrow(self, middle: Point, size: float, facing: int, colour: Colour) -> None:
        x, y = middle
        corners = (
            (x + facing * size, y),
            (x - facing * size * 0.8, y + facing * size),
            (x - facing * size * 0.8, y - facing * size),
        )
        self._add(_LIST.add_triangle_filled, *(imgui.ImVec2(*corner) for corner in corners), _packed(colour))

    def text(
        self,
        at: Point,
        text: str,
        colour: Colour,
        size_pt: float,
        *,
        align: float = 0,
        bold: bool = False,
    ) -> None:
        """`at` is level with the middle of the letters. `align` is 0 to start there, 0.5 to centre and 1 to end."""
        size_pt = round(size_pt)
        self._add(_write, at[0], at[1] - size_pt / 2, text, _packed(colour), size_pt, align, bold)

    def _add(self, draw: Callable[..., object], *arguments: object) -> None:
        self._join_runs()
        self._strokes.append((draw, arguments))

    def _join_runs(self) -> None:
        if self._runs:
            self._strokes.append(
                (add_segments, tuple(np.concatenate(each, axis=-1) for each in zip(*self._runs, strict=True)))
            )
            self._runs = []


def _write(pen: imgui.ImDrawList, canvas: Canvas, faces: tuple[imgui.ImFont, ...], *stroke: Any) -> None:
    x, y, text, colour, size_pt, align, bold = stroke
    if align:
        if (key := (text, size_pt, bold)) not in _widths:
            if len(_widths) > 4096:
                _widths.clear()
            _widths[key] = canvas.measure(text, size_pt, bold=bold)[0]
        x -= align * _widths[key]
    pen.add_text(faces[bold], size_pt, (x, y), colour, text)
