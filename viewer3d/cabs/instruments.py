"""Keeps a cab's indicators up to date: reads the simulator ten times a second, and moves needles in between."""

import math
from collections.abc import Sequence

from msts.cab import CabControl, Digital, Frames
from msts.stock import Engine
from physics.controls import Control
from simulator.queries import Ask, ReadInstruments
from viewer3d.cabs.indicator import Indicator
from viewer3d.cabs.meanings import Measure, combination_of, derived
from viewer3d.moment import Moment

_STALE_S = 0.12
_NEEDLE_LAG_S, _LEVER_LAG_S = 0.16, 0.07
_SETTLED = 2e-4
_WIPE_S = 2.0


class Instruments:
    def __init__(self, controls: Sequence[CabControl], engine: Engine, ask: Ask, *, solid: bool) -> None:
        self.indicators = [Indicator(control, engine.max_current_a, between_frames=solid) for control in controls]
        self.combination = combination_of(engine)
        self.readings: dict[str, float] = {}
        self._ask = ask
        self._wipers = [each for each in self.indicators if each.measure == Measure.SWEEP]
        self._lags = {each: _lag_s(each, solid) for each in self.indicators if each not in self._wipers}
        self._wiped = dict.fromkeys(self._wipers, 0.0)
        self._moving: list[Indicator] = []
        self._handles: object = None
        self._now_s = self._stale_at_s = 0.0

    def update(self, moment: Moment) -> set[Indicator]:
        """Returns those that may look different. The simulator makes new handles after every command."""
        real_s = moment.elapsed.real_s if self.readings else math.inf
        self._now_s += moment.elapsed.real_s
        changed: set[Indicator] = set()
        if moment.snapshot.cab.handles is not self._handles or self._now_s >= self._stale_at_s:
            self._handles, self._stale_at_s = moment.snapshot.cab.handles, self._now_s + _STALE_S
            changed = self._read(moment.stance.car)
        for each in self._moving:
            lag_s, gap = self._lags[each], each.target - each.position
            is_there = not lag_s or abs(gap) < _SETTLED
            each.position = each.target - (0.0 if is_there else gap * math.exp(-real_s / lag_s))
        changed.update(self._moving, filter(lambda each: self._wipe(each, moment.elapsed.clock_s), self._wipers))
        self._moving = [each for each in self._moving if each.position != each.target]
        return changed

    def _read(self, car: int) -> set[Indicator]:
        if readings := self._ask(ReadInstruments(car)):
            self.readings = readings | derived(readings, self.combination)
        changed = set()
        for each in self._lags:
            was = each.text
            each.read(self.readings, self._now_s)
            if each.text != was:
                changed.add(each)
        self._moving = [each for each in self._lags if each.position != each.target]
        return changed

    def _wipe(self, wiper: Indicator, clock_s: float) -> bool:
        """Switched off, it finishes its stroke."""
        wiper.value = self.readings.get(Control.WIPERS, 0.0)
        if not (wiper.value or self._wiped[wiper]):
            return False
        cycle_s = wiper.control.cycle_s if isinstance(wiper.control, Frames) else _WIPE_S
        phase = self._wiped[wiper] + clock_s / cycle_s
        self._wiped[wiper] = phase = phase % 1 if wiper.value else phase * (phase < 1)
        wiper.position = wiper.last * (1 - math.cos(math.tau * phase)) / 2
        return True


def _lag_s(indicator: Indicator, solid: bool) -> float:
    """A hand of a clock would otherwise swing back through the whole dial at twelve."""
    if indicator.measure == Measure.TIME or isinstance(indicator.control, Digital):
        return 0.0
    if isinstance(indicator.control, Frames):
        return _LEVER_LAG_S * (solid and indicator.meaning.control is not None)
    return _NEEDLE_LAG_S
