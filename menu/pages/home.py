"""The first page: the chosen drive in large type over its route's picture, and the Drive button."""

from common.careers import date_text
from menu import lists
from menu.desk import Desk, Page
from menu.drawing import PALE, glass, line, pill, wrapped
from menu.pages.result import draw_result
from menu.rows import dotted
from menu.widgets import button, pressed
from viewer3d.ui import theme
from viewer3d.ui.box import Box
from viewer3d.ui.theme import icons

_DRIVE_PT = (270.0, 76.0)
_SIGNAL_PT, _BUTTON_PT, _PROSE_PT = 170.0, 110.0, 430.0
_WELCOME = "Take the controls", "Your first lesson starts in the cab, with the engine running and the line clear ahead."


def home_page(desk: Desk, box: Box) -> None:
    picture, report = desk.previews.picture, desk.choices.report
    is_framed = bool(picture and not picture.fills_a_window and desk.is_wide)
    side, main = box.cut_right(min(box.width * 0.5, 440), 24) if report or is_framed else (box, box)
    actions, words = main.cut_bottom(_DRIVE_PT[1], 24)
    _words(desk, words._replace(width=min(words.width, 680)))
    drive, rest = actions.cut_left(min(_DRIVE_PT[0], actions.width), 14)
    desk.take_focus(Page.HOME, shows_ring=True)
    drive_button(desk, drive, 40)
    for_saves_pt = (_BUTTON_PT + 14) * bool(desk.choices.saves.rows)
    offers_tower = desk.choices.can_signal and rest.width >= _SIGNAL_PT + for_saves_pt
    signal, rest = rest.cut_left(_SIGNAL_PT, 14) if offers_tower else (rest, rest)
    if rest.width >= _BUTTON_PT:
        _continue(desk, rest._replace(width=min(rest.width, 330)))
    if report:
        draw_result(desk, side, report)
    elif picture and is_framed:
        frame = side.cut_bottom(min(side.height, side.width * 0.75))[0]
        glass(frame)
        desk.gallery.cover(frame.inset(6), picture.sharp, 6)
    if offers_tower and button(f"{icons.ICON_FA_TRAFFIC_LIGHT}  Be signaller", signal, theme.CONTROL, 22):
        desk.start(as_signaller=True)


def drive_button(desk: Desk, box: Box, size_pt: float) -> None:
    label = f"{icons.ICON_FA_PLAY}  Drive" if desk.wanted is None else "Starting…"
    if button(label, box, theme.ACCENT, size_pt, "drive"):
        desk.start()


def _words(desk: Desk, box: Box) -> None:
    """From the bottom up."""
    choices, route, row = desk.choices, desk.choices.routes.chosen, desk.choices.starts.chosen
    title, description = (
        (choices.start_title, choices.start.description) if row else (route.title, "") if route else _WELCOME
    )
    for text in reversed(wrapped(description, min(box.width, _PROSE_PT), 21, 3 if box.height > 260 else 2)):
        place, box = box.cut_bottom(28, 0)
        line(place._replace(width=min(box.width, _PROSE_PT)), text, PALE, 21)
    size_pt = max(min(76, box.width / 7.5, (box.height - 40) / 2), 24)
    size_pt *= 1 if len(wrapped(title, box.width, size_pt, 3, bold=True)) < 3 else 0.7
    box = box.cut_bottom(6, 0)[1]
    for text in reversed(wrapped(title, box.width, size_pt, 2, bold=True)):
        place, box = box.cut_bottom(size_pt * 0.96, 0)
        line(place, text, size_pt=size_pt, bold=True)
    place = box.cut_bottom(30)[0]
    kind = "Tutorial" if choices.is_tutorial or not route else row.group if row else ""
    tag, colour = lists.verdict(desk, row) if row else ("", theme.DIM)
    tag_pt = pill(place.x, place.y + 4, tag, colour) + 10 if tag else 0
    career = choices.careers.playing(route)
    where = route.title if route else ""
    if career:
        where = f"{icons.ICON_FA_PLANE}  {career.name}: {date_text(career.outlook.month)}"
    eyebrow = dotted("Next job" if choices.is_next_job else kind, where)
    line(place.cut_left(tag_pt, 0)[1], eyebrow.upper(), theme.ACCENT_BRIGHT, bold=True)


def _continue(desk: Desk, box: Box) -> None:
    if not (saves := desk.choices.saves.rows):
        return
    newest, (frame, words) = saves[0], box.inset(6).cut_left(104)
    glass(box)
    if box.width > 220:
        desk.gallery.thumbnail(frame, newest.item.thumbnail, 6)
    else:
        words = box.inset(10, 6)
    above, below = words.inset(0, 8).cut_top(26, 0)
    line(above, "Continue", size_pt=22, bold=True)
    line(below, newest.title, theme.DIM, theme.SMALL_PT)
    if pressed("continue", box):
        desk.wanted = [f"--resume={newest.key}"]
