"""The yard view at St. Johnsbury with a train standing, through the command line: frames, start-up and memory.

The peer is TSRE5. "No drawing" is with `GALLIUM_NOOP=1`, and so is every figure for a frame but llvmpipe's.
"""

import shutil
import statistics
import tempfile
from pathlib import Path
from typing import Any

from benchmarks.game import NO_DRAWING, coal_train, drive, own_ms
from benchmarks.sound import frame_ms
from benchmarks.unit import Result

_YARD = ("--camera=-10935,14558,-70,190,-380,174,-6", "--no-hud")
_STARTS = 3


def measure(content: Path, unit_s: float) -> list[Result]:
    yard, unit_ms = [*coal_train(content), *_YARD], 1000 * unit_s
    velaro = [*coal_train(content)[:2], "--consist=Velaro Single", "--autopilot"]
    with tempfile.TemporaryDirectory() as home:
        drive(home, *yard, "--seconds=8")  # Builds the demo, and compiles the kernels and every shader.
        coldest = [_uncached(home, yard, {"MESA_SHADER_CACHE_DISABLE": "true"}) for _ in range(_STARTS)]
        cold = [_uncached(home, yard) for _ in range(_STARTS)]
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
    added_ms = own_ms(in_cab) - own_ms(outside) + frame_ms(20)
    return [
        Result("Render plus updater, no drawing", own_ms(bare) / unit_ms, "U", 0.029 / 2, 0.029),
        Result("The same on high", own_ms(high) / unit_ms, "U", 0.05),
        Result("The same on high at Zamość, with the HUD", own_ms(zamosc) / unit_ms, "U", 0.05),
        Result("Added by the Velaro's cab, the HUD and sound", added_ms / unit_ms, "U", 0.013),
        Result("A frame on llvmpipe, all threads", drawn["frames"]["process_cpu_ms"] / unit_ms, "U", 6.5 / 4, 6.5),
        Result("Start to first frame, empty cache", _load_s(cold), "s", 5, 3.4),
        Result("The same with no shaders cached by the driver either", _load_s(coldest), "s", 5),
        Result("Start to first frame, warm cache", _load_s(warm), "s", 3.4 / 2, 3.4),
        Result("Peak memory, all processes", max(run["peak_memory_mb"] for run in (*cold, drawn)), "MB", 800, 816),
    ]


def _uncached(home: str, arguments: list[str], env: dict[str, str] | None = None) -> dict[str, Any]:
    shutil.rmtree(Path(home, "cache", "content"))
    return drive(home, *arguments, env=env)


def _load_s(reports: list[dict[str, Any]]) -> float:
    return statistics.median(report["timing"]["load_s"] for report in reports)
