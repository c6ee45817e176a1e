"""Anti-aliasing: a framebuffer with several samples to a pixel, and its way onto the screen."""

import itertools
from typing import Any

import moderngl

from viewer3d.gpu.opengl import gl


class Multisampling:
    def __init__(self, ctx: moderngl.Context, samples: int) -> None:
        self._ctx, self._samples = ctx, samples
        self._stages: list[moderngl.Framebuffer] = []
        self._buffers: list[Any] = []

    def canvas(self, size: tuple[int, int]) -> moderngl.Framebuffer:
        if not self._stages or self._stages[0].size != size:
            for old in (*self._stages, *self._buffers):
                old.release()
            ctx, samples = self._ctx, self._samples
            colour, depth = ctx.renderbuffer(size, samples=samples), ctx.depth_renderbuffer(size, samples=samples)
            gl.glBindRenderbuffer(gl.GL_RENDERBUFFER, depth.glo)  # moderngl makes only whole-number depth buffers.
            gl.glRenderbufferStorageMultisample(gl.GL_RENDERBUFFER, samples, gl.GL_DEPTH_COMPONENT32F, *size)
            resolved = ctx.renderbuffer(size)
            self._buffers = [colour, depth, resolved]
            self._stages = [ctx.framebuffer(colour, depth), ctx.framebuffer(resolved)]
        return self._stages[0]

    def resolve_into(self, target: moderngl.Framebuffer) -> None:
        """Colour only, and in two steps: OpenGL resolves only between equal formats, and a window's may be any."""
        whole = (0, 0, *self._stages[0].size)
        for source, destination in itertools.pairwise((*self._stages, target)):
            destination.use()
            gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, source.glo)
            gl.glBlitFramebuffer(*whole, *whole, gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST)
        target.use()
