"""The updater, which owns the meaning of input, the simulator, the cameras and all timekeeping.

`Updater.step` makes one RenderFrame. `InStep` runs it on its own thread while the render thread draws the frame before,
or, with one CPU, simply calls it.
"""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from common.clock import ElapsedTime
from common.tracing import span
from run.loader import Loader
from simulator.simulator import Simulator
from viewer3d.frame import RenderFrame
from viewer3d.inputs import Inputs
from viewer3d.viewer import Viewer

LOAD_PREP_S = 0.1
_LONGEST_STEP_S = 0.5
"""A longer gap is a stall, such as Windows holding the window while it is dragged, and the railway waits for it."""


class Step(NamedTuple):
    frame: RenderFrame
    cpu_s: float
    ended: bool
    """The run's `seconds` are up, and all the scenery in view is loaded."""


class Updater:
    def __init__(
        self,
        simulator: Simulator,
        viewer: Viewer,
        loader: Loader,
        *,
        advance: Callable[[float], None],
        seconds: float | None = None,
        real_time: Callable[[], float] = time.perf_counter,
    ) -> None:
        """`advance` moves the simulator on by clock seconds."""
        self._simulator, self._viewer, self._loader, self._advance = simulator, viewer, loader, advance
        self._clock_left_s = float("inf") if seconds is None else seconds
        self._real_time = real_time
        self._last_s: float | None = None
        self._load_prep_due_s = 0.0
        self._settled = False
        self.simulate_cpu_s = 0.0

    def step(self, inputs: Inputs) -> Step:
        with span("update") as timed:
            self._viewer.handle_user_input(inputs)
            elapsed = self._elapsed()
            with span("simulate") as simulating:
                self._advance(elapsed.clock_s)
                snapshot = self._simulator.snapshot()
            self.simulate_cpu_s += simulating.finished.cpu_s
            with span("prepare_frame"):
                scene = self._loader.loaded.scene
                frame = self._viewer.prepare_frame(snapshot, scene, inputs, elapsed)
            self._load_prep_due_s -= elapsed.real_s
            if self._load_prep_due_s <= 0.01 or self._clock_left_s <= 0:
                self._load_prep_due_s = max(self._load_prep_due_s, 0) + LOAD_PREP_S
                with span("load_prep"):
                    focus = self._viewer.load_prep()
                    self._loader.offer(focus)
                    self._settled = self._loader.covers(scene, focus) and self._viewer.is_ready
        return Step(
            frame._replace(settled=self._settled), timed.finished.cpu_s, self._settled and self._clock_left_s <= 0
        )

    def _elapsed(self) -> ElapsedTime:
        now_s = self._real_time()
        real_s = 0.0 if self._last_s is None else min(now_s - self._last_s, _LONGEST_STEP_S)
        self._last_s = now_s
        clock_s = 0.0 if self._viewer.paused else min(real_s * self._viewer.time_speed, self._clock_left_s)
        self._clock_left_s -= clock_s
        return ElapsedTime(real_s, clock_s)


class InStep:
    """Each `begin` starts exactly one step, and its result is waited for before the next."""

    def __init__(self, step: Callable[[Inputs], Step], cpus: int) -> None:
        self._step = step
        self._thread = ThreadPoolExecutor(1, "updater") if cpus > 1 else None

    def begin(self, inputs: Inputs) -> Future[Step]:
        if self._thread:
            return self._thread.submit(self._step, inputs)
        done: Future[Step] = Future()
        done.set_result(self._step(inputs))
        return done

    def close(self) -> None:
        if self._thread:
            self._thread.shutdown()
