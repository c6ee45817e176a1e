"""What `drive` measures of itself, for the threads overlay and the report: frame times and memory."""

import contextlib
import heapq
import multiprocessing
import threading
import time
from array import array
from typing import Any

import numpy as np
import psutil

from common.tracing import Span, ended_since
from run.background import in_background
from viewer3d.world import World

_LATE = 1.5
_SLOWEST_KEPT = 10
_TELLING_SHARE = 0.1
"""A span that took less of a late frame than this is left out of its account."""
_MEMORY_EVERY_S = 0.25
_KEPT_EVERY = 40


class FrameTimes:
    SERIES = ("interval_ms", "render_cpu_ms", "updater_cpu_ms", "loader_cpu_ms")

    def __init__(self, due_s: float) -> None:
        """`due_s` is the interval that frames should keep."""
        self._due_s = due_s
        self._times_ms = {name: array("f") for name in self.SERIES}
        self.draw_calls = self.triangles = 0
        self._process_cpu_s: list[float] = []
        self._played_s = 0.0
        self._slowest: list[tuple[float, float, list[Span]]] = []
        """A heap of late frames: how long, when, and what ran meanwhile."""

    def note(self, world: World) -> None:
        self.draw_calls, self.triangles = world.draw_calls, world.triangles

    def add(self, interval_s: float, *cpu_s: float) -> None:
        """Called as the frame ends."""
        if interval_s > _LATE * self._due_s:
            spans = ended_since(time.perf_counter() - interval_s)
            keep = heapq.heappush if len(self._slowest) < _SLOWEST_KEPT else heapq.heappushpop
            keep(self._slowest, (interval_s, self._played_s, spans))
        self._played_s += interval_s
        for series, time_s in zip(self._times_ms.values(), (interval_s, *cpu_s), strict=True):
            series.append(1000 * time_s)
        self._process_cpu_s[1:] = [time.process_time()]

    def recent_ms(self, frames: int) -> dict[str, list[float]]:
        names = ("Frame", "Render CPU", "Updater CPU", "Loader CPU")
        return {name: series[-frames:].tolist() for name, series in zip(names, self._times_ms.values(), strict=True)}

    def report(self) -> dict[str, Any]:
        """`process_cpu_ms` is the mean over all threads, a software renderer's among them."""
        intervals_ms = np.array(self._times_ms["interval_ms"])
        cpu_s = self._process_cpu_s[-1] - self._process_cpu_s[0] if self._process_cpu_s else 0.0
        return {
            "count": len(intervals_ms),
            "late": int((intervals_ms > 1000 * _LATE * self._due_s).sum()),
            "slowest": [_account(*frame) for frame in sorted(self._slowest, reverse=True)],
            "draw_calls": self.draw_calls,
            "triangles": self.triangles,
            "process_cpu_ms": round(1000 * cpu_s / max(len(intervals_ms) - 1, 1), 3),
        } | {
            name: dict(
                zip(
                    ("median", "p99", "max"), np.percentile(series or [0], (50, 99, 100)).round(3).tolist(), strict=True
                )
            )
            for name, series in self._times_ms.items()
        }


def _account(interval_s: float, at_s: float, spans: list[Span]) -> dict[str, Any]:
    telling = [each for each in spans if each.wall_s > _TELLING_SHARE * interval_s]
    return {
        "at_s": round(at_s, 2),
        "interval_ms": round(1000 * interval_s, 1),
        "spans": [
            f"{each.thread}: {each.name} {1000 * each.wall_s:.1f} ms, CPU {1000 * each.cpu_s:.1f}"
            for each in sorted(telling, key=lambda each: each.start_s)
        ],
    }


class MemoryWatch:
    """The resident memory of the game and all its child processes together, sampled on a thread of its own."""

    def __init__(self) -> None:
        self.peak_mb = 0.0
        self.history_mb: list[int] = []
        """Every ten seconds."""
        self._stop = threading.Event()
        self._thread = in_background("memory", self._run)

    def close(self) -> None:
        self._stop.set()
        self._thread.result()

    def _run(self) -> None:
        game, samples = psutil.Process(), 0
        workers, children = None, []
        while True:
            if workers != (workers := {child.pid for child in multiprocessing.active_children()}):
                children = game.children(recursive=True)  # Slow, so only when they have changed.
            total_mb = 0.0
            for process in (game, *children):
                with contextlib.suppress(psutil.Error):
                    total_mb += process.memory_info().rss / 1e6
            self.peak_mb, samples = max(self.peak_mb, total_mb), samples + 1
            if samples % _KEPT_EVERY == 0:
                self.history_mb.append(round(total_mb))
            if self._stop.is_set():
                return
            self._stop.wait(_MEMORY_EVERY_S)
