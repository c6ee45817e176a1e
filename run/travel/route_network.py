"""A route's trains for a whole day, as the network that `footplate-run journeys ROUTE` plans on.

They are its first timetable's. If none of those has seats, the trains of all its activities are added, and failing
those one on each of its longest paths.
"""

from collections.abc import Iterator
from pathlib import Path

from common.errors import ContentError, UsageError
from common.warnings_log import collecting, warn_unusable
from msts import catalog
from run.start import Start, StartOptions, resolve_start
from simulator.activity.supplies import Supplies
from simulator.dispatch.working import Working
from simulator.passengers.core.network import Cargo, Network, Trip
from simulator.passengers.gazetteer import load_gazetteer
from simulator.passengers.trips import TripPlanner, network_of
from simulator.scenario import path_legs
from simulator.track.itinerary import Leg

_MOST_PATHS, _MOST_FILES = 8, 200
_FIRST_S, _HEADWAY_S = 7 * 3600.0, 3600.0


def route_network(name: str) -> tuple[Network, str]:
    """Also its title. Raises `UsageError` if there is no such route, or no train on it goes anywhere."""
    with collecting():  # Nothing is driven, so a missing vehicle hardly matters.
        start = resolve_start(StartOptions(name, living_world=False))
        supplies, gazetteer = Supplies(start.content, start.route), load_gazetteer(start.content, start.route)
        planner = TripPlanner(gazetteer, supplies.layout, start.route)
        trips, used = dict[object, Trip](), list[str]()
        for source, workings, is_optional in _sources(start, supplies):
            planned = filter(None, (planner.trip(0, working, is_optional=is_optional) for working in workings))
            found = {(trip.stations, trip.departure_s): trip for trip, _ in planned}
            trips, used = trips | found, used + [source] * bool(found)
            if any(trip.capacity[Cargo.PASSENGERS] for trip in found.values()):
                break
    if not trips:
        raise UsageError(f"No train on {start.route.name} runs between two of its stations or sidings.")
    return network_of(gazetteer, start.content, list(trips.values())), f"{start.route.name}, {' and '.join(used)}"


def _sources(start: Start, supplies: Supplies) -> Iterator[tuple[str, Iterator[Working], bool]]:
    """Each with whether its trains call wherever they can."""
    route = start.content.route
    for entry in catalog.timetables(route)[:1]:
        yield f"timetable {entry.file.stem}", _workings(route, timetable=entry.file.name), False
    files = [entry.file for entry in catalog.activities(route)[:_MOST_FILES]]
    workings = (each for file in files for each in _workings(route, activity=file.name))
    yield "its activities", workings, False
    yield "its longest paths", _on_paths(supplies), True


def _workings(route: Path, *, activity: str | None = None, timetable: str | None = None) -> Iterator[Working]:
    options = StartOptions(str(route), activity, timetable=timetable, living_world=False)
    try:
        yield from resolve_start(options).scenario.workings
    except ContentError as error:
        warn_unusable(error, "leaving out its trains")


def _on_paths(supplies: Supplies) -> Iterator[Working]:
    files: list[Path | None] = [entry.file for entry in catalog.paths(supplies.content.route)[:_MOST_FILES]]
    ways = {
        legs[-1].ways[-1]: legs
        for legs in sorted((path_legs(supplies.layout, file, True) for file in files or [None]), key=_length_m)
    }
    formation = supplies.depot.player_train(None)
    for number, legs in enumerate(sorted(ways.values(), key=_length_m)[::-1][:_MOST_PATHS]):
        yield Working(name="Stopping train", formation=formation, legs=legs, start_s=_FIRST_S + number * _HEADWAY_S)


def _length_m(legs: tuple[Leg, ...]) -> float:
    return sum(leg.end_m - leg.start_m for leg in legs)
