"""What a signaller can ask, and the answers: plain data with no arrays, small enough to send several times a second.

`ListAreas` and `ReadArea` never change during a run, so they need be asked only once. A train is known by the number of
its working. Ways and places are those of `simulator.track.graph`.
"""

from enum import StrEnum
from typing import Annotated, NamedTuple

import msgspec

from simulator.queries import Query
from simulator.track.graph import NONE

_Finite = Annotated[float, msgspec.Meta(ge=-1e8, le=1e8)]


class Span(NamedTuple):
    """Part of a way. Under a train or in a route, the way is the one that it travels."""

    way: int
    from_m: _Finite
    to_m: _Finite


class GateKind(StrEnum):
    SIGNAL = "signal"
    MARKER = "marker"
    """Stands in for a signal where the route has none: at the end of a track, or on the way into the area."""
    LINE = "line"
    """The way out of the area. Only an exit."""
    BUFFERS = "buffers"
    """Only an exit."""


class Gate(msgspec.Struct, frozen=True):
    """A place where routes start or end. It faces trains on its way."""

    number: int
    """Unique on the whole route."""
    kind: GateKind
    name: str
    way: int
    offset_m: float
    signal: int = NONE
    exits: tuple[int, ...] = ()
    """The next gates that the track leads to. Empty unless it is an entrance."""


class Road(msgspec.Struct, frozen=True):
    """A platform or a named siding."""

    name: str
    is_platform: bool
    span: Span


class AreaRow(msgspec.Struct, frozen=True):
    number: int
    name: str
    is_station: bool
    middle_m: tuple[float, float, float]
    """A world position."""
    radius_m: float
    junctions: int
    calls: int
    """How many trains' paths run through it."""


class SurveyAreas(Query[bool], frozen=True):
    """The first of the other queries finds the areas, which is slow. This does a slice of that. True once done."""

    and_lines: bool = False
    """The same for the lines of `ReadTimeDistance`."""


class ListAreas(Query[tuple[AreaRow, ...]], frozen=True):
    """The stations and junctions, in order of number."""


class Area(msgspec.Struct, frozen=True):
    number: int
    name: str
    track: tuple[Span, ...]
    """On forward ways. A line that leaves the area is cut at its `LINE` gate."""
    junctions: tuple[int, ...]
    gates: tuple[Gate, ...]
    roads: tuple[Road, ...]


class ReadArea(Query[Area | None], frozen=True):
    """None if there is no such area."""

    area: int


class Want(msgspec.Struct, frozen=True):
    """The next route that a train needs."""

    area: int
    entrance: int
    exits: tuple[int, ...]
    """Any of these keeps it on its way. Its booked track comes first."""
    distance_m: float
    """From its front to the entrance."""
    due_s: float
    """About when it will be delayed if it has no route."""


class TrainState(msgspec.Struct, frozen=True, omit_defaults=True):
    train: int
    """Its working; below 0 for loose wagons and for a train that has none."""
    name: str
    occupied: tuple[Span, ...]
    """From its rear to its front."""
    reserved: tuple[Span, ...] = ()
    """From its front to the end of its authority."""
    speed_mps: _Finite = 0.0
    length_m: float = 0.0
    is_driven: bool = False
    """A person is in it."""
    late_s: float | None = None
    """None if it has no booked times."""
    bound_for: str = ""
    status: str = ""
    """What it is doing, or why it waits."""
    is_held: bool = False
    """It has asked for track that only the signaller can give."""
    want: Want | None = None


class RouteState(msgspec.Struct, frozen=True):
    entrance: int
    exit: int
    track: tuple[Span, ...]
    train: int = NONE
    """Who has been given it. Until a train is near enough to take it, it is locked and its signal stays at danger."""


class Remark(msgspec.Struct, frozen=True):
    number: int
    """Counts up from 1."""
    clock_s: float
    text: str
    is_refusal: bool


class Expected(msgspec.Struct, frozen=True):
    """A train that is not on the line yet."""

    train: int
    name: str
    start_s: float
    bound_for: str


