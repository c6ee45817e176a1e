"""Where on a platform people can stand, found by a worker from the scenery that is really there.

Routes say only which track a platform is beside. So points beside that track are dropped onto the shapes near it, and
those that land level with most of the others, clear of seats and posts, are kept. With no such shape, the ground
serves. Places are *along* the track from the platform's start, and *across* it to the right.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from common.arrays import F64, Bools, counted_out
from common.cache import cached
from common.conditions import Season, Weather
from common.coordinates import tile_of
from common.warnings_log import collecting
from msts.content import Content
from msts.route import load_route
from simulator.passengers.gazetteer import load_gazetteer
from viewer3d.model import ModelBuilder
from viewer3d.scenery.jobs import load_shapes
from viewer3d.scenery.land import Land, Setting
from viewer3d.scenery.objects import tile_objects
from viewer3d.wanted import Rigged, Wanted

_STEP_M = 0.9
_ACROSS_M = (2.15, 2.9, 3.65, 4.4)
_FLOORS_M = (-0.1, 1.6)
"""Above the track's line."""
_LEVEL_WITHIN_M, _HEADROOM_M, _ELBOW_M = 0.2, 1.9, 0.4
_OBJECTS_WITHIN_M = 45.0
_CLEAR_OF_TRACK_M = 1.9
_FEWEST_SPOTS = 24
_BUILDING_M = (5.5, 25.0)
_BUNCHING_M = 28.0


class StandingRoom(NamedTuple):
    line_m: F64
    floor_m: float
    spots_m: F64
    """(spots, 2), along and across, the best liked first."""
    exit_m: F64

    @property
    def step_m(self) -> float:
        return max(float(np.linalg.norm(self.line_m[1] - self.line_m[0])), 1e-6)

    def in_world(self, places_m: F64) -> tuple[F64, F64]:
        """World positions on the floor, and the track's heading at each."""
        steps = places_m[:, 0] / self.step_m
        index = np.minimum(np.maximum(steps, 0), len(self.line_m) - 2).astype(np.intp)
        onward_m = self.line_m[index + 1] - self.line_m[index]
        points_m = self.line_m[index] + onward_m * (steps - index)[:, None]
        points_m[:, ::2] += onward_m[:, ::-2] * (1, -1) * (places_m[:, 1:] / self.step_m)
        points_m[:, 1] += self.floor_m
        return points_m, np.arctan2(onward_m[:, 0], onward_m[:, 2])

    def places_of(self, points_m: F64) -> F64:
        """The other way, for world positions: along, across, and the height above the track."""
        start_m, chord_m = self.line_m[0], self.line_m[-1] - self.line_m[0]
        steps = (points_m - start_m) @ chord_m / max(float(chord_m @ chord_m), 1e-9) * (len(self.line_m) - 1)
        index = np.clip(steps, 0, len(self.line_m) - 2).astype(np.intp)
        onward = (self.line_m[index + 1] - self.line_m[index]) / self.step_m
        off_m = points_m - self.line_m[index]
        along_m = off_m[:, 0] * onward[:, 0] + off_m[:, 2] * onward[:, 2]
        across_m = off_m[:, 0] * onward[:, 2] - off_m[:, 2] * onward[:, 0]
        return np.column_stack([index * self.step_m + along_m, across_m, off_m[:, 1] - along_m * onward[:, 1]])


def room_wanted(platform: int) -> Wanted:
    return Wanted(f"platform {platform}", "", _survey)


def _survey(setting: Setting, name: str, _: str) -> Rigged:
    """There is nothing to draw: the room is the rig."""
    content = setting.content
    return Rigged(ModelBuilder().build(), _room(content.route, content.demo, content.others, int(name.split()[1])))


@cached
def _room(folder: Path, demo: Path, others: tuple[Path, ...], number: int) -> StandingRoom:
    with collecting():  # Whoever draws the scenery reports its faults.
        setting = Setting(Content(folder, demo, others), load_route(folder), Season.SUMMER, Weather.CLEAR)
        platform, land = load_gazetteer(setting.content, setting.route).platforms[number], Land(setting)
        return standing_room(land, platform.line_m, platform.side, _scenery_near(land, platform.line_m))


def standing_room(land: Land, line_m: F64, side: int, corners_m: F64) -> StandingRoom:
    """`corners_m` are those of the scenery's triangles, (triangles, 3, 3). `side` is believed if it has a floor."""
    bare = StandingRoom(line_m, 0.0, np.empty((0, 2)), np.zeros(2))
    placed_m = bare.places_of(corners_m.reshape(-1, 3)).reshape(-1, 3, 3)
    along_m = np.arange(3.0, max(bare.step_m * (len(line_m) - 1) - 3, 4.0), _STEP_M)
    found = [_floor(land, bare, corners_m, placed_m, along_m, way) for way in (side or 1, -side or -1)]
    is_other = len(found[0][1]) < (_FEWEST_SPOTS if side else len(found[1][1])) <= len(found[1][1])
    floor_m, spots_m = found[is_other]
    if len(spots_m) < _FEWEST_SPOTS:
        clear_m = _clear_of_track_m(land, bare, along_m, side or 1)
        spots_m = _grid(along_m, clear_m[-2:] if len(clear_m) else np.array(_ACROSS_M[:1]) * (side or 1))
        x_m, y_m, z_m = bare.in_world(spots_m)[0].T
        floor_m = float(np.clip(np.median(land.height_m(x_m, z_m) - y_m), -1.0, _FLOORS_M[1]))
    exit_m = _exit_m(placed_m, spots_m, floor_m)
    random = np.random.default_rng(len(spots_m))
    from_middle_m = np.abs(spots_m[:, 0] - (exit_m[0] + along_m.mean()) / 2)
    liking = from_middle_m / _BUNCHING_M - random.gumbel(size=len(spots_m)) + (np.abs(spots_m[:, 1]) < 2.5)
    spots_m = spots_m[np.argsort(liking)] + random.uniform(-0.14, 0.14, spots_m.shape)
    return StandingRoom(line_m, floor_m, spots_m, exit_m)


