"""How long the player has waited for this process: what a report gives as `load_s`."""

import sys
import time

import psutil

_waited_s = 0.0


def restart_clock() -> None:
    """For a game that was started ahead, when it is told what to drive."""
    global _waited_s
    _waited_s += process_age_s()


def process_age_s() -> float:
    """Real seconds since this process started, or since `restart_clock`."""
    started_s = psutil.Process().create_time() + _waited_s
    if sys.platform == "linux":  # There the time of boot, which `started_s` includes, is known only to the second.
        return time.clock_gettime(time.CLOCK_BOOTTIME) - (started_s - psutil.boot_time())
    return time.time() - started_s
