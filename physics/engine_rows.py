"""Fills an engine's row from its description, ready to work: diesel idling, pantograph up, boiler at pressure."""

import math
from collections.abc import Sequence

import numpy as np

from common.arrays import F64, Records
from common.units import GRAVITY_MPS2
from msts.stock import Curve, DynamicBrake, Engine
from msts.stock_keys import Numbers
from physics.cars import Locomotive, TrainCar
from physics.controls import Control
from physics.kernels.steam import raise_steam
from physics.records import ENGINE, MOST_GEARS, MOST_SETTINGS, MOST_SPEEDS, RPM_SAMPLES, Motive, Row

SAND_KG = 400.0
_COMPRESSOR_PAM3PS = 8000.0
"""About 170 cubic feet of free air a minute."""
_BARE_GRIP = 0.335
"""An engine rated to pull more than this share of its weight must have creep control."""
_DIESEL_NOTCH_EXPONENT = 1.45
"""Power against throttle, fitted to an SD40's eight notches."""
_HOUR_S = 3600.0


def engine_rows(cars: Sequence[TrainCar]) -> Records:
    places = [(place, car) for place, car in enumerate(cars) if isinstance(car, Locomotive)]
    rows = np.zeros(len(places), ENGINE)
    has_power = any(car.motive != Motive.NONE and not car.is_dummy for _, car in places)
    for row, (place, car) in zip(rows, places, strict=True):
        row["car"], motive = place, Motive.NONE if car.is_dummy and has_power else car.motive
        _fit_motors(row, car, motive)
        if motive == Motive.DIESEL:
            _fit_diesel(row, car.engine)
        elif motive == Motive.STEAM:
            _fit_steam(row, car, [other for other in cars[max(place - 1, 0) : place + 2] if other.kind == "tender"])
    return rows


def _fit_motors(row: Row, car: Locomotive, motive: Motive) -> None:
    engine, air = car.engine, car.engine.air
    row["motive"], row["powered"], row["supply"] = motive, motive != Motive.NONE, 1.0
    row["max_force_n"], row["continuous_force_n"] = engine.max_force_n, max(engine.continuous_force_n, 1.0)
    row["power_w"], row["power_exponent"], row["load_per_s"] = engine.max_power_w, 1.0, 0.4
    row["max_speed_mps"], row["unloading_speed_mps"] = engine.max_speed_mps, engine.unloading_speed_mps
    row["heating_s"], row["adhesive_kg"] = engine.heating_s, engine.adhesive_mass_kg
    row["wheel_inertia_kg"] = 0.1 * engine.adhesive_mass_kg
    over_rated = engine.max_force_n > _BARE_GRIP * engine.adhesive_mass_kg * GRAVITY_MPS2
    row["anti_slip"] = motive != Motive.STEAM and (engine.anti_slip or car.wagon.anti_slip or over_rated)
    row["sand_kg"], row["sanding_speed_mps"] = SAND_KG, engine.sanding_speed_mps
    row["compressor_pam3ps"] = max(air.compressor_paps * air.main_m3 or _COMPRESSOR_PAM3PS, _COMPRESSOR_PAM3PS / 4)
    full_pa = 4e5
    row["straight_apply_per_s"] = air.engine_application_paps / full_pa
    row["straight_release_per_s"] = air.engine_release_paps / full_pa
    row["pantograph"], row["pantograph_delay_s"] = 1.0, car.wagon.pantograph_delay_s
    row["live_s"] = row["breaker_delay_s"] = engine.breaker_delay_s
    row["manual_breaker"] = engine.breaker.lower() == "manual"
    if motive == Motive.ELECTRIC:
        row["power_exponent"] = 2.0
    if motive not in (Motive.NONE, Motive.STEAM):
        dynamic = engine.dynamic_brake
        row["dynamic_delay_s"], row["auto_bail_off"] = dynamic.delay_s, dynamic.auto_bail_off
        most_n = engine.adhesive_mass_kg * GRAVITY_MPS2
        _tabulate(row["traction"], engine.curves, most_n)
        _tabulate(row["braking"], dynamic.curves or _dynamic_curves(dynamic), 0.35 * most_n)


def _dynamic_curves(brake: DynamicBrake) -> tuple[Curve, ...]:
    if not brake.max_force_n:
        return ()
    corners = (brake.min_speed_mps, brake.fading_speed_mps, brake.effective_speed_mps, brake.fade_out_speed_mps)
    speeds_mps = np.maximum.accumulate(np.minimum([*corners, 1.1 * brake.fade_out_speed_mps], 400)) + np.arange(5) / 100
    shares = (0, 1, 1, brake.fade_out_effect, 0)
    return (Curve(1.0, tuple(speeds_mps), tuple(share * brake.max_force_n for share in shares)),)


