"""Turns an activity into an `Assignment`: the player's stops, the traffic, the loose wagons and the events.

Whatever is missing or stale costs only itself: a stop, an event or one train, with a warning that names its line.
"""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from common.errors import ContentError, place
from common.warnings_log import warn, warn_missing, warn_unusable
from msts.activity import Activity, LooseConsist, read_service
from msts.activity_events import CARS_PER_CONSIST, Event, EventKind, NamedTrain, car_name
from msts.traffic import BookedStop, TrafficTrain, read_traffic
from simulator.activity.course import LEAST_DWELL_S, Course, Visit, on_rising_clock, order_of, rising
from simulator.activity.places import locate
from simulator.activity.supplies import Supplies
from simulator.activity.task import Assignment, Loose, Task, Watch
from simulator.dispatch.working import Ending, Stop, Working
from simulator.track.itinerary import Leg
from simulator.trains.formation import Formation

_BOARDING_S = 10.0
"""For each waiting passenger, shared among the passenger cars."""
_LONGEST_BOARDING_S = 180.0
_LOWEST_EFFICIENCY = 0.1


class _Traffic(NamedTuple):
    entry: TrafficTrain
    working: Working
    waits: list[int | None]
    """For each stop, its value if it is a waiting point."""


def assign_activity(
    supplies: Supplies,
    activity: Activity,
    file: Path,
    formation: Formation,
    legs: Sequence[Leg],
    speed_mps: float = 0.0,
) -> Assignment:
    """The player's train and legs are given, since the player may have chosen others than the activity's."""
    course, start_s = Course(supplies.layout, legs), activity.start_time_s
    stops = _calls(supplies, activity, activity.stops, course, formation, start_s, file)
    player = Working(
        name=activity.name,
        formation=formation,
        legs=course.legs_reaching(stops),
        start_s=start_s,
        speed_mps=speed_mps,
        stops=stops,
        ending=Ending.STAY,
        source=str(file),
    )
    traffic = list(_traffic(supplies, activity, file))
    loose = tuple(filter(None, (_loose(supplies, each, file) for each in activity.loose)))
    cars = {*formation.car_ids, *(car for each in loose for car in each.formation.car_ids)}
    watches = (_watch(supplies, event, stops, traffic, cars, file) for event in activity.events)
    task = Task(
        title=activity.name,
        briefing=activity.briefing or activity.description,
        watches=tuple(filter(None, watches)),
        fuel=activity.fuel,
        failed_signals=activity.failed_signals,
        zones=activity.zones,
        metric=supplies.route.metric,
        file=str(file),
    )
    return Assignment(task, (player, *(each.working for each in traffic)), start_s, loose)


def _calls(
    supplies: Supplies,
    activity: Activity,
    booked: Sequence[BookedStop],
    course: Course,
    formation: Formation,
    start_s: float,
    file: Path,
) -> tuple[Stop, ...]:
    stops: list[Stop] = []
    last: Visit | None = None
    coaches = sum(car.kind == "carriage" for car in formation.cars)
    for before, stop in zip((None, *booked), booked, strict=False):
        berth = supplies.places.berths.get(stop.platform)
        if before and (before.platform, before.arrival_s) == (stop.platform, stop.arrival_s):
            continue  # Editors write a stop twice where its platform is listed twice.
        if not berth or not berth.is_platform:
            warn(file, f"track item {stop.platform} is not a platform; leaving out this stop", stop.line)
            continue
        choices = (course.visits(among) for among in ([berth], supplies.berths(berth.name)))
        ahead = next(filter(None, ([each for each in visits if each.is_after(last)] for visits in choices)), None)
        if not ahead:
            warn(file, f"the path does not pass a platform of {berth.name} here; leaving out this stop", stop.line)
            continue
        last = min(ahead, key=lambda visit: abs(visit.run_m - stop.distance_m))
        boarding_s = _BOARDING_S * activity.passengers.get(stop.platform, berth.passengers) / coaches if coaches else 0
        dwell_s = min(max(boarding_s, LEAST_DWELL_S), _LONGEST_BOARDING_S)
        stops.append(last.stop(stop.arrival_s, stop.departure_s, dwell_s))
    if len(stops) > 1 and all(stop.arrival_s == stop.departure_s == start_s for stop in stops):
        # The editor's own filling, which stays unless the author has it work out a timetable.
        return tuple(msgspec.structs.replace(stop, arrival_s=None, departure_s=None) for stop in stops)
    return rising(stops, start_s)


