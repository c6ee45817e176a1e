"""Makes the lanes of a tile's car spawners, in a worker: where each runs, what drives on it, and where it must wait.

A missing road vehicle is replaced by one of the demo's.
"""

from collections.abc import Iterator

import numpy as np

from common.arrays import F64
from common.coordinates import Tile, tile_of
from common.errors import ContentError
from common.sources import remembered
from common.warnings_log import collecting, warn, warn_missing, warn_unusable
from demo import standins
from msts.road_cars import FILE_NAME, RoadCar, read_road_cars
from msts.route import database_file
from msts.track_database import read_track_database
from msts.track_items import ITEM, ItemKind
from msts.world_records import World
from simulator.track.graph import Place
from simulator.track.layout import item_place
from simulator.track.stretch import Stretch
from viewer3d.scenery.land import Land
from viewer3d.scenery.objects import ShapeUse
from viewer3d.signals.workings import LANE_STEP_M, Gate, Lane

_SHORTEST_M, _LONGEST_M = 20.0, 20_000.0
_SURFACE_M = 0.1
_STAND_IN_LENGTH_M = 4.5
_SPEEDS_MPS = (1.0, 50.0)
_SHORTEST_INTERVAL_S = 2.0


class _Roads:
    def __init__(self, land: Land) -> None:
        self._land, content = land, land.setting.content
        self.items = np.empty(0, ITEM)
        if len(land.roads.sections.length_m) and (file := database_file(content.route, land.setting.route, ".rdb")):
            with collecting():  # Reported when its layout was made.
                self.items = read_track_database(file).items.places
        self._lists: dict[str, tuple[RoadCar, ...]] = {}
        for file in filter(None, map(content.in_route, (f"OpenRails/{FILE_NAME}", FILE_NAME))):
            try:
                self._lists |= read_road_cars(file)
            except ContentError as error:
                warn_unusable(error, "using the demo's cars")
        self.cars = remembered(self._cars, None)
        self.gates = remembered(self._gates, 16)

    def place(self, item: int) -> Place | None:
        return item_place(self._land.roads, self.items[item]) if 0 <= item < len(self.items) else None

    def _cars(self, name: str) -> list[RoadCar]:
        """With paths."""
        content = self._land.setting.content
        spares = [RoadCar(str(content.demo / shape), _STAND_IN_LENGTH_M) for shape in standins.ROAD_CARS]
        cars = []
        for index, car in enumerate(self._lists.get(name.lower()) or self._lists.get("", ())):
            if not (file := content.shape(car.shape, is_global=False)):
                warn_missing(car.shape, "using one of the demo's cars", used_by=content.route / FILE_NAME)
            cars.append(car._replace(shape=str(file)) if file else spares[index % len(spares)])
        return cars or spares

    def _gates(self, tile: Tile) -> dict[int, Gate]:
        """By road item."""
        with collecting():  # Reported when its own scenery is made.
            world = self._land.world(tile)
        return {
            item: Gate(0.0, world.track_items.get(row, ()), crossing.warning_s, crossing.minimum_m)
            for row, crossing in world.level_crossings.items()
            for item in world.road_items.get(row, ())
        }


_roads_of = remembered(_Roads)


def tile_lanes(land: Land, world: World, shapes: dict[ShapeUse, int]) -> Iterator[Lane]:
    """Adds the cars' shapes to `shapes`."""
    for row, spawner in world.car_spawners.items():
        roads, placed = _roads_of(land), world.objects[row]
        ends = [place for item in world.road_items.get(row, ())[:2] if (place := roads.place(item))]
        way = _way_between(land, *ends) if len(ends) == 2 else None
        if not way:
            warn(land.worlds[world.tile], "a car spawner's ends are not on one road; left out", int(placed["line"]))
            continue
        stretch, length_m = way
        if _SHORTEST_M <= length_m <= _LONGEST_M:
            cars = roads.cars(spawner.car_list)
            yield Lane(
                (*world.tile, row),
                _points_m(stretch, length_m),
                float(np.clip(spawner.speed_mps, *_SPEEDS_MPS)),
                max(spawner.interval_s, _SHORTEST_INTERVAL_S),
                np.array([shapes.setdefault(ShapeUse(car.shape), len(shapes)) for car in cars], np.int32),
                np.array([car.length_m for car in cars]),
                tuple(gate for gate in _gates_along(roads, stretch) if 0 < gate.at_m < length_m),
            )


def _way_between(land: Land, start: Place, end: Place) -> tuple[Stretch, float] | None:
    """With `start` at distance 0, and the distance of `end`."""
    graph, found = land.roads.graph, []
    for first in (start, graph.turned(start)):
        goals = {place.way: place.offset_m for place in (end, graph.turned(end))}
        onward = [] if goals.get(first.way, -1.0) >= first.offset_m else graph.shortest_route(first.way, goals)
        if onward is not None:
            stretch = Stretch(land.roads, [first.way, *onward], -first.offset_m)
            found.append((stretch, float(stretch.bounds_m[-2]) + goals[stretch.ways[-1]]))
    return min(found, key=lambda each: each[1], default=None)


def _points_m(stretch: Stretch, length_m: float) -> F64:
    return np.asarray(stretch.points_at(np.arange(0, length_m, LANE_STEP_M))[0] + (0, _SURFACE_M, 0))


def _gates_along(roads: _Roads, stretch: Stretch) -> Iterator[Gate]:
    crossings = np.flatnonzero(roads.items["kind"] == ItemKind.LEVEL_CROSSING)
    for way, start_m, end_m in zip(stretch.ways, stretch.bounds_m, stretch.bounds_m[1:], strict=False):
        for item in crossings[roads.items["node"][crossings] == way >> 1].tolist():
            x_m, _, z_m = roads.items["position_m"][item].tolist()
            if (
                not np.isnan(x_m)
                and (place := roads.place(item))
                and (gate := roads.gates(tile_of(x_m, z_m)).get(item))
            ):
                yield gate._replace(at_m=float(end_m - place.offset_m if way & 1 else start_m + place.offset_m))
