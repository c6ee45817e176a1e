"""Which route a train needs next, and the ways by which its corridor could take it from there.

A train follows the routes that are already set for it, and otherwise its booked track. It needs a route at the first
step in an area that it has no right to.
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from common.arrays import U8
from simulator.dispatch.corridor import Block, Halt
from simulator.dispatch.holding import Holding
from simulator.dispatch.network import Step
from simulator.tower.district import key
from simulator.tower.permits import Permits
from simulator.tower.sightings import Sighting
from simulator.track.graph import NONE

_LOOKS_M, _ROAMER_LOOKS_M = 15_000.0, 3000.0


class Need(NamedTuple):
    holding: Holding
    area: int
    entrance: int
    lead: list[Step]
    """From the end of its authority to the entrance. Empty if it is there, or past it."""
    waits_m: float
    """From the end of its authority to where it would wait. With few signals that can be far short of the entrance."""

    @property
    def lead_m(self) -> float:
        return sum(step.length_m for step in self.lead)


class Course(NamedTuple):
    """One way in which a need could be met."""

    exit: int
    steps: list[Step]
    """Of the route."""
    blocks: list[Block]
    """What the train would be granted: from the end of its authority to the first halt at or beyond the exit."""


def need_of(permits: Permits, holding: Holding, areas: Collection[int] | None) -> Need | None:
    """In any of `areas`, or with None in any at all. Only as far as the train's next reversal."""
    district, halt, routed = permits.district, holding.halt, permits.routed
    steps: list[Step] = []
    is_drawing_up, run_m = True, 0.0
    while not halt.ends_stage and run_m < _LOOKS_M:
        block = halt.blocks[0]
        if len(halt.blocks) > 1 and permits.is_routed(halt.ahead):
            block = max(halt.blocks, key=lambda block: sum(key(step) in routed for step in block.steps))
        for step in block.steps:
            steps.append(step)
            is_drawing_up = is_drawing_up and permits.is_plain(step)
            if not is_drawing_up and _lacks_route(permits, step, areas):
                return _need_at(permits, holding, district.area_of[key(step)], steps, run_m)
        halt, run_m = block.end, run_m + block.length_m
    return None


def roamers_need(permits: Permits, train: Sighting, points: U8, areas: Collection[int] | None) -> tuple[int, float]:
    """The entrance that a train with no path will need as the points lie, or `NONE`; and how far it can go without."""
    district, placed = permits.district, train.under + train.ahead
    steps, at_m, is_drawing_up = [step for _, step in placed], placed[-1][0], True
    while at_m - train.front_m < _ROAMER_LOOKS_M and (onward := district.after(steps[-1])):
        way = district.network.graph.next_way(steps[-1].way, points)
        at_m += max(steps[-1].length_m, 1.0)
        steps.append(step := next((each for each in onward if each.way == way), onward[0]))
        is_drawing_up = is_drawing_up and permits.is_plain(step)
        if not is_drawing_up and _lacks_route(permits, step, areas):
            return district.entrance_behind(steps), at_m - train.front_m
    return NONE, 0.0


def courses(permits: Permits, need: Need, *, through: bool = False) -> Iterator[Course]:
    """The booked one first. With `through`, also to the exits that lie beyond other gates."""
    district, start = permits.district, len(need.lead)
    seen: set[Halt] = set()

    def onward(halt: Halt, blocks: list[Block], before: list[Step]) -> Iterator[Course]:
        for block in halt.blocks:
            steps, taken = [*before, *block.steps], [*blocks, block]
            if (
                steps[len(before) : start] != need.lead[len(before) : len(steps)]
                or block.end.needed & need.holding.avoids
            ):
                continue
            for end in range(max(len(before), start) + 1, len(steps) + 1):
                if district.area_of.get(key(steps[end - 1])) != need.area:
                    break
                if (gate := district.exit_after.get(key(steps[end - 1]))) is not None:
                    yield Course(gate, steps[start:end], taken)
                    if not through:
                        break
            else:
                if not block.end.ends_stage and block.end not in seen:
                    seen.add(block.end)
                    yield from onward(block.end, taken, steps)
                elif block.end.ends_stage and key(steps[-1]) not in district.exit_after:
                    yield from (Course(gate, steps[start:], taken) for gate in district.exits_from(steps[-1]))

    return onward(need.holding.halt, [], [])


def _lacks_route(permits: Permits, step: Step, areas: Collection[int] | None) -> bool:
    area = permits.district.area_of.get(place := key(step))
    return area is not None and place not in permits.routed and (areas is None or area in areas)


def _need_at(permits: Permits, holding: Holding, area: int, steps: list[Step], waits_m: float) -> Need | None:
    district = permits.district
    for index in reversed(range(len(steps))):
        if (entrance := district.entrance_at.get(key(steps[index]))) is not None:
            return Need(holding, area, entrance, steps[:index], waits_m)
    entrance = district.entrance_behind(holding.steps)
    return None if entrance == NONE else Need(holding, area, entrance, [], waits_m)
