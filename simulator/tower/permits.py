"""What the signaller has decided, and what the dispatcher may therefore grant.

In an area under control a train may have only the track of a route that has been set, or draw up to the next gate on
the plain track where it stands. A route is kept here only until a train takes it; then the train's authority locks it.
The dispatcher still makes every grant, so all that it guarantees holds whatever the signaller does.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import msgspec

from simulator.dispatch.corridor import Block, mask_of
from simulator.dispatch.dispatcher import Dispatcher
from simulator.dispatch.holding import Holding
from simulator.dispatch.network import Step
from simulator.tower.district import District, Key, key
from simulator.track.graph import NONE


class Route(NamedTuple):
    entrance: int
    exit: int
    steps: list[Step]
    """For a train that has passed the entrance, or will stop short of the exit, only those that it needs."""


class KeptRoute(msgspec.Struct):
    entrance: int
    exit: int
    pieces: list[tuple[int, int]]
    """The way and the number along it of each step."""


class PermitsState(msgspec.Struct):
    manual: list[int] = []
    held: list[int] = []
    routes: list[KeptRoute] = []
    entered: list[int] = []


class Permits:
    def __init__(self, dispatcher: Dispatcher, district: District) -> None:
        self._dispatcher, self._district = dispatcher, district
        self.restore(PermitsState())

    @cached_property
    def district(self) -> District:
        return self._district.surveyed()

    @property
    def state(self) -> PermitsState:
        steps_on = self._dispatcher.network.steps
        routes = [
            KeptRoute(entrance, exit_, [(step.way, steps_on(step.way).index(step)) for step in steps])
            for entrance, exit_, steps in self.routes.values()
        ]
        return PermitsState(sorted(self.manual), sorted(self.held), routes, sorted(self.entered))

    def restore(self, state: PermitsState) -> None:
        steps_on = self._dispatcher.network.steps
        self.manual, self.held = set(state.manual), set(state.held)
        self.routes = {
            each.entrance: Route(each.entrance, each.exit, [steps_on(way)[index] for way, index in each.pieces])
            for each in state.routes
        }
        self.entered = set(state.entered)
        """The entrances of routes that a train with no authority is running through."""
        for route in self.routes.values():
            if not (
                route.steps
                and route.entrance in self.district.first_step
                and 0 <= route.exit < len(self.district.gates)
            ):
                raise ValueError("one of its signaller's routes is impossible")
        self.note_change()

    def note_change(self) -> None:
        """To be called after `manual`, `held` or `routes` has been changed."""
        steps = [step for route in self.routes.values() for step in route.steps]
        self.routed: set[Key] = set(map(key, steps))
        self._routed_mask, self._manual_mask = mask_of(steps), 0
        for area in self.manual:
            self._manual_mask |= self.district.masks[area]
        self.entered &= set(self.routes)
        self._dispatcher.signaller = self if self.manual or self.held else None

    def is_manual(self, step: Step) -> bool:
        return bool(step.mask & self._manual_mask) and self.district.area_of.get(key(step)) in self.manual

    def is_plain(self, step: Step) -> bool:
        """A train needs no route to draw forward onto it."""
        return not (step.fouls or step.signals or key(step) in self.district.entrance_at)

    def allowed(self, steps: list[Step]) -> int:
        is_drawing_up = True
        for index, step in enumerate(steps):
            is_drawing_up = is_drawing_up and self.is_plain(step)
            if not self.held.isdisjoint(step.signals):
                return index
            if (
                self.is_manual(step)
                and key(step) not in self.routed
                and (not is_drawing_up or self.is_routed(step.mask))
            ):
                return index
        return len(steps)

    def is_routed(self, mask: int) -> bool:
        return bool(mask & self._routed_mask)

    def offers(self, holding: Holding) -> bool:
        def leads_to_route(blocks: tuple[Block, ...], before: list[Step]) -> bool:
            for block in (block for block in blocks if block.mask & self._manual_mask and not block.starts_stage):
                steps = [*before, *block.steps]
                if self.allowed(steps) == len(steps) and (
                    any(key(step) in self.routed for step in block.steps) or leads_to_route(block.end.blocks, steps)
                ):
                    return True
            return False

        return self.is_routed(holding.halt.ahead) and leads_to_route(holding.halt.blocks, [])

    def note_granted(self, holding: Holding, blocks: list[Block]) -> None:
        granted = {key(step) for block in blocks for step in block.steps} & self.routed
        for route in list(self.routes.values()) if granted else ():
            left = [step for step in route.steps if key(step) not in granted]
            if len(left) < len(route.steps):
                self.shorten(route, [] if holding.halt.ends_stage else left)

    def keeps(self, junction: int) -> bool:
        return bool(self.manual) and self.district.area_of_junction.get(junction) in self.manual

    def shorten(self, route: Route, steps: list[Step]) -> None:
        if steps:
            self.routes[route.entrance] = route._replace(steps=steps)
        else:
            del self.routes[route.entrance]
        self.note_change()

    def routes_along(self, steps: list[Step], before: list[Step]) -> Iterator[Route]:
        """Parts a train's way at the gates. `before` is how it came, in case the first part starts at none."""
        district, start = self.district, 0
        for end, step in enumerate(steps, 1):
            if key(step) not in district.area_of:
                start = end
            elif key(step) in district.exit_after or end == len(steps):
                entrance = district.entrance_behind(before + steps[: start + 1])
                exit_ = district.exit_after.get(key(step))
                exit_ = next(iter(district.exits_from(step)), NONE) if exit_ is None else exit_
                if NONE not in (entrance, exit_) and not all(map(self.is_plain, steps[start:end])):
                    yield Route(entrance, exit_, steps[start:end])
                start = end
