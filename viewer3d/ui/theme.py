"""Footplate's look: slate panels, a brass accent, Roboto and a few icons.

`Ui` applies it. Widgets take their colours from the names here, and larger or bold text from `with font(...)`.
Sizes are in points. `icons` holds Font Awesome's signs, which may be mixed into any text.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

import imgui_bundle
from imgui_bundle import imgui
from imgui_bundle.immapp import icons_fontawesome_4 as icons

__all__ = ["icons"]

Colour = tuple[float, float, float, float]

TEXT_PT = 17.0
SMALL_PT = 15.0


def _hex(rgb: int, alpha: float = 1.0) -> Colour:
    return (rgb >> 16) / 255, (rgb >> 8 & 255) / 255, (rgb & 255) / 255, alpha


BACKGROUND = _hex(0x11161C)
PANEL = _hex(0x1A212A)
CONTROL = _hex(0x27313D)
HOVERED = _hex(0x344252)
SELECTED = _hex(0x3E4A52)
LIT = _hex(0x4A3F28)
"""Behind what is chosen."""
TEXT = _hex(0xECEFF3)
DIM = _hex(0x9AA7B6)
ACCENT = _hex(0xF0B040)
ACCENT_BRIGHT = _hex(0xFFC966)
GOOD = _hex(0x6FCF8B)
CAUTION = _hex(0xF2C94C)
DANGER = _hex(0xFF7466)
CLEAR = _hex(0, 0.0)

_COLOURS: dict[Colour, str] = {
    TEXT: "text input_text_cursor",
    DIM: "text_disabled scrollbar_grab_active",
    _hex(0x11161C, 0.88): "window_bg",
    PANEL: "popup_bg title_bg title_bg_collapsed table_header_bg tab",
    CLEAR: "child_bg scrollbar_bg border_shadow resize_grip",
    CONTROL: "frame_bg button title_bg_active separator table_border_light table_border_strong",
    HOVERED: "frame_bg_hovered frame_bg_active button_hovered scrollbar_grab border tab_hovered",
    _hex(0x9AA7B6, 0.16): "header_hovered",
    _hex(0xF0B040, 0.20): "header header_active",
    SELECTED: "button_active scrollbar_grab_hovered tab_selected",
    ACCENT: "check_mark slider_grab plot_histogram plot_lines text_link tab_selected_overline",
    ACCENT_BRIGHT: "slider_grab_active nav_cursor",
    _hex(0xF0B040, 0.35): "text_selected_bg",
    _hex(0, 0.6): "modal_window_dim_bg",
}
_FONTS = Path(imgui_bundle.__file__).parent / "assets" / "fonts"
SIGNS = _FONTS / "Font_Awesome_6_Free-Solid-900.otf"
_FACES = ("Roboto/Roboto-Regular.ttf", "Roboto/Roboto-Bold.ttf")


def load_fonts(io: imgui.IO) -> None:
    merged = imgui.ImFontConfig()
    merged.merge_mode = True
    for face in _FACES:
        io.fonts.add_font_from_file_ttf(str(_FONTS / face), TEXT_PT)
        io.fonts.add_font_from_file_ttf(str(SIGNS), TEXT_PT * 0.8, merged)


def apply_theme(style: imgui.Style) -> None:
    for colour, names in _COLOURS.items():
        for name in names.split():
            style.set_color_(imgui.Col_[name], colour)
    style.font_size_base = TEXT_PT
    style.window_padding = imgui.ImVec2(14, 12)
    style.frame_padding = imgui.ImVec2(10, 7)
    style.item_spacing = imgui.ImVec2(8, 8)
    style.window_rounding = style.child_rounding = style.popup_rounding = 8
    style.frame_rounding = style.grab_rounding = style.scrollbar_rounding = style.tab_rounding = 5
    style.window_border_size = style.child_border_size = 0
    style.scrollbar_size = 12


@contextmanager
def font(size_pt: float = TEXT_PT, *, bold: bool = False) -> Iterator[None]:
    imgui.push_font(imgui.get_io().fonts.fonts[int(bold)], size_pt)
    try:
        yield
    finally:
        imgui.pop_font()


@lru_cache(4096)
def text_size(text: str, size_pt: float, bold: bool, wrap_pt: float, px_per_pt: float) -> tuple[float, float]:
    """Within a frame that is drawn at `px_per_pt`, on which it depends since letters' widths are whole pixels."""
    with font(size_pt, bold=bold):
        size = imgui.calc_text_size(text, wrap_width=wrap_pt)
    return size.x, size.y


@lru_cache(1024)
def packed(colour: Colour, opacity: float = 1.0) -> int:
    """A colour as draw lists take it."""
    red, green, blue, alpha = colour
    return imgui.color_convert_float4_to_u32((red, green, blue, alpha * opacity))
