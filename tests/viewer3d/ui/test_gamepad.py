"""A made-up device behind pyglet's own `Controller`, so that events have the names and signs that pyglet gives them."""

from types import SimpleNamespace

import pyglet
import pytest
from pytest import approx

import viewer3d.ui.window  # noqa: F401
from viewer3d.inputs import Sticks
from viewer3d.ui.gamepad import Gamepads

MAPPING = "0,Test pad,a:b0,rightshoulder:b1,dpup:b2,leftx:a0,lefty:a1,rightx:a2,righty:a3,righttrigger:a4"


@pytest.fixture
def rig():
    from pyglet.input import base, controller

    buttons = [base.Button(f"b{number}") for number in range(3)]
    axes = [base.AbsoluteAxis(f"a{number}", -100 * (number < 4), 100) for number in range(5)]
    device = base.Device(None, "Test pad")
    device.get_controls = lambda: buttons + axes
    pad, manager, events = base.Controller(device, controller._parse_mapping(MAPPING)), base.ControllerManager(), []
    manager.get_controllers = list
    gamepads = Gamepads(manager, events.append)
    assert gamepads.poll() is None
    pyglet.app.platform_event_loop.post_event(manager, "on_connect", pad)
    assert gamepads.poll() == Sticks()
    return SimpleNamespace(gamepads=gamepads, buttons=buttons, axes=axes, events=events, manager=manager, pad=pad)


def test_buttons_and_a_trigger_are_keys_that_do_not_chatter(rig):
    for button in rig.buttons:
        button.value = True
        button.value = False
    for value in (30, 60, 50, 60, 45, 90, 10):
        rig.axes[4].value = value
    assert [event[:2] for event in rig.events] == [
        (name, down) for name in ("Pad A", "RB", "Pad up", "RT") for down in (True, False)
    ]


def test_a_stick_has_a_dead_zone_and_pushed_away_is_up(rig):
    rig.axes[0].value, rig.axes[1].value = 12, -10
    assert rig.gamepads.poll() == Sticks()
    rig.axes[0].value, rig.axes[1].value, rig.axes[2].value = 0, -100, 60
    sticks = rig.gamepads.poll()
    assert (sticks.move, 0.1 < sticks.look[0] < 0.6) == (approx((0, 1)), True)


def test_pulling_the_plug_lets_go_of_everything(rig):
    rig.axes[4].value = rig.axes[0].value = 100
    rig.manager.dispatch_event("on_disconnect", rig.pad)
    assert (rig.gamepads.poll(), rig.events[-1][:2]) == (None, ("RT", False))
    rig.manager.dispatch_event("on_connect", rig.pad)
    assert rig.gamepads.poll() == Sticks()
