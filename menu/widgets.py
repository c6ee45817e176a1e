"""The controls that the menu's pages are built from. All of them work by mouse and by keyboard."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TypeVar

from imgui_bundle import imgui, imgui_ctx

from common.wording import legible
from menu.drawing import ROUNDING_PT, fill, line, outline, width_of
from msts.names import plain
from viewer3d.ui import theme
from viewer3d.ui.box import GAP_PT, Box
from viewer3d.ui.theme import Colour, font

_Value = TypeVar("_Value")

BUTTON_PT = 38.0
_DIALOG_FLAGS = imgui.WindowFlags_.no_title_bar | imgui.WindowFlags_.no_move | imgui.WindowFlags_.no_resize
_FROSTED: Colour = (1, 1, 1, 0.09)
_queries: dict[str, str] = {}
"""What is typed in each drop-down."""


def paragraph(text: str, colour: Colour = theme.TEXT, size_pt: float = theme.TEXT_PT, *, bold: bool = False) -> None:
    """At imgui's cursor, wrapped, and shown as written, whatever signs it holds."""
    with font(size_pt, bold=bold), colours(text=colour):
        imgui.push_text_wrap_pos(0)
        imgui.text_unformatted(legible(text))
        imgui.pop_text_wrap_pos()


def next_box(height_pt: float) -> Box:
    """Takes the whole width at imgui's cursor."""
    corner, width_pt = imgui.get_cursor_screen_pos(), max(imgui.get_content_region_avail().x, 1.0)
    imgui.dummy((width_pt, height_pt))
    return Box(corner.x, corner.y, width_pt, height_pt)


@contextmanager
def colours(**named: Colour) -> Iterator[None]:
    for name, colour in named.items():
        imgui.push_style_color(imgui.Col_[name], colour)
    try:
        yield
    finally:
        imgui.pop_style_color(len(named))


def pressed(name: str, box: Box, rounding: float = ROUNDING_PT) -> bool:
    """Makes a button of what has been drawn in the box: it lights under the mouse, and has a ring for the keyboard."""
    imgui.set_cursor_screen_pos(box[:2])
    with colours(nav_cursor=theme.CLEAR):
        size = max(box.width, 1), max(box.height, 1)
        is_pressed = imgui.invisible_button(legible(name), size, imgui.ButtonFlags_.enable_nav)
    if imgui.is_item_hovered(imgui.HoveredFlags_.no_nav_override):
        fill(box, _FROSTED, rounding)
    if imgui.is_item_focused() and imgui.get_io().nav_visible:
        outline(box.inset(-3), theme.TEXT, 2, rounding + 3)
    return is_pressed


def button_width(label: str) -> float:
    return width_of(label, bold=True) + 28


def button(label: str, box: Box, colour: Colour = _FROSTED, size_pt: float = theme.TEXT_PT, name: str = "") -> bool:
    """Its `name` tells it from another with the same label, or keeps it the same button when its label changes."""
    rounding = min(box.height / 5, ROUNDING_PT + 2)
    fill(box, colour, rounding)
    line(
        box.inset(4, 0),
        label,
        theme.BACKGROUND if colour == theme.ACCENT else theme.TEXT,
        size_pt,
        bold=True,
        align=0.5,
    )
    return pressed(name or label, box, rounding)


def buttons(box: Box, *labels: str, lead: bool = False) -> str:
    """Side by side from the left, with the first in brass if it is the `lead`. Gives the one that is pressed."""
    squeeze, chosen = min((box.width - 8 * (len(labels) - 1)) / sum(map(button_width, labels)), 1), ""
    for label in labels:
        place, box = box.cut_left(button_width(label) * squeeze, 8)
        if button(label, place, theme.ACCENT if lead and label == labels[0] else _FROSTED):
            chosen = label
    return chosen


def one_of(name: str, box: Box, chosen: _Value, labels: Mapping[_Value, str]) -> _Value:
    """A row of buttons, of which the chosen one is lit. A label of two lines is an icon over a word."""
    before, spare_pt = chosen, (box.width + 4 - sum(map(width_of, labels.values()))) / len(labels) - 4
    is_roomy = box.width / len(labels) > max(map(width_of, labels.values())) + 16
    with imgui_ctx.push_id(name):
        for index, (value, label) in enumerate(labels.items()):
            width_pt = (box.width + 4) / (len(labels) - index) - 4 if is_roomy else width_of(label) + spare_pt
            place, box = box.cut_left(width_pt, 4)
            ink, (icon, _, word) = theme.ACCENT_BRIGHT if value == before else theme.TEXT, label.rpartition("\n")
            fill(place, theme.LIT if value == before else _FROSTED, 7)
            if icon:
                line(place._replace(height=place.height - 20), icon, ink, min(place.height * 0.5, 40), align=0.5)
            line(place.cut_bottom(32)[0] if icon else place, word, ink, align=0.5)
            if pressed(str(index), place, 7):
                chosen = value
    return chosen


