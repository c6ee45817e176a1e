"""What the dispatcher asks of a signaller, when there is one. `simulator.tower.permits` has the answers."""

from typing import Protocol

from simulator.dispatch.corridor import Block
from simulator.dispatch.holding import Holding
from simulator.dispatch.network import Step

SIGNALLER = 1 - 2**31
"""The blocker of a train that waits for the signaller."""


class Signaller(Protocol):
    """Someone who has a say in part of the railway. Steps and blocks lead on from the end of a train's authority."""

    def allowed(self, steps: list[Step]) -> int:
        """How many of them a train may have."""

    def is_routed(self, mask: int) -> bool:
        """Whether any of it is locked in a route that no train has taken yet."""

    def offers(self, holding: Holding) -> bool:
        """Whether a route lies ready for the train."""

    def note_granted(self, holding: Holding, blocks: list[Block]) -> None: ...

    def keeps(self, junction: int) -> bool:
        """Whether the points are the signaller's to throw."""
