"""A train's *working*: the plain description of what it is to do, and the reports of what it has done.

Activities, timetables and quick drives all come down to a tuple of these, and a working is known by its place in that
tuple. Times are on one rising clock, in seconds from midnight of the first day. Distances count along a leg from the
start of its first way, as `Leg.start_m` does.
"""

import math
from enum import StrEnum

import msgspec

from simulator.track.itinerary import Leg
from simulator.trains.formation import Formation


class Await(msgspec.Struct, frozen=True):
    """Another working's front must pass a place, or that working finish, `extra_s` before the train leaves."""

    working: int
    leg: int
    past_m: float
    extra_s: float = 0.0
    until_s: float = 0.0
    """The wait is given up at this time, so that it cannot become a deadlock."""


class Stop(msgspec.Struct, frozen=True, kw_only=True):
    """A call at a platform, which the train centres itself on, or a waiting point, which its front stops at."""

    leg: int
    from_m: float
    to_m: float
    """The same as `from_m` for a waiting point."""
    station: str = ""
    """Empty for a waiting point."""
    arrival_s: float | None = None
    departure_s: float | None = None
    """The train does not leave before this."""
    dwell_s: float = 0.0
    """Nor sooner than this after it has arrived."""
    asks_to_pass: bool = False
    """On leaving, the driver asks to pass the next signal at danger."""
    awaits: tuple[Await, ...] = ()


class Release(msgspec.Struct, frozen=True):
    """An order that a working's stop is to end at this time, whatever it says itself."""

    working: int
    stop: int
    clock_s: float


class Ending(StrEnum):
    VANISH = "vanish"
    STAY = "stay"
    """It stands there, for good or until a working that is `formed_from` it takes its place."""


class Working(msgspec.Struct, frozen=True, kw_only=True):
    name: str
    formation: Formation
    legs: tuple[Leg, ...]
    """The train appears with its rear at the first leg's start."""
    start_s: float
    """When it may move off. Infinite for one that only stands."""
    appear_s: float | None = None
    """When it comes onto the track, if that is before `start_s`. It appears as soon after as is safe."""
    speed_mps: float = 0.0
    """On appearing."""
    stops: tuple[Stop, ...] = ()
    """In the order in which they are reached."""
    ending: Ending = Ending.VANISH
    formed_from: int | None = None
    """A working that must finish first. That train then leaves the track as this one appears."""
    max_speed_mps: float = math.inf
    """Besides the formation's own."""
    acceleration_factor: float = 1.0
    braking_factor: float = 1.0
    source: str = ""
    """The file and line or cell that describes it, for messages: `morning.trf, line 12`."""


class Happening(StrEnum):
    APPEARED = "appeared"
    ARRIVED = "arrived"
    DREW_UP = "drew up"
    """Stood again at the same stop, somewhere else."""
    LOADING = "loading"
    """People or goods are getting on and off, and will have done so at the report's time."""
    DEPARTED = "departed"
    MISSED = "missed"
    """Ran past a stop."""
    REVERSED = "reversed"
    FINISHED = "finished"
    PASSED_AT_DANGER = "passed at danger"
    STUCK = "stuck"
    """It can never go on, or never appear; `text` says why."""


class Report(msgspec.Struct, frozen=True):
    """Made alike for every train, whoever drives it."""

    happening: Happening
    working: int
    clock_s: float
    stop: int = -1
    """Index into `Working.stops`."""
    overrun_m: float = 0.0
    """On arriving: how far past its stopping place the train stands; negative if short."""
    text: str = ""
