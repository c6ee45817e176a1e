"""Lays the track that a plan describes, with its points, platforms, posts and signals."""

import math
from collections.abc import Iterator

from common.coordinates import tile_centre
from demo.route import plan
from demo.route.plan import LEFT, RIGHT
from demo.route.survey import (
    ARCH_M,
    BORE_M,
    PLATFORM_M,
    POINTS_ANGLE_R,
    POINTS_ARC_M,
    POINTS_LENGTH_M,
    TRACK_SPACING_M,
    Berth,
    Line,
    Marker,
    Post,
    Signal,
    Site,
    Survey,
)
from demo.route.track import BRANCH, HOMEWARD, OUTWARD, THROUGH, TRUNK, Bore, Edge, Node, Pose

_PLATFORM_MARGIN_M = 10.0
_STATION_M = PLATFORM_M + 2 * _PLATFORM_MARGIN_M
_BETWEEN_POINTS_M = 20.0
"""Laid after trailing points, so that facing ones may follow at once."""
_LONGEST_PIECE_M = 60.0
_GRADIENT_STEP = 0.0045
"""The most that one piece's gradient differs from the last, which rounds off summits and dips."""
_BEYOND_PLATFORM_M, _BEFORE_POINTS_M, _WARNING_M = 6.0, 60.0, 900.0
_HEADSHUNT_M, _YARD_SIDING_M, _YARD_MPH = 200.0, 190.0, 15

_Track = list[Edge]
"""Laid as far as the tip of its last edge."""


def lay_out(route: plan.Plan) -> Survey:
    x, _, z = tile_centre(route.first_tile).tolist()
    survey = Survey()
    gang = _Gang(survey, Pose(x, route.height_m, z, math.radians(route.heading_deg)), route.first_limit_mph)
    for stretch in route.line:
        gang.lay(stretch)
    survey.signals += _single_line_signals(survey)
    return survey


