"""The page of saved games, newest first, each with its picture, to resume or to replay."""

from common.save_files import Header
from menu import lists
from menu.desk import Desk, Page
from menu.pages.choosing import halves, heading
from menu.rows import Row
from menu.widgets import BUTTON_PT, buttons
from viewer3d.ui.box import Box
from viewer3d.ui.theme import icons

_NONE = "There are no saved games. F2 saves while you drive, and the game saves itself when you quit."
_RESUME = f"{icons.ICON_FA_PLAY}  Resume"


def saves_page(desk: Desk, box: Box) -> None:
    def with_picture(row: Row[Header], place: Box) -> Box:
        frame, rest = place.cut_left(88, 0)
        desk.gallery.thumbnail(frame.inset(4), row.item.thumbnail, 5)
        return rest

    picker, (listed, details) = desk.choices.saves, halves(box)
    is_entered = lists.searchable(desk, Page.SAVES, listed, picker, "Search saved games", _NONE, with_picture)
    desk.wants_focus |= is_entered
    if not (row := picker.chosen):
        return
    actions, frame = heading(details, row.title, row.subtitle).cut_bottom(BUTTON_PT + 8)
    desk.gallery.thumbnail(frame._replace(height=min(frame.height, frame.width * 9 / 16)), row.item.thumbnail)
    if action := buttons(actions, _RESUME, "Replay from the start", lead=True) or _RESUME * is_entered:
        desk.wanted = [f"--{'resume' if action == _RESUME else 'replay'}={row.key}"]
