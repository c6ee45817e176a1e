"""The commands by which anything outside changes the simulator, through `Simulator.apply`.

They are plain data, so they can be logged, replayed and sent over a wire. A command that cannot be obeyed changes
nothing and leaves its reason among the snapshot's messages. Each comes from a *seat*: the number of whoever gave it.
"""

import msgspec

from physics.controls import Control
from simulator.keeping import python_number

MOST_SEATS = 32
"""Seats count from 0, which starts in the scenario's own train. Any other starts with none."""
NOBODY = -1
_LONGEST_FAULT = 100


class Command(msgspec.Struct, frozen=True, tag=True):
    """A command acts on its seat's train, unless it has a `train`: the id of another, such as loose wagons."""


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


class ThrowJunction(Command, frozen=True):
    """Throws one set of points by hand, wherever it is."""

    junction: int


class SetAutopilot(Command, frozen=True):
    on: bool


class ChangeCab(Command, frozen=True):
    """At a stand, walks to the cab at the train's other end, or turns to face the other way if there is only one."""


class Uncouple(Command, frozen=True):
    """At a stand, parts the train behind a car. Cars count from 0 at the front; None is behind the driver's engines."""

    car: int | None = None
    train: int | None = None


class ConnectHoses(Command, frozen=True):
    """Connects every brake hose in the train and opens the cocks between the cars, or parts them all."""

    on: bool


class SetHose(Command, frozen=True):
    """At a stand, joins the hose behind a car and opens its two cocks, or shuts them and parts it."""

    car: int
    on: bool
    train: int | None = None


class SetAngleCock(Command, frozen=True):
    """`front` is the car's end that is towards the front of the train."""

    car: int
    front: bool
    open: bool
    train: int | None = None


class SetHandbrake(Command, frozen=True):
    """One car's. `Control.HANDBRAKES` and `Control.RETAINERS` work those of the whole train."""

    car: int
    on: bool
    train: int | None = None


class RechargeBrakes(Command, frozen=True):
    """At a stand, fills the brake system without the wait."""


class Refuel(Command, frozen=True):
    """Starts or stops filling up from the fuel or water point at which the train stands."""


class SetManual(Command, frozen=True):
    """In manual mode no route is set for the train: signals clear as the points lie, if the line is free."""

    on: bool


class AskToPass(Command, frozen=True):
    """Asks for the next signal at danger to be cleared, or else for an order to pass it."""


class TakeOver(Command, frozen=True):
    """Moves the seat to another running train, on autopilot, and leaves this one to the computer."""

    working: int | None = None
    """None for the next."""


class Board(Command, frozen=True):
    """Takes a train, or waits for it if it is not yet due. With neither field: its own again, or any free one."""

    working: int | None = None
    name: str = ""


class StepAway(Command, frozen=True):
    """Lets go of every key, and leaves the train to the autopilot. It is kept for the seat until `Board` or `Leave`."""


class Leave(Command, frozen=True):
    """For good. The autopilot drives the train until the computer can take it back, and anyone may board it."""


def fault_in(command: Command) -> str:
    """Why a command means nothing, whatever the state, and could not be saved; empty if it is sound."""
    try:
        packed = msgspec.msgpack.encode(command, enc_hook=python_number)
        sound = msgspec.msgpack.decode(packed, type=type(command))
    except (ValueError, TypeError, OverflowError) as error:
        return f"That command cannot be understood: {str(error)[:_LONGEST_FAULT]}"
    if isinstance(sound, MoveControl) and abs(sound.direction) != 1:
        return "A handle moves by 1 or by -1"
    return ""
