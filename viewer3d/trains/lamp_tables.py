"""A train's lamps as rows for `lamps.shine`: those of each car's file, and plain ones at any end that has none.

Each of a lamp's conditions becomes a mask, with a bit for every value that lets it shine.
"""

import functools
import math
from collections.abc import Iterator, Sequence

import numpy as np

from common.arrays import Records
from msts.stock_looks import Argb, Conditions, Light, LightState, steady_light
from simulator.snapshot import CarLook
from viewer3d.scene import joined
from viewer3d.trains.car_viewers import has_own_shape
from viewer3d.trains.landmarks import Landmarks, Point

LAMP = np.dtype(
    [
        ("car", "i4"),
        ("is_cone", "?"),
        ("masks", "i4", 8),  # In the order of the fields of `Conditions`.
        ("fade_in_s", "f4"),
        ("fade_out_s", "f4"),
        ("first_state", "i4"),
        ("states", "i4"),
        ("cycle_s", "f4"),
    ]
)
STATE = np.dtype(
    [
        ("duration_s", "f4"),
        ("blends", "?"),
        ("look", "f4", 12),  # Position, direction, colour and alpha, a radius or a cone's reach, and its half angle.
    ]
)
FIRST, LAST, LAST_REVERSED, FIRST_REVERSED = 2, 3, 4, 5

_HEADLIGHT_MASKS = {1: 0b0010, 2: 0b0100, 3: 0b1000, 4: 0b1100, 5: 0b1010, 6: 0b0110}
_ANY = -1
_CONE_HALF_ANGLES_R = (0.22, 0.6)
_LONGEST_CONE_M = 300.0
_WIDEST_GLOW_M = 3.0
_MOST_LIGHTS, _MOST_STATES = 500, 200
_WHITE, _DIM_WHITE, _RED = Argb(0xFFFFF4D8), Argb(0xA0FFE8B8), Argb(0xE0FF1408)


def lamp_tables(cars: Sequence[CarLook], landmarks: Sequence[Landmarks | None]) -> tuple[Records, Records]:
    """The lamps and their states. A car whose shape is not loaded has no landmarks, and so no lamps."""
    lamps, states, count = [], [], 0
    for car, (look, marks) in enumerate(zip(cars, landmarks, strict=True)):
        lights = look.vehicle.wagon.lights if look.vehicle and has_own_shape(look) else ()
        if marks and car in (0, len(cars) - 1):
            lights += tuple(_missing_lights(lights, marks, look))
        if marks and lights:
            own_lamps, own_states = _rows(lights)
            lamps.append(own_lamps.copy())
            lamps[-1]["car"] = car
            lamps[-1]["first_state"] += count
            states.append(own_states)
            count += len(own_states)
    return joined(lamps, LAMP), joined(states, STATE)


def _missing_lights(lights: Sequence[Light], marks: Landmarks, look: CarLook) -> Iterator[Light]:
    """For each way that the car can be at an end of its train, what its file does not provide."""

    def has(kind: int, unit: int, end: int) -> bool:
        alike = (each for each in lights if each.kind == kind and (each.conditions or Conditions()).unit in (0, unit))
        return any(_direction(state)[2] * end > 0.5 for light in alike for state in light.states)

    leads = look.eye_m is not None or look.kind == "tender"
    for unit, end in ((FIRST, 1), (FIRST_REVERSED, -1), (LAST, -1), (LAST_REVERSED, 1)):
        x, y, z = marks.front_lamp_m if end > 0 else marks.rear_lamp_m
        if unit in (LAST, LAST_REVERSED):
            if not has(0, unit, end):
                yield from (steady_light(Conditions(unit=unit, service=2), (side, y, z), _RED) for side in (x, -x))
        elif leads:
            if not has(0, unit, end):
                for side in (x, -x):
                    yield steady_light(Conditions(2, unit), (side, y, z), _DIM_WHITE)
                    yield steady_light(Conditions(3, unit), (side, y, z), _WHITE, 0.4)
            if not has(1, unit, end):
                yield steady_light(Conditions(4, unit), (0.0, y + 0.5, z), _WHITE, 100.0, angle_deg=24.0)


@functools.lru_cache(256)
def _rows(lights: tuple[Light, ...]) -> tuple[Records, Records]:
    lamps, states = [], list[tuple[object, ...]]()
    for light in lights[:_MOST_LIGHTS]:
        own = [state for state in light.states[:_MOST_STATES] if len(state.position_m) >= 3]
        own += own[-2:0:-1] if light.bounces else []
        if own and light.kind in (0, 1):
            durations_s = [min(max(state.duration_s, 0.0), 1e6) for state in own]
            fades_s = (min(max(fade_s, 1e-3), 60.0) for fade_s in (light.fade_in_s, light.fade_out_s))
            lamps.append((0, light.kind, _masks(light), *fades_s, len(states), len(own), sum(durations_s)))
            states += [
                (s, bool(state.blends), _look(state, light.kind)) for s, state in zip(durations_s, own, strict=True)
            ]
    return np.array(lamps, LAMP), np.array(states, STATE)


def _masks(light: Light) -> list[int]:
    headlight, *others = (getattr(light.conditions or Conditions(), name) for name in Conditions.__struct_fields__)
    return [_HEADLIGHT_MASKS.get(headlight, _ANY), *(1 << value if 0 < value <= 5 else _ANY for value in others)]


def _look(state: LightState, kind: int) -> list[float]:
    alpha, *colour = (byte / 255 for byte in state.colour.to_bytes(4))
    half_angle_r = min(max(math.radians(state.angle_deg / 2), _CONE_HALF_ANGLES_R[0]), _CONE_HALF_ANGLES_R[1])
    radius_m = max(state.radius_m, 0.0) / 2
    size_m = min(radius_m / math.sin(half_angle_r), _LONGEST_CONE_M) if kind else min(radius_m, _WIDEST_GLOW_M)
    return [*np.clip(state.position_m[:3], -500, 500), *_direction(state), *colour, alpha, size_m, half_angle_r]


def _direction(state: LightState) -> Point:
    """Of three angles, the middle one counts. Elevation is positive downwards."""
    azimuth_r, elevation_r = (
        math.radians(angles[len(angles) > 1]) if angles else 0.0 for angles in (state.azimuth_deg, state.elevation_deg)
    )
    level = math.cos(elevation_r)
    return math.sin(azimuth_r) * level, -math.sin(elevation_r), math.cos(azimuth_r) * level
