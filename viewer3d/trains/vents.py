"""Where a train's smoke and steam come out, as rows for `smoke.emit`: its files' emitters, or the usual places."""

import math
from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from common.arrays import Records
from msts.stock import Engine
from msts.stock_looks import Emitter
from simulator.snapshot import CarLook
from viewer3d.trains.car_viewers import has_own_shape
from viewer3d.trains.landmarks import Landmarks


class Fume(IntEnum):
    EXHAUST = 0
    CHIMNEY = 1
    COCKS = 2
    SAFETY_VALVE = 3
    WHISTLE = 4
    INJECTOR = 5


VENT = np.dtype(
    [
        ("car", "i4"),
        ("fume", "i4"),
        ("position_m", "f8", 3),
        ("direction", "f8", 3),
        ("radius_m", "f8"),
        ("share", "f8"),  # Of the usual number of puffs: less where several vents share the work.
        ("smokiness", "f8"),
        ("beats_pm", "f8"),
        ("due_s", "f8"),  # The clock time of its next puff.
    ]
)

_STEAM_NAMES = {
    "stackfx": Fume.CHIMNEY,
    "cylindersfx": Fume.COCKS,
    "cylinders2fx": Fume.COCKS,
    "safetyvalvesfx": Fume.SAFETY_VALVE,
    "whistlefx": Fume.WHISTLE,
    "injectors1fx": Fume.INJECTOR,
    "injectors2fx": Fume.INJECTOR,
}
_USUAL_SMOKE = 1.5
_MOST_VENTS = 32
_UP = (0.0, 1.0, 0.0)


def vents_of(cars: Sequence[CarLook], landmarks: Sequence[Landmarks | None], from_s: float) -> Records:
    """They will make no puff older than `from_s`."""
    rows = []
    for car, (look, marks) in enumerate(zip(cars, landmarks, strict=True)):
        engine = look.vehicle and look.vehicle.engine
        if not engine or not marks or look.car_class not in ("diesel", "steam"):
            continue
        emitters = _emitters(look, engine, marks)[:_MOST_VENTS]
        smokiness = min(max(math.sqrt(abs(engine.diesel.most_smoke or _USUAL_SMOKE) / _USUAL_SMOKE), 0.5), 1.4)
        beats_pm = (6 if engine.steam.cylinders == 3 else 4) / (math.tau * max(look.driver_radius_m, 0.1))
        for fume, each in emitters:
            direction = np.divide(each.direction, math.hypot(*each.direction)) if any(each.direction) else _UP
            share = sum(other == fume for other, _ in emitters) ** -0.6
            radius_m = min(max(each.width_m / 2, 0.06), 0.4)
            rows.append((car, fume, each.position_m, direction, radius_m, share, smokiness, beats_pm, from_s))
    return np.array(rows, VENT)


def _emitters(look: CarLook, engine: Engine, marks: Landmarks) -> list[tuple[Fume, Emitter]]:
    """A file's places are no use on a stand-in's shape."""
    if look.car_class == "diesel":
        own = [each for each in engine.diesel.exhausts if each.name.startswith("exhaust") and has_own_shape(look)]
        return [(Fume.EXHAUST, each) for each in own or [Emitter("", marks.roof_m, _UP, 0.3)]]
    named = [(_STEAM_NAMES[each.name], each) for each in engine.steam.emitters if each.name in _STEAM_NAMES]
    if named and has_own_shape(look):
        return named
    _, top_m, front_m = marks.chimney_m
    return [
        (Fume.CHIMNEY, Emitter("", marks.chimney_m, _UP, 0.5)),
        *((Fume.COCKS, Emitter("", (1.1 * side, 0.5, front_m), (side, 0.0, 0.7), 0.1)) for side in (-1.0, 1.0)),
        (Fume.SAFETY_VALVE, Emitter("", (0.0, top_m - 0.1, -0.3 * front_m), _UP, 0.1)),
        (Fume.WHISTLE, Emitter("", (0.3, top_m - 0.1, -0.5 * front_m), _UP, 0.1)),
        (Fume.INJECTOR, Emitter("", (1.2, 0.6, -front_m), (0.5, -0.4, 0.0), 0.1)),
    ]
