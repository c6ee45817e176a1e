"""Finds a route's stations and junctions from its track, and names them.

A *link* is the plain track from one junction to the next, or to a buffer stop. Junctions are in one area if a short
link joins them, if a loop or a platform does, or if they lie side by side. Each area takes the links inside it, and the
near end of those that leave it.
"""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from common.arrays import F64
from simulator.activity.places import Berth, Places
from simulator.dispatch.network import Network, Step
from simulator.track.graph import LONGEST_WALK, NONE, Place

_THROAT_M = 700.0
_LOOP_M = 2000.0
_SIDE_BY_SIDE_M = 120.0
_HOME_WITHIN_M = 1500.0
_APPROACH_M = 100.0
_PLATFORM_WITHIN_M = 700.0
_NAMED_WITHIN_M = 2500.0


class Link(NamedTuple):
    """It leaves one junction. The same track is another link from its other end, unless that is a buffer stop."""

    start: int
    end: int
    """`NONE` at a buffer stop."""
    steps: list[Step]
    length_m: float
    berths: list[tuple[float, Berth]]
    """Each with the distance of its far end."""


class Limb(NamedTuple):
    """As much of a link as belongs to the area that it starts in."""

    link: Link
    steps: list[Step]
    leaves: bool

    @property
    def berths(self) -> list[Berth]:
        length_m = sum(step.length_m for step in self.steps)
        return [berth for far_m, berth in self.link.berths if far_m <= length_m + 1.0]


class Site(NamedTuple):
    name: str
    is_station: bool
    junctions: list[int]
    limbs: list[Limb]
    middle_m: F64
    radius_m: float


def find_platforms(network: Network, places: Places) -> list[tuple[list[float], str]]:
    """The world position of each one's middle, and its station."""
    return [
        (np.mean([network.layout.pose_at(end)[0] for end in berth.ends], axis=0).tolist(), berth.name)
        for berth in dict.fromkeys(places.berths.values())
        if berth.is_platform and all(_is_on_track(network, end) for end in berth.ends)
    ]


def find_sites(network: Network, places: Places, stations: list[tuple[list[float], str]]) -> list[Site]:
    """In order of their lowest junction."""
    links = list(_links(network, places))
    groups = _grouped(links, network.layout.junctions.position_m)
    limbs: dict[int, list[Limb]] = {}
    for link in sorted(links, key=lambda link: link.start):
        is_inside = groups[link.start] == groups[link.end] if link.end != NONE else link.length_m <= _LOOP_M
        steps = link.steps if is_inside else link.steps[: _reach(network, link)]
        limbs.setdefault(groups[link.start], []).append(
            Limb(link, steps, len(steps) < len(link.steps) or not is_inside)
        )
    return _told_apart([_site(network, each, stations) for each in limbs.values()])


def turned(network: Network, step: Step) -> Step:
    """The same piece, taken the other way."""
    return network.steps(step.way ^ 1)[-1 - network.steps(step.way).index(step)]


def _is_on_track(network: Network, place: Place) -> bool:
    return place.way < len(network.length_m) and network.length_m[place.way] > 0


def _links(network: Network, places: Places) -> Iterator[Link]:
    junction: list[int] = network.graph.junction.tolist()
    berths: dict[int, list[Berth]] = {}
    for berth in dict.fromkeys(places.berths.values()):
        berths.setdefault(berth.ends[0].way >> 1, []).append(berth)
    for first in (way for way in range(len(junction)) if junction[way ^ 1] != NONE):
        ways = [first]
        while junction[ways[-1]] == NONE != network.onward[ways[-1]][0] and len(ways) < LONGEST_WALK:
            ways.append(network.onward[ways[-1]][0])
        starts_m = list(accumulate((network.length_m[way] for way in ways), initial=0.0))
        found = [
            (start_m + _far_end_m(network, way, berth), berth)
            for way, start_m in zip(ways, starts_m, strict=False)
            for berth in berths.get(way >> 1, ())
        ]
        steps = [step for way in ways for step in network.steps(way)]
        yield Link(junction[first ^ 1], junction[ways[-1]], steps, starts_m[-1], found)


