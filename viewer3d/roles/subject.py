"""What the roles are shown of the railway: its trains as things to stand on and beside, and the ground round them.

A car's own frame has X to its right, Y up and Z forward. The front of the player's train is the way its driver faces.
"""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from common.arrays import F64, Records
from physics.records import STANDING_MPS
from simulator.queries import Ask
from simulator.snapshot import CarLook, Snapshot, TrainSnapshot

_ABOVE_GROUND_M = 0.9
_LOWEST_ROOF_M = 3.0
"""Ground that is further than this above the rails is a tunnel's roof."""


class Rake:
    """One train. A car's rank is its place from the front, which is its index unless the driver has changed ends."""

    def __init__(self, train: TrainSnapshot, poses: Records, cab: int = -1, turned: bool = False) -> None:
        self.id, self.cars, self.last = train.id, train.cars, len(train.cars) - 1
        self.origins: F64 = poses["origin"]
        self._rotations: F64 = poses["rotation"]
        self._speeds_mps = train.speed_mps
        self._way = 1 if cab < 0 else self._towards_car_0(cab) * (-1 if turned else 1)

    def rank(self, car: int) -> int:
        """It also turns a rank back into a car. One beyond an end is taken as that end."""
        car = min(max(car, 0), self.last)
        return car if self._way > 0 else self.last - car

    def forward(self, car: int) -> int:
        """1 if the car's own front is towards the front of the train, and otherwise -1."""
        return self._way * self._towards_car_0(car)

    def point(self, car: int, local_m: tuple[float, float, float]) -> F64:
        return np.asarray(self.origins[car] + self._rotations[car] @ local_m)

    def local(self, car: int, point_m: F64) -> F64:
        return np.asarray((point_m - self.origins[car]) @ self._rotations[car])

    def heading_r(self, car: int, way: int = 1) -> float:
        """Towards the car's own front, or with -1 its rear."""
        x, _, z = self._rotations[car, :, 2].tolist()
        return math.atan2(way * x, way * z)

    def rise(self, car: int, yaw_r: float) -> float:
        """How far the floor tilts the view of somebody who faces that way in the car."""
        across, _, along = self._rotations[car, 1].tolist()
        return float(along * math.cos(yaw_r) + across * math.sin(yaw_r))

    def is_standing(self, car: int) -> bool:
        return bool(abs(self._speeds_mps[car]) < STANDING_MPS)

    def nearest(self, point_m: F64) -> tuple[float, int]:
        """How far it is to the middle line of the nearest car, and which that is."""
        offsets_m, forwards = point_m - self.origins, self._rotations[:, :, 2]
        half_m = np.array([look.size_m[2] / 2 for look in self.cars])
        along_m = np.clip((offsets_m * forwards).sum(axis=1), -half_m, half_m)
        away_m = np.linalg.norm(offsets_m - along_m[:, None] * forwards, axis=1)
        return float(away_m.min()), int(away_m.argmin())

    def _towards_car_0(self, car: int) -> int:
        along = self.origins[max(car - 1, 0)] - self.origins[min(car + 1, self.last)]
        return -1 if along @ self._rotations[car, :, 2] < 0 else 1


class Subject:
    def __init__(
        self,
        snapshot: Snapshot,
        poses: Mapping[int, Records],
        ground_height_m: Callable[[float, float], float],
        ask: Ask,
        aspect: float,
    ) -> None:
        """The ground is at minus infinity where none is loaded."""
        self.cab, self.ground_height_m, self.ask, self.aspect = snapshot.cab, ground_height_m, ask, aspect
        self._trains, self._poses = snapshot.trains, poses
        own = snapshot.trains[self.cab.train]
        self.own = Rake(own, poses[own.id], self.cab.car, self.cab.turned)

    @property
    def driven(self) -> CarLook:
        return self.own.cars[self.cab.car]

    @property
    def ids(self) -> list[int]:
        return [train.id for train in self._trains]

    def rake(self, id_: int | None) -> Rake | None:
        if id_ == self.own.id:
            return self.own
        return next((Rake(train, self._poses[train.id]) for train in self._trains if train.id == id_), None)

    def nearest(self, point_m: F64) -> tuple[float, Rake, int]:
        """Of all trains."""
        rakes = filter(None, map(self.rake, self.ids))
        found = ((away_m, rake, car) for rake in rakes for away_m, car in [rake.nearest(point_m)])
        return min(found, key=lambda each: each[0])

    def is_in_tunnel(self, on_track_m: F64) -> bool:
        return bool(self.ground_height_m(on_track_m[0], on_track_m[2]) > on_track_m[1] + _LOWEST_ROOF_M)

    def above_ground(self, eye: F64) -> F64:
        floor_m = self.ground_height_m(eye[0], eye[2]) + _ABOVE_GROUND_M
        return eye if eye[1] >= floor_m else np.array([eye[0], floor_m, eye[2]])


class Berth(NamedTuple):
    """A place at one end of a car, which stays with that car when its train is parted or joined to another."""

    rake: Rake
    car: int
    end: int = 1
    """1 for the car's own front, -1 for its rear."""

    def found_again(self, subject: Subject, *, anywhere: bool = False) -> "Berth | None":
        """None if the car is out of sight or, unless `anywhere`, no longer in the player's train."""
        rake = subject.rake(self.rake.id)
        if rake and (rake.cars is self.rake.cars or rake.cars == self.rake.cars):
            return self._replace(rake=rake)
        _, rake, car = subject.nearest(self.rake.origins[self.car])
        is_same = rake.cars[car] == self.rake.cars[self.car] and (anywhere or rake is subject.own)
        return self._replace(rake=rake, car=car) if is_same else None
