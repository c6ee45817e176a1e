"""An hour of driving with everything on: traffic, passengers, three airlines, the cab, sound and autosaves.

The game runs as a player's does, in a window, at a 60 Hz cap with `GALLIUM_NOOP=1`. It needs Xvfb and xdotool, and the
machine to itself. The sound is mixed and goes to no device.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.game import NO_DRAWING, home_in, read_report
from benchmarks.unit import Result
from tests.display import private_display

_HOUR_S = 3600.0
_START = ("--career=Hour", "--from=Rejowiec Fabryczny", "--to=Belzec", "--time=07:00", "--living-world", "--autopilot")
_CLOCK_S = 7 * 3600
_LOADING_S = 15
_LEVEL = 1.05
_AS_ON_A_CARD = ("--preset=high", "--size=1280x720")
_NO_DRIVER_THREAD = {"GALLIUM_THREAD": "0"}
"""With its thread, Mesa's no-op driver never frees the constants that it uploads, which would count as ours."""


def drive(content: Path, home: str, seconds: float) -> dict:
    run, report = [sys.executable, "-m", "run"], Path(home, "report.json")
    environment = NO_DRAWING | _NO_DRIVER_THREAD | home_in(home)
    career = ["career", "--new", "Hour", str(content / "ROUTES" / "Roztocze"), "--airlines=3"]
    with private_display() as display:
        for command in (["prepare"], career):
            display.start([*run, *command], env=environment, stdout=subprocess.DEVNULL).wait()
        command = [*run, "drive", *_START, *_AS_ON_A_CARD, "--fps=60", f"--report={report}"]
        game = display.start(command, env=environment, stdout=subprocess.DEVNULL)
        window = display.find_window("^Footplate", game)
        time.sleep(_LOADING_S)
        display.keys(window, "Return")  # Closes the briefing.
        time.sleep(seconds)
        display.keys(window, "ctrl+q")
        game.wait(60)
    result = read_report(report)
    assert result["clock_s"] - _CLOCK_S > 0.98 * seconds, "the game stood paused"
    assert result["passengers"]["born"] and result["trains"]["started"] > 1, "the railway was empty"
    return result


def measure(content: Path, unit_s: float) -> list[Result]:
    with tempfile.TemporaryDirectory() as home:
        hour = drive(content, home, _HOUR_S)
        assert any(Path(home).rglob("*.fpsave")), "nothing was saved"
    frames, memory_mb = hour["frames"], hour["memory_mb"]
    quarter = len(memory_mb) // 4
    second_mb, last_mb = statistics.mean(memory_mb[quarter : 2 * quarter]), statistics.mean(memory_mb[-quarter:])
    return [
        Result("Distance driven", hour["player"]["distance_m"] / 1000, "km"),
        Result("Late frames", 100 * frames["late"] / frames["count"], "%", 0.1),
        Result("Longest frame", frames["interval_ms"]["max"], "ms", 50),
        Result("Memory, all processes, in the second quarter", second_mb, "MB"),
        Result("The last quarter over the second", last_mb / second_mb, "x", _LEVEL),
    ]
