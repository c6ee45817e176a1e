"""How dark it is in the cab, and so which of its pictures to show and how much to darken the day's."""

from collections.abc import Sequence

from viewer3d.cabs.sources import Light
from viewer3d.moment import Moment

_NIGHT, _LAMPLIGHT = (0.2, 0.22, 0.29), (0.88, 0.78, 0.6)
_DARK_BELOW = 0.3
"""Of full daylight."""
_TUNNEL_MOUTH_S = 0.6


class CabLighting:
    def __init__(self) -> None:
        self.colour = (1.0, 1.0, 1.0)
        """What falls on pictures that were painted for the day."""
        self.lamp = 0.0
        self._light = Light.DAY
        self._covered: float | None = None

    def update(self, moment: Moment) -> None:
        doings = moment.train.doings
        covered, self.lamp = (
            float(doings["in_tunnel"][moment.stance.car]),
            float(doings["cab_light"][moment.snapshot.cab.car]),
        )
        step = moment.elapsed.real_s / _TUNNEL_MOUTH_S
        was = covered if self._covered is None else self._covered
        self._covered = min(max(covered, was - step), was + step)
        daylight = moment.ambience.daylight * (1 - self._covered)
        red, green, blue = (each + (1 - each) * daylight for each in (_LAMPLIGHT if self.lamp else _NIGHT))
        self.colour = red, green, blue
        self._light = Light.DAY if daylight > _DARK_BELOW else Light.CAB_LIGHT if self.lamp else Light.NIGHT

    def best_of(self, lights: Sequence[Light]) -> Light:
        return self._light if self._light in lights else Light.DAY
