"""Small pieces that the menu's screens are built from, in the shared theme."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TypeVar

from imgui_bundle import imgui, imgui_ctx

from viewer3d.ui import theme
from viewer3d.ui.theme import Colour, font, packed

_Value = TypeVar("_Value")

GAP_PT = 12.0
_DIALOG_FLAGS = imgui.WindowFlags_.no_title_bar | imgui.WindowFlags_.no_move | imgui.WindowFlags_.no_resize


def paragraph(text: str, colour: Colour = theme.TEXT, size_pt: float = theme.TEXT_PT, *, bold: bool = False) -> None:
    """Wrapped, and shown as written, whatever signs it holds."""
    with font(size_pt, bold=bold), imgui_ctx.push_style_color(imgui.Col_.text, imgui.ImVec4(*colour)):
        imgui.push_text_wrap_pos(0)
        imgui.text_unformatted(printable(text))
        imgui.pop_text_wrap_pos()


def printable(text: str) -> str:
    """A file name in a foreign encoding holds characters that imgui refuses."""
    return text.encode(errors="replace").decode()


def text_at(x: float, y: float, text: str, colour: Colour, width_pt: float) -> None:
    """One line, cut short with an ellipsis where it is wider than `width_pt`. Takes no room in the layout."""
    text = printable(text[:200])
    if (full_pt := imgui.calc_text_size(text).x) > width_pt:
        text = text[: int(len(text) * width_pt / full_pt) + 2] + "…"
        while len(text) > 1 and imgui.calc_text_size(text).x > width_pt:
            text = text[:-2] + "…"
    imgui.get_window_draw_list().add_text((x, y), packed(colour), text)


def button_width(label: str) -> float:
    return imgui.calc_text_size(label, hide_text_after_double_hash=True).x + 2 * imgui.get_style().frame_padding.x


def same_line_right(width_pt: float) -> None:
    """Puts the next `width_pt` of widgets at the right-hand end of this line."""
    imgui.same_line()
    imgui.set_cursor_pos_x(imgui.get_cursor_pos_x() + max(imgui.get_content_region_avail().x - width_pt, 0))


@contextmanager
def colours(**named: Colour) -> Iterator[None]:
    for name, colour in named.items():
        imgui.push_style_color(imgui.Col_[name], colour)
    try:
        yield
    finally:
        imgui.pop_style_color(len(named))


def accent_button(label: str, size: tuple[float, float] = (0, 0)) -> bool:
    bright = theme.ACCENT_BRIGHT
    with colours(button=theme.ACCENT, button_hovered=bright, button_active=bright, text=theme.BACKGROUND):
        return imgui.button(label, size)


def one_of(name: str, chosen: _Value, labels: Mapping[_Value, str]) -> _Value:
    """A row of buttons, of which the chosen one is lit."""
    with imgui_ctx.push_id(name), imgui_ctx.begin_group():
        before = chosen
        for index, (value, label) in enumerate(labels.items()):
            if index:
                imgui.same_line(spacing=3)
            with colours(**({"button": theme.LIT, "text": theme.ACCENT_BRIGHT} if value == before else {})):
                if imgui.button(label):
                    chosen = value
    return chosen


def drop_down(name: str, chosen: str, texts: Sequence[str], width_pt: float) -> str:
    imgui.set_next_item_width(width_pt)
    if imgui.begin_combo(f"##{name}", printable(chosen), imgui.ComboFlags_.height_large):
        before = chosen
        for index, text in enumerate(texts):
            if imgui.selectable(f"{printable(text).replace('##', '#')}##{index}", text == before)[0]:
                chosen = text
            if text == before:
                imgui.set_item_default_focus()
        imgui.end_combo()
    return chosen


@contextmanager
def panel(name: str, size: tuple[float, float], colour: Colour = theme.PANEL) -> Iterator[None]:
    """A rounded box. A height of 0 fits what it holds."""
    flags = imgui.ChildFlags_.always_use_window_padding | imgui.ChildFlags_.nav_flattened
    with colours(child_bg=colour):
        imgui.begin_child(name, size, flags | (0 if size[1] else imgui.ChildFlags_.auto_resize_y))
    try:
        yield
    finally:
        imgui.end_child()


@contextmanager
def dialog(title: str, size_pt: tuple[float, float]) -> Iterator[bool]:
    """Gives whether it is open, which `imgui.open_popup(title)` makes it. Escape and its Close button close it."""
    display = imgui.get_io().display_size
    imgui.set_next_window_pos((display.x / 2, display.y / 2), pivot=(0.5, 0.5))
    imgui.set_next_window_size((min(size_pt[0], display.x - 2 * GAP_PT), min(size_pt[1], display.y - 2 * GAP_PT)))
    if not imgui.begin_popup_modal(title, flags=_DIALOG_FLAGS)[0]:
        yield False
        return
    with font(theme.HEADING_PT, bold=True):
        imgui.text(title)
    same_line_right(button_width("Close"))
    is_on_top = imgui.is_window_focused(imgui.FocusedFlags_.child_windows | imgui.FocusedFlags_.no_popup_hierarchy)
    if imgui.button("Close") or (is_on_top and imgui.is_key_pressed(imgui.Key.escape, repeat=False)):
        imgui.close_current_popup()
    yield True
    imgui.end_popup()
