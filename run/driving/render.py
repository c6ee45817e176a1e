"""The render thread's loop, which sets the pace for the others.

Each turn starts the updater on frame N+1, makes a few uploads, draws frame N, and waits for the updater. While the
window is minimised nothing is drawn, and the turns come ten times a second.
"""

import contextlib
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from common.tracing import garbage_timed, span
from run.driving.measures import FrameTimes
from run.driving.painter import Painter
from run.driving.screens import Offscreen, Screen
from run.driving.side_windows import SideWindows
from run.driving.updater import InStep
from viewer3d.frame import RenderFrame

MINIMISED_INTERVAL_S = 0.1
_ASIDE_INTERVAL_S = 1 / 60
"""While only a further window is in sight, which does not wait for the display."""
_UPLOAD_BUDGET_S = 0.002
_UPLOAD_SHARE = 0.15
"""Of a frame's time, where that is more: at a few frames a second, 2 ms each would never keep up with the train."""


class Hooks(NamedTuple):
    loaded: Callable[[], None]
    """Called once the first complete frame has been shown."""
    screenshot: Callable[[], None]
    may_leave: Callable[[RenderFrame], bool]
    """Asked with the last frame, while the updater rests. If not, the game goes on."""


@dataclass
class RenderLoop:
    screen: Screen
    painter: Painter
    upload: Callable[[float, int], object]
    """`Store.serve`."""
    updater: InStep
    loader_busy_s: Callable[[], float]
    times: FrameTimes
    interval_s: float
    """The least time from one frame to the next."""
    hooks: Hooks
    sleep: Callable[[float], None] = time.sleep

    @garbage_timed()
    def run(self) -> RenderFrame:
        """Until the player quits or the run's time is up. Returns the last frame, which has not been drawn."""
        with contextlib.closing(SideWindows(self.screen)) as sides:
            return self._run(sides)

    def _run(self, sides: SideWindows) -> RenderFrame:
        step = self.updater.begin(sides.poll()).result()
        loaded, due_s, took_s = False, time.perf_counter(), 0.0
        last_s, loader_s = due_s, self.loader_busy_s()
        while True:
            frame = step.frame
            if self.screen.closed or "quit" in frame.requests or (loaded and step.ended):
                if self.hooks.may_leave(frame):
                    return frame
                self.screen.stay_open()
            if "full screen" in frame.requests:
                sides.with_focus().toggle_full_screen()
            inputs = sides.poll()
            coming = self.updater.begin(inputs)
            with span("render") as timed:
                sides.show(frame, self.times)
                with span("upload"):
                    self.upload(max(_UPLOAD_BUDGET_S, _UPLOAD_SHARE * took_s), frame.scene_version)
                is_wanted = loaded or frame.settled or not isinstance(self.screen, Offscreen)
                if shown := (frame.world or frame.hud.flat) and is_wanted and not inputs.minimised:
                    self._show(frame)
            step = coming.result()

            unseen_s = _ASIDE_INTERVAL_S if sides.is_in_sight else MINIMISED_INTERVAL_S
            due_s = max(due_s + (unseen_s if inputs.minimised else self.interval_s), time.perf_counter())
            self.sleep(max(due_s - time.perf_counter(), 0))
            now_s, busy_s = time.perf_counter(), self.loader_busy_s()
            took_s = min(now_s - last_s, 0.5)
            if frame.world and shown:
                self.times.note(frame.world)
            if loaded and shown:
                self.times.add(now_s - last_s, timed.finished.cpu_s, step.cpu_s, busy_s - loader_s)
            elif not loaded and frame.settled:
                loaded = True
                self.hooks.loaded()
                now_s = due_s = time.perf_counter()
            last_s, loader_s = now_s, busy_s

    def _show(self, frame: RenderFrame) -> None:
        with span("draw"):
            self.painter.frame(frame, self.times)
        if "screenshot" in frame.requests:
            self.hooks.screenshot()
        with span("present"):
            self.screen.present()
