"""Gives every figure of a vehicle a plausible value, so that none is undrivable and none can produce NaN.

An absurd value is brought into range with a warning. A missing one is estimated, with a warning if the vehicle cannot
do without it. After this, 0 in a record means that the equipment is not fitted.
"""

import functools
import math
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from msgspec.structs import replace

from common.units import BAR, GRAVITY_MPS2, INCH, INHG, KMH, MPH, PSI, TONNE
from common.warnings_log import warn
from msts.quantities import spell
from msts.stock import AirSupply, Brakes, Curve, Diesel, DynamicBrake, Engine, Steam, Wagon
from msts.stock_keys import Record, keyed_fields
from msts.stock_reader import key_places

_Record = TypeVar("_Record", bound=Record)

LIGHTEST_KG = 2 * TONNE
"""Lighter dummies are given this mass, or their couplers would need shorter steps than the rest."""
_TYPICAL_MASS_KG = {"engine": 100 * TONNE, "tender": 50 * TONNE, "carriage": 40 * TONNE, "freight": 40 * TONNE}
_TYPICAL_SIZE_M = (3.0, 4.0, 16.0)
MOST_ADHESION = 0.45
_FASTEST_DRIVERS_RADPS = 44.0
"""420 rpm, which is 100 mph on 80 in wheels."""


class Repairs:
    """`source` is the vehicle's file, or its name if it was made in code, where leaving figures out is no fault."""

    def __init__(self, source: Path | str, vacuum: bool) -> None:
        self._source, self._vacuum = source, vacuum

    def note(self, message: str, keys: str = "", block: str = "wagon") -> None:
        """Cites the first of `keys` that the file's `block` has, or else the top of that block."""
        names = (f"{block}/{key.partition('/')[0].lower()}" for key in (*keys.split(), ""))
        file, line = next(filter(None, map(self._places.get, names)), (self._source, 0))
        warn(file, message, line)

    def missing(self, message: str, keys: str = "", block: str = "wagon") -> None:
        if isinstance(self._source, Path):
            self.note(message, keys, block)

    @functools.cached_property
    def _places(self) -> dict[str, tuple[Path, int]]:
        return key_places(self._source) if isinstance(self._source, Path) else {}

    def within(self, record: _Record, needed: str = "", **ranges: tuple[float, float, float]) -> _Record:
        """Each range is the least, the estimate and the most. `needed` names the fields whose absence is reported."""
        keys = {name: key for name, _, key in keyed_fields(type(record))}
        changes = {}
        for name, (least, estimate, most) in ranges.items():
            value = getattr(record, name)
            if value and least * (1 - 1e-6) <= value <= most * (1 + 1e-6):
                continue
            near = least / 3 <= value <= most * 10 and value > 0
            changes[name] = min(max(value if near else estimate, least), most) if value or estimate else 0.0
            key, measure = keys[name].paths[0].rpartition("/")[2], keys[name].units(self._vacuum)[0]
            place = " ".join(keys[name].paths), "wagon" if isinstance(record, Wagon | Brakes) else "engine"
            if value:
                using = spell(changes[name], measure, 3)
                self.note(f"{key} of {spell(value, measure, 3)} is implausible; using {using}", *place)
            elif name in needed.split():
                self.missing(f"{key} is missing; using {spell(changes[name], measure, 3)}", *place)
        return replace(record, **changes)


def _keys_of(kind: type[Record], field: str) -> str:
    return next(" ".join(key.paths) for name, _, key in keyed_fields(kind) if name == field)


def is_vacuum(brakes: Brakes) -> bool:
    return "vacuum" in brakes.system.lower()


