"""The wrapping that all MSTS files share: an outer header, optional compression, and a sub-header.

    SIMISA@@@@@@@@@@ body  |  SIMISA@F size @@@@ zlib(body)  |  either one in UTF-16  |  text with no header
    body = JINX0 kind version t|b ______ CR LF data           (an .ace has no sub-header)

`read_body` unwraps a file. If the body `is_binary`, its data starts at `SUB_HEADER_BYTES`; otherwise `decode` it.
"""

import contextlib
import json
import re
import stat
import struct
from pathlib import Path

import deflate
from zlib_ng import zlib_ng

from common.errors import ContentError
from common.sources import note_source

SUB_HEADER_BYTES = 16
MAX_FILE_BYTES = 256 * 2**20
"""Both as stored and inflated."""

_PLAIN = b"SIMISA@@@@@@@@@@"
_COMPRESSED = re.compile(
    rb"\s{0,8}SIMISA@F(.{4}).{4}|\xff\xfe" + re.escape("SIMISA@F".encode("utf-16-le")) + b".{16}", re.S
)
_UNCOMPRESSED = re.compile(rb"\s{0,8}SIMISA@@@@@@@@@@")
_HEADER_LINE = re.compile(r"(\s*+)(?:SIMISA|JINX0)(?:[^\r\n(]*+(?!\()|\S*)", re.I)
_LONGEST_HEADER_BYTES = 34
_ZLIB_HEADER_BYTES = 2
_BEST_RATIO = 1032


def read_body(file: Path) -> bytes:
    """What follows the outer header, inflated.

    A stream that breaks off gives what it held, so callers check lengths. UTF-16 text keeps its header for `decode`.
    """
    return bytes(view_body(file))


def view_body(file: Path) -> memoryview:
    """As `read_body`, with one copy less."""
    stored = read_bytes(file)
    if header := _COMPRESSED.match(stored):
        stream = memoryview(stored)[header.end() + _ZLIB_HEADER_BYTES :]
        return memoryview(_inflate(file, stream, int.from_bytes(header[1] or b"", "little"))).toreadonly()
    return memoryview(stored)[header.end() if (header := _UNCOMPRESSED.match(stored)) else 0 :]


def is_compressed(file: Path) -> bool:
    """False too for a file that cannot be read."""
    try:
        return bool(_COMPRESSED.match(read_bytes(file, _LONGEST_HEADER_BYTES)))
    except ContentError:
        return False


def read_bytes(file: Path, prefix_bytes: int | None = None) -> bytes:
    """A file as it is stored, within the limit of size."""
    note_source(file)
    try:
        status = file.stat()
        if not stat.S_ISREG(status.st_mode):
            raise ContentError(file, "this is not a file")
        if status.st_size > MAX_FILE_BYTES:
            raise _too_large(file)
        with file.open("rb", buffering=0) as stream:
            return stream.readall() if prefix_bytes is None else stream.read(prefix_bytes)
    except FileNotFoundError as error:
        raise ContentError(file, "there is no such file") from error
    except OSError as error:
        raise ContentError(file, f"the file cannot be read ({error.strerror})") from error


def is_binary(body: bytes) -> bool:
    return body[:4] == b"JINX" and body[7:8] == b"b"


def decode(body: bytes) -> str:
    """The text of a body, with its header line left empty so that line numbers hold."""
    text = body.decode(json.detect_encoding(body), "replace")
    header = _HEADER_LINE.match(text)
    return header[1] + text[header.end() :] if header else text


def write_body(file: Path, body: bytes, *, compressed: bool = False) -> None:
    if compressed:
        _write(file, b"SIMISA@F" + struct.pack("<I", len(body)) + b"@@@@" + zlib_ng.compress(body, 1))
    else:
        _write(file, _PLAIN + body)


def write_binary(file: Path, kind: str, data: bytes, *, compressed: bool = False) -> None:
    """`kind` is the sub-header's letter and version digit, such as `s1`."""
    write_body(file, f"JINX0{kind}b______\r\n".encode() + data, compressed=compressed)


def write_text(file: Path, kind: str, text: str) -> None:
    """As MSTS's own tools write it: UTF-16 with CR LF. `kind` is as for `write_binary`."""
    whole = f"\ufeff{_PLAIN.decode()}JINX0{kind}t______\n\n{text}"
    _write(file, whole.replace("\n", "\r\n").encode("utf-16-le"))


def _write(file: Path, stored: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(stored)


def _inflate(file: Path, stream: memoryview, stated_bytes: int) -> bytes | bytearray:
    """In raw mode, because real files have wrong checksums and trailing bytes.

    libdeflate is nearly twice as fast, but takes only a whole stream that is no longer than its header says.
    """
    if 0 < stated_bytes <= min(MAX_FILE_BYTES, _BEST_RATIO * len(stream)):
        with contextlib.suppress(deflate.DeflateError):
            return deflate.deflate_decompress(stream, stated_bytes)
    try:
        body = zlib_ng.decompressobj(-15).decompress(stream, MAX_FILE_BYTES + 1)
    except zlib_ng.error as error:  # type: ignore[misc]  # Its stub declares an instance.
        raise ContentError(file, "its compressed data is damaged") from error
    if len(body) > MAX_FILE_BYTES:
        raise _too_large(file)
    return body


def _too_large(file: Path) -> ContentError:
    return ContentError(file, f"the file is larger than the limit of {MAX_FILE_BYTES // 2**20} MiB")
