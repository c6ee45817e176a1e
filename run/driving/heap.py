"""Has Linux's C library give large freed blocks back to the system. `drive` calls it before it loads anything.

Left alone, glibc raises its thresholds to suit the largest block yet freed, and then keeps up to 64 MB of freed memory
for each thread. Scenery passes through several threads in large blocks on its way to the graphics card.
"""

import ctypes
import sys

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_LARGE_BYTES = 4 * 2**20
"""A lower figure makes loading slower, as more of its memory must be mapped afresh."""


def give_back_large_blocks() -> None:
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_TRIM_THRESHOLD, _LARGE_BYTES)
        mallopt(_M_MMAP_THRESHOLD, _LARGE_BYTES)
