"""The menu's one screen: route, start and train side by side, and below them the conditions and the Drive button.

A narrow window shows one list at a time, behind tabs, and a very small or very large one scales the whole screen.
`Screen.draw` returns True on the frame in which the game should start, with `Screen.drive_arguments`.
"""

import webbrowser
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import moderngl
from imgui_bundle import imgui, imgui_ctx

from common.clock import clock_text
from common.conditions import Season, Weather
from menu import columns, folders_dialog, saves_dialog, settings_dialog
from menu.cards import Cards
from menu.choices import Choices
from menu.folders_dialog import FoldersDialog
from menu.picker import Picker
from menu.saves_dialog import SavesDialog
from menu.widgets import (
    GAP_PT,
    accent_button,
    button_width,
    colours,
    drop_down,
    one_of,
    panel,
    paragraph,
    same_line_right,
    text_at,
)
from viewer3d.ui import theme
from viewer3d.ui.backend import Ui
from viewer3d.ui.theme import font, icons

SMALLEST_PT = (540, 540)
ROOMY_PT = (1440, 860)

_THREE_ABREAST_PT = 960
_DRIVE = 3
"""The keyboard's stop after the three lists."""
_DRIVE_PT = (220.0, 56.0)
_TIME_STEP_MIN = 15
_SEASONS = {season: season.title() for season in Season}
_WEATHERS = {weather: weather.title() for weather in (Weather.CLEAR, Weather.RAIN, Weather.SNOW)}
_SAVES_LABEL = f"{icons.ICON_FA_HISTORY}  Resume"
_FOLDERS_LABEL = f"{icons.ICON_FA_FOLDER_OPEN}  Add content"
_SETTINGS_LABEL = f"{icons.ICON_FA_COG}  Settings"
_NO_STARTS = "This route has no activities or paths, so the game will choose a place."
_INVITATION = "Have Train Simulator or Open Rails routes? Drop their folder on this window, or choose Add content."
_KEYS_HELP = "Type to search  ·  Up and Down choose  ·  Enter goes on  ·  F5 drives"
_DIALOG_KEYS = {
    imgui.Key.r: saves_dialog.TITLE,
    imgui.Key.o: folders_dialog.TITLE,
    imgui.Key.comma: settings_dialog.TITLE,
}
_WHOLE_WINDOW = (
    imgui.WindowFlags_.no_decoration | imgui.WindowFlags_.no_move | imgui.WindowFlags_.no_scroll_with_mouse
) | imgui.WindowFlags_.no_background


class _Step(NamedTuple):
    title: str
    hint: str
    when_empty: str
    picker: Picker[Any]
    card: Callable[[float], None]


def screen_scale(size_px: tuple[int, int], system_scale: float) -> float:
    """Pixels per point: the system's, made larger to fill a big window or smaller to fit a small one."""
    fills, fits = (min(size_px[0] / width, size_px[1] / height) for width, height in (ROOMY_PT, SMALLEST_PT))
    return max(min(max(system_scale, fills), fits), 0.1)


