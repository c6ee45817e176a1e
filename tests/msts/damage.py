"""Seeded damage to a file, for checking that a reader either copes or raises `ContentError`."""

import random
import re
import struct
import sys
import warnings
from contextlib import contextmanager

import psutil

from common.errors import ContentError

_WORDS = (0, 1, 2, 255, 0x4000, 0xFFFF, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF, 0x7F800000, 0x7FA00000, 0x7F7FFFFF)
_TOKENS = (
    b"(",
    b")",
    b'"',
    b"",
    b"-1",
    b"0",
    b"99",
    b"4294967295",
    b"1e37",
    b"-1e37",
    b"1e999",
    b"nan",
    b"x",
    b"x ( )",
)


def damage_bytes(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(data) + 1)
        size = rng.choice((1, 4, 4, 4, 4, 4, rng.randrange(40), len(data)))
        data[at : at + size] = struct.pack("<I", rng.choice(_WORDS)) if size == 4 else rng.randbytes(min(size, 9))
    return bytes(data)


def damage_words(data, rng):
    words = re.split(rb"(\s+)", data)
    for _ in range(rng.randint(1, 4)):
        words[rng.randrange(0, len(words), 2)] = rng.choice((*_TOKENS, rng.choice(words)))
    return b"".join(words)


@contextmanager
def little_memory():
    """On Linux, taking 50 MB more raises `MemoryError`. Tracing each allocation would take three times as long."""
    if sys.platform != "linux":
        yield
        return
    import resource

    before = resource.getrlimit(resource.RLIMIT_DATA)
    resource.setrlimit(resource.RLIMIT_DATA, (psutil.Process().memory_info().data + 50_000_000, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, before)


def survivors(file, read, damage, rounds=300):
    """What `read` makes of damaged copies of `file`. Some must be read, some refused, and none take much memory."""
    intact, rng, results = file.read_bytes(), random.Random(1), []
    read(file)
    with little_memory():
        for _ in range(rounds):
            file.write_bytes(damage(intact, rng))
            with warnings.catch_warnings(action="error"):
                try:
                    results.append(read(file))
                except ContentError as error:
                    assert error.reason
    assert 0 < len(results) < rounds
    return results
