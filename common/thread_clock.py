"""`thread_time_s()` is the CPU time that the calling thread has used, fine enough to measure one frame.

Windows counts `time.thread_time` in steps of 15.6 ms, so there the thread's cycles are counted instead.
"""

import sys
import time
from collections.abc import Callable

_SAMPLE_S, _SAMPLES = 0.001, 3


def in_seconds(cycles: Callable[[], int]) -> Callable[[], float]:
    """A sample in which the thread was put aside counts too few cycles, so the highest rate is the true one."""
    cycles_per_s = max(_rate(cycles) for _ in range(_SAMPLES))
    return (lambda: cycles() / cycles_per_s) if cycles_per_s else time.thread_time


def _rate(cycles: Callable[[], int]) -> float:
    began_s, first = time.perf_counter(), cycles()
    while time.perf_counter() - began_s < _SAMPLE_S:
        pass
    return (cycles() - first) / (time.perf_counter() - began_s)


if sys.platform == "win32":
    import ctypes

    _KERNEL = ctypes.PyDLL("kernel32")  # Keeps the GIL. 64-bit Windows has only one calling convention.
    _THIS_THREAD = ctypes.c_void_p(-2)

    def _cycles() -> int:
        count = ctypes.c_uint64()
        _KERNEL.QueryThreadCycleTime(_THIS_THREAD, ctypes.byref(count))
        return count.value

    thread_time_s = in_seconds(_cycles)
else:
    thread_time_s = time.thread_time
