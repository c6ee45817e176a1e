"""The track that one train holds: from under its rear to the end of its authority.

Distances run along the track that the train really takes. They are its stage's until it goes through a loop.
"""

from bisect import bisect_right

import msgspec

from simulator.dispatch.corridor import Block, Corridor, Halt, mask_of
from simulator.dispatch.network import Step
from simulator.dispatch.ordering import Token
from simulator.dispatch.stages import Stage


class HoldingState(msgspec.Struct):
    stages: tuple[Stage, ...]
    length_m: float
    couples: bool
    stays: bool
    avoids: bool
    trail: list[int]
    bounds_m: list[float]


class Holding:
    def __init__(self, train: int, corridor: Corridor, *, couples: bool, stays: bool) -> None:
        self.train, self.corridor, self.stays = train, corridor, stays
        self.couples = couples
        """It may run up to loose stock that stands on its path."""
        self.avoids = 0
        self.begin(corridor.start)

    def begin(self, block: Block) -> None:
        """Starts a stage."""
        self.trail: list[Block] = []
        """The blocks that it holds any part of."""
        self.steps: list[Step] = []
        self.bounds_m = [block.leg_m[0] + block.end.stage.shift_m]
        """Where each step starts, and the last ends."""
        self._leg_m = [block.leg_m[0]]
        self.mask = 0
        self.add(block)

    def add(self, block: Block) -> None:
        self.trail.append(block)
        self.halt: Halt = block.end
        self.steps += block.steps
        self._leg_m[-1:] = *block.leg_m, block.end.leg_m + block.end.short_m * block.end.ends_stage
        self.mask |= block.mask
        bounds_m = self.bounds_m
        for step in block.steps:
            bounds_m.append(bounds_m[-1] + step.length_m)
        self.stop_m = bounds_m[-1] - block.end.short_m
        """Where the front must stop."""

    def release(self, count: int) -> None:
        """Gives up the first steps."""
        del self.steps[:count], self.bounds_m[:count], self._leg_m[:count]
        self.mask = mask_of(self.steps)
        spare = sum(len(block.steps) for block in self.trail) - len(self.steps)
        while spare >= len(self.trail[0].steps):
            spare -= len(self.trail.pop(0).steps)

    def retract(self, count: int) -> list[Block]:
        """Gives up the last blocks, which the train has not entered, and returns them."""
        self.trail, blocks = self.trail[:-count], self.trail[-count:]
        left = len(self.steps) - sum(len(block.steps) for block in blocks)
        del self.steps[left:], self.bounds_m[left + 1 :], self._leg_m[left + 1 :]
        self.halt, self.mask = self.trail[-1].end, mask_of(self.steps)
        self._leg_m[-1], self.stop_m = self.halt.leg_m, self.bounds_m[-1] - self.halt.short_m
        return blocks

    @property
    def footprint(self) -> int:
        """What it will still hold when it has run to the end of its authority."""
        return self.corridor.footprint(self.trail) & self.mask

    def footprint_after(self, blocks: list[Block]) -> int:
        mask = self.mask
        for block in blocks:
            mask |= block.mask
        return self.corridor.footprint(self.trail + blocks) & mask

    def token(self, blocks: list[Block]) -> Token:
        """As it would be with those blocks added."""
        footprint = self.footprint_after(blocks)
        return Token(self.train, self.corridor, self.trail + blocks, footprint, self.avoids, self.stays)

    def index_at(self, distance_m: float) -> int:
        return bisect_right(self.bounds_m, distance_m, 1, len(self.steps)) - 1

    def to_leg_m(self, distance_m: float) -> float:
        return _mapped(distance_m, self.bounds_m, self._leg_m)

    def from_leg_m(self, leg_m: float) -> float:
        return _mapped(leg_m, self._leg_m, self.bounds_m)

    def ways(self) -> tuple[list[int], float]:
        """Those that it holds any part of, and the distance at which the first starts."""
        first, *rest = self.steps
        return [first.way, *(step.way for step in rest if not step.offset_m)], self.bounds_m[0] - first.offset_m

    @property
    def state(self) -> HoldingState:
        corridor, trail = self.corridor, [block.number for block in self.trail]
        flags = self.couples, self.stays, bool(self.avoids)
        return HoldingState(corridor.stages, corridor.length_m, *flags, trail, list(self.bounds_m))

    @classmethod
    def restored(cls, train: int, corridor: Corridor, state: HoldingState) -> "Holding":
        holding = cls(train, corridor, couples=state.couples, stays=state.stays)
        first, *rest = (corridor.blocks[number] for number in state.trail)
        holding.begin(first)
        for block in rest:
            holding.add(block)
        if len(state.bounds_m) > len(holding.bounds_m):
            raise ValueError("a train holds more track than its blocks have")
        holding.release(len(holding.bounds_m) - len(state.bounds_m))
        holding.bounds_m, holding.stop_m = list(state.bounds_m), state.bounds_m[-1] - holding.halt.short_m
        return holding


def _mapped(at_m: float, own_m: list[float], other_m: list[float]) -> float:
    """In proportion between the bounds, and metre for metre beyond them."""
    after = bisect_right(own_m, at_m)
    if after == 0 or after == len(own_m):
        return at_m + other_m[-bool(after)] - own_m[-bool(after)]
    share = (at_m - own_m[after - 1]) / (own_m[after] - own_m[after - 1])
    return other_m[after - 1] + share * (other_m[after] - other_m[after - 1])
