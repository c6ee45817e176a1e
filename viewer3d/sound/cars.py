"""The sounds of one car that is in earshot: its own, those of the track under it, and those inside it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from msts.sound import Camera
from msts.sound_events import Event
from msts.stock import Vehicle, Wagon
from simulator.snapshot import CarLook, TrainSnapshot
from viewer3d.sound.car_events import CarEvents, brake_and_curve, engine_variables
from viewer3d.sound.ears import AT_HAND, ON_THE_FOOTPLATE, STILL, THROUGH_THE_FLOOR, Ears
from viewer3d.sound.emitters import Bandstand, Cue, Emitter
from viewer3d.sound.rhythms import Rhythm
from viewer3d.sound.scores import SILENCE, Score, Scores

RAIL_M = 18.288
MOTIVES = ("diesel", "electric", "steam")

_BOGIE_M = 2.5
_SHORTEST_BOGIE_CAR_M = 11.0
_USUAL_MASS_KG = 30_000.0
_EFFORT_SLEW_PER_S = 60.0
"""Of an electric engine's `Variable2`."""
_COACHES = ("coach", "unit_trailer")


class Timing(NamedTuple):
    clock_s: float
    """At the snapshot's own tick."""
    age_s: float
    """Clock time since then."""
    pace: float
    """Clock seconds per real second; 0 if time runs too fast for rhythms."""


class CarSound:
    def __init__(self, train: TrainSnapshot, index: int, clock_s: float, scores: Scores, stand: Bandstand) -> None:
        self.index, self.look, self._scores, self._stand = index, train.cars[index], scores, stand
        look = self.look
        self._vehicle = look.vehicle or Vehicle(Wagon())
        self._motive = look.kind if look.kind in MOTIVES else ""
        self._mass_kg = self._vehicle.wagon.mass_kg or _USUAL_MASS_KG
        stand_in = f"{self._motive}_eng" if self._motive else "coach" if look.kind in _COACHES else "wagon"
        self._outside = scores.named(self._vehicle.wagon.sound, stand_in, look.file)
        self._events = CarEvents(train.doings[index].item(), clock_s)
        self._joints, self._beats = _joints(train, index), _beats(look) if self._motive == "steam" else None
        self._rolled = float(train.rolled_m[index]), clock_s
        self._tread_mps, self._effort = float(train.speed_mps[index]), -1.0
        self._emitters: dict[Score, Emitter] = {}
        self.position_m = self.velocity_mps = self.forward = STILL
        self.extra_cues: list[Cue] = []
        self.track: tuple[Score, Score] = SILENCE, SILENCE
        """What the track sounds like inside and outside."""
        self._speed_mps = 0.0

    def move(self, train: TrainSnapshot, pending_s: float) -> None:
        (x0, y0, z0), (x1, y1, z1) = train.bogie_position_m[self.index].tolist()
        apart_m, speed_mps = max(math.hypot(x0 - x1, y0 - y1, z0 - z1), 1e-3), train.speed_mps.item(self.index)
        x, y, z = self.forward = (x0 - x1) / apart_m, (y0 - y1) / apart_m, (z0 - z1) / apart_m
        on_m = speed_mps * pending_s
        self.position_m = (x0 + x1) / 2 + x * on_m, (y0 + y1) / 2 + 1.0, (z0 + z1) / 2 + z * on_m
        self.velocity_mps = x * speed_mps, y * speed_mps, z * speed_mps
        self._speed_mps = speed_mps

    def sound(self, train: TrainSnapshot, ears: Ears, timing: Timing, *, aboard: bool) -> None:
        doing, speed_mps = train.doings.item(self.index), abs(self._speed_mps)
        cues, self.extra_cues = self.extra_cues + self._events.since(doing, timing.clock_s), []
        rolled_m = train.rolled_m.item(self.index)
        engine = self._engine_variables(doing, rolled_m, timing.clock_s) if self._motive else (0.0, 0.0, 0.0)
        if speed_mps and timing.pace:
            cues += self._joints.due(rolled_m + self._speed_mps * timing.age_s, self._speed_mps * timing.pace)
        if self._beats and timing.pace:
            beats = self._beats.due(rolled_m + self._tread_mps * timing.age_s, self._tread_mps * timing.pace)
            cues += beats if engine[0] else ()
        distance_m = 0.0 if aboard else math.dist(self.position_m, ears.position_m)
        variables = (speed_mps, distance_m, *engine, *brake_and_curve(doing, self._mass_kg, speed_mps))
        before, self._emitters = self._emitters, {}
        inside, outside = self._heard_aboard(ears.camera) if aboard else ((), (self._outside, self.track[1]))
        for score in (*inside, *outside):
            emitter, group = before.get(score), score.group
            if not score.parts or score in self._emitters or distance_m > (group.stop_m if emitter else group.start_m):
                continue
            if aboard:
                reception = AT_HAND if score in inside else ON_THE_FOOTPLATE if self._beats else THROUGH_THE_FLOOR
            elif Camera.OUTSIDE in group.cameras:
                reception = ears.receive(self.position_m, self.velocity_mps, group.stop_m)
            else:
                continue
            emitter = self._emitters[score] = emitter or Emitter(score, self._stand, self._events.history())
            emitter.sound(variables, cues, reception)

    def _heard_aboard(self, camera: Camera) -> tuple[list[Score], list[Score]]:
        """A real inside sound has the engine and the wheels in it. The demo's let the outside ones through instead."""
        wagon, engine = self._vehicle.wagon, self._vehicle.engine
        if camera is Camera.CAB:
            name, stand_in = engine.sound if engine else "", f"{self._motive or 'electric'}_cab"
        else:
            name, stand_in = wagon.inside.sound if wagon.inside else "", "coach_inside"
        pairs = (self._scores.named(name, stand_in, self.look.file), self._outside), self.track
        inside, outside = [], []
        for within, without in pairs:
            if plays := camera in within.group.cameras:
                inside.append(within)
            if within.stands_in or not plays or camera in without.group.cameras:
                outside.append(without)
        return inside, outside

    def _engine_variables(self, doing: Sequence[float], rolled_m: float, clock_s: float) -> tuple[float, float, float]:
        if clock_s > self._rolled[1]:
            self._tread_mps = (rolled_m - self._rolled[0]) / (clock_s - self._rolled[1])
            self._rolled = rolled_m, clock_s
        first, second, third = engine_variables(self._motive, doing, abs(self._tread_mps) / _turn_m(self.look))
        if self._motive == "electric" and self._effort >= 0:
            most = _EFFORT_SLEW_PER_S * self._stand.elapsed_s
            second = min(max(second, self._effort - most), self._effort + most)
        self._effort = second
        return first, second, third


