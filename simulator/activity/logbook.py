"""Takes down, once a second, how the player's train is driven: its speeding, its jolts and the fuel that it burns."""

from typing import TYPE_CHECKING

import msgspec

from common.units import KMH

if TYPE_CHECKING:
    from simulator.trains.train import Train

STORES = {"diesel": "fuel_m3", "coal": "coal_kg", "water": "water_kg"}
"""Where an engine's row keeps each supply."""

_TOLERANCE_MPS = 3 * KMH
_HARSH_MPS2 = 1.3
"""Standing passengers lose their footing at about this rate."""
_JOLT_MPS3 = 1.0
_FUEL_EVERY_S = 5


class Logbook(msgspec.Struct):
    seconds: int = 0
    distance_m: float = 0.0
    speeding_s: int = 0
    worst_excess_mps: float = 0.0
    harsh_s: int = 0
    jolts: int = 0
    passed_at_danger: int = 0
    early_departures: int = 0
    used: list[float] = msgspec.field(default_factory=lambda: [0.0] * len(STORES))
    """Cubic metres of diesel, and kilograms of coal and of water."""
    refuelled: bool = False
    """Since the fuel was last measured."""
    cars: list[int] = []
    stores: list[float] = []
    speed_mps: float = 0.0
    acceleration_mps2: float = 0.0

    def note(self, train: "Train", limit_mps: float) -> None:
        speed_mps = train.speed_mps
        if train.car_ids != self.cars:  # Another train, or a new make-up: what changed was not driving.
            self.cars, self.speed_mps, self.stores = list(train.car_ids), speed_mps, []
        if self.seconds % _FUEL_EVERY_S == 0:
            self._note_fuel(train)
        self.seconds += 1
        self.distance_m += abs(speed_mps)
        if (excess_mps := abs(speed_mps) - limit_mps) > _TOLERANCE_MPS:
            self.speeding_s += 1
            self.worst_excess_mps = max(self.worst_excess_mps, excess_mps)
        acceleration_mps2 = speed_mps - self.speed_mps
        self.harsh_s += abs(acceleration_mps2) > _HARSH_MPS2
        self.jolts += abs(acceleration_mps2 - self.acceleration_mps2) > _JOLT_MPS3
        self.speed_mps, self.acceleration_mps2 = speed_mps, acceleration_mps2

    def _note_fuel(self, train: "Train") -> None:
        stores = [sum(train.dynamics.engines[name].tolist(), 0.0) for name in STORES.values()]
        changes = [now - before for now, before in zip(stores, self.stores or stores, strict=True)]
        self.used = [used - min(change, 0.0) for used, change in zip(self.used, changes, strict=True)]
        self.stores, self.refuelled = stores, max(changes) > 0
