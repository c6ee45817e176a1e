"""The trains that a plan is for: what each can carry, and how many minutes it takes from one halt to the next."""

from simulator.activity.course import Course
from simulator.activity.running_time import timed
from simulator.activity.supplies import Supplies
from simulator.dispatch.working import Stop
from simulator.passengers.capacity import capacities
from simulator.planner.route.hops import Hop, Hops
from simulator.track.itinerary import Leg

DWELL_MIN = 1


class Stock:
    """A consist, of which a plan may have any number."""

    def __init__(self, supplies: Supplies, hops: Hops, consist: str) -> None:
        self.consist, self._supplies, self._hops = consist, supplies, hops
        self.formation = supplies.formation([(consist, False)], supplies.content.route)
        self.capacity = capacities(self.formation.cars, self.formation.looks).sum(axis=0)
        """By cargo."""
        self._minutes: dict[Hop, int] = {}

    def minutes(self, hop: Hop) -> int:
        """From leaving one halt to leaving the next."""
        if hop not in self._minutes:
            layout, from_m = self._supplies.layout, self._hops.places[hop.start].offset_m
            rear_m, to_m = from_m - self.formation.length_m / 2, from_m + hop.length_m
            course, stop = Course(layout, [Leg(hop.ways, rear_m, rear_m)]), Stop(leg=0, from_m=to_m, to_m=to_m)
            (stop,) = timed(layout, self._supplies.route.speed_limit_mps, self.formation, course, [stop], 0.0)
            self._minutes[hop] = max(round((stop.arrival_s or 0) / 60), 1) + DWELL_MIN
        return self._minutes[hop]