def _turn_m(look: CarLook) -> float:
    return math.tau * max(look.driver_radius_m, 0.1)


def _beats(look: CarLook) -> Rhythm:
    engine = look.vehicle.engine if look.vehicle else None
    count = 4 * min(max(int(engine.steam.cylinders if engine else 2), 2), 4)
    period_m = 2 * _turn_m(look)
    return Rhythm(Event.FIRST_BEAT, period_m, [period_m * beat / count for beat in range(count)])


def _joints(train: TrainSnapshot, index: int) -> Rhythm:
    """Each car is set back by the length of those ahead, so that all the axles strike the same joints in turn."""
    front_m, rear_m = train.bogie_position_m[index]
    neighbours_m = train.bogie_position_m[[max(index - 1, 0), min(index + 1, len(train.cars) - 1)]].mean(axis=1)
    sense = math.copysign(1.0, np.dot(front_m - rear_m, neighbours_m[0] - neighbours_m[1]))
    length_m, half_m = train.cars[index].size_m[2], math.dist(front_m, rear_m) / 2
    back_m = sum(car.size_m[2] for car in train.cars[:index]) + length_m / 2
    within_m = (-_BOGIE_M / 2, _BOGIE_M / 2) if length_m > _SHORTEST_BOGIE_CAR_M else (0.0,)
    axles_m = [bogie_m + axle_m for bogie_m in (-half_m, half_m) for axle_m in within_m]
    return Rhythm(Event.FIRST_AXLE, RAIL_M, [sense * back_m - axle_m for axle_m in axles_m])
