"""Draws a flat cab over the world, or a 3D cab's displays: one atlas, and one instanced draw."""

from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import moderngl
import numpy as np

from common.arrays import U8
from viewer3d.cabs.cab_frame import QUAD, CabFrame, Edges
from viewer3d.gpu.constants import Constants
from viewer3d.gpu.opengl import fill, gl

_SHADERS = Path(__file__).parent / "shaders"
_OVER: Any = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
_ATTRIBUTES = {"in_top": 4, "in_bottom": 4, "in_cell": 4, "in_tint": 4, "in_glow": 1}
"""With their floats, in the order of `QUAD`."""
_BUFFERS = 3
"""They take turns, so that none is written while the card still reads it."""
_ATLASES_KEPT = 4
_UPLOAD_BYTES = 4 * 2**20


class CabPainter:
    def __init__(self, ctx: moderngl.Context) -> None:
        self._ctx = ctx
        self._uploads: list[_Upload] = []
        self._last: tuple[CabFrame, moderngl.Texture] | None = None
        self._pictures, self._cover = _Quads(ctx, "cab.frag"), _Quads(ctx, "cab_cover.frag")

    def cover(self, cab: CabFrame) -> None:
        """Before the world, at the nearest depth, so that nothing is shaded behind the panel."""
        if cab.cover:
            self._ctx.enable_only(moderngl.DEPTH_TEST)
            self._cover.draw(cab.cover, cab.window)

    def draw(self, cab: CabFrame, target: moderngl.Framebuffer) -> None:
        if not cab.quads:
            return
        cab, texture = self._drawable(cab)
        target.use()
        self._ctx.enable_only(moderngl.BLEND)
        self._ctx.blend_func = _OVER
        texture.use(0)
        gl.glBindSampler(0, 0)
        self._pictures.draw(cab.quads, cab.window, cab.light, texture.size)

    def _drawable(self, cab: CabFrame) -> tuple[CabFrame, moderngl.Texture]:
        """While a new atlas goes up, a part at each frame, the last frame of the same subject stays."""
        upload = next((each for each in self._uploads if each.pixels is cab.atlas), None) or _Upload(
            self._ctx, cab.atlas
        )
        self._uploads = [*(each for each in self._uploads if each is not upload), upload]
        last = self._last if self._last and cab.subject and self._last[0].subject == cab.subject else None
        if not upload.advance(_UPLOAD_BYTES if last else cab.atlas.nbytes) and last:
            return last[0]._replace(window=cab.window, light=cab.light), last[1]
        while len(self._uploads) > _ATLASES_KEPT:
            self._uploads.pop(0).texture.release()
        self._last = cab, upload.texture
        return self._last


class _Quads:
    def __init__(self, ctx: moderngl.Context, fragment: str) -> None:
        vertex, fragment = ((_SHADERS / name).read_text(encoding="utf-8") for name in ("cab.vert", fragment))
        program, self._constants = ctx.program(vertex, fragment), Constants(ctx, 12)
        self._meshes: deque[tuple[moderngl.VertexArray, moderngl.Buffer]] = deque()
        used = [name for name in _ATTRIBUTES if name in set(program)]  # A driver drops those that do nothing.
        formats = " ".join(f"{floats}{'f' if name in used else 'x4'}" for name, floats in _ATTRIBUTES.items())
        for _ in range(_BUFFERS):
            buffer = ctx.buffer(reserve=256 * QUAD.size, dynamic=True)
            self._meshes.append((ctx.vertex_array(program, [(buffer, f"{formats}/i", *used)]), buffer))

    def draw(
        self, quads: bytes, window: Edges, light: Sequence[float] = (1, 1, 1), atlas_px: tuple[int, int] = (1, 1)
    ) -> None:
        self._meshes.rotate()
        mesh, buffer = self._meshes[0]
        fill(buffer, np.frombuffer(quads, np.uint8).ctypes.data, len(quads))
        self._constants.use(*window, *light, 0, 1 / atlas_px[0], 1 / atlas_px[1])
        mesh.render(moderngl.TRIANGLE_STRIP, 4, instances=len(quads) // QUAD.size)


class _Upload:
    def __init__(self, ctx: moderngl.Context, pixels: U8) -> None:
        self.pixels, self._rows = pixels, 0
        self.texture = ctx.texture((pixels.shape[1], pixels.shape[0]), 4)
        self.texture.repeat_x = self.texture.repeat_y = False

    def advance(self, most_bytes: int) -> bool:
        """Returns whether all of it is there."""
        band = self.pixels[self._rows : self._rows + most_bytes // self.pixels[0].nbytes]
        if len(band):
            self.texture.write(band, viewport=(0, self._rows, self.texture.width, len(band)))
            self._rows += len(band)
        return self._rows == len(self.pixels)
