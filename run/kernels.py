"""Loads every module that holds kernels, which compiles them the first time, so that none does in mid-game."""

import importlib
from collections.abc import Callable

_MODULES = {
    "viewer3d.gpu.submit": 1,
    "viewer3d.trains.train_viewer": 3,
    "viewer3d.culling": 2,
    "simulator.simulator": 10,
}
"""Each with its share of the time that compiling takes."""


def load_kernels(progress: Callable[[float], None]) -> None:
    done = 0
    for module, share in _MODULES.items():
        importlib.import_module(module)
        done += share
        progress(done / sum(_MODULES.values()))
