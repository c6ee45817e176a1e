"""What a vehicle is: `TrainCar`, and its subclasses for engines. They describe; `physics.train` sets them moving.

    DieselLocomotive(Wagon(mass_kg=100e3, size_m=(3, 4.5, 17)), Engine(max_power_w=1.5e6, max_force_n=300e3))

Whatever a record leaves out is estimated, and whatever is absurd is repaired. A description never changes, so one
object serves for every car of its type. `physics.library` loads them from files; docs/extending.md adds new classes.
"""

import functools
import math
from collections.abc import Iterable
from pathlib import Path
from typing import ClassVar

from common.arrays import F64
from common.units import KMH
from msts.lookup import find_file
from msts.stock import Engine, Intake, Wagon
from physics.controls import Gauge
from physics.levers import Levers, levers_of
from physics.records import TICK_S, Motive, Row
from physics.repairs import Repairs, is_dummy, is_vacuum, repair_engine, repair_wagon
from physics.resistance import resistance_of

Point = tuple[float, float, float]

_KINDS = {"engine": "engine", "tender": "tender", "carriage": "carriage", "passenger": "carriage"}
_WIDEST_GAP_M = 0.6


class CarTick:
    """What a plug-in's `on_tick` sees of its car, and may set. Signed values are positive the way the cab faces."""

    seconds = TICK_S

    def __init__(self, car: Row, engine: Row | None, cab: Row) -> None:
        facing = int(cab["facing"])
        self.memory: F64 = car["memory"]
        """Four numbers of the car's own, saved with the train."""
        self.speed_mps = facing * float(car["speed_mps"])
        self.traction_n = facing * float(car["traction_n"])
        """At the rail in the last tick; against the motion under the dynamic brake."""
        self.wired = bool(car["wired"])
        self.throttle, self.reverser = float(cab["throttle"]), float(cab["reverser"])
        self.extra_force_n = facing * float(car["extra_force_n"])
        """Set it to push the car directly."""
        self.supply = float(engine["supply"]) if engine is not None else 0.0
        """Set it to the share of their force that the motors can have, 0 to 1."""


class TrainCar:
    car_class: ClassVar[str] = "wagon"
    """Chooses the viewer."""
    suffix: ClassVar[str] = ""
    """A plug-in's own kind of file, such as ".railcar", which `parse` reads."""
    initial_memory: ClassVar[tuple[float, float, float, float]] = (0.0, 0.0, 0.0, 0.0)

    def __init__(self, wagon: Wagon, source: Path | None = None) -> None:
        self.source = source
        self.name = wagon.name or self.car_class
        self.kind = "engine" if isinstance(self, Locomotive) else _KINDS.get(wagon.kind.lower(), "freight")
        self.repairs = Repairs(source or self.name, is_vacuum(wagon.brakes))
        self.wagon = wagon = repair_wagon(wagon, self.kind, self.repairs)
        self.shape = wagon.shape
        self.size_m: Point = (wagon.size_m[0], wagon.size_m[1], wagon.size_m[2])
        self.mass_kg, self.bogie_spacing_m = wagon.mass_kg, wagon.bogie_spacing_m
        self.wheel_radius_m = self.driver_radius_m = wagon.wheel_radius_m
        gaps_m = [min(max(each.r0_m[0], 0.0), _WIDEST_GAP_M) for each in wagon.couplings[-2:] if each.r0_m]
        self.length_m = self.size_m[2] + (sum(gaps_m) / len(gaps_m) if gaps_m else 0.0)
        """Over the couplers."""
        self.intakes = tuple(Intake(each.z_m, each.width_m, each.supply.lower()) for each in wagon.intakes)
        self.has_cab = False
        self.eye_m: Point | None = None
        self.max_speed_mps = math.inf
        self.davis, self.starting_n = resistance_of(wagon, self.kind, self._is_streamlined(), self.repairs)

    @classmethod
    def parse(cls, file: Path) -> "TrainCar":
        """For a plug-in with a `suffix`: the car that a file describes. Raises ContentError."""
        raise NotImplementedError

    @classmethod
    def build(cls, name: str) -> "TrainCar | None":
        """For a plug-in with no files: the car of that name, if it makes one."""
        return None

    def on_tick(self, tick: CarTick) -> None:
        """For a plug-in with behaviour of its own. Called before every tick, if it is overridden."""

    def gauges(self, memory: F64) -> tuple[Gauge, ...]:
        """For a plug-in with instruments of its own."""
        return ()

    @functools.cached_property
    def shape_file(self) -> Path | None:
        return self.beside(self.shape)

    def beside(self, reference: str) -> Path | None:
        """A file that the car's own names, if it is there."""
        return find_file(self.source.parent, reference) if self.source and reference else None

    def _is_streamlined(self) -> bool:
        return False


class Locomotive(TrainCar):
    """A car with controls. As it is, its motors always have power; the subclasses need fuel, a wire or steam."""

    car_class = "locomotive"
    motive: ClassVar[Motive] = Motive.PLAIN

    def __init__(self, wagon: Wagon, engine: Engine, source: Path | None = None) -> None:
        self.engine = engine
        super().__init__(wagon, source)
        kind = "control" if self.motive == Motive.NONE else self.motive.name.lower()
        self.is_dummy = kind != "steam" and is_dummy(engine, self.wagon)
        """A cab car in all but name. It is given power only where its train would otherwise have none."""
        self.engine = engine = repair_engine(engine, self.wagon, kind, self.repairs)
        self.levers: Levers = levers_of(engine, self.motive, self.repairs)
        self.name = engine.name or self.name
        self.driver_radius_m, self.max_speed_mps = engine.driver_radius_m, engine.max_speed_mps
        self.has_cab = bool(engine.cab_view or wagon.cab_eye_m)
        self.eye_m = self._eye_m()

    def _eye_m(self) -> Point:
        if len(eye_m := self.wagon.cab_eye_m) >= 3:
            return eye_m[0], eye_m[1], eye_m[2]
        if len(head_m := self.engine.head_out_m) >= 3:
            return head_m[0] / 2, head_m[1], head_m[2]
        return 0.7, 0.75 * self.size_m[1], self.size_m[2] * (-0.35 if self.motive == Motive.STEAM else 0.42)

    def _is_streamlined(self) -> bool:
        return self.engine.max_speed_mps > 190 * KMH


class DieselLocomotive(Locomotive):
    car_class = "diesel"
    motive = Motive.DIESEL


class ElectricLocomotive(Locomotive):
    car_class = "electric"
    motive = Motive.ELECTRIC


class SteamLocomotive(Locomotive):
    car_class = "steam"
    motive = Motive.STEAM


class CabCar(Locomotive):
    """Drives the engines of its train, and has none of its own."""

    car_class = "wagon"
    motive = Motive.NONE


def is_freight(cars: Iterable[TrainCar]) -> bool:
    """One wagon makes a train a freight, which keeps to a freight's limits."""
    return any(car.kind == "freight" for car in cars)
