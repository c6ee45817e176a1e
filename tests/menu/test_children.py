"""The game that the menu starts ahead: how it waits, reports and ends. Mostly a line of Python plays the game."""

import json
import subprocess
import sys
import time

import psutil
import pytest

from common.settings import change_settings
from menu.children import Children
from tests.display import PROJECT, wait_for
from tests.menu.installs import add_route

PRELUDE = "import json, os, sys, time; report = json.load(sys.stdin)[-1].partition('=')[2]\n"


def pause():
    time.sleep(0.01)


def drive(script, wait=pause):
    children = Children([sys.executable, "-c", PRELUDE + script])
    try:
        return children.drive(["route"], wait)
    finally:
        children.close()


def test_a_run_comes_back_with_its_marks_tip_and_warnings():
    marks = [{"subject": "Speed", "score": 71, "text": "fast"}, {"subject": "Fuel", "score": None, "text": "9 litres"}]
    activity = {"title": "Goods", "outcome": "failure", "marks": marks, "tip": "Brake.", "stops": []}
    written = {"player": {"distance_m": 1200, "cars": 3}, "activity": activity, "warnings": ["a", "b"]}
    report = drive(f"with open(report, 'w') as file: file.write({json.dumps(written)!r})")
    assert (report.player.distance_m, report.activity.tip, len(report.warnings)) == (1200, "Brake.", 2)
    assert report.activity.lines() == [("Speed", "71: fast"), ("Fuel", "9 litres")]


@pytest.mark.parametrize(
    ("script", "words", "is_trouble"),
    [
        ("sys.exit('Zamość has no track.')", "The game stopped. Zamość has no track.", True),
        ("os._exit(77)", "ended unexpectedly, with status 77", True),
        ("pass", "closed before the run began", False),
    ],
)
def test_a_run_with_no_report_is_explained(script, words, is_trouble):
    notice = drive(script)
    assert words in notice.text
    assert notice.is_trouble == is_trouble


def test_the_game_ends_with_an_interrupted_menu():
    def interrupt():
        raise KeyboardInterrupt

    before = psutil.Process().children()
    with pytest.raises(KeyboardInterrupt):
        drive("time.sleep(600)", interrupt)
    assert set(psutil.Process().children()) <= set(before)


def test_a_waiting_game_that_has_died_is_replaced_at_drive():
    children = Children([sys.executable, "-c", PRELUDE + "sys.exit('It ran.')"])
    (first := children.stand_by()).kill()
    first.wait()
    assert children.readiness == 1
    assert "It ran." in children.drive([], pause).text
    children.close()


def test_the_waiting_game_sees_later_settings_and_another_takes_its_place(tmp_path, demo_content, monkeypatch):
    monkeypatch.setenv("FOOTPLATE_HOME", str(tmp_path))
    monkeypatch.setenv("FOOTPLATE_DEMO", str(demo_content))
    monkeypatch.setenv("DISPLAY", "")  # So a window opened early would end it.
    children = Children()
    try:
        waiting = children.stand_by()
        wait_for(lambda: children.readiness == 1, "the game to be ready", 600)
        assert waiting.poll() is None
        add_route(tmp_path / "install/ROUTES/late", "Added late")
        change_settings(content_folders=[str(tmp_path / "install")])
        notice = children.drive(["Added lat", "--offscreen"], pause)
        assert 'Did you mean "Added late"' in notice.text
        assert (waiting.returncode, children.stand_by().poll()) == (2, None)
    finally:
        children.close()


def test_the_waiting_game_and_its_workers_end_with_a_menu_that_is_killed(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    script = "from menu.children import *; menu = Children(); menu.stand_by(); input()"
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, cwd=PROJECT) as menu:
        wait_for(lambda: len(psutil.Process(menu.pid).children(recursive=True)) > 2, "the workers")
        family = psutil.Process(menu.pid).children(recursive=True)
        menu.kill()
    wait_for(lambda: not [each for each in psutil.wait_procs(family, 0)[1] if each.status() != "zombie"], "their end")
