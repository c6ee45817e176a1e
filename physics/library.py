"""Turns the vehicles that a consist names into `TrainCar`s, reading each file once.

A vehicle is its `.eng` or `.wag`; failing that, a file of a plug-in's own kind; failing that, a car that the plug-in
named like its folder builds in code. Plug-ins are `TrainCar` classes in the entry point group `footplate.cars`.
"""

import functools
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from common.errors import ContentError
from common.warnings_log import warn, warn_unusable
from msts.cab_file import read_cab
from msts.consist import ConsistCar
from msts.lookup import find_file
from msts.stock import Engine, Wagon
from msts.stock_reader import read_vehicle
from physics.cars import CabCar, DieselLocomotive, ElectricLocomotive, Locomotive, SteamLocomotive, TrainCar

ENTRY_POINT_GROUP = "footplate.cars"

_ENGINE_CLASSES: dict[str, type[Locomotive]] = {
    "diesel": DieselLocomotive,
    "electric": ElectricLocomotive,
    "steam": SteamLocomotive,
    "control": CabCar,
}


def load_car(file: Path) -> TrainCar:
    vehicle = read_vehicle(file)
    engine = vehicle.engine
    if engine is None:
        if file.suffix.lower() != ".eng":
            return TrainCar(vehicle.wagon, file)
        engine = Engine()
    kind = engine.kind.lower()
    if kind not in _ENGINE_CLASSES:
        kind = "steam" if engine.steam.bore_m else "diesel"
        warn(file, f"the Engine block or its Type is missing or unknown; taking it for a {kind} engine")
    return _ENGINE_CLASSES[kind](_with_cab_eye(vehicle.wagon, engine, file), engine, file)


def _with_cab_eye(wagon: Wagon, engine: Engine, file: Path) -> Wagon:
    cab_view = find_file(file.parent, f"CABVIEW/{engine.cab_view}") if engine.cab_view else None
    if wagon.cab_eye_m or not cab_view:
        return wagon
    try:
        return replace(wagon, cab_eye_m=next((view.eye_m for view in read_cab(cab_view).views), ()))
    except ContentError as error:
        warn_unusable(error, "estimating where the driver sits")
        return wagon


class CarLibrary:
    def __init__(self, find: Callable[[str], Path | None]) -> None:
        """`find` gives the file for a reference from the top of an install, as `Content.in_roots` does."""
        self._find = find
        self._loaded: dict[str, TrainCar | ContentError] = {}

    def load(self, entry: ConsistCar) -> TrainCar:
        """Raises ContentError if the vehicle is missing or unusable."""
        key = entry.reference.casefold()
        if key not in self._loaded:
            try:
                file = self._find(entry.reference)
                self._loaded[key] = load_car(file) if file else self._from_plug_in(entry)
            except ContentError as error:
                self._loaded[key] = error
        car = self._loaded[key]
        if isinstance(car, ContentError):
            raise car
        return car

    def _from_plug_in(self, entry: ConsistCar) -> TrainCar:
        for name, kind in self._plug_ins.items():
            file = self._find(entry.reference.rpartition(".")[0] + kind.suffix) if kind.suffix else None
            try:
                if file:
                    return kind.parse(file)
                if name.casefold() == entry.folder.casefold() and (car := kind.build(entry.file)):
                    return car
            except ContentError:
                raise
            except Exception as error:
                raise ContentError(file or entry.reference, f"the plug-in {name} failed: {error!r}") from error
        raise ContentError(entry.reference, "the file is missing")

    @functools.cached_property
    def _plug_ins(self) -> dict[str, type[TrainCar]]:
        from importlib.metadata import entry_points  # slow to import, and most trains never need it

        found = {}
        for point in entry_points(group=ENTRY_POINT_GROUP):
            try:
                kind = point.load()
                if not issubclass(kind, TrainCar):
                    raise TypeError("it is not a TrainCar class")
                found[point.name] = kind
            except Exception as error:
                warn(point.value, f"the plug-in {point.name} cannot be loaded ({error}); going on without it")
        return found
