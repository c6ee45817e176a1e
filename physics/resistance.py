"""Resistance to motion on straight, level track: Davis coefficients from a vehicle's file, or else from its kind."""

from typing import NamedTuple

import numpy as np

from common.units import FOOT, MPH, POUND, POUND_FORCE, TONNE
from msts.stock import Wagon
from physics.repairs import Repairs

_SHORT_TON_KG = 2000 * POUND
_FITTED_MPS = 4.4407
"""An MSTS `Friction` line that changes branch below this speed came from the FCalc tool, and can be trusted."""
_CREEPING_MPS = 0.0011176
_STARTING_LBF_PER_TON = {"roller": 5, "low": 5, "friction": 25, "grease": 25}


class Davis(NamedTuple):
    a_n: float
    b_nspm: float
    c_ns2pm2: float

    def at(self, speed_mps: float) -> float:
        return self.a_n + self.b_nspm * speed_mps + self.c_ns2pm2 * speed_mps**2


class Formula(NamedTuple):
    """In pounds force, short tons, mph and square feet, as published."""

    per_ton: float
    per_axle: float
    per_ton_mph: float
    air_per_ft2: float = 0.0
    air: float = 0.0

    def davis(self, mass_kg: float, axles: float, frontal_m2: float) -> Davis:
        tons = mass_kg / _SHORT_TON_KG
        return Davis(
            (self.per_ton * tons + self.per_axle * axles) * POUND_FORCE,
            self.per_ton_mph * tons * POUND_FORCE / MPH,
            (self.air + self.air_per_ft2 * frontal_m2 / FOOT**2) * POUND_FORCE / MPH**2,
        )


DAVIS_FREIGHT = Formula(1.3, 29, 0.045, 0.0005)
MODIFIED_DAVIS = Formula(0.6, 20, 0.01, air=0.07)
CANADIAN_NATIONAL = Formula(1.5, 18, 0.03, air=4.9 * 140 / 10_000)
_DAVIS_COACH = Formula(1.3, 29, 0.03, 0.00034)
_DAVIS_ENGINE = Formula(1.3, 29, 0.03, 0.0024)
_DAVIS_STREAMLINED = Formula(1.3, 29, 0.03, 0.001)
_BY_BEARING = {"roller": CANADIAN_NATIONAL, "low": MODIFIED_DAVIS}


def resistance_of(wagon: Wagon, kind: str, streamlined: bool, repairs: Repairs) -> tuple[Davis, float]:
    """The coefficients, and the force that it takes to start the vehicle."""
    given, bearing = wagon.resistance, wagon.resistance.bearing.lower()
    engine = _DAVIS_STREAMLINED if streamlined else _DAVIS_ENGINE
    formula = {"engine": engine, "carriage": _DAVIS_COACH}.get(kind) or _BY_BEARING.get(bearing, DAVIS_FREIGHT)
    estimate = formula.davis(wagon.mass_kg, wagon.axles, 0.85 * wagon.size_m[0] * wagon.size_m[1])
    davis, starting_n = estimate, 2 * estimate.a_n
    if given.davis_a_n and given.davis_c_ns2pm2:
        davis = Davis(given.davis_a_n, given.davis_b_nspm, given.davis_c_ns2pm2)
        starting_n = 2 * davis.a_n
    elif len(given.friction) >= 5 and 0 <= given.friction[2] <= _FITTED_MPS:
        davis, starting_n = _from_friction(*given.friction[:5])
    if not (min(davis) >= 0 and 0.05 < davis.at(20) / estimate.at(20) < 10 and davis.a_n < 10 * estimate.a_n):
        repairs.note("the resistance figures are implausible; using the Davis formula", "ORTSDavis_A Friction")
        davis, starting_n = estimate, 2 * estimate.a_n
    if bearing in _STARTING_LBF_PER_TON:
        starting_n = _STARTING_LBF_PER_TON[bearing] * POUND_FORCE * wagon.mass_kg / _SHORT_TON_KG
    return davis, min(max(given.standstill_n or starting_n, davis.a_n), max(200 * wagon.mass_kg / TONNE, davis.a_n))


def _from_friction(c1: float, e1: float, v2_mps: float, c2: float, e2: float) -> tuple[Davis, float]:
    """The least-squares quadratic through the upper branch, with no term negative."""
    if not (abs(e1) <= 4 and 0 <= e2 <= 4 and abs(c1) < 1e9 and abs(c2) < 1e9):
        return Davis(-1, 0, 0), 0.0
    speeds_mps = np.linspace(v2_mps, 80 * MPH, 40)
    forces_n = c1 * max(v2_mps, _CREEPING_MPS) ** e1 + c2 * (v2_mps + speeds_mps**e2)
    powers = speeds_mps[:, None] ** np.arange(3)
    terms = np.linalg.lstsq(powers, forces_n)[0]
    if terms[1] < 0:
        terms[::2], terms[1] = np.linalg.lstsq(powers[:, ::2], forces_n)[0], 0
    return Davis(*np.maximum(terms, 0).tolist()), c1 * _CREEPING_MPS**e1 if e1 < 0 else c1
