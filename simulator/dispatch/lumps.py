"""The lumped trains as cars on the track: for the snapshot, and for turning one into a car-by-car train."""

import math

import numpy as np

from common.arrays import F64, frozen
from physics.doings import Guise
from simulator.dispatch.traffic import Traffic
from simulator.scenario import Placed
from simulator.signals.crossings import Running
from simulator.snapshot import TrainSnapshot
from simulator.track.layout import Layout
from simulator.track.stretch import Stretch
from simulator.trains.poses import bogie_poses
from simulator.trains.train import bogie_offsets_m

FIRST_ID = 1_000_000
"""In the snapshot, beyond those of car-by-car trains."""
SEEN_WITHIN_M = 8000.0
_SQUARE_M = 250.0
_DOORS_SHUT_S = 3.0


class Lumps:
    def __init__(self, traffic: Traffic, layout: Layout) -> None:
        self._traffic, self._layout = traffic, layout
        self.forget()

    def forget(self) -> None:
        self._stretches: dict[int, tuple[tuple[list[int], float], Stretch]] = {}
        self._cars: dict[int, tuple[F64, F64, F64, Guise]] = {}
        self._measured: tuple[int, list[int]] = -1, []
        self._points_m: dict[int, list[float]] = {}
        self._near: dict[tuple[float, ...], tuple[int, ...]] = {}

    def placed(self, number: int) -> Placed:
        """On an axis along which the front of its formation is ahead."""
        train, formation = self._traffic.trains[number], self._traffic.formation(number)
        front_m, speed_mps = train.lump.at(self._traffic.clock_s)
        if train.heading > 0:
            return Placed(formation, self._stretch(number), front_m, speed_mps)
        return Placed(formation, self._stretch(number).facing(-1), formation.length_m - front_m, -speed_mps)

    def rolled_m(self, number: int) -> float:
        train = self._traffic.trains[number]
        return train.rolled_m + train.heading * train.lump.at(self._traffic.clock_s)[0]

    def whereabouts(self, number: int) -> tuple[F64, float]:
        """The world position of its leading end, and its speed."""
        front_m, speed_mps = self._traffic.trains[number].lump.at(self._traffic.clock_s)
        return self._stretch(number).points_at(front_m)[0], speed_mps

    def near(self, eyes_m: list[list[float]]) -> tuple[int, ...]:
        """Distances are measured only once a second, or when a train comes or goes or an eye enters another square."""
        on_track, second = self._traffic.on_track(), int(self._traffic.clock_s)
        if self._measured != (second, on_track):
            self._stretches = {number: self._stretches[number] for number in on_track if number in self._stretches}
            self._cars = {number: self._cars[number] for number in on_track if number in self._cars}
            self._points_m = {number: self.whereabouts(number)[0].tolist() for number in on_track}
            self._measured, self._near = (second, on_track), {}
        squares = tuple(at_m // _SQUARE_M for eye_m in eyes_m for at_m in eye_m)
        if squares not in self._near:
            self._near[squares] = tuple(
                number
                for number, point_m in self._points_m.items()
                if any(math.dist(point_m, eye_m) < SEEN_WITHIN_M for eye_m in eyes_m)
            )
        return self._near[squares]

    def snapshot(self, number: int) -> TrainSnapshot:
        formation, stretch, front_m, speed_mps = self.placed(number)
        if number not in self._cars:
            length_m = np.array([car.length_m for car in formation.cars])
            sense = np.where(formation.flipped, -1.0, 1.0)
            to_front_bogie_m = sense * bogie_offsets_m(formation.cars)
            guise = Guise(formation.cars, formation.flipped)
            self._cars[number] = length_m / 2 - np.cumsum(length_m), to_front_bogie_m, sense, guise
        centre_m, to_front_bogie_m, sense, guise = self._cars[number]
        poses = bogie_poses(stretch, front_m + centre_m, to_front_bogie_m)
        speed, rolled, roll = (frozen(value * sense) for value in (speed_mps, self.rolled_m(number), 0.0))
        train = self._traffic.trains[number]
        clock_s, calls = self._traffic.clock_s, self._traffic.running.runs[number].calls
        doors = train.doors * (not speed_mps and clock_s < calls.leave_s - _DOORS_SHUT_S)
        doings = guise.doings(
            train.heading, abs(speed_mps), train.lump.acceleration_mps2, doors, clock_s < train.horn_s
        )
        return TrainSnapshot(FIRST_ID + number, formation.looks, *poses, speed, rolled, roll, doings)

    def running(self, number: int) -> Running:
        formation, stretch, front_m, speed_mps = self.placed(number)
        return stretch.ways, stretch.bounds_m, front_m - formation.length_m, front_m, speed_mps

    def _stretch(self, number: int) -> Stretch:
        ways = self._traffic.ways_of(number)
        if number not in self._stretches or self._stretches[number][0] != ways:
            self._stretches[number] = ways, Stretch(self._layout, *ways)
        return self._stretches[number][1]
