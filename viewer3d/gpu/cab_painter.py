"""Draws a flat cab over the world, or a 3D cab's displays: one atlas, and one instanced draw."""

from collections import deque
from pathlib import Path
from typing import Any

import moderngl
import numpy as np

from common.arrays import U8
from viewer3d.cabs.cab_frame import QUAD, CabFrame
from viewer3d.gpu.opengl import fill, gl

_SHADERS = Path(__file__).parent / "shaders"
_OVER: Any = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
_BUFFERS = 3
"""They take turns, so that none is written while the card still reads it."""
_ATLASES_KEPT = 4


class CabPainter:
    def __init__(self, ctx: moderngl.Context) -> None:
        self._ctx = ctx
        self._atlases: list[tuple[U8, moderngl.Texture]] = []
        self._meshes: deque[tuple[moderngl.VertexArray, moderngl.Buffer]] = deque()
        vertex, fragment = ((_SHADERS / f"cab.{stage}").read_text(encoding="utf-8") for stage in ("vert", "frag"))
        self._program = ctx.program(vertex, fragment)
        for _ in range(_BUFFERS):
            quads = ctx.buffer(reserve=256 * QUAD.size, dynamic=True)
            layout = [(quads, "4f 4f 4f 4f 1f/i", "in_top", "in_bottom", "in_cell", "in_tint", "in_glow")]
            self._meshes.append((ctx.vertex_array(self._program, layout), quads))

    def draw(self, cab: CabFrame, target: moderngl.Framebuffer) -> None:
        if not cab.quads:
            return
        self._meshes.rotate()
        (mesh, quads), texture, program = self._meshes[0], self._texture(cab.atlas), self._program
        fill(quads, np.frombuffer(cab.quads, np.uint8).ctypes.data, len(cab.quads))
        target.use()
        self._ctx.enable_only(moderngl.BLEND)
        self._ctx.blend_func = _OVER
        program["window"], program["light"] = cab.window, cab.light
        program["texel"] = 1 / texture.width, 1 / texture.height
        texture.use(0)
        gl.glBindSampler(0, 0)
        mesh.render(moderngl.TRIANGLE_STRIP, 4, instances=len(cab.quads) // QUAD.size)

    def _texture(self, atlas: U8) -> moderngl.Texture:
        for pixels, texture in self._atlases:
            if pixels is atlas:
                return texture
        if len(self._atlases) == _ATLASES_KEPT:
            self._atlases.pop(0)[1].release()
        texture = self._ctx.texture((atlas.shape[1], atlas.shape[0]), 4, atlas)
        texture.repeat_x = texture.repeat_y = False
        self._atlases.append((atlas, texture))
        return texture
