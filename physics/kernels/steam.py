"""A steam engine: the fire, a boiler of saturated water, the injectors, the regulator and the cylinders.

Exhaust draws the fire, the fire heats the water, and the water's temperature sets the pressure. The fireman is either
the player, through the cab's handles, or `_fireman`, who does the same jobs.
"""

import math

from common.kernels import kernel
from common.units import BAR, FOOT, POUND, PSI
from physics.records import ATMOSPHERE_PA, FAILED, TICK_S, Row

CLEARANCE = 0.09
_COMPRESSION = 0.1
"""The share of the stroke over which exhaust steam is trapped and kept."""
_CONDENSATION = 1.3
"""Saturated steam is partly lost on the cylinder walls."""
_BACK_PRESSURE_PA = 0.6 * BAR
"""At the boiler's rated output."""
_REGULATOR_OUTPUTS = 4.0
"""What the open regulator would pass into an empty chest, in rated outputs."""
_CHEST_S = 0.8

_WATER_JPKGC, _STEAM_JPKG, _SUPERHEAT_JPKGC, _FEED_C = 4270.0, 2_797_000.0, 2400.0, 15.0
WATER_KGPM3 = 870.0
_METAL_KGPM3 = 250.0
"""The boiler's own steel, as the water that holds as much heat."""
GLASS_BOTTOM, GLASS_TOP = 0.6, 0.85
"""How full the boiler is when the water is at each end of the gauge glass."""
_PLUG_GLASS, _PRIMING_GLASS = -0.25, 1.25
_SAFETY_BLOWDOWN_PA = 4 * PSI

FIRE_KGPM2 = 100.0
GRATE_LIMIT_KGPM2S = 150 * POUND / FOOT**2 / 3600
RATED_BURN = 130 / 150
_FIRE_S = 12.0


def _saturation_c(pressure_pa: float) -> float:
    return float(99.6 * ((pressure_pa + ATMOSPHERE_PA) / BAR) ** 0.2535)


@kernel
def steam_raised_kgps(burn_kgps: float, grate_m2: float, calorific_jpkg: float, superheat_c: float) -> float:
    """From cold water. The harder a grate is forced, the more coal leaves it unburnt."""
    efficiency = 0.83 - 0.33 * burn_kgps / (grate_m2 * GRATE_LIMIT_KGPM2S)
    needed_jpkg = _STEAM_JPKG - _WATER_JPKGC * _FEED_C + _SUPERHEAT_JPKGC * superheat_c
    return burn_kgps * calorific_jpkg * efficiency / needed_jpkg


def raise_steam(engine: Row) -> None:
    """Rates the boiler, and puts it at working pressure with a good fire and the glass two thirds full."""
    burn_kgps = RATED_BURN * GRATE_LIMIT_KGPM2S * engine["grate_m2"]
    engine["rated_kgps"] = steam_raised_kgps(burn_kgps, *engine[["grate_m2", "calorific_jpkg", "superheat_c"]].item())
    engine["boiler_pa"] = engine["max_boiler_pa"] - _SAFETY_BLOWDOWN_PA
    engine["boiler_c"] = _saturation_c(engine["boiler_pa"])
    engine["boiler_kg"] = engine["boiler_m3"] * WATER_KGPM3 * (GLASS_BOTTOM + 2 * GLASS_TOP) / 3
    engine["fire_kg"] = engine["grate_m2"] * FIRE_KGPM2


@kernel
def water_glass(boiler_kg: float, boiler_m3: float) -> float:
    return (boiler_kg / (boiler_m3 * WATER_KGPM3) - GLASS_BOTTOM) / (GLASS_TOP - GLASS_BOTTOM)


@kernel
def _diagram_factor(engine: Row, speed_mps: float) -> float:
    """Ports throttle the steam more as the wheels turn faster: 0.9 at rest, 0.6 at 300 rpm."""
    return float(0.9 / (1 + 0.1 * speed_mps * engine.turns_per_m))


@kernel
def _appetite_kgps(engine: Row, pressure_pa: float, speed_mps: float) -> float:
    """The steam that cylinders filled to the end of their stroke would take."""
    absolute_bar = (pressure_pa + ATMOSPHERE_PA) / BAR
    kelvin = engine.boiler_c + 273
    density = 0.59 * absolute_bar**0.94
    density *= kelvin / (kelvin + engine.superheat_c) if engine.superheat_c else _CONDENSATION
    return float(engine.swept_m2 * speed_mps * density * _diagram_factor(engine, speed_mps) / 0.9)


