"""Laid track: pieces in a row make an edge, and edges meet at points or end at buffers."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from common.arrays import F64
from common.coordinates import Tile, tile_of


@dataclass(frozen=True)
class Pose:
    """A world position and a direction. Pitch is positive downhill, as in the track database."""

    x: float
    y: float
    z: float
    heading_r: float = 0.0
    pitch_r: float = 0.0

    @classmethod
    def between(cls, start: F64, end: F64) -> "Pose":
        """Half way, and looking at `end`."""
        (east, up, north), (x, y, z) = (end - start).tolist(), ((start + end) / 2).tolist()
        return cls(x, y, z, math.atan2(east, north), -math.atan2(up, math.hypot(east, north)))

    @property
    def angles_r(self) -> tuple[float, float, float]:
        return self.pitch_r, self.heading_r, 0.0

    @property
    def tile(self) -> Tile:
        return tile_of(self.x, self.z)

    @property
    def position(self) -> F64:
        return np.array([self.x, self.y, self.z])

    def moved(self, right: float = 0, up: float = 0, ahead: float = 0) -> "Pose":
        sine, cosine, level = math.sin(self.heading_r), math.cos(self.heading_r), ahead * math.cos(self.pitch_r)
        x, z = self.x + right * cosine + level * sine, self.z - right * sine + level * cosine
        return Pose(x, self.y + up - ahead * math.sin(self.pitch_r), z, self.heading_r, self.pitch_r)

    def turned(self, angle_r: float) -> "Pose":
        return replace(self, heading_r=self.heading_r + angle_r, pitch_r=self.pitch_r * math.cos(angle_r))

    def with_right_to(self, side: int) -> "Pose":
        """Turned round if need be, so that what a model has on its right lies on that side."""
        return self if side > 0 else self.turned(math.pi)


@dataclass(frozen=True, eq=False)
class Node:
    """Points, whose branch leaves to the `hand` side, or with a hand of 0 a buffer stop.

    The pose looks away from the points' exits, or off the end of the track.
    """

    pose: Pose
    hand: int = 0


TRUNK, THROUGH, BRANCH = range(3)
Pin = tuple[Node, int]


@dataclass(frozen=True, eq=False)
class Piece:
    """A straight, or an arc that turns `angle_r` to the right. Dynamic track, unless it is a way through `points`."""

    start: Pose
    length_m: float
    angle_r: float = 0.0
    points: Node | None = None

    @property
    def radius_m(self) -> float:
        return self.length_m / abs(self.angle_r) if self.angle_r else 0.0

    def pose_at(self, distance_m: float) -> Pose:
        if not self.angle_r:
            return self.start.moved(ahead=distance_m)
        curvature = self.angle_r / self.length_m
        turn_r = curvature * distance_m
        return self.start.moved((1 - math.cos(turn_r)) / curvature, 0, math.sin(turn_r) / curvature).turned(turn_r)


@dataclass(eq=False)
class Edge:
    """`pins` holds where it starts and, once it is finished, where it ends. `tip` is as far as it has been laid."""

    pins: list[Pin]
    tip: Pose
    pieces: list[Piece] = field(default_factory=list)
    length_m: float = 0.0

    def lay(self, length_m: float, angle_r: float = 0.0, points: Node | None = None) -> None:
        self.pieces.append(Piece(self.tip, length_m, angle_r, points))
        self.tip = self.pieces[-1].pose_at(length_m)
        self.length_m += length_m

    def pose_at(self, distance_m: float) -> Pose:
        """Beyond either end, the track is taken to run straight on."""
        if distance_m < 0:
            return self.pieces[0].start.moved(ahead=distance_m)
        for piece in self.pieces:
            if distance_m <= piece.length_m:
                return piece.pose_at(distance_m)
            distance_m -= piece.length_m
        return self.tip.moved(ahead=distance_m)
