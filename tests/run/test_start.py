"""From what the command line says to the files and conditions of a start."""

import shutil

import pytest

from common.conditions import Season, Weather
from common.errors import UsageError
from common.settings import change_settings
from msts import catalog
from msts.activity import Activity, Service, write_activity, write_service
from run.start import StartOptions, resolve_start


@pytest.fixture
def route(tmp_path, demo_content):
    """The demo's track in an install of its own, with an activity on a snowy evening."""
    folder = tmp_path / "ROUTES" / "mine"
    skipped = shutil.ignore_patterns("WORLD", "TILES", "SHAPES", "TEXTURES", "TERRTEX")
    shutil.copytree(catalog.route_folders(demo_content)[0], folder, ignore=skipped)
    write(folder, Service(name="s", consist="footplate_goods", path="homeward", starting_speed_mps=5))
    return folder


def write(folder, service):
    activity = Activity(
        name="Late run", service="late", start_time_s=80_000, season=Season.WINTER, weather=Weather.SNOW
    )
    write_activity(folder / "ACTIVITIES" / "late.act", activity, service)
    write_service(folder / "SERVICES" / "late.srv", service)


def test_with_no_options_it_is_the_demos_first_activity(demo_content, log):
    start = resolve_start(StartOptions())
    assert start.content.route.is_relative_to(demo_content)
    assert start.activity == catalog.activities(start.content.route)[0].file
    assert start.scenario.trains[0].formation.has_engine and not start.scenario.runs_on
    assert not log.lines()


@pytest.mark.parametrize(
    ("options", "folder"),
    [
        ({"consist": "footplate_steam"}, "VALE"),
        ({"activity": "4_goods"}, "LAKES"),
        ({"activity": "4_shunting"}, "VALE"),
        ({"path": "homeward"}, "LAKES"),
        ({"timetable": "all_day"}, "VALE"),
        ({"origin": "aldermere", "destination": "Kirkfell"}, "LAKES"),
        ({"origin": "Highmoor", "destination": "Kingsminster"}, "VALE"),
    ],
)
def test_with_no_route_it_is_the_one_of_the_demo_that_has_the_start(demo_content, options, folder):
    assert resolve_start(StartOptions(**options)).content.route.name == folder


def test_an_activity_supplies_path_train_and_conditions(route):
    start = resolve_start(StartOptions(str(route), activity="LATE RUN"))
    assert (start.path.stem, start.consist.stem) == ("homeward", "footplate_goods")
    assert (start.clock_s, start.season, start.weather) == (80_000, Season.WINTER, Weather.SNOW)
    assert (start.scenario.clock_s, start.scenario.weather, start.scenario.trains[0].speed_mps) == (80_000, "snow", 5)


def test_options_overrule_the_activity(route):
    options = StartOptions(str(route), activity="late", consist="footplate_steam", time="0:00", weather=Weather.RAIN)
    start = resolve_start(options)
    assert (start.consist.stem, start.clock_s, start.season, start.weather) == ("footplate_steam", 0, "winter", "rain")


def test_a_route_alone_gets_a_path_a_train_and_a_summer_morning(route):
    start = resolve_start(StartOptions(str(route)))
    assert start.path and start.consist and not start.activity
    assert (start.clock_s, start.season, start.weather) == (36_000, Season.SUMMER, Weather.CLEAR)


def test_of_the_demos_trains_the_diesel_is_the_default(route):
    for options in (StartOptions(str(route)), StartOptions(path="outward")):
        assert resolve_start(options).consist.stem == "footplate_passenger"


def test_a_route_is_found_by_name_in_a_content_folder(route, tmp_path, monkeypatch):
    monkeypatch.setenv("FOOTPLATE_HOME", str(tmp_path / "home"))
    monkeypatch.setattr("run.start.demo_folder", lambda progress: tmp_path / "demo")
    change_settings(content_folders=[str(tmp_path)])
    assert resolve_start(StartOptions("MINE")).content.route == route


def test_an_activity_whose_path_and_train_are_missing_still_starts(route, log):
    write(route, Service(name="s", consist="lost", path="gone"))
    start = resolve_start(StartOptions(str(route), activity="late"))
    assert start.scenario.trains[0].formation.has_engine
    assert ["gone.pat" in log.lines()[0], "lost.con" in log.lines()[1]] == [True, True]


@pytest.mark.parametrize("damaged", ["ACTIVITIES/late.act", "SERVICES/late.srv", "PATHS/homeward.pat"])
def test_a_broken_file_of_an_activity_costs_a_warning(route, log, damaged):
    (route / damaged).write_bytes(b"\xff\xfe(((")
    assert resolve_start(StartOptions(str(route), activity="late")).scenario.legs
    assert any(damaged.split("/")[1] in line for line in log.lines())


def test_a_route_with_no_paths_starts_on_its_longest_track(route):
    shutil.rmtree(route / "PATHS")
    assert resolve_start(StartOptions(str(route))).scenario.legs[0].end_m > 1000


@pytest.mark.parametrize(
    ("options", "told"),
    [
        ({"path": "outwrd"}, '"outward"'),
        ({"consist": "footplate_god"}, "footplate_goods"),
        ({"route": "nowhere"}, "no route"),
        ({"activity": "1_morning", "path": "outward"}, "not both"),
        *(({"time": time}, "HH:MM") for time in ("24:00", "9:60", "9", "", "noon", "-1:00")),
    ],
)
def test_wrong_usage_is_explained(demo_content, options, told):
    with pytest.raises(UsageError, match=told):
        resolve_start(StartOptions(**options))


def test_every_start_on_stjlc_holds_coal_50(real_content):
    folder = real_content / "ROUTES" / "stjlc"
    for path in catalog.paths(folder):
        train = resolve_start(StartOptions(str(folder), path=path.file.name, consist="Coal 50")).scenario.trains[0]
        assert len(train.formation.cars) == 53, path.name
        assert train.stretch.rear_buffer_m + train.formation.length_m < train.front_m < train.stretch.front_buffer_m
