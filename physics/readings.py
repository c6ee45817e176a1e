"""Everything about one engine and its train that a cab could have an instrument for, in SI, by name.

Each `Control` is there under its own name, as the driver has set it. Pressures are positive, for a vacuum too.
"""

import math

from physics.controls import Control
from physics.instruments import fire_share, glass_share
from physics.records import Motive, Row
from physics.train import TrainDynamics

_CRAWLING_MPS = 0.01
_BRAKING_SHARE = 0.05
"""Of a full application."""


def readings(train: TrainDynamics, car: int) -> dict[str, float]:
    """Nothing for a car that is no engine."""
    engine = train.engine_of(car)
    if engine is None:
        return {}
    cab, row = train.cab, train.rows[car]
    found = {control.value: cab[control] for control in Control}
    found |= _motion(train, row, engine) | _brakes(cab, row) | _safety(cab) | _power(cab, row, engine)
    if engine["motive"] == Motive.STEAM:
        found |= _boiler(engine)
    return {name: float(value) for name, value in found.items()}


def _motion(train: TrainDynamics, row: Row, engine: Row) -> dict[str, float]:
    rows, speed_mps = train.rows, row["speed_mps"]
    gain_mps2 = 0.0
    if abs(speed_mps) > _CRAWLING_MPS:
        net_n = math.copysign(1, speed_mps) * rows["drive_n"].sum() - rows["drag_n"].sum()
        gain_mps2 = net_n / rows["inertia_kg"].sum()
    return {
        "wheel_speed_mps": 0.0 if row["sliding"] else abs(speed_mps + engine["slip_mps"]),
        "acceleration_mps2": gain_mps2,
        "projected_speed_mps": max(abs(speed_mps) + 60 * gain_mps2, 0.0),
        "slipping": engine["slipping"] or row["sliding"],
    }


def _brakes(cab: Row, row: Row) -> dict[str, float]:
    sign = -1 if cab["vacuum"] else 1
    return {
        "main_pa": cab["main_pa"],
        "equalising_pa": cab["equalising_pa"],
        "pipe_pa": max(sign * row["pipe_pa"], 0),
        "auxiliary_pa": max(sign * row["auxiliary_pa"], 0),
        "cylinder_pa": row["cylinder_pa"],
        "braking": row["cylinder_pa"] > _BRAKING_SHARE * row["reference_pa"],
        "emergency": cab["tripped"] or cab["venting"],
        "compressing": cab["compressing"],
    }


def _safety(cab: Row) -> dict[str, float]:
    return {
        "alarm": 2 if cab["penalty"] else cab["safety_devices"] and cab["idle_s"] > cab["alarm_s"],
        "overspeed": cab["over_s"] > 0,
        "penalty": cab["penalty"] > 0,
    }


def _power(cab: Row, row: Row, engine: Row) -> dict[str, float]:
    effort_n = abs(row["traction_n"]) * (-1 if engine["dynamic"] else 1)
    return {
        "effort_n": effort_n,
        "effort": effort_n / max(engine["max_force_n"], 1.0),
        "rpm": engine["rpm"],
        "fuel_m3": engine["fuel_m3"],
        "fuel": engine["fuel_m3"] / engine["tank_m3"] if engine["tank_m3"] else 0.0,
        "powered": engine["powered"],
        "pantograph_raised": cab["pantograph"] and (engine["motive"] != Motive.ELECTRIC or engine["pantograph"] >= 1),
        "line_live": cab["pantograph"] and row["wired"] and engine["pantograph"] >= 1,
    }


def _boiler(engine: Row) -> dict[str, float]:
    return {
        "boiler_pa": engine["boiler_pa"],
        "chest_pa": engine["chest_pa"],
        "glass": min(max(glass_share(engine), 0), 1),
        "fire": fire_share(engine),
        "water_m3": engine["water_kg"] / 1000,
        "water": engine["water_kg"] / engine["max_water_kg"],
    }
