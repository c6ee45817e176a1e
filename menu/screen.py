"""The whole of the menu's window: the picture, the top bar, the page that is up, and the keys that work on any page.

A very small or very large window scales everything. `Screen.build` gives the arguments of `run drive` on the frame in
which the game should start, which is the first after Drive is pressed in which all is ready.
"""

import functools
from collections.abc import Callable, Mapping
from typing import Any

import moderngl
from imgui_bundle import imgui, imgui_ctx

from menu import banners, folders_dialog
from menu.children import Notice
from menu.choices import Choices
from menu.desk import Desk, Page
from menu.drawing import shade
from menu.pages import choosing
from menu.pages.career import CareerPage
from menu.pages.conditions import conditions_page
from menu.pages.home import drive_button, home_page
from menu.pages.keys import KeysCard
from menu.pages.planner import PlannerPage
from menu.pages.saves import saves_page
from menu.pages.settings import settings_page
from menu.pages.steps import WORDS_PT, draw_steps
from menu.pages.together import TogetherPage
from menu.picker import Picker
from menu.pictures import own_backdrop
from viewer3d.ui.backend import Ui
from viewer3d.ui.box import Box

SMALLEST_PT = (640, 500)
ROOMY_PT = (1280, 720)

_SLOW_S = 4.0
"""A game that takes longer than this to get ready is compiling its kernels."""
_USUAL_FIRST_RUN_S = 25.0
_PAGE_KEYS = {
    imgui.Key._0: Page.FOLDER,
    imgui.Key._1: Page.ROUTE,
    imgui.Key._2: Page.START,
    imgui.Key._3: Page.TRAIN,
    imgui.Key._4: Page.CONDITIONS,
    imgui.Key.j: Page.TOGETHER,
    imgui.Key.k: Page.CAREER,
    imgui.Key.r: Page.SAVES,
    imgui.Key.comma: Page.SETTINGS,
}
_WHOLE_WINDOW = (
    imgui.WindowFlags_.no_decoration | imgui.WindowFlags_.no_move | imgui.WindowFlags_.no_scroll_with_mouse
) | imgui.WindowFlags_.no_background


def screen_scale(size_px: tuple[int, int], system_scale: float) -> float:
    """Pixels per point: the system's, made larger to fill a big window or smaller to fit a small one."""
    fills, fits = (min(size_px[0] / width, size_px[1] / height) for width, height in (ROOMY_PT, SMALLEST_PT))
    return max(min(max(system_scale, fills), fits), 0.1)


