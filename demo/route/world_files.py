"""Writes `WORLD`, a file for each tile with its track, shapes and trees, and the shapes that they name."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

import numpy as np

from common.coordinates import Tile, rotation_from_angles
from demo.folder import prepared
from demo.route.country import Planting
from demo.route.placings import Placed, Scenery
from demo.route.plan import LEFT, RIGHT
from demo.route.survey import Survey
from demo.route.track import Bore
from demo.route.track_files import SHAPES, Numbering, arc_of, shape_id
from demo.route.works import save_work
from msts.road_cars import RoadCar, write_road_cars
from msts.world import world_name, write_world
from msts.world_records import OBJECT, CarSpawner, DynamicTrack, Forest, Kind, LevelCrossing, Signal, World

_FIRST_SCENERY_UID = 100_000
_PLATFORM_SIDES = {LEFT: 0x4, RIGHT: 0x2}

_Details = TypeVar("_Details")


def write_scenery(route: Path, survey: Survey, numbering: Numbering, scenery: Scenery, *trees: Planting) -> None:
    for name, maker in scenery.makers.items():
        save_work(route, name, maker())
    if scenery.cars:
        write_road_cars(
            route / "carspawn.dat", [RoadCar(f"{name}.s", length_m) for name, length_m in scenery.cars.items()]
        )
    by_tile: dict[Tile, list[Placed]] = defaultdict(list)
    forests = map(_forest, (*trees, *scenery.trees))
    for each in (*_track(survey, numbering), *scenery.objects, *forests):
        by_tile[each.pose.tile].append(each)
    for tile, on_tile in by_tile.items():
        write_world(prepared(route / "WORLD" / world_name(tile)), _world(tile, on_tile, numbering))


def _track(survey: Survey, numbering: Numbering) -> Iterator[Placed]:
    for berth in survey.berths:
        kind = Kind.PLATFORM if berth.station else Kind.SIDING
        yield Placed(kind, berth.middle, "", _PLATFORM_SIDES.get(berth.side), berth.ends)
    pieces = [piece for edge in survey.edges for piece in edge.pieces]
    for piece in (piece for piece in pieces if not piece.fitting):
        uid = numbering.uids[piece]
        yield Placed(Kind.DYNAMIC_TRACK, piece.start, "", DynamicTrack((arc_of(piece),), (uid,)), uid=uid, shape_id=uid)
    for fitting in dict.fromkeys(piece.fitting for piece in pieces if piece.fitting):
        number, pose = shape_id(fitting), fitting.pose if isinstance(fitting, Bore) else fitting.pose.turned(np.pi)
        name = SHAPES[number].file_name.removesuffix(".s")
        yield Placed(Kind.TRACK, pose, name, uid=numbering.uids[fitting], shape_id=number)


def _forest(planting: Planting) -> Placed:
    species = planting.species
    size_m = (species.width_m, species.height_m)
    forest = Forest(species.texture.rpartition("/")[2], planting.area_m, planting.count, size_m, (0.7, 1.2))
    return Placed(Kind.FOREST, planting.pose, details=forest)


def _world(tile: Tile, objects: list[Placed], numbering: Numbering) -> World:
    def detailed(kind: type[_Details]) -> dict[int, _Details]:
        return {row: each.details for row, each in enumerate(objects) if isinstance(each.details, kind)}

    names = {name: number for number, name in enumerate(dict.fromkeys(each.name for each in objects))}
    rows = np.zeros(len(objects), OBJECT)
    rows["kind"], rows["name"] = [each.kind for each in objects], [names[each.name] for each in objects]
    rows["position_m"] = [(each.pose.x, each.pose.y, each.pose.z) for each in objects]
    rows["rotation"] = rotation_from_angles([each.pose.angles_r for each in objects])
    first_uid = max(_FIRST_SCENERY_UID, *(each.uid + 1 for each in objects))
    rows["uid"] = [each.uid or first_uid + row for row, each in enumerate(objects)]
    rows["shape_id"], rows["flags"] = [each.shape_id for each in objects], [each.flags for each in objects]
    on_track = {
        row: tuple(numbering.track_items[m] for m in each.on_track) for row, each in enumerate(objects) if each.on_track
    }
    on_road = {
        row: tuple(numbering.road_items[m] for m in each.on_road) for row, each in enumerate(objects) if each.on_road
    }
    signals = {
        row: Signal(1, ((0, on_track.pop(row)[0]),)) for row in np.flatnonzero(rows["kind"] == Kind.SIGNAL).tolist()
    }
    return World(
        tile,
        rows,
        [name and f"{name}.s" for name in names],
        dynamic_tracks=detailed(DynamicTrack),
        forests=detailed(Forest),
        signals=signals,
        level_crossings=detailed(LevelCrossing),
        car_spawners=detailed(CarSpawner),
        platform_sides=detailed(int),
        track_items=on_track,
        road_items=on_road,
    )
