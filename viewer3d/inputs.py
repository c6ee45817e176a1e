"""What the render thread tells the updater each frame: the window's events, with no meaning attached yet."""

import math
from collections.abc import Mapping
from typing import NamedTuple

_CLICK_WITHIN = 0.01
"""A press that has moved further than this share of the window is a drag."""


class KeyEvent(NamedTuple):
    key: str
    """Its place, named as on a US keyboard: "W", ";", "F5", "Page Up", "Shift". Or a gamepad's button."""
    pressed: bool
    chord: str = ""
    """On a press, the key with its modifiers: "Ctrl+Shift+P"."""


class Pointer(NamedTuple):
    at: tuple[float, float]
    """From the top left, as shares of the window's width and height."""
    is_down: bool = False
    """The left button. A click shorter than a frame shows as down in one frame and up in the next."""


class Clicks:
    """Tells clicks from drags."""

    def __init__(self) -> None:
        self._pressed_at: tuple[float, float] | None = None

    def hear(self, pointer: Pointer | None) -> tuple[float, float] | None:
        """Where a click has just ended."""
        pressed_at = self._pressed_at
        self._pressed_at = (pressed_at or pointer.at) if pointer and pointer.is_down else None
        if pointer and pressed_at and not pointer.is_down and math.dist(pointer.at, pressed_at) < _CLICK_WITHIN:
            return pointer.at
        return None


class Sticks(NamedTuple):
    """A gamepad's. Each is right and up, from -1 to 1, and 0 within the dead zone."""

    move: tuple[float, float] = (0.0, 0.0)
    look: tuple[float, float] = (0.0, 0.0)


class Inputs(NamedTuple):
    aspect: float = 16 / 9
    keys: tuple[KeyEvent, ...] = ()
    drag: tuple[float, float] = (0.0, 0.0)
    """With the right or middle button: right and up, in heights of the window."""
    scroll: float = 0.0
    minimised: bool = False
    pointer: Pointer | None = None
    sticks: Sticks | None = None
    """None with no gamepad."""
    caps: Mapping[str, str] | None = None
    """What the keyboard prints on its keys, by their places; None if that is not known."""
    left_drag: tuple[float, float] = (0.0, 0.0)
    size_pt: tuple[float, float] = (1280.0, 720.0)
    """Of the window, in the points that panels are drawn in."""
    typed: str = ""
    """As text, with "\\b" for Backspace. The same keys are in `keys`."""
    is_right_click: bool = False
    is_closed: bool = False
    others: "tuple[Inputs | None, ...]" = ()
    """Of the further windows that flat viewers have had."""
