"""Turns a train's snapshot into placements, with the tables that this takes rebuilt only when its make-up changes."""

import numpy as np

from common.arrays import Records
from simulator.snapshot import CarLook, TrainSnapshot
from viewer3d.scene import Scene, joined
from viewer3d.trains.car_viewers import shapes_of
from viewer3d.trains.loading import wanted_for
from viewer3d.trains.posing import FITTING, place_shapes, stand_cars
from viewer3d.trains.rig import NODE

_SMALLEST_WHEEL_M = 0.05


class TrainViewer:
    def __init__(self, cars: tuple[CarLook, ...]) -> None:
        self.cars = cars
        self._shapes = [(car, shape) for car, look in enumerate(cars) for shape in shapes_of(look)]
        self.wanted = wanted_for(cars)
        self.poses = np.empty(0)
        self._fitted_to = -1
        self._fittings, self._nodes = np.empty(0, FITTING), np.empty(0, NODE)

    def stand(self, train: TrainSnapshot, pending_s: float) -> None:
        self.poses = stand_cars(train.bogie_position_m, train.bogie_forward, train.speed_mps, train.roll_r, pending_s)
        self._rolled_m = train.rolled_m + train.speed_mps * pending_s

    def placements(self, scene: Scene, hidden_car: int = -1) -> Records:
        if self._fitted_to != len(scene.rigged):
            self._fit(scene)
        return place_shapes(self.poses, self._fittings, self._nodes, self._rolled_m, hidden_car)

    def _fit(self, scene: Scene) -> None:
        """Cars whose shapes are not loaded yet are left out."""
        loaded = {each.file: scene.rigged[each.file] for each in self.wanted if each.file in scene.rigged}
        counts = {file: len(rig.nodes) for file, (_, rig) in loaded.items()}
        first_node = dict(zip(counts, np.cumsum([0, *counts.values()]).tolist(), strict=False))
        radii_m = [[max(m, _SMALLEST_WHEEL_M) for m in (car.wheel_radius_m, car.driver_radius_m)] for car in self.cars]
        rows = [
            (car, loaded[shape.file][0], first_node[shape.file], counts[shape.file], shape.offset_m, *radii_m[car])
            for car, shape in self._shapes
            if shape.file in loaded
        ]
        self._fittings, self._nodes = np.array(rows, FITTING), joined([rig.nodes for _, rig in loaded.values()], NODE)
        self._fitted_to = len(scene.rigged)
