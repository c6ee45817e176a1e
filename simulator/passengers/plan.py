"""What a living world starts from: the route's halts, and the trips that its workings make. None of it changes."""

import msgspec

from common.careers import Outlook
from simulator.passengers.core.network import Network
from simulator.passengers.gazetteer import Gazetteer

UNBOOKED = -1
NO_WORKING = -2
"""Of a trip that runs exactly as booked, such as a flight. Those come after all the others."""


class Diagram(msgspec.Struct, frozen=True):
    """How one trip is worked. `stops` and `platforms` have an entry for each of its calls."""

    working: int
    """0 also for a player who is exploring."""
    stops: tuple[int, ...]
    """Indices into the working's stops, or `UNBOOKED`."""
    platforms: tuple[int, ...]
    """Of the gazetteer's, or -1."""
    is_unit: bool = False
    """It has only engines, and yet is booked to call at stations, so it must be a railcar."""


class WorldPlan(msgspec.Struct, frozen=True):
    gazetteer: Gazetteer
    network: Network
    """Its stations are the gazetteer's halts, and in a career its airports and far cities after them."""
    diagrams: tuple[Diagram, ...]
    """By trip."""
    seed: int = 0
    planned_fares: tuple[int, ...] = ()
    """By trip, if the timetable is the planner's."""
    outlook: Outlook | None = None
    """How the airlines stand, in a career."""
