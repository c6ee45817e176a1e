"""The worker's job that loads a car's shape, and the shapes that some cars want."""

from collections.abc import Iterable
from pathlib import Path

import msgspec

from common.cache import cached
from common.errors import ContentError
from common.warnings_log import warn_unusable
from msts.shape import read_shape
from simulator.snapshot import CarLook
from viewer3d.model import Model
from viewer3d.scenery.land import Setting
from viewer3d.scenery.shape_model import shape_model
from viewer3d.trains.car_viewers import shapes_of
from viewer3d.trains.rig import Rig, rig_of
from viewer3d.wanted import Rigged, Wanted, dressed


class _Vehicle(msgspec.Struct, frozen=True):
    model: Model
    rig: Rig


def wanted_for(looks: Iterable[CarLook]) -> frozenset[Wanted]:
    return frozenset(Wanted(shape.file, shape.stand_in, load_vehicle) for look in looks for shape in shapes_of(look))


def load_vehicle(setting: Setting, shape: str, stand_in: str) -> Rigged | None:
    """A load has no `stand_in`."""
    file = Path(shape)
    try:
        vehicle = _vehicle(file)
    except ContentError as error:
        warn_unusable(error, "drawing a stand-in vehicle" if stand_in else "left out")
        if not stand_in:
            return None
        file = Path(stand_in)
        vehicle = _vehicle(file)
    return Rigged(dressed(vehicle.model, setting, file), vehicle.rig)


@cached
def _vehicle(file: Path) -> _Vehicle:
    shape = read_shape(file)
    rig, node_of = rig_of(shape)
    return _Vehicle(shape_model(shape, node_of=node_of), rig)
