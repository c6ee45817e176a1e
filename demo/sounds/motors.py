"""The waves of diesel and electric engines: the V12, its turbocharger, traction motors, fans and the compressor."""

import numpy as np

from common.arrays import F64
from demo.sounds.synthesis import (
    RATE_HZ,
    Held,
    echoed,
    envelope,
    filtered,
    held,
    noise,
    placed,
    pulses,
    ringing_down,
    rung,
    strike,
    swelling,
    times,
    tone,
    unit,
    wander,
)

IDLE_RPM, FULL_RPM = 450.0, 1050.0
FIRINGS_PER_TURN = 6
"""Twelve cylinders, four strokes."""
GEAR_MPS = 20.0
"""The speed at which the gears and the motors are recorded."""

_CYLINDERS = np.array([1.0, 0.62, 0.9, 0.74, 1.08, 0.55, 0.95, 0.8, 0.7, 1.0, 0.6, 0.85])
"""As heard at the stack, down pipes of unequal length. The unevenness is what gives an engine its beat."""
_LOOP_S = 4.0


def _firing(rpm: F64, load: float, seed: int) -> F64:
    """Each firing sends a pulse down the exhaust, with a puff of turbulence, and makes the block knock."""
    count, seconds, chance = len(rpm), len(rpm) / RATE_HZ, np.random.default_rng(seed)
    fired = np.cumsum(rpm) * FIRINGS_PER_TURN / 60 / RATE_HZ
    order = np.arange(round(fired[-1]))
    at = np.interp(order + 0.5 + chance.normal(0, 0.02, len(order)), fired, np.arange(count))
    train = pulses(count, at, _CYLINDERS[order % 12] * chance.normal(1, 0.08, len(order)))
    time_s = times(0.06)
    pipes = [
        (62, 0.02, 0.7),
        (128, 0.014, 0.8),
        (215, 0.012, 1.0),
        (370, 0.009, 0.9 + 0.6 * load),
        (610, 0.006, 0.5 + load),
    ]
    stack = ringing_down(0.06, pipes)
    puffs = noise(seconds, seed, (350 + 300 * load, 1.6, 1.0)) * rung(train, time_s * np.exp(-time_s / 0.0022))
    knocks = noise(seconds, seed + 1, (1300, 0.5, 1.0), (2900, 0.8, 0.7)) * rung(train, np.exp(-time_s / 0.0025))
    return np.tanh(0.4 * (unit(rung(train, stack)) + (0.45 + 0.3 * load) * unit(puffs) + 0.33 * unit(knocks)))


def diesel(rpm: float, load: float) -> F64:
    """A loop of a whole number of the engine's cycles."""
    return unit(_firing(np.full(len(times(_LOOP_S)), rpm), load, round(rpm)))


def diesel_idle() -> Held:
    """It is cranked, catches and settles; and at the end it runs down."""
    start = _firing(envelope(2.4, (0, 70), (1.0, 130), (1.7, 500), (2.4, IDLE_RPM)), 0.2, 1)
    start = unit(start) * envelope(2.4, (0, 0), (0.1, 0.4), (1.0, 0.45), (1.6, 1.2), (2.4, 1))
    starter = tone(envelope(2.4, (0, 200), (1.0, 420), (1.6, 700)), (1, 0.6, 0.4))
    start += starter * envelope(2.4, (0, 0), (0.1, 0.2), (1.2, 0.2), (1.5, 0))
    stop = unit(_firing(envelope(3.0, (0, IDLE_RPM), (3.0, 30)), 0.0, 2)) * envelope(3.0, (0, 1), (0.6, 0.6), (3.0, 0))
    return held(start, diesel(IDLE_RPM, 0.0), stop)


def turbocharger() -> F64:
    whistle = tone(3000 * (1 + 0.003 * wander(2.0, 3, 5)), (1, 0.15))
    return whistle * (1 + 0.2 * wander(2.0, 4, 9)) + 0.8 * noise(2.0, 5, (3000, 0.08, 2.0), (2200, 1.3, 1.0))


def gears() -> F64:
    """The pinion's teeth meshing, with side bands from each turn of the axle."""
    meshing = tone(480 * (1 + 0.002 * wander(2.0, 6, 4)), (1, 0.5, 0.22, 0.12))
    return meshing * (1 + 0.25 * np.sin(2 * np.pi * 6.5 * times(2.0))) + 0.5 * noise(
        2.0, 7, (520, 0.5, 1), (1500, 1, 0.3)
    )


