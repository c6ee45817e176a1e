"""The fixed facts that a signaller works with: the areas, the gates in them, and which track leads from gate to gate.

It is all in the dispatcher's steps, each known by its `key`. Every way into an area has an entrance and every way out
an exit, whether or not the route has signals there. It is worked out only when somebody first looks at it.

    district = District(network, plan, places).surveyed()    # or a slice at a time, by `survey_on`
"""

import functools
import heapq
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count, islice
from typing import Self

import msgspec

from common.arrays import F64
from simulator.activity.places import Berth, Places
from simulator.dispatch.corridor import mask_of
from simulator.dispatch.network import Network, Step
from simulator.signals.plan import Plan
from simulator.tower.areas import Limb, Site, find_platforms, find_sites, turned
from simulator.tower.views import Area, Gate, GateKind, Road, Span
from simulator.track.graph import LONGEST_WALK, NONE, Place

Key = tuple[int, float]

_STANDING_ROOM_M, _BETWEEN_SIGNALS_M = 100.0, 300.0
"""A track with no signal gets a marker if it is this long; or that long, in an area that has signals."""
_POINTS_COUNT_M = 40.0
_JOBS_IN_A_SLICE, _SEARCHES_KEPT = 50, 8
_COMPASS = ("north", "east", "south", "west")


def key(step: Step) -> Key:
    return step.way, step.offset_m


def spans_of(steps: Iterable[Step]) -> tuple[Span, ...]:
    spans: list[Span] = []
    for step in steps:
        goes_on = spans and spans[-1].way == step.way and abs(spans[-1].to_m - step.offset_m) < 0.2
        from_m = spans.pop().from_m if goes_on else step.offset_m
        spans.append(Span(step.way, round(from_m, 1), round(step.offset_m + step.length_m, 1)))
    return tuple(spans)


