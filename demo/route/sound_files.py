"""Places the lineside sounds: birds in the woods, the water, the towns, and the rumble of bridges and tunnels."""

import math
from collections import defaultdict
from pathlib import Path

import numpy as np

from common.coordinates import Tile
from demo.route.country import Country
from demo.route.land import COARSE_M, Land, water_circles
from demo.route.plan import Plan
from demo.route.survey import ARCH_M, TRACK_SPACING_M, Survey
from demo.route.track import Pose
from msts.sound_places import SoundRegion, SoundSource, TileSounds, write_tile_sounds

_PLAIN, _TUNNEL, _BRIDGE = 0, 3, 4
_OUTSIDE_M = 4.0
_HEARD_FROM_LINE_M = 220.0
_WIDEST_RIVER_M = 90.0


def write_sound_places(route: Path, plan: Plan, survey: Survey, land: Land, country: Country) -> None:
    sources: dict[Tile, list[SoundSource]] = defaultdict(list)
    regions: dict[Tile, list[SoundRegion]] = defaultdict(list)
    for name, pose in _sources(plan, survey, land, country):
        sources[pose.tile].append(SoundSource((pose.x, pose.y, pose.z), f"footplate_{name}.sms"))
    for track_type, end in _ends(survey):
        for kind, pose in ((track_type, end), (_PLAIN, end.moved(ahead_m=-_OUTSIDE_M).turned(math.pi))):
            regions[pose.tile].append(SoundRegion((pose.x, pose.y, pose.z), pose.heading_r, kind))
    for tile in {*sources, *regions}:
        write_tile_sounds(route, tile, TileSounds(tuple(sources[tile]), tuple(regions[tile])))


def _sources(plan: Plan, survey: Survey, land: Land, country: Country) -> list[tuple[str, Pose]]:
    sources = [("town", survey.locate(town.spot)) for town in plan.towns]
    sources += [("birds", berths[0].middle.moved(right_m=40)) for berths in survey.stations.values()]
    x, z = land.grid.places(COARSE_M)
    woods = np.argwhere(country.woodland & (land.from_line_m < _HEARD_FROM_LINE_M))
    sources += _spaced([("birds", Pose(x[0, column], 0, z[row, 0])) for row, column in woods], 400)
    waters = [
        ("river" if radius_m < _WIDEST_RIVER_M else "shore", Pose(east, 0, north))
        for arm in plan.water.arms
        for east, north, radius_m in water_circles(survey, arm).tolist()
        if land.grid.sample(land.from_line_m, east, north) - radius_m < _HEARD_FROM_LINE_M
    ]
    return [(name, land.grounded(pose).moved(up_m=6)) for name, pose in sources + _spaced(waters, 200)]


def _spaced(sources: list[tuple[str, Pose]], apart_m: float) -> list[tuple[str, Pose]]:
    """One in each square of that side."""
    return list({(pose.x // apart_m, pose.z // apart_m): (name, pose) for name, pose in sources}.values())


def _ends(survey: Survey) -> list[tuple[int, Pose]]:
    """On each track, looking in."""
    ends = [(_TUNNEL, portal, 2) for tunnel in survey.tunnels for portal in tunnel]
    for first, last in ((viaduct[0], viaduct[-1]) for viaduct in survey.viaducts):
        for pose in (first.pose, last.pose.turned(math.pi)):
            ends.append((_BRIDGE, pose.moved(ahead_m=-ARCH_M / 2), len(first.tracks)))
    return [
        (kind, pose.moved(right_m=(track - (tracks - 1) / 2) * TRACK_SPACING_M))
        for kind, pose, tracks in ends
        for track in range(tracks)
    ]
