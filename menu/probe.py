"""Tries the packages, the display, OpenGL and OpenAL for the launcher: `python -m menu.probe`.

Prints `[name, ok, text]` as a line of JSON after each test. Everything is imported inside the test that needs it,
since any of it may be missing.
"""

import importlib.metadata
import json
import re
from collections.abc import Callable


def _packages() -> str:
    from common.errors import FatalError

    needs = (need for need in importlib.metadata.requires("footplate") or () if ";" not in need)
    names = [re.split(r"[^\w.-]", need)[0] for need in needs]
    if missing := [name for name in names if not any(importlib.metadata.distributions(name=name))]:
        raise FatalError(f"not installed: {', '.join(missing)}")
    return f"Footplate {importlib.metadata.version('footplate')} and the {len(names)} that it needs"


def _data_folder() -> str:
    from common.folders import data_folder

    data_folder().mkdir(parents=True, exist_ok=True)
    return str(data_folder())


def _openal() -> str:
    from viewer3d.sound.device import openal_library

    return openal_library()._name


def _display() -> str:
    from viewer3d.ui.window import default_screen

    screen = default_screen()
    return f"{screen.width} x {screen.height}"


def _opengl(*, in_window: bool) -> str:
    from viewer3d.gpu.opengl import offscreen_context
    from viewer3d.ui.window import open_window

    if in_window:
        _window, ctx = open_window("Footplate check", (320, 200), visible=False)
    else:
        ctx = offscreen_context()
    return f"{ctx.info['GL_RENDERER']}, {ctx.info['GL_VERSION']}"


def _try(name: str, test: Callable[[], str]) -> bool:
    try:
        ok, text = True, test()
    except Exception as error:  # Whatever a library raises is the finding.
        ok, text = False, str(error) or type(error).__name__
    print(json.dumps([name, ok, text]), flush=True)
    return ok


def main() -> None:
    if _try("packages", _packages):
        _try("data_folder", _data_folder)
        _try("openal", _openal)
        has_display = _try("display", _display)
        _try("opengl", lambda: _opengl(in_window=has_display))


if __name__ == "__main__":
    main()
