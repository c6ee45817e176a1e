"""Timed spans on any thread, for the threads overlay and for Perfetto traces.

    with span("draw"):
        ...

A span costs about two microseconds, so they are always on. Only the latest are kept, unless `keep_all` was called.
Wall time less CPU time is waiting, often for the GIL.
"""

import contextlib
import gc
import itertools
import json
import os
import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from common.atomic import write_whole
from common.thread_clock import thread_time_s


class Span(NamedTuple):
    name: str
    process: int
    thread: str
    start_s: float
    wall_s: float
    cpu_s: float


_MOST_IN_A_TRACE = 2_000_000
_MOST_IN_A_FRAME = 500
_PROCESS = os.getpid()
_spans: deque[Span] = deque(maxlen=2000)


class span:
    """Afterwards `finished` holds the result."""

    __slots__ = ("_cpu_s", "_name", "_start_s", "finished")

    def __init__(self, name: str) -> None:
        self._name = name

    def __enter__(self) -> "span":
        self._start_s, self._cpu_s = time.perf_counter(), thread_time_s()
        return self

    def __exit__(self, *_: object) -> None:
        wall_s, cpu_s = time.perf_counter() - self._start_s, thread_time_s() - self._cpu_s
        self.finished = Span(self._name, _PROCESS, threading.current_thread().name, self._start_s, wall_s, cpu_s)
        _spans.append(self.finished)


@contextlib.contextmanager
def garbage_timed() -> Iterator[None]:
    """Meanwhile each of Python's garbage collections, which stop every thread, is a span."""
    timed = span("collect garbage")

    def note(phase: str, _: object) -> None:
        timed.__enter__() if phase == "start" else timed.__exit__()

    gc.callbacks.append(note)
    try:
        yield
    finally:
        gc.callbacks.remove(note)


def ended_since(start_s: float) -> list[Span]:
    """Among the latest few hundred."""
    latest = list(itertools.islice(reversed(_spans), _MOST_IN_A_FRAME))  # In one call, since other threads add more.
    return [each for each in latest if each.start_s + each.wall_s > start_s]


def keep_all() -> None:
    global _spans
    _spans = deque(_spans, maxlen=_MOST_IN_A_TRACE)


def add_spans(spans: Iterable[Span]) -> None:
    """From a worker process. `perf_counter` is the same clock in every process."""
    _spans.extend(spans)


def write_trace(file: Path) -> None:
    """In the Chrome format that ui.perfetto.dev opens."""
    threads: dict[tuple[int, str], int] = {}
    events: list[dict[str, object]] = [
        {
            "name": each.name,
            "ph": "X",
            "pid": each.process,
            "tid": threads.setdefault((each.process, each.thread), len(threads) + 1),
            "ts": round(each.start_s * 1e6),
            "dur": round(each.wall_s * 1e6),
            "args": {"cpu_ms": round(each.cpu_s * 1e3, 3)},
        }
        for each in _spans.copy()
    ]
    for (process, name), number in threads.items():
        events.append({"name": "thread_name", "ph": "M", "pid": process, "tid": number, "args": {"name": name}})
    write_whole(file, json.dumps({"traceEvents": events}).encode())