def _scenery_near(land: Land, line_m: F64) -> F64:
    reach_m = (-_OBJECTS_WITHIN_M, _OBJECTS_WITHIN_M)
    tiles = {tile_of(x_m + east, z_m + north) for x_m, _, z_m in line_m for east in reach_m for north in reach_m}
    corners_m = [np.empty((0, 3, 3))]
    for tile in sorted(tiles & land.worlds.keys()):
        objects = tile_objects(land, land.world(tile), frozenset())
        standing = objects.placements
        away_m = np.linalg.norm(standing["position"][:, None, ::2] - line_m[::2, ::2], axis=2).min(axis=1)
        near = standing[away_m < _OBJECTS_WITHIN_M]
        for shape in (each for each in np.unique(near["model"]).tolist() if not objects.shapes[each].is_track):
            if model := load_shapes(land.setting, [objects.shapes[shape]])[0]:
                own = model.nearest_triangles()
                corners_m += [own @ each["rotation"].T + each["position"] for each in near[near["model"] == shape]]
    return np.concatenate(corners_m)


def _grid(along_m: F64, across_m: F64) -> F64:
    return np.column_stack([along_m.repeat(len(across_m)), np.tile(across_m, len(along_m))])


def _floor(land: Land, bare: StandingRoom, corners_m: F64, placed_m: F64, along_m: F64, way: int) -> tuple[float, F64]:
    """Its height and its spots, on one side."""
    across_m = _clear_of_track_m(land, bare, along_m, way)
    if not len(across_m):
        return 0.0, np.empty((0, 2))
    spots_m = _grid(along_m, across_m)
    low_m, high_m = placed_m.min(axis=1), placed_m.max(axis=1)
    is_near = (high_m[:, 1] > across_m.min() - 1) & (low_m[:, 1] < across_m.max() + 1)
    is_near &= (high_m[:, 2] > _FLOORS_M[0]) & (low_m[:, 2] < _FLOORS_M[1] + _HEADROOM_M)
    first = np.searchsorted(spots_m[:, 0], low_m[is_near, 0] - _ELBOW_M)
    counts = np.searchsorted(spots_m[:, 0], high_m[is_near, 0] + _ELBOW_M) - first
    triangle, spot = np.flatnonzero(is_near).repeat(counts), first.repeat(counts) + counted_out(counts)
    is_over, height_m = _heights_m(corners_m[triangle] - bare.in_world(spots_m)[0][spot, None])
    top_m = np.full(len(spots_m), -np.inf)
    is_floor = is_over & (height_m > _FLOORS_M[0]) & (height_m < _FLOORS_M[1])
    np.maximum.at(top_m, spot[is_floor], height_m[is_floor])
    if not is_floor.any():
        return 0.0, np.empty((0, 2))
    floor_m = float(np.median(top_m[top_m > -np.inf]))
    is_free = np.abs(top_m - floor_m) < _LEVEL_WITHIN_M
    from_corners_m = placed_m[triangle] - np.column_stack([spots_m[spot], np.full(len(spot), floor_m)])[:, None]
    is_beside = np.abs(from_corners_m[..., :2]).max(axis=2).min(axis=1) < _ELBOW_M
    is_tall = (from_corners_m[..., 2].max(axis=1) > 2 * _LEVEL_WITHIN_M) & (from_corners_m[..., 2].min(axis=1) < 1.5)
    is_free[spot[is_beside & is_tall]] = False
    return floor_m, spots_m[is_free]


def _clear_of_track_m(land: Land, bare: StandingRoom, along_m: F64, way: int) -> F64:
    """The distances across at which no other train would hit them."""
    places_m = _grid(along_m.mean(keepdims=True), way * np.array(_ACROSS_M))
    return places_m[[land.rails.locate(each, _CLEAR_OF_TRACK_M) is None for each in bare.in_world(places_m)[0]], 1]


def _heights_m(corners_m: F64) -> tuple[Bools, F64]:
    """For triangles about an origin each: whether it is straight above or below that, and how far above."""
    x, y, z = corners_m.T
    weights = np.roll(x, -1, 0) * np.roll(z, -2, 0) - np.roll(x, -2, 0) * np.roll(z, -1, 0)
    area = weights.sum(axis=0)
    is_over = (np.abs(area) > 1e-6) & (weights * area >= 0).all(axis=0)
    return is_over, (weights * y).sum(axis=0) / np.where(is_over, area, 1)


def _exit_m(placed_m: F64, spots_m: F64, floor_m: float) -> F64:
    """At the back of the platform, by whatever building is there, or else in the middle."""
    way, middles_m = np.sign(spots_m[0, 1]), placed_m.mean(axis=1)
    first_m, last_m = spots_m[:, 0].min(), spots_m[:, 0].max()
    is_roof = (placed_m[..., 2].min(axis=1) > floor_m + 2.5) & (np.ptp(placed_m[..., 1], axis=1) > 2)
    is_roof &= (way * middles_m[:, 1] > _BUILDING_M[0]) & (way * middles_m[:, 1] < _BUILDING_M[1])
    roofs_m = middles_m[is_roof & (middles_m[:, 0] > first_m) & (middles_m[:, 0] < last_m), 0]
    along_m = np.median(roofs_m) if len(roofs_m) else (first_m + last_m) / 2
    back_m = (way * spots_m[:, 1]).max()
    return np.array([along_m, way * (back_m + 1.6 * (back_m >= _ACROSS_M[-1]))])
