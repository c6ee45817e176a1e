"""The kernels that Python calls: `advance` runs whole ticks, and the others answer questions about a train.

A tick depends only on the rows and the line, never on how ticks are grouped into calls.
"""

import math

from numba import float64, int64

from common.arrays import Records
from common.kernels import array_type, entry_kernel, kernel
from common.units import GRAVITY_MPS2, PSI
from physics.kernels.adhesion import brake_at_rail_n, grip, turn_drivers
from physics.kernels.brakes import STROKE_AIR_PA, sense_emergency, shoe_force_n, work_valve
from physics.kernels.motion import derail, lean, meet_buffers, move_cars, resistance_n, survey_line
from physics.kernels.motors import best_gear, curve_force_n, motor_force_n, run_dynamic_brake, run_motors, towards
from physics.kernels.pipe import flow_along_pipe, run_compressors, work_drivers_valve
from physics.kernels.steam import chest_pressure_pa, run_steam, sustainable_cutoff, work_cylinders
from physics.records import (
    CAB,
    CAR,
    DERAILED,
    ENGINE,
    KNOT,
    PENALISED,
    STANDING_MPS,
    TICK_S,
    Motive,
    Penalty,
    Row,
    Valve,
)

_CARS, _ENGINES, _CABS = array_type(CAR), array_type(ENGINE), array_type(CAB)
_SAND_KGPS = 0.05
_FULL_VACUUM_BOILER_PA = 110 * PSI
_USABLE_GRIP = 0.92


@kernel
def _watch_driver(car: Row, cab: Row) -> None:
    """The alerter and the overspeed device. Their brake stays on until the train stands with its throttle shut."""
    speed_mps = abs(car.speed_mps)
    if speed_mps < STANDING_MPS or not cab.safety_devices:
        cab.idle_s = cab.over_s = 0.0
        if cab.throttle == 0 or not cab.safety_devices:
            cab.penalty = 0
        return
    too_fast = speed_mps > min(cab.overspeed_mps, cab.speed_limit_mps + cab.track_margin_mps)
    cab.idle_s = 0.0 if cab.suppressing else cab.idle_s + TICK_S
    cab.over_s = cab.over_s + TICK_S if too_fast and not cab.suppressing else 0.0
    if not cab.penalty and (cab.idle_s > cab.alerter_brake_s or cab.over_s > cab.overspeed_delay_s):
        cab.penalty = Penalty.ALERTER.value if cab.idle_s > cab.alerter_brake_s else Penalty.OVERSPEED.value
        car.events |= PENALISED
        cab.happened = 1


@kernel
def _run_engine(engine: Row, car: Row, cab: Row, throttle: float) -> None:
    rim_mps = car.speed_mps + engine.slip_mps
    if engine.motive == Motive.STEAM:
        driving_n, braking_n = run_steam(engine, car, cab, throttle, abs(rim_mps)), 0.0
    else:
        driving_n = run_motors(engine, car, cab, throttle, abs(rim_mps))
        braking_n = run_dynamic_brake(engine, cab, abs(rim_mps))
    motor_n = math.copysign(driving_n, cab.reverser * cab.facing) - math.copysign(braking_n, rim_mps)
    sanded = cab.sander > 0 and engine.sand_kg > 0 and abs(car.speed_mps) < engine.sanding_speed_mps
    if sanded:
        engine.sand_kg = max(engine.sand_kg - _SAND_KGPS * TICK_S, 0.0)
    car.traction_n = turn_drivers(engine, car, cab, 0.0 if car.derailed else motor_n, sanded)


@kernel
def _work_engine_brake(engine: Row, car: Row, cab: Row) -> None:
    if not car.linked:
        car.bailing = 0
        return
    level = car.straight_pa / car.reference_pa
    wanted = min(max(level, cab.straight_least), cab.straight_most)
    if wanted != level:
        step = cab.straight_speed * TICK_S
        level = towards(level, wanted, engine.straight_release_per_s * step, engine.straight_apply_per_s * step)
        car.straight_pa = level * car.reference_pa
    car.bailing = cab.bail_off > 0 or (engine.auto_bail_off and engine.dynamic > 0 and not car.in_emergency)