def repair_wagon(wagon: Wagon, kind: str, repairs: Repairs) -> Wagon:
    loads = [*wagon.fixed_loads, *(load for load in wagon.bulk_loads if load.full_at_start)]
    if wagon.empty_mass_kg > 0:
        brake_n = max((load.brake_force_n for load in loads), default=wagon.empty_brake_force_n)
        brakes = replace(wagon.brakes, max_force_n=brake_n or wagon.brakes.max_force_n)
        wagon = replace(wagon, mass_kg=wagon.empty_mass_kg + sum(load.mass_kg for load in loads), brakes=brakes)
    wagon = replace(
        wagon, size_m=_size_m(wagon, repairs), wheel_radius_m=_radius_m(wagon.wheel_radius_m, 0.75, repairs)
    )
    length_m = wagon.size_m[2]
    if length_m < 1 and wagon.mass_kg < LIGHTEST_KG:
        wagon = replace(wagon, mass_kg=LIGHTEST_KG, brakes=replace(wagon.brakes, system="air_piped", max_force_n=0))
    bulk = min(math.prod(wagon.size_m) / math.prod(_TYPICAL_SIZE_M), 1.0)
    axles = wagon.wheels if 2 <= wagon.wheels <= 6 else 4.0
    wagon = repairs.within(
        wagon,
        "mass_kg",
        mass_kg=(LIGHTEST_KG, bulk * _TYPICAL_MASS_KG[kind], 1200 * TONNE),
        wheel_radius_m=(0.1, 18 * INCH, 0.75),
        axles=(1, axles, 40),
        bogie_spacing_m=(0.3 * length_m, 0.68 * length_m, 1.1 * length_m),
        pantograph_delay_s=(0.1, 4, 30),
        coal_kg=(10, 0, 80 * TONNE),
        water_kg=(10, 0, 200 * TONNE),
    )
    return replace(wagon, brakes=_brakes(wagon, kind, repairs))


def _size_m(wagon: Wagon, repairs: Repairs) -> tuple[float, ...]:
    given = (*wagon.size_m, 0.0, 0.0, 0.0)[:3]
    size_m = tuple(
        side if 0 < side <= 8 * typical else typical for side, typical in zip(given, _TYPICAL_SIZE_M, strict=True)
    )
    if size_m != given:
        tell = repairs.note if wagon.size_m else repairs.missing
        tell(f"Size is missing or implausible; using {' by '.join(f'{side:g}' for side in size_m)} m", "Size")
    return (*size_m[:2], max(size_m[2], 0.05))


def _radius_m(radius_m: float, most_m: float, repairs: Repairs, block: str = "wagon") -> float:
    if most_m < radius_m <= 2 * most_m:
        repairs.note(f"WheelRadius of {radius_m:.3g}m must be the diameter; using half of it", "WheelRadius", block)
        return radius_m / 2
    return radius_m


def _brakes(wagon: Wagon, kind: str, repairs: Repairs) -> Brakes:
    brakes, weight_n = wagon.brakes, wagon.mass_kg * GRAVITY_MPS2
    if not brakes.system:
        repairs.missing("BrakeSystemType is missing; using Air_single_pipe")
        brakes = replace(brakes, system="air_single_pipe")
    braked = not brakes.shoe_force_n and (kind == "engine" or "piped" not in brakes.system.lower())
    pressure = (10 * INHG, 0, 27 * INHG) if is_vacuum(brakes) else (20 * PSI, 0, 130 * PSI)
    rate = (0.25 * PSI, 0, 60 * PSI)
    # With a table of friction the force is that at rest, and it falls away from the first km/h.
    most_n = (0.3 if brakes.shoe_friction else 0.2) * weight_n
    return repairs.within(
        brakes,
        "max_force_n" if braked else "",
        max_force_n=(0.02 * weight_n, 0.07 * weight_n if braked else 0, most_n),
        shoe_force_n=(0.04 * weight_n, 0, 1.2 * weight_n),
        handbrake_force_n=(0.005 * weight_n, 0.04 * weight_n, 0.25 * weight_n),
        reference_pa=pressure,
        max_service_pa=(15 * PSI, 0, 130 * PSI),
        relay_ratio=(0.3, 1, 3),
        triple_valve_ratio=(1.5, 2.5, 8),
        application_paps=rate,
        release_paps=rate,
        charging_paps=(0.1 * PSI, 1.684 * PSI, 60 * PSI),
        emergency_charging_paps=(0.1 * PSI, 1.684 * PSI, 60 * PSI),
        emergency_m3=(0.01, 3500 * INCH**3, 0.3),
        emergency_ratio=(0.5, 1.4, 5),
        auxiliary_m3=(0.008, 0, 0.5),
        cylinder_diameter_m=(6 * INCH, 18 * INCH, 32 * INCH),
        cylinders=(1, 2, 16),
        shoes=(1, 2 * wagon.axles, 160),
    )


