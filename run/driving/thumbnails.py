"""Takes the pictures that saves carry, without making a frame wait.

Any thread may `ask`. The render thread then has the card shrink the next frame and copy it aside, and collects the copy
some frames later, when it is surely there. The saver's thread makes a JPEG of it.
"""

import contextlib
import io
import queue
from collections.abc import Callable
from concurrent.futures import Future

import moderngl
from PIL import Image

from viewer3d.gpu.opengl import gl

_TAKEN_PX = (960, 540)
_KEPT_PX = (480, 270)
_FRAMES_TO_ARRIVE = 2
_PATIENCE_S = 3.0
"""A minimised game draws nothing, and its save goes without."""


class Thumbnails:
    def __init__(self, ctx: moderngl.Context) -> None:
        self._small = ctx.framebuffer(ctx.renderbuffer(_TAKEN_PX))
        self._copy = ctx.buffer(reserve=4 * _TAKEN_PX[0] * _TAKEN_PX[1], dynamic=True)
        self._asked: queue.SimpleQueue[Future[bytes]] = queue.SimpleQueue()
        self._coming: list[Future[bytes]] = []
        self._frames_left = 0

    def ask(self) -> Callable[[], bytes]:
        """What it gives waits for the picture, and makes the JPEG."""
        self._asked.put(future := Future[bytes]())
        return lambda: _jpeg_of(future)

    def serve(self, target: moderngl.Framebuffer) -> None:
        """Each frame, once the scene is drawn in `target`."""
        self._frames_left -= 1
        if self._frames_left <= 0:
            self.collect()
        if not self._asked.empty():
            self._coming += [self._asked.get() for _ in range(self._asked.qsize())]
            self._frames_left = _FRAMES_TO_ARRIVE
            self._take(target)

    def collect(self) -> None:
        """Waits for the card if need be, as the end of a run may."""
        pixels = self._copy.read() if self._coming else b""
        while self._coming:
            self._coming.pop().set_result(pixels)

    def _take(self, target: moderngl.Framebuffer) -> None:
        """The middle of the frame, in the thumbnail's shape."""
        _, _, width, height = target.viewport
        scale = min(width / _TAKEN_PX[0], height / _TAKEN_PX[1])
        x, y = round((width - scale * _TAKEN_PX[0]) / 2), round((height - scale * _TAKEN_PX[1]) / 2)
        self._small.use()
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, target.glo)
        gl.glBlitFramebuffer(x, y, width - x, height - y, 0, 0, *_TAKEN_PX, gl.GL_COLOR_BUFFER_BIT, gl.GL_LINEAR)
        self._small.read_into(self._copy, components=4)
        target.use()


def _jpeg_of(asked: Future[bytes]) -> bytes:
    """Empty if no frame comes."""
    data = io.BytesIO()
    with contextlib.suppress(TimeoutError):
        picture = Image.frombytes("RGB", _TAKEN_PX, asked.result(_PATIENCE_S), "raw", "RGBX", 0, -1)
        picture.resize(_KEPT_PX, Image.Resampling.BOX).save(data, "JPEG", quality=80)
    return data.getvalue()