def _traffic(supplies: Supplies, activity: Activity, file: Path) -> Iterator[_Traffic]:
    pattern = supplies.content.in_route(f"TRAFFIC/{activity.traffic_name}.trf") if activity.traffic else None
    booked: dict[tuple[str, int], TrafficTrain] = {}
    try:
        if pattern:
            booked = {(each.service.casefold(), each.start_s): each for each in read_traffic(pattern)}
        elif activity.traffic:
            warn_missing(f"{activity.traffic_name}.trf", "running the traffic without stops", used_by=file)
    except ContentError as error:
        warn_unusable(error, "running the traffic without stops")
    for entry in activity.traffic:
        timed = booked.get((entry.service.casefold(), entry.start_s))
        if booked and not timed:
            warn(
                file,
                f"{activity.traffic_name}.trf lacks {entry.service} at this time; running it without stops",
                entry.line,
            )
        try:
            yield _traffic_train(supplies, activity, entry, timed.stops if timed else (), file, pattern or file)
        except ContentError as error:
            warn_unusable(error, f"running without {entry.service}")


def _traffic_train(
    supplies: Supplies, activity: Activity, entry: TrafficTrain, booked: Sequence[BookedStop], file: Path, pattern: Path
) -> _Traffic:
    service_file = supplies.content.in_route(f"SERVICES/{entry.service}.srv")
    if not service_file:
        raise ContentError(file, f"the service {entry.service}.srv is missing", entry.line, f"{entry.service}.srv")
    service = read_service(service_file)
    road = supplies.road(service.path, service_file)
    formation = supplies.formation([(service.consist, False)], service_file)
    start_s = on_rising_clock(entry.start_s, activity.start_time_s)
    calls = _calls(supplies, activity, booked, road.course, formation, start_s, pattern)
    valued: list[tuple[Stop, int | None]] = [(stop, None) for stop in calls]
    valued += road.course.waiting_points(road.path, road.file, start_s)
    valued.sort(key=lambda pair: order_of(pair[0]))
    shares = [stop.efficiency for stop in entry.stops if stop.efficiency] or [service.efficiency]
    efficiency = min(max(math.fsum(shares) / len(shares), _LOWEST_EFFICIENCY), 1.0)
    working = Working(
        name=service.name,
        formation=formation,
        legs=road.course.legs_reaching(calls),
        start_s=start_s,
        speed_mps=min(max(service.starting_speed_mps, 0.0), supplies.route.speed_limit_mps),
        stops=tuple(stop for stop, _ in valued),
        max_speed_mps=formation.max_speed_mps * efficiency,
        source=place(str(file), entry.line),
    )
    return _Traffic(entry, working, [value for _, value in valued])


def _loose(supplies: Supplies, loose: LooseConsist, file: Path) -> Loose | None:
    middle = locate(supplies.layout, loose.point_m)
    if not middle:
        warn(file, f"loose consist {loose.id} is not near any track; leaving it out", loose.line)
        return None
    formation = supplies.depot.formation(loose.consist, file)
    car_ids = tuple(loose.id * CARS_PER_CONSIST + car for car in formation.car_ids)
    way, offset_m = supplies.layout.graph.turned(middle) if loose.extends_forward else middle
    front_m = offset_m + formation.cars[0].length_m / 2
    leg = Leg((way,), front_m - formation.length_m, front_m)
    return Loose(msgspec.structs.replace(formation, car_ids=car_ids), leg, loose.line)


def _watch(
    supplies: Supplies, event: Event, stops: Sequence[Stop], traffic: Sequence[_Traffic], cars: set[int], file: Path
) -> Watch | None:
    def complain(fault: str, instead: str) -> None:
        warn(file, f"event {event.id} names {fault}; {instead}", event.line)

    berth = None if event.item is None else supplies.places.berths.get(event.item)
    stop = watched = None
    if event.kind == EventKind.PICK_UP_PASSENGERS:
        stop = next((index for index, each in enumerate(stops) if berth and each.station == berth.name), None)
        if stop is None:
            complain("a platform at which the train does not stop", "it cannot happen")
    elif event.item is not None and not berth:
        complain(f"track item {event.item}, which is not a siding", "any place will do")
    if absent := [car for car in event.cars if car not in cars]:
        complain(f"wagon {car_name(absent[0])}, which is not there", "it cannot happen")
    if event.watches and (watched := _working_named(event.watches, traffic)) is None:
        complain(f"the train {event.watches.service}, which does not run", "leaving it out")
        return None
    restart, restarts = event.outcomes.restart, []
    if restart and (working := _working_named(restart.train, traffic)):
        restarts = [
            (working, index) for index, value in enumerate(traffic[working - 1].waits) if value == restart.matching
        ]
    if restart and not restarts:
        complain(f"a waiting point that {restart.train.service} does not have", "that train is not restarted")
    return Watch(event, berth, stop, watched, tuple(restarts))


def _working_named(named: NamedTrain, traffic: Sequence[_Traffic]) -> int | None:
    for number, (entry, working, _) in enumerate(traffic, 1):
        names = (entry.service.casefold(), working.name.casefold())
        if named.service.casefold() in names and named.start_s in (None, entry.start_s):
            return number
    return None
