"""Lays the track that a plan describes, and notes where its platforms, posts and bridges come.

Every edge runs outward. The main line takes the straight way through all points, and `survey` returns it all.
"""

import math
from dataclasses import dataclass, field, replace

from common.coordinates import tile_centre
from demo.route import plan
from demo.route.track import BRANCH, THROUGH, TRUNK, Edge, Node, Pose

POINTS_RADIUS_M = 300.0
POINTS_ANGLE_R = math.radians(7)
POINTS_LENGTH_M = POINTS_RADIUS_M * math.sin(POINTS_ANGLE_R)
PLATFORM_M = 170.0
ARCH_M = 16.0

_ARC_M = POINTS_RADIUS_M * POINTS_ANGLE_R
_TRACK_SPACING_M = 2 * POINTS_RADIUS_M * (1 - math.cos(POINTS_ANGLE_R))
_PLATFORM_MARGIN_M = 10.0
_STATION_M = PLATFORM_M + 2 * _PLATFORM_MARGIN_M
_BETWEEN_POINTS_M = 20.0
"""Laid after trailing points, so that facing ones may follow at once."""
_LONGEST_PIECE_M = 60.0
_GRADIENT_STEP = 0.0045
"""The most that one piece's gradient differs from the last, which rounds off summits and dips."""


@dataclass(frozen=True)
class Berth:
    """A named length of an edge: a siding, or with a `station` a platform, which lies on its `side`."""

    name: str
    edge: Edge
    from_m: float
    to_m: float
    station: plan.Station | None = None
    side: int = 0


@dataclass(frozen=True)
class Post:
    edge: Edge
    at_m: float
    mph: int
    homeward: bool


@dataclass
class Survey:
    main: list[Edge] = field(default_factory=list)
    branches: list[Edge] = field(default_factory=list)
    berths: list[Berth] = field(default_factory=list)
    posts: list[Post] = field(default_factory=list)
    arches: list[Pose] = field(default_factory=list)
    """The middle of each span of the viaducts."""
    overbridges: list[Pose] = field(default_factory=list)

    @property
    def edges(self) -> list[Edge]:
        return self.main + self.branches

    @property
    def loops(self) -> list[Edge]:
        return [branch for branch in self.branches if all(node.hand for node, _ in branch.pins)]

    @property
    def nodes(self) -> list[Node]:
        return list(dict.fromkeys(node for edge in self.edges for node, _ in edge.pins))

    @property
    def length_m(self) -> float:
        return sum(edge.length_m for edge in self.main)

    def pose_at(self, distance_m: float) -> Pose:
        """Along the main line."""
        for edge in self.main[:-1]:
            if distance_m <= edge.length_m:
                return edge.pose_at(distance_m)
            distance_m -= edge.length_m
        return self.main[-1].pose_at(distance_m)

    def locate(self, spot: plan.Spot) -> Pose:
        return replace(self.pose_at(spot.km * 1000), pitch_r=0).moved(right=spot.right_m)


def survey(route: plan.Plan) -> Survey:
    x, _, z = tile_centre(route.first_tile).tolist()
    gang = _Gang(Pose(x, route.height_m, z, math.radians(route.heading_deg)), route.first_limit_mph)
    for stretch in route.line:
        gang.lay(stretch)
    return gang.survey


