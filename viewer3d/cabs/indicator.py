"""One control of a cab as it stands now: its value in its own units, how far it has moved, and what it says.

Flat and solid cabs share this. `position` runs from 0 to 1, except on `Frames`, where it counts frames.
"""

import math
from bisect import bisect_right

import numpy as np

from common.clock import clock_text
from msts.cab import WHITE, Action, CabControl, Colour, Digital, Firebox, Frames, Gauge
from viewer3d.cabs.meanings import IN_OTHER_UNITS, UNITS, Manner, Measure, Unit, meaning_of

_LINE_VOLTAGES_V = (600, 750, 1500, 3000, 15_000, 25_000, 50_000)
_NEAR = 1e-5
_FLASH_S = 0.75
_FULL_FIREBOX = 2.0
"""In good fires."""
_ALL_FRAMES_NUMBERED_BELOW = 65_536
_WORKED = (Action.LEVER, Action.TWO_STATE, Action.TRI_STATE, Action.MULTI_STATE, Action.COMBINED)


class Indicator:
    def __init__(self, control: CabControl, max_current_a: float = 0.0, *, between_frames: bool = False) -> None:
        """With `between_frames`, a lever may stand part of the way from one frame to the next."""
        self.control, self.meaning = control, meaning_of(control.shows)
        self.reading, self.measure = self.meaning.reading, self.meaning.measure
        named = UNITS.get(control.units)
        if named and (other := IN_OTHER_UNITS.get(self.reading)) and other[1] == named.measure:
            self.reading, self.measure = other
        units = (unit for unit in (named, *UNITS.values()) if unit and unit.measure == self.measure)
        self.unit = next(units, Unit(self.measure, 1.0, ""))
        self._factor = self._full_value(max_current_a) / self.unit.size
        self._table = frame_table(control) if isinstance(control, Frames) else []
        self._values = [value for value, _ in self._table]
        self._between_frames = between_frames
        self.last = max(control.grid[0] - 1, int(between_frames)) if isinstance(control, Frames) else 1
        """The greatest position."""
        self.value = self.target = self.position = 0.0
        self.text = ""
        """What a digital display shows."""

    @property
    def manner(self) -> Manner:
        control, manner = self.control, self.meaning.manner
        if isinstance(control, Frames):
            latches = control.shows == "BELL" and control.style == "ONOFF"
            return Manner.TOGGLE if latches else manner if control.mouse or control.action in _WORKED else Manner.NONE
        return manner if control.shows == "FIREBOX" else Manner.NONE

    def read(self, readings: dict[str, float], real_s: float) -> None:
        control, value = self.control, readings.get(self.reading, 0.0) * self._factor
        self.value = value = math.ceil(value) if self.measure == Measure.STATE else value
        if isinstance(control, Digital):
            self.text = _time(control, value) if self.measure == Measure.TIME else _figures(control, value)
        elif isinstance(control, Frames):
            frame = self._frame(control, value)
            self.target = 0 if frame in control.flashing and real_s / _FLASH_S % 2 > 1 else frame
        else:
            self.target = self.share(value / _FULL_FIREBOX if isinstance(control, Firebox) else value)

    def share(self, value: float) -> float:
        low, high = self.control.scale
        return min(max((value - low) / (high - low), 0.0), 1.0) if high != low else 0.0

    def colour(self) -> Colour:
        control = self.control
        if not isinstance(control, Gauge | Digital):
            return WHITE
        colours = (self.value < 0 and control.negative) or control.positive
        if not colours:
            return WHITE
        return colours.second if colours.beyond is not None and abs(self.value) > abs(colours.beyond) else colours.first

    def words(self) -> str:
        """Its value, for a label."""
        if self.measure in (Measure.STATE, Measure.SWEEP):
            return self.meaning.words[min(max(int(self.value), 0), len(self.meaning.words) - 1)]
        if self.measure == Measure.SHARE:
            return f"{self.value / self._factor:.0%}"
        span = abs(self.control.scale[1] - self.control.scale[0])
        return f"{self.value:z,.{2 if 0 < span < 3 else 1 if 0 < span < 35 else 0}f} {self.unit.symbol}"

    def _full_value(self, max_current_a: float) -> float:
        """What a reading of 1 stands for. Some files count a handle in percent or in notches."""
        control = self.control
        marks = control.values if isinstance(control, Frames) and len(control.values) > 1 else control.scale
        top = max(map(abs, marks))
        if self.measure == Measure.CURRENT:
            return max_current_a or top * self.unit.size
        if self.measure == Measure.VOLTAGE:
            return max((each for each in _LINE_VOLTAGES_V if each <= top * self.unit.size), default=25_000)
        if self.measure == Measure.SHARE and top > 1.5:
            return 100.0 if 20 < top <= 100 else top
        return 1.0

    def _frame(self, control: Frames, value: float) -> float:
        if self.measure == Measure.STATE and control.action != Action.DISPLAY:
            return min(max(value, 0), self.last)
        if not self._table:
            share = self.share(value)
            return share * self.last if self._between_frames else min(int(share * (self.last + 1)), self.last)
        if self._between_frames and control.action != Action.DISPLAY:
            return float(np.interp(value, self._values, [frame for _, frame in self._table]))
        return self._table[max(bisect_right(self._values, value + _NEAR) - 1, 0)][1]


def frame_table(control: Frames) -> list[tuple[float, int]]:
    """Each frame with the value from which it shows, in order of value. Empty if frames just share out the scale."""
    count, (low, high) = control.grid[0], control.scale
    if control.action == Action.DISPLAY:
        return sorted({value: frame for frame, value in enumerate(control.values[:count])}.items())
    positions = control.positions or tuple(range(len(control.values)))
    if len(control.values) > 1 and len(positions) == len(control.values):
        listed = _listed_frames(positions, control.values, count)
        last = max(listed)
        if last < count - 1 and listed[min(listed)] < listed[last] < high:
            listed[count - 1] = high
    elif control.action in (Action.LEVER, Action.COMBINED) and count > 1 and low != high:
        listed = {0: low, count - 1: high}
    else:
        return []
    frames = range(min(listed), max(listed) + 1)
    values = np.interp(frames, sorted(listed), [listed[frame] for frame in sorted(listed)]).tolist()
    return sorted(dict(zip(reversed(values), reversed(frames), strict=True)).items())


def _listed_frames(positions: tuple[int, ...], values: tuple[float, ...], count: int) -> dict[int, float]:
    if max(positions) >= _ALL_FRAMES_NUMBERED_BELOW:
        positions = tuple(range(len(positions)))
    least = min(*positions, 0)
    listed: dict[int, float] = {}
    for position, value in zip(positions, values, strict=True):
        listed.setdefault(min(position - least, count - 1), value)
    return listed


def _figures(control: Digital, value: float) -> str:
    low, high = control.scale
    value = min(max(value, low), high) if low < high else value
    decimals = control.decimals + (abs(value) < control.finer_below)
    width = control.leading_zeros + 1 + (decimals and decimals + 1) + (round(value, decimals) < 0)
    return f"{value:z0{width}.{decimals}f}"


def _time(control: Digital, clock_s: float) -> str:
    text = clock_text(clock_s)[: None if control.decimals else 5]
    return f"{(int(text[:2]) - 1) % 12 + 1:02}{text[2:]}" if control.style == "12HOUR" else text