def _far_end_m(network: Network, way: int, berth: Berth) -> float:
    length_m = network.length_m[way]
    ends_m = [min(end.offset_m, length_m) for end in berth.ends if end.way >> 1 == way >> 1]
    return length_m - min(ends_m) if way & 1 else max(ends_m)


def _grouped(links: list[Link], position_m: F64) -> list[int]:
    """For each junction, the lowest one in its area."""
    groups = np.arange(len(position_m))

    def join(one: int, other: int) -> None:
        low, high = sorted((groups[one], groups[other]))
        if low != high:
            groups[groups == high] = low

    short = [link for link in links if link.start < link.end and link.length_m <= _LOOP_M]
    for link in short:
        if link.length_m <= (_LOOP_M / 2 if link.berths else _THROAT_M):
            join(link.start, link.end)
    for junction, here_m in enumerate(position_m):
        near = np.linalg.norm(position_m - here_m, axis=1) < _SIDE_BY_SIDE_M
        for other in np.unique(groups[near]).tolist():
            join(junction, other)
    pairs = Counter((min(ends), max(ends)) for link in short for ends in [groups[[link.start, link.end]].tolist()])
    for pair, count in pairs.items():
        if count > 1:
            join(*pair)
    found: list[int] = groups.tolist()
    return found


def _reach(network: Network, link: Link) -> int:
    """How many steps of a line belong to the area: out to the home signal, beyond any platform near the points."""
    ends_m = list(accumulate(step.length_m for step in link.steps))
    fouling = next((index for index, step in enumerate(link.steps) if not step.fouls), len(ends_m) // 2)
    counts = [count for count in range(fouling, len(ends_m)) if count and ends_m[count - 1] < link.length_m / 2]
    platform_m = max([0.0, *(at_m for at_m, berth in link.berths if berth.is_platform and at_m < _PLATFORM_WITHIN_M)])
    beyond = [count for count in counts if ends_m[count - 1] >= platform_m]
    homes = (count for count in beyond if turned(network, link.steps[count - 1]).signals)
    if (home := next(homes, 0)) and ends_m[home - 1] < _HOME_WITHIN_M:
        return home
    return next((count for count in beyond if ends_m[count - 1] >= _APPROACH_M), max([fouling, 1, *counts]))


def _site(network: Network, limbs: list[Limb], stations: list[tuple[list[float], str]]) -> Site:
    junctions = sorted({limb.link.start for limb in limbs})
    points_m = network.layout.junctions.position_m[junctions]
    middle_m = (points_m.min(axis=0) + points_m.max(axis=0)) / 2
    radius_m = float(np.linalg.norm(points_m - middle_m, axis=1).max()) + _APPROACH_M
    berths = [berth for limb in limbs for berth in limb.berths]
    platforms = Counter(berth.name for berth in berths if berth.is_platform)
    here_m = middle_m.tolist()
    away_m, nearest = min(((math.dist(at_m, here_m), name) for at_m, name in stations), default=(math.inf, ""))
    is_yard = any(not limb.leaves and limb.link.end == NONE for limb in limbs)
    kind = (
        "sidings"
        if is_yard
        else "loop"
        if any(limb.link.length_m > 200 and not limb.leaves for limb in limbs)
        else "junction"
    )
    if platforms:
        name = platforms.most_common(1)[0][0]
    elif away_m < radius_m + _NAMED_WITHIN_M:
        name = f"{nearest} {kind}"
    else:
        name = _shared_name([berth.name for berth in berths]) or kind.capitalize()
    return Site(name, bool(platforms), junctions, limbs, middle_m, radius_m)


def _shared_name(names: list[str]) -> str:
    """The words that most of an area's sidings start with, or else the first one's name."""
    starts = Counter(
        " ".join(words[:count]) for name in names for words in [name.split()] for count in range(1, len(words) + 1)
    )
    shared = (start for start, count in starts.items() if 2 * count > len(names))
    return max(shared, key=len, default=names[0] if names else "")


def _told_apart(sites: list[Site]) -> list[Site]:
    totals, seen, named = Counter(site.name for site in sites), Counter[str](), []
    for site in sites:
        seen[site.name] += 1
        named.append(site._replace(name=f"{site.name} {seen[site.name]}") if totals[site.name] > 1 else site)
    return named
