"""Which model and figures make each vehicle, which vehicles make each train, and the writing of `TRAINS`."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from common.units import MPH
from demo.art import surfaces
from demo.folder import prepared, save_texture
from demo.models.model import SHADE_TEXTURE, Model, shape_of
from demo.standins import VEHICLES
from demo.stock import carriages, diesel, figures, saloon, steam, wagons
from demo.stock.equipment import TREAD_M
from demo.stock.finishes import TEXTURES
from msts.consist import Consist, ConsistCar, write_consist
from msts.shape_descriptor import ShapeDescriptor, write_shape_descriptor
from msts.shape_writer import write_shape
from msts.stock import Vehicle
from msts.stock_writer import write_vehicle

FILES: Mapping[str, str] = {
    **VEHICLES,
    "green_diesel": "TRAINS/TRAINSET/footplate_diesel/green.eng",
    "blue_coach": "TRAINS/TRAINSET/footplate_coach/blue.wag",
    "coal": "TRAINS/TRAINSET/footplate_wagons/coal.wag",
    "timber": "TRAINS/TRAINSET/footplate_wagons/timber.wag",
}
_ROSTER: Mapping[str, tuple[Callable[[], Model], Vehicle]] = {
    "diesel": (diesel.diesel, figures.DIESEL),
    "green_diesel": (partial(diesel.diesel, diesel.GREEN), figures.DIESEL),
    "electric": (carriages.unit_motor, figures.UNIT_MOTOR),
    "unit_trailer": (carriages.unit_trailer, figures.UNIT_TRAILER),
    "steam": (steam.engine, figures.STEAM),
    "tender": (steam.tender, figures.TENDER),
    "coach": (carriages.coach, figures.COACH),
    "blue_coach": (partial(carriages.coach, carriages.BLUE_AND_GREY), figures.COACH),
    "hopper": (wagons.hopper, figures.HOPPER),
    "van": (wagons.van, figures.VAN),
    "tank": (wagons.tank, figures.TANK),
    "coal": (wagons.coal, figures.COAL),
    "timber": (wagons.timber, figures.TIMBER),
}
# The shapes that those vehicles name besides their own, by the vehicle that each lies beside.
_CONTENTS: Mapping[str, tuple[str, Callable[[], Model]]] = {
    "coach": (figures.COACH_INTERIOR, partial(saloon.interior, saloon.OPEN, saloon.TIMBER)),
    "unit_trailer": (figures.TRAILER_INTERIOR, partial(saloon.interior, saloon.OPEN, saloon.LAMINATE)),
    "electric": (figures.MOTOR_INTERIOR, partial(saloon.interior, saloon.MOTOR, saloon.LAMINATE)),
    "tender": (figures.TENDER_COAL, steam.tender_coal),
}

# By file name: the name shown, the top speed in mph, and the vehicles from the front. "-" turns one round.
_TRAINS = {
    "footplate_passenger": ("Class 37 and five coaches", 90, ["diesel", *["coach"] * 5]),
    "footplate_goods": ("Class 37 and mixed goods", 60, ["diesel", *["van"] * 2, *["hopper"] * 4, *["tank"] * 3]),
    "footplate_unit": ("Class 309 electric unit", 100, ["electric", "unit_trailer", "unit_trailer", "-electric"]),
    "footplate_steam": ("Britannia and six coaches", 75, ["steam", "tender", *["coach"] * 6]),
    "footplate_light": ("Class 37, light engine", 60, ["diesel"]),
    "footplate_branch": ("Britannia and three coaches", 60, ["steam", "tender", *["coach"] * 3]),
    "footplate_express": ("Class 37 and seven blue and grey coaches", 90, ["green_diesel", *["blue_coach"] * 7]),
    "footplate_local": ("Class 309 two-car unit", 100, ["electric", "-electric"]),
    "footplate_stopper": ("Class 37 and two coaches", 75, ["diesel", *["blue_coach"] * 2]),
    "footplate_shunt": ("Class 37 and three wagons", 45, ["diesel", "van", "coal", "tank"]),
    "footplate_stone": ("Class 37 and ten stone hoppers", 60, ["diesel", *["hopper"] * 10]),
    "footplate_mixed": (
        "Class 37, timber and coal",
        60,
        ["green_diesel", *["timber"] * 3, *["coal"] * 3, *["van"] * 2],
    ),
}


def write_trains(root: Path) -> None:
    textures: set[Path] = set()
    for kind, (modelled, vehicle) in _ROSTER.items():
        file = root / FILES[kind]
        shape = file.with_suffix(".s")
        textures |= _save(shape, modelled())
        write_vehicle(file, replace(vehicle, wagon=replace(vehicle.wagon, shape=shape.name)))
    for kind, (name, modelled) in _CONTENTS.items():
        textures |= _save((root / FILES[kind]).with_name(name), modelled())
    painters = {**TEXTURES, SHADE_TEXTURE: surfaces.soft_shadow}
    for file in textures:
        save_texture(file, painters[file.name]())
    for stem, (name, speed_mph, kinds) in _TRAINS.items():
        cars = tuple(_car(kind, uid) for uid, kind in enumerate(kinds))
        write_consist(prepared(root / "TRAINS" / "CONSISTS" / f"{stem}.con"), Consist(name, cars, speed_mph * MPH))


def _save(file: Path, model: Model) -> set[Path]:
    """Writes a shape and its sheet. Returns the other textures that it needs, which shapes share."""
    sheet = file.with_suffix(".ace")
    shape = shape_of(model, sheet.name, TREAD_M)
    primitives = [primitive for level in shape.lod_controls[0] for primitive in level.primitives]
    write_shape(prepared(file), shape)
    lit_at_night = any(primitive.sub_object for primitive in primitives)
    write_shape_descriptor(file.with_suffix(".sd"), ShapeDescriptor(night_sub_object=lit_at_night))
    save_texture(sheet, model.sheet.image())
    return {file.with_name(str(primitive.material.texture)) for primitive in primitives} - {sheet}


def _car(kind: str, uid: int) -> ConsistCar:
    file = PurePosixPath(FILES[kind.removeprefix("-")])
    return ConsistCar(file.stem, file.parent.name, file.suffix == ".eng", kind.startswith("-"), uid)
