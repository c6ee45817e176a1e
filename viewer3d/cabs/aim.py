"""Where the eye is in a cab, and which way it looks."""

import math
from typing import NamedTuple


class Aim(NamedTuple):
    """In the car's own frame."""

    eye_m: tuple[float, float, float]
    yaw_r: float
    pitch_r: float
    field_of_view_r: float

    def turned_round(self) -> "Aim":
        """The same place at the car's other end."""
        x_m, y_m, z_m = self.eye_m
        return self._replace(eye_m=(-x_m, y_m, -z_m), yaw_r=self.yaw_r + math.pi)


def faces_the_rear(yaw_deg: float) -> bool:
    return math.cos(math.radians(yaw_deg)) < 0
