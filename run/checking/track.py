"""Checks of the track: its databases, its joints, the ground under it and its signals.

Everything that runs on the track follows from here, so a route with no usable track is told of that alone.
"""

import functools
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from common.arrays import F64
from common.coordinates import TILE_M
from common.errors import ContentError
from common.warnings_log import collecting, warn, warn_missing
from msts.content import Content
from msts.lines import node_lines
from msts.lookup import with_override
from msts.route import database_file, load_route, read_route
from msts.tile_names import square_covering, terrain_files, tile_name
from msts.world import world_files, world_name
from run.checking.causes import GAPS, SIGNALS
from run.checking.jobs import Job
from run.checking.running import running_jobs
from run.checking.scenery import textures
from simulator.signals.loading import load_plan
from simulator.signals.system import Signals
from simulator.track.graph import NONE
from simulator.track.layout import Layout, load_layout
from simulator.track.sections import points_along

_WIDEST_JOINT_M = 0.5
"""Editors leave a few centimetres, and more where a gradient changes."""
_UNJOINED_WITHIN_M = 1.0
_FACING = -0.98
"""The cosine between the headings of two ends that were meant to meet."""


def check_track(file: Path, content: Content) -> Iterator[Job]:
    """`file` is the `.trk`."""
    route = read_route(with_override(file))
    load_layout(content, route, roads=True)
    if not len(load_layout(content, route).sections.node) or not (database := database_file(content.route, route)):
        raise ContentError(file, "the route has no track")
    yield Job(check_signals, database, (content,), SIGNALS)
    yield Job(check_joints, database, (content,), GAPS)
    yield from running_jobs(content)


def check_joints(file: Path, content: Content) -> None:
    """`file` is the track database, which is also what tells which tiles the route needs."""
    with collecting():
        layout = load_layout(content, load_route(content.route))
    lines = functools.cache(lambda: node_lines(file))
    for node, fault in (*_gaps(layout), *_unjoined_ends(layout)):
        warn(file, fault, lines().get(node, 0))
    for node, name, instead in _missing_tiles(layout, content.route):
        warn_missing(name, instead, used_by=file, line=lines().get(node, 0))


def check_signals(file: Path, content: Content) -> Iterator[Job]:
    """Clears each signal in turn, with all the points one way and then the other, as the game warns of what follows."""
    with collecting():
        route = load_route(content.route)
        layout = load_layout(content, route)
    plan, usual = load_plan(content, route), layout.junctions.default_exit
    for points in (usual, 1 - usual):
        signals = Signals(plan, layout.graph, points.astype(np.uint8))
        signals.settle(0.0)
        for number in (number for number, signal in enumerate(plan.signals) if signal.stops):
            signals.clear(number, train=0)
            signals.settle(0.0)
            signals.withdraw(number)
    lenses = (plan.config.types[name].lens.texture for name in plan.scripts)
    return textures(lenses, content.texture_folders(), Path(plan.config.file or file), "drawing round lamps")


def _gaps(layout: Layout) -> Iterator[tuple[int, str]]:
    """Within a node, and from each node to those that follow it."""
    sections, first, onward = layout.sections, layout.first_section, layout.graph.onward
    starts_m, node = sections.start_m, sections.node
    ends_m = points_along(sections, np.arange(len(node)), sections.length_m)[0]
    apart_m = np.linalg.norm(starts_m[1:] - ends_m[:-1], axis=1)
    for row in np.flatnonzero((node[1:] == node[:-1]) & (apart_m > _WIDEST_JOINT_M)).tolist():
        where = f"in node {node[row]}, {_where(ends_m[row])}"
        yield int(node[row]), f"the track has a gap of {apart_m[row]:.1f} m {where}; trains jump it"

    def far_end_m(way: int) -> F64:
        end_m: F64 = starts_m[first[way >> 1]] if way & 1 else ends_m[first[(way >> 1) + 1] - 1]
        return end_m

    is_laid = layout.graph.length_m > 0
    for way in np.flatnonzero(is_laid).tolist():
        for following in sorted(set(onward[way].tolist()) - {NONE}):
            if way < following ^ 1 and is_laid[following]:
                gap_m = float(np.linalg.norm(far_end_m(way) - far_end_m(following ^ 1)))
                if gap_m > _WIDEST_JOINT_M:
                    where = f"between nodes {way >> 1} and {following >> 1}, {_where(far_end_m(way))}"
                    yield way >> 1, f"the track has a gap of {gap_m:.1f} m {where}; trains jump it"


def _unjoined_ends(layout: Layout) -> Iterator[tuple[int, str]]:
    graph, ends = layout.graph, layout.ends
    nodes = np.flatnonzero((graph.onward[:, 0] == NONE) & (graph.length_m > 0)) >> 1
    order = np.argsort(ends.position_m[:, 0], kind="stable")
    nodes, places_m, headings_r = nodes[order].tolist(), ends.position_m[order], ends.heading_r[order]
    reach = np.searchsorted(places_m[:, 0], places_m[:, 0] + _UNJOINED_WITHIN_M)
    for one, end in enumerate(reach.tolist()):
        near = np.linalg.norm(places_m[one + 1 : end] - places_m[one], axis=1) < _UNJOINED_WITHIN_M
        facing = np.cos(headings_r[one + 1 : end] - headings_r[one]) < _FACING
        for other in (one + 1 + np.flatnonzero(near & facing)).tolist():
            low, high = sorted((nodes[one], nodes[other]))
            if low != high:
                yield low, f"nodes {low} and {high} meet {_where(places_m[one])} but are not joined; trains stop there"


def _missing_tiles(layout: Layout, route: Path) -> Iterator[tuple[int, str, str]]:
    sections, terrain, worlds = layout.sections, terrain_files(route), world_files(route)
    under = np.floor(sections.start_m[:, ::2] / TILE_M + 0.5).astype(np.int64)
    for (x, z), row in zip(*np.unique(under, axis=0, return_index=True), strict=True):
        if not square_covering(tile := (int(x), int(z)), terrain):
            yield int(sections.node[row]), f"{tile_name(tile)}.t", f"making up the ground of tile {x}, {z}"
    for (x, z), row in zip(*np.unique(sections.world_object[:, :2], axis=0, return_index=True), strict=True):
        if (tile := (int(x), int(z))) not in worlds:
            yield int(sections.node[row]), world_name(tile), "drawing only its track"


def _where(point_m: F64) -> str:
    """As route editors give a place."""
    tile = np.floor(point_m[::2] / TILE_M + 0.5)
    x_m, z_m = point_m[::2] - tile * TILE_M
    return f"at x {x_m:.0f}, z {z_m:.0f} of tile {tile[0]:.0f}, {tile[1]:.0f}"
