"""A driver for any train: it works out the force that it wants, and gets it from power, dynamic brake or train brake.

Most freight brakes cannot be eased, only released altogether, and then need time to recharge. So on a descent the
autopilot keeps an application on and trims the speed with the dynamic brake or with power, as real drivers do, and
releases only when the train will not run away before the brake is ready again.
"""

import math

import msgspec

from common.units import GRAVITY_MPS2
from physics import driving
from physics.controls import Control
from physics.records import TICK_S
from simulator.trains.outlook import Braking
from simulator.trains.train import Train

_LEAST_BRAKE = 0.001
_PLANNED_BRAKE = 0.45
"""Of full service. The rest is in hand for misjudgements."""
_HOLDING_BRAKE = 0.7
_FULL_SERVICE_DRAWS = 0.25
"""The share of a reservoir's pressure that lies between a minimum application and a full one."""
_CHARGED = 0.97
_CRAWL_MPS = 1.0
_DAWDLING = 0.7
"""Of the speed that is wanted."""
_SLIGHT_MPS2 = 0.01
"""A want of less than this is not worth moving the brake handle for."""
_PROMPT_S = 2.0
"""Excess speed comes off the power this quickly, since a notch may give far more than a light train wants."""
_HILL_START_S = 30.0
"""The longest that the brake holds a train while power builds up. Some engines give none until it is off."""
_GIVE_UP_S = 300.0
_RUNNING_IN_S, _RUNNING_IN_TICKS = 40.0, 25


class _Situation:
    """What the driver knows at one moment. Forces and speeds are in the direction of travel."""

    def __init__(self, train: Train, heading: int, stop_m: float, delay_s: float) -> None:
        dynamics = train.dynamics
        self._outlook, self._span_m, self._stop_m = train.outlook(heading), train.span(heading), stop_m
        self.speed_mps = speed_mps = max(heading * train.speed_mps, 0.0)
        self.mass_kg, self.delay_s = dynamics.mass_kg, delay_s
        self.acting = driving.forces(dynamics)
        self.full_brake_n = max(driving.service_brake_force_n(dynamics, speed_mps), 1.0)
        self.tractive_n = driving.tractive_force_n(dynamics, speed_mps)
        self.dynamic_n = driving.dynamic_brake_force_n(dynamics, speed_mps)
        self._resistance_n = driving.resistance_n(dynamics, speed_mps)
        self._recharge_s = 4 * delay_s + len(dynamics.cars)
        response_s = 3.0 + 1.2 * delay_s
        lag_m = speed_mps * (response_s + delay_s / 2)
        self._braking = Braking(_PLANNED_BRAKE * self.full_brake_n / self.mass_kg, lag_m, 2 * response_s)
        self.target_mps = self._target_mps(0.0)
        self.run_back_n = self._weight_n(0.0) - self.acting.resistance_n if speed_mps < _CRAWL_MPS / 4 else 0.0
        self.drag_n = self._resistance_n + self._weight_n(speed_mps * delay_s)
        self.wanted_n = self.drag_n + self.mass_kg * (self.target_mps - speed_mps) / response_s

    def can_coast(self) -> bool:
        """Whether the train would keep to its speeds, with no train brake, for as long as that takes to recharge."""
        speed_mps, run_m, step_s = self.speed_mps, 0.0, self._recharge_s / 3
        if speed_mps > self.target_mps:
            return False
        for _ in range(3):
            holding_n = self._resistance_n + self.dynamic_n / 2 + self._weight_n(run_m + speed_mps * step_s / 2)
            later_mps = max(speed_mps - holding_n / self.mass_kg * step_s, 0.0)
            speed_mps, run_m = later_mps, run_m + (speed_mps + later_mps) / 2 * step_s
            if speed_mps > self._target_mps(run_m):
                return False
        return True

    def _target_mps(self, ahead_m: float) -> float:
        rear_m, front_m = self._span_m
        allowed_mps = self._outlook.speed_mps(rear_m + ahead_m, front_m + ahead_m, self._braking, self._stop_m)
        return max(0.97 * allowed_mps - 0.2 - 0.03 * self.delay_s, _CRAWL_MPS)

    def _weight_n(self, ahead_m: float) -> float:
        """The part of it that holds the train back, when it is that much further on."""
        rear_m, front_m = self._span_m
        return self.mass_kg * GRAVITY_MPS2 * self._outlook.gradient(rear_m + ahead_m, front_m + ahead_m)