class _Gang:
    """Works its way along one line. The tips of its own track and of the `_second`, if there is one, are abreast."""

    def __init__(self, survey: Survey, start: Pose, limit_mph: int) -> None:
        self._survey, self._limit_mph = survey, limit_mph
        self.main = self._from_buffers(start)
        self._second: _Track | None = None
        self._line = Line(self.main, is_wired=not survey.lines)
        survey.lines.append(self._line)

    def lay(self, stretch: plan.Stretch) -> None:
        match stretch:
            case plan.Straight(length_m, gradient):
                self._plain(length_m, 0.0, gradient)
            case plan.Curve(radius_m, degrees, gradient):
                self._plain(radius_m * math.radians(abs(degrees)), math.radians(degrees), gradient)
            case plan.Limit(mph):
                self._posts(mph)
            case plan.Signals():
                self._survey.signals += [Signal(each.edge, each.at_m, each.way) for each in self._markers()]
            case plan.Overbridge(name):
                self._survey.overbridges[name] = self._site()
            case plan.LevelCrossing(name):
                self._survey.crossings[name] = self._site()
            case _:
                for track in self._tracks:
                    track[-1].tip = track[-1].tip.pitched()
                self._lay_level(stretch)

    def _lay_level(self, stretch: plan.Stretch) -> None:
        match stretch:
            case plan.Viaduct(arches, degrees):
                self._survey.viaducts.append([self._arch(math.radians(degrees) / arches) for _ in range(arches)])
            case plan.Tunnel(length_m):
                self._tunnel(round(length_m / BORE_M))
            case plan.Crossover(side):
                first, second = self._tracks[::side]
                self._link(first, second, side)
            case plan.Single():
                self._line.double_m = sum(edge.length_m for edge in self.main) + POINTS_LENGTH_M
                second, self._second = self._tracks[1], None
                _converge(self.main, second, RIGHT)
                self.main[-1].favours, self.main[-1].is_one_way = 0, False
            case plan.Siding(name, side, length_m):
                self._siding(self._diverge(self.main, side), name, length_m)
                self.main[-1].lay(length_m)
            case plan.Yard(name, sidings):
                self._yard(name, sidings)
            case plan.Station():
                self._station(stretch)

    def _station(self, station: plan.Station) -> None:
        match station:
            case plan.Terminus():
                (self._last_terminus if self.main[-1].pieces else self._first_terminus)(station)
            case plan.CityTerminus():
                self._second = self._from_buffers(self.main[-1].tip.moved(right_m=TRACK_SPACING_M))
                for track, way in zip(self._tracks, (OUTWARD, HOMEWARD), strict=True):
                    track[-1].favours, track[-1].is_one_way = way, True
                    self._post(track, _PLATFORM_MARGIN_M / 2, OUTWARD)
                self._two_platforms(station, (OUTWARD, OUTWARD))
            case plan.Junction():
                self._junction(station)
            case plan.Loop():
                loop = self._diverge(self.main, -station.side)
                self.main[-1].favours, loop[-1].favours = OUTWARD, HOMEWARD
                self._platform(self.main, station, 1, station.side)
                self._platform(loop, station, 2, -station.side)
                _converge(self.main, loop, -station.side)
                self.main[-1].favours = 0
            case _ if self._second:
                self._two_platforms(station, (OUTWARD, HOMEWARD))
            case _:
                self._platform(self.main, station, 1, station.side)

    @property
    def _tracks(self) -> list[_Track]:
        return [self.main, self._second] if self._second else [self.main]

    def _markers(self) -> list[Marker]:
        """Where outward trains are now, and then homeward ones."""
        tips = (self.main[-1], self._tracks[-1][-1])
        return [Marker(edge, edge.length_m, way) for edge, way in zip(tips, (OUTWARD, HOMEWARD), strict=True)]

    def _site(self) -> Site:
        middle = self.main[-1].tip.pitched().moved(right_m=TRACK_SPACING_M / 2 * bool(self._second))
        return Site(middle, tuple(self._markers()[: len(self._tracks)]))

    def _plain(self, length_m: float, angle_r: float, gradient: float) -> None:
        count = math.ceil(length_m / _LONGEST_PIECE_M)
        for _ in range(count):
            tip = self.main[-1].tip
            self.main[-1].tip = tip.pitched(
                min(max(-gradient, tip.pitch_r - _GRADIENT_STEP), tip.pitch_r + _GRADIENT_STEP)
            )
            self._advance(length_m / count, angle_r / count)

    def _advance(self, length_m: float, angle_r: float = 0.0, fitting: Bore | None = None) -> None:
        """On a curve the second track is shorter or longer, and so must be steeper or less steep."""
        if self._second:
            start, own_m = self.main[-1].tip, length_m - angle_r * TRACK_SPACING_M
            self._second[-1].tip = start.moved(right_m=TRACK_SPACING_M).pitched(start.pitch_r * length_m / own_m)
            self._second[-1].lay(own_m, angle_r, fitting)
        self.main[-1].lay(length_m, angle_r, fitting)

    def _arch(self, angle_r: float) -> Site:
        self._advance(ARCH_M / 2, angle_r / 2)
        middle = self._site()
        self._advance(ARCH_M / 2, angle_r / 2)
        return middle

    def _tunnel(self, lengths: int) -> None:
        first = self._site().pose
        for _ in range(lengths):
            self._advance(BORE_M, fitting=Bore(self.main[-1].tip))
        self._survey.tunnels.append((first, self._site().pose.turned(math.pi)))

    def _posts(self, mph: int) -> None:
        for marker, limit_mph in zip(self._markers(), (mph, self._limit_mph), strict=True):
            self._survey.posts.append(Post(marker.edge, marker.at_m, marker.way, limit_mph))
        self._limit_mph = mph

    def _post(self, track: _Track, at_m: float, way: int, mph: int = 0) -> None:
        self._survey.posts.append(Post(track[-1], at_m, way, mph or self._limit_mph))

    def _platform(self, track: _Track, station: plan.Station, number: int, side: int) -> Berth:
        edge = track[-1]
        from_m = edge.length_m + _PLATFORM_MARGIN_M
        self._survey.berths.append(Berth(f"{station.name} {number}", edge, from_m, from_m + PLATFORM_M, station, side))
        edge.lay(_STATION_M)
        return self._survey.berths[-1]

    def _two_platforms(self, station: plan.Station, ways: tuple[int, int]) -> None:
        """Each has a starting signal for the trains that go its one of `ways`."""
        for number, (track, side, way) in enumerate(zip(self._tracks, (LEFT, RIGHT), ways, strict=True), 1):
            berth = self._platform(track, station, number, side)
            self._survey.signals.append(Signal(berth.edge, _starter_m(berth, way), way))

    def _siding(self, track: _Track, name: str, length_m: float, *, to_buffers: bool = True) -> None:
        edge = track[-1]
        self._survey.berths.append(Berth(name, edge, edge.length_m + 5, edge.length_m + length_m - 5))
        edge.lay(length_m)
        if to_buffers:
            _stop(edge)

    def _first_terminus(self, station: plan.Station) -> None:
        siding = self._from_buffers(self.main[-1].tip.moved(right_m=-station.side * TRACK_SPACING_M))
        self._post(self.main, _PLATFORM_MARGIN_M / 2, OUTWARD)
        self._siding(siding, f"{station.name} siding", _STATION_M, to_buffers=False)
        self._platform(self.main, station, 1, station.side)
        _converge(self.main, siding, -station.side)

    def _last_terminus(self, station: plan.Station) -> None:
        self._siding(self._diverge(self.main, -station.side), f"{station.name} siding", _STATION_M)
        self._platform(self.main, station, 1, station.side)
        self._post(self.main, self.main[-1].length_m - _PLATFORM_MARGIN_M / 2, HOMEWARD)
        _stop(self.main[-1])

    def _junction(self, station: plan.Junction) -> None:
        branch = _Gang(self._survey, self.main[-1].tip.moved(right_m=-2 * TRACK_SPACING_M), self._limit_mph)
        self._two_platforms(station, (OUTWARD, HOMEWARD))
        self._post(branch.main, _PLATFORM_MARGIN_M / 2, OUTWARD)
        self._platform(branch.main, station, 3, RIGHT)
        self._advance(_BETWEEN_POINTS_M)
        self._link(self.main, branch.main, LEFT, spacings=2)
        for stretch in station.branch:
            branch.lay(stretch)

    def _yard(self, name: str, count: int) -> None:
        lead = self._from_buffers(self.main[-1].tip.moved(right_m=-2 * TRACK_SPACING_M))
        self._post(lead, 2.0, OUTWARD, _YARD_MPH)
        self._siding(lead, f"{name} headshunt", _HEADSHUNT_M, to_buffers=False)
        self._advance(_HEADSHUNT_M - POINTS_LENGTH_M)
        self._link(self.main, lead, LEFT, spacings=2)
        for way in (OUTWARD, HOMEWARD):
            self._post(lead, _BETWEEN_POINTS_M / 2, way, _YARD_MPH)
        sidings = [lead]
        for _ in range(count - 1):
            sidings.append(self._diverge(sidings[-1], LEFT))
            sidings[-1][-1].lay(2.0)
        for number, siding in enumerate(sidings, 1):
            _draw_level_with(siding, sidings[-1][-1].tip)
            self._siding(siding[-1:], f"{name} {number}", _YARD_SIDING_M)
        self._plain(_ahead_m(self.main, lead[-1].tip), 0.0, 0.0)

    def _from_buffers(self, start: Pose) -> _Track:
        self._survey.tracks.append([Edge([(Node(start.turned(math.pi)), TRUNK)], start)])
        return self._survey.tracks[-1]

    def _facing_points(self, track: _Track, side: int) -> _Track:
        """Returns the branch, laid as far as the points' own heel, as `track` is too."""
        toe = track[-1].tip
        points = Node(toe.turned(math.pi), side)
        _divide(track, points, TRUNK, THROUGH)
        track[-1].lay(POINTS_LENGTH_M, fitting=points)
        self._survey.tracks.append([Edge([(points, BRANCH)], toe)])
        self._survey.tracks[-1][-1].lay(POINTS_ARC_M, side * POINTS_ANGLE_R, points)
        return self._survey.tracks[-1]

    def _diverge(self, track: _Track, side: int) -> _Track:
        """`track` and the branch that is returned end parallel and abreast."""
        branch = self._facing_points(track, side)
        track[-1].lay(POINTS_LENGTH_M)
        branch[-1].lay(POINTS_ARC_M, -side * POINTS_ANGLE_R)
        return branch

    def _link(self, leaves: _Track, joins: _Track, side: int, spacings: int = 1) -> None:
        """A way from one track to another that lies on its `side`. Afterwards all tracks are abreast."""
        link = self._facing_points(leaves, side)[-1]
        if spacings > 1:
            link.lay((spacings - 1) * TRACK_SPACING_M / math.sin(POINTS_ANGLE_R))
        _draw_level_with(joins, link.tip)
        _trailing_points(joins, link, -side)
        for track in self._tracks:
            _draw_level_with(track, joins[-1].tip)


