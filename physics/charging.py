"""Puts a train's brakes in equilibrium, as they would be after a long stand: at the start, and on request."""

import math
from collections.abc import Sequence

import numpy as np

from common.arrays import Records
from common.units import INHG, PSI
from physics.car_rows import fit_brakes
from physics.cars import TrainCar
from physics.kernels.step import settle_brakes
from physics.records import CAB, COUPLER_STEPS, Row

_RESERVOIRS = ("auxiliary_pa", "emergency_pa", "control_pa", "under_piston_pa")
_AT_REST = ("cylinder_air", "automatic_pa", "applied", "in_emergency", "vent_s", "flow_pam3ps", "bailed_pa")


def idle_cab(vacuum: bool) -> Records:
    """The cab's row for a train that nobody drives, with its engines running."""
    cabs = np.zeros(1, CAB)
    cab = cabs[0]
    cab["lead"], cab["facing"], cab["steps"], cab["speed_limit_mps"] = -1, 1, COUPLER_STEPS, math.inf
    cab["main_max_pa"], cab["restart_pa"] = 130 * PSI, 110 * PSI
    cab["brake_wanted"] = cab["straight_wanted"] = cab["gear"] = -1
    for name in ("pantograph", "breaker", "diesel_engine", "helper_engines", "dampers", "headlights"):
        cab[name] = 1
    _choose_pipe(cab, vacuum)
    return cabs


def charge_brakes(rows: Records, cabs: Records, equalising_pa: float) -> None:
    """Fills every reservoir, then brings the pipe to a pressure and lets the valves answer."""
    cab = cabs[0]
    sign = -1 if cab["vacuum"] else 1
    for name in _RESERVOIRS:
        rows[name] = sign * cab["system_pa"]
    for name in _AT_REST:
        rows[name] = 0
    cab["equalising_pa"] = equalising_pa
    cab["wire_demand"] = min(max((cab["system_pa"] - equalising_pa) / cab["full_service_pa"], cab["ep_demand"]), 1)
    settle_brakes(rows, cabs, sign * equalising_pa + 0.0)


def convert_brakes(cars: Sequence[TrainCar], rows: Records, cabs: Records, vacuum: bool) -> None:
    """Refits the cars for the other kind of pipe, and leaves their brakes on."""
    for row, car in zip(rows, cars, strict=True):
        fit_brakes(row, car, vacuum)
    _choose_pipe(cabs[0], vacuum)
    charge_brakes(rows, cabs, 0.0)


def _choose_pipe(cab: Row, vacuum: bool) -> None:
    """Stock that stands alone was last charged to the lowest usual pressure, so that any engine can release it."""
    cab["vacuum"] = vacuum
    cab["system_pa"], cab["full_service_pa"] = (21 * INHG, 21 * INHG) if vacuum else (70 * PSI, 22 * PSI)
