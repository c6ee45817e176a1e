"""Where frames go: a window, whose events become `Inputs`, or a framebuffer with no window."""

import time
from collections import deque
from collections.abc import Mapping
from typing import Any, Protocol

import moderngl
import pyglet

from viewer3d.gpu.opengl import gl, offscreen_context
from viewer3d.inputs import Inputs, KeyEvent, Pointer
from viewer3d.ui.gamepad import Gamepads, find_gamepads
from viewer3d.ui.key_reader import KeyReader
from viewer3d.ui.window import forget_held_keys, open_window, screen_of

_LEFT_BUTTON, _RIGHT_BUTTON = 1, 4
_CLICK_WITHIN_PX = 5
_DESIGN_HEIGHT_PT = 720
_GAMEPADS_AFTER_S = 3.0
"""By then the game has started, so the search does not hold it up."""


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
    def stay_open(self) -> None: ...
    def close(self) -> None: ...


def px_per_pt(size_px: tuple[int, ...], display_scale: float) -> float:
    """Panels follow the display's scale, shrink in a small window and grow a little in a big one."""
    fit = min(size_px[1], size_px[0] * 0.7) / _DESIGN_HEIGHT_PT
    return max(round(8 * min(fit, max(display_scale, 0.8 * fit, 1.0))) / 8, 0.5)


def _size_pt(size_px: tuple[int, int], display_scale: float) -> tuple[float, float]:
    scale = px_per_pt(size_px, display_scale)
    return size_px[0] / scale, size_px[1] / scale


class Offscreen:
    closed, scale = False, 1.0

    def __init__(self, size: tuple[int, int]) -> None:
        self.ctx = offscreen_context()
        self._target = self.ctx.simple_framebuffer(size)

    def poll(self) -> Inputs:
        return Inputs(self._target.width / self._target.height, size_pt=_size_pt(self._target.size, self.scale))

    def target(self) -> moderngl.Framebuffer:
        self._target.use()
        return self._target

    def present(self) -> None:
        gl.glFinish()  # Not moderngl's, which would hold the GIL while it waits.

    def toggle_full_screen(self) -> None:
        pass

    def stay_open(self) -> None:
        pass

    def close(self) -> None:
        self.ctx.release()


class Window:
    def __init__(self, size: tuple[int, int], *, full_screen: bool, vsync: bool) -> None:
        self._window: Any
        self._window, self.ctx = open_window("Footplate", size, fullscreen=full_screen, vsync=vsync)
        # As in pyglet's own loop. Reading gamepads also reads the window, and a key must be heard as it comes.
        self._window._enable_event_queue = False
        self._keys: list[KeyEvent] = []
        self._reader = KeyReader(self._window, self._keys.append)
        self._caps: Mapping[str, str] | None = None
        self._mouse, self._typed = _Mouse(self._window), ""
        self.is_minimised = self.has_focus = self._is_layout_known = False
        self._gamepads: Gamepads | None = None
        self._gamepads_due_s = time.monotonic() + _GAMEPADS_AFTER_S
        self._window.push_handlers(self)

    @property
    def closed(self) -> bool:
        return bool(self._window.has_exit)

    @property
    def scale(self) -> float:
        return float(self._window.scale)

    def poll(self) -> Inputs:
        inputs = self._poll_window()
        if time.monotonic() > self._gamepads_due_s:
            self._gamepads, self._gamepads_due_s = find_gamepads(self._keys.append), float("inf")
        sticks = self._gamepads.poll() if self._gamepads else None
        if not self._is_layout_known:
            self._caps, self._is_layout_known = self._reader.caps(), True
        return inputs._replace(sticks=sticks, caps=self._caps)

    def poll_aside(self) -> Inputs:
        """As a further window, which has no gamepad, and whose close button only asks."""
        inputs, self._window.has_exit = self._poll_window()._replace(is_closed=self.closed), False
        return inputs

    def target(self) -> moderngl.Framebuffer:
        self._make_current()
        return screen_of(self._window, self.ctx)

    def present(self) -> None:
        self._window.flip()

    def toggle_full_screen(self) -> None:
        self._window.set_fullscreen(not self._window.fullscreen)
        self.let_go()

    def stay_open(self) -> None:
        """Though the player has closed it, perhaps from the task bar."""
        self._window.has_exit = False
        self._window.activate()

    def let_go(self) -> None:
        """Of all keys: their releases may be lost while a window is made or hidden."""
        self._reader.on_deactivate()
        forget_held_keys(self._window)

    def set_visible(self, visible: bool) -> None:
        self._window.set_visible(visible)
        self.is_minimised, self.has_focus = not visible, False
        self.let_go()

    def set_title(self, title: str) -> None:
        if title != self._window.caption:
            self._window.set_caption(title)

    def close(self) -> None:
        self._window.close()

    def on_activate(self) -> None:
        """The player may have changed the keyboard's layout meanwhile."""
        self._is_layout_known, self.has_focus = False, True

    def on_deactivate(self) -> None:
        self.has_focus = False

    def on_hide(self) -> None:
        self.is_minimised = True

    def on_show(self) -> None:
        self.is_minimised = False

    def on_text(self, text: str) -> None:
        self._typed += text * text.isprintable()

    def on_text_motion(self, motion: int) -> None:
        self._typed += "\b" * (motion == pyglet.window.key.MOTION_BACKSPACE)

    def _make_current(self) -> None:
        if pyglet.gl.current_context is not self._window.context:
            self._window.switch_to()

    def _poll_window(self) -> Inputs:
        self._window.dispatch_events()
        keys, self._keys[:], typed, self._typed = tuple(self._keys), [], self._typed, ""
        return self._mouse.poll()._replace(keys=keys, typed=typed, minimised=self.is_minimised)


