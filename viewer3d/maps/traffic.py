"""The trains on the map. The railway is asked a few times a second, and in between each train is carried on.

The track under and ahead of every train is laid end to end on one axis, so that all their cars are placed at once.
"""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from common.arrays import F64, I64, U8, Bools
from simulator.scenario import Scenario
from simulator.tower.views import Located, Span, TrainState
from simulator.track.graph import Graph
from viewer3d.maps.rails import Points, Rails

_CARRIED_ON_S = 20.0
"""At most: an answer is some seconds of clock time old when time runs fast."""
_USUAL_CAR_M = 16.0
_APART_M = 1.0


class Cuts:
    """Where a train's cars begin and end, by its length. One that has been made up since the start has even cars."""

    def __init__(self, scenario: Scenario) -> None:
        self._lengths_m = {round(each.length_m): [car.length_m for car in each.cars] for each in scenario.formations}
        self._known: dict[int, F64] = {}

    def of(self, length_m: float) -> F64:
        """(2, cars), as shares of the length from the front."""
        if (key := round(length_m)) not in self._known:
            edges = np.cumsum([0, *(self._lengths_m.get(key) or [1.0] * max(round(key / _USUAL_CAR_M), 1))])
            self._known[key] = np.array([edges[:-1], edges[1:]]) / edges[-1]
        return self._known[key]


class Traffic:
    """One round of answers. Arrays are in the order of `trains`."""

    def __init__(self, answers: Sequence[Located], rails: Rails, graph: Graph, points: U8, cuts: Cuts) -> None:
        self.answers, self.clock_s, self._rails = answers, min(answer.clock_s for answer in answers), rails
        seen_s = {each.train: answer.clock_s for answer in answers for each in answer.trains}
        self.trains = sorted((each for answer in answers for each in answer.trains if each.occupied), key=_rank)
        self.index = {train.train: index for index, train in enumerate(self.trains)}
        spans: list[Span] = []
        marks_m, rows, at_m = [], [], 0.0
        for train in self.trains:
            length_m, rear_m = sum(span.to_m - span.from_m for span in train.occupied), at_m
            for span in (*train.occupied, *_ahead(train, graph, points)):
                spans.append(span)
                marks_m += [at_m, at_m := at_m + span.to_m - span.from_m]
            rows.append((rear_m + length_m, at_m, length_m, abs(train.speed_mps), seen_s[train.train]))
            at_m += _APART_M
        self._marks_m, self._chainage_m = np.array(marks_m), rails.runs(spans).T.ravel()
        self._start_m, self._end_m, self.length_m, self._speed_mps, self._seen_s = np.array(rows).reshape(-1, 5).T
        self._behind_m = np.array([0 * self.length_m, np.minimum(self.length_m, 12), self.length_m])
        shares = [cuts.of(length_m) for length_m in self.length_m.tolist()]
        self._owners = np.arange(len(shares)).repeat([each.shape[1] for each in shares])
        self._cars_m = np.hstack([np.empty((2, 0)), *shares]) * self.length_m[self._owners]
        self.move_to(self.clock_s)

    def move_to(self, clock_s: float) -> None:
        self._front_m = np.minimum(self._start_m + self._speed_mps * np.maximum(clock_s - self._seen_s, 0), self._end_m)
        self.fronts, behind, self.rears = self._at(self._front_m - self._behind_m)
        self.facing: Points = (self.fronts - behind) / np.maximum(np.abs(self.fronts - behind), 1e-6)

    def cars(self, is_wanted: Bools) -> tuple[Points, Points, I64]:
        """Of some of the trains: each car's front and rear, and its train."""
        cars = np.flatnonzero(is_wanted[self._owners])
        owners = self._owners[cars]
        fronts, rears = self._at(self._front_m[owners] - self._cars_m.take(cars, axis=1))
        return fronts, rears, owners

    def _at(self, places_m: F64) -> Points:
        return self._rails.at(np.interp(places_m, self._marks_m, self._chainage_m) if self.trains else places_m)


def _rank(train: TrainState) -> tuple[bool, bool, int]:
    """Those with a driver come first, and loose wagons last."""
    return not train.is_driven, train.train < 0, abs(train.train)


def _ahead(train: TrainState, graph: Graph, points: U8) -> Iterator[Span]:
    """As far as it may run before the next answer: along its reservation, or else as the points lie."""
    if not (left_m := abs(train.speed_mps) * _CARRIED_ON_S):
        return
    way, _, front_m = train.occupied[-1]
    onward = (Span(each, 0.0, float(graph.length_m[each])) for each in graph.walk(way, points))
    for span in train.reserved or itertools.chain([Span(way, front_m, float(graph.length_m[way]))], onward):
        yield span
        if (left_m := left_m - (span.to_m - span.from_m)) <= 0:
            return
