"""The page for graphics, the window, sound, units and the desktop shortcut, beside the keys. It saves at once."""

from collections.abc import Mapping
from typing import Any

from imgui_bundle import imgui

from common.settings import Preset, Units, settings_file
from menu.children import Notice
from menu.choices import Choices
from menu.desk import Desk
from menu.drawing import caption, glass
from menu.pages.keys import KeysCard
from menu.shortcut import add_shortcut
from menu.widgets import buttons, next_box, one_of, paragraph, scrolling, slider
from viewer3d.ui import theme
from viewer3d.ui.box import Box
from viewer3d.ui.theme import icons

_PRESETS = {Preset.AUTO: "Automatic", Preset.LOW: "Low", Preset.MEDIUM: "Medium", Preset.HIGH: "High"}
_UNITS = {Units.ROUTE: "As the route", Units.METRIC: "Metric", Units.IMPERIAL: "Imperial"}
_SCREEN = {False: "In a window", True: "Full screen"}
_WORLDS = {True: "A living world", False: "Off"}
_SIZES = ((1280, 720), (1600, 900), (1920, 1080), (2560, 1440))
_VOLUME_STEPS = 20


def settings_page(desk: Desk, box: Box, keys: KeysCard) -> None:
    choices, (left, right) = desk.choices, box.columns(2)
    glass(left)
    glass(right)
    with scrolling("settings", left.inset(14, 10), has_controls=True):
        _setting(choices, "preset", "Graphics", _PRESETS)
        _setting(choices, "fullscreen", "Screen", _SCREEN)
        if not choices.settings.fullscreen:
            sizes, pattern = sorted({*_SIZES, choices.settings.window_size}), "{0}x{1}" if desk.is_wide else "{1}p"
            _setting(choices, "window_size", "Window size", {size: pattern.format(*size) for size in sizes})
        volume = choices.settings.volume
        place = _captioned(f"Sound: {volume:.0%}" if volume else "Sound: off")
        if (step := slider("volume", place, round(volume * _VOLUME_STEPS), _VOLUME_STEPS)) is not None:
            choices.change(volume=step / _VOLUME_STEPS)
        _setting(choices, "units", "Units", _UNITS)
        _setting(choices, "living_world", "Passengers and goods", _WORLDS)
        imgui.set_item_tooltip("With Off, an activity runs exactly as its author wrote it")
        if buttons(_captioned("Shortcut"), f"{icons.ICON_FA_DESKTOP}  Add to the desktop"):
            make_shortcut(choices)
        imgui.spacing()
        paragraph(f"Kept in {settings_file()}", theme.DIM, theme.SMALL_PT)
    keys.draw(desk, right.inset(12))


def make_shortcut(choices: Choices) -> None:
    choices.change(shortcut_offered=True)
    try:
        choices.notice = Notice(f"The shortcut is {add_shortcut()}")
    except OSError as error:
        choices.notice = Notice(f"The shortcut could not be made: {error.strerror or error}.", is_trouble=True)


def _captioned(title: str) -> Box:
    above, below = next_box(68).inset(5, 0).cut_top(32, 0)
    caption(above.cut_top(6, 0)[1], title)
    return below


def _setting(choices: Choices, field: str, title: str, labels: Mapping[Any, str]) -> None:
    before = getattr(choices.settings, field)
    if (chosen := one_of(field, _captioned(title), before, labels)) != before:
        choices.change(**{field: chosen})
