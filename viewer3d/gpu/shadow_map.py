"""The depth texture whose quarters are the shadow cascades, and the drawing of them."""

from collections.abc import Sequence

import moderngl

from viewer3d.cascades import SIDE
from viewer3d.gpu.opengl import gl
from viewer3d.gpu.programs import UNITS
from viewer3d.gpu.surfaces import Surfaces
from viewer3d.world import Pass, Shading

_OFFSET = (1.5, 2.0)


class ShadowMap:
    def __init__(self, ctx: moderngl.Context, surfaces: Surfaces) -> None:
        self._ctx, self._surfaces = ctx, surfaces
        self._depth = ctx.depth_texture((2 * SIDE, 2 * SIDE))
        self._depth.compare_func, self._depth.filter = "<=", (moderngl.LINEAR, moderngl.LINEAR)
        self._canvas = ctx.framebuffer(depth_attachment=self._depth)
        surfaces.states(Shading.SHADOW)

    def draw(self, passes: Sequence[Pass | None]) -> None:
        """Both sides of a face cast a shadow, as shapes are seldom closed."""
        if passes:
            self._canvas.use()
            self._ctx.enable_only(moderngl.DEPTH_TEST)
            gl.glEnable(gl.GL_DEPTH_CLAMP)
            gl.glPolygonOffset(*_OFFSET)
            for index, drawn in enumerate(passes):
                if drawn:
                    self._canvas.viewport = self._canvas.scissor = index % 2 * SIDE, index // 2 * SIDE, SIDE, SIDE
                    gl.glClear(gl.GL_DEPTH_BUFFER_BIT)
                    self._surfaces.draw(self._surfaces.load(drawn), drawn.opaque, Shading.SHADOW)
            gl.glDisable(gl.GL_DEPTH_CLAMP)
        self._depth.use(UNITS["shadow_map"])
