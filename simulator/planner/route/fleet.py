"""The trains that a plan is for: what each can carry, and how many minutes it takes from one halt to the next."""

import math

from simulator.activity.course import Course
from simulator.activity.running_time import timed
from simulator.activity.supplies import Supplies
from simulator.dispatch.working import Stop
from simulator.passengers.capacity import capacities
from simulator.planner.route.climbing import climbing_s
from simulator.planner.route.hops import Hop, Hops
from simulator.track.itinerary import Leg
from simulator.trains.lump import Performance

DWELL_MIN = 1


class Stock:
    """A consist, of which a plan may have any number."""

    def __init__(self, supplies: Supplies, hops: Hops, consist: str) -> None:
        self.consist, self._supplies, self._hops = consist, supplies, hops
        self.formation = supplies.formation([(consist, False)], supplies.content.route)
        self.capacity = capacities(self.formation.cars, self.formation.looks).sum(axis=0)
        """By cargo."""
        self._can = Performance.of(self.formation, supplies.route.speed_limit_mps)
        self._runs: dict[Hop, tuple[int, bool]] = {}

    def minutes(self, hop: Hop) -> int:
        """From leaving one halt to leaving the next."""
        return self._run(hop)[0]

    def stalls(self, hop: Hop) -> bool:
        return self._run(hop)[1]

    def _run(self, hop: Hop) -> tuple[int, bool]:
        if hop not in self._runs:
            layout, from_m = self._supplies.layout, self._hops.places[hop.start].offset_m
            rear_m, to_m = from_m - self.formation.length_m / 2, from_m + hop.length_m
            course, stop = Course(layout, [Leg(hop.ways, rear_m, rear_m)]), Stop(leg=0, from_m=to_m, to_m=to_m)
            lost_s = climbing_s(self._can, self.formation.length_m, course.stretches[0], from_m, to_m)
            stalls, line_mps = lost_s == math.inf, self._supplies.route.speed_limit_mps
            (stop,) = timed(layout, line_mps, self.formation, course, [stop], 0.0 if stalls else lost_s)
            self._runs[hop] = max(round((stop.arrival_s or 0) / 60), 1) + DWELL_MIN, stalls
        return self._runs[hop]
