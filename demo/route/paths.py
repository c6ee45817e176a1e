"""Finds the track that a path takes between its berths, and describes it as a path file does."""

import heapq
import itertools
from dataclasses import dataclass

from demo.route import plan
from demo.route.survey import Berth, Survey
from demo.route.track import HOMEWARD, OUTWARD, Edge, Pose
from msts.path import PathNode, TrainPath

_INSIDE_BERTH_M = 4.0
_TO_REVERSE_M = 30.0
"""How far into a siding a train draws before it turns back, unless it needs more to clear the points."""


@dataclass(frozen=True)
class Leg:
    start: Berth
    end: Berth
    way: int
    edges: list[Edge]


@dataclass(frozen=True)
class Journey:
    legs: list[Leg]

    @property
    def origin(self) -> str:
        return _place_name(self.legs[0].start)

    @property
    def destination(self) -> str:
        return _place_name(self.legs[-1].end)

    def platform_at(self, survey: Survey, station: str) -> Berth:
        passed = (berth for berth in survey.berths if any(berth.edge in leg.edges for leg in self.legs))
        return next(berth for berth in passed if berth.station and berth.station.name == station)

    def train_path(self) -> TrainPath:
        """A plain point marks every edge, and each junction has its own."""
        first = self.legs[0]
        places = [(_inside(first.start, -first.way, _INSIDE_BERTH_M), False, False)]
        for leg in self.legs:
            for edge in leg.edges[1:]:
                places.append((edge.pins[leg.way == HOMEWARD][0].pose, True, False))
                if edge is not leg.edges[-1]:
                    places.append((edge.pose_at(edge.length_m / 2), False, False))
            if leg is self.legs[-1]:
                places.append((_inside(leg.end, leg.way, _INSIDE_BERTH_M), False, False))
            else:
                places.append((_inside(leg.end, -leg.way, _TO_REVERSE_M), False, True))
        nodes = tuple(
            PathNode((pose.x, pose.y, pose.z), is_junction, number if number < len(places) else None, None, reverses)
            for number, (pose, is_junction, reverses) in enumerate(places, 1)
        )
        return TrainPath(f"{self.origin} to {self.destination}", self.origin, self.destination, nodes)


def journey_of(survey: Survey, path: plan.Path) -> Journey:
    return Journey([_leg(survey, *map(survey.berth, names)) for names in itertools.pairwise(path.berths)])


def _leg(survey: Survey, start: Berth, end: Berth) -> Leg:
    """Of all the ways there, the one with the least running against the usual direction, then the fewest points."""
    found = itertools.count()
    queue = [(_cost(start.edge, way), next(found), way, [start.edge]) for way in (OUTWARD, HOMEWARD)]
    heapq.heapify(queue)
    reached = set()
    while True:
        cost, _, way, edges = heapq.heappop(queue)
        if edges[-1] is end.edge:
            return Leg(start, end, way, edges)
        if (departure := (edges[-1].pins[way == OUTWARD][0], way)) not in reached:
            reached.add(departure)
            for edge in survey.onward.get(departure, ()):
                heapq.heappush(queue, (cost + _cost(edge, way), next(found), way, [*edges, edge]))


def _cost(edge: Edge, way: int) -> float:
    return 1 + edge.length_m * (edge.favours == -way)


def _inside(berth: Berth, way: int, by_m: float) -> Pose:
    """From the end of the berth that lies that way."""
    return berth.edge.pose_at(berth.to_m - by_m if way == OUTWARD else berth.from_m + by_m)


def _place_name(berth: Berth) -> str:
    return berth.station.name if berth.station else berth.name
