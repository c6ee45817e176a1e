"""What the render thread tells the updater each frame: the window's events, with no meaning attached yet."""

from collections.abc import Mapping
from typing import NamedTuple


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