class Screen:
    def __init__(self, ui: Ui, choices: Choices) -> None:
        ui.io.config_flags |= imgui.ConfigFlags_.nav_enable_keyboard
        ui.io.config_nav_escape_clear_focus_item = False
        self._choices, self._cards, self._folders = choices, Cards(ui, choices), FoldersDialog(choices)
        self._steps = (
            _Step("Route", "Search routes", "There are no routes.", choices.routes, self._cards.route),
            _Step("Start", "Search activities, trains and places", _NO_STARTS, choices.starts, self._cards.start),
            _Step("Train", "Search trains", "There are no trains.", choices.trains, self._cards.train),
        )
        self.wants_to_quit = False
        self._ui = ui
        self._tab = 0
        self._frames_to_wait = 0
        self._to_focus: int | None = 0
        self._goes_on_typing = False
        self._wants_to_drive = False
        self._saves = SavesDialog()
        self._resumed: list[str] = []

    @property
    def drive_arguments(self) -> list[str]:
        return self._resumed or self._choices.drive_arguments()

    @property
    def is_busy(self) -> bool:
        """Whether the next frame may differ from the last, even with no more input."""
        is_focusing = self._to_focus is not None or self._frames_to_wait > 0
        return self._choices.is_reading or self._cards.is_reading or is_focusing or self._ui.has_input_waiting

    def draw(self, target: moderngl.Framebuffer, *, system_scale: float, elapsed_s: float) -> bool:
        """Input waits during the frames that imgui takes to move the focus, or a quick typist's keys would be lost."""
        self._choices.update()
        self._resumed = []
        is_building = not self._choices.demo and self._choices.demo_progress[1] != ""
        is_moving = self._frames_to_wait > 0 or (self._to_focus is not None and not any(self._ui.io.mouse_down))
        takes_input, self._frames_to_wait = is_building or not is_moving, max(self._frames_to_wait - 1, 0)
        target.clear(*theme.BACKGROUND)
        scale = screen_scale(target.viewport[2:], system_scale)
        with self._ui.frame(target, scale=scale, elapsed_s=elapsed_s, takes_input=takes_input):
            self._window(takes_input)
        drives = self._wants_to_drive and self._choices.is_ready
        self._wants_to_drive &= self._choices.is_reading
        return drives or bool(self._resumed)

    def _window(self, takes_input: bool) -> None:
        self.wants_to_quit |= imgui.is_key_chord_pressed(imgui.Key.mod_ctrl | imgui.Key.q)
        imgui.set_next_window_pos((0, 0))
        imgui.set_next_window_size(imgui.get_io().display_size)
        with imgui_ctx.begin("menu", flags=_WHOLE_WINDOW):
            if self._choices.demo:
                if takes_input:
                    self._shortcuts()
                self._header()
                self._notice()
                self._lists()
                self._footer()
                self._dialogs()
            else:
                _first_run(*self._choices.demo_progress)

    def focus(self, stop: int) -> None:
        self._to_focus = stop
        self._tab = self._tab if stop == _DRIVE else stop

    def _take_focus(self, stop: int) -> None:
        """Not during a click, whose end would take the focus away again."""
        if self._to_focus == stop and not imgui.is_any_mouse_down():
            imgui.set_window_focus()  # Else a focused item further on would cancel the request.
            imgui.set_keyboard_focus_here()
            imgui.set_nav_cursor_visible(stop == _DRIVE)
            self._to_focus, self._frames_to_wait = None, 1

    def _shortcuts(self) -> None:
        def pressed(key: imgui.Key, modifier: int = imgui.Key.mod_ctrl) -> bool:
            return imgui.is_key_chord_pressed(int(modifier) | int(key))

        if imgui.is_popup_open("", imgui.PopupFlags_.any_popup):
            return
        for stop, key in enumerate((imgui.Key._1, imgui.Key._2, imgui.Key._3)):
            if pressed(key):
                self.focus(stop)
        for key, title in _DIALOG_KEYS.items():
            if pressed(key):
                imgui.open_popup(title)
                self._frames_to_wait = 3
                return
        self._wants_to_drive |= pressed(imgui.Key.f5, 0)
        if not imgui.is_any_item_active() and self._to_focus is None:
            self._stray_keys()

    def _stray_keys(self) -> None:
        """The current list gets the keyboard when nothing else has it, and any letters typed with no box to go in."""
        io, picker = imgui.get_io(), self._steps[self._tab].picker
        if typed := "".join(map(chr, io.input_queue_characters)).strip():
            picker.search(typed)
            self._goes_on_typing = True
        if typed or not (io.nav_visible or imgui.is_any_mouse_down()):
            self.focus(self._tab)

    def _header(self) -> None:
        top_pt = imgui.get_cursor_pos_y()
        _wordmark(30)
        saves_label = _SAVES_LABEL if _is_wide() else icons.ICON_FA_HISTORY
        labels = saves_label, _FOLDERS_LABEL, _SETTINGS_LABEL
        buttons_pt = sum(map(button_width, labels)) + 2 * imgui.get_style().item_spacing.x
        imgui.same_line(spacing=28)
        if _is_wide():
            corner = imgui.get_cursor_screen_pos()
            with font(theme.SMALL_PT):
                text_at(corner.x, corner.y + 10, _KEYS_HELP, theme.DIM, imgui.get_content_region_avail().x - buttons_pt)
        same_line_right(buttons_pt)
        imgui.set_cursor_pos_y(top_pt)
        if imgui.button(saves_label):
            imgui.open_popup(saves_dialog.TITLE)
        imgui.set_item_tooltip("Your saved games (Ctrl+R)")
        imgui.same_line()
        if imgui.button(_FOLDERS_LABEL):
            imgui.open_popup(folders_dialog.TITLE)
        imgui.set_item_tooltip("Your Train Simulator and Open Rails folders (Ctrl+O)")
        imgui.same_line()
        if imgui.button(_SETTINGS_LABEL):
            imgui.open_popup(settings_dialog.TITLE)
        imgui.set_item_tooltip("Graphics, units and window (Ctrl+,)")
        imgui.dummy((0, 0))

    def _notice(self) -> None:
        if not (notice := self._choices.notice):
            return
        labels = ["Open the file", "Dismiss"] if notice.file else ["Dismiss"]
        buttons_pt = sum(button_width(label) + imgui.get_style().item_spacing.x for label in labels)
        with panel("notice", (0, 0)):
            imgui.begin_child("text", (-buttons_pt, 0), imgui.ChildFlags_.auto_resize_y, imgui.WindowFlags_.no_nav)
            imgui.align_text_to_frame_padding()
            paragraph(notice.text[:600], theme.DANGER if notice.is_trouble else theme.TEXT)
            imgui.end_child()
            imgui.same_line()
            if notice.file:
                if imgui.button("Open the file"):
                    webbrowser.open(notice.file.as_uri())
                imgui.same_line()
            if imgui.button("Dismiss"):
                self._choices.notice = None

    def _lists(self) -> None:
        if not _is_wide():
            tab = one_of(
                "tabs", self._tab, {stop: f"{stop + 1}  {step.title}" for stop, step in enumerate(self._steps)}
            )
            if tab != self._tab:
                self.focus(tab)
        stops = range(len(self._steps)) if _is_wide() else [self._tab]
        room = imgui.get_content_region_avail()
        size = (room.x - GAP_PT * (len(stops) - 1)) / len(stops), max(room.y - _footer_height_pt() - GAP_PT, 100)
        for stop in stops:
            if stop != stops[0]:
                imgui.same_line(spacing=GAP_PT)
            with panel(self._steps[stop].title, size):
                self._list(stop)
        imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() + GAP_PT - imgui.get_style().item_spacing.y)

    def _list(self, stop: int) -> None:
        step = self._steps[stop]
        if _is_wide():
            with font(20, bold=True):
                imgui.text_colored(theme.ACCENT, str(stop + 1))
                imgui.same_line()
                imgui.text(step.title)
        self._take_focus(stop)
        if (onward := columns.search_box(step.picker, step.hint, goes_on_typing=self._goes_on_typing)) is not None:
            self.focus(stop + onward)
        elif imgui.is_item_activated():
            self._tab, self._goes_on_typing = stop, False
        room_pt, has_moved = imgui.get_content_region_avail().y, step.picker.has_moved
        has_picture = room_pt > 280
        card_pt = min(room_pt * 0.47, 300) if has_picture else 56
        footnote = _INVITATION if stop == 0 and not self._choices.settings.content_folders else ""
        places = self._choices.start.places if step.picker is self._choices.starts else ()
        places_pt = imgui.get_frame_height_with_spacing() * bool(places)
        if columns.rows(step.picker, room_pt - card_pt - places_pt - GAP_PT, step.when_empty, footnote):
            self.focus(stop)
        if places:
            _quick_drive(self._choices, places)
        imgui.spacing()
        imgui.begin_child("card", window_flags=imgui.WindowFlags_.no_nav)
        if has_moved:
            imgui.set_scroll_y(0)
        elif stop == self._tab and imgui.get_io().key_shift:
            imgui.set_scroll_y(imgui.get_scroll_y() + columns.rows_stepped() * theme.TEXT_PT)
        step.card(card_pt - 76 if has_picture else 0)
        imgui.end_child()

    def _footer(self) -> None:
        choices = self._choices
        with panel("footer", (0, _footer_height_pt())):
            top_pt = imgui.get_cursor_pos_y()
            with imgui_ctx.begin_group():
                with _captioned("Time of day"):
                    choices.start_minute = _time_of_day(choices.start_minute)
                imgui.same_line(spacing=20)
                with _captioned("Season"):
                    choices.season = one_of("season", choices.season, _SEASONS)
                if _is_wide():
                    imgui.same_line(spacing=20)
                with _captioned("Weather"):
                    choices.weather = one_of("weather", choices.weather, _WEATHERS)
            bottom_pt = top_pt + imgui.get_item_rect_size().y
            imgui.set_cursor_pos((imgui.get_window_width() - 14 - _DRIVE_PT[0], bottom_pt - _DRIVE_PT[1]))
            self._take_focus(_DRIVE)
            with font(26, bold=True), colours(nav_cursor=theme.TEXT):
                self._wants_to_drive |= accent_button(f"Drive  {icons.ICON_FA_PLAY}", _DRIVE_PT)

    def _dialogs(self) -> None:
        if self._folders.draw():
            self.focus(0)
        self._resumed = self._saves.draw()
        settings_dialog.draw_settings(self._choices)


