"""Finds where trains meet, and makes one train of two that have met end to end."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from simulator.track.stretch import Stretch
from simulator.trains.train import Train


class Meeting(NamedTuple):
    """One end of another train, lying on a train's stretch and pointing at it. Ends are +1 front and -1 rear."""

    other: Train
    own_end: int
    other_end: int
    gap_m: float
    """From the train's own end; negative where they overlap."""
    closing_mps: float


def meetings(train: Train, others: Iterable[Train]) -> Iterator[Meeting]:
    for other in others:
        if other is train:
            continue
        for other_end in (1, -1):
            for distance_m, sense in train.stretch.find(other.end_place(other_end)):
                own_end = -sense
                gap_m = own_end * distance_m - train.span(own_end)[1]
                if gap_m > -train.length_m:
                    closing_mps = own_end * train.speed_mps + other_end * other.speed_mps
                    yield Meeting(other, own_end, other_end, gap_m, closing_mps)


def couple(train: Train, meeting: Meeting) -> None:
    """`train` takes in the other's cars, and keeps its own axis. The brake hoses between the two hang loose."""
    other, end = meeting.other, meeting.own_end
    joint_m = train.span(end)[1] + meeting.gap_m
    own, beyond = train.stretch.facing(end), other.stretch.facing(-meeting.other_end)
    at_joint = len(beyond.ways) - 1 - other.stretch.facing(meeting.other_end).index_at(other.span(meeting.other_end)[1])
    own_ways = own.ways[: _index_of(own, beyond.ways[at_joint], joint_m)]
    train.stretch = Stretch(own.layout, own_ways + beyond.ways[at_joint:], own.bounds_m[0]).facing(end)

    cars, car_ids = other.dynamics, other.car_ids
    if meeting.other_end == end:
        cars.turn_round()
        car_ids = car_ids[::-1]
    train.car_ids = car_ids + train.car_ids if end > 0 else train.car_ids + car_ids
    cars.shift(end * joint_m - (cars.rear_m if end > 0 else cars.front_m))
    ahead, behind = (cars, train.dynamics) if end > 0 else (train.dynamics, cars)
    ahead.join(behind, connect_hoses=False)
    train.dynamics = ahead
    train.note_make_up()


def bump(train: Train, meeting: Meeting) -> None:
    """For two that must stay two: they are put end to end, and share their momentum."""
    other, own_kg, other_kg = meeting.other, train.dynamics.mass_kg, meeting.other.dynamics.mass_kg
    closing_mps = max(meeting.closing_mps, 0.0)
    train.dynamics.shift(meeting.own_end * meeting.gap_m)
    train.dynamics.speed_mps[:] -= meeting.own_end * closing_mps * other_kg / (own_kg + other_kg)
    other.dynamics.speed_mps[:] -= meeting.other_end * closing_mps * own_kg / (own_kg + other_kg)
    train.measure()
    other.measure()


def _index_of(stretch: Stretch, way: int, near_m: float) -> int:
    """By the way, not only the distance, which is ambiguous exactly at a junction."""
    passes = (index for index, other in enumerate(stretch.ways) if other == way)
    return min(passes, key=lambda index: abs(index - stretch.index_at(near_m)))
