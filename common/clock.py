"""Real time and clock time.

Real seconds pass whatever the game does, and move the cameras. Clock seconds stop when the game is paused and run
fast when it is sped up; they move the simulator and everything in its world.
"""

from typing import NamedTuple

DAY_S = 86_400


class ElapsedTime(NamedTuple):
    real_s: float
    clock_s: float


def clock_text(clock_s: float) -> str:
    """Seconds since midnight as HH:MM:SS, wrapping at the end of the day."""
    minutes, seconds = divmod(int(clock_s) % DAY_S, 60)
    return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
