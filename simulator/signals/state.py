"""All that changes about a route's signals, as plain data, and what viewers see of it.

Who has read what is part of the state. A resumed run therefore runs the same scripts in the same order as an unbroken
one, which matters because scripts remember things.
"""

from enum import IntEnum

import msgspec
import numpy as np

from common.arrays import I32


class Block(IntEnum):
    """The state of the track from a signal to the next stop signal, numbered as scripts know it."""

    CLEAR = 0
    OCCUPIED = 1
    OBSTRUCTED = 2


class Request(msgspec.Struct):
    """A train's request for the route beyond a signal. It lasts until the signal is withdrawn."""

    train: int
    block: int
    ends_short: bool = False
    """The train stops or turns back before the next stop signal, so the signal sees nothing ahead."""
    called_past: bool = False
    approach_released: bool = False


class SignalsState(msgspec.Struct):
    aspects: list[int] = []
    """By head, as its script left it: it need not be a real aspect."""
    draw_states: list[int] = []
    """By head."""
    requests: dict[int, Request] = {}
    """By signal, as are the next four."""
    stored: dict[int, dict[int, int]] = {}
    triggered_s: dict[int, float] = {}
    clear_ahead: dict[int, int] = {}
    failed: list[int] = []
    occupants: dict[int, int] = {}
    """By section."""

    sighted: list[dict[int, int]] = []
    """By head, what it found along the track. It holds until points on the way are moved."""
    head_readers: list[list[int]] = []
    """The heads to run again when a head's aspect changes; and likewise for the next three."""
    signal_readers: list[list[int]] = []
    section_readers: dict[int, list[int]] = {}
    junction_readers: dict[int, list[int]] = {}
    alarms_s: dict[int, float] = {}
    """By head, when to run it again because its script asked about the time or about a moving train."""
    due: list[int] = []
    """Heads to run, the last first."""
    changed: list[int] = []
    """Signals to report at the next `settle`."""


class SignalsSnapshot(msgspec.Struct, frozen=True):
    draw_states: I32 = msgspec.field(default_factory=lambda: np.zeros(0, np.int32))
    """In the order of `Plan.heads`. One that the head's type does not have shows nothing."""
