"""Hands out track, first come first served, but never so that any number of trains could end up waiting on each other.

The dispatcher keeps an `Order` in which every train could finish. It grants a request if the order still works
afterwards, or if another can be found. The order's first move can always be granted, so some train can always go.

It knows nothing of motion or signals. A train is a number from 0 up. Anything else on the track is one of the
`Obstacles`, and has a number below 0. A `Signaller` can only narrow what is granted.
"""

from enum import StrEnum
from itertools import takewhile

import msgspec

from simulator.dispatch.corridor import Block, Corridor, mask_of
from simulator.dispatch.holding import Holding, HoldingState
from simulator.dispatch.hops import ends_hop, hops, is_routed, is_withheld
from simulator.dispatch.network import Network, Step
from simulator.dispatch.obstacles import Obstacle, Obstacles
from simulator.dispatch.order import Order
from simulator.dispatch.ordering import Move, find_order, move_along, route_to_end
from simulator.dispatch.signaller import SIGNALLER, Signaller
from simulator.dispatch.stages import Stage

_RETHINK_S = 120.0
"""A search that failed is not made again sooner, unless the train that was in the way has moved on."""
_PATIENCE_S = 240.0
"""A train that has waited this much longer than another is not passed over for it."""
_ANYWHERE = -2
_OVERTAKE_AFTER_S = 120.0
_STARVING_S = 3600.0
_MOST_CHOICES = 4
_LONGEST_QUEUE = 4
"""No train is let onto a line on which this many are held up: the more that fill its loops, the fewer get through."""


class Why(StrEnum):
    HELD = "held"
    """The blocker stands on the track, or has been granted it."""
    DEADLOCK = "deadlock"
    """The track is free, but taking it before the blocker might leave them no way past each other."""
    TURN = "turn"
    """The blocker has waited longer for it."""
    SIGNALLER = "signaller"
    """No route is set for it, or its signal is held at danger."""


class Wait(msgspec.Struct):
    blocker: int
    why: Why
    since_s: float
    rethink_s: float = 0.0
    blocker_block: int = -1
    """Where the blocker's authority ended when a search last failed, or `_ANYWHERE` if no one train was the cause."""


class DispatcherState(msgspec.Struct):
    holdings: dict[int, HoldingState] = {}
    order: list[tuple[int, list[int]]] = []
    waits: dict[int, Wait] = {}
    woken: list[int] = []
    obstacles: dict[int, tuple[list[tuple[int, int]], Obstacle]] = {}
    """The way and the number along it of each piece, and the kind."""


