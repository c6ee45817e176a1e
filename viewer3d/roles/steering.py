"""How the player is moving and looking in one frame, whether by keys, mouse or gamepad."""

from collections.abc import Set
from typing import NamedTuple

from viewer3d.inputs import Sticks

TURN_RPS = 1.3
ZOOM_PER_CLICK = 1.12


class Steering(NamedTuple):
    real_s: float = 0.0
    held: Set[str] = frozenset()
    """Ids."""
    pace: float = 1.0
    drag: tuple[float, float] = (0.0, 0.0)
    scroll: float = 0.0
    sticks: Sticks = Sticks()

    def axis(self, negative: str, positive: str, stick: float = 0.0) -> float:
        """Seconds of movement at the usual speed."""
        return (((positive in self.held) - (negative in self.held)) * self.pace + stick) * self.real_s

    def turn_r(self, field_of_view_r: float) -> tuple[float, float]:
        """Right and up. A drag turns less when zoomed in."""
        right = self.axis("look.left", "look.right", 1.5 * self.sticks.look[0])
        up = self.axis("look.down", "look.up", self.sticks.look[1])
        by_drag = 2 * field_of_view_r
        return by_drag * self.drag[0] + TURN_RPS * right, by_drag * self.drag[1] + TURN_RPS * up