@kernel
def _run_engines(cars: Records, engines: Records, cab: Row) -> float:
    """Returns the strength of the best ejector or exhauster."""
    knocked_out = cab.tripped or cab.venting or cab.penalty or cars[cab.lead].automatic_pa > cab.cuts_power_pa
    throttle = 0.0 if knocked_out and not cab.steam_cab else cab.throttle
    cab.dynamic_s = min(cab.dynamic_s + TICK_S, 1e3) if cab.dynamic_set_up else 0.0
    delivery_pam3ps = suction = 0.0
    for index in range(len(engines)):
        engine = engines[index]
        car = cars[engine.car]
        _run_engine(engine, car, cab, throttle if car.linked else 0.0)
        _work_engine_brake(engine, car, cab)
        if engine.powered:
            delivery_pam3ps += engine.compressor_pam3ps
            suction = max(suction, engine.boiler_pa / _FULL_VACUUM_BOILER_PA if engine.motive == Motive.STEAM else 1.0)
    run_compressors(cab, delivery_pam3ps)
    return min(suction, 1.0)


@kernel
def _load_car(car: Row, cab: Row, leads: bool) -> None:
    """Gathers the forces that hold for this tick."""
    speed_mps = abs(car.speed_mps)
    if car.cylinder_pa > 0 or car.handbrake > 0:
        shoes_n = max(shoe_force_n(car, car.cylinder_pa, speed_mps), car.handbrake * car.handbrake_n)
        car.brake_n = brake_at_rail_n(car, cab, shoes_n)
    else:
        car.brake_n, car.sliding = 0.0, 0
    car.resistance_n = resistance_n(car, speed_mps, leads)
    car.drive_n = car.traction_n + car.extra_force_n + car.gravity_n
    car.drag_n = car.brake_n + car.resistance_n


@entry_kernel((_CARS, _ENGINES, _CABS, array_type(KNOT, readonly=True), float64, float64, int64))
def advance(
    cars: Records,
    engines: Records,
    cabs: Records,
    knots: Records,
    rear_buffer_m: float,
    front_buffer_m: float,
    ticks: int,
) -> int:
    """Returns the ticks done, which are fewer than asked if something happened in the last of them."""
    cab, first, last = cabs[0], cars[0], cars[len(cars) - 1]
    step_s = TICK_S / cab.steps
    if not ticks:
        survey_line(cars, knots)
    for tick in range(ticks):
        survey_line(cars, knots)
        suction = _run_engines(cars, engines, cab)
        flow_along_pipe(cars, cab)
        if cab.lead >= 0:
            _watch_driver(cars[cab.lead], cab)
            work_drivers_valve(cars[cab.lead], cab, suction)
        wrecked = first.derailed or last.derailed
        for index in range(len(cars)):
            car = cars[index]
            if car.valve == Valve.TRIPLE or car.valve == Valve.DISTRIBUTOR:
                sense_emergency(car)
            work_valve(car, cab, TICK_S)
            lean(car, cab)
            if wrecked and not rear_buffer_m < car.position_m < front_buffer_m:
                derail(car, cab, DERAILED)
            _load_car(car, cab, index == (0 if car.speed_mps >= 0 else len(cars) - 1))
        for _ in range(cab.steps):
            if not move_cars(cars, cab, step_s):
                break
            meet_buffers(first, cab, front_buffer_m, 1.0, step_s)
            meet_buffers(last, cab, rear_buffer_m, -1.0, step_s)
        if cab.happened:
            cab.happened = 0
            return tick + 1
    return ticks


@entry_kernel((_CARS, _CABS, float64))
def settle_brakes(cars: Records, cabs: Records, pipe_pa: float) -> None:
    """Holds the whole pipe at one pressure until every valve has come to rest."""
    cab = cabs[0]
    for index in range(len(cars)):
        car = cars[index]
        for _ in range(60):
            car.pipe_pa, car.lagged_pa, cab.main_pa = pipe_pa, pipe_pa, cab.main_max_pa
            work_valve(car, cab, 100.0)
        car.pipe_pa, cab.main_pa = pipe_pa, cab.main_max_pa