class Autopilot(msgspec.Struct):
    power: float = 0.0
    """-1 for full dynamic brake to 1 for full power."""
    brake: float = 0.0
    """0 released to 1 full service."""
    expected_n: float = 0.0
    """What the last move of a brake that cannot be eased should give, once it has taken hold."""
    settling_s: float = 0.0
    """Until then."""
    waited_s: float = 0.0
    """Spent wanting to move without doing so."""
    is_overloaded: bool = False
    """All the power there is would not keep the train from running back, so the brake stays on."""

    @classmethod
    def taking_over(cls, train: Train, heading: int) -> "Autopilot":
        """Starts from what the train is doing, so that nothing jerks."""
        dynamics = train.dynamics
        dynamics.connect_hoses(True)
        dynamics.set(Control.HANDBRAKES, 0)
        dynamics.set(Control.RETAINERS, 0)
        pulling = dynamics.value(Control.REVERSER) * dynamics.facing * heading > 0
        power = dynamics.value(Control.THROTTLE) * pulling - dynamics.value(Control.DYNAMIC_BRAKE)
        return cls(power, driving.brake_level(dynamics))

    @classmethod
    def under_way(cls, train: Train, heading: int, acceleration_mps2: float) -> "Autopilot":
        """For a train that was lumped until now: brings its power or brakes up to what it was doing, on the spot."""
        if train.dynamics.facing != heading and train.has_second_end:
            train.face(heading)
        if not train.speed_mps:
            return cls.taking_over(train, heading)
        dynamics, pilot = train.dynamics, cls()
        front_m, speed_mps, now = train.front_m, train.speed_mps, _Situation(train, heading, math.inf, 0.0)
        wanted_n = now.drag_n + now.mass_kg * acceleration_mps2
        least_n = driving.service_brake_force_n(dynamics, now.speed_mps, _LEAST_BRAKE)
        pilot.power = min(max(wanted_n / max(now.tractive_n, 1.0), 0.0), 1.0)
        if -wanted_n > least_n / 2:
            pilot.brake = min(max((-wanted_n - least_n) / max(now.full_brake_n - least_n, 1.0), _LEAST_BRAKE), 1.0)
        for _ in range(round(_RUNNING_IN_S / (_RUNNING_IN_TICKS * TICK_S))):
            driving.demand_traction(dynamics, pilot.power, heading * dynamics.facing)
            driving.demand_brake(dynamics, pilot.brake)
            train.advance(_RUNNING_IN_TICKS)
            dynamics.shift(front_m - dynamics.front_m)
            dynamics.speed_mps[:] += speed_mps - dynamics.mean_speed_mps
        dynamics.take_events()
        train.measure()
        return pilot

    @property
    def is_held_up(self) -> bool:
        return self.waited_s >= 2 * _HILL_START_S

    @property
    def has_given_up(self) -> bool:
        return self.waited_s >= _GIVE_UP_S

    def drive(self, train: Train, heading: int, stop_m: float, step_s: float) -> None:
        """`stop_m` is where the leading end must stop, on `train.stretch.facing(heading)`."""
        dynamics, speed_mps, delay_s = train.dynamics, heading * train.speed_mps, train.brake_delay_s
        halting = stop_m - train.span(heading)[1] < 2.0 + max(speed_mps, 0.0) * delay_s / 2
        self.waited_s = (
            0.0 if halting or speed_mps > _CRAWL_MPS / 4 or speed_mps < -2 * _CRAWL_MPS else self.waited_s + step_s
        )
        self.settling_s = max(self.settling_s - step_s, 0.0)
        if halting or speed_mps < -_CRAWL_MPS / 4 or dynamics.derailed.any():
            self.brake = max(self.brake, 1.0 if abs(speed_mps) > 2 * _CRAWL_MPS else _HOLDING_BRAKE)
            self.power *= not halting and -_CRAWL_MPS < speed_mps < 0
        else:
            now = _Situation(train, heading, stop_m, delay_s)
            self._work_brake(train, now)
            self._work_power(train, now, step_s)
        driving.demand_traction(dynamics, self.power, heading * dynamics.facing)
        driving.demand_brake(dynamics, self.brake)
        driving.demand_engine_brake(dynamics, float(halting and train.is_standing))

    def _work_brake(self, train: Train, now: _Situation) -> None:
        needed_n, slight_n = -now.wanted_n - now.dynamic_n, _SLIGHT_MPS2 * now.mass_kg
        graduated = train.dynamics.graduated_release
        self.is_overloaded = 0 < now.tractive_n < now.run_back_n
        if needed_n > (-slight_n if self.brake else 0.0):
            least_n = driving.service_brake_force_n(train.dynamics, now.speed_mps, _LEAST_BRAKE)
            range_n = max(now.full_brake_n - least_n, 0.1 * now.full_brake_n)
            if graduated or not self.brake:
                uncharged = 0.0 if graduated else (1 - now.acting.brake_charge) / _FULL_SERVICE_DRAWS
                self._apply(max((needed_n - least_n) / range_n, 0.0) + uncharged, max(needed_n, least_n), now)
            else:
                short_n = needed_n - max(now.acting.brake_n, self.expected_n if self.settling_s else 0.0)
                if short_n > slight_n:
                    self._apply(self.brake + short_n / range_n, needed_n, now)
        elif self._holds_on_hill(now):
            self.brake = self.brake or _HOLDING_BRAKE * self.is_overloaded
        elif self.brake and (graduated or now.speed_mps < now.target_mps / 4 or now.can_coast()):
            self.brake = 0.0

    def _apply(self, level: float, expected_n: float, now: _Situation) -> None:
        self.brake, self.expected_n, self.settling_s = min(max(level, _LEAST_BRAKE), 1.0), expected_n, 1.5 * now.delay_s

    def _holds_on_hill(self, now: _Situation) -> bool:
        is_loading_up = now.acting.traction_n < now.run_back_n and self.waited_s < _HILL_START_S
        return is_loading_up or now.tractive_n < now.run_back_n

    def _work_power(self, train: Train, now: _Situation, step_s: float) -> None:
        dynamics, wanted_n = train.dynamics, now.wanted_n
        wanted_n -= now.mass_kg * max(now.speed_mps - now.target_mps, 0.0) / _PROMPT_S
        if self.brake and not dynamics.graduated_release:
            wanted_n += now.acting.brake_n
        elif wanted_n > 0 and now.acting.brake_charge < _CHARGED and now.speed_mps > _CRAWL_MPS:
            wanted_n = wanted_n if dynamics.graduated_release or now.can_coast() else min(wanted_n, now.drag_n)
        if wanted_n > 0:
            tractive_n = max(now.tractive_n, 1.0)
            level = min(wanted_n, driving.COUPLER_SHARE * dynamics.weakest_coupler_n, tractive_n) / tractive_n
        else:
            level = max(wanted_n / now.dynamic_n, -1.0) if now.dynamic_n > 0 else 0.0
        most = step_s / (2.0 + 0.5 * len(dynamics.cars))  # Long trains need time for their slack to run out.
        if wanted_n > 0 and now.speed_mps < _DAWDLING * now.target_mps and not dynamics.value(Control.THROTTLE):
            level = 1.0  # A light engine may want less than its first notch, and would otherwise never take it.
        elif wanted_n > 0 and self.waited_s > _HILL_START_S:
            level = max(level, self.power)  # Or it would drop that notch again before it had moved the train.
        easing = 3.0 if self.power > 0 else 1.0
        self.power += min(max(level - self.power, -easing * most), most)
