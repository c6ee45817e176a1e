"""The buildings that towns and farms are made of, with their sizes, and whether one can stand on a plot."""

from functools import partial
from typing import NamedTuple

import numpy as np

from demo.models.mesh import Span
from demo.route import buildings
from demo.route.buildings import (
    BRICK,
    GREYSTONE,
    HALF_DEPTH_M,
    HONEYSTONE,
    RAILWAY_GREEN,
    SANDSTONE,
    SLATE,
    THATCH,
    TILE,
    WHITEWASH,
)
from demo.route.land import Land
from demo.route.landmarks import LANDMARKS
from demo.route.track import Pose
from demo.route.works import Maker


class BuildingKind(NamedTuple):
    name: str
    maker: Maker
    size_m: Span
    """Its depth and length."""


def _kind(name: str, bays: int, maker: Maker) -> BuildingKind:
    return BuildingKind(name, maker, (2 * HALF_DEPTH_M, buildings.length_m(bays)))


_RED, _BLUE, _BROWN = (150, 40, 36), (40, 70, 120), (84, 56, 40)
_PASTELS = ((226, 196, 190), (232, 216, 160), (176, 200, 212))
HOUSES = (
    _kind("white_house", 3, partial(buildings.house, WHITEWASH, SLATE, _RED, 3, 2)),
    _kind("stone_house", 3, partial(buildings.house, GREYSTONE, SLATE, _BLUE, 3, 2)),
    _kind("brick_house", 4, partial(buildings.house, BRICK, TILE, _BLUE, 4, 2, has_gable=True)),
    _kind("thatched_cottage", 4, partial(buildings.house, WHITEWASH, THATCH, RAILWAY_GREEN, 4, 1)),
    _kind("stone_cottage", 3, partial(buildings.house, HONEYSTONE, TILE, _BROWN, 3, 1)),
)
TERRACES = (
    _kind("brick_terrace", 6, partial(buildings.terrace, [BRICK], SLATE, (RAILWAY_GREEN, _RED, _BLUE))),
    _kind("stone_terrace", 6, partial(buildings.terrace, [HONEYSTONE], TILE, (_BLUE, _BROWN, RAILWAY_GREEN))),
    _kind("painted_terrace", 6, partial(buildings.terrace, _PASTELS, SLATE, (_BLUE, RAILWAY_GREEN, _RED))),
)
SHOPS = (
    _kind("brick_shops", 4, partial(buildings.shops, BRICK, SLATE, {"BAKER": RAILWAY_GREEN, "POST OFFICE": _RED})),
    _kind("stone_shops", 4, partial(buildings.shops, SANDSTONE, TILE, {"BOOKS": _BLUE, "GROCER": _BROWN})),
    _kind("white_shops", 4, partial(buildings.shops, WHITEWASH, SLATE, {"RAILWAY ARMS": _RED, "TEA ROOM": _BLUE})),
    _kind(
        "yellow_shops", 4, partial(buildings.shops, (232, 212, 184), TILE, {"BANK": _BROWN, "CYCLES": RAILWAY_GREEN})
    ),
)
MILL = BuildingKind("mill", partial(buildings.mill, BRICK, "WOOLLEN MILLS", 4, 34), (15, 30))
CHURCH = BuildingKind("church", *LANDMARKS["church"][:2])
BARN = BuildingKind("barn", partial(buildings.barn, GREYSTONE, TILE), (10, 20))


def standing(land: Land, kind: BuildingKind, pose: Pose, from_road_m: float = 4.5) -> Pose | None:
    """On the ground, unless that is too steep or is needed for something else."""
    depth_m, length_m = kind.size_m
    corners = np.array([pose.moved(x * depth_m, 0, z * length_m).position for x in (-0.5, 0.5) for z in (-0.5, 0.5)])
    heights_m = land.at(land.heights_m, corners)
    if np.ptp(heights_m) > 2.2 or not land.is_clear(corners, 15, from_road_m).all():
        return None
    return Pose(pose.x, float(heights_m.mean() + heights_m.max()) / 2, pose.z, pose.heading_r)
