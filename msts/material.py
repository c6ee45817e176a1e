"""How a surface is drawn, as shapes and track profiles both describe it, and the names their files use for it."""

from enum import IntEnum, StrEnum

import msgspec


class Blend(StrEnum):
    NONE = "none"
    ALPHA = "alpha"
    ADD = "add"


class Lighting(IntEnum):
    """The light materials built into MSTS, by their numbers in a shape."""

    NORMAL = -5
    SHINY = -6
    """A highlight of exponent 25."""
    GLOSSY = -7
    """A highlight of exponent 750."""
    FULL_BRIGHT = -8
    VEGETATION = -9
    """Lit evenly, whatever the normal."""
    HALF_BRIGHT = -11
    DARK_SHADE = -12


class Address(IntEnum):
    """What a texture shows outside 0..1, by the numbers in a shape."""

    WRAP = 1
    MIRROR = 2
    CLAMP = 3
    BORDER = 4


class Material(msgspec.Struct, frozen=True):
    """Hashable, so surfaces can be grouped by it. `texture` is a name to look up, or None for an untextured surface."""

    texture: str | None = None
    blend: Blend = Blend.NONE
    lit: bool = True
    alpha_test: bool = False
    lighting: Lighting = Lighting.NORMAL
    address: Address = Address.WRAP
    mip_bias: float = 0.0


_SHADER_NAMES = {
    (Blend.NONE, True): "TexDiff",
    (Blend.NONE, False): "Tex",
    (Blend.ALPHA, True): "BlendATexDiff",
    (Blend.ALPHA, False): "BlendATex",
    (Blend.ADD, True): "AddATexDiff",
    (Blend.ADD, False): "AddATex",
}
_SHADERS = {name.lower(): shader for shader, name in _SHADER_NAMES.items()}
_GLOSS_SHADERS = frozenset({"glossmap", "alphrefmap"})


def is_glossy(shader: str) -> bool:
    """These mirror a second texture in the first. The sky is mirrored instead."""
    return shader.lower() in _GLOSS_SHADERS


def blend_and_lit(shader: str) -> tuple[Blend, bool]:
    """`Diffuse` and unknown shaders are opaque and lit."""
    return _SHADERS.get(shader.lower(), (Blend.NONE, True))


def shader_name(material: Material) -> str:
    return _SHADER_NAMES[material.blend, material.lit]
