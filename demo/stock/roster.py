"""Which model and figures make each vehicle, which vehicles make each train, and the writing of `TRAINS`."""

from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from common.units import MPH
from demo.folder import prepared, save_model
from demo.standins import VEHICLES
from demo.stock import carriages, diesel, figures, steam, wagons
from msts.consist import Consist, ConsistCar, write_consist
from msts.stock_writer import write_vehicle

TREAD_M = 0.05
"""Where wheels touch the rail in a shape: its origin is put 0.275 m above the track's line, and the rail is 0.325 m."""

_ROSTER = {
    "diesel": (diesel.diesel, figures.DIESEL),
    "electric": (carriages.unit_motor, figures.UNIT_MOTOR),
    "unit_trailer": (carriages.unit_trailer, figures.UNIT_TRAILER),
    "steam": (steam.engine, figures.STEAM),
    "tender": (steam.tender, figures.TENDER),
    "coach": (carriages.coach, figures.COACH),
    "hopper": (wagons.hopper, figures.HOPPER),
    "van": (wagons.van, figures.VAN),
    "tank": (wagons.tank, figures.TANK),
}

# By file name: the name shown, the top speed in mph, and the vehicles from the front. "-" turns one round.
_TRAINS = {
    "footplate_passenger": ("Class 37 and five coaches", 90, ["diesel", *["coach"] * 5]),
    "footplate_goods": ("Class 37 and mixed goods", 60, ["diesel", *["van"] * 2, *["hopper"] * 4, *["tank"] * 3]),
    "footplate_unit": ("Class 309 electric unit", 100, ["electric", "unit_trailer", "unit_trailer", "-electric"]),
    "footplate_steam": ("Britannia and six coaches", 75, ["steam", "tender", *["coach"] * 6]),
    "footplate_light": ("Class 37, light engine", 60, ["diesel"]),
    "footplate_branch": ("Britannia and three coaches", 60, ["steam", "tender", *["coach"] * 3]),
}


def write_trains(root: Path) -> None:
    for kind, (modelled, vehicle) in _ROSTER.items():
        file = root / VEHICLES[kind]
        shape = file.with_suffix(".s")
        save_model(shape, file.parent, modelled(), TREAD_M)
        write_vehicle(file, replace(vehicle, wagon=replace(vehicle.wagon, shape=shape.name)))
    for stem, (name, speed_mph, kinds) in _TRAINS.items():
        cars = tuple(_car(kind, uid) for uid, kind in enumerate(kinds))
        write_consist(prepared(root / "TRAINS" / "CONSISTS" / f"{stem}.con"), Consist(name, cars, speed_mph * MPH))


def _car(kind: str, uid: int) -> ConsistCar:
    file = PurePosixPath(VEHICLES[kind.removeprefix("-")])
    return ConsistCar(file.stem, file.parent.name, file.suffix == ".eng", kind.startswith("-"), uid)
