"""The few floats that a program of flat pictures is told, as its one block of uniforms.

Loose uniforms would be simpler, but a driver uploads those again at every change of program, and Mesa's no-op driver
never frees what it so uploads.
"""

from collections import deque

import moderngl
import numpy as np

from viewer3d.gpu.opengl import fill

_BUFFERS = 6
"""They take turns, so that none is written while the card still reads it."""


class Constants:
    def __init__(self, ctx: moderngl.Context, floats: int) -> None:
        """A block's size is a whole number of fours."""
        self._buffers = deque(ctx.buffer(reserve=4 * floats, dynamic=True) for _ in range(_BUFFERS))
        self._holds: tuple[float, ...] = ()

    def use(self, *values: float) -> None:
        if values != self._holds:
            self._buffers.rotate()
            self._holds, data = values, np.array(values, np.float32)
            fill(self._buffers[0], data.ctypes.data, data.nbytes)
        self._buffers[0].bind_to_uniform_block(0)

    def release(self) -> None:
        for buffer in self._buffers:
            buffer.release()
