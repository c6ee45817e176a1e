"""Gives key events their meaning: commands for the simulator, actions for the viewer, and steering for the camera."""

import functools

from simulator.commands import Command
from viewer3d.inputs import Inputs
from viewer3d.roles.cameras import Steering
from viewer3d.roles.keys import Action, strokes_for

_strokes_for = functools.cache(strokes_for)


class Keyboard:
    def __init__(self) -> None:
        self._on_release: dict[str, Command | None] = {}
        """Settled when a key goes down, whatever Shift does meanwhile."""
        self._held: set[str] = set()
        """Only keys with no meaning of their own steer the camera."""
        self._pressed: set[str] = set()

    def read(self, inputs: Inputs, car_class: str) -> list[Command | Action | int]:
        """In order. A number is the role that was chosen."""
        meant: list[Command | Action | int | None] = []
        self._pressed = set()
        for key, pressed, chord in inputs.keys:
            if not pressed:
                meant.append(self._on_release.pop(key, None))
                self._held.discard(key)
            elif stroke := _strokes_for(car_class).get(chord):
                meant.append(stroke.down)
                self._on_release[key] = stroke.up
            elif chord.isdecimal():
                meant.append(int(chord))
            else:
                self._held.add(key)
                self._pressed.add(chord)
        return [each for each in meant if each]

    def steering(self, inputs: Inputs, real_s: float) -> Steering:
        return Steering(real_s, self._held, self._pressed, inputs.drag, inputs.scroll)
