"""Placing a train, and what the start reads from a route's files."""

from pathlib import Path

import msgspec
import numpy as np
import pytest
from pytest import approx

from common.errors import ContentError
from demo.standins import VEHICLES
from msts.consist import Consist, ConsistCar, write_consist
from msts.content import Content
from msts.path import write_path
from msts.route import Route
from msts.stock import Supply
from msts.track_database import write_track_database
from msts.track_items import ItemKind
from msts.track_sections import Arc, write_route_sections
from msts.world import world_name, write_world
from msts.world_records import OBJECT, Kind, Pickup, World
from simulator.scenario import load_scenario, place, points_for
from simulator.track.itinerary import Leg
from tests.simulator.runs import ENGINE, WAGON, formation
from tests.simulator.tracks import APPROACH, BEYOND, LOOP, MAIN, at_junction, forward, line, on, path_of, station

STATION = station().layout()
FILE = Path("test.pat")


def placed(layout, way, start_m, cars):
    leg = Leg((way,), start_m, start_m)
    return place(layout, points_for(layout, (leg,)), leg, formation(ENGINE, *[WAGON] * (cars - 1)), FILE)


def test_the_rear_stands_at_the_start_and_the_train_reaches_on_past_the_path(log):
    train = placed(STATION, forward(APPROACH), 900, cars=10)
    assert train.stretch.place_at(train.front_m) == (forward(MAIN), approx(100))
    assert not log.lines()


def test_a_train_that_would_foul_the_buffers_is_set_back(log):
    train = placed(STATION, forward(BEYOND), 900, cars=60)
    assert (len(train.formation.cars), train.front_m) == (60, approx(998))
    assert "setting it back" in log.lines()[0]


def test_a_train_longer_than_its_track_loses_its_rear(log):
    assert len(placed(line(110), forward(1), 50, cars=10).formation.cars) == 5
    assert "only 5 of the 10 cars" in log.lines()[0]


def test_a_track_too_short_for_the_engine_is_refused():
    with pytest.raises(ContentError, match="too short"):
        placed(line(10), forward(1), 0, cars=1)


@pytest.fixture
def scenario_of(tmp_path, demo_content):
    """The station as files, electrified but for its loop, with a water column at 500 m."""
    plan, folder = station(), tmp_path / "ROUTES" / "r"
    (folder / "WORLD").mkdir(parents=True)
    plan.items.append((ItemKind.PICKUP, APPROACH, 500, (0, 0, 500)))
    database = plan.database()
    write_track_database(folder / "r.tdb", database)
    write_route_sections(folder / "tsection.dat", {number: Arc(*arc) for number, *arc in plan.kinds}, {})
    objects = np.zeros(len(database.sections) + 1, OBJECT)
    objects["kind"], objects["uid"], objects["rotation"] = Kind.TRACK, np.arange(len(objects)), np.eye(3)
    objects["detail_level"][:-1][database.sections["node"] == LOOP] = 2
    objects["kind"][-1], last = Kind.PICKUP, len(objects) - 1
    world = World((0, 0), objects, ["a.s"], pickups={last: Pickup(5, 1000, 10)}, track_items={last: (0,)})
    write_world(folder / "WORLD" / world_name((0, 0)), world)
    motor = Path(VEHICLES["electric"])
    write_consist(folder / "unit.con", Consist("Unit", (ConsistCar(motor.stem, motor.parent.name, True),)))

    def load(*nodes, runs_on=False, electrified=True):
        write_path(folder / "a.pat", path_of(*nodes))
        route = Route(route_id="r", name="r", database_name="r", electrified=electrified)
        return load_scenario(
            Content(folder, demo_content), route, folder / "a.pat", folder / "unit.con", runs_on=runs_on
        )

    return load


def test_the_path_sets_the_points_and_the_start_is_known_in_the_world(scenario_of):
    scenario = scenario_of(on(STATION, BEYOND, 500), at_junction(STATION, 1), on(STATION, LOOP, 300))
    assert scenario.points.tolist() == [0, 1]
    assert scenario.position_m == approx([0, 0, 2100 - scenario.trains[0].formation.length_m], abs=0.01)
    assert np.cos(scenario.heading_r) == approx(-1)


def test_a_two_point_path_is_carried_on_to_the_buffers_unless_it_is_an_activitys(scenario_of):
    stub = on(STATION, APPROACH, 10), on(STATION, APPROACH, 200)
    assert scenario_of(*stub, runs_on=True).legs[0].end_m == approx(2600)
    assert scenario_of(*stub).legs[0].end_m == approx(200)


def test_world_files_say_where_the_wire_and_the_water_are(scenario_of, log):
    scenario = scenario_of(on(STATION, APPROACH, 10), on(STATION, APPROACH, 200))
    assert set(scenario.layout.sections.node[~scenario.wired]) == {LOOP}
    assert scenario.fuel_points == (((forward(APPROACH), approx(500)), Supply.WATER),)
    assert not log.lines()


@pytest.mark.parametrize(("node", "electrified"), [(LOOP, True), (MAIN, False)])
def test_an_electric_train_on_an_unwired_path_is_given_power_with_a_warning(scenario_of, log, node, electrified):
    assert scenario_of(on(STATION, node, 200), on(STATION, node, 300), electrified=electrified).wired.all()
    assert "not wired" in log.lines()[0]


def test_a_path_of_another_route_gives_a_start_on_the_longest_track(scenario_of, log):
    scenario = scenario_of(msgspec.structs.replace(on(STATION, MAIN, 0), position_m=(9000.0, 0.0, 0.0)))
    assert scenario.legs[0].ways[0] == forward(APPROACH)
    assert "longest track" in log.lines()[0]
