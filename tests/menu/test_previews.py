"""The picture, map and make-up of real routes and trains, and the folder browser's list."""

import numpy as np
import pytest
from pytest import approx

from menu.folders_dialog import places_from
from menu.make_up import train_preview
from menu.pictures import route_backdrop, thumbnail
from menu.route_map import route_map
from msts import catalog
from msts.consist import Consist, ConsistCar, read_consist, skim_consist, write_consist
from msts.content import Content
from msts.route import load_route
from simulator.scenario import load_scenario


@pytest.mark.parametrize(("name", "is_real"), [("Roztocze", True), ("LAKES", False)])
def test_the_way_on_the_map_is_as_long_as_the_path_that_the_game_drives(request, demo_content, name, is_real):
    folder = (request.getfixturevalue("real_content") if is_real else demo_content) / "ROUTES" / name
    route = load_route(folder)
    entry = max(catalog.paths(folder), key=lambda entry: len(entry.record.nodes))
    points_m = np.array([node.position_m[::2] for node in entry.record.main_line()])
    way_m = route_map(folder, route).way(points_m if is_real else points_m[[0, -1]])
    legs = load_scenario(Content(folder, demo_content), route, entry.file, None, runs_on=False).legs
    assert way_m[[0, -1]] == approx(points_m[[0, -1]], abs=10)
    assert np.hypot(*np.diff(way_m, axis=0).T).sum() == approx(sum(leg.end_m - leg.start_m for leg in legs), rel=0.01)
    assert route_backdrop(folder, route).sharp.rgba.std() > 10


def test_the_stations_on_the_map_are_those_of_the_quick_drive(demo_content):
    folder = demo_content / "ROUTES" / "LAKES"
    places = route_map(folder, load_route(folder)).places
    assert sorted(places, key=lambda name: places[name][0]) == ["Aldermere", "High Rigg", "Birchgarth", "Kirkfell"]


def test_a_train_is_weighed_and_its_missing_vehicles_are_marked(real_content, tmp_path):
    coal = read_consist(real_content / "TRAINS" / "CONSISTS" / "Coal 50.con")
    write_consist(tmp_path / "more.con", Consist("", (*coal.cars, ConsistCar("payware coach", "nowhere"))))
    cars = train_preview(Content(real_content / "ROUTES" / "stjlc", tmp_path), tmp_path / "more.con")
    assert [(car.name, car.kind) for car in cars if car.is_stood_in] == [("payware coach", "carriage")]
    assert sum(car.power_w for car in cars) == approx(3 * 1500 * 745.7, rel=0.01)  # A CF7 has 1,500 hp.


@pytest.mark.parametrize(
    ("head", "name"),
    [
        ('"Id" Name ( "Łódź goods" )', "Łódź goods"),
        ('"Only an id" Serial ( 1 )', "Only an id"),
        ("Two words Serial ( 1 )", "Two words"),
        ('id Serial ( 1 ) NAME ( "Comes later" )', "Comes later"),
        ('id Name ( "In "+"parts" )', "In parts"),
        ("id Name ( İzmir )", "İzmir"),
        ("id Comment ( Wagon ( WagonData ( a b ) ) )", "id"),
    ],
)
def test_a_skimmed_consist_has_its_name_and_counts_however_it_is_written(tmp_path, head, name):
    cars = "Engine ( EngineData ( a b ) ) " + "Wagon ( WAGONDATA ( c d ) ) " * 2
    (tmp_path / "a.con").write_text(f"SIMISA@@@@@@@@@@JINX0D0t______\n\nTrain ( TrainCfg ( {head} {cars} ) )", "utf-16")
    assert skim_consist(tmp_path / "a.con") == (name, 1, 2)


def test_a_route_with_a_broken_picture_and_database_has_blank_previews(install):
    folder = install / "ROUTES" / "vale"
    for name in ("load.ace", "r.tdb"):
        (folder / name).write_bytes(b"SIMISA@F\0\0")
    assert route_backdrop(folder, load_route(folder)) is None
    assert thumbnail(b"\xff\xd8\xff cut short") is None
    assert route_map(folder, load_route(folder)) is None


def test_the_browser_lists_folders_and_a_half_typed_name_narrows_it(install):
    (install / ".git").mkdir()
    (install / "train.exe").touch()
    assert [place for _, place in places_from(str(install))] == [install.parent, install / "ROUTES", install / "TRAINS"]
    assert [place for _, place in places_from(f"{install}/tr")] == [install.parent, install / "TRAINS"]
