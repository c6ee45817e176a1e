"""Opens a window with an OpenGL 3.3 core context, or says in words why it cannot.

Importing this module makes pyglet safe to import with no display, so import it before `pyglet.gl` or `pyglet.window`.
The caller runs its own loop: `window.dispatch_events()`, draw into `screen_of(window, ctx)`, `window.flip()`.
"""

import sys
from typing import TYPE_CHECKING

import moderngl
import pyglet

from common.errors import FatalError
from common.message_box import has_display
from viewer3d.ui.icon import icon
from viewer3d.ui.window_systems import adapt, begin_application

pyglet.options.debug_gl = False
pyglet.options.shadow_window = False
pyglet.options["dpi_scaling"] = "platform"

if TYPE_CHECKING:
    from pyglet.display.base import Screen
    from pyglet.window import BaseWindow

_ICON_SIDES_PX = (128,) if sys.platform == "darwin" else (16, 32, 48)


def default_screen() -> "Screen":
    if not has_display():
        raise FatalError("There is no display to open a window on.")
    try:
        begin_application()
        return pyglet.display.get_display().get_default_screen()
    except Exception as error:  # Each system fails with exceptions of its own.
        raise FatalError(f"There is no display to open a window on ({error}).") from error


def open_window(
    title: str,
    size: tuple[int, int],
    *,
    fullscreen: bool = False,
    vsync: bool = True,
    depth_bits: int = 24,
    file_drops: bool = False,
    visible: bool = True,
) -> tuple["BaseWindow", moderngl.Context]:
    """`size` is in pixels (points on macOS), and is cut to fit the screen. `window.scale` is the pixels per point.

    Escape does not close the window. Its close button only sets `window.has_exit`.
    """
    screen = default_screen()
    width, height = (None, None) if fullscreen else (min(size[0], screen.width), min(size[1], screen.height))
    try:
        config = pyglet.gl.Config(  # type: ignore[abstract]
            double_buffer=True, depth_size=depth_bits, major_version=3, minor_version=3, forward_compatible=True
        )
        window = pyglet.window.Window(
            width, height, title, resizable=True, fullscreen=fullscreen, vsync=vsync, file_drops=file_drops,
            visible=visible, screen=screen, config=config,
        )  # fmt: skip
        ctx = _current_context()
    except Exception as error:
        raise FatalError(
            "Footplate needs OpenGL 3.3, and could not open a window with it. Installing or updating the graphics "
            f"driver usually cures this. ({type(error).__name__}: {error})"
        ) from error
    adapt(window, vsync=vsync)
    window.push_handlers(on_key_press=lambda symbol, modifiers: pyglet.event.EVENT_HANDLED)
    window.push_handlers(on_deactivate=lambda: forget_held_keys(window))
    pictures = (icon(side) for side in _ICON_SIDES_PX)
    window.set_icon(*(pyglet.image.ImageData(*each.size, "RGBA", each.tobytes(), -4 * each.width) for each in pictures))
    return window, ctx


def _current_context() -> moderngl.Context:
    """By moderngl's own loader. `create_context` would need glcontext for a second window, and only Linux has that."""
    moderngl.init_context()
    ctx = moderngl.get_context()
    if ctx.version_code < 330:
        raise ValueError(f"the driver has {ctx.info['GL_VERSION']}")
    return ctx


def forget_held_keys(window: "BaseWindow") -> None:
    """On X11 pyglet takes a key whose release went to another window for held, and its next press for a repeat."""
    getattr(window, "pressed_keys", set()).clear()


def screen_of(window: "BaseWindow", ctx: moderngl.Context) -> moderngl.Framebuffer:
    """The window's framebuffer, bound, with its viewport at the window's present size."""
    width_px, height_px = window.get_framebuffer_size()
    screen = ctx.screen
    screen.viewport = 0, 0, max(width_px, 1), max(height_px, 1)
    screen.use()
    return screen
