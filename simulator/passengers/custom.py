"""The custom that each route's stations have kept, from one drive to the next: a small file in the data folder."""

from pathlib import Path

import msgspec

from common.atomic import write_whole
from common.folders import data_folder
from common.warnings_log import warn
from simulator.passengers.commands import Shares

VERSION = 1
_LARGEST_BYTES = 1_000_000


class _Versioned(msgspec.Struct):
    version: int


class _Stored(_Versioned):
    custom: Shares


def custom_file(route: Path) -> Path:
    return data_folder() / "Passengers" / f"{route.name} custom.json"


def read_custom(route: Path) -> Shares:
    """Empty if there is none, or none that can be used."""
    file = custom_file(route)
    try:
        if _is_newer(data := _bytes_of(file)):
            raise ValueError("it is from a newer version")
        return msgspec.json.decode(data, type=_Stored).custom if data else {}
    except (OSError, ValueError, RecursionError) as error:
        warn(file, f"cannot be read ({error}); every station has its full custom")
        return {}


def write_custom(route: Path, changed: Shares) -> None:
    """Other stations keep theirs, and a newer version's file is left alone."""
    file = custom_file(route)
    try:
        if changed and not _is_newer(_bytes_of(file)):
            stored = _Stored(VERSION, read_custom(route) | changed)
            write_whole(file, msgspec.json.format(msgspec.json.encode(stored)))
    except OSError as error:
        warn(file, f"cannot be written ({error.strerror or error}); this drive leaves the custom as it was")


def _bytes_of(file: Path) -> bytes:
    try:
        with file.open("rb") as stream:
            return stream.read(_LARGEST_BYTES)
    except FileNotFoundError:
        return b""


def _is_newer(data: bytes) -> bool:
    try:
        return msgspec.json.decode(data, type=_Versioned).version > VERSION
    except (ValueError, RecursionError):
        return False
