"""The page for the time of day, the season and the weather, and the little picture of them."""

import numpy as np
from imgui_bundle import imgui

from common.arrays import F64
from common.conditions import Season, Weather
from menu.choices import Choices
from menu.desk import Desk, Page
from menu.drawing import caption, glass, line
from menu.widgets import one_of, slider
from viewer3d.ui import theme
from viewer3d.ui.box import Box
from viewer3d.ui.theme import icons, packed

_STEP_MIN = 15
_TIMES = {
    6 * 60: f"{icons.ICON_FA_CLOUD_SUN}\nDawn",
    10 * 60: f"{icons.ICON_FA_COFFEE}\nMorning",
    14 * 60: f"{icons.ICON_FA_SUN}\nAfternoon",
    19 * 60: f"{icons.ICON_FA_CITY}\nEvening",
    23 * 60: f"{icons.ICON_FA_MOON}\nNight",
}
_SEASONS = {
    Season.SPRING: icons.ICON_FA_SEEDLING,
    Season.SUMMER: icons.ICON_FA_TREE,
    Season.AUTUMN: icons.ICON_FA_LEAF,
    Season.WINTER: icons.ICON_FA_SNOWMAN,
}
_WEATHERS = {
    Weather.CLEAR: icons.ICON_FA_SUN,
    Weather.RAIN: icons.ICON_FA_CLOUD_SHOWERS_HEAVY,
    Weather.SNOW: icons.ICON_FA_SNOWFLAKE,
}
_SKY = {
    0: (0.03, 0.05, 0.14, 0.08, 0.12, 0.25),
    4: (0.04, 0.07, 0.2, 0.12, 0.16, 0.32),
    6: (0.25, 0.3, 0.55, 0.98, 0.62, 0.35),
    9: (0.2, 0.45, 0.8, 0.72, 0.85, 0.95),
}
"""The colours overhead and at the horizon, by the hours from the dead of night, either way."""
_LAND = {
    Season.SPRING: (0.45, 0.68, 0.3),
    Season.SUMMER: (0.27, 0.52, 0.22),
    Season.AUTUMN: (0.72, 0.46, 0.17),
    Season.WINTER: (0.85, 0.89, 0.94),
}
_FLAKES = np.random.default_rng(0).random((45, 2))


def conditions_page(desk: Desk, box: Box) -> None:
    choices = desk.choices
    glass(box)
    box = box.inset(max(24, (box.width - 860) / 2), max(12, (box.height - 420) / 2))
    tile_pt = (box.height - 2 * 30 - 48 - 14) / 2
    title, box = box.cut_top(30, 0)
    caption(title, "Time of day")
    strip, box = box.cut_top(40, 8)
    clock, track = strip.cut_left(110)
    line(clock, choices.time_text, theme.ACCENT_BRIGHT, 40, bold=True)
    desk.take_focus(Page.CONDITIONS, shows_ring=True)
    # A time between the steps, such as an activity's, stays until the slider is moved.
    if (step := slider("time", track, choices.start_minute // _STEP_MIN, 24 * 60 // _STEP_MIN - 1)) is not None:
        choices.start_minute = step * _STEP_MIN
    tiles, box = box.cut_top(tile_pt, 14)
    choices.start_minute = one_of("times", tiles, choices.start_minute, _TIMES)
    seasons, weathers = box.cut_left((box.width - 28) * 4 / 7, 28)
    caption(seasons.cut_top(30)[0], "Season")
    labels = {season: f"{icon}\n{season.title()}" for season, icon in _SEASONS.items()}
    choices.season = one_of("season", seasons.cut_top(30, 0)[1], choices.season, labels)
    caption(weathers.cut_top(30)[0], "Weather")
    skies = {weather: f"{icon}\n{weather.title()}" for weather, icon in _WEATHERS.items()}
    choices.weather = one_of("weather", weathers.cut_top(30, 0)[1], choices.weather, skies)


def draw_sky(box: Box, choices: Choices) -> None:
    """Hills in the season's colour, under the sun or moon of that hour, or under rain or snow."""

    def ink(colour: F64) -> int:
        return packed((colour[0], colour[1], colour[2], 1.0))

    pen, hour = imgui.get_window_draw_list(), choices.start_minute / 60
    hours = 12 - abs(hour - 12.5)
    sky = np.array([np.interp(hours, list(_SKY), part) for part in zip(*_SKY.values(), strict=True)]).reshape(2, 3)
    top, horizon = sky if choices.weather == Weather.CLEAR else 0.2 * sky + 0.6 * sky.mean(axis=1, keepdims=True)
    pen.push_clip_rect(*box.corners, True)
    pen.add_rect_filled_multi_color(*box.corners, ink(top), ink(top), ink(horizon), ink(horizon))
    if choices.weather == Weather.CLEAR:
        is_day, up = hours > 5, 0.62 - 0.06 * abs(hours - 5)
        place = box.x + box.width * ((hour - 5 if is_day else hour + 5) % 24 / 15 * 0.8 + 0.1), box.y + box.height * up
        for radius, opacity in ((17, 0.2), (10, 1.0)):
            pen.add_circle_filled(place, radius, packed((1, 0.93, 0.7, 1) if is_day else theme.TEXT, opacity))
    land = np.array(_LAND[choices.season]) * np.interp(hours, (4, 8), (0.25, 1))
    for across, up, haze in ((0.2, 0.45, 0.5), (0.85, 0.38, 0.3), (0.4, 0.22, 0.0)):
        centre = box.x + across * box.width, box.bottom + box.height * (1 - up)
        pen.add_ellipse_filled(centre, (box.width * (0.9 - haze), box.height), ink(land + haze * (horizon - land)))
    for x, y in (_FLAKES * box[2:] + box[:2]).tolist():
        if choices.weather == Weather.RAIN:
            pen.add_line((x, y), (x - 3, y + 9), packed(theme.TEXT, 0.5))
        elif choices.weather == Weather.SNOW:
            pen.add_circle_filled((x, y), 1.5, packed(theme.TEXT))
    pen.pop_clip_rect()
