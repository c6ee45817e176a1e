"""Waves made ready to play: loaded at first use, with their ends eased and their loops' seams closed, so none clicks.

Every buffer that starts a sound has `LEAD_S` of silence before it. Starting part of the way through that silence
places a sound between two ticks of the sound thread, which keeps rhythms even.
"""

import functools
from pathlib import Path

import numpy as np

from common.arrays import F32
from common.errors import ContentError
from common.warnings_log import warn_unusable
from msts.sound_waves import Wave, read_wave
from viewer3d.sound.device import Device

LEAD_S = 0.15
_ONSET_S, _EASE_S = 0.002, 0.006
_SHORTEST_LOOP = 16

Loop = tuple[int, int]
"""The first frame, and the one after the last."""


class Clip:
    def __init__(self, device: Device, wave: Wave, *, mono: bool) -> None:
        self._device, samples = device, wave.samples
        self.was_mono = samples.shape[1] == 1
        self._samples = samples.mean(axis=1, keepdims=True) if mono or samples.shape[1] > 2 else samples
        self.rate_hz, self.frames, self.markers = wave.rate_hz, len(samples), wave.markers
        self.lead = int(LEAD_S * wave.rate_hz)
        self.level = float(np.sqrt(np.square(self._samples).mean()))
        self._loops: dict[Loop, tuple[int, int]] = {}

    def loop(self, *, between_cues: bool) -> Loop:
        if between_cues and self.markers and self.markers[-1] - self.markers[0] >= _SHORTEST_LOOP:
            return self.markers[0], self.markers[-1]
        return 0, self.frames

    @functools.cached_property
    def whole(self) -> int:
        """A buffer."""
        samples = self._led(self._samples)
        ease = self._ramp(_EASE_S, self.frames)
        samples[len(samples) - len(ease) :] *= ease[::-1]
        return self._device.new_buffer(samples, self.rate_hz)

    def attack_and_loop(self, loop: Loop) -> tuple[int, int]:
        """Buffers. The attack is 0 if the loop starts at once."""
        if loop not in self._loops:
            attack = self._device.new_buffer(self._led(self._samples[: loop[0]]), self.rate_hz) if loop[0] else 0
            self._loops[loop] = attack, self._device.new_buffer(self._closed(*loop), self.rate_hz)
        return self._loops[loop]

    def _led(self, samples: F32) -> F32:
        led = np.concatenate((np.zeros((self.lead, samples.shape[1]), np.float32), samples))
        onset = self._ramp(_ONSET_S, len(samples))
        led[self.lead : self.lead + len(onset)] *= onset
        return led

    def _closed(self, first: int, end: int) -> F32:
        """The end is bent to run on into the start."""
        samples = self._samples[first:end].copy()
        if len(samples) >= _SHORTEST_LOOP:
            slope = (samples[1] - samples[0] + samples[-1] - samples[-2]) / 2
            ease = self._ramp(_EASE_S, len(samples) // 2)
            samples[-len(ease) :] += ease * (samples[0] - slope - samples[-1])
        return samples

    def _ramp(self, seconds: float, most: int) -> F32:
        angles_r = np.linspace(0, np.pi / 2, min(int(seconds * self.rate_hz), most), dtype=np.float32)
        return np.square(np.sin(angles_r))[:, None]


class Clips:
    def __init__(self, device: Device) -> None:
        self._device = device
        self._loaded: dict[tuple[Path, bool], Clip | None] = {}

    def get(self, file: Path, *, mono: bool) -> Clip | None:
        if (file, mono) not in self._loaded:
            try:
                self._loaded[file, mono] = Clip(self._device, read_wave(file), mono=mono)
            except ContentError as error:
                warn_unusable(error, "leaving it silent")
                self._loaded[file, mono] = None
        return self._loaded[file, mono]
