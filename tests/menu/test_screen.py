"""The whole menu, drawn with no window and worked by keys and clicks as a player would."""

import io
import shutil

import msgspec
import numpy as np
import pytest
from PIL import Image

from common.atomic import write_whole
from common.folders import warnings_file
from common.save_files import SUFFIX, Header, saves_folder, write_save_file
from common.settings import Preset, Units, change_settings, load_settings
from menu.children import Report
from menu.desk import Page
from menu.lists import ROW_PT
from tests.menu.installs import add_activity, add_consist
from viewer3d.roles.bindings import BINDINGS
from viewer3d.ui import theme


@pytest.mark.parametrize("size", [(1000, 640), (560, 600)])
def test_a_drive_is_chosen_by_keyboard_alone(open_menu, install, size):
    player = open_menu(size)
    player.press("mod_ctrl+o")
    player.type(str(install))
    player.press("enter")
    player.type("zamosc")
    player.press("enter", *["right_arrow"] * 3, "down_arrow", "enter")
    player.type("mail")
    player.press("mod_ctrl+_4", "right_arrow", "right_arrow", *["tab"] * 12, "space", "escape")
    assert player.drives == []
    player.press("enter")
    options = ["--path=up.pat", "--consist=mail.con", "--time=10:30", "--season=summer", "--weather=snow"]
    assert player.drives == [[str(install / "ROUTES" / "vale"), *options]]


def test_no_letter_is_lost_when_typing_runs_ahead_of_the_screen(open_menu, install):
    player = open_menu()
    player.queue("mod_ctrl+o")
    for word in (str(install), "vale", "alder up", "mail"):
        for letter in word:
            player.queue(letter if letter in "abcdefghijklmnopqrstuvwxyz" else "minus")
            player.ui.io.add_input_characters_utf8(letter)
        player.queue("enter")
    player.queue("mod_ctrl+_2", "enter", "enter", "enter")
    player.settle()
    assert [drive[1:3] for drive in player.drives] == [["--path=up.pat", "--consist=mail.con"]]
    pickers = player.choices.routes, player.choices.starts, player.choices.trains
    assert [picker.query for picker in pickers] == ["vale", "alder up", "mail"]


def test_typing_at_home_searches_the_routes_and_escape_clears_that_and_then_goes_home(open_menu, install):
    change_settings(content_folders=[str(install)])
    player = open_menu()
    for letter in "nowhere":
        player.type(letter)
    assert (player.screen.desk.page, player.choices.routes.query) == (Page.ROUTE, "nowhere")
    player.press("escape", "down_arrow")
    assert player.choices.routes.chosen.title == "Vale"
    player.press("escape")
    assert (player.screen.desk.page, player.drives) == (Page.HOME, [])


@pytest.mark.parametrize("size", [(1000, 640), (330, 240), (400, 900), (1700, 300)])
def test_the_drive_button_is_in_view_and_clickable_at_any_size(open_menu, size):
    player = open_menu(size)
    for page in ("escape", "mod_ctrl+_2"):
        player.press(page)
        player.click(*np.median(player.places_coloured(theme.ACCENT), axis=0))
    assert len(player.drives) == 2


def test_drive_pressed_early_starts_when_the_game_is_ready_unless_it_is_called_off(open_menu):
    player = open_menu()
    for keys, drives in ((["enter", "escape"], 0), (["enter"], 1)):
        player.readiness = 0.3
        player.press(*keys)
        assert player.drives == []
        player.readiness = 1.0
        player.settle()
        assert len(player.drives) == drives


def test_a_slow_first_start_has_a_progress_bar_and_the_game_that_stands_by_later_has_none(open_menu):
    player, lengths_px = open_menu(readiness=0.5), []
    for readiness in (0.5, 1.0, 0.0):
        player.readiness = readiness
        for _ in range(6):
            player.screen.build(player.target, system_scale=1.0, elapsed_s=1.0, readiness=readiness)
        lengths_px.append((player.places_coloured(theme.ACCENT)[:, 1] == 118).sum())
    assert lengths_px == [pytest.approx(888 / 2, abs=10), 0, 0]


