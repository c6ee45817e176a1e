"""What lines the railway: bridges and tunnel mouths, signs, signals, the overhead line, telegraph poles and fences."""

import itertools
import math
from functools import partial

import numpy as np

from common.arrays import F64
from demo.art import surfaces
from demo.route import structures
from demo.route.country import BUSH, Planting
from demo.route.earthworks import PORTAL_HALF_M, is_in_tunnel
from demo.route.grid import clearances_m
from demo.route.land import Land
from demo.route.placings import Placed, Scenery
from demo.route.signal_files import signal_model, signal_type
from demo.route.survey import TRACK_SPACING_M, Line, Survey
from demo.route.track import Pose, Run
from msts.world_records import Kind

_MASTS = {"mast": 2.65, "platform_mast": TRACK_SPACING_M, "long_mast": 7.2}
_MAST_CLEARANCE_M = 2.1
_POLE_OFFSET_M, _POLES_APART_M = 5.0, 55.0
_LONGEST_SIDING_M = 1200.0
_ON_THE_LEFT_M = -TRACK_SPACING_M / 2
"""Where signs and signals stand, which is also midway to any other track."""


def place_fittings(scenery: Scenery, survey: Survey, *, own_signals: bool) -> None:
    """Those that need no land: arches, portals, signs, signals and buffer stops."""
    for site in survey.arches:
        tracks = len(site.tracks)
        scenery.add(f"arch_{tracks}", partial(structures.arch, 3.25 + (tracks - 1) * TRACK_SPACING_M / 2), site.pose)
    for portal in itertools.chain(*survey.tunnels):
        scenery.add("portal", structures.portal, portal)
        scenery.trees.append(Planting(BUSH, portal.moved(ahead_m=32), (2.6 * PORTAL_HALF_M, 14), 45))
    for post in survey.posts:
        scenery.add(f"limit_{post.mph}", partial(structures.speed_sign, post.mph), post.pose.moved(_ON_THE_LEFT_M))
    for signal in survey.signals if own_signals else ():
        placed = Placed(Kind.SIGNAL, signal.pose.moved(_ON_THE_LEFT_M), signal_type(signal), on_track=(signal,))
        scenery.add_object(signal_model(placed.name), placed)
    scenery.add("buffer_stop", structures.buffer_stop, *(node.pose for node in survey.nodes if not node.hand))


def line_the_railway(scenery: Scenery, survey: Survey, land: Land, *, own_signals: bool) -> None:
    place_fittings(scenery, survey, own_signals=own_signals)
    for run in (run for run in survey.runs if not run.edges[0].favours and run.length_m < _LONGEST_SIDING_M):
        scenery.pave_way(run.points(run.every(16)), 3 * TRACK_SPACING_M, surfaces.CINDERS)
    obstacles = _obstacles(scenery, survey)
    wired = [line.edges for line in survey.lines if line.is_wired]
    for run in (run for run in survey.runs if run.edges in wired or run.edges[0].favours):
        _overhead_line(scenery, survey, run, obstacles)
    for line in survey.lines:
        _fences(scenery, survey, line, land, obstacles)
        if not line.is_wired:
            _telegraph(scenery, line, land, obstacles)


def _obstacles(scenery: Scenery, survey: Survey) -> F64:
    """Points on all the tracks, platform edges, buildings and crossing roads, and in front of signals."""
    taken = [
        berth.edge.pose_at(distance_m).moved(right_m=2.3 * berth.side)
        for berth in survey.berths
        for distance_m in np.arange(berth.from_m - 8, berth.to_m + 8, 1.5)
        if berth.station
    ]
    for pose, depth_m, length_m in scenery.footprints:
        steps = itertools.product(np.linspace(-0.4, 0.4, 3) * depth_m, np.arange(-length_m / 2, length_m / 2 + 2, 2))
        taken += [pose.moved(right_m, 0, ahead_m) for right_m, ahead_m in steps]
    for site in (*survey.overbridges.values(), *survey.crossings.values()):
        taken += [
            site.pose.moved(right_m, 0, ahead_m) for right_m in range(-12, 13, 2) for ahead_m in (-4, -1.5, 1.5, 4)
        ]
    taken += [
        signal.pose.moved(_ON_THE_LEFT_M, 0, ahead_m) for signal in survey.signals for ahead_m in range(-12, 3, 2)
    ]
    return np.concatenate([[pose.position for pose in taken], *(run.points(run.every(1.5)) for run in survey.runs)])


def _overhead_line(scenery: Scenery, survey: Survey, run: Run, obstacles: F64) -> None:
    """A mast takes the first place that is clear, if any is."""
    along_m = run.every(structures.SPAN_M)
    points = run.points(along_m)
    scenery.add("wire", structures.wire_span, *itertools.starmap(Pose.between, itertools.pairwise(points)))
    along_m = along_m[~is_in_tunnel(survey, points, 3)]
    for (name, reach_m), side in itertools.product(_MASTS.items(), (-1, 1)):
        fits = clearances_m(run.points(along_m, side * reach_m), obstacles, 3) > _MAST_CLEARANCE_M
        poses = (pose.with_right_to(side) for pose in run.poses(along_m[fits]))
        scenery.add(name, partial(structures.mast, reach_m), *poses)
        along_m = along_m[~fits]


def _fences(scenery: Scenery, survey: Survey, line: Line, land: Land, obstacles: F64) -> None:
    """Along both sides of plain line, where the ground is near the level of the track."""
    along_m = line.run.every(structures.FENCE_M - 0.1)
    for side in (-1, 1):
        level = line.beside(along_m, side * structures.FENCE_OFFSET_M)
        posts, middles = land.on_ground(level), (level[1:] + level[:-1]) / 2
        stands = (np.abs(posts - level)[:, 1] < 2) & ~is_in_tunnel(survey, level)
        stands &= clearances_m(level, obstacles, 7) > 6.5
        for index in np.flatnonzero(stands[1:] & stands[:-1] & (clearances_m(middles, obstacles, 7) > 6.5)):
            if math.dist(*posts[index : index + 2]) < structures.FENCE_M + 0.2:
                scenery.add("fence", structures.fence, Pose.between(*posts[index : index + 2]))


def _telegraph(scenery: Scenery, line: Line, land: Land, obstacles: F64) -> None:
    along_m = line.run.every(_POLES_APART_M)
    places = line.run.points(along_m, _POLE_OFFSET_M)
    stands = (clearances_m(places, obstacles, 5) > 4) & (land.at(land.heights_m, places) > places[:, 1] - 1.5)
    scenery.add("telegraph_pole", structures.telegraph_pole, *line.run.poses(along_m[stands], _POLE_OFFSET_M))
