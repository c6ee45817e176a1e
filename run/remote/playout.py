"""When to show what has come from the server: a little behind it, between the two frames either side of that moment.

Each frame says when it was sent, by the server's own real time, and what its clock then read. How far behind to stay
follows from the latest that any recent frame has come. It changes only slowly, so jitter never shows as speed. If
frames stop, trains run on for a moment and then stand.
"""

import math
from collections import deque
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from common.arrays import frozen
from run.remote.wire import Clock
from simulator.snapshot import Snapshot, TrainSnapshot

MOST_WAITING = 200

_REMEMBERED_S = 10.0
_MARGIN_S, _FIRST_MARGIN_S, _LONGEST_DELAY_S = 0.02, 0.12, 0.7
_FALLS_BACK_PS, _CATCHES_UP_PS, _MOST_SLIP = 3.0, 0.5, 0.05
"""How quickly the delay goes to what is wanted, and the most by which that may change the speed of things."""
_JUMPS_BEYOND_S = 1.0
"""A longer gap between frames is no jitter either."""
_RUNS_ON_S = 0.3
_LEAP_M = 20.0
"""A train that is this much further on than its speed explains has been put there."""


class Arrival(NamedTuple):
    """A frame, whole and checked."""

    sent_s: float
    arrived_s: float
    snapshot: Snapshot
    clock: Clock
    answers: dict[int, Any]
    """All that are known, by the number of the watch."""


class Playout:
    def __init__(self, first: Arrival) -> None:
        self.shown, self._coming = first, deque[Arrival](maxlen=MOST_WAITING)
        self._last, self._now_s = first, first.arrived_s
        lag_s = first.arrived_s - first.sent_s
        self._recent = deque([(first.arrived_s, lag_s, lag_s + _FIRST_MARGIN_S)], 1000)
        """When each came, how long after it was sent, and how long after the one before was."""
        self._wanted_s = self._behind_s = lag_s + _FIRST_MARGIN_S + _MARGIN_S

    @property
    def delay_s(self) -> float:
        """Beyond the time that the quickest frames take."""
        return self._behind_s - min(lag_s for _, lag_s, _ in self._recent)

    def add(self, arrival: Arrival) -> None:
        recent, arrived_s = self._recent, arrival.arrived_s
        lag_s, gap_s = arrived_s - arrival.sent_s, arrival.sent_s - self._last.sent_s
        recent.append((arrived_s, lag_s, lag_s + gap_s * (gap_s < _JUMPS_BEYOND_S)))
        while recent[0][0] < arrived_s - _REMEMBERED_S:
            recent.popleft()
        _, lags_s, needs_s = zip(*recent, strict=True)
        self._wanted_s = min(max(needs_s), min(lags_s) + _LONGEST_DELAY_S) + _MARGIN_S
        self._last = arrival
        self._coming.append(arrival)

    def at(self, now_s: float) -> Snapshot:
        """Also moves `shown` on."""
        real_s, self._now_s, error_s = now_s - self._now_s, now_s, self._wanted_s - self._behind_s
        slip = min(max(error_s * (_FALLS_BACK_PS if error_s > 0 else _CATCHES_UP_PS), -_MOST_SLIP), _MOST_SLIP)
        self._behind_s += error_s if abs(error_s) > _JUMPS_BEYOND_S else slip * min(real_s, 1 / _FALLS_BACK_PS)
        moment_s = now_s - self._behind_s
        while self._coming and self._coming[0].sent_s <= moment_s:
            self.shown = self._coming.popleft()
        shown, past_s = self.shown, max(moment_s - self.shown.sent_s, 0.0)
        if self._coming and past_s:
            later = self._coming[0]
            return _between(shown.snapshot, later.snapshot, past_s / (later.sent_s - shown.sent_s))
        speed = 0.0 if shown.clock.is_paused else min(shown.clock.speed, 4.0)
        return replace(shown.snapshot, pending_s=min(past_s, _RUNS_ON_S) * speed)


def _between(before: Snapshot, after: Snapshot, share: float) -> Snapshot:
    """Whatever does not move smoothly stays as it was."""
    later, apart_s = {train.id: train for train in after.trains}, after.clock_s - before.clock_s
    trains = tuple(_moved(train, later.get(train.id), share, apart_s) for train in before.trains)
    cab = before.cab
    if before.trains[cab.train].id == after.trains[after.cab.train].id:
        cab = replace(cab, speed_mps=cab.speed_mps + share * (after.cab.speed_mps - cab.speed_mps))
    return replace(before, clock_s=before.clock_s + share * apart_s, trains=trains, cab=cab)


def _moved(train: TrainSnapshot, later: TrainSnapshot | None, share: float, apart_s: float) -> TrainSnapshot:
    if later is train:
        return train
    if later and later.cars is train.cars:
        reach_m = _LEAP_M + max(abs(train.speed_mps.item(0)), abs(later.speed_mps.item(0))) * apart_s
        if math.dist(train.bogie_position_m[0, 0].tolist(), later.bogie_position_m[0, 0].tolist()) < reach_m:
            pairs = zip(_motion(train), _motion(later), strict=True)
            arrays = [frozen(first + share * (second - first)) for first, second in pairs]
            return TrainSnapshot(train.id, train.cars, *arrays, train.doings)  # type: ignore[call-arg]
    ahead_m = train.speed_mps * (share * apart_s)
    places_m = train.bogie_position_m + train.bogie_forward * ahead_m[:, np.newaxis, np.newaxis]
    return replace(train, bogie_position_m=frozen(places_m), rolled_m=frozen(train.rolled_m + ahead_m))


def _motion(train: TrainSnapshot) -> tuple[Any, ...]:
    return train.bogie_position_m, train.bogie_forward, train.speed_mps, train.rolled_m, train.roll_r
