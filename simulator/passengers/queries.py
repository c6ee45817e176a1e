"""What can be asked about the living world. Every answer is None while it is off, or has no train to carry anybody.

Stations are known by their place in `Survey.names`. A *load* has a count for each `Cargo`.
"""

from typing import NamedTuple

from common.arrays import F64, I64, Bools
from common.careers import Outlook
from simulator.passengers.commands import Shares
from simulator.passengers.core.network import Cargo
from simulator.passengers.core.rules import Rules
from simulator.queries import Query

Load = tuple[int, ...]


class Change(NamedTuple):
    people: int
    station: str
    bound_for: str
    leaves_s: float
    spare_s: float
    """Until their next train leaves, if this one loses no more time."""


class Aboard(NamedTuple):
    load: Load
    capacity: Load
    changes: tuple[Change, ...]
    next_station: int
    """At which anybody gets off or is waiting for this train, or else the last."""
    next_name: str
    getting_off: Load
    waiting: Load


class ReadAboard(Query[Aboard | None], frozen=True):
    pass


class Calling(NamedTuple):
    """A train that has opened its doors."""

    train: int
    """Its id in the snapshot."""
    platform: int
    opened_s: float
    ready_s: float
    alighted: int
    boarded: tuple[int, ...]
    boarded_s: float
    """The numbers of those who got on last, and when."""


class Crowd(NamedTuple):
    """The passengers at a station, up to as many as are drawn. Each keeps his number for his whole journey."""

    station: int
    platforms: tuple[int, ...]
    """The station's, among the gazetteer's."""
    served: frozenset[int]
    """Those of them that any train is booked to use, or is using."""
    number: I64
    platform: I64
    since_s: F64
    is_changing: Bools
    callings: tuple[Calling, ...]


class ReadCrowds(Query[tuple[Crowd, ...] | None], frozen=True):
    """Of the stations within a distance of a place."""

    east_m: float
    north_m: float
    within_m: float


class Departure(NamedTuple):
    """One line, as it leaves a station."""

    next_station: int
    line: str
    cargo: Cargo
    is_aircraft: bool
    loading: int
    wanting: int
    wait_s: float
    drive_s: float
    length_m: float
    vacancy: int
    leaves_s: float | None
    """Its next train, if there is one."""
    boarded_for: frozenset[int]
    """The destinations for which it would be taken."""


class Group(NamedTuple):
    """Those at a station with one cargo and destination, who made the same of the last train."""

    destination: int
    cargo: Cargo
    why: int
    size: int
    waited_s: float
    """By the first of them."""
    numbers: frozenset[int]


class Board(NamedTuple):
    departures: tuple[Departure, ...]
    reachable: tuple[int, ...]
    groups: tuple[Group, ...]
    custom: float


class ReadBoard(Query[Board | None], frozen=True):
    station: int


class Way(NamedTuple):
    preference: str
    text: str
    drive_s: float
    wait_s: float
    fare: int


class ReadWays(Query[tuple[Way, ...] | None], frozen=True):
    station: int
    destination: int


class ExplainTraveller(Query[str | None], frozen=True):
    """Where he and his group are going, and why they let the last train go."""

    station: int
    number: int


class LetGo(NamedTuple):
    """A refusal. Costs are in points."""

    clock_s: float
    train: str
    station: int
    next_station: int
    people: int
    cost: float
    best: float
    margin: int


class Survey(NamedTuple):
    names: tuple[str, ...]
    position_m: F64
    is_served: Bools
    waiting: I64
    """(stations, cargoes)."""
    pairs: I64
    carried: I64
    """The stations that trains run between, (pairs, 2), and all that they have carried between each."""
    refusals: tuple[LetGo, ...]
    rules: Rules
    lines: tuple[str, ...]


class TakeSurvey(Query[Survey | None], frozen=True):
    pass


class TraceTrack(Query[list[F64] | None], frozen=True):
    """The railway as lines on the map."""


class TakeCensus(Query[dict[str, int] | None], frozen=True):
    """Of the passengers: born, arrived, travelling and gave_up."""


class ReadOutlook(Query[Outlook | None], frozen=True):
    """How the airlines stand, in a career."""


class TakePerformance(Query[tuple[float, float] | None], frozen=True):
    """Of the player's passengers: their time on the way over the booked time, and the share that were left behind."""


class TakeCustom(Query[Shares | None], frozen=True):
    """As it would be tomorrow, of the stations that have lost any."""
