"""The waves of a steam engine: its beats, its whistle, the hiss of its fittings, and the fireman's work."""

import numpy as np

from common.arrays import F64
from demo.sounds.synthesis import (
    RATE_HZ,
    Held,
    echoed,
    envelope,
    held,
    noise,
    placed,
    strike,
    swelling,
    times,
    tone,
    unit,
    wander,
)

GALLOP_TURNS_PER_S = 4.0
"""At which the loop for fast running is recorded."""
_ACCENTS = (1.0, 0.72, 0.86, 0.68)
"""No valves are set quite square."""
_CHIME_HZ = ((392.0, 1.0), (494.0, 0.8), (587.0, 0.7))


def beat(number: int, dying_s: float = 0.11, seconds: float = 0.8) -> F64:
    """A valve opens, the blast roars up the chimney, which rings like a pipe, and the cylinder empties."""
    time_s = times(seconds)
    opening = (1 - np.exp(-time_s / 0.005)) * envelope(seconds, (0.6 * seconds, 1), (seconds, 0))
    bark = noise(seconds, 20 + number, (115, 0.5, 1.1), (330, 0.6, 1.3), (750 + 60 * (number % 4), 0.9, 1.0))
    hiss = noise(seconds, 60 + number, (2400, 1.3, 1.0))
    dying = bark * np.exp(-time_s / (0.7 * dying_s)) + 0.42 * hiss * np.exp(-time_s / (1.5 * dying_s))
    return np.asarray(_ACCENTS[number % 4] * np.tanh(0.6 * dying * opening))


def gallop() -> F64:
    beats = round(4 * GALLOP_TURNS_PER_S * 2)
    return placed(2.0, [(2.0 * number / beats, beat(number, 0.028, 0.2)) for number in range(beats)])


def motion() -> F64:
    """The knock of the rods, at one turn a second."""
    modes = [(150, 0.035, 1.0), (440, 0.05, 0.6), (1020, 0.06, 0.3), (1870, 0.04, 0.15)]
    return placed(2.0, [(n / 4, (1, 0.3, 0.7, 0.25)[n % 4] * strike(0.25, n, modes, crack=0.2)) for n in range(8)])


def whistle() -> Held:
    """Three stopped pipes. They go flat and breathy while the steam is low."""

    def blown(pressure: F64) -> F64:
        seconds, mixed = len(pressure) / RATE_HZ, np.zeros(len(pressure))
        for seed, (hz, gain) in enumerate(_CHIME_HZ):
            pitch_hz = hz * (0.88 + 0.12 * pressure) * (1 + 0.003 * wander(seconds, seed, 14))
            mixed += gain * tone(pitch_hz, (1, 0.22, 0.4, 0.08, 0.12)) * (1 + 0.15 * wander(seconds, seed + 5, 30))
        breath = noise(seconds, 30, *((hz, 0.05, 3.0) for hz, _ in _CHIME_HZ), (2800, 1.3, 0.8))
        return np.asarray(mixed * pressure**2 + 0.4 * breath * np.sqrt(pressure))

    loop = blown(np.ones(len(times(2.0))))
    dying = blown(envelope(1.2, (0, 1), (0.05, 1), (0.35, 0)))
    echo = loop[: len(dying)] * 0.25 * np.exp(-times(1.2) / 0.28) * envelope(1.2, (0.9, 1), (1.2, 0))
    return held(blown(envelope(0.25, (0, 0), (0.08, 0.7), (0.2, 1))), loop, dying + echo)


def simmer() -> F64:
    """The fire and the boiler of an engine that is doing nothing."""
    return noise(4.0, 31, (110, 1.0, 1.0)) * (1 + 0.3 * wander(4.0, 32, 5)) + 0.5 * noise(4.0, 33, (4500, 1.0, 1.0))


def blower() -> Held:
    return swelling(noise(3.0, 34, (240, 0.8, 1.0), (900, 1.5, 0.7)) * (1 + 0.1 * wander(3.0, 35, 8)), 0.6, 0.8)


def injector() -> Held:
    """It gurgles until it picks up, and then sings."""
    loop = noise(3.0, 36, (2100, 0.04, 3.5), (3150, 0.04, 2.0), (1900, 1.3, 1.0))
    gurgle = noise(1.0, 37, (700, 1.2, 1.0)) * (1 + wander(1.0, 38, 22)) * envelope(1.0, (0, 0), (0.1, 1), (0.9, 0))
    start = gurgle + loop[-len(gurgle) :] * envelope(1.0, (0.4, 0), (0.9, 1))
    return held(start, loop, loop[: len(times(0.5))] * envelope(0.5, (0.05, 1), (0.5, 0)) ** 2)


def cocks() -> Held:
    return swelling(noise(2.0, 39, (3600, 1.1, 1.0), (1200, 1, 0.3)) * (1 + 0.25 * wander(2.0, 40, 25)), 0.12, 0.3)


def safety_valve() -> Held:
    return swelling(noise(3.0, 41, (2200, 1.5, 1.0), (450, 1.0, 0.5)) * (1 + 0.08 * wander(3.0, 42, 40)), 0.06, 0.35)


def shovel() -> F64:
    """Into the coal, on to the firehole's ring, and the lumps landing."""
    chance = np.random.default_rng(43)
    scrape = noise(0.5, 43, (1300, 0.15, 2), (2700, 1.0, 1)) * (1 + wander(0.5, 44, 45))
    scrape *= envelope(0.5, (0, 0), (0.1, 0.25), (0.35, 0.3), (0.5, 0))
    ring = strike(0.5, 45, [(620, 0.09, 0.7), (1490, 0.12, 0.5), (2710, 0.06, 0.3)])
    lumps = [
        (chance.uniform(0.95, 1.25), 0.2 * strike(0.04, n, [(chance.uniform(300, 900), 0.008, 1)])) for n in range(16)
    ]
    return unit(echoed(placed(1.6, [(0.0, scrape), (0.85, ring), *lumps]), 46, 0.04, 0.25))


def fire_door() -> F64:
    return strike(0.5, 47, [(170, 0.07, 1), (455, 0.1, 0.7), (980, 0.08, 0.5), (1720, 0.05, 0.3)])