class Dispatcher:
    def __init__(self, network: Network) -> None:
        self.network = network
        self.holdings: dict[int, Holding] = {}
        self.waits: dict[int, Wait] = {}
        """Why each train's last request was refused."""
        self.woken: list[int] = []
        """Waiting trains whose blocker has moved, for the caller to take."""
        self.obstacles = Obstacles()
        self.signaller: Signaller | None = None
        self._order = Order()
        self._corridors: dict[tuple[tuple[Stage, ...], float], Corridor] = {}

    @property
    def state(self) -> DispatcherState:
        order = [(move.train, [block.number for block in move.blocks]) for move in self._order.moves]
        holdings = {train: holding.state for train, holding in self.holdings.items()}
        obstacles = {
            key: ([(step.way, self.network.steps(step.way).index(step)) for step in steps], kind)
            for key, (_, kind, steps) in self.obstacles.by_key.items()
        }
        return DispatcherState(holdings, order, self.waits, self.woken, obstacles)

    def restore(self, state: DispatcherState) -> None:
        self.holdings, self.obstacles = {}, Obstacles()
        for key, (pieces, kind) in state.obstacles.items():
            self.obstruct(key, [self.network.steps(way)[index] for way, index in pieces], kind)
        self.holdings = {
            train: Holding.restored(train, self.corridor(each.stages, each.length_m), each)
            for train, each in state.holdings.items()
        }
        for train, holding in self.holdings.items():
            holding.avoids = self._in_the_way_of(holding) * state.holdings[train].avoids
        self._order = Order(
            move_along(train, [self.holdings[train].corridor.blocks[number] for number in numbers])
            for train, numbers in state.order
        )
        self.waits, self.woken = state.waits, state.woken

    def corridor(self, stages: tuple[Stage, ...], length_m: float) -> Corridor:
        if (stages, length_m) not in self._corridors:
            self._corridors[stages, length_m] = Corridor(self.network, stages, length_m)
        return self._corridors[stages, length_m]

    def holder_of(self, mask: int, besides: tuple[int, ...] = ()) -> int | None:
        """A train or an obstacle that holds any of it."""
        for train, holding in self.holdings.items():
            if holding.mask & mask and train not in besides:
                return train
        return next((key for key in self.obstacles.on(mask) if key not in besides), None)

    def free_part(self, steps: list[Step], itself: tuple[int, ...]) -> list[Step]:
        """Up to the first that is held by anything but loose stock, or that the signaller withholds."""
        steps = steps[: self.signaller.allowed(steps)] if self.signaller else steps
        besides = (*itself, *self.obstacles.of_kind(Obstacle.LOOSE))
        if self.holder_of(mask_of(steps), besides) is None:
            return steps
        return list(takewhile(lambda step: self.holder_of(step.mask, besides) is None, steps))

    def withholds(self, steps: list[Step]) -> bool:
        """Whether the signaller does, any of them."""
        return bool(self.signaller and self.signaller.allowed(steps) < len(steps))

    def obstruct(self, obstacle: int, steps: list[Step], kind: Obstacle) -> None:
        obstacles = self.obstacles
        before = obstacles.lasting, obstacles.loose
        if obstacles.put(obstacle, steps, kind):
            self._wake(obstacle)
        if (obstacles.lasting, obstacles.loose) != before and self.holdings:
            for holding in self.holdings.values():
                holding.avoids = self._avoidable(holding)
            self._reorder()

    def remove_obstacle(self, obstacle: int) -> None:
        self.obstruct(obstacle, [], Obstacle.PASSING)

    def admit(self, holding: Holding, clock_s: float, itself: tuple[int, ...] = ()) -> bool:
        """Puts a train on the track, if that is safe. `itself` are obstacles that it may overlap."""
        train, obstacles = holding.train, self.obstacles
        besides = (*itself, *obstacles.of_kind(Obstacle.LOOSE)) if holding.couples else itself
        if (holder := self.holder_of(holding.mask, besides)) is not None:
            return self._refuse(train, holder, Why.HELD, clock_s)
        if self.signaller and not holding.couples and self.signaller.is_routed(holding.mask):
            return self._refuse(train, SIGNALLER, Why.SIGNALLER, clock_s)
        holding.avoids = self._avoidable(holding)
        if obstacles.lasting and not holding.avoids and not holding.couples:
            in_the_way = holding.halt.needed if holding.halt.needed & obstacles.lasting else holding.halt.booked
            blocker = max(filter(obstacles.is_lasting, obstacles.on(in_the_way)))
            return self._refuse(train, blocker, Why.HELD, clock_s)
        if not holding.couples and len(queuing := self._queuing_before(holding, clock_s)) >= _LONGEST_QUEUE:
            return self._refuse(train, queuing[0], Why.TURN, clock_s)
        earlier = self._order.trains_over(holding.footprint)
        earlier += (other.train for other in self.holdings.values() if other.stays)
        if not earlier:
            self._order.put_last(holding)
        elif not self._may_search(train, clock_s) or not self._search(holding, [], earlier, clock_s):
            return False
        self.holdings[train] = holding
        self.waits.pop(train, None)
        return True

    def extend(self, holding: Holding, clock_s: float, stop_m: float, itself: tuple[int, ...] = ()) -> list[Block]:
        """Grants track as far as the next berth, or the first halt beyond `stop_m` on the leg. Empty if refused."""
        train = holding.train
        blocked = self._held_by_others(holding, itself)
        choices = self._choices(holding, blocked, stop_m, clock_s)
        if not choices:
            wanted = next(hops(holding, self.signaller, holding.avoids, stop_m), None)
            wanted = wanted or ([] if self.signaller else [*holding.halt.blocks[:1]])
            if mask := next((block.mask & blocked for block in wanted if block.mask & blocked), 0):
                self._refuse(train, self.holder_of(mask, (train, *itself)) or 0, Why.HELD, clock_s)
            else:
                self._refuse(train, SIGNALLER, Why.SIGNALLER, clock_s)
            return []
        may_search = self._may_search(train, clock_s)
        for blocks in choices:
            earlier = self._order.goes_before(holding, blocks)
            if earlier is None:
                self._order.follow(train, len(blocks))
            elif (
                not may_search
                or self._gives_way(holding, blocks, earlier, clock_s)
                or not self._search(holding, blocks, earlier, clock_s)
            ):
                continue
            for block in blocks:
                holding.add(block)
            if self.signaller:
                self.signaller.note_granted(holding, blocks)
            self.waits.pop(train, None)
            self._wake(train)
            return blocks
        return []

    def retract(self, holding: Holding, count: int) -> list[Block]:
        """Takes back the last blocks. The order still works, with them as its first move."""
        blocks = holding.retract(count)
        self._order.put_first(holding.train, blocks)
        self._wake(holding.train)
        return blocks

    def must_go_first(self, holding: Holding, blocks: list[Block]) -> int | None:
        """A train that could be left with no way past if the blocks were granted. Asking changes nothing."""
        if (earlier := self._order.goes_before(holding, blocks)) is None:
            return None
        blocker = self._facing_alone(holding, blocks, earlier)
        if not blocker and self._find_order(holding, blocks) is not None:
            return None
        return (blocker or self._likely_blocker(holding, earlier)).train

    def release(self, holding: Holding, steps: int) -> None:
        holding.release(steps)
        self._wake(holding.train)

    def reverse(self, holding: Holding) -> None:
        """At the end of a stage. The next starts on track that the train already holds."""
        holding.begin(holding.halt.blocks[0])
        self._order.follow(holding.train, 1)
        self._wake(holding.train)

    def remove(self, train: int) -> None:
        self.holdings.pop(train, None)
        self.waits.pop(train, None)
        self._order.remove(train)
        self._wake(train)

    def is_in_the_way(self, holding: Holding) -> bool:
        """Whether somebody is waiting for it, and it would free track by drawing forward."""
        return holding.mask != holding.footprint and any(wait.blocker == holding.train for wait in self.waits.values())

    def _queuing_before(self, holding: Holding, clock_s: float) -> list[int]:
        """The trains that have long been kept waiting on its way, each again for every hour that it has waited."""
        queuing = []
        for train, other in self.holdings.items():
            wait = self.waits.get(train)
            if wait and clock_s - wait.since_s > _PATIENCE_S and other.mask & holding.halt.ahead:
                queuing += [train] * (1 + int((clock_s - wait.since_s) / _STARVING_S) * (wait.blocker >= 0))
        return queuing

    def _avoidable(self, holding: Holding) -> int:
        """The lasting obstacles, unless there is no way round them; then the train waits for them to go."""
        lasting = self._in_the_way_of(holding)
        return lasting if lasting and route_to_end(holding.halt, lasting) is not None else 0

    def _in_the_way_of(self, holding: Holding) -> int:
        start, lasting, loose = holding.corridor.start, self.obstacles.lasting, self.obstacles.loose
        return lasting & ~(loose & (start.mask | start.end.booked)) if holding.couples else lasting

    def _held_by_others(self, holding: Holding, itself: tuple[int, ...]) -> int:
        mask = self._in_the_way_of(holding)
        for other in self.holdings.values():
            if other is not holding:
                mask |= other.mask
        for key, (held, kind, _) in self.obstacles.by_key.items():
            if kind == Obstacle.PASSING and key not in itself:
                mask |= held
        return mask

    def _choices(self, holding: Holding, blocked: int, stop_m: float, clock_s: float) -> list[list[Block]]:
        """Best first. The order's own comes last if it is not among them, as it is the one that is sure to work."""
        choices: list[list[Block]] = []
        for blocks in hops(holding, self.signaller, blocked, stop_m):
            if not choices and not self._is_worth_it(holding, blocks, clock_s):
                break
            choices.append(blocks)
            if len(choices) == _MOST_CHOICES or len(choices[0]) == 1 == len(holding.halt.blocks):
                break
        planned: list[Block] = []
        for block in self._order.planned(holding.train):
            planned.append(block)
            if block.mask & blocked or is_withheld(self.signaller, planned):
                return choices
            if ends_hop(holding, self.signaller, planned, stop_m):
                break
        return choices if planned in choices or not planned else [*choices, planned]

    def _is_worth_it(self, holding: Holding, blocks: list[Block], clock_s: float) -> bool:
        """A train does not swerve through a loop only because the one that it is following has not yet left."""
        wait = self.waits.get(holding.train)
        starts = [holding.halt, *(block.end for block in blocks)]
        own = next(
            (halt.blocks[0] for halt, block in zip(starts, blocks, strict=False) if halt.blocks[0] is not block), None
        )
        if own is None or (wait and clock_s - wait.since_s >= _OVERTAKE_AFTER_S) or is_routed(self.signaller, blocks):
            return True
        ahead = self.holdings.get(self.holder_of(own.mask, (holding.train,)) or 0)
        return not (ahead and ahead.mask & own.mask) or bool(ahead.halt.ahead & holding.footprint) or ahead.stays

    def _gives_way(self, holding: Holding, blocks: list[Block], earlier: list[int], clock_s: float) -> bool:
        own = self.waits.get(holding.train)
        for train in () if is_routed(self.signaller, blocks) else earlier:
            wait, other = self.waits.get(train), self.holdings[train]
            if wait and wait.since_s + _PATIENCE_S < (own.since_s if own else clock_s) and other.halt.blocks:
                wanted = next(hops(other, self.signaller, 0, float("inf")), [])
                if move_along(train, wanted).mask & move_along(train, blocks).mask:
                    self._refuse(holding.train, train, Why.TURN, clock_s)
                    return True
        return False

    def _may_search(self, train: int, clock_s: float) -> bool:
        wait = self.waits.get(train)
        if not wait or wait.why != Why.DEADLOCK or clock_s >= wait.rethink_s:
            return True
        blocker = self.holdings.get(wait.blocker)
        return not blocker or wait.blocker_block not in (blocker.trail[-1].number, _ANYWHERE)

    def _search(self, holding: Holding, blocks: list[Block], earlier: list[int], clock_s: float) -> bool:
        blocker = self._facing_alone(holding, blocks, earlier)
        if not blocker and self._reorder(holding, blocks):
            return True
        blocker_block = blocker.trail[-1].number if blocker else _ANYWHERE
        blocker = blocker or self._likely_blocker(holding, earlier)
        self._refuse(holding.train, blocker.train, Why.DEADLOCK, clock_s)
        wait = self.waits[holding.train]
        wait.rethink_s, wait.blocker_block = clock_s + _RETHINK_S / (1 + (blocker_block == _ANYWHERE)), blocker_block
        return False

    def _facing_alone(self, holding: Holding, blocks: list[Block], earlier: list[int]) -> Holding | None:
        """Most refusals are down to one other train, and pairs are quick to try."""
        others = (self.holdings[train] for train in earlier)
        return next((other for other in others if find_order([holding.token(blocks), other.token([])]) is None), None)

    def _likely_blocker(self, holding: Holding, earlier: list[int]) -> Holding:
        facing = (other for other in self.holdings.values() if other is not holding and other.halt.ahead & holding.mask)
        return self.holdings[earlier[0]] if earlier else next(facing, holding)

    def _reorder(self, asking: Holding | None = None, blocks: list[Block] | None = None) -> bool:
        order = self._find_order(asking, blocks or [])
        if order is not None:
            self._order = Order(order)
        return order is not None

    def _find_order(self, asking: Holding | None, blocks: list[Block]) -> list[Move] | None:
        """Trains that have waited longest go first where they can."""
        others = [other for other in self.holdings.values() if other is not asking]
        others.sort(key=lambda other: self.waits[other.train].since_s if other.train in self.waits else float("inf"))
        tokens = [asking.token(blocks)] if asking else []
        return find_order(tokens + [other.token([]) for other in others])

    def _refuse(self, train: int, blocker: int, why: Why, clock_s: float) -> bool:
        wait = self.waits.setdefault(train, Wait(blocker, why, clock_s))
        wait.blocker, wait.why = blocker, why
        return False

    def _wake(self, blocker: int) -> None:
        for train, wait in self.waits.items():
            if wait.blocker == blocker and train not in self.woken:
                self.woken.append(train)
