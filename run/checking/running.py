"""Checks of what runs on a route: paths, services, activities and timetables, each set up as if to be played."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from common.errors import ContentError
from common.warnings_log import collecting, warn, warn_missing, warn_unusable
from msts.activity import read_activity, read_service, service_file
from msts.activity_events import Event, EventKind
from msts.catalog import consist_named, timetable_files
from msts.content import Content
from msts.lookup import files_in
from msts.route import load_route
from msts.timetable import read_timetable
from msts.traffic import read_traffic
from run.checking.causes import NEVER
from run.checking.jobs import Job
from run.checking.sounds import event_sounds
from run.checking.stock import check_consist, vehicles_of
from simulator.activity.from_activity import assign_activity
from simulator.activity.from_timetable import assign_timetable
from simulator.activity.supplies import Supplies
from simulator.track.layout import Layout

_SEARCHED_M = 100.0


def running_jobs(content: Content) -> Iterator[Job]:
    route = content.route
    lists = {
        check_timetable: timetable_files(route),
        check_activity: files_in(route, "ACTIVITIES", ".act"),
        check_service: files_in(route, "SERVICES", ".srv"),
        check_traffic: files_in(route, "TRAFFIC", ".trf"),
        check_path: files_in(route, "PATHS", ".pat"),
    }
    return (Job(check, file, (content,)) for check, files in lists.items() for file in files)


def check_path(file: Path, content: Content) -> None:
    road = _supplies(content).road(file.stem, file)
    list(road.course.waiting_points(road.path, road.file, 0.0))


def check_service(file: Path, content: Content) -> Iterator[Job]:
    service, supplies = read_service(file), _supplies(content)
    supplies.formation([(service.consist, False)], file)
    yield from _consist(service.consist, content)
    supplies.road(service.path, file)


def check_traffic(file: Path, content: Content) -> None:
    for train in read_traffic(file):
        if not content.in_route(f"SERVICES/{train.service}.srv"):
            warn_missing(f"{train.service}.srv", "running without it", used_by=file, line=train.line)


def check_activity(file: Path, content: Content) -> Iterator[Job]:
    activity, supplies = read_activity(file), _supplies(content)
    for event, fault in dead_events(activity.events, supplies.layout, has_stops=bool(activity.stops)):
        warn(file, f"event {event.id} {fault}; {NEVER}", event.line)
    _check_outcomes(activity.events, file)
    yield from event_sounds(activity.events, file, content)
    for loose in activity.loose:
        yield from vehicles_of(loose.consist, file, content)
    if not (named := service_file(content.route, activity)):
        warn_missing(f"{activity.service}.srv", "choosing a path and a train", used_by=file)
        return
    service = read_service(named)
    formation, road = supplies.formation([(service.consist, False)], named), supplies.road(service.path, named)
    assign_activity(supplies, activity, file, formation, road.course.legs)


def check_timetable(file: Path, content: Content) -> Iterator[Job]:
    """Setting it up for one train sets up all the others."""
    timetable, supplies = read_timetable(file), _supplies(content)
    for train in timetable.trains:
        yield from (job for name, _ in train.consists for job in _consist(name, content))
    for train in timetable.trains:
        try:
            assign_timetable(supplies, timetable, file, train)
            return
        except ContentError as error:
            warn_unusable(error, f"running without {train.name}")


def dead_events(events: Sequence[Event], layout: Layout, *, has_stops: bool) -> Iterator[tuple[Event, str]]:
    """Those whose condition cannot be met, and those that are off and that no event that can fire turns on."""
    possible = defaultdict(list)
    for event in events:
        if event.kind is EventKind.LOCATION and not _reaches_track(event, layout):
            yield event, f"has no track within its {event.radius_m:g} m"
        elif event.kind is EventKind.ALL_STOPS and not has_stops:
            yield event, "waits for the last stop, and the train has none"
        else:
            possible[event.id].append(event)
    firing = [event for same in possible.values() for event in same if event.level > 0]
    off = {number: [event for event in same if event.level <= 0] for number, same in possible.items()}
    while firing:
        outcomes = firing.pop().outcomes
        firing += [event for number in (*outcomes.activate, *outcomes.increase) for event in off.pop(number, ())]
    for event in (event for same in off.values() for event in same):
        yield event, "is off at the start, and no event that can fire turns it on"


def _check_outcomes(events: Sequence[Event], file: Path) -> None:
    known = {event.id for event in events}
    for event in events:
        outcomes = event.outcomes
        for number in sorted({*outcomes.activate, *outcomes.restore, *outcomes.increase, *outcomes.decrease} - known):
            warn(file, f"event {event.id} acts on event {number}, which is not there; ignoring that", event.line)


def _reaches_track(event: Event, layout: Layout) -> bool:
    """An event has no height, so it is first given that of the track nearby."""
    x_m, z_m = event.point_m
    near = layout.locate(np.array([x_m, 0.0, z_m]), event.radius_m + _SEARCHED_M)
    return bool(near and layout.locate(np.array([x_m, layout.pose_at(near)[0][1], z_m]), event.radius_m))


def _consist(name: str, content: Content) -> list[Job]:
    return [Job(check_consist, file, (content,))] if (file := consist_named(content, name)) else []


def _supplies(content: Content) -> Supplies:
    """A fresh one, as it warns of each thing only once. Faults in the track are another check's."""
    with collecting():
        return Supplies(content, load_route(content.route))
