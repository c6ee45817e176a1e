"""Turns the search's runs into services: each train's way out and back, and its times in every slot of the day.

A train keeps to the signalled side of double track. Where two services share track or a platform, one starts the day at
its far end, so that they use it in different slots.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from simulator.planner.core.company import Run
from simulator.planner.route.fleet import DWELL_MIN, Stock
from simulator.planner.route.hops import Hop
from simulator.planner.route.lines import Lines

_CLASH = 10
"""Keeping two trains off one piece of track matters this much more than whether they meet."""


@dataclass(frozen=True)
class Way:
    hops: tuple[Hop, ...]
    halts: tuple[int, ...]
    leaves_min: tuple[int, ...]
    """From each halt, counting from the first."""

    def times_s(self, start_s: int) -> Iterator[tuple[int, int]]:
        """The arrival and the departure at each halt."""
        for call, minutes in enumerate(self.leaves_min):
            arrival_min = max(minutes - DWELL_MIN, 0)
            yield start_s + 60 * arrival_min, start_s + 60 * (arrival_min if call == len(self.hops) else minutes)


@dataclass(frozen=True)
class Service:
    run: Run
    stock: Stock
    ways: tuple[Way, Way]
    """In the first slot and in the second."""

    def turned(self) -> "Service":
        return Service(self.run, self.stock, (self.ways[1], self.ways[0]))


def services_of(runs: Sequence[Run], fleet: Sequence[Stock], lines: Lines) -> list[Service]:
    claimed = {int(stop) for run in runs for stop in run.stops}
    services = []
    for run in runs:
        spots, stock = list(map(int, run.stops)), fleet[run.train]
        out, back = lines.hops.round_trip(spots, claimed - {*spots}, stock.formation.length_m)
        services.append(Service(run, stock, (_way(lines, out, stock), _way(lines, back, stock))))
    return services


def _way(lines: Lines, hops: Sequence[Hop], stock: Stock) -> Way:
    halts = map(lines.hops.halt, (hops[0].start, *(hop.end for hop in hops)))
    return Way(tuple(hops), tuple(halts), tuple(accumulate(map(stock.minutes, hops), initial=0)))


def in_turn(services: Sequence[Service], lines: Lines, *, meeting: bool) -> tuple[Service, ...]:
    """Each from the end that suits the others. With `meeting`, those that share an end are there together."""
    track = {way: {name for hop in way.hops for name in lines.edges_of(hop)} for each in services for way in each.ways}

    def trouble(service: Service, other: Service) -> int:
        total = 0
        for ours, theirs in zip(service.ways, other.ways, strict=True):
            same_spot = ours.hops[-1].end >> 1 == theirs.hops[-1].end >> 1
            total += _CLASH * (same_spot + len(track[ours] & track[theirs]))
            total += (ours.halts[-1] == theirs.halts[-1]) * (-1 if meeting else 1)
        return total

    settled, gains = list[Service](), dict.fromkeys(services, 0)
    while gains:
        service = max(gains, key=lambda each: abs(gains[each]))
        settled.append(service.turned() if gains.pop(service) > 0 else service)
        for other in gains:
            gains[other] += trouble(other, settled[-1]) - trouble(other.turned(), settled[-1])
    return tuple(sorted(settled, key=lambda service: service.run.train))
