"""What all the pages share: the choices and their previews, which page is up, and where the keyboard is to go."""

from enum import IntEnum

from imgui_bundle import imgui

from menu.choices import Choices
from menu.gallery import Gallery
from menu.previews import Previews
from viewer3d.ui.backend import Ui

_WIDE_PT = 940


class Page(IntEnum):
    HOME = 0
    FOLDER = 1
    ROUTE = 2
    START = 3
    TRAIN = 4
    CONDITIONS = 5
    SAVES = 6
    SETTINGS = 7
    CAREER = 8
    TOGETHER = 9


class Desk:
    def __init__(self, ui: Ui, choices: Choices) -> None:
        self.choices, self.previews, self.gallery = choices, Previews(choices), Gallery(ui)
        self.page = Page.HOME
        self.wanted: list[str] | None = None
        """Once Drive is pressed, until the game starts: a save's arguments, or none for the choices."""
        self.goes_on_typing = False
        self.dialog_to_open = ""
        self.frames_to_wait = 0
        """Input waits during the frames that imgui takes to move the focus, or a quick typist's keys would be lost."""
        self.wants_focus = True

    @property
    def is_wide(self) -> bool:
        return imgui.get_io().display_size.x >= _WIDE_PT

    def start(self, *, as_signaller: bool = False) -> None:
        """The chosen drive, as soon as it is ready."""
        self.wanted, self.choices.is_signaller = [], as_signaller

    def go(self, page: Page) -> None:
        self.page, self.wants_focus = page, True

    def take_focus(self, page: Page, *, shows_ring: bool = False) -> None:
        """Comes before each page's first control. Not during a click, whose end would take the focus away again."""
        if self.wants_focus and page == self.page and not imgui.is_any_mouse_down():
            imgui.set_window_focus()  # Else a focused item further on would cancel the request.
            imgui.set_keyboard_focus_here()
            imgui.set_nav_cursor_visible(shows_ring)
            self.wants_focus, self.frames_to_wait = False, 1
