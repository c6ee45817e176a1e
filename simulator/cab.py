"""What the player's driver sees and is told, and what a data recorder in the cab would take down."""

import math

import numpy as np

from common.arrays import F64, frozen
from physics import instruments
from physics.controls import Control
from physics.driving import forces
from simulator.queries import LineAhead, Readings, TrainForces
from simulator.snapshot import Cab, PointsAhead
from simulator.track.stretch import SIGHT_M
from simulator.track.track import Track
from simulator.trains.train import Train

_LONGEST_LINE_M = 2_000_000.0
_MOST_LINE_POINTS = 100_000


def cab_speed_mps(train: Train) -> float:
    dynamics = train.dynamics
    return float(dynamics.speed_mps[dynamics.lead]) * dynamics.facing


class CabView:
    def __init__(self, train: Train, track: Track) -> None:
        self._train, self._track = train, track

    def cab(self, *, distance_m: float, autopilot: bool, manual: bool, advice: str) -> Cab:
        train, dynamics = self._train, self._train.dynamics
        facing = dynamics.facing
        front_m = train.span(facing)[1]
        line_end_m = train.stretch.facing(facing).front_buffer_m - front_m
        return Cab(
            train=0,
            car=dynamics.lead,
            speed_mps=cab_speed_mps(train),
            limit_mps=train.limit_mps(train.heading()),
            gradient=self._gradient(),
            distance_m=distance_m,
            line_end_m=max(line_end_m, 0.0) if line_end_m < SIGHT_M else math.inf,
            points=self._points_ahead(facing, front_m),
            handles=instruments.handles(dynamics),
            gauges=instruments.gauges(dynamics),
            autopilot=autopilot,
            advice=advice,
            manual=manual,
            turned=(facing < 0) != bool(dynamics.flipped[dynamics.lead]),
        )

    def readings(self, clock_s: float, distance_m: float) -> Readings:
        train, dynamics = self._train, self._train.dynamics
        acting = forces(dynamics)
        return Readings(
            clock_s=clock_s,
            distance_m=distance_m,
            speed_mps=cab_speed_mps(train),
            limit_mps=train.limit_mps(train.heading()),
            gradient=self._gradient(),
            throttle=dynamics.value(Control.THROTTLE),
            reverser=dynamics.value(Control.REVERSER),
            train_brake=dynamics.value(Control.TRAIN_BRAKE),
            engine_brake=dynamics.value(Control.ENGINE_BRAKE),
            dynamic_brake=dynamics.value(Control.DYNAMIC_BRAKE),
            pipe_front_pa=float(dynamics.pipe_pa[0]),
            pipe_rear_pa=float(dynamics.pipe_pa[-1]),
            cylinder_front_pa=float(dynamics.cylinder_pa[0]),
            cylinder_rear_pa=float(dynamics.cylinder_pa[-1]),
            traction_n=acting.traction_n,
            dynamic_brake_n=acting.dynamic_n,
            brake_n=acting.brake_n,
            gravity_n=acting.gravity_n,
            resistance_n=acting.resistance_n,
            peak_coupler_n=acting.peak_coupler_n,
        )

    def along_train(self) -> TrainForces:
        dynamics = self._train.dynamics
        return TrainForces(
            frozen(np.array(dynamics.coupler_force_n)),
            dynamics.weakest_coupler_n,
            frozen(np.array(dynamics.pipe_pa)),
            frozen(np.array(dynamics.cylinder_pa)),
        )

    def line_ahead(self, request: LineAhead) -> F64:
        train, heading = self._train, self._train.heading()
        cab_m = heading * float(train.dynamics.position_m[train.dynamics.lead])
        length_m = min(max(request.length_m, 0.0), _LONGEST_LINE_M)
        ahead = train.stretch.facing(heading).relaid(*train.span(heading), self._track.points, length_m)
        length_m = max(min(length_m, ahead.bounds_m[-1] - cab_m), 0.0)
        step_m = max(request.step_m, length_m / _MOST_LINE_POINTS, 1e-3)
        return frozen(ahead.points_at(cab_m + step_m * np.arange(length_m // step_m + 1))[0])

    def _gradient(self) -> float:
        dynamics = self._train.dynamics
        facing, half_m = dynamics.facing, dynamics.cars[dynamics.lead].length_m / 2
        cab_m = facing * float(dynamics.position_m[dynamics.lead])
        return self._train.outlook(facing).gradient(cab_m - half_m, cab_m + half_m)

    def _points_ahead(self, facing: int, front_m: float) -> PointsAhead | None:
        crossing = self._train.next_crossing(facing)
        if not crossing or crossing.distance_m - front_m > SIGHT_M:
            return None
        wanted = self._track.right_hand_exit(crossing.junction) if crossing.facing else crossing.exit
        set_right = bool(self._track.points[crossing.junction] == wanted)
        return PointsAhead(crossing.distance_m - front_m, crossing.facing, set_right)
