"""The brake on each car: triple valve, distributor, vacuum cylinder or brakeman, and the shoes that it presses.

Reservoirs and cylinders exchange air through orifices, so equalisation, exhaustion by repeated use and the slowing of
a cylinder as it fills all follow from Boyle's law.
"""

import math

from common.kernels import kernel
from common.units import BAR, KMH, PSI
from physics.kernels.pipe import CHOKED_MPS, open_pipe, passed, through
from physics.records import ATMOSPHERE_PA, SHOE_ROOT_KMH, SHOE_SAMPLES, TICK_S, Row, Valve

STROKE_AIR_PA = ATMOSPHERE_PA * 628 / 828
"""The air that only fills the volume swept by the piston (628 in³ of 828), as a pressure in the whole cylinder."""
_STROKE_PA = 3 * PSI
"""The piston is fully out at this pressure."""
_APPLY_PA, _RELEASE_PA = 1.0 * PSI, 1.75 * PSI
_INSENSITIVITY_PAPS = 0.15 * PSI
_QUICK_SERVICE_PA, _QUICK_SERVICE_PAPS, _QUICK_SERVICE_S = 4.5 * PSI, 2.5 * PSI, 1.8
_VALVE_DELAY_S = 0.25
_QUICK_RELEASE_PAPS, _QUICK_RELEASE_S = 1.6 * PSI, 2.0

_LAG_S, _EMERGENCY_FALL_PA = 0.2, 3 * PSI
_VENT_M3PS = 2.5e-4 * CHOKED_MPS
_VENT_DELAY_S, _VENT_DELAY_SPM = 0.062, 0.062 / 15.24
"""Cells are coarse, so with no delay an emergency would outrun sound. Short cars get less."""
_VENT_OPEN_S = 12.0

_DISTRIBUTOR_APPLY_PA = 0.08 * BAR
_CONTROL_FALL_PAPS, _CONTROL_RISE_PAPS = 0.008 * BAR, 0.1 * BAR

VACUUM_COMPRESSION = 0.35
"""How much the piston's stroke raises the absolute pressure in a vacuum reservoir."""
VACUUM_STROKE_PA = 20_000.0
_DIRECT_ADMISSION_PAPS = 40_000.0
_MANUAL_S = 6.0
_MOST_SHOE_KN = 20.0


@kernel
def _air_at(car: Row, pressure_pa: float) -> float:
    """The air that brings the cylinder to a pressure, pushing the piston out on the way."""
    return float(car.cylinder_m3 * (pressure_pa + STROKE_AIR_PA * min(pressure_pa / _STROKE_PA, 1.0)))


@kernel
def _add_air(car: Row, air: float) -> None:
    car.cylinder_air = max(car.cylinder_air + air, 0.0)
    spread_pa = car.cylinder_air / car.cylinder_m3
    car.automatic_pa = max(spread_pa - STROKE_AIR_PA, spread_pa * _STROKE_PA / (_STROKE_PA + STROKE_AIR_PA))


@kernel
def _fill(car: Row, opening_m3: float, up_to_pa: float, leaving_pa: float) -> None:
    """From the auxiliary reservoir, until the cylinder is at `up_to_pa` or the reservoir down to `leaving_pa`."""
    if car.automatic_pa >= up_to_pa or car.auxiliary_pa <= leaving_pa:
        return
    air = passed(opening_m3, car.auxiliary_pa, car.auxiliary_m3, car.automatic_pa, car.cylinder_m3)
    air = min(air, _air_at(car, up_to_pa) - car.cylinder_air, (car.auxiliary_pa - leaving_pa) * car.auxiliary_m3)
    car.auxiliary_pa -= air / car.auxiliary_m3
    _add_air(car, air)


@kernel
def _exhaust(car: Row, opening_m3: float, down_to_pa: float) -> None:
    if car.automatic_pa > down_to_pa:
        # The return spring keeps the last of the air under pressure, and so moving.
        air = through(opening_m3, max(car.automatic_pa, 3 * _STROKE_PA), 0.0)
        _add_air(car, -min(air, car.cylinder_air - _air_at(car, down_to_pa)))