def repair_engine(engine: Engine, wagon: Wagon, kind: str, repairs: Repairs) -> Engine:
    """`kind` is a `car_class` of the built-in engines, or "control" for a cab car."""
    steam = kind == "steam"
    if engine.script:
        message = f"the script {engine.script} is not run; using the built-in behaviour"
        repairs.note(message, _keys_of(Engine, "script"), "engine")
    if not steam and math.isclose(engine.driver_radius_m, 2 * wagon.wheel_radius_m):
        engine = replace(engine, driver_radius_m=wagon.wheel_radius_m)
    engine = repairs.within(
        replace(engine, driver_radius_m=_radius_m(engine.driver_radius_m, 1.25 if steam else 0.75, repairs, "engine")),
        "driver_radius_m" if steam else "",
        driver_radius_m=(0.15, 0.8 if steam else wagon.wheel_radius_m, 1.25),
        adhesive_mass_kg=(0.15 * wagon.mass_kg, (0.7 if steam else 1.0) * wagon.mass_kg, wagon.mass_kg),
        heating_s=(30, 1800, 1e9),
        unloading_speed_mps=(5 * KMH, 600 * KMH, 600 * KMH),
        sanding_speed_mps=(1, 30, math.inf),
        breaker_delay_s=(0.02, 1, 60),
    )
    # Steam files seldom give a top speed, and a cab car must not hold its train to a guess.
    top_mps = {"steam": _FASTEST_DRIVERS_RADPS * engine.driver_radius_m, "control": 600 * KMH}.get(kind, 120 * KMH)
    engine = repairs.within(engine, max_speed_mps=(5 * KMH, top_mps, 600 * KMH))
    engine = replace(engine, air=_air(engine.air, is_vacuum(wagon.brakes), repairs))
    if steam:
        return replace(engine, steam=_steam(engine, repairs))
    if kind == "control":
        return engine
    dummy = is_dummy(engine, wagon)
    if dummy:
        message = "MaxForce or MaxPower is next to nothing; it will pull only in a train with no other engine"
        repairs.note(message, "MaxForce MaxPower", "engine")
        engine = replace(engine, max_force_n=0, continuous_force_n=0, max_power_w=0)
    engine = _traction(engine, "" if dummy else "max_force_n max_power_w", repairs)
    engine = replace(engine, dynamic_brake=_dynamic_brake(engine, repairs))
    return replace(engine, diesel=_diesel(engine, repairs)) if kind == "diesel" else engine


def is_dummy(engine: Engine, wagon: Wagon) -> bool:
    """MSTS has no cab cars, so files make them from engines with a token force or power."""
    weight_n = wagon.mass_kg * GRAVITY_MPS2
    has_other_figures = engine.curves or engine.diesel.gear_forces_n
    is_weak = 0 < engine.max_force_n < 0.003 * weight_n or 0 < engine.max_power_w < 0.01 * weight_n
    return is_weak and not has_other_figures


def _traction(engine: Engine, needed: str, repairs: Repairs) -> Engine:
    weight_n = engine.adhesive_mass_kg * GRAVITY_MPS2
    curves = tuple(_from_first_force(curve) for curve in engine.curves if curve.setting > 0 and curve.speeds_mps)
    strongest_n = 0.0
    if curves:
        full = max(reversed(curves), key=lambda curve: curve.setting)
        points = sorted(zip(full.speeds_mps, full.forces_n, strict=False))
        strongest_n = float(np.interp([0.0, 1.0], *np.transpose(points)).min())
    if engine.curves and not 0.015 * weight_n <= strongest_n <= 3 * weight_n:
        message = "the tractive force curves are implausible; using MaxForce and MaxPower"
        repairs.note(message, _keys_of(Engine, "curves"), "engine")
        curves = ()
    shaft_w = sum(mover.power_w for mover in engine.diesel.prime_movers)
    engine = repairs.within(
        replace(engine, curves=curves),
        "" if curves else needed,
        max_force_n=(0.02 * weight_n, strongest_n if curves else 0.25 * weight_n, MOST_ADHESION * weight_n),
        max_power_w=(0.1 * weight_n, 0.82 * shaft_w or 1.5 * weight_n, 16 * weight_n),
    )
    most_n = engine.max_force_n
    engine = replace(engine, continuous_force_n=min(engine.continuous_force_n, most_n))
    return repairs.within(engine, continuous_force_n=(0.2 * most_n, most_n, most_n))


