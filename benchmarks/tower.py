"""The tower panel's frames on a crowded Roztocze in CPU time, updater and render together, with no drawing.

The signaller has the whole route, and chooses in turn the entrance that each train needs, which has every route from
there tried for deadlock. The simulator's own step is not counted.
"""

import gc
import os
from pathlib import Path

import numpy as np

from benchmarks.game import NO_DRAWING
from benchmarks.maps import crowded_console
from benchmarks.timing import Stopwatch
from benchmarks.unit import Result
from run.driving.painter import Painter
from run.driving.screens import Offscreen
from simulator.tower.commands import TakeControl
from simulator.tower.views import ReadTower

_FRAMES, _FPS = 80, 60
_CROWDING_S = 3600
"""Later the trains are in queues, which are quicker to put in order."""


def measure(content: Path, unit_s: float) -> list[Result]:
    os.environ.update(NO_DRAWING)
    console = crowded_console(content, _CROWDING_S)
    painter, stopwatch, costs_ms = Painter(screen := Offscreen(console.size)), Stopwatch(), []
    console.simulator.apply(TakeControl())
    console.game.host.toggle("tower")
    post = console.frame().game.host.viewer("tower").post
    trains = console.simulator.query(ReadTower()).trains
    stopwatch.time_methods(console.game, "handle_user_input", "prepare_frame")
    gc.freeze()  # As the game does once it has loaded.
    for train in (each for each in trains if each.want):
        post.show(train.want.area)
        painter.frame(console.frame().shown, None)  # The game drafts the diagram on another thread.
        stopwatch.take_ms()
        stopwatch.timed(post.attend)(train)
        for _ in range(_FRAMES):
            stopwatch.timed(painter.frame)(console.frame(1 / _FPS).shown, None)
            costs_ms.append(stopwatch.take_ms())
    screen.close()
    name = f"The panel with an entrance chosen: {len(trains)} trains"
    return [
        Result(f"{name}, mean", float(np.mean(costs_ms)), "ms"),
        Result(f"{name}, 99th percentile", float(np.percentile(costs_ms, 99)), "ms"),
        Result(f"{name}, longest", max(costs_ms), "ms", target=25),
    ]
