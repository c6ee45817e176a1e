"""What viewers see of an activity: its part of each snapshot, and the queries for the rest.

Times are on the simulator's clock. Nothing here needs the physics.
"""

from enum import StrEnum

import msgspec

from common.conditions import Weather
from common.results import Outcome, Result
from msts.activity_events import EventSound
from simulator.queries import Query


class Notice(msgspec.Struct, frozen=True):
    """A message from the activity's author."""

    number: int
    """Counts up from 1."""
    title: str
    text: str
    clock_s: float
    show_s: float | None
    """None if the game should pause until the player has read it."""


class Sounding(msgspec.Struct, frozen=True):
    """A sound that an event has called for."""

    sound: EventSound
    clock_s: float


class Served(StrEnum):
    AHEAD = "ahead"
    STANDING = "standing"
    DONE = "done"
    MISSED = "missed"


class ScheduleRow(msgspec.Struct, frozen=True):
    station: str
    arrival_s: float | None
    departure_s: float | None
    served: Served = Served.AHEAD
    arrived_s: float | None = None
    departed_s: float | None = None
    overrun_m: float = 0.0
    ready_s: float | None = None
    """Once it has arrived: the earliest that the train may leave."""


class Sky(msgspec.Struct, frozen=True):
    """The weather as events have changed it. What is None is still as the run began."""

    weather: Weather | None = None
    overcast: float | None = None
    visibility_m: float | None = None


class ActivityView(msgspec.Struct, frozen=True):
    outcome: Outcome = Outcome.RUNNING
    next_stop: ScheduleRow | None = None
    """The one at which the player's train stands, or else the next."""
    notice: Notice | None = None
    """The latest."""
    sky: Sky = Sky()
    sounds: tuple[Sounding, ...] = ()
    """The latest few."""


class Briefing(msgspec.Struct, frozen=True):
    title: str
    text: str
    orders: tuple[tuple[str, bool], ...]
    """Each piece of work, and whether it is done."""
    taken_over: str = ""
    """The name of the train that is driven, if it is not the one that the run began with."""


class ReadBriefing(Query[Briefing], frozen=True):
    pass


class ReadSchedule(Query[tuple[ScheduleRow, ...]], frozen=True):
    """Of a working, or with None of the one that the player drives."""

    working: int | None = None
    marked: bool = False
    """Instead, of the one whose stops the result marks."""


class ReadNotices(Query[tuple[Notice, ...]], frozen=True):
    pass


class TakeResult(Query[Result], frozen=True):
    """So far, if the activity is still running."""


class Tally(msgspec.Struct, frozen=True):
    """Of all the trains. One that can never appear counts as started and as stuck."""

    started: int
    finished: int
    stuck: tuple[str, ...]
    """For each, where it is described and why it is stuck."""
    passed_at_danger: int
    is_over: bool
    """Whether there is nothing left to run."""


class TakeTally(Query[Tally], frozen=True):
    pass
