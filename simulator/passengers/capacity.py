"""What cars can carry, and what it weighs. Passengers count in seats, mail in bags, and goods in tonnes."""

from collections.abc import Sequence

import numpy as np

from common.arrays import F64, I64
from common.units import TONNE
from physics.cars import TrainCar
from simulator.passengers.core.network import Cargo
from simulator.snapshot import CarLook

_UNIT_KG = np.array([80.0, 15.0, TONNE, TONNE, TONNE])

_SEATS_PER_M, _MOST_SEATS = 3.0, 400
_BAGS_PER_COACH = 6
_GOODS = {"hopper": Cargo.BULK, "van": Cargo.GOODS, "tank": Cargo.LIQUID}
_GOODS_SHARE = 0.15
"""Of a wagon's mass. A train's engines were chosen for the mass that its files give, so that changes little."""
_LOADED_KGPM = 3000.0
"""A wagon whose file makes it heavier than this is taken to be full then, so its load never makes it stall."""


def capacities(cars: Sequence[TrainCar], looks: Sequence[CarLook], is_unit: bool = False) -> I64:
    """(cars, cargoes). In a train that `is_unit`, the engines have seats, whatever their files say."""
    table = np.zeros((len(cars), len(Cargo)), np.int64)
    for row, car, look in zip(table, cars, looks, strict=True):
        if car.wagon.passengers >= 1 or car.kind == "carriage" or look.interior or (is_unit and car.kind == "engine"):
            seats = car.wagon.passengers if car.wagon.passengers >= 1 else _SEATS_PER_M * car.size_m[2]
            row[Cargo.PASSENGERS], row[Cargo.MAIL] = min(seats, _MOST_SEATS), _BAGS_PER_COACH
        elif car.kind == "freight":
            row[_GOODS[look.kind]] = max(round(_GOODS_SHARE * car.mass_kg / TONNE), 1)
    return table


def loads_kg(cars: Sequence[TrainCar], table: I64, load: I64) -> F64:
    """For each car, beyond its file's mass, with a load spread evenly over those that can take it."""
    is_loaded = np.array([car.mass_kg > _LOADED_KGPM * car.length_m for car in cars])
    in_file_kg = is_loaded * TONNE * table[:, Cargo.BULK :].sum(axis=1)
    return np.asarray(table @ (_UNIT_KG * np.minimum(load / np.maximum(table.sum(axis=0), 1), 1)) - in_file_kg)