@kernel
def _steady_force_n(engine: Row, throttle: float, speed_mps: float) -> float:
    if engine.motive == Motive.STEAM:
        cutoff = sustainable_cutoff(engine, speed_mps)
        return work_cylinders(engine, chest_pressure_pa(engine, throttle, cutoff, speed_mps), cutoff, speed_mps)[0]
    return float(motor_force_n(engine, throttle, speed_mps, best_gear(engine, speed_mps)) * engine.supply)


@entry_kernel((_CARS, _ENGINES, _CABS, float64, float64))
def plan_power(
    cars: Records, engines: Records, cabs: Records, speed_mps: float, share: float
) -> tuple[float, float, float, float, int]:
    """At a speed: the most tractive and dynamic force without slip; throttle, cut-off and gear for a share of it."""
    cab = cabs[0]
    available_n = braking_n = 0.0
    throttle, cutoff, gear = -1.0, 1.0, 0
    for index in range(len(engines)):
        engine = engines[index]
        if not engine.powered or not cars[engine.car].linked:
            continue
        grip_n = engine.adhesive_kg * GRAVITY_MPS2 * grip(cars[engine.car], cab, speed_mps, False) * _USABLE_GRIP
        full_n = _steady_force_n(engine, 1.0, speed_mps)
        available_n += min(full_n, grip_n)
        braking_n += min(curve_force_n(engine.braking, 1.0, speed_mps), grip_n)
        wanted_n = share * (full_n if engine.anti_slip else min(full_n, grip_n))
        low, high = 0.0, 1.0
        for _ in range(10 if 0 < wanted_n < full_n else 0):
            if _steady_force_n(engine, (low + high) / 2, speed_mps) < wanted_n:
                low = (low + high) / 2
            else:
                high = (low + high) / 2
        throttle = high if throttle < 0 else min(throttle, high)
        if engine.car == cab.lead:
            cutoff = sustainable_cutoff(engine, speed_mps) if engine.motive == Motive.STEAM else 1.0
            gear = best_gear(engine, speed_mps)
    return available_n, braking_n, share if throttle < 0 or share <= 0 else throttle, cutoff, gear


@entry_kernel((_CARS, _CABS, float64, float64))
def plan_braking(cars: Records, cabs: Records, speed_mps: float, reduction_pa: float) -> tuple[float, float]:
    """At a speed: the train brake's force for a reduction from full charge, and resistance."""
    cab = cabs[0]
    train_n = running_n = 0.0
    for index in range(len(cars)):
        car = cars[index]
        running_n += resistance_n(car, speed_mps, index == 0)
        if car.valve == Valve.PIPED or not car.linked:
            continue
        cylinder_pa = car.service_limit_pa * reduction_pa / cab.full_service_pa
        if car.valve == Valve.TRIPLE:
            ratio = car.auxiliary_m3 / car.cylinder_m3
            equalised_pa = (cab.system_pa * ratio - STROKE_AIR_PA) / (1 + ratio)
            cylinder_pa = max(min(reduction_pa * ratio - STROKE_AIR_PA, equalised_pa, car.service_limit_pa), 0.0)
        train_n += shoe_force_n(car, cylinder_pa, speed_mps)
    return train_n, running_n


@entry_kernel((_CARS, _ENGINES, _CABS))
def sum_forces(
    cars: Records, engines: Records, cabs: Records
) -> tuple[float, float, float, float, float, float, float, bool]:
    """The fields of `physics.driving.Forces`."""
    cab = cabs[0]
    traction_n = dynamic_n = brake_n = gravity_n = running_n = peak_n = charged = valves = 0.0
    for index in range(len(cars)):
        car = cars[index]
        brake_n += car.brake_n
        gravity_n += car.gravity_n * cab.facing
        running_n += car.resistance_n
        peak_n = max(peak_n, abs(car.coupler_n))
        if car.valve != Valve.PIPED and car.valve != Valve.MANUAL:
            charged += min(abs(car.auxiliary_pa) / cab.system_pa, 1.0)
            valves += 1
    slipping = False
    for index in range(len(engines)):
        engine = engines[index]
        slipping |= engine.slipping != 0
        if engine.dynamic > 0:
            dynamic_n += abs(cars[engine.car].traction_n)
        else:
            traction_n += abs(cars[engine.car].traction_n)
    return traction_n, dynamic_n, brake_n, gravity_n, running_n, peak_n, charged / valves if valves else 1.0, slipping
