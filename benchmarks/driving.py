"""An hour of driving with everything on: traffic, passengers, three airlines, the cab, sound and autosaves.

The game runs as a player's does, in a window, at a 60 Hz cap with `GALLIUM_NOOP=1`. It needs Xvfb and xdotool, and the
machine to itself. The sound is mixed and goes to no device.

Mesa's no-op driver never frees what it uploads for a uniform, so under it any program grows at every frame. The same
hour is therefore driven again, faster, with the drawing done.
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
_LEVEL, _HASTE = 1.05, 12
_AS_ON_A_CARD = ("--preset=high", "--size=1280x720")
_DRAWN = ("--preset=low", "--size=480x270", f"--time-speed={_HASTE}")


def drive(content: Path, home: str, seconds: float, *options: str, env: dict[str, str]) -> dict:
    run, report = [sys.executable, "-m", "run"], Path(home, "report.json")
    environment = env | home_in(home)
    career = ["career", "--new", "Hour", str(content / "ROUTES" / "Roztocze"), "--airlines=3"]
    with private_display() as display:
        for command in (["prepare"], career):
            display.start([*run, *command], env=environment, stdout=subprocess.DEVNULL).wait()
        command = [*run, "drive", *_START, "--fps=60", f"--report={report}"]
        game = display.start([*command, *options], env=environment, stdout=subprocess.DEVNULL)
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
        hour = drive(content, home, _HOUR_S, *_AS_ON_A_CARD, env=NO_DRAWING)
        assert any(Path(home).rglob("*.fpsave")), "nothing was saved"
    return results(hour, hastened(content))


def hastened(content: Path) -> dict:
    with tempfile.TemporaryDirectory() as home:
        return drive(content, home, _HOUR_S / _HASTE, *_DRAWN, env={})


def results(hour: dict, drawn: dict) -> list[Result]:
    frames = hour["frames"]
    return [
        Result("Distance driven", hour["player"]["distance_m"] / 1000, "km"),
        Result("Late frames", 100 * frames["late"] / frames["count"], "%", 0.1),
        Result("Longest frame", frames["interval_ms"]["max"], "ms", 50),
        Result("Memory, last quarter over the second, with the driver's leak", _growth(hour), "x", _LEVEL),
        Result(f"The same on llvmpipe, at {_HASTE} times the speed", _growth(drawn), "x", _LEVEL),
    ]


def _growth(report: dict) -> float:
    memory_mb = report["memory_mb"]
    quarter = len(memory_mb) // 4
    return statistics.mean(memory_mb[-quarter:]) / statistics.mean(memory_mb[quarter : 2 * quarter])
