"""The picture, map and make-up of real routes and trains, and the folder browser's list."""

import numpy as np
from pytest import approx

from menu.folders_dialog import places_from
from menu.previews import route_picture, track_map, train_preview
from msts import catalog
from msts.consist import Consist, ConsistCar, read_consist
from msts.content import Content
from msts.route import load_route


def test_st_johnsbury_is_on_the_track_in_the_south_east_of_the_map(real_content):
    folder = real_content / "ROUTES" / "stjlc"
    drawn = track_map(folder, load_route(folder))
    start = next(entry.record for entry in catalog.paths(folder) if entry.name == "path51").nodes[0]
    x, y = drawn.pixels(np.array(start.position_m)).astype(int)
    height, width, _ = drawn.rgba.shape
    assert drawn.rgba[y, x, 3] == 255
    assert x > 0.8 * width
    assert y > 0.8 * height
    assert route_picture(folder, load_route(folder)).std() > 10


def test_a_train_is_weighed_and_its_missing_vehicles_are_marked(real_content, tmp_path):
    coal = read_consist(real_content / "TRAINS" / "CONSISTS" / "Coal 50.con")
    consist = Consist("", (*coal.cars, ConsistCar("payware", "nowhere")))
    cars = train_preview(Content(real_content / "ROUTES" / "stjlc", tmp_path), consist)
    assert [car.name for car in cars if car.is_stood_in] == ["payware"]
    assert sum(car.power_w for car in cars) == approx(3 * 1500 * 745.7, rel=0.01)  # A CF7 has 1,500 hp.


def test_a_route_with_a_broken_picture_and_database_has_blank_previews(install):
    folder = install / "ROUTES" / "vale"
    for name in ("load.ace", "r.tdb"):
        (folder / name).write_bytes(b"SIMISA@F\0\0")
    assert route_picture(folder, load_route(folder)) is None
    assert track_map(folder, load_route(folder)) is None


def test_the_browser_lists_folders_and_a_half_typed_name_narrows_it(install):
    (install / ".git").mkdir()
    (install / "train.exe").touch()
    assert [place for _, place in places_from(str(install))] == [install.parent, install / "ROUTES", install / "TRAINS"]
    assert [place for _, place in places_from(f"{install}/tr")] == [install.parent, install / "TRAINS"]
