"""Turns what the command line says about a start into the files and conditions that it means.

Nothing here needs numba. `Start.scenario` goes on to read the track and the train, and knows where the train stands.
"""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from common.clock import typed_clock_s
from common.conditions import Season, Weather
from common.errors import UsageError
from common.settings import load_settings
from common.warnings_log import collecting
from demo.install import Progress, demo_folder
from msts import catalog
from msts.content import Content
from msts.names import find_name
from msts.route import Route, database_file, load_route
from msts.timetable import TimetableTrain, read_timetable
from run.demo_routes import demo_routes
from run.start_files import activity_and_service, consist_file, path_file
from simulator.activity.from_activity import assign_activity
from simulator.activity.from_timetable import assign_timetable, opening_s
from simulator.activity.quick_drive import assign_quick_drive
from simulator.activity.staging import staged
from simulator.activity.supplies import Supplies
from simulator.activity.task import Assignment
from simulator.passengers.trips import enlivened
from simulator.planner.route.terms import read_terms, terms_file
from simulator.saves import Save
from simulator.scenario import Scenario, load_scenario, scenario_of

if TYPE_CHECKING:
    from simulator.airline.career import Career


@dataclass(frozen=True)
class StartOptions:
    route: str | None = None
    activity: str | None = None
    path: str | None = None
    consist: str | None = None
    time: str | None = None
    """HH:MM."""
    season: Season | None = None
    weather: Weather | None = None
    seed: int | None = None
    timetable: str | None = None
    train: str | None = None
    origin: str | None = None
    destination: str | None = None
    living_world: bool | None = None
    career: str | None = None
    resume: Path | None = None
    replay: Path | None = None
    """`saving.open_start` sees to these three."""


@dataclass(frozen=True)
class Start:
    content: Content
    route: Route
    activity: Path | None
    path: Path | None
    """None if the route has no usable path."""
    consist: Path | None
    """None for a train of the demo's."""
    clock_s: float
    season: Season
    weather: Weather
    seed: int
    speed_mps: float = 0.0
    timetable: Path | None = None
    train: str = ""
    """The player's, in the timetable."""
    places: tuple[str, str] | None = None
    """Between which a quick drive goes, as they were typed."""
    living_world: bool = False
    options: StartOptions = field(default_factory=StartOptions)
    save: Save | None = None
    """To go on from, or to replay."""
    career: "Career | None" = None
    """As it stood when the run began."""

    @cached_property
    def scenario(self) -> Scenario:
        scenario = self._on_the_railway()
        return self.career.laid_on(scenario) if self.career else scenario

    def _on_the_railway(self) -> Scenario:
        """A run on a path alone goes on to the end of the line. Any other ends where its working does."""
        terms = read_terms(self.timetable) if self.timetable else None
        if self.timetable or self.places:
            supplies = Supplies(self.content, self.route, self.timetable)
            supplies.add_berths(terms.berths_on(supplies.layout) if terms else ())
            scenario = self._planned(supplies)
        else:
            scenario = load_scenario(self.content, self.route, self.path, self.consist, runs_on=not self.activity)
            scenario = self._with_activity(scenario, self.activity) if self.activity else scenario
        scenario = msgspec.structs.replace(scenario, clock_s=self.clock_s, weather=self.weather)
        if self.living_world:
            scenario = enlivened(scenario, self.content, self.route, self.seed, terms.demand if terms else None)
        return terms.laid_on(scenario) if terms else scenario

    def _with_activity(self, scenario: Scenario, file: Path) -> Scenario:
        with collecting():  # `resolve_start` has reported its faults.
            activity = activity_and_service(file, self.content.route)[0]
        formation, speed_mps = scenario.trains[0].formation, min(self.speed_mps, self.route.speed_limit_mps)
        supplies = Supplies(self.content, self.route)
        assignment = assign_activity(supplies, activity, file, formation, scenario.legs, speed_mps)
        return staged(scenario, assignment.starting_at(self.clock_s))

    def _planned(self, supplies: Supplies) -> Scenario:
        assignment = self._assignment(supplies).starting_at(self.clock_s)
        player, file = assignment.workings[0], self.timetable or self.content.route
        scenario = scenario_of(self.content, self.route, supplies.layout, player.formation, player.legs, file, file)
        return staged(scenario, assignment)

    def _assignment(self, supplies: Supplies) -> Assignment:
        if self.timetable:
            with collecting():
                timetable = read_timetable(self.timetable)
            formation = supplies.depot.player_train(self.consist) if self.consist else None
            chosen = _train_named(self.train, timetable.drivable)
            return assign_timetable(supplies, timetable, self.timetable, chosen, formation)
        names = [berths[0].name for berths in supplies.places.by_name().values()]
        origin, destination = (names[find_name(name, "station or siding", names)] for name in self.places or ())
        formation = supplies.depot.player_train(self.consist)
        return assign_quick_drive(
            supplies, origin, destination, formation, self.clock_s, self.seed, is_living=self.living_world
        )