@kernel
def chest_pressure_pa(engine: Row, regulator: float, cutoff: float, speed_mps: float) -> float:
    """Where the flow through the regulator balances what the cylinders take, and what a part-shut one loses."""
    opening_kgps = _REGULATOR_OUTPUTS * engine.rated_kgps
    taken = _appetite_kgps(engine, engine.boiler_pa, speed_mps) * (cutoff + CLEARANCE) / opening_kgps + 1 - regulator
    return float(engine.boiler_pa * regulator / math.hypot(regulator, taken))


@kernel
def work_cylinders(engine: Row, chest_pa: float, cutoff: float, speed_mps: float) -> tuple[float, float]:
    """The force at the wheels' rims, and the steam used, with hyperbolic expansion after cut-off."""
    opened = min(cutoff / 0.1, 1.0)
    admitted_kgps = _appetite_kgps(engine, chest_pa, speed_mps) * (cutoff + CLEARANCE)
    kept_kgps = _appetite_kgps(engine, 0.0, speed_mps) * (_COMPRESSION + CLEARANCE)
    steam_kgps = max(admitted_kgps - kept_kgps, 0.0) * opened * min(chest_pa / BAR, 1.0)
    back_pa = ATMOSPHERE_PA + _BACK_PRESSURE_PA * (steam_kgps / engine.rated_kgps) ** 2
    expansion = cutoff + (cutoff + CLEARANCE) * math.log((1 + CLEARANCE) / (cutoff + CLEARANCE))
    mean_pa = _diagram_factor(engine, speed_mps) * max((chest_pa + ATMOSPHERE_PA) * expansion - back_pa, 0.0)
    return min(engine.swept_m2 * mean_pa * opened, engine.power_w / max(speed_mps, 1e-3)), steam_kgps


@kernel
def sustainable_cutoff(engine: Row, speed_mps: float) -> float:
    """The longest cut-off that the boiler can keep up with at full regulator; shorter while its pressure is down."""
    spare = min(max(1 - 3 * (0.95 - engine.boiler_pa / engine.max_boiler_pa), 0.4), 1.0)
    cutoff = spare * engine.rated_kgps / max(_appetite_kgps(engine, engine.boiler_pa, speed_mps), 1e-6) - CLEARANCE
    return float(min(max(cutoff, 0.12), engine.max_cutoff))


@kernel
def _fireman(engine: Row, glass: float) -> tuple[float, float, float, float]:
    """Firing rate, blower, air to the fire and injectors. He lets the water fall a little to hold the pressure."""
    short = (engine.max_boiler_pa - _SAFETY_BLOWDOWN_PA - engine.boiler_pa) / _SAFETY_BLOWDOWN_PA
    thin = 1 - engine.fire_kg / (engine.grate_m2 * FIRE_KGPM2)
    firing = engine.burn_kgps / (engine.grate_m2 * GRATE_LIMIT_KGPM2S) + 5 * thin
    wanted_glass = min(max(0.65 - 0.05 * short, 0.25), 0.8)
    injectors = engine.exhaust_kgps / engine.rated_kgps + 4 * (wanted_glass - glass)
    blower, air = min(max(short - 0.5, 0.0), 1.0), min(max(short + 0.7, 0.0), 1.0)
    return min(max(firing, 0.0), 1.0), blower, air, min(max(injectors, 0.0), 2.0)


@kernel
def _burn(engine: Row, firing: float, blower: float, air: float) -> None:
    limit_kgps = engine.grate_m2 * GRATE_LIMIT_KGPM2S
    coal_kg = 0.0 if engine.plug_melted else min(1.1 * firing * limit_kgps * TICK_S, engine.coal_kg)
    engine.coal_kg -= coal_kg
    depth = engine.fire_kg / (engine.grate_m2 * FIRE_KGPM2)
    health = min(depth, 1.0) / max(depth - 0.3, 1.0)  # a thin fire has holes, and a thick one chokes
    steam_push = min(engine.boiler_pa / (2 * BAR), 1.0)
    draught = 0.05 + 0.25 * blower * steam_push + RATED_BURN * engine.exhaust_kgps / engine.rated_kgps
    wanted_kgps = limit_kgps * min(draught * (0.05 + 0.95 * air), 1.0) * health
    engine.burn_kgps += (wanted_kgps - engine.burn_kgps) * TICK_S / _FIRE_S
    engine.fire_kg = max(engine.fire_kg + coal_kg - engine.burn_kgps * TICK_S, 0.0)


