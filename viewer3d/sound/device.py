"""The OpenAL library and its open device. Only OpenAL 1.1 is needed; a filter and a limiter are used if it has them.

Calls made many times a second keep the GIL. PyOpenAL's own wrappers give it up, and would then wait their turn behind
the render thread after each of a hundred calls. A loopback device mixes into an array, for tests and benchmarks.
"""

import contextlib
import ctypes
import importlib.util
import os
import sys
from ctypes import c_char_p, c_float, c_int, c_uint, c_uint8, c_void_p
from pathlib import Path
from typing import Any

import numpy as np

from common.arrays import F32

SOURCE_RELATIVE, PITCH, POSITION, LOOPING, BUFFER, GAIN = 0x202, 0x1003, 0x1004, 0x1007, 0x1009, 0x100A
BUFFERS_PROCESSED, SAMPLE_OFFSET, DIRECT_FILTER = 0x1016, 0x1025, 0x20005
LOOPBACK_HZ = 44_100

_FORMATS = {1: 0x1101, 2: 0x1103}
_FILTER_TYPE, _LOWPASS, _LOWPASS_GAIN_HF = 0x8001, 1, 2
_OUTPUT_LIMITER = 0x199A
_LOOPBACK_ATTRIBUTES = (0x1990, 0x1501, 0x1991, 0x1406, 0x1007, LOOPBACK_HZ)
"""Stereo, as floats."""
_SYSTEM_LIBRARIES = {"linux": "libopenal.so.1", "darwin": "/System/Library/Frameworks/OpenAL.framework/OpenAL"}
_WINDOWS_LIBRARY = "soft_oal_64.dll"
"""OpenAL Soft, in PyOpenAL's wheel. Its own search would first try any file of such a name in the current folder."""


class NoSoundError(Exception):
    """The message says what is lacking."""


def openal_library() -> ctypes.CDLL:
    os.environ.setdefault("ALSOFT_LOGLEVEL", "0")
    name = _SYSTEM_LIBRARIES.get(sys.platform) or _bundled_library()
    try:
        return ctypes.CDLL(name)
    except OSError as error:
        raise NoSoundError(f"the OpenAL library, {name}, is not installed") from error


def _bundled_library() -> str:
    package = importlib.util.find_spec("openal")
    return str(Path(package.origin).with_name(_WINDOWS_LIBRARY)) if package and package.origin else _WINDOWS_LIBRARY


def _hush_alsa() -> None:
    """It prints a dozen lines where there is no sound card. Any C function that ignores its arguments will do."""
    with contextlib.suppress(OSError):
        ctypes.CDLL("libasound.so.2").snd_lib_error_set_handler(ctypes.CDLL(None).getpid)


class Device:
    def __init__(self, *, loopback: bool = False) -> None:
        self._library = openal_library()
        if sys.platform == "linux":
            _hush_alsa()
        opener = "alcLoopbackOpenDeviceSOFT" if loopback else "alcOpenDevice"
        self._device = self._slow(opener, c_void_p, c_char_p)(None)
        if not self._device:
            raise NoSoundError("there is no sound device")
        attributes = [*(_LOOPBACK_ATTRIBUTES if loopback else ())]
        attributes += (_OUTPUT_LIMITER, 1, 0) if self._has(b"ALC_SOFT_output_limiter") else (0,)
        create = self._slow("alcCreateContext", c_void_p, c_void_p, c_void_p)
        self._context = create(self._device, (c_int * len(attributes))(*attributes))
        if not self._context:
            self._slow("alcCloseDevice", c_uint8, c_void_p)(self._device)
            raise NoSoundError("the sound device cannot be started")
        self._slow("alcMakeContextCurrent", c_uint8, c_void_p)(self._context)
        self._quick("alDistanceModel", c_int)(0)
        self.set_float = self._quick("alSourcef", c_uint, c_int, c_float)
        self.set_int = self._quick("alSourcei", c_uint, c_int, c_int)
        self.set_vector = self._quick("alSource3f", c_uint, c_int, c_float, c_float, c_float)
        self.play, self.stop = self._quick("alSourcePlay", c_uint), self._quick("alSourceStop", c_uint)
        self.set_listener = self._quick("alListenerf", c_int, c_float)
        self._get_int = self._quick("alGetSourcei", c_uint, c_int, c_void_p)
        self._queue = self._quick("alSourceQueueBuffers", c_uint, c_int, c_void_p)
        self._unqueue = self._quick("alSourceUnqueueBuffers", c_uint, c_int, c_void_p)

    def new_sources(self, count: int) -> list[int]:
        """As many as the device has, up to `count`."""
        return [name for _ in range(count) if (name := _new_name(self._quick("alGenSources", c_int, c_void_p)))]

    def new_buffer(self, samples: F32, rate_hz: int) -> int:
        """From (frames, channels)."""
        data = np.ascontiguousarray((samples.clip(-1, 1) * 32767).astype(np.int16))
        name = _new_name(self._quick("alGenBuffers", c_int, c_void_p))
        fill = self._slow("alBufferData", None, c_uint, c_int, c_void_p, c_int, c_int)
        fill(name, _FORMATS[data.shape[1]], data.ctypes.data, data.nbytes, rate_hz)
        return name

    def new_filter(self, treble: float) -> int:
        """One that lets that share of high notes through. Without the extension it is 0, which is none."""
        if not self._has(b"ALC_EXT_EFX"):
            return 0
        address = self._slow("alGetProcAddress", c_void_p, c_char_p)
        name = _new_name(ctypes.CFUNCTYPE(None, c_int, c_void_p)(address(b"alGenFilters")))
        ctypes.CFUNCTYPE(None, c_uint, c_int, c_int)(address(b"alFilteri"))(name, _FILTER_TYPE, _LOWPASS)
        ctypes.CFUNCTYPE(None, c_uint, c_int, c_float)(address(b"alFilterf"))(name, _LOWPASS_GAIN_HF, treble)
        return name

    def get_int(self, source: int, what: int) -> int:
        value = c_int()
        self._get_int(source, what, ctypes.byref(value))
        return value.value

    def queue(self, source: int, *buffers: int) -> None:
        self._queue(source, len(buffers), (c_uint * len(buffers))(*buffers))

    def unqueue(self, source: int) -> None:
        self._unqueue(source, 1, ctypes.byref(c_uint()))

    def error(self) -> int:
        """The first since this was last asked, or 0."""
        return int(self._slow("alGetError", c_int)())

    def render(self, frames: int) -> F32:
        """Of a loopback device: the next (frames, 2), left and right."""
        mixed = np.zeros((frames, 2), np.float32)
        self._quick("alcRenderSamplesSOFT", c_void_p, c_void_p, c_int)(self._device, mixed.ctypes.data, frames)
        return mixed

    def close(self) -> None:
        self._slow("alcMakeContextCurrent", c_uint8, c_void_p)(None)
        self._slow("alcDestroyContext", None, c_void_p)(self._context)
        self._slow("alcCloseDevice", c_uint8, c_void_p)(self._device)

    def _has(self, extension: bytes) -> bool:
        return bool(self._slow("alcIsExtensionPresent", c_uint8, c_void_p, c_char_p)(self._device, extension))

    def _quick(self, name: str, *arguments: Any) -> Any:
        return ctypes.PYFUNCTYPE(None, *arguments)((name, self._library))

    def _slow(self, name: str, result: Any, *arguments: Any) -> Any:
        return ctypes.CFUNCTYPE(result, *arguments)((name, self._library))


def _new_name(generate: Any) -> int:
    name = c_uint()
    generate(1, ctypes.byref(name))
    return name.value
