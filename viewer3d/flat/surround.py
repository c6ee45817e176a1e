"""What is drawn round a flat viewer: its tabs, the clock and its buttons, messages, and the list of keys.

`buttons` says where they are, both to the updater, which hears clicks, and to `draw_flat`, on the render thread.
"""

import functools
from enum import Enum, auto
from typing import NamedTuple

from viewer3d.flat.kinds import KINDS
from viewer3d.flat.seam import Picture
from viewer3d.frame import Groups
from viewer3d.panels import key_lists
from viewer3d.panels.drawing import Canvas
from viewer3d.ui import theme
from viewer3d.ui.box import Box, Point
from viewer3d.ui.theme import icons

BAR_PT = 44.0
_TAB_PT, _BUTTON_PT, _CLOCK_PT = 86.0, 34.0, 150.0
_MARGIN_PT, _STRIP_PT = 18.0, 50.0
"""Of the 3D view that stays in sight, and of the driver's strip below."""


class Setting(Enum):
    OVER_3D = auto()
    OWN_WINDOW = auto()
    ALONE = auto()


class Button(NamedTuple):
    sign: str
    does: str


BUTTONS = {
    "time.slower": Button(icons.ICON_FA_BACKWARD, "Slower"),
    "pause": Button(icons.ICON_FA_PAUSE, "Pause or go on"),
    "time.faster": Button(icons.ICON_FA_FORWARD, "Faster"),
    "save": Button(icons.ICON_FA_SAVE, "Save"),
    "help": Button(icons.ICON_FA_KEYBOARD, "Keys"),
    "view.window": Button(icons.ICON_FA_CLONE, "In a window of its own"),
    "close": Button(icons.ICON_FA_TIMES, "Close"),
}
"""By the id of the key that does the same."""


class FlatFrame(NamedTuple):
    view: str
    setting: Setting
    whole: Box
    picture: Picture
    route_name: str
    clock: str
    time_speed: float
    """0 while paused."""
    pointer: Point | None
    hint: tuple[str, str] | None
    """What the button under the pointer does, and its key."""
    messages: tuple[str, ...]
    help: Groups


def whole_box(size_pt: Point, setting: Setting) -> Box:
    window = Box(0, 0, *size_pt)
    return window.inset(_MARGIN_PT).cut_bottom(_STRIP_PT - _MARGIN_PT, 0)[1] if setting == Setting.OVER_3D else window


def viewer_box(whole: Box) -> Box:
    return Box(whole.x, whole.y + BAR_PT, max(whole.width, 1), max(whole.height - BAR_PT, 1))


@functools.lru_cache(8)
def buttons(whole: Box, setting: Setting) -> dict[str, Box]:
    """The tabs, by their views, and then the keys of `BUTTONS`."""
    tabs = {view: Box(whole.x + 8 + n * _TAB_PT, whole.y + 5, _TAB_PT - 4, 34) for n, view in enumerate(KINDS)}
    ids = [id_ for id_ in BUTTONS if id_ != "close" or setting == Setting.OVER_3D]
    lefts = (whole.right - 6 - (len(ids) - n) * _BUTTON_PT - 10 * (n < 3) for n in range(len(ids)))
    return tabs | {id_: Box(x, whole.y + 6, _BUTTON_PT - 2, 32) for id_, x in zip(ids, lefts, strict=True)}


def draw_flat(canvas: Canvas, frame: FlatFrame) -> None:
    inside = viewer_box(frame.whole)
    if frame.setting == Setting.OVER_3D:
        canvas.box(*frame.whole.inset(-1), theme.HOVERED, rounding=2)
        canvas.box(*inside, theme.BACKGROUND)
    with canvas.clipped(inside):
        frame.picture.paint(canvas)
    _bar(canvas, frame)
    y = inside.bottom - 8 - KINDS[frame.view].messages_above * inside.height
    for message in reversed(frame.messages[-KINDS[frame.view].most_messages :]):
        y -= canvas.banner(y, message, size_pt=16, upwards=True, plate=theme.HOVERED) + 6
    if frame.help:
        key_lists.draw_help(canvas, frame.help)


def _bar(canvas: Canvas, frame: FlatFrame) -> None:
    whole, boxes = frame.whole, buttons(frame.whole, frame.setting)
    canvas.box(whole.x, whole.y, whole.width, BAR_PT, theme.PANEL)
    canvas.box(whole.x, whole.y + BAR_PT - 1, whole.width, 1, theme.CONTROL)
    for id_, box in boxes.items():
        is_on, is_hovered = id_ == frame.view, box.holds(frame.pointer)
        sign, colour = KINDS[id_].title if id_ in KINDS else BUTTONS[id_].sign, theme.DIM
        if id_ == "pause" and not frame.time_speed:
            sign, colour = icons.ICON_FA_PLAY, theme.ACCENT
        if is_hovered:
            canvas.box(*box, theme.HOVERED, rounding=5)
        if is_on:
            canvas.box(box.x, whole.y + BAR_PT - 3, box.width, 3, theme.ACCENT)
        colour = theme.TEXT if is_on or is_hovered else colour
        canvas.text(box.middle[0], box.middle[1] - 8, sign, colour, 17, align=0.5, bold=is_on)
    left, right = whole.x + 24 + len(KINDS) * _TAB_PT, boxes["time.slower"].x - 12
    if right - left > _CLOCK_PT - 30:
        pace = "" if frame.time_speed == 1 else f"{frame.time_speed:g}x" if frame.time_speed else "Paused"
        canvas.text(right - 82, whole.y + 12, frame.clock, size_pt=21, bold=True)
        canvas.text(right - 92, whole.y + 15, pace, theme.ACCENT, 15, align=1)
    if right - left > _CLOCK_PT + 120:
        canvas.fitted(left, whole.y + 14, frame.route_name, right - left - _CLOCK_PT, theme.DIM, 16)
    if frame.hint and frame.pointer:
        text = "    ".join(filter(None, frame.hint))
        width = canvas.measure(text, 15)[0] + 20
        x = min(frame.pointer[0] - width / 2, whole.right - width - 6)
        canvas.box(x, whole.y + BAR_PT + 4, width, 27, theme.HOVERED, rounding=5)
        canvas.text(x + 10, whole.y + BAR_PT + 10, text, size_pt=15)
