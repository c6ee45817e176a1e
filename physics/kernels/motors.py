"""Diesel and electric traction: whether there is power, and what force it gives at a wheel speed."""

from common.arrays import F64
from common.kernels import kernel
from physics.records import FAILED, RPM_SAMPLES, TICK_S, Motive, Row

_CRANKING_S, _RUNNING_DOWN_S = 8.0, 6.0
_SHIFT_S = 1.0
_UNLOAD_PER_S = 0.6
_DYNAMIC_PER_S = 0.25


@kernel
def towards(value: float, target: float, most_down: float, most_up: float) -> float:
    return min(max(target, value - most_down), value + most_up)


@kernel
def _place(values: F64, count: int, value: float) -> tuple[int, float]:
    """The interval of a rising table that holds `value`, and how far along it is, clamped at the ends."""
    below = 0
    while below + 2 < count and values[below + 1] <= value:
        below += 1
    return below, min(max((value - values[below]) / (values[below + 1] - values[below]), 0.0), 1.0)


@kernel
def curve_force_n(curves: Row, setting: float, speed_mps: float) -> float:
    if not curves.setting_count or setting <= 0:
        return 0.0
    row, up = _place(curves.settings, curves.setting_count, setting)
    column, along = _place(curves.speeds_mps, curves.speed_count, speed_mps)
    forces_n = curves.forces_n
    lower_n = forces_n[row, column] * (1 - along) + forces_n[row, column + 1] * along
    upper_n = forces_n[row + 1, column] * (1 - along) + forces_n[row + 1, column + 1] * along
    return float(lower_n * (1 - up) + upper_n * up)


@kernel
def _by_throttle(samples: F64, throttle: float) -> float:
    place = min(throttle * (RPM_SAMPLES - 1), RPM_SAMPLES - 1.000001)
    below = min(max(int(place), 0), RPM_SAMPLES - 2)
    return float(samples[below] + (samples[below + 1] - samples[below]) * (place - below))


@kernel
def _governed(speed_mps: float, top_mps: float) -> float:
    """Full force up to a top speed, and none a little above it."""
    return min(max((1.03 * top_mps - speed_mps) / (0.03 * top_mps), 0.0), 1.0)


@kernel
def motor_force_n(engine: Row, load: float, speed_mps: float, gear: int) -> float:
    if load <= 0 or (engine.gears and not gear):
        return 0.0
    if engine.traction.setting_count:
        return curve_force_n(engine.traction, load, speed_mps) * _governed(speed_mps, 1.5 * engine.max_speed_mps)
    if engine.gears:
        most_n, top_mps = engine.gear_forces_n[gear - 1], engine.gear_speeds_mps[gear - 1]
    else:
        overheated = min(max(10 * engine.heat - 9, 0.0), 1.0)
        most_n = engine.max_force_n + (engine.continuous_force_n - engine.max_force_n) * overheated
        top_mps = engine.max_speed_mps
    power_w = engine.power_w * load**engine.power_exponent
    if speed_mps > engine.unloading_speed_mps:
        power_w *= engine.unloading_speed_mps / speed_mps
    return float(min(load * most_n, power_w / max(speed_mps, 1e-3)) * _governed(speed_mps, top_mps))


@kernel
def best_gear(engine: Row, speed_mps: float) -> int:
    gear = min(engine.gears, 1)
    while gear < engine.gears and speed_mps > engine.up_gear_at * engine.gear_speeds_mps[gear - 1]:
        gear += 1
    return int(gear)


@kernel
def _change_gear(engine: Row, cab: Row, speed_mps: float) -> None:
    gear = best_gear(engine, speed_mps)
    if engine.manual_gears and cab.gear >= 0:
        gear = min(int(cab.gear), engine.gears)
    elif gear < engine.gear and speed_mps > engine.down_gear_at * engine.gear_speeds_mps[engine.gear - 2]:
        gear = engine.gear
    engine.shifting_s = _SHIFT_S if gear != engine.gear else max(engine.shifting_s - TICK_S, 0.0)
    engine.gear = gear


@kernel
def _run_diesel(engine: Row, car: Row, cab: Row, throttle: float) -> None:
    switched_on = cab.diesel_engine if engine.car == cab.lead else cab.helper_engines
    if not (switched_on and engine.fuel_m3 > 0):
        engine.powered = 0
        engine.rpm = max(engine.rpm - engine.idle_rpm * TICK_S / _RUNNING_DOWN_S, 0.0)
        return
    if not engine.powered:
        engine.rpm += engine.idle_rpm * TICK_S / _CRANKING_S
        engine.powered = engine.rpm >= engine.idle_rpm
        return
    wanted_rpm, step_rpm = _by_throttle(engine.rpm_by_throttle, throttle), engine.rpm_per_s * TICK_S
    if engine.gears:
        _change_gear(engine, cab, abs(car.speed_mps))
    if engine.gear and throttle > 0:
        geared_rpm = engine.max_rpm * abs(car.speed_mps) / engine.gear_speeds_mps[engine.gear - 1]
        wanted_rpm = min(max(geared_rpm, (wanted_rpm + engine.idle_rpm) / 2), engine.max_rpm)
    engine.rpm = towards(engine.rpm, wanted_rpm, step_rpm, step_rpm)
    engine.fuel_m3 = max(engine.fuel_m3 - _by_throttle(engine.fuel_by_throttle_m3ps, engine.load) * TICK_S, 0.0)
    if engine.fuel_m3 == 0:
        car.events |= FAILED
        cab.happened = 1


@kernel
def _collect_current(engine: Row, car: Row, cab: Row) -> None:
    travel = TICK_S / engine.pantograph_delay_s
    engine.pantograph = towards(engine.pantograph, cab.pantograph, travel, travel)
    live = engine.pantograph == 1 and car.wired
    if engine.powered and not live and engine.manual_breaker and engine.car == cab.lead:
        cab.breaker = 0.0
    engine.live_s = min(engine.live_s + TICK_S, engine.breaker_delay_s) if live and cab.breaker else 0.0
    engine.powered = engine.live_s == engine.breaker_delay_s


@kernel
def run_motors(engine: Row, car: Row, cab: Row, throttle: float, wheel_mps: float) -> float:
    """Returns the driving force at the wheels' rims."""
    if engine.motive == Motive.DIESEL:
        _run_diesel(engine, car, cab, cab.throttle)
    elif engine.motive == Motive.ELECTRIC:
        _collect_current(engine, car, cab)
    else:
        engine.powered = engine.motive == Motive.PLAIN and engine.supply > 0
    load = towards(engine.load, throttle, _UNLOAD_PER_S * TICK_S, engine.load_per_s * TICK_S)
    engine.load = load if engine.powered and cab.reverser else 0.0
    force_n = 0.0 if engine.shifting_s else motor_force_n(engine, engine.load, wheel_mps, engine.gear) * engine.supply
    engine.heat += ((force_n / engine.continuous_force_n) ** 2 - engine.heat) * TICK_S / engine.heating_s
    return float(force_n)


@kernel
def run_dynamic_brake(engine: Row, cab: Row, wheel_mps: float) -> float:
    """Returns the retarding force at the wheels' rims."""
    ready = cab.dynamic_s >= engine.dynamic_delay_s and (engine.powered or engine.motive == Motive.PLAIN)
    step = _DYNAMIC_PER_S * TICK_S
    engine.dynamic = towards(engine.dynamic, cab.dynamic_brake if ready else 0.0, 2 * step, step)
    return curve_force_n(engine.braking, engine.dynamic, wheel_mps) * min(wheel_mps, 1.0)
