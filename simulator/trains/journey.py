"""How far a train has come along its path, which points it needs next, and where it must stop.

Distances here are those of `Stretch.facing(heading)`, so they rise in the direction of travel.
"""

import math
from collections.abc import Sequence

from simulator.keeping import Kept
from simulator.track.graph import NONE, Graph
from simulator.track.itinerary import Leg
from simulator.track.stretch import Stretch

_CLEAR_OF_POINTS_M = 3.0
_ROOM_TO_STOP_M = 30.0
"""A train aims this far beyond the least that it must reach, since a long one cannot stop to the metre."""
_NEAR_ENOUGH_M = 60.0
_LEFT_BEHIND_M = 200.0
"""A train that is driven this far past its path's end has no more use for it."""


class Journey:
    runs_on: Kept[bool]
    heading: Kept[int]
    leg: Kept[int]
    origin_m: Kept[float]
    on_path: Kept[bool]
    index: Kept[int]
    thrown_by_hand: Kept[set[int]]
    is_abandoned: Kept[bool]

    def __init__(self, graph: Graph, legs: Sequence[Leg], *, runs_on: bool) -> None:
        """With `runs_on` the train goes past the path's end to the buffer stop."""
        self._graph, self._path = graph, legs
        self.is_abandoned = False
        self.runs_on = runs_on
        self.heading = 1
        """The way along its own axis that the train is to go."""
        self.leg = 0
        self.origin_m = 0.0
        """Where the leg's first way starts."""
        self.on_path = bool(legs)
        self.index = 0
        """Of the leg's way that the leading end is on, or will join the path by."""
        self.thrown_by_hand: set[int] = set()
        self._starts_m = [graph.bounds_m(leg.ways) for leg in legs]
        self._wanted: tuple[tuple[int, int], dict[int, int]] = (NONE, NONE), {}
        self._parting_m = [self._where_next_leg_parts(number) for number in range(len(legs) - 1)]

    @property
    def _legs(self) -> Sequence[Leg]:
        return () if self.is_abandoned else self._path

    @property
    def reverses_next(self) -> bool:
        return self.leg < len(self._legs) - 1

    def begin(self, ahead: Stretch, front_m: float) -> None:
        """A train may start beyond the end of a short path."""
        self.follow(ahead, front_m)
        if self.on_path and not self.reverses_next and front_m > self._end_m:
            self.runs_on = True

    def follow(self, ahead: Stretch, front_m: float) -> None:
        """Notes where the leading end is. A train on another track is on its path if that track leads back to it."""
        if not self._legs:
            return
        ways, starts_m, at = self._legs[self.leg].ways, self._starts_m[self.leg], ahead.index_at(front_m)
        if ahead.ways[at] not in ways and self.on_path and self._has_passed_last_way(ahead, at):
            self.index = len(ways) - 1
        elif (at := next((i for i in range(at, len(ahead.ways)) if ahead.ways[i] in ways), NONE)) != NONE:
            passes = (index for index, way in enumerate(ways) if way == ahead.ways[at])
            self.index = min(passes, key=lambda index: abs(self.origin_m + starts_m[index] - ahead.bounds_m[at]))
            self.origin_m, self.on_path = ahead.bounds_m[at] - starts_m[self.index], True
        else:
            self.on_path = False
        if self.on_path and not self.reverses_next and front_m > self._end_m + _LEFT_BEHIND_M:
            self.runs_on = True

    def _has_passed_last_way(self, ahead: Stretch, at: int) -> bool:
        """As it often must, to clear a junction before it reverses."""
        last_m = self.origin_m + self._starts_m[self.leg][-2]
        return any(
            way == self._legs[self.leg].ways[-1] and abs(start_m - last_m) < 1.0
            for way, start_m in zip(ahead.ways[:at], ahead.bounds_m, strict=False)
        )

    def stop_m(self, train_length_m: float) -> float:
        """Where the leading end is to stop; infinite if the path does not say."""
        if not self.on_path or (self.runs_on and not self.reverses_next):
            return math.inf
        return max(self._end_m, self._clear_m(train_length_m) + _ROOM_TO_STOP_M)

    def has_arrived(self, front_m: float, train_length_m: float) -> bool:
        return front_m > self.stop_m(train_length_m) - _NEAR_ENOUGH_M and self.is_clear(front_m, train_length_m)

    def is_clear(self, front_m: float, train_length_m: float) -> bool:
        """Of the points that must move before it reverses."""
        return not self.on_path or front_m > self._clear_m(train_length_m)

    def reverse(self) -> None:
        self.origin_m = -self._end_m - self._legs[self.leg + 1].start_m
        self.leg, self.heading, self.index = self.leg + 1, -self.heading, 0
        self.thrown_by_hand.clear()

    def abandon(self, heading: int) -> None:
        self.is_abandoned, self.leg, self.on_path, self.heading = True, 0, False, heading

    def points_wanted(self) -> dict[int, int]:
        """The exit that the rest of this leg needs at each junction, the first time it passes."""
        if not self._legs:
            return {}
        if self._wanted[0] != (self.leg, self.index):
            settings = list(self._graph.settings(self._legs[self.leg].ways[self.index :]))
            self._wanted = (self.leg, self.index), dict(reversed(settings))
        return {junction: exit_ for junction, exit_ in self._wanted[1].items() if junction not in self.thrown_by_hand}

    @property
    def _end_m(self) -> float:
        return self.origin_m + self._legs[self.leg].end_m

    def _clear_m(self, train_length_m: float) -> float:
        """Where the leading end is once the train has cleared the points at which the next leg takes another track."""
        if not self.reverses_next:
            return -math.inf
        return self.origin_m + self._parting_m[self.leg] + train_length_m + _CLEAR_OF_POINTS_M

    def _where_next_leg_parts(self, number: int) -> float:
        ways = self._legs[number].ways
        for index, back in zip(reversed(range(len(ways))), self._legs[number + 1].ways, strict=False):
            if ways[index] != back ^ 1:
                return self._starts_m[number][index + 1]
        return -math.inf
