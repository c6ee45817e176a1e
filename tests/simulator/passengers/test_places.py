"""The halts and towns that are found on a route, the file that overrides them, and the custom that is kept."""

import json
import shutil

import numpy as np
import pytest

from common.folders import data_folder
from msts.lookup import forget_listings
from run.start import StartOptions, resolve_start
from simulator.passengers.core.network import Cargo
from simulator.passengers.custom import custom_file, read_custom, write_custom
from simulator.passengers.gazetteer import _line_ends, load_gazetteer
from simulator.passengers.overrides import Overrides, own_file, read_overrides
from simulator.passengers.towns import stations_of
from simulator.track.layout import load_layout
from tests.simulator.tracks import Plan

NAMES = ("Ashby Mill", "Zamość")


@pytest.fixture(autouse=True)
def no_files_of_the_players():
    yield
    shutil.rmtree(data_folder() / "Passengers", ignore_errors=True)


def gazetteer_of(route):
    start = resolve_start(StartOptions(str(route), living_world=False))
    return load_gazetteer(start.content, start.route), load_layout(start.content, start.route)


def overridden(route, shipped=None, own=None):
    for file, text in ((route / "Passengers.TOML", shipped), (own_file(route), own)):
        if text is not None:
            file.parent.mkdir(exist_ok=True)
            file.write_bytes(text.encode() if isinstance(text, str) else text)
    forget_listings()
    return read_overrides(route, NAMES)


def test_the_city_is_the_largest_town_and_the_quarry_sends_bulk(demo_content):
    stations = stations_of(gazetteer_of("VALE")[0], Overrides())
    people = dict(zip(stations.names, stations.supply_per_day[Cargo.PASSENGERS], strict=True))
    assert people["Kingsminster"] > people["Thornleigh"] > people["Highmoor"] > 0
    assert stations.names[stations.supply_per_day[Cargo.BULK].argmax()] == "Highmoor"
    assert not any(count for name, count in people.items() if "yard" in name)


def test_no_platform_is_said_to_be_where_another_track_is(demo_content):
    gazetteer, layout = gazetteer_of("VALE")
    for platform in gazetteer.platforms:
        east, _, north = (platform.line_m[9] - platform.line_m[8]) / np.linalg.norm(
            platform.line_m[9] - platform.line_m[8]
        )
        assert platform.side and not layout.locate(
            platform.line_m[8] + platform.side * 4 * np.array([north, 0, -east]), 1.5
        )


def test_a_line_with_no_named_places_has_its_ends():
    plan = Plan()
    plan.track(9000)
    assert sorted(halt.name for halt in _line_ends(plan.layout(), [])) == ["North end", "South end"]


def test_real_routes_have_their_stations_or_else_their_sidings(real_content):
    roztocze, stjlc = (gazetteer_of(real_content / "ROUTES" / name)[0] for name in ("Roztocze", "stjlc"))
    assert sum(halt.is_station for halt in roztocze.halts) == 45 and stjlc.has_few_stations
    assert (stations_of(stjlc, Overrides()).supply_per_day > 0).all() and len(stjlc.halts) > 20


def test_the_players_file_wins_and_a_bad_value_costs_only_itself(tmp_path, log):
    shipped = 'busy_percent = 150\n[stations."ashby  mill"]\npopulation = 4000\ntown = "Zamość"\n[stations.Nowhere]\n'
    own = '\ufeffBusy-Percent = "80"\r\n[Stations.zamosc]\r\npopulation = -1\r\nbulk_percent = 0\r\ncolour = 3\r\n'
    overrides = overridden(tmp_path, shipped, own)
    assert overrides.busy_percent == 80
    assert [(each.population, each.town, each.bulk_percent) for each in overrides.halts.values()] == [
        (4000, "Zamość", 100),
        (None, None, 0),
    ]
    assert [word for word in ("Nowhere", "population", "colour") if word in " ".join(log.lines())] == [
        "Nowhere",
        "population",
        "colour",
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a = ", "line 1|end of document"),
        ("a = 1".encode("utf-16"), "UTF-8"),
        ("#" * 2**20, "1 MB"),
        ("a = " + "[" * 9999, ""),
    ],
    ids=["broken", "UTF-16", "large", "deep"],
)
def test_a_file_that_cannot_be_read_is_reported_and_left_out(tmp_path, log, text, cause):
    assert overridden(tmp_path, text) == Overrides()
    (line,) = log.lines()
    assert any(each in line for each in cause.split("|"))


def test_overrides_change_who_travels(demo_content):
    def supply():
        network = resolve_start(StartOptions(activity="1_morning")).scenario.world.network
        return dict(zip(network.stations.names, network.stations.supply_per_day[Cargo.PASSENGERS], strict=True))

    before, file = supply(), own_file(demo_content / "ROUTES" / "LAKES")
    file.parent.mkdir(exist_ok=True)
    file.write_text("busy_percent = 300\n[stations.'High Rigg']\npopulation = 0\n")
    forget_listings()
    assert supply()["High Rigg"] == 0 < before["High Rigg"] and supply()["Aldermere"] > 2 * before["Aldermere"]


def test_custom_is_kept_by_station_and_a_newer_or_damaged_file_does_no_harm(tmp_path, log):
    write_custom(tmp_path, {"A": 0.8, "B": 0.9})
    write_custom(tmp_path, {"B": 0.7})
    assert read_custom(tmp_path) == {"A": 0.8, "B": 0.7} and not log.lines()
    for text in ('{"version": 1, "custom": {"A": 7}}', "[" * 99_999, '{"version": 2}'):
        custom_file(tmp_path).write_text(text)
        assert read_custom(tmp_path) == {}
    write_custom(tmp_path, {"A": 0.5})
    assert json.loads(custom_file(tmp_path).read_text()) == {"version": 2} and len(log.lines()) == 3
