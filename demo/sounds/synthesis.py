"""The means of making sounds: noise, tones, struck metal, filters and envelopes, as arrays of samples.

Noise and filters work round a circle, through the Fourier transform, so whatever is made from them loops with no seam.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from common.arrays import F64

RATE_HZ = 22_050
_JOIN_S = 0.04
_EXIT_EVERY_S = 0.08

Band = tuple[float, float, float]
"""Its centre in hertz, its width in octaves, and its gain."""
Mode = tuple[float, float, float]
"""Of something that rings: hertz, the seconds in which it dies to a third, and its gain."""


class Held(NamedTuple):
    """A sound that starts, goes on for as long as it is wanted, and stops."""

    samples: F64
    markers: tuple[int, ...]


def times(seconds: float) -> F64:
    return np.arange(round(seconds * RATE_HZ), dtype=np.float64) / RATE_HZ


def unit(samples: F64) -> F64:
    """With a root mean square of 1."""
    return samples / float(np.sqrt(np.mean(samples * samples)))


def envelope(seconds: float, *points: tuple[float, float]) -> F64:
    """Straight lines through (seconds, level)."""
    return np.asarray(np.interp(times(seconds), *np.array(points).T))


def filtered(samples: F64, *bands: Band) -> F64:
    return unit(np.fft.irfft(np.fft.rfft(samples) * _response(len(samples), bands), len(samples)))


def _response(count: int, bands: Sequence[Band]) -> F64:
    octave = np.log2(np.fft.rfftfreq(count, 1 / RATE_HZ) + 1e-3)
    return np.asarray(
        np.sum([gain * np.exp(-(((octave - np.log2(hz)) / width) ** 2)) for hz, width, gain in bands], axis=0)
    )


def noise(seconds: float, seed: int, *bands: Band) -> F64:
    """A band's gain is that of an octave of it, as the ear judges."""
    count = round(seconds * RATE_HZ)
    response = _response(count, bands) / np.sqrt(np.arange(1, count // 2 + 2))
    spectrum = np.random.default_rng(seed).standard_normal(2 * len(response)).view(np.complex128)
    return unit(np.fft.irfft(spectrum * response, count))


def wander(seconds: float, seed: int, hz: float) -> F64:
    """A smooth random swaying, about that many times a second, between -1 and 1."""
    knots = max(round(2 * seconds * hz), 3)
    fine = np.fft.irfft(np.fft.rfft(np.random.default_rng(seed).standard_normal(knots))[: (knots + 1) // 2], 16 * knots)
    fine -= fine.mean()
    at = np.linspace(0, len(fine), round(seconds * RATE_HZ), endpoint=False)
    return np.asarray(np.interp(at, np.arange(len(fine) + 1), np.append(fine, fine[0]) / np.abs(fine).max()))


def tone(hz: F64, harmonics: Sequence[float] = (1.0,)) -> F64:
    """Follows a frequency for each sample, stretched a little so as to end on a whole cycle."""
    cycles = np.cumsum(hz) / RATE_HZ
    cycles *= max(round(cycles[-1]), 1) / cycles[-1]
    turn = np.linspace(0, 1, 2049)
    numbers = range(1, min(len(harmonics), int(0.45 * RATE_HZ / hz.max())) + 1)
    # Phases that grow with the square of the harmonic keep the peaks low.
    shape = np.sum([harmonics[n - 1] * np.sin(2 * np.pi * n * turn + 0.4 * n * n) for n in numbers], axis=0)
    return unit(np.interp(cycles % 1, turn, shape))


def ringing_down(seconds: float, modes: Iterable[Mode]) -> F64:
    time_s = times(seconds)
    waves = [gain * np.exp(-time_s / dying_s) * np.sin(2 * np.pi * hz * time_s) for hz, dying_s, gain in modes]
    return np.asarray(np.sum(waves, axis=0))


def strike(seconds: float, seed: int, modes: Iterable[Mode], *, crack: float = 0.5) -> F64:
    """Something hit: its modes ring down, after a burst of noise."""
    burst = noise(seconds, seed, (1500, 2.0, 1.0)) * np.exp(-times(seconds) / 0.007)
    return np.asarray(
        (ringing_down(seconds, modes) + crack * burst)
        * envelope(seconds, (0, 0), (0.001, 1), (0.7 * seconds, 1), (seconds, 0))
    )


def placed(seconds: float, sounds: Iterable[tuple[float, F64]]) -> F64:
    """Each sound at its time. What runs past the end comes round to the start."""
    mixed = np.zeros(round(seconds * RATE_HZ))
    for at_s, sound in sounds:
        first = round(at_s * RATE_HZ) % len(mixed)
        fits = min(len(sound), len(mixed) - first)
        mixed[first : first + fits] += sound[:fits]
        mixed[: len(sound) - fits] += sound[fits:]
    return mixed


def pulses(count: int, at: ArrayLike, gains: ArrayLike) -> F64:
    """Impulses at fractional samples."""
    first, share = np.divmod(np.asarray(at, np.float64), 1)
    index, weights = first.astype(int), np.asarray(gains, np.float64)
    early, late = (
        np.bincount(index % count, weights * (1 - share), count),
        np.bincount((index + 1) % count, weights * share, count),
    )
    return np.asarray(early + late, np.float64)


def rung(samples: F64, response: F64) -> F64:
    """Each sample sets off the response."""
    return np.fft.irfft(np.fft.rfft(samples) * np.fft.rfft(response, len(samples)), len(samples))


def echoed(samples: F64, seed: int, dying_s: float, share: float) -> F64:
    """With the ground's and the hills' answer. The sound needs silence at its end, unless it is a loop."""
    seconds = len(samples) / RATE_HZ
    room = noise(seconds, seed, (900, 2.2, 1.0)) * np.exp(-times(seconds) / dying_s)
    return unit(samples) + share * unit(rung(samples, room))


def held(attack: F64, loop: F64, tail: F64) -> Held:
    """Blends the three together, with markers all through the loop at which it may be left."""
    ramp = np.linspace(0, 1, round(_JOIN_S * RATE_HZ))
    attack, tail, count = attack.copy(), tail.copy(), len(ramp)
    attack[-count:] += ramp * (loop[-count:] - attack[-count:])
    tail[:count] += ramp[::-1] * (loop[:count] - tail[:count])
    exits = np.linspace(0, len(loop), round(len(loop) / RATE_HZ / _EXIT_EVERY_S) + 1).astype(int) + len(attack)
    return Held(np.concatenate((attack, loop, tail)), tuple(exits.tolist()))


def swelling(loop: F64, attack_s: float, tail_s: float) -> Held:
    """A loop that fades in and dies away."""
    rise, fall = envelope(attack_s, (0, 0), (attack_s - _JOIN_S, 1)), envelope(tail_s, (_JOIN_S, 1), (tail_s, 0))
    return held(loop[-len(rise) :] * rise, loop, loop[: len(fall)] * fall**2)