class Screen:
    def __init__(self, ui: Ui, choices: Choices, caps: Callable[[], Mapping[str, str]] = dict) -> None:
        """`caps` gives what this keyboard prints on its keys."""
        ui.io.config_flags |= imgui.ConfigFlags_.nav_enable_keyboard
        ui.io.config_nav_escape_clear_focus_item = False
        self.desk, self.keys = Desk(ui, choices), KeysCard(choices, caps)
        self.planner, self.together, self.wants_to_quit = PlannerPage(), TogetherPage(), False
        self._ui, self._choices, self._folders = ui, choices, folders_dialog.FoldersDialog(choices)
        self._heard = ""
        self._readiness, self._preparing_s = 1.0, 0.0
        self._has_been_ready = False
        self._pages: dict[Page, tuple[Callable[[Desk, Box], None], Picker[Any] | None]] = {
            Page.HOME: (home_page, None),
            Page.FOLDER: (choosing.folder_page, choices.folders),
            Page.ROUTE: (choosing.route_page, choices.routes),
            Page.START: (functools.partial(choosing.start_page, planner=self.planner), choices.starts),
            Page.TRAIN: (choosing.train_page, choices.trains),
            Page.CONDITIONS: (conditions_page, None),
            Page.CAREER: (CareerPage(), choices.careers.picker),
            Page.TOGETHER: (self.together, self.together.invitation.places),
            Page.SAVES: (saves_page, choices.saves),
            Page.SETTINGS: (lambda desk, box: settings_page(desk, box, self.keys), self.keys.picker),
        }

    @property
    def is_stirring(self) -> bool:
        """Whether input, or what follows from it, is still being worked through."""
        return self.desk.wants_focus or self.desk.frames_to_wait > 0 or self._ui.has_input_waiting

    @property
    def is_reading(self) -> bool:
        """Whether something that is to be shown is on its way."""
        choices, is_planning = self._choices, bool(self._choices.planning and self._choices.planning.is_busy)
        is_busy = is_planning or (self.desk.page == Page.TOGETHER and self.together.is_busy)
        return choices.is_reading or choices.verdicts.is_busy or self.desk.previews.is_reading or is_busy

    def drop(self, paths: list[str]) -> None:
        """Of folders or files that are dropped on the window."""
        if refusals := [refusal for path in paths if (refusal := self._choices.add_folder(path))]:
            self._choices.notice = Notice(" ".join(refusals), is_trouble=True)
        else:
            self.desk.go(Page.ROUTE)

    def hear(self, chord: str) -> None:
        """Each key that is pressed, by its place, for rebinding."""
        self._heard = self._heard or chord * self.keys.is_listening

    def build(
        self, target: moderngl.Framebuffer, *, system_scale: float, elapsed_s: float, readiness: float = 1.0
    ) -> list[str]:
        """Takes input and lays out a frame for `Ui.paint`. `readiness` is that of the waiting game, from 0 to 1."""
        desk, choices = self.desk, self._choices
        choices.update()
        desk.previews.update()
        desk.gallery.tidy()
        self._readiness = readiness
        self._preparing_s += min(elapsed_s, 1.0)
        self._has_been_ready |= bool(choices.demo) and readiness == 1
        self._rebind()
        is_moving = desk.frames_to_wait > 0 or (desk.wants_focus and not any(self._ui.io.mouse_down))
        desk.frames_to_wait = max(desk.frames_to_wait - 1, 0)
        scale = screen_scale(target.viewport[2:], system_scale)
        with self._ui.frame(target, scale=scale, elapsed_s=elapsed_s, takes_input=not is_moving, paints=False):
            self._window(takes_input=not is_moving)
        if desk.wanted is None or readiness < 1 or choices.is_reading:
            return []
        if not desk.wanted and not choices.is_written():
            desk.wanted = [] if choices.planning and choices.planning.is_busy else None
            return []
        wanted, desk.wanted = desk.wanted, None
        return wanted or (choices.drive_arguments() if choices.is_ready else [])

    def _rebind(self) -> None:
        """The key that was heard means nothing else."""
        if self._heard:
            self.keys.hear(self._heard)
            self._heard = ""
            self._ui.io.clear_events_queue()
            self._ui.io.clear_input_keys()

    def _window(self, *, takes_input: bool) -> None:
        desk, display = self.desk, imgui.get_io().display_size
        imgui.set_next_window_pos((0, 0))
        imgui.set_next_window_size(display)
        with imgui_ctx.begin("menu", flags=_WHOLE_WINDOW):
            imgui.push_clip_rect((0, 0), display, False)
            has_dialog = imgui.is_popup_open("", imgui.PopupFlags_.any_popup)
            desk.wants_focus &= not has_dialog
            if takes_input and not has_dialog:
                self._shortcuts()
            whole = Box(0, 0, display.x, display.y)
            self._backdrop(whole)
            self._layout(whole.inset(*((40, 24) if desk.is_wide else (14, 14))))
            imgui.pop_clip_rect()
            self._dialogs()
            self.wants_to_quit |= _is_pressed(imgui.Key.q)

    def _backdrop(self, box: Box) -> None:
        desk, picture = self.desk, self.desk.previews.picture or own_backdrop()
        is_sharp = desk.page == Page.HOME and picture is desk.previews.picture and picture.fills_a_window
        desk.gallery.cover(box, picture.sharp if is_sharp else picture.blurred, 0)
        if is_sharp:
            shade(box._replace(width=min(box.width * 1.3, 900)), 0.78, 0, across=True)
            shade(box.cut_bottom(box.height * 0.4)[0], 0, 0.7)
        else:
            shade(box, 0.45, 0.7)

    def _layout(self, box: Box) -> None:
        """The page comes first, so that Tab goes on from it to the steps, and then to the top."""
        desk, page = self.desk, self.desk.page
        bar, box = box.cut_top(40, 16)
        notice, box = box.cut_top(height := banners.notice_height(desk, box.width), 12 * bool(height))
        progress = self._progress()
        has_room = desk.is_wide and box.height > 440
        gauge, box = box.cut_top(50, 12) if progress else (box, box)
        if page in (Page.SAVES, Page.SETTINGS, Page.CAREER, Page.TOGETHER):
            self._pages[page][0](desk, box)
        elif page == Page.HOME:
            steps, box = box.cut_bottom(146 if has_room else WORDS_PT, 28)
            home_page(desk, box)
            draw_steps(desk, steps)
        else:
            steps, box = box.cut_bottom(WORDS_PT)
            self._pages[page][0](desk, box)
            drive, steps = steps.cut_right(190 if desk.is_wide else 110)
            draw_steps(desk, steps)
            drive_button(desk, drive, 30 if desk.is_wide else 22)
        banners.top_bar(desk, bar)
        banners.draw_notice(desk, notice)
        if progress:
            banners.draw_progress(gauge, *progress)
        elif page == Page.HOME and not (self._choices.settings.shortcut_offered or self._choices.report):
            banners.draw_offer(desk, box)

    def _progress(self) -> tuple[float, str] | None:
        """Of a first run. The kernels report seldom, so the usual time fills the gaps."""
        built, step = (1.0, "") if self._choices.demo else self._choices.demo_progress
        if self._has_been_ready or (not step and self._preparing_s < _SLOW_S):
            return None
        compiled = max(self._readiness, 0.95 * (1 - 0.1 ** (self._preparing_s / _USUAL_FIRST_RUN_S)))
        lead = "Getting ready" if self.desk.wanted is None else "Your drive starts when this is done"
        return min(built, compiled), f"{lead}: {step or 'Tuning the physics to this computer'}…"

    def _shortcuts(self) -> None:
        desk = self.desk
        for key, page in _PAGE_KEYS.items():
            if _is_pressed(key):
                desk.go(page)
        if _is_pressed(imgui.Key.o):
            desk.dialog_to_open = folders_dialog.TITLE
        if _is_pressed(imgui.Key.f5, 0):
            desk.start()
        if _is_pressed(imgui.Key.f6, 0) and desk.choices.can_signal:
            desk.start(as_signaller=True)
        if _is_pressed(imgui.Key.escape, 0):
            desk.wanted = None
        if not (imgui.is_any_item_active() or desk.wants_focus or desk.dialog_to_open):
            self._stray_keys()

    def _stray_keys(self) -> None:
        """The page's first control gets the keyboard when nothing else has it, and its list gets any letters typed."""
        desk, io, picker = self.desk, imgui.get_io(), self._pages[self.desk.page][1]
        if typed := "".join(map(chr, io.input_queue_characters)).strip():
            (picker or self._choices.routes).search(typed)
            desk.goes_on_typing = True
            desk.go(desk.page if picker else Page.ROUTE)
        elif imgui.is_key_pressed(imgui.Key.escape, repeat=False):
            desk.go(Page.HOME)
        elif not (io.nav_visible or imgui.is_any_mouse_down() or imgui.is_mouse_released(0)):
            desk.go(desk.page)

    def _dialogs(self) -> None:
        desk = self.desk
        if desk.dialog_to_open:
            imgui.open_popup(desk.dialog_to_open)
            desk.dialog_to_open, desk.frames_to_wait, desk.wants_focus = "", 3, False
        if self._folders.draw():
            desk.go(Page.ROUTE)


def _is_pressed(key: imgui.Key, modifier: int = imgui.Key.mod_ctrl) -> bool:
    """Joined as plain numbers: the enum of early Python 3.11, as in Debian 12, raises on `|` between two keys."""
    return imgui.is_key_chord_pressed(int(modifier) | int(key))
