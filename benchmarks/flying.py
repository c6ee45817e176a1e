"""Streaming: the camera flies west from St. Johnsbury at 200 km/h to where the scenery ends, at a 60 Hz cap.

It runs in real time, so it takes some minutes, and it needs the machine to itself.
"""

import statistics
import tempfile
from pathlib import Path

from benchmarks.game import NO_DRAWING, coal_train, drive
from benchmarks.unit import Result

_SCENERY_KM = 27
_SPEED_KMH = 200


def measure(content: Path, unit_s: float) -> list[Result]:
    flight = f"--fly={_SPEED_KMH}", f"--seconds={3600 * _SCENERY_KM / _SPEED_KMH}", "--fps=60"
    with tempfile.TemporaryDirectory() as home:
        drive(home, env=NO_DRAWING)  # Builds the demo and compiles the kernels.
        report = drive(home, *coal_train(content), *flight, env=NO_DRAWING)
    frames, memory_mb = report["frames"], report["memory_mb"]
    third = len(memory_mb) // 3
    first, middle, last = (statistics.mean(memory_mb[part * third :][:third]) for part in range(3))
    return [
        Result("Late frames", 100 * frames["late"] / frames["count"], "%", 0.5),
        Result("Longest frame", frames["interval_ms"]["max"], "ms"),
        Result("Peak memory, all processes", report["peak_memory_mb"], "MB", 800),
        Result("Memory, middle third over first, as spare buffers build up", middle / first, "x"),
        Result("Memory, last third over middle", last / middle, "x", 1.05),
    ]
