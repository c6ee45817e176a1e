"""Single lines with passing loops, workings on them, and a watch that checks trains by their places on the track."""

import math
import random
from itertools import combinations, pairwise

import numpy as np

from simulator.dispatch.network import Network
from simulator.dispatch.traffic import Traffic
from simulator.dispatch.working import Happening, Stop, Working
from simulator.signals.system import Signals
from simulator.track.graph import Place
from simulator.track.itinerary import Leg
from simulator.track.stretch import Stretch, turned_ways
from simulator.track.track import Track
from tests.simulator.runs import CAR_M, ENGINE, WAGON, formation
from tests.simulator.signals.masts import plain_plan
from tests.simulator.tracks import Plan, backward, forward

LINE_MPS = 20.0
FOULS_M = 30.0
"""The roads of these junctions are 2.2 m apart this far from the toe, which is less than a car's width."""
_CURVE_M, _RADIUS_M, _THROAT_M, _SIGNAL_M = 40.0, 200.0, 30.0, 60.0


class Line:
    """Northwards: plain track, a station, plain track, and so on. A station is the lengths of its 0 to 2 loops.

    Every path keeps to the main line, so the dispatcher has to find the loops for itself.
    """

    def __init__(self, plain_m, stations, *, signalled=True, block_m=math.inf):
        plan, places = Plan(), []
        plan.nodes = np.zeros(12 * len(plain_m), plan.nodes.dtype)
        self.main, self.plain, self.platforms, self.loops = [], [], [], []
        self._add(plan, plain_m[0], self.plain)
        for length_m, (loop_m, tracks) in zip(plain_m[1:], stations, strict=True):
            self._station(plan, length_m, loop_m, tracks)
        self.layout = plan.layout()
        self.length_m = self.layout.graph.length_m
        for node in (*self.platforms, *self.loops, *self.plain) if signalled else ():
            for way in (forward(node), backward(node)):
                last_m = self.length_m[way] - _SIGNAL_M
                places += (
                    [Place(way, at_m) for at_m in (*np.arange(block_m, last_m - 500, block_m), last_m)]
                    if block_m < last_m
                    else [Place(way, last_m)]
                )
        self.signals = plain_plan(self.layout.graph, places)

    def _add(self, plan, length_m, kind=None):
        node = plan.track(length_m, after=self.main[-1] if self.main else None)
        self.main.append(node)
        if kind is not None:
            kind.append(node)
        return node

    def _station(self, plan, beyond_m, loop_m, tracks):
        """The loops nest: the second leaves before the first and rejoins after it."""
        opened = []
        for depth in reversed(range(tracks - 1)):
            trunk, side = self.main[-1], 1 - 2 * depth
            out, back = (_CURVE_M, side / _RADIUS_M), (_CURVE_M, -side / _RADIUS_M)
            straight_m = loop_m + 2 * depth * _THROAT_M - 4 * _RADIUS_M * math.sin(_CURVE_M / _RADIUS_M)
            self.loops.append(loop := plan.track(out, back, straight_m, back, out, after=trunk))
            main = self._add(plan, _THROAT_M) if depth else self._add(plan, loop_m, self.platforms)
            plan.junction(backward(trunk), forward(main), forward(loop))
            opened.append((depth, loop))
        for depth, loop in reversed(opened):
            before = self.main[-1]
            after = self._add(plan, _THROAT_M) if depth < tracks - 2 else self._add(plan, beyond_m, self.plain)
            plan.junction(forward(after), backward(before), backward(loop))

    def leg(self, first, last, start_m=20.0, short_m=100.0):
        """Between two nodes of the main line, either way."""
        start, end = self.main.index(first), self.main.index(last)
        ways = [forward(node) for node in self.main[min(start, end) : max(start, end) + 1]]
        ways = ways if start <= end else turned_ways(ways)
        return Leg(tuple(ways), start_m, float(self.length_m[ways].sum()) - short_m)

    def platform(self, leg, node, **times):
        index = [way >> 1 for way in leg.ways].index(node)
        middle_m = float(self.length_m[list(leg.ways[:index])].sum() + self.length_m[2 * node] / 2)
        return Stop(leg=0, from_m=middle_m - 50, to_m=middle_m + 50, station=f"Station {node}", **times)

    def working(self, name, *, north=True, start_s=0.0, cars=5, **more):
        ends = (self.main[0], self.main[-1])[:: 1 if north else -1]
        return Working(name=name, formation=train_of(cars), start_s=start_s, **{"legs": (self.leg(*ends),)} | more)


def train_of(cars):
    return formation(*[ENGINE if index % 12 == 0 else WAGON for index in range(cars)])


def one_loop(**options):
    return Line([4000, 4000], [(600, 2)], **options)


