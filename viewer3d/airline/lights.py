"""The lamps of an airport, which shine by night and in bad weather, and those of a plane."""

import functools

import numpy as np

from common.arrays import Records
from demo.airline.plans import AIRPORTS, PAVED_M, RUNWAY_X_M, STAND_PITCH_M, TAXIWAY_M, TERMINAL_X_M, AircraftPlan
from simulator.airline.airways import Field
from viewer3d.airline.courses import in_world
from viewer3d.things import SPRITE

_WHITE, _RED, _GREEN, _BLUE = (1.0, 0.92, 0.74), (1.0, 0.1, 0.06), (0.1, 1.0, 0.35), (0.2, 0.35, 1.0)
_EVERY_M = 60.0

LANDING, BEACON, STROBES = 3, 4, slice(5, 7)
"""Rows of a plane's."""


def airport_lights(field: Field) -> Records:
    plan, low_m = AIRPORTS[field.size], PAVED_M + 0.4
    half_m, side_m, (first_m, last_m) = plan.half_m, plan.runway_width_m / 2 + 1, plan.apron_z_m
    along_m = np.linspace(-half_m, half_m, 1 + round(2 * half_m / _EVERY_M))[1:-1].tolist()
    across_m = (RUNWAY_X_M + np.linspace(-side_m, side_m, 8)).tolist()
    lamps = [(RUNWAY_X_M + way * side_m, low_m, z_m, _WHITE, 0.55) for z_m in along_m for way in (-1, 1)]
    lamps += [(x_m, low_m, way * half_m, colour, 0.6) for x_m in across_m for way, colour in ((-1, _GREEN), (1, _RED))]
    lamps += [(-TAXIWAY_M / 2, low_m, z_m, _BLUE, 0.45) for z_m in along_m]
    lamps += [(TAXIWAY_M / 2, low_m, z_m, _BLUE, 0.45) for z_m in along_m if not first_m < z_m < last_m + 170]
    masts_m = (plan.stand_z_m(stand) + STAND_PITCH_M / 2 for stand in range(plan.stands))
    lamps += [(TERMINAL_X_M - 3.8, 18.2, z_m, _WHITE, 0.9) for z_m in masts_m]
    lamps.append((TERMINAL_X_M + 12, plan.tower_m + 11, first_m - 6, _RED, 0.4))
    lights = _glows(lamps)
    lights["position"][:, ::2] = in_world(field, lights["position"][:, ::2])
    lights["position"][:, 1] += field.height_m
    return lights


@functools.cache
def plane_lights(plan: AircraftPlan) -> Records:
    """In its own frame."""
    (x_m, y_m, z_m), belly_m = plan.wing_tip_m, plan.axis_m - plan.radius_m
    lamps = [
        (-x_m, y_m, z_m, _RED, 0.45),
        (x_m, y_m, z_m, _GREEN, 0.45),
        (0, plan.axis_m + 1, -plan.length_m / 2, _WHITE, 0.35),
    ]
    lamps += [(0, belly_m, 0.42 * plan.length_m, _WHITE, 1.0), (0, belly_m - 0.1, 2, _RED, 0.5)]
    return _glows(lamps + [(way * x_m, y_m, z_m - 0.6, (1.0, 1.0, 1.0), 0.7) for way in (-1, 1)])


def _glows(lamps: list[tuple[float, float, float, tuple[float, float, float], float]]) -> Records:
    return np.array([((x, y, z), 0.15 + 0.4 * power, (*colour, power), 0) for x, y, z, colour, power in lamps], SPRITE)
