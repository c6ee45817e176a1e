"""One frame, as every part of the viewer is told of it: the snapshot, where the player is, and the light."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple

from common.arrays import Records
from common.clock import ElapsedTime
from physics.controls import Control
from simulator.snapshot import CarLook, Snapshot, TrainSnapshot
from viewer3d.conditions import Ambience
from viewer3d.scene import Scene
from viewer3d.tunnels import Cover
from viewer3d.view import View


class Where(Enum):
    OUTSIDE = auto()
    CAB = auto()
    HEAD_OUT = auto()
    COACH = auto()


class Stance(NamedTuple):
    where: Where = Where.OUTSIDE
    car: int = -1
    """In the player's train; -1 away from it."""
    turned: bool = False
    """Facing the car's own rear."""
    fireman: bool = False
    """On the side of the cab away from the driver."""


class Moment(NamedTuple):
    snapshot: Snapshot
    scene: Scene
    view: View
    stance: Stance
    poses: Mapping[int, Records]
    """By a train's id, the `origin` and `rotation` of each of its cars."""
    ambience: Ambience
    elapsed: ElapsedTime
    time_speed: float
    """0 while paused."""
    aspect: float
    metric: bool
    hint: Control | None = None
    """The handle that the player is being told to use."""
    cover: Cover = Cover()

    @property
    def clock_s(self) -> float:
        return self.snapshot.clock_s + self.snapshot.pending_s

    @property
    def train(self) -> TrainSnapshot:
        """The player's."""
        return self.snapshot.trains[self.snapshot.cab.train]

    @property
    def look(self) -> CarLook:
        """Of the car that the player is with, or else of the one that is driven from."""
        return self.train.cars[self.snapshot.cab.car if self.stance.car < 0 else self.stance.car]
