"""The planner's page on the demo, with a real child to do the planning."""

import sys
import time
from pathlib import Path

import numpy as np
import pytest

import simulator.planner.core.search  # noqa: F401 (compiles the kernels that the child would keep the menu waiting for)
from common.folders import data_folder
from menu.listings import forget_content
from menu.planning import Planning
from msts.content import Content
from msts.timetable import read_timetable
from tests.menu.player import Player


@pytest.fixture
def player(ctx, demo_content, tmp_path, monkeypatch):
    monkeypatch.setenv("FOOTPLATE_DEMO", str(demo_content))
    monkeypatch.setenv("FOOTPLATE_HOME", str(tmp_path))
    monkeypatch.setattr("menu.installs.recorded_folders", list)
    forget_content()
    player = Player(ctx, (1280, 720))
    yield player
    player.choices.close()
    player.ui.release()


def test_a_line_is_closed_by_a_click_and_any_train_of_the_new_plan_is_driven(player):
    player.choices.routes.choose(str(player.choices.demo / "ROUTES/VALE"))
    player.press("mod_ctrl+_2", "left_arrow")
    planning, view = player.choices.planning, player.screen.planner.view
    before = planning.plan
    line = next(line for line in before.lines if line.name == "Thornleigh - Heronsgate")
    place = view.to_screen(np.array(line.points_m[len(line.points_m) // 2]))

    player.ui.io.add_mouse_pos_event(*place)
    for down in (True, False):
        player.ui.io.add_mouse_button_event(0, down)
    while not planning.is_busy and player.ui.has_input_waiting:
        player.frame()
    assert planning.order.closed == (line.name,) and planning.plan is before  # Frames go on while it plans.
    player.settle()
    assert planning.plan.order.closed == (line.name,) and planning.plan.earnings < before.earnings

    home = next(station for station in before.stations if station.name == "Highmoor")
    player.click(*view.to_screen(np.array(home.position_m)))
    assert planning.plan.order.homes == (*before.order.homes, "Highmoor")
    player.click(120, 150)
    player.type("hoppers")
    player.press("enter")
    assert planning.plan.order.trains == (*before.order.trains, "footplate_stone")

    first = planning.chosen[1]
    player.click(*next(place for place in player.places_coloured((76 / 255, 190 / 255, 1)) if place[0] > 1100))
    service, train = planning.chosen
    assert service.number == 2 and train is not first and not (data_folder() / "Plans").exists()
    player.press("f5")
    player.settle()
    (arguments,) = player.drives
    options = dict(word[2:].split("=", 1) for word in arguments[1:])
    assert options["train"] == train.name and "time" not in options
    assert Path(options["timetable"]).is_relative_to(data_folder())
    assert train.name in [each.name for each in read_timetable(Path(options["timetable"])).trains]

    player.press("mod_ctrl+_2", "right_arrow")
    assert player.choices.starts.group == "Activity" and not player.choices.planning


def test_a_planner_that_cannot_start_says_why(tmp_path, monkeypatch):
    monkeypatch.setenv("FOOTPLATE_HOME", str(tmp_path))
    planning = Planning(Content(tmp_path, tmp_path), [sys.executable, "-c", "raise SystemExit('No track.')"])
    while planning.is_busy:
        planning.update()
        time.sleep(0.01)
    planning.close()
    assert (planning.error, planning.plan, planning.start) == ("No track.", None, None)
