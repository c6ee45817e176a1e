"""Decides what is built where: stations, bridges, what lines the railway, villages, sheep and boats."""

import itertools
import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from demo.art import surfaces
from demo.art.noise import seeded
from demo.models.model import Model
from demo.route import buildings, structures
from demo.route.buildings import BRICK, GREYSTONE, RAILWAY_GREEN, SANDSTONE, SLATE, TILE, WHITEWASH
from demo.route.country import BIRCH, BUSH, OAK, Country, Planting, is_open
from demo.route.land import OVERBRIDGE_M, Land
from demo.route.plan import Plan, Village
from demo.route.survey import ARCH_M, PLATFORM_M, Berth, Survey
from demo.route.track import Edge, Pose

_MASTS = {"mast": 2.65, "long_mast": 7.2}
_PLOT_M = 19.0
_FENCE_OFFSET_M = 7.5

_HOUSES: dict[str, Callable[[], Model]] = {
    "white_house": partial(buildings.house, WHITEWASH, SLATE, (150, 40, 36), bays=3, storeys=2),
    "stone_house": partial(buildings.house, GREYSTONE, SLATE, (40, 70, 120), bays=3, storeys=2),
    "brick_terrace": partial(buildings.house, BRICK, SLATE, RAILWAY_GREEN, bays=5, storeys=2),
    "white_cottage": partial(buildings.house, WHITEWASH, TILE, RAILWAY_GREEN, bays=4, storeys=1),
    "stone_cottage": partial(buildings.house, SANDSTONE, TILE, (60, 50, 44), bays=3, storeys=1),
}


@dataclass
class Scenery:
    models: dict[str, Callable[[], Model]] = field(default_factory=dict)
    poses: dict[str, list[Pose]] = field(default_factory=lambda: defaultdict(list))
    """Where each model stands, by the name of its shape."""
    footprints: list[tuple[Pose, float]] = field(default_factory=list)
    """Buildings and their lengths, for the shade on the ground."""
    lanes: list[list[Pose]] = field(default_factory=list)
    trees: list[Planting] = field(default_factory=list)

    def add(self, name: str, model: Callable[[], Model], *poses: Pose) -> None:
        self.models[name] = model
        self.poses[name] += poses

    def add_building(self, name: str, model: Callable[[], Model], pose: Pose, length_m: float) -> None:
        self.add(name, model, pose)
        self.footprints.append((pose, length_m))


def furnish(plan: Plan, survey: Survey, land: Land, country: Country) -> Scenery:
    scenery = Scenery()
    for berth in survey.berths:
        if berth.station:
            _station(scenery, berth, berth.station.name, has_building=berth.side == berth.station.side)
    _bridges(scenery, survey)
    _signs(scenery, survey)
    _overhead_line(scenery, survey)
    scenery.add("buffer_stop", structures.buffer_stop, *(node.pose for node in survey.nodes if not node.hand))
    _fences(scenery, survey, land)
    for village in plan.villages:
        _village(scenery, village, survey.locate(village.spot), land)
    _sheep(scenery, land, country)
    for number, spot in enumerate(plan.lake.boats):
        scenery.add("yacht", structures.yacht, replace(survey.locate(spot), y=plan.lake.level_m).turned(0.5 * number))
    return scenery


def _station(scenery: Scenery, berth: Berth, name: str, *, has_building: bool) -> None:
    middle = berth.edge.pose_at((berth.from_m + berth.to_m) / 2).with_right_to(berth.side)
    for ahead_m in np.arange((structures.PLATFORM_BAY_M - PLATFORM_M) / 2, PLATFORM_M / 2, structures.PLATFORM_BAY_M):
        scenery.add("platform", structures.platform, middle.moved(ahead=ahead_m))
    for end in (-1, 1):
        scenery.add("platform_ramp", structures.platform_ramp, middle.moved(ahead=end * PLATFORM_M / 2))
        board = f"board_{name.lower().replace(' ', '_')}"
        scenery.add(board, partial(structures.name_board, name), middle.moved(ahead=end * 49))
    if has_building:
        pose = middle.moved(right=structures.PLATFORM_BACK_M + 3.15, ahead=17)
        scenery.add_building("station", buildings.station_building, pose, 22)
        forecourt = [pose.moved(right=right_m, ahead=end * 18) for right_m in (6, 10, 14) for end in (-1, 1)]
        scenery.lanes += [forecourt, [pose, pose.moved(right=75)]]


def _bridges(scenery: Scenery, survey: Survey) -> None:
    scenery.add("arch", structures.arch, *survey.arches)
    for bridge in survey.overbridges:
        deck = replace(bridge, pitch_r=0).moved(up=OVERBRIDGE_M).turned(math.pi / 2)
        scenery.add("arch", structures.arch, *(deck.moved(ahead=span * ARCH_M) for span in range(-2, 3)))
        for end in (-1, 1):
            reaches_m = range(24, 400, 20)
            scenery.lanes.append([deck.moved(right=((a - 24) / 45) ** 2, ahead=end * a) for a in reaches_m])


def _signs(scenery: Scenery, survey: Survey) -> None:
    for post in survey.posts:
        pose = replace(post.edge.pose_at(post.at_m), pitch_r=0).turned(math.pi * post.homeward)
        scenery.add(f"limit_{post.mph}", partial(structures.speed_sign, post.mph), pose.moved(right=-2.9))


