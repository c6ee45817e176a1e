"""Fills a car's row from its description: its mass and resistance, its brakes, and its connection to the next car."""

import math
from typing import NamedTuple

import numpy as np

from common.arrays import F64, Records
from common.units import BAR, GRAVITY_MPS2, INCH, INHG, MPH, PSI
from msts.stock import Brakes, Coupling
from physics.cars import Locomotive, TrainCar
from physics.kernels.brakes import VACUUM_COMPRESSION
from physics.kernels.pipe import AIR_BORE_M, VACUUM_BORE_M
from physics.records import ATMOSPHERE_PA, CAR, COUPLER_STEPS, SHOE_ROOT_KMH, SHOE_SAMPLES, TICK_S, Row, Valve
from physics.repairs import is_vacuum

_AXLE_INERTIA_KG = 750.0
_ENGINE_INERTIA = 0.1
_ASSUMED_CANT = 0.07
"""Routes do not say how curves are banked, so they all get about 100 mm."""
_SHORTEST_PIPE_M = 8.0
"""A wave must not cross a car's pipe within a tick."""
_LOCK_NPM = 80e6
_LOCKED_DAMPING, _USUAL_CAR_KG = 0.1, 60e3
_CHARGED_PA = 90 * PSI + ATMOSPHERE_PA
_FASTEST_FEED_M3PS = 2500 * INCH**3 * 3 * PSI / _CHARGED_PA
"""Reservoirs that charge faster than this starve the pipe behind them."""
KARWATZKI = {
    "cast_iron_p6": (0.024, 62.5, 12.5, 100, 20),
    "cast_iron_p10": (0.05, 62.5, 31.25, 100, 20),
    "high_friction_composite": (0.055, 200, 50, 150, 75),
    "disc_pads": (0.385, -24.5, -27.2, 39.5, 33),
}
_SHOE_KMH = (np.arange(SHOE_SAMPLES) * SHOE_ROOT_KMH) ** 2


class Gear(NamedTuple):
    """One end's coupler and draft gear. `slack_m` is that of a connection between two of them."""

    slack_m: float
    knee_m: float
    knee_n: float
    solid_m: float
    solid_n: float
    break_n: float
    most_slack_m: float


_GEARS = {
    "automatic": Gear(0.025, 0.0025, 150e3, 0.0825, 2.2e6, 2.9e6, 0.05),
    "chain": Gear(0.05, 0.005, 40e3, 0.105, 1.2e6, 1.5e6, 0.3),
    "bar": Gear(0.002, 0.0025, 150e3, 0.04, 2.2e6, 4e6, 0.005),
}


def car_row(car: TrainCar, vacuum: bool) -> Records:
    """An array of one. `vacuum` is the kind of brake pipe that the train has."""
    rows = np.zeros(1, CAR)
    row, wagon = rows[0], car.wagon
    is_engine = isinstance(car, Locomotive)
    row["mass_kg"], row["length_m"], row["bogie_spacing_m"] = car.mass_kg, car.length_m, car.bogie_spacing_m
    axles_kg = min(_AXLE_INERTIA_KG * wagon.axles, 0.2 * car.mass_kg)
    row["inertia_kg"] = car.mass_kg + (_ENGINE_INERTIA * car.mass_kg if is_engine else axles_kg)
    row["davis_a_n"], row["davis_b_nspm"], row["davis_c_ns2pm2"] = car.davis
    row["starting_n"] = car.starting_n
    row["merge_speed_mps"] = min(max(wagon.resistance.merge_speed_mps or 5 * MPH, 0.1), 10.0)
    row["trailing_factor"] = min(abs(wagon.resistance.trailing_factor) or 0.2083, 1.0) if is_engine else 1.0
    gauge_m = sum(wagon.gauge_m) if 0.3 < sum(wagon.gauge_m) < 2.2 else 1.435
    height_m = (*wagon.centre_of_gravity_m, 0.0, 0.0)[1]
    row["gravity_height_m"] = height_m if 0.4 * gauge_m < height_m < 2 * gauge_m else 1.25 * gauge_m
    row["tipping_mps2"] = GRAVITY_MPS2 * (0.52 * gauge_m / row["gravity_height_m"] + _ASSUMED_CANT)
    given = (*wagon.curtius_kniffler, 0.0, 0.0, 0.0)
    for name, value, usual in zip(("grip_a", "grip_b", "grip_c"), given, (7.5, 44, 0.161), strict=False):
        row[name] = value if usual / 5 < value < usual * 5 else usual
    row["memory"] = car.initial_memory
    fit_brakes(row, car, vacuum)
    return rows


