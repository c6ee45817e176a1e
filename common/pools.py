"""A pool of processes for long work on every core, whose workers end when whoever started them does."""

import multiprocessing
import os
import sys
import threading
from concurrent.futures import ProcessPoolExecutor


def usable_cpus() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def process_pool(workers: int) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _begin)


def _begin() -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Before numpy is imported: its idle threads would spin.
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