@kernel
def _boil(engine: Row, drawn_kgps: float, injectors: float) -> None:
    """The boiler's balance of mass and energy."""
    if engine.boiler_pa > engine.max_boiler_pa:
        engine.blowing_off = 1
    elif engine.boiler_pa < engine.max_boiler_pa - _SAFETY_BLOWDOWN_PA:
        engine.blowing_off = 0
    drawn_kgps += engine.rated_kgps * (0.01 * engine.boiler_pa / engine.max_boiler_pa + 1.3 * engine.blowing_off)
    drawn_kgps = min(drawn_kgps, engine.boiler_kg / 60)
    has_room = engine.boiler_kg < engine.boiler_m3 * WATER_KGPM3 and engine.boiler_pa > BAR
    engine.feed_kgps = min(injectors * engine.rated_kgps, engine.water_kg / TICK_S) if has_room else 0.0
    engine.water_kg = max(engine.water_kg - engine.feed_kgps * TICK_S, 0.0)
    engine.boiler_kg += (engine.feed_kgps - drawn_kgps) * TICK_S
    raised_kgps = steam_raised_kgps(engine.burn_kgps, engine.grate_m2, engine.calorific_jpkg, engine.superheat_c)
    water_jpkg, feed_jpkg = _WATER_JPKGC * engine.boiler_c, _WATER_JPKGC * _FEED_C
    heat_w = raised_kgps * (_STEAM_JPKG - feed_jpkg) - drawn_kgps * (_STEAM_JPKG - water_jpkg)
    heat_w -= engine.feed_kgps * (water_jpkg - feed_jpkg)
    engine.boiler_c += heat_w * TICK_S / (_WATER_JPKGC * (engine.boiler_kg + _METAL_KGPM3 * engine.boiler_m3))
    engine.boiler_pa = max(BAR * (max(engine.boiler_c, 0.0) / 99.6) ** (1 / 0.2535) - ATMOSPHERE_PA, 0.0)


@kernel
def run_steam(engine: Row, car: Row, cab: Row, regulator: float, wheel_mps: float) -> float:
    """Returns the driving force at the wheels' rims. Behind another kind of engine, its own crew sets the cut-off."""
    glass = water_glass(engine.boiler_kg, engine.boiler_m3)
    if glass < _PLUG_GLASS and not engine.plug_melted:
        engine.plug_melted, engine.fire_kg = 1, 0.0
        car.events |= FAILED
        cab.happened = 1
    if cab.manual_firing and engine.car == cab.lead:
        firing, blower, injectors = cab.firing_rate, cab.blower, cab.injector_1 + cab.injector_2
        air = cab.dampers * (1 - 0.4 * cab.fire_door)
    else:
        firing, blower, air, injectors = _fireman(engine, glass)
    cutoff = abs(cab.reverser) * (1.0 if cab.steam_cab else sustainable_cutoff(engine, abs(car.speed_mps)))
    engine.chest_pa += (chest_pressure_pa(engine, regulator, cutoff, wheel_mps) - engine.chest_pa) * TICK_S / _CHEST_S
    if engine.chest_pa < 1.0:
        engine.chest_pa = 0.0
    force_n, engine.exhaust_kgps = work_cylinders(engine, engine.chest_pa, cutoff, wheel_mps)
    cocks = cab.cylinder_cocks * engine.chest_pa / engine.max_boiler_pa
    _burn(engine, firing, blower, air)
    _boil(engine, engine.exhaust_kgps + engine.rated_kgps * (0.1 * cocks + 0.02 * blower), injectors)
    engine.powered = engine.boiler_pa > 3 * BAR
    return float(force_n * (1 - 0.1 * cab.cylinder_cocks) * (0.5 if glass > _PRIMING_GLASS else 1.0))
