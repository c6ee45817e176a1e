"""The decorators that compile numba kernels, and the cache that keeps them between runs.

`@kernel` marks a helper that other kernels call. `@entry_kernel(signature)` marks one that Python calls: it is
compiled or loaded at import, for that signature only, so nothing compiles in mid-game. Both release the GIL.

numba does not notice when a callee in another file changes, so the cache folder is named by a hash of the sources
that a package's kernels can reach. `NUMBA_CACHE_DIR` moves the parent of those folders.
"""

import functools
import hashlib
import os
import shutil
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

from common.folders import cache_folder

_Function = TypeVar("_Function", bound=Callable[..., Any])

_PROJECT = Path(__file__).parent.parent
_REACHES = {"simulator": ("simulator", "physics")}
"""Packages whose kernels call those of another."""
_UNUSED_FOR_S = 30 * 86_400


def kernel(function: _Function) -> _Function:
    return cast(_Function, numba.njit(nogil=True, error_model="numpy")(function))


def entry_kernel(signature: Any, *, boundscheck: bool = False) -> Callable[[_Function], _Function]:
    """`signature` is a tuple of numba argument types, or a full numba signature."""

    def compile_now(function: _Function) -> _Function:
        numba.config.CACHE_DIR = _cache_of(function.__module__.partition(".")[0])
        options = {"nogil": True, "cache": True, "error_model": "numpy", "boundscheck": boundscheck}
        return cast(_Function, numba.njit([signature], **options)(function))

    return compile_now


def array_type(dtype: Any, dimensions: int = 1, *, readonly: bool = False) -> Any:
    """The numba type of a C-contiguous array of a numpy dtype. A read-only one accepts writable arrays too."""
    return numba.types.Array(numba.from_dtype(dtype), dimensions, "C", readonly=readonly)


@functools.cache
def _cache_of(package: str) -> str:
    digest = hashlib.sha256()
    for name in (*_REACHES.get(package, (package,)), "common"):
        for file in sorted((_PROJECT / name).rglob("*.py")):
            source = file.read_bytes()
            if b"common.kernels" in source or b"np.dtype(" in source or file.name == "units.py":
                digest.update(source)
    parent = Path(os.environ.get("NUMBA_CACHE_DIR") or cache_folder() / "kernels")
    folder = parent / f"{package}-{digest.hexdigest()[:16]}"
    folder.mkdir(parents=True, exist_ok=True)
    os.utime(folder)
    for other in parent.glob(f"{package}-*"):
        if time.time() - other.stat().st_mtime > _UNUSED_FOR_S:
            shutil.rmtree(other, ignore_errors=True)
    return str(folder)
