"""What can befall a train. Kernels mark these on a car's row, and `TrainDynamics.take_events` collects them."""

from enum import StrEnum
from typing import NamedTuple

from common.arrays import Records
from common.units import KMH
from physics import records
from physics.records import Penalty


class EventKind(StrEnum):
    COUPLER_BROKE = "coupler_broke"
    """Behind the car."""
    OVERTURNED = "overturned"
    DERAILED = "derailed"
    HIT_BUFFERS = "hit_buffers"
    PENALTY_BRAKE = "penalty_brake"
    ENGINE_FAILED = "engine_failed"


class Event(NamedTuple):
    kind: EventKind
    car: int
    text: str


_TOLD = (
    (records.HIT_BUFFERS, EventKind.HIT_BUFFERS, "The train hit the buffers at {kmh:.0f} km/h"),
    (records.OVERTURNED, EventKind.OVERTURNED, "Car {car} overturned on the curve"),
    (records.DERAILED, EventKind.DERAILED, "Car {car} left the rails"),
    (records.BROKE, EventKind.COUPLER_BROKE, "The coupler behind car {car} broke"),
    (records.PENALISED, EventKind.PENALTY_BRAKE, "Penalty brake: {penalty}"),
    (records.FAILED, EventKind.ENGINE_FAILED, "The engine of car {car} has failed"),
)
PENALTY_CAUSES = {Penalty.ALERTER: "the alerter was not answered", Penalty.OVERSPEED: "the train was too fast"}


def take_events(rows: Records, penalty: Penalty) -> list[Event]:
    cause = PENALTY_CAUSES.get(penalty, "a safety device acted")
    events = [
        Event(kind, car, text.format(car=car + 1, kmh=rows["impact_mps"][car] / KMH, penalty=cause))
        for car in rows["events"].nonzero()[0].tolist()
        for bit, kind, text in _TOLD
        if rows["events"][car] & bit
    ]
    rows["events"] = 0
    return events
