"""The track as trains find it: the fixed layout, and how the points lie now."""

import msgspec

from common.arrays import U8, Bools
from simulator.track.layout import Layout


class Track(msgspec.Struct, frozen=True):
    layout: Layout
    points: U8
    """The exit that each junction is set to. The only part that changes."""
    wired: Bools
    """For each section, whether an electric train finds power there."""
    line_speed_mps: float
