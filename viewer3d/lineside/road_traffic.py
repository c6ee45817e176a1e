"""Drives cars along the lanes near the eye, in clock time. They keep their distance, and queue at closed crossings.

Each lane has a fixed number of cars, and one that reaches the end starts again. They are scenery: no save holds them.
All the lanes' cars are in one array, so Python's share of a frame is the same for any number.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from common.arrays import F64, Records
from simulator.signals.crossings import CrossingApproach
from viewer3d.model import PLACEMENT
from viewer3d.signals.workings import LANE_STEP_M, Lane

_CAR = np.dtype([("at_m", "f8"), ("speed_mps", "f8"), ("wish_mps", "f8"), ("length_m", "f8"), ("kind", "i8")])
_SEEN_M = 700.0
_CHOOSE_AFTER_M = 100.0
_THINK_S = 0.2
_GAP_M, _GATE_M = 2.5, 9.0
_PULL_MPS2, _BRAKE_MPS2, _HARDEST_MPS2 = 1.5, 2.5, 6.0
_GROWS_OVER_M = 4.0
"""At a lane's ends a car dwindles away, which catches the eye less than vanishing."""
_LONGEST_STEP_S = 1.0
_NOTHING = np.empty(0, PLACEMENT)


class RoadTraffic:
    def __init__(self) -> None:
        self._all: Sequence[Lane] = ()
        self._lanes: list[Lane] = []
        self._cars, self._counts = np.empty(0, _CAR), np.empty(0, np.intp)
        self._chosen_at = np.full(3, np.inf)
        self._clock_s = self._thought_s = 0.0

    def placements(
        self, lanes: Sequence[Lane], eye: F64, crossings: Mapping[int, CrossingApproach], clock_s: float
    ) -> Records:
        if lanes is not self._all or (lanes and np.abs(eye - self._chosen_at).max() > _CHOOSE_AFTER_M):
            self._choose(lanes, eye)
        elapsed_s, self._clock_s = min(max(clock_s - self._clock_s, 0.0), _LONGEST_STEP_S), clock_s
        if not self._lanes:
            return _NOTHING
        self._thought_s += elapsed_s
        if self._thought_s >= _THINK_S:
            self._think(crossings, self._thought_s)
            self._thought_s = 0.0
        self._cars["at_m"] = (self._cars["at_m"] + self._cars["speed_mps"] * elapsed_s) % self._lane_m
        return self._posed()

    def _choose(self, lanes: Sequence[Lane], eye: F64) -> None:
        parts = np.split(self._cars, np.cumsum(self._counts))
        known = {lane.key: cars for lane, cars in zip(self._lanes, parts, strict=False)}
        self._all, self._chosen_at = lanes, eye
        self._lanes = [lane for lane in lanes if (np.abs(lane.points_m[::8] - eye).max(axis=1) < _SEEN_M).any()]
        cars = [known[lane.key] if lane.key in known else _cars_for(lane) for lane in self._lanes]
        self._counts = counts = np.array([len(each) for each in cars], np.intp)
        if not cars:
            return
        self._cars = np.concatenate(cars)
        self._models = np.concatenate([lane.models[each["kind"]] for lane, each in zip(self._lanes, cars, strict=True)])
        steps = np.array([len(lane.points_m) for lane in self._lanes])
        self._lane_m = np.repeat((steps - 1) * LANE_STEP_M, counts)
        self._first_point = np.repeat(np.cumsum(steps) - steps, counts)
        self._points_m = np.concatenate([lane.points_m for lane in self._lanes])
        self._axes = np.concatenate([_axes(lane.points_m) for lane in self._lanes])
        self._starts = starts = np.cumsum(counts) - counts
        self._leader = np.concatenate(
            [start + np.roll(np.arange(n), -1) for start, n in zip(starts, counts, strict=True)]
        )

    def _think(self, crossings: Mapping[int, CrossingApproach], since_s: float) -> None:
        cars, ahead = self._cars, self._cars[self._leader]
        apart_m = self._lane_m - (cars["at_m"] - ahead["at_m"]) % self._lane_m
        room_m = apart_m - (cars["length_m"] + ahead["length_m"]) / 2 - _GAP_M
        room_m += np.square(ahead["speed_mps"]) / (2 * _HARDEST_MPS2)
        for lane, start, count in zip(self._lanes if crossings else (), self._starts, self._counts, strict=False):
            own = slice(start, start + count)
            for gate in lane.gates:
                near = (crossings[item] for item in gate.items if item in crossings)
                if any(each.time_s <= gate.warning_s + 2 or each.distance_m <= gate.minimum_m for each in near):
                    to_stop_m = gate.at_m - _GATE_M - cars["at_m"][own] - cars["length_m"][own] / 2
                    can_stop = to_stop_m + 2 > np.square(cars["speed_mps"][own]) / (2 * _HARDEST_MPS2)
                    room_m[own] = np.minimum(room_m[own], np.where(can_stop, to_stop_m, np.inf))
        room_m = np.maximum(room_m, 0.0)
        safe_mps = np.minimum(np.sqrt(2 * _BRAKE_MPS2 * room_m), room_m / max(since_s, _LONGEST_STEP_S))
        cars["speed_mps"] = np.minimum(np.minimum(cars["speed_mps"] + _PULL_MPS2 * since_s, cars["wish_mps"]), safe_mps)

    def _posed(self) -> Records:
        at_m = self._cars["at_m"]
        steps, fraction = np.divmod(at_m / LANE_STEP_M, 1)
        point, fraction = self._first_point + steps.astype(np.intp), fraction[:, None]
        size = np.minimum(np.minimum(at_m, self._lane_m - at_m) / _GROWS_OVER_M, 1.0)[:, None]
        rows = np.empty(len(at_m), PLACEMENT)
        rows["position"] = self._points_m[point] * (1 - fraction) + self._points_m[point + 1] * fraction
        axes = self._axes[point] * (size - size * fraction) + self._axes[point + 1] * (size * fraction)
        rows["rotation"], rows["model"] = axes.reshape(-1, 3, 3), self._models
        return rows


def _cars_for(lane: Lane) -> Records:
    """In order along the lane, and the same each time it comes into sight."""
    random = np.random.default_rng([each % 2**16 for each in lane.key])
    length_m = (len(lane.points_m) - 1) * LANE_STEP_M
    count = max(int(length_m / max(lane.speed_mps * lane.interval_s, 3 * lane.lengths_m.max())), 1)
    cars = np.empty(count, _CAR)
    cars["at_m"] = (np.arange(count) + random.uniform(0, 0.6, count)) * length_m / count
    cars["speed_mps"] = cars["wish_mps"] = lane.speed_mps * random.uniform(0.93, 1.07, count)
    cars["kind"] = random.integers(len(lane.models), size=count)
    cars["length_m"] = lane.lengths_m[cars["kind"]]
    return cars


def _axes(points_m: F64) -> F64:
    """(points, 9): the rotation of a car at each."""
    forward = np.gradient(points_m, axis=0)
    forward /= np.linalg.norm(forward, axis=1, keepdims=True) + 1e-12
    right = np.cross((0, 1, 0), forward)
    right /= np.linalg.norm(right, axis=1, keepdims=True) + 1e-12
    return np.stack([right, np.cross(forward, right), forward], axis=2).reshape(-1, 9)
