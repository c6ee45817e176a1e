"""What can be asked through `Simulator.query`: detail that is too much, or too seldom wanted, for every snapshot.

A request is plain data, and its type names the type of its answer. Asking changes nothing.
"""

from enum import StrEnum
from typing import Generic, NamedTuple, Protocol, TypeVar

import msgspec

from common.arrays import F64
from simulator.commands import NOBODY
from simulator.signals.reports import SignalReport

Answer = TypeVar("Answer")


class Query(msgspec.Struct, Generic[Answer], frozen=True, tag=True):
    """Queries are about the train that the asker's seat is in, unless they say otherwise."""


class Ask(Protocol):
    """`Simulator.query`, for those who are given that door alone."""

    def __call__(self, request: Query[Answer], /) -> Answer: ...


class NotYet(Exception):
    """From a simulator on another computer: it has been asked, and no frame waits. Ask again in a later one."""


class TrainForces(msgspec.Struct, frozen=True):
    """Arrays have a row per car, front to rear."""

    coupler_force_n: F64
    """Behind each car; positive in tension."""
    breaking_force_n: float
    """Of the weakest coupler."""
    pipe_pa: F64
    """Above the atmosphere, or below it with vacuum brakes."""
    cylinder_pa: F64


class AlongTrain(Query[TrainForces], frozen=True):
    pass


class Readings(msgspec.Struct, frozen=True):
    """One moment of a run, as a data recorder would take it. Forces are totals for the train."""

    clock_s: float
    distance_m: float
    speed_mps: float
    limit_mps: float
    gradient: float
    throttle: float
    reverser: float
    train_brake: float
    engine_brake: float
    dynamic_brake: float
    pipe_front_pa: float
    pipe_rear_pa: float
    cylinder_front_pa: float
    cylinder_rear_pa: float
    traction_n: float
    dynamic_brake_n: float
    brake_n: float
    gravity_n: float
    resistance_n: float
    peak_coupler_n: float


class TakeReadings(Query[Readings], frozen=True):
    pass


class Standing(msgspec.Struct, frozen=True):
    distance_m: float
    speed_mps: float
    finished: bool
    stuck: str
    """Why the autopilot cannot go on; empty if it can."""
    collisions: int
    """Of any train, with another or with a buffer stop."""
    derailed: bool


class TakeStock(Query[Standing], frozen=True):
    pass


class LineAhead(Query[F64], frozen=True):
    """World points, (n, 3), from the cab along the line as the points lie, the way the train is going or facing.

    They end at a buffer stop, or after `length_m`, which may be infinite.
    """

    length_m: float
    step_m: float


class MarkKind(StrEnum):
    LIMIT = "limit"
    SIGNAL = "signal"
    STOP = "stop"
    AUTHORITY = "authority"
    """The end of the track that the dispatcher has granted."""
    REVERSAL = "reversal"
    END = "end"
    TRAIN = "train"
    BUFFERS = "buffers"


class Mark(NamedTuple):
    distance_m: float
    """From the leading end."""
    kind: MarkKind
    speed_mps: float
    """At which it may be passed: 0 to stop, infinite if it sets no speed."""
    text: str = ""
    aspect: int = 0
    signal: int = -1


class Ahead(msgspec.Struct, frozen=True):
    marks: tuple[Mark, ...]
    """Nearest first."""
    brake_m: float
    """How far the train can run before it must brake: infinite if it need not, and below 0 if it is late."""
    waiting: str
    """Who or what keeps the train from going on, and why."""


class LookAhead(Query[Ahead], frozen=True):
    """The way that the train is going, or at a stand is set to go."""

    length_m: float = 5000.0


class TrainRow(msgspec.Struct, frozen=True):
    working: int
    name: str
    speed_mps: float
    status: str
    can_take_over: bool
    seat: int = NOBODY
    """Of whoever drives it."""


class ListTrains(Query[tuple[TrainRow, ...]], frozen=True):
    """Those on the line that have a working, other than the asker's."""


class SeatRow(msgspec.Struct, frozen=True):
    seat: int
    working: int
    name: str
    """The working's."""
    is_away: bool
    is_waiting: bool
    """For that working to come onto the line."""


class ListSeats(Query[tuple[SeatRow, ...]], frozen=True):
    """Those that have a train, or wait for one."""


class ListBoardable(Query[tuple[int, ...]], frozen=True):
    """The workings that the asker could `Board`: those running, the latest first, and then those to come."""


class ReadInstruments(Query[dict[str, float]], frozen=True):
    """All that the cab of one car can show, in SI, by name."""

    car: int


class ExplainSignal(Query[SignalReport], frozen=True):
    signal: int
