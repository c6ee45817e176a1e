"""The render thread's loop, which sets the pace for the others.

Each turn starts the updater on frame N+1, makes a few uploads, draws frame N, and waits for the updater. While the
window is minimised nothing is drawn, and the turns come ten times a second.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass

from common.tracing import span
from run.loader import Loader
from run.measures import FrameTimes
from run.painter import Painter
from run.screens import Offscreen, Screen
from run.updater import InStep
from viewer3d.frame import RenderFrame
from viewer3d.gpu.store import Store

MINIMISED_INTERVAL_S = 0.1
_UPLOAD_BUDGET_S = 0.002
_UPLOAD_SHARE = 0.15
"""Of a frame's time, where that is more: at a few frames a second, 2 ms each would never keep up with the train."""


@dataclass
class RenderLoop:
    screen: Screen
    painter: Painter
    store: Store
    updater: InStep
    loader: Loader
    times: FrameTimes
    interval_s: float
    """The least time from one frame to the next."""
    on_loaded: Callable[[], None]
    """Called once the first complete frame has been shown."""
    on_screenshot: Callable[[], None]
    sleep: Callable[[float], None] = time.sleep

    def run(self) -> RenderFrame:
        """Until the player quits or the run's time is up. Returns the last frame, which has not been drawn."""
        step = self.updater.begin(self.screen.poll()).result()
        loaded, due_s, took_s = False, time.perf_counter(), 0.0
        last_s, loader_s = due_s, self.loader.loaded.busy_s
        while not (self.screen.closed or "quit" in step.frame.requests or (loaded and step.ended)):
            frame = step.frame
            if "full screen" in frame.requests:
                self.screen.toggle_full_screen()
            inputs = self.screen.poll()
            coming = self.updater.begin(inputs)
            with span("render") as timed:
                with span("upload"):
                    self.store.serve(max(_UPLOAD_BUDGET_S, _UPLOAD_SHARE * took_s), frame.scene_version)
                is_wanted = loaded or frame.settled or not isinstance(self.screen, Offscreen)
                if shown := frame.world and is_wanted and not inputs.minimised:
                    self._show(frame)
            step = coming.result()

            due_s = max(due_s + (MINIMISED_INTERVAL_S if inputs.minimised else self.interval_s), time.perf_counter())
            self.sleep(max(due_s - time.perf_counter(), 0))
            now_s, busy_s = time.perf_counter(), self.loader.loaded.busy_s
            took_s = min(now_s - last_s, 0.5)
            if frame.world and shown:
                self.times.note(frame.world)
            if loaded and shown:
                self.times.add(now_s - last_s, timed.finished.cpu_s, step.cpu_s, busy_s - loader_s)
            elif not loaded and frame.settled:
                loaded = True
                self.on_loaded()
                now_s = due_s = time.perf_counter()
            last_s, loader_s = now_s, busy_s
        return step.frame

    def _show(self, frame: RenderFrame) -> None:
        with span("draw"):
            self.painter.frame(frame, self.times)
        if "screenshot" in frame.requests:
            self.on_screenshot()
        with span("present"):
            self.screen.present()
