"""The waves of wheels, rails, brakes and couplings, and of the fittings of cabs and coaches."""

import numpy as np

from common.arrays import F64
from demo.sounds.synthesis import Held, Mode, echoed, envelope, noise, placed, strike, swelling, times, tone, wander

_BELL = (
    (0.5, 1.0, 0.35),
    (1.0, 0.8, 1.0),
    (1.19, 0.6, 0.6),
    (1.5, 0.45, 0.3),
    (2.0, 0.45, 0.8),
    (2.97, 0.25, 0.45),
    (4.1, 0.15, 0.25),
)
"""A bell's hum, prime, tierce, quint, nominal and upper partials: pitch, dying time and gain, against the prime's."""


def rolling() -> F64:
    """Rough steel on rough steel: the sleepers boom, the rail roars and the wheels ring."""
    roar = noise(5.0, 50, (90, 0.9, 0.8), (520, 1.2, 1.0), (1700, 0.9, 0.4))
    return roar * (1 + 0.12 * wander(5.0, 51, 7) + 0.1 * wander(5.0, 52, 0.8))


def joint(number: int) -> F64:
    """A wheel drops off one rail's end and strikes the next."""
    shift = 1 + 0.07 * (number - 1.5)
    modes = [(68, 0.05, 1.0), (155, 0.035, 0.9), (340, 0.025, 0.7), (760, 0.022, 0.45), (1480, 0.025, 0.22)]
    thud = noise(0.25, 53 + number, (380, 1.5, 1.0)) * np.exp(-times(0.25) / 0.028) * envelope(0.25, (0, 0), (0.002, 1))
    return strike(0.25, number, [(hz * shift, dying_s, gain) for hz, dying_s, gain in modes]) + 0.7 * thud


def tunnel() -> F64:
    return noise(3.0, 57, (70, 0.5, 1.0), (210, 0.7, 1.0), (700, 1.2, 0.7)) * (1 + 0.15 * wander(3.0, 58, 3))


def girders() -> F64:
    return noise(3.0, 59, *((hz, 0.12, 1.0) for hz in (58, 93, 147, 236, 390))) * (1 + 0.3 * wander(3.0, 60, 9))


def _squeal(seconds: float, seed: int, modes_hz: tuple[float, ...], hz: float) -> F64:
    """A wheel sticks and slips, and rings in one mode after another."""
    mixed = np.zeros(len(times(seconds)))
    for number, mode_hz in enumerate(modes_hz, seed):
        ringing = np.clip(1.4 * wander(seconds, number, hz) + 0.25, 0, 1) ** 2 * (1 + 0.3 * wander(seconds, number, 25))
        mixed += tone(mode_hz * (1 + 0.004 * wander(seconds, number + 20, 3)), (1, 0.25, 0.08)) * ringing
    return mixed


def flanges() -> Held:
    grinding = noise(6.0, 61, (4200, 0.7, 1.0)) * (1 + 0.6 * wander(6.0, 62, 4))
    return swelling(_squeal(6.0, 63, (1730, 2890, 4150), 0.7) + 0.2 * grinding, 0.8, 0.8)


def brake_squeal() -> Held:
    return swelling(_squeal(4.0, 70, (1180, 2460), 0.6) + 0.2 * noise(4.0, 72, (600, 1.2, 1.0)), 0.3, 0.3)


def brake_shoes() -> Held:
    return swelling(noise(2.0, 73, (260, 0.8, 1), (1400, 1.2, 0.8)) * (1 + 0.3 * wander(2.0, 74, 12)), 0.4, 0.4)


def air(seed: int, hz: float) -> Held:
    """Flowing through a valve."""
    return swelling(noise(2.0, seed, (hz, 1.1, 1.0), (1.4 * hz, 0.06, 0.8)), 0.08, 0.6)


