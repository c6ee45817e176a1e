"""The envelope of a saved run, and the folder of them. The menu reads only headers; `simulator.saves` reads the body.

A file is the magic line; the format's version, the header's length and a CRC-32 of the rest, each four bytes, low byte
first; the header, in JSON; and the body. That much will never change, so any version can name a newer one.
"""

import contextlib
import struct
import zlib
from enum import StrEnum
from pathlib import Path
from typing import Annotated, BinaryIO

import msgspec

from common.atomic import write_whole
from common.errors import FatalError
from common.folders import data_folder

VERSION = 3
SUFFIX = ".fpsave"
LARGEST_BYTES = 256 * 2**20

_MAGIC = b"Footplate save\n\0"
_FRONT = struct.Struct(f"<{len(_MAGIC)}sIII")
_LONGEST_HEADER_BYTES = 2**16


class Kind(StrEnum):
    BY_HAND = "Saved"
    AUTOSAVE = "Autosave"
    ON_QUITTING = "On quitting"


class Header(msgspec.Struct, frozen=True):
    route: str
    title: str
    clock_s: Annotated[float, msgspec.Meta(ge=-1e9, le=1e9)]
    saved_at: Annotated[float, msgspec.Meta(ge=0, le=1e10)]
    """In seconds since 1970."""
    kind: Kind = Kind.BY_HAND
    thumbnail: bytes = b""
    """A JPEG picture, or nothing."""


def saves_folder() -> Path:
    return data_folder() / "Saves"


def damaged(file: Path, how: str) -> FatalError:
    return FatalError(f"The save {file} is damaged: {how}. Try an earlier one.")


def write_save_file(file: Path, header: Header, body: bytes) -> None:
    text = msgspec.json.encode(header)
    if len(text) > _LONGEST_HEADER_BYTES:
        text = msgspec.json.encode(msgspec.structs.replace(header, thumbnail=b""))
    front = _FRONT.pack(_MAGIC, VERSION, len(text), zlib.crc32(body, zlib.crc32(text)))
    write_whole(file, b"".join((front, text, body)), durable=True)


def read_save_file(file: Path) -> bytes:
    """The body. Raises `FatalError`, with the reason, unless the file is whole and this version can use it."""
    try:
        if file.stat().st_size > LARGEST_BYTES:
            raise FatalError(f"{file} is larger than any save ({LARGEST_BYTES // 2**20} MiB).")
        with file.open("rb") as stream:
            version, text, checksum = _read_front(file, stream)
            body = stream.read(LARGEST_BYTES)
    except OSError as error:
        raise FatalError(f"The save {file} cannot be read: {error.strerror or error}.") from error
    if version > VERSION:
        raise FatalError(f"The save {file} is from a newer version of Footplate. Update Footplate to open it.")
    if zlib.crc32(body, zlib.crc32(text)) != checksum:
        raise damaged(file, "it has been cut short or altered")
    return body


def list_saves() -> list[tuple[Path, Header]]:
    """Newest first, without any whose header cannot be read."""
    saves = []
    for file in saves_folder().glob(f"*{SUFFIX}"):
        with contextlib.suppress(OSError, FatalError, ValueError, RecursionError), file.open("rb") as stream:
            saves.append((file, msgspec.json.decode(_read_front(file, stream)[1], type=Header)))
    return sorted(saves, key=lambda save: -save[1].saved_at)


def _read_front(file: Path, stream: BinaryIO) -> tuple[int, bytes, int]:
    front = stream.read(_FRONT.size)
    if not _MAGIC.startswith(front[: len(_MAGIC)]):
        raise FatalError(f"{file} is not a Footplate save.")
    if len(front) < _FRONT.size:
        raise damaged(file, "it has been cut short")
    _, version, length, checksum = _FRONT.unpack(front)
    return version, stream.read(min(length, _LONGEST_HEADER_BYTES)), checksum