@kernel
def _charge(car: Row, cab: Row, step_s: float) -> None:
    opening_m3 = car.charge_m3ps * step_s
    if car.twin_pipe and car.linked and cab.main_pa > car.pipe_pa:
        # A triple valve would apply if its reservoir were fed above the pipe.
        full_pa = car.pipe_pa if car.valve == Valve.TRIPLE else cab.system_pa
        air = passed(opening_m3, cab.main_pa, cab.main_m3, car.auxiliary_pa, car.auxiliary_m3)
        air = min(air, max(full_pa - car.auxiliary_pa, 0.0) * car.auxiliary_m3)
        cab.main_pa -= air / cab.main_m3
    else:
        air = passed(opening_m3, car.pipe_pa, car.pipe_m3, car.auxiliary_pa, car.auxiliary_m3)
        car.pipe_pa -= air / car.pipe_m3
    car.auxiliary_pa += air / car.auxiliary_m3
    if car.emergency_m3 and car.emergency_pa < car.auxiliary_pa:
        opening_m3 = car.emergency_charge_m3ps * step_s
        air = passed(opening_m3, car.auxiliary_pa, car.auxiliary_m3, car.emergency_pa, car.emergency_m3)
        car.auxiliary_pa -= air / car.auxiliary_m3
        car.emergency_pa += air / car.emergency_m3


@kernel
def sense_emergency(car: Row) -> None:
    """A fall too fast for a service application opens the car's own vent, which passes the emergency on."""
    was_pa = car.lagged_pa
    car.lagged_pa += (car.pipe_pa - car.lagged_pa) * (TICK_S / _LAG_S)
    if car.vent_s:
        car.vent_s = car.vent_s + TICK_S if car.vent_s < _VENT_OPEN_S else 0.0
    elif was_pa - car.pipe_pa > _EMERGENCY_FALL_PA:
        car.vent_s, car.in_emergency = TICK_S, 1
    opened = (car.vent_s - min(_VENT_DELAY_S, _VENT_DELAY_SPM * car.pipe_m)) / TICK_S
    if opened > 0:
        open_pipe(car, _VENT_M3PS * min(opened, 1.0), 0.0)


@kernel
def _triple_valve_applied(car: Row, step_s: float) -> None:
    if _VALVE_DELAY_S < car.quick_s < _QUICK_SERVICE_S:
        car.pipe_pa = max(car.pipe_pa - _QUICK_SERVICE_PAPS * step_s, min(car.control_pa, car.pipe_pa))
    if not car.in_emergency:
        _fill(car, car.apply_m3ps * step_s, car.service_limit_pa, max(car.pipe_pa, car.lagged_pa))
        return
    if car.emergency_pa > car.auxiliary_pa:
        air = car.emergency_pa * car.emergency_m3 + car.auxiliary_pa * car.auxiliary_m3
        car.emergency_pa = car.auxiliary_pa = air / (car.emergency_m3 + car.auxiliary_m3)
    _fill(car, car.emergency_m3ps * step_s, car.emergency_limit_pa, 0.0)


@kernel
def _triple_valve_released(car: Row, cab: Row, step_s: float) -> None:
    if car.quick_s < _QUICK_RELEASE_S and car.emergency_m3:
        spare = passed(1.0, car.emergency_pa - _RELEASE_PA, car.emergency_m3, car.pipe_pa, car.pipe_m3)
        air = min(spare, _QUICK_RELEASE_PAPS * step_s * car.pipe_m3)
        car.emergency_pa -= air / car.emergency_m3
        car.pipe_pa += air / car.pipe_m3
    if car.auxiliary_pa > car.pipe_pa:
        spare = (car.auxiliary_pa - car.pipe_pa) / (1 / car.auxiliary_m3 + 1 / car.pipe_m3)
        air = min(spare, _INSENSITIVITY_PAPS * step_s * car.auxiliary_m3)
        car.auxiliary_pa -= air / car.auxiliary_m3
        car.pipe_pa += air / car.pipe_m3
    _charge(car, cab, step_s)
    _exhaust(car, (car.retained_m3ps or car.release_m3ps) * step_s, car.retained_pa)


@kernel
def _triple_valve(car: Row, cab: Row, step_s: float) -> None:
    """Compares pipe and auxiliary reservoir: lower applies, equal laps, and higher releases altogether.

    Each change-over is hurried along the train: by venting a little of the pipe, or by feeding it from the emergency
    reservoir.
    """
    car.quick_s = min(car.quick_s + step_s, _QUICK_RELEASE_S)
    if car.applied and min(car.pipe_pa, car.lagged_pa) > car.auxiliary_pa + _RELEASE_PA and not car.vent_s:
        car.applied, car.in_emergency, car.quick_s = 0, 0, 0.0
    elif not car.applied and (car.pipe_pa < car.auxiliary_pa - _APPLY_PA or car.in_emergency):
        car.applied, car.quick_s, car.control_pa = 1, 0.0, max(car.auxiliary_pa - _QUICK_SERVICE_PA, 0.0)
    if car.applied:
        _triple_valve_applied(car, step_s)
    else:
        _triple_valve_released(car, cab, step_s)
    if car.bailing:
        _exhaust(car, car.cylinder_m3 * step_s, 0.0)


