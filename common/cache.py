"""Keeps on disk what a function made from content files, so that the next run need not make it again.

    cached_world = cached(read_world)

The function's arguments must be paths or plain data, and its return annotation something that msgspec can decode, with
numpy arrays anywhere in it. An entry holds while the code and every source that the function consulted are unchanged
(`common.sources`), and gives the same warnings again. Exceptions are not kept. Arrays always come back read-only.

    entry = CRC-32 of the rest, size of the head, head, arrays        head = sources, warnings, array layouts, result
"""

import contextlib
import functools
import hashlib
import os
import struct
import typing
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, ParamSpec, TypeVar

import msgspec
import numpy as np
from numpy.lib.format import descr_to_dtype, dtype_to_descr
from numpy.typing import NDArray
from zlib_ng.zlib_ng import crc32

from common.atomic import write_whole
from common.errors import FatalError
from common.folders import cache_folder
from common.sources import Stamp, note_stamps, noting_sources, stamp_of
from common.warnings_log import Problem, collecting, report

MAX_CACHE_BYTES = 2 * 2**30

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")
_PROJECT = Path(__file__).parent.parent
_FLOORS = ("viewer3d", "simulator", "physics", "demo", "msts", "common")
_PREFIX = struct.Struct("<IxxxxQ")
_ALIGNMENT = 16
_PRUNINGS_PER_FILL = 8


class _Head(msgspec.Struct, array_like=True):
    sources: dict[bytes, Stamp]
    problems: list[Problem]
    arrays: list[tuple[bytes, tuple[int, ...]]]
    result: msgspec.Raw


class _Entry(NamedTuple):
    data: bytes
    head: _Head


def cached(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    @functools.wraps(function)
    def recall(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        try:
            file = _entry_file(function, [*map(_in_order, args), sorted(kwargs.items())])
            entry = _load(file)
            if entry is None:
                entry = _make(lambda: function(*args, **kwargs))
                _store(file, entry.data)
        except UnicodeEncodeError:
            # File names on Linux need not be valid text, and msgpack holds no other kind.
            return function(*args, **kwargs)
        result: _Result = _unpack(entry, _result_type(function))
        return result

    return recall


def _entry_file(function: Callable[..., Any], arguments: object) -> Path:
    call = [function.__module__, function.__qualname__, _code_version(function.__module__.partition(".")[0]), arguments]
    key = msgspec.msgpack.encode(call, enc_hook=_path_bytes)
    return cache_folder().joinpath("content", hashlib.sha256(key).hexdigest()[:32])


def _in_order(argument: object) -> object:
    """A set's order changes from one run to the next."""
    return sorted(argument) if isinstance(argument, frozenset) else argument


def _path_bytes(value: object) -> bytes:
    if not isinstance(value, Path):
        raise TypeError(f"a {type(value).__name__} cannot be kept in the cache")
    return os.fsencode(value.absolute())


@functools.cache
def _result_type(function: Callable[..., Any]) -> Any:
    return typing.get_type_hints(function)["return"]


@functools.cache
def _code_version(package: str) -> str:
    """Of the package and all that it may import."""
    reached = _FLOORS[_FLOORS.index(package) :] if package in _FLOORS else (package, *_FLOORS)
    return hashlib.sha256(repr([*map(_source_stamps, reached)]).encode()).hexdigest()


@functools.cache
def _source_stamps(package: str) -> list[Stamp]:
    files = (folder + os.sep + name for folder, _, names in os.walk(_PROJECT / package) for name in names)
    return [stamp_of(file) for file in sorted(files) if file.endswith(".py")]


def _make(work: Callable[[], object]) -> _Entry:
    arrays: list[NDArray[Any]] = []

    def set_aside(value: object) -> object:
        if isinstance(value, np.ndarray):
            arrays.append(value)
            return len(arrays) - 1
        return value.item() if isinstance(value, np.generic) else _path_bytes(value)

    try:
        with collecting() as log, noting_sources() as sources:
            result = msgspec.Raw(msgspec.msgpack.encode(work(), enc_hook=set_aside))
    except FatalError:
        report(log.problems())
        raise
    stamps = {os.fsencode(source): stamp for source, stamp in sources.items()}
    head = _Head(stamps, log.problems(), [(_description(array.dtype), array.shape) for array in arrays], result)
    encoded = msgspec.msgpack.encode(head)
    parts: list[Any] = [encoded, *(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data for array in arrays)]
    pieces = [piece for part in parts for piece in (part, bytes(-len(part) % _ALIGNMENT))]
    checksum = functools.reduce(lambda so_far, piece: crc32(piece, so_far), pieces, 0)
    return _Entry(b"".join([_PREFIX.pack(checksum, len(encoded)), *pieces]), head)


@functools.cache
def _description(dtype: np.dtype[Any]) -> bytes:
    return msgspec.msgpack.encode(dtype_to_descr(dtype))


@functools.cache
def _dtype(description: bytes) -> np.dtype[Any]:
    return descr_to_dtype(msgspec.msgpack.decode(description))


def _unpack(entry: _Entry, result_type: Any) -> Any:
    data, head = entry
    arrays: list[NDArray[Any]] = []
    offset = _PREFIX.size + _PREFIX.unpack_from(data)[1]
    for description, shape in head.arrays:
        offset += -offset % _ALIGNMENT
        arrays.append(np.ndarray(shape, _dtype(description), data, offset))
        offset += arrays[-1].nbytes
    note_stamps({os.fsdecode(source): stamp for source, stamp in head.sources.items()})
    report(head.problems)

    def restore(kind: Any, value: Any) -> object:
        return Path(os.fsdecode(value)) if kind is Path else arrays[value]

    return msgspec.msgpack.decode(head.result, type=result_type, dec_hook=restore)


def _load(file: Path) -> _Entry | None:
    """The entry, if it is whole and its sources are as they were."""
    try:
        with file.open("rb", buffering=0) as stream:
            data = stream.readall()
        (checksum, head_bytes), body = _PREFIX.unpack_from(data), memoryview(data)[_PREFIX.size :]
        if checksum != crc32(body):
            return None
        head = msgspec.msgpack.decode(body[:head_bytes], type=_Head)
    except (OSError, struct.error, msgspec.MsgspecError):
        return None
    if any(stamp_of(os.fsdecode(source)) != stamp for source, stamp in head.sources.items()):
        return None
    with contextlib.suppress(OSError):
        os.utime(file)
    return _Entry(data, head)


def _store(file: Path, entry: bytes) -> None:
    """A full or read-only disk costs only the entry."""
    with contextlib.suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        _ROOM.make(file.parent, len(entry))
        write_whole(file, entry)


class _Room:
    """How much this process may write before it adds up the folder again, which costs a system call per entry."""

    def __init__(self) -> None:
        self._left_bytes = 0

    def make(self, folder: Path, size_bytes: int) -> None:
        if size_bytes > self._left_bytes:
            self._left_bytes = max(MAX_CACHE_BYTES // _PRUNINGS_PER_FILL, size_bytes)
            _prune(folder, MAX_CACHE_BYTES - self._left_bytes)
        self._left_bytes -= size_bytes


_ROOM = _Room()


def _prune(folder: Path, keep_bytes: int) -> None:
    """Keeps the entries that were used last."""
    stamps = {file: stamp_of(file) for file in folder.iterdir()}
    for file in sorted(stamps, key=lambda file: -stamps[file][1]):
        keep_bytes -= stamps[file][0]
        if keep_bytes < 0:
            with contextlib.suppress(OSError):
                file.unlink()
