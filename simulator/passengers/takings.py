"""The fares that a planned day has taken, beside those that its plan expects."""

from typing import TYPE_CHECKING

import msgspec

from common.results import PLAN_SUBJECTS, Mark
from common.wording import counted
from simulator.passengers.ledger import money_text
from simulator.queries import Query

if TYPE_CHECKING:
    from simulator.passengers.living import LivingWorld


class TrainTakings(msgspec.Struct, frozen=True):
    name: str
    earned: int
    planned: int
    finished: bool


class Takings(msgspec.Struct, frozen=True):
    """In coins. The first two are of the trains that have finished, and that set out since play began."""

    earned: int
    planned: int
    planned_all_day: int
    trains: list[TrainTakings]
    """The player's first."""


class TakeTakings(Query[Takings | None], frozen=True):
    """None unless the timetable was planned here and the world is living."""


def takings(world: "LivingWorld") -> Takings | None:
    planned, trips, earned = world.plan.planned_fares, world.network.trips, world.travellers.accounts.fares
    if not planned:
        return None
    trains = [
        TrainTakings(trip.name, earned[number], planned[number], world.reached.get(number) == len(trip.stations))
        for number, trip in enumerate(trips[: len(planned)])
        if trip.departure_s[0] >= trips[0].departure_s[0]
    ]
    done = [train for train in trains if train.finished]
    return Takings(sum(each.earned for each in done), sum(each.planned for each in done), sum(planned), trains)


def plan_marks(world: "LivingWorld") -> list[Mark]:
    if not (taken := takings(world)):
        return []
    own, done = taken.trains[0], sum(train.finished for train in taken.trains)
    marks = [Mark(PLAN_SUBJECTS[0], None, f"Your train: {_beside(own.earned, own.planned)}")]
    all_trains = Mark(
        PLAN_SUBJECTS[1], None, f"{counted(done, 'train')} finished: {_beside(taken.earned, taken.planned)}"
    )
    return marks + [all_trains] * bool(done)


def _beside(earned: int, planned: int) -> str:
    return f"{money_text(earned)} earned, {money_text(planned)} planned"
