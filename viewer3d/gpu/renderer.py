"""Draws the world of a RenderFrame: opaque surfaces, then the sky where none lies, then blended ones.

It is made early, so that its `store` can take uploads behind the loading screen. The draw kernel is imported on first
use, by which time the updater thread has loaded it.
"""

import ctypes
import itertools
from functools import cached_property
from pathlib import Path

import moderngl
import numpy as np

from common.arrays import U32, Records
from viewer3d.gpu.layouts import STATE
from viewer3d.gpu.multisampling import Multisampling
from viewer3d.gpu.opengl import address_of, fill, gl
from viewer3d.gpu.sprites import Sprites
from viewer3d.gpu.store import Store
from viewer3d.graphics import Graphics
from viewer3d.model import Surface, Wrap
from viewer3d.sky import cloud_texture
from viewer3d.world import World

_SHADERS = Path(__file__).parent / "shaders"
_SHADER_NAMES = {Surface.LAMP: "lamp"}
_BLEND_FACTORS = {
    Surface.DECAL: (gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA),
    Surface.BLEND: (gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA),
    Surface.ADD: (gl.GL_SRC_ALPHA, gl.GL_ONE),
    Surface.LAMP: (gl.GL_ONE, gl.GL_ONE_MINUS_SRC_ALPHA),
}
_WRAP_MODES = {
    Wrap.REPEAT: gl.GL_REPEAT,
    Wrap.MIRROR: gl.GL_MIRRORED_REPEAT,
    Wrap.CLAMP: gl.GL_CLAMP_TO_EDGE,
    Wrap.BORDER: gl.GL_CLAMP_TO_BORDER,
}
_TEXTURE_MAX_ANISOTROPY = 0x84FE
_TERRAIN_OFFSET = (1.5, 4.0)
"""Terrain is drawn a pixel or two behind where it is, so that track and roads lying on it always show."""


class Renderer:
    def __init__(self, ctx: moderngl.Context, graphics: Graphics) -> None:
        self._ctx = ctx
        self._programs = [self._program(_SHADER_NAMES.get(surface, "object"), surface.name) for surface in Surface]
        self._states = np.array([self._state(surface) for surface in Surface], STATE)
        self._samplers = _samplers(min(graphics.anisotropy, ctx.max_anisotropy), graphics.blend_mipmaps)
        self._buffers = itertools.cycle([[ctx.buffer(reserve=1024, dynamic=True) for _ in range(2)] for _ in range(3)])
        """For uniforms and instances. Three pairs take turns, so that none is written while the card still reads it."""
        self._sky = ctx.vertex_array(self._program("sky", "SKY"), [])
        self._sprites = Sprites(ctx, self._program)
        clouds = cloud_texture()
        self._clouds = ctx.texture(clouds.shape[:2], 4, clouds)
        samples = min(graphics.samples, ctx.max_samples)
        self._multisampling = Multisampling(ctx, samples) if samples > 1 else None
        self.store = Store(ctx, self._programs[Surface.SOLID], next(self._buffers)[1])
        gl.glPolygonOffset(*_TERRAIN_OFFSET)
        ctx.front_face = "cw"
        ctx.depth_func = "<="

    def draw(self, world: World, target: moderngl.Framebuffer) -> None:
        (self._multisampling.canvas(target.viewport[2:]) if self._multisampling else target).use()
        gl.glClear(gl.GL_DEPTH_BUFFER_BIT)  # The sky covers whatever nothing else does.
        self._ctx.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        uniforms, instances = next(self._buffers)
        uniforms.write(world.uniforms)
        fill(instances, world.instances.ctypes.data, world.instances.nbytes)
        uniforms.bind_to_uniform_block(0)
        self._submit(world.opaque, instances)
        self._clouds.use(0)
        self._sky.render(moderngl.TRIANGLES, 3)
        self._submit(world.blended, instances)
        self._sprites.draw(world.sprites)
        if self._multisampling:
            self._multisampling.resolve_into(target)

    def _submit(self, draws: Records, instances: moderngl.Buffer) -> None:
        from viewer3d.gpu.submit import submit

        submit(self._functions, self._states, self._samplers, draws, instances.glo)

    @cached_property
    def _functions(self) -> Records:
        from viewer3d.gpu.submit import gl_addresses

        return gl_addresses(lambda name: address_of(self._ctx, name))

    def _program(self, name: str, variant: str) -> moderngl.Program:
        head = f"#version 330 core\n#define {variant}\n" + (_SHADERS / "frame.glsl").read_text(encoding="utf-8")
        vertex, fragment = (
            head + (_SHADERS / f"{name}.{stage}").read_text(encoding="utf-8") for stage in ("vert", "frag")
        )
        program = self._ctx.program(vertex, fragment)
        if "detail" in program:
            program["detail"] = 1
        return program

    def _state(self, surface: Surface) -> tuple[int, ...]:
        factors = _BLEND_FACTORS.get(surface)
        return self._programs[surface].glo, factors is None, *(factors or (0, 0)), surface == Surface.TERRAIN


def _samplers(anisotropy: float, blend_mipmaps: bool) -> U32:
    names = np.zeros(len(Wrap), np.uint32)
    gl.glGenSamplers(len(names), names.ctypes.data_as(ctypes.POINTER(ctypes.c_uint)))
    minify = gl.GL_LINEAR_MIPMAP_LINEAR if blend_mipmaps else gl.GL_LINEAR_MIPMAP_NEAREST
    for wrap, name in zip(Wrap, names.tolist(), strict=True):
        gl.glSamplerParameteri(name, gl.GL_TEXTURE_WRAP_S, _WRAP_MODES[wrap])
        gl.glSamplerParameteri(name, gl.GL_TEXTURE_WRAP_T, _WRAP_MODES[wrap])
        gl.glSamplerParameteri(name, gl.GL_TEXTURE_MIN_FILTER, minify)
        if anisotropy > 1:
            gl.glSamplerParameterf(name, _TEXTURE_MAX_ANISOTROPY, anisotropy)
    return names
