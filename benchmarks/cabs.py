"""The cost of a cab in CPU time, on the updater and the render thread together, with the driver set to draw nothing.

The engine is working hard, so its needles move, with the wipers on and the pointer on a lever.
"""

import os
from pathlib import Path

from benchmarks.game import NO_DRAWING
from benchmarks.timing import Stopwatch
from benchmarks.unit import Result
from demo.install import demo_folder
from demo.standins import VEHICLES
from tests.viewer3d.cabs.bench import Bench, canvas

_FRAMES, _FPS = 900, 60
_CABS = {"2D": False, "3D": True}


def measure(content: Path, unit_s: float) -> list[Result]:
    os.environ.update(NO_DRAWING)
    demo = demo_folder()
    engines = [demo / VEHICLES[kind] for kind in ("diesel", "electric", "steam")]
    worst_ms = {name: max(_frame_ms(each, demo, is_solid=solid) for each in engines) for name, solid in _CABS.items()}
    return [
        Result(f"The demo's {name} cab in a frame", ms / (1000 * unit_s), "U", 0.0043) for name, ms in worst_ms.items()
    ]


def _frame_ms(engine: Path, demo: Path, *, is_solid: bool) -> float:
    bench, (screen, painter), stopwatch = Bench(engine, demo, (960, 540)), canvas(), Stopwatch()
    if is_solid:
        bench.cab.switch_kind()
    left, top, right, bottom = next(
        each.area for each in bench.wait(0.2).spots() if each.indicator.reading == "throttle"
    )
    bench.set(reverser=1, train_brake=0, engine_brake=0, throttle=1, wipers=1)
    painter.draw(bench.point(270 * (left + right), 270 * (top + bottom)).shown, screen.target())
    stopwatch.time_methods(bench.cab, "work", "aim", "show")
    for _ in range(_FRAMES):
        stopwatch.timed(painter.draw)(bench.frame(1 / _FPS).shown, screen.target())
    return stopwatch.take_ms() / _FRAMES
