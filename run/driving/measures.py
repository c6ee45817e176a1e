"""What `drive` measures of itself, for the threads overlay and the report: frame times and memory."""

import contextlib
import heapq
import math
import multiprocessing
import threading
import time
from array import array
from collections import deque
from typing import Any

import numpy as np
import psutil

from common.tracing import Span, ended_since
from run.background import in_background
from viewer3d.panels.threads import FRAMES_SHOWN
from viewer3d.world import World

_LATE = 1.5
_SLOWEST_KEPT = 10
_TELLING_SHARE = 0.1
"""A span that took less of a late frame than this is left out of its account."""
_MEMORY_EVERY_S = 0.25
_KEPT_EVERY = 40
_BINS_PER_E = 500
"""Neighbouring bins differ by 0.2%."""
_BINS = 10_000
"""The last is of eight minutes."""


class _Series:
    """One time of every frame. They are counted in bins, so that a long drive takes no more memory than a short one."""

    def __init__(self) -> None:
        self.recent_ms: deque[float] = deque(maxlen=FRAMES_SHOWN)
        self._counts = array("q", [0]) * _BINS
        self._longest_ms = 0.0

    def add(self, time_ms: float) -> None:
        self.recent_ms.append(time_ms)
        self._counts[min(round(_BINS_PER_E * math.log1p(1000 * time_ms)), _BINS - 1)] += 1
        self._longest_ms = max(self._longest_ms, time_ms)

    def summary(self) -> dict[str, float]:
        so_far = np.cumsum(self._counts)
        bins = np.searchsorted(so_far, so_far[-1] * np.array([0.5, 0.99]))
        median_ms, p99_ms = np.minimum(np.expm1(bins / _BINS_PER_E) / 1000, self._longest_ms).tolist()
        return {"median": round(median_ms, 3), "p99": round(p99_ms, 3), "max": round(self._longest_ms, 3)}


class FrameTimes:
    SERIES = ("interval_ms", "render_cpu_ms", "updater_cpu_ms", "loader_cpu_ms")

    def __init__(self, due_s: float) -> None:
        """`due_s` is the interval that frames should keep."""
        self._due_s = due_s
        self._times_ms = {name: _Series() for name in self.SERIES}
        self._count = self._late = 0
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
            self._late += 1
            spans = ended_since(time.perf_counter() - interval_s)
            keep = heapq.heappush if len(self._slowest) < _SLOWEST_KEPT else heapq.heappushpop
            keep(self._slowest, (interval_s, self._played_s, spans))
        self._count += 1
        self._played_s += interval_s
        for series, time_s in zip(self._times_ms.values(), (interval_s, *cpu_s), strict=True):
            series.add(1000 * time_s)
        self._process_cpu_s[1:] = [time.process_time()]

    def recent_ms(self) -> dict[str, list[float]]:
        names = ("Frame", "Render CPU", "Updater CPU", "Loader CPU")
        return {name: list(series.recent_ms) for name, series in zip(names, self._times_ms.values(), strict=True)}

    def report(self) -> dict[str, Any]:
        """`process_cpu_ms` is the mean over all threads, a software renderer's among them."""
        cpu_s = self._process_cpu_s[-1] - self._process_cpu_s[0] if self._process_cpu_s else 0.0
        return {
            "count": self._count,
            "late": self._late,
            "slowest": [_account(*frame) for frame in sorted(self._slowest, reverse=True)],
            "draw_calls": self.draw_calls,
            "triangles": self.triangles,
            "process_cpu_ms": round(1000 * cpu_s / max(self._count - 1, 1), 3),
        } | {name: series.summary() for name, series in self._times_ms.items()}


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
