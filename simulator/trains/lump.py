"""A train that nobody rides in, as one mass: its forces are those of its cars, added up once.

It moves in phases of steady acceleration, so its place at any moment is a formula, and it needs attention only when a
phase ends. `Lump.steer` chooses the next phase.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

import msgspec

from common.units import GRAVITY_MPS2
from physics import driving
from physics.cars import is_freight
from physics.line import Line
from physics.train import TrainDynamics
from simulator.trains.formation import Formation

_TABLE_STEP_MPS = 2.0
_TABLE_TOP_MPS = 120.0
_BRAKE_SHARE = 0.4
"""Of full service: about what the autopilot plans on, so that it can take over at any moment."""
_GENTLEST_MPS2, _HARDEST_MPS2, _EMERGENCY_MPS2 = 0.1, 0.5, 1.2
_BRISKEST_MPS2 = 1.0
_UNDER_LIMIT = 0.97
_CRAWL_MPS, _CRAWL_MPS2 = 4.0, 0.03
"""However heavy it is, a lumped train does not stall: nobody could come to its help."""
_PHASE_MPS, _PHASE_S, _CRUISE_S = 5.0, 40.0, 90.0
_THERE_M = 0.2


class Performance(NamedTuple):
    accelerations_mps2: tuple[float, ...]
    """At full power on the level, at each step of speed."""
    braking_mps2: float
    top_mps: float
    overturning_mps2: float
    is_freight: bool

    @classmethod
    def of(cls, formation: Formation, line_speed_mps: float) -> "Performance":
        dynamics = TrainDynamics(formation.cars, formation.flipped)
        dynamics.settle(Line.level())
        top_mps = min(line_speed_mps, formation.max_speed_mps, dynamics.max_speed_mps, _TABLE_TOP_MPS)
        speeds_mps = [_TABLE_STEP_MPS * step for step in range(int((top_mps + _PHASE_MPS) / _TABLE_STEP_MPS) + 2)]
        forces_n = (
            min(driving.tractive_force_n(dynamics, speed_mps), driving.COUPLER_SHARE * dynamics.weakest_coupler_n)
            - driving.resistance_n(dynamics, speed_mps)
            for speed_mps in speeds_mps
        )
        braking_mps2 = _BRAKE_SHARE * driving.service_brake_force_n(dynamics, top_mps / 2) / dynamics.mass_kg
        return cls(
            tuple(min(force_n / dynamics.mass_kg, _BRISKEST_MPS2) for force_n in forces_n),
            min(max(braking_mps2, _GENTLEST_MPS2), _HARDEST_MPS2),
            top_mps,
            driving.overturning_mps2(dynamics),
            is_freight(formation.cars),
        )

    def level_mps2(self, speed_mps: float) -> float:
        table = self.accelerations_mps2
        return table[min(int(speed_mps / _TABLE_STEP_MPS + 0.5), len(table) - 1)]

    def scaled(self, top_mps: float, acceleration: float, braking: float) -> "Performance":
        return self._replace(
            accelerations_mps2=tuple(each * acceleration for each in self.accelerations_mps2),
            braking_mps2=min(max(self.braking_mps2 * braking, _GENTLEST_MPS2), _EMERGENCY_MPS2 / 1.5),
            top_mps=min(self.top_mps, top_mps),
        )


class Lump(msgspec.Struct):
    since_s: float = 0.0
    """When the phase began. The front and the speed are as they were then."""
    front_m: float = 0.0
    speed_mps: float = 0.0
    acceleration_mps2: float = 0.0

    def at(self, clock_s: float) -> tuple[float, float]:
        """The front and the speed."""
        run_s = clock_s - self.since_s
        speed_mps = self.speed_mps + self.acceleration_mps2 * run_s
        if speed_mps < 1e-6 and self.acceleration_mps2 < 0:
            return self.front_m - self.speed_mps**2 / (2 * self.acceleration_mps2), 0.0
        return self.front_m + (self.speed_mps + speed_mps) / 2 * run_s, speed_mps

    def run_until(self, clock_s: float) -> None:
        self.front_m, self.speed_mps = self.at(clock_s)
        self.since_s = clock_s

    def time_to_s(self, distance_m: float) -> float:
        """Until the front is there; infinite if this phase would never take it so far."""
        run_m, speed_mps = max(distance_m - self.front_m, 0.0), self.speed_mps
        then_m2ps2 = speed_mps * speed_mps + 2 * self.acceleration_mps2 * run_m if run_m < math.inf else -1.0
        return 2 * run_m / (speed_mps + math.sqrt(then_m2ps2)) if then_m2ps2 > 0 else math.inf

    def steer(
        self,
        can: Performance,
        length_m: float,
        limits: Iterable[tuple[float, float, float]],
        stop_m: float,
        gradient: float,
    ) -> float:
        """Starts a phase that keeps to the limits, each two distances and a speed. Returns how long it lasts."""
        front_m, speed_mps, rate_mps2 = self.front_m, self.speed_mps, can.braking_mps2
        if stop_m - front_m < _THERE_M and speed_mps < _THERE_M:
            self.speed_mps = self.acceleration_mps2 = 0.0
            return math.inf
        top_mps, lifts_m = can.top_mps * _UNDER_LIMIT, math.inf
        target_m, target_mps, allowed_m2ps2 = stop_m, 0.0, 2 * rate_mps2 * (stop_m - front_m)
        for from_m, to_m, limit_mps in limits:
            limit_mps *= _UNDER_LIMIT
            if from_m > front_m + _THERE_M:
                here_m2ps2 = limit_mps * limit_mps + 2 * rate_mps2 * (from_m - front_m)
                if here_m2ps2 < allowed_m2ps2:
                    target_m, target_mps, allowed_m2ps2 = from_m, limit_mps, here_m2ps2
            elif limit_mps < top_mps and to_m + length_m > front_m:
                top_mps, lifts_m = limit_mps, to_m + length_m + _THERE_M
        spare_m2ps2 = allowed_m2ps2 - speed_mps * speed_mps
        if spare_m2ps2 < 0.01 and speed_mps > target_mps:
            needed_mps2 = (speed_mps**2 - target_mps**2) / (2 * max(target_m - front_m, 1e-3))
            return self._slow_to(target_mps, min(needed_mps2, _EMERGENCY_MPS2))
        if speed_mps > top_mps + 0.5:
            return self._slow_to(top_mps, rate_mps2)
        lasts_s = self._pull(can, top_mps, gradient)
        if self.acceleration_mps2 > -rate_mps2:
            braking_m = front_m + max(spare_m2ps2, 0.01) / (2 * (self.acceleration_mps2 + rate_mps2))
            lifts_m = min(lifts_m, braking_m)
        return min(lasts_s, self.time_to_s(lifts_m))

    def _slow_to(self, speed_mps: float, rate_mps2: float) -> float:
        self.acceleration_mps2 = -rate_mps2
        return (self.speed_mps - speed_mps) / rate_mps2

    def _pull(self, can: Performance, top_mps: float, gradient: float) -> float:
        speed_mps = self.speed_mps
        gain_mps = min(top_mps - speed_mps, _PHASE_MPS)
        pull_mps2 = can.level_mps2(speed_mps + gain_mps / 2) - GRAVITY_MPS2 * gradient
        least_mps2 = _CRAWL_MPS2 if speed_mps < _CRAWL_MPS else (_CRAWL_MPS / 2 - speed_mps) / (2 * _PHASE_S)
        self.acceleration_mps2 = pull_mps2 = max(pull_mps2, least_mps2)
        if pull_mps2 <= 0:
            return _PHASE_S
        if gain_mps < 0.01:
            self.acceleration_mps2 = 0.0
            return _CRUISE_S
        return min(gain_mps / pull_mps2, _PHASE_S)