def _from_first_force(curve: Curve) -> Curve:
    """A curve that rises from nothing at rest could never start a train."""
    first = next((place for place, force_n in enumerate(curve.forces_n) if force_n > 0), 0)
    return Curve(curve.setting, curve.speeds_mps[first:], curve.forces_n[first:])


def _dynamic_brake(engine: Engine, repairs: Repairs) -> DynamicBrake:
    weight_n = engine.adhesive_mass_kg * GRAVITY_MPS2
    top_mps = 999 * KMH
    return repairs.within(
        engine.dynamic_brake,
        max_force_n=(0.005 * weight_n, 0, 0.35 * weight_n),
        min_speed_mps=(0, 5 * KMH, 40 * MPH),
        fading_speed_mps=(0, 30 * KMH, 150 * MPH),
        effective_speed_mps=(0, top_mps, math.inf),
        fade_out_speed_mps=(0, top_mps, math.inf),
        fade_out_effect=(0, 0, 1),
        delay_s=(0, 0, 30),
    )


def _diesel(engine: Engine, repairs: Repairs) -> Diesel:
    diesel = engine.diesel
    for mover in diesel.prime_movers[:1]:
        given: dict[str, Any] = {name: getattr(mover, name) for name in ("idle_rpm", "max_rpm", "rpm_per_s")}
        diesel = replace(diesel, **{name: value for name, value in given.items() if value})
    full_m3_per_h = engine.max_power_w * 0.3e-6
    diesel = repairs.within(
        diesel,
        idle_rpm=(50, 300, 1500),
        tank_m3=(0.02, 10 * full_m3_per_h, 60),
        full_m3_per_h=(0.1 * full_m3_per_h, full_m3_per_h, 5 * full_m3_per_h),
    )
    diesel = repairs.within(
        diesel,
        max_rpm=(diesel.idle_rpm, 3 * diesel.idle_rpm, 6000),
        rpm_per_s=(5, diesel.idle_rpm / 7, 3000),
        idle_m3_per_h=(0, 0.035 * diesel.full_m3_per_h, diesel.full_m3_per_h),
        up_gear_at=(0.3, 0.85, 1),
        down_gear_at=(0.05, 0.25, 1),
    )
    speeds_mps = tuple(sorted(speed for speed in diesel.gear_speeds_mps if 1.5 < speed < 100))
    weight_n = engine.adhesive_mass_kg * GRAVITY_MPS2
    forces_n = diesel.gear_forces_n[: len(speeds_mps)]
    if speeds_mps and (len(forces_n) < len(speeds_mps) or min(forces_n) <= 0 or forces_n[0] < 0.02 * weight_n):
        message = "GearBoxMaxTractiveForceForGears is missing or implausible; using MaxForce in first gear"
        repairs.note(message, _keys_of(Diesel, "gear_forces_n"), "engine")
        forces_n = tuple(engine.max_force_n * speeds_mps[0] / speed for speed in speeds_mps)
    return replace(diesel, gear_speeds_mps=speeds_mps, gear_forces_n=tuple(min(n, weight_n) for n in forces_n))


