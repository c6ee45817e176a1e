"""What can be asked through `Simulator.query`: detail that is too much, or too seldom wanted, for every snapshot.

A request is plain data, and its type names the type of its answer. Asking changes nothing.
"""

from typing import Generic, TypeVar

import msgspec

from common.arrays import F64

Answer = TypeVar("Answer")


class Query(msgspec.Struct, Generic[Answer], frozen=True, tag=True):
    """All queries are about the player's train."""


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
