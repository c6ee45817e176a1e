"""A depth texture and the drawing of it: the one whose quarters are the shadow cascades, or the map of roofs."""

from collections.abc import Sequence
from functools import cached_property

import moderngl

from viewer3d.gpu.opengl import gl
from viewer3d.gpu.programs import UNITS, Programs
from viewer3d.gpu.surfaces import Surfaces
from viewer3d.world import Pass, Shading

_OFFSET = (1.5, 2.0)


class ShadowMap:
    def __init__(
        self, ctx: moderngl.Context, programs: Programs, surfaces: Surfaces, sampler: str, side: int, across: int
    ) -> None:
        """It has `across` squares each way, of `side` texels."""
        self._ctx, self._surfaces, self._unit, self._side, self._across = ctx, surfaces, UNITS[sampler], side, across
        self._programs = programs
        self._depth = ctx.depth_texture((across * side, across * side))
        self._holds: Sequence[Pass] = ()
        self._depth.compare_func, self._depth.filter = "<=", (moderngl.LINEAR, moderngl.LINEAR)
        self._canvas = ctx.framebuffer(depth_attachment=self._depth)

    def draw(self, passes: Sequence[Pass]) -> None:
        """Both sides of a face cast a shadow, as shapes are seldom closed. Passes that it holds are not drawn again."""
        new = {index: drawn for index, drawn in enumerate(passes) if not any(drawn is held for held in self._holds)}
        if new:
            self._holds, side = passes, self._side
            self._canvas.use()
            self._ctx.enable_only(moderngl.DEPTH_TEST)
            gl.glEnable(gl.GL_DEPTH_CLAMP)
            gl.glPolygonOffset(*_OFFSET)
            for index, drawn in new.items():
                row, column = divmod(index, self._across)
                self._canvas.viewport = column * side, row * side, side, side
                self._clear_viewport()
                self._surfaces.draw(self._surfaces.load(drawn), drawn.opaque, Shading.SHADOW)
            gl.glDisable(gl.GL_DEPTH_CLAMP)
        self._depth.use(self._unit)

    def _clear_viewport(self) -> None:
        """By drawing, as drivers do for part of a buffer, but with no vertices for them to upload."""
        gl.glDepthFunc(gl.GL_ALWAYS)
        self._blank.render(moderngl.TRIANGLES, 6)
        gl.glDepthFunc(gl.GL_LEQUAL)

    @cached_property
    def _blank(self) -> moderngl.VertexArray:
        return self._ctx.vertex_array(self._programs("blank"), [])
