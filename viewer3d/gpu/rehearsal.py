"""Compiles the shaders that only night, snow, rain and tunnels need, one a frame, once the game is under way.

Compiled all at once when first needed, they would stop the picture at a tunnel's mouth. Drivers finish compiling only
when a program first draws, so each draws one triangle of the scene, which the frame then covers.
"""

from collections import deque

import moderngl

from common.arrays import frozen
from viewer3d.gpu.programs import Programs
from viewer3d.gpu.surfaces import Surfaces, shaders_for
from viewer3d.model import Surface
from viewer3d.world import Pass, Shading

_FRAMES_FIRST = 3
"""The player is waiting for the first."""
_DEARER = Shading.TUNNELS, Shading.SPOTLIT, Shading.SHADOW


class Rehearsal:
    def __init__(self, ctx: moderngl.Context, programs: Programs, surfaces: Surfaces, usual: Shading) -> None:
        self._ctx, self._programs, self._surfaces, self._frames = ctx, programs, surfaces, 0
        shadings = _DEARER if usual == Shading.PER_VERTEX else ()
        self._left = deque((shading, surface) for shading in shadings for surface in Surface)

    def step(self, scenery: Pass) -> None:
        """Before the frame is drawn, with its canvas in use."""
        self._frames += 1
        if self._frames == _FRAMES_FIRST:
            self._programs("drops")
            self._programs("blank")
        elif self._frames > _FRAMES_FIRST and self._left:
            self._rehearse(*self._left.popleft(), scenery)

    def _rehearse(self, shading: Shading, surface: Surface, scenery: Pass) -> None:
        if shaders := shaders_for(surface, shading):
            self._programs(*shaders)
        draws = scenery.opaque if surface < Surface.DECAL else scenery.blended
        first = draws[draws["surface"] == surface][:1]
        if len(first) and shading != Shading.SHADOW:
            first["indices"], first["instances"] = 3, 1
            self._ctx.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
            self._surfaces.draw_one(self._surfaces.load(scenery), frozen(first), shading)
