"""The launcher as a player meets it, from its checks to a moving train in a real window."""

import io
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

from common.save_files import Kind, list_saves
from common.settings import load_settings
from tests.display import PROJECT, private_display, wait_for
from viewer3d.ui.theme import ACCENT

pytestmark = pytest.mark.skipif(not sys.platform.startswith("linux"), reason="needs Mesa and X11")

LAUNCHER = [sys.executable, "-m", "launcher"]
BRASS = [round(255 * part) for part in ACCENT[:3]]
SMALL_GAME = '{"window_size": [320, 200], "preset": "low"}'
NO_EGL = {"__EGL_VENDOR_LIBRARY_FILENAMES": os.devnull}


def launch(*arguments, **environment):
    environment = os.environ | {"DISPLAY": ""} | environment
    return subprocess.run([*LAUNCHER, *arguments], env=environment, cwd=PROJECT, capture_output=True, text=True)


@pytest.fixture
def home(tmp_path, demo_content, monkeypatch):
    """Settings of its own, and the cache that the other tests have filled."""
    (cache := Path(os.environ["FOOTPLATE_HOME"], "cache")).mkdir(exist_ok=True)
    (tmp_path / "cache").symlink_to(cache)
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


MENU, GAME = "^Footplate menu$", "^Footplate$"


def brass_px(display, columns):
    return (np.asarray(display.screenshot())[:, columns] == BRASS).all(axis=2).sum()


def menu_of(display, launcher):
    """Once it shows its Drive button."""
    menu = display.find_window(MENU, launcher)
    wait_for(lambda: brass_px(display, slice(500)) > 10_000, "the Drive button")
    return menu


def saved_clock_s(display, game):
    """F2 tells that the game is loaded and hears keys, and its save tells the time."""
    before = len(list_saves())

    def has_saved():
        display.keys(game, "F2")
        time.sleep(0.5)
        return len(list_saves()) > before

    wait_for(has_saved, "a save")
    return list_saves()[0][1].clock_s


def drive_off_and_quit(display, launcher):
    """For half a minute on the clock, however slow the machine: a long train only creeps until its brakes are off."""
    game = display.find_window(GAME, launcher)
    assert display.windows(MENU) == []
    saved_clock_s(display, game)
    display.keys(game, "w", "ctrl+semicolon", *["d"] * 5, *["ctrl+alt+Page_Up"] * 3)
    began_s = saved_clock_s(display, game)
    wait_for(lambda: saved_clock_s(display, game) > began_s + 30, "the clock to run")
    display.keys(game, "ctrl+q")


def quit_the_menu(display, launcher):
    """Gives the summaries of the drives."""
    menu = menu_of(display, launcher)
    children = psutil.Process(launcher.pid).children(recursive=True)
    display.keys(menu, "ctrl+q")
    summary = launcher.communicate(timeout=60)[0]
    assert launcher.returncode == 0
    assert children, "another game should have been standing by"
    wait_for(lambda: not any(map(is_alive, children)), "every child to end")
    assert float(re.search(r"^Distance +([\d.]+)", summary, re.M)[1]) > 0
    assert float(re.search(r"^Speed +([\d.]+)", summary, re.M)[1]) > 0
    return summary


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_newcomer_goes_from_the_launcher_to_a_moving_train_and_f5_starts_a_second_drive(home):
    (home / "settings.json").write_text(SMALL_GAME)
    with private_display((1024, 700)) as display:
        launcher = display.start(LAUNCHER, stdout=subprocess.PIPE, text=True)
        menu = menu_of(display, launcher)
        display.focus(menu)
        display.xdotool("keydown", "F5")  # It is let go in the game's window, where the menu cannot hear it.
        display.focus(display.find_window(GAME, launcher))
        display.xdotool("keyup", "F5")
        drive_off_and_quit(display, launcher)
        menu = menu_of(display, launcher)
        newest = list_saves()[0][1]
        assert (newest.kind, Image.open(io.BytesIO(newest.thumbnail)).size) == (Kind.ON_QUITTING, (480, 270))
        pictures = [save.thumbnail for _, save in list_saves() if save.thumbnail]  # None, if frames are very slow.
        assert len(pictures) > 1
        assert all(ImageStat.Stat(Image.open(io.BytesIO(picture))).stddev[1] > 5 for picture in pictures)

        display.keys(menu, "F5")
        saved_clock_s(display, game := display.find_window(GAME, launcher))
        display.keys(game, "ctrl+q")
        assert len(re.findall(r"^Activity", quit_the_menu(display, launcher), re.M)) == 2


def test_a_key_is_rebound_and_coal_50_is_chosen_and_driven_out_of_st_johnsbury(home, real_content):
    (home / "settings.json").write_text(SMALL_GAME)
    with private_display((1024, 700)) as display:
        launcher = display.start([sys.executable, "-m", "menu"], stdout=subprocess.PIPE, text=True)
        menu = menu_of(display, launcher)
        display.keys(menu, "ctrl+comma")
        display.type(menu, "take fuel")
        display.keys(menu, "Return")
        wait_for(lambda: brass_px(display, slice(500, None)) > 9000, "the bar that asks for a key")
        display.keys(menu, "ctrl+shift+j")
        assert wait_for(lambda: load_settings().keys, "the new key") == {"refuel": ("Ctrl+Shift+J",)}
        display.keys(menu, "ctrl+o")
        for answer in (str(real_content), "johnsbury", "st.johnsbury west", "coal 50"):
            display.type(menu, answer)
            display.keys(menu, "Return")
        display.keys(menu, "Return")
        drive_off_and_quit(display, launcher)
        assert re.search(r"stjlc.*path51.*Coal 50: 53 cars", quit_the_menu(display, launcher), re.S)
