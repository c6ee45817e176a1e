"""Draws lamps' glows and puffs of smoke after all else, far to near, in one call."""

import itertools
from functools import cached_property

import moderngl
import numpy as np

from common.arrays import F32, U8
from viewer3d.gpu.opengl import fill, gl
from viewer3d.gpu.programs import Programs

_PUFF_PIXELS = 128
"""A power of two: for the mipmaps of any other size, a software renderer would first compile another shader."""
_INSTANCE = ("3f 1f 4f 1f/i", "in_centre", "in_radius_m", "in_colour", "in_pattern")


class Sprites:
    """It makes nothing until there is something to draw."""

    def __init__(self, ctx: moderngl.Context, programs: Programs) -> None:
        self._ctx, self._programs = ctx, programs

    def draw(self, instances: F32 | None) -> None:
        """With the frame's uniforms bound and its depth in place."""
        if instances is None:
            return
        buffer, corners = next(self._turns)
        fill(buffer, instances.ctypes.data, instances.nbytes)
        self._puffs.use(0)
        gl.glBindSampler(0, 0)
        gl.glEnable(gl.GL_BLEND)
        gl.glBlendFunc(gl.GL_ONE, gl.GL_ONE_MINUS_SRC_ALPHA)
        gl.glDepthMask(False)
        corners.render(moderngl.TRIANGLE_FAN, 6, instances=len(instances))
        gl.glDepthMask(True)
        gl.glDisable(gl.GL_BLEND)

    @cached_property
    def _turns(self) -> "itertools.cycle[tuple[moderngl.Buffer, moderngl.VertexArray]]":
        """Three buffers take turns, so that none is written while the card still reads it."""
        program = self._programs("sprite")
        buffers = [self._ctx.buffer(reserve=1 << 17, dynamic=True) for _ in range(3)]
        return itertools.cycle([(each, self._ctx.vertex_array(program, [(each, *_INSTANCE)])) for each in buffers])

    @cached_property
    def _puffs(self) -> moderngl.Texture:
        texture = self._ctx.texture((2 * _PUFF_PIXELS,) * 2, 4, _puff_texture())
        texture.build_mipmaps(max_level=3)
        texture.filter = moderngl.LINEAR_MIPMAP_NEAREST, moderngl.LINEAR
        return texture


def _puff_texture() -> U8:
    """Four puffs, each a cluster of soft balls. Red and green are the way its surface faces, and alpha its depth."""
    random = np.random.default_rng(3)
    places = np.linspace(-1, 1, _PUFF_PIXELS, dtype=np.float32)
    sizes = np.tile(np.geomspace(0.42, 0.09, 36, dtype=np.float32), (4, 1))[..., None]
    reaches, bearings = (0.74 - 1.1 * sizes) * random.random(sizes.shape) ** 0.4, random.uniform(0, 7, sizes.shape)
    across, up = (np.exp(-2 * ((places - reaches * way(bearings)) / sizes) ** 2) for way in (np.cos, np.sin))
    depth = (up * sizes**0.6).transpose(0, 2, 1) @ across
    rim = np.clip((0.98 - np.hypot(places, places[:, None])) * 5, 0, 1)
    slopes = np.stack(np.gradient(np.sqrt(depth + 0.02), places, places, axis=(2, 1)), axis=-1)
    faces = -slopes / np.sqrt(1.2 + np.square(slopes).sum(axis=-1, keepdims=True))
    alpha = (1 - np.exp(-1.9 * depth)) * rim
    puffs = np.concatenate([0.5 + 0.5 * faces, alpha[..., None], alpha[..., None]], axis=-1)
    return np.ascontiguousarray(np.vstack([np.hstack(list(pair)) for pair in (puffs[:2], puffs[2:])]) * 255, np.uint8)
