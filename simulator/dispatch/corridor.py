"""All the ways by which one train can get to the end of its path: its own track, and the loops beside it.

A corridor is a graph with no cycles. Its *halts* are the places where an authority may end: stop signals, the ends of
loops that have none, the end of each stage, and any piece of track where there are no signals at all. *Blocks* lead
from one halt to the next.

A large route has hundreds of thousands of steps, halts and blocks. They make no cycles, so they are structs and tuples
that the garbage collector need not look at: else each of its full sweeps would take several frames.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby

import msgspec

from simulator.dispatch.network import Network, Step
from simulator.dispatch.stages import Loop, Stage, find_loops

STOP_SHORT_M = 15.0
"""A train stops this far short of the end of its authority."""
_MARGIN_M = STOP_SHORT_M + 5.0
_ROUNDING_M = 0.01
_STANDING_ROOM_M = 100.0
_LAST_BLOCK_M = 5000.0
"""If more than this is left after a stage's last signal, the line there counts as unsignalled."""


class Halt(msgspec.Struct, eq=False, gc=False):
    stage: Stage
    leg_m: float
    bypasses: tuple[int, ...]
    """The masks of the other tracks by which a train could pass this place."""
    blocks: "tuple[Block, ...]" = ()
    """The path's own first. None at the end of the run."""
    ends_stage: bool = False
    short_m: float = STOP_SHORT_M
    """How far before it the train is to stop."""
    ahead: int = 0
    needed: int = 0
    booked: int = 0
    """Masks of the track from here to the end: any that might be used, what cannot be avoided, the path's own."""

    def __repr__(self) -> str:
        """A struct's own would spell out every way to the end."""
        return f"Halt(leg {self.stage.leg}, {self.leg_m:.0f} m)"


class Block(msgspec.Struct, eq=False, gc=False):
    number: int
    steps: tuple[Step, ...]
    leg_m: tuple[float, ...]
    """Where each step starts along the leg, or alongside it."""
    end: Halt
    starts_stage: bool
    """It is the track under the train as it appears or has reversed."""
    mask: int
    length_m: float
    footprint: int = 0
    """Of a train at its end, once known, if that lies wholly in this block."""


def mask_of(steps: Sequence[Step]) -> int:
    mask = 0
    for step in steps:
        mask |= step.mask
    return mask


class _Road:
    """A stage's own steps, or a loop's, which replace those from index `leaves` up to `rejoins`."""

    def __init__(self, steps: list[Step], leg_m: list[float], leaves: int, rejoins: int) -> None:
        self.steps, self.leg_m, self.leaves, self.rejoins = steps, leg_m, leaves, rejoins
        self.halts: dict[int, Halt] = {}
        """By the index of the step that follows, in order."""
        self.mask = mask_of(steps)


