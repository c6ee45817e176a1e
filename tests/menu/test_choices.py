"""What the menu remembers, which folders it takes, and what it asks the game for."""

import shutil
import threading
import time

import msgspec
import pytest

from common.conditions import Season
from common.results import Outcome, Result
from common.settings import change_settings, load_settings, settings_file
from menu.children import Report
from menu.choices import Choices
from tests.menu.installs import add_activity, add_consist, add_route


def settled(choices):
    for _ in range(5000):
        choices.update()
        if not choices.is_reading:
            return choices
        time.sleep(0.001)
    pytest.fail("the lists never arrived")


def with_folder(folder):
    choices = settled(Choices())
    assert choices.add_folder(str(folder)) == ""
    return settled(choices)


def options(choices):
    return dict(option[2:].split("=", 1) for option in settled(choices).drive_arguments()[1:])


def test_a_newcomer_can_drive_the_demo_at_once(install):
    choices = settled(Choices())
    assert choices.is_ready
    assert (options(choices)["path"], options(choices)["consist"]) == ("main.pat", "demo.con")


@pytest.mark.parametrize("inside", ["", "ROUTES", "ROUTES/vale", "ROUTES/vale/r.trk", "TRAINS/CONSISTS"])
def test_any_part_of_an_install_adds_the_install_once_and_shows_its_route(install, inside):
    with_folder(install)
    choices = with_folder(f' "{install / inside}" ')
    assert load_settings().content_folders == (str(install),)
    assert choices.routes.chosen.title == "Vale"


@pytest.mark.parametrize("place", ["Downloads/hill", "Trains/MSTS/ROUTES/hill"])
def test_a_lone_route_and_an_install_kept_under_trains_are_taken_as_they_are(install, tmp_path, place):
    add_route(tmp_path / "games" / place, "Hill")
    folder = tmp_path / "games" / place.removesuffix("/ROUTES/hill")
    choices = with_folder(folder)
    assert choices.settings.content_roots == (folder,)
    assert (choices.routes.chosen.title, options(choices).get("path")) == ("Hill", None)


@pytest.mark.parametrize(
    ("name", "why"), [("empty", "no ROUTES or TRAINS"), ("gone", "no folder"), ("a\0" * 999, "no")]
)
def test_a_folder_without_content_is_refused_with_a_reason(install, tmp_path, name, why):
    (tmp_path / "empty").mkdir()
    assert why in Choices().add_folder(f"{tmp_path}/{name}")
    assert load_settings().content_folders == ()


def test_an_activity_sets_the_rest_and_leaving_it_brings_the_players_own_back(install):
    choices = with_folder(install)
    assert options(choices) == {
        "activity": "morning.act",
        "consist": "goods.con",
        "season": "summer",
        "weather": "rain",
    }
    choices.start_minute = 7 * 60
    assert options(choices)["time"] == "07:00"
    choices.starts.choose("up.pat")
    own = {"path": "up.pat", "consist": "demo.con", "time": "10:00", "season": "summer", "weather": "clear"}
    assert options(choices) == own


def test_an_activity_whose_train_is_missing_is_left_to_the_games_stand_in(install):
    add_activity(install / "ROUTES" / "vale", "morning.act", "Morning goods", "payware", "down")
    assert "consist" not in options(with_folder(install))


@pytest.mark.parametrize("start", ["morning.act", "up.pat"])
def test_the_last_choice_comes_back(install, start):
    choices = with_folder(install)
    choices.starts.choose(start)
    settled(choices).trains.choose("mail.con")
    choices.season = Season.WINTER
    settled(choices).remember()
    assert settled(Choices()).drive_arguments() == choices.drive_arguments()
    assert (options(choices)["consist"], options(choices)["season"]) == ("mail.con", "winter")


def test_an_unplugged_folder_falls_back_to_the_demo_and_is_not_forgotten(install):
    with_folder(install).remember()
    shutil.rmtree(install)
    choices = Choices()
    choices.read_again()
    settled(choices).remember()
    assert (choices.routes.chosen.title, options(choices)["path"]) == ("Demo", "main.pat")
    assert load_settings().content_roots == (install,)
    choices.remove_folder(install)
    assert load_settings().content_roots == ()


def test_a_broken_file_is_named_beside_its_list(install):
    (install / "TRAINS/CONSISTS/bad.con").write_text("Train ( )")
    listing = with_folder(install).trains.listing
    assert len(listing.rows) == 3
    assert ["bad.con" in line for line in listing.left_out] == [True]


def test_settings_that_cannot_be_read_or_saved_are_reported_and_stop_nothing(install):
    settings_file().mkdir(parents=True)
    assert "cannot be read" in Choices().notice.text
    choices = with_folder(install)
    assert "cannot be saved" in choices.notice.text
    assert choices.routes.chosen.title == "Vale"