def _steam(engine: Engine, repairs: Repairs) -> Steam:
    steam = repairs.within(
        engine.steam,
        "cylinders stroke_m pressure_pa",
        cylinders=(1, 2, 8),
        stroke_m=(0.1, 0.66, 1.0),
        pressure_pa=(50 * PSI, 180 * PSI, 450 * PSI),
        gear_ratio=(0.5, 1, 12),
        calorific_jpkg=(8e6, 33.4e6, 50e6),
        superheat_c=(10, 140, 250),
    )
    force_npm2 = 0.85 * steam.pressure_pa * steam.stroke_m * steam.cylinders * steam.gear_ratio
    force_npm2 /= 4 * engine.driver_radius_m
    bore_m = math.sqrt(0.24 * engine.adhesive_mass_kg * GRAVITY_MPS2 / force_npm2)
    steam = repairs.within(steam, "bore_m", bore_m=(0.4 * bore_m, bore_m, 1.6 * bore_m))
    grate_m2 = force_npm2 * steam.bore_m**2 / 40e3
    told_m2 = steam.evaporation_m2 / 58 or steam.output_kgps
    estimate_m2 = told_m2 if 0.2 * grate_m2 < told_m2 < 4 * grate_m2 else grate_m2
    steam = repairs.within(steam, grate_m2=(0.2 * grate_m2, estimate_m2, 4 * grate_m2))
    return repairs.within(
        steam,
        low_pressure_bore_m=(steam.bore_m, 0, 2.5 * steam.bore_m),
        indicated_w=(50e3 * steam.grate_m2, 0, 1e6 * steam.grate_m2),
        boiler_m3=(0.6 * steam.grate_m2, 2.6 * steam.grate_m2, 10 * steam.grate_m2),
        coal_kg=(100 * steam.grate_m2, 2 * TONNE * steam.grate_m2, 80 * TONNE),
        water_kg=(500 * steam.grate_m2, 5 * TONNE * steam.grate_m2, 200 * TONNE),
    )


def _air(air: AirSupply, vacuum: bool, repairs: Repairs) -> AirSupply:
    if vacuum:
        air = repairs.within(air, pipe_pa=(15 * INHG, 21 * INHG, 25 * INHG))
        air = replace(air, full_service_pa=air.pipe_pa, min_reduction_pa=2 * INHG)
        rate = (1 * INHG, 6 * INHG, 60 * INHG)
        air = repairs.within(air, release_paps=rate, application_paps=rate)
    else:
        air = repairs.within(air, pipe_pa=(64 * PSI, 90 * PSI, 150 * PSI))
        air = repairs.within(
            air,
            full_service_pa=(14 * PSI, 1.5 * BAR if air.pipe_pa < 75 * PSI else 26 * PSI, 0.6 * air.pipe_pa),
            min_reduction_pa=(3 * PSI, 6 * PSI, 12 * PSI),
            release_paps=(0.5 * PSI, 5 * PSI, 100 * PSI),
            application_paps=(0.5 * PSI, 2 * PSI, 5 * PSI),  # any faster would be taken for an emergency
            main_max_pa=(air.pipe_pa + 15 * PSI, air.pipe_pa + 40 * PSI, 200 * PSI),
        )
    most_pa = air.main_max_pa if not vacuum else 130 * PSI
    return repairs.within(
        replace(air, main_max_pa=most_pa, restart_pa=0 if vacuum else air.restart_pa),
        restart_pa=(air.pipe_pa + 5 * PSI, most_pa - 10 * PSI, most_pa),
        main_m3=(0.05, 0.8, 8),
        compressor_paps=(0.05 * PSI, 0, 50 * PSI),
        leak_paps=(0, 0, 10 * PSI / 60),
        overcharge_pa=(air.pipe_pa, air.pipe_pa + (0 if vacuum else 5 * PSI), air.pipe_pa + 15 * PSI),
        quick_paps=(0.5 * PSI, 2 * air.release_paps, 200 * PSI),
        slow_paps=(0.2 * PSI, 1 * PSI, 5 * PSI),
        engine_application_paps=(1 * PSI, 12.5 * PSI, 200 * PSI),
        engine_release_paps=(1 * PSI, 12.5 * PSI, 200 * PSI),
        cuts_power_pa=(1 * PSI, 4 * PSI, 200 * PSI),
    )
