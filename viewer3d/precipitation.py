"""How rain and snow move past the eye.

The drops are a pattern that repeats every `_BOX_M` and that `drops.vert` makes up, so all that changes from frame to
frame is how far the pattern has moved, and how fast.
"""

import numpy as np

from common.arrays import F64, Records
from common.clock import ElapsedTime
from viewer3d.weather import Air

_BOX_M = 32.0
"""As in `drops.vert`."""
_RAIN_MPS, _SNOW_MPS = np.array([1.4, -8.0, 0.6]), np.array([0.7, -1.2, 0.3])
_FASTEST_MPS = 60.0
"""An eye that moves faster has jumped."""
_STEADYING_S = 0.2


class Precipitation:
    def __init__(self) -> None:
        self._fallen_m, self._eye_mps = np.zeros((2, 3)), np.zeros(3)
        self._eye: F64 | None = None

    def set_uniforms(self, block: Records, air: Air, eye: F64, elapsed: ElapsedTime) -> None:
        """Drops fall no faster when time is sped up, and hang in the air while it is paused."""
        falling_mps = np.array([_RAIN_MPS, _SNOW_MPS])
        self._fallen_m = (self._fallen_m + falling_mps * min(elapsed.clock_s, elapsed.real_s)) % _BOX_M
        if self._eye is not None and elapsed.clock_s > 0:
            moving_mps = (eye - self._eye) / max(elapsed.clock_s, elapsed.real_s)
            if moving_mps @ moving_mps < _FASTEST_MPS**2:
                self._eye_mps += (moving_mps - self._eye_mps) * min(elapsed.real_s / _STEADYING_S, 1.0)
        self._eye = eye
        block["drops_moved"][0, :, :3] = (self._fallen_m - eye) % _BOX_M
        block["drops_velocity"][0, :, :3] = falling_mps - self._eye_mps
        block["snow_share"] = air.snow / (air.rain + air.snow)