def slider(name: str, box: Box, step: int, last_step: int) -> int | None:
    """The step that it is moved to, by a drag, or by Left and Right while it has the keyboard."""
    track = box.inset(10, box.height / 2 - 3)
    fill(track, (1, 1, 1, 0.16), 3)
    fill(track._replace(width=track.width * step / last_step), theme.ACCENT, 3)
    fill(Box(track.x + track.width * step / last_step - 9, track.y - 6, 18, 18), theme.TEXT, 9)
    pressed(name, box)
    moved = step
    if imgui.is_item_active() and imgui.is_mouse_down(0):
        moved = round((imgui.get_mouse_pos().x - track.x) / track.width * last_step)
    elif imgui.is_item_focused():
        for key, way in ((imgui.Key.left_arrow, -1), (imgui.Key.right_arrow, 1)):
            imgui.internal.set_key_owner(key, imgui.get_item_id())  # Else imgui would move the focus too.
            moved += way * imgui.is_key_pressed(key)
    return None if moved == step else min(max(moved, 0), last_step)


def drop_down(name: str, box: Box, chosen: str, texts: Sequence[str]) -> str:
    """It opens with a search box, in which Enter takes the first text that is left."""
    imgui.set_cursor_screen_pos(box[:2])
    imgui.set_next_item_width(box.width)
    if not imgui.begin_combo(f"##{name}", legible(chosen), imgui.ComboFlags_.height_large):
        return chosen
    if imgui.is_window_appearing():
        _queries[name] = ""
        imgui.set_keyboard_focus_here()
    imgui.set_next_item_width(-1)
    _queries[name] = imgui.input_text_with_hint("##search", "Search", _queries[name])[1]
    is_entered = imgui.is_item_deactivated() and imgui.is_key_pressed(imgui.Key.enter, repeat=False)
    before, wanted = chosen, plain(_queries[name])
    for index, text in enumerate(text for text in texts if wanted in plain(text)):
        if imgui.selectable(f"{legible(text).replace('##', '#')}##{index}", text == before)[0] or is_entered:
            chosen, is_entered = text if wanted or not is_entered else before, False
            imgui.close_current_popup()
    imgui.end_combo()
    return chosen


@contextmanager
def scrolling(name: str, box: Box, *, has_controls: bool = False) -> Iterator[None]:
    """What is put at imgui's cursor inside the block goes in the box, with a scroll bar if it needs one."""
    imgui.set_cursor_screen_pos(box[:2])
    flags = (imgui.ChildFlags_.nav_flattened, 0) if has_controls else (0, imgui.WindowFlags_.no_nav)
    imgui.begin_child(name, (max(box.width, 1), max(box.height, 1)), *flags)
    try:
        yield
    finally:
        imgui.end_child()


@contextmanager
def dialog(title: str, size_pt: tuple[float, float]) -> Iterator[Box | None]:
    """Gives its inside if it is open, which `imgui.open_popup(title)` makes it. Escape and Close close it."""
    display = imgui.get_io().display_size
    width, height = min(size_pt[0], display.x - 2 * GAP_PT), min(size_pt[1], display.y - 2 * GAP_PT)
    whole = Box((display.x - width) // 2, (display.y - height) // 2, width, height)
    imgui.set_next_window_pos(whole[:2])
    imgui.set_next_window_size(whole[2:])
    if not imgui.begin_popup_modal(title, flags=_DIALOG_FLAGS | imgui.WindowFlags_.no_scrollbar)[0]:
        yield None
        return
    heading, inside = whole.inset(22, 18).cut_top(BUTTON_PT)
    line(heading, title, size_pt=28, bold=True)
    is_closed = button("Close", heading.cut_right(button_width("Close"))[0])
    if is_closed or imgui.is_key_pressed(imgui.Key.escape, repeat=False):
        imgui.close_current_popup()
    yield inside
    imgui.end_popup()
