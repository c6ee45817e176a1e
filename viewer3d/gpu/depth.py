"""How the depth buffer is shared out, so that a cab 3 cm away and a mountain 40 km away are both drawn cleanly.

Each layer has its own near plane and its own part of the buffer's range, so a nearer layer always covers a further one.
Where the driver has clip control and the buffer holds floats, depth is also reversed, which keeps it exact to
centimetres at any distance.
"""

import ctypes
from enum import Enum

import moderngl

from common.arrays import Records
from viewer3d.gpu.opengl import address_of, gl

_LOWER_LEFT, _MINUS_ONE_TO_ONE, _ZERO_TO_ONE = 0x8CA1, 0x935E, 0x935F
_TERRAIN_OFFSET = (1.5, 4.0)
"""Terrain is drawn a pixel or two behind where it is, so that track and roads lying on it always show."""


class Layer(Enum):
    """The nearest and furthest depth of each."""

    COVER = (0.0, 0.0)
    INTERIOR = (0.0, 0.1)
    SCENERY = (0.1, 0.996)
    DISTANT = (0.996, 0.9999)
    SKY = (1.0, 1.0)


class Depth:
    def __init__(self, ctx: moderngl.Context, *, holds_floats: bool) -> None:
        self._ctx = ctx
        address = holds_floats and "GL_ARB_clip_control" in ctx.extensions and address_of(ctx, "glClipControl")
        self._clip_control = ctypes.CFUNCTYPE(None, ctypes.c_uint, ctypes.c_uint)(address) if address else None
        ctx.depth_func = "<="

    def begin(self) -> None:
        """Clears the buffer that is in use."""
        sign = 1
        if self._clip_control:
            self._clip_control(_LOWER_LEFT, _ZERO_TO_ONE)
            self._ctx.depth_func, sign = ">=", -1
        gl.glPolygonOffset(sign * _TERRAIN_OFFSET[0], sign * _TERRAIN_OFFSET[1])
        gl.glClearDepth(sign > 0)
        gl.glClear(gl.GL_DEPTH_BUFFER_BIT)

    def use(self, layer: Layer) -> None:
        near, far = layer.value
        gl.glDepthRange(*((1 - far, 1 - near) if self._clip_control else (near, far)))

    def fit(self, uniforms: Records) -> None:
        """Makes their projection suit the buffer."""
        if self._clip_control:
            depths = uniforms["view_projection"][0, :, 2]
            depths[:] = 0, 0, 0, -depths[3] / 2

    def end(self) -> None:
        """Back to OpenGL's usual ways."""
        gl.glDepthRange(0, 1)
        if self._clip_control:
            self._clip_control(_LOWER_LEFT, _MINUS_ONE_TO_ONE)
            gl.glClearDepth(1)
            self._ctx.depth_func = "<="