@kernel
def _distributor(car: Row, cab: Row, step_s: float) -> None:
    """Compares the pipe with a control reservoir, so it graduates both ways. A wire may ask for more."""
    drop_pa = car.control_pa - car.pipe_pa - _DISTRIBUTOR_APPLY_PA
    car.applied = drop_pa > 0
    if not car.applied:
        change_pa = car.lagged_pa - car.control_pa
        car.control_pa += min(max(change_pa, -_CONTROL_FALL_PAPS * step_s), _CONTROL_RISE_PAPS * step_s)
        car.in_emergency = 0
    demand = min(max(drop_pa / (cab.full_service_pa - _DISTRIBUTOR_APPLY_PA), 0.0), 1.0)
    if car.electro_pneumatic and cab.electro_pneumatic and car.linked:
        demand = max(demand, cab.wire_demand)
    wanted_pa = demand * (car.emergency_limit_pa if car.in_emergency else car.service_limit_pa)
    car.bailed_pa = wanted_pa if car.bailing else min(car.bailed_pa, wanted_pa)
    wanted_pa -= car.bailed_pa
    _fill(car, car.apply_m3ps * step_s, wanted_pa, 0.0)
    _exhaust(car, (car.cylinder_m3 if car.bailing else car.release_m3ps) * step_s, wanted_pa)
    _charge(car, cab, step_s)


@kernel
def _vacuum_cylinder(car: Row, step_s: float) -> None:
    """Air from the pipe lifts the piston against the vacuum above it, which a ball valve traps in the reservoir."""
    if car.direct_admission and car.pipe_pa > car.under_piston_pa:
        car.under_piston_pa = min(car.under_piston_pa + _DIRECT_ADMISSION_PAPS * step_s, car.pipe_pa)
    air = passed(car.apply_m3ps * step_s, car.pipe_pa, car.pipe_m3, car.under_piston_pa, car.cylinder_m3)
    air -= passed(car.release_m3ps * step_s, car.under_piston_pa, car.cylinder_m3, car.pipe_pa, car.pipe_m3)
    car.under_piston_pa += air / car.cylinder_m3
    car.pipe_pa -= air / car.pipe_m3
    air = passed(car.release_m3ps * step_s, car.auxiliary_pa, car.auxiliary_m3, car.pipe_pa, car.pipe_m3)
    car.auxiliary_pa -= air / car.auxiliary_m3
    car.pipe_pa += air / car.pipe_m3
    across_pa = car.under_piston_pa - car.auxiliary_pa
    stroke = min(max(across_pa / VACUUM_STROKE_PA, 0.0), 1.0)
    lost_pa = stroke * VACUUM_COMPRESSION * (car.auxiliary_pa + ATMOSPHERE_PA)
    car.automatic_pa = 0.0 if car.bailing else max(across_pa - lost_pa - 500.0, 0.0)
    car.applied = car.automatic_pa > 0


@kernel
def work_valve(car: Row, cab: Row, step_s: float) -> None:
    if car.valve == Valve.TRIPLE:
        _triple_valve(car, cab, step_s)
    elif car.valve == Valve.DISTRIBUTOR:
        _distributor(car, cab, step_s)
    elif car.valve == Valve.VACUUM:
        _vacuum_cylinder(car, step_s)
    elif car.valve == Valve.MANUAL:
        most_pa = car.reference_pa * step_s / _MANUAL_S
        car.automatic_pa += min(max(cab.wire_demand * car.reference_pa - car.automatic_pa, -most_pa), most_pa)
    car.cylinder_pa = max(car.automatic_pa, car.straight_pa)


@kernel
def shoe_force_n(car: Row, cylinder_pa: float, speed_mps: float) -> float:
    """The retarding force. Friction falls with speed, and by Karwatzki's formula with the load on each shoe."""
    pressed = cylinder_pa / car.reference_pa
    place = min(math.sqrt(speed_mps / KMH) / SHOE_ROOT_KMH, SHOE_SAMPLES - 1.001)
    below = min(max(int(place), 0), SHOE_SAMPLES - 2)  # in range even for NaN
    friction = car.shoe_friction[below] + (car.shoe_friction[below + 1] - car.shoe_friction[below]) * (place - below)
    shoe_kn = min(car.shoe_kn * pressed, _MOST_SHOE_KN)
    return float(car.max_brake_n * pressed * friction * (shoe_kn + car.shoe_k2) / (shoe_kn + car.shoe_k3))
