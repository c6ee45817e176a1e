"""Feeds a pyglet window's keys, text, mouse and clipboard to imgui.

`connect_input(window, ui)` is all it takes. Events are never swallowed: the window's other handlers get them too, and
ask `ui.io.want_capture_keyboard` or `want_capture_mouse` whether a widget is using them.
"""

import string
from typing import TYPE_CHECKING

from imgui_bundle import imgui

from viewer3d.ui.backend import Ui

if TYPE_CHECKING:
    from pyglet.window import BaseWindow

_KEYS = {
    **{letter.upper(): letter for letter in string.ascii_lowercase},
    **{f"_{digit}": f"_{digit}" for digit in range(10)},
    **{f"F{number}": f"f{number}" for number in range(1, 13)},
    **{name.upper(): name for name in ("tab", "home", "end", "insert", "delete", "backspace", "space", "enter")},
    **{name.upper(): f"{name}_arrow" for name in ("left", "right", "up", "down")},
    "ESCAPE": "escape",
    "COMMA": "comma",
    "PAGEUP": "page_up",
    "PAGEDOWN": "page_down",
    "NUM_ENTER": "keypad_enter",
}
"""pyglet's names to imgui's."""
_MODIFIERS: dict[str, tuple[imgui.Key, *tuple[str, ...]]] = {
    "MOD_SHIFT": (imgui.Key.mod_shift, "LSHIFT", "RSHIFT"),
    "MOD_CTRL": (imgui.Key.mod_ctrl, "LCTRL", "RCTRL"),
    "MOD_COMMAND": (imgui.Key.mod_super, "LCOMMAND", "RCOMMAND"),
    "MOD_ALT": (imgui.Key.mod_alt, "LALT", "RALT", "LOPTION", "ROPTION"),
}
"""Windows sends AltGr as Ctrl and Alt. Told only of Ctrl, imgui would drop the letter that it types."""
_BUTTONS = {1: 0, 4: 1, 2: 2}
"""Left, right and middle."""
_X11_SHIFT_TAB = 0xFE20


def connect_input(window: "BaseWindow", ui: Ui) -> None:
    handlers = _Handlers(window, ui.io)
    # pyglet holds an object's handlers weakly, so it is given functions, which keep the object alive.
    names = [name for name in vars(_Handlers) if name.startswith("on_")]
    window.push_handlers(**{name: lambda *args, name=name: getattr(handlers, name)(*args) for name in names})
    platform = imgui.get_platform_io()
    platform.platform_get_clipboard_text_fn = lambda _: window.get_clipboard_text()
    platform.platform_set_clipboard_text_fn = lambda _, text: window.set_clipboard_text(text)


class _Handlers:
    def __init__(self, window: "BaseWindow", io: imgui.IO) -> None:
        from pyglet.window import key

        self._window, self._io = window, io
        self._held: set[imgui.Key] = set()
        self._keys = {getattr(key, ours): imgui.Key[theirs] for ours, theirs in _KEYS.items()}
        self._keys[_X11_SHIFT_TAB] = self._keys[key.user_key(23)] = imgui.Key.tab
        self._modifiers = [
            (getattr(key, flag), modifier, {getattr(key, name) for name in names})
            for flag, (modifier, *names) in _MODIFIERS.items()
        ]

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        self._key(symbol, modifiers, down=True)

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self._key(symbol, modifiers, down=False)

    def on_text(self, text: str) -> None:
        if text.isprintable():
            self._io.add_input_characters_utf8(text)

    def on_mouse_motion(self, x: int, y: int, *_: float) -> None:
        scale = self._io.display_framebuffer_scale.x
        self._io.add_mouse_pos_event(x / scale, (self._window.get_size()[1] - y) / scale)

    on_mouse_drag = on_mouse_enter = on_mouse_motion

    def on_mouse_leave(self, x: int, y: int) -> None:
        if not any(self._io.mouse_down):
            self._io.add_mouse_pos_event(-imgui.FLT_MAX, -imgui.FLT_MAX)

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        self._button(x, y, button, down=True)

    def on_mouse_release(self, x: int, y: int, button: int, modifiers: int) -> None:
        self._button(x, y, button, down=False)

    def on_mouse_scroll(self, x: int, y: int, scroll_x: float, scroll_y: float) -> None:
        self._io.add_mouse_wheel_event(scroll_x, scroll_y)

    def on_activate(self) -> None:
        self._io.add_focus_event(True)

    def on_deactivate(self) -> None:
        """imgui then lets go of every key, whose release another window will get."""
        self._io.add_focus_event(False)

    def _key(self, symbol: int, modifiers: int, *, down: bool) -> None:
        # Else imgui may take a modifier and the key before it in one frame, and miss the chord.
        if any(symbol in symbols for *_, symbols in self._modifiers):
            while self._held:
                self._io.add_key_event(self._held.pop(), False)
        # On X11 the flags of a modifier's own event give the state before it.
        for flag, modifier, symbols in self._modifiers:
            self._io.add_key_event(modifier, down if symbol in symbols else bool(modifiers & flag))
        if symbol in self._keys:
            self._io.add_key_event(self._keys[symbol], down)
            (self._held.add if down else self._held.discard)(self._keys[symbol])

    def _button(self, x: int, y: int, button: int, *, down: bool) -> None:
        if button in _BUTTONS:
            self.on_mouse_motion(x, y)
            self._io.add_mouse_button_event(_BUTTONS[button], down)
