"""What a save keeps of the 3D view."""

import msgspec
from pytest import approx

from simulator.saves import Outlook
from tests.viewer3d.roles.stage import Stage


def saved(stage):
    return msgspec.msgpack.decode(msgspec.msgpack.encode(stage.viewer.outlook()), type=Outlook)


def test_the_free_camera_and_the_changed_sky_come_back():
    before = Stage().press("8").hold("Page Up", 1).tap("Alt+P", "-", "-", "Shift+=", "Alt+S").frame()
    after = Stage(outlook=saved(before))
    assert (after.eye, after.looks) == (approx(before.eye), approx(before.looks))
    for chord in ("=", "Shift+=", "Alt+S", "Alt+P"):
        assert after.tap(chord).hud.messages[-1] == before.tap(chord).hud.messages[-1]
    assert after.hud.messages[-1] == "Weather: snow"


def test_the_role_comes_back_unless_another_is_asked_for():
    outlook = saved(Stage().press("6"))
    assert [Stage(outlook=outlook, role=role).viewer.cast.camera.role for role in (1, 2)] == ["Brakeman", "Railfan"]
