"""Every setting of the passengers' behaviour. Each has its title and bounds, from which a panel can be made.

Costs are in *points*. A point is a minute when cost is measured in time, and otherwise what one stop costs by default.
"""

from enum import StrEnum
from typing import Annotated

import msgspec
from msgspec import Meta


class Measure(StrEnum):
    STOPS = "stops"
    TIME = "time"


class LineRules(msgspec.Struct, frozen=True, omit_defaults=True):
    """For the trains of one line. None leaves a setting as it is for all."""

    initial: Annotated[int, Meta(ge=0, le=1000)] | None = None
    load_margin: Annotated[int, Meta(ge=0, le=10_000)] | None = None
    time_to_wait_s: Annotated[int, Meta(ge=0, le=86_400)] | None = None
    hurry_by_wait: Annotated[int, Meta(ge=0, le=1000)] | None = None


class Rules(msgspec.Struct, frozen=True, kw_only=True):
    # Destinations
    destinations: Annotated[bool, Meta(title="Passengers have destinations")] = True
    """Without them, everyone takes the first train and leaves it at the next stop."""
    mail_destinations: Annotated[bool, Meta(title="Mail has destinations")] = True
    preferences: Annotated[bool, Meta(title="Some prefer time, some fare, some a balance")] = True
    additional_percent: Annotated[int, Meta(ge=100, le=300, title="Dearest additional route, % of the best")] = 120
    aircraft_percent: Annotated[int, Meta(ge=10, le=1000, title="Cost of flying, %")] = 100
    transfer_percent: Annotated[int, Meta(ge=100, le=1000, title="Cost of waiting at a change, %")] = 100
    thinning: Annotated[int, Meta(ge=0, le=10, title="Halve the numbers, times")] = 0
    unreachable: Annotated[bool, Meta(title="Some want places that no train reaches")] = False
    unreachable_thinning: Annotated[int, Meta(ge=0, le=10, title="Halve those again, times")] = 2
    from_schedule: Annotated[bool, Meta(title="Use booked times until trains have run")] = True
    prompt_updates: Annotated[bool, Meta(title="Plan again as soon as times change")] = True
    faster_loading: Annotated[bool, Meta(title="Few passengers load faster")] = True
    partial_fares: Annotated[bool, Meta(title="Pay at each change")] = True
    walking_m: Annotated[int, Meta(ge=0, le=5000, title="Walk between stations up to, m")] = 600
    round_trips: Annotated[bool, Meta(title="Visit a few places, then go home")] = False
    population_percent: Annotated[int, Meta(ge=1, le=10_000, title="Weight of a town's size, %")] = 100
    patience_min: Annotated[int, Meta(ge=5, le=2880, title="Give up after waiting, min")] = 180
    # Selective loading
    measure: Annotated[Measure, Meta(title="Cost is measured in")] = Measure.TIME
    initial: Annotated[int, Meta(ge=0, le=1000, title="Cost of boarding, when stops count")] = 8
    stops: Annotated[int, Meta(ge=1, le=1000, title="Cost of a stop, when stops count")] = 1
    transfer: Annotated[int, Meta(ge=0, le=1000, title="Cost of a change")] = 9
    load_margin: Annotated[int, Meta(ge=0, le=10_000, title="Take a train that is worse by")] = 0
    time_to_wait_s: Annotated[int, Meta(ge=0, le=86_400, title="One more for each wait of, s")] = 0
    hurry_by_wait: Annotated[int, Meta(ge=0, le=1000, title="More for each train let go")] = 0
    lines: dict[str, LineRules] = {}
    """By the line's name."""

    def on_line(self, name: str) -> "Rules":
        own = msgspec.to_builtins(self.lines[name]) if name in self.lines else None
        return msgspec.structs.replace(self, **own) if own else self
