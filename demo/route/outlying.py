"""Places what stands apart from the streets: the landmarks that a plan names, and farms."""

import math
from functools import partial

import numpy as np

from demo.art import surfaces
from demo.art.noise import seeded
from demo.route.building_kinds import BARN, HOUSES, standing
from demo.route.country import Country
from demo.route.land import Land
from demo.route.landmarks import LANDMARKS
from demo.route.placings import Scenery
from demo.route.plan import Plan
from demo.route.survey import Survey
from demo.route.track import Pose
from msts.world_records import ANIMATED

_FARM_SHARE = 0.03
_VIEW_M = 600.0
"""The view of a landmark this near a station is kept open."""


def build_landmarks(scenery: Scenery, plan: Plan, survey: Survey, land: Land) -> None:
    for described in plan.landmarks:
        landmark = LANDMARKS[described.kind]
        pose = land.grounded(survey.locate(described.spot).turned(math.radians(described.degrees)))
        pose = _at_the_waters_edge(land, pose) if landmark.is_by_water else pose
        scenery.add_building(described.kind, landmark.maker, pose, landmark.size_m, ANIMATED * landmark.turns)
        platform = min((berth.middle.position for berth in survey.berths), key=partial(math.dist, pose.position))
        if math.dist(platform, pose.position) < _VIEW_M:
            scenery.kept_open += [Pose(*point) for point in np.linspace(platform, pose.position, 40).tolist()]


def build_farms(scenery: Scenery, land: Land, country: Country) -> None:
    """In the corners of a few fields."""
    random, (x, z) = seeded("farms"), (0.72 * country.fields[:, 0] + 0.28 * country.fields[:, 2]).T
    points = np.column_stack([x, land.height_at(x, z), z])
    chosen = (
        land.is_open(points, 60, 30)
        & (land.at(land.from_line_m, points) < 1100)
        & (random.random(len(x)) < _FARM_SHARE)
    )
    chosen &= (land.at(country.woodland, points) == 0) & (land.at(land.above_valley_m, points) < 60)
    for point in points[chosen].tolist():
        yard = Pose(*point).turned(random.uniform(0, 2 * np.pi))
        parts = (
            (HOUSES[random.integers(3)], yard.moved(right_m=12)),
            (BARN, yard.moved(ahead_m=15).turned(-np.pi / 2)),
        )
        if all(poses := [standing(land, kind, pose) for kind, pose in parts]):
            scenery.pave(yard, (-12, 9), (-10, 11), surfaces.CINDERS)
            for (kind, _), pose in zip(parts, filter(None, poses), strict=True):
                scenery.add_building(kind.name, kind.maker, pose, kind.size_m)


def _at_the_waters_edge(land: Land, pose: Pose) -> Pose:
    headings_r, reaches_m = np.meshgrid(np.radians(np.arange(0, 360, 5)), np.arange(0, 400, 1.0))
    x, z = pose.x + reaches_m * np.sin(headings_r), pose.z + reaches_m * np.cos(headings_r)
    nearest = int(np.argmax(land.height_at(x, z) < land.water_level_m - 0.15))
    shore = Pose(x.flat[nearest], land.water_level_m + 0.5, z.flat[nearest], headings_r.flat[nearest])
    return shore.moved(ahead_m=-5).turned(math.pi / 2)
