"""Writes the route's own `.trk`, a path each way, and the activities that use them, with their traffic."""

from pathlib import Path

from common.units import MPH
from demo.folder import prepared
from demo.route.plan import Outing, Plan
from demo.route.structures import WIRE_HEIGHT_M
from demo.route.survey import Survey
from demo.route.track import Edge
from msts.activity import Activity, Service, write_activity, write_service
from msts.activity_events import Event, EventKind, Outcomes
from msts.path import PathNode, TrainPath, write_path
from msts.route import Route, write_route
from msts.traffic import BookedStop, TrafficTrain, write_traffic

PICTURE_FILE = "poster.ace"

_FROM_BUFFERS_M = 14.0
_PATH_FILES = {False: "outward", True: "homeward"}
_BOOKED_DWELL_S = 30.0


def write_timetable(route: Path, plan: Plan, survey: Survey) -> None:
    write_route(prepared(route / f"{plan.folder}.trk"), _route(plan, survey))
    paths = {homeward: _path(survey, homeward) for homeward in _PATH_FILES}
    for homeward, path in paths.items():
        write_path(prepared(route / "PATHS" / f"{_PATH_FILES[homeward]}.pat"), path)
    for outing in plan.outings:
        _write_outing(route, plan, survey, outing)


def _write_outing(route: Path, plan: Plan, survey: Survey, outing: Outing) -> None:
    start_s, path = outing.hour * 3600, _path(survey, outing.homeward)
    service = Service(name=outing.name, consist=outing.consist, path=_PATH_FILES[outing.homeward])
    write_service(prepared(route / "SERVICES" / f"{outing.file}.srv"), service)
    on_the_way = [station for station, _ in outing.calls[:-1]]
    calling = f", calling at {' and '.join(on_the_way)}" if on_the_way else ""
    activity = Activity(
        name=outing.name,
        service=outing.file,
        route_id=plan.folder,
        description=outing.description,
        briefing=f"Drive from {path.start_name} to {path.end_name}{calling}. Keep to the limits and obey the signals.",
        start_time_s=start_s,
        duration_s=round(60 * outing.calls[-1][1]),
        stops=tuple(
            _stop(survey, station, outing.homeward, start_s + 60 * minutes) for station, minutes in outing.calls
        ),
        traffic_name=outing.file,
        traffic=_write_traffic(route, survey, outing),
        events=(Event(id=0, kind=EventKind.ALL_STOPS, name="The end of the line", outcomes=Outcomes(success=True)),),
    )
    write_activity(prepared(route / "ACTIVITIES" / f"{outing.file}.act"), activity, service)


def _write_traffic(route: Path, survey: Survey, outing: Outing) -> tuple[TrafficTrain, ...]:
    if not outing.meets:
        return ()
    (consist, minutes), name, homeward = outing.meets, f"{outing.file}_traffic", not outing.homeward
    title = f"The train to {_path(survey, homeward).end_name}"
    service = Service(name=title, consist=consist, path=_PATH_FILES[homeward], efficiency=1.0)
    trains = (TrafficTrain(name, round(outing.hour * 3600 + 60 * minutes)),)
    write_service(prepared(route / "SERVICES" / f"{name}.srv"), service)
    write_traffic(prepared(route / "TRAFFIC" / f"{outing.file}.trf"), trains)
    return trains


def _stop(survey: Survey, station: str, homeward: bool, arrival_s: float) -> BookedStop:
    """Each berth has two track items, and they come first in the table."""
    numbers = [number for number, berth in enumerate(survey.berths) if berth.station and berth.station.name == station]
    return BookedStop(2 * numbers[-1 if homeward else 0], arrival_s, arrival_s + _BOOKED_DWELL_S)


def _route(plan: Plan, survey: Survey) -> Route:
    return Route(
        route_id=plan.folder,
        name=plan.name,
        database_name=plan.folder,
        description=plan.description,
        graphic=PICTURE_FILE,
        loading_screen=PICTURE_FILE,
        start=(*plan.first_tile, 0, 0),
        speed_limit_mps=max(post.mph for post in survey.posts) * MPH,
        temporary_limit_mps=20 * MPH,
        electrified=True,
        wire_height_m=WIRE_HEIGHT_M,
        line_voltage_v=25_000,
    )


def _path(survey: Survey, homeward: bool) -> TrainPath:
    """Outward trains keep to the main line, and homeward ones take each loop. A plain point marks every edge."""
    loops = {loop.pins[0][0]: loop for loop in survey.loops}
    places = []
    for main in survey.main:
        start = main.pins[0][0]
        edge = loops.get(start, main) if homeward else main
        places += [(start.pose, True)] * bool(start.hand) + [(edge.pose_at(_marked_at_m(edge)), False)]
    stations = [berth.station.name for berth in survey.berths if berth.station]
    if homeward:
        places.reverse()
        stations.reverse()
    nodes = tuple(
        PathNode((pose.x, pose.y, pose.z), is_junction, number if number < len(places) else None)
        for number, (pose, is_junction) in enumerate(places, 1)
    )
    return TrainPath(f"{stations[0]} to {stations[-1]}", stations[0], stations[-1], nodes)


def _marked_at_m(edge: Edge) -> float:
    (first, _), (last, _) = edge.pins
    if first.hand and last.hand:
        return edge.length_m / 2
    return edge.length_m - _FROM_BUFFERS_M if first.hand else _FROM_BUFFERS_M