def fit_brakes(row: Row, car: TrainCar, vacuum: bool) -> None:
    """A car built for the other kind of pipe keeps its brake force and gets the train's kind of equipment."""
    brakes = car.wagon.brakes
    system, equipment = brakes.system.lower(), brakes.equipment.lower()
    row["valve"] = valve = _valve(car, vacuum)
    if is_vacuum(brakes) != vacuum and valve not in (Valve.PIPED, Valve.MANUAL):
        kind = "vacuum" if vacuum else "air"
        car.repairs.note(f"its brakes do not suit its train's {kind} pipe; giving it {kind} brakes", "BrakeSystemType")
    given_pa = brakes.reference_pa if is_vacuum(brakes) == vacuum else 0.0
    row["pipe_m"] = max(car.length_m, _SHORTEST_PIPE_M)
    row["pipe_m3"] = math.pi / 4 * (VACUUM_BORE_M if vacuum else AIR_BORE_M) ** 2 * row["pipe_m"]
    row["electro_pneumatic"] = is_electro_pneumatic(brakes)
    row["twin_pipe"] = "twin" in system or row["electro_pneumatic"]
    row["slide_protection"] = brakes.slide_protection or row["electro_pneumatic"]
    row["has_retainer"] = valve == Valve.TRIPLE and ("retainer" in equipment or car.kind == "freight")
    row["handbrake_n"] = brakes.handbrake_force_n
    if vacuum:
        _fit_vacuum_cylinders(row, brakes, given_pa or 21 * INHG)
    else:
        _fit_air_cylinders(row, brakes, max(given_pa / brakes.relay_ratio, 20 * PSI) if given_pa else 0.0)
    _fit_shoes(row, brakes)


def is_electro_pneumatic(brakes: Brakes) -> bool:
    return brakes.system.lower() in ("ep", "ecp", "sme")


def _valve(car: TrainCar, vacuum: bool) -> Valve:
    brakes = car.wagon.brakes
    system, equipment = brakes.system.lower(), brakes.equipment.lower()
    if "manual" in system or ("piped" in system and isinstance(car, Locomotive)):
        return Valve.MANUAL
    if "piped" in system:
        return Valve.PIPED
    if vacuum:
        return Valve.VACUUM
    graduates = "distribut" in equipment or "graduated" in equipment or is_electro_pneumatic(brakes)
    return Valve.DISTRIBUTOR if graduates or is_vacuum(brakes) else Valve.TRIPLE


def _fit_air_cylinders(row: Row, brakes: Brakes, given_pa: float) -> None:
    """The file's rates are taken as averages over a full application, and the orifices sized to give them.

    `given_pa` is the valve's output for the file's brake force, or 0. A relay valve is folded into it.
    """
    triple = row["valve"] == Valve.TRIPLE
    row["reference_pa"] = reference_pa = given_pa or (64 * PSI if triple else 3.8 * BAR)
    limit_pa = 200 * PSI if triple and not given_pa else reference_pa
    row["service_limit_pa"] = brakes.max_service_pa or limit_pa
    row["emergency_limit_pa"] = max(1.2 * limit_pa if triple else limit_pa, brakes.max_service_pa)
    row["auxiliary_m3"] = auxiliary_m3 = brakes.auxiliary_m3 or brakes.emergency_m3 / brakes.emergency_ratio
    has_emergency = "emergency" in brakes.equipment.lower() or not brakes.equipment
    row["emergency_m3"] = brakes.emergency_m3 if triple and has_emergency else 0.0
    # A distributor must reach its full pressure from any pipe, so its reservoir is the larger for its cylinder.
    row["cylinder_m3"] = cylinder_m3 = 0.828 * auxiliary_m3 / max(brakes.triple_valve_ratio, 0 if triple else 6)
    application_paps = brakes.application_paps or (3 * PSI if triple else reference_pa / 4)
    release_paps = brakes.release_paps or (2.5 * PSI if triple else reference_pa / 17.5)
    row["apply_m3ps"] = 1.55 * cylinder_m3 * application_paps / _CHARGED_PA
    row["emergency_m3ps"] = 1.55 * cylinder_m3 * max(application_paps, 7 * PSI) / _CHARGED_PA
    row["release_m3ps"] = 1.62 * cylinder_m3 * release_paps / (reference_pa + ATMOSPHERE_PA)
    fastest_m3ps = math.inf if row["twin_pipe"] else _FASTEST_FEED_M3PS
    row["charge_m3ps"] = min(auxiliary_m3 * brakes.charging_paps / _CHARGED_PA, fastest_m3ps)
    row["emergency_charge_m3ps"] = min(brakes.emergency_m3 * brakes.emergency_charging_paps / _CHARGED_PA, fastest_m3ps)


