"""The `Scenery` of a route as it is gathered: where each `Work` stands, what is paved, and what must stay open."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from common.arrays import F64
from demo.art.noise import Colour
from demo.models.mesh import Span
from demo.route.country import Planting
from demo.route.survey import Marker
from demo.route.track import Pose
from demo.route.works import Maker
from msts.world_records import CarSpawner, DynamicTrack, Forest, Kind, LevelCrossing


class Placed(NamedTuple):
    """An object of a world file."""

    kind: Kind
    pose: Pose
    name: str = ""
    details: DynamicTrack | Forest | LevelCrossing | CarSpawner | int | None = None
    """A platform's is its side."""
    on_track: tuple[Marker, ...] = ()
    on_road: tuple[Marker, ...] = ()
    flags: int = 0
    uid: int = 0
    """0 unless a database refers to it."""
    shape_id: int = 0


@dataclass
class Scenery:
    makers: dict[str, Maker] = field(default_factory=dict)
    """By the name of the shape, without its `.s`."""
    objects: list[Placed] = field(default_factory=list)
    footprints: list[tuple[Pose, float, float]] = field(default_factory=list)
    """Buildings, with their depths and lengths."""
    paving: list[tuple[F64, Colour]] = field(default_factory=list)
    """The x and z of four corners, to be painted on the ground in this order."""
    kept_open: list[Pose] = field(default_factory=list)
    """Where towns must leave room for a way in, or for a view."""
    trees: list[Planting] = field(default_factory=list)
    cars: dict[str, float] = field(default_factory=dict)
    """The length of each shape that drives on the roads."""

    def add(self, name: str, maker: Maker, *poses: Pose, flags: int = 0) -> None:
        for pose in poses:
            self.add_object(maker, Placed(Kind.STATIC, pose, name, flags=flags))

    def add_object(self, maker: Maker, placed: Placed) -> None:
        self.makers[placed.name] = maker
        self.objects.append(placed)

    def add_building(self, name: str, maker: Maker, pose: Pose, size_m: Span, flags: int = 0) -> None:
        self.add(name, maker, pose, flags=flags)
        self.footprints.append((pose, *size_m))

    def pave(self, pose: Pose, right_m: Span, ahead_m: Span, colour: Colour) -> None:
        corners = (pose.moved(right_m[i], 0, ahead_m[j]) for i, j in ((0, 0), (0, 1), (1, 1), (1, 0)))
        self.paving.append((np.array([(corner.x, corner.z) for corner in corners]), colour))

    def pave_way(self, points: F64, width_m: float, colour: Colour) -> None:
        middle = points[:, ::2]
        along = np.gradient(middle, axis=0)
        aside = along[:, ::-1] * (1, -1) * (width_m / 2 / np.linalg.norm(along, axis=1, keepdims=True))
        left, right = middle - aside, middle + aside
        self.paving += [(quad, colour) for quad in np.stack([left[:-1], left[1:], right[1:], right[:-1]], axis=1)]
