"""Laid track: pieces in a row make an edge, and edges meet at points or end at buffers. Roads are laid alike."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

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

    def moved(self, right_m: float = 0, up_m: float = 0, ahead_m: float = 0) -> "Pose":
        sine, cosine, level_m = math.sin(self.heading_r), math.cos(self.heading_r), ahead_m * math.cos(self.pitch_r)
        x, z = self.x + right_m * cosine + level_m * sine, self.z - right_m * sine + level_m * cosine
        return Pose(x, self.y + up_m - ahead_m * math.sin(self.pitch_r), z, self.heading_r, self.pitch_r)

    def turned(self, angle_r: float) -> "Pose":
        return Pose(self.x, self.y, self.z, self.heading_r + angle_r, self.pitch_r * math.cos(angle_r))

    def pitched(self, pitch_r: float = 0.0) -> "Pose":
        return Pose(self.x, self.y, self.z, self.heading_r, pitch_r)

    def offsets_of(self, x: ArrayLike, z: ArrayLike) -> tuple[F64, F64]:
        """How far places lie to the right, and how far ahead."""
        east, north = np.subtract(x, self.x), np.subtract(z, self.z)
        sine, cosine = math.sin(self.heading_r), math.cos(self.heading_r)
        return east * cosine - north * sine, east * sine + north * cosine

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


@dataclass(frozen=True, eq=False)
class Bore:
    """One length of tunnel, for both tracks. The pose is that of the outward one where it begins."""

    pose: Pose


OUTWARD, HOMEWARD = 1, -1
TRUNK, THROUGH, BRANCH = range(3)
Pin = tuple[Node, int]


@dataclass(frozen=True, eq=False)
class Piece:
    """A straight, or an arc that turns `angle_r` to the right. Dynamic track, unless it is part of a `fitting`."""

    start: Pose
    length_m: float
    angle_r: float = 0.0
    fitting: Node | Bore | None = None

    def pose_at(self, distance_m: float) -> Pose:
        if not self.angle_r:
            return self.start.moved(ahead_m=distance_m)
        curvature = self.angle_r / self.length_m
        turn_r = curvature * distance_m
        return self.start.moved((1 - math.cos(turn_r)) / curvature, 0, math.sin(turn_r) / curvature).turned(turn_r)


@dataclass(eq=False)
class Edge:
    """`pins` holds where it starts and, once it is finished, where it ends. `tip` is as far as it has been laid."""

    pins: list[Pin]
    tip: Pose
    favours: int = 0
    """The way that trains go on it if they have the choice."""
    is_one_way: bool = False
    """Signalled only for the way that it favours."""
    pieces: list[Piece] = field(default_factory=list)
    length_m: float = 0.0

    def lay(self, length_m: float, angle_r: float = 0.0, fitting: Node | Bore | None = None) -> None:
        self.pieces.append(Piece(self.tip, length_m, angle_r, fitting))
        self.tip = self.pieces[-1].pose_at(length_m)
        self.length_m += length_m

    def pose_at(self, distance_m: float) -> Pose:
        """Beyond either end, the track is taken to run straight on."""
        if distance_m < 0:
            return self.pieces[0].start.moved(ahead_m=distance_m)
        for piece in self.pieces:
            if distance_m <= piece.length_m:
                return piece.pose_at(distance_m)
            distance_m -= piece.length_m
        return self.tip.moved(ahead_m=distance_m)


class Run:
    """Edges end to end, to be looked up by distance along them, at many places at once."""

    def __init__(self, edges: Iterable[Edge]) -> None:
        self.edges = list(edges)
        pieces = [piece for edge in self.edges for piece in edge.pieces]
        self._starts = np.array(
            [(*piece.start.position, piece.start.heading_r, piece.start.pitch_r) for piece in pieces]
        )
        self._lengths_m, self._angles_r = np.array([(piece.length_m, piece.angle_r) for piece in pieces]).T
        self._from_m = np.cumsum(self._lengths_m) - self._lengths_m
        self.length_m = float(self._lengths_m.sum())

    def every(self, spacing_m: float) -> F64:
        """Even distances from end to end, at most that far apart."""
        return np.linspace(0, self.length_m, math.ceil(self.length_m / spacing_m) + 1)

    def poses(self, distances_m: ArrayLike, right_m: ArrayLike = 0.0) -> list[Pose]:
        """They are level."""
        return [Pose(*row) for row in self._places(distances_m, right_m).tolist()]

    def points(self, distances_m: ArrayLike, right_m: ArrayLike = 0.0) -> F64:
        return self._places(distances_m, right_m)[:, :3]

    def _places(self, distances_m: ArrayLike, right_m: ArrayLike) -> F64:
        """Beyond either end, the track is taken to run straight on."""
        at_m = np.atleast_1d(distances_m)
        piece = np.maximum(np.searchsorted(self._from_m, at_m, "right") - 1, 0)
        (x, y, z, heading_r, pitch_r), along_m = self._starts[piece].T, at_m - self._from_m[piece]
        turn_r = self._angles_r[piece] * np.clip(along_m / self._lengths_m[piece], 0, 1)
        chord_m, chord_r, heading_r = (
            along_m * np.sinc(turn_r / (2 * np.pi)),
            heading_r + turn_r / 2,
            heading_r + turn_r,
        )
        x = x + chord_m * np.sin(chord_r) + right_m * np.cos(heading_r)
        z = z + chord_m * np.cos(chord_r) - right_m * np.sin(heading_r)
        return np.column_stack([x, y - along_m * np.sin(pitch_r), z, heading_r])
