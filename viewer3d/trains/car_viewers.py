"""Chooses the shapes that draw a car, by the name of its class.

This is how physics stays free of rendering: a car only names its class. A package that adds a class may register a
`CarViewer` subclass under that name in the entry point group `footplate.car_viewers`.
"""

import functools
from importlib.metadata import entry_points
from pathlib import PurePath
from typing import NamedTuple

from common.warnings_log import warn
from simulator.snapshot import CarLook, Load

_GROUP = "footplate.car_viewers"
_BUILT_IN = ("wagon", "diesel", "electric", "steam")


class CarShape(NamedTuple):
    file: str
    stand_in: str = ""
    """Drawn if `file` is broken."""
    offset_m: tuple[float, float, float] = (0.0, 0.0, 0.0)
    scale: tuple[float, float, float] = (1.0, 1.0, 1.0)
    sinks_m: float = 0.0
    """How far it goes down as the coal is burnt."""


class CarViewer:
    def shapes(self, look: CarLook) -> list[CarShape]:
        """Parts of any of them that bear the MSTS names of moving parts move as such."""
        return [CarShape(look.shape, look.stand_in_shape), *map(_shape_of_load, look.loads)]


def _shape_of_load(load: Load) -> CarShape:
    way = -1.0 if load.flipped else 1.0
    return CarShape(load.shape, "", load.offset_m, (way, 1.0, way), load.sinks_m)


def shapes_of(look: CarLook) -> list[CarShape]:
    return _viewer_for(look.car_class).shapes(look)


def has_own_shape(look: CarLook) -> bool:
    """If not, the places that its file gives for lamps and smoke are on some other body."""
    return look.shape != look.stand_in_shape or PurePath(look.file).parent == PurePath(look.shape).parent


@functools.cache
def _viewer_for(car_class: str) -> CarViewer:
    for entry in () if car_class in _BUILT_IN else entry_points(group=_GROUP, name=car_class):
        try:
            viewer: CarViewer = entry.load()()
        except Exception as error:
            warn(entry.value, f"this car viewer cannot be loaded ({error}); using the standard one")
        else:
            return viewer
    return CarViewer()
