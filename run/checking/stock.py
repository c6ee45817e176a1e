"""Checks of trains: consists, and each vehicle's figures, shapes, cab and sounds."""

import functools
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from common.warnings_log import collecting, warn_missing
from demo.standins import VEHICLES
from msts.consist import Consist, read_consist
from msts.content import Content
from msts.lookup import files_in
from msts.stock_reader import read_vehicle
from physics.cars import Locomotive, TrainCar
from physics.library import load_car
from run.checking.causes import PHYSICS
from run.checking.jobs import Job
from run.checking.scenery import check_shape, check_texture
from run.checking.sounds import named_sounds
from simulator.trains.formation import Depot
from viewer3d.cabs.sources import cab_sources, find_picture, find_view_picture


def check_trains(folder: Path, content: Content) -> Iterator[Job]:
    """`folder` is an install's `TRAINS`."""
    yield from (Job(check_consist, file, (content,)) for file in files_in(folder, "CONSISTS", ".con"))
    yield from (_vehicle(file, content) for file in _vehicle_files(folder, "TRAINSET", set()))


def _vehicle_files(base: Path, folder: str, seen: set[Path]) -> Iterator[Path]:
    """At any depth. `seen` stops a link that leads round in a circle."""
    for each in files_in(base, folder, ""):
        if not each.is_dir():
            yield from [each] if each.suffix.lower() in (".eng", ".wag") else []
        elif each.name.casefold() != "openrails" and (real := each.resolve()) not in seen:
            seen.add(real)
            yield from _vehicle_files(each, ".", seen)


def check_consist(file: Path, content: Content) -> Iterator[Job]:
    return vehicles_of(read_consist(file), file, content)


def vehicles_of(consist: Consist, named_in: Path, content: Content) -> Iterator[Job]:
    _depot(content).formation(consist, named_in)
    files = map(content.in_roots, dict.fromkeys(car.reference for car in consist.cars))
    return (_vehicle(file, content) for file in files if file)


def check_vehicle(file: Path, content: Content) -> Iterator[Job]:
    read_vehicle(file)
    yield Job(check_figures, file, cause=PHYSICS)
    with collecting():
        car = load_car(file)
    yield from _shapes(car, file, content)
    engine = car.engine if isinstance(car, Locomotive) else None
    sounds = car.wagon.sound, engine.sound if engine else "", *(seat.sound for seat in car.wagon.seats)
    yield from named_sounds(sounds, file, content, "wagon")
    if engine and (engine.cab_view or car.wagon.cab_3d.shape):
        yield from _cab(file, content)


def check_figures(file: Path) -> None:
    load_car(file)


@functools.cache
def _depot(content: Content) -> Depot:
    return Depot(content, electrified=False)


def _vehicle(file: Path, content: Content) -> Job:
    """The same job whichever route runs it."""
    return Job(check_vehicle, file, (replace(content, route=content.roots[0] / "TRAINS"),))


def _shapes(car: TrainCar, file: Path, content: Content) -> Iterator[Job]:
    wagon = car.wagon
    loads = [each.shape for each in wagon.freight_anims[-1:]]
    loads += [each.shape for each in (*wagon.fixed_loads, *wagon.bulk_loads)]
    instead = dict.fromkeys(loads, "leaving out the load")
    instead[wagon.inside.shape if wagon.inside else ""] = "using the interior of the demo's coach"
    instead[wagon.shape] = "drawing one of the demo's vehicles"
    for name in filter(None, instead):
        if shape := car.beside(name):
            yield Job(check_shape, shape, (shape.parent, *(root / "GLOBAL" / "TEXTURES" for root in content.roots)))
        else:
            warn_missing(name, instead[name], used_by=file)


def _cab(file: Path, content: Content) -> Iterator[Job]:
    sources = cab_sources(file, content.demo / VEHICLES["diesel"])
    if sources.is_stand_in:
        return
    if sources.solid:
        shape = sources.solid.shape
        yield Job(check_shape, shape, (shape.parent, shape.parent.parent))
    for flat in filter(None, (sources.flat, sources.rear)):
        folder = flat.file.parent
        for light in flat.lights:
            views = (find_view_picture(folder, view.picture, light) for view in flat.cab.views)
            controls = (find_picture(folder, control.graphic, light) for control in flat.cab.controls)
            yield from (Job(check_texture, picture) for picture in (*views, *controls) if picture)
