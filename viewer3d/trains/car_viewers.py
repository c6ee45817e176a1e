"""Chooses the shapes that draw a car, by the name of its class.

This is how physics stays free of rendering: a car only names its class. A package that adds a class may register a
`CarViewer` subclass under that name in the entry point group `footplate.car_viewers`.
"""

import functools
from importlib.metadata import entry_points
from typing import NamedTuple

from common.warnings_log import warn
from simulator.snapshot import CarLook

_GROUP = "footplate.car_viewers"
_BUILT_IN = ("wagon", "diesel", "electric", "steam")


class CarShape(NamedTuple):
    file: str
    stand_in: str = ""
    """Drawn if `file` is broken."""
    offset_m: tuple[float, float, float] = (0.0, 0.0, 0.0)


class CarViewer:
    def shapes(self, look: CarLook) -> list[CarShape]:
        """Parts of any of them that bear the MSTS names of bogies and wheels move as such."""
        return [
            CarShape(look.shape, look.stand_in_shape),
            *(CarShape(load.shape, "", load.offset_m) for load in look.loads),
        ]


def shapes_of(look: CarLook) -> list[CarShape]:
    return _viewer_for(look.car_class).shapes(look)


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
