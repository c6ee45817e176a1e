"""The track as trains find it: the fixed layout, and how the points lie now."""

import msgspec

from common.arrays import U8, Bools
from simulator.signals.restrictions import Zone
from simulator.track.hands import right_exit
from simulator.track.layout import Layout


class Track(msgspec.Struct, frozen=True):
    layout: Layout
    points: U8
    """The exit that each junction is set to. The only part that changes."""
    wired: Bools
    """For each section, whether an electric train finds power there."""
    line_speed_mps: float
    zones: dict[int, list[Zone]] = {}
    """Temporary limits, by way."""
    right_hand_exits: dict[int, int] = {}
    """By junction, as far as they have been worked out."""

    def right_hand_exit(self, junction: int) -> int:
        """As seen from the toe."""
        if junction not in self.right_hand_exits:
            self.right_hand_exits[junction] = right_exit(self.layout, junction)
        return self.right_hand_exits[junction]
