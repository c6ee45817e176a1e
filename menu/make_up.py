"""A train's make-up: its vehicles as read from their files, and its picture as a row of silhouettes."""

import contextlib
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from imgui_bundle import imgui

from common.errors import ContentError
from common.warnings_log import collecting
from msts.consist import ConsistCar, read_consist
from msts.content import Content
from msts.lookup import find_file
from msts.stock_reader import read_vehicle
from msts.vehicle_guesses import guess_kinds
from viewer3d.ui import theme
from viewer3d.ui.box import Box
from viewer3d.ui.theme import Colour, packed

_CAR_PT, _ROW_PT, _RAIL_PT = 64.0, 32.0, 24.0
_Rectangles = tuple[tuple[float, float, float, float], ...]
_BOGIES = tuple((x, 2.2) for x in (9, 15, 49, 55))
_SILHOUETTES: dict[str, tuple[_Rectangles, _Rectangles, tuple[tuple[float, float], ...]]] = {
    # The body and the windows, each as left, top, right and bottom, facing left. Then each wheel's place and radius.
    "diesel": (
        ((8, 6, 56, 20), (1, 11, 63, 20), (26, 4.5, 38, 8)),
        ((10, 8, 15, 12), (49, 8, 54, 12), (22, 10, 42, 11), (22, 12.5, 42, 13.5)),
        _BOGIES,
    ),
    "electric": (
        ((1, 7, 63, 20), (16, 2, 24, 3), (19.5, 2, 20.7, 8)),
        tuple((x, 9.5, x + 6, 13.5) for x in (3, 17, 29, 41, 55)),
        _BOGIES,
    ),
    "steam": (
        ((5, 8, 50, 17), (46, 4, 63, 18), (9, 3.5, 13, 10), (26, 5.5, 32, 10), (1, 16, 63, 18.5)),
        ((50, 6.5, 58, 11),),
        ((7, 2.2), (13, 2.2), (24, 4.4), (34, 4.4), (44, 4.4), (56, 2.2)),
    ),
    "tender": (((1, 10, 63, 20), (5, 7, 34, 12)), (), ((12, 2.4), (32, 2.4), (52, 2.4))),
    "carriage": (((1, 6, 63, 20),), tuple((x, 9.5, x + 6, 13.5) for x in range(5, 57, 8)), _BOGIES),
    "freight": (((1, 9, 63, 20),), tuple((x, 10.5, x + 0.8, 18.5) for x in range(11, 57, 10)), _BOGIES),
}


@dataclass(frozen=True)
class CarPreview:
    name: str
    is_engine: bool
    is_stood_in: bool
    """Its file or its shape is missing or broken."""
    kind: str = ""
    length_m: float = 0.0
    mass_kg: float = 0.0
    power_w: float = 0.0


def train_preview(content: Content, file: Path, electrified: bool = False) -> list[CarPreview]:
    with collecting(), contextlib.suppress(ContentError):
        consist = read_consist(file)
        guessed = zip(consist.cars, guess_kinds(consist, electrified=electrified), strict=True)
        kinds = {car.reference: (car, guess) for car, guess in guessed}
        previews = {reference: _car_preview(content, *kind) for reference, kind in kinds.items()}
        return [previews[car.reference] for car in consist.cars]
    return []


def draw_train(box: Box, cars: Sequence[CarPreview]) -> None:
    """In as many lines as it takes, as large as fits. Stand-ins are faint."""
    for zoom in (2.6 * 0.93**step for step in itertools.count()):
        across = max(int(box.width / (_CAR_PT * zoom)), 1)
        lines = -(-len(cars) // across)
        if lines * _ROW_PT * zoom <= max(box.height, 1):
            break
    x = box.x + (box.width - min(across, len(cars)) * _CAR_PT * zoom) / 2
    y = box.y + (box.height - (lines * _ROW_PT - 6) * zoom) / 2
    for index, car in enumerate(cars):
        row, place = divmod(index, across)
        _car(car, x + place * _CAR_PT * zoom, y + row * _ROW_PT * zoom, zoom)


def _car_preview(content: Content, car: ConsistCar, guess: str) -> CarPreview:
    if file := content.in_roots(car.reference):
        with contextlib.suppress(ContentError):
            vehicle = read_vehicle(file)
            wagon, power_w = vehicle.wagon, vehicle.engine.max_power_w if vehicle.engine else 0.0
            length_m = max(wagon.size_m[2], 0.0) if len(wagon.size_m) > 2 else 0.0
            lacks_shape = bool(wagon.shape) and not find_file(file.parent, wagon.shape)
            kind = (vehicle.engine or wagon).kind.lower()
            return CarPreview(car.file, car.is_engine, lacks_shape, kind, length_m, wagon.mass_kg, power_w)
    return CarPreview(car.file, car.is_engine, True, "carriage" if guess in ("coach", "unit_trailer") else guess)


def _car(car: CarPreview, x: float, y: float, zoom: float) -> None:
    def paint(rectangles: _Rectangles, colour: Colour, rounding: float) -> None:
        for left, top, right, bottom in rectangles:
            corners = (x + left * zoom, y + top * zoom), (x + right * zoom, y + bottom * zoom)
            pen.add_rect_filled(*corners, packed(colour), rounding * zoom)

    pen = imgui.get_window_draw_list()
    body, windows, wheels = _SILHOUETTES.get(car.kind) or _SILHOUETTES["diesel" if car.is_engine else "freight"]
    paint(((0, _RAIL_PT, _CAR_PT, _RAIL_PT + 0.8),), theme.HOVERED, 0)
    paint(body, theme.HOVERED if car.is_stood_in else theme.ACCENT if car.is_engine else theme.DIM, 2)
    paint(windows, theme.BACKGROUND, 0.8)
    for along, radius in wheels:
        pen.add_circle_filled((x + along * zoom, y + (_RAIL_PT - radius) * zoom), radius * zoom, 0xFF7A6B5E)
