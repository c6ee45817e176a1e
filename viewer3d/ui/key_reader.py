"""Reads a pyglet window's keys by their place on the keyboard, whatever the layout prints on them.

pyglet names a key by the sign that it types, so the system's own code for the key is taken from the event beside it.
Keys that type nothing, such as the arrows, go by pyglet's name. `KeyReader(window, hear)` calls `hear` once when a key
goes down and once when it comes up or the window loses the focus. It never swallows an event.
"""

import ctypes
import itertools
import sys
from collections.abc import Callable
from typing import Any

import pyglet

from viewer3d.inputs import KeyEvent
from viewer3d.roles.bindings import MODIFIERS

_PC_ROWS = {2: "1234567890-=", 16: "QWERTYUIOP[]", 30: "ASDFGHJKL;'`", 43: "\\ZXCVBNM,./", 86: "<"}
PC_PLACES = {first + index: place for first, row in _PC_ROWS.items() for index, place in enumerate(row)}
"""By scan code (set 1), which for these keys is also Linux's code."""
MAC_PLACES = {
    code: place for code, place in enumerate("ASDFHGZXCV<BQWERYT123465=97-80]OU[IP LJ'K;\\,/NM.  `") if place != " "
}
"""By virtual key code, the kVK_ANSI constants."""
_NAMES = {
    "ESCAPE": "Esc", "RETURN": "Enter", "ENTER": "Enter", "NUM_ENTER": "Enter", "PAGEUP": "Page Up",
    "PAGEDOWN": "Page Down", "PRINT": "Print Screen", "LSHIFT": "Shift", "RSHIFT": "Shift", "LCTRL": "Ctrl",
    "RCTRL": "Ctrl", "LALT": "Alt", "RALT": "Alt", "LOPTION": "Alt", "ROPTION": "Alt", "LMETA": "Alt", "RMETA": "Alt",
    "BEGIN": "Home",
}  # fmt: skip
_X11_FIRST_CODE, _X11_TAB = 8, 23
_X11_DEAD_SIGNS = dict(zip(range(0xFE50, 0xFE5D), "`´^~¯˘˙¨˚˝ˇ¸˛", strict=True))  # noqa: RUF001
_WM_KEYDOWN, _WM_KEYUP, _WM_SYSKEYDOWN, _WM_SYSKEYUP = 0x100, 0x101, 0x104, 0x105
_WIN_EXTENDED = 1 << 24
_MAPVK_VSC_TO_VK, _MAPVK_VK_TO_CHAR = 1, 2


class KeyReader:
    """Keep a reference to it: pyglet holds its handlers weakly."""

    def __init__(self, window: Any, hear: Callable[[KeyEvent], None]) -> None:
        self._hear = hear
        self._down: set[str] = set()
        self._system: Any = {"win32": Windows, "darwin": MacOs}.get(sys.platform, X11)(window)
        window.push_handlers(self)

    def caps(self) -> dict[str, str]:
        """What the present layout prints on each key that differs from a US keyboard's. Digits stay digits."""
        signs = {place: self._system.sign(code) for code, place in self._system.places.items() if not place.isdigit()}
        caps = {place: sign.upper() if len(sign.upper()) == 1 else sign for place, sign in signs.items()}
        return {place: cap for place, cap in caps.items() if cap.strip() and cap.isprintable() and cap != place}

    def on_key_press(self, symbol: int | None, modifiers: int) -> None:
        key, place = pyglet.window.key, self._place(symbol)
        # The desktop's own key makes a chord that is not ours, and macOS sends no release for it.
        if place in self._down or modifiers & (key.MOD_COMMAND | key.MOD_WINDOWS):
            return
        held = modifiers & key.MOD_CTRL, modifiers & (key.MOD_ALT | key.MOD_OPTION), modifiers & key.MOD_SHIFT
        chord = "" if place in MODIFIERS else "+".join([*itertools.compress(MODIFIERS, held), place])
        self._down.add(place)
        self._hear(KeyEvent(place, True, chord))

    def on_key_release(self, symbol: int | None, modifiers: int) -> None:
        place = self._place(symbol)
        if place == "Print Screen":  # Windows sends only its release.
            self.on_key_press(symbol, modifiers)
        if place in self._down:
            self._down.remove(place)
            self._hear(KeyEvent(place, False))

    def on_deactivate(self) -> None:
        """The keys' releases will go to another window, and a handle would run on to its end."""
        while self._down:
            self._hear(KeyEvent(self._down.pop(), False))

    def _place(self, symbol: int | None) -> str:
        name = pyglet.window.key.symbol_string(symbol or 0)
        return _NAMES.get(name) or self._system.place() or name.replace("_", " ").strip().title()


