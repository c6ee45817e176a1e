"""Makes an `Assignment` from two places and a train: a path, a schedule, and trains coming the other way.

A passenger train calls at every station that it passes, and a freight runs through. There is opposing traffic only
where the line has somewhere to pass it.
"""

import random
from collections.abc import Collection, Iterator, Sequence

import msgspec

from common.clock import clock_text
from common.errors import UsageError
from msts.catalog import plain
from simulator.activity.course import Course, Visit
from simulator.activity.routing import find_legs
from simulator.activity.running_time import is_freight, timed
from simulator.activity.supplies import Supplies
from simulator.activity.task import Assignment, Task
from simulator.dispatch.working import Ending, Working
from simulator.trains.formation import Formation

_DWELL_S = 30.0
_READY_S = 60.0
_HEADWAY_S = 2400.0
_MOST_OPPOSING = 4
_SCATTER_S = 180.0
_MEETING_S = 180.0
_LOOP_SPARE_M = 30.0


def assign_quick_drive(
    supplies: Supplies, origin: str, destination: str, formation: Formation, clock_s: float, seed: int = 0
) -> Assignment:
    """The places are names that `supplies` knows. Raises `UsageError` if no track joins them."""
    if plain(origin) == plain(destination):
        raise UsageError(f"The drive would end where it starts, at {origin}. Choose two different places.")
    player = plan_working(supplies, origin, destination, formation, clock_s, ending=Ending.STAY)
    if not player:
        raise UsageError(f"No track leads from {origin} to {destination} for a train of {formation.length_m:,.0f} m.")
    opposing = tuple(_opposing(supplies, destination, origin, player, seed))
    player = _allowing_for(opposing, player)
    last, calls = player.stops[-1], [stop.station for stop in player.stops[:-1] if stop.station != origin]
    briefing = [
        f"Drive from {origin} to {destination}, where you are due at {clock_text(last.arrival_s or 0)[:5]}.",
        f"Call at {', '.join(calls)}." * bool(calls),
        f"The train reverses {len(player.legs) - 1} time{'s' * (len(player.legs) > 2)} on the way."
        * (len(player.legs) > 1),
    ]
    task = Task(title=player.name, briefing=" ".join(filter(None, briefing)), metric=supplies.route.metric)
    return Assignment(task, (player, *opposing), clock_s)


def plan_working(
    supplies: Supplies,
    origin: str,
    destination: str,
    formation: Formation,
    start_s: float,
    avoided_nodes: Collection[int] = (),
    ending: Ending = Ending.VANISH,
) -> Working | None:
    layout, ends = supplies.layout, (supplies.berths(origin), supplies.berths(destination))
    legs = find_legs(layout, supplies.places, *ends, formation.length_m, avoided_nodes)
    course = Course(layout, legs) if legs else None
    if not course or not (arrivals := course.visits(ends[1])):
        return None
    platforms = (berth for berth in dict.fromkeys(supplies.places.berths.values()) if berth.is_platform)
    calls: dict[str, Visit] = {}
    for visit in course.visits(() if is_freight(formation) else platforms):
        if plain(visit.berth.name) != plain(destination) and arrivals[-1].is_after(visit):
            calls.setdefault(plain(visit.berth.name), visit)
    stops = [visit.stop(None, None, _DWELL_S) for visit in (*calls.values(), arrivals[-1])]
    ready_s = start_s + _READY_S * (plain(origin) not in calls)
    return Working(
        name=f"{clock_text(start_s)[:5]} {origin} to {destination}",
        formation=formation,
        legs=course.legs,
        start_s=start_s,
        stops=timed(layout, supplies.route.speed_limit_mps, formation, course, stops, ready_s),
        ending=ending,
        source="the quick drive",
    )


def _opposing(supplies: Supplies, origin: str, destination: str, player: Working, seed: int) -> Iterator[Working]:
    formation, chance = supplies.depot.player_train(None), random.Random(seed)
    used = {way >> 1 for leg in player.legs for way in leg.ways}
    journey_s = (player.stops[-1].arrival_s or 0) - player.start_s
    for number in range(min(1 + int(journey_s / _HEADWAY_S), _MOST_OPPOSING)):
        later_s = min(number * _HEADWAY_S, 0.7 * journey_s) - chance.uniform(0, _SCATTER_S)
        start_s = player.start_s + later_s // 60 * 60  # The first is already on its way.
        train = plan_working(supplies, origin, destination, formation, start_s, used)
        if not train or not _has_own_track(supplies, train, used):
            return
        yield train


def _allowing_for(opposing: Sequence[Working], player: Working) -> Working:
    """With some minutes more from where each is met, taking both trains to be equally fast."""
    end_s, stops = player.stops[-1].arrival_s or 0, []
    for stop in player.stops:
        arrival_s, departure_s = stop.arrival_s or 0, stop.departure_s or 0
        later_s = _MEETING_S * sum(arrival_s >= (train.start_s + end_s) / 2 for train in opposing)
        stops.append(msgspec.structs.replace(stop, arrival_s=arrival_s + later_s, departure_s=departure_s + later_s))
    return msgspec.structs.replace(player, stops=tuple(stops))


def _has_own_track(supplies: Supplies, train: Working, used: Collection[int]) -> bool:
    room_m = 0.0
    for way in (way for leg in train.legs for way in leg.ways):
        room_m = 0.0 if way >> 1 in used else room_m + float(supplies.layout.graph.length_m[way])
        if room_m > train.formation.length_m + _LOOP_SPARE_M:
            return True
    return False
