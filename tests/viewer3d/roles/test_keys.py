"""The key table, what the keyboard makes of presses and releases, and the help that comes from the same table."""

import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from physics.controls import Control
from run.simulation import build_simulator
from run.start import StartOptions, resolve_start
from simulator.commands import MoveControl, ReleaseControl, SetControl
from tests.viewer3d.roles.stage import Stage, down, up
from viewer3d.inputs import KeyEvent, Sticks
from viewer3d.panels.key_lists import draw_help
from viewer3d.roles.bindings import BINDINGS, GROUPS, PAD, Role, Situation, conflicts, meanings
from viewer3d.roles.keyboard import Keyboard
from viewer3d.roles.keys import EFFECTS, KeyNames

PROJECT = Path(__file__).parents[3]


def heard(events, engine="diesel", **overrides):
    keyboard = Keyboard(overrides)
    return [meant for event in events if (meant := keyboard.hear(event, Situation(engine=engine)))]


def helped(stage):
    return {row.label: row.text for _, rows in stage.hud.help for row in rows}


def test_a_chord_must_match_exactly():
    assert heard(down("Ctrl+A") + up("Ctrl+A")) == [SetControl(Control.THROTTLE, 0)]
    assert heard(down("Ctrl+Shift+D")) == []


def test_a_handle_is_let_go_even_if_shift_came_up_first():
    assert heard(down("Shift+N") + up("Shift+N"), "steam") == [
        MoveControl(Control.BLOWER, -1),
        ReleaseControl(Control.BLOWER),
    ]


def test_the_keys_that_a_veteran_knows():
    known = {"W": "reverser", "S": "reverser", "A": "throttle", "D": "throttle", ";": "train_brake", "'": "train_brake"}
    known |= {"[": "engine_brake", "]": "engine_brake", "Space": "horn", "B": "bell", "H": "headlights", "V": "wipers"}
    assert {key: heard(down(key))[0].control for key in known} == known
    assert [heard(down(key))[0].direction for key in "WSDA';]["] == [1, -1] * 4


def test_no_chord_has_two_meanings_at_once_and_every_id_is_listed_once():
    assert conflicts({}) == {}
    assert len(BINDINGS) == sum(len(group.bindings) for group in GROUPS)
    assert set(EFFECTS) | set(PAD.values()) <= set(BINDINGS)


def test_a_conflict_is_only_between_keys_that_can_apply_together():
    assert conflicts({"horn": ["W"]}) == {"horn": ("reverser.forward",), "reverser.forward": ("horn",)}
    assert conflicts({"pantograph": ["N"], "work.hose": ["Alt+1"]}) == {}


def test_a_rebound_key_works_however_it_is_typed_and_the_old_one_does_not():
    rebound = {"horn": ["shift + ctrl+page  up", "w"], "bail_off": [], "no such id": ["D"]}
    known = meanings(rebound, Situation(Role.BRAKEMAN))
    assert [known.get(chord) for chord in ("Ctrl+Shift+Page Up", "W", "Space", "/", "D")] == [
        "horn", "horn", None, None, "throttle.up",
    ]  # fmt: skip


def test_the_help_has_the_keys_of_this_role_and_engine_as_rebound_and_as_printed_on_this_keyboard():
    stage = Stage(keys={"throttle.up": ("Shift+M",)}).frame(caps={"W": "Z", "M": ",", "A": "Q"}).tap("F1")
    keys = helped(stage)
    assert (keys["Reverser forward, back"], keys["Throttle up, down, shut"]) == ("Z\tS", "Shift+,\tQ\tCtrl+Q")
    assert ("Head out, back in" in keys, "Uncouple here" in keys, "One shovelful" in keys) == (True, False, False)
    keys = helped(stage.tap("6"))
    assert ("Head out, back in" in keys, "Uncouple here" in keys) == (False, True)


