"""Saves pictures and models in the content folder that is being built."""

from pathlib import Path

import numpy as np
from PIL import Image

from demo.art import surfaces
from demo.models.model import SHADE_TEXTURE, Model, shape_of
from msts.ace import write_ace
from msts.shape_descriptor import ShapeDescriptor, write_shape_descriptor
from msts.shape_writer import write_shape


def prepared(file: Path) -> Path:
    """`file`, once its folder exists."""
    file.parent.mkdir(parents=True, exist_ok=True)
    return file


def save_texture(file: Path, image: Image.Image, *, compressed: bool = True) -> None:
    write_ace(prepared(file), np.asarray(image), compressed=compressed)


def save_model(file: Path, textures: Path, model: Model) -> None:
    """Writes the shape, its descriptor, and its sheet under the same name in the folder `textures`."""
    texture = textures / f"{file.stem}.ace"
    write_shape(prepared(file), shape_of(model, texture.name))
    write_shape_descriptor(file.with_suffix(".sd"), ShapeDescriptor())
    save_texture(texture, model.sheet.image())
    if model.shade:
        save_texture(textures / SHADE_TEXTURE, surfaces.soft_shadow())