class X11:
    places = PC_PLACES

    def __init__(self, window: Any) -> None:
        from pyglet.libs.x11 import xlib

        self._window, self._xlib, self._code = window, xlib, 0
        for handlers, kind in itertools.product(
            (window._event_handlers, window._view_event_handlers), (xlib.KeyPress, xlib.KeyRelease)
        ):
            handlers[kind] = self._noting(handlers[kind])

    def place(self) -> str | None:
        return "Tab" if self._code == _X11_TAB else self.places.get(self._code - _X11_FIRST_CODE)

    def sign(self, code: int) -> str:
        keysym = self._xlib.XKeycodeToKeysym(self._window._x_display, code + _X11_FIRST_CODE, 0)
        return chr(keysym) if keysym < 0x100 else _X11_DEAD_SIGNS.get(keysym, "")

    def _noting(self, handler: Callable[[Any], None]) -> Callable[[Any], None]:
        def note(event: Any) -> None:
            self._code = event.xkey.keycode
            handler(event)
            # pyglet tells repeats by the sign. A key pressed with Shift and let go without would stay down for good.
            if event.type == self._xlib.KeyRelease:
                self._window.pressed_keys.clear()

        return note


class Windows:
    places = PC_PLACES

    def __init__(self, window: Any) -> None:
        self._place: str | None = None
        for message in (_WM_KEYDOWN, _WM_KEYUP, _WM_SYSKEYDOWN, _WM_SYSKEYUP):
            window._event_handlers[message] = self._noting(window._event_handlers[message])

    def place(self) -> str | None:
        return self._place

    def sign(self, code: int) -> str:
        from pyglet.libs.win32 import _user32

        translate: Any = _user32.MapVirtualKeyW
        return chr(translate(translate(code, _MAPVK_VSC_TO_VK), _MAPVK_VK_TO_CHAR) & 0xFFFF)

    def _noting(self, handler: Callable[[int, int, int], int | None]) -> Callable[[int, int, int], int | None]:
        def note(message: int, virtual_key: int, details: int) -> int | None:
            self._place = None if details & _WIN_EXTENDED else self.places.get(details >> 16 & 0xFF)
            return handler(message, virtual_key, details)

        return note


class MacOs:
    places = MAC_PLACES

    def __init__(self, window: Any) -> None:
        from pyglet.libs.darwin import cocoapy

        self._cocoa: Any = cocoapy

    def place(self) -> str | None:
        event = self._cocoa.ObjCClass("NSApplication").sharedApplication().currentEvent()
        is_key = event and event.type() in (self._cocoa.NSKeyDown, self._cocoa.NSKeyUp)
        return self.places.get(event.keyCode()) if is_key else None

    def sign(self, code: int) -> str:
        """What a made-up press of the key would type."""
        quartz, length, text = self._cocoa.quartz, ctypes.c_ulong(), (ctypes.c_uint16 * 4)()
        quartz.CGEventCreateKeyboardEvent.restype = ctypes.c_void_p
        event = ctypes.c_void_p(quartz.CGEventCreateKeyboardEvent(None, ctypes.c_uint16(code), True))
        quartz.CGEventKeyboardGetUnicodeString(event, ctypes.c_ulong(len(text)), ctypes.byref(length), text)
        self._cocoa.cf.CFRelease(event)
        return chr(text[0]) if length.value else ""
