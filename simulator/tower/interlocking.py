"""Carries out the signaller's commands. Each returns what was done, or raises `RefusalError` having changed nothing."""

from itertools import groupby

from simulator.dispatch.corridor import STOP_SHORT_M, mask_of
from simulator.dispatch.network import Step
from simulator.dispatch.traffic import Traffic
from simulator.railway import Railway
from simulator.signals.system import Signals
from simulator.tower import commands
from simulator.tower.checks import Checks, RefusalError
from simulator.tower.district import key
from simulator.tower.permits import Permits, Route
from simulator.tower.sightings import Lookout, Sighting

_WAITED_AT_MOST_S = 600.0
"""When the signaller lets go, longer waits count as this long, so that no train seems stuck because of them."""


class Interlocking:
    def __init__(
        self, permits: Permits, lookout: Lookout, railway: Railway, traffic: Traffic, signals: Signals
    ) -> None:
        self._permits, self._lookout, self._railway, self._traffic = permits, lookout, railway, traffic
        self._dispatcher, self._signals = traffic.dispatcher, signals

    def checks(self) -> Checks:
        return Checks(self._permits, self._dispatcher, self._lookout.sightings())

    def take_control(self, command: commands.TakeControl) -> str:
        areas, where = self._areas(command.area)
        if not areas:
            raise RefusalError("This route has no points to work")
        self._keep_roamers_routes(areas - self._permits.manual)
        self._permits.manual |= areas
        self._act()
        return f"You have control of {where}"

    def hand_back(self, command: commands.HandBack) -> str:
        permits, district, (areas, where) = self._permits, self._permits.district, self._areas(command.area)
        permits.manual -= areas
        permits.routes = {
            gate: route for gate, route in permits.routes.items() if district.area_of_gate[gate] not in areas
        }
        inside = {gate.signal for gate in district.gates if district.area_of_gate[gate.number] in areas}
        permits.held -= permits.held if command.area is None else inside
        self._forgive_waits()
        self._act()
        return f"The dispatcher has control of {where}"

    def set_route(self, command: commands.SetRoute) -> str:
        checks, graph = self.checks(), self._dispatcher.network.graph
        checks.area_of_entrance(command.entrance)
        need = checks.next_train(command.entrance)
        routes = checks.routes_for(command.entrance, command.exit, need)
        self._permits.routes |= {route.entrance: route for route in routes}
        steps = [step for route in routes for step in route.steps]
        self._railway.set_points(dict(graph.settings([way for way, _ in groupby(step.way for step in steps)])))
        self._act(mask_of(steps), *([need.holding.train] if need else []))
        train = f" for {self._traffic.name_of(need.holding.train)}" if need else ""
        return f"Route set from {checks.name(routes[0]._replace(exit=command.exit))}{train}"

    def cancel_route(self, command: commands.CancelRoute) -> str:
        checks, permits, entrance = self.checks(), self._permits, command.entrance
        checks.require_control(checks.area_of_entrance(entrance))
        step, name = permits.district.first_step[entrance], permits.district.gates[entrance].name
        if taker := checks.taker_of(step):
            self._take_back(checks, taker, step)
        elif entrance not in permits.routes:
            passing = next((each for each in checks.sightings if any(other is step for _, other in each.under)), None)
            raise RefusalError(
                f"{passing.name} has already passed {name}" if passing else f"No route is set from {name}"
            )
        elif entrance in permits.entered:
            mask = mask_of(permits.routes[entrance].steps)
            if moving := next(
                (each for each in checks.sightings if each.under_mask & mask and not each.is_standing), None
            ):
                raise RefusalError(f"{moving.name} is moving over the route")
        permits.routes.pop(entrance, None)
        self._act(0, *([taker.train] if taker and taker.holding else []))
        return f"Route from {name} cancelled"

    def move_points(self, command: commands.MovePoints) -> str:
        checks, junction, points = self.checks(), command.junction, self._railway.track.points
        if junction not in self._permits.district.area_of_junction or command.exit not in (0, 1, None):
            raise RefusalError("There are no such points")
        checks.require_control(self._permits.district.area_of_junction[junction])
        exit_ = 1 - int(points[junction]) if command.exit is None else command.exit
        if exit_ != points[junction]:
            checks.require_free_points(junction)
        if not self._railway.set_points({junction: exit_}):
            raise RefusalError("The points cannot move under a train")
        self._act()
        return (
            f"Points {'normal' if exit_ == self._railway.track.layout.junctions.default_exit[junction] else 'reversed'}"
        )

    def hold_signal(self, command: commands.HoldSignal) -> str:
        signals, number = self._signals.plan.signals, command.signal
        if not (0 <= number < len(signals) and signals[number].stops):
            raise RefusalError("There is no such stop signal")
        name = signals[number].name.capitalize()
        if not command.on:
            self._permits.held.discard(number)
            self._forgive_waits()
            self._act(0, *self._dispatcher.holdings)
            return f"{name} is released"
        checks = self.checks()
        step = next(step for step in self._dispatcher.network.steps(signals[number].way) if number in step.signals)
        if taker := checks.taker_of(step):
            self._take_back(checks, taker, step)
        self._permits.held.add(number)
        self._act(0, *([taker.train] if taker and taker.holding else []))
        return f"{name} is held at danger"

    def follow_shunting(self) -> None:
        """A train with no authority is never granted its route, so that is released as it runs through."""
        permits = self._permits
        roaming = [
            self._lookout.driven(duty)
            for duty in self._lookout.duties()
            if not (duty.holding or duty.train.is_withdrawn)
        ]
        fronts = {key(each.under[-1][1]) for each in roaming if each.under}
        for route in list(permits.routes.values()):
            index = next((index for index, step in enumerate(route.steps) if key(step) in fronts), None)
            if index is not None:
                permits.entered.add(route.entrance)
                left = route.steps[index:]
                permits.shorten(route, [] if all(map(permits.is_plain, left)) else left)
            elif route.entrance in permits.entered:
                permits.shorten(route, [])

    def _areas(self, area: int | None) -> tuple[set[int], str]:
        sites = self._permits.district.sites
        if area is None:
            return set(range(len(sites))), "the whole route"
        if not 0 <= area < len(sites):
            raise RefusalError("There is no such area")
        return {area}, sites[area].name

    def _keep_roamers_routes(self, areas: set[int]) -> None:
        """A train with no authority holds track only while allowed. It is given what it could not stop short of."""
        permits = self._permits
        for each in self._lookout.sightings():
            if each.duty and each.under and not each.holding:
                near = {key(step) for at_m, step in each.ahead if at_m - each.front_m < each.stopping_m + STOP_SHORT_M}
                for route in permits.routes_along([step for _, step in each.ahead], [step for _, step in each.under]):
                    if key(route.steps[0]) in near and permits.district.area_of_gate[route.entrance] in areas:
                        permits.routes.setdefault(route.entrance, route)

    def _take_back(self, checks: Checks, taker: Sighting, step: Step) -> None:
        """The routes that the train loses stay set, for it to take again."""
        count, holding, permits = checks.blocks_to_take_back(taker, step), taker.holding, self._permits
        if not holding:
            return
        steps = self._traffic.running.retract(holding, count)
        if not taker.duty:
            self._traffic.trains[holding.train].forget_limits(holding, self._dispatcher.network)
        for route in permits.routes_along(steps, holding.steps):
            rest = permits.routes.get(route.entrance)
            if rest and rest.steps[0] in permits.district.after(route.steps[-1]):
                permits.routes[route.entrance] = Route(route.entrance, rest.exit, route.steps + rest.steps)
            elif not rest and permits.is_manual(route.steps[0]):
                permits.routes[route.entrance] = route

    def _forgive_waits(self) -> None:
        for wait in self._dispatcher.waits.values():
            wait.since_s = max(wait.since_s, self._traffic.clock_s - _WAITED_AT_MOST_S)

    def _act(self, mask: int = 0, *trains: int) -> None:
        """Lets the trains answer at once: those that still hold any of `mask`, then `trains` and all that wait."""
        traffic, dispatcher = self._traffic, self._dispatcher
        self._permits.note_change()
        for wait in dispatcher.waits.values():
            wait.rethink_s = 0.0
        leaving = [train for train, holding in dispatcher.holdings.items() if holding.mask & mask]
        for woken in (leaving, trains, list(dispatcher.waits)):
            for train in woken:
                traffic.wake(train, traffic.clock_s)
            traffic.advance(traffic.clock_s)
        traffic.running.settle(traffic.clock_s)
        traffic.rouse()
