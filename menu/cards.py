"""The card under each list: the route's picture, the start on a map, and the train's make-up."""

import itertools
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from imgui_bundle import imgui

from common.arrays import U8
from common.clock import clock_text
from common.settings import Units
from common.units import FOOT, HORSEPOWER, MILE, TONNE
from menu.choices import Choices
from menu.latest import Latest
from menu.listings import counted
from menu.previews import CarPreview, TrackMap, route_picture, track_map, train_preview
from menu.widgets import paragraph
from msts.path import TrainPath
from viewer3d.ui import theme
from viewer3d.ui.backend import Ui
from viewer3d.ui.theme import font, icons, packed

_PROSE_PT = 16.0
_LONGEST_PROSE = 4000
_ROUNDING_PT = 6.0
_CAR_PT = 44.0
_CAR_ROW_PT = 26.0


class _Picture:
    """Keeps one picture at a time on the graphics card."""

    def __init__(self, ui: Ui) -> None:
        self._ui = ui
        self._held: tuple[U8, imgui.ImTextureRef] | None = None

    def of(self, rgba: U8) -> imgui.ImTextureRef:
        if self._held and self._held[0] is rgba:
            return self._held[1]
        if self._held:
            self._ui.remove_picture(self._held[1])
        self._held = rgba, self._ui.add_picture(rgba)
        return self._held[1]


class Cards:
    """Each card draws a picture `picture_pt` high, if that is above 0, and its text below."""

    def __init__(self, ui: Ui, choices: Choices) -> None:
        self._choices = choices
        self._picture, self._map, self._train = Latest(route_picture), Latest(track_map), Latest(train_preview)
        self._shown_picture, self._shown_map = _Picture(ui), _Picture(ui)

    @property
    def is_reading(self) -> bool:
        return self._picture.is_busy or self._map.is_busy or self._train.is_busy

    def route(self, picture_pt: float) -> None:
        if not (row := self._choices.routes.chosen):
            return
        if picture_pt:
            box = _box(picture_pt)
            if (rgba := self._picture.get(Path(row.key), row.item)) is not None:
                _cover(self._shown_picture.of(rgba), rgba.shape[1] / rgba.shape[0], box)
            elif not self._picture.is_busy:
                _placeholder(icons.ICON_FA_TRAIN, box)
        _prose(row.item.description, *([] if row.tag == "Built in" else [row.key]))

    def start(self, picture_pt: float) -> None:
        route, row = self._choices.routes.chosen, self._choices.starts.chosen
        if route and picture_pt:
            box = _box(picture_pt)
            if drawn := self._map.get(Path(route.key), route.item):
                _map(self._shown_map.of(drawn.rgba), drawn, row.item.path if row else None, box)
        if row and (activity := row.item.activity):
            _prose("\n\n".join(dict.fromkeys(filter(None, [activity.description, activity.briefing]))))
        elif row and (train := row.item.train):
            calls = sorted((call.departure_s or 0, call.station) for call in train.calls if call.stops)
            _prose("\n".join([train.briefing, *(f"{clock_text(time_s)[:5]}  {station}" for time_s, station in calls)]))
        elif row and row.item.places:
            _prose("A passenger train calls at each station on the way, and a freight runs through.")
        elif row:
            _prose("A free drive from here, with no timetable.")

    def train(self, picture_pt: float) -> None:
        row, content = self._choices.trains.chosen, self._choices.content
        cars = self._train.get(content, row.item) if row and content else None
        if picture_pt:
            _make_up(cars or (), _box(picture_pt))
        if cars:
            self._train_facts(cars)
        elif not row and self._choices.start.train and not self._choices.trains.key:
            parts = " + ".join(name for name, _ in self._choices.start.train.consists)
            _prose(f"The timetable makes up the train: {parts or 'a stand-in'}.")
        elif not row and self._choices.trains.listing:
            _prose(f"The train {self._choices.trains.key} is not installed. One of the demo's will stand in.")

    def _train_facts(self, cars: Sequence[CarPreview]) -> None:
        if all(car.mass_kg for car in cars):
            length_m, mass_kg, power_w = np.sum([(car.length_m, car.mass_kg, car.power_w) for car in cars], axis=0)
            metric = [f"{length_m:,.0f} m", f"{mass_kg / TONNE:,.0f} t", f"{power_w / 1000:,.0f} kW"]
            imperial = [
                f"{length_m / FOOT:,.0f} ft",
                f"{mass_kg / TONNE:,.0f} t",
                f"{power_w / HORSEPOWER:,.0f} hp",
            ]
            paragraph("   ·   ".join((metric if is_metric(self._choices) else imperial)[: 3 if power_w else 2]))
        if stood_in := [car.name for car in cars if car.is_stood_in]:
            what = counted(len(stood_in), "missing vehicle")
            names = ", ".join(dict.fromkeys(stood_in))[:_LONGEST_PROSE]
            paragraph(f"The demo's stock will stand in for {what}: {names}.", theme.CAUTION, _PROSE_PT)
        if not any(car.is_engine for car in cars):
            paragraph("It has no engine, so the demo's diesel will pull it.", theme.CAUTION, _PROSE_PT)
        elif not stood_in:
            paragraph(f"{icons.ICON_FA_CHECK}  Every vehicle is installed.", theme.GOOD, _PROSE_PT)


