"""Turns a train's snapshot into placements, lamps and smoke, from tables that change only with its make-up."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from common.arrays import Records
from simulator.snapshot import CarLook, TrainSnapshot
from viewer3d.scene import Scene, joined
from viewer3d.trains.car_viewers import CarShape, shapes_of
from viewer3d.trains.lamp_tables import lamp_tables
from viewer3d.trains.lamps import shine
from viewer3d.trains.loading import unlit, wanted_for
from viewer3d.trains.posing import FITTING, place_shapes, stand_cars
from viewer3d.trains.rig import NODE
from viewer3d.trains.smoke import Smoke, emit
from viewer3d.trains.vents import vents_of
from viewer3d.wanted import Wanted

_SMALLEST_WHEEL_M = 0.05


class Fittings:
    """Some shapes on the cars of a train, less those that are not loaded yet, and how far each part has moved."""

    def __init__(self, cars: Sequence[CarLook], shapes: Sequence[tuple[int, CarShape]], scene: Scene) -> None:
        loaded = {shape.file: scene.rigged[shape.file] for _, shape in shapes if shape.file in scene.rigged}
        counts = {file: len(rig.nodes) for file, (_, rig) in loaded.items()}
        first_node = dict(zip(counts, np.cumsum([0, *counts.values()]).tolist(), strict=False))
        rows = []
        for car, (file, _, offset_m, scale, sinks_m) in shapes:
            if file in loaded:
                radii_m = (max(m, _SMALLEST_WHEEL_M) for m in (cars[car].wheel_radius_m, cars[car].driver_radius_m))
                rows.append((car, loaded[file][0], first_node[file], counts[file], offset_m, scale, sinks_m, *radii_m))
        self.rows, self.nodes = np.array(rows, FITTING), joined([rig.nodes for _, rig in loaded.values()], NODE)
        self.shares = np.full(len(rows) + self.rows["nodes"].sum(), np.nan)
        self._files = [shape.file for _, shape in shapes if shape.file in loaded]

    def renumber(self, scene: Scene, instead: Mapping[str, Wanted]) -> None:
        """Loading any shape may move these among the scene's models. `instead` are drawn once they are loaded."""
        swaps = {file: other.file for file, other in instead.items() if other.file in scene.rigged}
        self.rows["model"] = [scene.rigged[swaps.get(file, file)][0] for file in self._files]


class TrainViewer:
    """Each frame, `stand` it, and if it is near enough to see, `fit` it and ask for what is to be drawn."""

    def __init__(self, cars: tuple[CarLook, ...], smoked_until_s: float = -math.inf) -> None:
        self.cars, self.smoked_until_s = cars, smoked_until_s
        self.wanted = self._own = wanted_for(cars)
        self._shapes = [(car, shape) for car, look in enumerate(cars) for shape in shapes_of(look)]
        self._length_m = sum(car.size_m[2] for car in cars)
        self._fitted_for, self._loaded = (-1, False), -1
        self._fitted_at_s = -math.inf
        self._fittings = Fittings(cars, (), Scene())
        self._poses: Records | None = None
        self._interior: tuple[int, Fittings] | None = None

    def stand(self, train: TrainSnapshot, pending_s: float) -> None:
        self._train, self._pending_s, self._poses = train, pending_s, None

    @property
    def poses(self) -> Records:
        if self._poses is None:
            train = self._train
            tables = train.bogie_position_m, train.bogie_forward, train.speed_mps, train.roll_r
            self._poses = stand_cars(*tables, self._pending_s)
        return self._poses

    def least_distance_m(self, x_m: float, z_m: float) -> float:
        """No part of the train is nearer than this."""
        bogies, middle = self._train.bogie_position_m, len(self.cars) // 2
        return math.hypot(bogies.item(middle, 0, 0) - x_m, bogies.item(middle, 0, 2) - z_m) - self._length_m

    def fit(self, scene: Scene, clock_s: float) -> None:
        self._elapsed_s, self._fitted_at_s = min(abs(clock_s - self._fitted_at_s), 1e3), clock_s
        self._rolled_m = self._train.rolled_m + self._train.speed_mps * self._pending_s
        is_parked = not self._train.doings["manned"][0]
        if self._fitted_for == (len(scene.rigged), is_parked):
            return
        self._fitted_for, self._interior = (len(scene.rigged), is_parked), None
        if self._loaded != (loaded := sum(each.file in scene.rigged for each in self._own)):
            self._loaded = loaded
            self._build_tables(scene)
        parked = (shape for _, shape in self._shapes if is_parked and shape.file in scene.rigged)
        dark = {shape.file: unlit(shape) for shape in parked if scene.rigged[shape.file][1].lights_up}
        self.wanted = self._own.union(dark.values())
        self._fittings.renumber(scene, dark)

    def _build_tables(self, scene: Scene) -> None:
        self._fittings = Fittings(self.cars, self._shapes, scene)
        bodies = dict(reversed(self._shapes))
        rigs = [scene.rigged.get(bodies[car].file) if car in bodies else None for car in range(len(self.cars))]
        landmarks = [each[1].landmarks if each else None for each in rigs]
        self._lamps, self._states = lamp_tables(self.cars, landmarks)
        self._levels = np.full(len(self._lamps), np.nan)
        self._vents = vents_of(self.cars, landmarks, self.smoked_until_s)

    def placements(self, hidden_car: int = -1, *, wipes: bool = False) -> Records:
        return self._placed(self._fittings, hidden_car, wipes)

    def interior(self, car: int, scene: Scene) -> Records | None:
        """None if the car has none, or it is not loaded yet."""
        inside = self.cars[car].interior
        if not inside or inside.shape not in scene.rigged:
            return None
        if not self._interior or self._interior[0] != car:
            shape = CarShape(inside.shape, scale=(1.0, 1.0, inside.stretch))
            self._interior = car, Fittings(self.cars, [(car, shape)], scene)
        return self._placed(self._interior[1], -1, False)

    def lamps(self, surroundings: Records, hidden_car: int = -1, *, is_players: bool) -> tuple[Records, Records]:
        """Glows, and beams."""
        tables = self.poses, self._train.doings, self._lamps, self._states, self._levels
        return shine(surroundings, *tables, self._elapsed_s, hidden_car, is_players)

    def add_smoke(self, surroundings: Records, smoke: Smoke) -> None:
        if len(self._vents):
            motion = self.poses, self._train.doings, self._train.speed_mps, self._rolled_m
            emit(surroundings, smoke.ring, smoke.puffs, self._vents, *motion)
            self.smoked_until_s = self._fitted_at_s

    def _placed(self, fittings: Fittings, hidden_car: int, wipes: bool) -> Records:
        tables = self.poses, self._train.doings, self._rolled_m, fittings.rows, fittings.nodes, fittings.shares
        return place_shapes(*tables, self._elapsed_s, hidden_car, wipes)
