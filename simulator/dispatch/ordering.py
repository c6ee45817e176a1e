"""The proof that there is no deadlock: an order in which the trains, moving one at a time, can all reach their ends.

`find_order` is greedy, so it may miss an order that exists. That costs only time: the dispatcher keeps the last order
that it found, grants nothing that would leave it without one, and can always grant that order's first move.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from simulator.dispatch.corridor import Block, Corridor, Halt

_MOVES_PER_TRAIN = 5


class Move(NamedTuple):
    train: int
    blocks: list[Block]
    mask: int


class _Walk(NamedTuple):
    """All the berths that a token can reach, with its footprint at each, while the same part of `seen` is blocked."""

    seen: int
    blocked: int
    berths: list[tuple[Halt, int]]


class Token:
    """A train as the search moves it about."""

    __slots__ = ("avoids", "corridor", "footprint", "halt", "stays", "trail", "train")

    def __init__(
        self, train: int, corridor: Corridor, trail: list[Block], footprint: int, avoids: int, stays: bool
    ) -> None:
        self.train, self.corridor, self.trail, self.footprint = train, corridor, trail, footprint
        self.halt = trail[-1].end
        self.avoids = avoids
        """Track that it can never have."""
        self.stays = stays
        """At its end it stands for good, where others may have to pass first."""


def move_along(train: int, blocks: list[Block]) -> Move:
    mask = 0
    for block in blocks:
        mask |= block.mask
    return Move(train, blocks, mask)


def reachable(halt: Halt, blocked: int) -> Iterator[list[Block]]:
    """A route to each halt that can be reached, the path's own track first. The list is reused: copy it to keep it."""
    route: list[Block] = []
    seen: set[Halt] = set()
    choices = [iter(halt.blocks)]
    while choices:
        for block in choices[-1]:
            if not block.mask & blocked and block.end not in seen:
                seen.add(block.end)
                route.append(block)
                yield route
                choices.append(iter(block.end.blocks))
                break
        else:
            choices.pop()
            del route[-1:]


def route_to_end(halt: Halt, blocked: int) -> list[Block] | None:
    if halt.needed & blocked:
        return None
    route: list[Block] | None = []
    if halt.booked & blocked:
        route = next((route for route in reachable(halt, blocked) if not route[-1].end.booked & blocked), None)
    if route is not None:
        halt = route[-1].end if route else halt
        while halt.blocks:
            route.append(halt.blocks[0])
            halt = route[-1].end
    return route


def find_order(tokens: list[Token]) -> list[Move] | None:
    """Tokens that come first are favoured. They are left wherever the search put them."""
    return _Search(tokens).run()


class _Search:
    def __init__(self, tokens: list[Token]) -> None:
        self._tokens = list(tokens)
        self._moves: list[Move] = []
        self._walks: dict[Token, _Walk] = {}
        self._parked = self._taken = 0
        for token in tokens:
            self._taken |= token.footprint

    def run(self) -> list[Move] | None:
        for _ in range(_MOVES_PER_TRAIN * len(self._tokens)):
            while self._finish_some():
                pass
            if not self._tokens or not (self._hide_some() or self._pass_one()):
                break
        return None if self._tokens else self._moves

    def _blocked(self, token: Token) -> int:
        return (self._taken ^ token.footprint) | self._parked | token.avoids

    def _finish_some(self) -> bool:
        before = len(self._tokens)
        for token in list(self._tokens):
            route = route_to_end(token.halt, self._blocked(token))
            if route is None:
                continue
            if token.stays:
                parked = self._parked | token.corridor.footprint(token.trail + route)
                others = (other for other in self._tokens if other is not token)
                if any(route_to_end(other.halt, parked | other.avoids) is None for other in others):
                    continue
                self._parked = parked
            self._moves.append(move_along(token.train, route))
            self._taken &= ~token.footprint
            self._tokens.remove(token)
        return len(self._tokens) < before

    def _hide_some(self) -> bool:
        """Moves trains that are in the way to where they leave a through line for all the others."""
        moved = False
        for token, needed, ahead in self._free_to_move():
            blocked = self._blocked(token)

            def is_aside(halt: Halt, at: int, ahead: int = ahead, blocked: int = blocked) -> bool:
                return not (at & ahead and halt.bypasses) or any(not mask & (blocked | at) for mask in halt.bypasses)

            if token.footprint & needed or not is_aside(token.halt, token.footprint):
                moved |= self._move(token, needed, is_aside)
        return moved

    def _pass_one(self) -> bool:
        """Moves a train past one that it faces: into the last free track of a loop if it can, or else out beyond it."""
        in_the_way = [(token, needed) for token, needed, ahead in self._free_to_move() if ahead & token.footprint]
        aheads = [(token, token.halt.ahead) for token in self._tokens]
        for fits in (True, False):
            for token, needed in in_the_way:
                facing: list[int] = []

                def has_passed(_: Halt, at: int, own: Token = token, facing: list[int] = facing) -> bool:
                    if not facing:
                        facing += [ahead for other, ahead in aheads if ahead & own.footprint and other is not own]
                    return not all(map(at.__and__, facing))

                if self._move(token, needed * fits, has_passed):
                    return True
        return False

    def _free_to_move(self) -> Iterator[tuple[Token, int, int]]:
        """Each with what all the others need, and what they might use. It may be moved before the next is taken."""
        later = [(0, 0)]
        for token in reversed(self._tokens[1:]):
            later.append((later[-1][0] | token.halt.needed, later[-1][1] | token.halt.ahead))
        needed = ahead = 0
        for token, (needed_later, ahead_later) in zip(self._tokens, reversed(later), strict=True):
            blocked = self._blocked(token)
            for block in token.halt.blocks:
                if not block.mask & blocked:
                    yield token, needed | needed_later, ahead | ahead_later
                    break
            needed, ahead = needed | token.halt.needed, ahead | token.halt.ahead

    def _move(self, token: Token, needed: int, suits: Callable[[Halt, int], bool]) -> bool:
        """To the first berth that suits and is clear of `needed`. Most tries fail, on the same track as the last."""
        corridor, blocked, walk = token.corridor, self._blocked(token), self._walks.get(token)
        is_known = walk and blocked & walk.seen == walk.blocked
        if walk and is_known and not any(suits(halt, at) for halt, at in walk.berths if not at & needed):
            return False
        halts, berths = [token.halt], []
        for route in reachable(token.halt, blocked):
            halts.append(halt := route[-1].end)
            footprint = route[-1].footprint or corridor.footprint(token.trail + route)
            if not (halt.blocks and corridor.is_berth(halt, footprint)):
                continue
            berths.append((halt, footprint))
            if not footprint & needed and suits(halt, footprint):
                move = move_along(token.train, list(route))
                footprint &= token.footprint | move.mask
                self._moves.append(move)
                self._taken = self._taken & ~token.footprint | footprint
                token.halt, token.footprint, token.trail = halt, footprint, token.trail + route
                self._walks.pop(token, None)
                return True
        seen = move_along(token.train, [block for halt in halts for block in halt.blocks]).mask
        self._walks[token] = _Walk(seen, blocked & seen, berths)
        return False
