"""Matches a path, which holds only positions, to the ways of the track.

The result is a *leg* for each run between reversals. Paths are often older than their route's layout, so a missing link
is bridged by the shortest legal route, and a point that cannot be reached is passed over; each gets a warning.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from common.errors import ContentError
from common.warnings_log import warn
from msts.lines import path_node_line
from msts.lookup import with_override
from msts.path import PathNode, TrainPath
from simulator.track.graph import NONE, Place
from simulator.track.layout import Layout

_JUNCTION_WITHIN_M = 10.0
_TRACK_WITHIN_M = 50.0
_LEEWAY_M = 0.5
_DETOUR_M = 2000.0
_DETOUR_FACTOR = 3.0
"""A repair may be this many times the straight line, and `_DETOUR_M` more. A longer one is not what the author drew."""


class Leg(msgspec.Struct, frozen=True):
    """Both distances count from the start of the first way."""

    ways: tuple[int, ...]
    start_m: float
    end_m: float


class _Waypoint(NamedTuple):
    number: int
    node: PathNode
    arrivals: dict[int, float]
    """Each way by which it can be reached, and the offset along that way."""


class _Match(NamedTuple):
    """The better of two sorts first."""

    unreached: int
    bridged: int
    length_m: float
    first_unreached: int
    first_bridged: int
    legs: list[Leg]


def match_path(layout: Layout, path: TrainPath, file: Path) -> tuple[Leg, ...]:
    """Never empty. Raises `ContentError` if no part of the path is on the track."""

    def line_of(point: int) -> int:
        node = path.main_line()[point - 1]
        index = next(index for index, each in enumerate(path.nodes) if each is node)
        return path_node_line(file, index) if with_override(file) == file else 0

    located = [_Waypoint(number, node, _arrivals(layout, node)) for number, node in enumerate(path.main_line(), 1)]
    waypoints = [waypoint for waypoint in located if waypoint.arrivals]
    if not waypoints:
        raise ContentError(file, "the path is nowhere near the track", line_of(1))
    if off_track := [waypoint.number for waypoint in located if not waypoint.arrivals]:
        points = _points(len(off_track), off_track[0])
        warn(file, f"{points} not near any track; going by the others", line_of(off_track[0]))
    starts = [layout.graph.turned(Place(*arrival)) for arrival in waypoints[0].arrivals.items()]
    for gives_up in (True, False):  # To set off the wrong way, and then search for every point, takes long.
        matches = [_follow(layout, start, waypoints, gives_up=gives_up) for start in sorted(starts)]
        if not (best := min(matches, key=lambda match: match[:3])).unreached:
            break
    if best.unreached:
        points = _points(best.unreached, best.first_unreached)
        warn(file, f"{points} not connected to the rest; going by the others", line_of(best.first_unreached))
    if best.bridged:
        message = f"the track has changed in {best.bridged} places since the path was made; taking the shortest route"
        warn(file, message, line_of(best.first_bridged))
    return tuple(best.legs)


def to_end_of_line(layout: Layout, leg: Leg) -> Leg:
    """Carries a leg on along the through line, for a path that is only a start and a direction."""
    ways = (*leg.ways, *layout.graph.through_line(leg.ways[-1], layout.junctions.default_exit))
    return Leg(ways, leg.start_m, float(layout.graph.length_m[list(ways)].sum()))


def _points(count: int, first: int) -> str:
    return f"point {first} of the path is" if count == 1 else f"{count} points of the path, from point {first}, are"


def _arrivals(layout: Layout, node: PathNode) -> dict[int, float]:
    graph, point_m = layout.graph, np.array(node.position_m)
    junction = layout.junction_near(point_m, _JUNCTION_WITHIN_M) if node.is_junction else None
    if junction is not None and (ways := np.flatnonzero(graph.junction == junction).tolist()):
        return {way: float(graph.length_m[way]) for way in ways}
    place = layout.locate(point_m, _TRACK_WITHIN_M)
    return dict((place, graph.turned(place))) if place else {}


def _follow(layout: Layout, start: Place, waypoints: Sequence[_Waypoint], *, gives_up: bool) -> _Match:
    """One that `gives_up` ends at the first point that it cannot reach."""
    graph = layout.graph
    legs: list[Leg] = []
    unreached: list[int] = []
    bridged: list[int] = []
    ways, start_m, here, previous = [start.way], start.offset_m, start, waypoints[0]

    def end_leg() -> None:
        legs.append(Leg(tuple(ways), start_m, float(graph.length_m[ways[:-1]].sum()) + here.offset_m))

    for waypoint in waypoints[1:]:
        route = _route(layout, here, previous, waypoint)
        if route is None:
            unreached.append(waypoint.number)
            if gives_up:
                break
            continue
        bridged += [waypoint.number] * (len(route) > 1)
        ways += route
        here, previous = Place(ways[-1], waypoint.arrivals[ways[-1]]), waypoint
        if waypoint.node.is_reversal and waypoint is not waypoints[-1]:
            end_leg()
            here = graph.turned(here)
            ways, start_m = [here.way], here.offset_m
    end_leg()
    length_m = sum(leg.end_m - leg.start_m for leg in legs)
    return _Match(len(unreached), len(bridged), length_m, min(unreached, default=0), min(bridged, default=0), legs)


def _route(layout: Layout, here: Place, previous: _Waypoint, waypoint: _Waypoint) -> list[int] | None:
    """The further ways that lead to a waypoint: none if it is on this one."""
    graph = layout.graph
    if waypoint.arrivals.get(here.way, -np.inf) >= here.offset_m - _LEEWAY_M:
        round_a_loop = waypoint.node.is_junction and waypoint.arrivals == previous.arrivals and here.offset_m > 0
        if not (round_a_loop and _next_to(layout, here.way, waypoint)):
            return []
    if direct := _next_to(layout, here.way, waypoint):
        return direct[:1]
    straight_m = float(np.linalg.norm(np.subtract(waypoint.node.position_m, previous.node.position_m)))
    most_m = _DETOUR_FACTOR * straight_m + _DETOUR_M
    route = graph.shortest_route(here.way, waypoint.arrivals, most_m + graph.length_m[list(waypoint.arrivals)].max())
    return route if route and graph.length_m[route[:-1]].sum() <= most_m else None


def _next_to(layout: Layout, way: int, waypoint: _Waypoint) -> list[int]:
    """Of two tracks between the same junctions, a path means the one with the lower id."""
    return sorted(set(layout.graph.onward[way].tolist()) - {NONE} & waypoint.arrivals.keys())
