"""How much track is granted at once. A *hop* is the blocks from the end of an authority to the next place to wait.

That is a berth, the first halt beyond the train's next stop, or the end of the route that a signaller has set.
"""

from collections.abc import Iterator, Sequence

from simulator.dispatch.corridor import Block
from simulator.dispatch.holding import Holding
from simulator.dispatch.signaller import Signaller


def hops(
    holding: Holding, signaller: Signaller | None, blocked: int, stop_m: float, start: Sequence[Block] = ()
) -> Iterator[list[Block]]:
    """The path's own track first."""
    for block in (start[-1].end if start else holding.halt).blocks:
        if not block.mask & blocked and not block.end.needed & holding.avoids:
            blocks = [*start, block]
            if is_withheld(signaller, blocks):
                continue
            if ends_hop(holding, signaller, blocks, stop_m):
                yield blocks
            else:
                yield from hops(holding, signaller, blocked, stop_m, blocks)


def ends_hop(holding: Holding, signaller: Signaller | None, blocks: list[Block], stop_m: float) -> bool:
    halt, corridor = blocks[-1].end, holding.corridor
    if halt.leg_m >= stop_m or corridor.is_berth(halt, corridor.footprint(holding.trail + blocks)):
        return True
    return is_routed(signaller, blocks[-1:]) and all(is_withheld(signaller, [*blocks, block]) for block in halt.blocks)


def is_withheld(signaller: Signaller | None, blocks: list[Block]) -> bool:
    if not signaller:
        return False
    steps = [step for block in blocks for step in block.steps]
    return signaller.allowed(steps) < len(steps)


def is_routed(signaller: Signaller | None, blocks: list[Block]) -> bool:
    """The signaller has chosen them, so only safety counts."""
    return bool(signaller and any(signaller.is_routed(block.mask) for block in blocks))
