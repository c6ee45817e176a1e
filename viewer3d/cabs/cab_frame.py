"""What the render thread is given of a flat cab for one frame."""

from typing import NamedTuple


class CabFrame(NamedTuple):
    pass
