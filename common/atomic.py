"""Writes a file whole or not at all, whoever is killed, fills the disk or writes it at the same time.

The bytes go to a draft beside the file, which then takes its name. Drafts that a killed game left are cleared away when
another next writes in that folder.
"""

import contextlib
import functools
import os
import sys
import time
from pathlib import Path

_ABANDONED_AFTER_S = 600.0
_WINDOWS_WAITS_S = (0.01, 0.02, 0.05, 0.1, 0.3, 0.5, 1.0)


def is_device(file: Path) -> bool:
    """Such as standard output or a pipe, which must be written to and never replaced."""
    return file.exists() and not (file.is_file() or file.is_dir())


def write_whole(file: Path, data: bytes, *, durable: bool = False) -> None:
    """Makes the folder too, and writes through a link. `durable` waits for the disk, to outlast a power cut."""
    if is_device(file):
        file.write_bytes(data)
        return
    file = Path(os.path.realpath(file))
    draft = _draft_in(file.parent)
    try:
        with draft.open("xb") as stream:
            stream.write(data)
            if durable:
                stream.flush()
                os.fsync(stream.fileno())
        move(draft, file)
    finally:
        draft.unlink(missing_ok=True)


def try_writing(folder: Path) -> None:
    """Raises `OSError` if no file can be made there. `tempfile` would go on trying for hours on Windows."""
    draft = _draft_in(folder)
    draft.touch(exist_ok=False)
    draft.unlink()


def move(source: Path, target: Path) -> None:
    """Windows refuses while another copy, a virus scanner or the search index has either open for a moment."""
    for wait_s in _WINDOWS_WAITS_S if sys.platform == "win32" else ():
        with contextlib.suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(wait_s)
    source.replace(target)


def _draft_in(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    _clear_drafts(folder)
    return folder / f".footplate-{os.urandom(6).hex()}.tmp"


@functools.cache
def _clear_drafts(folder: Path) -> None:
    for draft in folder.glob(".footplate-????????????.tmp"):
        with contextlib.suppress(OSError):
            if time.time() - draft.stat().st_mtime > _ABANDONED_AFTER_S:
                draft.unlink()
