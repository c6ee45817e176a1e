"""Decides what is built where: the railway, the roads, then the towns, and what lives on the land and the water."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from demo.art import surfaces
from demo.art.noise import seeded
from demo.route import small_things, structures
from demo.route.country import Country
from demo.route.land import Land
from demo.route.lineside import line_the_railway
from demo.route.outlying import build_farms, build_landmarks
from demo.route.placings import Placed, Scenery
from demo.route.plan import Plan
from demo.route.roads import LANE_M, Highway
from demo.route.stations import build_stations
from demo.route.survey import TRACK_SPACING_M, Survey
from demo.route.towns import build_town
from demo.route.track import Pose
from msts.world_records import CarSpawner, Kind, LevelCrossing

_CROSSING = LevelCrossing(warning_s=30, minimum_m=60, animation_s=5)
_BARRIER_FROM_TRACK_M = 4.5
_ROAD_SPEED_MPS = 15.0
_GRAZING_WITHIN_M = 170.0


def furnish(plan: Plan, survey: Survey, land: Land, roads: Sequence[Highway], country: Country) -> Scenery:
    scenery = Scenery()
    build_stations(scenery, survey, land)
    line_the_railway(scenery, survey, land, own_signals=plan.has_own_signals)
    build_landmarks(scenery, plan, survey, land)
    for town in plan.towns:
        build_town(scenery, town, survey.locate(town.spot), land, roads)
    build_farms(scenery, land, country)
    for road in roads:
        _road(scenery, road, survey)
    _herds(scenery, land, country)
    for number, spot in enumerate(plan.water.boats):
        afloat = replace(survey.locate(spot), y=plan.water.level_m).turned(0.5 * number)
        scenery.add("yacht", small_things.yacht, afloat)
    return scenery


def _road(scenery: Scenery, road: Highway, survey: Survey) -> None:
    for name, (maker, length_m) in small_things.ROAD_VEHICLES.items():
        scenery.makers[name], scenery.cars[name] = maker, length_m
    scenery.pave_way(road.middle.points(road.middle.every(16)), 2 * LANE_M, surfaces.ASPHALT)
    scenery.add("road_arch", partial(structures.arch, LANE_M + 1.0, 512), *road.spans)
    spawner = CarSpawner(road.described.cars_every_s, _ROAD_SPEED_MPS)
    scenery.objects += [Placed(Kind.CAR_SPAWNER, ends[0].pose, "", spawner, on_road=ends) for ends in road.lane_ends]
    for name, lanes in road.crossings.items():
        site = survey.crossings[name]
        scenery.add(f"crossing_{len(site.tracks)}", partial(structures.crossing_deck, len(site.tracks)), site.pose)
        back_m = _BARRIER_FROM_TRACK_M + (len(site.tracks) - 1) * TRACK_SPACING_M / 2
        for lane in lanes:
            pose = lane.pose.moved(right_m=-LANE_M / 2 - 1, ahead_m=-back_m).turned(math.pi / 2)
            placed = Placed(Kind.LEVEL_CROSSING, pose, "barrier", _CROSSING, site.tracks, (lane,))
            scenery.add_object(structures.barrier, placed)


def _herds(scenery: Scenery, land: Land, country: Country) -> None:
    random, centres = seeded("herds"), country.fields.mean(axis=1)
    is_near = land.grid.sample(land.from_line_m, *centres.T) < _GRAZING_WITHIN_M
    herds = (("sheep", small_things.sheep, surfaces.PASTURE, 14), ("cow", small_things.cow, surfaces.MEADOW, 8))
    for name, maker, grass, count in herds:
        fields = centres[is_near & (np.linalg.norm(country.crops - grass, axis=1) < 6)]
        x, z = (fields[:, None] + random.normal(0, 20, (len(fields), count, 2))).reshape(-1, 2).T
        points = np.column_stack([x, land.height_at(x, z), z])
        points = points[land.is_open(points, 24, 14) & (land.at(country.woodland, points) < 0.1)]
        scenery.add(name, maker, *(Pose(*point).turned(random.uniform(0, 2 * np.pi)) for point in points.tolist()))
