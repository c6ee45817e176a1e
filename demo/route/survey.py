"""The record of a laid route: its track, and where its platforms, posts, signals and bridges come.

`laying.lay_out` makes one from a plan. Every edge runs outward.
"""

import functools
import math
from dataclasses import dataclass, field

import numpy as np

from common.arrays import F64
from demo.route import plan
from demo.route.track import HOMEWARD, OUTWARD, Edge, Node, Pose, Run

POINTS_RADIUS_M = 300.0
POINTS_ANGLE_R = math.radians(7)
POINTS_ARC_M = POINTS_RADIUS_M * POINTS_ANGLE_R
POINTS_LENGTH_M = POINTS_RADIUS_M * math.sin(POINTS_ANGLE_R)
TRACK_SPACING_M = 2 * POINTS_RADIUS_M * (1 - math.cos(POINTS_ANGLE_R))
PLATFORM_M = 170.0
ARCH_M = 16.0
BORE_M = 40.0


@dataclass(frozen=True)
class Berth:
    """A named length of an edge: a siding, or with a `station` a platform, which lies on its `side`."""

    name: str
    edge: Edge
    from_m: float
    to_m: float
    station: plan.Station | None = None
    side: int = 0

    @property
    def middle(self) -> Pose:
        return self.edge.pose_at((self.from_m + self.to_m) / 2)

    @property
    def ends(self) -> tuple["Marker", "Marker"]:
        return Marker(self.edge, self.from_m, OUTWARD), Marker(self.edge, self.to_m, OUTWARD)


@dataclass(frozen=True)
class Marker:
    """A place on an edge, for trains that go one `way`."""

    edge: Edge
    at_m: float
    way: int

    @property
    def pose(self) -> Pose:
        """Level, and looking where those trains go."""
        return self.edge.pose_at(self.at_m).pitched().with_right_to(self.way)


@dataclass(frozen=True)
class Post(Marker):
    mph: int


@dataclass(frozen=True)
class Signal(Marker):
    is_distant: bool = False
    is_semaphore: bool = False


@dataclass(frozen=True)
class Site:
    """Where something spans the whole line. The pose is level, and midway between the tracks."""

    pose: Pose
    tracks: tuple[Marker, ...]


@dataclass(eq=False)
class Line:
    """The main line or a branch. `edges` are its own track, which takes the straight way through all points."""

    edges: list[Edge]
    is_wired: bool
    double_m: float = 0.0
    """How far from its start a second track runs on its right."""

    @functools.cached_property
    def run(self) -> Run:
        return Run(self.edges)

    def beside(self, distances_m: F64, right_m: F64 | float) -> F64:
        """Points that far from the nearest of its tracks."""
        is_beyond_second = np.greater(right_m, 0) & (distances_m < self.double_m)
        return self.run.points(distances_m, right_m + TRACK_SPACING_M * is_beyond_second)


@dataclass
class Survey:
    lines: list[Line] = field(default_factory=list)
    tracks: list[list[Edge]] = field(default_factory=list)
    """Each is edges end to end: the lines' own, second tracks, loops, crossovers and sidings."""
    berths: list[Berth] = field(default_factory=list)
    posts: list[Post] = field(default_factory=list)
    signals: list[Signal] = field(default_factory=list)
    viaducts: list[list[Site]] = field(default_factory=list)
    """The middle of each span."""
    tunnels: list[tuple[Pose, Pose]] = field(default_factory=list)
    """The portals, looking in."""
    overbridges: dict[str, Site] = field(default_factory=dict)
    crossings: dict[str, Site] = field(default_factory=dict)

    @property
    def edges(self) -> list[Edge]:
        return [edge for track in self.tracks for edge in track]

    @property
    def nodes(self) -> list[Node]:
        return nodes_of(self.edges)

    @property
    def arches(self) -> list[Site]:
        return [arch for viaduct in self.viaducts for arch in viaduct]

    @functools.cached_property
    def stations(self) -> dict[plan.Station, list[Berth]]:
        stations: dict[plan.Station, list[Berth]] = {}
        for berth in self.berths:
            if berth.station:
                stations.setdefault(berth.station, []).append(berth)
        return stations

    @functools.cached_property
    def onward(self) -> dict[tuple[Node, int], list[Edge]]:
        """The edges that a train may take from a node, going each way."""
        onward: dict[tuple[Node, int], list[Edge]] = {}
        for edge in self.edges:
            for (node, _), way in zip(edge.pins, (OUTWARD, HOMEWARD), strict=True):
                onward.setdefault((node, way), []).append(edge)
        return onward

    @functools.cached_property
    def runs(self) -> list[Run]:
        return list(map(Run, self.tracks))

    def berth(self, name: str) -> Berth:
        return next(berth for berth in self.berths if berth.name == name)

    def centre_line(self, spacing_m: float) -> F64:
        return np.concatenate([line.run.points(line.run.every(spacing_m)) for line in self.lines])

    def locate(self, spot: plan.Spot) -> Pose:
        return self.lines[isinstance(spot, plan.BranchSpot)].run.poses(spot.km * 1000, spot.right_m)[0]


def nodes_of(edges: list[Edge]) -> list[Node]:
    return list(dict.fromkeys(node for edge in edges for node, _ in edge.pins))
