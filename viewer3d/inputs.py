"""What the render thread tells the updater each frame: the window's events, with no meaning attached yet."""

from typing import NamedTuple


class KeyEvent(NamedTuple):
    key: str
    """As on the key cap: "W", ";", "F5", "Page Up", "Shift"."""
    pressed: bool
    chord: str = ""
    """On a press, the key with its modifiers: "Ctrl+Shift+P"."""


class Pointer(NamedTuple):
    at: tuple[float, float]
    """From the top left, as shares of the window's width and height."""
    is_down: bool = False
    """The left button. A click shorter than a frame shows as down in one frame and up in the next."""


class Inputs(NamedTuple):
    aspect: float = 16 / 9
    keys: tuple[KeyEvent, ...] = ()
    drag: tuple[float, float] = (0.0, 0.0)
    """Right and up, in heights of the window."""
    scroll: float = 0.0
    minimised: bool = False
    pointer: Pointer | None = None