class _Mouse:
    def __init__(self, window: Any) -> None:
        self._window = window
        self._pointer: Pointer | None = None
        self._clicks: deque[Pointer] = deque()
        """One is given out in each frame, so that none is missed."""
        self._drag = self._left_drag = 0j
        self._scroll, self._dragged_px, self._is_right_click = 0.0, 0.0, False
        window.push_handlers(self)

    def poll(self) -> Inputs:
        width, height = self._size()
        drag, left_drag = ((each.real / height, each.imag / height) for each in (self._drag, self._left_drag))
        pointer = self._clicks.popleft() if self._clicks else self._pointer
        inputs = Inputs(width / height, drag=drag, scroll=self._scroll, pointer=pointer, left_drag=left_drag)
        inputs = inputs._replace(
            size_pt=_size_pt((width, height), self._window.scale), is_right_click=self._is_right_click
        )
        self._drag, self._left_drag, self._scroll, self._is_right_click = 0j, 0j, 0.0, False
        return inputs

    def on_mouse_motion(self, x: int, y: int, *_: float) -> None:
        width, height = self._size()
        self._pointer = Pointer((x / width, 1 - y / height), bool(self._pointer and self._pointer.is_down))

    def on_mouse_drag(self, x: int, y: int, dx: float, dy: float, buttons: int, modifiers: int) -> None:
        self.on_mouse_motion(x, y)
        if buttons == _LEFT_BUTTON:
            self._left_drag += complex(dx, dy)
        else:
            self._drag += complex(dx, dy)
            self._dragged_px += abs(complex(dx, dy))

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        self.on_mouse_motion(x, y)
        if button == _LEFT_BUTTON:
            self._click(is_down=True)
        self._dragged_px = 0.0

    def on_mouse_release(self, x: int, y: int, button: int, modifiers: int) -> None:
        self.on_mouse_motion(x, y)
        if button == _LEFT_BUTTON:
            self._click(is_down=False)
        self._is_right_click |= button == _RIGHT_BUTTON and self._dragged_px < _CLICK_WITHIN_PX

    def on_mouse_scroll(self, x: int, y: int, scroll_x: float, scroll_y: float) -> None:
        self._scroll += scroll_y

    def on_mouse_leave(self, x: int, y: int) -> None:
        if self._pointer and not self._pointer.is_down:
            self._pointer = None

    def on_deactivate(self) -> None:
        self._click(is_down=False)

    def _click(self, *, is_down: bool) -> None:
        if self._pointer and self._pointer.is_down != is_down:
            self._pointer = self._pointer._replace(is_down=is_down)
            self._clicks.append(self._pointer)

    def _size(self) -> tuple[int, int]:
        width, height = self._window.get_framebuffer_size()
        return max(width, 1), max(height, 1)
