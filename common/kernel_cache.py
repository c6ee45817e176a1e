"""Where compiled kernels are kept between runs. It needs no numba, so a command can ask before importing any.

numba does not notice when a callee in another file changes, so a package's folder is named by a hash of the sources
that its kernels can reach. `NUMBA_CACHE_DIR` moves the parent of those folders.
"""

import contextlib
import functools
import hashlib
import os
import shutil
import time
from pathlib import Path

from common.folders import cache_folder

_PROJECT = Path(__file__).parent.parent
_REACHES = {"simulator": ("simulator", "physics")}
"""Packages whose kernels call those of another."""
_MARKS = (b"common.kernels", b"np.dtype(")
"""Of a source that holds kernels, or the records that they work on."""
_UNUSED_FOR_S = 30 * 86_400


def is_compiled(module: str) -> bool:
    """Whether numba has left an index for a kernel of that module."""
    return bool(_files(module, "nbi"))


def forget_compiled(module: str) -> None:
    for file in _files(module, "nb?"):
        with contextlib.suppress(OSError):
            file.unlink()


def _files(module: str, suffix: str) -> list[Path]:
    return list(kernel_folder(module).glob(f"*/{module.rpartition('.')[2]}.*.{suffix}"))


def kernel_folder(module: str) -> Path:
    return _folder_of(module.partition(".")[0])


@functools.cache
def _folder_of(package: str) -> Path:
    digest = b"".join(map(_digest, (*_REACHES.get(package, (package,)), "common")))
    parent = Path(os.environ.get("NUMBA_CACHE_DIR") or cache_folder() / "kernels")
    folder = parent / f"{package}-{hashlib.sha256(digest).hexdigest()[:16]}"
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        os.utime(folder)
        for other in parent.glob(f"{package}-*"):
            if time.time() - other.stat().st_mtime > _UNUSED_FOR_S:
                shutil.rmtree(other, ignore_errors=True)
    return folder


@functools.cache
def _digest(package: str) -> bytes:
    digest = hashlib.sha256()
    for file in sorted((_PROJECT / package).rglob("*.py")):
        source = file.read_bytes()
        if any(mark in source for mark in _MARKS) or file.name in ("kernels.py", "units.py"):
            digest.update(source)
    return digest.digest()
