"""Turns a consist into cars, whatever is missing from it.

A vehicle that is missing or broken becomes the demo's nearest kind, guessed from its name and its neighbours. A train
with no engine is given one, and a consist that cannot be read becomes a short train of the demo's.
"""

import math
from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec

from common.errors import ContentError
from common.warnings_log import warn, warn_missing, warn_unusable
from demo.standins import VEHICLES
from msts.consist import Consist, ConsistCar, read_consist
from msts.content import Content
from msts.stock import Vehicle
from msts.vehicle_guesses import guess_kinds, wagon_kind
from physics.cars import Locomotive, TrainCar
from physics.library import CarLibrary, load_car
from simulator.snapshot import CarLook, Interior
from simulator.trains.contents import interior_of, loads_of

_STAND_IN_TRAIN = ("diesel", "coach", "coach", "coach", "coach")


class Formation(msgspec.Struct, frozen=True):
    """Cars from front to rear."""

    name: str
    cars: tuple[TrainCar, ...]
    flipped: tuple[bool, ...]
    looks: tuple[CarLook, ...]
    max_speed_mps: float = math.inf
    car_ids: tuple[int, ...] = ()
    """The numbers by which an activity knows the cars; -1 for one that it cannot name. Empty if it knows none."""

    @property
    def length_m(self) -> float:
        return sum(car.length_m for car in self.cars)

    @property
    def has_engine(self) -> bool:
        return any(isinstance(car, Locomotive) for car in self.cars)

    def front_part(self, cars: int) -> "Formation":
        parts = self.cars[:cars], self.flipped[:cars], self.looks[:cars]
        return Formation(self.name, *parts, self.max_speed_mps, self.car_ids[:cars])


class Depot:
    """Supplies the cars of a content folder, reading each file once."""

    def __init__(self, content: Content, *, electrified: bool) -> None:
        self._demo, self._electrified = content.demo, electrified
        self._find = content.in_roots
        self._library = CarLibrary(find=content.in_roots)
        self._stand_ins: dict[str, TrainCar] = {}
        self._looks: dict[TrainCar, CarLook] = {}

    def player_train(self, file: Path | None) -> Formation:
        """Always has an engine. None gives the stand-in train."""
        try:
            if file:
                return self.with_engine(self.formation(read_consist(file), file), file)
        except ContentError as error:
            warn_unusable(error, "using a train of the demo's")
        cars = [(self._stand_in(kind), False) for kind in _STAND_IN_TRAIN]
        return self._formed("Stand-in train", cars, math.inf, range(len(cars)))

    def formation(self, consist: Consist, named_in: Path) -> Formation:
        kinds = guess_kinds(consist, electrified=self._electrified)
        cars = [(self._car(car, kind, named_in), car.flipped) for car, kind in zip(consist.cars, kinds, strict=True)]
        return self._formed(consist.name, cars, consist.max_speed_mps or math.inf, [car.uid for car in consist.cars])

    def _formed(
        self, name: str, cars: Sequence[tuple[TrainCar, bool]], max_speed_mps: float, car_ids: Iterable[int]
    ) -> Formation:
        vehicles, flipped = zip(*cars, strict=True)
        looks = tuple(self._look(car, name) for car in vehicles)
        return Formation(name, vehicles, flipped, looks, max_speed_mps, tuple(car_ids))

    def _look(self, car: TrainCar, train: str) -> CarLook:
        if car not in self._looks:
            if car.source and not car.shape_file:
                warn_missing(car.shape or "The shape", "drawing one of the demo's vehicles", used_by=car.source)
            shape = str(self._stand_in(_kind_of(car, train)).shape_file)
            self._looks[car] = look_of(car, shape, interior_of(car, self._stand_in), train)
        return self._looks[car]

    def _car(self, entry: ConsistCar, kind: str, named_in: Path) -> TrainCar:
        try:
            return self._library.load(entry)
        except ContentError as error:
            instead = f"using the demo's {kind.replace('_', ' ')}"
            if self._find(entry.reference):
                warn_unusable(error, instead)
            else:
                warn_missing(entry.reference, instead, used_by=named_in)
            return self._stand_in(kind)

    def with_engine(self, formation: Formation, file: Path) -> Formation:
        if formation.has_engine:
            return formation
        warn(file, "the consist has no engine; adding the demo's diesel")
        cars = [(self._stand_in("diesel"), False), *zip(formation.cars, formation.flipped, strict=True)]
        return self._formed(formation.name, cars, formation.max_speed_mps, (-1, *formation.car_ids))

    def _stand_in(self, kind: str) -> TrainCar:
        if kind not in self._stand_ins:
            self._stand_ins[kind] = load_car(self._demo / VEHICLES[kind])
        return self._stand_ins[kind]


def look_of(car: TrainCar, stand_in_shape: str, interior: Interior | None = None, train: str = "") -> CarLook:
    """The name of its `train` tells what a wagon carries, if nothing of its own does."""
    return CarLook(
        car.car_class,
        car.name,
        str(car.shape_file or stand_in_shape),
        stand_in_shape,
        car.size_m,
        car.wheel_radius_m,
        car.driver_radius_m,
        tuple(loads_of(car)),
        car.eye_m,
        str(car.source or ""),
        Vehicle(car.wagon, car.engine if isinstance(car, Locomotive) else None),
        _kind_of(car, train),
        interior,
    )


def _kind_of(car: TrainCar, train: str) -> str:
    if car.kind == "engine":
        return car.car_class if car.car_class in VEHICLES else "diesel"
    if car.kind == "freight":
        hints = car.name, *(each.supply for each in car.intakes), *(each.shape for each in car.wagon.freight_anims)
        guess = wagon_kind(" ".join(hints)) or wagon_kind(train)
        return guess if guess in ("hopper", "tank") else "van"
    return "tender" if car.kind == "tender" else "coach"
