"""What a part of the viewer gives to be drawn in one frame, beyond the scenery that stands still."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from common.arrays import F32, F64, Records, frozen
from viewer3d.scene import joined

BEAM = np.dtype(
    [("position", "f8", 3), ("direction", "f4", 3), ("colour", "f4", 3), ("half_angle_r", "f4"), ("reach_m", "f4")]
)
"""A headlight's cone. Its colour is 1 for a bright white one."""
SPRITE = np.dtype([("position", "f8", 3), ("radius_m", "f4"), ("colour", "f4", 4), ("pattern", "f4")])
"""A lamp's glow or a puff of smoke. `pattern` is 0 for a glow; for a puff it picks the picture and how it is turned."""
_SPRITE_ROW = np.dtype([("position", "f8", 3), ("rest", "f4", 6)])


class Things(NamedTuple):
    placements: Sequence[Records] = ()
    """Arrays of `PLACEMENT`."""
    interior: Sequence[Records] = ()
    """Likewise, of what is close round the eye."""
    interior_light: float = 0.0
    beams: Sequence[Records] = ()
    sprites: Sequence[Records] = ()


def sprite_instances(sprites: Sequence[Records], eye: F64) -> F32 | None:
    """As `sprite.vert` takes them: relative to the eye, and from far to near."""
    if not sprites:
        return None
    rows = joined(sprites, SPRITE).view(_SPRITE_ROW)
    instances = np.empty((len(rows), 9), np.float32)
    instances[:, :3], instances[:, 3:] = rows["position"] - eye, rows["rest"]
    from_eye = instances[:, :3]
    far_to_near: F32 = instances.take(np.einsum("ij,ij->i", from_eye, from_eye).argsort()[::-1], axis=0)
    return frozen(far_to_near)