def _converge(track: _Track, branch: _Track, side: int) -> None:
    """For a branch that is abreast on that side."""
    track[-1].lay(POINTS_LENGTH_M)
    branch[-1].lay(POINTS_ARC_M, -side * POINTS_ANGLE_R)
    _trailing_points(track, branch[-1], side)


def _trailing_points(track: _Track, branch: Edge, side: int) -> None:
    """Both tips are at their heel, with the branch on that side."""
    points = Node(track[-1].tip.moved(ahead_m=POINTS_LENGTH_M), -side)
    track[-1].lay(POINTS_LENGTH_M, fitting=points)
    branch.lay(POINTS_ARC_M, side * POINTS_ANGLE_R, points)
    branch.pins.append((points, BRANCH))
    _divide(track, points, THROUGH, TRUNK)
    track[-1].lay(_BETWEEN_POINTS_M)


def _divide(track: _Track, points: Node, enters: int, leaves: int) -> None:
    last = track[-1]
    last.pins.append((points, enters))
    track.append(Edge([(points, leaves)], last.tip, last.favours, last.is_one_way))


def _ahead_m(track: _Track, pose: Pose) -> float:
    return float(track[-1].tip.offsets_of(pose.x, pose.z)[1])


def _draw_level_with(track: _Track, pose: Pose) -> None:
    if (length_m := _ahead_m(track, pose)) > 0.01:
        track[-1].lay(length_m)