def _overhead_line(scenery: Scenery, survey: Survey) -> None:
    """Over the main line and the loops. A mast takes the first place that is clear, if any is."""
    taken = [edge.pose_at(d) for edge in survey.branches for d in np.arange(0, edge.length_m, 2)]
    taken += [survey.pose_at(d) for d in np.arange(0, survey.length_m, 3)]
    taken += [
        b.edge.pose_at(d).moved(right=4 * b.side) for b in survey.berths for d in np.arange(b.from_m - 8, b.to_m + 8, 2)
    ]
    taken += [
        pose.moved(ahead=d) for pose, length_m in scenery.footprints for d in np.linspace(-0.6, 0.6, 12) * length_m
    ]
    taken += [pose.moved(right=d) for pose in survey.overbridges for d in range(-8, 9, 2)]
    obstacles = np.array([pose.position for pose in taken])
    runs: list[Survey | Edge] = [survey, *survey.loops]
    for run in runs:
        poses = [run.pose_at(d) for d in np.linspace(0, run.length_m, math.ceil(run.length_m / structures.SPAN_M) + 1)]
        spans = (Pose.between(start.position, end.position) for start, end in itertools.pairwise(poses))
        scenery.add("wire", structures.wire_span, *spans)
        for pose in poses:
            for (name, reach_m), side in itertools.product(_MASTS.items(), (-1, 1)):
                if np.linalg.norm(obstacles - pose.moved(right=side * reach_m).position, axis=1).min() > 2.5:
                    scenery.add(name, partial(structures.mast, reach_m), replace(pose, pitch_r=0).with_right_to(side))
                    break


def _fences(scenery: Scenery, survey: Survey, land: Land) -> None:
    """Along both sides of plain line."""
    crowded = [edge.pose_at(d) for edge in survey.branches for d in np.arange(0, edge.length_m, 20)]
    crowded += [berth.edge.pose_at(d) for berth in survey.berths for d in np.arange(berth.from_m, berth.to_m, 20)]
    avoided = np.array([pose.position for pose in (*crowded, *survey.arches, *survey.overbridges)])
    line = [survey.pose_at(distance_m) for distance_m in np.arange(0, survey.length_m, structures.FENCE_M - 0.2)]
    for side in (-1, 1):
        posts = np.array([pose.moved(right=side * _FENCE_OFFSET_M).position for pose in line])
        posts[:, 1] = land.height_at(posts[:, 0], posts[:, 2])
        for start, end in itertools.pairwise(posts):
            if np.linalg.norm(avoided - (start + end) / 2, axis=1).min() > 22:
                scenery.add("fence", structures.fence, Pose.between(start, end))


def _village(scenery: Scenery, village: Village, centre: Pose, land: Land) -> None:
    """Houses face each other across a bending street, with trees in the gardens behind."""
    random, reach_m = seeded(f"village {village.spot.km}"), village.spot.radius_m
    street = [
        centre.moved(right=12 * math.sin(ahead_m / 80), ahead=ahead_m).turned(0.15 * math.cos(ahead_m / 80))
        for ahead_m in np.arange(-reach_m, reach_m, _PLOT_M)
    ]
    scenery.lanes.append(street)
    far_side = int(math.copysign(1, village.spot.right_m))
    for (plot, place), side in itertools.product(enumerate(street), (-1, 1)):
        facing, from_church = place.with_right_to(side), abs(plot - len(street) * 2 // 3)
        if village.has_church and side == far_side and from_church <= 1:
            if not from_church:
                scenery.add_building("church", buildings.church, land.grounded(facing.moved(right=24)), 30)
            continue
        if random.random() < 0.88:
            name = list(_HOUSES)[random.integers(len(_HOUSES))]
            scenery.add_building(name, _HOUSES[name], land.grounded(facing.moved(right=random.uniform(10, 15))), 13)
        for species, right_m in ((BUSH, 24), (BUSH, 34), (random.choice(np.array([OAK, BIRCH, BUSH])), 44)):
            spot = facing.moved(right=right_m + random.uniform(-5, 8), ahead=random.uniform(-9, 9))
            if land.grid.sample(land.from_track_m, spot.x, spot.z) > 13:
                scenery.trees.append(Planting(species, land.grounded(spot)))


def _sheep(scenery: Scenery, land: Land, country: Country) -> None:
    random = seeded("sheep")
    centres = country.fields.mean(axis=1)
    is_pasture = np.linalg.norm(country.crops - surfaces.PASTURE, axis=1) < 6
    flocks = centres[is_pasture & (land.grid.sample(land.from_line_m, *centres.T) < 200)]
    x, z = (flocks[:, None] + random.normal(0, 22, (len(flocks), 18, 2))).reshape(-1, 2).T
    grazing = is_open(land, x, z, from_track_m=24) & (land.grid.sample(country.woodland, x, z) < 0.1)
    places = np.column_stack([x, land.height_at(x, z), z, random.uniform(0, 2 * np.pi, len(x))])[grazing]
    scenery.add("sheep", structures.sheep, *(Pose(*place) for place in places.tolist()))
