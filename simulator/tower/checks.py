"""The interlocking's reasons for refusing a move, in a signaller's words. Checking changes nothing.

A route is checked for the next train to come to its entrance, if one is on its way. That train must be able to use it,
and the dispatcher must still see how every train can finish.
"""

from collections.abc import Iterable
from functools import cached_property

from simulator.dispatch.corridor import STOP_SHORT_M, mask_of
from simulator.dispatch.dispatcher import Dispatcher
from simulator.dispatch.network import Step
from simulator.tower.district import Key, key
from simulator.tower.needs import Course, Need, courses, need_of
from simulator.tower.permits import Permits, Route
from simulator.tower.sightings import Sighting


class RefusalError(Exception):
    """Its text is a sentence for the signaller."""


class Checks:
    """For one moment: make another after anything has moved."""

    def __init__(self, permits: Permits, dispatcher: Dispatcher, sightings: list[Sighting]) -> None:
        self._permits, self._dispatcher, self._district = permits, dispatcher, permits.district
        self.sightings = sightings
        self.trains_ordered = 0
        """A measure of the work so far: each look for a deadlock may put every train in order."""
        self._courses: dict[tuple[int, int, bool], list[Course]] = {}

    @cached_property
    def _names(self) -> dict[int, str]:
        return {each.train: each.name for each in self.sightings}

    @cached_property
    def _masks(self) -> dict[int, tuple[int, int]]:
        """What is under each train, and ahead of it."""
        return {id(each): (each.under_mask, each.ahead_mask) for each in self.sightings}

    @cached_property
    def _takers(self) -> dict[Key, Sighting]:
        return {key(step): each for each in reversed(self.sightings) for _, step in each.ahead}

    def name(self, route: Route) -> str:
        gates = self._district.gates
        return f"{gates[route.entrance].name} to {gates[route.exit].name}"

    def require_control(self, area: int) -> None:
        if area not in self._permits.manual:
            raise RefusalError(f"The dispatcher is working {self._district.sites[area].name}: take control first")

    def area_of_entrance(self, entrance: int) -> int:
        if entrance not in self._district.first_step:
            raise RefusalError("No route starts there")
        return self._district.area_of_gate[entrance]

    def next_train(self, entrance: int) -> Need | None:
        areas, mask = (
            (self._district.area_of_gate[entrance],),
            self._district.masks[self._district.area_of_gate[entrance]],
        )
        holdings = (each for each in self._dispatcher.holdings.values() if each.halt.ahead & mask)
        needs = (need_of(self._permits, holding, areas) for holding in holdings)
        return min(
            (need for need in needs if need and need.entrance == entrance), key=lambda need: need.lead_m, default=None
        )

    def routes_for(self, entrance: int, exit_: int, need: Need | None) -> list[Route]:
        """The routes to set, one from each gate on the way. `need` is that of the entrance's `next_train`."""
        district, permits = self._district, self._permits
        self.require_control(self.area_of_entrance(entrance))
        if not (steps := district.track_between(entrance, exit_)):
            raise RefusalError(f"No track leads there from {district.gates[entrance].name}")
        if entrance in permits.routes:
            raise RefusalError(f"A route is already set from {self.name(permits.routes[entrance])}")
        if taker := self.taker_of(district.first_step[entrance]):
            raise RefusalError(f"A route is already set from {district.gates[entrance].name} for {taker.name}")
        steps = self._course_for(need, exit_).steps if need else self._clear_part(steps)
        routes = list(permits.routes_along(steps, [district.first_step[entrance]]))
        routes[-1] = routes[-1]._replace(exit=exit_)
        for route in routes:
            self._require_no_conflict(route)
        return routes

    def taker_of(self, step: Step) -> Sighting | None:
        """The train that has been given it, and has not reached it."""
        return self._takers.get(key(step))

    def require_free_points(self, junction: int) -> None:
        mask = self._dispatcher.network.junction_mask(junction)
        for each in self.sightings:
            if each.under_mask & mask:
                raise RefusalError(f"The points cannot move under {each.name}")
            if each.ahead_mask & mask:
                raise RefusalError(f"The points are locked for {each.name}")
        for route in self._permits.routes.values():
            if mask_of(route.steps) & mask:
                raise RefusalError(f"The points are locked in the route from {self.name(route)}")

    def blocks_to_take_back(self, taker: Sighting, step: Step) -> int:
        """How many of a train's last blocks lie at or beyond a step. It must be able to stop short of them."""
        steps = [other for _, other in taker.ahead]
        beyond, count, taken = len(steps) - steps.index(step), 0, 0
        while taker.holding and taken < beyond:
            count += 1
            taken += len(taker.holding.trail[-count].steps)
        if (taken := max(taken, beyond)) > len(steps):
            raise RefusalError(f"Approach locking: {taker.name} has passed the last place where it could be stopped")
        at_m = taker.ahead[-taken][0]
        room_m = at_m - taker.front_m
        if not taker.is_standing and room_m - STOP_SHORT_M < taker.stopping_m:
            raise RefusalError(f"Approach locking: {taker.name} is {room_m:.0f} m away, and could not stop in time")
        return count

    def has_a_way(self, need: Need) -> bool:
        """Whether other trains leave any way on for it, whatever routes are set."""
        return any(not self._objection(need, course) for course in courses(self._permits, need))

    def _course_for(self, need: Need, exit_: int) -> Course:
        objections = []
        through = exit_ not in self._district.gates[need.entrance].exits
        if (asked := (need.holding.train, need.entrance, through)) not in self._courses:
            self._courses[asked] = list(courses(self._permits, need, through=through))
        for course in (each for each in self._courses[asked] if each.exit == exit_):
            if not (objection := self._objection(need, course)):
                return course
            objections.append(objection)
        if not objections:
            booked = next(courses(self._permits, need), None)
            advice = f": it is booked to {self._district.gates[booked.exit].name}" if booked else ""
            objections.append(f"That would take {self._names[need.holding.train]} off its way{advice}")
        raise RefusalError(objections[0])

    def _objection(self, need: Need, course: Course) -> str:
        holding, steps = need.holding, [step for block in course.blocks for step in block.steps]
        own = next(each for each in self.sightings if each.holding is holding)
        others = [each for each in self.sightings if each is not own]
        if obstruction := self._obstruction(steps[len(need.lead) :], others, couples=holding.couples):
            return obstruction
        if self._obstruction(need.lead, others, couples=holding.couples):
            return ""  # Much may change before it gets here. The dispatcher will judge then.
        self.trains_ordered += len(self._dispatcher.holdings)
        if (first := self._dispatcher.must_go_first(holding, course.blocks)) is None:
            return ""
        if first == holding.train:
            return f"Deadlock: {own.name} might be left with no way on"
        return f"Deadlock: {self._names[first]} must come through first, or {own.name} would leave it no room to pass"

    def _clear_part(self, steps: list[Step]) -> list[Step]:
        """All of them; or, for a train with no authority that has points still to cross, those from its front on."""
        roaming = [each for each in self.sightings if each.duty and not each.holding and each.under]
        others = self.sightings
        for each in roaming:
            front, last = each.under[-1][1], (each.under + each.ahead)[-1][1]
            left = steps[steps.index(front) :] if front in steps else []
            if not all(map(self._permits.is_plain, left)) or steps[0] in self._district.after(last):
                steps, others = left or steps, [other for other in others if other is not each]
                break
        if obstruction := self._obstruction(steps, others, couples=bool(roaming)):
            raise RefusalError(obstruction)
        return steps

    def _obstruction(self, steps: list[Step], others: Iterable[Sighting], *, couples: bool) -> str:
        """A train that couples may be sent up to loose wagons."""
        mask = mask_of(steps)
        for each in others:
            under, ahead = self._masks[id(each)]
            if under & mask and not (couples and each.train < 0 and not each.duty and each.is_standing):
                return f"The track is occupied by {each.name}"
            if ahead & mask:
                return f"That conflicts with the route set for {each.name}"
        return ""

    def _require_no_conflict(self, route: Route) -> None:
        """Routes that follow one another may both foul one junction, if a signal stands very near it."""
        mask = mask_of(route.steps)
        for other in self._permits.routes.values():
            shared = mask & mask_of(other.steps)
            if route.entrance == other.exit or route.exit == other.entrance:
                shared &= ~self._dispatcher.network.fouling
            if shared or other.entrance == route.entrance:
                raise RefusalError(f"That conflicts with the route from {self.name(other)}")