def test_the_manual_lists_every_key():
    manual = (PROJECT / "docs" / "playing.md").read_text(encoding="utf-8")
    for line in (line for group in GROUPS for line in group.lines):
        keys = ", ".join(" or ".join(f"`` {c} ``" if "`" in c else f"`{c}`" for c in b.chords) for b in line.bindings)
        assert f"| {line.does} | {keys} |" in manual
    for button, id_ in PAD.items():
        assert f"| {BINDINGS[id_].does} | {button} |" in manual


def test_the_menu_can_read_the_table_without_the_simulator():
    code = "import sys, viewer3d.roles.bindings; sys.exit(bool({'numba', 'simulator', 'physics'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], cwd=PROJECT, check=False).returncode == 0


@pytest.mark.parametrize("activity", ["1_morning", "2_steam", "3_electric"])
def test_every_control_and_every_change_of_sky_confirms_on_screen(activity, demo_content):
    stage = Stage(simulator=build_simulator(resolve_start(StartOptions(activity=activity))))
    names = ("Driving", "Diesel", "Electric", "Diesel and electric", "Steam", "The train", "Sky")
    for binding in (binding for group in GROUPS if group.name in names for binding in group.bindings):
        stage.viewer.dashboard.notes.went_back()
        before = stage.frame(0.1).hud.messages
        assert stage.tap(binding.chords[0]).hud.messages != before, binding.id


@pytest.mark.parametrize("activity", ["1_morning", "2_steam", "3_electric"])
def test_a_newcomer_who_presses_what_the_coach_shows_gets_under_way(activity, demo_content):
    stage = Stage(simulator=build_simulator(resolve_start(StartOptions(activity=activity))), hint=True)
    stage.tap("P", "Shift+Y", "Shift+'", "Q")
    lessons = {}
    for _ in range(120):
        if keys := stage.frame(1).hud.driving.advice_keys:
            lessons[stage.hud.driving.advice[:6]] = stage.viewer.dashboard.hint
            stage.tap(keys)
        if stage.snapshot.cab.distance_m > 2:
            break
    assert stage.snapshot.cab.distance_m > 2
    assert [lessons[f"{step} of 3"] for step in (1, 2, 3)] == [Control.REVERSER, Control.TRAIN_BRAKE, Control.THROTTLE]
    assert stage.frame(1).viewer.dashboard.hint is None


def test_a_gamepad_answers_the_briefing_and_drives_the_train(demo_content):
    stage = Stage(simulator=build_simulator(resolve_start(StartOptions(activity="1_morning"))), attended=True)

    def push(button, seconds=0.05):
        stage.frame(seconds, keys=(KeyEvent(button, True, button),), sticks=Sticks())
        stage.frame(keys=(KeyEvent(button, False),), sticks=Sticks())

    assert stage.viewer.paused
    push("Pad A")
    assert (stage.viewer.paused, stage.hud.card, stage.hud.driving.advice_keys) == (False, None, "W\tPad up")
    push("Pad up")
    for button in ("LB",) * 4 + ("RT",) * 4:
        push(button, 2)
    assert stage.wait(20, 2, sticks=Sticks()).snapshot.cab.speed_mps > 2
    push("Pad Y")
    assert stage.said == "Front railfan"


@pytest.mark.parametrize("size", [(640, 480), (1280, 720), (1920, 1080)])
def test_the_longest_help_fits_the_window(size):
    boxes = []
    canvas = SimpleNamespace(width=size[0], height=size[1], measure=lambda text, size_pt, **_: (7 * len(text), size_pt))
    canvas.panel = canvas.box = lambda x, y, width, height, *_, **__: boxes.append((x, y, x + width, y + height))
    canvas.text = canvas.fitted = lambda x, y, *_, **__: boxes.append((x, y, x, y))
    keys = KeyNames({})
    keys.has_pad = True
    draw_help(canvas, keys.help(Situation(Role.BRAKEMAN, "steam", afoot=True)))
    assert len(boxes) > 300
    assert all(left >= 0 and top >= 0 and right <= size[0] and foot <= size[1] for left, top, right, foot in boxes)