def resolve_start(options: StartOptions, progress: Progress | None = None) -> Start:
    """`progress` hears of the demo being built, which happens once. A wrong name raises `UsageError`."""
    _check_together(options)
    clock_s = None if options.time is None else typed_clock_s(options.time)
    content = _content(options, demo_folder(progress))
    activity_file = _activity_file(options, content.route)
    activity, service = activity_and_service(activity_file, content.route)
    timetable = None if options.timetable is None else catalog.find_timetable(content.route, options.timetable)
    train = _train_named(options.train, read_timetable(timetable).drivable) if timetable else None
    places = None if options.origin is None or options.destination is None else (options.origin, options.destination)
    has_own_train = timetable and options.consist is None
    is_planned = bool(timetable and terms_file(timetable).is_file())
    is_living = (is_planned or load_settings().living_world) if options.living_world is None else options.living_world
    loaded = is_living and bool(places)
    return Start(
        content=content,
        route=load_route(content.route),
        activity=activity_file,
        path=None if timetable or places else path_file(options.path, service, content.route, activity_file),
        consist=None if has_own_train else consist_file(options.consist, service, content, activity_file, loaded),
        clock_s=clock_s if clock_s is not None else opening_s(train) if train else activity.start_time_s,
        season=Season(options.season or activity.season),
        weather=Weather(options.weather or activity.weather),
        seed=options.seed or 0,
        speed_mps=max(service.starting_speed_mps, 0.0),
        timetable=timetable,
        train=train.name if train else "",
        places=places,
        living_world=is_living,
        options=options,
    )


def named_route(name: str | None) -> tuple[Content, Route]:
    """With no name, the tutorial's."""
    content = _content(StartOptions(route=name), demo_folder())
    return content, load_route(content.route)


def _starts_given(options: StartOptions) -> list[str]:
    ways = {
        "--activity": options.activity,
        "--timetable": options.timetable,
        "--path": options.path,
        "--from": options.origin,
    }
    return [name for name, value in ways.items() if value is not None]


def _check_together(options: StartOptions) -> None:
    if len(given := _starts_given(options)) > 1:
        raise UsageError(f"Give either {given[0]} or {given[1]}, not both: each has its own path.")
    if (options.origin is None) != (options.destination is None):
        raise UsageError("A quick drive needs both --from and --to.")
    if options.train is not None and options.timetable is None:
        raise UsageError(
            "--train names a train of a timetable, so it needs --timetable. To choose stock, use --consist."
        )


def _train_named(name: str | None, trains: list[TimetableTrain]) -> TimetableTrain:
    """With no name, the first of the day."""
    return trains[0 if name is None else find_name(name, "train", [train.name for train in trains])]


def _content(options: StartOptions, demo: Path) -> Content:
    others = load_settings().content_roots
    folder = _demo_route(options, demo) if options.route is None else catalog.find_route(options.route, (*others, demo))
    return Content(folder, demo, others)


def _demo_route(options: StartOptions, demo: Path) -> Path:
    """With no start named, the tutorial's. Else the first by name that has the start."""
    if not _starts_given(options):
        return demo_routes(demo)[0]
    refusals = []
    for folder in catalog.route_folders(demo):
        try:
            with collecting():
                _look_for_start(options, folder)
        except UsageError as error:
            refusals.append(f"{error} That is on the route {folder.name}.")
        else:
            return folder
    raise UsageError("\n".join(refusals))


def _look_for_start(options: StartOptions, route: Path) -> None:
    named = (
        (options.activity, catalog.find_activity),
        (options.timetable, catalog.find_timetable),
        (options.path, catalog.find_path),
    )
    for name, find in named:
        if name is not None:
            find(route, name)
    if options.origin is not None and (file := database_file(route, load_route(route))):
        items = catalog.track_database(file).items
        names = [each.place_name for ends in (items.platforms, items.sidings) for each in ends.values()]
        find_name(options.origin, "station or siding", names)


def _activity_file(options: StartOptions, route: Path) -> Path | None:
    if options.activity is not None:
        return catalog.find_activity(route, options.activity)
    if options.route is None and not _starts_given(options):
        return next((entry.file for entry in catalog.activities(route)), None)
    return None
