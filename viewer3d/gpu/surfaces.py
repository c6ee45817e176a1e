"""Draws a pass's models: the programs, states and samplers for each `Surface`, and the buffers that a pass needs."""

import ctypes
import itertools
from functools import cached_property
from typing import NamedTuple

import moderngl
import numpy as np

from common.arrays import U32, Records
from viewer3d.gpu.layouts import STATE
from viewer3d.gpu.opengl import address_of, fill, gl
from viewer3d.gpu.programs import Programs
from viewer3d.graphics import Graphics
from viewer3d.model import Surface, Variant, Wrap
from viewer3d.world import Pass, Shading

_BLEND_FACTORS = {
    Surface.DECAL: (gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA),
    Surface.WIRE: (gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA),
    Surface.BLEND: (gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA),
    Surface.ADD: (gl.GL_SRC_ALPHA, gl.GL_ONE),
    Surface.LAMP: (gl.GL_ONE, gl.GL_ONE_MINUS_SRC_ALPHA),
}
_CASTS_AS = {
    Surface.TRACK: Surface.SOLID,
    Surface.SOLID: Surface.SOLID,
    Surface.CUTOUT: Surface.CUTOUT,
    Surface.TREES: Surface.TREES,
    Surface.BLEND_CORE: Surface.CUTOUT,
    Surface.TERRAIN: Surface.TERRAIN,
}
_WRAP_MODES = {
    Wrap.REPEAT: gl.GL_REPEAT,
    Wrap.MIRROR: gl.GL_MIRRORED_REPEAT,
    Wrap.CLAMP: gl.GL_CLAMP_TO_EDGE,
    Wrap.BORDER: gl.GL_CLAMP_TO_BORDER,
}
_TEXTURE_MAX_ANISOTROPY = 0x84FE
_BUFFERS = 24
"""They take turns, three frames' worth, so that none is written while the card still reads it."""


class Loaded(NamedTuple):
    """A pass on the graphics card."""

    uniforms: moderngl.Buffer
    instances: moderngl.Buffer

    def use(self) -> None:
        self.uniforms.bind_to_uniform_block(0)


class Surfaces:
    def __init__(self, ctx: moderngl.Context, graphics: Graphics, programs: Programs) -> None:
        self._ctx, self._programs = ctx, programs
        self._states: dict[Shading, Records] = {}
        self._samplers = _samplers(min(graphics.anisotropy, ctx.max_anisotropy), graphics.blend_mipmaps)
        self._variants = np.array([ctx.buffer(np.full(4, each, np.int32)).glo for each in Variant], np.uint32)
        self.buffers = itertools.cycle(
            [Loaded(*(ctx.buffer(reserve=2048, dynamic=True) for _ in Loaded._fields)) for _ in range(_BUFFERS)]
        )

    def load(self, drawn: Pass) -> Loaded:
        loaded = next(self.buffers)
        for buffer, data in zip(loaded, (drawn.uniforms, drawn.instances), strict=True):
            fill(buffer, data.ctypes.data, data.nbytes)
        return loaded

    def draw(self, loaded: Loaded, draws: Records, shading: Shading) -> None:
        """Leaves depth writing on, and blending and samplers off."""
        self._submit(loaded, draws, self.states(shading))

    def draw_one(self, loaded: Loaded, draws: Records, shading: Shading) -> None:
        """For draws of one surface, whose program alone it compiles."""
        state = self._state(Surface(draws["surface"][0]), shading)
        self._submit(loaded, draws, np.array([state] * len(Surface), STATE))

    def _submit(self, loaded: Loaded, draws: Records, states: Records) -> None:
        from viewer3d.gpu.submit import submit  # It holds a kernel, which the updater thread has loaded by now.

        loaded.use()
        submit(self._functions, states, self._samplers, self._variants, draws, loaded.instances.glo)

    def states(self, shading: Shading) -> Records:
        """Compiles their programs the first time."""
        if shading not in self._states:
            self._states[shading] = np.array([self._state(surface, shading) for surface in Surface], STATE)
        return self._states[shading]

    @cached_property
    def _functions(self) -> Records:
        from viewer3d.gpu.submit import gl_addresses

        return gl_addresses(lambda name: address_of(self._ctx, name))

    def _state(self, surface: Surface, shading: Shading) -> tuple[int, ...]:
        if not (shaders := shaders_for(surface, shading)):
            return 0, 0, 0, 0, 0
        program, factors = self._programs(*shaders), _BLEND_FACTORS.get(surface)
        behind = surface == Surface.TERRAIN or shading == Shading.SHADOW
        return program.glo, *(factors or (0, 0)), behind, shading == Shading.PER_PIXEL and not factors


def shaders_for(surface: Surface, shading: Shading) -> tuple[str, ...]:
    """Their name, and their variants. Nothing, if the surface is not drawn."""
    if shading == Shading.SHADOW:
        return ("shadow", "SHADOW", _CASTS_AS[surface].name) if surface in _CASTS_AS else ()
    if surface in (Surface.LAMP, Surface.WIRE):
        return (surface.name.lower(),)
    if shading == Shading.PER_PIXEL:
        alike = Surface.SOLID if surface == Surface.TRACK else surface
        return "water" if surface == Surface.WATER else "object", "PER_PIXEL", alike.name
    if surface == Surface.WATER:
        return "water", surface.name
    return "quick", *(each.name for each in Shading if each <= shading), surface.name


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
