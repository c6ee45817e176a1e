"""Finds the demo's content folder in the cache, building it on first use.

A build is named after a hash of this package's sources. It is made in a scratch folder and renamed into place whole,
so a folder with the right name is always complete, whoever was killed or was building beside us.
`FOOTPLATE_DEMO` names a folder to use instead, as built by `python -m demo`.
"""

import hashlib
import os
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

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
        except OSError as error:
            raise FatalError(f"The demo cannot be built in {folder.parent}: {error.strerror or error}.") from error
    return folder


def _sources_hash() -> str:
    digest = hashlib.sha256()
    for source in sorted(Path(__file__).parent.rglob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:12]


def _install(folder: Path, progress: Progress) -> None:
    from demo.build import build  # Slow to import, and seldom needed.

    folder.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=_SCRATCH_PREFIX, dir=folder.parent))
    try:
        build(scratch, progress)
        scratch.rename(folder)
    except OSError:
        if not folder.is_dir():  # Else another copy finished first, with the same files.
            raise
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    _remove_others(folder)


def _remove_others(folder: Path) -> None:
    """Each is renamed first, so that half a removal never leaves a name that passes for a whole build."""
    for other in list(folder.parent.iterdir()):
        try:
            if other != folder and not _may_be_in_progress(other):
                shutil.rmtree(other.rename(other.with_suffix(".old")))
        except OSError:
            continue  # In use, or another copy is removing it. The next build tries again.


def _may_be_in_progress(folder: Path) -> bool:
    return folder.name.startswith(_SCRATCH_PREFIX) and time.time() - folder.stat().st_mtime < _ABANDONED_AFTER_S
