"""The worker's job that loads a car's shape, and the shapes that some cars want."""

from collections.abc import Iterable
from pathlib import Path

import msgspec

from common.cache import cached
from common.errors import ContentError
from common.warnings_log import warn_unusable
from msts.shape import read_shape
from msts.shape_descriptor import descriptor_of
from simulator.snapshot import CarLook
from viewer3d.model import NIGHT_ONLY, Model
from viewer3d.scenery.land import Setting
from viewer3d.scenery.shape_model import shape_model
from viewer3d.trains.car_viewers import CarShape, shapes_of
from viewer3d.trains.rig import ORIGIN_ABOVE_LINE_M, Rig, rig_of
from viewer3d.wanted import Rigged, Wanted, dressed

_RIGID_FROM_M, _PANTOGRAPH_RIGID_FROM_M = 150.0, 350.0
"""From where parts are drawn at rest, as one mesh. A pantograph at rest is down, which shows from further off."""
_UNLIT = "|unlit"


class _Vehicle(msgspec.Struct, frozen=True):
    model: Model
    rig: Rig


def wanted_for(looks: Iterable[CarLook]) -> frozenset[Wanted]:
    return frozenset(Wanted(shape.file, shape.stand_in, load_vehicle) for look in looks for shape in shapes_of(look))


def interiors_for(looks: Iterable[CarLook]) -> frozenset[Wanted]:
    insides = (look.interior for look in looks)
    return frozenset(Wanted(inside.shape, inside.stand_in_shape, load_vehicle) for inside in insides if inside)


def unlit(shape: CarShape) -> Wanted:
    """The same shape, with its windows dark at night."""
    return Wanted(shape.file + _UNLIT, shape.stand_in, _load_unlit)


def _load_unlit(setting: Setting, name: str, stand_in: str) -> Rigged | None:
    if not (lit := load_vehicle(setting, name.removesuffix(_UNLIT), stand_in)):
        return None
    vertices = lit.model.vertices.copy()
    vertices["position"][vertices["extra"] >= NIGHT_ONLY] = 0
    return Rigged(msgspec.structs.replace(lit.model, vertices=vertices), lit.rig)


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
    route = setting.route
    rig = vehicle.rig.under_wire(route.wire_height_m - ORIGIN_ABOVE_LINE_M) if route.electrified else vehicle.rig
    return Rigged(dressed(vehicle.model, setting, file), rig)


@cached
def _vehicle(file: Path) -> _Vehicle:
    shape, descriptor = read_shape(file), descriptor_of(file)
    rig, node_of = rig_of(shape, descriptor.bell_frames_per_s)
    rigid_from_m = _PANTOGRAPH_RIGID_FROM_M if rig.pantograph_tops_m else _RIGID_FROM_M
    model = shape_model(shape, hide_night_parts=descriptor.night_sub_object, node_of=node_of, rigid_from_m=rigid_from_m)
    lights_up = bool((model.vertices["extra"] >= NIGHT_ONLY).any())
    return _Vehicle(model, msgspec.structs.replace(rig, lights_up=lights_up))
