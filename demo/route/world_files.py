"""Writes `WORLD`, a file for each tile with its dynamic track, shapes and trees, and the shapes that they name."""

from collections import defaultdict
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import numpy as np

from common.coordinates import Tile, rotation_from_angles
from demo.folder import prepared, save_model
from demo.route.country import Country, Planting
from demo.route.scenery import Scenery
from demo.route.survey import Survey
from demo.route.track import Pose
from demo.route.track_files import arc_of, dynamic_ids
from msts.world import world_name, write_world
from msts.world_records import OBJECT, DynamicTrack, Forest, Kind, World

_FIRST_SCENERY_UID = 100_000


class _Object(NamedTuple):
    kind: Kind
    pose: Pose
    name: str = ""
    details: DynamicTrack | Forest | None = None


def write_scenery(route: Path, survey: Survey, country: Country, scenery: Scenery) -> None:
    for name, modelled in scenery.models.items():
        save_model(route / "SHAPES" / f"{name}.s", route / "TEXTURES", modelled())
    objects = [
        _Object(Kind.DYNAMIC_TRACK, piece.start, details=DynamicTrack((arc_of(piece),), (number,)))
        for piece, number in dynamic_ids(survey).items()
    ]
    objects += [_Object(Kind.STATIC, pose, f"{name}.s") for name, poses in scenery.poses.items() for pose in poses]
    objects += map(_forest, (*country.plantings, *country.lone_trees, *scenery.trees))
    by_tile: dict[Tile, list[_Object]] = defaultdict(list)
    for each in objects:
        by_tile[each.pose.tile].append(each)
    for tile, on_tile in by_tile.items():
        write_world(prepared(route / "WORLD" / world_name(tile)), _world(tile, on_tile))


def _forest(planting: Planting) -> _Object:
    species = planting.species
    size_m = (species.width_m, species.height_m)
    forest = Forest(PurePosixPath(species.texture).name, planting.area_m, planting.count, size_m, (0.7, 1.2))
    return _Object(Kind.FOREST, planting.pose, details=forest)


def _world(tile: Tile, objects: list[_Object]) -> World:
    names = list(dict.fromkeys(each.name for each in objects))
    tracks = {row: each.details for row, each in enumerate(objects) if isinstance(each.details, DynamicTrack)}
    forests = {row: each.details for row, each in enumerate(objects) if isinstance(each.details, Forest)}
    rows = np.zeros(len(objects), OBJECT)
    rows["kind"], rows["name"] = [each.kind for each in objects], [names.index(each.name) for each in objects]
    rows["position_m"] = [each.pose.position for each in objects]
    rows["rotation"] = rotation_from_angles([each.pose.angles_r for each in objects])
    rows["uid"] = _FIRST_SCENERY_UID + np.arange(len(objects))
    for row, track in tracks.items():
        rows["uid"][row] = rows["shape_id"][row] = track.section_ids[0]
    return World(tile, rows, names, dynamic_tracks=tracks, forests=forests)