def test_a_card_and_a_row_are_chosen_by_clicks_and_the_arrows_go_on_from_there(open_menu, install):
    for number in range(40):
        add_consist(install / "TRAINS/CONSISTS", f"z{number}.con", f"Z %s ## {number}")
    change_settings(content_folders=[str(install)])
    player = open_menu()

    def click_beside_lit_row(rows):
        player.click(*np.median(player.places_coloured(theme.LIT), axis=0) + np.array([0, rows * ROW_PT]))

    player.click(690, 590)
    click_beside_lit_row(1)
    assert player.choices.trains.index == 1
    player.press(*["page_down"] * 8, "up_arrow")
    assert player.choices.trains.key == "z38.con"
    click_beside_lit_row(-1)
    assert player.choices.trains.key == "z37.con"


def test_a_folder_is_browsed_to_after_a_refusal(open_menu, install):
    player = open_menu()
    player.press("mod_ctrl+o")
    player.type(f"{install.parent}/moje")
    player.press("enter")
    assert load_settings().content_roots == ()
    player.press("down_arrow", "down_arrow", "space")
    player.click(*np.median(player.places_coloured(theme.ACCENT), axis=0))
    assert load_settings().content_roots == (install,)


def test_settings_are_changed_by_keyboard_and_saved_at_once(open_menu):
    player = open_menu()
    back = "mod_shift+tab"
    player.press(
        "mod_ctrl+comma",
        back,
        back,
        "space",
        back,
        back,
        "space",
        back,
        back,
        back,
        "left_arrow",
        *[back] * 9,
        "space",
        "f5",
    )
    settings = load_settings()
    assert (settings.units, settings.volume, settings.preset) == (Units.IMPERIAL, 0.75, Preset.LOW)
    assert (settings.living_world, len(player.drives)) == (False, 1)


def test_a_key_is_rebound_by_pressing_it_with_its_clash_named_and_is_reset(open_menu):
    player = open_menu()
    keys = player.screen.keys.picker
    player.press("mod_ctrl+comma")
    player.type("horn")
    for chord, key, bound in (("Esc", "escape", {}), ("F5", "f5", {"horn": ("F5",)})):
        player.press("enter")
        player.screen.hear(chord)
        player.press(key)
        assert load_settings().keys == bound
    clash = f"Clashes with {next(each.does for each in BINDINGS.values() if 'F5' in each.chords)}"
    assert (keys.chosen.subtitle, keys.query, player.drives) == (clash, "horn", [])
    player.press("tab", "tab", "tab", "space")
    assert (load_settings().keys, keys.chosen.subtitle) == ({}, "Driving")


def test_a_saved_game_shows_its_picture_and_is_resumed_from_home_or_from_its_list(open_menu):
    Image.new("RGB", (48, 27), "white").save(white := io.BytesIO(), "JPEG")
    for number, title in enumerate(("Oldest", "Middle", "Newest")):
        header = Header("Vale", title, 600, 1e9 + number, thumbnail=white.getvalue() * (title == "Newest"))
        write_save_file(saves_folder() / f"{title}{SUFFIX}", header, b"")
    player = open_menu()
    player.click(*np.median(player.places_coloured((1, 1, 1)), axis=0))
    player.press("mod_ctrl+r", "down_arrow", "enter")
    assert player.drives == [[f"--resume={saves_folder() / name}{SUFFIX}"] for name in ("Newest", "Middle")]


def test_an_activity_can_be_played_as_signaller_and_the_next_drive_is_a_drive_again(open_menu, install):
    player = open_menu()
    player.choices.add_folder(str(install))
    player.settle()
    player.press("tab", "enter", "f5", "f6")
    signalling, driving, again = player.drives
    assert signalling == again == [*driving, "--view=tower", "--autopilot"]
    assert driving[1].startswith("--activity=")


