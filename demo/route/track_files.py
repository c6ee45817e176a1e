"""Writes the surveyed track as a track database, with the two `tsection.dat` that give its pieces their curves.

Points are the global file's two shapes. Every other piece is dynamic track, and has a world object too.
"""

import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from common.arrays import Records
from demo.folder import prepared
from demo.route.plan import Halt
from demo.route.survey import POINTS_ANGLE_R, POINTS_LENGTH_M, POINTS_RADIUS_M, Survey
from demo.route.track import TRUNK, Edge, Node, Piece
from msts.track_database import NODE, SECTION, NodeKind, TrackDatabase, write_track_database
from msts.track_items import ITEM, ItemKind, Platform, PostKind, Siding, SignalHead, SpeedPost, TrackItems
from msts.track_sections import Arc, ShapePath, TrackShape, write_global_sections, write_route_sections

_POINTS_ARC_M = POINTS_RADIUS_M * POINTS_ANGLE_R
_POINTS_SECTIONS = {2 + hand: Arc(_POINTS_ARC_M, hand / POINTS_RADIUS_M) for hand in (-1, 1)} | {
    2: Arc(POINTS_LENGTH_M)
}
_POINTS_SHAPES = {
    2 + hand: TrackShape(f"footplate_points_{name}.s", (ShapePath((2,)), ShapePath((2 + hand,))), clearance_m=55)
    for hand, name in ((-1, "left"), (1, "right"))
}
"""Sections and shapes are both numbered 2 + the side to which they turn."""
_FIRST_DYNAMIC_ID = 4
_FOR_ALL_TRAINS_IN_MPH = 0x180
_FIRST_END = 0xFFFF0000
_STOP_SIGNAL, _DISTANT_SIGNAL = "footplate_stop", "footplate_distant"
"""Types that the simulator knows without a `sigcfg.dat`."""
_BEYOND_PLATFORM_M, _BEFORE_POINTS_M, _WARNING_M = 6.0, 60.0, 900.0


def arc_of(piece: Piece) -> Arc:
    return Arc(piece.length_m, piece.angle_r / piece.length_m)


def dynamic_ids(survey: Survey) -> dict[Piece, int]:
    """One number serves a piece of dynamic track as the id of its section, of its path and of its world object."""
    pieces = [piece for edge in survey.edges for piece in edge.pieces if not piece.points]
    return {piece: number for number, piece in enumerate(pieces, _FIRST_DYNAMIC_ID)}


def write_track(root: Path, database_file: Path, survey: Survey) -> None:
    dynamic = dynamic_ids(survey)
    write_global_sections(prepared(root / "GLOBAL" / "tsection.dat"), _POINTS_SECTIONS, _POINTS_SHAPES)
    arcs, paths = {number: arc_of(piece) for piece, number in dynamic.items()}, {n: [n] for n in dynamic.values()}
    write_route_sections(prepared(database_file.with_name("tsection.dat")), arcs, paths)
    parts: list[Node | Edge] = [*survey.nodes, *survey.edges]
    ids = {part: number for number, part in enumerate(parts, 1)}
    sections = np.array(
        [_section(piece, ids, edge, dynamic) for edge in survey.edges for piece in edge.pieces], SECTION
    )
    write_track_database(database_file, TrackDatabase(_nodes(survey, ids), sections, _items(survey, ids)))


def _points_uid(node_id: int) -> int:
    """Points have no world object, so this only has to differ from those that do."""
    return 1_000_000 + node_id


def _section(piece: Piece, ids: dict[Node | Edge, int], edge: Edge, dynamic: dict[Piece, int]) -> tuple[object, ...]:
    start, points = piece.start, piece.points
    if points:
        section_id, owner = (
            2 + int(np.sign(piece.angle_r)),
            (points.pose.tile, _points_uid(ids[points]), 2 + points.hand),
        )
    else:
        section_id, owner = dynamic[piece], (start.tile, dynamic[piece], dynamic[piece])
    return ids[edge], section_id, start.position, start.angles_r, *owner


def _nodes(survey: Survey, ids: dict[Node | Edge, int]) -> Records:
    nodes = np.zeros(len(ids) + 1, NODE)
    for node in survey.nodes:
        row = nodes[ids[node]]
        row["kind"], row["shape_id"] = (NodeKind.JUNCTION, 2 + node.hand) if node.hand else (NodeKind.END, 0)
        row["position_m"], row["angles_r"] = node.pose.position, node.pose.angles_r
        row["tile"], row["uid"] = node.pose.tile, _points_uid(ids[node])
    for edge in survey.edges:
        nodes["kind"][ids[edge]] = NodeKind.VECTOR
        for end, (node, pin) in enumerate(edge.pins):
            nodes["pins"][ids[edge], end], nodes["directions"][ids[edge], end] = ids[node], pin == TRUNK
            nodes["pins"][ids[node], pin], nodes["directions"][ids[node], pin] = ids[edge], end == 0
    return nodes


def _items(survey: Survey, ids: dict[Node | Edge, int]) -> TrackItems:
    places: list[tuple[ItemKind, Edge, float]] = []
    platforms, sidings, posts = {}, {}, {}
    for berth in survey.berths:
        first = len(places)
        for item, other, at_m, flags in (
            (first, first + 1, berth.from_m, _FIRST_END),
            (first + 1, first, berth.to_m, 0),
        ):
            places.append((ItemKind.PLATFORM if berth.station else ItemKind.SIDING, berth.edge, at_m))
            if berth.station:
                platforms[item] = Platform(other, berth.name, berth.station.name, 30, 8, flags)
            else:
                sidings[item] = Siding(other, berth.name, flags)
    for post in survey.posts:
        heading_r = post.edge.pose_at(post.at_m).heading_r + math.pi * post.homeward
        posts[len(places)] = SpeedPost(PostKind.LIMIT | _FOR_ALL_TRAINS_IN_MPH, post.mph, math.pi / 2 - heading_r)
        places.append((ItemKind.SPEED_POST, post.edge, post.at_m))
    signals = {}
    for edge, at_m, is_outward, signal_type in _signals(survey):
        signals[len(places)] = SignalHead(signal_type, is_outward)
        places.append((ItemKind.SIGNAL, edge, at_m))
    rows = [(kind, ids[edge], at_m, edge.pose_at(at_m).position) for kind, edge, at_m in places]
    return TrackItems(np.array(rows, ITEM), platforms, sidings, signals, posts)


def _signals(survey: Survey) -> Iterator[tuple[Edge, float, bool, str]]:
    """A starting signal at each platform end that faces points, and a home and a distant before each station."""
    stations = {berth.edge: berth for berth in survey.berths if berth.station and not isinstance(berth.station, Halt)}
    for edge in survey.edges:
        for (node, _), is_outward in zip(edge.pins, (False, True), strict=True):
            sign = 1 if is_outward else -1
            if node.hand and (berth := stations.get(edge)):
                yield (
                    edge,
                    (berth.to_m if is_outward else berth.from_m) + sign * _BEYOND_PLATFORM_M,
                    is_outward,
                    _STOP_SIGNAL,
                )
            elif node.hand and edge.length_m > 2 * _WARNING_M:
                home_m = edge.length_m * is_outward - sign * _BEFORE_POINTS_M
                yield edge, home_m, is_outward, _STOP_SIGNAL
                yield edge, home_m - sign * _WARNING_M, is_outward, _DISTANT_SIGNAL
