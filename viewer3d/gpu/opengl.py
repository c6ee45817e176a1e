"""pyglet's bindings, for the few OpenGL calls that moderngl lacks, and a context for drawing with no window."""

import sys
from typing import Any

import moderngl
import pyglet

import viewer3d.ui.window  # noqa: F401 (sets the options that `pyglet.gl` reads when first touched)
from common.errors import FatalError

gl: Any = pyglet.gl


def offscreen_context() -> moderngl.Context:
    options: dict[str, Any] = {"backend": "egl"} if sys.platform == "linux" else {}
    try:
        return moderngl.create_context(require=330, standalone=True, **options)
    except Exception as error:  # glcontext raises plain Exception.
        raise FatalError(f"Drawing without a window needs OpenGL 3.3, and on Linux EGL. ({error})") from error


def address_of(ctx: moderngl.Context, function: str) -> int:
    """By the loader that moderngl itself uses for this context. 0 if the driver has no such function."""
    return int(ctx.mglo._context.load_opengl_function(function) or 0)
