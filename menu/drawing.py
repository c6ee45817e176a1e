"""The text and shapes that the menu draws in boxes. Nothing here takes input or moves imgui's cursor."""

import math

from imgui_bundle import imgui

from common.wording import folded, legible
from viewer3d.ui import theme
from viewer3d.ui.box import Box
from viewer3d.ui.theme import Colour, font, packed

ROUNDING_PT = 10.0
GLASS: Colour = (0.055, 0.07, 0.09, 0.91)
"""Of a card that lies on the picture."""
WELL: Colour = (0.0, 0.0, 0.0, 0.33)
"""Of a place that is sunk into a card."""
PALE: Colour = (0.84, 0.87, 0.91, 1.0)


def fill(box: Box, colour: Colour, rounding: float = ROUNDING_PT, opacity: float = 1.0) -> None:
    imgui.get_window_draw_list().add_rect_filled(*box.corners, packed(colour, opacity), rounding)


def outline(box: Box, colour: Colour, thickness: float = 1.0, rounding: float = ROUNDING_PT) -> None:
    imgui.get_window_draw_list().add_rect(*box.corners, packed(colour), rounding, thickness)


def glass(box: Box) -> None:
    fill(box, GLASS)
    outline(box, (1, 1, 1, 0.09))


def shade(box: Box, first: float, last: float, *, across: bool = False) -> None:
    """Darkens what is under the box, by opacities that run from top to bottom or from left to right."""
    one, other = packed(theme.BACKGROUND, first), packed(theme.BACKGROUND, last)
    colours = (one, other, other, one) if across else (one, one, other, other)
    imgui.get_window_draw_list().add_rect_filled_multi_color(*box.corners, *colours)


def width_of(text: str, size_pt: float = theme.TEXT_PT, *, bold: bool = False) -> float:
    with font(size_pt, bold=bold):
        return imgui.calc_text_size(legible(text)).x


def line(
    box: Box, text: str, colour: Colour = theme.TEXT, size_pt: float = theme.TEXT_PT, *, bold: bool = False,
    align: float = 0.0,
) -> None:  # fmt: skip
    """One line, half way down the box, cut short with an ellipsis where it is too wide."""
    text = legible(text[:200])
    with font(size_pt, bold=bold):
        if (full_pt := imgui.calc_text_size(text).x) > box.width + 1:
            text = text[: int(len(text) * max(box.width, 0) / full_pt) + 2] + "…"
            while len(text) > 1 and imgui.calc_text_size(text).x > box.width:
                text = text[:-2] + "…"
        place = box.x + align * (box.width - imgui.calc_text_size(text).x), box.y + (box.height - size_pt) / 2
        imgui.get_window_draw_list().add_text(place, packed(colour), text)


def wrapped(text: str, width_pt: float, size_pt: float, most_lines: int, *, bold: bool = False) -> list[str]:
    """The last line holds all that is left, for `line` to cut short."""
    return folded(text[:600].split(), lambda words: width_of(words, size_pt, bold=bold) <= width_pt, most_lines)


def caption(box: Box, text: str, colour: Colour = theme.DIM) -> None:
    line(box, text.upper(), colour, 13, bold=True)


def centred(box: Box, text: str, colour: Colour, size_pt: float, *, widest_pt: float = math.inf) -> None:
    """A few lines, from the top of the box."""
    for words in wrapped(text, min(box.width, widest_pt), size_pt, 8):
        place, box = box.cut_top(round(1.3 * size_pt), 0)
        line(place, words, colour, size_pt, align=0.5)


def pill(x: float, y: float, text: str, colour: Colour, *, align: float = 0.0) -> float:
    """A small coloured label. Gives its width."""
    width_pt = width_of(text, 14, bold=True) + 16
    box = Box(x - align * width_pt, y, width_pt, 22)
    fill(box, colour, 11, 0.16)
    line(box, text, colour, 14, bold=True, align=0.5)
    return width_pt


def meter(box: Box, fraction: float, colour: Colour = theme.ACCENT) -> None:
    fill(box, (1, 1, 1, 0.16), box.height / 2)
    fill(box._replace(width=max(box.width * min(fraction, 1), box.height)), colour, box.height / 2)