def _tabulate(table: Row, curves: Sequence[Curve], most_n: float) -> None:
    """Puts curves on one grid of speeds. Settings may be written as fractions or as percentages."""
    scale = max([1.0, *(curve.setting for curve in curves)])
    usable = {round(curve.setting / scale, 4): curve for curve in curves if curve.speeds_mps}
    usable = {setting: curve for setting, curve in usable.items() if setting > 0}
    if not usable:
        return
    settings = _thinned(np.array(sorted(usable)), MOST_SETTINGS - 1)
    given_mps = [speed for curve in usable.values() for speed in curve.speeds_mps]
    speeds_mps = _thinned(np.unique(np.clip([0.0, *given_mps, 500.0], 0, 500).round(6)), MOST_SPEEDS)
    table["setting_count"], table["speed_count"] = len(settings) + 1, len(speeds_mps)
    table["settings"][1 : len(settings) + 1] = settings
    table["speeds_mps"][: len(speeds_mps)] = speeds_mps
    for forces_n, setting in zip(table["forces_n"][1:], settings, strict=False):
        points = sorted(zip(usable[setting].speeds_mps, usable[setting].forces_n, strict=False))
        forces_n[: len(speeds_mps)] = np.interp(speeds_mps, *np.clip(points, 0, (500, most_n)).T)


def _thinned(values: F64, most: int) -> F64:
    return values if len(values) <= most else values[np.linspace(0, len(values) - 1, most).round().astype(int)]


def _look_up(table: Numbers, at: F64) -> F64 | None:
    points = sorted(zip(table[::2], table[1::2], strict=False))
    return np.interp(at, *np.transpose(points)) if len(points) > 1 else None


def _fit_diesel(row: Row, engine: Engine) -> None:
    diesel = engine.diesel
    row["rpm"] = row["idle_rpm"] = diesel.idle_rpm
    row["max_rpm"], row["rpm_per_s"] = diesel.max_rpm, diesel.rpm_per_s
    row["fuel_m3"] = row["tank_m3"] = diesel.tank_m3
    row["load_per_s"] = min(max(diesel.rpm_per_s / max(diesel.max_rpm - diesel.idle_rpm, 1.0), 1 / 80), 0.5)
    gears = min(len(diesel.gear_speeds_mps), MOST_GEARS)
    row["power_exponent"] = 1.0 if gears else _DIESEL_NOTCH_EXPONENT
    throttles = np.linspace(0, 1, RPM_SAMPLES)
    rpm = diesel.idle_rpm + (diesel.max_rpm - diesel.idle_rpm) * throttles
    fuel_m3ph = (
        diesel.idle_m3_per_h + (diesel.full_m3_per_h - diesel.idle_m3_per_h) * throttles ** row["power_exponent"]
    )
    for mover in diesel.prime_movers[:1]:
        if (told := _look_up(mover.rpm_by_throttle, 100 * throttles)) is not None:
            rpm = np.clip(told, diesel.idle_rpm, diesel.max_rpm)
        if (told := _look_up(mover.fuel_by_rpm, rpm)) is not None:
            fuel_m3ph = np.clip(told * len(diesel.prime_movers), 0, 5 * diesel.full_m3_per_h)
    row["rpm_by_throttle"], row["fuel_by_throttle_m3ps"] = rpm, fuel_m3ph / _HOUR_S
    row["gears"], row["gear"], row["manual_gears"] = gears, min(gears, 1), diesel.gear_operation.lower() == "manual"
    row["gear_speeds_mps"][:gears] = diesel.gear_speeds_mps[:gears]
    row["gear_forces_n"][:gears] = diesel.gear_forces_n[:gears]
    row["up_gear_at"], row["down_gear_at"] = (
        diesel.up_gear_at,
        min(max(diesel.down_gear_at, 0.7), diesel.up_gear_at - 0.1),
    )


def _fit_steam(row: Row, car: Locomotive, tenders: list[TrainCar]) -> None:
    steam, diameter_m = car.engine.steam, 2 * car.driver_radius_m
    pistons_m2 = steam.cylinders * steam.bore_m**2
    if steam.low_pressure_bore_m:
        # A compound works as the simple engine of the same starting effort.
        low_m2 = min(max(steam.low_pressure_cylinders, 1), 4) * steam.low_pressure_bore_m**2
        pistons_m2 = 2 * pistons_m2 * low_m2 / (pistons_m2 + low_m2)
    row["swept_m2"] = pistons_m2 * steam.stroke_m * steam.gear_ratio / (2 * diameter_m)
    row["turns_per_m"] = steam.gear_ratio / (math.pi * diameter_m)
    row["max_cutoff"] = car.levers[Control.REVERSER].top
    superheated = steam.superheat_m2 > 0 or steam.superheater > 1 or steam.boiler_type.lower() == "superheated"
    row["superheat_c"] = steam.superheat_c if superheated else 0.0
    row["max_boiler_pa"], row["boiler_m3"], row["grate_m2"] = steam.pressure_pa, steam.boiler_m3, steam.grate_m2
    row["calorific_jpkg"], row["power_w"] = steam.calorific_jpkg, steam.indicated_w or math.inf
    row["coal_kg"] = row["max_coal_kg"] = sum(tender.wagon.coal_kg for tender in tenders) or steam.coal_kg
    row["water_kg"] = row["max_water_kg"] = sum(tender.wagon.water_kg for tender in tenders) or steam.water_kg
    raise_steam(row)
