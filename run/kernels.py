"""Loads every module that holds kernels for a drive, so that none compiles in mid-game.

The first time, other processes compile them side by side into the cache, and this one then loads them from there.
`begin_compiling` lets that start early, such as while the demo is built.
"""

import functools
import gc
import importlib
import os
from collections.abc import Callable
from multiprocessing.process import BaseProcess

from common.kernel_cache import is_compiled, kernel_folder
from common.pools import start_process, usable_cpus

MODULES = {
    "physics.kernels.step": 7.0,
    "viewer3d.culling": 2.2,
    "viewer3d.trains.posing": 1.3,
    "viewer3d.trains.lamps": 1.2,
    "viewer3d.trains.smoke": 1.0,
    "simulator.passengers.core.routing": 0.8,
    "simulator.trains.poses": 0.5,
    "simulator.passengers.core.loading": 0.4,
    "viewer3d.gpu.submit": 0.3,
}
"""Each with about the seconds that it takes to compile, the longest first."""
_MOST_PROCESSES = 3
"""More would only wait for the physics."""
_REPORT_S = 0.25


def load_kernels(progress: Callable[[float], None] = lambda _fraction: None, *, drawing: bool = True) -> None:
    """What the other processes fail to compile is compiled here. Those for `drawing` in 3D may be left out."""
    for process in begin_compiling():
        while process.is_alive():
            done_s = sum(time_s for module, time_s in MODULES.items() if is_compiled(module))
            progress(0.9 * done_s / sum(MODULES.values()))
            process.join(_REPORT_S)
    for module in (*MODULES, "simulator.simulator"):
        if drawing or not module.startswith("viewer3d"):
            importlib.import_module(module)
    progress(1.0)


@functools.cache
def begin_compiling() -> list[BaseProcess]:
    missing = [module for module in MODULES if not is_compiled(module) and os.access(kernel_folder(module), os.W_OK)]
    shares: list[list[str]] = [[] for _ in range(min(len(missing), usable_cpus(), _MOST_PROCESSES))]
    for module in missing:
        min(shares, key=lambda share: sum(MODULES[each] for each in share)).append(module)
    return [start_process(_compile, share) for share in shares]


def _compile(modules: list[str]) -> None:
    gc.disable()  # The compiler makes a great many objects, and the process is soon over.
    from common.kernels import compile_only

    compile_only(modules)
