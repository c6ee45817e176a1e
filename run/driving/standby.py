"""A game that the menu starts ahead of time, so that Drive need not wait for imports, kernels and workers.

It writes how ready it is, from 0 to 1, in a file. Then it waits for its command line, as a JSON list on its standard
input. Until then it opens no window and reads no settings or content, and it ends if the menu does.
"""

import contextlib
import gc
import importlib
import json
import os
import sys
import threading
from pathlib import Path

import psutil

from common.atomic import write_whole
from run.background import in_background
from run.kernels import load_kernels

_MODULES = ("run.driving.drive", "run.driving.render", "viewer3d.viewer", "viewer3d.sound.sound_viewer", "pyglet.image")
_WATCH_S = 0.5


def await_arguments(menu_id: int, progress: Path) -> list[str]:
    """Empty if the menu has gone."""

    def tell(fraction: float) -> None:
        with contextlib.suppress(OSError):  # On Windows, while the menu reads the file.
            write_whole(progress, str(fraction).encode())

    is_prepared = threading.Event()
    in_background("menu watch", lambda: _end_with(menu_id, is_prepared))
    gc.disable()
    load_kernels(lambda fraction: tell(0.9 * fraction))
    for module in _MODULES:
        importlib.import_module(module)
    gc.collect()
    is_prepared.set()
    with contextlib.suppress(OSError):  # A full disk leaves it empty, which the menu takes for ready.
        progress.write_bytes(b"1")
    return list(json.loads(sys.stdin.buffer.read() or "[]"))


def _end_with(menu_id: int, is_prepared: threading.Event) -> None:
    """The end of the input would tell, but on Windows a thread that waits for input stops libraries from loading."""
    with contextlib.suppress(psutil.Error):
        menu = psutil.Process(menu_id)
        while menu.is_running() and menu.status() != psutil.STATUS_ZOMBIE:
            if is_prepared.wait(_WATCH_S):
                return
    os._exit(0)
