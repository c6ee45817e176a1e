"""Draws one of the menu's lists: a search box with the rows below it.

The search box holds the keyboard for the whole list. Typing narrows it, the arrow and page keys move the choice, Enter
goes on, and Escape clears the search or goes home. Only the rows in view are drawn, so any length costs the same.
"""

from collections.abc import Callable
from typing import Any

from imgui_bundle import imgui

from common.wording import counted, legible
from menu.desk import Desk, Page
from menu.drawing import WELL, fill, line, outline, pill
from menu.picker import Picker
from menu.rows import Row
from menu.widgets import colours, paragraph, scrolling
from viewer3d.ui import theme
from viewer3d.ui.box import Box
from viewer3d.ui.theme import Colour, icons

ROW_PT = 56.0
_SEARCH_PT = 37.0
_PAGE_ROWS = 6
_STEPS = {
    imgui.Key.up_arrow: -1,
    imgui.Key.down_arrow: 1,
    imgui.Key.page_up: -_PAGE_ROWS,
    imgui.Key.page_down: _PAGE_ROWS,
}
_SEARCH_FLAGS = imgui.InputTextFlags_.escape_clears_all | imgui.InputTextFlags_.callback_always

Decorate = Callable[[Row[Any], Box], Box]
"""Draws more in a row's box, and gives what is left of it for the words."""


def searchable(
    desk: Desk, page: Page, box: Box, picker: Picker[Any], hint: str, when_empty: str, decorate: Decorate | None = None
) -> bool:
    """The search box over the rows. Returns whether the chosen row was entered or double-clicked."""
    top, rest = box.cut_top(_SEARCH_PT, 8)
    return search_box(desk, page, top, picker, hint) | rows(desk, rest, picker, when_empty, decorate)


def search_box(desk: Desk, page: Page, box: Box, picker: Picker[Any], hint: str) -> bool:
    """Returns whether Enter was pressed. It takes the focus with its text selected, unless the player is typing."""

    def place_cursor(edit: imgui.InputTextCallbackData) -> int:
        if desk.goes_on_typing and edit.event_activated:
            edit.set_selection(edit.buf_text_len, edit.buf_text_len)
        return 0

    query, (sign, field) = picker.query, box.cut_left(30, 0)
    fill(box, WELL, 8)
    line(sign, icons.ICON_FA_SEARCH, theme.DIM, align=1)
    imgui.set_cursor_screen_pos((field.x, field.y + 3))
    imgui.set_next_item_width(field.width)
    desk.take_focus(page)
    with colours(frame_bg=theme.CLEAR, frame_bg_hovered=theme.CLEAR, nav_cursor=theme.CLEAR):
        picker.search(imgui.input_text_with_hint(f"##search {page}", hint, query, _SEARCH_FLAGS, place_cursor)[1])
    outline(box, theme.ACCENT if imgui.is_item_focused() else theme.CONTROL, 1, 8)
    desk.goes_on_typing &= not imgui.is_item_activated()
    if imgui.is_item_active():
        for key in _STEPS:
            imgui.set_item_key_owner(key)  # Else imgui would move the focus too.
        if (step := rows_stepped()) and not imgui.get_io().key_shift:
            picker.pick(picker.index + step)
    if not (imgui.is_item_active() or imgui.is_item_deactivated()):
        return False
    if imgui.is_key_pressed(imgui.Key.escape, repeat=False):
        desk.go(page if query else Page.HOME)
    return any(imgui.is_key_pressed(key, repeat=False) for key in (imgui.Key.enter, imgui.Key.keypad_enter))


def rows_stepped() -> int:
    """By the arrow and page keys in this frame, downward."""
    return sum(step for key, step in _STEPS.items() if imgui.is_key_pressed(key))


def verdict(desk: Desk, row: Row[Any]) -> tuple[str, Colour]:
    """A row's label: whether it is ready, or else its own tag."""
    if (lacking := desk.choices.verdicts.of(row)) is None:
        return row.tag[:24], theme.DIM
    return (counted(len(lacking), "stand-in"), theme.CAUTION) if lacking else ("Ready", theme.GOOD)


def rows(desk: Desk, box: Box, picker: Picker[Any], when_empty: str, decorate: Decorate | None = None) -> bool:
    """Returns whether a row was double-clicked."""
    is_opened = False
    with scrolling(f"rows {id(picker)}", box):
        if not picker.listing:
            _remark("Reading…" if desk.choices.demo else "Waiting for the demo to be built…")
        elif picker.shown:
            is_opened = _rows_in_view(desk, picker, decorate)
        else:
            kept = f"\nStill chosen: {picker.chosen.title}" if picker.chosen else ""
            _remark(("Nothing matches. Escape clears the search." if picker.query else when_empty) + kept)
        if picker.listing and picker.listing.left_out:
            _remark(f"{counted(len(picker.listing.left_out), 'file')} could not be read", theme.CAUTION)
            if imgui.is_item_hovered(imgui.HoveredFlags_.allow_when_blocked_by_active_item):
                imgui.set_tooltip(legible("\n".join(picker.listing.left_out[:12])))
    return is_opened


def _remark(text: str, colour: Colour = theme.DIM) -> None:
    imgui.spacing()
    imgui.indent(12)
    paragraph(text, colour)
    imgui.unindent(12)


def _rows_in_view(desk: Desk, picker: Picker[Any], decorate: Decorate | None) -> bool:
    origin, width_pt = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x
    scroll_pt, view_pt = imgui.get_scroll_y(), imgui.get_window_height()
    is_hovered = imgui.is_window_hovered(imgui.HoveredFlags_.allow_when_blocked_by_active_item)
    mouse = imgui.get_mouse_pos()
    hovered = int((mouse.y - origin.y) // ROW_PT) if is_hovered and mouse.x < origin.x + width_pt else -1
    imgui.dummy((width_pt, len(picker.shown) * ROW_PT))
    if is_clicked := 0 <= hovered < len(picker.shown) and imgui.is_mouse_clicked(0):
        picker.pick(hovered)
        desk.wants_focus = True
    if picker.has_moved and picker.chosen:
        top_pt = picker.index * ROW_PT
        imgui.set_scroll_y(min(max(scroll_pt, top_pt + ROW_PT - view_pt), top_pt))
        picker.has_moved = False
    first = int(scroll_pt // ROW_PT)
    for index, row in enumerate(picker.shown[first : first + int(view_pt // ROW_PT) + 2], first):
        box = Box(origin.x, origin.y + index * ROW_PT, width_pt, ROW_PT).inset(0, 1)
        if row is picker.chosen or index == hovered:
            fill(box, theme.LIT if row is picker.chosen else theme.CONTROL, 8)
        _words(desk, row, (decorate(row, box) if decorate else box).inset(12, 6), row is picker.chosen)
    return is_clicked and imgui.is_mouse_double_clicked(0)


def _words(desk: Desk, row: Row[Any], box: Box, is_chosen: bool) -> None:
    (title, subtitle), (tag, colour) = box.cut_top(23, 0), verdict(desk, row)
    tag_pt = pill(title.right, title.y, tag, colour, align=1) if tag else 0
    line(title.cut_right(tag_pt, 6)[1], row.title, theme.ACCENT_BRIGHT if is_chosen else theme.TEXT, 19, bold=True)
    line(subtitle, row.subtitle, theme.DIM, theme.SMALL_PT)
