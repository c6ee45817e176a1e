"""What the player is asked to do, besides following a working: the briefing, the events and the state of the line.

An `Assignment` is all that an activity, a timetable or a quick drive comes to. None of it changes during a run.
"""

import msgspec

from msts.activity import RestrictedZone
from msts.activity_events import Event
from simulator.activity.places import Berth
from simulator.dispatch.working import Working
from simulator.track.itinerary import Leg
from simulator.trains.formation import Formation


class Watch(msgspec.Struct, frozen=True):
    """An event, with what it names looked up."""

    event: Event
    siding: Berth | None = None
    """None for anywhere."""
    stop: int | None = None
    """Of the player's working."""
    working: int | None = None
    """The train that it watches, if not the player's."""
    restarts: tuple[tuple[int, int], ...] = ()
    """Each working and stop whose wait its outcome changes."""


class Task(msgspec.Struct, frozen=True, kw_only=True):
    title: str = ""
    briefing: str = ""
    watches: tuple[Watch, ...] = ()
    fuel: dict[str, float] = {}
    """As in `Activity.fuel`."""
    failed_signals: tuple[int, ...] = ()
    zones: tuple[RestrictedZone, ...] = ()
    whole_day: bool = False
    """Whether the run is over only when every train's is, rather than the player's."""
    metric: bool = True
    file: str = ""


class Loose(msgspec.Struct, frozen=True):
    """Stock that stands with its rear at the leg's start."""

    formation: Formation
    leg: Leg
    line: int = 0


class Assignment(msgspec.Struct, frozen=True):
    task: Task
    workings: tuple[Working, ...]
    """The first is the player's."""
    clock_s: float
    loose: tuple[Loose, ...] = ()

    def starting_at(self, clock_s: float) -> "Assignment":
        """With every train's times moved alike, so that they still meet where they did."""
        by_s = clock_s - self.clock_s
        return msgspec.structs.replace(
            self, clock_s=clock_s, workings=tuple(_later(each, by_s) for each in self.workings)
        )


def _later(working: Working, by_s: float) -> Working:
    def moved(time_s: float | None) -> float | None:
        return None if time_s is None else time_s + by_s

    replace = msgspec.structs.replace
    stops = tuple(
        replace(
            stop,
            arrival_s=moved(stop.arrival_s),
            departure_s=moved(stop.departure_s),
            awaits=tuple(replace(each, until_s=each.until_s + by_s) for each in stop.awaits),
        )
        for stop in working.stops
    )
    return replace(working, start_s=working.start_s + by_s, appear_s=moved(working.appear_s), stops=stops)
