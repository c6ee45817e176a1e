"""What each graphics preset means, and which one a graphics card gets when the player leaves it to us."""

import re
from dataclasses import dataclass, replace

from common.settings import Preset

_SOFTWARE = re.compile("llvmpipe|softpipe|swiftshader|software|basic render|noop", re.IGNORECASE)
_DISCRETE = re.compile(
    r"geforce (?!mx|gt |\d)|\brtx\b|quadro|titan|radeon(\(tm\))? (rx (?!vega \d\d? graphics)|pro|r9|vii)"
    r"|arc(\(tm\))? [ab]\d|apple m\d+ (pro|max|ultra)",
    re.IGNORECASE,
)
"""Cards with memory of their own, or as quick. Small laptop ones, and any name we do not know, count as integrated."""


@dataclass(frozen=True)
class Graphics:
    view_distance_m: float
    horizon_m: float
    """How far distant mountains reach."""
    detail: float
    """Levels of detail last this many times as far as their models say."""
    anisotropy: int
    blend_mipmaps: bool
    """It costs a software renderer a tenth of its time."""
    samples: int
    """Per pixel, for anti-aliasing; 0 is none."""
    shadow_radii_m: tuple[float, ...]
    """Of each shadow cascade, from the finest. With none, light and haze are worked out at vertices only."""
    cloud_slices: int
    """Clouds are drawn as a stack of this many layers."""
    drops: int
    """Of rain or snow round the eye, at its heaviest."""


PRESETS = {
    Preset.LOW: Graphics(
        view_distance_m=2600,
        horizon_m=12_000,
        detail=1.0,
        anisotropy=1,
        blend_mipmaps=False,
        samples=0,
        shadow_radii_m=(),
        cloud_slices=1,
        drops=5000,
    ),
    Preset.MEDIUM: Graphics(
        view_distance_m=4000,
        horizon_m=25_000,
        detail=2.0,
        anisotropy=8,
        blend_mipmaps=True,
        samples=4,
        shadow_radii_m=(28.0, 120.0, 520.0),
        cloud_slices=18,
        drops=12_000,
    ),
    Preset.HIGH: Graphics(
        view_distance_m=6000,
        horizon_m=40_000,
        detail=3.0,
        anisotropy=16,
        blend_mipmaps=True,
        samples=4,
        shadow_radii_m=(20.0, 70.0, 260.0, 1100.0),
        cloud_slices=32,
        drops=20_000,
    ),
}


def choose_graphics(preset: Preset, gl_renderer: str) -> Graphics:
    """A software renderer never gets anisotropy, with which one frame can take it a minute."""
    if _SOFTWARE.search(gl_renderer):
        return replace(PRESETS[Preset.LOW if preset == Preset.AUTO else preset], anisotropy=1)
    automatic = Preset.HIGH if _DISCRETE.search(gl_renderer) else Preset.MEDIUM
    return PRESETS[automatic if preset == Preset.AUTO else preset]
