"""Makes an `Assignment` from two places and a train: a path, a schedule, and trains coming the other way.

A passenger train calls at every station that it passes, and a freight runs through, or in a living world
calls at a few sidings. On single track, opposing trains are timed to meet it at loops, so a line with none has none.
"""

import random
from collections.abc import Collection, Iterator
from itertools import pairwise

import msgspec

from common.clock import hour_and_minute
from common.errors import UsageError
from common.wording import counted
from msts.names import plain
from physics.cars import is_freight
from simulator.activity.course import Course, Visit, order_of
from simulator.activity.routing import find_legs
from simulator.activity.running_time import timed
from simulator.activity.supplies import Supplies
from simulator.activity.task import Assignment, Task
from simulator.dispatch.working import Ending, Stop, Working
from simulator.passengers.gazetteer import load_gazetteer
from simulator.passengers.wayside import wayside_calls
from simulator.track.graph import Place
from simulator.trains.formation import Formation

_DWELL_S = 30.0
_READY_S = 60.0
_APART_M = 30_000.0
_MOST_OPPOSING = 4
_DOUBLE_TRACK_SHARE = 0.2
"""Trains that share less of their track than this can meet anywhere."""
_AHEAD_S = (0.0, 90.0)
"""By how much an opposing train is due in its loop before the player."""
_MEETING_S = 120.0
_LOOP_SPARE_M = 30.0


def assign_quick_drive(
    supplies: Supplies,
    origin: str,
    destination: str,
    formation: Formation,
    clock_s: float,
    seed: int = 0,
    *,
    is_living: bool = False,
) -> Assignment:
    """The places are names that `supplies` knows. Raises `UsageError` if no track joins them."""
    if plain(origin) == plain(destination):
        raise UsageError(f"The drive would end where it starts, at {origin}. Choose two different places.")
    player = plan_working(supplies, origin, destination, formation, clock_s, ending=Ending.STAY, is_living=is_living)
    if not player:
        raise UsageError(f"No track leads from {origin} to {destination} for a train of {formation.length_m:,.0f} m.")
    player, opposing = _opposing(supplies, destination, origin, player, seed)
    last, calls = player.stops[-1], [stop.station for stop in player.stops[:-1] if stop.station != origin]
    briefing = [
        f"Drive from {origin} to {destination}, where you are due at {hour_and_minute(last.arrival_s or 0)}.",
        f"Call at {', '.join(calls)}." * bool(calls),
        f"The train reverses {counted(len(player.legs) - 1, 'time')} on the way." * (len(player.legs) > 1),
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
    is_living: bool = False,
) -> Working | None:
    layout, ends = supplies.layout, (supplies.berths(origin), supplies.berths(destination))
    legs = find_legs(layout, supplies.places, *ends, formation.length_m, avoided_nodes)
    course = Course(layout, legs) if legs else None
    if not course or not (arrivals := course.visits(ends[1])):
        return None
    platforms = (berth for berth in dict.fromkeys(supplies.places.berths.values()) if berth.is_platform)
    calls: dict[str, Visit] = {}
    for visit in course.visits(() if is_freight(formation.cars) else platforms):
        if plain(visit.berth.name) != plain(destination) and arrivals[-1].is_after(visit):
            calls.setdefault(plain(visit.berth.name), visit)
    stops = [visit.stop(None, None, _DWELL_S) for visit in (*calls.values(), arrivals[-1])]
    if is_living:
        gazetteer = load_gazetteer(supplies.content, supplies.route)
        wayside = wayside_calls(gazetteer, course, formation.length_m, is_freight=is_freight(formation.cars))
        stops[:-1] = sorted([*stops[:-1], *wayside], key=order_of)
    ready_s = start_s + _READY_S * (plain(origin) not in calls)
    return Working(
        name=f"{hour_and_minute(start_s)} {origin} to {destination}",
        formation=formation,
        legs=course.legs,
        start_s=start_s,
        stops=timed(layout, supplies.route.speed_limit_mps, formation, course, stops, ready_s),
        ending=ending,
        source="the quick drive",
    )


