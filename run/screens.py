"""Where frames go: a window, whose events become `Inputs`, or a framebuffer with no window."""

import itertools
from typing import Any, Protocol

import moderngl
import pyglet

from viewer3d.gpu.opengl import gl, offscreen_context
from viewer3d.inputs import Inputs, KeyEvent
from viewer3d.ui.window import open_window, screen_of

_KEY_CAPS = {
    "SEMICOLON": ";", "APOSTROPHE": "'", "BRACKETLEFT": "[", "BRACKETRIGHT": "]", "COMMA": ",", "PERIOD": ".",
    "SLASH": "/", "BACKSLASH": "\\", "ESCAPE": "Esc", "RETURN": "Enter", "PAGEUP": "Page Up", "PAGEDOWN": "Page Down",
    "PRINT": "Print Screen", "LSHIFT": "Shift", "RSHIFT": "Shift", "LCTRL": "Ctrl", "RCTRL": "Ctrl", "LALT": "Alt",
    "RALT": "Alt", "LOPTION": "Alt", "ROPTION": "Alt",
    # Some systems name the shifted sign rather than its key.
    "COLON": ";", "DOUBLEQUOTE": "'", "BRACELEFT": "[", "BRACERIGHT": "]", "QUESTION": "/", "BAR": "\\",
}  # fmt: skip


class Screen(Protocol):
    ctx: moderngl.Context

    @property
    def closed(self) -> bool: ...
    @property
    def scale(self) -> float: ...
    def poll(self) -> Inputs: ...
    def target(self) -> moderngl.Framebuffer: ...
    def present(self) -> None: ...
    def toggle_full_screen(self) -> None: ...
    def close(self) -> None: ...


class Offscreen:
    closed, scale = False, 1.0

    def __init__(self, size: tuple[int, int]) -> None:
        self.ctx = offscreen_context()
        self._target = self.ctx.simple_framebuffer(size)

    def poll(self) -> Inputs:
        return Inputs(self._target.width / self._target.height)

    def target(self) -> moderngl.Framebuffer:
        self._target.use()
        return self._target

    def present(self) -> None:
        gl.glFinish()  # Not moderngl's, which would hold the GIL while it waits.

    def toggle_full_screen(self) -> None:
        pass

    def close(self) -> None:
        self.ctx.release()


class Window:
    def __init__(self, size: tuple[int, int], *, full_screen: bool, vsync: bool) -> None:
        self._window: Any
        self._window, self.ctx = open_window("Footplate", size, fullscreen=full_screen, vsync=vsync)
        self._keys: list[KeyEvent] = []
        self._down: set[str] = set()
        self._drag, self._scroll, self._minimised = (0.0, 0.0), 0.0, False
        self._window.push_handlers(self)

    @property
    def closed(self) -> bool:
        return bool(self._window.has_exit)

    @property
    def scale(self) -> float:
        return float(self._window.scale)

    def poll(self) -> Inputs:
        self._window.dispatch_events()
        width, height = (max(side, 1) for side in self._window.get_framebuffer_size())
        drag = self._drag[0] / height, self._drag[1] / height
        inputs = Inputs(width / height, tuple(self._keys), drag, self._scroll, self._minimised)
        self._keys, self._drag, self._scroll = [], (0.0, 0.0), 0.0
        return inputs

    def target(self) -> moderngl.Framebuffer:
        return screen_of(self._window, self.ctx)

    def present(self) -> None:
        self._window.flip()

    def toggle_full_screen(self) -> None:
        self._window.set_fullscreen(not self._window.fullscreen)
        self.on_deactivate()

    def close(self) -> None:
        self._window.close()

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        key, cap = pyglet.window.key, _cap(symbol)
        held = modifiers & key.MOD_CTRL, modifiers & (key.MOD_ALT | key.MOD_OPTION), modifiers & key.MOD_SHIFT
        self._keys.append(KeyEvent(cap, True, "+".join([*itertools.compress(("Ctrl", "Alt", "Shift"), held), cap])))
        self._down.add(cap)
        return True

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self._keys.append(KeyEvent(_cap(symbol), False))
        self._down.discard(_cap(symbol))

    def on_deactivate(self) -> None:
        """The keys' releases will go to another window, and a handle would run on to its end."""
        self._keys += [KeyEvent(cap, False) for cap in self._down]
        self._down.clear()

    def on_mouse_drag(self, x: int, y: int, dx: float, dy: float, buttons: int, modifiers: int) -> None:
        self._drag = self._drag[0] + dx, self._drag[1] + dy

    def on_mouse_scroll(self, x: int, y: int, scroll_x: float, scroll_y: float) -> None:
        self._scroll += scroll_y

    def on_hide(self) -> None:
        self._minimised = True

    def on_show(self) -> None:
        self._minimised = False


def _cap(symbol: int) -> str:
    name = pyglet.window.key.symbol_string(symbol).lstrip("_")
    return _KEY_CAPS.get(name, name.title())