def _fit_vacuum_cylinders(row: Row, brakes: Brakes, vacuum_pa: float) -> None:
    row["reference_pa"] = row["service_limit_pa"] = vacuum_pa - VACUUM_COMPRESSION * (ATMOSPHERE_PA - vacuum_pa)
    row["cylinder_m3"] = swept_m3 = brakes.cylinders * math.pi / 4 * brakes.cylinder_diameter_m**2 * 4.5 * INCH
    row["auxiliary_m3"] = swept_m3 / VACUUM_COMPRESSION
    row["apply_m3ps"] = row["release_m3ps"] = 0.4 * swept_m3
    row["direct_admission"] = brakes.direct_admission


def _fit_shoes(row: Row, brakes: Brakes) -> None:
    """`max_brake_n` is either the shoes' own force, with true friction, or the retarding force, with a factor."""
    table = _friction_table(brakes)
    row["shoe_kn"], row["shoe_k2"], row["shoe_k3"] = 0.0, 1.0, 1.0
    row["max_brake_n"] = brakes.shoe_force_n or brakes.max_force_n
    if not brakes.shoe_force_n:
        usual = (7.6 / (_SHOE_KMH + 17.5) + 0.07) / 0.2
        row["shoe_friction"] = np.minimum(usual if table is None else table / table[0], 1.0)
    elif table is not None and brakes.shoe_type.lower() not in KARWATZKI:
        row["shoe_friction"] = table
    else:
        k1, row["shoe_k2"], row["shoe_k3"], k4, k5 = KARWATZKI.get(brakes.shoe_type.lower(), KARWATZKI["cast_iron_p6"])
        row["shoe_kn"] = brakes.shoe_force_n / brakes.shoes / 1e3
        row["shoe_friction"] = k1 * (_SHOE_KMH + k4) / (_SHOE_KMH + k5)


def _friction_table(brakes: Brakes) -> F64 | None:
    points = sorted(zip(brakes.shoe_friction[::2], brakes.shoe_friction[1::2], strict=False))
    return np.clip(np.interp(_SHOE_KMH, *np.transpose(points)), 0.03, 0.7) if points else None


def link(row: Row, behind_row: Row, car: TrainCar, behind: TrainCar) -> None:
    """Couples two cars. Their gears act in series, and light cars get softer ones, which keeps the step stable."""
    ours, theirs = _gear(car, front=bool(row["flipped"])), _gear(behind, front=not behind_row["flipped"])
    lighter_kg = min(row["inertia_kg"], behind_row["inertia_kg"])
    step_s = TICK_S / COUPLER_STEPS
    row["lock_npm"] = lock_npm = min(_LOCK_NPM, lighter_kg / (3 * step_s) ** 2)
    damping_nspm = 2 * _LOCKED_DAMPING * math.sqrt(lock_npm * max(lighter_kg, _USUAL_CAR_KG) / 2)
    row["damping_nspm"] = min(damping_nspm, 0.2 * lighter_kg / step_s)
    row["pitch_m"] = (car.length_m + behind.length_m) / 2
    row["half_slack_m"] = (ours.slack_m + theirs.slack_m) / 4
    row["knee_n"], row["solid_n"] = min(ours.knee_n, theirs.knee_n), min(ours.solid_n, theirs.solid_n)
    row["knee_m"] = max(ours.knee_m + theirs.knee_m, row["knee_n"] / lock_npm)
    row["solid_m"] = max(ours.solid_m + theirs.solid_m, row["knee_m"] + row["solid_n"] / lock_npm)
    row["unloading"], row["break_n"] = 0.25, min(ours.break_n, theirs.break_n)
    row["stretch_m"] = row["gear_n"] = row["coupler_n"] = row["parted"] = row["flow_limit_pam3ps"] = 0


def _gear(car: TrainCar, front: bool) -> Gear:
    couplings = car.wagon.couplings or (Coupling(),)
    coupling = (couplings[int(front) :: 2] or couplings)[-1]
    gear = _GEARS.get(coupling.kind.lower(), _GEARS["automatic"])
    free_m = coupling.free_m if coupling.travels_m else coupling.r0_m
    if coupling.rigid:
        gear = gear._replace(slack_m=_GEARS["bar"].slack_m)
    elif len(free_m) > 1 and 0 < free_m[1] - free_m[0] < 1:
        gear = gear._replace(slack_m=min(free_m[1] - free_m[0], gear.most_slack_m))
    if len(coupling.travels_m) > 1 and len(coupling.forces_n) > 1:
        (knee_m, further_m), (knee_n, solid_n) = coupling.travels_m[:2], coupling.forces_n[:2]
        if 0 < knee_m < 1 and 0 < further_m < 1 and 1e3 < knee_n < solid_n < 6e6:
            gear = gear._replace(knee_m=knee_m, knee_n=knee_n, solid_m=knee_m + further_m, solid_n=solid_n)
    # Most files give a huge strength to mean "ordinary".
    strength_n = min((force_n for force_n in coupling.break_n if force_n > 0), default=math.inf)
    return gear._replace(break_n=max(strength_n, 0.3e6)) if strength_n <= 4e6 else gear
