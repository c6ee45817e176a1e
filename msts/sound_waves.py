"""Wave files with their markers. Before the first marker is the attack, from first to last the loop, then the tail.

    "cue " count ( id position chunk start block offset )*
    "smpl" 28 bytes, count, 4 bytes, ( id type start end … )*

soundfile decodes the samples, in any encoding that it knows. It does not give the markers.
"""

import io
import struct
from collections.abc import Iterator
from pathlib import Path

import msgspec
import numpy as np
import soundfile
from numpy.typing import NDArray

from common.errors import ContentError
from msts.container import read_bytes

MAX_SAMPLES = 32_000_000
"""Six minutes of stereo at 44.1 kHz."""
_MOST_CHUNKS = _MOST_MARKERS = 1000
_RATES_HZ = range(1000, 384_001)


class Wave(msgspec.Struct, frozen=True):
    samples: NDArray[np.float32]
    """(frames, channels), from -1 to 1."""
    rate_hz: int
    markers: tuple[int, ...] = ()
    """Frames, in order. There are none, or at least two."""


def read_wave(file: Path) -> Wave:
    data = read_bytes(file)
    try:
        with soundfile.SoundFile(io.BytesIO(data)) as sound:
            if sound.frames * sound.channels > MAX_SAMPLES:
                raise ContentError(file, f"the sound is longer than the limit of {MAX_SAMPLES:,} samples")
            samples, rate_hz = sound.read(sound.frames, dtype="float32", always_2d=True), sound.samplerate
    except soundfile.SoundFileError as error:
        raise ContentError(file, "the file is damaged, or is not a sound") from error
    if not len(samples) or rate_hz not in _RATES_HZ:
        raise ContentError(file, "the sound is empty, or has an impossible sample rate")
    markers = sorted({marker for marker in _markers(data) if marker <= len(samples)})
    return Wave(np.nan_to_num(samples, copy=False).clip(-1, 1), rate_hz, tuple(markers) if len(markers) > 1 else ())


def _markers(data: bytes) -> Iterator[int]:
    for name, body in _chunks(data):
        if name in (b"cue ", b"smpl"):
            rows = body[4 if name == b"cue " else 36 :][: 24 * _MOST_MARKERS]
            for row in struct.iter_unpack("<6I", rows[: len(rows) // 24 * 24]):
                yield from row[5:] if name == b"cue " else row[2:4]


def _chunks(data: bytes) -> Iterator[tuple[bytes, memoryview]]:
    at = 12
    for _ in range(_MOST_CHUNKS):
        if at + 8 > len(data):
            return
        name, size = struct.unpack_from("<4sI", data, at)
        yield name, memoryview(data)[at + 8 : at + 8 + size]
        at += 8 + size + size % 2


def write_wave(file: Path, wave: Wave) -> None:
    """As 16-bit PCM."""
    stream = io.BytesIO()
    soundfile.write(stream, wave.samples, wave.rate_hz, "PCM_16", format="WAV")
    body = stream.getvalue()[8:]
    if wave.markers:
        cues = b"".join(struct.pack("<II4sIII", n, at, b"data", 0, 0, at) for n, at in enumerate(wave.markers, 1))
        body += struct.pack("<4sII", b"cue ", 4 + len(cues), len(wave.markers)) + cues
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(struct.pack("<4sI", b"RIFF", len(body)) + body)