class _Gang:
    """Works its way along the line, always at the tip of `_main`."""

    def __init__(self, start: Pose, limit_mph: int) -> None:
        self.survey = Survey(main=[_from_buffers(start)])
        self._limit_mph = limit_mph

    @property
    def _main(self) -> Edge:
        return self.survey.main[-1]

    def lay(self, stretch: plan.Stretch) -> None:
        match stretch:
            case plan.Straight(length_m, gradient):
                self._plain(length_m, 0.0, gradient)
            case plan.Curve(radius_m, degrees, gradient):
                self._plain(radius_m * math.radians(abs(degrees)), math.radians(degrees), gradient)
            case plan.Limit(mph):
                self._posts(mph)
            case plan.Overbridge():
                self.survey.overbridges.append(self._main.tip)
            case plan.Viaduct(arches):
                self._level()
                self.survey.arches += [self._main.tip.moved(ahead=(arch + 0.5) * ARCH_M) for arch in range(arches)]
                self._main.lay(arches * ARCH_M)
            case plan.Siding(name, side, length_m):
                self._siding(self._diverge(side), name, length_m)
                self._main.lay(length_m)
            case plan.Terminus():
                (self._last_terminus if self._main.pieces else self._first_terminus)(stretch)
            case plan.Loop(_, side):
                loop = self._diverge(-side)
                self._platform(self._main, stretch, 1, side)
                self._platform(loop, stretch, 2, -side)
                self._converge(loop, -side)
            case plan.Halt(_, side):
                self._level()
                self._platform(self._main, stretch, 1, side)

    def _plain(self, length_m: float, angle_r: float, gradient: float) -> None:
        count = math.ceil(length_m / _LONGEST_PIECE_M)
        for _ in range(count):
            tip = self._main.tip
            pitch_r = min(max(-gradient, tip.pitch_r - _GRADIENT_STEP), tip.pitch_r + _GRADIENT_STEP)
            self._main.tip = replace(tip, pitch_r=pitch_r)
            self._main.lay(length_m / count, angle_r / count)

    def _level(self) -> None:
        self._main.tip = replace(self._main.tip, pitch_r=0.0)

    def _posts(self, mph: int) -> None:
        main = self._main
        self.survey.posts += [Post(main, main.length_m, mph, False), Post(main, main.length_m, self._limit_mph, True)]
        self._limit_mph = mph

    def _platform(self, edge: Edge, station: plan.Station, number: int, side: int) -> None:
        from_m = edge.length_m + _PLATFORM_MARGIN_M
        self.survey.berths.append(Berth(f"{station.name} {number}", edge, from_m, from_m + PLATFORM_M, station, side))
        edge.lay(_STATION_M)

    def _siding(self, edge: Edge, name: str, length_m: float, *, to_buffers: bool = True) -> None:
        self.survey.berths.append(Berth(name, edge, edge.length_m + 5, edge.length_m + length_m - 5))
        edge.lay(length_m)
        if to_buffers:
            _stop(edge)

    def _first_terminus(self, station: plan.Terminus) -> None:
        siding = _from_buffers(self._main.tip.moved(right=-station.side * _TRACK_SPACING_M))
        self.survey.branches.append(siding)
        self.survey.posts.append(Post(self._main, _PLATFORM_MARGIN_M / 2, self._limit_mph, False))
        self._siding(siding, f"{station.name} siding", _STATION_M, to_buffers=False)
        self._platform(self._main, station, 1, station.side)
        self._converge(siding, -station.side)

    def _last_terminus(self, station: plan.Terminus) -> None:
        self._siding(self._diverge(-station.side), f"{station.name} siding", _STATION_M)
        self._platform(self._main, station, 1, station.side)
        self.survey.posts.append(Post(self._main, self._main.length_m - _PLATFORM_MARGIN_M / 2, self._limit_mph, True))
        _stop(self._main)

    def _diverge(self, side: int) -> Edge:
        """Facing points. The main line and the branch that is returned end parallel and abreast."""
        self._level()
        toe = self._main.tip
        points = Node(toe.turned(math.pi), side)
        self._main.pins.append((points, TRUNK))
        self.survey.main.append(Edge([(points, THROUGH)], toe))
        self._main.lay(POINTS_LENGTH_M, points=points)
        self._main.lay(POINTS_LENGTH_M)
        branch = Edge([(points, BRANCH)], toe)
        branch.lay(_ARC_M, side * POINTS_ANGLE_R, points)
        branch.lay(_ARC_M, -side * POINTS_ANGLE_R)
        self.survey.branches.append(branch)
        return branch

    def _converge(self, branch: Edge, side: int) -> None:
        """Trailing points, for a branch that is abreast on that side."""
        points = Node(self._main.tip.moved(ahead=2 * POINTS_LENGTH_M), -side)
        self._main.lay(POINTS_LENGTH_M)
        self._main.lay(POINTS_LENGTH_M, points=points)
        self._main.pins.append((points, THROUGH))
        branch.lay(_ARC_M, -side * POINTS_ANGLE_R)
        branch.lay(_ARC_M, side * POINTS_ANGLE_R, points)
        branch.pins.append((points, BRANCH))
        self.survey.main.append(Edge([(points, TRUNK)], points.pose))
        self._main.lay(_BETWEEN_POINTS_M)


def _from_buffers(start: Pose) -> Edge:
    return Edge([(Node(start.turned(math.pi)), TRUNK)], start)


def _stop(edge: Edge) -> None:
    edge.pins.append((Node(edge.tip), TRUNK))
