"""The dialog for graphics, units and the game's window. Each change is saved at once."""

from collections.abc import Mapping
from typing import Any

from imgui_bundle import imgui

from common.settings import Preset, Units, settings_file
from menu.choices import Choices
from menu.widgets import dialog, one_of, paragraph
from viewer3d.ui import theme

TITLE = "Settings"

_PRESETS = {Preset.AUTO: "Automatic", Preset.LOW: "Low", Preset.MEDIUM: "Medium", Preset.HIGH: "High"}
_UNITS = {Units.ROUTE: "As the route", Units.METRIC: "Metric", Units.IMPERIAL: "Imperial"}
_SCREEN = {False: "In a window", True: "Full screen"}
_SIZES = ((1280, 720), (1600, 900), (1920, 1080), (2560, 1440))


def draw_settings(choices: Choices) -> None:
    with dialog(TITLE, (580, 390)) as is_open:
        if not is_open:
            return
        _setting(choices, "preset", "Graphics", _PRESETS)
        _setting(choices, "units", "Units", _UNITS)
        _setting(choices, "fullscreen", "Drive", _SCREEN)
        imgui.begin_disabled(choices.settings.fullscreen)
        sizes = sorted({*_SIZES, choices.settings.window_size})
        _setting(choices, "window_size", "Window size", {size: "{} x {}".format(*size) for size in sizes})
        imgui.end_disabled()
        imgui.spacing()
        paragraph(f"Kept in {settings_file()}", theme.DIM, theme.SMALL_PT)


def _setting(choices: Choices, field: str, heading: str, labels: Mapping[Any, str]) -> None:
    imgui.spacing()
    paragraph(heading, theme.DIM, theme.SMALL_PT)
    before = getattr(choices.settings, field)
    if (chosen := one_of(field, before, labels)) != before:
        choices.change(**{field: chosen})
