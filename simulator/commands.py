"""The commands by which anything outside changes the simulator, through `Simulator.apply`.

They are plain data, so they can be logged, replayed and sent over a wire. A command that cannot be obeyed changes
nothing and leaves its reason among the snapshot's messages.
"""

import msgspec

from physics.controls import Control


class Command(msgspec.Struct, frozen=True, tag=True):
    """All commands act on the player's train."""


class MoveControl(Command, frozen=True):
    """A key went down: a notched handle moves one notch, and a smooth one keeps moving until `ReleaseControl`."""

    control: Control
    direction: int
    """+1 or -1."""


class ReleaseControl(Command, frozen=True):
    control: Control


class SetControl(Command, frozen=True):
    """Puts a handle at a position, or a switch at 0 or 1."""

    control: Control
    value: float


class ToggleControl(Command, frozen=True):
    control: Control


class EmergencyBrake(Command, frozen=True):
    pass


class ThrowPoints(Command, frozen=True):
    """Throws the first points ahead of the train, or behind it."""

    ahead: bool


class SetAutopilot(Command, frozen=True):
    on: bool