class Day:
    """The computer's trains alone."""

    def __init__(self, line, workings):
        layout, self.line, self.workings = line.layout, line, workings
        track = Track(layout, layout.junctions.default_exit.copy(), np.ones(0, bool), LINE_MPS)
        self.signals = Signals(line.signals, layout.graph, track.points)

        def throw(junction, exit_):
            track.points[junction] = exit_
            self.signals.points_moved(junction)

        self.traffic = Traffic(workings, track, Network(layout, line.signals), self.signals, throw, 0.0)
        self.reports, self.used, self.most_at_once = [], {}, 0

    def run(self, until_s, step_s=4.0, watch=None):
        """Until every train has finished or is stuck. Fails if two ever meet, or one goes too fast."""
        while self.traffic.clock_s < until_s and len(self.times(Happening.FINISHED, Happening.STUCK)) < len(
            self.workings
        ):
            self.traffic.advance(self.traffic.clock_s + step_s)
            self.reports += self.traffic.take_reports()
            self._check()
            if watch:
                watch(self)
        assert not self.times(Happening.PASSED_AT_DANGER)
        return self

    def times(self, *happenings):
        return {report.working: report.clock_s for report in self.reports if report.happening in happenings}

    def place(self, number):
        """The line under a train, its front on that line, and its speed."""
        stretch = Stretch(self.line.layout, *self.traffic.ways_of(number))
        return stretch, *self.traffic.trains[number].lump.at(self.traffic.clock_s)

    def north_m(self, number):
        stretch, front_m, _ = self.place(number)
        return stretch.points_at(front_m)[0][2]

    def _check(self):
        graph, spans, junctions = self.line.layout.graph, {}, {}
        trains = self.traffic.on_track()
        self.most_at_once = max(self.most_at_once, len(trains))
        for number in trains:
            stretch, front_m, speed_mps = self.place(number)
            rear_m = front_m - CAR_M * len(self.workings[number].formation.cars)
            assert (
                0 <= speed_mps <= LINE_MPS
                and stretch.bounds_m[0] - 0.1 <= rear_m
                and front_m <= stretch.bounds_m[-1] + 0.1
            )
            for way, (start_m, end_m) in zip(stretch.ways, pairwise(stretch.bounds_m), strict=True):
                from_m, to_m = max(rear_m, start_m), min(front_m, end_m)
                if from_m >= to_m:
                    continue
                self.used.setdefault(number, set()).add(way >> 1)
                span_m = (end_m - to_m, end_m - from_m) if way & 1 else (from_m - start_m, to_m - start_m)
                spans.setdefault(way >> 1, []).append(span_m)
                for towards, gap_m in ((way, end_m - to_m), (way ^ 1, from_m - start_m)):
                    if graph.junction[towards] >= 0 and gap_m <= (FOULS_M if graph.trailing_exit[towards] >= 0 else 0):
                        assert junctions.setdefault(graph.junction[towards], number) == number, (
                            "two trains foul a junction"
                        )
        for on_node in spans.values():
            assert all(one[1] <= other[0] or other[1] <= one[0] for one, other in combinations(on_node, 2)), "overlap"


def random_day(seed):
    """Loops of mixed length, trains that fit some or none of them, and far more traffic than the line can carry."""
    chance = random.Random(seed)
    stations = [(chance.choice((250, 350, 500, 800)), chance.choice((2, 2, 2, 3))) for _ in range(chance.randint(1, 6))]
    plain_m = [chance.uniform(1200, 5000) for _ in range(len(stations) + 1)]
    line = Line(plain_m, stations, signalled=chance.random() < 0.7, block_m=chance.choice((math.inf, 1000.0)))
    workings = []
    for number in range(chance.randint(4, 14)):
        first, last = chance.sample([*line.plain, *line.platforms, line.main[0], line.main[-1]], 2)
        if first == last or chance.random() < 0.4:
            first, last = chance.sample((line.main[0], line.main[-1]), 2)
        legs = [line.leg(first, last, start_m=chance.choice((20.0, 70.0)))]
        if last in line.plain and chance.random() < 0.2:
            legs.append(line.leg(last, first, start_m=100.0))
        calls = [node for node in line.platforms if node in {way >> 1 for way in legs[0].ways[1:-1]}]
        stops = [
            line.platform(legs[0], node, dwell_s=chance.uniform(0, 200)) for node in calls if chance.random() < 0.4
        ]
        working = line.working(
            f"Train {number}",
            start_s=chance.uniform(0, 1500),
            cars=chance.choice((1, 3, 5, 10, 18, 30, 42)),
            legs=tuple(legs),
            stops=tuple(sorted(stops, key=lambda stop: stop.from_m)),
            max_speed_mps=chance.uniform(10, 25),
        )
        workings.append(working)
    return Day(line, workings)
