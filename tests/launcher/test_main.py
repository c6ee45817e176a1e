"""The launcher as a player meets it, from its checks to a moving train in a real window."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil
import pytest
from PIL import Image, ImageStat

from tests.display import PROJECT, private_display, wait_for
from viewer3d.ui.theme import ACCENT

pytestmark = pytest.mark.skipif(not sys.platform.startswith("linux"), reason="needs Mesa and X11")

LAUNCHER = [sys.executable, "-m", "launcher"]
BRASS = [round(255 * part) for part in ACCENT[:3]]
NO_EGL = {"__EGL_VENDOR_LIBRARY_FILENAMES": os.devnull}


def launch(*arguments, **environment):
    environment = os.environ | {"DISPLAY": ""} | environment
    return subprocess.run([*LAUNCHER, *arguments], env=environment, cwd=PROJECT, capture_output=True, text=True)


@pytest.fixture
def home(tmp_path, demo_content, monkeypatch):
    """Settings of its own, and the cache that the other tests have filled."""
    (tmp_path / "cache").symlink_to(Path(os.environ["FOOTPLATE_HOME"], "cache"))
    monkeypatch.setenv("FOOTPLATE_HOME", str(tmp_path))
    return tmp_path


def test_the_check_reports_on_each_dependency():
    with private_display() as display:
        done = launch("--check", DISPLAY=display.name)
    assert done.returncode == 0
    assert re.findall(r"^(.+?) +ok ", done.stdout, re.M)[:3] == ["Packages", "Display", "OpenGL 3.3"]
    assert "OpenAL" in done.stdout


@pytest.mark.parametrize("command", [LAUNCHER, [sys.executable, "-m", "menu"]], ids=["launcher", "menu"])
def test_too_old_an_opengl_is_said_in_words(command):
    with private_display() as display:
        process = display.start(command, env={"MESA_GL_VERSION_OVERRIDE": "2.1"}, stderr=subprocess.PIPE, text=True)
        said = process.communicate(timeout=120)[1]
    assert process.returncode == 1
    assert "needs OpenGL 3.3" in said
    assert "Traceback" not in said


def test_a_wrong_option_is_wrong_usage():
    assert launch("--chekc").returncode == 2


def test_with_no_display_the_autopilot_drives_the_demo_and_leaves_a_picture(home):
    (home / "settings.json").write_text('{"window_size": [480, 270]}')
    done = launch()
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("There is no display")
    assert min(ImageStat.Stat(Image.open(home / "Footplate demo.png").convert("RGB")).stddev) > 10


def test_with_no_display_and_no_egl_it_drives_without_a_picture(home):
    done = launch(**NO_EGL)
    assert done.returncode == 0, done.stderr
    assert "There will be no picture" in done.stdout
    assert not list(home.glob("*.png"))


def choose_in_the_menu(display, launcher, answers):
    menu = display.find_window("^Footplate menu$", launcher)

    def shows_drive():
        return BRASS in np.asarray(display.screenshot())[550].tolist()

    def opens_dialog():
        display.keys(menu, "ctrl+o")
        time.sleep(1)
        return not shows_drive()  # A dialog dims what is behind it.

    wait_for(shows_drive, "the Drive button")
    display.focus(menu)
    time.sleep(1)
    if answers:
        wait_for(opens_dialog, "the folder dialog", 15)
    for answer in answers:
        display.type(menu, answer)
        display.keys(menu, "Return")
        time.sleep(1)
    display.keys(menu, "F5")


def drive_off(display, game):
    """Until the ground ahead of the cab has kept changing for a while, with time running at eight times."""

    def ground():
        return np.asarray(display.screenshot().convert("L"), float)[220:360, 400:640]

    wait_for(lambda: np.median(np.asarray(display.screenshot())[20:100, 160:480]) > 90, "daylight after loading")
    display.keys(game, "w", "ctrl+semicolon", *["d"] * 5, *["ctrl+alt+Page_Up"] * 3)
    for _ in range(15):
        before = ground()
        time.sleep(0.6)  # Four seconds on the clock at least: a long train only creeps until its brakes are off.
        wait_for(lambda before=before: abs(ground() - before).mean() > 2, "the train to move")


def drive_from_the_launcher(home, answers):
    """Types `answers` into the menu, drives by keyboard, and quits the game and then the menu. Gives the summary."""
    (home / "settings.json").write_text('{"window_size": [640, 360], "preset": "low"}')
    with private_display((1024, 700)) as display:
        launcher = display.start(LAUNCHER, stdout=subprocess.PIPE, text=True)
        choose_in_the_menu(display, launcher, answers)
        game = display.find_window("^Footplate$", launcher)
        assert display.windows("^Footplate menu$") == []
        drive_off(display, game)
        children = psutil.Process(launcher.pid).children(recursive=True)
        display.keys(game, "ctrl+q")

        display.keys(display.find_window("^Footplate menu$", launcher), "ctrl+q")
        summary = launcher.communicate(timeout=60)[0]
        assert launcher.returncode == 0
        wait_for(lambda: not any(map(is_alive, children)), "every child to end")
    assert float(re.search(r"^Distance +([\d.]+)", summary, re.M)[1]) > 0
    assert float(re.search(r"^Speed +([\d.]+)", summary, re.M)[1]) > 0
    return summary


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_newcomer_goes_from_the_launcher_to_a_moving_train(home):
    assert re.search(r"^Activity", drive_from_the_launcher(home, []), re.M)


def test_coal_50_is_chosen_in_the_menu_and_driven_out_of_st_johnsbury(home, real_content):
    summary = drive_from_the_launcher(home, [str(real_content), "johnsbury", "st.johnsbury west", "coal 50"])
    assert re.search(r"stjlc.*path51.*Coal 50: 53 cars", summary, re.S)