def test_the_result_card_shows_the_marks_and_offers_the_next_job(open_menu, install):
    add_activity(install / "ROUTES/vale", "noon.act", "Noon goods", "goods", "down")
    player = open_menu()
    player.choices.add_folder(str(install))
    player.settle()
    activity = {
        "title": "Morning goods",
        "outcome": "running",
        "marks": [{"subject": "Stopping", "score": 30, "text": ""}],
    }
    player.choices.came_back(
        msgspec.convert({"player": {"distance_m": 9}, "activity": activity, "warnings": []}, Report)
    )
    player.settle()
    assert len(player.places_coloured(theme.DANGER)) > 200
    player.press("tab", "enter", "enter")
    assert player.drives[0][1] == "--activity=noon.act"


@pytest.mark.parametrize("written", [None, "As the game wrote it"])
def test_the_result_card_shows_the_warnings_even_if_their_file_has_gone(open_menu, monkeypatch, written):
    shown = []
    monkeypatch.setattr("menu.pages.result.show_file", lambda file: shown.append(file.read_text(encoding="utf-8")))
    player = open_menu()
    if written:
        write_whole(warnings_file(), written.encode())
    activity = {"title": "", "outcome": "running"}
    report = {"player": {"distance_m": 9}, "activity": activity, "warnings": ["Zamość.s is missing"]}
    player.choices.came_back(msgspec.convert(report, Report))
    player.settle()
    player.press("tab", "tab", "enter")
    assert shown == [written or "Zamość.s is missing"]


@pytest.mark.parametrize("agrees", [True, False])
def test_the_shortcut_is_offered_once_and_made_only_if_the_player_agrees(open_menu, desktop, monkeypatch, agrees):
    monkeypatch.setattr("menu.pages.settings.add_shortcut", (desktop / "made").touch)
    player = open_menu()
    player.click(780 if agrees else 900, 104)
    assert (load_settings().shortcut_offered, (desktop / "made").exists()) == (True, agrees)


def test_a_dropped_folder_is_added_and_shown_or_refused_with_a_reason(open_menu, install, desktop):
    player = open_menu()
    player.screen.drop([str(desktop)])
    player.settle()
    assert "no ROUTES or TRAINS" in player.choices.notice.text
    player.screen.drop([str(install / "ROUTES" / "vale" / "r.trk")])
    player.settle()
    assert (player.screen.desk.page, player.choices.routes.chosen.title) == (Page.ROUTE, "Vale")


def test_a_quick_drives_ends_are_searched_for_and_clicked_on_the_map(open_menu, install, demo_content):
    shutil.copy(demo_content / "ROUTES/LAKES/LAKES.tdb", install / "ROUTES/vale/r.tdb")
    player = open_menu()
    player.screen.drop([str(install)])
    player.press("mod_ctrl+_2", "right_arrow", "right_arrow", *["tab"] * 6, "space")
    player.type("birch")
    player.press("enter")
    assert (player.choices.origin, player.choices.destination) == ("Birchgarth", "Kirkfell")
    previews = player.screen.desk.previews
    view = previews.view("start map")
    view.fit(previews.map.track.points_m)
    player.settle()
    player.click(*view.to_screen(previews.map.places["Aldermere"]))
    player.press("f5")
    assert player.drives[0][1:3] == ["--from=Birchgarth", "--to=Aldermere"]


def test_ctrl_q_quits_where_two_keys_cannot_be_joined_as_flags_as_in_debian_12_s_python(open_menu, monkeypatch):
    monkeypatch.setattr("imgui_bundle.imgui.Key.__or__", None)
    player = open_menu()
    assert not player.screen.wants_to_quit
    player.press("mod_ctrl+q")
    assert player.screen.wants_to_quit
