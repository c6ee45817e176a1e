"""The files that commands leave for the player. One that cannot be written raises `FatalError`, with the reason."""

import errno
import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from common.atomic import is_device, try_writing, write_whole
from common.errors import FatalError

if TYPE_CHECKING:
    from PIL.Image import Image


class WritingError(FatalError):
    def __init__(self, file: Path, error: OSError) -> None:
        self.reason = error.strerror or str(error)
        """For the screen, where the path would not fit."""
        super().__init__(f"{file} cannot be written: {self.reason}.")


@contextmanager
def explaining(file: Path) -> Iterator[None]:
    """Turns a failure to write `file` into a sentence for the player."""
    try:
        yield
    except OSError as error:
        raise WritingError(file, error) from error


def check_writable(*files: Path | None) -> None:
    """Finds out before a long run what would otherwise spoil its end."""
    for file in filter(None, files):
        with explaining(file):
            if file.is_dir():
                raise IsADirectoryError(errno.EISDIR, "it is a folder")
            if not is_device(file):
                try_writing(file.resolve().parent)


def write_output(file: Path, data: bytes, *, durable: bool = False) -> None:
    with explaining(file):
        write_whole(file, data, durable=durable)


def write_json(file: Path, fields: object) -> None:
    write_output(file, f"{json.dumps(fields, indent=2)}\n".encode())


def write_picture(file: Path, picture: "Image") -> None:
    data = io.BytesIO()
    picture.save(data, "JPEG" if file.suffix.lower() in (".jpg", ".jpeg") else "PNG", compress_level=3, quality=90)
    write_output(file, data.getvalue())
