"""What is on the track besides the dispatcher's own trains, such as loose wagons or a train driven by hand.

Each obstacle has a key below 0. They are put down and taken up through the `Dispatcher`, which plans round them.
"""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from simulator.dispatch.corridor import mask_of
from simulator.dispatch.network import Step


class Obstacle(StrEnum):
    PASSING = "passing"
    """Trains wait for it to go."""
    PARKED = "parked"
    """Trains are routed round it, if they can be."""
    LOOSE = "loose"
    """The same, except that a train which couples keeps to its path and runs up to it."""


class Obstruction(NamedTuple):
    mask: int
    kind: Obstacle
    steps: list[Step]


class Obstacles:
    def __init__(self) -> None:
        self.by_key: dict[int, Obstruction] = {}
        """In order."""
        self.mask = self.loose = self.lasting = 0
        """The masks of them all, of the loose ones, and of those that are not passing."""

    def put(self, key: int, steps: list[Step], kind: Obstacle) -> bool:
        """With no steps, it is taken up. Returns whether anything has changed."""
        mask, before = mask_of(steps), self.by_key.get(key)
        if before[:2] == (mask, kind) if before else not mask:
            return False
        placed = self.by_key | {key: Obstruction(mask, kind, steps)}
        self.by_key = {key: each for key, each in sorted(placed.items()) if each.mask}
        masks = dict.fromkeys(Obstacle, 0)
        for each in self.by_key.values():
            masks[each.kind] |= each.mask
        self.loose, self.lasting = masks[Obstacle.LOOSE], masks[Obstacle.LOOSE] | masks[Obstacle.PARKED]
        self.mask = self.lasting | masks[Obstacle.PASSING]
        return True

    def mask_of(self, key: int) -> int:
        """0 if it is not on the track."""
        return self.by_key[key].mask if key in self.by_key else 0

    def on(self, mask: int) -> Iterator[int]:
        """Those that stand on any of it."""
        return (key for key, each in self.by_key.items() if each.mask & mask)

    def of_kind(self, kind: Obstacle) -> list[int]:
        return [key for key, each in self.by_key.items() if each.kind == kind]

    def is_lasting(self, key: int) -> bool:
        return key in self.by_key and self.by_key[key].kind != Obstacle.PASSING
