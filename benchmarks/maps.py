"""The cost of the map of all Roztocze in CPU time, updater and render together, with the driver set to draw nothing.

It counts all that the map adds to a frame, its questions to the simulator included, but not the simulator's own step.
The trains are those of a generated day, far more than the real timetables have. At each scale the map is dragged to
and fro over the largest station, with a train's card open.
"""

import gc
import math
import os
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.game import NO_DRAWING
from benchmarks.railway import generated
from benchmarks.timing import Stopwatch
from benchmarks.unit import Result
from run.driving.painter import Painter
from run.driving.screens import Offscreen
from simulator.commands import SetAutopilot
from simulator.simulator import Simulator
from tests.viewer3d.flat.console import Console

_TARGET_MS = 2.0
_CROWDING_S = 8 * 3600
_FRAMES, _FPS = 120, 60
_SCALES = {"at 5 km": 0.02, "at 2 km": 0.07, "at 500 m": 0.2, "at 200 m": 0.7, "at 50 m": 2.5}
"""Points to the metre, by the length of the scale bar."""


def measure(content: Path, unit_s: float) -> list[Result]:
    os.environ.update(NO_DRAWING)
    console = crowded_console(content, _CROWDING_S)
    count = len(console.map.traffic.trains)
    costs_ms = _frame_costs_ms(console)
    every_ms = np.concatenate(list(costs_ms.values()))
    figures = {"mean": every_ms.mean(), "99th percentile": np.percentile(every_ms, 99)}
    figures |= {name: np.mean(each_ms) for name, each_ms in costs_ms.items()}
    return [
        Result(f"The map in a frame: {count} trains, {name}", float(ms), "ms", _TARGET_MS)
        for name, ms in figures.items()
    ]


def crowded_console(content: Path, after_s: float) -> Console:
    console = Console(str(content / "ROUTES" / "Roztocze"), activity="test Rejowiec - Zamosc")
    crowded = generated(console.start, 2500, 1, stations=7)
    console.simulator = Simulator(crowded)
    console.simulator.apply(SetAutopilot(True))
    console.simulator.update(after_s)
    console.reopen(simulator=console.simulator, scenario=crowded)
    return console


def _frame_costs_ms(console: Console) -> dict[str, list[float]]:
    painter, stopwatch = Painter(screen := Offscreen(console.size)), Stopwatch()

    def each_ms(move: Callable[[int], object]) -> list[float]:
        costs_ms = []
        stopwatch.take_ms()
        for frame in range(_FRAMES):
            move(frame)
            stopwatch.timed(painter.frame)(console.shown, None)
            costs_ms.append(stopwatch.take_ms())
        return costs_ms

    def drag(frame: int) -> None:
        console.point(500, 400, is_down=True, left_drag=(0.015 * math.cos(2 * math.pi * frame / _FRAMES), 0.0))

    stopwatch.time_methods(console.game, "handle_user_input", "prepare_frame")
    gc.freeze()  # As the game does once it has loaded.
    console.tap("End", "Home").painted(painter)
    costs_ms = {"all of it, under the pointer": each_ms(lambda frame: console.point(300 + 5 * frame, 400))}
    station = console.map.atlas.rails.world_point(console.map.atlas.station_points[0])[::2]
    for name, pt_per_m in _SCALES.items():
        console.map.view.look_at(station, pt_per_m)
        costs_ms[f"dragged {name}"] = each_ms(drag)
    console.point(640, 380).tap("End")
    costs_ms["following a train"] = each_ms(lambda _: console.frame(1 / _FPS))
    costs_ms["zooming right out and in"] = each_ms(
        lambda frame: console.frame(scroll=0.2 if frame > _FRAMES / 2 else -0.2)
    )
    screen.close()
    return costs_ms
