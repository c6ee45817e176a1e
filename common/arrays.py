"""Names for the array types used throughout, `frozen` for arrays that cross between threads, and runs of integers."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

F32 = NDArray[np.float32]
F64 = NDArray[np.float64]
I32 = NDArray[np.int32]
I64 = NDArray[np.int64]
U8 = NDArray[np.uint8]
U32 = NDArray[np.uint32]
Bools = NDArray[np.bool_]
Records = NDArray[Any]
"""An array of a structured dtype."""

_Array = TypeVar("_Array", bound=NDArray[Any])


def frozen(array: _Array) -> _Array:
    """Makes a fresh array read-only. Never pass a view of live state: it would still change with its base."""
    array.setflags(False)  # type: ignore[call-arg]  # By keyword it takes longer.
    return array


def ranges(starts: I64 | int, counts: Records) -> I64:
    """`arange(start, start + count)` of each pair, end to end."""
    steps: I64 = (starts - counts.cumsum() + counts).repeat(counts)
    steps += np.arange(len(steps))
    return steps


def counted_out(counts: Records) -> I64:
    """0 up to each count, one run after another: (2, 3) gives 0 1 0 1 2."""
    return ranges(0, counts)
