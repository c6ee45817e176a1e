"""The few kinds of stream that the demo's sound files are made of, and the shelf on which their waves are kept."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from common.arrays import F64
from demo.sounds.synthesis import RATE_HZ, Held, unit
from msts.sound import Command, Curve, Do, Stream, Trigger, Variable, When
from msts.sound_waves import Wave, write_wave

_LEVEL, _PEAK = 0.2, 0.95

Point = tuple[float, float]


class Shelf:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def keep(self, name: str, sound: F64 | Held) -> str:
        """Writes it at the usual level, or as near as its peaks allow, and returns the file's name."""
        samples, markers = sound if isinstance(sound, Held) else (sound, ())
        samples = unit(samples)
        samples *= min(_LEVEL, _PEAK / np.abs(samples).max())
        file = self._folder / f"footplate_{name}.wav"
        write_wave(file, Wave(samples.astype(np.float32)[:, None], RATE_HZ, markers))
        return file.name

    def keep_all(self, name: str, sounds: Iterable[F64]) -> tuple[str, ...]:
        return tuple(self.keep(f"{name}{number}", sound) for number, sound in enumerate(sounds, 1))


def curve(variable: Variable, *points: Point) -> Curve:
    return Curve(variable, *zip(*points, strict=True))


def pitch(variable: Variable, *points: Point) -> Curve:
    """The points give multiples of the pitch at which the wave was made."""
    return curve(variable, *((value, round(ratio * RATE_HZ, 1)) for value, ratio in points))


def always(wave: str, volume: float, *curves: Curve, pitched: Curve | None = None) -> Stream:
    return Stream((Trigger(When.INITIAL, Command(Do.LOOP, (wave,))),), volume, curves, pitched)


def between(on: int, off: int, wave: str, volume: float, *curves: Curve, pitched: Curve | None = None) -> Stream:
    """It loops from one event until the other."""
    start, stop = Command(Do.LOOP_BETWEEN_CUES, (wave,)), Command(Do.RELEASE_WITH_JUMP)
    return Stream((Trigger(When.DISCRETE, start, on), Trigger(When.DISCRETE, stop, off)), volume, curves, pitched, 7)


def above(
    variable: Variable, least: float, wave: str, volume: float, *curves: Curve, pitched: Curve | None = None
) -> Stream:
    """It loops while the variable is above `least`."""
    start, stop = Command(Do.LOOP_BETWEEN_CUES, (wave,)), Command(Do.RELEASE_WITH_JUMP)
    triggers = Trigger(When.RISING, start, least, variable), Trigger(When.FALLING, stop, least, variable)
    return Stream(triggers, volume, curves, pitched)


def upon(
    events: Iterable[int], waves: tuple[str, ...], volume: float, *curves: Curve, pitched: Curve | None = None
) -> Stream:
    """One of the waves, once, at any of the events."""
    command = Command(Do.ONE_SHOT, waves, at_random=True)
    return Stream(tuple(Trigger(When.DISCRETE, command, event) for event in events), volume, curves, pitched, 6)


def now_and_then(every_s: Point, waves: tuple[str, ...], volume: float, *curves: Curve) -> Stream:
    trigger = Trigger(When.RANDOM, Command(Do.ONE_SHOT, waves, at_random=True), interval=every_s, volumes=(0.4, 1.0))
    return Stream((trigger,), volume, curves, priority=3)
