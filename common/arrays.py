"""Names for the array types used throughout, `frozen` for arrays that cross between threads, and `counted_out`."""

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
    array.setflags(False)
    return array


def counted_out(counts: Records) -> I64:
    """0 up to each count, one run after another: (2, 3) gives 0 1 0 1 2."""
    return np.asarray(np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts))