def air_puff(seconds: float = 2.5) -> F64:
    """A brake cylinder emptying."""
    dying = np.exp(-4 * times(seconds) / seconds) * envelope(
        seconds, (0, 0), (0.04, 1), (0.8 * seconds, 1), (seconds, 0)
    )
    return noise(seconds, 77, (3300, 1.1, 1.0)) * dying


def coupling(number: int) -> F64:
    """Buffers meet, the frame booms, and the links rattle after."""
    shift = 1 + 0.13 * number
    modes = [
        (hz * shift, dying_s, gain)
        for hz, dying_s, gain in (
            (55, 0.14, 1),
            (140, 0.1, 0.9),
            (385, 0.09, 0.7),
            (830, 0.11, 0.45),
            (1610, 0.08, 0.3),
        )
    ]
    link = strike(0.2, 80, [(1250 * shift, 0.04, 0.3), (2340 * shift, 0.03, 0.2)], crack=0.15)
    blows = [(0.0, strike(0.7, 78 + number, modes, crack=0.9)), (0.09, link), (0.2, 0.6 * link), (0.27, 0.3 * link)]
    return echoed(placed(1.2, blows), 81, 0.12, 0.3)


def doors(*, opening: bool) -> F64:
    sliding = noise(2.4, 82, (330, 1.2, 1.0)) * envelope(2.4, (0.1, 0), (0.4, 0.12), (1.6, 0.12), (1.75, 0))
    stop = strike(0.4, 83, [(85, 0.06, 1), (230, 0.04, 0.7), (900, 0.015, 0.3)], crack=0.3)
    warning = [] if opening else [(0.22 * n, 0.12 * beep(1900, 0.12)) for n in range(6)]
    return sliding + placed(2.4, [(0.0, 0.15 * air_puff(0.6)), (1.7, stop * (0.5 if opening else 1.0)), *warning])


def wipers() -> F64:
    """Across and back."""
    sweeps = [noise(0.7, 84, (hz, 0.9, 1.0)) * np.sin(np.pi * times(0.7) / 0.7) ** 2 * 0.3 for hz in (900, 1250)]
    turn = strike(0.1, 85, [(140, 0.02, 0.7), (520, 0.01, 0.3)], crack=0.1)
    return placed(1.6, [(0.0, sweeps[0]), (0.68, turn), (0.8, sweeps[1]), (1.48, turn)])


def click(hz: float) -> F64:
    """A handle's roller climbs out of one notch and drops into the next."""
    knock = strike(0.1, round(hz), [(hz, 0.014, 1), (2.7 * hz, 0.01, 0.6), (6.1 * hz, 0.006, 0.3)])
    return placed(0.16, [(0.0, 0.35 * knock), (0.035, knock)])


def beep(hz: float, seconds: float) -> F64:
    gate = envelope(seconds, (0, 0), (0.008, 1), (seconds - 0.015, 1), (seconds, 0))
    return tone(np.full(len(gate), hz), (1, 0, 0.2)) * gate


def alerter() -> F64:
    return placed(0.5, [(0.0, beep(1320, 0.14)), (0.18, beep(1320, 0.14))])


def bell(hz: float, seconds: float) -> F64:
    """One stroke. Each partial is a close pair, which makes it throb."""
    modes: list[Mode] = [
        (hz * ratio + apart_hz, 0.4 * seconds * dying, gain * share)
        for ratio, dying, gain in _BELL
        for apart_hz, share in ((0.0, 1.0), (1.7, 0.4))
    ]
    return strike(seconds, round(hz), modes)


def ringing(hz: float, every_s: float) -> Held:
    """Struck again and again, and left to ring out."""
    stroke, count = bell(hz, 3 * every_s), len(times(every_s))
    samples = placed(5 * every_s, [(number * every_s, stroke) for number in range(3)])
    return Held(samples, (2 * count, 3 * count))


def cabin() -> F64:
    """The body drumming and the wind on it, from inside."""
    return noise(4.0, 86, (60, 0.9, 1.0), (190, 1.1, 0.7), (900, 1.3, 0.13)) * (1 + 0.15 * wander(4.0, 87, 1.5))
