"""The worker processes that parse content and build models, so that none of that holds the game's GIL.

A job is a plain function. Its warnings and its span come back with its result. One that fails unexpectedly, or that
keeps killing its worker, costs only itself: it gets a warning and gives None.
"""

import contextlib
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any

import psutil

from common.tracing import Span, add_spans, span
from common.warnings_log import Problem, collecting, report, warn

_MOST_WORKERS = 3
_TRIES = 3

_Outcome = tuple[Any, list[Problem], Span]


def usable_cpus() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class Workers:
    """They start at once, to import what jobs need while the game opens its window."""

    def __init__(self) -> None:
        self._closed = False
        self._pool = self._new_pool()

    def submit(self, about: str, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        """`about` names the file or place, for a warning."""
        future: Future[Any] = Future()
        self._try(future, _TRIES, (about, function, arguments))
        return future

    def __enter__(self) -> "Workers":
        return self

    def __exit__(self, *_: object) -> None:
        self._closed = True
        for child in multiprocessing.active_children():
            child.kill()
        self._pool.shutdown(cancel_futures=True)

    def _new_pool(self) -> ProcessPoolExecutor:
        count = min(max(usable_cpus() - 1, 1), _MOST_WORKERS)
        pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), initializer=_start_worker)
        for _ in range(count):
            pool.submit(int)  # A pool starts a process only when it has work for it.
        return pool

    def _try(self, future: Future[Any], tries: int, job: tuple[str, Callable[..., Any], tuple[Any, ...]]) -> None:
        def finished(attempt: Future[_Outcome]) -> None:
            if self._closed:
                return
            if not attempt.exception():
                result, problems, timed = attempt.result()
                report(problems)
                add_spans([timed])
                future.set_result(result)
            elif tries > 1:
                # Not on this thread, which is the broken pool's own and holds its lock.
                threading.Thread(target=self._try, args=(future, tries - 1, job), daemon=True).start()
            else:
                warn(job[0], "the process that was loading it kept stopping; left out")
                future.set_result(None)

        pool = self._pool
        if not self._closed:
            try:
                pool.submit(_run_job, *job).add_done_callback(finished)
            except BrokenProcessPool:
                with _REPLACING:
                    if self._pool is pool and not self._closed:
                        self._pool = self._new_pool()
                self._try(future, tries, job)


_REPLACING = threading.Lock()


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the whole group, and the game deals with it.
    threading.current_thread().name = "worker"
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with contextlib.suppress(psutil.Error):
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))
    import viewer3d.scenery.jobs  # noqa: F401


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def _run_job(about: str, function: Callable[..., Any], arguments: tuple[Any, ...]) -> _Outcome:
    result = None
    with collecting() as log, span(function.__name__) as timed:
        try:
            result = function(*arguments)
        except Exception as error:
            warn(about, f"could not be loaded ({type(error).__name__}: {error}); left out")
    return result, log.problems(), timed.finished
