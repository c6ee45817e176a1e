"""A train as an autopilot sees it: what it can do, what it is doing, and demands that suit any engine and brake.

Demands work the same handles as the player's keys. Forces are magnitudes, for the whole train.
"""

from typing import NamedTuple

import numpy as np

from physics.controls import Control
from physics.kernels import step
from physics.kernels.brakes import VACUUM_COMPRESSION, VACUUM_STROKE_PA
from physics.records import ATMOSPHERE_PA, Valve
from physics.train import TrainDynamics

COUPLER_SHARE = 0.7
"""Of the weakest coupler's strength, as a steady pull. Slack running out adds to it."""

_SERVICE_WAVE_MPS = 120.0
_FILLING_PA = 7e5


class Forces(NamedTuple):
    traction_n: float
    dynamic_n: float
    brake_n: float
    gravity_n: float
    """Positive the way the cab faces."""
    resistance_n: float
    peak_coupler_n: float
    brake_charge: float
    """How full the cars' reservoirs are, 0 to 1."""
    slipping: bool


def forces(train: TrainDynamics) -> Forces:
    return Forces(*step.sum_forces(train.rows, train.engines, train.cabs))


def tractive_force_n(train: TrainDynamics, speed_mps: float) -> float:
    """The most that the engines with power can keep up without slipping."""
    return step.plan_power(train.rows, train.engines, train.cabs, abs(speed_mps), 0.0)[0]


def dynamic_brake_force_n(train: TrainDynamics, speed_mps: float) -> float:
    available_n = step.plan_power(train.rows, train.engines, train.cabs, abs(speed_mps), 0.0)[1]
    return available_n if train.has(Control.DYNAMIC_BRAKE) else 0.0


def service_brake_force_n(train: TrainDynamics, speed_mps: float, level: float = 1.0) -> float:
    """What `demand_brake` at that level gives in the end, from fully charged reservoirs."""
    reduction_pa = _reduction(train, level) * float(train.cab["full_service_pa"])
    return step.plan_braking(train.rows, train.cabs, abs(speed_mps), reduction_pa)[0]


def resistance_n(train: TrainDynamics, speed_mps: float) -> float:
    """With the curves and tunnels that the train is in now."""
    return step.plan_braking(train.rows, train.cabs, abs(speed_mps), 0.0)[1]


def overturning_mps2(train: TrainDynamics) -> float:
    """The speed squared times curvature at which the first car lifts its inner wheels."""
    return float(train.rows["tipping_mps2"].min())


def brake_delay_s(train: TrainDynamics) -> float:
    """A full service application stops the train about as if its whole force came on this late."""
    cab = train.cab
    handle_s = cab["full_service_pa"] / max(cab["application_paps"], 1.0)
    return float(_wave_s(train) + max(_cylinder_s(train), handle_s) / 2 + 1)


def _wave_s(train: TrainDynamics) -> float:
    """Until the middle of the train answers."""
    if train.cab["vacuum"]:
        return float((train.rows["pipe_m3"] + train.rows["cylinder_m3"]).sum()) * 1000 / _SERVICE_WAVE_MPS
    return 0.0 if train.cab["electro_pneumatic"] else (train.front_m - train.rear_m) / _SERVICE_WAVE_MPS / 2


def _cylinder_s(train: TrainDynamics) -> float:
    rows = train.rows
    weights = rows["max_brake_n"] * (rows["valve"] != Valve.PIPED) + 1e-9
    air = 1.4 * rows["reference_pa"] * rows["cylinder_m3"]
    return float(np.average(air / (rows["apply_m3ps"] * _FILLING_PA), weights=weights))


def demand_traction(train: TrainDynamics, level: float, direction: int = 1) -> None:
    """`level` runs from -1, full dynamic brake, to 1, all the force there is. `direction` is relative to the cab."""
    desk, cab = train.desk, train.cab
    if not desk:
        return
    level, speed_mps = min(max(level, -1.0), 1.0), abs(float(train.rows[train.lead]["speed_mps"]))
    *_, throttle, cutoff, gear = step.plan_power(train.rows, train.engines, train.cabs, speed_mps, max(level, 0.0))
    slipping = bool(train.engines["slipping"].any())
    lever = desk.levers[Control.THROTTLE]
    if slipping:
        throttle = min(throttle, 0.6 * float(cab["throttle"]))
    cab["throttle"], cab["reverser"] = lever.snap(throttle), round(cutoff, 2) * (1 if direction > 0 else -1)
    cab["sander"] = slipping or (bool(cab["sander"]) and level > 0.9)
    braking = desk.levers.get(Control.DYNAMIC_BRAKE)
    cab["dynamic_brake"] = braking.snap(-level * (0.5 if slipping else 1.0)) if braking else 0.0
    cab["dynamic_set_up"] = braking is not None and level <= 0 and (level < 0 or bool(cab["dynamic_set_up"]))
    if Control.GEAR in desk.levers:
        cab["gear"] = max(gear, 1)
    cab["pantograph"] = cab["breaker"] = cab["diesel_engine"] = cab["helper_engines"] = 1
    cab["idle_s"] = 0


def demand_brake(train: TrainDynamics, level: float) -> None:
    """0 releases; just above 0 is a minimum reduction, and 1 full service. Triple valves ease only by releasing."""
    if train.desk:
        train.desk.reset_trip()
        _want(train, "brake_wanted", float(np.interp(_reduction(train, level), *_brake_curve(train))))


def brake_level(train: TrainDynamics) -> float:
    """What the driver's valve is asking for now, on the scale of `demand_brake`."""
    reduction = float(np.interp(train.cab["wire_demand"], *_brake_curve(train)[::-1]))
    minimum = _reduction(train, 1e-9)
    return max((reduction - minimum) / (1 - minimum), 0.01) if reduction > minimum / 2 else 0.0


def demand_engine_brake(train: TrainDynamics, level: float) -> None:
    _want(train, "straight_wanted", min(max(level, 0.0), 1.0))


def _reduction(train: TrainDynamics, level: float) -> float:
    """As a share of the full service reduction."""
    minimum = train.desk.brakes.minimum if train.desk else 0.0
    return minimum + (1 - minimum) * min(level, 1.0) if level > 0 else 0.0


def _brake_curve(train: TrainDynamics) -> tuple[tuple[float, ...], tuple[float, ...]]:
    """Shares of full force, and the reductions that give them. A vacuum brake is weak until its pistons are out."""
    if not train.cab["vacuum"]:
        return (0.0, 1.0), (0.0, 1.0)
    vacuum_pa = float(train.cab["system_pa"])
    lost_pa = VACUUM_COMPRESSION * (ATMOSPHERE_PA - vacuum_pa)
    return (0.0, (VACUUM_STROKE_PA - lost_pa) / (vacuum_pa - lost_pa), 1.0), (0.0, VACUUM_STROKE_PA / vacuum_pa, 1.0)


def _want(train: TrainDynamics, field: str, level: float) -> None:
    cab = train.cab
    cab["idle_s"] = 0
    if train.desk and (abs(cab[field] - level) > 0.01 or (level == 0) != (cab[field] == 0)):
        cab[field] = level
        train.desk.steer()
