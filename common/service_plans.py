"""A planned day of services, as `footplate-run plan ROUTE --json` writes it and the menu reads it, and what is ordered.

Money is in coins, a hundred to the unit. Positions are metres east and north, and times are seconds since midnight.
"""

import msgspec

MOST_TRAINS = 24
SHORTEST_SLOT_MIN, LONGEST_SLOT_MIN = 10, 240
USUAL_SLOTS_MIN = (15, 20, 30, 45, 60, 90, 120)
READY_S = 60
"""Before its first departure, for a train to draw up to its place."""

Point = tuple[float, float]

_COLOURS = (
    (255, 184, 48),
    (76, 190, 255),
    (104, 220, 130),
    (200, 140, 255),
    (90, 225, 215),
    (255, 170, 225),
    (215, 225, 100),
    (140, 150, 255),
)
"""None is red, which shows a closed line."""


class Order(msgspec.Struct, frozen=True):
    """The planner chooses whatever is left empty."""

    trains: tuple[str, ...] = ()
    homes: tuple[str, ...] = ()
    closed: tuple[str, ...] = ()
    slot_min: int | None = None
    export: str | None = None
    """The folder to write the timetable into."""


class Station(msgspec.Struct, frozen=True):
    name: str
    position_m: Point
    demand: int
    """The travellers, bags and tonnes that would set out from it in a day."""


class Line(msgspec.Struct, frozen=True):
    name: str
    points_m: list[Point]


class Call(msgspec.Struct, frozen=True):
    station: str
    arrival_s: int
    departure_s: int


class Train(msgspec.Struct, frozen=True):
    """One working, named as in the timetable."""

    name: str
    earnings: int
    calls: list[Call]
    graph: list[list[tuple[int, float]]]
    """Its line on the time-distance graph, as times and kilometres. It breaks where it takes a branch."""


class Service(msgspec.Struct, frozen=True):
    number: int
    """Its place among the order's trains, from 1."""
    consist: str
    consist_name: str
    stops: list[str]
    length_m: float
    revenue: int
    """By the values that the search goes by."""
    earnings: int
    """The fares of its day, if every train runs to time."""
    points_m: list[Point]
    trains: list[Train]


class DayPlan(msgspec.Struct, frozen=True):
    route: str
    order: Order
    revenue: int
    bound: int
    proven: bool
    earnings: int
    services: list[Service]
    stations: list[Station]
    lines: list[Line]
    axis: list[tuple[str, float]]
    """The stations down the side of the time-distance graph, with their kilometres."""
    timetable: str | None = None
    planning_cpu_s: float = 0.0
    by_fares: bool = False
    """Whether it was chosen over the plan of most value, which takes less in fares."""
    too_steep: dict[str, list[str]] = {}
    """By consist: the lines that it is kept off, since it would stall."""


class Refusal(msgspec.Struct, frozen=True):
    error: str


def money_text(coins: int) -> str:
    """In whole units, which is as near as a forecast comes."""
    return f"{coins / 100:,.0f}"


def verdict_of(plan: DayPlan) -> str:
    if plan.proven:
        return "Proven best by the stations' values"
    if plan.by_fares:
        return "Beats the plan of most value in fares"
    return f"Stopped early, with at least {100 * plan.revenue // plan.bound}% of the best value"


def colour_of(service: Service) -> tuple[int, int, int]:
    return _COLOURS[(service.number - 1) % len(_COLOURS)]


def is_overlaid(plan: DayPlan, service: Service) -> bool:
    """Whether a later service shares a line with it, so that it must be drawn wider to show."""
    return any(other.number > service.number and len({*service.stops} & {*other.stops}) > 1 for other in plan.services)


def span_of(plan: DayPlan) -> tuple[int, int]:
    """The first departure and the last arrival, of a plan that has services."""
    trains = [train for service in plan.services for train in service.trains]
    return min(train.calls[0].departure_s for train in trains), max(train.calls[-1].arrival_s for train in trains)