def traction_motor() -> F64:
    """The slots of the rotor passing those of the stator, and the hum of the field."""
    sway = 1 + 0.001 * wander(2.0, 8, 3)
    return tone(800 * sway, (1, 0.3, 0.1)) + 0.55 * tone(933 * sway) + 0.5 * tone(133 * sway, (1, 0.7, 0.4, 0.3))


def inverter() -> F64:
    """Its switching, which is heard when starting, until the motors drown it."""
    steady = np.ones(len(times(1.0)))
    return tone(1000 * steady, (1, 0.5, 0.15)) + 0.4 * tone(950 * steady) + 0.4 * tone(1050 * steady)


def transformer() -> Held:
    """The core's hum at twice the mains, and the cooling fans."""
    hum = tone(np.full(len(times(3.0)), 100.0), (1, 0.6, 0.5, 0.15, 0.2, 0.08))
    return swelling(0.6 * hum + noise(3.0, 9, (420, 1.6, 1.0), (1600, 1.2, 0.25)), 1.5, 2.0)


def brake_fans() -> Held:
    blades = tone(290 * (1 + 0.004 * wander(3.0, 10, 2)), (1, 0.55, 0.4, 0.2, 0.1))
    return swelling(0.7 * blades + noise(3.0, 11, (600, 1.7, 1.0)), 1.2, 2.0)


def compressor() -> Held:
    """Two pistons with clacking valves. It blows off as it stops."""
    strokes = [
        (
            n / 14,
            (1.0 if n % 2 else 0.7) * strike(0.12, n, [(95, 0.03, 1), (240, 0.02, 0.7), (880, 0.008, 0.3)], crack=0.25),
        )
        for n in range(28)
    ]
    loop = unit(placed(2.0, strokes)) + 0.3 * noise(2.0, 12, (700, 1.3, 1.0))
    sigh = noise(1.0, 13, (3200, 1.2, 1.0)) * envelope(1.0, (0, 0), (0.1, 0), (0.13, 1), (0.4, 0.3), (1.0, 0))
    running_down = loop[: len(sigh)] * envelope(1.0, (0, 1), (0.4, 0))
    return held(loop[-len(times(0.4)) :] * envelope(0.4, (0, 0), (0.3, 1)), loop, running_down + sigh)


def horn(notes_hz: tuple[float, float]) -> Held:
    """Two diaphragms chop the air into pulses, and the bells favour the harmonics near a kilohertz or two."""

    def blown(pressure: F64) -> F64:
        seconds, mixed = len(pressure) / RATE_HZ, np.zeros(len(pressure))
        for seed, hz in enumerate(notes_hz):
            harmonics = [
                n**-0.8 * (1 + 1.6 * np.exp(-(np.log2(n * hz / 1400) ** 2))) / (1 + (n * hz / 4000) ** 3)
                for n in range(1, 25)
            ]
            mixed += tone(hz * (0.93 + 0.07 * pressure) * (1 + 0.0012 * wander(seconds, seed, 6)), harmonics)
        return (mixed + 0.08 * noise(seconds, 14, (2500, 1.5, 1.0))) * pressure

    loop = blown(np.ones(len(times(2.0))))
    dying = blown(envelope(1.0, (0, 1), (0.05, 1), (0.16, 0)))
    echo = (
        filtered(loop, (700, 1.5, 1.0))[: len(dying)]
        * 0.3
        * np.exp(-times(1.0) / 0.22)
        * envelope(1.0, (0.7, 1), (1, 0))
    )
    return held(blown(envelope(0.14, (0, 0), (0.03, 0.7), (0.08, 1))), loop, dying + echo)


def pantograph(*, rising: bool) -> F64:
    air = noise(3.0, 15, (3000, 1.3, 1.0)) * envelope(3.0, (0, 0), (0.05, 0.25), (0.5, 0.1), (1.9, 0))
    modes = [(410, 0.12, 0.6), (1130, 0.2, 0.4), (2300, 0.1, 0.3)] if rising else [(110, 0.08, 1), (340, 0.1, 0.6)]
    knock = strike(0.7, 16, modes)
    return echoed(air + placed(3.0, [(1.9, 1.5 * knock), (2.08, 0.6 * knock)]), 17, 0.08, 0.2)
