"""Whether the condition of an event is met, by a table from each kind of event to its test.

Places follow MSTS's rule: the distance in plan, whatever the track, over the whole stretch covered since the last look.
"""

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from common.arrays import F64
from msts.activity_events import EventKind, Point
from physics.records import STANDING_MPS
from simulator.activity.course import spans_of
from simulator.activity.places import Berth
from simulator.activity.task import Watch
from simulator.activity.views import ScheduleRow, Served

if TYPE_CHECKING:
    from simulator.trains.train import Train

Whereabouts = Callable[[int], tuple[F64, float] | None]
"""The world position of a working's front, and its speed; None if it is not on the track."""

PLAYER = -1
_COUPLED_UP_MPS = 1.0
_JUMP_M = 5.0
"""A front that has moved this much further than its speed explains has changed ends, and swept nothing."""


class Scene:
    """One moment, as events see it. `fronts_m` has where each watched train was a second ago, by its working.

    `player` is the activity's own train, or None while the computer has it and the player is in another.
    """

    def __init__(
        self,
        elapsed_s: float,
        trains: "Sequence[Train]",
        player: "Train | None",
        stops: Sequence[ScheduleRow],
        whereabouts: Whereabouts,
        fronts_m: dict[int, Point],
        refuelled: bool,
    ) -> None:
        self.elapsed_s, self.trains, self.player, self.stops = elapsed_s, trains, player, stops
        self.refuelled, self._whereabouts, self._before_m = refuelled, whereabouts, fronts_m
        self.fronts_m: dict[int, Point] = {}

    def sweep(self, working: int) -> tuple[Point, Point, float] | None:
        """Where the front was and is, and the speed."""
        found = self.player_front if working == PLAYER else self._whereabouts(working)
        if found is None:
            return None
        now_m = self.fronts_m[working] = float(found[0][0]), float(found[0][2])
        before_m, speed_mps = self._before_m.get(working, now_m), abs(found[1])
        return before_m if math.dist(before_m, now_m) < speed_mps + _JUMP_M else now_m, now_m, speed_mps

    @cached_property
    def player_front(self) -> tuple[F64, float] | None:
        if not (train := self.player):
            return self._whereabouts(0)
        return train.stretch.points_at(train.front_m if train.dynamics.facing > 0 else train.rear_m)[0], train.speed_mps


def is_met(watch: Watch, scene: Scene) -> bool:
    return _TESTS[watch.event.kind](watch, scene)


def _at_location(watch: Watch, scene: Scene) -> bool:
    event = watch.event
    if not (swept := scene.sweep(PLAYER if watch.working is None else watch.working)):
        return False
    before_m, now_m, speed_mps = swept
    if event.on_stop:
        return speed_mps <= STANDING_MPS and math.dist(now_m, event.point_m) < event.radius_m
    start, step = complex(*before_m), complex(*now_m) - complex(*before_m)
    share = min(max(((complex(*event.point_m) - start) / step).real, 0.0), 1.0) if step else 0.0
    return abs(start + share * step - complex(*event.point_m)) < event.radius_m


def _reached_speed(watch: Watch, scene: Scene) -> bool:
    return scene.player_front is not None and abs(scene.player_front[1]) >= watch.event.speed_mps


def _picked_up(watch: Watch, scene: Scene) -> bool:
    train = scene.player
    return train is not None and abs(train.speed_mps) <= _COUPLED_UP_MPS and set(watch.event.cars) <= set(train.car_ids)


def _dropped_off(watch: Watch, scene: Scene) -> bool:
    left = set(watch.event.cars)
    for train in scene.trains:
        if (
            train is not scene.player
            and train.is_standing
            and left & set(train.car_ids)
            and _is_in(train, watch.siding)
        ):
            left -= set(train.car_ids)
    return not left


def _assembled(watch: Watch, scene: Scene) -> bool:
    cars, anywhere = watch.event.cars, watch.event.kind == EventKind.ASSEMBLE_TRAIN
    made_up = (train for train in scene.trains if tuple(train.car_ids) in (cars, cars[::-1]))
    return any(anywhere or _is_in(train, watch.siding) for train in made_up)


def _is_in(train: "Train", siding: Berth | None) -> bool:
    """Any part of it."""
    spans_m = spans_of(siding, train.stretch) if siding else [(-math.inf, math.inf)]
    return any(from_m <= train.front_m and to_m >= train.rear_m for from_m, to_m in spans_m)


_TESTS: dict[EventKind, Callable[[Watch, Scene], bool]] = {
    EventKind.TIME: lambda watch, scene: scene.elapsed_s >= watch.event.time_s,
    EventKind.LOCATION: _at_location,
    EventKind.ALL_STOPS: lambda _, scene: bool(scene.stops) and scene.stops[-1].served in (Served.DONE, Served.MISSED),
    EventKind.REACH_SPEED: _reached_speed,
    EventKind.PICK_UP_WAGONS: _picked_up,
    EventKind.DROP_OFF_WAGONS: _dropped_off,
    EventKind.ASSEMBLE_TRAIN: _assembled,
    EventKind.ASSEMBLE_TRAIN_AT: _assembled,
    EventKind.PICK_UP_PASSENGERS: lambda watch, scene: (
        watch.stop is not None and scene.stops[watch.stop].served == Served.DONE
    ),
    EventKind.REFUEL: lambda _, scene: scene.refuelled and scene.player is not None,
}
