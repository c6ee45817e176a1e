"""The decorators that compile numba kernels.

`@kernel` marks a helper that other kernels call. It stays a plain function for Python, so calling it compiles nothing.
`@entry_kernel(signature)` marks one that Python calls compiled, without the GIL: it is compiled or loaded from
`common.kernel_cache` at import, for that signature only, so nothing compiles in mid-game.
"""

import importlib
import os
import pickle
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

from common.kernel_cache import forget_compiled, kernel_folder

_Function = TypeVar("_Function", bound=Callable[..., Any])

_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}
_only: set[str] = set()


def kernel(function: _Function) -> _Function:
    return cast(_Function, register_jitable(**_OPTIONS)(function))


def entry_kernel(signature: Any) -> Callable[[_Function], _Function]:
    """`signature` is a tuple of numba argument types, or a full numba signature.

    A cache that is damaged, full or read-only costs only the time to compile.
    """

    def compile_now(function: _Function) -> _Function:
        folder = kernel_folder(function.__module__)
        numba.config.CACHE_DIR = str(folder)
        signatures = None if _only and function.__module__ not in _only else [signature]
        options = {"nogil": True, **_OPTIONS}
        for _ in range(2 if os.access(folder, os.W_OK) else 0):
            try:
                return cast(_Function, numba.njit(signatures, cache=True, **options)(function))
            except (EOFError, pickle.UnpicklingError):  # As a power cut leaves them.
                forget_compiled(function.__module__)
            except OSError:
                break
        return cast(_Function, numba.njit(signatures, **options)(function))

    return compile_now


def compile_only(modules: Sequence[str]) -> None:
    """For a process that does nothing else: fills the cache for these modules, and not for those that they import."""
    _only.update(modules)
    for module in modules:
        importlib.import_module(module)


def array_type(dtype: Any, dimensions: int = 1, *, readonly: bool = False) -> Any:
    """The numba type of a C-contiguous array of a numpy dtype. A read-only one accepts writable arrays too."""
    return numba.types.Array(numba.from_dtype(dtype), dimensions, "C", readonly=readonly)
