"""The cost of a cab in CPU time, on the updater and the render thread together, with the driver set to draw nothing.

The engine is working hard, so its needles move, with the wipers on and the pointer on a lever.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from benchmarks.unit import Result

_FRAMES, _FPS = 900, 60
_CABS = {"2D": False, "3D": True}


def frame_ms(engine: Path, demo: Path, *, is_solid: bool) -> float:
    from tests.viewer3d.cabs.bench import Bench, canvas

    bench, (screen, painter), spent_s = Bench(engine, demo, (960, 540)), canvas(), [0.0]

    def timed(work: Any) -> Any:
        def call(*arguments: Any) -> Any:
            began_s = time.thread_time()
            result = work(*arguments)
            spent_s[0] += time.thread_time() - began_s
            return result

        return call

    if is_solid:
        bench.cab.switch_kind()
    left, top, right, bottom = next(
        each.area for each in bench.wait(0.2).spots() if each.indicator.reading == "throttle"
    )
    bench.set(reverser=1, train_brake=0, engine_brake=0, throttle=1, wipers=1)
    painter.draw(bench.point(270 * (left + right), 270 * (top + bottom)).shown, screen.target())
    for name in ("work", "aim", "show"):
        setattr(bench.cab, name, timed(getattr(bench.cab, name)))
    for _ in range(_FRAMES):
        timed(painter.draw)(bench.frame(1 / _FPS).shown, screen.target())
    return 1000 * spent_s[0] / _FRAMES


def measure(content: Path, unit_s: float) -> list[Result]:
    """In a process of its own, since the driver reads its settings only once."""
    command, environment = [sys.executable, "-m", "benchmarks.cabs"], os.environ | {"GALLIUM_NOOP": "1"}
    costs_ms = json.loads(subprocess.run(command, env=environment, capture_output=True, check=True).stdout)
    return [
        Result(f"The demo's {name} cab in a frame", ms / (1000 * unit_s), "U", 0.0043) for name, ms in costs_ms.items()
    ]


if __name__ == "__main__":
    from demo.install import demo_folder
    from demo.standins import VEHICLES

    demo = demo_folder()
    engines = [demo / VEHICLES[kind] for kind in ("diesel", "electric", "steam")]
    worst = {name: max(frame_ms(each, demo, is_solid=solid) for each in engines) for name, solid in _CABS.items()}
    sys.stdout.write(json.dumps(worst))
