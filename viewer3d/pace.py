"""How fast the clock runs, and whether it is paused. Every kind of viewer keeps both here.

A simulator on another computer has one clock for all its viewers, and hands them a `Pace` of its own.
"""

SLOWEST_TIME, FASTEST_TIME = 0.25, 64.0


class Pace:
    is_shared = False
    """Others play by this clock too, so it does not wait while a card is read."""

    def __init__(self, speed: float = 1.0) -> None:
        self.speed, self.is_paused = speed, False

    def pause(self, on: bool) -> None:
        self.is_paused = on

    def set_speed(self, speed: float) -> str:
        """Returns what to tell the player."""
        self.speed = min(max(speed, SLOWEST_TIME), FASTEST_TIME)
        return f"Time runs at {self.speed:g}x"