class District:
    def __init__(self, network: Network, plan: Plan, places: Places) -> None:
        self.network, self._plan = network, plan
        self.platforms: list[tuple[list[float], str]] = []
        self.sites: list[Site] = []
        self.area_of_junction: dict[int, int] = {}
        self.area_of: dict[Key, int] = {}
        self.masks: list[int] = []
        self.gates: list[Gate] = []
        self.area_of_gate: list[int] = []
        self.entrance_at: dict[Key, int] = {}
        """The gate that stands before a step."""
        self.exit_after: dict[Key, int] = {}
        self.first_step: dict[int, Step] = {}
        """By entrance."""
        self._marked = Counter[int]()
        self._tracks_from = functools.lru_cache(_SEARCHES_KEPT)(self._find_tracks)
        self._jobs_left = self._jobs(places)

    def survey_on(self) -> bool:
        """Does a few milliseconds of the work. True once it is all done."""
        return len(list(islice(self._jobs_left, _JOBS_IN_A_SLICE))) < _JOBS_IN_A_SLICE

    def surveyed(self) -> Self:
        while not self.survey_on():
            pass
        return self

    def area(self, number: int) -> Area:
        site = self.sites[number]
        steps = {
            key(step): step
            for limb in site.limbs
            for step in (turned(self.network, step) if step.way & 1 else step for step in limb.steps)
        }
        gates = (gate for gate, area in zip(self.gates, self.area_of_gate, strict=True) if area == number)
        roads = map(self._road, dict.fromkeys(berth for limb in site.limbs for berth in limb.berths))
        track = spans_of(steps[each] for each in sorted(steps))
        return Area(number, site.name, track, tuple(site.junctions), tuple(gates), tuple(roads))

    def name_near(self, point_m: F64) -> str:
        """Of the nearest station, or on a route with none, of the nearest area."""
        named = self.platforms or [(site.middle_m.tolist(), site.name) for site in self.sites]
        here_m = point_m.tolist()  # Plain numbers are far quicker to measure between.
        return min(named, key=lambda each: math.dist(each[0], here_m))[1] if named else ""

    def after(self, step: Step) -> list[Step]:
        """The steps that can follow it."""
        steps = self.network.steps(step.way)
        if step is not steps[-1]:
            return [steps[steps.index(step) + 1]]
        return [self.network.steps(way)[0] for way in dict.fromkeys(self.network.onward[step.way]) if way != NONE]

    def exits_from(self, first: Step) -> list[int]:
        """The next gates beyond a step, nearest first."""
        return list(dict.fromkeys(gate for gate, _ in self._search(first, through=False)))

    def exits_of(self, entrance: int, *, through: bool) -> list[int]:
        """Nearest first. With `through`, those beyond other gates too."""
        return list(self._tracks_from(entrance, through))

    def track_between(self, entrance: int, exit_: int) -> list[Step]:
        """The shortest, past other gates only if it must be. Empty if there is none."""
        return list(self._tracks_from(entrance, exit_ not in self.gates[entrance].exits).get(exit_, ()))

    def entrance_behind(self, steps: list[Step]) -> int:
        """The last that a train has passed if it has come by these steps; or that it could have, before them."""
        for step in reversed(steps):
            if key(step) in self.entrance_at:
                return self.entrance_at[key(step)]
        back = turned(self.network, steps[0])
        for _ in range(LONGEST_WALK):
            if not (before := self.after(back)):
                break
            if (gate := self.entrance_at.get(key(turned(self.network, back := before[0])))) is not None:
                return gate
        return NONE

    def _jobs(self, places: Places) -> Iterator[None]:
        """Pauses after each node, area and entrance."""
        network = self.network
        for way in filter(network.length_m.__getitem__, range(0, len(network.length_m), 2)):
            network.steps(way)
            yield
        self.platforms = find_platforms(network, places)
        self.sites = find_sites(network, places, self.platforms)
        for area, site in enumerate(self.sites):
            yield
            steps = [step for limb in site.limbs for step in limb.steps]
            self.area_of_junction |= dict.fromkeys(site.junctions, area)
            self.area_of |= {key(each): area for step in steps for each in (step, turned(network, step))}
            self.masks.append(mask_of(steps))
        for area, site in enumerate(self.sites):
            yield
            self._place_gates(area, site)
        for gate, step in self.first_step.items():
            yield
            self.gates[gate] = msgspec.structs.replace(self.gates[gate], exits=tuple(self.exits_from(step)))

    def _find_tracks(self, entrance: int, through: bool) -> dict[int, tuple[Step, ...]]:
        """By exit, the first that is found."""
        tracks: dict[int, tuple[Step, ...]] = {}
        for gate, steps in self._search(self.first_step[entrance], through=through):
            tracks.setdefault(gate, steps)
        return tracks

    def _search(self, first: Step, *, through: bool) -> Iterator[tuple[int, tuple[Step, ...]]]:
        area, order, seen = self.area_of.get(key(first)), count(), {key(first)}
        queue: list[tuple[float, int, tuple[Step, ...]]] = [(0.0, next(order), (first,))]
        while queue:
            cost_m, _, steps = heapq.heappop(queue)
            if (gate := self.exit_after.get(key(steps[-1]))) is not None:
                yield gate, steps
                if not through:
                    continue
            for step in self.after(steps[-1]):
                if key(step) not in seen and self.area_of.get(key(step)) == area:
                    seen.add(key(step))
                    more_m = step.length_m + _POINTS_COUNT_M * (not step.offset_m)
                    heapq.heappush(queue, (cost_m + more_m, next(order), (*steps, step)))

    def _place_gates(self, area: int, site: Site) -> None:
        """Each limb is walked inwards, to its junction; and outwards too unless another limb does that."""
        inwards = [[turned(self.network, step) for step in reversed(limb.steps)] for limb in site.limbs]
        room_m = _BETWEEN_SIGNALS_M if any(step.signals for steps in inwards for step in steps) else _STANDING_ROOM_M
        for limb, steps in zip(site.limbs, inwards, strict=True):
            self._place_signals(area, steps, first=not limb.leaves)
            if limb.leaves or limb.link.end == NONE:
                self._place_signals(area, limb.steps, first=True)
                last = limb.steps[-1]
                kind, name = (
                    (GateKind.LINE, self._line_name(limb)) if limb.leaves else (GateKind.BUFFERS, _end_name(limb))
                )
                self.exit_after[key(last)] = self._add(area, kind, name, last.way, last.offset_m + last.length_m)
            if limb.leaves:
                self._add_entrance(area, steps[0], None)
            if (index := _marker_index(limb, steps, room_m)) is not None:
                self._add_entrance(area, steps[index], steps[index - 1] if index else None)

    def _place_signals(self, area: int, steps: list[Step], *, first: bool) -> None:
        for index, step in enumerate(steps):
            if step.signals and (index or first):
                self._add_entrance(area, step, steps[index - 1] if index else None)

    def _add_entrance(self, area: int, step: Step, before: Step | None) -> None:
        if key(step) in self.entrance_at:
            return
        if step.signals:
            name = self._plan.signals[step.signals[0]].name
            gate = self._add(area, GateKind.SIGNAL, name, step.way, step.offset_m, step.signals[0])
        else:
            self._marked[area] += 1
            gate = self._add(area, GateKind.MARKER, f"marker {self._marked[area]}", step.way, step.offset_m)
        self.entrance_at[key(step)], self.first_step[gate] = gate, step
        if before:
            self.exit_after[key(before)] = gate

    def _add(self, area: int, kind: GateKind, name: str, way: int, offset_m: float, signal: int = NONE) -> int:
        self.gates.append(Gate(len(self.gates), kind, name, way, round(offset_m, 1), signal))
        self.area_of_gate.append(area)
        return len(self.gates) - 1

    def _road(self, berth: Berth) -> Road:
        way = berth.ends[0].way
        ends_m = [round(min(end.offset_m, self.network.length_m[way]), 1) for end in berth.ends if end.way == way]
        return Road(berth.label or berth.name, berth.is_platform, Span(way, min(ends_m), max(ends_m)))

    def _line_name(self, limb: Limb) -> str:
        beyond = self.area_of_junction.get(limb.link.end)
        if beyond is not None:
            return f"the {self.sites[beyond].name} line"
        last = max(limb.link.berths, key=lambda found: found[0], default=None)
        if last:
            return f"the {last[1].name} line"
        east, _, north = self.network.layout.pose_at(Place(limb.steps[-1].way, limb.steps[-1].offset_m))[1]
        return f"the {_COMPASS[round(math.atan2(east, north) / (math.pi / 2)) % 4]} line"


def _end_name(limb: Limb) -> str:
    return f"the {limb.berths[0].label or limb.berths[0].name} buffers" if limb.berths else "the buffers"


def _marker_index(limb: Limb, inwards: list[Step], room_m: float) -> int | None:
    """Before the points, on a track where trains stand and no signal is near its end."""
    index = len(inwards)
    while index and inwards[index - 1].fouls:
        index -= 1
    last_signal = max((at for at, step in enumerate(inwards) if step.signals), default=None)
    if not limb.leaves and limb.link.end == NONE and last_signal is None:
        return index
    plain_m = [step.length_m * (not step.fouls) for step in inwards[:index]]
    if limb.leaves and not any(berth.is_platform for berth in limb.berths):
        return None
    is_long = sum(plain_m) >= (_STANDING_ROOM_M if limb.berths else room_m)
    return index if is_long and sum(plain_m[last_signal or 0 :]) > sum(plain_m) / 2 else None
