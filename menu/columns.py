"""Draws one of the menu's lists: a search box with the rows below it.

The search box holds the keyboard for the whole list. Typing narrows it, the arrow and page keys move the choice, and
Enter goes on to the next step. Only the rows in view are drawn, so a list of any length costs the same.
"""

from typing import Any

from imgui_bundle import imgui

from menu.listings import Row, counted
from menu.picker import Picker
from menu.widgets import colours, paragraph, printable, text_at
from viewer3d.ui import theme
from viewer3d.ui.theme import font, icons, packed

ROW_PT = 48.0
_PAGE_ROWS = 6
_STEPS = {
    imgui.Key.up_arrow: -1,
    imgui.Key.down_arrow: 1,
    imgui.Key.page_up: -_PAGE_ROWS,
    imgui.Key.page_down: _PAGE_ROWS,
}
_LEAVING = {imgui.Key.enter: 1, imgui.Key.keypad_enter: 1, imgui.Key.escape: 0}
_TAG_COLOURS = {"Activity": theme.GOOD, "Timetable": theme.GOOD, "Stand-ins": theme.CAUTION}
_SEARCH_FLAGS = imgui.InputTextFlags_.escape_clears_all | imgui.InputTextFlags_.callback_always


def search_box(picker: Picker[Any], hint: str, *, goes_on_typing: bool) -> int | None:
    """Returns how many steps on the keyboard should go when the box lets go of it: 1 for Enter, 0 for Escape.

    It takes the focus with its text selected, unless the player `goes_on_typing`.
    """

    def place_cursor(box: imgui.InputTextCallbackData) -> int:
        if goes_on_typing and box.event_activated:
            box.set_selection(box.buf_text_len, box.buf_text_len)
        return 0

    imgui.set_next_item_width(-1)
    hint = f"{icons.ICON_FA_SEARCH}  {hint}"
    with colours(frame_bg=theme.BACKGROUND, frame_bg_hovered=theme.BACKGROUND, nav_cursor=theme.CLEAR):
        picker.search(imgui.input_text_with_hint("##search", hint, picker.query, _SEARCH_FLAGS, place_cursor)[1])
    if imgui.is_item_focused():
        corners = imgui.get_item_rect_min(), imgui.get_item_rect_max()
        imgui.get_window_draw_list().add_rect(*corners, packed(theme.ACCENT), imgui.get_style().frame_rounding)
    if imgui.is_item_active():
        for key in _STEPS:
            imgui.set_item_key_owner(key)  # Else imgui would move the focus too.
        if (step := rows_stepped()) and not imgui.get_io().key_shift:
            picker.pick(picker.index + step)
    pressed = (onward for key, onward in _LEAVING.items() if imgui.is_key_pressed(key, repeat=False))
    return next(pressed, None) if imgui.is_item_active() or imgui.is_item_deactivated() else None


def rows_stepped() -> int:
    """By the arrow and page keys in this frame, downward."""
    return sum(step for key, step in _STEPS.items() if imgui.is_key_pressed(key))


def rows(picker: Picker[Any], height_pt: float, when_empty: str, footnote: str) -> bool:
    """Returns whether a row was clicked."""
    clicked = False
    imgui.begin_child("rows", (0, max(height_pt, ROW_PT)), window_flags=imgui.WindowFlags_.no_nav)
    if not picker.listing:
        _remark("Reading…")
    elif not picker.shown:
        kept = f"\nStill chosen: {picker.chosen.title}" if picker.chosen else ""
        _remark(f"Nothing matches. Escape clears the search.{kept}" if picker.listing.rows else when_empty)
    else:
        clicked = _rows_in_view(picker)
    if footnote:
        _remark(footnote)
    if picker.listing and picker.listing.left_out:
        _remark(f"{counted(len(picker.listing.left_out), 'file')} could not be read", theme.CAUTION)
        if imgui.is_item_hovered(imgui.HoveredFlags_.allow_when_blocked_by_active_item):
            imgui.set_tooltip(printable("\n".join(picker.listing.left_out[:12])))
    imgui.end_child()
    return clicked


def _remark(text: str, colour: theme.Colour = theme.DIM) -> None:
    imgui.indent(10)
    paragraph(text, colour, theme.SMALL_PT)
    imgui.unindent(10)


def _rows_in_view(picker: Picker[Any]) -> bool:
    origin, width_pt = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x
    scroll_pt, view_pt = imgui.get_scroll_y(), imgui.get_window_height()
    is_hovered = imgui.is_window_hovered(imgui.HoveredFlags_.allow_when_blocked_by_active_item)
    mouse = imgui.get_mouse_pos()
    hovered = int((mouse.y - origin.y) // ROW_PT) if is_hovered and mouse.x < origin.x + width_pt else -1
    imgui.dummy((width_pt, len(picker.shown) * ROW_PT))
    clicked = 0 <= hovered < len(picker.shown) and imgui.is_mouse_clicked(0)
    if clicked:
        picker.pick(hovered)
    if picker.has_moved and picker.chosen:
        top_pt = picker.index * ROW_PT
        imgui.set_scroll_y(min(max(scroll_pt, top_pt + ROW_PT - view_pt), top_pt))
        picker.has_moved = False
    first = int(scroll_pt // ROW_PT)
    for index, row in enumerate(picker.shown[first : first + int(view_pt // ROW_PT) + 2], first):
        _row(row, origin.x, origin.y + index * ROW_PT, width_pt, row is picker.chosen, index == hovered)
    return clicked


def _row(row: Row[Any], x: float, y: float, width_pt: float, is_chosen: bool, is_hovered: bool) -> None:
    pen, right = imgui.get_window_draw_list(), x + width_pt
    if is_chosen or is_hovered:
        pen.add_rect_filled((x, y + 1), (right, y + ROW_PT - 1), packed(theme.LIT if is_chosen else theme.CONTROL), 5)
    with font(theme.SMALL_PT):
        tag = row.tag[:18]
        tag_pt = imgui.calc_text_size(printable(tag)).x
        text_at(right - 10 - tag_pt, y + 9, tag, _TAG_COLOURS.get(tag, theme.DIM), tag_pt)
        text_at(x + 10, y + 27, row.subtitle, theme.DIM, width_pt - 20)
    with font(bold=is_chosen):
        text_at(x + 10, y + 7, row.title, theme.ACCENT_BRIGHT if is_chosen else theme.TEXT, width_pt - 28 - tag_pt)
