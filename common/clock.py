"""Real time and clock time.

Real seconds pass whatever the game does, and move the cameras. Clock seconds stop when the game is paused and run
fast when it is sped up; they move the simulator and everything in its world.
"""

import re
from typing import NamedTuple

from common.errors import UsageError

DAY_S = 86_400


class ElapsedTime(NamedTuple):
    real_s: float
    clock_s: float


def clock_text(clock_s: float) -> str:
    """Seconds since midnight as HH:MM:SS, wrapping at the end of the day."""
    minutes, seconds = divmod(int(clock_s) % DAY_S, 60)
    return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"


def hour_and_minute(clock_s: float) -> str:
    """As HH:MM."""
    return clock_text(clock_s)[:5]


def typed_clock_s(text: str) -> int:
    found = re.fullmatch(r"([01]?[0-9]|2[0-3]):([0-5][0-9])(?::([0-5][0-9]))?", text.strip())
    if not found:
        raise UsageError(f'"{text[:40]}" is not a time of day. Give it as HH:MM, from 00:00 to 23:59.')
    hours, minutes, seconds = map(int, found.groups("0"))
    return 3600 * hours + 60 * minutes + seconds
