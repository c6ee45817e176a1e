"""A driver for any train: it works out the force that it wants, and gets it from power, dynamic brake or train brake.

Most freight brakes cannot be eased, only released altogether, and then need time to recharge. So on a descent the
autopilot keeps an application on and trims the speed with the dynamic brake or with power, as real drivers do, and
releases only when the train will not run away before the brake is ready again.
"""

import msgspec

from common.units import GRAVITY_MPS2
from physics import driving
from physics.controls import Control
from physics.train import TrainDynamics
from simulator.trains.outlook import Braking
from simulator.trains.train import Train

_LEAST_BRAKE = 0.01
_PLANNED_BRAKE = 0.4
"""Of full service. The rest is in hand for misjudgements."""
_HOLDING_BRAKE = 0.6
_RESPONSE_S = 6.0
"""The time in which the driver means to make good a difference in speed."""
_CRAWL_MPS = 1.0
_COUPLER_SHARE = 0.7
"""Of the weakest coupler's strength, as a steady pull. Slack running out adds to it."""
_GIVE_UP_S = 600.0


class Autopilot(msgspec.Struct):
    power: float = 0.0
    """-1 for full dynamic brake to 1 for full power."""
    brake: float = 0.0
    """0 released to 1 full service."""
    brake_set_s: float = 0.0
    """Since the brake was last moved."""
    waited_s: float = 0.0
    """Spent wanting to move without doing so."""

    @classmethod
    def taking_over(cls, train: Train, heading: int) -> "Autopilot":
        """Starts from what the train is doing, so that nothing jerks."""
        dynamics = train.dynamics
        dynamics.connect_hoses(True)
        dynamics.set(Control.HANDBRAKES, 0)
        dynamics.set(Control.RETAINERS, 0)
        pulling = dynamics.value(Control.REVERSER) * dynamics.facing * heading > 0
        power = dynamics.value(Control.THROTTLE) * pulling - dynamics.value(Control.DYNAMIC_BRAKE)
        share = driving.forces(dynamics).brake_n / max(driving.service_brake_force_n(dynamics, abs(train.speed_mps)), 1)
        return cls(power, min(share, 1.0) if share > 0.05 else 0.0)

    @property
    def has_given_up(self) -> bool:
        return self.waited_s >= _GIVE_UP_S

    def drive(self, train: Train, heading: int, stop_m: float, step_s: float) -> None:
        """`stop_m` is where the leading end must stop, on `train.stretch.facing(heading)`."""
        dynamics, speed_mps = train.dynamics, heading * train.speed_mps
        delay_s = driving.brake_delay_s(dynamics)
        self.brake_set_s += step_s
        halting = stop_m - train.span(heading)[1] < 2.0 + max(speed_mps, 0.0) * delay_s / 2
        self.waited_s = 0.0 if halting or speed_mps > _CRAWL_MPS / 4 else self.waited_s + step_s
        if halting or speed_mps < -_CRAWL_MPS / 2 or dynamics.derailed.any():
            self._set_brake(max(self.brake, 1.0 if abs(speed_mps) > _CRAWL_MPS else _HOLDING_BRAKE))
            self.power = 0.0
        else:
            self._run(train, heading, stop_m, delay_s, step_s)
        driving.demand_traction(dynamics, self.power, heading * dynamics.facing)
        driving.demand_brake(dynamics, self.brake)
        driving.demand_engine_brake(dynamics, float(halting and train.is_standing))

    def _run(self, train: Train, heading: int, stop_m: float, delay_s: float, step_s: float) -> None:
        dynamics, outlook = train.dynamics, train.outlook(heading)
        speed_mps, mass_kg = max(heading * train.speed_mps, 0.0), dynamics.mass_kg
        rear_m, front_m = train.span(heading)
        full_n = driving.service_brake_force_n(dynamics, speed_mps)
        braking = Braking(_PLANNED_BRAKE * full_n / mass_kg, speed_mps * (delay_s + _RESPONSE_S))
        allowed_mps = outlook.speed_mps(rear_m, front_m, braking, stop_m)
        target_mps = max(allowed_mps * 0.97 - 0.2, _CRAWL_MPS)
        ahead_m = speed_mps * delay_s
        drag_n = driving.resistance_n(dynamics, speed_mps)
        drag_n += mass_kg * GRAVITY_MPS2 * outlook.gradient(rear_m + ahead_m, front_m + ahead_m)
        wanted_n = drag_n + mass_kg * (target_mps - speed_mps) / _RESPONSE_S
        dynamic_n = driving.dynamic_brake_force_n(dynamics, speed_mps)
        acting = driving.forces(dynamics)
        self._work_brake(dynamics, -wanted_n - dynamic_n, full_n, speed_mps)
        self._work_power(dynamics, wanted_n + acting.brake_n, dynamic_n, speed_mps, step_s)

    def _work_brake(self, dynamics: TrainDynamics, needed_n: float, full_n: float, speed_mps: float) -> None:
        self._set_brake(min(max(needed_n / full_n, 0.0), 1.0))

    def _work_power(
        self, dynamics: TrainDynamics, wanted_n: float, dynamic_n: float, speed_mps: float, step_s: float
    ) -> None:
        tractive_n = max(driving.tractive_force_n(dynamics, speed_mps), 1.0)
        wanted_n = min(wanted_n, _COUPLER_SHARE * dynamics.weakest_coupler_n)
        level = min(wanted_n / tractive_n, 1.0) if wanted_n > 0 else max(wanted_n / max(dynamic_n, 1.0), -1.0)
        most = step_s / (3.0 + 0.5 * len(dynamics.cars))
        self.power += min(max(level - self.power, -most), most)

    def _set_brake(self, level: float) -> None:
        if level != self.brake:
            self.brake, self.brake_set_s = level, 0.0
