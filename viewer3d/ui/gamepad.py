"""Reads gamepads through pyglet, as key events and two sticks. They may be plugged in and pulled out at any time.

Finding them is slow on some systems, so `find_gamepads` is left until the game is under way.
"""

import math
import sys
from collections.abc import Callable
from typing import Any

import pyglet

from common.warnings_log import warn
from viewer3d.inputs import KeyEvent, Sticks

_BUTTONS = {
    "a": "Pad A", "b": "Pad B", "x": "Pad X", "y": "Pad Y", "leftshoulder": "LB", "rightshoulder": "RB",
    "back": "Back", "start": "Start", "leftstick": "Left stick press", "rightstick": "Right stick press",
}  # fmt: skip
_TRIGGERS = {"lefttrigger": "LT", "righttrigger": "RT"}
_PULLED, _LET_GO = 0.55, 0.35
"""A trigger is a button between these, so that one resting near the middle does not chatter."""
_DEAD_ZONE = 0.2


class Gamepads:
    """Keep a reference to it: pyglet holds its handlers weakly."""

    def __init__(self, manager: Any, hear: Callable[[KeyEvent], None]) -> None:
        self._manager, self._hear = manager, hear
        self._open: list[Any] = []
        self._down: set[str] = set()
        self._sticks = Sticks()
        manager.push_handlers(self)
        for controller in manager.get_controllers():
            self.on_connect(controller)

    def poll(self) -> Sticks | None:
        """Hears what has happened since the last call. None if there is no gamepad."""
        loop = pyglet.app.platform_event_loop
        if self._open or sys.platform != "win32":
            loop.step(0)  # Devices are read only from here. Windows finds new ones without it.
        loop.dispatch_posted_events()
        return self._sticks if self._open else None

    def on_connect(self, controller: Any) -> None:
        try:
            controller.open()
        except pyglet.input.DeviceException as error:
            warn(controller.name, f"this gamepad cannot be opened ({error}); going on without it")
            return
        controller.push_handlers(self)
        self._open.append(controller)

    def on_disconnect(self, controller: Any) -> None:
        """Its buttons are let go, or a handle would run on to its end."""
        if controller in self._open:
            self._open.remove(controller)
            controller.remove_handlers(self)
            controller.close()
            self._sticks = Sticks()
            for button in list(self._down):
                self._set(button, False)

    def on_button_press(self, controller: Any, button: str) -> None:
        self._set(_BUTTONS.get(button, button), True)

    def on_button_release(self, controller: Any, button: str) -> None:
        self._set(_BUTTONS.get(button, button), False)

    def on_trigger_motion(self, controller: Any, trigger: str, value: float) -> None:
        name = _TRIGGERS[trigger]
        self._set(name, value > (_LET_GO if name in self._down else _PULLED))

    def on_dpad_motion(self, controller: Any, vector: Any) -> None:
        for name, amount in (("right", vector.x), ("left", -vector.x), ("up", vector.y), ("down", -vector.y)):
            self._set(f"Pad {name}", amount > 0.5)

    def on_stick_motion(self, controller: Any, stick: str, vector: Any) -> None:
        """Beyond the dead zone it starts from nothing and rises as the square, for fine aim near the middle."""
        length = math.hypot(vector.x, vector.y)
        gain = (max(min(length, 1) - _DEAD_ZONE, 0) / (1 - _DEAD_ZONE)) ** 2 / max(length, _DEAD_ZONE)
        moved = vector.x * gain, vector.y * gain
        self._sticks = self._sticks._replace(move=moved) if stick == "leftstick" else self._sticks._replace(look=moved)

    def _set(self, button: str, down: bool) -> None:
        if down != (button in self._down):
            self._down ^= {button}
            self._hear(KeyEvent(button, down, button if down else ""))


def find_gamepads(hear: Callable[[KeyEvent], None]) -> Gamepads | None:
    try:
        return Gamepads(pyglet.input.ControllerManager(), hear)
    except OSError:  # A system with no input devices to list, such as a container.
        return None
