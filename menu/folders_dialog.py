"""The dialog that adds a content folder. A folder is typed, or browsed to with the mouse or the keyboard."""

import os
from pathlib import Path

import psutil
from imgui_bundle import imgui, imgui_ctx

from common.wording import legible
from menu.choices import Choices
from menu.drawing import fill, line
from menu.installs import folder_named
from menu.latest import Latest
from menu.widgets import button, button_width, dialog, paragraph, scrolling
from viewer3d.ui import theme
from viewer3d.ui.box import Box
from viewer3d.ui.theme import icons

TITLE = "Add content"

_MOST_SUBFOLDERS = 500
_ADD = "Add this folder"
_HELP = (
    "Choose a Train Simulator or Open Rails folder (one that holds ROUTES and TRAINS), or a single route. You can also "
    "drop a folder on this window. Nothing in it is changed."
)


class FoldersDialog:
    def __init__(self, choices: Choices) -> None:
        self._choices = choices
        self._typed = os.path.expanduser("~") + os.sep  # noqa: PTH111 (never raises)
        self._refusal = ""
        self._places = Latest(places_from)

    def draw(self) -> bool:
        """Returns whether a folder was added."""
        with dialog(TITLE, (720, 560)) as box:
            if not box:
                return False
            words, box = box.cut_top(44, 4)
            with scrolling("help", words):
                paragraph(self._refusal or _HELP, theme.DANGER if self._refusal else theme.DIM, 16)
            bar, box = box.cut_top(32)
            added = self._address_bar(bar) and self._add()
            fill(box, theme.BACKGROUND)
            with scrolling("places", box.inset(12), has_controls=True):
                self._browser()
            return added

    def _address_bar(self, box: Box) -> bool:
        action, field = box.cut_right(button_width(_ADD), 8)
        imgui.set_cursor_screen_pos(field[:2])
        if imgui.is_window_appearing():
            self._refusal = ""
            self._places.forget()
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(field.width)
        shown = legible(self._typed)
        entered, typed = imgui.input_text("##folder", shown, imgui.InputTextFlags_.enter_returns_true)
        if typed != shown:
            self._typed, self._refusal = typed, ""
        return button(_ADD, action, theme.ACCENT) or entered

    def _add(self) -> bool:
        self._refusal = self._choices.add_folder(self._typed)
        if not self._refusal:
            imgui.close_current_popup()
        return not self._refusal

    def _browser(self) -> None:
        for index, (label, place) in enumerate(self._places.get(self._typed) or ()):
            corner = imgui.get_cursor_screen_pos()
            with imgui_ctx.push_id(str(index)):
                if imgui.selectable("##place", False, imgui.SelectableFlags_.no_auto_close_popups)[0]:
                    self._typed, self._refusal = str(place).rstrip(os.sep) + os.sep, ""
            if imgui.is_item_visible():
                line(Box(corner.x, corner.y, imgui.get_content_region_avail().x, theme.TEXT_PT), label)


def places_from(typed: str) -> list[tuple[str, Path]]:
    """Where one click leads: up, or to a folder inside, or at the top to another drive. A half-typed name narrows."""
    folder, begins = folder_named(typed), ""
    if not os.path.isdir(folder):  # noqa: PTH112 (never raises)
        folder, begins = folder.parent, folder.name.casefold()
    if folder == folder.parent:
        drives = (Path(part.mountpoint) for part in psutil.disk_partitions())
        places = [(f"{icons.ICON_FA_HDD}  {drive}", drive) for drive in drives if drive == drive.parent != folder]
    else:
        places = [(f"{icons.ICON_FA_ARROW_UP}  Up to {folder.parent}", folder.parent)]
    _, names, _ = next(os.walk(folder), (folder, list[str](), ()))
    hidden = () if begins.startswith(".") else (".", "$")
    wanted = sorted((name for name in names if name.casefold().startswith(begins)), key=str.casefold)
    inside = [(f"{icons.ICON_FA_FOLDER}  {name}", folder / name) for name in wanted if not name.startswith(hidden)]
    return places + inside[:_MOST_SUBFOLDERS]