class Corridor:
    def __init__(self, network: Network, stages: tuple[Stage, ...], length_m: float) -> None:
        self.stages, self.length_m, self._network = stages, length_m, network
        self.blocks: list[Block] = []
        following: Block | None = None
        for stage in reversed(stages):
            following = self._lay(stage, following)
        assert following
        self.start = following

    def footprint(self, trail: Sequence[Block]) -> int:
        """The mask of the train, standing at the end of the blocks by which it has come."""
        last = trail[-1]
        if last.footprint:
            return last.footprint
        mask, left_m = 0, self.length_m + last.end.short_m + _MARGIN_M - STOP_SHORT_M
        for block in reversed(trail):
            if block.length_m < left_m:
                mask, left_m = mask | block.mask, left_m - block.length_m
                if block.starts_stage:
                    break
                continue
            for step in reversed(block.steps):
                mask, left_m = mask | step.mask, left_m - step.length_m
                if left_m <= 0:
                    break
            if block is last:
                last.footprint = mask
            break
        return mask

    def is_berth(self, halt: Halt, footprint: int) -> bool:
        """Whether it is a good place to be kept waiting: clear of all points, or with a way round."""
        if halt.ends_stage or not footprint & self._network.fouling:
            return True
        return any(not bypass & footprint for bypass in halt.bypasses)

    def _lay(self, stage: Stage, following: Block | None) -> Block:
        """Returns the block that the train stands on at the stage's start."""
        steps = [step for way in stage.ways for step in self._network.steps(way)]
        starts_m = list(accumulate((step.length_m for step in steps), initial=0.0))
        rear = bisect_right(starts_m, stage.rear_m + _ROUNDING_M * 2, 1, len(steps)) - 1
        end = bisect_left(starts_m, stage.end_m - _ROUNDING_M, rear + 1, len(steps))
        front = bisect_left(starts_m, stage.rear_m + self.length_m - _ROUNDING_M, rear + 1, end)
        own = _Road(steps, [at_m - stage.shift_m for at_m in starts_m], 0, end)
        last_m = stage.end_m - (self.length_m + _MARGIN_M if following else 0.0)
        loops = [
            loop
            for loop in self._loops(stage, own)
            if front <= loop.leaves and loop.rejoins < end and starts_m[loop.rejoins] <= last_m
        ]
        self._place_halts(stage, own, loops, front)
        last = own.halts[end]
        last.ends_stage, last.short_m, last.leg_m = True, starts_m[end] - stage.end_m, stage.end_m - stage.shift_m
        if following:
            _link(last, [following])
        self._join_halts(own, loops)
        return self._block(steps[rear:front], own.leg_m[rear:front], own.halts[front], starts_stage=True)

    def _loops(self, stage: Stage, own: _Road) -> Iterator[_Road]:
        network = self._network
        first_step = list(accumulate((len(network.steps(way)) for way in stage.ways), initial=0))
        for loop in _loops_beside(network, stage):
            leaves, rejoins = first_step[loop.leaves], first_step[loop.rejoins]
            steps = [step for way in loop.ways for step in network.steps(way)]
            along_m = list(accumulate((step.length_m for step in steps), initial=0.0))
            scale = (own.leg_m[rejoins] - own.leg_m[leaves]) / along_m[-1]
            yield _Road(steps, [own.leg_m[leaves] + at_m * scale for at_m in along_m], leaves, rejoins)

    def _place_halts(self, stage: Stage, own: _Road, loops: list[_Road], front: int) -> None:
        steps, end = own.steps, own.rejoins
        signals = [index for index in range(front, end) if steps[index].signals]
        unsignalled = list(range(front + 1, signals[0] if signals else end))
        if signals and own.leg_m[end] - own.leg_m[signals[-1]] > _LAST_BLOCK_M:
            unsignalled += range(signals[-1] + 1, end)
        places = {front, end, *signals, *(index for index in unsignalled if not steps[index - 1].fouls)}
        for leaves, rejoins in {(loop.leaves, loop.rejoins) for loop in loops}:
            places.update(leaves + index for index in _loop_ends(steps[leaves:rejoins]))
        passing = defaultdict(list)
        for loop in loops:
            for index in range(loop.leaves + 1, loop.rejoins + 1):
                passing[index].append(loop.mask)
        for index in sorted(places):
            own.halts[index] = Halt(stage, own.leg_m[index], tuple(passing[index]))
        for loop in loops:
            beside = (other for other in loops if other.leaves < loop.rejoins and loop.leaves < other.rejoins)
            bypasses = mask_of(steps[loop.leaves : loop.rejoins]), *(other.mask for other in beside)
            places = {index for index, step in enumerate(loop.steps) if step.signals and index}
            for index in sorted(places.union(_loop_ends(loop.steps))) or [len(loop.steps)]:
                loop.halts[index] = Halt(stage, loop.leg_m[index], bypasses)

    def _join_halts(self, own: _Road, loops: list[_Road]) -> None:
        """From the far end back, so that what lies beyond each halt is known when it is reached."""
        indices, leaving = list(own.halts), defaultdict(list)
        for loop in loops:
            leaving[indices[bisect_right(indices, loop.leaves)]].append(loop)

        def onward(index: int, steps: list[Step], leg_m: list[float]) -> list[Block]:
            """Blocks that start with `steps`, and go on from `index` of the stage's own."""
            until = indices[bisect_left(indices, index + (not steps))]
            blocks = [self._block(steps + own.steps[index:until], leg_m + own.leg_m[index:until], own.halts[until])]
            for loop in leaving[until]:
                if index <= loop.leaves:
                    first = next(iter(loop.halts))
                    way_in = steps + own.steps[index : loop.leaves] + loop.steps[:first]
                    way_in_m = leg_m + own.leg_m[index : loop.leaves] + loop.leg_m[:first]
                    blocks.append(self._block(way_in, way_in_m, loop.halts[first]))
            return blocks

        waiting = sorted(loops, key=lambda loop: loop.leaves)
        for index in reversed(indices[:-1]):
            while waiting and waiting[-1].leaves >= index:
                loop, later = waiting.pop(), None
                for start in reversed(loop.halts):
                    if later is None and start == len(loop.steps):
                        blocks = onward(loop.rejoins, [], [])
                    elif later is None:
                        blocks = onward(loop.rejoins, loop.steps[start:], loop.leg_m[start:-1])
                    else:
                        blocks = [self._block(loop.steps[start:later], loop.leg_m[start:later], loop.halts[later])]
                    _link(loop.halts[start], blocks)
                    later = start
            _link(own.halts[index], onward(index, [], []))

    def _block(self, steps: list[Step], leg_m: list[float], end: Halt, starts_stage: bool = False) -> Block:
        size = mask_of(steps), sum(step.length_m for step in steps)
        self.blocks.append(Block(len(self.blocks), tuple(steps), tuple(leg_m), end, starts_stage, *size))
        return self.blocks[-1]


def ways_for(network: Network, stages: Sequence[Stage]) -> Iterator[int]:
    """All whose steps a corridor will need."""
    for stage in stages:
        yield from stage.ways
        yield from (way for loop in _loops_beside(network, stage) for way in loop.ways)


def _loops_beside(network: Network, stage: Stage) -> list[Loop]:
    loops = find_loops(network.onward, network.length_m, stage.ways)
    return [loop for loop in loops if network.is_wired(loop.ways)] if network.is_wired(stage.ways) else loops


def _link(halt: Halt, blocks: list[Block]) -> None:
    halt.blocks, halt.needed = tuple(blocks), -1
    halt.booked = blocks[0].mask | blocks[0].end.booked
    for block in blocks:
        halt.ahead |= block.mask | block.end.ahead
        halt.needed &= block.mask | block.end.needed


def _loop_ends(steps: Sequence[Step]) -> Iterator[int]:
    """The index after each run of plain track that is long enough to stand on and has no signal to end it."""
    last_signal = max((index for index, step in enumerate(steps) if step.signals), default=-1)
    start = 0
    for fouls, group in groupby(steps, lambda step: step.fouls):
        lengths_m = [step.length_m for step in group]
        end = start + len(lengths_m)
        beyond_signals_m = sum(lengths_m[max(last_signal - start, 0) :])
        if not fouls and sum(lengths_m) >= _STANDING_ROOM_M and beyond_signals_m > sum(lengths_m) / 2:
            yield end
        start = end
