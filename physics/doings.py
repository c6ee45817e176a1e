"""What each car is doing that can be seen or heard: a row of `DOING` per car, for lamps, moving parts, smoke and sound.

`doings_of` reads a car-by-car train. `Guise` gives a lumped train the same rows, from how it is moving. Left, right and
forward are the car's own. Switches are 0 or 1, and shares run from 0 to 1.
"""

from collections.abc import Sequence

import numpy as np

from common.arrays import Records, frozen
from physics.cars import TrainCar
from physics.controls import Control
from physics.kernels.steam import FIRE_KGPM2
from physics.records import Motive, Row
from physics.train import TrainDynamics

_EVERY_CAR = (
    "facing",  # +1 if the driver faces the way of the car's own front, or else -1
    "end",  # +1 at the end of the train that the driver faces, -1 at the other, 2 at both, or else 0
    "headlights",  # The driver's switch: 0 off, 1 dim, 2 bright. 0 if nobody drives the train
    "manned",  # Somebody drives the train
    "doors_left",
    "doors_right",
    "pantograph",  # The switch. An engine's has it up after its own delay
    "cylinder",  # Share of a full brake application
    "pipe_pa",  # Above the atmosphere, or below it
    "handbrake",
    "sliding",
    "derailed",
    "in_tunnel",
    "curvature_pm",
    "coupler_n",  # Behind the car in the train; positive in tension
    "coal",  # Share left, on a steam engine and its tender
)
_ENGINES = (
    "running",  # The diesel turns, the motors have a supply, or the fire is in
    "throttle",
    "reverser",  # Also the cut-off; -1 to 1
    "effort",  # Share of the greatest force
    "rpm",  # Share of the way from idle to full speed
    "dynamic",
    "slipping",
    "sander",
    "compressor",
    "exhaust",  # Steam through the cylinders, as a share of the boiler's rating
    "chest",  # Share of the full boiler pressure
    "fire",  # How hard it burns
    "feed",  # Water through the injectors, as a share of the rating
    "safety_valve",
    "cylinder_cocks",
)
_AT_THE_DESK = (
    Control.TRAIN_BRAKE,
    Control.ENGINE_BRAKE,
    Control.DYNAMIC_BRAKE,
    Control.HORN,
    Control.BELL,
    Control.WIPERS,
    Control.MIRRORS,
    Control.CAB_LIGHT,
    Control.SHOVEL,
    Control.BLOWER,
    Control.DAMPERS,
    Control.FIRE_DOOR,
    Control.FIRING_RATE,
    Control.INJECTOR_1,
    Control.INJECTOR_2,
)
_LEADING_CAB = ("is_lead", "alarm", "emergency", *map(str, _AT_THE_DESK))
DOING = np.dtype([(name, "f4") for name in (*_EVERY_CAR, *_ENGINES, *_LEADING_CAB)])

BOTH_SIDES = 2

_FULL_BURN_PER_S = 1 / 550
"""Of the coal on a grate."""
_FULL_POWER_MPS2, _FULL_BRAKE_MPS2 = 0.25, 0.8
_STEPS = 8


def doings_of(train: TrainDynamics) -> Records:
    rows, cab, manned = train.rows, train.cab, train.lead >= 0
    doings = np.zeros(len(rows), DOING)
    facing = doings["facing"] = train.facing * (1 - 2 * rows["flipped"])
    doings["end"][0] += train.facing
    doings["end"][-1] -= train.facing if len(rows) > 1 else train.facing - 2
    doings["manned"], doings["headlights"] = manned, manned * cab["headlights"]
    if cab["doors_left"] or cab["doors_right"]:
        doings["doors_left"] = np.where(facing > 0, cab["doors_left"], cab["doors_right"])
        doings["doors_right"] = np.where(facing > 0, cab["doors_right"], cab["doors_left"])
    doings["pantograph"] = cab["pantograph"]
    doings["cylinder"] = rows["cylinder_pa"] / np.maximum(rows["reference_pa"], 1.0)
    doings["curvature_pm"] = rows["curvature_per_m"]
    for name in ("pipe_pa", "handbrake", "sliding", "derailed", "in_tunnel", "coupler_n"):
        doings[name] = rows[name]
    for engine in train.engines:
        car = int(engine["car"])
        _read_engine(doings[car], engine, rows[car], cab)
        if engine["motive"] == Motive.STEAM:
            doings["coal"][max(car - 1, 0) : car + 2] = engine["coal_kg"] / engine["max_coal_kg"]
    if manned:
        lead = doings[train.lead]
        lead["is_lead"], lead["emergency"] = 1, cab["tripped"] or cab["venting"]
        lead["alarm"] = cab["safety_devices"] and (cab["idle_s"] > cab["alarm_s"] or cab["over_s"] > 0)
        for control in _AT_THE_DESK:
            lead[control] = cab[control]
    return frozen(doings)


