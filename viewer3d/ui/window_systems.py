"""What pyglet leaves undone on Windows and macOS for a program that runs its own loop.

`window.py` calls `begin_application` before the first window, and `adapt` on each one. Both belong to the main thread.
"""

import functools
import importlib
import signal
import sys
from typing import Any

import pyglet


@functools.cache
def begin_application() -> None:
    """Windows lets only the thread that imported `pyglet.app` read events."""
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    loop = importlib.import_module("pyglet.app").platform_event_loop
    if sys.platform == "darwin":
        # pyglet's own handlers, and its Quit, end the process on the spot, with nothing saved.
        for number, handler in handlers.items():
            signal.signal(number, handler)
        menu = loop.NSApp.mainMenu().itemAtIndex_(0).submenu()
        menu.removeAllItems()
        importlib.import_module("pyglet.app.cocoa").add_menu_item(menu, "Hide Footplate", "hide:", "h")
        loop.start()  # Else the window opens behind the others, without the keyboard.


def adapt(window: Any, *, vsync: bool, system: str = sys.platform) -> None:
    if system == "win32":
        # Outside full screen pyglet turns vsync off for the desktop to set the pace, and then does not wait for it.
        window.set_vsync = window.context.set_vsync
        window.set_vsync(vsync)
    elif system == "darwin":
        window.dispatch_event = functools.partial(_as_elsewhere, window, window.dispatch_event)


def _as_elsewhere(window: Any, dispatch: Any, event: str, *values: Any) -> Any:
    """On macOS pyglet turns the wheel upside down, and gives a drag in points though its place is in pixels."""
    key = pyglet.window.key
    match event, values:
        case "on_mouse_scroll", (x, y, across, down):
            return dispatch(event, x, y, across, -down)
        case "on_mouse_drag", (x, y, dx, dy, *held):
            return dispatch(event, x, y, dx * window.scale, dy * window.scale, *held)
        case "on_key_press", (key.Q, modifiers) if modifiers & key.MOD_COMMAND:
            return dispatch("on_close")
    return dispatch(event, *values)
