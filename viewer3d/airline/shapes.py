"""The worker's job that loads an aircraft or an airport in an airline's colour, and the shapes that a career wants."""

from pathlib import Path

import msgspec

from common.cache import cached
from demo.airline.plans import AIRCRAFT, AIRPORTS, FOLDER, LIVERY_TEXTURE
from msts.shape import read_shape
from simulator.airline.airways import Airways
from viewer3d.model import Model
from viewer3d.scenery.land import Setting
from viewer3d.scenery.shape_model import shape_model
from viewer3d.wanted import Rigged, Wanted, dressed


def painted(file: str, owner: int) -> str:
    """The name under which it is in the scene."""
    return f"{file} of airline {owner}"


def shapes_for(airways: Airways) -> frozenset[Wanted]:
    used = [(AIRPORTS[field.size].file, field.owner) for field in airways.fields if not field.is_far]
    used += [(AIRCRAFT[rota.aircraft].file, rota.owner) for rota in airways.rotas]
    return frozenset(Wanted(painted(file, owner), file, load_painted) for file, owner in used)


def load_painted(setting: Setting, name: str, file: str) -> Rigged:
    shape, livery = setting.content.demo / FOLDER / file, LIVERY_TEXTURE.replace("0", name.split()[-1])
    model = _model(shape)
    materials = (
        msgspec.structs.replace(each, texture=livery) if each.texture == LIVERY_TEXTURE else each
        for each in model.materials
    )
    return Rigged(dressed(msgspec.structs.replace(model, materials=tuple(materials)), setting, shape), None)


@cached
def _model(file: Path) -> Model:
    """An airport is treated as track is, whose long flat pieces must not be drawn together from afar."""
    shape = read_shape(file)
    if any(file.name == plan.file for plan in AIRPORTS):
        return shape_model(shape, is_track=True, hide_night_parts=True)
    return shape_model(shape, node_of=range(len(shape.matrices)), rigid_from_m=float("inf"))
