"""What the menu shows of the chosen route and train: a picture, a map, and the train's make-up.

These read content, so they run in the background. A file that is missing or broken only leaves its part blank; the
game reports it if the player drives there.
"""

import contextlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from common.arrays import F64, U8
from common.errors import ContentError
from common.warnings_log import collecting
from msts.consist import Consist, ConsistCar
from msts.content import Content, find_texture
from msts.lookup import find_file
from msts.route import Route, database_file
from msts.stock_reader import read_vehicle
from msts.texture import read_texture
from msts.track_database import NodeKind, TrackDatabase, read_track_database

_PICTURE_PX = 1024
_MAP_PX = (1200, 480)
_MAP_LINE_PX = 5
_MAP_MARGIN_PX = 24


@dataclass(frozen=True, eq=False)
class TrackMap:
    rgba: U8
    """White track on a clear ground, with north at the top."""
    centre_m: F64
    px_per_m: float

    def pixels(self, positions_m: F64) -> F64:
        """(..., 3) world positions as (..., 2) places in the picture."""
        height, width, _ = self.rgba.shape
        places: F64 = (positions_m - self.centre_m)[..., ::2] * (self.px_per_m, -self.px_per_m)
        places += width / 2, height / 2
        return places


@dataclass(frozen=True)
class CarPreview:
    name: str
    is_engine: bool
    is_stood_in: bool
    """Its file or its shape is missing or broken."""
    length_m: float = 0.0
    mass_kg: float = 0.0
    power_w: float = 0.0


def route_picture(folder: Path, route: Route) -> U8 | None:
    for name in filter(None, (route.wide_loading_screen, route.loading_screen, route.graphic, "load.ace")):
        if file := find_texture(name, [folder]):
            with collecting(), contextlib.suppress(ContentError):
                picture = Image.fromarray(read_texture(file).rgba()).convert("RGB")
                picture.thumbnail((_PICTURE_PX, _PICTURE_PX))
                return np.asarray(picture.convert("RGBA"))
    return None


def track_map(folder: Path, route: Route) -> TrackMap | None:
    if file := database_file(folder, route):
        with collecting(), contextlib.suppress(ContentError):
            lines = _lines(read_track_database(file))
            return _draw_map(lines) if lines else None
    return None


def train_preview(content: Content, consist: Consist) -> list[CarPreview]:
    with collecting():
        kinds = {car.reference: car for car in consist.cars}
        previews = {reference: _car_preview(content, car) for reference, car in kinds.items()}
    return [previews[car.reference] for car in consist.cars]


def _lines(database: TrackDatabase) -> list[F64]:
    """Each vector node as its sections' starts and the node at its far end."""
    bounds, nodes, lines = database.section_bounds(), database.nodes, []
    for node in np.flatnonzero(nodes["kind"] == NodeKind.VECTOR):
        starts_m = database.sections["position_m"][bounds[node] : bounds[node + 1]]
        beyond = nodes[nodes["pins"][node, 1]]
        is_placed = beyond["kind"] in (NodeKind.END, NodeKind.JUNCTION)
        lines.append(np.vstack([starts_m, beyond["position_m"]]) if is_placed else starts_m)
    return lines


def _draw_map(lines: list[F64]) -> TrackMap:
    points_m = np.concatenate(lines)
    low_m, high_m = points_m.min(axis=0), points_m.max(axis=0)
    extent_m = np.maximum(high_m - low_m, 1.0)[::2]
    px_per_m = float((np.array(_MAP_PX) / extent_m).min())
    width, height = (extent_m * px_per_m).astype(int) + 2 * _MAP_MARGIN_PX
    drawn = TrackMap(np.full((height, width, 4), 255, np.uint8), (low_m + high_m) / 2, px_per_m)
    ink = Image.new("L", (width, height))
    pen = ImageDraw.Draw(ink)
    for line in lines:
        pen.line(drawn.pixels(line).ravel().tolist(), fill=255, width=_MAP_LINE_PX)
    drawn.rgba[..., 3] = np.asarray(ink)
    return drawn


def _car_preview(content: Content, car: ConsistCar) -> CarPreview:
    if file := content.in_roots(car.reference):
        with contextlib.suppress(ContentError):
            vehicle = read_vehicle(file)
            wagon, power_w = vehicle.wagon, vehicle.engine.max_power_w if vehicle.engine else 0.0
            length_m = max(wagon.size_m[2], 0.0) if len(wagon.size_m) > 2 else 0.0
            lacks_shape = bool(wagon.shape) and not find_file(file.parent, wagon.shape)
            return CarPreview(car.file, car.is_engine, lacks_shape, length_m, wagon.mass_kg, power_w)
    return CarPreview(car.file, car.is_engine, is_stood_in=True)
