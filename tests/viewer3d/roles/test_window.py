"""Every role in a real window, and the keys and mouse as X11 gives them."""

import itertools
import math
import shutil
import subprocess

import numpy as np
import pytest
from pytest import approx

from tests.display import wait_for
from tests.viewer3d.roles.window import playing

ROLES = {
    "2": "Front railfan", "3": "Rear railfan", "4": "Lineside railfan", "5": "Passenger", "6": "Front brakeman",
    "7": "Rear brakeman", "1": "Engineer",
}  # fmt: skip


@pytest.fixture(scope="module")
def game(tmp_path_factory, demo_content):
    with playing(
        tmp_path_factory.mktemp("window"), "--activity=1_morning", "--fps=10", "--seconds=3000", size=(320, 200)
    ) as game:
        yield game


def test_a_walk_through_all_the_roles(game):
    eyes, pictures = [], []

    def is_new():
        picture = np.asarray(game.display.screenshot(), float)[40:150, 100:220]
        return all(np.abs(picture - other).mean() > 2 for other in pictures) and [picture]

    for key, name in ROLES.items():
        eyes.append(game.press(key, lambda now, name=name: now["role"] == name)["eye"])
        game.until(lambda now: True, len(game.frames) + 2)
        pictures += wait_for(is_new, f"the {name}'s view", 30)
    assert min(itertools.starmap(math.dist, itertools.combinations(eyes, 2))) > 0.3
    assert game.press("9", lambda now: now["role"] == "Fireman")["where"] == "CAB"
    game.press("Right", lambda now: now["where"] == "HEAD_OUT")
    game.press("Left", lambda now: now["where"] == "CAB")
    game.press("Next", lambda now: now["afoot"])
    game.press("Prior", lambda now: now["where"] == "CAB")
    game.says("5 Down", "coach 2 of")
    game.says("2 End Up", "car 5 of 6")
    assert game.press("7 ctrl+Left Next u", lambda now: now["cars"][:2] == [5, 1])["afoot"]
    eye = game.press("8", lambda now: now["role"] == "Free camera")["eye"]
    game.display.xdotool("keydown", "Prior")
    game.until(lambda now: now["eye"][1] > eye[1] + 2)
    game.display.xdotool("keyup", "Prior")


def test_a_held_key_does_not_repeat_and_is_let_go_with_the_focus(game):
    game.display.focus(game.window)
    game.display.xdotool("keydown", "space", "keydown", "d", "sleep", 1.2)
    assert game.until(lambda now: now["horn"])["handles"]["Throttle"] == 0.125
    game.display.xdotool("windowfocus", game.display.xdotool("search", "--maxdepth", 0, "").split()[0])
    game.until(lambda now: not now["horn"])
    game.display.xdotool("keyup", "space", "keyup", "d")


def test_a_key_pressed_with_shift_and_let_go_without_works_again(game):
    for keys, on in (("apostrophe", True), ("semicolon", False), ("apostrophe", True)):
        game.display.focus(game.window)
        game.display.xdotool("keydown", "shift", "keydown", keys, "keyup", "shift", "keyup", keys)
        game.until(lambda now, on=on: ("Handbrakes" in now["handles"]) == on)


def test_the_right_button_looks_round_and_the_left_is_a_pointer(game):
    before = game.press("6", lambda now: now["role"] == "Front brakeman")["heading_r"]
    since, move = len(game.frames), ("mousemove", "--window", game.window)
    game.display.xdotool(*move, 80, 150, "click", 1, "mousedown", 3, *move, 120, 150, "mouseup", 3)
    assert game.until(lambda now: now["pointer"] and now["pointer"][1], since)["pointer"][0] == approx(
        [0.25, 0.75], abs=0.01
    )
    assert not game.until(lambda now: now["heading_r"] > before + 0.3)["pointer"][1]


@pytest.fixture
def set_layout(game):
    def change(layout):
        game.display.xdotool("windowfocus", game.display.xdotool("search", "--maxdepth", 0, "").split()[0])
        game.display.xdotool("key", "shift")  # The first made-up key replaces the server's layout with its own.
        subprocess.run(["setxkbmap", layout], env=game.display.environment, check=True)

    yield change
    change("us")


@pytest.mark.skipif(not shutil.which("setxkbmap"), reason="not installed: setxkbmap")
@pytest.mark.parametrize(
    ("layout", "reverser", "brakes"), [("fr", "Z\tS", "Ù\tM\tCtrl+M"), ("de", "W\tS", "Ä\tÖ\tCtrl+Ö")]
)
def test_on_other_layouts_keys_are_in_the_same_places_under_their_own_names(game, set_layout, layout, reverser, brakes):
    """The numbers are X11's key codes: 38 is where a US keyboard has A, 25 W, 39 S, 47 ; and 12 the digit 3."""
    set_layout(layout)
    game.says("ctrl+38 25", "Reverser: Forward")
    game.says("39", "Reverser: Neutral")
    game.says("47", "Train brake: ")
    game.says("12", "Rear railfan")
    keys = game.press("F1", lambda now: "Reverser forward, back" in now["keys"])["keys"]
    assert (keys["Reverser forward, back"], keys["Train brake apply, release, off"]) == (reverser, brakes)
    game.press("F1 10", lambda now: now["role"] == "Engineer")
