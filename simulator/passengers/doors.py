"""The doors of the train that the player is in: which side the platform is on, and who opens and shuts them.

A driver is told to open them. If he does not, the guard soon does, and shuts them again, so nobody is stranded.
"""

from typing import TYPE_CHECKING

import msgspec
import numpy as np

from common.arrays import F64
from physics.controls import Control
from simulator.passengers.gazetteer import Platform, beside

if TYPE_CHECKING:
    from simulator.trains.train import Train

GUARD_AFTER_S = 12.0
SHUT_BEFORE_S = 3.0

_DOORS = {1: Control.DOORS_RIGHT, -1: Control.DOORS_LEFT}
_NAMES = {1: "right", -1: "left"}
_ALONGSIDE_M = 3.0


class Stand(msgspec.Struct):
    """A train at one of its calls."""

    visit: int
    since_s: float
    platform: int = -1
    side: int = 0
    """Of the platform, looking towards the front of the train's axis or the way a lump runs: +1 is right, 0 either."""
    opened_s: float | None = None
    ready_s: float = 0.0
    by_guard: bool = False
    alighted: int = 0
    boarded: list[int] = []
    boarded_s: float = 0.0
    """The numbers of the passengers who got on last, up to as many as are ever drawn, and when."""


def side_of(platform: Platform, point_m: F64, tangent: F64) -> int:
    """For a train whose middle is there. One that has been sent to another track has the platform beyond its own."""
    away_m, direction = beside(platform.line_m, point_m)
    return platform.side * (1 if np.dot(direction, tangent[::2]) > 0 else -1) * (away_m < _ALONGSIDE_M)


def are_open(train: "Train", stand: Stand) -> bool:
    """On the platform's side."""
    return any(train.dynamics.value(_DOORS[side]) for side in _drivers_sides(train, stand))


def open_doors(train: "Train", stand: Stand) -> None:
    for side in _drivers_sides(train, stand):
        train.dynamics.cab[_DOORS[side]] = 1


def shut_doors(train: "Train") -> None:
    for control in _DOORS.values():
        train.dynamics.cab[control] = 0


def door_advice(train: "Train", stand: Stand, clock_s: float) -> str:
    name = _NAMES[_drivers_sides(train, stand)[0]]
    opened = [_NAMES[side] for side, control in _DOORS.items() if train.dynamics.value(control)]
    if stand.opened_s is None:
        return f"Open the {name} doors" + ": the platform is on that side" * bool(opened)
    if clock_s < stand.ready_s and stand.alighted + len(stand.boarded) and opened:
        return "Passengers are getting on and off"
    return f"The {opened[0]} doors are open: shut them" if opened and not stand.by_guard else ""


def _drivers_sides(train: "Train", stand: Stand) -> tuple[int, ...]:
    return (stand.side * train.dynamics.facing,) if stand.side else (-1, 1)
