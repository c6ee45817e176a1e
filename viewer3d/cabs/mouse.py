"""Works a cab's controls by mouse: drag a lever, click a switch, hold a button, or turn the wheel over any of them.

A control keeps the mouse from the press to the release, wherever the pointer goes meanwhile.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from physics.controls import Control
from simulator.commands import Command, EmergencyBrake, MoveControl, ReleaseControl, SetControl, ToggleControl
from viewer3d.cabs.cab_frame import Point
from viewer3d.cabs.instruments import Instruments
from viewer3d.cabs.meanings import Combination, Manner, Measure
from viewer3d.cabs.spots import Spot
from viewer3d.inputs import Inputs

_SLACK = 0.015
"""Of a lever's travel. It keeps a trembling hand from rattling the lever between two notches."""
_NEUTRAL = 0.05
"""To either side of the middle of a handle that works two ways."""
_MARGIN = 0.006
_MOST_CLICKS = 5


@dataclass
class _Grip:
    spot: Spot
    from_at: Point
    start: float
    """The reading as it was taken hold of."""
    reached: float
    moved: float = 0.0
    """Share of its travel."""


class Mouse:
    def __init__(self) -> None:
        self.over: list[Spot] = []
        """What the pointer is on or holds: one control, or the needles that share a dial."""
        self._grip: _Grip | None = None
        self._was_down = False
        self._wheel = 0.0

    @property
    def is_working(self) -> bool:
        """The pointer is on a control that can be worked, or holds one."""
        return bool(self.over) and self.over[0].indicator.manner != Manner.NONE

    def work(self, inputs: Inputs, spots: Sequence[Spot], instruments: Instruments | None) -> list[Command]:
        """With no `instruments`, the player is not in a cab."""
        pointer, was_down = inputs.pointer, self._was_down
        self._was_down = bool(pointer and pointer.is_down)
        if not (pointer and instruments):
            self.over = []
            return self._let_go(None)
        at = pointer.at[0] * inputs.aspect, pointer.at[1]
        if self._grip:
            return _drag(self._grip, at, instruments.combination) + ([] if pointer.is_down else self._let_go(at))
        self.over = [] if was_down and pointer.is_down else spots_at(spots, at)
        if not self.is_working:
            return []
        spot = self.over[0]
        if pointer.is_down:
            reading = instruments.readings.get(spot.indicator.reading, 0.0)
            self._grip = _Grip(spot, at, reading, reading)
            return _press(spot)
        self._wheel += inputs.scroll
        clicks, self._wheel = int(self._wheel), self._wheel - int(self._wheel)
        return _step(spot, 1 if clicks > 0 else -1) * min(abs(clicks), _MOST_CLICKS)

    def _let_go(self, at: Point | None) -> list[Command]:
        grip, self._grip = self._grip, None
        if not grip or not (control := grip.spot.indicator.meaning.control):
            return []
        if grip.spot.indicator.manner == Manner.HOLD:
            return [ReleaseControl(control)]
        return _click(grip) if at and grip.spot.indicator.manner == Manner.STEP and not grip.moved else []


def spots_at(spots: Sequence[Spot], at: Point) -> list[Spot]:
    """What can be worked comes before what can only be read, and then whichever has its middle nearest."""
    x, y = at
    under = [
        spot
        for spot in spots
        if spot.area[0] - _MARGIN <= x <= spot.area[2] + _MARGIN
        and spot.area[1] - _MARGIN <= y <= spot.area[3] + _MARGIN
        and spot.indicator.measure != Measure.SWEEP
    ]
    under.sort(key=lambda spot: (spot.indicator.manner == Manner.NONE, _off_middle(spot, at)))
    if not under or under[0].indicator.manner != Manner.NONE:
        return under[:1]
    return [spot for spot in under if _off_middle(spot, _middle(under[0])) < 0.15]


def _middle(spot: Spot) -> Point:
    return (spot.area[0] + spot.area[2]) / 2, (spot.area[1] + spot.area[3]) / 2


def _off_middle(spot: Spot, at: Point) -> float:
    """About 0.5 at its edge."""
    (left, top, right, bottom), (x, y) = spot.area, _middle(spot)
    return max(abs(at[0] - x) / (abs(right - left) + _MARGIN), abs(at[1] - y) / (abs(bottom - top) + _MARGIN))


def _along(spot: Spot, start: Point, end: Point) -> float:
    across, down = spot.travel
    return ((end[0] - start[0]) * across + (end[1] - start[1]) * down) / (across**2 + down**2)


def _press(spot: Spot) -> list[Command]:
    manner, control = spot.indicator.manner, spot.indicator.meaning.control
    if not control:
        return [EmergencyBrake()]
    return [MoveControl(control, 1)] if manner == Manner.HOLD else [ToggleControl(control)] * (manner == Manner.TOGGLE)


def _step(spot: Spot, direction: int) -> list[Command]:
    manner, control = spot.indicator.manner, spot.indicator.meaning.control
    if not control or manner == Manner.HOLD:
        return []
    if manner == Manner.TOGGLE:
        return [SetControl(control, float(direction > 0))]
    return [MoveControl(control, direction), ReleaseControl(control)]


def _click(grip: _Grip) -> list[Command]:
    """A switch of several positions goes one towards the side that was clicked, or back if it is at that end."""
    upwards = _along(grip.spot, _middle(grip.spot), grip.from_at) >= 0
    return _step(grip.spot, 1 if grip.start <= 0 or (upwards and grip.start < grip.spot.indicator.last) else -1)


def _drag(grip: _Grip, at: Point, combination: Combination) -> list[Command]:
    manner, control = grip.spot.indicator.manner, grip.spot.indicator.meaning.control
    along, slack = _along(grip.spot, grip.from_at, at), _SLACK * (4 if manner == Manner.STEP else 1)
    grip.moved = min(max(grip.moved, along - slack), along + slack)
    if not (control and grip.moved) or manner not in (Manner.SLIDE, Manner.STEP, Manner.COMBINED):
        return []
    was, grip.reached = grip.reached, _dragged_to(grip, combination)
    if grip.reached == was:
        return []
    if manner != Manner.COMBINED:
        return [SetControl(control, grip.reached - (manner == Manner.STEP and control == Control.REVERSER))]
    # Whichever goes off moves first, or the interlock would hold the other.
    handles = Control.THROTTLE, combination.brake
    moves = zip(combination.settings(grip.reached), combination.settings(was), handles, strict=True)
    return [SetControl(handle, now) for now, before, handle in sorted(moves) if now != before]


def _dragged_to(grip: _Grip, combination: Combination) -> float:
    """As a reading."""
    indicator = grip.spot.indicator
    if indicator.manner == Manner.STEP:
        last = max(indicator.last, 2)
        return float(min(max(round(grip.start + grip.moved * last), 0), last))
    bottom = -1.0 if indicator.meaning.control == Control.REVERSER else 0.0
    value = round(min(max(grip.start + grip.moved * (1 - bottom), bottom), 1.0), 2)
    middle = combination.split if indicator.manner == Manner.COMBINED else 0.0 if bottom else value
    return middle if abs(value - middle) < _NEUTRAL else value
