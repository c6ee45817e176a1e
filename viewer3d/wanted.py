"""A shape that some part of the viewer asks the loader for: a car, a 3D cab, a coach's interior.

Once it is on the graphics card, `Scene.rigged` gives its row among the models, and its rig.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from msts.shape_descriptor import descriptor_of
from viewer3d.model import Model
from viewer3d.scenery.land import Setting
from viewer3d.scenery.textures import located


class Rigged(NamedTuple):
    model: Model
    """With its textures located."""
    rig: Any
    """Whatever the part that asked needs in order to move it."""


class Wanted(NamedTuple):
    file: str
    stand_in: str
    job: Callable[[Setting, str, str], Rigged | None]
    """A function of a module, which a worker calls with the two names."""


def dressed(model: Model, setting: Setting, shape: Path) -> Model:
    """With the textures that lie beside its shape file."""
    variants = setting.variants(descriptor_of(shape).texture_variants)
    folders = [shape.parent, *(root / "GLOBAL" / "TEXTURES" for root in setting.content.roots)]
    return located(model, setting.content.demo, folders, variants, shape)
