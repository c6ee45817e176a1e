"""The worker processes that parse content and build models, so that none of that holds the game's GIL.

A job is a plain function. Its warnings and its span come back with its result. One that fails unexpectedly, or that
keeps killing its worker, costs only itself: it gets a warning and gives None.

Each worker has a pipe and a thread of its own. The standard process pool shares one pipe, and hangs for ever if a
worker dies half way through a result.
"""

import contextlib
import gc
import importlib
import multiprocessing
import queue
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any, NamedTuple

import psutil

from common.errors import FatalError
from common.pools import usable_cpus
from common.tracing import add_spans, span
from common.warnings_log import collecting, report, warn
from run.background import in_background

_MOST_WORKERS = 3
_TRIES = 2
_STARTING_CPU_S = 0.3
"""About what a worker takes to start."""
_JOB_MODULES = (
    "viewer3d.scenery.jobs",
    "viewer3d.scenery.distant",
    "viewer3d.trains.loading",
    "viewer3d.cabs.panel",
    "viewer3d.cabs.sources",
)
_SPAWN = multiprocessing.get_context("spawn")


class _Job(NamedTuple):
    about: str
    function: Callable[..., Any]
    arguments: tuple[Any, ...]


class _Worker:
    def __init__(self) -> None:
        self._pipe, theirs = _SPAWN.Pipe()
        self._process = _SPAWN.Process(target=_serve, args=(theirs,), daemon=True)
        with theirs:
            self._process.start()
        self.started, self.spent_s = False, 0.0

    def await_start(self) -> None:
        self.started = self.started or self._pipe.recv()

    def run(self, job: _Job) -> Any:
        """Raises `EOFError` or `OSError` if the process has died."""
        self.await_start()
        self._pipe.send(job)
        result, problems, timed = self._pipe.recv()
        report(problems)
        add_spans([timed])
        self.spent_s += timed.cpu_s
        return result

    def end(self) -> None:
        self._process.kill()
        self._process.join()


class Workers:
    """They start at once, to import what jobs need while the game opens its window. Some CPUs are left to the game."""

    def __init__(self, spare_cpus: int = 1) -> None:
        self._jobs: queue.SimpleQueue[tuple[_Job, Future[Any]] | None] = queue.SimpleQueue()
        self._most = min(usable_cpus(), _MOST_WORKERS)
        self._usual = min(max(usable_cpus() - spare_cpus, 1), self._most)
        self._workers: list[_Worker] = []
        self._closed = False
        for _ in range(self._usual):
            self._hire()

    def submit(self, about: str, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        """`about` names the file or place, for a warning."""
        future: Future[Any] = Future()
        self._jobs.put((_Job(about, function, arguments), future))
        return future

    def reinforce(self) -> None:
        """For a game that only waits: takes a spare CPU too, once the jobs have cost more than a worker's start."""
        is_worth_it = sum(worker.spent_s for worker in self._workers) > _STARTING_CPU_S and not self._jobs.empty()
        if is_worth_it and len(self._workers) < self._most and not self._closed:
            with contextlib.suppress(OSError):
                self._hire()

    def stand_down(self) -> None:
        """Gives the spare CPUs back for good. Workers are all alike, so whichever are free first go."""
        for _ in self._workers[self._usual : self._most]:
            self._jobs.put(None)
        self._most = self._usual

    def __enter__(self) -> "Workers":
        return self

    def __exit__(self, *_: object) -> None:
        self._closed = True
        for worker in self._workers:
            self._jobs.put(None)
            worker.end()

    def _hire(self) -> None:
        self._workers.append(_Worker())
        in_background(f"worker {len(self._workers)}", partial(self._feed, len(self._workers) - 1))

    def _feed(self, index: int) -> None:
        with contextlib.suppress(EOFError, OSError):
            self._workers[index].await_start()  # Until then, a job is better left to the others.
        while (item := self._jobs.get()) and not self._closed:
            job, future = item
            try:
                future.set_result(self._run(index, job))
            except Exception as error:
                future.set_exception(error)
        if not self._closed:
            self._workers[index].end()

    def _run(self, index: int, job: _Job) -> Any:
        for _ in range(_TRIES):
            worker = self._workers[index]
            with contextlib.suppress(EOFError, OSError):
                return worker.run(job)
            if self._closed:
                return None
            worker.end()
            self._workers[index] = _Worker()
        if not worker.started:
            raise FatalError("The process that loads scenery cannot be started. The computer may be short of memory.")
        warn(job.about, "the process that was loading it kept stopping; left out")
        return None


def _serve(pipe: Any) -> None:
    """Ends when the game closes the pipe, as it does by dying."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the whole group, and the game deals with it.
    threading.current_thread().name = "worker"
    with contextlib.suppress(psutil.Error):
        process = psutil.Process()
        process.nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", min(process.nice() + 10, 19)))
    gc.disable()  # Importing makes a great many objects and no garbage.
    for module in _JOB_MODULES:
        importlib.import_module(module)
    gc.freeze()
    gc.enable()

    with contextlib.suppress(EOFError, OSError):
        pipe.send(True)
        while True:
            pipe.send(_outcome(pipe.recv()))


def _outcome(job: _Job) -> tuple[Any, ...]:
    result = None
    with collecting() as log, span(job.function.__name__) as timed:
        try:
            result = job.function(*job.arguments)
        except Exception as error:
            warn(job.about, f"could not be loaded ({type(error).__name__}: {error}); left out")
    return result, log.problems(), timed.finished
