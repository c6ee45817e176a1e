"""The key table, and what the keyboard makes of presses and releases."""

from collections import Counter
from pathlib import Path

import pytest

from physics.controls import Control
from simulator.commands import MoveControl, ReleaseControl, SetControl
from viewer3d.inputs import Inputs, KeyEvent
from viewer3d.roles.keyboard import Keyboard
from viewer3d.roles.keys import GROUPS, groups_for


def read(*events, car_class="diesel"):
    return Keyboard().read(Inputs(keys=tuple(KeyEvent(*event) for event in events)), car_class)


def test_a_chord_must_match_exactly():
    assert read(("A", True, "Ctrl+A"), ("A", False)) == [SetControl(Control.THROTTLE, 0)]


def test_a_handle_is_let_go_even_if_shift_came_up_first():
    events = ("Shift", True, "Shift"), ("N", True, "Shift+N"), ("Shift", False), ("N", False)
    assert read(*events, car_class="steam") == [MoveControl(Control.BLOWER, -1), ReleaseControl(Control.BLOWER)]


@pytest.mark.parametrize("car_class", ["diesel", "electric", "steam", "battery"])
def test_no_chord_has_two_meanings_on_one_engine(car_class):
    strokes = (stroke for group in groups_for(car_class).values() for binding in group for stroke in binding.strokes)
    assert max(Counter(stroke.chord for stroke in strokes if stroke.down).values()) == 1


def test_the_manual_lists_every_key():
    manual = (Path(__file__).parents[2] / "docs" / "playing.md").read_text(encoding="utf-8")
    for binding in (binding for group in GROUPS.values() for binding in group):
        assert f"| {binding.does} | {' '.join(f'`{stroke.chord}`' for stroke in binding.strokes)} |" in manual
