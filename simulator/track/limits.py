"""Speed limits along a stretch, from the route's own limit, its speed posts and the train's top speed."""

from bisect import bisect_right
from typing import NamedTuple

from common.arrays import U8
from simulator.track.stretch import Stretch


class Limits(NamedTuple):
    """Each limit holds from its distance to the next. The first distance is minus infinity."""

    from_m: list[float]
    limit_mps: list[float]

    def over(self, rear_m: float, front_m: float) -> float:
        """A lower limit applies when the front reaches it, and a higher one when the rear has passed."""
        return min(self.limit_mps[bisect_right(self.from_m, rear_m) - 1 : bisect_right(self.from_m, front_m)])


def limits_along(stretch: Stretch, points: U8, *, top_mps: float, freight: bool) -> Limits:
    """For a train running towards rising distance. `top_mps` caps them all, and holds where no post says otherwise."""
    layout = stretch.layout
    limits = Limits([-float("inf")], [top_mps])
    for turned in layout.graph.walk(stretch.ways[0] ^ 1, points):
        if earlier := layout.limits_on(turned ^ 1, freight=freight):
            limits.limit_mps[0] = min(earlier[-1].limit_mps, top_mps)
            break
    for way, start_m in zip(stretch.ways, stretch.bounds_m, strict=False):
        for post in layout.limits_on(way, freight=freight):
            limits.from_m.append(start_m + post.offset_m)
            limits.limit_mps.append(min(post.limit_mps, top_mps))
    return limits
