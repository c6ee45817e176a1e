"""An area as a signalling diagram: level roads, diagonal crossovers, and where each gate, platform and berth goes.

    diagram = draw_area(layout, area)
    diagram.segments(train.occupied)

x runs to the right and y down, in half rows. It is the ground seen from above, turned and straightened but never
mirrored. Nothing here knows of the screen.
"""

from collections.abc import Collection, Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from common.arrays import F64
from simulator.tower.views import Span

APPROACH_M = 500.0
"""So much of the line beyond the area is shown at each exit."""
_GAP, _NO_LENGTH = 0.55, 1e-6


class Spot(NamedTuple):
    x: float
    y: float
    facing: int
    """+1 for the right, -1 for the left."""


class Points(NamedTuple):
    x: float
    y: float
    blades: tuple[tuple[int, int], ...]
    """For exit 0 and exit 1, the segment of the track that starts here, and the row in which this end's x is."""


class Strip(NamedTuple):
    """A level length of one road."""

    left: float
    right: float
    y: float
    name: str = ""
    side: int = 0
    """Of a platform: -1 above the track, and +1 below."""


class Diagram(NamedTuple):
    lines: dict[int, list[F64]]
    """By way, each part of it as (knots, 3): the offset along the way, x and y."""
    track: F64
    """(4, segments): x and y at one end, and at the other."""
    gates: dict[int, Spot]
    points: dict[int, Points]
    buffers: list[Spot]
    jumps: list[tuple[Spot, str]]
    """Where a circle of track is cut. The two ends have the same letter."""
    platforms: list[Strip]
    sidings: list[Strip]
    berths: list[Strip]
    """Where there is room for a train's name."""
    signal_side: int
    """Where signals for trains to the right stand: -1 above, which is on their left, or +1 below."""
    rightwards: F64
    """The direction on the ground, east and north, that is to the right on the whole."""

    def segments(self, spans: Iterable[Span]) -> F64:
        """What is drawn of them, as (4, segments), in their order and direction."""
        found = []
        for way, from_m, to_m in spans:
            for knots in self.lines.get(way, ()):
                for (start_m, x, y), (end_m, next_x, next_y) in pairwise(knots.tolist()):
                    if start_m < to_m and from_m < end_m and start_m < end_m and abs(next_x - x) > _NO_LENGTH:
                        first, last = (min(max((at_m - start_m) / (end_m - start_m), 0), 1) for at_m in (from_m, to_m))
                        across, down = next_x - x, next_y - y
                        found.append((x + first * across, y + first * down, x + last * across, y + last * down))
        return np.array(found).reshape(-1, 4).T

    def track_as_set(self, reversed_: Collection[int]) -> F64:
        """The track, with a gap in the road that each set of points is not set for."""
        blades = [points.blades[junction not in reversed_] for junction, points in self.points.items()]
        segment, row = np.array(blades, int).reshape(-1, 2).T
        near, far = (np.array([rows, rows + 1]) for rows in (row, 2 - row))
        steps, track = self.track[far, segment] - self.track[near, segment], self.track.copy()
        track[near, segment] += steps * np.minimum(_GAP / np.hypot(*steps), 0.3)
        return track

    @property
    def size(self) -> tuple[float, float]:
        return float(self.track[::2].max(initial=0)), float(self.track[1::2].max(initial=0))
