"""The train brake and engine brake handles: what a position asks of the valves, and which position gives a level.

`post` writes the handles' meaning into the cab's row for the kernels. `steer` is how an autopilot works any kind of
handle: straight to the place on a self-lapping one, and by applying or releasing and then lapping on the others.
"""

import math
from typing import NamedTuple

from common.units import PSI
from msts.stock import AirSupply
from physics.controls import Control
from physics.levers import Band, Levers, engine_band, train_band
from physics.records import Row

_OVERCHARGE_BLEED_PAPS = 0.036 * PSI
_CLOSE = 0.02
_WIRE_ONLY = ("eponly", "epfullservice")


class _Choice(NamedTuple):
    position: float
    least: float
    most: float


class BrakeHandles:
    def __init__(self, cab: Row, levers: Levers, air: AirSupply, all_wired: bool) -> None:
        """`all_wired` is whether every braked car obeys the wire, so that the pipe can be left alone."""
        self._cab, self._levers, self._air, self._all_wired = cab, levers, air, all_wired
        self.minimum = air.min_reduction_pa / air.full_service_pa
        self._choices = {
            control: self._list_choices(control) for control in (Control.TRAIN_BRAKE, Control.ENGINE_BRAKE)
        }

    def band(self, control: Control, position: float) -> Band:
        state, x = self._levers[control].state(position)
        return train_band(state, x, self.minimum) if control == Control.TRAIN_BRAKE else engine_band(state, x)

    def post(self) -> None:
        cab, air = self._cab, self._air
        straight = self.band(Control.ENGINE_BRAKE, float(cab["engine_brake"]))
        cab["straight_least"], cab["straight_most"], cab["straight_speed"] = straight[1:4]
        state, x = self._levers[Control.TRAIN_BRAKE].state(float(cab["train_brake"]))
        band = train_band(state, x, self.minimum)
        least, most = (0.0, 0.0) if state in _WIRE_ONLY and self._all_wired else (band.least, band.most)
        top_pa = air.overcharge_pa if state == "overcharge" else air.pipe_pa
        cab["lowest_pa"] = max(top_pa - most * air.full_service_pa, 0.0)
        cab["highest_pa"] = max(top_pa - least * air.full_service_pa, 0.0) if least or not most else math.inf
        quick = state in ("fullquickrelease", "overcharge")
        cab["rise_paps"] = air.quick_paps if quick else air.release_paps * band.speed
        fall_paps = air.slow_paps if state == "slowservice" else air.application_paps * band.speed
        cab["fall_paps"] = fall_paps if least else _OVERCHARGE_BLEED_PAPS
        cab["prompt_pa"] = air.pipe_pa - air.min_reduction_pa if state == "slowservice" else math.inf
        cab["feeds"], cab["cut_out"] = state != "holdlapped", state == "neutralhandleoff"
        cab["venting"], cab["suppressing"] = state == "emergency", state == "suppression"
        if band.wire is not None:
            cab["ep_demand"] = band.wire

    def steer(self, control: Control, wanted: float, level: float, may_ease: bool) -> bool:
        """Moves a handle to bring the brake from `level` to `wanted`. Returns whether it must be looked at again."""
        choices = self._choices[control]
        releasing = next(choice for choice in choices if choice.most == 0)
        if wanted > 0 and not may_ease:
            wanted = max(wanted, level)
        resting = min(choices, key=lambda choice: self._miss(choice, level, wanted))
        passing = None
        if wanted <= 0:
            resting = releasing
        elif self._miss(resting, level, wanted) > _CLOSE:
            stronger = min((c for c in choices if c.least >= wanted), key=lambda c: c.least, default=None)
            can_hold = any(self._miss(choice, wanted, wanted) <= _CLOSE for choice in choices)
            passing = (releasing if level > wanted else stronger) if can_hold else None
        self._cab[control] = (passing or resting).position
        self.post()
        return passing is not None

    @staticmethod
    def _miss(choice: _Choice, level: float, wanted: float) -> float:
        """How far from `wanted` the brake would come to rest; of equals, the notch that says so most nearly."""
        rest = min(max(level, choice.least), choice.most)
        return abs(rest - wanted) + 1e-6 * min(abs(choice.least - wanted), 1.0)

    def _list_choices(self, control: Control) -> list[_Choice]:
        lever = self._levers[control]
        bands = {position: self.band(control, position) for position in lever.positions()}
        usable = [(position, band) for position, band in bands.items() if band.text not in ("Emergency", "Neutral")]
        # Fast notches come first, and overcharging last, so that they are the first or last to be picked.
        usable.sort(key=lambda each: (each[1].text == "Overcharge", -each[1].speed))
        return [_Choice(position, band.least, band.most) for position, band in usable]
