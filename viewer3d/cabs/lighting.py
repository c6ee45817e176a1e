"""How dark it is in the cab, and so which of its pictures to show and how much to darken the day's."""

from collections.abc import Sequence

from viewer3d.cabs.sources import Light
from viewer3d.moment import Moment

_NIGHT, _LAMPLIGHT = (0.2, 0.22, 0.29), (0.88, 0.78, 0.6)
_DARK_BELOW = 0.3
"""Of full daylight."""


class CabLighting:
    def __init__(self) -> None:
        self.colour = (1.0, 1.0, 1.0)
        """What falls on pictures that were painted for the day."""
        self.lamp = 0.0
        self._light = Light.DAY

    def update(self, moment: Moment) -> None:
        self.lamp = float(moment.train.doings["cab_light"][moment.snapshot.cab.car])
        daylight = moment.ambience.daylight * (1 - moment.cover.underground)
        red, green, blue = (each + (1 - each) * daylight for each in (_LAMPLIGHT if self.lamp else _NIGHT))
        self.colour = red, green, blue
        self._light = Light.DAY if daylight > _DARK_BELOW else Light.CAB_LIGHT if self.lamp else Light.NIGHT

    def best_of(self, lights: Sequence[Light]) -> Light:
        return self._light if self._light in lights else Light.DAY
