"""Everything that a simulator starts from: the track, the trains standing on it, and the player's path.

Nothing here needs numba, so a viewer can learn where the train is, and load the scenery, while the kernels load.
"""

import math
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from common.arrays import F64, U8, Bools
from common.conditions import Weather
from common.errors import ContentError
from common.warnings_log import warn, warn_unusable
from msts.content import Content
from msts.lookup import with_override
from msts.path import read_path
from msts.route import Route
from simulator.activity.places import Places, load_places
from simulator.activity.task import Task
from simulator.dispatch.working import Working
from simulator.passengers.plan import WorldPlan
from simulator.signals.loading import load_plan
from simulator.signals.plan import Plan
from simulator.track.itinerary import Leg, match_path, to_end_of_line
from simulator.track.layout import Layout, load_layout
from simulator.track.lineside import FuelPoint, fuel_points, wired_sections
from simulator.track.stretch import REACH_M, Extent, Stretch
from simulator.trains.formation import Depot, Formation

_CLEAR_OF_BUFFERS_M = 2.0


class Placed(NamedTuple):
    formation: Formation
    stretch: Stretch
    front_m: float
    speed_mps: float = 0.0

    @property
    def extent(self) -> Extent:
        return self.stretch, self.front_m - self.formation.length_m, self.front_m


class Scenario(msgspec.Struct, frozen=True, kw_only=True):
    layout: Layout
    line_speed_mps: float
    points: U8
    wired: Bools
    trains: tuple[Placed, ...]
    """The player's, then any loose stock."""
    legs: tuple[Leg, ...]
    """The first way starts at distance 0 on the player's stretch."""
    runs_on: bool = True
    """Whether the run goes past the path's end, to the end of the line."""
    fuel_points: tuple[FuelPoint, ...] = ()
    clock_s: float = 0.0
    weather: Weather = Weather.CLEAR
    workings: tuple[Working, ...] = ()
    """The first is the player's. With none, the player is exploring."""
    task: Task = msgspec.field(default_factory=Task)
    signals: Plan = msgspec.field(default_factory=Plan)
    places: Places = msgspec.field(default_factory=Places)
    temporary_limit_mps: float = 0.0
    """In the task's restricted zones."""
    world: WorldPlan | None = None
    """None if the living world is off."""

    @property
    def formations(self) -> list[Formation]:
        """Those that stand on the track at the start, then each working's."""
        return [each.formation for each in self.trains] + [each.formation for each in self.workings]

    @property
    def position_m(self) -> F64:
        """Of the front of the player's train."""
        return self.trains[0].stretch.points_at(self.trains[0].front_m)[0]

    @property
    def heading_r(self) -> float:
        east, _, north = self.trains[0].stretch.points_at(self.trains[0].front_m)[1]
        return math.atan2(east, north)


def load_scenario(
    content: Content, route: Route, path: Path | None, consist: Path | None, *, runs_on: bool
) -> Scenario:
    """With no path the train starts on the longest track, and with no consist it is the demo's."""
    layout = load_layout(content, route)
    if not len(layout.sections.length_m):
        raise ContentError(content.route, "the route has no track")
    formation = Depot(content, electrified=route.electrified).player_train(consist)
    legs = path_legs(layout, path, runs_on)
    scenario = scenario_of(content, route, layout, formation, legs, path or content.route, consist or content.route)
    return msgspec.structs.replace(scenario, runs_on=runs_on)


def scenario_of(
    content: Content,
    route: Route,
    layout: Layout,
    formation: Formation,
    legs: tuple[Leg, ...],
    path: Path,
    consist: Path,
) -> Scenario:
    """The player's train alone, at the start of its legs. Warnings cite the two files."""
    points = points_for(layout, legs)
    placed = place(layout, points, legs[0], formation, path)
    return Scenario(
        layout=layout,
        line_speed_mps=route.speed_limit_mps,
        points=points,
        wired=_wired(content, route, layout, placed, legs, consist),
        trains=(placed,),
        legs=legs,
        runs_on=False,
        fuel_points=fuel_points(content.route, layout),
        signals=load_plan(content, route),
        places=load_places(content, route),
        temporary_limit_mps=route.temporary_limit_mps,
    )


def points_for(layout: Layout, legs: tuple[Leg, ...]) -> U8:
    """Each junction as the path first needs it, and the rest at their defaults."""
    points = layout.junctions.default_exit.copy()
    for junction, exit_ in reversed([setting for leg in legs for setting in layout.graph.settings(leg.ways)]):
        points[junction] = exit_
    return points


def place(layout: Layout, points: U8, leg: Leg, formation: Formation, file: Path) -> Placed:
    """With its rear at the leg's start. A train that would foul a buffer stop is set back, or else shortened."""
    length_m = formation.length_m
    along_path = Stretch(layout, leg.ways, 0.0)
    stretch = along_path.relaid(leg.start_m, leg.start_m + length_m, points, REACH_M + length_m)
    first_m, last_m = stretch.rear_buffer_m + _CLEAR_OF_BUFFERS_M, stretch.front_buffer_m - _CLEAR_OF_BUFFERS_M
    if length_m > last_m - first_m:
        cars = int(np.searchsorted(np.cumsum([car.length_m for car in formation.cars]), last_m - first_m, "right"))
        if not formation.front_part(cars).has_engine:
            raise ContentError(file, f"the track at the start is too short for {formation.name}")
        warn(file, f"the track at the start holds only {cars} of the {len(formation.cars)} cars; leaving out the rest")
        formation = formation.front_part(cars)
    elif leg.start_m + length_m > stretch.front_buffer_m:
        warn(file, "the train is too long to stand between the path's start and the buffer stop; setting it back")
    return Placed(formation, stretch, min(max(leg.start_m, first_m) + formation.length_m, last_m))


def path_legs(layout: Layout, file: Path | None, runs_on: bool) -> tuple[Leg, ...]:
    try:
        if file:
            path = read_path(with_override(file))
            legs = match_path(layout, path, file)
            return (to_end_of_line(layout, legs[0]),) if runs_on and len(path.main_line()) <= 2 else legs
    except ContentError as error:
        warn_unusable(error, "starting on the route's longest track")
    return (to_end_of_line(layout, Leg((int(layout.graph.length_m.argmax()),), 0.0, 0.0)),)


def _wired(content: Content, route: Route, layout: Layout, placed: Placed, legs: tuple[Leg, ...], file: Path) -> Bools:
    """An electric train that was chosen for a path without a wire gets one, or it could not be played at all."""
    sections = layout.sections
    if not any(car.car_class == "electric" for car in placed.formation.cars):
        return np.full(len(sections.node), route.electrified)
    if route.electrified:
        wired = wired_sections(content.route, layout)
        ways = [way for leg in legs for way in leg.ways] + [placed.stretch.place_at(placed.front_m).way]
        if wired[np.isin(sections.node, np.array(ways) // 2)].all():
            return wired
    warn(file, "the train is electric and its path is not wired throughout; giving it power everywhere")
    return np.ones(len(sections.node), np.bool_)