def _read_engine(doing: Row, engine: Row, car: Row, cab: Row) -> None:
    doing["running"] = engine["powered"]
    doing["throttle"], doing["reverser"] = cab["throttle"], cab["reverser"] * doing["facing"]
    doing["effort"] = min(abs(car["traction_n"]) / max(engine["max_force_n"], 1.0), 1.0)
    doing["dynamic"], doing["slipping"] = engine["dynamic"], engine["slipping"]
    doing["sander"], doing["compressor"] = cab["sander"], cab["compressing"]
    if engine["motive"] == Motive.DIESEL:
        doing["running"] = engine["rpm"] > engine["idle_rpm"] / 2
        doing["rpm"] = max(engine["rpm"] - engine["idle_rpm"], 0) / max(engine["max_rpm"] - engine["idle_rpm"], 1.0)
    elif engine["motive"] == Motive.STEAM:
        doing["running"] = engine["fire_kg"] > 0
        doing["exhaust"] = engine["exhaust_kgps"] / engine["rated_kgps"]
        doing["feed"] = engine["feed_kgps"] / engine["rated_kgps"]
        doing["chest"] = engine["chest_pa"] / engine["max_boiler_pa"]
        doing["fire"] = min(engine["burn_kgps"] / (engine["grate_m2"] * FIRE_KGPM2 * _FULL_BURN_PER_S), 1.0)
        doing["safety_valve"], doing["cylinder_cocks"] = engine["blowing_off"], cab["cylinder_cocks"]


class Guise:
    """A lumped train has no handles, so they are put where a driver would have them to move it so."""

    def __init__(self, cars: Sequence[TrainCar], flipped: Sequence[bool]) -> None:
        self._train = TrainDynamics(cars, flipped)
        self._train.cab["headlights"] = 2
        self._has_power = np.zeros(len(cars), np.float32)
        self._has_power[self._train.engines["car"]] = self._train.engines["motive"] != Motive.NONE
        self._known: dict[tuple[int, ...], Records] = {}

    def doings(
        self, heading: int, speed_mps: float, acceleration_mps2: float, doors: int = 0, horn: bool = False
    ) -> Records:
        """`doors` are open on the driver's right if it is 1, on his left if it is -1, or on `BOTH_SIDES`."""
        moving = speed_mps > 0
        power = min(0.4 + acceleration_mps2 / _FULL_POWER_MPS2, 1.0) if moving and acceleration_mps2 > -0.05 else 0.0
        brake = 0.0 if power else min(-acceleration_mps2 / _FULL_BRAKE_MPS2, 1.0) if moving else 0.5
        key = heading, round(power * _STEPS), round(brake * _STEPS), doors, horn
        if key not in self._known:
            self._known[key] = self._made(heading, key[1] / _STEPS, key[2] / _STEPS, doors, horn)
        return self._known[key]

    def _made(self, heading: int, power: float, brake: float, doors: int, horn: bool) -> Records:
        cab = self._train.cab
        cab["horn"] = horn
        cab["facing"], cab["reverser"], cab["doors_left"], cab["doors_right"] = (
            heading,
            0.4,
            doors in (-1, BOTH_SIDES),
            doors > 0,
        )
        doings = doings_of(self._train).copy()
        doings["cylinder"], doings["running"], doings["handbrake"] = brake, self._has_power, 0
        for name in ("throttle", "effort", "rpm", "exhaust", "chest", "fire"):
            doings[name] = power * self._has_power
        return frozen(doings)
