"""Finds the textures that a model's materials name, and makes each ready for the graphics card."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from PIL import Image

from common.arrays import U8
from common.cache import cached
from common.errors import ContentError
from common.warnings_log import warn_missing, warn_unusable
from msts.container import is_compressed
from msts.content import find_texture
from msts.pixels import Alpha, Encoding, Texture, rgba_texture
from msts.texture import read_texture
from viewer3d.model import Material, Model, Surface, Variant, Wrap
from viewer3d.scenery.mipmaps import cut_out_levels

_BLEED_CELLS = 16
_LARGEST_CUT_OUT = 1024 * 1024
"""Texels. A larger picture is a sheet for a whole vehicle, and not worth the time or the memory."""


class TextureUse(NamedTuple):
    """Materials that ignore a texture's alpha show the colours under it, so they cannot share it with the others."""

    file: str
    with_alpha: bool
    stand_in: str
    is_cut_out: bool = False


def texture_use(material: Material) -> TextureUse:
    with_alpha = material.surface not in (Surface.TRACK, Surface.SOLID, Surface.TERRAIN, Surface.WATER, Surface.WIRE)
    return TextureUse(
        material.texture, with_alpha, material.stand_in, material.surface in (Surface.CUTOUT, Surface.TREES)
    )


def variant_of(material: Material) -> Variant:
    """By the folder in which `located` found its texture."""
    folder = Path(material.texture).parent.name.lower()
    return Variant.NIGHT if folder == "night" else Variant.SNOW if folder.endswith("snow") else Variant.PLAIN


def surface_for(material: Material, alpha: Alpha) -> Surface:
    """The cheapest way to draw a material that its texture's alpha allows."""
    if material.surface in (Surface.BLEND, Surface.CUTOUT) and alpha != Alpha.EIGHT_BIT:
        return Surface.SOLID if alpha == Alpha.NONE else Surface.CUTOUT
    return (
        Surface.SOLID
        if material.surface == Surface.DECAL and alpha == Alpha.NONE and material.wrap != Wrap.BORDER
        else material.surface
    )


def located(
    model: Model, demo: Path, folders: Sequence[Path], variants: Sequence[str], used_by: Path | str, detail: str = ""
) -> Model:
    """With paths for all names. `detail` is the stand-in for detail textures."""

    def path(name: str, stand_in: str) -> str:
        found = find_texture(name, folders, variants) if name else None
        if name and not found:
            warn_missing(name, "using a stand-in texture", used_by=used_by)
        return str(found or demo / stand_in)

    materials = tuple(
        msgspec.structs.replace(
            material,
            texture=path(material.texture, material.stand_in),
            stand_in=str(demo / material.stand_in),
            detail=path(material.detail, detail) if material.surface == Surface.TERRAIN else "",
        )
        for material in model.materials
    )
    return msgspec.structs.replace(model, materials=materials)


def load_texture(use: TextureUse) -> Texture:
    """What needs no inflating and no work on its alpha is read as fast from its own file as from the cache."""
    return _kept_texture(use) if use.with_alpha or is_compressed(Path(use.file)) else _made_texture(use)


def _made_texture(use: TextureUse) -> Texture:
    try:
        texture = read_texture(Path(use.file))
    except ContentError as error:
        warn_unusable(error, "using a stand-in texture")
        texture = read_texture(Path(use.stand_in))
    has_clear_texels = use.with_alpha and texture.alpha != Alpha.NONE
    if (
        has_clear_texels
        and (use.is_cut_out or texture.alpha == Alpha.ONE_BIT)
        and texture.width * texture.height <= _LARGEST_CUT_OUT
    ):
        levels = cut_out_levels(_bled(texture.rgba()))
        return Texture(texture.width, texture.height, texture.alpha, Encoding.RGBA, levels)
    if has_clear_texels and texture.encoding in (Encoding.RGBA, Encoding.DXT1):
        return rgba_texture(_bled(texture.rgba()), texture.alpha)
    if texture.encoding != Encoding.RGBA and len(texture.levels) == 1:  # Only plain pixels can be given mipmaps.
        return rgba_texture(texture.rgba(), texture.alpha)
    return texture


_kept_texture = cached(_made_texture)


def _bled(pixels: U8) -> U8:
    """Clear texels take the colour of what is near them. Else filtering rims each leaf with their black or white."""
    height, width, _ = pixels.shape
    step = max(1, min(height, width) // 128)
    small = Image.fromarray(np.ascontiguousarray(pixels[::step, ::step]))
    whole = small.resize((1, 1), Image.Resampling.BOX)  # Pillow weights colours by alpha.
    near = np.array(small.resize((_BLEED_CELLS, _BLEED_CELLS), Image.Resampling.BILINEAR))
    near[near[..., 3] < 8] = np.asarray(whole)[0, 0]
    near[..., 3] = 0
    fill = near.view(np.uint32)[..., 0].take(np.arange(width) * _BLEED_CELLS // width, axis=1)
    fill = fill.take(np.arange(height) * _BLEED_CELLS // height, axis=0)
    np.copyto(fill, np.ascontiguousarray(pixels).view(np.uint32)[..., 0], where=pixels[..., 3] > 0)
    return np.asarray(fill.view(np.uint8).reshape(pixels.shape))
