"""What each graphics preset means, and which one a graphics card gets when the player leaves it to us."""

from dataclasses import dataclass, replace

from common.settings import Preset

_SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swiftshader", "software", "basic render", "noop")


@dataclass(frozen=True)
class Graphics:
    view_distance_m: float
    detail: float
    """Levels of detail last this many times as far as their models say."""
    anisotropy: int
    blend_mipmaps: bool
    """It costs a software renderer a tenth of its time."""
    samples: int
    """Per pixel, for anti-aliasing; 0 is none."""


PRESETS = {
    Preset.LOW: Graphics(view_distance_m=2600, detail=1.0, anisotropy=1, blend_mipmaps=False, samples=0),
    Preset.MEDIUM: Graphics(view_distance_m=4000, detail=2.0, anisotropy=8, blend_mipmaps=True, samples=4),
    Preset.HIGH: Graphics(view_distance_m=6000, detail=3.0, anisotropy=16, blend_mipmaps=True, samples=4),
}


def choose_graphics(preset: Preset, gl_renderer: str) -> Graphics:
    """A software renderer never gets anisotropy, with which one frame can take it a minute."""
    if any(name in gl_renderer.lower() for name in _SOFTWARE_RENDERERS):
        return replace(PRESETS[Preset.LOW if preset == Preset.AUTO else preset], anisotropy=1)
    return PRESETS[Preset.MEDIUM if preset == Preset.AUTO else preset]
