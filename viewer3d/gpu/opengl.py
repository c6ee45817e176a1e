"""pyglet's bindings, for the few OpenGL calls that moderngl lacks, and a context for drawing with no window."""

import ctypes
import sys
from typing import Any

import moderngl
import pyglet

from common.errors import FatalError
from viewer3d.ui.window import open_window  # Also sets the options that `pyglet.gl` reads when first touched.

gl: Any = pyglet.gl


def offscreen_context() -> moderngl.Context:
    if sys.platform != "linux":  # On Windows pyglet's bindings refuse to work in a context that it did not make.
        window, ctx = open_window("Footplate", (320, 200), vsync=False, visible=False)
        ctx.extra = window
        return ctx
    options: dict[str, Any] = {"backend": "egl"}
    try:
        return moderngl.create_context(require=330, standalone=True, **options)
    except Exception as error:  # glcontext raises plain Exception.
        raise FatalError(f"Drawing without a window needs OpenGL 3.3 through EGL. ({error})") from error


def fill(buffer: moderngl.Buffer, address: int, size_bytes: int) -> None:
    """Copies memory to the start of a buffer, growing it if need be, and holds no GIL meanwhile.

    It waits if the card is still reading the buffer, so let several take turns. The usual ways, orphaning and
    `glBufferSubData`, make Mesa's no-op driver leak or crash.
    """
    if size_bytes > buffer.size:
        buffer.orphan(2 * size_bytes)
    if size_bytes:
        gl.glBindBuffer(gl.GL_COPY_WRITE_BUFFER, buffer.glo)
        mapped = gl.glMapBufferRange(gl.GL_COPY_WRITE_BUFFER, 0, size_bytes, gl.GL_MAP_WRITE_BIT)
        if not mapped:
            raise FatalError("The graphics card has run out of memory. A lower graphics preset needs less.")
        ctypes.memmove(mapped, address, size_bytes)
        gl.glUnmapBuffer(gl.GL_COPY_WRITE_BUFFER)


def address_of(ctx: moderngl.Context, function: str) -> int:
    """By the loader that moderngl itself uses for this context. 0 if the driver has no such function."""
    return int(ctx.mglo._context.load_opengl_function(function) or 0)
