"""The dialog that lists saved games, newest first, to resume or to replay."""

import time

from imgui_bundle import imgui

from common.clock import clock_text
from common.save_files import list_saves
from menu import columns
from menu.listings import Listing, Row
from menu.picker import Picker
from menu.widgets import GAP_PT, accent_button, dialog

TITLE = "Saved games"

_NONE = "There are no saved games. F2 saves while you drive, and the game saves itself when you quit."


class SavesDialog:
    def __init__(self) -> None:
        self._picker: Picker[None] = Picker("")

    def draw(self) -> list[str]:
        """The arguments of `run drive` on the frame in which a save is chosen, and else none."""
        with dialog(TITLE, (640, 520)) as is_open:
            if not is_open:
                return []
            picker = self._picker
            if imgui.is_window_appearing():
                picker.fill(_listing())
                picker.choose("")
                imgui.set_keyboard_focus_here()
            entered = columns.search_box(picker, "Search saved games", goes_on_typing=False) == 1
            buttons_pt = imgui.get_frame_height_with_spacing() + GAP_PT
            columns.rows(picker, imgui.get_content_region_avail().y - buttons_pt, _NONE, "")
            imgui.begin_disabled(not picker.chosen)
            resumes = accent_button("Resume") or entered
            imgui.same_line()
            replays = imgui.button("Replay from the start")
            imgui.end_disabled()
            if not (picker.chosen and (resumes or replays)):
                return []
            imgui.close_current_popup()
            return [f"--{'replay' if replays else 'resume'}={picker.key}"]


def _listing() -> Listing[None]:
    rows = []
    for file, header in list_saves():
        saved = time.strftime("%Y-%m-%d %H:%M", time.localtime(header.saved_at))
        subtitle = "  ·  ".join([header.route, clock_text(header.clock_s)[:5], f"saved {saved}"])
        rows.append(Row(str(file), header.title, subtitle, header.kind, None))
    return Listing(rows, ())
