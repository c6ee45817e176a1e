"""What the rail can transmit: wheel slip under power, and slide under the brakes.

The most is Curtius and Kniffler's curve, lessened by weather and restored by sand. Force against creep has the shape
of Polach's model, scaled to that peak, so a wheel that breaks away grips less and less until power is eased.
"""

import math

import numpy as np

from common.kernels import kernel
from common.units import GRAVITY_MPS2, KMH
from physics.records import TICK_S, Row

_WEATHER_GRIP = (1.0, 0.55, 0.65)
"""In the order of `common.conditions.Weather`: clear, snow, rain."""
_SANDED_GRIP = (1.15, 0.85, 0.95)
_POLACH = ((0.55, 0.4, 0.6, 1.0, 0.4), (0.30, 0.4, 0.2, 0.3, 0.1))
"""μ0, A, B, kA and kS, dry and wet."""
_CREEP_STIFFNESS = 84e9 * math.pi * 0.006**2 * 4.12 / (4 * 107e3)
_SLOWEST_MPS = 1.0
_SLIDING_GRIP = 0.4
_CREEP_CONTROL = 0.96


@kernel
def creep_friction(slip_mps: float, speed_mps: float, wet: bool) -> float:
    """Polach's force over wheel load."""
    friction, floor, decay_spm, adhering, slipping = _POLACH[1] if wet else _POLACH[0]
    friction *= (1 - floor) * np.exp(-decay_spm * slip_mps) + floor
    stress = _CREEP_STIFFNESS * slip_mps / (np.maximum(speed_mps, _SLOWEST_MPS) * friction)
    shape = adhering * stress / (1 + (adhering * stress) ** 2) + np.arctan(slipping * stress)
    return 2 * friction / math.pi * shape  # type: ignore[no-any-return]


_SLIPS_MPS = np.geomspace(0.01, 10, 200)
_BY_SPEED = np.array([creep_friction(_SLIPS_MPS, np.arange(128.0)[:, None], wet) for wet in (False, True)])  # type: ignore[arg-type]
_PEAK, _PEAK_SLIP_MPS = _BY_SPEED.max(axis=2), _SLIPS_MPS[_BY_SPEED.argmax(axis=2)]
"""Dry and wet, at each whole m/s."""


@kernel
def grip(car: Row, cab: Row, speed_mps: float, sanded: bool) -> float:
    dry = car.grip_a / (speed_mps / KMH + car.grip_b) + car.grip_c
    return float(dry * (_SANDED_GRIP[cab.weather] if sanded else _WEATHER_GRIP[cab.weather]))


@kernel
def turn_drivers(engine: Row, car: Row, cab: Row, motor_n: float, sanded: bool) -> float:
    """Returns the force at the rail; the rest of `motor_n` spins the wheels up."""
    if motor_n == 0 and abs(engine.slip_mps) < 1e-6:
        engine.slip_mps, engine.slipping = 0.0, 0
        return 0.0
    speed_mps, wet = abs(car.speed_mps), cab.weather != 0
    most_n = engine.adhesive_kg * GRAVITY_MPS2 * grip(car, cab, speed_mps, sanded)
    if engine.anti_slip:
        allowed_n = most_n * (0.3 if engine.slipping else _CREEP_CONTROL)
        motor_n = min(max(motor_n, -allowed_n), allowed_n)
    column = min(max(int(speed_mps + 0.5), 0), 127)
    slip_mps = max(abs(engine.slip_mps), 1e-4)
    # The axle is very stiff, so it is solved implicitly, along the chord of the creep curve.
    chord_nspm = most_n * creep_friction(slip_mps, speed_mps, wet) / (_PEAK[int(wet), column] * slip_mps)
    momentum = engine.wheel_inertia_kg * engine.slip_mps + motor_n * TICK_S
    rail_n = min(max(chord_nspm * momentum / (engine.wheel_inertia_kg + chord_nspm * TICK_S), -most_n), most_n)
    engine.slip_mps += (motor_n - rail_n) * TICK_S / engine.wheel_inertia_kg
    engine.slipping = abs(engine.slip_mps) > 1.5 * _PEAK_SLIP_MPS[int(wet), column] + 0.2
    if engine.slipping:
        car.rolled_m += engine.slip_mps * TICK_S
    return float(rail_n)


@kernel
def brake_at_rail_n(car: Row, cab: Row, shoes_n: float) -> float:
    """Locked wheels retard less than turning ones, and stay locked until the shoes ease below even that."""
    speed_mps = abs(car.speed_mps)
    most_n = float(car.mass_kg * GRAVITY_MPS2 * grip(car, cab, speed_mps, False))
    if car.slide_protection or speed_mps < _SLOWEST_MPS:
        car.sliding = 0
        return min(shoes_n, most_n)
    car.sliding = shoes_n > most_n * (_SLIDING_GRIP if car.sliding else 1.0)
    return most_n * _SLIDING_GRIP if car.sliding else shoes_n
