"""The time slots of a planned day. Each is a turn: a train runs out in one, and back in the next."""

from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from common.service_plans import USUAL_SLOTS_MIN
from simulator.passengers.core.demand import EARLIEST_S, share_of_day
from simulator.passengers.core.network import Cargo

TURNING_MIN = 4
"""Of each slot, for drawing up, changing ends and making up time."""

_FIRST_S = 6 * 3600
_DAY_MIN, _MOST_SLOTS = 15 * 60, 24
_SPARE = 1.1


class Slots(NamedTuple):
    minutes: int

    @classmethod
    def to_cover(cls, lines_min: Sequence[float], trains: int) -> "Slots":
        """Long enough for the trains to cover the lines between them, but over an hour only for long lines."""
        covering_min = min(_SPARE * sum(lines_min) / trains + TURNING_MIN, 60)
        needed = max(covering_min, min(2 * median(lines_min), sum(lines_min)) + TURNING_MIN)
        return cls(next((minutes for minutes in USUAL_SLOTS_MIN if minutes >= needed), USUAL_SLOTS_MIN[-1]))

    @property
    def starts_s(self) -> list[int]:
        """An even number, so that every train ends the day where it began."""
        count = max(min(_DAY_MIN // self.minutes, _MOST_SLOTS) // 2 * 2, 2)
        return [_FIRST_S + 60 * self.minutes * slot for slot in range(count)]

    @property
    def has_room_for_two(self) -> bool:
        """Whether a second train on a line would find travellers of its own, and not only take the first one's."""
        return 60 * self.minutes >= EARLIEST_S

    def share_of_demand(self, cargo: Cargo) -> float:
        """Of a day's travellers one way: each train takes those who came since the last, and nobody comes too early."""
        gathering_s = min(2 * 60 * self.minutes, EARLIEST_S)
        return sum(share_of_day(cargo, start_s, gathering_s) for start_s in self.starts_s) / 2
