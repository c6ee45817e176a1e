"""Finds the demo's content folder in the cache, building it on first use.

A build is named after a hash of this package's sources. It is made in a scratch folder and renamed into place whole,
so a folder with the right name is always complete, whoever was killed or was building beside us.
`FOOTPLATE_DEMO` names a folder to use instead, as built by `python -m demo`.
"""

import contextlib
import hashlib
import os
import re
import shutil
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from pathlib import Path

from common.atomic import move
from common.errors import FatalError
from common.folders import cache_folder

Progress = Callable[[float, str], None]

_SCRATCH_PREFIX = "building-"
_ABANDONED_AFTER_S = 3600.0


def demo_folder(progress: Progress | None = None) -> Path:
    """Returns at once if the demo is built. Else `progress` hears the fraction done and what is being made."""
    if named := os.environ.get("FOOTPLATE_DEMO"):
        return Path(named).absolute()
    folder = cache_folder() / "demo" / _sources_hash()
    if not folder.is_dir():
        try:
            _install(folder, progress or (lambda _fraction, _step: None))
        except (OSError, BrokenExecutor) as error:
            reason = getattr(error, "strerror", None) or str(error).rstrip(".")
            raise FatalError(f"The demo cannot be built in {folder.parent}: {reason}.") from error
    return folder


def _sources_hash() -> str:
    digest = hashlib.sha256()
    for source in sorted(Path(__file__).parent.rglob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:12]


def _install(folder: Path, progress: Progress) -> None:
    from demo.build import build  # Slow to import, and seldom needed.

    scratch = folder.with_name(f"{_SCRATCH_PREFIX}{os.getpid()}-{os.urandom(3).hex()}")
    scratch.mkdir(parents=True)
    _remove_others(folder)  # First, as the disk may be full of builds that were killed.
    try:
        build(scratch, progress)
        move(scratch, folder)
    except OSError:
        if not folder.is_dir():  # Else another copy finished first, with the same files.
            raise
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    _remove_others(folder)


def _remove_others(folder: Path) -> None:
    """Each is renamed first, so that half a removal never leaves a name that passes for a whole build."""
    for other in list(folder.parent.iterdir()):
        with contextlib.suppress(OSError):  # In use, or another copy is removing it. The next build tries again.
            if other != folder and not _may_be_in_progress(other):
                shutil.rmtree(other.rename(other.with_suffix(".old")))


def _may_be_in_progress(folder: Path) -> bool:
    """Its name holds the builder's process id, which in time the system gives to another."""
    import psutil

    builder = re.fullmatch(rf"{_SCRATCH_PREFIX}(\d{{1,9}})-\w+", folder.name)
    is_running = builder is not None and psutil.pid_exists(int(builder[1]))
    return is_running and time.time() - folder.stat().st_mtime < _ABANDONED_AFTER_S
