"""The figures on one platform: those who wait, each on a spot of his own, and those who get on and off its trains."""

import numpy as np

from common.arrays import F64, I64, Records
from simulator.passengers.living import MOST_FIGURES
from simulator.passengers.queries import Calling, Crowd
from viewer3d.passengers.standing_room import StandingRoom
from viewer3d.passengers.walks import WALK, are_settled, chance, places_at, posed, walks
from viewer3d.scene import joined

_DOOR_M, _AT_DOOR_M, _DOOR_WITHIN_M = 1.3, 2.1, 2.5
_OPENING_S, _EACH_S, _LEAST_BOARDING_S = 1.5, 1.0, 12.0
_NOBODY = np.empty(0, WALK)


class PlatformCrowd:
    def __init__(self, room: StandingRoom) -> None:
        self.room = room
        self._spots: dict[int, int] = {}
        """By the number of each who waits."""
        self._waiting = self._passing = self._moving = _NOBODY
        self._seen: dict[int, Calling] = {}
        """By train."""
        self._opened_s = -np.inf
        self._doors_m = np.empty(0)
        self._standing: tuple[bytes, Records] | None = None

    def has_seen(self, calling: Calling) -> bool:
        return self._seen.get(calling.train) == calling

    def exchange(self, calling: Calling, doors_m: F64) -> None:
        """`doors_m` are the world positions of the ends of its coaches."""
        is_new = calling.train not in self._seen or self._seen[calling.train].opened_s != calling.opened_s
        self._seen[calling.train], self._opened_s = calling, calling.opened_s
        places_m, along_m = self.room.places_of(doors_m), self.room.spots_m[:, 0]
        is_alongside = (np.abs(places_m[:, 1]) < _DOOR_WITHIN_M) & (places_m[:, 0] > along_m.min() - 3)
        self._doors_m = places_m[is_alongside & (places_m[:, 0] < along_m.max() + 3), 0]
        if len(self._doors_m):
            figures = joined(
                [self._passing, self._alighting(calling) if is_new else _NOBODY, self._boarding(calling)], WALK
            )
            self._passing = figures[-2 * MOST_FIGURES :]

    def update(self, crowd: Crowd, platform: int, models: I64, clock_s: float) -> None:
        rows = np.flatnonzero(crowd.platform == platform)[: len(self.room.spots_m)]
        numbers = crowd.number[rows]
        is_new = ~np.isin(numbers, self._waiting["number"])
        if is_new.any() or len(numbers) != len(self._waiting):
            self._spots = {number: self._spots[number] for number in numbers[~is_new].tolist()}
            newcomers = self._arriving(numbers[is_new], crowd.since_s[rows[is_new]], crowd.is_changing[rows[is_new]])
            self._waiting = joined([self._waiting[np.isin(self._waiting["number"], numbers)], newcomers], WALK)
        self._passing = self._passing[~are_settled(self._passing, clock_s)]
        is_still = are_settled(self._waiting, clock_s)
        self._moving = joined([self._waiting[~is_still], self._passing], WALK)
        key = self._waiting["number"][is_still].tobytes() + models.tobytes()
        if not self._standing or self._standing[0] != key:
            self._standing = key, posed(self._waiting[is_still], self.room, models, clock_s).ravel()

    def placements(self, models: I64, clock_s: float) -> list[Records]:
        standing = [self._standing[1]] if self._standing else []
        return [*standing, posed(self._moving, self.room, models, clock_s).ravel()] if len(self._moving) else standing

    def waiting(self) -> tuple[I64, F64]:
        """Their numbers, and the world positions of their spots."""
        return self._waiting["number"], self.room.in_world(self._waiting["places_m"][:, 2])[0]

    def _spots_for(self, numbers: I64) -> F64:
        """The well-liked ones are tried first, and the more so the fewer there are to place."""
        count, taken = len(self.room.spots_m), set(self._spots.values())
        reach = min(40 + 2 * (len(taken) + len(numbers)), count)
        for number, first in zip(numbers.tolist(), (chance(numbers, 6) * reach).astype(int).tolist(), strict=True):
            if number not in self._spots:
                free = (spot % count for spot in range(first, first + count) if spot % count not in taken)
                self._spots[number] = next(free, first)
                taken.add(self._spots[number])
        return self.room.spots_m[[self._spots[number] for number in numbers.tolist()]]

    def _arriving(self, numbers: I64, since_s: F64, is_changing: Records) -> Records:
        """From the way in, or from the train that has brought them."""
        spots_m = self._spots_for(numbers)
        from_m = np.tile(self.room.exit_m, (len(numbers), 1))
        turns_m = np.column_stack([from_m[:, 0] + np.sign(spots_m[:, 0] - from_m[:, 0]), spots_m[:, 1]])
        is_changing = is_changing & (since_s == self._opened_s)
        if is_changing.any() and len(self._doors_m):
            from_m[is_changing], turns_m[is_changing] = self._nearest_doors(spots_m[is_changing, 0])
        start_s = since_s + is_changing * (_OPENING_S + _LEAST_BOARDING_S * chance(numbers, 7))
        figures = walks(numbers, np.stack([from_m, turns_m, spots_m], axis=1), start_s)
        figures["appears"] = True
        return figures

    def _nearest_doors(self, along_m: F64) -> tuple[F64, F64]:
        """The places just inside them and just outside."""
        door, way = np.abs(along_m[:, None] - self._doors_m).argmin(axis=1), np.sign(self.room.exit_m[1])
        inside_m, outside_m = (
            np.column_stack([self._doors_m[door], np.full(len(door), way * across_m)])
            for across_m in (_DOOR_M, _AT_DOOR_M)
        )
        return inside_m, outside_m

    def _alighting(self, calling: Calling) -> Records:
        order = np.arange(min(calling.alighted, MOST_FIGURES))
        numbers, exit_m = -1 - order - int(calling.opened_s) % 997 * MOST_FIGURES, self.room.exit_m
        inside_m, outside_m = self._nearest_doors(self._doors_m[order % len(self._doors_m)])
        lanes_m = np.abs(self.room.spots_m[:, 1])
        outside_m[:, 1] = np.sign(exit_m[1]) * (lanes_m.min() + np.ptp(lanes_m) * chance(numbers, 8))
        ends_m = exit_m + np.column_stack([3 * chance(numbers, 9) - 1.5, np.zeros(len(order))])
        start_s = calling.opened_s + _OPENING_S + _EACH_S * (order // len(self._doors_m) + 0.6 * chance(numbers, 7))
        figures = walks(numbers, np.stack([inside_m, outside_m, ends_m], axis=1), start_s)
        figures["appears"] = figures["vanishes"] = True
        return figures

    def _boarding(self, calling: Calling) -> Records:
        """They let the others off first."""
        numbers = np.array(calling.boarded, np.int64)
        spots_m, rows = self._spots_for(numbers), np.flatnonzero(np.isin(self._waiting["number"], numbers))
        places_m = places_at(self._waiting[rows], calling.boarded_s)
        known_m = dict(zip(self._waiting["number"][rows].tolist(), places_m, strict=True))
        spots_m = np.array([known_m.get(*each) for each in zip(calling.boarded, spots_m, strict=True)]).reshape(-1, 2)
        inside_m, outside_m = self._nearest_doors(spots_m[:, 0])
        end_by_s = max(calling.ready_s, calling.boarded_s + _LEAST_BOARDING_S) - _OPENING_S
        start_s = calling.boarded_s + (end_by_s - calling.boarded_s) * 0.45 * chance(numbers, 7)
        figures = walks(numbers, np.stack([spots_m, outside_m, inside_m], axis=1), start_s, end_by_s)
        figures["vanishes"] = True
        return figures
