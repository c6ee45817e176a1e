"""What is done for Windows and macOS, on stand-ins for pyglet's windows there. Keys are pyglet's own constants."""

from types import SimpleNamespace

import pyglet
import pytest
from imgui_bundle import imgui

from viewer3d.gpu.opengl import offscreen_context
from viewer3d.ui.backend import Ui
from viewer3d.ui.window_input import _Handlers
from viewer3d.ui.window_systems import adapt

key = pyglet.window.key


def test_on_windows_the_driver_is_asked_for_vsync_at_the_start_and_on_leaving_full_screen():
    asked = []
    window = SimpleNamespace(context=SimpleNamespace(set_vsync=asked.append))
    adapt(window, vsync=True, system="win32")
    window.set_vsync(True)
    assert asked == [True, True]


@pytest.mark.parametrize(
    ("sent", "heard"),
    [
        (("on_mouse_scroll", 5, 6, 0.0, -1.0), ("on_mouse_scroll", 5, 6, 0.0, 1.0)),
        (("on_mouse_drag", 5, 6, 3, -4, 1, 0), ("on_mouse_drag", 5, 6, 6, -8, 1, 0)),
        (("on_key_press", key.Q, key.MOD_COMMAND), ("on_close",)),
        (("on_key_press", key.Q, key.MOD_CTRL), ("on_key_press", key.Q, key.MOD_CTRL)),
    ],
)
def test_a_retina_mac_s_events_arrive_as_other_systems_do(sent, heard):
    events = []
    window = SimpleNamespace(scale=2.0, dispatch_event=lambda *event: events.append(event))
    adapt(window, vsync=True, system="darwin")
    window.dispatch_event(*sent)
    assert events == [heard]


def test_altgr_types_its_letter_though_windows_sends_it_as_ctrl_and_alt():
    ctx = offscreen_context()
    ui, text = Ui(ctx), "Zamo"
    handlers, both = _Handlers(None, ui.io), key.MOD_CTRL | key.MOD_ALT
    presses = [(key.END, 0), (key.LCTRL, key.MOD_CTRL), (key.RALT, both), (key.S, both)]
    ui.io.display_size = (320, 200)
    for frame in range(12):
        if frame == 3:
            for press in presses:
                handlers.on_key_press(*press)
            handlers.on_text("ś")
        imgui.new_frame()
        if frame == 0:
            imgui.set_keyboard_focus_here()
        text = imgui.input_text("Station", text)[1]
        imgui.end_frame()
    ctx.release()
    assert text == "Zamoś"