def is_metric(choices: Choices) -> bool:
    route, units = choices.routes.chosen, choices.settings.units
    return route.item.metric if route and units == Units.ROUTE else units != Units.IMPERIAL


def journey_text(choices: Choices, distance_m: float) -> str:
    return f"{distance_m / 1000:,.1f} km" if is_metric(choices) else f"{distance_m / MILE:,.1f} miles"


_Box = tuple[float, float, float, float]
"""Left, top, width and height."""


def _box(height_pt: float) -> _Box:
    corner, width_pt = imgui.get_cursor_screen_pos(), max(imgui.get_content_region_avail().x, 1.0)
    imgui.dummy((width_pt, height_pt))
    far = corner.x + width_pt, corner.y + height_pt
    imgui.get_window_draw_list().add_rect_filled(corner, far, packed(theme.BACKGROUND), _ROUNDING_PT)
    return corner.x, corner.y, width_pt, height_pt


def _prose(text: str, *footnotes: str) -> None:
    if text.strip():
        paragraph(text.strip()[:_LONGEST_PROSE], theme.TEXT, _PROSE_PT)
    for footnote in footnotes:
        paragraph(footnote, theme.DIM, theme.SMALL_PT)


def _cover(picture: imgui.ImTextureRef, aspect: float, box: _Box) -> None:
    """Fills the box with the middle of the picture."""
    x, y, width, height = box
    u, v = min(width / height / aspect, 1) / 2, min(aspect * height / width, 1) / 2
    corners, part = ((x, y), (x + width, y + height)), ((0.5 - u, 0.5 - v), (0.5 + u, 0.5 + v))
    imgui.get_window_draw_list().add_image_rounded(picture, *corners, *part, 0xFFFFFFFF, _ROUNDING_PT)


def _placeholder(icon: str, box: _Box) -> None:
    x, y, width, height = box
    with font(48):
        size = imgui.calc_text_size(icon)
        place = x + (width - size.x) / 2, y + (height - size.y) / 2
        imgui.get_window_draw_list().add_text(place, packed(theme.CONTROL), icon)


def _map(picture: imgui.ImTextureRef, drawn: TrackMap, path: TrainPath | None, box: _Box) -> None:
    pen, size_px = imgui.get_window_draw_list(), np.array(drawn.rgba.shape[1::-1])
    zoom = ((np.array(box[2:]) - 8) / size_px).min()
    corner = box[:2] + (box[2:] - size_px * zoom) / 2
    pen.add_image(picture, corner.tolist(), (corner + size_px * zoom).tolist(), col=packed(theme.DIM))
    if path:
        ends_px = drawn.pixels(np.array([path.nodes[0].position_m, path.main_line()[-1].position_m]))
        start, end = (corner + np.clip(ends_px, 0, size_px) * zoom).tolist()
        pen.add_circle_filled(end, 4, packed(theme.TEXT))
        pen.add_circle_filled(start, 11, packed(theme.ACCENT, 0.3))
        pen.add_circle_filled(start, 5, packed(theme.ACCENT))


def _make_up(cars: Sequence[CarPreview], box: _Box) -> None:
    """The train from the side in as many lines as it takes, as large as fits. Stand-ins are hollow."""
    x, y, width, height = box[0] + 12, box[1] + 8, box[2] - 24, box[3] - 16
    for zoom in (1.8 * 0.9**step for step in itertools.count()):
        across = max(int(width / (_CAR_PT * zoom)), 1)
        lines = -(-len(cars) // across)
        if lines * _CAR_ROW_PT * zoom <= max(height, 1):
            break
    x += (width - min(across, len(cars)) * _CAR_PT * zoom) / 2
    y += (height - lines * _CAR_ROW_PT * zoom) / 2
    for index, car in enumerate(cars):
        line, place = divmod(index, across)
        _car(car, x + place * _CAR_PT * zoom, y + line * _CAR_ROW_PT * zoom, zoom)


def _car(car: CarPreview, x: float, y: float, zoom: float) -> None:
    def at(right: float, down: float) -> tuple[float, float]:
        return x + right * zoom, y + down * zoom

    pen, colour = imgui.get_window_draw_list(), packed(theme.ACCENT if car.is_engine else theme.DIM)
    body = at(1.5, 4 if car.is_engine else 6), at(_CAR_PT - 1.5, 18)
    if car.is_stood_in:
        pen.add_rect(*body, colour, 2.5 * zoom)
    else:
        pen.add_rect_filled(*body, colour, 2.5 * zoom)
        if car.is_engine:
            pen.add_rect_filled(at(4, 6.5), at(11, 11), packed(theme.BACKGROUND), zoom)
    for axle in (7, 12.5, _CAR_PT - 12.5, _CAR_PT - 7):
        pen.add_circle_filled(at(axle, 20.5), 2.2 * zoom, packed(theme.DIM, 0.6))
