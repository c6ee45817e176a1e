"""What a world file holds: a row for each object on one tile, and by row the further fields of the special kinds.

Names of shapes and textures are as the file spells them. Item ids are those of the track database, or where a field
says so the road database; an id may name a missing item or one of another kind.
"""

from enum import IntEnum

import msgspec
import numpy as np

from common.arrays import Bools, Records
from common.coordinates import Tile
from msts.track_sections import Arc


class Kind(IntEnum):
    """Those up to `PICKUP` are drawn as the shape that they name."""

    STATIC = 0
    COLLIDE = 1
    GANTRY = 2
    TRACK = 3
    SIGNAL = 4
    SPEED_POST = 5
    LEVEL_CROSSING = 6
    PICKUP = 7
    DYNAMIC_TRACK = 8
    FOREST = 9
    TRANSFER = 10
    """Names a texture."""
    HAZARD = 11
    """Names a `.haz`."""
    PLATFORM = 12
    SIDING = 13
    CAR_SPAWNER = 14


ANIMATED = 0x80000
GLOBAL_SHAPE = 0x200000
_UNWIRED_DETAIL_LEVELS = (2, 3)
"""The convention by which builders of electrified routes leave a track without a wire."""

OBJECT = np.dtype(
    [
        ("kind", "u1"),
        ("uid", "u4"),
        ("name", "i4"),  # a place in World.names
        ("flags", "u4"),
        ("position_m", "f8", 3),  # in the world, not the tile
        ("rotation", "f4", (3, 3)),  # acts on column vectors, and may hold scale
        ("detail_level", "i4"),
        ("shape_id", "u4"),  # in tsection.dat, for track and dynamic track
        ("line", "i4"),  # 1 throughout a binary file
    ]
)


class DynamicTrack(msgspec.Struct, frozen=True, array_like=True):
    """Arcs chained in the object's own XZ plane, from its origin and heading +Z, and their section ids."""

    arcs: tuple[Arc, ...]
    section_ids: tuple[int, ...]


class Forest(msgspec.Struct, frozen=True, array_like=True):
    texture: str
    """Empty for a mere marker, which is not drawn."""
    area_m: tuple[float, float]
    """The whole size along the object's X and Z."""
    population: int
    tree_size_m: tuple[float, float]
    """Width and height."""
    scale_range: tuple[float, float] = (1.0, 1.0)


class Transfer(msgspec.Struct, frozen=True, array_like=True):
    width_m: float
    length_m: float
    """Along the object's Z."""


class Signal(msgspec.Struct, frozen=True, array_like=True):
    fitted: int
    """Bit i is set if sub-object i of the signal's shape in `sigcfg.dat` is there."""
    heads: tuple[tuple[int, int], ...]
    """The sub-object and the item id of each."""


class SpeedSign(msgspec.Struct, frozen=True, array_like=True):
    digit_texture: str
    text_size_m: tuple[float, float, float]
    """The side of a character, and the step to the next in x and y."""
    faces: tuple[tuple[float, float, float, float], ...]
    """The centre of the text on each face, and its turn about Y in radians."""


class LevelCrossing(msgspec.Struct, frozen=True, array_like=True):
    warning_s: float
    minimum_m: float
    flags: int = 0
    """0x1 is invisible and silent; 0x2 with 0x4 is silent."""
    animation_s: float = 0.0
    """Negative for an animation that loops while the crossing is closed."""
    sound: str = ""


class Pickup(msgspec.Struct, frozen=True, array_like=True):
    supply: int
    """1 grain, 2 coal freight, 3 gravel, 4 sand, 5 water, 6 coal, 7 diesel, 8 wood, 9 sanding, 10 to 14 freights."""
    capacity_kg: float
    rate_kgps: float
    speed_range_mps: tuple[float, float] = (0.0, 0.0)
    animation_s: float = 0.0


class CarSpawner(msgspec.Struct, frozen=True, array_like=True):
    interval_s: float = 5.0
    speed_mps: float = 20.0
    car_list: str = ""


class World(msgspec.Struct, frozen=True):
    """The dictionaries are keyed by row of `objects`."""

    tile: Tile
    objects: Records
    """`OBJECT` rows, in the file's order."""
    names: list[str]
    """Each file name once; "" for objects that have none."""
    dynamic_tracks: dict[int, DynamicTrack] = {}
    forests: dict[int, Forest] = {}
    transfers: dict[int, Transfer] = {}
    signals: dict[int, Signal] = {}
    speed_signs: dict[int, SpeedSign] = {}
    level_crossings: dict[int, LevelCrossing] = {}
    pickups: dict[int, Pickup] = {}
    car_spawners: dict[int, CarSpawner] = {}
    platform_sides: dict[int, int] = {}
    """0x2 for a platform on the right and 0x4 on the left, going from its first item to its second."""
    track_items: dict[int, tuple[int, ...]] = {}
    road_items: dict[int, tuple[int, ...]] = {}

    def shows_shape(self) -> Bools:
        """For each object, whether it is drawn as the shape that it names."""
        named = np.array([bool(name) for name in self.names], np.bool_)
        shown: Bools = (self.objects["kind"] <= Kind.PICKUP) & named[self.objects["name"]]
        shown[[row for row, crossing in self.level_crossings.items() if crossing.flags & 1]] = False
        return shown

    def unwired_uids(self) -> Records:
        objects = self.objects
        is_track = np.isin(objects["kind"], (Kind.TRACK, Kind.DYNAMIC_TRACK))
        return objects["uid"][is_track & np.isin(objects["detail_level"], _UNWIRED_DETAIL_LEVELS)]

    def has_global_shape(self) -> Bools:
        """For each object, whether its shape is looked for in `GLOBAL/SHAPES` first."""
        is_global: Bools = (self.objects["kind"] == Kind.TRACK) | (self.objects["flags"] & GLOBAL_SHAPE != 0)
        return is_global
