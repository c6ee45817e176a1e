"""What each graphics preset means, and which one a graphics card gets when the player leaves it to us."""

from dataclasses import dataclass

from common.settings import Preset

_SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swiftshader", "software", "basic render", "noop")


@dataclass(frozen=True)
class Graphics:
    view_distance_m: float
    detail: float
    """Levels of detail last this many times as far as their models say."""
    anisotropy: int
    """1 also stops the blending of mipmaps, which costs a software renderer a tenth of its time."""
    samples: int
    """Per pixel, for anti-aliasing; 0 is none."""


PRESETS = {
    Preset.LOW: Graphics(view_distance_m=2600, detail=1.0, anisotropy=1, samples=0),
    Preset.MEDIUM: Graphics(view_distance_m=4000, detail=2.0, anisotropy=8, samples=4),
    Preset.HIGH: Graphics(view_distance_m=6000, detail=3.0, anisotropy=16, samples=4),
}


def choose_graphics(preset: Preset, gl_renderer: str) -> Graphics:
    if preset == Preset.AUTO:
        preset = Preset.LOW if any(name in gl_renderer.lower() for name in _SOFTWARE_RENDERERS) else Preset.MEDIUM
    return PRESETS[preset]
