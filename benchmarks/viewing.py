"""The yard view at St. Johnsbury with a train standing, through the command line: frames, start-up and memory.

The peer is TSRE5. With `GALLIUM_NOOP=1` Mesa draws nothing, which leaves the program's own cost, as on a graphics card.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from benchmarks.sound import frame_ms
from benchmarks.unit import Result

NO_DRAWING = {"GALLIUM_NOOP": "1"}
_YARD = ("--camera=-10935,14558,-70,190,-380,174,-6", "--no-hud")
_STARTS = 3


def coal_train(content: Path) -> list[str]:
    return [str(content / "ROUTES" / "stjlc"), "--path=path51", "--consist=Coal 50"]


def drive(home: str, *arguments: str, env: dict[str, str] | None = None) -> dict[str, Any]:
    """The report of one run with no window."""
    report = Path(home, "report.json")
    command = [sys.executable, "-m", "run", "drive", "--offscreen", "--preset=low", "--size=1280x720", *arguments]
    environment = os.environ | {"FOOTPLATE_HOME": home, "PYTHONDONTWRITEBYTECODE": ""} | (env or {})
    subprocess.run([*command, f"--report={report}"], env=environment, check=True, capture_output=True)
    return json.loads(report.read_text(encoding="utf-8"))


def measure(content: Path, unit_s: float) -> list[Result]:
    yard, unit_ms = [*coal_train(content), *_YARD], 1000 * unit_s
    velaro = [*coal_train(content)[:2], "--consist=Velaro Single", "--autopilot"]
    with tempfile.TemporaryDirectory() as home:
        drive(home, *yard)  # Builds the demo and compiles the kernels.
        cold = []
        for _ in range(_STARTS):
            shutil.rmtree(Path(home, "cache", "content"))
            cold.append(drive(home, *yard))
        warm = [drive(home, *yard) for _ in range(_STARTS)]
        drawn = drive(home, *yard, "--seconds=8", "--fps=0")
        bare = drive(home, *yard, "--seconds=8", "--fps=60", env=NO_DRAWING)["frames"]
        outside, in_cab, high, zamosc = (
            drive(home, *start, "--seconds=8", "--fps=60", env=NO_DRAWING)["frames"]
            for start in (
                (*velaro, "--role=2", "--no-hud"),
                velaro,
                (*yard, "--preset=high"),
                (str(content / "ROUTES" / "Roztocze"), "--from=Zamosc", "--to=Zawada", "--role=2", "--preset=high"),
            )
        )
    added_ms = _own_ms(in_cab) - _own_ms(outside) + frame_ms(20)
    return [
        Result("Render plus updater, no drawing", _own_ms(bare) / unit_ms, "U", 0.029, 0.029),
        Result("The same on high", _own_ms(high) / unit_ms, "U", 0.05),
        Result("The same on high at Zamość, with the HUD", _own_ms(zamosc) / unit_ms, "U", 0.05),
        Result("Added by the Velaro's cab, the HUD and sound", added_ms / unit_ms, "U", 0.013),
        Result("A frame on llvmpipe, all threads", drawn["frames"]["process_cpu_ms"] / unit_ms, "U", 6.5 / 4, 6.5),
        Result("Start to first frame, empty cache", _load_s(cold), "s", 5, 3.4),
        Result("Start to first frame, warm cache", _load_s(warm), "s", 3.4 / 2, 3.4),
        Result("Peak memory, all processes", max(run["peak_memory_mb"] for run in (*cold, drawn)), "MB", 800, 816),
    ]


def _own_ms(frames: dict[str, Any]) -> float:
    return frames["render_cpu_ms"]["median"] + frames["updater_cpu_ms"]["median"]


def _load_s(reports: list[dict[str, Any]]) -> float:
    return statistics.median(report["timing"]["load_s"] for report in reports)
