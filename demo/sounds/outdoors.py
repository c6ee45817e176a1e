"""The waves of the weather and the countryside: rain, thunder, wind, water, birds and a town."""

import numpy as np

from common.arrays import F64
from demo.sounds.synthesis import (
    RATE_HZ,
    Band,
    echoed,
    envelope,
    filtered,
    noise,
    placed,
    pulses,
    rung,
    times,
    tone,
    unit,
    wander,
)


def _drops(seconds: float, seed: int, per_s: float, *bands: Band) -> F64:
    """Many small ones and a few large."""
    chance, count, drops = np.random.default_rng(seed), round(seconds * RATE_HZ), round(seconds * per_s)
    return filtered(pulses(count, chance.uniform(0, count, drops), chance.uniform(-1, 1, drops) ** 3), *bands)


def rain() -> F64:
    return noise(5.0, 90, (3200, 1.8, 1.0)) * (1 + 0.12 * wander(5.0, 91, 0.6)) + 0.6 * _drops(
        5.0, 92, 500, (2600, 1.3, 1)
    )


def rain_on_roof() -> F64:
    return 0.6 * noise(5.0, 93, (800, 1.6, 1.0)) + _drops(5.0, 94, 260, (420, 0.4, 1.0), (1100, 0.9, 0.5))


def thunder(number: int) -> F64:
    """The crack comes first, and then the rumble from further and further up the stroke."""
    time_s, rolls = times(7.0), (1.1 + wander(7.0, 95 + number, 2.2)) ** 2
    rumble = noise(7.0, 97 + number, (60, 1.1, 1.0), (190, 1.0, 0.5)) * np.exp(-time_s / 2.2)
    crack = noise(7.0, 99 + number, (600, 1.5, 1.0)) * np.exp(-time_s / 0.5) * (0.5 - 0.3 * number)
    return np.tanh(0.4 * (rumble + crack) * rolls) * envelope(7.0, (0, 0), (0.15, 1), (5, 1), (7, 0))


def wind() -> F64:
    gusts = wander(8.0, 101, 0.35)
    return (
        noise(8.0, 102, (260, 1.3, 1.0)) * (1 + 0.5 * gusts) + 0.2 * noise(8.0, 103, (2600, 1.3, 1)) * (1 + gusts) ** 2
    )


def river() -> F64:
    """Bubbles of every size, each ringing at a rising pitch."""
    chance, count, time_s = np.random.default_rng(104), len(times(4.0)), times(0.05)
    mixed = 3 * noise(4.0, 105, (1300, 1.7, 1.0))
    for hz in np.geomspace(420, 2600, 8):
        bubble = np.sin(2 * np.pi * hz * time_s * (1 + 5 * time_s)) * np.exp(-time_s * hz / 9)
        mixed += unit(rung(pulses(count, chance.uniform(0, count, 90), chance.uniform(0, 1, 90) ** 2), bubble))
    return mixed


def shore() -> F64:
    """Two waves break and drain."""
    breaking = envelope(10.0, (0, 0.2), (1.2, 1), (3, 0.35), (5.2, 0.2), (6.2, 0.8), (8, 0.3), (10, 0.2))
    draining = np.roll(breaking, RATE_HZ)
    return noise(10.0, 106, (380, 1.5, 1.0)) * breaking + 0.6 * noise(10.0, 107, (3000, 1.3, 1.0)) * draining


def town() -> F64:
    return noise(6.0, 108, (130, 1.2, 1.0), (650, 1.2, 0.45)) * (1 + 0.35 * wander(6.0, 109, 0.4))


def _note(seconds: float, first_hz: float, last_hz: float, trill: float = 0.0) -> F64:
    time_s = times(seconds)
    hz = np.geomspace(first_hz, last_hz, len(time_s)) * (1 + trill * np.sin(2 * np.pi * 48 * time_s))
    return np.asarray(tone(hz, (1, 0.08)) * np.sin(np.pi * time_s / seconds) ** 1.5)


def birdsong(number: int) -> F64:
    """In turn a blackbird's fluting, a chaffinch's falling rattle, and a great tit's see-saw."""
    chance = np.random.default_rng(110 + number)
    if number % 3 == 0:
        pitches_hz = chance.uniform(1600, 2900, (6, 2))
        notes = [
            (0.24 * n, _note(chance.uniform(0.12, 0.22), hz[0], hz[1], 0.04 * (n > 3)))
            for n, hz in enumerate(pitches_hz)
        ]
    elif number % 3 == 1:
        notes = [(0.085 * n, _note(0.06, 5600 - 130 * n, 3900 - 110 * n) * (0.4 + n / 20)) for n in range(13)]
        notes.append((1.15, _note(0.25, chance.uniform(4200, 5200), 2600, 0.06)))
    else:
        high_hz = chance.uniform(4400, 5200)
        notes = [(0.17 * n, _note(0.12, *[high_hz * (0.74 if n % 2 else 1)] * 2)) for n in range(8)]
    return echoed(placed(2.0, notes), number, 0.09, 0.3)
