"""Keeps rain and snow from falling under canopies and bridges, by a small shadow map that looks straight down.

It holds only what stands still, so it is drawn again only when the eye has moved on or the scene has changed.
"""

import math
from collections.abc import Callable

import numpy as np

from common.arrays import Records, frozen
from viewer3d.cascades import Cascade
from viewer3d.model import Surface
from viewer3d.moment import Moment
from viewer3d.world import Pass

SIDE = 256
"""Texels."""

_RADIUS_M, _MOVES_BY_M = 24.0, 8.0
"""Drops reach 16 m from the eye."""
_DOWNWARD = np.array([(1.0, 0.0, 0.0), (0.0, 0.0, 1.0), (0.0, -1.0, 0.0)])
_SHELTERING = [Surface.SOLID, Surface.CUTOUT, Surface.BLEND_CORE]


class Roofs:
    def __init__(self) -> None:
        self._held: tuple[int, Cascade, Pass] | None = None

    def over(self, moment: Moment, block: Records, seen_from: Callable[[Cascade], Pass]) -> Pass:
        """The same pass for as long as it holds. Sets the uniform `roof_place`."""
        held, eye, version = self._held, moment.view.eye, moment.scene.version
        if not held or held[0] != version or math.dist(held[1].centre_m, eye) > _MOVES_BY_M:
            cascade = Cascade(eye.copy(), _RADIUS_M, _DOWNWARD)
            drawn = seen_from(cascade)
            roofs = frozen(drawn.opaque[np.isin(drawn.opaque["surface"], _SHELTERING)])
            held = self._held = version, cascade, drawn._replace(opaque=roofs)
        block["roof_place"] = *(held[1].centre_m - eye), _RADIUS_M
        return held[2]
