"""Writes the track and road databases, and the `tsection.dat` that give their pieces their curves.

Points and lengths of tunnel are shapes of the global file. Every other piece is dynamic.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from common.arrays import Records
from demo.folder import prepared
from demo.route.roads import Highway
from demo.route.signal_files import signal_type
from demo.route.survey import (
    BORE_M,
    POINTS_ARC_M,
    POINTS_LENGTH_M,
    POINTS_RADIUS_M,
    TRACK_SPACING_M,
    Marker,
    Survey,
    nodes_of,
)
from demo.route.track import OUTWARD, TRUNK, Bore, Edge, Node, Piece
from msts.track_database import NODE, SECTION, NodeKind, TrackDatabase, write_track_database
from msts.track_items import ITEM, ItemKind, Platform, PostKind, Siding, SignalHead, SpeedPost, TrackItems
from msts.track_sections import Arc, ShapePath, TrackShape, write_global_sections, write_route_sections

_STRAIGHT_ID, BORE_ID, _FIRST_DYNAMIC_ID = 2, 39_000, 40_000
"""The sections and shapes of points are both numbered `_STRAIGHT_ID` + the side to which they turn."""
_SECTIONS = {
    **{_STRAIGHT_ID + hand: Arc(POINTS_ARC_M, hand / POINTS_RADIUS_M) for hand in (-1, 1)},
    _STRAIGHT_ID: Arc(POINTS_LENGTH_M),
    BORE_ID: Arc(BORE_M),
}
SHAPES = {
    **{
        _STRAIGHT_ID + hand: TrackShape(
            f"footplate_points_{name}.s",
            (ShapePath((_STRAIGHT_ID,)), ShapePath((_STRAIGHT_ID + hand,))),
            clearance_m=55,
        )
        for hand, name in ((-1, "left"), (1, "right"))
    },
    BORE_ID: TrackShape(
        "footplate_tunnel.s", tuple(ShapePath((BORE_ID,), (x, 0, 0)) for x in (0, TRACK_SPACING_M)), is_tunnel=True
    ),
}
_FOR_ALL_TRAINS_IN_MPH = 0x180
_FIRST_END = 0xFFFF0000
_LEAST_WAIT_S = 30

_Place = tuple[ItemKind, Edge, float]


@dataclass(frozen=True)
class Numbering:
    """What world files need to refer to the databases."""

    uids: dict[Piece | Node | Bore, int]
    """Of the world object. For a dynamic piece it is the id of its section and of its path too."""
    track_items: dict[Marker, int]
    road_items: dict[Marker, int]


def arc_of(piece: Piece) -> Arc:
    return Arc(piece.length_m, piece.angle_r / piece.length_m)


def shape_id(fitting: Node | Bore) -> int:
    return BORE_ID if isinstance(fitting, Bore) else _STRAIGHT_ID + fitting.hand


def berth_item(survey: Survey, name: str) -> int:
    """Each berth has two track items, and they come first in the table."""
    return 2 * survey.berths.index(survey.berth(name))


def write_global_track(root: Path) -> None:
    write_global_sections(prepared(root / "GLOBAL" / "tsection.dat"), _SECTIONS, SHAPES)


def write_track(database_file: Path, survey: Survey, roads: Sequence[Highway], *, own_signals: bool) -> Numbering:
    lanes = [lane for road in roads for lane in road.lanes]
    edges = [*survey.edges, *lanes]
    owners = [*(piece.fitting or piece for edge in edges for piece in edge.pieces), *nodes_of(edges)]
    uids = {owner: uid for uid, owner in enumerate(dict.fromkeys(owners), _FIRST_DYNAMIC_ID)}
    arcs = {uid: arc_of(owner) for owner, uid in uids.items() if isinstance(owner, Piece)}
    write_route_sections(prepared(database_file.with_name("tsection.dat")), arcs, {uid: [uid] for uid in arcs})
    track_items = _write_railway(database_file, survey, uids, own_signals)
    markers = [(ItemKind.CAR_SPAWNER, end) for road in roads for ends in road.lane_ends for end in ends]
    markers += [(ItemKind.LEVEL_CROSSING, each) for road in roads for pair in road.crossings.values() for each in pair]
    if lanes:
        places = [(kind, marker.edge, marker.at_m) for kind, marker in markers]
        _write_database(database_file.with_suffix(".rdb"), lanes, uids, places, TrackItems())
    return Numbering(uids, track_items, {marker: item for item, (_, marker) in enumerate(markers)})


def _write_railway(
    file: Path, survey: Survey, uids: dict[Piece | Node | Bore, int], own_signals: bool
) -> dict[Marker, int]:
    places: list[_Place] = []
    details, numbers = TrackItems(), {}

    def add(kind: ItemKind, marker: Marker) -> int:
        numbers[marker] = len(places)
        places.append((kind, marker.edge, marker.at_m))
        return numbers[marker]

    for berth in survey.berths:
        first, last = (add(ItemKind.PLATFORM if berth.station else ItemKind.SIDING, end) for end in berth.ends)
        for item, other, flags in ((first, last, _FIRST_END), (last, first, 0)):
            if station := berth.station:
                platform = Platform(other, berth.name, station.name, _LEAST_WAIT_S, station.passengers, flags)
                details.platforms[item] = platform
            else:
                details.sidings[item] = Siding(other, berth.name, flags)
    for post in survey.posts:
        limit = SpeedPost(PostKind.LIMIT | _FOR_ALL_TRAINS_IN_MPH, post.mph, math.pi / 2 - post.pose.heading_r)
        details.speed_posts[add(ItemKind.SPEED_POST, post)] = limit
    for signal in survey.signals:
        head = SignalHead(signal_type(signal, is_own=own_signals), signal.way == OUTWARD)
        details.signals[add(ItemKind.SIGNAL, signal)] = head
    for marker in (marker for crossing in survey.crossings.values() for marker in crossing.tracks):
        add(ItemKind.LEVEL_CROSSING, marker)
    _write_database(file, survey.edges, uids, places, details)
    return numbers


def _write_database(
    file: Path, edges: list[Edge], uids: dict[Piece | Node | Bore, int], places: list[_Place], details: TrackItems
) -> None:
    parts: list[Node | Edge] = [*nodes_of(edges), *edges]
    ids = {part: number for number, part in enumerate(parts, 1)}
    sections = np.array([(ids[edge], *_section(piece, uids)) for edge in edges for piece in edge.pieces], SECTION)
    rows = np.array([(kind, ids[edge], at_m, edge.pose_at(at_m).position) for kind, edge, at_m in places], ITEM)
    items = TrackItems(rows, details.platforms, details.sidings, details.signals, details.speed_posts)
    write_track_database(file, TrackDatabase(_nodes(edges, ids, uids), sections, items))


def _section(piece: Piece, uids: dict[Piece | Node | Bore, int]) -> tuple[object, ...]:
    start, fitting = piece.start, piece.fitting
    if not fitting:
        return uids[piece], start.position, start.angles_r, start.tile, uids[piece], uids[piece]
    section_id = BORE_ID if isinstance(fitting, Bore) else _STRAIGHT_ID + int(np.sign(piece.angle_r))
    return section_id, start.position, start.angles_r, fitting.pose.tile, uids[fitting], shape_id(fitting)


def _nodes(edges: list[Edge], ids: dict[Node | Edge, int], uids: dict[Piece | Node | Bore, int]) -> Records:
    nodes = np.zeros(len(ids) + 1, NODE)
    for node in nodes_of(edges):
        row = nodes[ids[node]]
        row["kind"], row["shape_id"] = (NodeKind.JUNCTION, shape_id(node)) if node.hand else (NodeKind.END, 0)
        row["position_m"], row["angles_r"] = node.pose.position, node.pose.angles_r
        row["tile"], row["uid"] = node.pose.tile, uids[node]
    for edge in edges:
        nodes["kind"][ids[edge]] = NodeKind.VECTOR
        for end, (node, pin) in enumerate(edge.pins):
            nodes["pins"][ids[edge], end], nodes["directions"][ids[edge], end] = ids[node], pin == TRUNK
            nodes["pins"][ids[node], pin], nodes["directions"][ids[node], pin] = ids[edge], end == 0
    return nodes
