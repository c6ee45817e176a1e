"""A train that the computer drives, lumped into one mass, on the track that the dispatcher has granted it."""

import math
from itertools import chain

import msgspec

from simulator.dispatch.corridor import STOP_SHORT_M
from simulator.dispatch.dispatcher import Dispatcher, Wait, Why
from simulator.dispatch.holding import Holding
from simulator.dispatch.network import Network
from simulator.dispatch.passage import Span
from simulator.signals.system import Signals
from simulator.track.limits import limits_along
from simulator.track.stretch import Stretch
from simulator.track.track import Track
from simulator.trains.lump import Lump, Performance
from simulator.trains.outlook import curve_speed_mps


class AiTrain(msgspec.Struct):
    """Distances are those of its `Holding`."""

    wake_s: float
    lump: Lump = msgspec.field(default_factory=Lump)
    heading: int = 1
    """+1 if the front of its formation leads, -1 if the rear does."""
    rolled_m: float = 0.0
    """How far it has rolled towards its formation's front, less `heading` times its distance."""
    posted: list[Span] = []
    """The last has no end."""
    restricted: list[Span] = []
    known_m: float = 0.0
    """The limits are known up to here."""
    sections: list[int] = []
    obstructed_s: float = math.inf
    """Since when something has been on the track that it holds."""
    stands_on: tuple[list[int], float] | None = None
    """Once it has finished: the ways under it, and the distance at which the first starts."""
    load_kg: float = 0.0
    doors: int = 0
    """While it calls, the side of the platform, as `Guise.doings` takes it."""
    horn_s: float = 0.0
    """It sounds its horn until then."""

    def begin_stage(self, holding: Holding, track: Track, can: Performance) -> None:
        """Looks back along the track for the limit in force."""
        ways, self.known_m = holding.ways()
        first = Stretch(track.layout, ways[:1], self.known_m)
        limit_mps = limits_along(first, track.points, top_mps=can.top_mps, freight=can.is_freight).limit_mps[0]
        self.posted, self.restricted = [(-math.inf, math.inf, limit_mps)], []

    def read_limits(self, holding: Holding, network: Network, track: Track, signals: Signals, can: Performance) -> None:
        """Takes in those of any ways that have been granted since, and forgets those that are behind."""
        rear_m, posted, top_mps = holding.bounds_m[0], self.posted, can.top_mps
        while self.known_m < holding.bounds_m[-1] - 0.01:
            index = holding.index_at(self.known_m + 0.005)
            way = holding.steps[index].way
            start_m = holding.bounds_m[index] - holding.steps[index].offset_m
            posts = [(post.offset_m, post.limit_mps) for post in track.layout.limits_on(way, freight=can.is_freight)]
            for offset_m, limit_mps in sorted(posts + signals.speed_posts_on(way)):
                if min(limit_mps, top_mps) != posted[-1][2]:
                    posted[-1] = posted[-1][0], start_m + offset_m, posted[-1][2]
                    posted.append((start_m + offset_m, math.inf, min(limit_mps, top_mps)))
            curves = (
                (from_m, to_m, curve_speed_mps(can.overturning_mps2, curvature_pm))
                for from_m, to_m, curvature_pm in network.curves(way)
            )
            self.restricted = [span for span in self.restricted if span[1] > rear_m] + [
                (start_m + from_m, start_m + to_m, limit_mps)
                for from_m, to_m, limit_mps in chain(track.zones.get(way, ()), curves)
                if limit_mps < top_mps
            ]
            past_m = holding.bounds_m[index + 1] - 0.001  # So the loop ends, even if a save's bounds are wrong.
            self.known_m = max(start_m + network.length_m[way], past_m)
        while posted[0][1] <= rear_m:
            del posted[0]

    def forget_limits(self, holding: Holding, network: Network) -> None:
        """Those beyond the ways that it still holds: it may be given other track there."""
        last = holding.steps[-1]
        self.known_m = min(self.known_m, holding.bounds_m[-2] - last.offset_m + network.length_m[last.way])
        *before, (from_m, _, limit_mps) = (span for span in self.posted if span[0] < self.known_m)
        self.posted = [*before, (from_m, math.inf, limit_mps)]
        self.restricted = [span for span in self.restricted if span[0] < self.known_m]

    def obstructed_m(self, holding: Holding, dispatcher: Dispatcher) -> float:
        """Where it must stop for something that has strayed onto track that it holds. That is a wait like any other."""
        if holding.mask & dispatcher.obstacles.mask:
            for index in range(holding.index_at(self.lump.front_m), len(holding.steps)):
                if (stray := dispatcher.holder_of(holding.steps[index].mask, (holding.train,))) is not None:
                    self.obstructed_s = min(self.obstructed_s, self.lump.since_s)
                    dispatcher.waits[holding.train] = Wait(stray, Why.HELD, self.obstructed_s)
                    return holding.bounds_m[index] - STOP_SHORT_M
        if self.obstructed_s < math.inf:
            self.obstructed_s = math.inf
            dispatcher.waits.pop(holding.train, None)
        return math.inf
