"""Processes for long work on every core, alone or in a pool, which end when whoever started them does."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing.process import BaseProcess
from typing import Any


def usable_cpus() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return min(os.cpu_count() or 1, 61)  # The most that a pool may have on Windows.


def process_pool(workers: int) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _begin)


def start_process(function: Callable[..., None], *arguments: Any) -> BaseProcess:
    """Unlike a pool, it does not hold up a program that ends first."""
    process = multiprocessing.get_context("spawn").Process(target=_work, args=(function, *arguments), daemon=True)
    process.start()
    return process


def _work(function: Callable[..., None], *arguments: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the whole group, and the parent deals with it.
    _begin()
    function(*arguments)


def _begin() -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Before numpy is imported: its idle threads would spin.
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
