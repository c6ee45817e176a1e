"""The menu's window and its loop.

The menu hides while the game runs, and comes back with the result. It draws at full rate only while
something is happening.
"""

import sys
import time

from imgui_bundle import imgui

from menu.children import Children
from menu.choices import Choices
from menu.desk import Page
from menu.screen import Screen
from viewer3d.ui.backend import Ui
from viewer3d.ui.key_reader import KeyReader
from viewer3d.ui.window import default_screen, forget_held_keys, open_window, screen_of
from viewer3d.ui.window_input import connect_input

TITLE = "Footplate menu"

_SIZE_PT = (1280, 720)
_POLL_S = 1 / 60
_WAITING_FRAME_S = 0.05
_IDLE_FRAME_S = 0.4
_LIVELY_FOR_S = 0.7
"""After the last input: long enough for a tooltip to appear."""
_REPEATING_KEYS = [imgui.Key(key) for key in range(imgui.Key.tab, imgui.Key.backspace + 1)]


class Menu:
    def __init__(self, children: Children) -> None:
        self._children = children
        self._window, self._ctx = open_window(TITLE, _window_size(), file_drops=True, depth_bits=0)
        self._ui = Ui(self._ctx)
        self._choices = Choices()
        connect_input(self._window, self._ui)
        self._keys = KeyReader(self._window, lambda event: self._screen.hear(event.chord))
        self._screen: Screen = Screen(self._ui, self._choices, self._keys.caps)
        self._window.push_handlers(on_file_drop=self._dropped, on_resize=self._stir, on_expose=self._stir)
        self._stirred_s = self._drawn_s = time.perf_counter()

    def run(self) -> None:
        self._frame()
        self._children.stand_by()
        while not (self._window.has_exit or self._screen.wants_to_quit):
            began_s = time.perf_counter()
            self._window.dispatch_events()
            if self._screen.is_stirring or _is_anything_held():
                self._stir()
            if began_s - self._drawn_s >= self._frame_s():
                self._frame()
            time.sleep(max(began_s + _POLL_S - time.perf_counter(), 0))
        self._choices.remember()
        self._choices.close()
        self._window.close()
        self._screen.together.close()

    def _frame_s(self) -> float:
        """How long the last frame may stay up. Waiting leaves the processor to what is waited for."""
        if time.perf_counter() - self._stirred_s < _LIVELY_FOR_S:
            return 0.0
        is_waiting = self._screen.is_reading or self._screen.desk.wanted is not None
        return (
            _WAITING_FRAME_S if is_waiting and self._choices.demo and self._children.readiness == 1 else _IDLE_FRAME_S
        )

    def _frame(self) -> None:
        """imgui takes one key a frame, so where painting is slow it waits until a typist has been caught up with."""
        target, readiness, began_s = screen_of(self._window, self._ctx), self._children.readiness, time.perf_counter()
        while True:
            elapsed_s, self._drawn_s = time.perf_counter() - self._drawn_s, time.perf_counter()
            scale = self._window.scale
            if arguments := self._screen.build(target, system_scale=scale, elapsed_s=elapsed_s, readiness=readiness):
                return self._drive(arguments)
            if not self._ui.has_input_waiting or self._drawn_s - began_s > _WAITING_FRAME_S:
                break
        self._ui.paint(target)
        self._window.flip()
        return None

    def _drive(self, arguments: list[str]) -> None:
        self._choices.remember()
        self._window.set_visible(False)
        self._choices.came_back(self._children.drive(arguments, self._wait_hidden))
        # The key or button that started the game was let go in another window.
        self._ui.io.clear_events_queue()
        self._ui.io.clear_input_keys()
        self._ui.io.clear_input_mouse()
        forget_held_keys(self._window)
        self._keys.on_deactivate()
        self._screen.desk.go(Page.TOGETHER if self._screen.desk.page == Page.TOGETHER else Page.HOME)
        self._window.set_visible(True)
        self._window.activate()
        self._stir()

    def _wait_hidden(self) -> None:
        self._window.dispatch_events()
        time.sleep(0.1)

    def _dropped(self, x: int, y: int, paths: list[str]) -> None:
        self._screen.drop(paths)
        self._stir()

    def _stir(self, *_: int) -> None:
        self._stirred_s = time.perf_counter()


def _window_size() -> tuple[int, int]:
    """Leaves room for a title bar and a task bar. macOS measures windows in points already."""
    screen = default_screen()
    scale = 1.0 if sys.platform == "darwin" else screen.get_scale()
    return int(min(_SIZE_PT[0] * scale, screen.width * 0.95)), int(min(_SIZE_PT[1] * scale, screen.height * 0.86))


def _is_anything_held() -> bool:
    """A key that is held repeats, though the window sends nothing more."""
    return imgui.is_any_mouse_down() or any(map(imgui.is_key_down, _REPEATING_KEYS))