def _opposing(
    supplies: Supplies, origin: str, destination: str, player: Working, seed: int
) -> tuple[Working, list[Working]]:
    """The player's working with time allowed for each meeting, and trains that are due in their loops before him."""
    formation, chance = supplies.depot.player_train(None), random.Random(seed)
    used = {way >> 1 for leg in player.legs for way in leg.ways}
    pattern = plan_working(supplies, origin, destination, formation, 0.0, used)
    if not pattern:
        return player, []
    count = min(1 + int(sum(leg.end_m - leg.start_m for leg in player.legs) / _APART_M), _MOST_OPPOSING)
    ways, length_m = [way for leg in pattern.legs for way in leg.ways], supplies.layout.graph.length_m
    if length_m[[way for way in ways if way >> 1 in used]].sum() < _DOUBLE_TRACK_SHARE * length_m[ways].sum():
        headway_s = ((player.stops[-1].arrival_s or 0) - player.start_s) / count
        starts_s = [player.start_s + number * headway_s - chance.uniform(*_AHEAD_S) for number in range(count)]
        meetings = []
    else:
        starts_s, meetings = [], list(_meetings(supplies, player, pattern, used))[::-1]
    count = min(count, len(meetings))
    for number in range(count):
        ours, theirs = meetings[(2 * number + 1) * len(meetings) // (2 * count)]
        starts_s.append(_due_s(supplies, player, ours) - _due_s(supplies, pattern, theirs) - chance.uniform(*_AHEAD_S))
        player = _allowing_for(ours, player)
    trains = (plan_working(supplies, origin, destination, formation, start_s // 60 * 60, used) for start_s in starts_s)
    return player, list(filter(None, trains))


def _meetings(
    supplies: Supplies, player: Working, train: Working, used: Collection[int]
) -> Iterator[tuple[Stop, Stop]]:
    """Where the train leaves the player's track for a loop that holds it, on his legs and on its own."""
    ours = Course(supplies.layout, player.legs).stretches
    for leg, stretch in enumerate(Course(supplies.layout, train.legs).stretches):
        shared = [index for index, way in enumerate(stretch.ways) if way >> 1 in used]
        for index, rejoins in pairwise([*shared, len(stretch.ways)]):
            from_m, to_m = stretch.bounds_m[index + 1], stretch.bounds_m[rejoins]
            points = Place(stretch.ways[index] ^ 1, 0.0)
            found = ((number, at_m) for number, each in enumerate(ours) for at_m, way in each.find(points) if way > 0)
            if to_m - from_m > train.formation.length_m + _LOOP_SPARE_M and (own := next(found, None)):
                yield Stop(leg=own[0], from_m=own[1], to_m=own[1]), Stop(leg=leg, from_m=from_m, to_m=from_m)


def _due_s(supplies: Supplies, working: Working, place: Stop) -> float:
    """When it would come there, running on from its last stop before."""
    layout, course = supplies.layout, Course(supplies.layout, working.legs)
    before = [stop for stop in working.stops if order_of(stop) < order_of(place)]
    *again, there = timed(
        layout, supplies.route.speed_limit_mps, working.formation, course, [*before, place], working.start_s
    )
    allowed_s = (before[-1].departure_s or 0) - (again[-1].departure_s or 0) if before else 0.0
    return (there.arrival_s or 0) + allowed_s


def _allowing_for(meeting: Stop, player: Working) -> Working:
    stops = []
    for stop in player.stops:
        later_s = _MEETING_S * (order_of(stop) > order_of(meeting))
        arrival_s, departure_s = (stop.arrival_s or 0) + later_s, (stop.departure_s or 0) + later_s
        stops.append(msgspec.structs.replace(stop, arrival_s=arrival_s, departure_s=departure_s))
    return msgspec.structs.replace(player, stops=tuple(stops))
