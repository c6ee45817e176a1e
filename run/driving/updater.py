"""The updater, which owns the meaning of input, the simulator, the cameras and all timekeeping.

`Updater.step` makes one RenderFrame. `InStep` runs it on its own thread while the render thread draws the frame before,
or, with one CPU, simply calls it.
"""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, NamedTuple, Protocol

from common.clock import ElapsedTime
from common.tracing import span
from run.driving.loader import Loader
from simulator.snapshot import Snapshot
from viewer3d.frame import RenderFrame
from viewer3d.inputs import Inputs

if TYPE_CHECKING:
    from run.remote.remote_simulator import RemoteSimulator
    from simulator.simulator import Simulator
    from viewer3d.flat.alone import FlatGame
    from viewer3d.viewer import Viewer

LOAD_PREP_S = 0.1
_LONGEST_STEP_S = 0.5
"""A longer gap is a stall, such as Windows holding the window while it is dragged, and the railway waits for it."""


class Step(NamedTuple):
    frame: RenderFrame
    cpu_s: float
    ended: bool
    """The run's `seconds` are up, and all the scenery in view is loaded."""


class Paced(Protocol):
    @property
    def paused(self) -> bool: ...
    @property
    def time_speed(self) -> float: ...
    def handle_user_input(self, inputs: Inputs) -> Inputs: ...


class BaseUpdater:
    def __init__(
        self,
        paced: Paced,
        advance: Callable[[float], None],
        seconds: float | None,
        real_time: Callable[[], float] = time.perf_counter,
    ) -> None:
        """`advance` moves the simulator on by clock seconds."""
        self._paced, self._advance, self._real_time = paced, advance, real_time
        self._clock_left_s = float("inf") if seconds is None else seconds
        self._last_s: float | None = None
        self.simulate_cpu_s = 0.0

    def step(self, inputs: Inputs) -> Step:
        with span("update") as timed:
            inputs = self._paced.handle_user_input(inputs)
            elapsed = self._elapsed()
            with span("simulate") as simulating:
                self._advance(elapsed.clock_s)
                snapshot = self._snapshot()
            self.simulate_cpu_s += simulating.finished.cpu_s
            frame = self._frame(snapshot, inputs, elapsed)
        return Step(frame, timed.finished.cpu_s, frame.settled and self._clock_left_s <= 0)

    def loader_busy_s(self) -> float:
        return 0.0

    def _snapshot(self) -> Snapshot:
        raise NotImplementedError

    def _frame(self, snapshot: Snapshot, inputs: Inputs, elapsed: ElapsedTime) -> RenderFrame:
        raise NotImplementedError

    def _elapsed(self) -> ElapsedTime:
        now_s = self._real_time()
        real_s = 0.0 if self._last_s is None else min(now_s - self._last_s, _LONGEST_STEP_S)
        self._last_s = now_s
        clock_s = 0.0 if self._paced.paused else min(real_s * self._paced.time_speed, self._clock_left_s)
        self._clock_left_s -= clock_s
        return ElapsedTime(real_s, clock_s)


class Updater(BaseUpdater):
    def __init__(
        self,
        simulator: "Simulator | RemoteSimulator",
        viewer: "Viewer",
        loader: Loader,
        *,
        advance: Callable[[float], None],
        seconds: float | None = None,
        real_time: Callable[[], float] = time.perf_counter,
    ) -> None:
        super().__init__(viewer, advance, seconds, real_time)
        self._simulator, self._viewer, self._loader = simulator, viewer, loader
        self._load_prep_due_s, self._settled = 0.0, False

    def loader_busy_s(self) -> float:
        return self._loader.loaded.busy_s

    def _snapshot(self) -> Snapshot:
        return self._simulator.snapshot(eye_m=self._viewer.view.eye)

    def _frame(self, snapshot: Snapshot, inputs: Inputs, elapsed: ElapsedTime) -> RenderFrame:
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
        return frame._replace(settled=self._settled)


class FlatUpdater(BaseUpdater):
    """For the map or the tower panel with no 3D view."""

    def __init__(
        self,
        simulator: "Simulator | RemoteSimulator",
        game: "FlatGame",
        *,
        advance: Callable[[float], None],
        seconds: float | None,
    ) -> None:
        super().__init__(game, advance, seconds)
        self._simulator, self._game = simulator, game

    def _snapshot(self) -> Snapshot:
        return self._simulator.snapshot()

    def _frame(self, snapshot: Snapshot, inputs: Inputs, elapsed: ElapsedTime) -> RenderFrame:
        with span("prepare_frame"):
            return self._game.prepare_frame(snapshot, inputs, elapsed.real_s)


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