def test_a_timetables_train_brings_its_own_stock_and_time(install):
    (folder := install / "ROUTES/vale/Activities/OpenRails").mkdir()
    table = ";1A;2B\n#path;down;up\n#consist;MAIL;mail + goods\n#start;07:15;06:00\n"
    (folder / "day.timetable-or").write_text(table)
    choices = with_folder(install)
    conditions = {"timetable": "day.timetable-or", "season": "summer", "weather": "rain"}
    choices.starts.search("1A")
    assert options(choices) == {"train": "1A", "consist": "mail.con", **conditions}
    choices.starts.search("2B")
    assert options(choices) == {"train": "2B", **conditions}


def test_a_quick_drive_joins_two_different_stations_and_is_remembered(install, demo_content):
    shutil.copy(demo_content / "ROUTES/LAKES/LAKES.tdb", install / "ROUTES/vale/r.tdb")
    choices = with_folder(install)
    choices.starts.search("quick")
    assert (options(choices)["from"], options(choices)["to"]) == ("Aldermere", "Kirkfell")
    choices.origin = "Kirkfell"
    assert options(choices)["to"] == "High Rigg"
    choices.remember()
    assert options(settled(Choices())) == options(choices)


def lacking(choices, picker):
    for _ in range(5000):
        if (verdict := choices.verdicts.of(picker.chosen)) is not None:
            return verdict
        choices.update()
        time.sleep(0.001)
    pytest.fail("no verdict came")


def test_an_activity_is_ready_or_names_its_stand_ins_with_those_of_its_traffic(install):
    vale, stock = install / "ROUTES/vale", install / "TRAINS/TRAINSET/Stock"
    stock.mkdir(parents=True)
    (stock / "LOCO.eng").touch()
    choices = with_folder(install)
    assert lacking(choices, choices.starts) == lacking(choices, choices.trains) == ("van",)
    (stock / "van.wag").touch()
    choices = with_folder(install)
    assert lacking(choices, choices.starts) == ()
    add_consist(install / "TRAINS/CONSISTS", "express.con", "Express", ("loco.eng", "diner.wag"))
    add_activity(vale, "morning.act", "Morning goods", "goods", "down", traffic=("express", "payware"))
    choices = with_folder(install)
    assert lacking(choices, choices.starts) == ("diner", "payware.con")


@pytest.mark.parametrize(
    ("title", "outcome", "then"),
    [
        ("Morning goods", Outcome.SUCCESS, "noon.act"),
        ("Morning goods", Outcome.FAILURE, "morning.act"),
        ("A saved game of something else", Outcome.SUCCESS, "morning.act"),
    ],
)
def test_the_next_job_is_chosen_once_this_one_is_done(install, title, outcome, then):
    add_activity(install / "ROUTES/vale", "noon.act", "Noon goods", "goods", "down")
    choices = with_folder(install)
    report = {"player": {"distance_m": 1}, "activity": msgspec.to_builtins(Result(title, outcome)), "warnings": []}
    choices.came_back(msgspec.convert(report, Report))
    assert (options(choices)["activity"], choices.is_next_job) == (then, then == "noon.act")


def test_a_content_folder_narrows_the_routes_and_a_search_looks_in_them_all(install):
    choices = with_folder(install)
    choices.folders.choose("Built in")
    assert [row.title for row in settled(choices).routes.shown] == ["Demo"]
    assert options(choices)["path"] == "main.pat"
    choices.routes.search("zamosc")
    assert settled(choices).routes.chosen.title == "Vale"


def test_the_players_routes_are_listed_while_the_demo_is_built_and_then_the_tutorial_is_chosen(install, monkeypatch):
    demo, is_built = install.parent / "demo", threading.Event()
    add_activity(add_route(demo / "ROUTES/VALE", "Wye Vale"), "1.act", "First lesson", "demo", "none")
    monkeypatch.setattr("menu.choices.demo_folder", lambda progress: is_built.wait() and demo)
    choices = Choices()
    choices.change(content_folders=(str(install),))
    choices.read_again()
    while not choices.routes.listing:
        choices.update()
        time.sleep(0.001)
    assert ([row.title for row in choices.routes.shown], choices.is_ready) == (["Vale"], False)
    is_built.set()
    assert (options(choices)["activity"], choices.is_tutorial) == ("1.act", True)


def test_forgetting_a_folder_keeps_one_that_another_copy_of_the_menu_has_added(install, tmp_path):
    choices = with_folder(install)
    change_settings(content_folders=(str(install), str(tmp_path / "theirs")))
    choices.remove_folder(install)
    assert load_settings().content_roots == (tmp_path / "theirs",)


def test_the_easiest_train_takes_the_place_of_one_that_the_route_lacks(install):
    add_consist(install / "TRAINS" / "CONSISTS", "footplate_passenger.con", "Zebra")
    choices = with_folder(install)
    choices.trains.choose("another route's.con")
    assert choices.trains.index > 0 and choices.trains.key == "footplate_passenger.con"