def _stop(edge: Edge) -> None:
    edge.pins.append((Node(edge.tip), TRUNK))


def _starter_m(berth: Berth, way: int) -> float:
    return (berth.to_m if way == OUTWARD else berth.from_m) + way * _BEYOND_PLATFORM_M


def _single_line_signals(survey: Survey) -> Iterator[Signal]:
    """A starting signal at each platform end that faces points, and a home and a distant before each station."""
    platforms = {each.edge: each for each in survey.berths if each.station and not isinstance(each.station, plan.Halt)}
    unwired = {edge for line in survey.lines if not line.is_wired for edge in line.edges}
    for edge in (edge for edge in survey.edges if not edge.is_one_way):
        for (node, _), way in zip(edge.pins, (HOMEWARD, OUTWARD), strict=True):
            if node.hand and (berth := platforms.get(edge)):
                yield Signal(edge, _starter_m(berth, way), way, is_semaphore=edge in unwired)
            elif node.hand and edge.length_m > 2 * _WARNING_M:
                home_m = edge.length_m * (way == OUTWARD) - way * _BEFORE_POINTS_M
                yield Signal(edge, home_m, way, is_semaphore=edge in unwired)
                yield Signal(edge, home_m - way * _WARNING_M, way, is_distant=True, is_semaphore=edge in unwired)