class TowerState(msgspec.Struct, frozen=True):
    clock_s: _Finite
    manual: tuple[int, ...]
    """The areas under control, on the whole route."""
    calling: tuple[int, ...]
    """Those of them at which a train is waiting for a route, or soon will be."""
    trains: tuple[TrainState, ...]
    """For an area: those in it, and those on their way to it."""
    routes: tuple[RouteState, ...]
    """For the whole route: only those that no train has taken yet."""
    reversed: tuple[int, ...]
    """The junctions that lie at exit 1, whether or not that is their normal lie."""
    locked: tuple[int, ...]
    """Junctions."""
    aspects: dict[int, int]
    """The `Aspect` of each stop signal that is not at danger."""
    held: tuple[int, ...]
    """Signals."""
    expected: tuple[Expected, ...]
    """The next few."""
    remarks: tuple[Remark, ...]
    """The answers to the latest commands, oldest first."""


class ReadTower(Query[TowerState], frozen=True):
    area: int | None = None
    """None for the whole route."""
    brief: bool = False
    """Leaves out all that needs a look at the trains, which is most of the cost."""
    junction: int | None = None
    """A brief answer still says whether this one is `locked`."""


class Located(msgspec.Struct, frozen=True):
    clock_s: _Finite
    trains: tuple[TrainState, ...]
    """Each has its fields as far as `is_driven`."""


class LocateTrains(Query[Located], frozen=True):
    """Where the trains are, at the least cost. To ask in several frames, take each share of them in turn."""

    share: int = 0
    shares: Annotated[int, msgspec.Meta(ge=1)] = 1


class ExplainTrain(Query[TrainState | None], frozen=True):
    """All about one train but what it wants. None if it is not on the line."""

    train: int


class TryRoutes(Query[dict[int, str]], frozen=True):
    """For each of an entrance's exits, why a route to it would be refused now; empty if it would be set."""

    entrance: int
    through: bool = False
    """Also for the exits that lie beyond further gates."""
    after: int | None = None
    """For asking a slice in each frame: skips that many exits, and stops when it has worked long. Empty at the end."""


class TraceRoute(Query[tuple[Span, ...]], frozen=True):
    """The track that a route would take if it were set now; or, if it would be refused, the shortest."""

    entrance: int
    exit: int


class Thread(msgspec.Struct, frozen=True):
    """One train on the time-distance graph. Each line is (clock_s, distance_m) points; it breaks off the axis."""

    train: int
    name: str
    booked: tuple[tuple[tuple[int, int], ...], ...]
    actual: tuple[tuple[tuple[int, int], ...], ...]
    late_s: float | None
    is_running: bool


class TimeDistance(msgspec.Struct, frozen=True):
    along: int
    """Which of the `lines` is the axis; `NONE` if there is none."""
    length_m: float
    places: tuple[tuple[float, str, int], ...]
    """Along the axis: the distance, name and area of each station and junction. A halt's area is `NONE`."""
    threads: tuple[Thread, ...]
    lines: tuple[tuple[int, str], ...]
    """Each different axis that can be asked for: its number, and "From - To"."""
    is_whole: bool = True


class ReadTimeDistance(Query[TimeDistance], frozen=True):
    """The trains that run between two times. Once a second is often enough."""

    from_s: float
    to_s: float
    along: int | None = None
    """A line's number. None for the longest through `area`, or the longest of all."""
    area: int | None = None
    is_hurried: bool = False
    """Only a few more paths are laid on the axis at each asking, and until all are, the answer is not whole."""


class SignallerResult(msgspec.Struct, frozen=True):
    is_over: bool
    """Every train has finished, or cannot."""
    trains: int
    finished: int
    timed: int
    """Trains that have kept or missed a booked time so far."""
    on_time: int
    """Those of them that were under three minutes late at the latest."""
    delay_s: float
    """How long trains have stood for the signaller while their way was free, with those that queued behind them."""
    worst: tuple[tuple[str, float], ...]
    """The trains with most of that delay."""
    routes_set: int
    refusals: int
    verdict: str


class TakeSignallerResult(Query[SignallerResult], frozen=True):
    """At any time: the result so far."""