def _is_wide() -> bool:
    return imgui.get_io().display_size.x >= _THREE_ABREAST_PT


def _footer_height_pt() -> float:
    return 84 if _is_wide() else 146


@contextmanager
def _captioned(caption: str) -> Iterator[None]:
    with imgui_ctx.begin_group():
        corner = imgui.get_cursor_screen_pos()
        with font(theme.SMALL_PT):
            text_at(corner.x, corner.y, caption, theme.DIM, 200)
        imgui.dummy((0, theme.SMALL_PT + 2))
        yield


def _wordmark(size_pt: float) -> None:
    with font(size_pt, bold=True):
        imgui.text_colored(theme.ACCENT, icons.ICON_FA_TRAIN)
        imgui.same_line(spacing=size_pt / 3)
        imgui.text("Footplate")


def _quick_drive(choices: Choices, places: Sequence[str]) -> None:
    width_pt = (
        imgui.get_content_region_avail().x - imgui.calc_text_size("to").x
    ) / 2 - imgui.get_style().item_spacing.x
    choices.origin = drop_down("from", choices.origin, places, width_pt)
    imgui.same_line()
    imgui.text("to")
    imgui.same_line()
    choices.destination = drop_down("to", choices.destination, places, width_pt)


def _time_of_day(minute: int) -> int:
    """A slider in quarter hours. A time between them, such as an activity's, stays until the slider is moved."""
    imgui.set_next_item_width(140)
    last_step = 24 * 60 // _TIME_STEP_MIN - 1
    moved, step = imgui.slider_int("##time", minute // _TIME_STEP_MIN, 0, last_step, "", imgui.SliderFlags_.no_input)
    imgui.same_line()
    with font(bold=True):
        imgui.text_colored(theme.ACCENT_BRIGHT, clock_text(minute * 60)[:5])
    return step * _TIME_STEP_MIN if moved else minute


def _first_run(fraction: float, step: str) -> None:
    """Shown while the demo is built. Once it has been, finding it takes a frame, which stays blank."""
    if not step:
        return
    display = imgui.get_io().display_size
    imgui.set_cursor_pos((display.x / 2 - 220, display.y / 2 - 90))
    with panel("first run", (440, 0), theme.BACKGROUND):
        _wordmark(48)
        paragraph("Building the demo railway. This happens once.")
        imgui.progress_bar(fraction, (-1, 8), "")
        paragraph(step, theme.DIM, theme.SMALL_PT)
