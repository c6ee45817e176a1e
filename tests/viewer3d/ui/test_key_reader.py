"""Keys as Windows and macOS give them, from made-up events. X11's are tested in a real window, with the roles."""

import sys
from types import SimpleNamespace

import viewer3d.ui.window  # noqa: F401
from viewer3d.inputs import KeyEvent
from viewer3d.ui.key_reader import MAC_PLACES, PC_PLACES, KeyReader

KEY_DOWN, KEY_UP, EXTENDED = 0x100, 0x101, 1 << 24


def test_on_windows_the_scan_code_decides_except_for_keys_that_type_nothing(monkeypatch):
    from pyglet.window import key

    events = []

    def pyglet_s(message, symbol, details):
        (reader.on_key_press if message == KEY_DOWN else reader.on_key_release)(symbol, key.MOD_CTRL)

    window = SimpleNamespace(_event_handlers=dict.fromkeys((0x100, 0x101, 0x104, 0x105), pyglet_s), push_handlers=id)
    with monkeypatch.context() as patched:
        patched.setattr(sys, "platform", "win32")
        reader = KeyReader(window, events.append)
    for message, symbol, details in (
        (KEY_DOWN, key.Z, 0x11 << 16),  # AZERTY's Z is where W is.
        (KEY_DOWN, key.NUM_DIVIDE, 0x35 << 16 | EXTENDED),  # The same scan code as the slash.
        (KEY_UP, key.PRINT, 0x37 << 16 | EXTENDED),
    ):
        window._event_handlers[message](message, symbol, details)
    assert [event.chord for event in events if event.pressed] == ["Ctrl+W", "Ctrl+Num Divide", "Ctrl+Print Screen"]
    reader.on_deactivate()
    assert set(events[-2:]) == {KeyEvent("W", False), KeyEvent("Num Divide", False)}


def test_a_mac_has_the_same_places_at_apple_s_codes():
    assert sorted(MAC_PLACES.values()) == sorted(PC_PLACES.values())
    assert [MAC_PLACES[code] for code in (0x00, 0x0D, 0x12, 0x17, 0x21, 0x27, 0x29, 0x2C)] == list("AW15[';/")
