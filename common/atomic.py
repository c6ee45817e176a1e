"""Writes a file whole or not at all, whoever is killed, fills the disk or writes it at the same time."""

import os
from pathlib import Path


def is_device(file: Path) -> bool:
    """Such as standard output or a pipe, which must be written to and never replaced."""
    return file.exists() and not (file.is_file() or file.is_dir())


def write_whole(file: Path, data: bytes, *, durable: bool = False) -> None:
    """Makes the folder too, and writes through a link. `durable` waits for the disk, to outlast a power cut."""
    if is_device(file):
        file.write_bytes(data)
        return
    file = Path(os.path.realpath(file))
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".footplate-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as stream:
            stream.write(data)
            if durable:
                stream.flush()
                os.fsync(stream.fileno())
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
